"""Finds the senses in one TEI entry. Children are taken as `element[:]`, which lxml gives faster than an iterator."""

import re
from functools import lru_cache
from typing import NamedTuple

from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, combined, described_class, joined_labels, read_notes
from lexweave.dictionary.symbols import gender_symbol
from lexweave.formats.language_tags import stated_language
from lexweave.formats.printed import (
    SEPARATORS,
    bare_word,
    infinitive_mark,
    split_translations,
    usual_sounds,
    without_closing,
)
from lexweave.formats.senses import Headword, Sense, Translation, fitted_list
from lexweave.formats.values import confidence_in
from lexweave.formats.xml.reading import LANG, Element, all_text

NAMESPACE = "{http://www.tei-c.org/ns/1.0}"
_ID = "{http://www.w3.org/XML/1998/namespace}id"

_GRAMMAR = frozenset({"gramGrp", "pos", "gen", "gram"})
_SENSES = frozenset({"sense", "hom", "re"})
_ASIDES = _GRAMMAR | {"usg", "note", "lbl", "pron", "number", "xr", "cit"}  # inside a word, but not part of it
_NAMES = {
    prefix + name: name
    for name in _ASIDES | _SENSES | {"form", "orth", "quote", "def", "trans", "tr", "lb"}
    for prefix in ("", NAMESPACE)
}
_TRANSLATION_TYPES = frozenset({"trans", "translation", "translationEquivalent"})
_INFLECTED = frozenset({"infl", "inflected", "inflection", "paradigm", "plur", "plural"})
_NOT_HEADWORDS = _INFLECTED | {"abbrev", "derivative"}
_ORTH = ("orth", f"{NAMESPACE}orth")
_DEFINITION_SEPARATORS = ",;"
_IS_MARKED = re.compile(rf"[{SEPARATORS}(\[{{<（.~`]").search
_LONGEST_ITEM = 4  # words


class _Forms(NamedTuple):
    words: list[Headword]
    sounds: list[str]
    inflections: list[str]


_NO_FORMS = _Forms([], [], [])


