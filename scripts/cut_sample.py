"""Cut the sample from Debian 12's packages: python scripts/cut_sample.py data/sample

The cut grows from Catalan words through the Catalan dictionaries alone. No other dictionary has a say in which
words are kept, so any of them can be held out fairly.
"""

import argparse
import gzip
import hashlib
from collections import defaultdict
from pathlib import Path

from debian_dictionaries import Dictionaries, read_package, six_columns

Word = tuple[str, str]  # language, spelling

PACKAGES = [
    "apertium-cat-ita=0.2.2-1",
    "apertium-eng-cat=1.0.1-5",
    "apertium-eng-spa=0.8.1-2",
    "apertium-fr-es=0.9.4-1",
    "apertium-fra-cat=1.10.0-1",
    "apertium-spa-cat=2.2.0-3",
    "apertium-spa-ita=0.2.1-3",
    "dict-freedict-fra-ita=2022.12.07-2",
]
CENTRE = "cat"
SEEDS = 2500
SEED_LANGUAGES = 3  # a word that several dictionaries list is one that readers are likely to know
STEPS = 3  # to a seed's translations, back to their other senses, and on to the translations of those


def centre_links(dictionaries: Dictionaries) -> dict[Word, set[Word]]:
    links = defaultdict(set)
    for (source, target), rows in dictionaries.items():
        for word, pos, translation, _ in rows:
            if CENTRE in (source, target) and pos != "properNoun":
                links[source, word].add((target, translation))
                links[target, translation].add((source, word))
    return links


def neighbourhoods(links: dict[Word, set[Word]]) -> set[Word]:
    common = [w for w in links if w[0] == CENTRE and len({language for language, _ in links[w]}) >= SEED_LANGUAGES]
    words = set(sorted(common, key=lambda word: hashlib.sha256(word[1].encode()).digest())[:SEEDS])
    for _ in range(STEPS):
        words |= {neighbour for word in words for neighbour in links[word]}
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    dictionaries = {pair: rows for package in PACKAGES for pair, rows in read_package(package).items()}
    words = neighbourhoods(centre_links(dictionaries))
    out.mkdir(parents=True, exist_ok=True)
    for (source, target), rows in sorted(dictionaries.items()):
        kept = [row for row in rows if (source, row[0]) in words and (target, row[2]) in words]
        path = out / f"{source}-{target}.tsv.gz"
        with gzip.GzipFile(path, "wb", mtime=0) as stream:
            stream.write(six_columns(kept, source, target))
        print(f"{path}: {len(kept):,} rows")


if __name__ == "__main__":
    main()
