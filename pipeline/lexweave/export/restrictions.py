"""What the inputs' one-way entries, such as Apertium's `r="LR"`, say about pairs that are inferred through them."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.text.columns import string

Pivot = tuple[str, str]  # language, spelling
Ways = dict[Pivot, int]  # bit 1: the word may translate to the pivot; bit 2: the pivot may translate to the word

_LEFT = {"LR": 1, "RL": 2, "neither": 0}
_RIGHT = {"LR": 2, "RL": 1, "neither": 0}


def against_the_inputs(pairs: pa.Table, inputs: pa.Table) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each direction, the pairs that have pivots, but none by which the inputs translate that way."""
    barred = np.zeros((2, len(pairs)), np.bool_)
    if len(pairs) and _LEFT.keys() & set(inputs["direction"].unique().to_pylist()):
        sources, targets = (_ways(inputs, pairs[f"{side}_lang"][0].as_py()) for side in ("source", "target"))
        for row, (source, target) in enumerate(
            zip(pairs["source"].to_pylist(), pairs["target"].to_pylist(), strict=True)
        ):
            own, other = sources[source], targets[target]
            if pivots := own.keys() & other.keys():
                barred[0, row] = not any(own[pivot] & 1 and other[pivot] & 2 for pivot in pivots)
                barred[1, row] = not any(own[pivot] & 2 and other[pivot] & 1 for pivot in pivots)
    return barred[0], barred[1]


def _ways(inputs: pa.Table, language: str) -> dict[str, Ways]:
    found: dict[str, Ways] = defaultdict(lambda: defaultdict(int))
    for side, other, bits in (("source", "target", _LEFT), ("target", "source", _RIGHT)):
        rows = inputs.select([side, f"{other}_lang", other, "direction"])
        rows = rows.filter(pc.equal(inputs[f"{side}_lang"], string(language)))
        for word, tongue, pivot, direction in zip(*(column.to_pylist() for column in rows.columns), strict=True):
            found[word][tongue, pivot] |= bits.get(direction, 3)
    return found
