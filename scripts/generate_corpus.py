"""Make a larger corpus from a folder of six-column dictionaries named like eng-spa.tsv.gz.

    python scripts/generate_corpus.py CORPUS OUT --times 10
    python scripts/generate_corpus.py CORPUS OUT --hub 50000
    python scripts/generate_corpus.py CORPUS OUT --languages 500

With --times, each word has that many copies. One link in a hundred leads from each copy into another, which joins the
copies into one graph and leaves every word's degree as it was. The script checks this on the files that it wrote.
A copy swaps similar letters, in the same way in all languages, so cognates stay as alike as they were.
"""

import argparse
import gzip
import hashlib
import random
import string
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from measuring import files_without, languages_of
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Row = tuple[str, ...]  # word, part of speech, language, word, part of speech, language
Corpus = dict[str, list[Row]]  # by file name

SIMILAR_LETTERS = ["aeiou", "pbfvm", "tdn", "ckg", "lr", "sz"]
CROSSING_SHARE = 0.01
TAB = pa.scalar("\t", pa.large_string())
PRIVATE_CODES = ["q" + a + b for a, b in product(string.ascii_lowercase[:20], string.ascii_lowercase)]  # ISO 639-3
CORE_WORDS, SMALL_LANGUAGE_WORDS = 5000, 500


def read_corpus(folder: Path) -> Corpus:
    corpus = {}
    for path in files_without(folder):
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            corpus[path.name] = [tuple(map(sys.intern, line.rstrip("\r\n").split("\t"))) for line in lines]
        if any(len(row) != 6 for row in corpus[path.name]):
            sys.exit(f"{path} has a row without six columns.")
    return corpus


def letter_swaps(chance: random.Random, groups: Iterable[str]) -> dict[int, int]:
    before = after = ""
    for group in groups:
        before, after = before + group, after + "".join(chance.sample(group, len(group)))
    return str.maketrans(before + before.upper(), after + after.upper())


def respelt(word: str, swaps: dict[int, int]) -> str:
    """Accents stay where they are, on the new letters."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).translate(swaps))


def copy_spellings(corpus: Corpus, times: int, chance: random.Random) -> dict[Row, list[str]]:
    """The spellings of each (language, word) in every copy. One that is taken grows by a syllable."""
    rows = (row for rows in corpus.values() for row in rows)
    spellings = {(row[side + 2], row[side]): [row[side]] for row in rows for side in (0, 3)}
    taken = set(spellings)
    for _ in range(times - 1):
        swaps = letter_swaps(chance, SIMILAR_LETTERS)
        for (language, word), copies in spellings.items():
            spelling = respelt(word, swaps)
            while (language, spelling) in taken:
                spelling += chance.choice("lmnrst") + chance.choice("aeiou")
            taken.add((language, spelling))
            copies.append(spelling)
    return spellings


def copied_rows(rows: list[Row], spellings: dict[Row, list[str]], seed: int) -> Iterator[Row]:
    """Copy i of a link's first word meets copy i + shift of the second, in whichever file or direction it is listed."""
    for word, pos, source, translation, other_pos, target in rows:
        left, right = (source, word), (target, translation)
        times, shift = len(spellings[left]), 0
        draw = int.from_bytes(hashlib.sha256(repr((seed, sorted((left, right)))).encode()).digest()[:8])
        if times > 1 and left != right and draw < CROSSING_SHARE * 2**64:
            shift = (1 + draw % (times - 1)) * (1 if left < right else -1)
        for copy, spelling in enumerate(spellings[left]):
            yield spelling, pos, source, spellings[right][(copy + shift) % times], other_pos, target


def hub_rows(corpus: Corpus, links: int, chance: random.Random) -> Corpus:
    """Link one new noun of the best-connected language to nouns of all the languages that it has dictionaries with."""
    ((language, _),) = Counter(code for name in corpus for code in languages_of(Path(name))).most_common(1)
    hub, choices = ("omnium gatherum", "noun", language), {}
    for name, rows in corpus.items():
        for row in rows:
            if row[1] == "noun" and language == row[2]:
                choices[row[3:]] = name, hub + row[3:]
            elif row[1] == "noun" and language == row[5]:
                choices[row[:3]] = name, row[:3] + hub
    if links > len(choices):
        sys.exit(f"This corpus has only {len(choices):,} nouns for a hub to link to.")
    added = defaultdict(list)
    for name, row in chance.sample(list(choices.values()), links):
        added[name].append(row)
    return added


