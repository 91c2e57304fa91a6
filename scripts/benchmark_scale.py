"""Times `lexweave run` on the Apertium corpus, and on larger and harder corpora made from it.

    LEXWEAVE_TEST_DATA=FOLDER python scripts/benchmark_scale.py [--generated FOLDER]

Every run is a whole process in a new workspace, with the kernels compiled. Each corpus has a limit on how many times
longer it may take, and on its peak memory. Fifty times the corpus is run only on request, and takes 15 GB to generate.
The exit status is 1 if a limit is passed.
"""

import argparse
import gzip
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from measuring import COST_HEADER, corpus_folder, files_without, fresh_run, measure, median_run, verdict

from lexweave.cli.terminal import remark, say_table

# The options of generate_corpus.py, the most that wall time may grow, and the most megabytes.
CORPORA = {
    "x10": (["--times", 10], 11, 2000),
    "hub": (["--hub", 50_000], 3, 1500),
    "languages": (["--languages", 500], 3, 1500),
    "x50": (["--times", 50], 55, 8000),
}


def generated(real: Path, folder: Path, name: str) -> Path:
    """Generate a corpus unless it is there. It gets its name only when it is whole."""
    if not (folder / name).is_dir():
        remark(f"Generating: {name}")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, name)
            measure([sys.executable, Path(__file__).with_name("generate_corpus.py"), real, draft, *CORPORA[name][0]])
            draft.rename(folder / name)
    return folder / name


def count_rows(files: Sequence[Path]) -> str:
    rows = 0
    for path in files:
        with gzip.open(path) as stream:
            rows += sum(chunk.count(b"\n") for chunk in iter(partial(stream.read, 1 << 20), b""))
    return f"{rows:,}"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--generated", type=Path, help="keep the generated corpora here, and use those already there")
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA)[:-1])
    parser.add_argument("--pair", default="eng-fra", help="left out of the inputs")
    parser.add_argument("--repeats", type=int, default=1, help="report the median of this many runs")
    options = parser.parse_args(argv)
    real = corpus_folder("apertium")
    files = files_without(real, options.pair)
    fresh_run(files, options.pair)  # compiles the kernels
    base = median_run(partial(fresh_run, files, options.pair), options.repeats)
    table, missed = [["real", count_rows(files), *base.cells(), "", "", "", "", ""]], False
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.corpora:
            files = files_without(generated(real, options.generated or Path(scratch), name), options.pair)
            remark(f"Measuring: {name}")
            cost = median_run(partial(fresh_run, files, options.pair), options.repeats)
            growth, (_, times, megabytes) = [new / old for new, old in zip(cost, base, strict=True)], CORPORA[name]
            met, limit = growth[0] <= times and cost.megabytes <= megabytes, f"{times} x, {megabytes:,} MB"
            ratios = [f"{ratio:.1f}" for ratio in growth]
            table.append([name, count_rows(files), *cost.cells(), *ratios, limit, verdict(met)])
            missed |= not met
    say_table(["corpus", "rows", *COST_HEADER, "wall x", "CPU x", "memory x", "limit", ""], table)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
