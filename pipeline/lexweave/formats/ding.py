"""Ding's lines: `Auto {n}; Wagen {m} | Autos {pl} :: car | cars`. Bars part the senses, semicolons their synonyms."""

import re
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.language_tags import no_languages, side_languages
from lexweave.formats.printed import listed_words
from lexweave.formats.senses import Sense, SenseCollector

_ABBREVIATION = re.compile(r"(?<= )/([^/\s][^/]{0,40})(?<! )/(?=[ ;,]|$)")
_LICENCE = re.compile(r"# *Licen[cs]e *::(.*)")


def read(path: Path, options: SourceOptions) -> Reading:
    languages, licence = side_languages(path, options), ""
    if not languages:
        raise no_languages(path)
    senses = SenseCollector(Collector(path, options, "ding"))
    separators = ";" if options.split_on is None else options.split_on
    for line, text in senses.lines():
        if stated := _LICENCE.match(text):
            licence = stated[1]
        elif text.strip() and not text.startswith("#"):
            sides = [side.split("|") for side in _ABBREVIATION.sub(r"[\1]", text).split("::")]
            if len(sides) == 2 and len(sides[0]) == len(sides[1]):
                for parts in zip(*sides, strict=True):
                    _add(senses, line, parts, languages, separators)
            else:
                senses.collector.skip(line, MALFORMED, f"not two sides with as many bars each: {text}")
    return senses.finish(licence=licence)


def _add(
    senses: SenseCollector, line: int, parts: tuple[str, ...], languages: tuple[str, ...], separators: str
) -> None:
    """Add one sense. A part of speech stands after the last of the synonyms that share it."""
    headwords = listed_words(parts[0], separators, languages[0])
    pos = next((grammar.pos for _, grammar in reversed(headwords) if grammar.pos), "")
    words = listed_words(parts[1], separators, languages[1], pos)
    translations = [(line, word, languages[1], grammar, None) for word, grammar in words]
    if not (headwords and words):
        senses.collector.skip(line, "empty-word", "::".join(parts))
    senses.add_entry(
        [
            Sense([(word, languages[0], None)], grammar if grammar.pos else grammar._replace(pos=pos), translations)
            for word, grammar in headwords
        ]
    )
