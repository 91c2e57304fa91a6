"""Which columns of a table hold words, in which languages, and what else goes with them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lexweave.errors import InputError
from lexweave.formats.headings import Heading, read_heading
from lexweave.formats.model import SourceOptions
from lexweave.formats.selection import languages_in_name
from lexweave.text.languages import is_major, language_code, language_named, language_tagged
from lexweave.text.pos import recognise
from lexweave.text.spelling import normalise

Row = list[str]

HEADER_SEARCH = 30
_CODE = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*|[a-z]{4}\d{4}")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?%?")
_SIX_COLUMNS = [Heading(role, side) for side in ("source", "target") for role in ("word", "pos", "lang")]
_UNUSED = Heading("other")


@dataclass(frozen=True)
class WordColumn:
    index: int
    language: str | int  # a code, or the column that gives each row's
    pos: int | None


@dataclass(frozen=True)
class Layout:
    words: list[WordColumn]
    details: dict[str, int]
    width: int
    header: int | None = None  # its place among the first rows
    unread: list[str] = field(default_factory=list)  # headings that were not understood

    @property
    def names_languages_by_row(self) -> bool:
        return isinstance(self.words[0].language, int)


class Head:
    """The first rows of a table that are not blank, and what else is known about it."""

    def __init__(self, path: Path, options: SourceOptions, rows: Sequence[Row], lines: Sequence[int]) -> None:
        self.path, self.options, self.lines = path, options, lines
        self.rows = [[normalise(cell) for cell in row] for row in rows]
        self.given = tuple(map(language_code, options.languages))
        widths = Counter(len(row) for row in self.rows if len(row) > 1)
        self.width = max(widths, key=widths.__getitem__, default=1)

    def expected_languages(self) -> tuple[str, ...]:
        return self.given or languages_in_name(self.path)

    def values(self, column: int, after: int | None = None) -> list[str]:
        rows = self.rows if after is None else self.rows[after + 1 :]
        return [row[column] for row in rows if len(row) > max(column, 1) and row[column]]

    def fail(self, problem: str, row: int | None = None) -> InputError:
        return InputError(self.path, problem, None if row is None else self.lines[row])


def find_layout(head: Head) -> Layout:
    header, headings = _from_setting(head) if head.options.columns else _from_table(head)
    headings = _with_languages(head, header, headings)
    words = [index for index, heading in enumerate(headings) if heading.role == "word"]
    columns = [_word_column(headings, words, index) for index in words]
    if [headings[index].side for index in words] == ["target", "source"]:
        columns.reverse()
    details = {h.role: index for index, h in enumerate(headings) if h.role not in ("word", "pos", "lang", "other", "")}
    names = [] if header is None else head.rows[header]
    unread = [
        name or f"column {index + 1}"
        for index, (name, heading) in enumerate(zip(names, headings, strict=False))
        if not heading.role and _holds_words(head.values(index, header))
    ]
    own = [heading.role for heading in headings[:5]] == ["word", "word", "pos", "pos", "confidence"]
    return Layout(columns, details, len(headings), header, [] if own or head.options.columns else unread)


def _mostly(values: Sequence[object]) -> bool:
    return sum(map(bool, values)) * 2 > len(values)


def _holds_words(values: Sequence[str]) -> bool:
    return _mostly([re.search(r"[^\W\d]", value) and not re.search(r"\d", value) for value in values])


def _from_table(head: Head) -> tuple[int | None, list[Heading]]:
    rows = [row for row in head.rows if len(row) > 1]
    # Tried first, because the commonest layout can then be read without the tables of language names.
    if _mostly(list(map(_has_codes, rows))) and _has_codes(rows[0]):
        return None, _SIX_COLUMNS + [_UNUSED] * (head.width - 6)
    header = _find_header(head)
    if header is not None:
        return header, _read_header(head, header)
    if _mostly(list(map(_has_codes, rows))):
        return None, _SIX_COLUMNS + [_UNUSED] * (head.width - 6)
    return None, _from_contents(head)


def _has_codes(row: Row) -> bool:
    """Whether it reads `word, POS, language` twice, which a header of six language codes only seems to."""
    if len(row) < 6 or not (_CODE.fullmatch(row[2]) and _CODE.fullmatch(row[5])):
        return False
    return not all(_CODE.fullmatch(cell) and recognise(cell) is None for cell in row[:6])


def _is_language_column(values: Sequence[str]) -> bool:
    """One language is named again and again, as no word of a dictionary is."""
    commonest, count = Counter(values).most_common(1)[0] if values else ("", 0)
    return count > 1 and count * 2 > len(values) and bool(_language_in(commonest))


def _language_in(cell: str) -> str | None:
    return language_tagged(cell) or language_named(cell)


def _read_header(head: Head, header: int) -> list[Heading]:
    headings = [read_heading(cell) for cell in head.rows[header]]
    named = sum(heading.role == "word" and not heading.by_code for heading in headings)
    for index, heading in enumerate(headings):
        if heading.role == "word" and heading.by_code and len(headings) > 2:
            values = head.values(index, header)
            numbered = _mostly([re.search(r"\d", value) for value in values])  # `id` and `no` are language codes too
            if numbered or (named > 1 and head.rows[header][index].lower() in ("id", "no")):
                headings[index] = _UNUSED
    return headings


def _find_header(head: Head) -> int | None:
    full_rows = 0
    for index, row in enumerate(head.rows[:HEADER_SEARCH]):
        if sum(map(bool, row)) > 1:
            if _is_header(head, index, first=not full_rows):
                return index
            full_rows += 1
            if full_rows > 5:
                break
    return None


def _is_header(head: Head, index: int, first: bool) -> bool:
    """The words of a first entry can look like headings, so the less a row says, the more must agree with it."""
    headings = _read_header(head, index)
    words = [heading for heading in headings if heading.role == "word"]
    sides = {heading.side for heading in words if not heading.language}
    languages = {heading.language for heading in words} - {""}
    names = {heading.language for heading in words if not heading.by_code} - {""}
    if len(sides) == 2 or (sides and sum(heading.role == "lang" for heading in headings) == 2):
        return True
    is_an_entry = (
        _is_language_column(head.values(column)) and head.values(column).count(cell) > 1
        for column, (cell, heading) in enumerate(zip(head.rows[index], headings, strict=True))
        if heading.language
    )
    if not languages or any(is_an_entry):
        return False
    expected = set(head.expected_languages())
    if len(languages & expected) > 1 or (expected and {cell.lower() for cell in head.rows[index]} >= expected):
        return True
    major = set(filter(is_major, languages))
    if not first:
        return not expected and len(head.rows[index]) >= head.width and len(major) > 1
    if len(major) > 1 and expected and not names and all(len(cell) < 3 for cell in head.rows[index]):
        if head.given:
            return False
        problem = "this row could be a header or a pair, and the file's name gives other languages; use --languages"
        raise head.fail(problem, index)
    one_name = len(words) == len(languages) and bool(names & (expected or major))  # not `English, anglais`
    if one_name and len(languages) == 1 and expected and not sides:
        return _stands_in_own_column(head, index, headings)
    return (
        len(major) > 1
        or one_name
        or bool(sides and major & (expected or major) and (names or len(head.rows[index]) > 2 or not expected))
        or (not expected and len(languages) > 1 and bool(major or (names == languages and _capitalised(head, index))))
    )


def _stands_in_own_column(head: Head, index: int, headings: list[Heading]) -> bool:
    """`Kalaba, English` heads a Kalaba-English list, but `English, Inglish` is an entry of an English-Scots one."""
    place = [
        heading
        for heading, cell in zip(headings, head.rows[index], strict=True)
        if cell and heading.role in ("word", "")
    ]
    in_place = any(heading.language == code for heading, code in zip(place, head.expected_languages(), strict=False))
    return in_place and _capitalised(head, index)


def _capitalised(head: Head, index: int) -> bool:
    return not any(cell[:1].islower() for cell in head.rows[index])


def _from_contents(head: Head) -> list[Heading]:
    """Without a header, a column is known by its values."""
    columns = [head.values(index) for index in range(head.width)]
    only_two = sum(map(bool, columns)) == 2
    headings: list[Heading] = []
    for values in columns:
        words = sum(heading.role == "word" for heading in headings)
        if not values:  # where the first rows lack a part of speech, later ones may have it
            role = "pos" if words > 1 and all(heading.role != "pos" for heading in headings) else "other"
        elif only_two:
            role = "word"
        elif _mostly([_NUMBER.fullmatch(value) for value in values]):
            shares = all(re.fullmatch(r"0([.,]\d+)?|1([.,]0+)?|[\d.]+[eE]-\d+", value) for value in values)
            role = "confidence" if words > 1 and shares else "other"
        elif (words or len(values) > 3) and _mostly([recognise(value, head.options.pos_map) for value in values]):
            role = "pos"
        elif head.width > 3 and _is_language_column(values):
            role = "lang"
        else:
            role = "word"
        headings.append(Heading(role))
    return headings


def _from_setting(head: Head) -> tuple[int | None, list[Heading]]:
    """`columns` either picks headings (`English`, `form=eno`) or gives each column's role in turn."""
    items = [[normalise(part) for part in item.rsplit("=", 1)] for item in head.options.columns]
    names = {item[0].casefold() for item in items}
    rows = [[cell.casefold() for cell in row] for row in head.rows[:HEADER_SEARCH]]
    header = next((index for index, row in enumerate(rows) if names <= set(row) and "" not in names), None)
    renames = [len(item) == 2 for item in items]
    if header is not None:
        headings = _read_header(head, header) if all(renames) else [_UNUSED] * len(rows[header])
        roles = {item[0].casefold(): _role(item[1]) if item[1:] else _picked(item[0]) for item in items}
        return header, [roles.get(name, heading) for name, heading in zip(rows[header], headings, strict=True)]
    if any(renames):
        raise head.fail(
            f"no row has the headings that --columns names ({', '.join(sorted(names))}); check their spelling"
        )
    if len(items) > head.width:
        raise head.fail(f"--columns names {len(items)} columns, but the table has {head.width}")
    headings = [_role(item[0]) for item in items]
    languages = tuple(heading.language for heading in headings if heading.language)
    named = replace(head.options, languages=head.options.languages or languages)
    header = _find_header(Head(head.path, named, head.rows, head.lines))
    return header, headings + [_UNUSED] * ((head.width if header is None else len(rows[header])) - len(headings))


