"""How much a file may ask of a reader. Each limit lies well above what real dictionaries need."""

MEGABYTE = 1 << 20

MAX_CELL = 10_000  # characters in a word or in one of its details
MAX_TABLE_LINE = MEGABYTE
MAX_COLUMNS = 16_384  # as in Excel
MAX_JSON_LINE = 16 * MEGABYTE
MAX_SKIPPED = 1_000_000
MAX_COMBINATIONS = 5_000_000  # pairs made from words that share a row or a meaning, beyond one for each word
MAX_SHEET_CELLS = 21_000_000  # from A1 to the last row and column that hold anything
MAX_SHEET_TEXT = 400 * MEGABYTE
MAX_METADATA = 16 * MEGABYTE

# A compressed file may grow to the larger of these. Dictionaries grow 3 to 30 times.
FREE_EXPANSION = 8 * MEGABYTE
MAX_EXPANSION_RATIO = 200


def expansion_limit(packed_size: int) -> int:
    return max(FREE_EXPANSION, MAX_EXPANSION_RATIO * packed_size)
