"""Audits a dictionary among given sources, or among those of the last build. Neither changes the workspace."""

from collections.abc import Sequence

from lexweave.audit.contradictions import audit
from lexweave.audit.suspects import Findings, findings_of
from lexweave.decision.rulings import rulings_in
from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import LexweaveError
from lexweave.graph.languages import LanguageGraph
from lexweave.progress import SILENT, Progress
from lexweave.project.pairs import Pair, require_route
from lexweave.project.settings import Settings
from lexweave.scorer.model import load_model
from lexweave.workers import SERIAL, Workers
from lexweave.workflow.built import Built
from lexweave.workflow.citations import Citations
from lexweave.workflow.inference import Inference, view_between
from lexweave.workflow.ingest import reading_notes
from lexweave.workflow.pipeline import Pipeline

DEFAULTS = Settings()


def built_from(pipeline: Pipeline, pair: Pair) -> Built:
    """Return a pipeline's graph and model as a build without decisions."""
    summaries = zip(pipeline.inputs, pipeline.ingest(), strict=True)
    notes = [note for source, summary in summaries for note in reading_notes(source.name, summary)]
    citations = Citations(
        {source.name: table for source, table in zip(pipeline.inputs, pipeline.tables(), strict=True)}
    )
    return Built(
        Inference(pair.source, pair.target, pipeline.graph.value(), citations, None), pipeline.model.value(), notes
    )


def audit_dictionary(
    built: Built, pair: Pair, verdicts: Sequence[Verdict] = (), workers: Workers = SERIAL, progress: Progress = SILENT
) -> Findings:
    """Audit a pair, always by the default method and threshold, which the weights of a suspicion were fitted to."""
    graph = built.inference.graph
    require_route(pair, LanguageGraph(graph.language_pairs()))
    if pair.languages not in graph.language_pairs():
        given = ", ".join("-".join(sides) for sides in graph.language_pairs() if {*sides} & {*pair.languages})
        raise LexweaveError(f"no input is a dictionary of {pair.name}, so there is nothing to audit; there are {given}")
    model = built.model or load_model()
    view, rulings = view_between(graph, *pair.languages), rulings_in(graph, pair.languages, verdicts)
    return findings_of(built.inference, audit(view, model, DEFAULTS.method, DEFAULTS.cut, rulings, workers, progress))
