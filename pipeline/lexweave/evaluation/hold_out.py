"""Divides the inputs into what an evaluation's inference may see, and the right answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.filters import select_pair
from lexweave.dictionary.model import ENTRY_SCHEMA, SIDES, Reading, SourceOptions
from lexweave.errors import InputError, LexweaveError
from lexweave.evaluation.answers import vocabulary
from lexweave.evaluation.model import NothingToJudgeError, SourceFacts
from lexweave.evaluation.split import Hides, in_share, split_entries
from lexweave.formats.registry import read_source
from lexweave.glosses.expand import LATER_ITEM, expand_glosses
from lexweave.graph.languages import LanguageGraph
from lexweave.progress import SILENT, Progress
from lexweave.project.pairs import Pair
from lexweave.text.columns import from_numpy, to_numpy
from lexweave.text.lists import some
from lexweave.workflow.ingest import Input, given_input

_SUGGESTED = 8


class GoldSource(NamedTuple):
    name: str
    read: Callable[[SourceOptions], Reading]


def gold_file(path: Path) -> GoldSource:
    if not path.is_file():
        raise InputError(path, "there is no such file; each --gold takes one dictionary")
    return GoldSource(str(path), partial(read_source, path))


class HeldOut(NamedTuple):
    kind: str  # "pair", "share" or "gold"
    description: str
    inputs: list[Input]  # all that the inference may see
    answers: list[pa.Table]  # from source to target: each gold's, or else the hidden entries
    sources: list[SourceFacts]


def hold_out(
    inputs: Sequence[Input],
    pair: Pair,
    golds: Sequence[GoldSource] = (),
    share: float | None = None,
    progress: Progress = SILENT,
) -> HeldOut:
    """Split the inputs by their entries' languages and words. A file's name, format and direction play no part."""
    if golds and share is not None:
        raise LexweaveError("--gold and --share each say what to hide; give one of them")
    if share is not None and not 0 < share < 1:
        raise LexweaveError(f"the share of headwords to hide lies above 0 and below 1, such as 0.2, not {share}")
    readings = [source.step.value() for source in inputs]
    tables = [reading.entries for reading in readings]
    names, answers = [gold.name for gold in golds], [_gold_entries(gold, pair, tables, progress) for gold in golds]
    _require_different(names, answers)
    kind, description, hides = _rule(pair, names, answers, share)
    visible, hidden = split_entries(tables, pair.source, pair.target, hides)
    answers = answers or [_words_of(hidden, visible, pair)]
    if not len(answers[0]):
        raise _nothing_hidden(pair, pa.concat_tables(tables))
    left, sources = [], []
    for source, reading, entries in zip(inputs, readings, visible, strict=True):
        size, licence = len(reading.entries), reading.credit[1]
        sources.append(SourceFacts(source.name, size, size - len(entries), len(reading.skipped), licence))
        if len(entries):
            left.append(given_input(source.name, replace(reading, entries=entries), source.weight))
    return HeldOut(kind, description, left, answers, sources)


def _rule(pair: Pair, names: list[str], answers: list[pa.Table], share: float | None) -> tuple[str, str, Hides]:
    if answers:
        # A gold word's other translations go too. Left in, they could never be inferred, and so never count as wrong.
        headwords = set(pa.concat_tables(answers)["source"].to_pylist())
        return "gold", f"the {pair.name} headwords of {some(names, _SUGGESTED)}", headwords.__contains__
    if share is not None:
        return "share", f"{share * 100:g}% of the {pair.name} headwords", lambda word: in_share(word, share)
    return "pair", f"all of {pair.name}", lambda _: True


def _words_of(answers: list[pa.Table], others: list[pa.Table], pair: Pair) -> pa.Table:
    """Return the answers from source to target, with a gloss such as "to run; to flee" replaced by its whole items.

    A headword whose glosses have no such item keeps them as they are, so that it still counts as a test word.
    """
    words = pa.concat_tables(expand_glosses([*answers, *others])[: len(answers)])
    words = words.filter(from_numpy(to_numpy(words.column(-1)) >= LATER_ITEM)).remove_column(len(ENTRY_SCHEMA))
    words, given = (select_pair(rows, pair.source, pair.target) for rows in (words, pa.concat_tables(answers)))
    # A gloss may stand on the source side too, and then its items are the headwords.
    lost = pc.invert(pc.or_(*(pc.is_in(given[side], words[side].unique()) for side in SIDES)))
    return pa.concat_tables([words, given.filter(lost)])


def _require_different(names: list[str], answers: list[pa.Table]) -> None:
    """Refuse a copy of a gold, which would count as a second, independent dictionary."""
    seen: dict[frozenset[tuple[str, str]], str] = {}
    for name, entries in zip(names, answers, strict=True):
        pairs = frozenset(zip(entries["source"].to_pylist(), entries["target"].to_pylist(), strict=True))
        if pairs in seen:
            raise InputError(name, f"it lists the same pairs as {seen[pairs]}; give only one of them as the gold")
        seen[pairs] = name


def _gold_entries(gold: GoldSource, pair: Pair, tables: list[pa.Table], progress: Progress) -> pa.Table:
    name, reading = gold.name, _read_gold(gold, pair, pa.concat_tables(tables), progress)
    for note in reading.notes:
        progress.note(note)
    if reading.skipped:
        progress.note(f"{name}: {len(reading.skipped):,} skipped, first at line {reading.skipped[0].line}")
    answers = _words_of([reading.entries], tables, pair)
    if not len(answers):
        held = ", ".join(f"{a}-{b}" for a, b in _language_pairs(reading.entries)[:_SUGGESTED])
        raise InputError(name, f"the gold has no {pair.name} entry, only {held}; correct --pair or --gold")
    return answers


def _read_gold(gold: GoldSource, pair: Pair, entries: pa.Table, progress: Progress) -> Reading:
    """Read a gold. If it names no languages, it has the pair's, in the order in which the inputs know its words."""
    try:
        return gold.read(SourceOptions())
    except InputError:
        orders = (pair.source, pair.target), (pair.target, pair.source)
        readings = [gold.read(SourceOptions(languages=order)) for order in orders]
    known = {language: vocabulary(entries, language) for language in orders[0]}
    familiar = [
        sum(len(words & vocabulary(reading.entries, language)) for language, words in known.items())
        for reading in readings
    ]
    best = familiar.index(max(familiar))
    progress.note(f"{gold.name} does not name its languages; by its words, it runs from {' to '.join(orders[best])}")
    return readings[best]


def _language_pairs(entries: pa.Table) -> list[tuple[str, str]]:
    sides = (entries[f"{side}_lang"].to_pylist() for side in ("source", "target"))
    return sorted({(min(pair), max(pair)) for pair in set(zip(*sides, strict=True))})


def _nothing_hidden(pair: Pair, entries: pa.Table) -> NothingToJudgeError:
    pairs = _language_pairs(entries)
    if pair.languages in pairs:
        return NothingToJudgeError(f"that share of the {pair.name} headwords is not one word; raise --share")
    languages = LanguageGraph(pairs)
    possible = [f"{a}-{b}" for a, b in pairs if languages.routes(a, b, 1)]
    possible.sort(key=lambda name: not any(code in name.split("-") for code in pair.languages))
    instead = f", or evaluate a pair that can be hidden: {', '.join(possible[:_SUGGESTED])}" if possible else ""
    return NothingToJudgeError(
        f"the inputs have no {pair.name} entry to hide and find again; give the right answers with --gold FILE{instead}"
    )
