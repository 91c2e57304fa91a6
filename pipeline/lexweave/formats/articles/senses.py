"""Finds the translations among an article's lines, and leaves its descriptions, examples and references."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, combined, described_class, grammar_in, read_notes
from lexweave.dictionary.symbols import gender_in_pos
from lexweave.errors import InputError
from lexweave.formats.articles.markup import Line, Role
from lexweave.formats.collect import Collector
from lexweave.formats.language_tags import no_languages, side_languages, stated_language
from lexweave.formats.limits import Allowance
from lexweave.formats.printed import (
    SEPARATORS,
    is_reference,
    listed_word,
    listed_words,
    split_translations,
    usual_sounds,
    without_closing,
)
from lexweave.formats.selection import tags_in_name
from lexweave.formats.senses import Sense, SenseCollector, Translation, fitted_list
from lexweave.text.languages import language_code, language_tag
from lexweave.text.pos import part_of_speech

LONGEST_WORD = 5  # words in an unmarked translation of one word; more make a description

_ROLES = {
    "target": Role.TRANSLATION,
    "pos": Role.GRAMMAR,
    "label": Role.NOTE,
    "pronunciation": Role.SOUND,
    "definition": Role.DEFINITION,
    "-": Role.IGNORED,
}
_NOTHING = ("only-reference", "no-translation")
_ADVICE = "name the element or class that holds the translations, as in --columns b=target, or --columns text=target"
_NUMBER = re.compile(r"^[\s;]*(?:(?:\d{1,2}[.)>](?!\d)|[IVX]{1,4}(?:\.|$)|[a-zа-я]\)|[•◦▪*①-⑳]|- )\s*)*")
_INNER_NUMBER = re.compile(r"\s[2-9][.)]\s")
_CLOSE_NOTE = re.compile(r"(?<=\w)\(\w{5,}\)$")  # too long to be a part of the word
_SOUND = re.compile(r"\s*(?:/([^/]+)/|\[([^\[\]]*[ˈˌː:'ɐ-ʯæðθŋ][^\[\]]*)\])[,;]?(?=\s|$)")
_CLASS = re.compile(r"(?:n|v|v[ti]|a|adj|adv|prep|pron|conj|int(?:erj)?|num)\.(?=\s|$|[^\x00-\x7f])")
_CLASS_ALONE = re.compile(
    r"(?i)n|v[ti]?|adj|adv|(?:pro)?noun|(?:ad)?verb|adjective|preposition|conjunction|interjection"
)
_FORM_OF = re.compile(r"\b(?:plural|singular|participle|present|past|tense|(?:alternative|inflected) \w+) of \S+$")
_HEADED = re.compile(r"[^\W\d_a-z]\w{2,}(?: \w+)?:(?:\s|$)")  # as in "Etymology: from Latin"
_EXAMPLE = re.compile(r"~|\S\s[—–]\s|^[\"“„«]")
_SENTENCE = re.compile(r"(?:[^\W\da-z]\S* \S+ \S+|An?|To|[A-Z]\w+ing) .*[.!?](?: \[[^\[\]]*\])?$")
# An item that says what kind of word it is, or is the tail of an inverted name: "Austria, Republic of".
_DESCRIBING = re.compile(
    r"(?:an? )?(?:(?:fe)?male (?:first|given) name$|(?:type|kind|species|agent noun|diminutive) of \S)|[A-Z][\w' ]+ of$"
)
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u3040-\ud7af]")
_ENCLOSED = re.compile(r"^\(((?:[^()]|\([^()]*\))*)\)$")
_GENDERS = {"м": "m", "ж": "f", "ср": "nt"}


@dataclass
class _Sense:
    grammar: Grammar
    translations: list[Translation] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)


class ArticleCollector:
    """Takes the articles of one dictionary. `stated` holds the two languages that the file names, if it does."""

    def __init__(
        self,
        collector: Collector,
        stated: Sequence[str],
        title: str,
        allowance: Allowance | None = None,
    ) -> None:
        self._senses = SenseCollector(collector, allowance, numbered=False)
        self.allowance, self.collector, self._title = self._senses.allowance, collector, title
        self.roles = _chosen_roles(collector.path, collector.options)
        self.languages = _languages(collector.path, collector.options, stated, title)
        self._articles = self._described = 0

    def add(
        self,
        line: int,
        headwords: Sequence[str],
        lines: list[Line],
        forms: Iterable[str] = (),
        grammar: Grammar = NO_GRAMMAR,
        sound: str = "",
    ) -> None:
        """Add an article. `forms` are the inflected forms under which it is found too."""
        stated = [_stated_headword(line) for line in lines]
        if len({*stated} - {""}) > 1:  # the page of a form that several words share, each of which has its own too
            owners: Iterable[str] = accumulate(stated, lambda before, word: word or before)
            lines = [line for line, owner in zip(lines, owners, strict=True) if owner in headwords]
            if not lines:
                return None
        if len(headwords) > 1 and (own := [word for word in headwords if word in stated]):
            headwords, forms = own, [*(word for word in headwords if word not in own), *forms]
        words = [listed_word(_CLOSE_NOTE.sub(r" \g<0>", word), self.languages[0]) for word in headwords]
        spellings = [word or typed for (word, _), typed in zip(words, headwords, strict=True)]
        article = _Article(line, spellings or [""], self.languages[1], self.collector.options.split_on)
        found = article.senses(lines, combined(grammar, words[0][1]) if len(words) == 1 else grammar)
        self._articles += 1
        if not found or not spellings:
            self._described += article.has_description
            code = "only-definition" if article.has_description else _NOTHING[article.has_text]
            return self.collector.skip(line, code if spellings else "empty-word", ", ".join(spellings))
        sources = [(word, self.languages[0], None) for word in spellings]
        sounds, inflections = usual_sounds([sound, *article.sounds]), fitted_list(forms)
        senses = [
            Sense(sources, sense.grammar, sense.translations, "", None, definition, None, sounds, inflections)
            for sense in found
            for definition in sense.definitions or [""]
        ]
        return self._senses.add_entry(senses)

    def finish(self, licence: str = "") -> Reading:
        """Return the reading, unless most articles describe their word, so that the rest cannot be trusted either."""
        if 2 * self._described > self._articles:
            problem = f"{self._described:,} of its {self._articles:,} articles seem to describe their word"
            raise InputError(self.collector.path, f"{problem}; if they do translate it, {_ADVICE}")
        return self._senses.finish(self._title[:300], licence, self._senses.wanted.advice() or _ADVICE)


def _stated_headword(line: Line) -> str:
    return next((text for role, text in line.pieces if role is Role.HEADWORD), "")


def _chosen_roles(path: Path, options: SourceOptions) -> dict[str, Role]:
    pairs = [column.rpartition("=") for column in options.columns]
    if not all(name and role in _ROLES for name, _, role in pairs):
        raise InputError(path, f"--columns takes an element or a class with its role ({', '.join(_ROLES)}): b=target")
    return {name.lstrip(".").lower(): _ROLES[role] for name, _, role in pairs}


def _languages(path: Path, options: SourceOptions, stated: Sequence[str], title: str) -> tuple[str, ...]:
    """Return the user's two languages, or else the first pair of two in the file, its name and its title."""
    own = tuple(map(language_tag, stated)) if len(stated) == 2 and all(stated) else ()
    titled = Path(re.sub(r"[^\w -]+", " ", title[:200]) + ".title")
    for pair in (own if len(options.languages) != 2 else (), side_languages(path, options), tags_in_name(titled)):
        if len(set(map(language_code, pair))) == 2:
            return pair
    if own:
        raise InputError(path, f"it says that both its sides are {own[0]}; if not, name them with --languages")
    raise no_languages(path)


