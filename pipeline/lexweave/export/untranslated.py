"""Says which headwords got no translation, why, and what would help."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import probability, run_starts
from lexweave.candidates.crowded import CROWD
from lexweave.compiled import Array
from lexweave.decision.decide import Decided
from lexweave.formats.tables.tsv import write_rows
from lexweave.glosses.items import gloss_items
from lexweave.graph.view import View
from lexweave.graph.words import spellings_of
from lexweave.text.columns import from_numpy, string, strings, to_numpy
from lexweave.text.pos import word_class
from lexweave.text.spreadsheets import protected_column

SUFFIX = ".untranslated.tsv"
COLUMNS = ("headword", "pos", "gloss", "reason", "guess", "confidence", "other_guesses")
GUESSES = 4
CLASSES_SHOWN = 5
FAINT = 0.05  # the confidence below which a candidate is no guess
PLAUSIBLE = 0.1  # and from which it deserves a verdict, however distant its paths
MAX_LISTED = 2  # words; no further dictionary is likely to list a longer gloss

FILTERED = "left out by a filter"
REJECTED = "rejected by a verdict"
DOUBTFUL = "below the threshold"
CROWDED = "the gloss has too many translations to tell apart"
UNBRIDGED = "no dictionary translates the gloss into the target language"
UNKNOWN = "the gloss is in no other dictionary"
LABEL = "the gloss is a grammatical label"
NO_WORDS = "the gloss has no words"
# Of a word in the graph. A later one outranks an earlier.
_REASONS = (UNKNOWN, UNBRIDGED, CROWDED, DOUBTFUL, REJECTED, FILTERED)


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
    glosses = sorted(_glosses(left).items())
    place = pc.index_in(strings([headword for (headword, _), _ in glosses]), spellings)
    reasons, guesses, found = _reasons(view, decided), _guesses(view, decided), []
    for ((headword, pos), gloss), number in zip(glosses, place.to_pylist(), strict=True):
        if number is None:
            reason, guessed = LABEL if any(map(str.isalnum, gloss)) else NO_WORDS, None
        else:
            reason, guessed = _REASONS[reasons[number]], guesses.get(view.source.start + number)
        found.append((headword, pos, gloss, reason, *(guessed or ("", "", ""))))
    table = pa.table({name: strings([row[place] for row in found]) for place, name in enumerate(COLUMNS)})
    unreached = table["headword"].filter(pc.is_in(table["reason"], strings([UNBRIDGED, UNKNOWN])))
    advice = _advice(view, left.filter(pc.is_in(left["headword"], unreached)))
    return Untranslated(table, _coverage(rows, left), advice)


def glosses_of(inputs: Sequence[pa.Table], language: str, words: pa.Array) -> dict[tuple[str, str], str]:
    """What the inputs say of these headwords, by spelling and part of speech."""
    rows = _headword_rows(inputs, language)
    return _glosses(rows.filter(pc.is_in(rows["headword"], words)))


def write_untranslated(rows: pa.Table, path: Path) -> None:
    """For a spreadsheet, where a cell must not be run as a formula."""
    write_rows(pa.table({name: protected_column(rows[name]) for name in COLUMNS}), path, header=True)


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
        labels: dict[str, list[str]] = defaultdict(list)
        for label in table["pos"].unique().to_pylist():
            labels[word_class(label)].append(label)
        members = {name: table["headword"].filter(pc.is_in(table["pos"], strings(own))) for name, own in labels.items()}
        return Counter({name: len(words.unique()) for name, words in members.items()})

    totals, missing = headwords(rows), headwords(left)
    return {pos: [totals[pos] - missing[pos], totals[pos]] for pos in sorted(totals, key=lambda p: (-totals[p], p))}


def _reasons(view: View, decided: Decided) -> Array:
    """For each source word, why it would have no translation: an index into _REASONS."""
    links, language = view.graph.links, view.graph.words.language

    def is_linked_to(words: Array) -> Array:
        return np.logical_or.reduceat(np.append(words[links.indices], False), links.indptr[:-1]) & (view.degree > 0)

    reasons = is_linked_to(is_linked_to(language != view.source.language)).astype(np.int8)
    pivots = is_linked_to(language == view.target.language)
    reasons[is_linked_to(pivots)] = _REASONS.index(DOUBTFUL)
    crowded = is_linked_to(pivots & (view.degree >= CROWD))
    crowded[decided.source] = False
    reasons[crowded] = _REASONS.index(CROWDED)
    reasons[decided.source[probability(decided.log_odds) >= PLAUSIBLE]] = _REASONS.index(DOUBTFUL)
    reasons[decided.source[decided.clamp < 0]] = _REASONS.index(REJECTED)
    reasons[decided.source[decided.kept]] = _REASONS.index(FILTERED)
    return reasons[view.source.start : view.source.stop]


def _guesses(view: View, decided: Decided) -> dict[int, tuple[str, str, str]]:
    """For the words for which no candidate was kept: the best one, its confidence, and the next best."""
    confidence = probability(decided.log_odds.astype(float))
    rows = np.flatnonzero(
        (decided.clamp == 0) & (confidence >= FAINT) & ~np.isin(decided.source, decided.source[decided.kept])
    )
    rows = rows[np.lexsort((view.graph.words.spelling[decided.target[rows]], -confidence[rows], decided.source[rows]))]
    texts, words = spellings_of(view.graph, decided.target[rows]).to_pylist(), decided.source[rows].tolist()
    bounds = [*np.flatnonzero(run_starts(decided.source[rows])).tolist(), len(rows)]
    return {
        words[first]: (
            texts[first],
            f"{confidence[rows[first]]:.3f}",
            "; ".join(texts[first + 1 : min(stop, first + GUESSES)]),
        )
        for first, stop in pairwise(bounds)
    }


def _advice(view: View, unreached: pa.Table) -> str:
    """Counts, for each gloss language, the headwords whose gloss a dictionary from it might list."""
    short = {(language, headword) for headword, _, gloss, language in _cells(unreached) if _is_short(gloss)}
    counts = Counter(language for language, _ in short)
    if not counts:
        return ""
    best, target = min(counts, key=lambda code: (-counts[code], code)), view.graph.languages[view.target.language]
    kind = "Another" if {best, target} in map(set, view.graph.language_pairs()) else "A direct"
    return f"{kind} {best}-{target} dictionary would help most: it could reach up to {counts[best]:,} of them."


def _is_short(gloss: str) -> bool:
    return gloss.count(" ") < MAX_LISTED or any(item.count(" ") < MAX_LISTED for item in gloss_items(gloss, ()))
