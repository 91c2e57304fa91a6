import json

import numpy as np
import pytest
from typer.testing import CliRunner

from lexweave.cli.app import app
from lexweave.consistency.generative import model_graph, observe
from lexweave.consistency.simulation import Trials, simulate
from lexweave.errors import LexweaveError
from lexweave.report.recovery_figure import recovery_figure
from lexweave.workers import Workers


def run(options, *more):
    return CliRunner().invoke(app, ["simulate", *options.split(), *more], catch_exceptions=False).stdout


# Means and deviations of 20 trials with 500 nodes, from an independent implementation.
@pytest.mark.parametrize(
    ("graph", "noise", "mean", "deviation", "certified"),
    [
        ("complete", 0.35, 1, 0, 20),
        ("complete", 0.45, 0.985, 0.005, 0),
        ("regular --degree 60", 0.35, 0.992, 0.004, 0),
        ("regular --degree 20", 0.05, 1, 0, 20),
        ("regular --degree 20", 0.35, 0.823, 0.04, 0),
        ("regular --degree 6", 0.15, 0.964, 0.009, 0),
        ("regular --degree 6", 0.45, 0.526, 0.02, 0),
        ("grid", 0.05, 0.968, 0.04, 0),
        ("grid", 0.15, 0.651, 0.07, 0),
    ],
)
def test_recovery_matches_the_reference_within_sampling_error(graph, noise, mean, deviation, certified):
    result = json.loads(run(f"--graph {graph} --nodes 500 --edge-noise {noise} --trials 20 --json"))
    assert result["recovered"] == pytest.approx(mean, abs=3 * deviation * np.sqrt(2 / 20))
    assert result["certified"] == certified


def test_the_joint_form_beats_the_nodes_alone_where_two_stages_do_not():
    grid = model_graph("grid", 500)
    two_stage, joint = (simulate(grid, [0.2], 20, node_noise=0.3, form=form)[0] for form in ("two-stage", "joint"))
    assert two_stage.shares.mean() == pytest.approx(0.56, abs=0.05)
    assert joint.shares.mean() == pytest.approx(0.81, abs=0.03)


def test_stage_two_finds_the_sign_only_from_nodes_that_say_something():
    clear, blind = (simulate(model_graph("complete", 41), [0], 40, node_noise=noise)[0] for noise in (0.1, 0.5))
    assert set(clear.right) == {41}
    assert set(blind.right) == {0, 41}


def test_the_model_flips_as_often_as_asked():
    truth, edges, evidence = observe(model_graph("regular", 5000, 8), 0.2, 0.3)
    assert (edges != edges.T).nnz == 0
    assert truth @ (edges @ truth) / edges.nnz == pytest.approx(0.6, abs=0.02)
    assert np.mean(evidence != truth) == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(("kind", "degree", "count"), [("complete", None, 66), ("regular", 9, 54), ("grid", None, 17)])
def test_the_graphs(kind, degree, count):
    graph = model_graph(kind, 12, degree)
    assert graph.nnz == graph.sum() == 2 * count
    assert kind == "grid" or len(set(graph.sum(axis=1))) == 1


def test_trials_depend_on_the_seed_alone():
    graph = model_graph("regular", 60, 4)
    alone = simulate(graph, [0.2], 25)[0].right
    assert (simulate(graph, [0.1, 0.2], 30, workers=Workers(3))[1].right[:25] == alone).all()
    assert (simulate(graph, [0.2], 25, seed=1)[0].right != alone).any()


def test_the_curve_is_the_chance_of_at_least_k():
    figure = recovery_figure([Trials(0.1, 4, np.array([2, 3, 3, 4]), None)], "title")
    (curve,) = figure.axes[0].lines
    assert curve.get_xydata().tolist() == [[0, 1], [1, 1], [2, 1], [3, 0.75], [4, 0.25], [5, 0]]


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_a_sweep_gives_a_table_json_and_the_same_figure_twice(tmp_path, suffix, start):
    options = "--graph grid --nodes 36 --edge-noise 0,0.1 --edge-noise 0.3 --trials 5"
    paths = [tmp_path / "new" / f"{name}.{suffix}" for name in "ab"]
    table = run(options, "--figure", str(paths[0])).splitlines()
    results = json.loads(run(options, "--json", "--figure", str(paths[1])))
    assert table[0] == "6 by 6 grid, 36 nodes, edges only, 5 trials"
    assert [line.split()[:2] for line in table[2:]] == [
        [f"{r['edge_noise']:g}", f"{r['recovered']:.3f}"] for r in results
    ]
    assert [result["edge_noise"] for result in results] == [0, 0.1, 0.3]
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert paths[0].read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--graph ring", "complete or regular or grid"),
        ("--graph regular", "needs a degree"),
        ("--graph regular --nodes 7 --degree 3", "must be even"),
        ("--graph regular --nodes 6 --degree 6", "below the number of nodes"),
        ("--graph grid --nodes 13", "Try 14"),
        ("--graph grid --degree 4", "takes no degree"),
        ("--graph complete --nodes 100000", "fewer nodes"),
        ("--graph grid --nodes 1", "at least 2"),
        ("--graph grid --edge-noise 10%", "takes numbers"),
        ("--graph grid --edge-noise nan", "from 0 to 0.5"),
        ("--graph grid --node-noise 0.8", "from 0 to 0.5"),
        ("--graph grid --trials 0", "at least 1"),
        ("--graph grid --seed -1", "at least 0"),
        ("--graph grid --form joint", "needs a node noise"),
        ("--graph grid --figure curves.txt", ".png, .svg or .pdf"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(LexweaveError, match=message):
        run(options)
