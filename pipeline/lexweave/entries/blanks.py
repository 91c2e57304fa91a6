"""Drafts a blank row for each sense or headword that may get no translation, with the reason."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import distinct, pair_keys, probability, ranges, run_starts, split_keys
from lexweave.candidates.crowded import CROWD
from lexweave.compiled import Array
from lexweave.decision.decide import Decided
from lexweave.dictionary.entries import BLANK, entries_table
from lexweave.dictionary.reasons import (
    BY_FILTER,
    BY_VERDICT,
    CROWDED,
    DOUBTFUL,
    LABEL,
    NO_WORDS,
    OTHER_CLASS,
    UNBRIDGED,
    UNKNOWN,
)
from lexweave.entries.parts_of_speech import first_pos
from lexweave.graph.model import Graph, with_kinds
from lexweave.graph.view import View
from lexweave.graph.words import spellings_of
from lexweave.text.columns import filled_columns, joined_runs, named, ordered_by, take, to_numpy

WORTH_A_VERDICT = 0.1  # the confidence from which a candidate counts as doubtful, however distant its paths
LONGEST_LISTED = 2  # words; no further dictionary is likely to list a longer gloss

_REASONS = (UNKNOWN, UNBRIDGED, OTHER_CLASS, CROWDED, DOUBTFUL, BY_VERDICT, BY_FILTER, LABEL, NO_WORDS)


def blank_rows(view: View, reasons: Array, senses: pa.Table, answered: pa.ChunkedArray) -> pa.Table:
    """Return a row for each of the lexicons' `senses`, and for each other headword that is not `answered`."""
    graph, reasons = view.graph, reasons.copy()
    unlinked = np.flatnonzero(view.degree[graph.own_senses] == 0)
    glosses = take(senses["gloss"], unlinked).to_pylist()
    reasons[graph.own_senses[unlinked]] = [
        _REASONS.index(LABEL if any(map(str.isalnum, g)) else NO_WORDS) for g in glosses
    ]
    words = np.setdiff1d(view.present(view.source), graph.own_senses, assume_unique=True)
    words = words[~to_numpy(pc.is_in(spellings_of(graph, words), answered.unique()))]
    words, bits = _by_part_of_speech(graph, words)
    others = {"source": spellings_of(graph, words), "source_pos": first_pos(bits), "gloss": _glosses(view, words, bits)}
    parts = (filled_columns(senses), graph.own_senses), (others, words)
    fixed = {"source_lang": graph.languages[view.source.language], "target_lang": graph.languages[view.target.language]}
    fixed |= {"status": BLANK, "target": "", "target_pos": ""}
    return pa.concat_tables(
        entries_table(
            columns
            | {name: named([value], np.zeros(len(own), np.int8)) for name, value in fixed.items()}
            | {"reason": named(_REASONS, reasons[own])},
            len(own),
        )
        for columns, own in parts
    )


def advice(view: View, reasons: Array) -> str:
    """Return which further dictionary would reach most of the words that none leads from, or ""."""
    graph, links = view.graph, view.graph.links
    words = view.present(view.source)
    words = words[reasons[words] <= _REASONS.index(UNBRIDGED)]
    row, link = ranges(links.indptr[words], links.indptr[words + 1])
    is_short = graph.shapes.parts[links.indices[link]] <= LONGEST_LISTED
    counts = np.bincount(split_keys(distinct(pair_keys(row, graph.words.language[links.indices[link]])[is_short]))[1])
    if not len(counts):
        return ""
    best, target = graph.languages[counts.argmax()], graph.languages[view.target.language]
    kind = "Another" if {best, target} in map(set, graph.language_pairs()) else "A direct"
    return f"{kind} {best}-{target} dictionary would help most: it could reach up to {counts.max():,} of them."


def reasons_of(view: View, decided: Decided) -> Array:
    """Return, for each word, why it would have no translation: an index into _REASONS."""
    links, language, source, target = view.graph.links, view.graph.words.language, view.source, view.target
    own, other = (slice(links.indptr[side.start], links.indptr[side.stop]) for side in (source, target))
    word = np.repeat(np.arange(source.start, source.stop), view.degree[source.start : source.stop])
    pivot, classes = links.indices[own], np.zeros(len(language), np.int64)  # of the target words that each leads to
    np.bitwise_or.at(classes, links.indices[other], np.where(links.pos[other], links.pos[other], -1))
    # A row is sorted by language, so its two ends show whether it has any other than the source language.
    ends = language[links.indices[np.stack([links.indptr[pivot], links.indptr[pivot + 1] - 1])]]
    reasons, has_candidate = np.zeros(len(language), np.int8), np.zeros(len(language), np.bool_)
    has_candidate[decided.source] = True
    is_bridged, is_lost = classes[pivot] != 0, ~has_candidate[word]
    fits = is_bridged & ((links.pos[own] == 0) | (links.pos[own] & classes[pivot] != 0))
    reasons[word[(ends != source.language).any(0)]] = _REASONS.index(UNBRIDGED)
    reasons[word[is_bridged]] = _REASONS.index(OTHER_CLASS)
    reasons[word[fits]] = _REASONS.index(DOUBTFUL)
    reasons[word[fits & is_lost & (view.degree[pivot] >= CROWD)]] = _REASONS.index(CROWDED)
    reasons[decided.source[probability(decided.log_odds) >= WORTH_A_VERDICT]] = _REASONS.index(DOUBTFUL)
    reasons[decided.source[decided.clamp < 0]] = _REASONS.index(BY_VERDICT)
    reasons[decided.source[decided.kept]] = _REASONS.index(BY_FILTER)
    return reasons


def _by_part_of_speech(graph: Graph, words: Array) -> tuple[Array, Array]:
    """Return each word once for each of its parts of speech, and sets whose first member that is."""
    bits = graph.words.pos[words]
    found = [(words, bits)]
    while (bits := bits & (bits - 1)).any():
        found.append((words[bits != 0], bits[bits != 0]))
    words, bits = map(np.concatenate, zip(*found, strict=True))
    return words, bits & -bits


def _glosses(view: View, words: Array, bits: Array) -> pa.Array:
    """Return each word's translations in its part of speech, with a slash between those of two languages."""
    graph, links = view.graph, view.graph.links
    row, link = ranges(links.indptr[words], links.indptr[words + 1])
    fits = with_kinds(links.pos[link]) & bits[row] != 0
    wanted = fits | (np.bincount(row, fits, len(words)) == 0)[row]
    row, other = row[wanted], links.indices[link[wanted]]
    order = ordered_by(row, graph.words.spelling[other])
    row, other = row[order], other[order]
    is_first = run_starts(row) | run_starts(graph.words.language[other])
    return joined_runs(joined_runs(spellings_of(graph, other), is_first, "; "), run_starts(row)[is_first], " / ")
