"""Small dictionaries for the tests of the XML and RDF formats."""

from pyarrow import Table

from lexweave.dictionary.model import ENTRY_SCHEMA, Credit, Dictionary, SourceOptions
from lexweave.formats.registry import read_source

CREDITS = (Credit("Words -- & <more>", "GPL-3.0"),)


def pair(source, target, pos="noun", languages=("eng", "spa"), **details):
    sides = {"source_pos": pos, "target_pos": pos, "source_lang": languages[0], "target_lang": languages[1]}
    return {"source": source, "target": target, **sides, **details}


def table(*rows):
    return Table.from_pylist(list(rows), schema=ENTRY_SCHEMA)


def dictionary(*rows):
    return Dictionary(table(*rows), CREDITS)


def read_text(path, text, **options):
    path.write_text(text, encoding="utf-8")
    return read_source(path, SourceOptions(**options))


def columns(reading, *names):
    return [tuple(row[name] for name in ("source", "target", *names)) for row in reading.entries.to_pylist()]


def codes(reading):
    return [skip.code for skip in reading.skipped]


def dix(entries, paradigms=""):
    section = f'<section id="main" type="standard">\n{entries}</section>'
    return f"<dictionary><pardefs>{paradigms}</pardefs>\n{section}</dictionary>"


def dix_entry(left, right, attributes="", rest=""):
    """Sides are written as `take<g><b/>out</g>|vblex.sep`."""

    def side(text):
        lemma, _, tags = text.partition("|")
        return lemma + "".join(f'<s n="{tag}"/>' for tag in tags.split(".") if tag)

    return f"<e {attributes}><p><l>{side(left)}</l><r>{side(right)}</r></p>{rest}</e>\n"


def tei(entries, header=""):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>\n<text><body>{entries}</body></text></TEI>'


def cit(word, rest=""):
    return f'<cit type="trans"><quote>{word}</quote>{rest}</cit>'


def tei_entry(word, body):
    return f"<entry><form><orth>{word}</orth></form>{body}</entry>\n"


def form(language, text, element="form"):
    return f'<{element} lang="{language}"><text>{text}</text></{element}>'


def gloss(language, text):
    return form(language, text, "gloss")


def lift_entry(forms, body, attributes=""):
    return f"<entry {attributes}><lexical-unit>{forms}</lexical-unit>{body}</entry>\n"


def lift(entries):
    return f'<lift version="0.13">\n{entries}</lift>'
