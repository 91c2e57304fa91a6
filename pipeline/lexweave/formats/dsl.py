"""Lingvo's DSL: cards of headwords, each on a line, over an indented body with tags in square brackets."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, groupby
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.articles.markup import UNMARKED, Line, Role
from lexweave.formats.articles.senses import ArticleCollector
from lexweave.formats.collect import Collector
from lexweave.formats.limits import MAX_TABLE_LINE
from lexweave.formats.senses import numbered_lines
from lexweave.text.languages import language_named

_DIRECTIVE = re.compile(r'#(\w+)\s+"?([^"]*)')
_COMMENT = re.compile(r"\{\{.*?(?:\}\}|$)")
_TOKEN = re.compile(r"\\(.)|\[\[|\]\]|\[(/?)([a-z*'!]+)[^\[\]]*\]|<<[^<>]*>>|[^\\\[\]<]+|.")
# Tags need not nest, so text takes the role of the first of these that is open.
_ROLES = {
    **dict.fromkeys(("ex", "*", "!trs", "ref", "url", "s", "video", "sup"), Role.IGNORED),
    "t": Role.SOUND,
    **dict.fromkeys(("p", "com", "i"), Role.NOTE),
    "trn": Role.TRANSLATION,
}
_UNSORTED = re.compile(r"\\(.)|\{(?:\\.|[^{}\\])*\}")
_OPTIONAL = re.compile(r"(?<!\\)\(([^()]*)(?<!\\)\)")

Card = tuple[int, list[str], list[str]]  # its line, its headwords and its body


def read(path: Path, options: SourceOptions) -> Reading:
    collector, stated = Collector(path, options, "dsl"), {}
    lines = _without_comments(numbered_lines(collector))
    for line, text in lines:
        if not (directive := _DIRECTIVE.match(text)):
            lines = chain([(line, text)], lines)
            break
        stated[directive[1].upper()] = directive[2].strip()
        if directive[1].upper() == "INCLUDE":
            collector.note(f"it includes {directive[2][:200]!r}, which is read only if you give it as a source too")
    languages = [_language(stated.get(f"{side}_LANGUAGE", "")) for side in ("INDEX", "CONTENTS")]
    articles = ArticleCollector(collector, languages, stated.get("NAME", ""))
    for line, heads, body in _cards(path, lines):
        articles.allowance.earn(sum(map(len, heads + body)))
        words = list(dict.fromkeys(word for head in heads for word in _spellings(head)))
        articles.add(line, words, _lines(body, _ROLES | articles.roles))
    return articles.finish()


def _without_comments(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield the lines that hold anything outside `{{ }}`, which may span lines."""
    inside = False
    for line, text in lines:
        if inside or "{{" in text:
            text = "{{" * inside + text
            inside = text.rfind("{{") > text.rfind("}}")
            text = _COMMENT.sub("", text)
        if text.strip():
            yield line, text


def _cards(path: Path, lines: Iterator[tuple[int, str]]) -> Iterator[Card]:
    """Yield each card, and then its subcards, each of which starts at `@ phrase` and ends at the next `@`."""
    first, heads = 0, list[str]()
    for indented, group in groupby(lines, key=lambda numbered: numbered[1][0] in " \t"):
        cards: list[Card] = [(first, heads, [])]
        current, size = cards[0], 0
        for line, text in group:
            if (size := size + len(text)) > MAX_TABLE_LINE:
                raise InputError(path, f"the card is over the limit of {MAX_TABLE_LINE:,} characters", line)
            if not indented:
                first = first if heads else line
                heads.append(text)
            elif (text := text.strip()).startswith("@"):
                cards += [(line, [text[1:].replace("~", head) for head in heads[:1]], [])] if text[1:] else []
                current = cards[-1] if text[1:] else cards[0]
            else:
                current[2].append(text)
        if indented:
            yield from cards
            heads = []
    if heads:
        yield first, heads, []


def _spellings(head: str) -> list[str]:
    """Return a headword without its unsorted parts in braces, and both with and without those in round brackets."""
    both = (_OPTIONAL.sub(kept, head) for kept in ("", r"\1"))
    return [word for text in both if (word := " ".join(_UNSORTED.sub(r"\1", text).split()))]


def _lines(body: list[str], roles: Mapping[str, Role]) -> list[Line]:
    """Return a card's lines. A tag may stay open from one to the next."""
    lines, open_tags = [], set()
    role = unmarked = roles.get(UNMARKED, Role.PLAIN)
    for text in body:
        runs: list[tuple[Role, list[str]]] = []
        for token in _TOKEN.finditer(text):
            escaped, slash, tag = token.groups()
            if tag:
                open_tags.discard(tag) if slash else open_tags.add(tag)
                role = next((own for name, own in roles.items() if name in open_tags), unmarked)
                if not slash and roles.get(tag) is role is Role.TRANSLATION:  # two marked words are never one
                    runs.append((role, [";"]))
            elif not token[0].startswith("<<"):
                runs += [] if runs and runs[-1][0] is role else [(role, [])]
                runs[-1][1].append(escaped or (token[0][0] if token[0] in ("[[", "]]") else token[0]))
        lines.append(Line([(own, "".join(run)) for own, run in runs]))
    return lines


def _language(name: str) -> str:
    """Return the language in one of Lingvo's names, such as "GermanNewSpelling" or "NorwegianBokmal"."""
    words = re.findall("[A-Z][a-z]+", name)
    return language_named(" ".join(words)) or language_named("".join(words[:1])) or name
