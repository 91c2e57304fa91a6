"""Gives whole language pairs to a cluster's workers, which send back their checkpoints."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from lexweave.dictionary.model import Reading
from lexweave.dictionary.verdicts import Verdict
from lexweave.graph.model import Graph
from lexweave.project.pairs import Pair
from lexweave.project.plan import Plan
from lexweave.scorer.model import Model
from lexweave.workers import SERIAL
from lexweave.workflow.exporting import pair_steps
from lexweave.workflow.ingest import given_input
from lexweave.workflow.pipeline import NoCandidatesError, Pipeline


class _Job(NamedTuple):
    plan: Plan
    stages: Sequence[str]
    verdicts: Sequence[Verdict]
    inputs: list[tuple[str, Reading, float]]
    graph: Graph
    model: Model
    lean: bool
    date: str


_Made = tuple[dict[str, bytes], dict[str, Any]]  # a checkpoint's files and facts


def build_on_cluster(pipeline: Pipeline, plan: Plan, pairs: Sequence[Pair], stages: Sequence[str]) -> None:
    """Build whole pairs on the cluster, unless they are fewer than its workers, whom blocks then keep busier."""
    stale = [pair for pair in pairs if pipeline.score(pair).staleness()]
    if pipeline.evidence or len(stale) < max(2, pipeline.workers.count):  # the tables are on this machine
        return
    stages = [stage for stage in stages if not (stage == "export" and plan.export.files)]  # those stay on this machine
    inputs = [(source.name, source.step.value(), source.weight) for source in pipeline.inputs]
    graph, model = pipeline.shared_graph(), pipeline.model.value()
    job = _Job(replace(plan, sources=()), stages, pipeline.verdicts, inputs, graph, model, pipeline.lean, pipeline.date)
    with pipeline.progress.task(f"Inferring {len(stale):,} pairs on the cluster", len(stale)) as advance:
        for pair, made in zip(stale, pipeline.workers.stream(_build_pair, job, stale), strict=True):
            for step, (files, facts) in zip(pair_steps(pipeline, plan, pair), made, strict=False):
                step.adopt(files, facts)
            advance()


def _build_pair(job: _Job, pair: Pair) -> list[_Made]:
    inputs = [given_input(*source) for source in job.inputs]
    pipeline = Pipeline(
        inputs, job.plan.settings, None, job.verdicts, SERIAL, lean=job.lean, filters=job.plan.filters, date=job.date
    )
    pipeline.graph.assume(job.graph)
    pipeline.model.assume(job.model)
    made = []
    for step in (step for step in pair_steps(pipeline, job.plan, pair) if step.stage in job.stages):
        with TemporaryDirectory() as folder:
            try:
                facts = step.save(Path(folder))
            except NoCandidatesError:  # the client meets it again, and reports it
                break
            made.append(({path.name: path.read_bytes() for path in Path(folder).iterdir()}, facts))
    return made
