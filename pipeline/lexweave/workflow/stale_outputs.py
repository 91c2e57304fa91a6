"""Finds the outputs of earlier runs that a later verdict contradicts."""

from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path

from lexweave.dictionary.verdicts import Verdict, describe, judged_pairs
from lexweave.errors import LexweaveError
from lexweave.project.pairs import named_pair
from lexweave.store.outputs import retire
from lexweave.store.workspace import Workspace
from lexweave.workflow.pipeline import Pipeline


def retire_contradicted(pipeline: Pipeline, workspace: Workspace, renewed: Container[Path] = ()) -> None:
    """Set aside the outputs that go against a verdict, in every format. Releases are left to `update`."""
    for table in [*workspace.root.glob("*-*.tsv"), *workspace.trial.glob("*-*.tsv")] if pipeline.verdicts else ():
        released = table.parent == workspace.root and any(workspace.releases.glob(f"*/{table.name}"))
        if table not in renewed and not released and (verdict := next(_contradicted(table, pipeline), None)):
            reason = f"goes against the verdict {describe(verdict)}"
            if workspace.ledger.has(table):
                retire(table, workspace, pipeline.progress, reason, "Ask for its pair to renew it")
            else:
                pipeline.progress.note(f"warning: {table} {reason}, but is not as lexweave wrote it, so it stays")


def _contradicted(table: Path, pipeline: Pipeline) -> Iterator[Verdict]:
    """Yield the verdicts that a table goes against.

    It does not name its senses as verdicts do, so one for a sense counts only if the pair's entries are out of date.
    """
    with suppress(LexweaveError, OSError, UnicodeError):  # it is no output
        pair = named_pair(table.stem)
        if "." not in table.stem and (judged := judged_pairs((pair.source, pair.target), pipeline.current_verdicts)):
            with table.open(encoding="utf-8", newline="\n") as lines:
                written = {tuple(line.split("\t", 2)[:2]) for line in lines}
            against = [verdict for words, verdict in judged.items() if verdict.accepted != (words in written)]
            if any(verdict.sense for verdict in against) and not pipeline.entries_of(pair).staleness():
                against = [verdict for verdict in against if not verdict.sense]
            yield from (verdict for verdict in against if not (verdict.accepted and _is_listed(verdict, pipeline)))


def _is_listed(verdict: Verdict, pipeline: Pipeline) -> bool:
    graph = pipeline.graph.value()
    source, target = graph.find(verdict.source_lang, verdict.source), graph.find(verdict.target_lang, verdict.target)
    return source is not None and target in graph.neighbours(source).tolist()