class EntryReader:
    """Reads one entry at a time. After `read`, its lists describe that entry."""

    def __init__(self, languages: tuple[str, ...], separators: str | None, header: str) -> None:
        self._source_lang, self._target_lang = languages or ("", "")
        self._separators, self.verbatim = separators, "Written by lexweave" in header
        self._is_typed = not self.verbatim and "WikDict" not in header  # by people, with the habits of print
        self._may_list = separators is None and self._is_typed
        self._infinitive = infinitive_mark(self._target_lang) or "to "
        self.translated: list[Sense] = []
        self.defined: list[Sense] = []  # senses that have only a `def`, as if it were a translation
        self.empty_citations: list[int] = []
        self.headwords: list[Headword] = []

    def read(self, entry: Element) -> None:
        self.translated, self.defined, self.empty_citations, self.headwords = [], [], [], []
        self._entry_id = entry.get(_ID)
        self._entry_lang = stated_language(entry.get(LANG), self._source_lang)
        self._read_sense(entry, _NO_FORMS, NO_GRAMMAR, "", None)

    def _read_sense(self, element: Element, outer: _Forms, grammar: Grammar, number: str, key: str | None) -> None:
        forms = outer
        translations: list[Translation] = []
        senses, definitions, inner = [], [], []
        for child in element[:]:
            name = _NAMES.get(child.tag)
            if name == "cit" or name == "trans":
                self._read_citation(child, grammar.pos, translations)
            elif name in _SENSES:
                # WikDict lists the translations once, and below them each sense that they translate.
                if translations and len(child) == 1 and _NAMES.get((only := child[0]).tag) == "def":
                    inner.append(_word(only))
                else:
                    senses.append(child)
            elif name == "form":
                forms = _Forms([], [], []) if forms is outer else forms
                grammar = self._read_form(child, self._entry_lang, grammar, forms)
            elif name in _GRAMMAR:
                if translations and outer.words and grammar.pos:  # the headword has its own, so this is not its
                    line, text, language, own, confidence = translations.pop()
                    translations.append((line, text, language, _grammar(child, own), confidence))
                else:
                    grammar = _grammar(child, grammar)
            elif name == "def":
                definitions.append(child)
            elif name == "note" and child.get("type") == "pos" and not grammar.pos:  # as JMdict describes it
                grammar = grammar._replace(pos=described_class(all_text(child)))
        forms = forms if forms.words else outer
        if forms.words and (translations or (definitions and not self.translated)):
            sounds, inflections = usual_sounds(forms.sounds), fitted_list(forms.inflections)
            found, words = (
                (self.translated, translations) if translations else (self.defined, self._as_words(definitions))
            )
            for text in inner or ["; ".join(map(_word, definitions)) if translations and definitions else ""]:
                found.append(Sense(forms.words, grammar, words, number, key, text, None, sounds, inflections))
        for sense in senses:
            own_number = sense.get("n")
            path = f"{number[:100]}.{own_number}" if number and own_number else own_number or number
            if _NAMES[sense.tag] == "re":  # a related word, which shares nothing with the headword
                self._read_sense(sense, _NO_FORMS, NO_GRAMMAR, "", None)
            else:
                self._read_sense(sense, forms, grammar, path, sense.get(_ID) or key)

    def _read_form(self, form: Element, language: str, grammar: Grammar, forms: _Forms) -> Grammar:
        """Add a form's spellings and sounds to `forms`, and return the grammar with what the form says of it."""
        if form.keys():
            if (kind := form.get("type")) in _NOT_HEADWORDS:  # it may still be the only place that gives the gender
                forms.inflections.extend(map(_word, form.iter(*_ORTH)) if kind in _INFLECTED else ())
                return grammar if grammar.gender else grammar._replace(gender=_grammar(form, NO_GRAMMAR).gender)
            language = stated_language(form.get(LANG), language)
        for child in form[:]:
            name = _NAMES.get(child.tag)
            if name == "orth":
                text, kind, tag = _word(child), child.get("type"), child.get(LANG)
                if kind in _INFLECTED:
                    forms.inflections.append(text)
                elif text.strip() and kind not in _NOT_HEADWORDS:
                    forms.words.append((text, stated_language(tag, language) if tag else language, self._entry_id))
                    self.headwords.append(forms.words[-1])
            elif name == "pron":
                forms.sounds.append(_word(child))
            elif name == "form":
                grammar = self._read_form(child, language, grammar, forms)
            elif name in _GRAMMAR:
                grammar = _grammar(child, grammar)
        return grammar

    def _read_citation(self, citation: Element, pos: str, translations: list[Translation]) -> None:
        """Add a `cit`'s translations. One inside it translates an example or a collocation, and is not visited."""
        kind = citation.get("type")
        if kind is not None and kind not in _TRANSLATION_TYPES:
            return
        quotes, grammar, confidence = [], NO_GRAMMAR, None
        for child in citation[:]:
            name = _NAMES.get(child.tag)
            if name == "quote" or name == "tr":
                if kind or name == "tr" or child.get("type") in _TRANSLATION_TYPES:
                    quotes.append(child)
            elif name in _GRAMMAR:
                grammar = _grammar(child, grammar)
            elif name == "form" and kind and child.get("type") not in _NOT_HEADWORDS:
                quotes += [orth for orth in child if _NAMES.get(orth.tag) == "orth"]
                grammar = _grammar(child, grammar)
                for pron in child.iterchildren("{*}pron"):
                    grammar = _with_sound(grammar, pron)
            elif name == "usg":
                grammar = grammar._replace(label=joined_labels((grammar.label, all_text(child).strip())))
            elif name == "note" and (score := child[0] if len(child) else child).get("type") == "score":
                confidence = confidence_in(score.text)
            elif name == "pron":
                grammar = _with_sound(grammar, child)
        if kind and not quotes:
            self.empty_citations.append(citation.sourceline)
        outer_tag = citation.get(LANG)
        for quote in quotes:
            tag = quote.get(LANG) or outer_tag
            language = stated_language(tag, self._target_lang) if tag else self._target_lang
            own = _grammar(quote, grammar) if len(quote) else grammar
            text = _word(quote)
            if self.verbatim or not (self._separators or _IS_MARKED(text) or text.startswith(self._infinitive)):
                translations.append((quote.sourceline, text, language, own, confidence))
            else:
                words = self._words(text, language, own.pos or pos, may_list=len(quotes) == 1)
                translations += [
                    (quote.sourceline, word, language, combined(own, told), confidence) for word, told in words
                ]

    def _words(self, text: str, language: str, pos: str, may_list: bool) -> list[tuple[str, Grammar]]:
        """Return the words in a quote. Only the lengths of the parts tell the comma of a phrase from a list's."""
        headword = self.headwords[-1][0] if self.headwords else ""
        text = without_closing(text, headword) if self._is_typed else text
        noted = [read_notes(item) for item in split_translations(text, self._separators or SEPARATORS)]
        is_phrase = "," in headword or len(headword.split()) > _LONGEST_ITEM or text.rstrip().endswith(("!", "?"))
        is_list = (
            may_list and self._may_list and not is_phrase and all(len(w.split()) <= _LONGEST_ITEM for w, _ in noted)
        )
        if not (self._separators or is_list):
            noted = [read_notes(item) for item in split_translations(text, ";" * self._may_list)]
        noted = [bare_word(*item, language, pos) for item in noted] if self._is_typed else noted
        return [item for item in noted if item[0]] or [(text, NO_GRAMMAR)]

    def _as_words(self, definitions: list[Element]) -> list[Translation]:
        separators = _DEFINITION_SEPARATORS if self._separators is None else self._separators
        return [
            (element.sourceline, word, stated_language(element.get(LANG), self._target_lang), told, None)
            for element in definitions
            for word, told in map(read_notes, split_translations(_word(element), separators))
        ]


def _grammar(element: Element, known: Grammar) -> Grammar:
    """Return what the element says, over what was known. Of several parts of speech the first counts."""
    pos = genders = ""
    for item in element[:] or (element,):
        name = _NAMES.get(item.tag)
        if name == "gram":
            name = item.get("type")
        if name == "pos":
            pos = pos or all_text(item).strip() or item.get("norm") or item.get("value") or ""
        elif name == "gen" or name == "gender":
            genders += f" {item.text or item.get('norm') or item.get('value') or ''}"
        elif name == "gramGrp" and item is not element:
            known = _grammar(item, known)
    return _overridden(known, pos, genders)


@lru_cache(maxsize=1024)
def _overridden(known: Grammar, pos: str, genders: str) -> Grammar:
    return Grammar(pos or known.pos, gender_symbol(genders) if genders else known.gender, *known[2:])


def _with_sound(grammar: Grammar, pron: Element) -> Grammar:
    return grammar._replace(pronunciation=usual_sounds([*grammar.pronunciation.split("; "), _word(pron)]))


def _word(element: Element) -> str:
    text: str = element.text or ""
    for child in element[:] if len(element) else ():
        name = _NAMES.get(child.tag)
        text += (" " if name in _ASIDES or name == "lb" else _word(child)) + (child.tail or "")
    return text
