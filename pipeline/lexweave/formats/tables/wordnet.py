"""Tables of the Open Multilingual Wordnet. A row gives a synset one lemma, so pairs need two languages in a file."""

import re

import numpy as np

from lexweave.dictionary.model import Reading
from lexweave.formats.collect import Collector
from lexweave.formats.selection import Wanted
from lexweave.formats.tables.delimited import Blocks
from lexweave.formats.tables.meanings import Synonyms, add_meanings
from lexweave.text.columns import strings

_LEMMA = re.compile(r"(\d{8}-([nvars]))\t(?:([\w-]+):)?lemma\t([^\t\n]*)")
_POS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_ADVICE = "a wordnet's table has one language; join the tables of two into one file, and their synsets pair the words"


def is_wordnet(start: str) -> bool:
    return bool(re.match(r"(?:#.*\n|\s)*+\d{8}-[nvars]\t(?:[\w-]+:)?(?:lemma|def|exe)\t", start))


def read(collector: Collector, blocks: Blocks) -> Reading:
    lemmas, stated = [], ""
    for first, block in blocks:
        for line, text in enumerate(block.split("\n"), first):
            if text.startswith("#") and text.count("\t") > 1:  # the wordnet's name, language, address and licence
                stated = text.split("\t")[1]
            elif found := _LEMMA.match(text):
                synset = found[1].replace("-s", "-a")
                lemmas.append((synset, line, found[4].replace("_", " "), _POS[found[2]], found[3] or stated))
    if lemmas:
        synsets, lines, *texts = zip(*sorted(lemmas), strict=True)
        spelling, pos, language = map(strings, texts)
        meaning = np.unique(synsets, return_inverse=True)[1]
        words = Synonyms(meaning, np.array(lines), spelling, pos, language, {"sense": strings(synsets)})
        add_meanings(collector, words, Wanted(collector.options.languages))
    return collector.finish(advice=_ADVICE)
