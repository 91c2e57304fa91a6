"""Which columns of a table hold words, in which languages, and what else goes with them."""

import re
from dataclasses import dataclass, field, replace

from lexweave.errors import NO_SUCH_HEADING, InputError
from lexweave.formats.tables.added import AddedColumns, find_added
from lexweave.formats.tables.header import (
    HEADER_SEARCH,
    Head,
    Row,
    find_header,
    holds_words,
    is_language_column,
    mostly,
    read_header,
    settle_short_names,
)
from lexweave.formats.tables.headings import UNUSED, Heading, read_heading
from lexweave.text.languages import is_major, language_code, language_named, language_tag
from lexweave.text.pos import recognise
from lexweave.text.spelling import normalise

_CODE = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*|[a-z]{4}\d{4}")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?%?")
_SPARSE = 0.8  # a column that is filled in a smaller share of the rows holds notes, not a language
_SIX_COLUMNS = [Heading(role, side) for side in ("source", "target") for role in ("word", "pos", "lang")]


@dataclass(frozen=True)
class WordColumn:
    index: int
    language: str | int  # a code, or the column that gives each row's
    pos: int | None
    added: AddedColumns | None = None  # in a copy, where only the glosses that are no drafts count


@dataclass(frozen=True)
class Layout:
    words: list[WordColumn]
    details: dict[str, int]
    width: int
    header: int | None = None  # its place among the first rows
    unread: list[str] = field(default_factory=list)  # headings that were not understood
    own: bool = False  # lexweave wrote it, so each cell is exactly what its heading says
    later_senses: dict[int, list[WordColumn]] = field(default_factory=dict)  # by their numbers, from 2
    added: list[AddedColumns] = field(default_factory=list)

    @property
    def names_languages_by_row(self) -> bool:
        return isinstance(self.words[0].language, int)


def find_layout(head: Head) -> Layout:
    """Return the table's layout. That of a copy is found from the columns that its original had."""
    added = find_added(head.rows, head.path.name)
    if not added:
        return _own_layout(head)
    taken = {index for columns in added for index in (columns.gloss, columns.status)}
    width = 1 + max((index for index in range(max(map(len, head.rows))) if index not in taken), default=0)
    rows = [["" if index in taken else cell for index, cell in enumerate(row[:width])] for row in head.rows]
    layout = _own_layout(Head(head.path, head.options, rows, head.lines))
    whole = [columns for columns in added if columns.status >= 0]
    return replace(layout, width=max(layout.width, *(index + 1 for index in taken)), added=whole)


def _own_layout(head: Head) -> Layout:
    header, headings = _from_setting(head) if head.options.columns else _from_table(head)
    later = {at: heading for at, heading in enumerate(headings) if heading.sense > 1}
    headings = _with_languages(head, header, [UNUSED if at in later else h for at, h in enumerate(headings)])
    words = [index for index, heading in enumerate(headings) if heading.role == "word"]
    columns = [_word_column(headings, words, index) for index in words]
    if any(column.language == "" for column in columns):
        raise head.fail("it is not clear which column gives which word's language; say so with --columns", header)
    if [headings[index].side for index in words] == ["target", "source"]:
        columns.reverse()
    details = {h.role: index for index, h in enumerate(headings) if h.role not in ("word", "pos", "lang", "other", "")}
    if "pronunciation" in details:  # a bare heading, which is the first word's only if it stands before the second
        index = details.pop("pronunciation")
        details |= {"source_pronunciation": index} if index < words[1] and columns[0].index == words[0] else {}
    names = [] if header is None else head.rows[header]
    unread = [
        name or f"column {index + 1}"
        for index, (name, heading) in enumerate(zip(names, headings, strict=False))
        if not heading.role and holds_words(head.values(index, header))
    ]
    own = [heading.role for heading in headings[:5]] == ["word", "word", "pos", "pos", "confidence"]
    return Layout(
        columns,
        details,
        len(headings),
        header,
        [] if own or head.options.columns else unread,
        own,
        _later_senses(columns, later),
    )


def _later_senses(first: list[WordColumn], later: dict[int, Heading]) -> dict[int, list[WordColumn]]:
    """Return the headword's column with those of each further sense, such as `s2.en_gloss` or `gloss 2`."""
    glossed, senses = {heading.tag for heading in later.values()}, {}
    headword, gloss, *_ = sorted(first, key=lambda column: column.language in glossed)
    for sense in sorted({heading.sense for heading in later.values() if heading.role == "word"}):
        own = {at: heading for at, heading in later.items() if heading.sense == sense}
        shared = None if any(heading.role == "pos" for heading in later.values()) else headword.pos
        pos = next((at for at, heading in own.items() if heading.role == "pos"), shared)
        glosses = [WordColumn(at, h.tag or gloss.language, pos) for at, h in own.items() if h.role == "word"]
        senses[sense] = [replace(headword, pos=pos), *glosses]
    return senses


