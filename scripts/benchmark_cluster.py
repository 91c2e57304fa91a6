"""Runs `--pair all` on a Dask cluster on loopback: the client's share of the CPU time, and the workspace's size.

LEXWEAVE_TEST_DATA=... python scripts/benchmark_cluster.py [--workers 2] [--compare eng-fra ...]
"""

import argparse
import tempfile
from pathlib import Path

import psutil
from distributed import LocalCluster
from measuring import corpus_folder, lexweave, verdict

CLIENT_SHARE = 0.15
WORKSPACE_MEGABYTES = 500


def cluster_seconds() -> float:
    """The scheduler runs in this process, and the workers in its children."""
    return sum(sum(process.cpu_times()[:2]) for process in (psutil.Process(), *psutil.Process().children(True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--compare", nargs="+", default=["eng-fra", "ita-por"], help="pairs to infer locally too")
    options, corpus = parser.parse_args(), corpus_folder("apertium")
    with tempfile.TemporaryDirectory() as remote, tempfile.TemporaryDirectory() as local:
        # First, so that no compiling is counted below.
        lexweave("run", corpus, *(f"--pair={pair}" for pair in options.compare), "--workspace", local)
        with LocalCluster(
            n_workers=options.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, memory_limit=0
        ) as cluster:
            before, address = cluster_seconds(), cluster.scheduler_address
            client = lexweave("run", corpus, "--pair", "all", "--workspace", remote, "--scheduler", address)
            others = cluster_seconds() - before
        share = client.cpu / (client.cpu + others)
        print(f"CPU: client {client.cpu:.1f} s, cluster {others:.1f} s: {share:.1%}, {verdict(share < CLIENT_SHARE)}")
        outputs = list(Path(remote).glob("*.tsv"))
        written, whole = (
            sum(path.stat().st_size for path in part) / 1e6 for part in (outputs, Path(remote).rglob("*"))
        )
        print(f"Workspace: {whole:.0f} MB, {verdict(whole <= WORKSPACE_MEGABYTES)}; TSVs: {written:.0f} MB")
        names = [f"{pair}.tsv" for pair in options.compare]
        same = all(Path(local, name).read_bytes() == Path(remote, name).read_bytes() for name in names)
        print(f"The bytes of a local run, for {', '.join(options.compare)}: {verdict(same)}")


if __name__ == "__main__":
    main()
