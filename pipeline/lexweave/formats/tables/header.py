"""Finds a table's header among its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.selection import tags_in_name
from lexweave.formats.tables.headings import UNUSED, Heading, read_heading
from lexweave.text.languages import is_major, language_code, language_named, language_tag, language_tagged
from lexweave.text.pos import recognise
from lexweave.text.spelling import normalise

Row = list[str]

HEADER_SEARCH = 30
_WIDE_TITLE_ROWS = 5
# Headings that are also the codes of languages.
_ABBREVIATIONS = frozenset(
    {"pl", "sg", "cat", "lit", "gl", "tr", "syn", "ant", "var", "reg", "sem", "art", "rel", "ety", "dom", "gen", "fem"}
    | {"loc", "dia", "sub", "obs", "img", "aud", "inf", "abr", "cls", "mor", "phn", "sen", "lex", "ver", "use", "top"}
)
# What flash cards and other programs call two columns, whatever their languages.
_SIDES = re.compile(
    r"front\tback|question\tanswer|(term|word|begriff|terme|término)\t(definition|définition|definición)"
    r"|vorderseite\trückseite|frage\tantwort|recto\tverso|anverso\treverso|frente\t(verso|reverso)|key\tvalue"
    r"|(original|expression|phrase|text|vocab|vocabulary)\t(translation|meaning|definition)|foreign\tnative"
    r"|(side|field|column|col|language|lang|l)[ _]?[1a]\t(side|field|column|col|language|lang|l)[ _]?[2b]"
)


class Head:
    """The first rows of a table that are not blank, and what else is known about it."""

    def __init__(self, path: Path, options: SourceOptions, rows: Sequence[Row], lines: Sequence[int]) -> None:
        self.path, self.options, self.lines = path, options, lines
        self.rows = [[normalise(cell) for cell in row] for row in rows]
        self.given = tuple(map(language_code, options.languages))
        self.tags = {language_code(name): language_tag(name) for name in options.languages or tags_in_name(path)}
        widths = Counter(len(row) for row in self.rows if len(row) > 1)
        self.width = max(widths, key=widths.__getitem__, default=1)

    def expected_languages(self) -> tuple[str, ...]:
        return self.given or tuple(self.tags)

    def values(self, column: int, after: int | None = None) -> list[str]:
        rows = self.rows if after is None else self.rows[after + 1 :]
        return [row[column] for row in rows if len(row) > max(column, 1) and row[column]]

    def fail(self, problem: str, row: int | None = None) -> InputError:
        return InputError(self.path, problem, None if row is None else self.lines[row])


def mostly(values: Sequence[object]) -> bool:
    return sum(map(bool, values)) * 2 > len(values)


def holds_words(values: Sequence[str]) -> bool:
    return mostly([re.search(r"[^\W\d]", value) and not re.search(r"\d", value) for value in values])


def is_language_column(values: Sequence[str]) -> bool:
    """Say whether one language is named again and again, as no word of a dictionary is."""
    commonest, count = Counter(values).most_common(1)[0] if values else ("", 0)
    return count > 1 and count * 2 > len(values) and bool(language_tagged(commonest) or language_named(commonest))


def read_header(head: Head, header: int) -> list[Heading]:
    """Return a row's headings, with those set aside that their neighbours or values show to mean something else."""
    cells = [cell.lower() for cell in head.rows[header]]
    headings = list(map(read_heading, cells))
    if _SIDES.fullmatch("\t".join(cells[:2])):
        headings[:2] = Heading("word", "source"), Heading("word", "target")
    words = [index for index, heading in enumerate(headings) if heading.role == "word"]
    named = sum(not headings[index].by_code for index in words)
    for index, heading in enumerate(headings):
        if heading.role == "word" and heading.by_code and len(headings) > 2:
            values = head.values(index, header)
            if mostly([re.search(r"\d", value) for value in values]) or (named > 1 and cells[index] in ("id", "no")):
                headings[index] = UNUSED  # Indonesian and Norwegian, elsewhere
            elif len(words) > 2 and heading.language not in head.expected_languages():
                is_major_code = is_major(heading.language)
                is_short = cells[index].rstrip(".") in _ABBREVIATIONS and (
                    named > 1 or not (is_major_code or index == words[0])
                )
                has_labels = (
                    not is_major_code and len(set(values)) * 2 <= len(head.rows) - header - 1 and index != words[0]
                )
                headings[index] = _by_values(head, header, index) if is_short or has_labels else heading
        elif heading.qualified and any(not headings[i].qualified and headings[i].tag == heading.tag for i in words):
            headings[index] = Heading("")
        elif cells[index] == "source" and "target" not in cells and named > 2:  # where the word was found
            headings[index] = UNUSED
    return headings


