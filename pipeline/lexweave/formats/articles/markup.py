"""Turns an article's markup into lines of text, in which each piece has a role."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

from lxml import etree

from lexweave.formats.xml.reading import LANG, Element, all_text


class Role(Enum):
    PLAIN = auto()
    TRANSLATION = auto()
    GRAMMAR = auto()
    NOTE = auto()
    SOUND = auto()
    DEFINITION = auto()
    HEADWORD = auto()
    IGNORED = auto()


def _named(names: Mapping[Role, str]) -> dict[str, Role]:
    return {name: role for role, listed in names.items() for name in listed.split()}


# By an element's name, or a word of its class.
HTML_ROLES = _named(
    {
        Role.TRANSLATION: "translation translations trn trans dtrn gloss glosses glossary",
        Role.GRAMMAR: "pos grammar gram gr gender partofspeech part-of-speech-info",
        Role.NOTE: "i em small abr abbr co com tag tags label usg usage comment",
        Role.SOUND: "pronunciation pron ipa phon transcription",
        Role.DEFINITION: "definition",
        Role.HEADWORD: "k headword orth hw",
        Role.IGNORED: "a h1 h2 h3 big sup rt rp script style head table details audio ex example "
        "examples etymology etym pronunciations synonyms antonyms references xref forms notes extra attribution "
        "backlink preamble cue credit doubt confidence",
    }
)
XDXF_ROLES = _named(
    {
        Role.TRANSLATION: "dtrn",
        Role.GRAMMAR: "gr pos",
        Role.NOTE: "abr abbr co i",
        Role.SOUND: "tr transcription",
        Role.IGNORED: "k ex kref iref rref sr etm categ sup opt",
    }
)
_FONT_COLOURS = {"gray": Role.SOUND, "green": Role.GRAMMAR, "#007000": Role.GRAMMAR}  # as PyGlossary uses them
_TAKEN_WHOLE = (Role.GRAMMAR, Role.NOTE, Role.SOUND, Role.HEADWORD)
_SENSES = frozenset({"li", "def", "dd"})
_BLOCKS = _SENSES | {"br", "hr", "p", "div", "ol", "ul", "dl", "dt", "blockquote", "deftext"}
_TAG = re.compile(r"(?i)</[a-z]\w*>|<br\s*/?>|&(?:[a-z]+|#\w+);")
_OWN_CLASS = re.compile(r' class="(?!grammar|example|external)')
_PARSER = etree.HTMLParser(remove_comments=True, remove_pis=True, no_network=True, encoding="utf-8")

UNMARKED = "text"  # in --columns, the text that no element marks


@dataclass(slots=True)
class Line:
    pieces: list[tuple[Role, str]] = field(default_factory=list)
    language: str = ""  # where the markup states one
    senses: tuple[int, ...] = ()  # the numbers of the list items that it stands in, the outermost first


def is_html(article: str) -> bool:
    """Return whether an article that does not say what it is written in has HTML's tags."""
    return bool(_TAG.search(article))


def parsed(markup: str) -> Element:
    """Return the body of a piece of HTML, which may be as careless as browsers allow."""
    return etree.fromstring(f"<body>{markup}</body>".encode(errors="replace"), _PARSER)[0]


def html_lines(markup: str, chosen: Mapping[str, Role]) -> list[Line]:
    """Return the lines of an article in HTML. `chosen` holds the roles that the user gave."""
    # PyGlossary writes FreeDict's and WikDict's translations in bare `div`s, and their definitions outside them.
    from_tei = markup.startswith("<div>") and not _OWN_CLASS.search(markup) and Role.TRANSLATION not in chosen.values()
    return _Walk({**HTML_ROLES, **chosen}, "<br" not in markup and "<div" not in markup, from_tei).lines(parsed(markup))


def xdxf_lines(article: Element | str, chosen: Mapping[str, Role], keeps_lines: bool = True) -> list[Line]:
    """Return the lines of an article in XDXF. Only its visual form `keeps_lines` as they are typed."""
    if isinstance(article, str):  # `tr` would be a table's row to the HTML parser
        article = parsed(re.sub(r"(</?)tr>", r"\1transcription>", article))
    return _Walk({**XDXF_ROLES, **chosen}, keeps_lines, from_tei=False).lines(article)


def plain_lines(text: str) -> list[Line]:
    """Return the lines of an article that has no markup."""
    return [Line([(Role.PLAIN, line)]) for line in text.split("\n") if line.strip()]


@lru_cache(maxsize=1024)
def _class_names(classes: str) -> tuple[str, ...]:
    """Return an element's classes and then their words. One letter counts only if it stands alone."""
    names = classes.lower()
    return tuple(name for name in (*names.split(), *re.split(r"[\s_-]+", names)) if len(name) > 1 or name == names)


class _Walk:
    def __init__(self, roles: Mapping[str, Role], keeps_lines: bool, from_tei: bool) -> None:
        self._roles, self._keeps_lines, self._from_tei = roles, keeps_lines, from_tei
        self._lines = [Line()]
        self._count = 0

    def lines(self, root: Element) -> list[Line]:
        self._inside(root, self._roles.get(UNMARKED, Role.PLAIN), "", (), 0)
        lines = [line for line in self._lines if line.pieces and any(text.strip() for _, text in line.pieces)]
        if self._from_tei and any(role is Role.TRANSLATION for line in lines for role, _ in line.pieces):
            for line in lines:
                line.pieces = [(Role.DEFINITION if role is Role.PLAIN else role, text) for role, text in line.pieces]
        return lines

    def _inside(self, element: Element, role: Role, language: str, senses: tuple[int, ...], depth: int) -> None:
        self._add(role, element.text, language, senses)
        for child in element[:]:
            tag = name if isinstance(name := child.tag, str) else ""
            own, inner = self._role(child, tag, role, depth), senses
            if tag in _SENSES:
                self._count += 1
                inner = (*senses, self._count)
            if tag in _BLOCKS:
                self._lines.append(Line())
            if own in _TAKEN_WHOLE:
                self._add(own, " ".join(all_text(child).split()), language, inner)
            elif own is not Role.IGNORED:
                if own is Role.TRANSLATION and role is not own:
                    self._add(own, ";", language, inner)  # two marked words are never one
                self._inside(child, own, child.get(LANG) or language, inner, depth + 1)
            if tag in _BLOCKS:
                self._lines.append(Line())
            if tail := child.tail:
                self._add(role, tail, language, senses)

    def _role(self, element: Element, tag: str, outer: Role, depth: int) -> Role:
        if names := element.get("class"):
            for name in _class_names(names):
                if name in self._roles:
                    return self._roles[name]
        if tag == "a" and outer is Role.TRANSLATION and not self._from_tei:
            return outer  # a link from a translation to its own article
        if tag in ("b", "strong") and element.get("lang") and tag not in self._roles:
            return Role.TRANSLATION  # a word in another language than the page's
        if tag == "font":
            return self._roles.get(tag) or _FONT_COLOURS.get(element.get("color"), outer)
        if self._from_tei and tag == "div" and depth and not element.keys():
            is_leaf = not any(child.tag in _BLOCKS or child.tag == "font" for child in element[:])
            return Role.TRANSLATION if is_leaf else outer
        return self._roles.get(tag, outer)

    def _add(self, role: Role, text: str | None, language: str, senses: tuple[int, ...]) -> None:
        if not text:
            return
        for place, part in enumerate(text.split("\n") if self._keeps_lines else [text]):
            if place:
                self._lines.append(Line())
            line = self._lines[-1]
            line.pieces.append((role, part))
            line.language, line.senses = language or line.language, senses
