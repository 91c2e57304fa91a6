"""dictd databases as FreeDict ships them: an `.index` of offsets into the articles of a `.dict.dz`."""

import re
import string
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, combined, described_class, grammar_in, read_notes
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.language_tags import languages_in_title, no_languages, side_languages
from lexweave.formats.limits import MAX_CELL, MAX_TABLE_LINE
from lexweave.formats.senses import Headword, Sense, SenseCollector, listed_words
from lexweave.formats.streams import open_binary, plain_name, text_blocks

_DIGITS = {digit: value for value, digit in enumerate(string.ascii_uppercase + string.ascii_lowercase + "0123456789+/")}
_INDEX_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t.*)?")
_ABOUT = re.compile(r"00-?database-?(.*)")
_LICENCE = re.compile(
    r"(?i)\b(Creative Commons|GNU (\w+ )?(General|Free)|public domain|CC[ -]BY|L?GPL)([^.,(]|\.(?= ?\d)){0,120}"
)

_PRONUNCIATION = re.compile(r" /+[^/\s][^/]*/+(?=[ ,)]|$)")
_WIKDICT_SOUNDS = re.compile(r" /(?! \w)| ,|  ")  # as Wiktionary's editors typed them
_GRAMMAR = re.compile(r" <([^<>]*)>(?=$| [(\[])")
_DEFINITION_NUMBER = re.compile(r" \d+\.")
_AWAITS_DEFINITION = re.compile(r" 2\.$|^ \d+\.$")
_HOMOGRAPH = re.compile(r"[IVX]+\.(?: +|$)(?:<([^<>]*)>(?:(\w[^/<]*?)(?: /[^/]+/|  |$))? *)?")
_NUMBERING = re.compile(r"^ *(?:\d{1,3}\.(?: +|$))?(?:[a-z]\. +)?| See also:.*")
_PATTERN = re.compile(r"[(\[ ]:\w")  # as in `in public (:in :public)`
_REFERENCE = re.compile(r"^ \w+ of:? \{[^{}]*\}:?")
_ASIDE = re.compile(r'\s+(?:["-]|(?:[Ss]ee(?: also)?|Synonyms?|Antonyms?|Note):)|\s{6}')
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_SEPARATORS = ",;、，；"


def companions(path: Path) -> list[Path]:
    stem = plain_name(path).stem
    return [file for end in (".dict.dz", ".dict") if (file := path.with_name(stem + end)).is_file()][:1]


def read(path: Path, options: SourceOptions) -> Reading:
    if not companions(path):
        raise InputError(path, f"its articles are missing; put {plain_name(path).stem}.dict.dz beside it")
    senses = SenseCollector(Collector(path, options, "dictd"))
    places, about = _index(senses.collector)
    texts = dict(_articles(senses, np.array(sorted(about.values()), np.int64).reshape(-1, 3)))
    title, info = (
        " ".join(re.sub(r"^00-?database\S*", "", texts[about[key][2]]).split()) if key in about else ""
        for key in ("short", "info")
    )
    languages = side_languages(path, options) or languages_in_title(title)
    if not languages:
        raise no_languages(path)
    reader = _Reader(languages[0], languages[1], options.split_on, wikdict="WikDict" in title + info)
    for line, article in _articles(senses, places):
        if len(article.lstrip().partition("\n")[0]) > MAX_CELL:
            raise InputError(path, f"the line of headwords is over the limit of {MAX_CELL:,} characters", line)
        if found := reader.read(line, article):
            senses.add_entry(found)
        else:
            senses.collector.skip(line, "no-translation", article.strip().partition("\n")[0])
    licence = _LICENCE.search(info.partition("Availability:")[2] or info)
    return senses.finish(title[:300], licence[0].partition(" Publication date")[0] if licence else "")


def _index(collector: Collector) -> tuple[np.ndarray, dict[str, tuple[int, int, int]]]:
    """The offset, length and line of each article, once and by offset; and those of the articles about the database."""
    blocks, about = [np.zeros((0, 3), np.int64)], {}
    for first, block in text_blocks(collector.path, collector.options.encoding, collector.code_pages.add):
        places = []
        for line, text in enumerate(block.split("\n"), first):
            if row := _INDEX_LINE.fullmatch(text):
                place = (_number(row[2]), _number(row[3]), line)
                if own := _ABOUT.match(row[1]):
                    about[own[1]] = place
                else:
                    places.append(place)
            elif text.strip():
                raise InputError(
                    collector.path, "is not a dictd index: each line needs a word, an offset and a length", line
                )
        blocks.append(np.array(places, np.int64).reshape(-1, 3))
    rows = np.concatenate(blocks)
    return rows[np.unique(rows[:, 0], return_index=True)[1]], {k: about[k] for k in ("short", "info") if k in about}


def _number(digits: str) -> int:
    number = 0
    for digit in digits:
        number = number << 6 | _DIGITS[digit]
    return number