def settle_short_names(head: Head, header: int, headings: list[Heading]) -> list[Heading]:
    """Settle or refuse a heading beside names such as `Ga`: the language of Accra, and the code of Irish."""
    has_names = any(heading.language and not heading.by_code for heading in headings)
    for index, (cell, heading) in enumerate(zip(head.rows[header], headings, strict=True)):
        named = language_named(cell) if has_names and heading.by_code and cell.istitle() and cell != "En" else None
        if named in head.expected_languages():
            headings[index] = Heading(heading.role, heading.side, named)
        elif named and named != heading.language and heading.language not in head.expected_languages():
            problem = f"{cell!r} is the name of one language ({named}) and the code of another ({heading.language})"
            raise head.fail(f"{problem}; say which with --columns {cell}={named}", header)
    return headings


def _by_values(head: Head, header: int, index: int) -> Heading:
    is_pos = mostly([recognise(value, head.options.pos_map) for value in head.values(index, header)])
    return Heading("pos" if is_pos else "")


def find_header(head: Head) -> int | None:
    """Return the header's index, if any. Words can look like headings, so a later row must be one beyond doubt."""
    wide = [index for index, row in enumerate(head.rows[:HEADER_SEARCH]) if sum(map(bool, row)) > 1]
    for index in wide[: _WIDE_TITLE_ROWS + 1]:
        headings = read_header(head, index)
        if _names_roles(headings):
            return index
        if _is_an_entry(head, index, headings):
            continue
        if _names_both_languages(head, index, headings) or (index == wide[0] and _is_likely(head, index, headings)):
            return index
    return wide[0] if wide and head.expected_languages() and has_capitals_alone(head, wide[0]) else None


def has_capitals_alone(head: Head, index: int) -> bool:
    """Say whether only this row's cells start with capitals, as a header's do in any language. A name's look alike."""
    first, *others = ([cell for cell in row if cell] for row in head.rows[index:])
    if (
        len(others) < 4
        or not all(cell[0].isupper() for cell in first)
        or len({cell[:2] for cell in first}) < len(first)
    ):
        return False
    return not any(all(cell[0].isupper() for cell in row) for row in others)


def _languages(headings: Sequence[Heading]) -> set[str]:
    return {heading.language for heading in headings if heading.role == "word"} - {""}


def _sides(headings: Sequence[Heading]) -> set[str]:
    return {heading.side for heading in headings if heading.role == "word" and not heading.language}


def _names_roles(headings: list[Heading]) -> bool:
    """Say whether the headings name two sides, as `word, translation` or `word, language, word, language` do."""
    sides = _sides(headings)
    return len(sides) == 2 or (len(sides) == 1 and sum(heading.role == "lang" for heading in headings) == 2)


def _is_an_entry(head: Head, index: int, headings: list[Heading]) -> bool:
    """Say whether the row's languages are values: `eng` heads no column of words if other rows say `eng` too."""
    cells = head.rows[index]
    columns = ((cells[at], head.values(at)) for at, heading in enumerate(headings) if heading.language)
    return any(values.count(cell) > 1 and is_language_column(values) for cell, values in columns)


def _names_both_languages(head: Head, index: int, headings: list[Heading]) -> bool:
    languages, expected = _languages(headings), set(head.expected_languages())
    if not expected:
        return len(headings) >= head.width and sum(map(is_major, languages)) > 1
    return len(languages & expected) > 1 or expected <= {cell.lower() for cell in head.rows[index]}


def _is_likely(head: Head, index: int, headings: list[Heading]) -> bool:
    """Say whether the first row is a header, though it does not name the languages that were expected."""
    languages, expected = _languages(headings), set(head.expected_languages())
    words = [heading for heading in headings if heading.role == "word"]
    names = _languages([heading for heading in words if not heading.by_code])
    major = set(filter(is_major, languages))
    if len(major) > 1:
        if not expected or any(len(cell) > 2 for cell in head.rows[index]):
            return True
        if head.given:
            return False
        problem = "this row could be a header or a pair, and the file's name gives other languages; use --languages"
        raise head.fail(problem, index)
    if _sides(headings):  # `word, English`
        return bool(languages & (expected or major)) and bool(names or len(headings) > 2 or not expected)
    if len(words) > len(languages):  # `English, anglais`
        return False
    if expected:  # `Kalaba, English`, with English where its words belong
        columns = [h for h, cell in zip(headings, head.rows[index], strict=True) if cell and h.role in ("word", "")]
        placed = zip(columns, head.expected_languages(), strict=False)
        in_place = {code for heading, code in placed if heading.language == code}
        return bool(names & in_place) or (len(names) > 1 and bool(names & expected))
    if len(languages) > 1:  # of two minor languages, `Mango, Manga` is a header where `mango, manga` is an entry
        return bool(major) or (names == languages and not any(cell[:1].islower() for cell in head.rows[index]))
    return bool(names & major)
