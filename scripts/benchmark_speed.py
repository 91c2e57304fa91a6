"""Times lexweave beside ApertiumBidixGen (shash42/ApertiumBidixGen), on the same pair and the same dictionaries.

    LEXWEAVE_TEST_DATA=FOLDER python scripts/benchmark_speed.py --bidixgen PATH/TO/bidixgen

Build the peer with `g++ -O3 -std=c++17 Tool/src/CLI.cpp -o bidixgen`. It runs once for each row, in language-file mode
with its default settings, on files that are already unpacked, and its last step of applying a threshold is not timed.
Without it, only lexweave is timed. Times are of whole processes, except in the row on threads.
Ratios are of wall times. The exit status is 1 if a target is missed.
"""

import argparse
import gzip
import math
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measuring import (
    COST_HEADER,
    Cost,
    corpus_folder,
    files_without,
    fresh_run,
    languages_of,
    lexweave,
    measure,
    median_run,
    verdict,
)

from lexweave.cli.terminal import remark, say_table


class Line(NamedTuple):
    job: str
    cost: Cost
    result: str = ""
    target: str = ""
    met: bool | None = None

    def cells(self) -> list[str]:
        return [self.job, *self.cost.cells(), self.result, self.target, "" if self.met is None else verdict(self.met)]


def unpack_for_peer(path: Path, folder: Path) -> None:
    """Unpack a file. An untagged word takes its partner's tag, as the peer skips a row whose two tags differ."""
    target = folder / path.name.replace(".tsv.gz", ".txt")
    with gzip.open(path, "rb") as lines, target.open("wb") as out:
        for line in lines:
            cells = line.split(b"\t")
            cells[1], cells[4] = cells[1] or cells[4] or b"unknown", cells[4] or cells[1] or b"unknown"
            out.write(b"\t".join(cells))


