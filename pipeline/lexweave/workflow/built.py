"""Reads what was last built, for the commands that only look. They run no stage and hold no lock.

An update may replace checkpoints at any moment. So each is used only if the digests in its recipe are those of the
others, and all are loaded at once. If they do not fit together while an update is running, the reader waits.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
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
from lexweave.store.files import file_digest
from lexweave.store.workspace import BusyError, Workspace
from lexweave.workflow.citations import COLUMNS, Citations
from lexweave.workflow.exporting import export_step
from lexweave.workflow.inference import Inference, Outcome, view_between
from lexweave.workflow.ingest import READING, as_words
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
    """`at_rest` says that no update will complete what is missing, so it is left out with a note."""
    cache = context.workspace.cache
    stages = pipeline_for(Plan(), context.workspace)
    reverse = Pair(f"{pair.target}-{pair.source}", pair.target, pair.source)
    graph = _stored(stages.graph.slot)
    current = (way for way in (pair, reverse) if (found := _stored(stages.decide(way).slot)) and found.follows(graph))
    inferred = next(current, pair)
    steps: list[Step[Any]] = [stages.model, stages.score(inferred), stages.decide(inferred)]
    model, scored, decided = (_stored(step.slot) for step in steps)
    if graph is None:
        raise _UnreadableError("the graph has not been built")
    if graph.recipe.version != code_version():
        raise _UnreadableError("another version of lexweave made it")
    model = model if model and model.recipe.version == graph.recipe.version else None
    scored = scored if scored and _rests_on(scored, graph) else None
    learnt = scored is not None and "the model" in scored.recipe.inputs
    fits = scored and decided and decided.follows(graph, scored) and (not learnt or (model and scored.follows(model)))
    readings = {stored.digest: stored for stored in _all_stored(cache / "ingest")}
    notes = [
        f"{name} has been read again since the graph was built, so its rows cannot be cited."
        for name, digest in graph.recipe.inputs.items()
        if digest not in readings
    ]
    if decided and not fits:
        notes.append(f"{pair.name} has not been decided since the graph or its scores changed. Run {remedy(context)}.")
    if notes and not at_rest:
        raise _UnreadableError

    sources = {name: readings[digest] for name, digest in graph.recipe.inputs.items() if digest in readings}
    read = [READING.load(stored.folder()) for stored in sources.values()]
    tables = {name: table.select(COLUMNS) for name, table in zip(sources, as_words(read), strict=True)}
    citations = Citations(tables, [reading.entries for reading in read])
    inference = Inference(pair.source, pair.target, stages.graph.codec.load(graph.folder()), citations, None)
    if not {pair.source, pair.target} <= set(inference.graph.languages):
        require_route(pair, LanguageGraph(inference.graph.language_pairs()))
    built = Built(inference, notes=notes)
    if model:
        built.model = stages.model.codec.load(model.folder())
    if fits and scored and decided:
        exports = [stored for stored in _all_stored(cache / "export") if stored.follows(decided, scored)]
        export = min(exports, key=lambda stored: stored.slot != export_step(stages, Plan(), pair).slot, default=None)
        # A run of all pairs keeps none of their arrays, so this pair's are made again, as that run made them.
        settings = Settings(method=scored.recipe.settings["method"], **decided.recipe.settings)
        again = pipeline_for(
            Plan(settings=settings, verdicts=context.verdicts if RECIPE_ONLY in decided.files else None)
        )
        again.graph.assume(inference.graph)
        again.model.assume(built.model)
        remade: list[Step[Any]] = [again.score(inferred), again.decide(inferred)]
        for step, stored in zip(remade, (scored, decided), strict=True):
            if RECIPE_ONLY not in stored.files:
                step.assume(step.codec.load(stored.folder()))
        outcome = Outcome(
            view_between(inference.graph, pair.source, pair.target),
            again.score(inferred).value(),
            again.decide(inferred).value(),
            built.model if learnt else None,
            settings.cut,
            settings.first_choice_cut,
            decided.recipe.settings["one_to_one"],
            _filters(export),
        )
        built.inference = inference._replace(outcome=outcome)
        built.notes += _unpublished(export, context.workspace) if export else ()
    return built


def _rests_on(stored: _Stored, graph: _Stored) -> bool:
    return stored.recipe.version == graph.recipe.version and stored.follows(graph)


def _filters(export: _Stored | None) -> Filters:
    return (
        Filters(**{each.name: export.recipe.settings[each.name] for each in fields(Filters)}) if export else Filters()
    )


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
