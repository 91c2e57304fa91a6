"""Says which headwords got no translation, why, and what would help."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import probability
from lexweave.compiled import Array
from lexweave.decision.decide import Decided
from lexweave.formats.tables.tsv import write_rows
from lexweave.glosses.items import gloss_items
from lexweave.graph.view import View
from lexweave.graph.words import spellings_of
from lexweave.text.columns import from_numpy, string, strings, to_numpy
from lexweave.text.pos import word_class
from lexweave.text.spreadsheets import protected

SUFFIX = ".untranslated.tsv"
COLUMNS = ("headword", "pos", "gloss", "reason", "guess", "confidence", "other_guesses")
GUESSES = 4
CLASSES_SHOWN = 5
FAINT = 0.01  # the confidence below which a candidate is no guess
MAX_LISTED = 2  # words; no further dictionary is likely to list a longer gloss

FILTERED = "left out by a filter"
REJECTED = "rejected by a verdict"
DOUBTFUL = "below the threshold"
UNBRIDGED = "no dictionary translates the gloss into the target language"
UNKNOWN = "the gloss is in no other dictionary"
LABEL = "the gloss is a grammatical label"
NO_WORDS = "the gloss has no words"


class Untranslated(NamedTuple):
    rows: pa.Table  # COLUMNS, as text: one row for each headword and part of speech
    coverage: dict[str, list[int]]  # for each word class, the headwords that have a translation, and all of them
    advice: str  # which further dictionary would help most, or ""


def untranslated(
    view: View, decided: Decided, inferred: pa.Table, inputs: Sequence[pa.Table], flipped: bool
) -> Untranslated:
    """`inputs` are the dictionaries as they were written. `flipped` takes the view's target side for the headwords."""
    if flipped:
        view, decided = view.flipped(), decided._replace(source=decided.target, target=decided.source)
    graph, rows = view.graph, _headword_rows(inputs, view.graph.languages[view.source.language])
    answered = pa.chunked_array([*inferred["source"].chunks, spellings_of(graph, view.listed()[0])], pa.string())
    spellings = spellings_of(graph, np.arange(view.source.start, view.source.stop))
    # What is not in the graph is a headword with a label for its gloss, or else is itself a gloss that was taken apart.
    kept = to_numpy(pc.is_in(rows["headword"], spellings)).copy()
    kept[~kept] = [not gloss_items(gloss, ()) for gloss in rows["gloss"].filter(from_numpy(~kept)).to_pylist()]
    rows = rows.filter(from_numpy(kept))
    left = rows.filter(pc.invert(pc.is_in(rows["headword"], answered.unique())))
    glosses = _glosses(left)
    number = {spelling: word for word, spelling in enumerate(spellings.to_pylist(), view.source.start)}
    reasons, guesses = _reasons(view, decided), _guesses(view, decided)
    found = []
    for (headword, pos), gloss in sorted(glosses.items()):
        word = number.get(headword)
        reason = reasons[word] if word is not None else LABEL if any(map(str.isalnum, gloss)) else NO_WORDS
        (guess, confidence), *others = guesses.get(word) or [("", "")]
        found.append((headword, pos, gloss, reason, guess, confidence, "; ".join(other for other, _ in others)))
    table = pa.table({name: strings([row[place] for row in found]) for place, name in enumerate(COLUMNS)})
    unreached = {row[0] for row in found if row[3] in (UNBRIDGED, UNKNOWN)}
    return Untranslated(table, _coverage(rows, left), _advice(view, left, unreached))


def glosses_of(inputs: Sequence[pa.Table], language: str, words: pa.Array) -> dict[tuple[str, str], str]:
    """What the inputs say of these headwords, by spelling and part of speech."""
    rows = _headword_rows(inputs, language)
    return _glosses(rows.filter(pc.is_in(rows["headword"], words)))


def write_untranslated(rows: pa.Table, path: Path) -> None:
    """For a spreadsheet, where a cell must not be run as a formula."""
    cells = {name: strings(list(map(protected, rows[name].to_pylist()))) for name in COLUMNS}
    write_rows(pa.table(cells), path, header=True)


def coverage_lines(result: Untranslated, file_name: str) -> Iterator[str]:
    def share(translated: int, total: int) -> str:
        return f"{translated:,} of {total:,} ({100 * translated // max(total, 1)}%)"

    counts = result.coverage
    yield f"Headwords with a translation: {share(*(sum(pair[side] for pair in counts.values()) for side in (0, 1)))}"
    if len(largest := list(counts.items())[:CLASSES_SHOWN]) > 1:
        yield "  " + ", ".join(f"{pos or 'no part of speech'} {share(*pair)}" for pos, pair in largest)
    if len(result.rows):
        yield f"  The rest are in {file_name}, each with the reason and any guess."
    if result.advice:
        yield f"  {result.advice}"


