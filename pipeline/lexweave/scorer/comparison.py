"""Features that need a first score: how each candidate stands among its words' others, and how common its words are."""

import numpy as np

from lexweave.arrays import numbered, probability
from lexweave.compiled import Array
from lexweave.evidence.features import Features, joined, packed_features
from lexweave.evidence.pool import ByWord, Named, log_scaled
from lexweave.graph.view import Pairs, Side, View
from lexweave.graph.words import spellings_of
from lexweave.text.frequencies import zipf_frequencies

Frequencies = tuple[Array | None, Array | None]  # of each candidate's two words; None for a language without any
LIKELY = 0.3  # a rival that is compared by its frequency


def frequencies_of(view: View, pairs: Pairs) -> Frequencies:
    def of(side: Side, words: Array) -> Array | None:
        distinct, place = numbered(words)
        zipf = zipf_frequencies(spellings_of(view.graph, distinct).to_pylist(), view.graph.languages[side.language])
        return None if zipf is None else zipf[place]

    return of(view.source, pairs[0]), of(view.target, pairs[1])


def comparison_features(pairs: Pairs, listing: Array, frequencies: Frequencies, first: Features) -> Features:
    chance = probability(listing)
    source, target = (
        ByWord(name, words, words - words.min(initial=2**31 - 1), chance)
        for name, words in zip(("source", "target"), pairs, strict=True)
    )
    rivals = packed_features("rivals", _rivals(source, target, listing, first))
    return joined([rivals, packed_features("word frequency", _frequency(source, target, frequencies))])


def _against_rivals(side: ByWord, values: Array) -> Array:
    """How far each value lies above the mean of its word's candidates, each weighed by its chance."""
    result: Array = values - side.total(values * side.score) / (side.total(side.score) + np.float32(1e-9))
    return result


def _rivals(source: ByWord, target: ByWord, listing: Array, first: Features) -> Named:
    yield "listing", listing / 16 + 0.5
    yield "listing_chance", source.score
    for side, other in ((source, target), (target, source)):
        yield f"{side.name}_rival_chance", side.best_rival(side.score)
        yield f"{side.name}_rival_listing", side.best_rival(np.maximum(listing / 16 + 0.5, 0))
        yield f"{side.name}_relative_chance", side.relative_score()
        yield f"{side.name}_expected_rivals", log_scaled(side.total(side.score) - side.score * 0.999, 12)
        for name in (f"{other.name}_degree", f"{other.name}_languages", "pivot_languages", f"{side.name}_pos_fit"):
            values = first.values[first.names.index(name)] / np.float32(255)
            yield (
                f"{side.name}_lead_in_{name.removeprefix(f'{other.name}_').removeprefix(f'{side.name}_')}",
                _against_rivals(side, values) + 0.5,
            )


def _frequency(source: ByWord, target: ByWord, frequencies: Frequencies) -> Named:
    """A missing frequency stands at 0, and a difference from it in the middle."""
    nothing = np.zeros(len(source.words), np.float32)
    for side, own, other in ((source, *frequencies), (target, *frequencies[::-1])):
        partner = nothing if other is None else other / 7
        yield f"{side.name}_has_frequency", nothing + (own is not None)
        yield f"{side.name}_frequency", nothing if own is None else own / 7
        yield f"{side.name}_commoner", nothing + 0.5 if own is None or other is None else (own - other) / 7 + 0.5
        yield f"{side.name}_lead_in_frequency", 1.5 * _against_rivals(side, partner) + 0.5
        yield f"{side.name}_rival_frequency", side.best_rival(partner * (side.score >= LIKELY))
