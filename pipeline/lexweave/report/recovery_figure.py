"""The paper's figure: the chance of recovering at least k labels, with a curve for each edge noise."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from lexweave.consistency.simulation import Trials
from lexweave.errors import InputError

# No dates, so that the same trials give the same bytes.
METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
DASHES = ("-", "--", "-.", ":")


def figure_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if path.is_dir() or kind not in METADATA:
        raise InputError(path, "the figure needs a file name that ends in .png, .svg or .pdf")
    return kind


def recovery_figure(results: Sequence[Trials], title: str) -> Figure:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes, nodes = figure.subplots(), results[0].nodes
    for place, trials in enumerate(results):
        # Curves often coincide at k = n, so each is drawn thinner than the one beneath it.
        along = place / max(len(results) - 1, 1)
        axes.step(
            np.arange(nodes + 2),
            np.append(trials.chance_of_at_least(), 0),
            where="pre",
            label=f"p = {trials.edge_noise:g}",
            color=colormaps["viridis"](0.85 * along),
            linestyle=DASHES[place % len(DASHES)],
            linewidth=3 - 1.5 * along,
        )
    fewest = min(int(trials.right.min()) for trials in results)
    margin = max(1, (nodes - fewest) / 30)
    axes.set_xlim(max(fewest - 2 * margin, 0), nodes + margin)
    axes.set(xlabel=f"k, of {nodes:,} labels", ylabel="Chance of recovering at least k labels", ylim=(-0.02, 1.02))
    axes.locator_params(axis="x", integer=True)
    axes.set_title(title, fontsize="medium", parse_math=False, wrap=True)
    axes.grid(alpha=0.25)
    figure.legend(title="Edge noise", loc="outside right center", frameon=False)
    return figure


def write_recovery_figure(path: Path, results: Sequence[Trials], title: str) -> None:
    kind = figure_format(path)
    with rc_context({"svg.hashsalt": "lexweave"}):
        recovery_figure(results, title).savefig(path, format=kind, dpi=150, metadata=METADATA[kind])
