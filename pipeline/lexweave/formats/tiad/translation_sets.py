"""TIAD's translation sets: eight columns, of which the words, the entries' URIs and the part of speech are of use."""

import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.selection import tags_in_name
from lexweave.formats.tables.delimited import Blocks, find_dialect, first_lines, grids
from lexweave.formats.tables.grid import Grid, grid_of_text
from lexweave.formats.tables.table import read_head, regular_rows
from lexweave.text.columns import string, strings

# The header; or a word, then a URI, and at least two more URIs among five more fields.
_ROW = re.compile(
    r"(?i)\W*written.rep.a\b"
    r'|(?=(?:[^\t,;]*+[\t,;]){6})(?:"[^\t]{0,300}?"[@\w-]*|[^\t,;]*+) *+[\t,;][ "<]*+https?:(?>.*?https?:){2}'
)
_SPACED_COMMA = '" , "'
_LITERAL = r'(?s)^(?:"(?P<text>.*)"(?:@(?P<language>[\w-]+))?|(?P<bare>.*))$'
_ENTRY = r"/lexicon(?P<language>[A-Z]{2,3})/(?:.*-(?P<tag>[a-z]+)-[a-z]+[>\"]?$)?"
_WORDNET_ENTRY = r"/omw/.*-(?P<tag>[nvar])>$"
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U(000[0-9A-Fa-f]{5})|(.))")


def is_translation_set(start: str) -> bool:
    return any(map(_ROW.match, first_lines(start[:20_000])[:10]))


def read(collector: Collector, start: str, blocks: Blocks) -> Reading:
    """Read a translation set. `start` is the text of the first block."""
    path, options, collector.format = collector.path, collector.options, "tiad"
    head, rows = read_head(collector, _grids(path, options, start, blocks))
    headers = [line for line, row in zip(head.lines, head.rows, strict=True) if re.match(r'(?i)"?written.rep', row[0])]
    languages = options.languages or tags_in_name(path)
    if options.languages and len(languages) != 2:
        raise InputError(path, "a translation set has two languages; give both, as in --languages eng,spa")
    for grid in rows:
        body = grid.select(grid.lines > headers[0]) if headers else grid
        body = regular_rows(collector, body.select(body.filled() > 0), 7, max(8, head.width))
        collector.add_columns(body.lines, _columns(body, languages, overruled=bool(options.languages)))
    return collector.finish()


def _grids(path: Path, options: SourceOptions, start: str, blocks: Blocks) -> Iterator[Grid]:
    """Yield the cells. The published files put quotes round a word whatever it holds, so no CSV parser will do."""
    if _SPACED_COMMA in start[:20_000] or "\t" in start[:20_000]:
        return (grid_of_text(text.replace(_SPACED_COMMA, '"\t"'), "\t", line) for line, text in blocks)
    return grids(path, blocks, find_dialect(path, start, options.delimiter, expect_tabs=False))


def _first_filled(*columns: pa.Array) -> pa.Array:
    chosen = columns[-1]
    for column in reversed(columns[:-1]):
        chosen = pc.if_else(pc.coalesce(pc.binary_length(column).cast(pa.bool_()), pc.is_valid(column)), column, chosen)
    return chosen


def _columns(grid: Grid, languages: tuple[str, ...], overruled: bool) -> dict[str, pa.Array | str]:
    seventh, eighth, ninth = (pc.utf8_trim_whitespace(grid.column(index)) for index in (6, 7, 8))
    # One revision of the ACoLi files leaves the seventh field empty, and moves the rest along.
    moved = pc.and_(pc.equal(seventh, string("")), pc.match_substring(eighth, '"@'))
    pos = pc.utf8_trim(pc.if_else(moved, ninth, eighth), '"<>')
    sides = {"source": (grid.column(0), grid.column(1)), "target": (pc.if_else(moved, eighth, seventh), grid.column(5))}
    columns: dict[str, pa.Array | str] = {}
    for (side, (cells, uris)), named in zip(sides.items(), languages or ("", ""), strict=True):
        literal = pc.extract_regex(pc.utf8_trim_whitespace(cells), _LITERAL)
        entry = pc.extract_regex(uris, _ENTRY)
        stated = _first_filled(literal.field("language"), entry.field("language"), pa.repeat(string(named), len(grid)))
        columns[side] = _first_filled(
            _unescaped(literal.field("text"), literal.field("language")), literal.field("bare")
        )
        columns[f"{side}_lang"] = named if overruled else stated
        wordnet = pc.replace_substring(pc.extract_regex(uris, _WORDNET_ENTRY).field("tag"), "r", "adv")
        columns[f"{side}_pos"] = _first_filled(pos, entry.field("tag"), wordnet)
    return columns


def _unescaped(texts: pa.Array, languages: pa.Array) -> pa.Array:
    """Return the words unescaped. A literal with a language has Turtle's backslashes, and one without CSV's quotes."""
    escaped = pc.match_substring_regex(texts, r'\\|""')
    pairs = zip(texts.filter(escaped).to_pylist(), languages.filter(escaped).to_pylist(), strict=True)
    plain = [_ESCAPE.sub(_character, text) if language else text.replace('""', '"') for text, language in pairs]
    return pc.replace_with_mask(texts, escaped, strings(plain))


def _character(escape: re.Match[str]) -> str:
    if escape[3]:
        return " " if escape[3] in "tnr" else escape[3]
    number = int(escape[1] or escape[2], 16)
    return "\ufffe" if 0xD800 <= number <= 0xDFFF else chr(number)  # half a character: the row is skipped
