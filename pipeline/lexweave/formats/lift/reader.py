"""LIFT, the lexicon format of FieldWorks (FLEx), WeSay and ELAN. Real exports fail its schema, so none is checked."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, bare_pronunciation, joined_labels, read_notes
from lexweave.dictionary.symbols import gender_symbol
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.homonyms import entry_rank, with_homonym_numbers
from lexweave.formats.interlinear import reversed_word
from lexweave.formats.language_tags import LanguageTags, is_public
from lexweave.formats.lift import CITATION
from lexweave.formats.lift.drafts import declared_marks, drafted_languages, is_draft
from lexweave.formats.lift.places import grammar_text, level_text
from lexweave.formats.lift.writer import PRODUCER, WRITING_SYSTEM
from lexweave.formats.printed import split_translations
from lexweave.formats.senses import Headword, Sense, SenseCollector, Translation
from lexweave.formats.values import confidence_in
from lexweave.formats.xml.reading import Document, Element, all_text
from lexweave.text.languages import language_code, language_tag, tag_of, variety

MAX_DEFINITION_WORDS = 3

_AFFIX = re.compile(r"(pre|suf|in|circum|simul|supra)fix( interfix|ing interfix)?")
_GENDER_FEATURE = re.compile(r"\b(?:gen|gend|gender|genre|g[eéê]nero|genus):(\w+)", re.IGNORECASE)
_INFLECTION = re.compile("inflect|plural|past|tense|participle", re.IGNORECASE)
_PHONETIC = re.compile("fonipa|fonupa|fonxsamp|-x-(etic|emic)", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-")
_HAS_LETTER = re.compile(r"[^\W_]")
_RECORDING = "x-audio"  # in the tag of a form whose text is a file's name
_NO_INFO = grammar_text(None, ())

Found = dict[tuple[str, str], Translation]  # by language and spelling


class _Entry(NamedTuple):
    """What the senses of an entry share."""

    headwords: list[Headword]
    pronunciation: str
    inflections: str
    rank: str


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("lift",))
    if options.lexicon and options.languages[1:]:  # the glosses that were checked in a copy are wanted too
        options = replace(options, languages=(*options.languages, *sorted(drafted_languages(_entries(document)))))
    reader = _Reader(document, Collector(path, options, "lift"))
    for number, entry in enumerate(_entries(document)):
        reader.read_entry(entry, number)
    for entry in _entries(document) if reader.variants else ():  # a variant may stand before or after its main entry
        reader.read_for_variants(entry)
    return with_homonym_numbers(reader.finish(document.stated.get("Licence", "")))


def _entries(document: Document) -> Iterator[Element]:
    """Yield the entries. A header may hold megabytes of ranges, which are discarded as they pass."""
    return (record for record in document.records("entry", "range-element") if record.tag == "entry")


class _Reader:
    """A sense's `place` is its entry's position in the file, and then its own at each depth: `12.0.1`."""

    def __init__(self, document: Document, collector: Collector) -> None:
        self._document, self._collector = document, collector
        self._senses = SenseCollector(collector, document.allowance, numbered=False)
        self._chosen = tuple(map(language_code, collector.options.languages))
        self._usual_tags = LanguageTags({})
        self._headword_languages: dict[str, tuple[str, str, bool]] = {}
        self._gloss_languages: dict[str, str] = {}
        # Other programs' glosses follow the habits of interlinear text; ours are words exactly as they are spelt.
        self._verbatim = document.attributes.get("producer", "").startswith(PRODUCER)
        given = collector.options.split_on
        self._separators = given if given is not None else "" if self._verbatim else ";"  # FLEx joins glosses with it
        self._declared: frozenset[str] = frozenset()
        self._renamed: str | None = None
        self.variants: dict[str, list[tuple[int, int, _Entry]]] = {}  # by the identifier that they point to
        self._unglossed: dict[tuple[int, str], None] = {}

    def read_entry(self, entry: Element, number: int) -> None:
        if not number:
            self._declared = declared_marks(entry.getparent())
        forms: dict[str, tuple[str, str]] = {}
        senses, mains, spoken, inflected, affix = [], [], [], [], False
        for child in entry[:]:
            tag = child.tag
            if tag == "sense":
                senses.append(child)
            elif tag == "lexical-unit":
                forms = _forms(child) | forms
            elif tag == "citation":  # the lexical unit is then a stem
                forms |= _forms(child, CITATION)
            elif tag == "trait":
                affix = affix or (child.get("name") == "morph-type" and bool(_AFFIX.fullmatch(child.get("value", ""))))
            elif tag == "relation" and _is_variant(child):
                mains.append(child.get("ref"))
            elif tag == "pronunciation":
                spoken += [text for text, _ in _forms(child).values()]
            elif tag in ("variant", "field") and _is_inflection(child):
                inflected += [text for text, _ in _forms(child).values()][:1]
        identifier = entry.get("guid") or entry.get("id")
        headwords = self._headwords(forms, identifier, spoken)
        pronunciation = joined_labels(map(bare_pronunciation, spoken)) if spoken else ""
        shared = _Entry(headwords, pronunciation, "; ".join(inflected), entry_rank(number, entry.get("order", "")))
        if _is_deleted(entry):
            self._collector.skip(entry.sourceline, "deleted", identifier or "")
        elif not headwords:
            self._collector.skip(entry.sourceline, "empty-word", "an entry without a headword")
        elif affix:
            self._collector.skip(entry.sourceline, "affix", headwords[0][0])
        elif found := self._read_senses(senses, shared, NO_GRAMMAR, str(number), "["):
            self._senses.add_entry(found)
        elif mains:
            self._unglossed[entry.sourceline, headwords[0][0]] = None
            for main in mains:
                self.variants.setdefault(main, []).append((entry.sourceline, number, shared))
        else:
            self._collector.skip(entry.sourceline, "no-translation", headwords[0][0])

    def read_for_variants(self, entry: Element) -> None:
        """Give each variant that points to this entry its senses, or the one sense that it points to."""
        for holder in () if _is_deleted(entry) else (entry, *entry.iter("sense", "subsense")):
            for line, number, shared in self.variants.pop(holder.get("id"), ()):
                elements = entry.findall("sense") if holder is entry else [holder]
                if found := self._read_senses(elements, shared, NO_GRAMMAR, f"{number}={holder.get('id')}", "["):
                    self._senses.add_entry([sense._replace(identifier=None, path=None) for sense in found])
                    self._unglossed.pop((line, shared.headwords[0][0]), None)

    def finish(self, licence: str) -> Reading:
        for line, word in self._unglossed:
            self._collector.skip(line, "no-translation", word)
        for code in sorted({code for code, *_ in self._headword_languages.values()} & {"qaa", "zxx", "und", "mis"}):
            self._collector.note(f"its headwords' language is the placeholder {code!r}; name it with --languages")
        advice = "check that its glosses are in another language than its headwords, or name both with --languages"
        return self._senses.finish(licence=licence, advice=advice)

    def _headwords(
        self, forms: dict[str, tuple[str, str]], identifier: str | None, spoken: list[str]
    ) -> list[Headword]:
        """Return each writing system's spelling. A phonetic one is added to `spoken`, unless there is no other."""
        headwords: list[Headword] = []
        phonetic: list[Headword] = []
        for tag, (text, citation) in forms.items():
            language, suffix, is_phonetic = self._headword_languages.get(tag) or self._headword_language(tag)
            (phonetic if is_phonetic else headwords).append(
                (text, language, identifier and identifier + suffix + citation)
            )
        if headwords and phonetic:
            spoken += [text for text, _, _ in phonetic]
        return headwords or phonetic[:1]

    def _headword_language(self, tag: str) -> tuple[str, str, bool]:
        """Return the language, what an identifier must add for FLEx to get the tag back, and whether it is phonetic."""
        code = language_code(tag)
        if self._chosen and not is_public(code) and code not in self._chosen:
            code = self._renamed = self._chosen[0]
            self._gloss_languages.clear()
        usual = not tag or not code or self._usual_tags[code] == tag
        found = tag_of(code, *variety(tag)), "" if usual else WRITING_SYSTEM + tag, bool(_PHONETIC.search(tag))
        return self._headword_languages.setdefault(tag, found)

    def _gloss_language(self, form: Element, tag: str) -> str:
        language = language_tag(tag) or (self._chosen[1] if self._chosen[1:] else "")
        if language_code(language) == self._renamed:
            problem = f"{language} is a language of its glosses; with --languages, name the headwords' language first"
            raise InputError(self._document.path, problem, form.sourceline)
        return self._gloss_languages.setdefault(tag, language)

    def _read_senses(
        self, elements: list[Element], entry: _Entry, inherited: Grammar, within: str, outer_path: str
    ) -> list[Sense]:
        """Return those of the senses and their subsenses that have a translation."""
        senses = []
        headwords, pronunciation, inflections, rank = entry
        for position, sense in enumerate(elements):
            found: Found = {}
            grammar, info, reversals, subsenses, definition, example = inherited, _NO_INFO, [], [], None, ""
            for child in sense[:]:
                tag = child.tag
                if tag == "gloss":
                    self._add_translations(child, NO_GRAMMAR, found, self._separators)
                elif tag == "grammatical-info":
                    grammar, info = _grammar(child)
                elif tag == "reversal":
                    reversals.append(child)
                elif tag == "subsense":
                    subsenses.append(child)
                elif tag == "definition":
                    definition = child
                elif tag == "example":
                    example = example or _example(child)
            for reversal in reversals:
                self._add_reversal(reversal, found)
            described = None if definition is None else self._read_definition(definition, headwords[0][1], found)
            identifier, place = sense.get("id"), f"{within}.{position}"
            path = outer_path + level_text(position, identifier, sense.get("order"), info)
            if found:
                details = identifier, described, f"{path}]", pronunciation, inflections, rank, example, place
                senses.append(Sense(headwords, grammar, list(found.values()), "", *details))
            if subsenses:
                senses += self._read_senses(subsenses, entry, grammar, place, f"{path},")
        return senses

    def _read_definition(self, forms: Element, language: str, found: Found) -> str | None:
        """Return the definition, in the headword's language if it is there. Short ones serve as missing glosses.

        WeSay keeps its glosses there, and they still count when a copy has gained glosses in a further language.
        """
        texts = {language_code(tag): text for tag, (text, _) in _forms(forms).items()}
        glossed = {language_code(tag) for tag, _ in found}
        if not glossed.isdisjoint(texts) or (glossed and self._verbatim):
            return texts.get(language_code(language)) or next(iter(texts.values()), None)
        short: Found = {}
        for form in forms:
            if form.get("lang") != "und" and not (glossed and language_code(form.get("lang", "")) == language):
                lists = "," * (self._collector.options.split_on is None)
                self._add_translations(form, NO_GRAMMAR, short, self._separators + lists)
        wordy = {tag for tag, text in short if is_wordy(text)}
        short = {key: translation for key, translation in short.items() if key[0] not in wordy}
        found |= short
        return None if short else texts.get(language_code(language)) or next(iter(texts.values()), None)

    def _add_reversal(self, reversal: Element, found: Found) -> None:
        grammar, forms = NO_GRAMMAR, []
        for part in reversal[:]:
            tag = part.tag
            if tag == "form":
                forms.append(part)
            elif tag == "grammatical-info":
                grammar = _grammar(part)[0]
        for form in forms:
            self._add_translations(form, grammar, found, self._separators, is_reversal=True)

    def _add_translations(
        self, form: Element, grammar: Grammar, found: Found, separators: str, is_reversal: bool = False
    ) -> None:
        """Add the words of a gloss or a form. A reversal that repeats a gloss adds its grammar to it."""
        tag, text, confidence = form.get("lang", ""), text_of(form), None
        if not text or _RECORDING in tag:
            return
        if len(form) > 1 or self._declared:
            if form.tag == "gloss" and is_draft(form, text, self._declared):
                return
            scores = (note.get("value") for note in form if note.get("name") == "confidence")
            confidence = confidence_in(next(scores, None))
        language = self._gloss_languages.get(tag) or self._gloss_language(form, tag)
        is_list = separators and (len(separators) > 1 or separators in text)
        for word in split_translations(text, separators) if is_list else (text,):
            if not self._verbatim and not word.isalpha():
                if not _HAS_LETTER.search(word):
                    self._collector.skip(form.sourceline, "empty-word", f"the gloss {word!r}")
                    continue
                word = word.replace("_", " ").strip()
                if is_reversal and not (word := reversed_word(word, [gloss for _, gloss in found])):
                    continue
            key = language, word
            if (known := found.get(key)) is None:
                found[key] = form.sourceline, word, language, grammar, confidence
            elif grammar != NO_GRAMMAR:
                found[key] = known[0], word, language, grammar, known[4]


