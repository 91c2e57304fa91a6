"""Times MAD from an edge list on disk to scores on disk: python scripts/benchmark_mad.py

The graph is random, with 100,000 nodes, 200,000 weighted edges and 10,000 labels of one seed each. MAD takes 10 steps
with Junto's probabilities and keeps 20 labels a node. The whole process is timed, after a run that compiles the
kernels. The exit status is 1 unless both its wall and its CPU time are under a tenth of Junto's.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measuring import COST_HEADER, measure, median_run, verdict

from lexweave.cli.process import tune_process
from lexweave.cli.terminal import say_table

TOP, STEPS = 20, 10
JUNTO_SECONDS = 42  # its least CPU time on a workload of this size; this script does not run it


def write_workload(folder: Path, nodes: int) -> None:
    chance = random.Random(0)
    pairs: set[tuple[int, ...]] = set()
    while len(pairs) < 2 * nodes:
        # Every node in turn is one end of an edge, so that the edge list names them all.
        ends = len(pairs) % nodes, chance.randrange(nodes)
        if ends[0] != ends[1]:
            pairs.add(tuple(sorted(ends)))
    edges = (f"N{u}\tN{v}\t{chance.uniform(0.1, 1):.3f}\n" for u, v in sorted(pairs))
    (folder / "edges.tsv").write_text("".join(edges))
    seeds = enumerate(chance.sample(range(nodes), nodes // 10))
    (folder / "seeds.tsv").write_text("".join(f"N{node}\tL{label}\n" for label, node in seeds))


def solve(folder: Path) -> None:
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv
    from scipy import sparse

    from lexweave.propagation import MAD

    def column(values: np.ndarray) -> pa.Array:
        """pa.array would spend half a second importing pandas."""
        return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])

    def read(source: Path | pa.BufferReader, *columns: str) -> pa.Table:
        return csv.read_csv(source, csv.ReadOptions(column_names=columns), csv.ParseOptions(delimiter="\t"))

    edges, seeds = read(folder / "edges.tsv", "u", "v", "weight"), read(folder / "seeds.tsv", "node", "label")
    named = pa.chunked_array(edges["u"].chunks + edges["v"].chunks + seeds["node"].chunks).combine_chunks()
    encoded = named.dictionary_encode()
    names, (u, v, seeded) = encoded.dictionary, np.split(np.from_dlpack(encoded.indices), [len(edges), 2 * len(edges)])
    weights = sparse.csr_array((np.from_dlpack(edges["weight"].combine_chunks()), (u, v)), shape=(len(names),) * 2)
    labels = dict(zip(seeded.tolist(), seeds["label"].to_pylist(), strict=True))
    scores = MAD(weights + weights.T, labels, entropy="junto").iterate(steps=STEPS, top=TOP)
    found = sparse.hstack([scores.matrix, sparse.csr_array(scores.dummy[:, None])], format="csr").tocoo()
    listing = "\n".join([*map(str, scores.labels), "dummy"]).encode()
    label_names = read(pa.BufferReader(listing), "label")["label"]
    columns = [names.take(column(found.row)), label_names.take(column(found.col)), column(found.data)]
    table = pa.Table.from_arrays(columns, ["node", "label", "score"])
    csv.write_csv(table, folder / "scores.tsv", csv.WriteOptions(delimiter="\t", quoting_style="none"))


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=3, help="report the median of this many runs")
    parser.add_argument("--solve", type=Path, metavar="FOLDER", help="do the timed job on edges.tsv and seeds.tsv")
    options = parser.parse_args(argv)
    if options.solve:
        tune_process()
        solve(options.solve)
        return 0
    with tempfile.TemporaryDirectory() as name:
        folder, command = Path(name), [sys.executable, __file__, "--solve", name]
        write_workload(folder, 100)
        measure(command)
        write_workload(folder, 100_000)
        cost = median_run(lambda: measure(command), options.repeats)
        with (folder / "scores.tsv").open("rb") as scores:
            written = sum(1 for _ in scores) - 1
    met = max(cost.wall, cost.cpu) < JUNTO_SECONDS / 10
    say_table(
        ["scores written", *COST_HEADER, "Junto's CPU / ours", "target of 10"],
        [[f"{written:,}", *cost.cells(), f"{JUNTO_SECONDS / cost.cpu:.1f}", verdict(met)]],
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
