"""LIFT, the lexicon format of FieldWorks (FLEx), WeSay and ELAN. Real exports fail its schema, so none is checked."""

import re
from collections.abc import Iterator
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, read_notes
from lexweave.dictionary.symbols import gender_symbol
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.homonyms import entry_rank, with_homonym_numbers
from lexweave.formats.language_tags import LanguageTags, is_public
from lexweave.formats.lift import CITATION
from lexweave.formats.lift.drafts import declared_marks, is_draft
from lexweave.formats.lift.places import path_of
from lexweave.formats.lift.writer import PRODUCER, WRITING_SYSTEM
from lexweave.formats.senses import (
    Headword,
    Sense,
    SenseCollector,
    Translation,
    split_translations,
)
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


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("lift",))
    reader = _Reader(document, Collector(path, options, "lift"))
    for number, entry in enumerate(_entries(document)):
        if not number:
            reader.declared = declared_marks(entry.getparent())
        reader.read_entry(entry, number)
    for entry in _entries(document) if reader.variants else ():  # a variant may stand before or after its main entry
        reader.read_for_variants(entry)
    return with_homonym_numbers(reader.finish(document.stated.get("Licence", "")))


def _entries(document: Document) -> Iterator[Element]:
    """A header may hold megabytes of ranges, which are discarded as they pass."""
    return (record for record in document.records("entry", "range-element") if record.tag == "entry")


class _Reader:
    def __init__(self, document: Document, collector: Collector) -> None:
        self._document, self._collector = document, collector
        self._senses = SenseCollector(collector, document.allowance, numbered=False)
        self._chosen = tuple(map(language_code, collector.options.languages))
        self._usual_tags = LanguageTags({})
        self._headword_languages: dict[str, tuple[str, str]] = {}
        # Other programs' glosses follow the habits of interlinear text; ours are words exactly as they are spelt.
        self._verbatim = document.attributes.get("producer", "").startswith(PRODUCER)
        self._separators = collector.options.split_on
        if self._separators is None and not self._verbatim:
            self._separators = ";"  # FLEx joins a sense's glosses with it
        self.declared: frozenset[str] = frozenset()
        self._renamed: str | None = None
        self.variants: dict[str, list[tuple[int, int, list[Headword]]]] = {}  # by the identifier that they point to
        self._unglossed: dict[tuple[int, str], None] = {}

    def read_entry(self, entry: Element, number: int) -> None:
        identifier = entry.get("guid") or entry.get("id")
        forms: dict[str, tuple[str, str]] = {}
        senses, mains, affix = [], [], False
        for child in entry[:]:
            tag = child.tag
            if tag == "sense":
                senses.append(child)
            elif tag == "lexical-unit":
                forms = _forms(child, "") | forms
            elif tag == "citation":  # the lexical unit is then a stem
                forms |= _forms(child, CITATION)
            elif tag == "trait" and child.get("name") == "morph-type":
                affix = bool(_AFFIX.fullmatch(child.get("value", "")))
            elif tag == "relation" and _is_variant(child):
                mains.append(child.get("ref"))
        headwords = self._headwords(forms, identifier)
        if _DATE.match(entry.get("dateDeleted", "")):
            self._collector.skip(entry.sourceline, "deleted", identifier or "")
        elif not headwords:
            self._collector.skip(entry.sourceline, "empty-word", "an entry without a headword")
        elif affix:
            self._collector.skip(entry.sourceline, "affix", headwords[0][0])
        elif found := list(self._read_senses(senses, headwords, NO_GRAMMAR, str(number))):
            rank = entry_rank(number, entry.get("order", ""))
            self._senses.add_entry([sense._replace(homonym=rank) for sense in found])
        elif mains:
            self._unglossed[entry.sourceline, headwords[0][0]] = None
            for main in mains:
                self.variants.setdefault(main, []).append((entry.sourceline, number, headwords))
        else:
            self._collector.skip(entry.sourceline, "no-translation", headwords[0][0])

    def read_for_variants(self, entry: Element) -> None:
        """A variant has the senses of the entry that it points to, or the one sense."""
        for holder in () if _DATE.match(entry.get("dateDeleted", "")) else (entry, *entry.iter("sense", "subsense")):
            for line, number, headwords in self.variants.pop(holder.get("id"), ()):
                elements = entry.findall("sense") if holder is entry else [holder]
                if found := list(self._read_senses(elements, headwords, NO_GRAMMAR, f"{number}={holder.get('id')}")):
                    rank = entry_rank(number)
                    self._senses.add_entry([s._replace(identifier=None, path=None, homonym=rank) for s in found])
                    self._unglossed.pop((line, headwords[0][0]), None)

    def finish(self, licence: str) -> Reading:
        for line, word in self._unglossed:
            self._collector.skip(line, "no-translation", word)
        for code in sorted({code for code, _ in self._headword_languages.values()} & {"qaa", "zxx", "und", "mis"}):
            self._collector.note(f"its headwords' language is the placeholder {code!r}; name it with --languages")
        advice = "check that its glosses are in another language than its headwords, or name both with --languages"
        return self._senses.finish(licence=licence, advice=advice)

    def _headwords(self, forms: dict[str, tuple[str, str]], identifier: str | None) -> list[Headword]:
        """Each writing system's spelling. A phonetic one counts only if there is no other."""
        headwords: list[Headword] = []
        for tag in [tag for tag in forms if not _PHONETIC.search(tag)] or list(forms)[:1]:
            language, suffix = self._headword_languages.get(tag) or self._headword_language(tag)
            headwords.append((forms[tag][0], language, identifier and identifier + suffix + forms[tag][1]))
        return headwords

    def _headword_language(self, tag: str) -> tuple[str, str]:
        """The language, and what the entry's identifier must add so that FLEx gets its writing system back."""
        code = language_code(tag)
        if self._chosen and not is_public(code) and code not in self._chosen:
            code = self._renamed = self._chosen[0]
        usual = not tag or not code or self._usual_tags[code] == tag
        return self._headword_languages.setdefault(
            tag, (tag_of(code, *variety(tag)), "" if usual else WRITING_SYSTEM + tag)
        )

    def _read_senses(
        self, senses: list[Element], headwords: list[Headword], grammar: Grammar, within: str
    ) -> Iterator[Sense]:
        for position, sense in enumerate(senses):
            yield from self._read_sense(sense, headwords, grammar, f"{within}.{position}")

    def _read_sense(self, sense: Element, headwords: list[Headword], grammar: Grammar, place: str) -> Iterator[Sense]:
        found: dict[tuple[str, str], Translation] = {}
        subsenses, definition = [], None
        for child in sense[:]:
            tag = child.tag
            if tag == "gloss":
                self._add_translations(child, NO_GRAMMAR, found)
            elif tag == "grammatical-info":
                grammar = _grammar(child)
            elif tag == "reversal":
                own = next((_grammar(part) for part in child if part.tag == "grammatical-info"), NO_GRAMMAR)
                for form in child.iterchildren("form"):
                    self._add_translations(form, own, found)
            elif tag == "subsense":
                subsenses.append(child)
            elif tag == "definition":
                definition = child
        described = _definition(definition, headwords[0][1]) if found and definition is not None else None
        if not found and definition is not None:  # WeSay keeps its glosses there
            for form in definition:
                if form.get("lang") != "und":
                    self._add_translations(form, NO_GRAMMAR, found, "," * (self._collector.options.split_on is None))
            wordy = {language for language, text in found if len(read_notes(text)[0].split()) > MAX_DEFINITION_WORDS}
            found = {key: translation for key, translation in found.items() if key[0] not in wordy}
        if found:
            translations = list(found.values())
            yield Sense(headwords, grammar, translations, "", sense.get("id"), described, path_of(sense), place=place)
        yield from self._read_senses(subsenses, headwords, grammar, place)

    def _add_translations(
        self, form: Element, grammar: Grammar, found: dict[tuple[str, str], Translation], lists: str = ""
    ) -> None:
        """A reversal that repeats a gloss adds its grammar to it."""
        tag, text, confidence = form.get("lang", ""), text_of(form), None
        if not text or _is_recording(tag):
            return
        if (len(form) > 1 or self.declared) and form.tag == "gloss" and is_draft(form, text, self.declared):
            return
        if len(form) > 1:
            scores = (note.get("value") for note in form if note.get("name") == "confidence")
            confidence = confidence_in(next(scores, None))
        language = language_tag(tag) or (self._chosen[1] if len(self._chosen) == 2 else "")
        if language_code(language) == self._renamed:
            problem = f"{language} is a language of its glosses; with --languages, name the headwords' language first"
            raise InputError(self._document.path, problem, form.sourceline)
        for word in split_translations(text, (self._separators or "") + lists):
            if not self._verbatim:
                if not _HAS_LETTER.search(word):
                    self._collector.skip(form.sourceline, "empty-word", f"the gloss {word!r}")
                    continue
                word = word.replace("_", " ").strip()
            line, _, _, known, score = found.get((language, word)) or (form.sourceline, "", "", grammar, confidence)
            found[language, word] = (line, word, language, known if grammar == NO_GRAMMAR else grammar, score)


