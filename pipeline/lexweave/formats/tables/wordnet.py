"""Tables of the Open Multilingual Wordnet. A row gives a synset one lemma, so pairs need two languages in a file."""

import re

import numpy as np

from lexweave.dictionary.model import Reading
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.selection import Wanted
from lexweave.formats.tables.delimited import Blocks, find_dialect, grids
from lexweave.formats.tables.meanings import Synonyms, add_meanings
from lexweave.text.columns import strings

_SYNSET = r"\d{8}-[nvars]"
_POS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_ADVICE = "a wordnet's table has one language; join the tables of two into one file, and their synsets pair the words"


def is_wordnet(start: str) -> bool:
    return bool(re.search(rf"(?mi)^\W*{_SYNSET}\W+(?:[\w-]+:)?(?:lemma|def|exe)\b", start[:10_000]))


def read(collector: Collector, start: str, blocks: Blocks) -> Reading:
    lemmas, stated = [], ""
    for grid in grids(collector.path, blocks, find_dialect(collector.path, start, collector.options.delimiter, False)):
        for line, *row in zip(grid.lines.tolist(), *(grid.column(at).to_pylist() for at in range(3)), strict=True):
            synset, kind = (cell.strip().lower() for cell in row[:2])
            language, _, kind = kind.rpartition(":")
            if synset.startswith("#"):  # the wordnet's name, language, address and licence
                stated = kind
            elif kind == "lemma" and re.fullmatch(_SYNSET, synset):
                word = row[2].replace("_", " ")
                lemmas.append((synset.replace("-s", "-a"), line, word, _POS[synset[-1]], language or stated))
            elif kind == "lemma":
                collector.skip(line, MALFORMED, f"{row[0]!r} is not a synset's number, such as 02084071-n")
    if lemmas:
        synsets, lines, *texts = zip(*sorted(lemmas), strict=True)
        spelling, pos, language = map(strings, texts)
        meaning = np.unique(synsets, return_inverse=True)[1]
        words = Synonyms(meaning, np.array(lines), spelling, pos, language, {"sense": strings(synsets)})
        add_meanings(collector, words, Wanted(collector.options.languages))
    return collector.finish(advice=_ADVICE)