def _picked(name: str) -> Heading:
    heading = read_heading(name)
    return heading if heading.role not in ("", "other") else Heading("word")


def _role(text: str) -> Heading:
    if text in ("", "-", "_", "skip"):
        return _UNUSED
    heading = read_heading(text)
    return heading if heading.role else Heading("word", language=language_code(text))


def _with_languages(head: Head, header: int | None, headings: list[Heading]) -> list[Heading]:
    """Give each column of words a language, or set it aside."""
    roles = [heading.role for heading in headings]
    if roles.count("lang") == 2 and roles.count("word") == 2:
        return headings
    stated = {heading.language for heading in headings if heading.role == "word"} - {""}
    missing = [code for code in (head.given if len(stated) > 1 else head.expected_languages()) if code not in stated]
    open_columns = [index for index, heading in enumerate(headings) if heading.role == "word" and not heading.language]
    if len(open_columns) < len(missing) and header is not None:
        open_columns += [i for i, role in enumerate(roles) if not role and _holds_words(head.values(i, header))]
    elif header is not None and len(open_columns) > len(missing):
        exact = [index for index in open_columns if head.rows[header][index].lower() in ("source", "target")]
        open_columns = exact or open_columns
    if [headings[index].side for index in sorted(open_columns)] == ["target", "source"]:
        open_columns.sort(reverse=True)
    else:
        open_columns.sort()
    if (missing and len(missing) != len(open_columns)) or len(stated) + len(missing) < 2:
        raise head.fail(_why_not(head, header, stated, missing, len(open_columns)), header)
    languages = dict(zip(open_columns, missing, strict=False))
    return [
        heading._replace(role="word", language=languages[index])
        if index in languages
        else (Heading("") if heading.role == "word" and not heading.language else heading)
        for index, heading in enumerate(headings)
    ]


