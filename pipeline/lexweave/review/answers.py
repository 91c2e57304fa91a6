"""Turns the answers on a filled-in review sheet into verdicts and notes, each for the sense of its row."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lexweave.dictionary.verdicts import Subject, Topic, Verdict, describe, topic_of
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.tables.grid import NOT_TEXT
from lexweave.formats.xlsx.workbook import Sheet, open_sheets
from lexweave.project.verdict_file import ACCEPTING, COLUMNS, REJECTING, column_name, require_columns, words_in
from lexweave.review.entry import Change, Entry
from lexweave.review.outputs import listing
from lexweave.review.sheets import WIDTHS
from lexweave.review.typed import translations_in, unlisted
from lexweave.text.lists import some
from lexweave.text.pos import part_of_speech
from lexweave.text.spelling import normalise

_UNKNOWN_SHOWN = 30
_ANSWERS = ("verdict", "correction", "usual", "note")
_HEADINGS = (*WIDTHS, "basis", "target_pos")  # the last two are those of sheets with a row for each pair

Cells = dict[str, str]


@dataclass
class Answers:
    change: Change = field(default_factory=Change)
    given: dict[Topic, tuple[str, Verdict]] = field(default_factory=dict)  # the speaker's verdicts, with their rows
    notes: dict[Topic, str] = field(default_factory=dict)
    overturned: list[Verdict] = field(default_factory=list)  # the standing verdicts that they go against
    warnings: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # accepted words that no source has


def read_sheet(path: Path, entry_of: Callable[[Subject], Entry], earlier_notes: Mapping[Topic, str]) -> Answers:
    """Read every sheet that has a verdict column. One bad row refuses them all. A new note follows an earlier one."""
    answers, problems = Answers(), []
    for place, cells in _filled_rows(path, answers.warnings):
        try:
            _read_row(place, cells, entry_of, earlier_notes, answers)
        except LexweaveError as error:
            problems.append(f"{place}: {error}")
    if problems:
        raise InputError(path, f"nothing was imported; correct these rows:{listing(problems)}")
    if answers.unknown:
        words = some([*map(repr, dict.fromkeys(answers.unknown))], _UNKNOWN_SHOWN)
        answers.warnings.append(f"no source has these accepted words; `withdraw` any slip or remark: {words}")
    return answers


def _read_row(
    place: str, cells: Cells, entry_of: Callable[[Subject], Entry], notes: Mapping[Topic, str], answers: Answers
) -> None:
    if odd := next((cells[name] for name in (*COLUMNS, "correction", "usual") if NOT_TEXT in cells[name]), None):
        raise LexweaveError(f"a cell holds {odd.replace(NOT_TEXT, '')}; type the text again, after a '")
    words = words_in(cells | {"target": ""})
    entry = entry_of(words)
    proposed, rulings, usual = _rulings(cells, entry)
    sense, sense_of_new = _senses(cells, entry)
    # A word for a blank headword takes the part of speech of its row, since it has no sense to take one from.
    pos = "" if sense_of_new or proposed else part_of_speech(cells["source_pos"])
    old = {word: accepted for word, accepted in rulings.items() if word in proposed and sense != sense_of_new}
    added = {word: accepted for word, accepted in rulings.items() if word not in old}
    change = entry.correct(old, sense, pos, usual) + entry.correct(added, sense_of_new, pos, usual)
    ruled = [verdict for verdict in change.add if verdict.target in rulings]
    for verdict in ruled:
        earlier, first = answers.given.setdefault(topic_of(verdict), (place, verdict))
        if first.accepted != verdict.accepted:
            raise LexweaveError(f"{describe(verdict)} contradicts {earlier}")
        answers.overturned += entry.overturned_by(verdict)
    answers.unknown += [verdict.target for verdict in ruled if verdict.accepted and entry.lacks(verdict.target)]
    answers.change.add += change.add
    answers.change.clear += change.clear
    answers.warnings += [f"{place}: {problem}" for problem in entry.problems_with(change)]
    if new := normalise(cells["note"]):
        for about in ruled or [Verdict(*words[:3], proposed[0] if len(proposed) == 1 else "", False, sense)]:
            topic = (*about[:4], about.sense)
            note = answers.notes.get(topic) or notes.get(topic_of(about), "")
            answers.notes[topic] = note if f"; {new}; " in f"; {note}; " else _joined([note, new])


def _rulings(cells: Cells, entry: Entry) -> tuple[list[str], dict[str, bool], str]:
    """Return a row's proposed words, whether each word that it rules on is accepted, and the usual one if any.

    Corrections are accepted. They reject the other proposed words, unless the row accepts those, or they were checked.
    """
    ruling = normalise(cells["verdict"]).lower()
    if ruling and ruling not in ACCEPTING + REJECTING:
        raise LexweaveError(f"the verdict is {cells['verdict']!r}; write accept or reject")
    proposed, retyped = _proposal(cells, entry, ruling in REJECTING)

    def typed(text: str) -> list[str]:
        return translations_in(text, lambda word: word in proposed or entry.is_word(word))

    corrections, usual = typed(cells["correction"]), typed(cells["usual"])
    if odd := next((w for w in corrections + usual if w.lower() in ("accept", "reject") and not entry.is_word(w)), ""):
        raise LexweaveError(f"{odd!r} belongs under verdict")
    if len(usual) > 1:
        raise LexweaveError("only one word can be the usual one")
    if retyped is not None:
        if ruling in REJECTING and retyped:
            raise LexweaveError("its target was changed and also rejected; put the right words under correction")
        corrections, ruling = [*typed(retyped), *corrections], "reject"
    unchecked = [word for word in proposed if word not in unlisted(cells["checked"])]
    if ruling in ACCEPTING and not (proposed or corrections or usual):
        raise LexweaveError("it has no target to accept; put the right word under correction")
    if ruling in ACCEPTING:
        rulings = dict.fromkeys(unchecked, True)
    elif ruling:
        rulings = dict.fromkeys((retyped is None and unchecked) or proposed, False)
    else:
        rulings = dict.fromkeys(unchecked if corrections else (), False)
    if corrections[1:] and ruling not in ACCEPTING and any(sense.is_given for sense in entry.senses):
        usual = usual or corrections[:1]  # verdicts have no order, and a speaker writes the best word first
    return proposed, rulings | dict.fromkeys([*corrections, *usual], True), "".join(usual)


def _proposal(cells: Cells, entry: Entry, is_rejected: bool) -> tuple[list[str], str | None]:
    """Return the words that a row proposed, and its target if the speaker has typed that."""
    target = cells["target"]
    if cells["sense_key"]:
        proposed = unlisted(cells.get("proposed", target))
        return proposed, None if unlisted(target) == proposed else target
    # The row is a blank headword's, or the speaker's own, or is from a sheet with a row for each pair.
    is_typed = "proposed" in cells or (cells["verdict"] and not entry.is_word(normalise(target)))
    return ([], target) if target and is_typed and not is_rejected else (list(filter(None, [normalise(target)])), None)


def _senses(cells: Cells, entry: Entry) -> tuple[str, str]:
    """Return the key of the sense for a row's proposal, and for its corrections. "" stands for the whole pair.

    A row without a key is from a sheet with a row for each pair, or the speaker has added it. Its gloss tells the
    sense. If that is the gloss of several, its verdict is on the pair, and a correction goes where the proposal is.
    """
    if key := normalise(cells["sense_key"]):
        return key, key
    if cells["sense"]:
        return (entry.sense_named(cells["sense"]).key,) * 2
    gloss = _items(cells["gloss"])
    meant = [sense for sense in entry.senses if gloss and gloss in (_items(sense.definition), _items(sense.gloss))]
    meant = meant or [sense for sense in entry.senses if sense.is_given and _items(sense.gloss) & gloss]
    meant = [sense for sense in meant if sense.pos == cells["source_pos"]] or meant
    if len(meant) == 1:
        return meant[0].key if len(entry.senses) > 1 or not cells["target"] else "", meant[0].key
    holding = {row["sense_key"] for row in entry.rows if row["target"] == normalise(cells["target"])}
    found = [sense for sense in meant or entry.senses if sense.key in holding]
    return "", found[0].key if len(found) == 1 else ""


def _items(gloss: str) -> set[str]:
    return set(filter(None, map(normalise, re.split(r";| / ", gloss))))


def _joined(texts: Iterable[str]) -> str:
    return "; ".join(filter(None, texts))


def _filled_rows(path: Path, warnings: list[str]) -> Iterator[tuple[str, Cells]]:
    if not path.is_file():
        raise InputError(path, "there is no such file")
    with open_sheets(path) as sheets:
        found = [rows for sheet in sheets if (rows := _answered(path, sheet, warnings)) is not None]
    if not found:
        raise InputError(path, "no sheet has a column headed verdict; write one with `lexweave verdicts sheet`")
    return (row for rows in found for row in rows)


def _answered(path: Path, sheet: Sheet, warnings: list[str]) -> list[tuple[str, Cells]] | None:
    """Return a sheet's rows that have an answer, each with its place, or None if it has no header."""
    numbered = enumerate(sheet.rows, 1)
    start, header = next(((n, row) for n, row in numbered if len(set(map(_name, row)) & set(COLUMNS)) > 2), (0, []))
    if not header:
        return None
    names = tuple(map(_name, header))
    require_columns(path, names, start)
    rows, unread, languages = [], set[int](), dict[str, str]()
    for number, row in numbered:
        cells = _cells(names, row)
        unread.update(place for place, cell in enumerate(row) if names[place] not in _HEADINGS and cell.strip())
        languages = {name: cells[name] or languages.get(name, "") for name in COLUMNS[:2]}  # an added row may lack them
        is_retyped = cells["source"] and cells.get("proposed", cells["target"]) != cells["target"]
        if is_retyped or any(cells[name] for name in _ANSWERS):
            rows.append((f"sheet {sheet.name!r}, row {number}", cells | languages))
    columns = ", ".join(repr(header[place]) if header[place] else f"column {place + 1}" for place in sorted(unread))
    expected = ("correction", "note", *(("usual", "sense_key") if {"checked", "proposed"} & set(names) else ()))
    if (missing := [name for name in expected if name not in names]) and (unread or "sense_key" in missing):
        advice = f"; if that is now {columns}, change the heading back, and otherwise add it" if unread else ""
        raise InputError(path, f"sheet {sheet.name!r} has no column headed {missing[0]}{advice}", start)
    if unread:
        warnings.append(f"sheet {sheet.name!r}: these columns are not read: {columns}")
    return rows


def _name(heading: str) -> str:
    """Return the column that a heading stands for, also in the plural, or numbered as in `correction 2`."""
    name = column_name(heading)
    bare = re.sub(r"(s|_?\(s\))?[_\d:]*$", "", name, count=1)
    return bare if bare in _ANSWERS else name


def _cells(names: tuple[str, ...], row: list[str]) -> Cells:
    """Return a row's cells by column. Several columns of notes, or of corrections, count as one."""
    cells = {name: "" for name in _HEADINGS if name != "proposed" or name in names}
    for name, cell in zip(names, map(str.strip, row), strict=True):
        if name in cells:
            cells[name] = _joined([cells[name], cell.removeprefix(NOT_TEXT) if name == "note" else cell])
    return cells
