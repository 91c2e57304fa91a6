"""dict.cc's exports: two annotated words, their parts of speech and their subjects on each line."""

import csv
import re
from contextlib import suppress
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import Grammar, combined, read_notes, without_html
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.language_tags import no_languages, side_languages
from lexweave.formats.printed import listed_words
from lexweave.formats.senses import Sense, SenseCollector
from lexweave.text.languages import language_tag

_TITLE = re.compile(r'"?# (\w+)-(\w+) vocabulary database"?([,;]?)')
_PARTICIPLES = {"past-p": "participle", "pres-p": "participle"}


def read(path: Path, options: SourceOptions) -> Reading:
    senses = SenseCollector(Collector(path, options, "dictcc"), numbered=False)
    languages, licence, delimiter = side_languages(path, options), "", "\t"
    for line, text in senses.lines():
        cells = _cells(text, delimiter)
        if title := _TITLE.match(text):
            languages, delimiter = tuple(map(language_tag, title.group(1, 2))), title[3] or "\t"
        elif cells[0] == "# License":
            licence = licence or " ".join(cells[1:]).strip()
        elif not any(map(str.strip, cells)) or cells[0].startswith("# "):
            continue
        elif not languages:
            raise no_languages(path)
        elif len(cells) < 2:
            senses.collector.skip(line, MALFORMED, f"no {delimiter!r} between the words: {text}")
        else:
            _add(senses, line, [*cells, "", ""], languages)
    return senses.finish(f"dict.cc ({'-'.join(languages)})", licence)


def _cells(text: str, delimiter: str) -> list[str]:
    """Return a line's cells. Quotes that a spreadsheet would not have written on saving it belong to the words.

    Each line is judged alone, since the tables' `find_dialect` would take the comments at the top for rows.
    """
    if '"' in text:
        with suppress(csv.Error):
            return next(csv.reader([text], delimiter=delimiter, strict=True))
    return text.split(delimiter)


def _add(senses: SenseCollector, line: int, cells: list[str], languages: tuple[str, ...]) -> None:
    pos = next(iter(cells[2].split()), "")  # of several, the first
    shared = Grammar(_PARTICIPLES.get(pos, pos))
    left, right = (
        listed_words(without_html(cell) if "&" in cell else cell, senses.collector.options.split_on, language, pos)
        for cell, language in zip(cells, languages, strict=False)
    )
    if not (left and right):
        senses.collector.skip(line, "empty-word", " = ".join(cells[:2]))
    translations = [(line, word, languages[1], combined(shared, own), None) for word, own in right]
    shared = shared._replace(label=read_notes(cells[3])[1].label)
    senses.add_entry([Sense([(word, languages[0], None)], combined(shared, own), translations) for word, own in left])
