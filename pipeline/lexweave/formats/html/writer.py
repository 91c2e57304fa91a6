"""Writes one HTML file that needs no network: entries by sense, a reverse index, a search box and the credits."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from lexweave.dictionary.model import Dictionary
from lexweave.formats.books import LEGEND, Book, Entry, Sense, Side, books_of
from lexweave.formats.html import markup
from lexweave.formats.imprint import imprint_of
from lexweave.formats.xml.writing import escape
from lexweave.text.folding import folded
from lexweave.text.sorting import by_letter
from lexweave.version import __version__

# What keyboards and autocorrection give that the words may lack: Latin, Greek, Cyrillic, Hebrew, Arabic, punctuation.
_TYPED = (range(0xA0, 0x180), range(0x2B9, 0x2BD), range(0x300, 0x460), range(0x5B0, 0x671), range(0x2010, 0x2027))

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class _Section(NamedTuple):
    kind: str  # "entries" or "index"
    id: str
    side: Side  # of its headwords
    other: Side
    letters: list[tuple[str, list[str]]]  # each heading, with its paragraphs as markup

    @property
    def is_long(self) -> bool:
        """Return whether a browser should lay out only the part that is in view."""
        return sum(len(paragraphs) for _, paragraphs in self.letters) > 5000


def write(dictionary: Dictionary, path: Path) -> None:
    books = books_of(dictionary)
    page = _TEMPLATES.get_template("dictionary.html").render(
        sections=[
            part for number, book in enumerate(books, 1) for part in _sections(book, number, dictionary.alphabet)
        ],
        imprint=imprint_of(dictionary),
        legend=LEGEND if any(book.is_inferred for book in books) else "",
        has_blanks="" in dictionary.entries["target"].unique().to_pylist(),
        folds=_folds(dictionary),
        version=__version__,
    )
    path.write_text(page, "utf-8", newline="\n")


def _sections(book: Book, number: int, alphabet: str) -> list[_Section]:
    """Return the entries and the reverse index. Paragraphs are joined here, since a template is too slow for them."""
    headwords, places = [], 0
    uses: dict[str, dict[str, tuple[int, int, str]]] = defaultdict(dict)  # a translation's entries, with their ranks
    for heading, words in by_letter(list(book.articles), book.source.tag, alphabet):
        paragraphs = []
        for word in words:
            for entry in book.articles[word]:
                places += 1
                anchor, name = f"e{number}-{places}", _word(word, book.source, entry.homonym)
                paragraphs.append(f'<p id="{anchor}"><b>{name}</b>{_entry(entry, book.target)}</p>')
                translations = (
                    own for part in entry.parts for sense in part.senses for own in sense.translations.values()
                )
                for rank, (translation, _, percent) in enumerate(translations):
                    use = -(percent or 100), rank, f'<a href="#{anchor}">{name}</a>{markup.confidence(percent)}'
                    uses[translation][anchor] = min(use, uses[translation].get(anchor, use))
        headwords.append((heading, paragraphs))
    index = [
        (heading, [_index_entry(word, uses[word].values(), book) for word in words])
        for heading, words in by_letter(list(uses), book.target.tag)
    ]
    return [
        _Section("entries", f"entries{number}", book.source, book.target, headwords),
        _Section("index", f"index{number}", book.target, book.source, index),
    ]


def _word(word: str, side: Side, homonym: int = 0) -> str:
    return f'<bdi lang="{side.tag}">{escape(word)}</bdi>' + (f"<sub>{homonym}</sub>" if homonym else "")


def _entry(entry: Entry, target: Side) -> str:
    text, number = "", 0
    for part in entry.parts:
        text += " ◆" * bool(number) + markup.grammar(part)
        for sense in part.senses:
            number += 1
            label = f'<span class="number">{number}</span>&nbsp;' if entry.is_divided else ""
            text += f' <span class="sense">{label}{_sense(sense, target)}</span>'
    return text


def _sense(sense: Sense, target: Side) -> str:
    text = markup.translations(sense, "bdi", target)
    if sense.meaning:
        text = f'<bdi class="definition">({escape(sense.meaning)})</bdi> {text}'
    if sense.label:
        text = f'<i class="label">{escape(sense.label)}</i> {text}'
    return text + f' ▸&nbsp;<bdi class="example">{escape(sense.example)}</bdi>' if sense.example else text


def _index_entry(word: str, uses: Iterable[tuple[int, int, str]], book: Book) -> str:
    """Return a translation with its headwords, the surest first."""
    links = book.source.comma.join([link for *_, link in sorted(uses, key=lambda use: use[:2])])
    return f'<p><b>{_word(word, book.target)}</b> <span dir="{book.source.direction}">{links}</span></p>'


def _folds(dictionary: Dictionary) -> dict[str, str]:
    """Return what `folded` makes of each character that the page's script cannot fold by lower case and NFKD alone."""
    names = [
        name for name in ("source", "target", "definition", "cue", "gloss") if name in dictionary.entries.column_names
    ]
    used = set("".join(text for name in names for text in dictionary.entries[name].unique().drop_null().to_pylist()))
    characters = {*used, *"".join(used).upper(), *map(chr, chain(*_TYPED))}
    parts = sorted(set(unicodedata.normalize("NFKD", "".join(characters))))
    return {part: folded(part) for part in parts if folded(part) != part.lower()}
