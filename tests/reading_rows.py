"""A few entries as the entries stage gives them to the formats for reading."""

from pyarrow import Table

from lexweave.dictionary.entries import ENTRIES_SCHEMA
from lexweave.dictionary.model import Credit, Dictionary
from xml_dictionaries import pair

WIKDICT = Credit("spa-deu.tsv", "Creative Commons Attribution-ShareAlike 3.0 Unported")


def row(source, target, pos="noun", languages=("spa", "fra"), sense="1", **details):
    status = "blank" if not target else "kept" if "confidence" in details else "listed"
    return pair(source, target, pos, languages, sense=sense, **{"status": status, **details})


def entries(*rows, **imprint):
    return Dictionary(Table.from_pylist(list(rows), schema=ENTRIES_SCHEMA), (WIKDICT,), **imprint)


VINO = {"source_tags": "n.m", "source_pronunciation": "ˈbi.no"}
SPANISH = entries(
    row("banco", "banque", definition="para dinero", confidence=0.9991, target_tags="n.f", target_pronunciation="bɑ̃k"),
    row("banco", "banc", sense="2", cue="asiento", confidence=0.8),
    row("banco", "siège", sense="2", cue="asiento", confidence=0.5),
    row("llama", "flamme", homonym="1", status="accepted", confidence=1.0),
    row("llama", "", sense="2", homonym="2", gloss="llama, alpaca"),
    row("ojalá", "pourvu", "adverb", pos_guessed=True, confidence=0.9),
    row("ir", "aller", "verb", source_inflections="fue; voy"),
    row("ser", "être", "verb", source_inflections="fue; soy"),
    row("venir", "venir", "verb", source_inflections="vino"),
    row("vino", "vin", **VINO),
    title="Mi diccionario",
    maintainer="The dictionary group",
    edition="1.0",
    date="2026-03-01",
)
