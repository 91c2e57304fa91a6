"""Finds the senses in one TEI entry. Children are taken as `element[:]`, which lxml gives faster than an iterator."""

import re

from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, combined, joined_labels, read_notes
from lexweave.dictionary.symbols import gender_symbol
from lexweave.formats.language_tags import stated_language
from lexweave.formats.senses import Headword, Sense, Translation, split_translations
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
_NOT_HEADWORDS = frozenset({"infl", "inflected", "inflection", "paradigm", "plur", "plural", "abbrev", "derivative"})
_DEFINITION_SEPARATORS = ",;"
_IS_MARKED = re.compile(r"[,;、；(\[{<（]").search
_LONGEST_ITEM = 4  # words


class EntryReader:
    """After `read`, its lists describe that entry."""

    def __init__(self, languages: tuple[str, ...], separators: str | None, header: str) -> None:
        self._source_lang, self._target_lang = languages or ("", "")
        self._separators, self.verbatim = separators, "Written by lexweave" in header
        self._may_list = separators is None and not self.verbatim and "WikDict" not in header
        self.translated: list[Sense] = []
        self.defined: list[Sense] = []  # senses that have only a `def`, as if it were a translation
        self.empty_citations: list[int] = []
        self.headwords: list[Headword] = []

    def read(self, entry: Element) -> None:
        self.translated, self.defined, self.empty_citations, self.headwords = [], [], [], []
        self._entry_id = entry.get(_ID)
        self._entry_lang = stated_language(entry.get(LANG), self._source_lang)
        self._read_sense(entry, [], NO_GRAMMAR, "", None)

    def _read_sense(
        self, element: Element, inherited: list[Headword], grammar: Grammar, number: str, identifier: str | None
    ) -> None:
        headwords: list[Headword] = []
        translations: list[Translation] = []
        senses, definitions = [], []
        for child in element[:]:
            name = _NAMES.get(child.tag)
            if name == "cit" or name == "trans":
                self._read_citation(child, translations)
            elif name in _SENSES:
                senses.append(child)
            elif name == "form":
                grammar = self._read_form(child, self._entry_lang, grammar, headwords)
            elif name in _GRAMMAR:
                if translations and inherited and grammar[0]:  # the headword has its own, so this is the translation's
                    line, text, language, own, confidence = translations.pop()
                    translations.append((line, text, language, _grammar(child, own), confidence))
                else:
                    grammar = _grammar(child, grammar)
            elif name == "def":
                definitions.append(child)
        headwords = headwords or inherited
        if headwords and translations:
            # WikDict lists the translations once, and below them each sense that they translate.
            inner = [sense[0] for sense in senses if len(sense) == 1 and _NAMES.get(sense[0].tag) == "def"]
            for definition in list(map(_word, inner)) or ["; ".join(map(_word, definitions))]:
                self.translated.append(Sense(headwords, grammar, translations, number, identifier, definition))
        elif headwords and definitions and not self.translated:
            self.defined.append(Sense(headwords, grammar, self._defined_as(definitions), number, identifier))
        for sense in senses:
            own_number = sense.get("n")
            path = f"{number[:100]}.{own_number}" if number and own_number else own_number or number
            if _NAMES[sense.tag] == "re":  # a related word, which shares nothing with the headword
                self._read_sense(sense, [], NO_GRAMMAR, "", None)
            else:
                self._read_sense(sense, headwords, grammar, path, sense.get(_ID) or identifier)

    def _read_form(self, form: Element, language: str, grammar: Grammar, headwords: list[Headword]) -> Grammar:
        if form.keys():
            if form.get("type") in _NOT_HEADWORDS:  # it may still be the only place that gives the gender
                return grammar._replace(gender=grammar.gender or _grammar(form, NO_GRAMMAR).gender)
            language = stated_language(form.get(LANG), language)
        for child in form[:]:
            name = _NAMES.get(child.tag)
            if name == "orth":
                text = _word(child)
                if text.strip() and child.get("type") not in _NOT_HEADWORDS:
                    headwords.append((text, stated_language(child.get(LANG), language), self._entry_id))
                    self.headwords.append(headwords[-1])
            elif name == "form":
                grammar = self._read_form(child, language, grammar, headwords)
            elif name in _GRAMMAR:
                grammar = _grammar(child, grammar)
        return grammar

    def _read_citation(self, citation: Element, translations: list[Translation]) -> None:
        """A `cit` inside this one translates an example or a collocation, so it is never visited."""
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
            elif name == "usg":
                grammar = grammar._replace(label=joined_labels((grammar.label, all_text(child).strip())))
            elif name == "note" and child.get("type") == "score":
                confidence = confidence_in(child.text)
        if kind and not quotes:
            self.empty_citations.append(citation.sourceline)
        outer_tag = citation.get(LANG)
        for quote in quotes:
            tag = quote.get(LANG) or outer_tag
            language = stated_language(tag, self._target_lang) if tag else self._target_lang
            own = _grammar(quote, grammar) if len(quote) else grammar
            text = _word(quote)
            if self.verbatim or not (self._separators or _IS_MARKED(text)):
                translations.append((quote.sourceline, text, language, own, confidence))
            else:
                words = self._words(text, may_list=len(quotes) == 1)
                translations += [
                    (quote.sourceline, word, language, combined(own, told), confidence) for word, told in words
                ]

    def _words(self, text: str, may_list: bool) -> list[tuple[str, Grammar]]:
        """The comma of a phrase cannot be told from that of a list, but by the lengths of the parts."""
        noted = [read_notes(item) for item in split_translations(text, self._separators or ",;、；")]
        headword = self.headwords[-1][0] if self.headwords else ""
        is_phrase = "," in headword or len(headword.split()) > _LONGEST_ITEM or text.rstrip().endswith(("!", "?"))
        is_list = (
            may_list and self._may_list and not is_phrase and all(len(w.split()) <= _LONGEST_ITEM for w, _ in noted)
        )
        if not (self._separators or is_list):
            noted = [read_notes(item) for item in split_translations(text, ";" * self._may_list)]
        return [item for item in noted if item[0]] or [(text, NO_GRAMMAR)]

    def _defined_as(self, definitions: list[Element]) -> list[Translation]:
        separators = _DEFINITION_SEPARATORS if self._separators is None else self._separators
        return [
            (element.sourceline, word, stated_language(element.get(LANG), self._target_lang), told, None)
            for element in definitions
            for word, told in map(read_notes, split_translations(_word(element), separators))
        ]


def _grammar(element: Element, known: Grammar) -> Grammar:
    """What the element says, over what was known. Of several parts of speech the first counts."""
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
    return Grammar(pos or known.pos, gender_symbol(genders) if genders else known.gender, known.label)


def _word(element: Element) -> str:
    text: str = element.text or ""
    for child in element[:]:
        name = _NAMES.get(child.tag)
        text += (" " if name in _ASIDES or name == "lb" else _word(child)) + (child.tail or "")
    return text