def is_wordy(definition: str) -> bool:
    """Say whether a definition explains the word, rather than lists its translations."""
    return any(len(read_notes(item)[0].split()) > MAX_DEFINITION_WORDS for item in split_translations(definition, ";,"))


def text_of(form: Element) -> str:
    """Return the text of a gloss or a form. Early versions of LIFT have no element `text` round it."""
    for child in form[:]:
        if child.tag == "text":
            return all_text(child) if len(child) else child.text or ""
    return form.text or "" if form.tag in ("form", "gloss") else ""


def _forms(parent: Element, citation: str = "") -> dict[str, tuple[str, str]]:
    """Return the text in each writing system, with what it adds to the entry's identifier."""
    forms = {}
    for form in parent[:]:
        tag, text = form.get("lang", ""), text_of(form)
        if text.strip() and _RECORDING not in tag:
            forms[tag] = text, citation
    return forms


def _example(example: Element) -> str:
    """Return the sentence with its first translation."""
    texts = [
        [text for text, _ in _forms(part).values()][:1] for part in (example, *example.iterchildren("translation"))
    ]
    return " – ".join([text for found in texts for text in found][:2]) if texts[0] else ""


def _is_deleted(entry: Element) -> bool:
    date = entry.get("dateDeleted")
    return bool(date and _DATE.match(date))


