"""Reads a dictd database: an `.index` of offsets into the articles of a `.dict.dz`."""

import re
import string
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.dictd import layouts
from lexweave.formats.dictd.columns import (
    Rows,
    matching,
)
from lexweave.formats.dictd.database import Places, article_blocks, articles_file, require_articles
from lexweave.formats.dictd.pairs import Block
from lexweave.formats.language_tags import languages_in_title, no_languages, side_languages
from lexweave.formats.senses import SenseCollector, licence_in
from lexweave.formats.streams import text_blocks
from lexweave.text.columns import strings, take, to_numpy
from lexweave.text.languages import language_code

_DIGITS = np.zeros(256, np.int64)
_DIGITS[list((string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode())] = range(64)
_INDEX_LINE = r"^[^\t]*\t[A-Za-z0-9+/]{1,8}\t[A-Za-z0-9+/]{1,8}(?:\t|$)"
_PROSE_SHARE = 0.5  # of the articles, which end in a full stop

companions = articles_file


def read(path: Path, options: SourceOptions) -> Reading:
    senses = SenseCollector(Collector(path, options, "dictd"))
    require_articles(path)
    places, about = _index(senses.collector)
    title, info = (_about(senses.collector, about.get(key)) for key in ("short", "info"))
    languages = side_languages(path, options) or languages_in_title(title)
    if not languages:
        raise no_languages(path)
    layout = None
    for block, data in article_blocks(path, places) if senses.wanted.pair(*languages) else ():
        senses.allowance.earn(data.nbytes)
        articles = _decoded(senses.collector, block, data)
        if layout is None and "WikDict" not in title + info:
            layout = _layout(articles, languages[0])
        Block(senses, layout, block, articles).collect(*languages)
    return senses.finish(title[:300], licence_in(info.partition("Availability:")[2] or info))


def _index(collector: Collector) -> tuple[Places, dict[str, Places]]:
    """Return the place of each article, once and by offset; and those of the articles about the database."""
    blocks, about = [np.zeros((0, 3), np.int64)], {}
    for first, block in text_blocks(collector.path, "latin-1", collector.code_pages.add):  # only its numbers count
        lines = pc.split_pattern(strings([block]), "\n").flatten()
        valid = matching(lines, pc.match_substring_regex, _INDEX_LINE)
        for row, text in zip(np.flatnonzero(~valid).tolist(), take(lines, ~valid).to_pylist(), strict=True):
            if text.strip():
                problem = "is not a dictd index: each line needs a word, an offset and a length"
                raise InputError(collector.path, problem, first + row)
        lines = take(lines, valid)
        fields = pc.split_pattern(lines, "\t")
        places = np.column_stack([*(_numbers(fields, place) for place in (1, 2)), first + np.flatnonzero(valid)])
        own = matching(lines, pc.match_substring_regex, "^00-?database")
        for text, place in zip(take(lines, own).to_pylist(), places[own], strict=True):
            about[re.sub(r"^00-?database-?|\t.*", "", text)] = place[None]
        blocks.append(places[~own])
    places = np.concatenate(blocks)
    return places[np.unique(places[:, 0], return_index=True)[1]], about


def _numbers(fields: pa.ListArray, place: int) -> Rows:
    """Return the numbers that one field of each line spells in base 64."""
    digits = pc.ascii_lpad(take(fields.values, to_numpy(fields.offsets)[:-1] + place), 8, "A")
    codes = np.frombuffer(digits.buffers()[2] or b"", np.uint8)[: 8 * len(digits)].reshape(-1, 8)
    numbers: Rows = _DIGITS[codes] @ 64 ** np.arange(7, -1, -1)
    return numbers


def _about(collector: Collector, place: Places | None) -> str:
    if place is None:
        return ""
    ((_, data),) = article_blocks(collector.path, place)
    return " ".join(re.sub(r"^00-?database\S*", "", _decoded(collector, place, data)[0].as_py()).split())


def _decoded(collector: Collector, places: Places, data: pa.Array) -> pa.Array:
    """Return the articles as text. FreeDict's are UTF-8, and an index is too short to show anything else."""
    encoding = collector.options.encoding
    if not encoding:
        try:
            return data.cast(pa.string())
        except pa.ArrowInvalid:
            pass  # the loop finds the line
    texts = []
    for article, line in zip(data.to_pylist(), places[:, 2].tolist(), strict=True):
        try:
            texts.append(article.decode(encoding or "utf-8"))
        except UnicodeError:
            problem = f"the article is not {encoding or 'UTF-8'}; name its encoding with --encoding"
            raise InputError(collector.path, problem, line) from None
    return strings(texts)


def _layout(articles: pa.Array, language: str) -> layouts.Layout:
    """Return the layout of a dictionary that is not WikDict's, from its first articles."""
    if language_code(language) == "jpn":
        return layouts.JMDICT
    closed = matching(articles[:2000], pc.match_substring_regex, r"\n\S[^\n]*\.\s*$")
    return layouts.PROSE if closed.mean() > _PROSE_SHARE else layouts.LISTS
