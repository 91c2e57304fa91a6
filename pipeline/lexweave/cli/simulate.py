"""`lexweave simulate`: label recovery under the paper's model of noisy edges and nodes."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from lexweave.cli.bars import shown_progress
from lexweave.cli.output_files import output_file
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.consistency import simulation
from lexweave.consistency.generative import grid_shape, model_graph
from lexweave.errors import ProblemError
from lexweave.report.recovery_figure import figure_format, write_recovery_figure
from lexweave.workers import Workers

SWEEP = "0.05,0.15,0.25,0.35,0.45"


def _levels(typed: list[str]) -> list[float]:
    try:
        return list(dict.fromkeys(float(level) for text in typed for level in text.split(",")))
    except ValueError:
        raise ProblemError(f"--edge-noise takes numbers, such as 0.1 or 0.1,0.2, not {' '.join(typed)!r}.") from None


def _title(setting: dict[str, Any]) -> str:
    graph = f"{setting['degree']}-regular graph" if setting["graph"] == "regular" else "Complete graph"
    if setting["graph"] == "grid":
        graph = "{} by {} grid".format(*grid_shape(setting["nodes"]))
    seen = "edges only" if setting["node_noise"] is None else f"node noise {setting['node_noise']:g}, {setting['form']}"
    return f"{graph}, {setting['nodes']:,} nodes, {seen}, {setting['trials']:,} trials"


def _summary(trials: simulation.Trials) -> dict[str, Any]:
    return {
        "edge_noise": trials.edge_noise,
        "recovered": float(trials.shares.mean()),
        "deviation": float(trials.shares.std(ddof=1)) if len(trials.right) > 1 else 0.0,
        "exact": int((trials.right == trials.nodes).sum()),
        "certified": None if trials.certified is None else int(trials.certified.sum()),
        "right": trials.right.tolist(),
    }


def _row(summary: dict[str, Any]) -> list[object]:
    certified = "too large to test" if summary["certified"] is None else summary["certified"]
    shares = (f"{summary[name]:.3f}" for name in ("recovered", "deviation"))
    return [f"{summary['edge_noise']:g}", *shares, summary["exact"], certified]


def simulate(
    graph: Annotated[str, Option(metavar="complete|regular|grid", help="The graph whose edges are observed.")],
    nodes: Annotated[int, Option(metavar="N", help="A grid is as square as N allows.")] = 500,
    degree: Annotated[int | None, Option(metavar="D", help="Each node's edges in a regular graph.")] = None,
    edge_noise: Annotated[
        list[str] | None,
        Option(metavar="P[,P...]", help=f"The chance that an edge is flipped; may be repeated.  [default: {SWEEP}]"),
    ] = None,
    trials: Annotated[int, Option(metavar="T", help="Trials at each edge noise.")] = 100,
    node_noise: Annotated[
        float | None, Option(metavar="Q", help="Observe the nodes too, each flipped with this chance.")
    ] = None,
    form: Annotated[str, Option(metavar="two-stage|joint", help="How the nodes' reports are used.")] = "two-stage",
    seed: Annotated[int, Option(metavar="S", help="Seeds the graph and the noise.")] = 0,
    figure: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the chance of recovering at least k labels (.png, .svg, .pdf).")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print an object, or a list of them for several levels.")] = False,
) -> None:
    """Measure how many labels the SDP recovers from noisy edges."""
    levels = _levels(edge_noise or [SWEEP])
    if figure:
        figure_format(figure)
        destination = output_file(figure)
    edges = model_graph(graph, nodes, degree, seed)
    with shown_progress() as progress:
        results = simulation.simulate(
            edges, levels, trials, node_noise=node_noise, form=form, seed=seed, workers=Workers(), progress=progress
        )
    setting = {
        "graph": graph, "nodes": nodes, "degree": degree, "node_noise": node_noise,
        "form": form, "trials": trials, "seed": seed,
    }  # fmt: skip
    summaries = [setting | _summary(result) for result in results]
    if as_json:
        say_json(summaries[0] if len(summaries) == 1 else summaries)
    else:
        say(_title(setting))
        say_table(["edge noise", "recovered", "deviation", "exact", "certified"], map(_row, summaries))
    if figure:
        with destination as draft:
            write_recovery_figure(draft, results, _title(setting))
        remark(f"Wrote {figure}")
