"""Signs that a dictionary has been misread: words that do not look like words, and articles that gave nothing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.model import SIDES, Reading
from lexweave.text.columns import single, take, to_numpy

WARNING_SHARE = 0.05  # of the pairs. Among well-read dictionaries, no sign reaches it
FEWEST = 3  # pairs with a sign, below which a small file has shown nothing
_SAMPLE = 20_000

_MARKUP = r"</?[a-z]+[ />]|&#?\w+;|\\[nt]|[{}\[\]|~_]|^/.*/$|^\d+[.)] |https?:"
_FINAL_STOP = r"\p{Ll}\p{M}*\p{Ll}\p{M}*\p{Ll}\p{M}*\p{Ll}\p{M}*\.$"
_VERY_LONG = r"(?:\S+ ){9}|\S{50}"
_SCRIPTS = (
    *(r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}", r"\p{Latin}", r"\p{Cyrillic}", r"\p{Greek}", r"\p{Arabic}"),
    *(r"\p{Hebrew}", r"\p{Devanagari}", r"\p{Bengali}", r"\p{Tamil}", r"\p{Thai}", r"\p{Armenian}", r"\p{Georgian}"),
)
_GAVE_NOTHING = ("no-translation", "only-definition")


class Sign(NamedTuple):
    fault: str  # completes "12% of its ..."
    share: float
    line: int  # of an example
    example: str
    advice: str

    def __str__(self) -> str:
        return f"{self.share:.0%} of its {self.fault}, such as {self.example[:80]!r} on line {self.line}; {self.advice}"


def signs_of_misreading(reading: Reading, least: float = WARNING_SHARE) -> list[Sign]:
    """Return the signs that at least this share of a reading shows, the commonest first."""
    entries = reading.entries.select([*SIDES, "source_lang", "target_lang", "line"])
    entries = take(entries, np.arange(0, len(entries), 1 + len(entries) // _SAMPLE))
    signs = []
    for fault, advice, (in_source, in_target) in _faults(entries):
        if (faulty := in_source | in_target).sum() >= FEWEST:
            row = int(faulty.argmax())
            example = entries["source" if in_source[row] else "target"][row].as_py()
            signs.append(
                Sign(f"pairs have {fault}", float(faulty.mean()), entries["line"][row].as_py(), example, advice)
            )
    barren = [skip for skip in reading.skipped if skip.code in _GAVE_NOTHING]
    if len(barren) >= FEWEST:
        share = len(barren) / (len(barren) + len(pc.unique(reading.entries["line"])))
        advice = "check that they really have none, or name the markup that holds it with --columns"
        signs.append(Sign("articles gave no translation", share, barren[0].line, barren[0].detail, advice))
    return sorted((sign for sign in signs if sign.share >= least), key=lambda sign: -sign.share)


def _faults(entries: pa.Table) -> Iterator[tuple[str, str, list[NDArray[np.bool_]]]]:
    """Yield each fault with its advice and, for each side, the rows that have it."""
    sides = [single(entries[side]) for side in SIDES]
    yield "markup in a word", "check its format with --input-format", [_has(words, _MARKUP) for words in sides]
    source_stops, target_stops = (_has(words, _FINAL_STOP) for words in sides)
    source_ends, target_ends = (_has(words, r"[.!?。]$") for words in sides)
    stops = [source_stops & ~target_ends, target_stops & ~source_ends]
    yield "a full stop after one word", "take the stops off with --split-on ',;.'", stops
    source_long, target_long = (_has(words, _VERY_LONG) for words in sides)
    source_short, target_short = (~_has(words, r"(?:\S+ ){3}") for words in sides)
    advice = "if that is a description, choose the translations with --columns; if a list, use --split-on"
    yield "a very long text for a word", advice, [source_long & target_short, target_long & source_short]
    strays = [_in_another_script(words, entries[f"{side}_lang"]) for side, words in zip(SIDES, sides, strict=True)]
    yield "a word in another script than the rest", "check the languages, and choose the words with --columns", strays


def _in_another_script(words: pa.Array, languages: pa.ChunkedArray) -> NDArray[np.bool_]:
    """Return which words lack the script that most words of their language have, and have another."""
    scripts = np.array([_has(words, f"[{script}]") for script in _SCRIPTS])
    numbers = to_numpy(pc.dictionary_encode(single(languages)).indices)
    counts = np.array([np.bincount(numbers, script) for script in scripts])
    usual = scripts[counts.argmax(axis=0)[numbers], np.arange(len(words))]
    has_majority = (2 * counts.max(axis=0) > np.bincount(numbers))[numbers]
    strays: NDArray[np.bool_] = has_majority & ~usual & scripts.any(axis=0)
    return strays


def _has(words: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return to_numpy(pc.match_substring_regex(words, pattern))
