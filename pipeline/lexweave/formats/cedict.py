"""CC-CEDICT and its sisters in other languages: `書 书 [shu1] /book/letter; document/CL:本[ben3]/`."""

import re
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.language_tags import no_languages, side_languages
from lexweave.formats.printed import listed_words
from lexweave.formats.senses import Sense, SenseCollector
from lexweave.text.languages import language_code

_ENTRY = re.compile(r"(\S+) +(\S+) +\[+([^/]*?)\]+ +/(.*)/\s*")
_EDITIONS = {"cedict": "eng", "handedict": "deu", "cfdict": "fra"}
_EDITION = re.compile("|".join(_EDITIONS), re.IGNORECASE)
# What is left of a classifier, a variant, a cross-reference or a pronunciation once the notes are gone.
_REFERENCE = re.compile(r"[\u3007\u3400-\u9fff\U00020000-\U0003ffff]|\bpr\.|^surname [A-Z]|variant of")


def read(path: Path, options: SourceOptions) -> Reading:
    senses = SenseCollector(Collector(path, options, "cedict"))
    named = [tag for tag in side_languages(path, options) if language_code(tag) not in ("zho", "cmn")]
    edition, licence = _EDITION.search(path.name), ""
    for line, text in senses.lines():
        if text.startswith("#"):
            edition = edition or _EDITION.search(text)
            licence = text.partition("=")[2] if text.startswith("#! license=") else licence
        elif entry := _ENTRY.fullmatch(text):
            if not (named or edition):
                raise no_languages(path)
            language = _EDITIONS[edition[0].lower()] if edition and not named else named[0]
            if found := _senses(line, entry, language, ";" if options.split_on is None else options.split_on):
                senses.add_entry(found)
            else:
                senses.collector.skip(line, "no-translation", text)
        elif text.strip():
            senses.collector.skip(line, MALFORMED, f"not `traditional simplified [pinyin] /glosses/`: {text}")
    return senses.finish(licence=licence)


def _senses(line: int, entry: re.Match[str], language: str, separators: str) -> list[Sense]:
    """Return an entry's senses. It has no part of speech, but a noun has a classifier, and an English verb `to`."""
    headwords = [(entry[1], "zho-Hant", None), (entry[2], "zho-Hans", None)]
    senses, usual = [], Grammar("noun") if "/CL:" in entry[0] else NO_GRAMMAR
    for gloss in entry[4].split("/"):
        words = [word for word in listed_words(gloss, separators, language) if not _REFERENCE.search(word[0])]
        if words:
            grammar = Grammar("verb") if words[0][1].pos == "verb" else usual
            translations = [(line, word, language, own, None) for word, own in words]
            senses.append(Sense(headwords, grammar, translations, pronunciation=entry[3]))
    return senses
