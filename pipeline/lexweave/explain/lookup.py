"""A word's entry: the translations that the inputs give, and those that were inferred."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lexweave.dictionary.entries import BLANK, FILTERED, LISTED, TRANSLATING, Row
from lexweave.dictionary.model import SIDES
from lexweave.entries.result import VerdictsByHeadword
from lexweave.graph.words import Word, near_spellings, word_at
from lexweave.workflow.citations import Citation
from lexweave.workflow.inference import Inference


@dataclass(frozen=True)
class Translation:
    target: str
    status: str  # as in dictionary/entries.py
    pos: list[str] = field(default_factory=list)
    confidence: float | None = None
    listed_in: list[Citation] = field(default_factory=list)
    sense: int | None = None  # as in the output
    definition: str | None = None
    threshold: float | None = None
    cue: str | None = None
    origin: str | None = None


@dataclass(frozen=True)
class BlankSense:
    sense: int
    definition: str
    reason: str


@dataclass(frozen=True)
class Lookup:
    word: Word
    known: bool  # some dictionary has it
    translations: list[Translation]
    dismissed: list[Translation]  # its dropped and rejected candidates
    other_languages: list[Word]  # what the inputs give for it there
    near_spellings: list[str]  # if it has no translation
    blank_senses: list[BlankSense]  # of a lexicon


def look_up(inference: Inference, spelling: str, verdicts: VerdictsByHeadword) -> Lookup:
    """Return a headword's entry, as it stands with the verdicts."""
    graph, rows = inference.graph, inference.entry(spelling, verdicts).rows
    words, pairs = graph.find_all(inference.source_lang, spelling), pairs_in(inference, rows)
    translations = [pair for pair in pairs if pair.status in (*TRANSLATING, FILTERED)]
    given = dict.fromkeys(word_at(graph, other) for word in words for other in graph.neighbours(word))
    blanks = [row for row in rows if row["status"] == BLANK and row["lexicon"]]
    return Lookup(
        Word(inference.source_lang, spelling),
        bool(words),
        translations,
        [pair for pair in pairs if pair not in translations],
        [other for other in given if other.language != inference.target_lang],
        [] if translations else near_spellings(graph, inference.source_lang, spelling),
        [BlankSense(int(row["sense"]), row["definition"], row["reason"]) for row in blanks],
    )


def pairs_in(inference: Inference, rows: Iterable[Row]) -> list[Translation]:
    """Return an entry's pairs in its order, each once for a sense, with all its parts of speech."""
    pairs: dict[tuple[str, str | None], Translation] = {}
    for row in (row for row in rows if row["status"] != BLANK):
        is_listed = row["basis"] == LISTED
        pair = pairs.get(key := (row["target"], row["sense"])) or Translation(
            row["target"],
            row["status"],
            confidence=None if is_listed else row["confidence"],
            listed_in=_listings(inference, row) if is_listed else [],
            sense=row["sense"] and int(row["sense"]),
            **{name: row[name] for name in ("definition", "threshold", "cue", "origin")},
        )
        pair.pos.extend({row["target_pos"]} - {"", *pair.pos})
        pairs[key] = pair
    return list(pairs.values())


def _listings(inference: Inference, row: Row) -> list[Citation]:
    wanted = {(inference.source_lang, row["source"]), (inference.target_lang, row["target"])}
    given = inference.citations.rows_with(Word(inference.source_lang, row["source"]))
    found = (
        Citation(file, own["line"]) for file, _, own in given if {(own[f"{s}_lang"], own[s]) for s in SIDES} == wanted
    )
    return sorted(set(found), key=lambda citation: (citation.file, citation.line or 0))
