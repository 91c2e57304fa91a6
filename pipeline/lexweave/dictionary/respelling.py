"""One spelling for a word that people type in several ways, and today's spelling for the words of stored verdicts."""

import re
from collections.abc import Callable, Iterable
from itertools import product

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import SIDES
from lexweave.dictionary.notes import is_infinitive, read_notes, split_items, without_html, without_stress
from lexweave.dictionary.verdicts import Topic, Verdict, topic_of
from lexweave.text.columns import from_numpy, rows_holding, single, strings, to_numpy
from lexweave.text.languages import FORMER_CODES

_PLAINLY = {"’": "'", "ʼ": "'", "ŀ": "l·", "Ŀ": "L·"}
LATIN_1_FOR_HUNGARIAN = {"û": "ű", "ô": "ő", "õ": "ő", "Û": "Ű", "Ô": "Ő", "Õ": "Ő"}  # which old lists have
# What readers once left in a word, with what they now put in its place.
_ONCE_KEPT = [
    (
        re.compile(
            r"^\d+[.)] |(?<=\w)#\w.*|,? etc\.$| (?:ad[jv]\.|n(?: [mf])?|jmd[mn]?\.)$|^jmd[mn]?\. |(?<=\w{4})\. .*| ?\.$"
        ),
        "",
    ),
    (re.compile(r"^([^,~]+), ([^,~]* )?~"), r"\2\1"),
    (re.compile("~"), " "),
    (re.compile("`"), "'"),
]
_TO_PLAIN = str.maketrans(_PLAINLY)


def with_one_spelling(tables: list[pa.Table]) -> list[pa.Table]:
    """Return the tables with `l'eau` for `l’eau`, where a language has both. Alone, either stays as it is."""
    typed: dict[tuple[str, str], set[str]] = {}
    for table, side in product(tables, SIDES):
        if (rows := rows_holding(table[side], _PLAINLY)).any():
            for language, word in _words(table, side, from_numpy(rows)):
                typed.setdefault((language, word.translate(_TO_PLAIN)), set()).add(word)
    if not typed:
        return tables
    plain = strings([word for _, word in typed])
    for table, side in product(tables, SIDES):
        marked = table.select([side, f"{side}_lang"]).filter(from_numpy(rows_holding(table[side], "'·")))
        for key in typed.keys() & _words(marked, side, pc.is_in(marked[side], plain)):
            typed[key].add(key[1])
    chosen = {(language, word): min(words) for (language, _), words in typed.items() for word in sorted(words)[1:]}
    return [_respelt(table, chosen) for table in tables] if chosen else tables


def _words(table: pa.Table, side: str, rows: pa.Array) -> list[tuple[str, str]]:
    return list(zip(*(table[name].filter(rows).to_pylist() for name in (f"{side}_lang", side)), strict=True))


def _respelt(table: pa.Table, chosen: dict[tuple[str, str], str]) -> pa.Table:
    for side in SIDES:
        rows = from_numpy(to_numpy(pc.is_in(table[side], strings([word for _, word in chosen]))))
        if words := [chosen.get(key, key[1]) for key in _words(table, side, rows)]:
            column = pc.replace_with_mask(single(table[side]), rows, strings(words))
            table = table.set_column(table.column_names.index(side), side, column)
    return table


def current_verdicts(verdicts: Iterable[Verdict], has_word: Callable[[str, str], bool]) -> list[Verdict]:
    """Return the verdicts, on the words that the inputs now have for theirs. `has_word` takes a language and a word.

    A verdict may date from when `Haus {n}` or `big, large` was read as one word. One on today's words outranks it.
    An accepted word keeps its commas and remarks, which may be the user's own wording.
    """
    exact: dict[Topic, list[Verdict]] = {}
    moved: dict[Topic, list[Verdict]] = {}
    for verdict in verdicts:
        sources = _current(verdict.source_lang, verdict.source, has_word, verdict.accepted)
        targets = [(verdict.target_lang, verdict.target)]  # of a join, it is the key of a sense
        if not verdict.joins:
            targets = _current(verdict.target_lang, verdict.target, has_word, verdict.accepted)
        for (source_lang, source), (target_lang, target) in product(sources, targets):
            now = verdict._replace(source_lang=source_lang, target_lang=target_lang, source=source, target=target)
            (exact if now == verdict else moved).setdefault(topic_of(now), []).append(now)
    return [verdict for same in (moved | exact).values() for verdict in same]


def _current(language: str, word: str, has_word: Callable[[str, str], bool], accepted: bool) -> list[tuple[str, str]]:
    for code in (language, *(new for new, old in FORMER_CODES.items() if old == language)):
        if has_word(code, word):
            return [(code, word)]
        bare = without_stress(without_html(word, ";"), code)
        lists = () if accepted else (split_items(bare, ";；؛、|"), split_items(bare, ",;；؛،、|"))
        for items in ([bare], *lists):
            found = [
                next((form for form in _spellings(item, code, accepted) if has_word(code, form)), "") for item in items
            ]
            if all(found):
                return [(code, form) for form in found]
    return [(language, word)]


def _spellings(text: str, language: str, accepted: bool) -> list[str]:
    """Return the spellings that a reader may give today to what it once read as `text`, the closest first."""
    words = [text.strip(), read_notes(text, remarks=False)[0], read_notes(text, not accepted)[0]]
    for pattern, replacement in _ONCE_KEPT:
        words.append(pattern.sub(replacement, words[-1]))
    if language == "hun":
        words.append(words[-1].translate(str.maketrans(LATIN_1_FOR_HUNGARIAN)))
    if language == "eng" and is_infinitive(words[-1]):
        words.append(words[-1].removeprefix("to "))
    if language == "eng" and not accepted:  # from a list with a capital on every word
        words.append(words[-1][:1].lower() + words[-1][1:])
    plain = [word.translate(_TO_PLAIN) for word in words]
    return [*words, *plain, *(word.replace(usual, other) for word in plain for other, usual in _PLAINLY.items())]
