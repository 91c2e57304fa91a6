"""When two spellings are the same word. Case and accents always count: año is not ano, Polish is not polish."""

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.text.columns import single, strings

# Invisible marks that editors leave round a word. Inside one they may be spelling.
_PADDING = " \u200b\u200c\u2060"
# The soft hyphen, the byte order mark and the marks of direction, which never are.
_INVISIBLE = "\xad\ufeff\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"

_PLAIN = str.maketrans({"\u2010": "-", "\u2011": "-", "ĳ": "ij", "Ĳ": "IJ", **dict.fromkeys(_INVISIBLE, "")})

# Characters that `normalise` never changes, whatever stands beside them: the common letters of the common scripts.
_STABLE = (
    r"\x20-\x7e\xa1-\xac\xae-\x{131}\x{134}-\x{2ff}"
    r"\x{388}-\x{482}\x{48a}-\x{556}\x{561}-\x{587}\x{5d0}-\x{5ea}\x{621}-\x{64a}"
    r"\x{10d0}-\x{10fa}\x{1e00}-\x{1eff}\x{2019}\x{3041}-\x{3096}\x{30a1}-\x{30ff}\x{4e00}-\x{9fff}\x{ac00}-\x{d7a3}"
)
_MAY_CHANGE = f"[^{_STABLE}]|^ | $|  "


def normalise(text: str) -> str:
    """Return the text in NFC, with plain hyphens, ij in two letters, single plain spaces and no padding."""
    if text.isascii():
        return " ".join(text.split())
    text = text.translate(_PLAIN)
    return unicodedata.normalize("NFC", " ".join(text.split()).strip(_PADDING))


def normalise_column(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Return each string as `normalise` leaves it. Nulls stay null.

    Arrow only picks out the strings that may change. Python's tables then decide, so that a word that the user types
    and a word in a file cannot be normalised by two versions of Unicode.
    """

    column = single(column)
    doubtful = pc.match_substring_regex(column, _MAY_CHANGE)
    if not doubtful.true_count:
        return column
    mended = strings([normalise(text) for text in column.filter(doubtful).to_pylist()])
    return pc.replace_with_mask(column, doubtful, mended)
