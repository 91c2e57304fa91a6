"""Computes each spelling's Shapes."""

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.graph.model import Shapes
from lexweave.text.romanised import LETTERS, SYMBOLS, Romanised

# Consonants that related languages and spelling systems often exchange. Vowels and h are left out.
SOUND_CLASSES = ("bvw", "pf", "ckqszx", "gj", "dt", "l", "r", "mn", "0123456789")
KEY_LETTERS = 10
LETTER_BITS = 6
MASK = (1 << 62) - 1


def shapes_of(romanised: Romanised) -> Shapes:
    classes = np.zeros(SYMBOLS, np.int64)
    for number, members in enumerate(SOUND_CLASSES, 1):
        classes[[LETTERS.index(letter) + 1 for letter in members]] = number
    keys = np.empty((5, len(romanised.capital)), np.int64)
    _summarise(romanised.start, romanised.letters, classes, keys)
    return Shapes(*romanised, *keys)


def select_shapes(shapes: Shapes, chosen: Array) -> Shapes:
    first = shapes.start[chosen]
    start = np.concatenate([[0], np.cumsum(shapes.start[chosen + 1] - first)])
    letters = np.empty(start[-1], np.uint8)
    _copy_letters(shapes.letters, first, start, letters)
    return Shapes(start, letters, *(column[chosen] for column in shapes[2:]))


@kernel
def _copy_letters(letters: Array, first: Array, start: Array, out: Array) -> None:
    for k in range(len(first)):
        for i in range(start[k + 1] - start[k]):
            out[start[k] + i] = letters[first[k] + i]


@kernel
def _summarise(start: Array, letters: Array, classes: Array, keys: Array) -> None:
    bigrams, prefix, suffix, skeleton, digest = keys[0], keys[1], keys[2], keys[3], keys[4]
    for k in range(len(bigrams)):
        bits = first = last = sounds = count = previous = last_sound = mixed = 0
        for i in range(start[k], start[k + 1]):
            letter = letters[i] + 0
            bits |= 1 << ((((previous * 64 + letter) * 2654435761) >> 20) & 63)
            mixed = (mixed + letter) * 6364136223846793005 & MASK
            mixed ^= mixed >> 29
            if i - start[k] < KEY_LETTERS:
                first |= letter << (LETTER_BITS * (KEY_LETTERS - 1 - (i - start[k])))
            last = last >> LETTER_BITS | letter << (LETTER_BITS * (KEY_LETTERS - 1))
            sound = classes[letter]
            if sound and sound != last_sound and count < 15:
                count += 1
                sounds |= sound << (60 - 4 * count)
            previous, last_sound = letter, sound
        bigrams[k], prefix[k], suffix[k], skeleton[k], digest[k] = bits, first, last, sounds, mixed >> 20
