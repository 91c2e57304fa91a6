"""TBX termbases, of 2008 (`martif`) and of 2019 (`tbx`), with data categories as types or as elements."""

import re
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import Grammar, joined_labels
from lexweave.dictionary.symbols import gender_symbol
from lexweave.formats.collect import Collector
from lexweave.formats.concepts import ConceptCollector, Term
from lexweave.formats.senses import SenseCollector
from lexweave.formats.xml.reading import LANG, Document, Element, all_text

_LANGUAGES = ("{*}langSet", "{*}langSec")
_TERMS = ("{*}tig", "{*}ntig", "{*}termSec")
_LABELS = ("subjectField", "geographicalUsage", "register")
_STATUSES = ("administrativeStatus", "normativeAuthorization")
_CATEGORIES = frozenset({"term", "partOfSpeech", "grammaticalGender", "definition", *_LABELS, *_STATUSES})
_NOT_FOR_USE = re.compile("deprecated|superseded|not ?recommended|obsolete|forbidden", re.IGNORECASE)


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("tbx", "martif"))
    senses = SenseCollector(Collector(path, options, "tbx"), document.allowance)
    concepts, title = ConceptCollector(senses), ""
    for record in document.records("{*}titleStmt", "{*}termEntry", "{*}conceptEntry"):
        if record.tag.endswith("titleStmt"):
            title = all_text(record.find("{*}title"))
        else:
            concepts.add(record.sourceline, _terms(record, senses.collector))
    return senses.finish(title)


def _terms(entry: Element, collector: Collector) -> list[Term]:
    """Yield the terms below an element. What a concept or a language says holds for each of its terms."""
    terms, of_concept = [], _categories(entry)
    for section in entry.iterchildren(*_LANGUAGES):
        of_language = of_concept | _categories(section)
        for group in section.iterchildren(*_TERMS):
            said = (of_language | _categories(group)).get
            if _NOT_FOR_USE.search(joined_labels(map(said, _STATUSES))):
                collector.skip(group.sourceline, "deprecated", said("term", ""))
                continue
            label = joined_labels(map(said, _LABELS))
            grammar = Grammar(said("partOfSpeech", ""), gender_symbol(said("grammaticalGender", "")), label)
            terms.append(Term(said("term", ""), section.get(LANG, ""), grammar, said("definition", "")))
    return terms


def _categories(element: Element) -> dict[str, str]:
    """Return the first text of each data category on this level."""
    found: dict[str, str] = {}
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if name.endswith("Grp"):
            found = _categories(child) | found
        elif (category := child.get("type", name)) in _CATEGORIES:
            found.setdefault(category, all_text(child).strip())
    return found