def _why_not(head: Head, header: int | None, stated: set[str], missing: list[str], open_columns: int) -> str:
    if head.width < 2:
        return "no row has two columns; separate them with tabs, or name what separates them with --delimiter"
    if stated:
        lacking = f"but it is not clear which column is {' or '.join(missing)}" if missing else "but no second language"
        return f"the header names {', '.join(sorted(stated))}, {lacking}; say so with --columns HEADING=CODE"
    if missing:
        return (
            f"it has {open_columns} columns of words for {len(missing)} languages ({', '.join(missing)}); "
            "add a header, or say what each column holds, as in --columns eng,pos,fra,-"
        )
    return (
        "its languages are not known; name them in a header (English, French), in the file's name (eng-fra), "
        "or with --languages eng,fra"
    )


def _word_column(headings: list[Heading], words: list[int], index: int) -> WordColumn:
    word = headings[index]

    def own(role: str) -> int | None:
        """The column of this role that is labelled like the word, or else the one that goes with it by position."""
        columns = [(i, heading) for i, heading in enumerate(headings) if heading.role == role]
        side = word.side or {words[0]: "source", words[-1]: "target"}.get(index)
        if len({headings[i].side for i in words}) == 1:
            side = {words[0]: "source", words[-1]: "target"}.get(index)
        for i, heading in columns:
            if heading.language == word.language != "" or (not heading.language and heading.side == side):
                return i
        unlabelled = [i for i, heading in columns if not heading.language and not heading.side]
        if len(unlabelled) == len(words):
            return unlabelled[words.index(index)]
        return (
            unlabelled[0] if len(columns) == len(unlabelled) == 1 else (index + 1 if index + 1 in unlabelled else None)
        )

    by_row = None if word.language else own("lang")
    return WordColumn(index, word.language if by_row is None else by_row, own("pos"))
