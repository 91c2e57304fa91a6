"""Times the low-rank SDP solver against cvxpy with SCS, and against the C program of locuslab/mixing.

    python scripts/benchmark_sdp.py --mixing PATH/TO/mixing

Every problem is a 6-regular graph with a tenth of its edges flipped, solved on one thread. lexweave is timed from the
sparse matrix to the vectors and their objective, once its kernels are compiled. SCS and mixing are timed by their own
reports, which leave out cvxpy's modelling, and mixing's reading, setting up, rounding and writing.
The exit status is 1 if a target is missed.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import cvxpy
import numpy as np
from scipy import sparse

from lexweave.cli.terminal import say, say_table
from lexweave.consistency.generative import model_graph, observe
from lexweave.consistency.steps import relax

DEGREE, NOISE, RANK = 6, 0.1, 16
SMALL, SMALL_PROBLEMS, AGREEMENT = 100, 5, 1e-4


class Timing(NamedTuple):
    seconds: float
    objective: float


class Comparison(NamedTuple):
    peer: str
    nodes: int
    theirs: Timing
    ours: Timing
    target: float
    same_objective: bool

    def met(self) -> bool:
        return self.same_objective and self.theirs.seconds >= self.target * self.ours.seconds

    def row(self) -> list[str]:
        ratio = self.theirs.seconds / self.ours.seconds
        timings = [
            f"{value:.{digits}g}"
            for timing in (self.theirs, self.ours)
            for value, digits in zip(timing, (3, 9), strict=True)
        ]
        return [
            self.peer,
            f"{self.nodes:,}",
            *timings,
            f"{ratio:.1f}",
            f"{self.target:g}",
            "yes" if self.met() else "NO",
        ]


def problem(nodes: int, seed: int) -> Any:
    return observe(model_graph("regular", nodes, DEGREE, seed), NOISE, seed=seed).edges


def time_ours(edges: Any, repeats: int, **method: Any) -> Timing:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        objective = relax(edges, rank=RANK, **method).objective
        seconds.append(time.perf_counter() - start)
    return Timing(statistics.median(seconds), objective)


def time_scs(edges: Any) -> Timing:
    """The textbook program, at cvxpy's default accuracy."""
    gram = cvxpy.Variable(edges.shape, PSD=True)
    agreement = cvxpy.sum(cvxpy.multiply(edges.toarray(), gram)) / 2
    program = cvxpy.Problem(cvxpy.Maximize(agreement), [cvxpy.diag(gram) == 1])
    program.solve(solver=cvxpy.SCS)
    return Timing(program.solver_stats.setup_time + program.solver_stats.solve_time, program.value)


def against_scs() -> Comparison:
    """Means over several problems, since SCS's time varies widely between them."""
    problems = [problem(SMALL, seed) for seed in range(SMALL_PROBLEMS)]
    ours = np.array([time_ours(edges, 9) for edges in problems])
    theirs = np.array([time_scs(edges) for edges in problems])
    same = np.allclose(ours[:, 1], theirs[:, 1], rtol=AGREEMENT, atol=0)
    return Comparison("cvxpy with SCS", SMALL, Timing(*theirs.mean(axis=0)), Timing(*ours.mean(axis=0)), 100, same)


def mixing_log(binary: Path, edges: Any, sweeps: int) -> list[Timing]:
    """mixing's time and objective after each sweep. It maximises a cut, so it is given -A."""
    upper = sparse.triu(edges).tocoo()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "edges.txt"
        rows = np.column_stack([upper.row + 1, upper.col + 1, -upper.data])
        np.savetxt(path, rows, "%d", header=f"{edges.shape[0]} {upper.nnz}", comments="")
        command = [str(binary.resolve()), "-s", "maxcut", "-k", str(RANK), "-t", str(sweeps), "-e", "0", str(path)]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    # It logs fval = (sum(A) - <A, Y>) / 4, with both sums over the whole matrix.
    found = re.findall(r"^iter +\d+ time (\S+)\tfval (\S+)", log, re.MULTILINE)
    if len(found) < 2:
        raise SystemExit(f"{binary} logged no sweeps. Is it the program of locuslab/mixing?")
    total = upper.data.sum()
    return [Timing(float(seconds), total - 2 * float(value)) for seconds, value in found]


def against_mixing(binary: Path, nodes: int, sweeps: Sequence[int]) -> list[Comparison]:
    """For each number of mixing's sweeps, the time that lexweave needs to reach at least the same objective."""
    edges = problem(nodes, 0)
    log, comparisons = mixing_log(binary, edges, max(sweeps)), []
    for count in sweeps:
        theirs, low, high = log[min(count, len(log) - 1)], 0, 8
        while high < count and time_ours(edges, 1, sweeps=high, tolerance=0).objective < theirs.objective:
            low, high = high, 2 * high
        while high - low > max(1, high // 16):
            middle = (low + high) // 2
            reached = time_ours(edges, 1, sweeps=middle, tolerance=0).objective >= theirs.objective
            low, high = (low, middle) if reached else (middle, high)
        ours = time_ours(edges, 3, sweeps=high, tolerance=0)
        comparisons.append(
            Comparison(f"mixing, {count} sweeps", nodes, theirs, ours, 2, ours.objective >= theirs.objective)
        )
    return comparisons


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mixing", type=Path, help="the mixing binary; without it that comparison is left out")
    parser.add_argument("--nodes", type=int, default=100_000, help="the size of the comparison with mixing")
    parser.add_argument("--sweeps", type=int, nargs="+", default=[50, 200], help="sweeps that set mixing's objective")
    options = parser.parse_args(argv)
    if options.mixing and not options.mixing.is_file():
        parser.error(f"{options.mixing} is not a file")
    relax(problem(10, 0))
    comparisons = [against_scs()]
    if options.mixing:
        comparisons += against_mixing(options.mixing, options.nodes, options.sweeps)
    header = ["peer", "nodes", "peer s", "peer objective", "lexweave s", "lexweave objective", "ratio", "target", "met"]
    say_table(header, (comparison.row() for comparison in comparisons))
    if not options.mixing:
        say("mixing was not measured: pass --mixing PATH.")
    return 0 if all(comparison.met() for comparison in comparisons) else 1


if __name__ == "__main__":
    sys.exit(main())
