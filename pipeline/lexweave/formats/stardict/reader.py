"""Reads a StarDict dictionary: its `.ifo`, the `.idx` of its headwords, the `.dict` of its articles and any `.syn`."""

import re
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.articles.markup import Line, Role, html_lines, is_html, plain_lines, xdxf_lines
from lexweave.formats.articles.senses import ArticleCollector
from lexweave.formats.collect import Collector
from lexweave.formats.dictd.database import article_blocks, articles_file, require_articles
from lexweave.formats.senses import licence_in, numbered_lines
from lexweave.formats.streams import BLOCK, open_binary

_LONGEST_KEY = 1024  # bytes; the format allows 255


def companions(path: Path) -> list[Path]:
    """Return the index, the synonyms and the articles that lie beside an `.ifo`."""
    return [*_beside(path, ".idx"), *_beside(path, ".syn"), *articles_file(path)]


def _beside(path: Path, suffix: str) -> list[Path]:
    return [file for end in ("", ".gz", ".dz") if (file := path.with_suffix(suffix + end)).is_file()][:1]


def read(path: Path, options: SourceOptions) -> Reading:
    collector = Collector(path, options, "stardict")
    stated = {
        key.strip(): text.strip() for _, line in numbered_lines(collector) for key, _, text in [line.partition("=")]
    }
    require_articles(path)
    if not (index := _beside(path, ".idx")):
        raise InputError(path, f"its index is missing; put {path.with_suffix('.idx').name} beside it")
    articles = ArticleCollector(collector, stated.get("lang", "").split("-"), stated.get("bookname", ""))
    keys = list(_keys(index[0], ">QI" if stated.get("idxoffsetbits") == "64" else ">II"))
    if stated.get("wordcount", "").isdigit() and len(keys) < int(stated["wordcount"][:18]):
        raise InputError(index[0], f"it has {len(keys):,} of {stated['wordcount']} words; get a complete copy")
    headwords: dict[tuple[int, ...], list[int]] = {}
    for number, (_, place) in enumerate(keys):
        headwords.setdefault(place, []).append(number)
    forms: dict[int, list[str]] = {}
    for file in _beside(path, ".syn"):
        for form, (number,) in _keys(file, ">I"):
            forms.setdefault(number, []).append(form)
    places = sorted((min(start, 1 << 62), size, numbers[0] + 1) for (start, size), numbers in headwords.items())
    for block, data in article_blocks(path, np.array(places, np.int64).reshape(-1, 3)):
        for (start, size, line), article in zip(block.tolist(), data.to_pylist(), strict=True):
            articles.allowance.earn(size)
            try:
                fields = list(_fields(article, stated.get("sametypesequence", ""), options.encoding or "utf-8"))
            except UnicodeError:
                raise InputError(path, "the article is not UTF-8; name its encoding with --encoding", line) from None
            lines = [found for kind, text in fields for found in _lines(kind, text, articles.roles)]
            numbers = headwords[start, size]
            inflections = [form for number in numbers for form in forms.get(number, ())]
            articles.add(line, [keys[number][0] for number in numbers], lines, inflections)
    return articles.finish(licence_in(stated.get("description", "")))


def _keys(file: Path, layout: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Yield each word of an index or a file of synonyms, with the numbers that follow it."""
    numbers = struct.Struct(layout)
    record, rest = re.compile(rb"(?s)([^\0]{0,%d})\0(.{%d})" % (_LONGEST_KEY, numbers.size)), b""
    with open_binary(file) as stream:
        while len(rest) <= 2 * _LONGEST_KEY and (data := stream.read(BLOCK)):
            data, end = rest + data, 0
            while found := record.match(data, end):
                yield found[1].decode(errors="replace").replace("\ufffd", "\ufffe"), numbers.unpack(found[2])
                end = found.end()
            rest = data[end:]
    if rest:
        raise InputError(file, "it is truncated, or is no part of a StarDict dictionary; get a complete copy")


def _fields(article: bytes, sequence: str, encoding: str) -> Iterator[tuple[str, str]]:
    """Yield each field of text with its type. A capital stands for a sound or a picture, which starts with its size.

    With a `sequence` of types for all the articles, a field has no type of its own, and the last has no end mark.
    """
    start = number = 0
    while start < len(article) and number < (len(sequence) or len(article)):
        kind, start = (sequence[number], start) if sequence else (chr(article[start]), start + 1)
        number += 1
        if kind.isupper():
            start += 4 + int.from_bytes(article[start : start + 4])
        else:
            end = article.find(b"\0", start) % (len(article) + 1)
            yield kind, article[start:end].decode(encoding)
            start = end + 1


def _lines(kind: str, text: str, roles: Mapping[str, Role]) -> list[Line]:
    if kind in "ty":
        return [Line([(Role.SOUND, text)])]
    if kind == "x":
        return xdxf_lines(text, roles)
    if kind in "hg" or (kind in "ml" and is_html(text)):
        return html_lines(text, roles)
    return plain_lines(text) if kind in "ml" else []
