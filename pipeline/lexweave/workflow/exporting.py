"""The export stage: every file that the user gets for one language pair."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from lexweave.export.entries import count_pairs
from lexweave.formats.registry import output_suffix, write_dictionary
from lexweave.project.pairs import Pair
from lexweave.project.plan import Plan
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.step import Codec, Step


def export_step(pipeline: Pipeline, plan: Plan, pair: Pair) -> Step[Any]:
    """Its checkpoint's folder holds the files, which its summary names, the TSV first."""
    files = {pair.name + output_suffix(format): format for format in ("tsv", *plan.formats)}

    def save(dictionary: Any, folder: Path) -> None:
        for name, format in files.items():
            write_dictionary(dictionary, folder / name, format)

    def facts(dictionary: Any) -> dict[str, Any]:
        return {"entries": len(dictionary.entries), "pairs": count_pairs(dictionary.entries), "files": list(files)}

    settings = {"formats": sorted(set(plan.formats))} | asdict(plan.filters)
    needs = {**pipeline.graph.needs, "the graph": pipeline.graph}
    needs |= {"score": pipeline.score(pair), "decide": pipeline.decide(pair)}
    codec: Codec[Any] = Codec(save, lambda folder: [folder / name for name in files])
    step = pipeline.step(
        "export",
        pair.name,
        f"Writing {pair.name}",
        lambda: pipeline.dictionary(pair, plan.filters),
        codec,
        facts,
        settings,
        needs,
    )
    step.outside = lambda: pipeline.verdict_digest(pair)
    return step
