"""How much a file may ask of a reader. Each limit lies well above what real dictionaries need."""

from pathlib import Path

from lexweave.errors import InputError

MEGABYTE = 1 << 20

MAX_CELL = 10_000  # characters in a word or in one of its details
MAX_FORMS = 1_000  # characters of a word's inflected forms that are kept; each of its pairs repeats them
MAX_TABLE_LINE = MEGABYTE
MAX_COLUMNS = 16_384  # as in Excel
MAX_JSON_LINE = 16 * MEGABYTE
MAX_TERM_BANK = 256 * MEGABYTE  # one file of a Yomitan dictionary, which is loaded whole
MAX_SKIPPED = 1_000_000
MAX_COMBINATIONS = 5_000_000  # pairs made from words that share a row or a meaning, beyond one for each word
MAX_SHEET_CELLS = 21_000_000  # from A1 to the last row and column that hold anything
MAX_SHEET_TEXT = 400 * MEGABYTE
MAX_METADATA = 16 * MEGABYTE

# A compressed file may grow to the larger of these. Dictionaries grow 3 to 30 times.
FREE_EXPANSION = 8 * MEGABYTE
MAX_EXPANSION_RATIO = 200

# Paradigms and lists of headwords multiply text. In these units, real dictionaries cost under 10 for each byte.
FREE_YIELD = 40_000_000
MAX_YIELD_RATIO = 20
PAIR_COST = 100  # what a pair takes beyond its text


def expansion_limit(packed_size: int) -> int:
    return max(FREE_EXPANSION, MAX_EXPANSION_RATIO * packed_size)


class Allowance:
    """How much text may yet be built from the part of a file that has been read."""

    def __init__(self, path: Path) -> None:
        self._path, self._left = path, FREE_YIELD

    def earn(self, size: int) -> None:
        self._left += MAX_YIELD_RATIO * size

    def spend(self, characters: int, line: int) -> None:
        self._left -= characters
        if self._left < 0:
            problem = (
                f"its paradigms or headwords multiply to over {MAX_YIELD_RATIO} times the file's size, which is the "
                "limit; remove the entries that generate so many pairs, or keep fewer languages with --languages"
            )
            raise InputError(self._path, problem, line)
