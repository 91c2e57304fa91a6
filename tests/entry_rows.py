"""Small dictionaries in the current folder, and the entries that a run makes of them."""

import csv
from pathlib import Path

from lexweave.dictionary.verdicts import Verdict
from lexweave.project.verdicts import record_verdicts

ENG_FRA = "dog chien|cat chat|house maison|bank banque|fire feu|know savoir|go aller|bread pain"


def write_pairs(**dictionaries):
    """Write `eng_fra="dog chien|cat chat"` as d/eng-fra.tsv."""
    Path("d").mkdir(exist_ok=True)
    for name, rows in dictionaries.items():
        Path("d", f"{name.replace('_', '-')}.tsv").write_text(
            rows.replace(" ", "\t").replace("|", "\n") + "\n", "utf-8"
        )


def table_rows(path):
    with Path(path).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def senses_of(word, pair):
    """Return the word's translations in the TSV, by the number of their sense."""
    senses = {}
    for row in table_rows(f"outputs/{pair}.tsv"):
        if row["source"] == word:
            senses.setdefault(int(row["sense"]), []).append(row["target"])
    return senses


def rule(pair, source, target, accepted=True, **more):
    record_verdicts(Path("verdicts.tsv"), [Verdict(*pair.split("-"), source, target, accepted, **more)])
