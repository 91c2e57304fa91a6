"""Cut the demo's dictionaries from Debian 12's FreeDict packages. data/README.md gives the rule and the commands.

No inference is run here, and the English-French answers have no say in which words are kept.
"""

import argparse
import csv
import gzip
import io
from collections import Counter
from pathlib import Path
from typing import Any

from wordfreq import top_n_list

from lexweave.formats.registry import read_source

Row = dict[str, Any]
Word = tuple[str, str]  # language, spelling

# WikDict's dictionaries between English or French and each language that it joins to both.
INPUTS = (
    "eng-bul fra-bul ell-eng ell-fra fra-ell eng-fin fin-eng fin-fra fra-fin eng-jpn fra-jpn pol-eng pol-fra fra-pol"
)
ANSWERS = "eng-fra"
HEADWORDS = 200
STEPS = 2  # to the headwords' translations, and on to theirs
COLUMNS = ("source", "source_pos", "source_lang", "target", "target_pos", "target_lang", "sense", "definition")


def read_rows(folder: Path, name: str) -> list[Row]:
    return read_source(folder / f"freedict-{name}.index").entries.select(COLUMNS).to_pylist()


def ends(row: Row) -> set[Word]:
    return {(row["source_lang"], row["source"]), (row["target_lang"], row["target"])}


def common_nouns(rows: list[Row]) -> list[str]:
    """The commonest English words that are nouns in most of their entries."""
    votes: Counter[str] = Counter()
    for row in rows:
        if row["source_lang"] == "eng":
            votes[row["source"]] += 1 if row["source_pos"] == "noun" else -1
    return [word for word in top_n_list("en", 10 * HEADWORDS) if votes[word] > 0 and len(word) > 2][:HEADWORDS]


def write_rows(path: Path, rows: list[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with io.TextIOWrapper(gzip.GzipFile(path, "wb", mtime=0), "utf-8", newline="") as stream:
        table = csv.DictWriter(
            stream, COLUMNS, delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None, lineterminator="\n"
        )
        table.writeheader()
        table.writerows(rows)
    print(f"{path}: {len(rows):,} rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("debian", type=Path, help="the folder of the packages' dictd files")
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    dictionaries = {name: read_rows(options.debian, name) for name in INPUTS.split()}
    rows = [row for dictionary in dictionaries.values() for row in dictionary]
    headwords = set(common_nouns(rows))
    words = {("eng", word) for word in headwords}
    for _ in range(STEPS):
        words |= {word for row in rows if ends(row) & words for word in ends(row)}
    complete = {(language, word) for language, word in words if language != "eng" or word in headwords}
    for name, dictionary in dictionaries.items():
        write_rows(options.out / "dictionaries" / f"{name}.tsv.gz", [row for row in dictionary if ends(row) & complete])
    answers = [row for row in read_rows(options.debian, ANSWERS) if row["source"] in headwords]
    write_rows(options.out / f"{ANSWERS}.tsv.gz", answers)


if __name__ == "__main__":
    main()
