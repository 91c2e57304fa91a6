"""What a published dictionary says about itself: its title, edition, sources and terms."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import Credit, Dictionary
from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.licences import Terms, terms_of
from lexweave.formats.selection import tags_in_name
from lexweave.text.columns import string, strings
from lexweave.text.languages import language_code
from lexweave.text.spelling import normalise

_DATE = re.compile(r"(\d{4})[-.](0[1-9]|1[0-2])[-.](0[1-9]|[12]\d|3[01])")


class Imprint(NamedTuple):
    """Each text is one line."""

    title: str
    maintainer: str  # may be ""
    edition: str
    date: str  # as 2027-01-31, or ""
    credits: tuple[Credit, ...]
    terms: Terms

    @property
    def sources(self) -> list[str]:
        return list(map(_described, self.credits))


def imprint_of(dictionary: Dictionary) -> Imprint:
    """Return what the user gave, and for the rest what follows from the entries and the sources."""
    tags = LanguageTags(dictionary.language_names)
    pairs = ", ".join(f"{tags.name(source)}–{tags.name(target)}" for source, target in language_pairs(dictionary))
    dated = _DATE.search(dictionary.edition)
    date = "-".join(dated.groups()) if dated else dictionary.date
    return Imprint(
        normalise(dictionary.title) or normalise(f"{pairs or 'Empty'} dictionary"),
        normalise(dictionary.maintainer),
        normalise(dictionary.edition) or date.replace("-", ".") or "0.1",
        date,
        tuple(map(_titled, dictionary.credits)),
        _terms(dictionary.credits),
    )


def credit_lines(credits: Sequence[Credit]) -> list[str]:
    """Return the sources and the terms, for a format that has only a comment to hold them."""
    return [*(f"Source: {_described(_titled(credit))}" for credit in credits), _terms(credits).statement]


def language_pairs(dictionary: Dictionary) -> dict[tuple[str, str], pa.Table]:
    """Return the rows of each language pair. A language's scripts are one language here."""
    entries = dictionary.entries
    keys = pc.binary_join_element_wise(entries["source_lang"], entries["target_lang"], string("\0"))
    pairs: dict[tuple[str, str], list[str]] = {}
    for key in pc.unique(keys).to_pylist():
        source, target = map(language_code, key.split("\0", 1))
        pairs.setdefault((source, target), []).append(key)
    if len(pairs) == 1:
        return dict.fromkeys(pairs, entries)
    return {pair: entries.filter(pc.is_in(keys, strings(own))) for pair, own in pairs.items()}


def newest_date(sources: Iterable[Path]) -> str:
    """Return the day on which a source last changed. Unlike the day of writing, it is the same at every run."""
    times = [path.stat().st_mtime for path in sources if path.exists()]
    return datetime.fromtimestamp(max(times), UTC).date().isoformat() if times else ""


def _terms(credits: Sequence[Credit]) -> Terms:
    return terms_of(normalise(credit.licence) for credit in credits)


def _titled(credit: Credit) -> Credit:
    """Return the credit on one line, with the languages spelt out if its title is only the name of a file."""
    title, licence = map(normalise, credit)
    if languages := re.fullmatch(r"\S{1,200}\.[a-z]\w*", title) and tags_in_name(Path(title)):
        title = f"{'–'.join(map(LanguageTags({}).name, languages))} dictionary, {title}"
    return Credit(title, licence)


def _described(credit: Credit) -> str:
    return f"{credit.title} (licence: {credit.licence or 'not stated'})"
