"""Measures `lexweave update` on the Apertium corpus: its time, the size of a small change, and the guards.

LEXWEAVE_TEST_DATA=... python scripts/benchmark_update.py [--pair eng-spa] [--edit eng-cat ...] [--scramble]
"""

import argparse
import contextlib
import gzip
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import COST_HEADER, corpus_folder, files_without, fresh_run, lexweave, median_run, verdict

TARGET = 3  # the corpus has no header: word, part of speech and language, for each side
EDITED_SHARE = 0.001
UNCHANGED_SECONDS = 2
CHANGED_SHARE = 0.01


def swap_targets(path: Path, share: float) -> int:
    """Give a share of the rows each other's targets. Returns how many."""
    rows = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().rstrip("\n").split("\n")]
    chosen = random.Random(path.name).sample(rows, max(2, round(share * len(rows))))
    targets = [row[TARGET] for row in chosen]
    for row, target in zip(chosen, [*targets[1:], targets[0]], strict=True):
        row[TARGET] = target
    path.write_bytes(gzip.compress("".join("\t".join(row) + "\n" for row in rows).encode(), 1))
    return len(chosen)


def measure_edit(source: Path, pair: str) -> None:
    output = Path(f"outputs/{pair}.tsv")
    before = output.read_text("utf-8").splitlines()
    rows = swap_targets(source, EDITED_SHARE)
    print(f"{rows} rows of {source.name} edited", *lexweave("update", "--accept-changes").cells(), sep="\t")
    counts = json.loads(max(Path("outputs/releases").glob("*/release.json")).read_bytes())["pairs"][pair]
    share = (counts["added"] + counts["removed"]) / counts["pairs"]
    reworded = len(set(before) - set(output.read_text("utf-8").splitlines())) / len(before)
    print(
        f"  of {counts['pairs']:,} pairs, {counts['added']} added and {counts['removed']} removed: {share:.2%}, "
        f"{verdict(share < CHANGED_SHARE)}; {counts['rescored']} rescored; {reworded:.1%} of the lines differ at all"
    )


def is_stopped_when_scrambled(source: Path) -> bool:
    sound = source.read_bytes()
    swap_targets(source, 1)
    ended = subprocess.run([Path(sys.executable).with_name("lexweave"), "update", "--json"], capture_output=True)
    source.write_bytes(sound)
    return [finding["subject"] for finding in json.loads(ended.stdout).get("guards", ())] == [source.as_posix()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", default="eng-spa")
    parser.add_argument("--edit", nargs="*", default=["eng-cat", "oci-fra"], help="sources to edit in turn")
    parser.add_argument("--scramble", action="store_true", help="also scramble each source in turn")
    options = parser.parse_args()
    files = files_without(corpus_folder("apertium"), options.pair)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("sources").mkdir()
        sources = [Path(shutil.copyfile(file, Path("sources", file.name))) for file in files]
        lexweave("init", "sources", "--pair", options.pair)
        print("update", *COST_HEADER, sep="\t")
        cold = median_run(lambda: fresh_run(sources, options.pair), 3)
        print("a cold run, for comparison", *cold.cells(), sep="\t")
        print("first", *lexweave("update").cells(), sep="\t")
        cost = median_run(lambda: lexweave("update"), 5)
        print("nothing changed", *cost.cells(), verdict(cost.wall < UNCHANGED_SECONDS), sep="\t")
        for name in options.edit:
            measure_edit(Path("sources", f"{name}.tsv.gz"), options.pair)
        if options.scramble:
            print(f"scrambled sources stopped: {sum(map(is_stopped_when_scrambled, sources))} of {len(sources)}")


if __name__ == "__main__":
    main()