def small_languages(corpus: Corpus, total: int, chance: random.Random) -> Corpus:
    """Add relatives of the real languages, each with a dictionary to its parent and one to a partner of the parent.

    As in real collections, they all draw on the same core vocabulary, whose words so gain many links.
    """
    links: dict[str, dict[Row, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in (row for rows in corpus.values() for row in rows):
        links[row[2]][row[:3]].append(row[3:])
        links[row[5]][row[3:]].append(row[:3])
    if not 0 <= total - len(links) <= len(PRIVATE_CODES):
        sys.exit(f"--languages must be from {len(links)} to {len(links) + len(PRIVATE_CODES)} for this corpus.")
    cores = {code: sorted(words, key=lambda w: -len(words[w]))[:CORE_WORDS] for code, words in links.items()}
    added = defaultdict(list)
    for code in PRIVATE_CODES[: total - len(links)]:
        parent = chance.choice(sorted(links))
        words = chance.sample(cores[parent], min(SMALL_LANGUAGE_WORDS, len(cores[parent])))
        partner = chance.choice(links[parent][words[0]])[2]
        swaps = letter_swaps(chance, chance.sample(SIMILAR_LETTERS, 2))
        for word in words:
            for other in (word, *(other for other in links[parent][word] if other[2] == partner)):
                added[f"{code}-{other[2]}.tsv.gz"].append((respelt(word[0], swaps), word[1], code, *other))
    return added


class Shape(NamedTuple):
    rows: int
    languages: int
    degrees: Counter[int]  # how many words have each degree
    largest: int  # words in the largest connected component

    def __str__(self) -> str:
        words = self.degrees.total()
        return (
            f"{self.rows:,} rows, {self.languages} languages, {words:,} words, top degree {max(self.degrees):,}, "
            f"{self.largest:,} words ({self.largest / words:.1%}) in the largest component"
        )


def shape_of(folder: Path) -> Shape:
    files, ends = files_without(folder), []
    for path in files:
        lines = pa.array(gzip.decompress(path.read_bytes()).splitlines(), pa.large_string())
        cells = pc.split_pattern(lines, "\t").flatten()
        ends.append(pc.binary_join(pa.LargeListArray.from_arrays(np.arange(0, len(cells) + 1, 3), cells), TAB))
    words = pa.concat_arrays(ends).dictionary_encode()
    left, right = words.indices.to_numpy().reshape(-1, 2).T
    links = sparse.csr_array((np.ones(len(left), bool), (left, right)), shape=(len(words.dictionary),) * 2)
    degrees = Counter(np.diff((links + links.T).indptr).tolist())
    largest = np.bincount(connected_components(links, directed=False)[1]).max()
    return Shape(len(left), len({code for path in files for code in languages_of(path)}), degrees, int(largest))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path, help="a new or empty folder")
    parser.add_argument("--times", type=int, default=1, help="how many copies of each word and row")
    parser.add_argument("--hub", type=int, default=0, metavar="LINKS", help="add one word with this many links")
    parser.add_argument("--languages", type=int, default=0, help="add small languages until there are this many")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.times < 1 or options.hub < 0:
        parser.error("--times must be at least 1, and --hub at least 0")
    if any(options.out.glob("*")):
        parser.error(f"{options.out} is not empty")
    corpus, chance = read_corpus(options.corpus), random.Random(options.seed)
    added = hub_rows(corpus, options.hub, chance) if options.hub else {}
    added |= small_languages(corpus, options.languages, chance) if options.languages else {}
    spellings = copy_spellings(corpus, options.times, chance)
    options.out.mkdir(parents=True, exist_ok=True)
    for name in corpus | added:
        rows = [*copied_rows(corpus.get(name, []), spellings, options.seed), *added.get(name, [])]
        text = "".join("\t".join(row) + "\n" for row in rows)
        (options.out / name).write_bytes(gzip.compress(text.encode(), 4, mtime=0))
    real, made = shape_of(options.corpus), shape_of(options.out)
    print(f"real: {real}\nmade: {made}")
    if not added:
        if made.degrees != {degree: count * options.times for degree, count in real.degrees.items()}:
            sys.exit("The degree distribution has changed.")
        print(f"Each degree occurs exactly {options.times} times as often.")


if __name__ == "__main__":
    main()