def run_peer(binary: Path, files: Sequence[Path], pair: str) -> tuple[Cost, int]:
    """Return the peer's cost, and the number of pairs that it proposed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in files:
            unpack_for_peer(path, folder)
        sides = [" ".join(side) for side in zip(*map(languages_of, files), strict=True)]
        (folder / "languages").write_text("\n".join(["1", pair.replace("-", " "), str(len(files)), *sides, ""]))
        cost = measure([binary.resolve(), "-e", "timed", "-p", folder, "-l", "languages"], folder)
        with (folder / "Results/Expts/timed/Analysis" / pair / "possibilities.txt").open("rb") as lines:
            proposed = sum(1 for _ in lines) // 2  # it writes each pair both ways
    if not proposed:
        sys.exit(f"ApertiumBidixGen proposed nothing for {pair}, so its time is no basis for a comparison.")
    return cost, proposed


def time_stages(files: Sequence[Path], name: str, repeats: int) -> list[Cost]:
    """Propagate and decide in memory, on one thread and on two in turn. Start-up and checkpoints are left out."""
    from lexweave.project.plan import Plan, sources_under
    from lexweave.workers import Workers
    from lexweave.workflow.run import pipeline_for

    pipeline = pipeline_for(Plan(sources_under(files)))
    (pair,) = pipeline.pairs([name])
    pipeline.decide(pair).value()

    def run(count: int) -> Cost:
        pipeline.workers, wall, cpu = Workers(count), time.perf_counter(), time.process_time()
        pipeline.propagate(pair).make()
        pipeline.decide(pair).make()
        return Cost(time.perf_counter() - wall, time.process_time() - cpu, math.nan)

    return [sorted(costs)[repeats // 2] for costs in zip(*((run(1), run(2)) for _ in range(repeats)), strict=True)]


class Benchmark:
    """Each public method measures one row of targets."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.pair = options, options.pair
        self.files = files_without(options.corpus or corpus_folder("apertium"), options.pair, options.further_pair)
        self.median = partial(median_run, repeats=options.repeats)

    def _against_peer(self, ours: Line, files: Sequence[Path], pair: str, times: int) -> Iterator[Line]:
        yield ours
        if self.options.bidixgen:
            theirs, proposed = run_peer(self.options.bidixgen, files, pair)
            ratio = theirs.wall / ours.cost.wall
            result = f"{ratio:.1f} times as long ({theirs.cpu / ours.cost.cpu:.1f} by CPU)"
            yield Line(f"  ApertiumBidixGen, {proposed:,} pairs", theirs, result, f">= {times}", ratio >= times)

    def first(self) -> Iterator[Line]:
        cost = self.median(lambda: fresh_run(self.files, self.pair))
        ours = Line(f"{self.pair}, new workspace", cost, "", "<= 480 MB", cost.megabytes <= 480)
        yield from self._against_peer(ours, self.files, self.pair, 13)

    def further(self) -> Iterator[Line]:
        pair = self.options.further_pair

        def run() -> Cost:
            with tempfile.TemporaryDirectory() as workspace:
                lexweave("run", *self.files, "--pair", self.pair, "--workspace", workspace)
                return lexweave("run", *self.files, "--pair", pair, "--workspace", workspace)

        yield from self._against_peer(Line(f"{pair}, same workspace", self.median(run)), self.files, pair, 22)

    def lookup(self) -> Iterator[Line]:
        with tempfile.TemporaryDirectory() as workspace:
            cold = lexweave("run", *self.files, "--pair", self.pair, "--workspace", workspace)
            cost = self.median(lambda: lexweave("lookup", self.pair, self.options.word, "--workspace", workspace))
        share = cost.wall / cold.wall
        yield Line("lookup", cost, f"{share:.2f} of a first run", "<= 0.12", share <= 0.12)

    def wikdict(self) -> Iterator[Line]:
        files = files_without(corpus_folder("wikdict"), "nld-por")
        ours = Line("WikDict nld-por, new workspace", self.median(lambda: fresh_run(files, "nld-por")))
        yield from self._against_peer(ours, files, "nld-por", 25)

    def threads(self) -> Iterator[Line]:
        with ProcessPoolExecutor(1) as child:
            one, two = child.submit(time_stages, self.files, self.pair, 3 * self.options.repeats).result()
        ratio = one.wall / two.wall
        yield Line("propagate and decide, 2 threads", two)
        yield Line("  1 thread", one, f"{ratio:.2f} times as long", ">= 1.7", ratio >= 1.7)

    def help(self) -> Iterator[Line]:
        cost = self.median(lambda: lexweave("--help"))
        yield Line("lexweave --help", cost, "", "< 0.4 s", cost.wall < 0.4)

    def compile(self) -> Iterator[Line]:
        with tempfile.TemporaryDirectory() as cache:
            cold, warm = (fresh_run(self.files, self.pair, settings={"NUMBA_CACHE_DIR": cache}) for _ in range(2))
        extra = cold.wall - warm.wall
        yield Line("first run after installing", cold, f"{extra:.1f} s longer", "<= 8 s", extra <= 8)


def main(argv: Sequence[str] | None = None) -> int:
    rows = [name for name in vars(Benchmark) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bidixgen", type=Path, help="the peer's binary")
    parser.add_argument("--corpus", type=Path, help="another folder of dictionaries, in place of the Apertium corpus")
    parser.add_argument("--pair", default="eng-spa", help="left out of the inputs, as is the further pair")
    parser.add_argument("--further-pair", default="eng-fra")
    parser.add_argument("--word", default="bank", help="a headword of the pair, to look up")
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    parser.add_argument("--repeats", type=int, default=3, help="report lexweave's median of this many runs")
    options = parser.parse_args(argv)
    if options.bidixgen and not options.bidixgen.is_file():
        parser.error(f"there is no file {options.bidixgen}")
    benchmark = Benchmark(options)
    fresh_run(benchmark.files, options.pair)  # compiles the kernels
    lines: list[Line] = []
    for row in options.rows:
        remark(f"Measuring: {row}")
        lines += getattr(benchmark, row)()
    say_table(["job", *COST_HEADER, "result", "target", ""], [line.cells() for line in lines])
    return int(any(line.met is False for line in lines))


if __name__ == "__main__":
    sys.exit(main())