def text_of(form: Element) -> str:
    for child in form[:]:
        if child.tag == "text":
            return all_text(child)
    return form.text or "" if form.tag in ("form", "gloss") else ""


def _forms(forms: Element, mark: str) -> dict[str, tuple[str, str]]:
    found = ((form.get("lang", ""), text_of(form)) for form in forms[:])
    return {tag: (text, mark) for tag, text in found if text.strip() and not _is_recording(tag)}


def _is_variant(relation: Element) -> bool:
    """Not a compound of the other entry, nor an inflected form of it: those have meanings of their own."""
    kinds = [trait.get("value", "") for trait in relation if trait.get("name") == "variant-type"]
    return bool(kinds) and not any(map(_INFLECTION.search, kinds))


def _definition(forms: Element, language: str) -> str | None:
    """In the headword's language if it is there, or else in the first."""
    texts = {language_code(tag): text_of(form) for form in forms if not _is_recording(tag := form.get("lang", ""))}
    return texts.get(language_code(language)) or next(filter(None, texts.values()), None)


def _is_recording(tag: str) -> bool:
    return "x-audio" in tag


def _grammar(info: Element) -> Grammar:
    gender = ""
    for trait in info[:]:
        name, value = trait.get("name", "").lower(), trait.get("value", "")
        if name == "gender":
            gender = gender_symbol(value)
        elif name == "inflection-feature":
            gender = gender or gender_symbol(" ".join(_GENDER_FEATURE.findall(value)))
    return Grammar(info.get("value", ""), gender)
