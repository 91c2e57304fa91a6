"""Reads what was last built, for the commands that only look. They run no stage and hold no lock.

An update may replace checkpoints at any moment. So each is used only if the digests in its recipe are those of the
others, and all are loaded at once. If they do not fit together while an update is running, the reader waits.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from lexweave.dictionary.filters import Filters
from lexweave.errors import LexweaveError
from lexweave.graph.languages import LanguageGraph
from lexweave.progress import SILENT, Progress
from lexweave.project.context import Context
from lexweave.project.pairs import Pair, require_route
from lexweave.project.plan import Plan
from lexweave.project.settings import Settings
from lexweave.scorer.model import Model
from lexweave.store.checkpoints import Recipe, json_digest, look_up, pointed_at
from lexweave.store.files import BusyError, file_digest
from lexweave.store.workspace import Workspace
from lexweave.workflow.citations import COLUMNS, Citations
from lexweave.workflow.inference import Inference, Outcome
from lexweave.workflow.ingest import READING, Input, as_words, given_input
from lexweave.workflow.pipeline import EVIDENCE, Pipeline
from lexweave.workflow.run import pipeline_for
from lexweave.workflow.step import RECIPE_ONLY, Step, code_version

PAUSE = 0.5  # seconds between looks at a running update


@dataclass
class Built:
    inference: Inference
    model: Model | None = None
    notes: list[str] = field(default_factory=list)  # where it is not what the user may expect


class _Stored(NamedTuple):
    """A checkpoint as its manifest describes it."""

    slot: Path
    recipe: Recipe
    files: dict[str, str]  # digests, by name

    @property
    def digest(self) -> str:
        return json_digest(self.files)

    def folder(self) -> Path:
        """Checked against its digests."""
        found = look_up(self.slot, self.recipe)
        if isinstance(found, str):
            raise _UnreadableError(f"its {self.slot.parent.name} checkpoint is damaged")
        return found.folder

    def follows(self, *earlier: "_Stored | None") -> bool:
        return set(self.recipe.inputs.values()) >= {stored.digest for stored in earlier if stored}


class _UnreadableError(Exception):
    pass


def last_built(context: Context, pair: Pair, progress: Progress = SILENT) -> Built:
    at_rest, announced = False, False
    while True:
        try:
            built = _read(context, pair, at_rest)
            built.notes += _changes(context, pair, built)
            return built
        except (_UnreadableError, FileNotFoundError) as error:
            if at_rest:
                raise LexweaveError(
                    f"there is no usable build in {context.workspace.root}: {error}. Run {remedy(context)} first"
                ) from None
        at_rest = not _is_busy(context.workspace)
        if not at_rest:
            if not announced:
                progress.note(f"Waiting for the lexweave that is working in {context.workspace.root}")
            announced = True
            time.sleep(PAUSE)


def _is_busy(workspace: Workspace) -> bool:
    try:
        if workspace.cache.is_dir():
            with workspace.locked():
                pass
    except BusyError:
        return True
    return False


def remedy(context: Context) -> str:
    return "`lexweave update`" if context.project else "`lexweave run`"


def _stored(slot: Path | None) -> _Stored | None:
    assert slot is not None
    try:
        _, manifest = pointed_at(slot)
        return _Stored(slot, manifest.recipe, manifest.files)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def _all_stored(folder: Path) -> list[_Stored]:
    return [stored for stored in map(_stored, sorted(folder.glob("*"))) if stored]


def _read(context: Context, pair: Pair, at_rest: bool) -> Built:
    """Return the last build. `at_rest` says that no update will complete it, so what is missing gets a note."""
    cache = context.workspace.cache
    stages = pipeline_for(Plan(), context.workspace)
    if (graph := _stored(stages.graph.slot)) is None:
        raise _UnreadableError("the graph has not been built")
    if graph.recipe.version != code_version():
        raise _UnreadableError("another version of lexweave made it")
    readings = {stored.digest: stored for stored in _all_stored(cache / "ingest")}
    notes = [
        f"{name} has been read again since the graph was built, so its rows cannot be cited."
        for name, digest in graph.recipe.inputs.items()
        if digest not in readings
    ]
    reverse = Pair(f"{pair.target}-{pair.source}", pair.target, pair.source)
    chains = [_chain(stages, way, graph) for way in (pair, reverse)]
    chain = next((chain for chain in chains if chain and chain.fits), chains[0])
    if chain and not chain.fits:
        notes.append(f"{pair.name} has not been decided since the graph or its scores changed. Run {remedy(context)}.")
    if notes and not at_rest:
        raise _UnreadableError

    sources = {name: readings[digest] for name, digest in graph.recipe.inputs.items() if digest in readings}
    read = {name: READING.load(stored.folder()) for name, stored in sources.items()}
    tables = {name: table.select(COLUMNS) for name, table in zip(read, as_words([*read.values()]), strict=True)}
    citations = Citations(tables, [reading.entries for reading in read.values()])
    inference = Inference(pair.source, pair.target, stages.graph.codec.load(graph.folder()), citations, None)
    if not (chain and chain.fits) and not {pair.source, pair.target} <= set(inference.graph.languages):
        require_route(pair, LanguageGraph(inference.graph.language_pairs()))
    model = _stored(stages.model.slot)
    built = Built(inference, stages.model.codec.load(model.folder()) if model else None, notes)
    if chain and chain.fits:
        weights = graph.recipe.settings
        inputs = [given_input(name, each, weights.get(f"the weight of {name}", 1)) for name, each in read.items()]
        built.inference = _with_outcome(context, pair, built, chain, inputs)
        exports = [
            stored for stored in _all_stored(cache / "export") if chain.entries and stored.follows(chain.entries)
        ]
        built.notes += _unpublished(exports[0], context.workspace) if exports else ()
    return built


class _Chain(NamedTuple):
    """The checkpoints of a pair in one direction."""

    pair: Pair
    own_graph: _Stored | None
    scored: _Stored
    decided: _Stored
    entries: _Stored | None
    fits: bool  # each was made from those before it


def _chain(stages: Pipeline, pair: Pair, graph: _Stored) -> _Chain | None:
    assert stages.cache
    scored, decided, model = (_stored(step.slot) for step in (stages.score(pair), stages.decide(pair), stages.model))
    if not (scored and decided):
        return None
    own = next(
        (stored for stored in _all_stored(stages.cache / "graph") if stored != graph and scored.follows(stored)), None
    )
    made = [stored for stored in _all_stored(stages.cache / "entries") if stored.follows(decided)]
    entries = min(made, key=lambda stored: stored.slot != stages.entries_of(pair).slot, default=None)
    needed = {"the graph of senses": own, "the model": model}
    fits = scored.recipe.version == graph.recipe.version and scored.follows(graph) and decided.follows(graph, scored)
    fits &= all(stored and scored.follows(stored) for name, stored in needed.items() if name in scored.recipe.inputs)
    return _Chain(pair, own, scored, decided, entries, fits)


def _with_outcome(context: Context, pair: Pair, built: Built, chain: _Chain, inputs: list[Input]) -> Inference:
    """Return the build with a pair's decisions and entries.

    What was not kept is made again: a run of all pairs keeps no arrays, and a run makes entries in one direction.
    """
    settings = Settings(method=chain.scored.recipe.settings["method"], **chain.decided.recipe.settings)
    filters = Filters(**chain.entries.recipe.settings) if chain.entries else Filters()
    is_kept = chain.pair == pair and chain.entries and RECIPE_ONLY not in chain.entries.files
    had_evidence = any(name.startswith(EVIDENCE) for name in chain.decided.recipe.inputs)
    plan = Plan(
        settings=settings, filters=filters, evidence=context.plan.evidence if had_evidence and not is_kept else ()
    )
    again = pipeline_for(replace(plan, verdicts=None if is_kept else context.verdicts), given=inputs)
    again.graph.assume(built.inference.graph)
    again.model.assume(built.model)
    kept: list[tuple[Step[Any], _Stored | None]] = []
    if chain.pair == pair or not (chain.own_graph or again.graph_of(pair) is not again.graph):
        kept = [
            (again.graph_of(pair), chain.own_graph),
            (again.score(pair), chain.scored),
            (again.decide(pair), chain.decided),
        ]
    for step, stored in [*kept, (again.entries_of(pair), chain.entries if is_kept else None)]:
        if stored and RECIPE_ONLY not in stored.files:
            step.assume(step.codec.load(stored.folder()))
    view = again.decided_view(pair)
    outcome = Outcome(
        view,
        again.score(pair).value(),
        again.decide(pair).value(),
        built.model if again.learns else None,
        settings.cut,
        settings.first_choice_cut,
        settings.one_to_one,
        filters,
    )
    return built.inference._replace(graph=view.graph, outcome=outcome, entries=again.entries_of(pair).value())


def _unpublished(export: _Stored, workspace: Workspace) -> Iterator[str]:
    for name, digest in export.files.items():
        if (
            (output := workspace.root / name).is_file()
            and name.partition(".")[2] == "tsv"
            and file_digest(output) != digest
        ):
            yield f"{output} differs from the last build, which is shown here: it was held back, rolled back or edited."


def _changes(context: Context, pair: Pair, built: Built) -> list[str]:
    """What a new build would do differently."""
    try:
        pipeline = pipeline_for(context.plan, context.workspace)
        reasons = [f"{source.name}: {why}" for source in pipeline.inputs if (why := source.step.staleness())]
        steps: list[Step[Any]] = [pipeline.graph]
        if built.inference.outcome:
            steps += [pipeline.propagate(pair), pipeline.score(pair), pipeline.decide(pair)]
        reason = "; ".join(reasons[:3]) or next(filter(None, (step.staleness() for step in steps)), "")
    except LexweaveError as error:
        reason = str(error)
    return [f"This is the last build, and it is out of date ({reason}). Run {remedy(context)}."] if reason else []
