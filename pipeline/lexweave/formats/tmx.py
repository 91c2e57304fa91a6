"""TMX translation memories, of which the units that are terms make a dictionary."""

import re
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.formats.collect import Collector
from lexweave.formats.concepts import ConceptCollector, Term
from lexweave.formats.senses import SenseCollector
from lexweave.formats.xml.reading import LANG, Document, Element

MAX_TERM_WORDS = 6
_BLOCK = re.compile(r"(?i)</?(?:br|p|div|li|t[dhr])\b")
_SENTENCE = re.compile(r" \S+ \S*\w\w[.?!]$|[。？！]$")


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("tmx",))
    senses = SenseCollector(Collector(path, options, "tmx"), document.allowance, numbered=False)
    concepts = ConceptCollector(senses)
    for unit in document.records("{*}tu"):
        terms = [
            Term(" ".join(_text(segment).split()), variant.get(LANG) or variant.get("lang", ""))
            for variant in unit.iterchildren("{*}tuv")
            for segment in variant.iterchildren("{*}seg")
        ]
        too_long = [term.spelling.count(" ") >= MAX_TERM_WORDS for term in terms]
        if any(_SENTENCE.search(term.spelling[-200:]) for term in terms) or (terms and all(too_long)):
            senses.collector.skip(unit.sourceline, "sentence", terms[0].spelling)
        else:
            concepts.add(unit.sourceline, terms)
    return senses.finish(advice=senses.wanted.advice() or "a memory of sentences is no dictionary, so leave it out")


def _text(element: Element) -> str:
    """Return a segment's text. Every element in it but `hi` holds a formatting code of the original document."""
    inner = ((_text(child) if str(child.tag).endswith("hi") else _gap(child)) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)


def _gap(code: Element) -> str:
    """Return a space for a code that stands alone, such as a line break. Paired codes may fall inside a word."""
    is_paired = str(code.tag).endswith(("bpt", "ept", "it"))
    return "" if is_paired and not _BLOCK.search(code.text or "") else " "
