"""Tabfiles, as PyGlossary and StarDict's tools write them: headwords between bars, a tab, and an article."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.articles.markup import html_lines, is_html, plain_lines
from lexweave.formats.articles.senses import ArticleCollector
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.senses import licence_in, numbered_lines

_OPENING = 40  # rows, among which the dictionary is described
_KEY = re.compile(
    r"(?i)##(\w+)|#(?=name|\w+Lang|\w+_|edition|copyright|publisher|author|creation|description|website)(\w+)"
)
_QUOTED_ARTICLE = re.compile(r'"?[^\t<"]+"?([\t,;](?= *"<)|[,;](?= *<)|(?<=")\t)')
_AT_TABS = re.compile("\t").split
_ESCAPE = re.compile(r"\\([\\nt|])")
_ESCAPED = {"n": "\n", "t": " "}
_BAR = re.compile(r"(?<!\\)\|")


def read(path: Path, options: SourceOptions) -> Reading:
    collector = Collector(path, options, "tabfile")
    rows = _rows(collector)
    opening = list(islice(rows, _OPENING))
    about = [
        (place, (key[1] or key[2]).lower(), cells[1])
        for place, (_, cells) in enumerate(opening)
        if (key := _key(cells))
    ]
    stated = {key: text for _, key, text in about}
    languages = [stated.get(key, "") for key in ("sourcelang", "targetlang")]
    articles = ArticleCollector(collector, languages, stated.get("name") or stated.get("bookname", ""))
    for line, cells in chain(opening[about[0][0] if about else 0 :], rows):  # what stands above that is a title
        articles.allowance.earn(sum(map(len, cells)))
        if len(cells) < 2:
            collector.skip(line, MALFORMED, f"no article after the headword: {cells[0]}")
        elif not _key(cells):
            words, article = [_unescaped(word) for word in _BAR.split(cells[0]) if word.strip()], _unescaped(cells[1])
            if is_html(article):  # made for an e-reader, so that the other keys are mostly inflected forms
                articles.add(line, words[:1], html_lines(article, articles.roles), words[1:])
            else:
                articles.add(line, words, plain_lines(article))
    return articles.finish(licence_in(stated.get("copyright", "") + "\n" + stated.get("description", "")))


def _key(cells: list[str]) -> re.Match[str] | None:
    return _KEY.fullmatch(cells[0]) if len(cells) > 1 else None


def _rows(collector: Collector) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line and its cells that are not empty. PyGlossary's CSV and spreadsheets quote them."""
    lines = (text for _, text in numbered_lines(collector))
    opening = list(islice(lines, _OPENING))
    quoted = next(filter(None, map(_QUOTED_ARTICLE.match, opening)), None)
    table = csv.reader((f"{text}\n" for text in chain(opening, lines)), delimiter=quoted[1] if quoted else "\t")
    numbered = (
        ((table.line_num, cells) for cells in table) if quoted else enumerate(map(_AT_TABS, chain(opening, lines)), 1)
    )
    try:
        for line, cells in numbered:
            if filled := [text for text in map(str.strip, cells) if text]:
                yield line, filled
    except csv.Error as error:
        raise InputError(
            collector.path, f"the row cannot be read ({error}); check its quotes", table.line_num
        ) from None


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text) if "\\" in text else text