def _articles(senses: SenseCollector, places: np.ndarray) -> Iterator[tuple[int, str]]:
    """dictzip is gzip, so the articles are read in one pass."""
    path, position = senses.collector.path, 0
    (data,) = companions(path)
    with open_binary(data) as stream:
        for offset, length, line in map(np.ndarray.tolist, places):
            if length > MAX_TABLE_LINE:
                raise InputError(path, f"the article is over the limit of {MAX_TABLE_LINE:,} bytes", line)
            while position < offset and (passed := stream.read(min(offset - position, MAX_TABLE_LINE))):
                position += len(passed)
            article = stream.read(length)
            if position != offset or len(article) < length:
                raise InputError(path, f"it does not fit {data.name}, or that is truncated; get both again", line)
            position += length
            senses.allowance.earn(length)
            try:
                yield line, article.decode(senses.collector.options.encoding or "utf-8")
            except UnicodeError:
                raise InputError(path, "the article is not UTF-8; name its encoding with --encoding", line) from None


class _Reader:
    """An article is a line of headwords, then a line of translations for each sense."""

    def __init__(self, source: str, target: str, separators: str | None, wikdict: bool) -> None:
        self._source, self._target, self._separators, self._wikdict = source, target, separators, wikdict

    def read(self, line: int, article: str) -> list[Sense]:
        head, *body = [text.rstrip() for text in article.split("\n") if text.strip()] or [""]
        sounds = len(_PRONUNCIATION.findall(head))
        head = head if self._wikdict else _PRONUNCIATION.sub("\t", head)
        grammar = NO_GRAMMAR
        if stated := _GRAMMAR.search(head):
            head, grammar = head[: stated.start()] + head[stated.end() :], grammar_in(stated[1], "<")
        if self._wikdict:
            return list(self._defined(line, [(_WIKDICT_SOUNDS.split(head)[0], self._source, None)], grammar, body))
        # A comma joins variants where each has a pronunciation. Some files put each variant in brackets.
        head = re.sub(r"\(([^()]*)\)", r"\1", head) if head.startswith(" (") else head
        words = listed_words(
            head, "," if sounds > 1 or re.fullmatch(r"\w+, \w+\t", head) else None, self._source, grammar.pos
        )
        if not words:
            return []
        headwords: list[Headword] = [(word, self._source, None) for word, _ in words]
        return list(
            self._written(line, headwords, combined(grammar, words[0][1]) if len(words) == 1 else grammar, body)
        )

    def _sense(self, line: int, headwords: list[Headword], grammar: Grammar, text: str) -> Sense:
        separators = self._separators
        if separators is None:  # the comma of a proverb is in its translation too
            separators = ";" if ", " in headwords[0][0] and self._wikdict else _SEPARATORS
        words = listed_words(_WIKI_LINK.sub(r"\1", text), separators, self._target, grammar.pos)
        return Sense(headwords, grammar, [(line, word, self._target, own, None) for word, own in words])

    def _defined(self, line: int, headwords: list[Headword], grammar: Grammar, body: list[str]) -> Iterator[Sense]:
        """WikDict's translations are followed by the senses that they translate, numbered from ` 2.` if several."""
        groups: list[list[str]] = []
        for before, text in pairwise(["", *body]):
            may_translate = body[0].startswith("1. ") and not _AWAITS_DEFINITION.search(before)
            if may_translate and text.startswith(number := f"{len(groups) + 1}. "):
                groups.append([text.removeprefix(number)])
            elif not groups:
                groups.append([text])
            elif not _DEFINITION_NUMBER.fullmatch(text):
                groups[-1].append(text)
        for text, *definitions in groups:
            sense = self._sense(line, headwords, grammar, text.removesuffix(" 2."))
            if sense.translations:
                yield from (sense._replace(definition=text.lstrip("} ")) for text in definitions or [""])

    def _written(self, line: int, headwords: list[Headword], grammar: Grammar, body: list[str]) -> Iterator[Sense]:
        """The other dictionaries have indented examples and references, and Roman numerals for parts of speech."""
        words, current = headwords, grammar
        for text in body:
            if part := _HOMOGRAPH.match(text):
                words = [(part[2], self._source, None)] if part[2] else headwords
                current, text = grammar_in(part[1], "<") if part[1] else grammar, text[part.end() :]
            elif _ASIDE.match(text):
                continue
            if _PATTERN.search(text) or _PRONUNCIATION.search(text):  # a phrase with the headword, not a translation
                continue
            text = _NUMBERING.sub("", _REFERENCE.sub("", text))
            sense = self._sense(line, words, current, re.sub(r" [2-9]\. (?=[a-z])", "; ", text))
            if sense.translations:
                yield sense
            elif not grammar.pos and (pos := described_class(text) or read_notes(text)[1].pos):
                current = current._replace(pos=pos)
