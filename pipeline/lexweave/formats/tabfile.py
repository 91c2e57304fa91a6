"""Tabfiles, as PyGlossary and StarDict's tools write them: headwords between bars, a tab, and an article."""

import re
from itertools import chain
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.formats.articles.markup import html_lines, is_html, plain_lines
from lexweave.formats.articles.senses import ArticleCollector
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.senses import licence_in, numbered_lines

_ESCAPE = re.compile(r"\\([\\nt|])")
_ESCAPED = {"n": "\n", "t": " "}
_BAR = re.compile(r"(?<!\\)\|")


def read(path: Path, options: SourceOptions) -> Reading:
    collector, stated = Collector(path, options, "tabfile"), {}
    rows = ((line, *text.partition("\t")) for line, text in numbered_lines(collector) if text.strip())
    for row in rows:
        if not row[1].startswith("##"):
            rows = chain([row], rows)  # type: ignore[assignment]
            break
        stated[row[1][2:].strip().lower()] = row[3].strip()
    languages = [stated.get(key, "") for key in ("sourcelang", "targetlang")]
    articles = ArticleCollector(collector, languages, stated.get("name") or stated.get("bookname", ""))
    for line, head, tab, text in rows:
        articles.allowance.earn(len(head) + len(text))
        words, article = [_unescaped(word) for word in _BAR.split(head) if word.strip()], _unescaped(text)
        if not tab:
            collector.skip(line, MALFORMED, f"no tab after the headword: {head}")
        elif head.startswith("##"):
            continue
        elif is_html(article):  # made for an e-reader, so that the other keys are mostly inflected forms
            articles.add(line, words[:1], html_lines(article, articles.roles), words[1:])
        else:
            articles.add(line, words, plain_lines(article.partition("\t")[0]))
    return articles.finish(licence_in(stated.get("copyright", "") + stated.get("description", "")))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text) if "\\" in text else text
