import socket
import sys
import tempfile
from pathlib import Path

import networkx
import numpy as np
import pytest

from clusters import cluster, describe, empty_cluster, mapped_file, pause, push_or_die, throw  # noqa: F401
from lexweave.cluster.parcels import Parcel
from lexweave.cluster.workers import cluster_workers
from lexweave.errors import InputError, LexweaveError
from lexweave.propagation import MAD
from lexweave.propagation.push import Seeds, push
from lexweave.workers import SERIAL, Workers
from small_projects import write_sources

# ruff: noqa: F811


def same_bits(left, right):
    return all(a.dtype == b.dtype and a.tobytes() == b.tobytes() for a, b in zip(left, right, strict=True))


def test_blocks_come_back_in_order_from_one_writable_copy_a_worker(cluster):
    values = np.arange(2_000_000.0)
    values.flags.writeable = False
    steps = []
    with cluster_workers(cluster.address) as workers:
        results = workers.map(describe, Seeds(None, None, values), range(12), lambda: steps.append(1))
        assert workers.count == 2
        assert workers.map(pause, 0, []) == []
        assert workers.map(pause, 0, [(len, "Dask would call this")]) == [(len, "Dask would call this")]
        for error in (InputError("a.tsv", "is empty", 3), TimeoutError("a.tsv, line 3")):
            with pytest.raises(type(error), match=r"a\.tsv, line 3"):
                workers.map(throw, error, [0, 1])
    blocks, processes, copies, writable, slices = zip(*results, strict=True)
    assert list(blocks) == list(range(12)) and len(steps) == 12
    assert set(processes) == {worker.pid for worker in cluster.workers}
    assert len(set(zip(processes, copies, strict=True))) == 2
    assert all(writable) and all(part.flags.writeable for part in slices)
    assert [part.tolist() for part in slices] == [[block, block + 1] for block in blocks]


def test_shared_arrays_travel_once_and_are_one_file_for_all_the_processes_of_a_machine(cluster):
    seeds = Seeds(None, np.zeros(0), np.arange(2_000_000.0))
    with cluster_workers(cluster.address) as workers:
        workers.share(seeds)
        assert len(Parcel(seeds, workers._numbers).packed) < 1000
        results = [*workers.map(mapped_file, seeds, range(4)), *workers.map(mapped_file, seeds, range(4))]
    processes, files, sums = map(set, zip(*results, strict=True))
    assert (len(processes), len(files), sums) == (2, 1, {seeds.values.sum()})
    assert not Path(tempfile.gettempdir(), workers._plugin).exists()


def test_push_gives_the_same_bits_when_a_worker_dies_in_a_block(cluster):
    size, labels = 3000, 800
    system = MAD(networkx.gnm_random_graph(size, 3 * size, seed=0), {node: node for node in range(labels)}).system
    seeds = Seeds(np.arange(labels + 1), np.arange(labels, dtype=np.int32), np.ones(labels))
    job = system, seeds, 1e-4, np.ones(size, bool), 10
    local = push(*job, SERIAL)
    with cluster_workers(cluster.address) as workers:

        class Doomed(Workers):
            def map(self, function, shared, blocks):
                return workers.map(push_or_die, (shared, cluster.workers[0].pid), blocks)

        assert same_bits(push(*job, workers), local)
        assert same_bits(push(*job, Doomed(4)), local)
        assert cluster.workers[0].poll() is not None
        assert same_bits(push(*job, workers), local)


def test_a_run_outlives_every_copy_of_the_shared_data_but_not_an_empty_cluster(empty_cluster):
    def kill_the_worker():
        empty_cluster.kill(empty_cluster.workers[-1])

    def replace_the_first_worker():
        if len(empty_cluster.workers) == 1:
            kill_the_worker()
            empty_cluster.add_workers(1)

    with pytest.raises(LexweaveError, match="has no workers"), cluster_workers(empty_cluster.address, patience=2):
        pass
    empty_cluster.add_workers(1)
    with cluster_workers(empty_cluster.address, patience=2) as workers:
        assert workers.map(pause, 0.2, range(4), replace_the_first_worker) == [0, 1, 2, 3]
        with pytest.raises(LexweaveError, match="has no workers"):
            workers.map(pause, 0.2, range(4), kill_the_worker)


def test_a_lost_scheduler_is_reported(cluster):
    with (
        pytest.raises(LexweaveError, match="Lost the Dask scheduler"),
        cluster_workers(cluster.address, patience=2) as workers,
    ):
        workers.map(pause, 0.3, range(8), lambda: cluster.kill(cluster.scheduler))


@pytest.mark.parametrize(
    ("source", "message"),
    [('__version__ = "0.0.0"', "has lexweave 0.0.0"), ("raise ImportError", "cannot import lexweave")],
)
def test_a_worker_with_another_lexweave_is_refused(empty_cluster, tmp_path, source, message):
    (tmp_path / "lexweave").mkdir()
    (tmp_path / "lexweave/__init__.py").touch()
    (tmp_path / "lexweave/version.py").write_text(source)
    empty_cluster.add_workers(1, first_path=tmp_path)
    with pytest.raises(LexweaveError, match=f"worker at tcp.* {message}"), cluster_workers(empty_cluster.address):
        pass


@pytest.mark.parametrize("scheme", ["tcp", "tpc"])
def test_an_unreachable_scheduler_is_reported(scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(LexweaveError, match="Cannot reach"), cluster_workers(address, patience=0.3):
            pass


def test_a_missing_extra_is_named(lexweave, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "lexweave.cluster.workers")
    write_sources("eng-spa", "spa-fra")
    assert "lexweave[dask]" in lexweave("run", "lists", "--pair", "eng-fra", "--scheduler", "unused", code=1).err
