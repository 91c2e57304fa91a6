"""Reads a Yomitan dictionary: a zip file of `index.json` and numbered banks of terms."""

import html
import json
import re
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import Grammar
from lexweave.dictionary.symbols import gender_in_pos
from lexweave.errors import InputError
from lexweave.formats.articles.markup import Line, html_lines, plain_lines
from lexweave.formats.articles.senses import ArticleCollector
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.limits import MAX_EXPANSION_RATIO, MAX_TERM_BANK, MEGABYTE, expansion_limit
from lexweave.formats.senses import licence_in
from lexweave.formats.streams import UNPACKING_ERRORS
from lexweave.text.pos import part_of_speech

_BANK = re.compile(r"term_bank_(\d{1,9})\.json")
_VERB_TAG = re.compile(r"v[1245kz].*|vs-.")  # JMdict's conjugations
_SURROGATE = re.compile("[\ud800-\udfff]")
_DEEPEST = 100


def read(path: Path, options: SourceOptions) -> Reading:
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, Collector(path, options, "yomitan"))
    except (*UNPACKING_ERRORS, KeyError) as error:
        raise InputError(path, f"it is damaged, or no Yomitan dictionary ({error}); get a new copy") from None


def _read(archive: zipfile.ZipFile, collector: Collector) -> Reading:
    """Return the reading, in which a term's line is its place among all the terms."""
    path = collector.path
    banks = sorted((int(bank[1]), name) for name in archive.namelist() if (bank := _BANK.fullmatch(name)))
    if sum(archive.getinfo(name).file_size for _, name in banks) > expansion_limit(path.stat().st_size):
        raise InputError(path, f"it unpacks to over {MAX_EXPANSION_RATIO} times its size, which is the limit")
    index = {key: _text(value) for key, value in _loaded(archive, path, "index.json", dict).items()}
    stated = [index.get(f"{side}Language", "") for side in ("source", "target")]
    articles, line = ArticleCollector(collector, stated, index.get("title", "")), 0
    for _, name in banks:
        articles.allowance.earn(archive.getinfo(name).file_size)
        for term in _loaded(archive, path, name, list):
            line += 1
            if isinstance(term, list) and len(term) > 5:
                _add(articles, line, term)
            else:
                collector.skip(line, MALFORMED, f"a term in {name} has under six fields")
    return articles.finish(licence_in(index.get("attribution", "") + "\n" + index.get("description", "")))


def _loaded(archive: zipfile.ZipFile, path: Path, name: str, kind: type) -> Any:
    if archive.getinfo(name).file_size > MAX_TERM_BANK:
        raise InputError(path, f"{name} is over the limit of {MAX_TERM_BANK // MEGABYTE} MB; split it")
    content = json.loads(archive.read(name))
    if not isinstance(content, kind):
        raise InputError(path, f"{name} is not as Yomitan's schema describes it")
    return content


def _add(articles: ArticleCollector, line: int, term: list[Any]) -> None:
    """Add a term. Its plain glosses are one sense, and a gloss that is a list only names the term's lemma."""
    glosses = term[5] if isinstance(term[5], list) else term[5:]  # as in the format's first version
    if {*map(type, glosses)} == {list} or "forms" in _text(term[2]).split():
        return
    word, reading, tags, rules = map(_text, term[:4])
    texts = [_text(gloss.get("text") if isinstance(gloss, dict) else gloss) for gloss in glosses]
    lines: list[Line] = plain_lines("; ".join(filter(None, texts)))
    for gloss in glosses:
        if isinstance(gloss, dict) and "content" in gloss:
            lines += html_lines(f"<p></p>{_as_html(gloss['content'], 0)}", articles.roles)
    articles.add(line, [word] if word.strip() else [], lines, (), _grammar(tags, rules), reading * (reading != word))


@lru_cache(maxsize=1024)
def _grammar(tags: str, rules: str) -> Grammar:
    inflected_as = _classes(rules)  # several, where the part of speech is unknown
    return Grammar([*_classes(tags), *inflected_as * (len(inflected_as) == 1), ""][0], gender_in_pos(tags))


def _classes(tags: str) -> list[str]:
    named = ("verb" if _VERB_TAG.fullmatch(tag) else part_of_speech(tag.partition("-")[0]) for tag in tags.split())
    return list(dict.fromkeys(filter(None, named)))


def _as_html(content: Any, depth: int) -> str:
    """Return structured content as HTML, in which what a node's `data` calls it is its class."""
    if depth > _DEEPEST:
        return ""
    if isinstance(content, list):
        return "".join([_as_html(item, depth + 1) for item in content])
    if not isinstance(content, dict):
        return html.escape(_text(content)).replace("\n", "<br>")
    data = content.get("data")
    names = " ".join(map(_text, data.values())) if isinstance(data, dict) else ""
    tag, start = _element(_text(content.get("tag")), names)
    inner = _as_html(content.get("content"), depth + 1)
    if "glossary" in names.split():  # its items are the synonyms of one sense
        inner = inner.replace("<li ", "<span ").replace("</li>", ";</span>")
    return "<br>" if tag == "br" else f"{start}{inner}</{tag}>"


@lru_cache(maxsize=1024)
def _element(tag: str, names: str) -> tuple[str, str]:
    """Return a node's name in HTML, and its start tag."""
    tag = re.sub(r"\W", "", tag) or "span"
    return tag, f'<{tag} class="{html.escape(names)}">'


def _text(value: Any) -> str:
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else _SURROGATE.sub("\ufffe", value)  # half a character: the row is skipped
