"""JMdict, the Japanese dictionary of the Electronic Dictionary Research and Development Group."""

import re
from collections.abc import Iterator
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import Grammar, described_class, joined_labels
from lexweave.dictionary.symbols import gender_symbol
from lexweave.formats.collect import Collector
from lexweave.formats.printed import listed_words
from lexweave.formats.senses import Sense, SenseCollector, Translation
from lexweave.formats.xml.reading import LANG, Document, Element, all_text

LICENCE = "CC BY-SA 4.0"
_USUALLY_KANA = re.compile("uk|.*usually written using kana.*")
_NOT_FOR_USE = re.compile("search-only|irregular|out-?dated")


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("JMdict",))
    senses = SenseCollector(Collector(path, options, "jmdict"), document.allowance)
    for entry in document.records("entry"):
        found = list(_senses(entry, senses))
        if any(sense.headwords for sense in found):
            senses.add_entry(found)
        else:
            senses.collector.skip(entry.sourceline, "no-translation", entry.findtext("ent_seq", ""))
    return senses.finish("JMdict (EDRDG)", LICENCE)


def _spellings(entry: Element, element: str, text: str, remark: str) -> list[str]:
    forms = [
        (form.findtext(text, ""), " ".join(map(all_text, form.iter(remark)))) for form in entry.iterchildren(element)
    ]
    return [word for word, remarks in forms if not _NOT_FOR_USE.search(remarks)] or [word for word, _ in forms[:1]]


def _senses(entry: Element, collector: SenseCollector) -> Iterator[Sense]:
    """Yield an entry's senses. A part of speech holds until the next.

    The headwords are the written forms, with the readings where there is none or the word is usually written in kana.
    """
    written, readings = _spellings(entry, "k_ele", "keb", "ke_inf"), _spellings(entry, "r_ele", "reb", "re_inf")
    identifier, pos = entry.findtext("ent_seq"), ""
    for sense in entry.iterchildren("sense"):
        if (stated := sense.findtext("pos")) is not None:
            pos = described_class(stated)
        collector.allowance.spend(len(written) + len(readings), sense.sourceline)
        labels = [all_text(label) for label in sense.iterchildren("field", "misc", "dial")]
        spoken = _allowed(readings, sense, "stagr")
        in_kana = not written or any(map(_USUALLY_KANA.fullmatch, labels))
        spellings = _allowed(written, sense, "stagk") + spoken * in_kana
        translations: list[Translation] = []
        explanations = []
        for gloss in sense.iterchildren("gloss"):
            language, kind, gender = gloss.get(LANG, "eng"), gloss.get("g_type"), gloss.get("g_gend")
            if kind == "expl":
                explanations.append(all_text(gloss))
            elif kind != "lit":
                for word, own in listed_words(all_text(gloss), collector.collector.options.split_on, language, pos):
                    own = own._replace(gender=gender_symbol(gender)) if gender else own
                    translations.append((gloss.sourceline, word, language, own, None))
        grammar = Grammar(pos, "", joined_labels(label for label in labels if not _USUALLY_KANA.fullmatch(label)))
        headwords = [(word, "jpn", identifier) for word in spellings]
        wanted = [translation for translation in translations if collector.wanted.may_pair(translation[2])]
        if translations:
            sound = "; ".join(spoken) if written else None
            yield Sense(headwords, grammar, wanted, definition="; ".join(explanations), pronunciation=sound)


def _allowed(forms: list[str], sense: Element, restriction: str) -> list[str]:
    only = set(map(all_text, sense.iterchildren(restriction)))
    return [form for form in forms if form in only or not only]
