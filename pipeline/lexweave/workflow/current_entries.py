"""Loads a pair's stored entries and little else, which is all that a look-up needs."""

from lexweave.errors import LexweaveError
from lexweave.graph.model import Graph
from lexweave.progress import SILENT, Progress
from lexweave.project.context import Context
from lexweave.project.pairs import Pair
from lexweave.project.verdicts import read_verdicts
from lexweave.store.records import load_record
from lexweave.workflow.citations import Citations
from lexweave.workflow.inference import Inference
from lexweave.workflow.ingest import READING, inputs_of
from lexweave.workflow.request import request_digest
from lexweave.workflow.stored import LastBuild, load_last_build
from lexweave.workflow.tables import ENTRIES


def current_entries(context: Context, pair: Pair, progress: Progress = SILENT) -> Inference | None:
    """Return the entries without their scores. None leaves it to `last_built` to make them, or to say what is amiss."""

    def load(last: LastBuild) -> Inference | None:
        chain = last.chain
        if last.notes or not (chain and chain.pair == pair and chain.entries and chain.entries.is_kept):
            return None
        if chain.entries.facts.get("request") != _request(context, pair):
            return None
        listing = {
            name: READING.load(stored.folder()).entries
            for name, stored in last.readings.items()
            if {pair.source, pair.target} <= set(stored.facts["languages"])
        }
        graph, entries = (
            load_record(Graph, (chain.own_graph or last.graph).folder()),
            ENTRIES.load(chain.entries.folder()),
        )
        return Inference(pair.source, pair.target, graph, Citations(listing), None, entries)

    return load_last_build(context, pair, load, progress)


def _request(context: Context, pair: Pair) -> str:
    """Return the digest of what a run would now make the entries from, or "" if it would read a source first."""
    try:
        plan = context.plan
        inputs, files = inputs_of(plan, context.workspace.cache), [*filter(None, [plan.model]), *plan.evidence]
        if any(source.step.staleness() for source in inputs):
            return ""
        return request_digest(inputs, plan.settings, read_verdicts(context.verdicts), files, pair)
    except (LexweaveError, OSError):
        return ""
