"""Writes TEI that validates against FreeDict's schema."""

from collections.abc import Iterator
from pathlib import Path

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.values import POS_LABELS, Row, Word, confidence_text, licences_of, rows_of
from lexweave.formats.xml.writing import attributes, escape, write_xml

_GENDER_LABELS = {"masculine": "masc", "feminine": "fem", "neuter": "neut", "common": "common"}

_Form = tuple[str, str, str]  # spelling, language, grammar as markup
_Senses = dict[tuple[str | None, str | None], dict[_Form, Row]]  # by number and definition


def write(dictionary: Dictionary, path: Path) -> None:
    rows = rows_of(dictionary)
    entries: dict[tuple[_Form, str | None], _Senses] = {}
    for row in rows:
        senses = entries.setdefault((_form(row.source), row.source_id), {})
        senses.setdefault((row.sense, row.definition), {}).setdefault(_form(row.target), row)
    tags = LanguageTags(dictionary.language_names)
    pairs = ", ".join(sorted({f"{row.source.language}-{row.target.language}" for row in rows}))
    body = (line for (headword, _), senses in entries.items() for line in _entry(headword, senses, tags))
    write_xml(path, _document(_header(dictionary, pairs, len(entries)), body if entries else iter(["      <p/>"])))


def _document(header: Iterator[str], body: Iterator[str]) -> Iterator[str]:
    yield '<TEI xmlns="http://www.tei-c.org/ns/1.0">'
    yield from header
    yield from ("  <text>", "    <body>")
    yield from body
    yield from ("    </body>", "  </text>", "</TEI>")


def _header(dictionary: Dictionary, pairs: str, headwords: int) -> Iterator[str]:
    """The terms are a plain paragraph: FreeDict's `availability` demands a link, and a credit has none."""
    licences = licences_of(dictionary.credits)
    terms = f"Licence: {licences}" if licences else "The terms of each source apply, and some are not stated."
    yield f"""\
  <teiHeader xml:lang="en">
    <fileDesc>
      <titleStmt><title>{escape(pairs or "Empty")} dictionary</title></titleStmt>
      <extent>{headwords} headwords</extent>
      <publicationStmt><p>{escape(terms)}</p></publicationStmt>
      <sourceDesc>
        <p>Written by lexweave{" from these dictionaries:" if dictionary.credits else "."}</p>"""
    for title, licence in dictionary.credits:
        yield f"        <p><title>{escape(title)}</title> (licence: {escape(licence or 'not stated')})</p>"
    yield from ("      </sourceDesc>", "    </fileDesc>", "  </teiHeader>")


def _entry(headword: _Form, senses: _Senses, tags: LanguageTags) -> Iterator[str]:
    spelling, language, grammar = headword
    yield "      <entry>"
    yield f'        <form xml:lang="{tags[language]}"><orth>{escape(spelling)}</orth></form>{grammar}'
    for (number, definition), translations in senses.items():
        yield f"        <sense{attributes({'n': number and number.replace(' ', '_')})}>"
        if definition:
            yield f"          <def>{escape(definition)}</def>"
        for (spelling, language, grammar), row in translations.items():
            score = confidence_text(row.confidence)
            parts = f"<quote>{escape(spelling)}</quote>{grammar}" + (score and f'<note type="score">{score}</note>')
            yield f'          <cit type="trans" xml:lang="{tags[language]}">{parts}</cit>'
        yield "        </sense>"
    yield "      </entry>"


def _form(word: Word) -> _Form:
    grammar = word.pos and f"<pos>{escape(POS_LABELS.get(word.pos, word.pos))}</pos>"
    grammar += "".join(f"<gen>{_GENDER_LABELS[gender]}</gen>" for gender in noun_genders(word.tags))
    return word.spelling, word.language, grammar and f"<gramGrp>{grammar}</gramGrp>"
