"""Spellings in one small alphabet, for comparing words across languages. Never used for identity."""

import unicodedata
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from lexweave.compiled import Array, kernel

# Symbol 0 is left free to stand for "no letter".
LETTERS = " abcdefghijklmnopqrstuvwxyz0123456789"
SYMBOLS = len(LETTERS) + 1

_SYMBOL = {letter: index + 1 for index, letter in enumerate(LETTERS)} | {"-": 1, "_": 1}


class Romanised(NamedTuple):
    start: Array  # int64: spelling k is letters[start[k]:start[k + 1]]
    letters: Array  # uint8
    capital: Array  # bool: the spelling starts with a capital letter
    parts: Array  # uint8: how many blank-separated words it has


def romanise(joined: str, lengths: Array) -> Romanised:
    """Romanise non-empty spellings of these lengths that lie end to end. Case, accents and punctuation are dropped."""
    points = np.frombuffer(bytearray(joined.encode("utf-32-le")), np.int32)
    uses = np.bincount(points)
    used = np.flatnonzero(uses)
    images = [[_SYMBOL[letter] for letter in anyascii(chr(point)).lower() if letter in _SYMBOL] for point in used]
    sizes, is_capital = np.zeros(len(uses) + 1, np.int64), np.zeros(len(uses), np.bool_)
    sizes[used + 1] = [len(image) for image in images]
    is_capital[used] = [unicodedata.category(chr(point)) in ("Lu", "Lt") for point in used]
    first = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    start, letters = np.zeros_like(first), np.empty(int(sizes[1:] @ uses), np.uint8)
    parts = np.ones(len(lengths), np.uint8)
    symbols = np.array([symbol for image in images for symbol in image], np.uint8)
    _rewrite(points, first, np.cumsum(sizes), symbols, start, letters, parts)
    return Romanised(start, letters, is_capital[points[first[:-1]]], parts)


@kernel
def _rewrite(
    points: Array, first: Array, image: Array, symbols: Array, start: Array, letters: Array, parts: Array
) -> None:
    size = 0
    for k in range(len(parts)):
        for i in range(first[k], first[k + 1]):
            for j in range(image[points[i]], image[points[i] + 1]):
                letters[size] = symbols[j]
                size += 1
            if points[i] == 32 and parts[k] < 255:
                parts[k] += 1
        start[k + 1] = size
