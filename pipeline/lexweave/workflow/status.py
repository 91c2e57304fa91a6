"""What a run would redo, and why. Changes nothing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lexweave.project.pairs import ALL_PAIRS, named_pair
from lexweave.project.plan import Plan
from lexweave.store.files import file_digest, has_digest
from lexweave.store.workspace import Workspace
from lexweave.workflow.exporting import pair_steps
from lexweave.workflow.run import pipeline_for
from lexweave.workflow.step import Step


class Freshness(NamedTuple):
    stage: str
    subject: str
    stale_because: str  # "" if it is fresh


def freshness(plan: Plan, workspace: Workspace) -> Iterator[Freshness]:
    """Yield each step of a plan, with the reason why a run would redo it."""
    pipeline = pipeline_for(plan, workspace)
    if pipeline.graph.staleness():
        pairs = [named_pair(name) for name in plan.pairs if name != ALL_PAIRS]
    else:
        pairs = pipeline.pairs(plan.pairs)
    steps: list[Step[Any]] = [*(source.step for source in pipeline.inputs), pipeline.graph]
    steps += [pipeline.model] if pairs and pipeline.learns else []
    yield from (Freshness(step.stage, step.subject, step.staleness()) for step in steps)
    for pair in pairs:
        for step in pair_steps(pipeline, plan, pair):
            reason = step.staleness()
            if step.stage == "export" and not reason:
                reason = _output_fault(step, workspace)
            yield Freshness(step.stage, pair.name, reason)


def _output_fault(step: Step[Any], workspace: Workspace) -> str:
    for name in step.summary()["files"]:
        output, digest = workspace.root / name, file_digest(step.checkpoint().folder / name)
        if not any(has_digest(path, digest) for path in (output, workspace.run_outputs / name)):
            return f"{output} is not what it wrote" if output.is_file() else f"{output} is missing"
    return ""