def _from_table(head: Head) -> tuple[int | None, list[Heading]]:
    rows = [row for row in head.rows if len(row) > 1]
    # Tried first, because the commonest layout can then be read without the tables of language names.
    if mostly(list(map(_has_codes, rows))) and _has_codes(rows[0]) and rows[0][2].lower() != "pos":
        return None, _SIX_COLUMNS + [UNUSED] * (head.width - 6)
    if by_row := _with_language_columns(head):
        return by_row
    header = find_header(head)
    if header is not None:
        return header, settle_short_names(head, header, read_header(head, header))
    if mostly(list(map(_has_codes, rows))):
        return None, _SIX_COLUMNS + [UNUSED] * (head.width - 6)
    return None, _from_contents(head)


def _with_language_columns(head: Head) -> tuple[int | None, list[Heading]] | None:
    """Return the header and headings of rows such as `English, French, window, fenêtre`, or None for others."""
    if head.width not in (4, 5):
        return None
    named = [at for at in range(4) if mostly(list(map(_names_a_language, head.values(at))))]
    rows = [
        n
        for n, row in enumerate(head.rows)
        if len(row) > 3 and all(row[at] and _names_a_language(row[at]) for at in named)
    ]
    if len(named) != 2 or len(rows) < 2 or (rows[0] and any(h.role == "lang" for h in read_header(head, rows[0] - 1))):
        return None
    headings = [Heading("lang" if at in named else "word") for at in range(4)] + [UNUSED] * (head.width - 4)
    return rows[0] - 1 if rows[0] else None, headings


def _names_a_language(text: str) -> bool:
    code = language_code(text)
    return is_major(code) or not code or bool(len(text) > 3 and language_named(text))


def _has_codes(row: Row) -> bool:
    """Say whether a row reads `word, POS, language` twice, which a header of six language codes only seems to."""
    if len(row) < 6 or not (_CODE.fullmatch(row[2]) and _CODE.fullmatch(row[5])):
        return False
    return not all(_CODE.fullmatch(cell) and recognise(cell) is None for cell in row[:6])


def _from_contents(head: Head) -> list[Heading]:
    """Return a heading for each column of a table without a header, by its values."""
    columns = [head.values(index) for index in range(head.width)]
    only_two = sum(map(bool, columns)) == 2
    headings: list[Heading] = []
    for values in columns:
        words = sum(heading.role == "word" for heading in headings)
        if not values:  # where the first rows lack a part of speech, later ones may have it
            role = "pos" if words > 1 and all(heading.role != "pos" for heading in headings) else "other"
        elif only_two:
            role = "word"
        elif mostly([_NUMBER.fullmatch(value) for value in values]):
            shares = all(re.fullmatch(r"0([.,]\d+)?|1([.,]0+)?|[\d.]+[eE]-\d+", value) for value in values)
            role = "confidence" if words > 1 and shares else "other"
        elif (words or len(values) > 3) and mostly([recognise(value, head.options.pos_map) for value in values]):
            role = "pos"
        elif head.width > 3 and is_language_column(values):
            role = "lang"
        elif words == len(head.expected_languages()) == 2 and len(values) < _SPARSE * len(head.rows):
            role = "other" if Heading("target_label") in headings else "target_label"
        else:
            role = "word"
        headings.append(Heading(role))
    return headings