def _is_variant(relation: Element) -> bool:
    """Say whether it makes a variant, and not a compound or an inflected form, which have meanings of their own."""
    kinds = [trait.get("value", "") for trait in relation if trait.get("name") == "variant-type"]
    return bool(kinds) and not any(map(_INFLECTION.search, kinds))


def _is_inflection(element: Element) -> bool:
    """Say whether a variant or a field holds an inflected form, as a field named Plural does."""
    if element.tag == "field":
        return element.get("type", "").lower() in ("plural", "singular")
    return any(_INFLECTION.search(trait.get("value", "")) for trait in element.iterchildren("trait"))


def _grammar(info: Element) -> tuple[Grammar, str]:
    """Return what a `grammatical-info` says, and its text for a `sense_path`."""
    traits = tuple((t.get("name", ""), t.get("value", "")) for t in info.iterchildren("trait")) if len(info) else ()
    return _grammar_of(info.get("value"), traits)


@lru_cache(maxsize=1024)
def _grammar_of(category: str | None, traits: tuple[tuple[str, str], ...]) -> tuple[Grammar, str]:
    gender = ""
    for name, value in traits:
        if name.lower() == "gender":
            gender = gender_symbol(value)
        elif name.lower() == "inflection-feature":
            gender = gender or gender_symbol(" ".join(_GENDER_FEATURE.findall(value)))
    return Grammar(category or "", gender), grammar_text(category, traits)