class _Article:
    """Where any text is marked as a translation, no other is one."""

    def __init__(self, line: int, headwords: list[str], language: str, separators: str | None) -> None:
        self._line, self._headwords, self._language, self._separators = line, headwords, language, separators
        self._longest = LONGEST_WORD + 2 * headwords[0].count(" ")
        self.sounds: list[str] = []
        self.has_description = self.has_text = False

    def senses(self, lines: list[Line], grammar: Grammar) -> list[_Sense]:
        marked = any(role is Role.TRANSLATION for line in lines for role, _ in line.pieces)
        wanted = Role.TRANSLATION if marked else Role.PLAIN
        lists: list[tuple[Line, Grammar, list[Translation]]] = []
        definitions = []
        for line in lines:
            text, told = self._text(line, wanted, opening=not lists and len(lines) > 1)
            if told.pos or told.gender:
                grammar = Grammar(told.pos or grammar.pos, told.gender or grammar.gender * (not told.pos))
            definition = "".join([piece for role, piece in line.pieces if role is Role.DEFINITION])
            if any(map(str.isalpha, definition)):
                line.senses += (-len(lists) - 1,) if text else ()  # beside translations, it is theirs alone
                definitions.append((line.senses, _ENCLOSED.sub(r"\1", _NUMBER.sub("", definition).strip())))
            for part in _INNER_NUMBER.split(text) if text else ():
                language = stated_language(line.language, self._language) if line.language else self._language
                if words := self._words(part, language, grammar.pos, marked):
                    own = combined(grammar, Grammar(label=told.label)) if told.label else grammar
                    lists.append((line, own, [(self._line, word, language, notes, None) for word, notes in words]))
        self.has_description |= bool(definitions)
        return _grouped(lists, definitions)

    def _text(self, line: Line, wanted: Role, opening: bool) -> tuple[str, Grammar]:
        """Return a line's list of translations, and what the notes before it tell of the headword."""
        text, told, started = "", NO_GRAMMAR, False
        for role, piece in line.pieces:
            if role is wanted:
                text += piece
                started = started or any(map(str.isalnum, _NUMBER.sub("", piece)))
            elif role is Role.SOUND and not started:
                self.sounds.append(piece)
            elif role in (Role.GRAMMAR, Role.NOTE) and any(map(str.isalpha, piece := piece.strip("() "))):
                if started:
                    text += f" ({_GENDERS.get(piece.rstrip('.'), piece)}) "
                else:
                    told = combined(told, _told(piece, role is Role.GRAMMAR))
        text = _NUMBER.sub("", " ".join(text.split()))
        if wanted is Role.PLAIN:
            text, told = self._without_opening(text, told, opening)
        refers = is_reference(text) or is_reference(told.label) or bool(_FORM_OF.search(text[-200:]))
        self.has_text |= not refers and any(map(str.isalnum, text))
        return "" if refers or _HEADED.match(text) else text, told

    def _without_opening(self, text: str, told: Grammar, opening: bool) -> tuple[str, Grammar]:
        """Take off what an unmarked line says before its translations: the headword, its sound, its part of speech."""
        for word in self._headwords if opening else ():
            rest = text.removeprefix(word)
            if rest != text and (_SOUND.match(rest) or not (notes := read_notes(rest))[0]):
                text, told = (rest, told) if _SOUND.match(rest) else ("", combined(told, notes[1]))
                break
        while sound := _SOUND.match(text):
            self.sounds.append(sound[1] or sound[2])
            text = text[sound.end() :].lstrip()
        if named := _CLASS.match(text) or (opening and _CLASS_ALONE.fullmatch(text)):
            text, told = _NUMBER.sub("", text[named.end() :]), combined(told, _told(named[0].lower(), False))
        return text, told

    def _words(self, text: str, language: str, pos: str, marked: bool) -> list[tuple[str, Grammar]]:
        headword = self._headwords[0]
        if self._separators is not None:
            return listed_words(text, self._separators, language, pos)
        if not marked and (_EXAMPLE.search(text) or (_SENTENCE.match(text) and " " not in headword)):
            self.has_description = True
            return []
        words = []
        for clause in split_translations(without_closing(text, headword), ";；؛"):
            items = listed_words(clause, "" if ", " in headword else SEPARATORS, language, pos)
            if any(word.count(" ") >= self._longest for word, _ in items):  # its commas are those of prose
                self.has_description = True
                whole = listed_words(clause, "", language, pos) if marked else []
                items = [item for item in whole if item[0].count(" ") < 2 * self._longest] or [
                    item for item in items[:1] if " " not in item[0]
                ]
            items = [item for item in items if not _DESCRIBING.match(item[0])]
            words += [item for item in items if marked or not _quotes(item[0], headword)]
        return words


