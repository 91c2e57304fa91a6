"""Computes each spelling's Shapes."""

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.graph.model import Shapes
from lexweave.text.romanised import LETTERS, SYMBOLS, Romanised

# Consonants that related languages and spelling systems often exchange. Vowels and h are left out.
SOUND_CLASSES = ("bvw", "pf", "ckqszx", "gj", "dt", "l", "r", "mn", "0123456789")
KEY_LETTERS = 10
DIGESTS = (1 << 40) - 87  # a prime


def shapes_of(romanised: Romanised) -> Shapes:
    classes = np.zeros(SYMBOLS, np.int64)
    for number, members in enumerate(SOUND_CLASSES, 1):
        classes[[LETTERS.index(letter) + 1 for letter in members]] = number
    keys = np.empty((4, len(romanised.capital)), np.int64)
    _summarise(romanised.start, romanised.letters, classes, *keys)
    return Shapes(*romanised, *keys)


@kernel
def _summarise(
    start: Array, letters: Array, classes: Array, bigrams: Array, prefix: Array, skeleton: Array, digest: Array
) -> None:
    for k in range(len(bigrams)):
        bits = first = sounds = count = previous = last_sound = mixed = 0
        for i in range(start[k], start[k + 1]):
            letter = letters[i] + 0
            bits |= 1 << ((((previous * 64 + letter) * 2654435761) >> 20) & 63)
            mixed = (mixed * 1000003 + letter) % DIGESTS
            if i - start[k] < KEY_LETTERS:
                first |= letter << (6 * (KEY_LETTERS - 1 - (i - start[k])))
            sound = classes[letter]
            if sound and sound != last_sound and count < 15:
                count += 1
                sounds |= sound << (60 - 4 * count)
            previous, last_sound = letter, sound
        bigrams[k], prefix[k], skeleton[k], digest[k] = bits, first, sounds, mixed
