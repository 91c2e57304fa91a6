"""Computes each spelling's Shapes."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from lexweave.compiled import Array, kernel
from lexweave.graph.model import Shapes, Spellings
from lexweave.graph.texts import unpacked
from lexweave.text.columns import to_numpy
from lexweave.text.romanised import LETTERS, SYMBOLS, Romanised, romanise
from lexweave.workers import Workers

# Consonants that related languages and spelling systems often exchange. Vowels and h are left out.
SOUND_CLASSES = ("bvw", "pf", "ckqszx", "gj", "dt", "l", "r", "mn", "0123456789")
KEY_LETTERS = 10
LETTER_BITS = 6
MASK = (1 << 62) - 1
BLOCK = 100_000  # spellings that are romanised at a time


class Keys(NamedTuple):
    """Numbers by which sorting brings similar spellings together, as int64."""

    prefix: Array  # the first letters
    suffix: Array  # the last letters, backwards
    skeleton: Array  # the first consonants' sound classes


def romanised_spellings(spellings: Spellings, workers: Workers) -> Romanised:
    def block(_: None, first: int) -> Romanised:
        texts = unpacked(spellings)[first : first + BLOCK]
        data = spellings.text[spellings.start[first] : spellings.start[first + len(texts)]]
        return romanise(bytes(data).decode(), to_numpy(pc.utf8_length(texts)))

    starts, *columns = zip(*workers.map(block, None, range(0, len(spellings.start) - 1, BLOCK)), strict=True)
    return Romanised(np.cumsum(np.concatenate([[0], *map(np.diff, starts)])), *map(np.concatenate, columns))


def digests_of(romanised: Romanised) -> Array:
    digest = np.empty(len(romanised.capital), np.int64)
    _digest(romanised.start, romanised.letters, digest)
    return digest


def shapes_of(romanised: Romanised, order: Array, digest: Array) -> Shapes:
    """Return the shapes of the spellings in this order, which `digest` is in already."""
    start, letters = np.zeros_like(romanised.start), np.empty_like(romanised.letters)
    bigrams = np.empty(len(order), np.int64)
    _reorder(romanised, order, start, letters, bigrams)
    return Shapes(start, letters, romanised.capital[order], romanised.parts[order], bigrams, digest)


def keys_of(shapes: Shapes, words: Array) -> Keys:
    """Return the keys of some words."""
    classes, keys = np.zeros(SYMBOLS, np.int64), np.empty((3, len(words)), np.int64)
    for number, members in enumerate(SOUND_CLASSES, 1):
        classes[[LETTERS.index(letter) + 1 for letter in members]] = number
    _summarise(shapes.start, shapes.letters, classes, words.astype(np.int32, copy=False), keys)
    return Keys(*keys)


@kernel
def _reorder(given: Romanised, order: Array, start: Array, letters: Array, bigrams: Array) -> None:
    size = 0
    for k in range(len(order)):
        bits = previous = np.int64(0)
        for i in range(given.start[order[k]], given.start[order[k] + 1]):
            letters[size] = letter = np.int64(given.letters[i])
            bits |= 1 << ((((previous * 64 + letter) * 2654435761) >> 20) & 63)
            size, previous = size + 1, letter
        start[k + 1], bigrams[k] = size, bits


@kernel
def _digest(start: Array, letters: Array, digest: Array) -> None:
    for k in range(len(digest)):
        mixed = np.int64(0)
        for i in range(start[k], start[k + 1]):
            mixed = (mixed + letters[i]) * 6364136223846793005 & MASK
            mixed ^= mixed >> 29
        digest[k] = mixed >> 20


@kernel
def _summarise(start: Array, letters: Array, classes: Array, words: Array, keys: Array) -> None:
    for k in range(len(words)):
        first = last = sounds = count = last_sound = 0
        for i in range(start[words[k] + 1] - start[words[k]]):
            letter = int(np.int64(letters[start[words[k]] + i]))
            if i < KEY_LETTERS:
                first |= letter << (LETTER_BITS * (KEY_LETTERS - 1 - i))
            last = last >> LETTER_BITS | letter << (LETTER_BITS * (KEY_LETTERS - 1))
            sound = classes[letter]
            is_new = (sound != 0) & (sound != last_sound) & (count < 15)
            count += is_new
            sounds |= sound * is_new << (60 - 4 * count)
            last_sound = sound
        keys[0, k], keys[1, k], keys[2, k] = first, last, sounds