def _quotes(text: str, headword: str) -> bool:
    """Return whether a text in another script holds the Latin headword, as an example does."""
    return len(headword) > 3 and headword.isascii() and headword in text and bool(_OTHER_SCRIPT.search(text))


def _grouped(
    lists: list[tuple[Line, Grammar, list[Translation]]], definitions: list[tuple[tuple[int, ...], str]]
) -> list[_Sense]:
    """Return a sense for each line, or for the lines of the innermost list item that holds their definition."""
    holders = (
        {line.senses[:depth] for line, _, _ in lists for depth in range(len(line.senses) + 1)} if definitions else ()
    )
    defined: dict[tuple[int, ...], list[str]] = {}
    for place, text in definitions if lists else ():
        defined.setdefault(_innermost(place, holders) or (), []).append(text)
    senses: dict[object, _Sense] = {}
    for number, (line, grammar, translations) in enumerate(lists):
        holder = _innermost(line.senses, defined)
        sense = _Sense(grammar, [], [] if holder is None else defined[holder])
        senses.setdefault(number if holder is None else (holder, grammar.pos), sense).translations += translations
    return list(senses.values())


def _innermost(place: tuple[int, ...], among: Container[tuple[int, ...]]) -> tuple[int, ...] | None:
    return next((place[:depth] for depth in range(len(place), -1, -1) if place[:depth] in among), None)


@lru_cache(maxsize=4096)
def _told(note: str, is_grammar: bool) -> Grammar:
    """Return what a note tells. Only one that is marked as grammar may name its part of speech in a longer text."""
    bare = note.strip(". ")
    if bare in _GENDERS:
        return Grammar("noun", _GENDERS[bare])
    told = grammar_in(note, "(")
    if told.label == note and (is_grammar or " " not in bare):
        pos = part_of_speech(note.partition(",")[0]) or (described_class(note) if is_grammar else "")
        gender = gender_in_pos(note.partition("(")[0].replace("neutral", "neuter"))
        return Grammar(pos, gender) if pos or (gender and is_grammar) else told
    return told
