"""Independent sources that say which pairs of words are translations, for fitting the prior."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pyarrow as pa

from lexweave.dictionary.filters import select_pair
from lexweave.text.spelling import normalise

Translations = dict[str, set[str]]

# Of the Open Multilingual Wordnet. The others are not needed, or belong to a language that benchmarks score.
WORDNETS = (
    "bul",
    "dan",
    "ell",
    "eng",
    "fra",
    "hrv",
    "ind",
    "isl",
    "ita",
    "lit",
    "nld",
    "nno",
    "nob",
    "pol",
    "por",
    "slv",
    "swe",
)
_FILED_UNDER = {("data", "hbs"): "hrv", ("data", "nor"): "nob", ("wikt", "nor"): "nob"}


@cache
def synsets(folder: Path, kind: str, language: str) -> Translations:
    """Each synset's words, from omw-data's `wns` folder. `kind` is "data" for a wordnet, or "wikt" for Wiktionary."""
    code, words = _FILED_UNDER.get((kind, language), language), defaultdict(set)
    for path in sorted(folder.glob(f"*/wn-{kind}-{code}.tab")) if kind == "wikt" or code in WORDNETS else ():
        for fields in (line.split("\t") for line in path.read_text("utf-8").splitlines()):
            if len(fields) == 3 and fields[1].endswith("lemma"):
                words[fields[0].replace("-s", "-a")].add(normalise(fields[2].replace("_", " ").replace("\u0301", "")))
    return words


def through_synsets(folder: Path, kind: str, source: str, target: str) -> Translations:
    found, others = defaultdict(set), synsets(folder, kind, target)
    for synset, words in synsets(folder, kind, source).items():
        for word in words if synset in others else ():
            found[word] |= others[synset]
    return found


def listed_in(tables: Iterable[pa.Table], source: str, target: str) -> Translations:
    found = defaultdict(set)
    for entries in (select_pair(table, source, target) for table in tables):
        for word, translation in zip(entries["source"].to_pylist(), entries["target"].to_pylist(), strict=True):
            found[word].add(translation)
    return found


def votes(witnesses: list[Translations]) -> dict[str, Counter[str]]:
    """For each word that two witnesses translate, how many of them give each translation."""
    known = Counter(word for witness in witnesses for word in witness)
    return {
        word: Counter(translation for witness in witnesses for translation in witness.get(word, ()))
        for word, count in known.items()
        if count > 1
    }