def _headword_rows(inputs: Sequence[pa.Table], language: str) -> pa.Table:
    """The inputs' rows that have a word of the language, on either side."""
    parts = [
        entries.select([side, f"{side}_pos", other, f"{other}_lang"])
        .filter(pc.equal(entries[f"{side}_lang"], string(language)))
        .rename_columns(["headword", "pos", "gloss", "language"])
        for entries in inputs
        for side, other in (("source", "target"), ("target", "source"))
    ]
    return pa.concat_tables(parts)


def _cells(rows: pa.Table) -> Iterator[tuple[Any, ...]]:
    return zip(*(column.to_pylist() for column in rows.columns), strict=True)


def _glosses(rows: pa.Table) -> dict[tuple[str, str], str]:
    found: dict[tuple[str, str], dict[str, dict[str, None]]] = defaultdict(dict)
    for headword, pos, gloss, language in _cells(rows):
        found[headword, pos].setdefault(language, {})[gloss] = None
    return {key: " / ".join("; ".join(own[code]) for code in sorted(own)) for key, own in found.items()}


def _coverage(rows: pa.Table, left: pa.Table) -> dict[str, list[int]]:
    """By word class, the largest first. `left` are the rows of the untranslated headwords."""

    def headwords(table: pa.Table) -> Counter[str]:
        labels = table["pos"].unique()
        classes = strings(list(map(word_class, labels.to_pylist()))).take(pc.index_in(table["pos"], labels))
        tagged = pc.binary_join_element_wise(classes, table["headword"], string("\t")).unique()
        return Counter(text.partition("\t")[0] for text in tagged.to_pylist())

    totals, missing = headwords(rows), headwords(left)
    return {pos: [totals[pos] - missing[pos], totals[pos]] for pos in sorted(totals, key=lambda p: (-totals[p], p))}


def _reasons(view: View, decided: Decided) -> Array:
    """For each word of the graph, why it would have no translation."""
    links, language = view.graph.links, view.graph.words.language

    def is_linked_to(words: Array) -> Array:
        result: Array = np.diff(np.append(0, np.cumsum(words[links.indices]))[links.indptr]) > 0
        return result

    reasons = np.full(len(language), UNKNOWN, object)
    reasons[is_linked_to(is_linked_to(language != view.source.language))] = UNBRIDGED
    reasons[is_linked_to(is_linked_to(language == view.target.language))] = DOUBTFUL
    reasons[decided.source[decided.clamp < 0]] = REJECTED
    reasons[decided.source[decided.kept]] = FILTERED
    return reasons


def _guesses(view: View, decided: Decided) -> dict[int | None, list[tuple[str, str]]]:
    """The best candidates of the words for which none was kept, each with its confidence."""
    confidence = probability(decided.log_odds.astype(float))
    rows = np.flatnonzero(
        (decided.clamp == 0) & (confidence >= FAINT) & ~np.isin(decided.source, decided.source[decided.kept])
    )
    spellings = spellings_of(view.graph, decided.target[rows]).to_pylist()
    guesses: dict[int | None, list[tuple[str, str]]] = defaultdict(list)
    for doubt, spelling, word in sorted(zip(-confidence[rows], spellings, decided.source[rows].tolist(), strict=True)):
        if len(guesses[word]) < GUESSES:
            guesses[word].append((spelling, f"{-doubt:.3f}"))
    return guesses


def _advice(view: View, rows: pa.Table, unreached: set[str]) -> str:
    """Counts, for each gloss language, the headwords whose gloss a dictionary from it might list."""
    short = {
        (language, headword)
        for headword, _, gloss, language in _cells(rows)
        if headword in unreached and _is_short(gloss)
    }
    counts = Counter(language for language, _ in short)
    if not counts:
        return ""
    best, target = min(counts, key=lambda code: (-counts[code], code)), view.graph.languages[view.target.language]
    kind = "Another" if {best, target} in map(set, view.graph.language_pairs()) else "One"
    return f"{kind} {best}-{target} dictionary would help most: it could reach up to {counts[best]:,} of them."


def _is_short(gloss: str) -> bool:
    return gloss.count(" ") < MAX_LISTED or any(item.count(" ") < MAX_LISTED for item in gloss_items(gloss, ()))