def _from_setting(head: Head) -> tuple[int | None, list[Heading]]:
    """Return the header and headings by `columns`, which picks headings (`form=eno`) or gives each role in turn."""
    items = [[normalise(part) for part in item.rsplit("=", 1)] for item in head.options.columns]
    names = {item[0].casefold() for item in items}
    rows = [[cell.casefold() for cell in row] for row in head.rows[:HEADER_SEARCH]]
    header = next((index for index, row in enumerate(rows) if names <= set(row) and "" not in names), None)
    renames = [len(item) == 2 for item in items]
    if header is not None:
        headings = read_header(head, header) if all(renames) else [UNUSED] * len(rows[header])
        roles = {item[0].casefold(): _role(item[1]) if item[1:] else _picked(item[0]) for item in items}
        return header, [roles.get(name, heading) for name, heading in zip(rows[header], headings, strict=True)]
    if any(renames):
        problem = f"no row has the headings that --columns names ({', '.join(sorted(names))}); check their spelling"
        raise InputError(head.path, problem, code=NO_SUCH_HEADING)
    if len(items) > head.width:
        raise head.fail(f"--columns names {len(items)} columns, but the table has {head.width}")
    headings = [_role(item[0]) for item in items]
    roles_and_cells = zip(headings, head.rows[0], strict=False)
    if any(heading.role == "confidence" and _NUMBER.fullmatch(cell) for heading, cell in roles_and_cells):
        return None, headings + [UNUSED] * (head.width - len(headings))  # an entry, whatever its words look like
    languages = tuple(heading.language for heading in headings if heading.language)
    named = replace(head.options, languages=head.options.languages or languages)
    header = find_header(Head(head.path, named, head.rows, head.lines))
    return header, headings + [UNUSED] * ((head.width if header is None else len(rows[header])) - len(headings))


def _picked(name: str) -> Heading:
    heading = read_heading(name)
    return heading if heading.role not in ("", "other") else Heading("word")


def _role(text: str) -> Heading:
    if text in ("", "-", "_", "skip"):
        return UNUSED
    heading = read_heading(text)
    return heading if heading.role else Heading("word", language=language_code(text), tag=language_tag(text))


def _with_languages(head: Head, header: int | None, headings: list[Heading]) -> list[Heading]:
    """Give each column of words a language, or set it aside."""
    roles = [heading.role for heading in headings]
    if roles.count("lang") == 2 and roles.count("word") == 2:
        return headings
    stated = {heading.language for heading in headings if heading.role == "word"} - {""}
    missing = [code for code in (head.given if len(stated) > 1 else head.expected_languages()) if code not in stated]
    open_columns = _open_columns(head, header, headings, len(missing))
    if (missing and len(missing) != len(open_columns)) or len(stated) + len(missing) < 2:
        raise head.fail(_why_not(head, header, stated, missing, len(open_columns)), header)
    languages = dict(zip(open_columns, missing, strict=False))
    return [
        heading._replace(role="word", language=languages[index], tag=head.tags[languages[index]])
        if index in languages
        else (Heading("") if heading.role == "word" and not heading.language else heading)
        for index, heading in enumerate(headings)
    ]


def _open_columns(head: Head, header: int | None, headings: list[Heading], needed: int) -> list[int]:
    """Return the columns that may hold the languages that no heading names, the source first."""
    columns = [index for index, heading in enumerate(headings) if heading.role == "word" and not heading.language]
    if header is not None:
        exact = [index for index in columns if head.rows[header][index].lower() in ("source", "target")]
        if len(exact) == 2:
            columns = exact
        elif len(columns) < needed or any(heading.language for heading in headings):
            columns += [
                i for i, heading in enumerate(headings) if not heading.role and holds_words(head.values(i, header))
            ]
    columns.sort()
    return columns[::-1] if [headings[index].side for index in columns] == ["target", "source"] else columns


def _why_not(head: Head, header: int | None, stated: set[str], missing: list[str], open_columns: int) -> str:
    if head.width < 2:
        return "no row has two columns; separate them with tabs, or name what separates them with --delimiter"
    if stated:
        lacking = f"but it is not clear which column is {' or '.join(missing)}" if missing else "but no second language"
        advice = "say so with --columns HEADING=CODE, or HEADING=NAME for a language without a code"
        return f"the header names {', '.join(sorted(stated))}, {lacking}; {advice}"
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
    by_row = None if headings[index].language else _companion(headings, words, index, "lang")
    language = headings[index].tag or headings[index].language if by_row is None else by_row
    return WordColumn(index, language, _companion(headings, words, index, "pos"))


def _companion(headings: list[Heading], words: list[int], index: int, role: str) -> int | None:
    """Return the column of this role that is labelled like the word, or else goes with it by position."""
    columns = [(at, heading) for at, heading in enumerate(headings) if heading.role == role]
    labelled = {headings[words[0]].side, headings[words[-1]].side} == {"source", "target"}
    side = headings[index].side if labelled else {words[0]: "source", words[-1]: "target"}.get(index)
    for at, heading in columns:
        if heading.language == headings[index].language != "" or (not heading.language and heading.side == side):
            return at
    unlabelled = [at for at, heading in columns if not heading.language and not heading.side]
    if len(unlabelled) == len(words):
        return unlabelled[words.index(index)]
    if len(columns) == len(unlabelled) == 1:
        return unlabelled[0]
    return index + 1 if index + 1 in unlabelled else None
