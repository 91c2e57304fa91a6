"""Cut data/demo or data/everyday from Debian 12's FreeDict packages. data/README.md gives the rules and the commands.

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
EVERYDAY_COLUMNS = (*COLUMNS, "source_tags", "source_pronunciation")
EVERYDAY_WORDS, FUNCTION_WORDS = 2500, 50


def read_rows(folder: Path, name: str, columns: tuple[str, ...] = COLUMNS) -> list[Row]:
    return read_source(folder / f"freedict-{name}.index").entries.select(columns).to_pylist()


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
            stream, list(rows[0]), delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None, lineterminator="\n"
        )
        table.writeheader()
        table.writerows(rows)
    print(f"{path}: {len(rows):,} rows")


def cut_demo(debian: Path, out: Path) -> None:
    """Write every row near the commonest nouns, and the English-French answers for those."""
    dictionaries = {name: read_rows(debian, name) for name in INPUTS.split()}
    rows = [row for dictionary in dictionaries.values() for row in dictionary]
    headwords = set(common_nouns(rows))
    words = {("eng", word) for word in headwords}
    for _ in range(STEPS):
        words |= {word for row in rows if ends(row) & words for word in ends(row)}
    complete = {(language, word) for language, word in words if language != "eng" or word in headwords}
    for name, dictionary in dictionaries.items():
        write_rows(out / "dictionaries" / f"{name}.tsv.gz", [row for row in dictionary if ends(row) & complete])
    write_rows(out / f"{ANSWERS}.tsv.gz", [row for row in read_rows(debian, ANSWERS) if row["source"] in headwords])


def cut_everyday(debian: Path, out: Path) -> None:
    """Write the rows of the commonest English words, and the rows that lead from their translations to French."""
    dictionaries = {name: read_rows(debian, name, EVERYDAY_COLUMNS) for name in INPUTS.split()}
    headwords = {("eng", word) for word in top_n_list("en", EVERYDAY_WORDS)[FUNCTION_WORDS:] if len(word) > 2}
    pivots = {word for rows in dictionaries.values() for row in rows if ends(row) & headwords for word in ends(row)}
    for name, rows in dictionaries.items():
        kept = [row for row in rows if ends(row) & (headwords if "eng" in name else pivots)]
        blank = {} if name.startswith("eng") else {"definition": None}
        write_rows(out / f"{name}.tsv.gz", [row | blank for row in kept])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("debian", type=Path, help="the folder of the packages' dictd files")
    parser.add_argument("out", type=Path, help="a folder named demo or everyday")
    options = parser.parse_args()
    (cut_everyday if options.out.name == "everyday" else cut_demo)(options.debian, options.out)


if __name__ == "__main__":
    main()
