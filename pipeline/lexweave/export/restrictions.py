"""Finds what the inputs' one-way and weighted entries (Apertium's `r` and `w`) say about pairs inferred from them."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.directions import weight_in
from lexweave.export.occurrences import Spelling
from lexweave.text.columns import from_numpy, string, strings, to_numpy

_TO_PIVOT, _FROM_PIVOT = 1, 2
Ways = dict[Spelling, int]  # the directions in which a word translates with each of its pivots


def against_the_inputs(pairs: pa.Table, inputs: pa.Table) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark for each direction the pairs that have pivots, but none by which the inputs translate that way."""
    barred = np.zeros((2, len(pairs)), np.bool_)
    defaults = _defaults(inputs, "source", "RL"), _defaults(inputs, "target", "LR")
    if len(pairs) and not np.all(defaults):
        sources, targets = (_ways(inputs, pairs[f"{side}_lang"][0].as_py(), *defaults) for side in ("source", "target"))
        for row, (source, target) in enumerate(
            zip(pairs["source"].to_pylist(), pairs["target"].to_pylist(), strict=True)
        ):
            own, other = sources[source], targets[target]
            if pivots := own.keys() & other.keys():
                barred[0, row] = not any(own[pivot] & _TO_PIVOT and other[pivot] & _FROM_PIVOT for pivot in pivots)
                barred[1, row] = not any(own[pivot] & _FROM_PIVOT and other[pivot] & _TO_PIVOT for pivot in pivots)
    return barred[0], barred[1]


def _defaults(inputs: pa.Table, side: str, opposite: str) -> NDArray[np.bool_]:
    """Mark the rows that translate their word on `side`: not those of the `opposite` direction, nor the outweighed."""
    allowed: NDArray[np.bool_] = ~to_numpy(pc.is_in(inputs["direction"], strings([opposite, "neither"])))
    if inputs["weight"].null_count < len(inputs):
        rows = np.flatnonzero(allowed & to_numpy(pc.is_valid(inputs["direction"])))
        key = inputs.select(["source_lang", "target_lang", side, f"{side}_pos"]).take(from_numpy(rows))
        words = list(zip(*(column.to_pylist() for column in key.columns), strict=True))
        weights = list(map(weight_in, inputs["weight"].take(from_numpy(rows)).to_pylist()))
        lowest: dict[tuple[str, ...], float] = {}
        for word, weight in zip(words, weights, strict=True):
            lowest[word] = min(weight, lowest.get(word, weight))
        allowed[rows] = [weight == lowest[word] for word, weight in zip(words, weights, strict=True)]
    return allowed


def _ways(inputs: pa.Table, language: str, forward: NDArray[np.bool_], backward: NDArray[np.bool_]) -> dict[str, Ways]:
    found: dict[str, Ways] = defaultdict(lambda: defaultdict(int))
    for side, other, to, back in (("source", "target", forward, backward), ("target", "source", backward, forward)):
        rows = inputs.select([side, f"{other}_lang", other])
        rows = rows.append_column("ways", from_numpy(_TO_PIVOT * to + _FROM_PIVOT * back))
        rows = rows.filter(pc.equal(inputs[f"{side}_lang"], string(language)))
        for word, pivot_language, pivot, ways in zip(*(column.to_pylist() for column in rows.columns), strict=True):
            found[word][pivot_language, pivot] |= ways
    return found
