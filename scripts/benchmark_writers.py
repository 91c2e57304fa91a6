"""How fast the formats for reading are written, and StarDict against PyGlossary.

    python scripts/benchmark_writers.py DICTIONARY

Both are handed the same finished articles and forms, and write them uncompressed. The other times start from the
dictionary's rows, and so include making the articles and finding the forms, which PyGlossary does not do. Times are of
the CPU, the best of three. The exit status is 1 if lexweave takes more than half of PyGlossary's time.
"""

import argparse
import gc
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyglossary.glossary_v2 import Glossary

from lexweave.dictionary.model import Dictionary
from lexweave.formats.form_index import index_forms
from lexweave.formats.registry import read_source, write_dictionary
from lexweave.formats.stardict.writer import write_companions

TARGET = 0.5


def seconds(work: Callable[[], None]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def write_with_lexweave(articles: list[tuple[list[str], str]], path: Path) -> None:
    headwords = pa.array([keys[0] for keys, _ in articles], pa.string())
    forms = pa.array([form for keys, _ in articles for form in keys[1:]], pa.string())
    owners = np.repeat(np.arange(len(articles)), [len(keys) - 1 for keys, _ in articles])
    write_companions(index_forms(headwords, forms, owners), [text for _, text in articles], "", path)


def write_with_pyglossary(articles: list[tuple[list[str], str]], path: Path) -> None:
    glossary = Glossary()
    glossary.setInfo("name", "benchmark")
    for keys, text in articles:
        glossary.addEntry(glossary.newEntry(keys, text, defiFormat="h"))
    glossary.write(str(path), formatName="Stardict", dictzip=False, sametypesequence="h", sqlite=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dictionary", type=Path, help="a file of one language pair, such as an inferred TSV")
    reading = read_source(parser.parse_args().dictionary)
    dictionary = Dictionary(reading.entries, (reading.credit,))
    gc.set_threshold(200_000)  # as the command does, here for both
    with tempfile.TemporaryDirectory() as folder:
        times = {
            name: seconds(partial(write_dictionary, dictionary, Path(folder, f"own.{name}")))
            for name in ("html", "yomitan.zip", "ifo")
        }
        Glossary.init()
        glossary = Glossary()
        glossary.directRead(str(Path(folder, "own.ifo")))
        articles = [(entry.l_term, entry.defi) for entry in glossary]
        own = seconds(partial(write_with_lexweave, articles, Path(folder, "same.ifo")))
        peer = seconds(partial(write_with_pyglossary, articles, Path(folder, "peer.ifo")))
    print(
        f"{len(reading.entries):,} pairs, {len(articles):,} articles, {sum(len(keys) for keys, _ in articles):,} keys"
    )
    for name, taken in times.items():
        print(f"{name}, from the rows: {taken:.2f} s")
    print(f"ifo, from the articles and forms: {own:.2f} s, {own / peer:.2f} of PyGlossary's {peer:.2f} s")
    sys.exit(own > TARGET * peer)


if __name__ == "__main__":
    main()
