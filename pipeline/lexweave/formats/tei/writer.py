"""Writes TEI that validates against FreeDict's schema, in the order and with the header that its tools expect."""

from collections.abc import Iterator
from pathlib import Path

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.formats.imprint import Imprint, imprint_of
from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.licences import Terms
from lexweave.formats.values import POS_LABELS, Row, Word, confidence_text, items_in, rows_of
from lexweave.formats.xml.writing import attributes, escape, write_xml

_GENDER_LABELS = {"masculine": "masc", "feminine": "fem", "neuter": "neut", "common": "common"}

_Form = tuple[str, str, str]  # spelling, language, grammar as markup
_Senses = dict[tuple[str | None, str | None], dict[_Form, Row]]  # by number and definition


def write(dictionary: Dictionary, path: Path) -> None:
    entries: dict[tuple[_Form, str | None, str | None], _Senses] = {}
    for row in rows_of(dictionary):
        senses = entries.setdefault((_form(row.source), row.source_id, row.homonym), {})
        senses.setdefault((row.sense, row.definition), {}).setdefault(_form(row.target), row)
    tags = LanguageTags(dictionary.language_names)
    body = (line for (headword, *_), senses in entries.items() for line in _entry(headword, senses, tags))
    header = _header(imprint_of(dictionary), len(entries))
    write_xml(path, _document(header, body if entries else iter(["      <p/>"])))


def _document(header: Iterator[str], body: Iterator[str]) -> Iterator[str]:
    yield '<TEI xmlns="http://www.tei-c.org/ns/1.0">'
    yield from header
    yield from ("  <text>", "    <body>")
    yield from body
    yield from ("    </body>", "  </text>", "</TEI>")


def _header(imprint: Imprint, headwords: int) -> Iterator[str]:
    name = escape(imprint.maintainer)
    maintainer = name and f"<respStmt><resp>Maintainer</resp><name>{name}</name></respStmt>"
    yield f"""\
  <teiHeader xml:lang="en">
    <fileDesc>
      <titleStmt><title>{escape(imprint.title)}</title>{maintainer}</titleStmt>
      <editionStmt><edition>{escape(imprint.edition)}</edition></editionStmt>
      <extent>{headwords} headwords</extent>
      <publicationStmt>
        {_availability(imprint.terms)}{imprint.date and f"<date>{imprint.date}</date>"}
      </publicationStmt>
      <sourceDesc xml:id="sources">
        <p>Written by lexweave{" from these dictionaries:" if imprint.credits else "."}</p>"""
    for title, licence in imprint.credits:
        yield f"        <p><title>{escape(title)}</title> (licence: {escape(licence or 'not stated')})</p>"
    yield from ("      </sourceDesc>", "    </fileDesc>", "  </teiHeader>")


def _availability(terms: Terms) -> str:
    """Return the terms with the link that FreeDict's schema demands: to the licence, or else to the sources."""
    link = f'<ref target="{terms.url or "#sources"}">{escape(terms.licence or terms.statement)}</ref>'
    status = "restricted" if terms.forbidden or "-NC" in terms.licence else "free" if terms.url else "unknown"
    return f'<availability status="{status}"><p>{"Licence: " * bool(terms.licence)}{link}</p></availability>'


def _entry(headword: _Form, senses: _Senses, tags: LanguageTags) -> Iterator[str]:
    spelling, language, grammar = headword
    rows = [next(iter(translations.values())) for translations in senses.values()]
    sounds = _each("pron", *(row.source_pronunciation for row in rows))
    forms = _each("orth", *(row.source_inflections for row in rows))
    inner = f"<orth>{escape(spelling)}</orth>{sounds}" + (forms and f'<form type="infl">{forms}</form>')
    yield "      <entry>"
    yield f'        <form xml:lang="{tags[language]}">{inner}</form>{grammar}'
    for first, translations in zip(rows, senses.values(), strict=True):
        yield f"        <sense{attributes({'n': first.sense and first.sense.replace(' ', '_')})}>"
        if first.cue and not first.definition:
            yield f'          <usg type="hint">{escape(first.cue)}</usg>'
        for (spelling, language, grammar), row in translations.items():
            parts = f"<quote>{escape(spelling)}</quote>{_each('pron', row.target_pronunciation)}{grammar}"
            if score := confidence_text(row.confidence):  # FreeDict's tools break the line after any note but a hint
                parts += f'<note type="hint"><note type="score">{score}</note></note>'
            yield f'          <cit type="trans" xml:lang="{tags[language]}">{parts}</cit>'
        if first.definition:  # and would run a definition into the translation that follows it
            yield f"          <def>{escape(first.definition)}</def>"
        yield "        </sense>"
    yield "      </entry>"


def _each(element: str, *cells: str | None) -> str:
    """Return an element for each different item of the cells."""
    items = dict.fromkeys(item for cell in cells for item in items_in(cell))
    return "".join(f"<{element}>{escape(item)}</{element}>" for item in items)


def _form(word: Word) -> _Form:
    grammar = word.pos and f"<pos>{escape(POS_LABELS.get(word.pos, word.pos))}</pos>"
    grammar += "".join(f"<gen>{_GENDER_LABELS[gender]}</gen>" for gender in noun_genders(word.tags))
    return word.spelling, word.language, grammar and f"<gramGrp>{grammar}</gramGrp>"
