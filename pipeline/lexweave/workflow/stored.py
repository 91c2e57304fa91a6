"""Finds the checkpoints of the last build, for the commands that only look. They run no stage and hold no lock.

An update may replace checkpoints at any moment. So each is used only if the digests in its recipe are those of the
others, and all are loaded at once. If they do not fit together while an update is running, the reader waits.
"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lexweave.errors import LexweaveError
from lexweave.progress import Progress
from lexweave.project.context import Context
from lexweave.project.pairs import Pair
from lexweave.store.checkpoints import Recipe, checksum, json_digest, look_up, pointed_at
from lexweave.store.files import BusyError
from lexweave.store.workspace import Workspace
from lexweave.workflow.step import RECIPE_ONLY, code_version, slot_of

PAUSE = 0.5  # seconds between looks at a running update
Loaded = TypeVar("Loaded")


class UnreadableError(Exception):
    pass


class Stored(NamedTuple):
    """A checkpoint as its manifest describes it."""

    slot: Path
    recipe: Recipe
    files: dict[str, str]  # digests, by name
    facts: dict[str, Any]

    @property
    def digest(self) -> str:
        return json_digest(self.files)

    @property
    def is_kept(self) -> bool:
        """Say whether it holds its value, as those of a run of all pairs do not."""
        return RECIPE_ONLY not in self.files

    def folder(self) -> Path:
        """Return its folder, after checking the files against their digests."""
        found = look_up(self.slot, self.recipe)
        if isinstance(found, str):
            raise UnreadableError(f"its {self.slot.parent.name} checkpoint is damaged")
        return found.folder

    def follows(self, *earlier: "Stored | None") -> bool:
        """Say whether it was made from these."""
        return set(self.recipe.inputs.values()) >= {stored.digest for stored in earlier if stored}


class Chain(NamedTuple):
    """The checkpoints of a pair in one direction, each made from those before it."""

    pair: Pair
    own_graph: Stored | None
    scored: Stored
    decided: Stored
    entries: Stored | None


class LastBuild(NamedTuple):
    graph: Stored
    readings: dict[str, Stored]  # by the name of their source
    model: Stored | None
    chain: Chain | None  # of the pair that was asked for, or else of its reverse
    notes: list[str]  # where it is not what the user may expect


def load_last_build(context: Context, pair: Pair, load: Callable[[LastBuild], Loaded], progress: Progress) -> Loaded:
    """Return what `load` makes of the last build, as soon as that is whole."""
    at_rest, announced = False, False
    while True:
        try:
            return load(_last_build(context, pair, at_rest))
        except (UnreadableError, FileNotFoundError) as error:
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


def remedy(context: Context) -> str:
    """Return the command that brings the build up to date."""
    return "`lexweave update`" if context.project else "`lexweave run`"


def _is_busy(workspace: Workspace) -> bool:
    try:
        if workspace.cache.is_dir():
            with workspace.locked():
                pass
    except BusyError:
        return True
    return False


def _last_build(context: Context, pair: Pair, at_rest: bool) -> LastBuild:
    """Return the checkpoints. `at_rest` says that no update will complete them, so what is missing gets a note."""
    cache = context.workspace.cache
    if (graph := _stored(slot_of(cache, "graph"))) is None:
        raise UnreadableError("the graph has not been built")
    if graph.recipe.version != code_version():
        raise UnreadableError("another version of lexweave made it")
    by_digest = {stored.digest: stored for stored in _all_stored(cache / "ingest")}
    readings = {name: by_digest[digest] for name, digest in graph.recipe.inputs.items() if digest in by_digest}
    notes = [
        f"{name} has been read again since the graph was built, so its rows cannot be cited."
        for name in graph.recipe.inputs
        if name not in readings
    ]
    model, reverse = (
        _stored(slot_of(cache, "score", "model")),
        Pair(f"{pair.target}-{pair.source}", pair.target, pair.source),
    )
    chain = _chain(cache, pair, graph, model) or _chain(cache, reverse, graph, model)
    if not chain and _stored(slot_of(cache, "decide", f"{pair.source}-{pair.target}")):
        notes.append(f"{pair.name} has not been decided since the graph or its scores changed. Run {remedy(context)}.")
    if notes and not at_rest:
        raise UnreadableError
    if chain and chain.entries:
        exports = [stored for stored in _all_stored(cache / "export") if stored.follows(chain.entries)]
        notes += _unpublished(exports[0], context.workspace) if exports else ()
    return LastBuild(graph, readings, model, chain, notes)


def _chain(cache: Path, pair: Pair, graph: Stored, model: Stored | None) -> Chain | None:
    subject = f"{pair.source}-{pair.target}"
    own, scored, decided = (_stored(slot_of(cache, stage, subject)) for stage in ("graph", "score", "decide"))
    if not (scored and decided and scored.recipe.version == graph.recipe.version and decided.follows(graph, scored)):
        return None
    needed = {"the graph": graph, "the graph of senses": own, "the model": model}
    if not all(stored and scored.follows(stored) for name, stored in needed.items() if name in scored.recipe.inputs):
        return None
    made = [stored for stored in _all_stored(cache / "entries") if stored.follows(decided)]
    entries = min(made, key=lambda stored: stored.slot != slot_of(cache, "entries", pair.name), default=None)
    return Chain(pair, own if own and scored.follows(own) else None, scored, decided, entries)


def _stored(slot: Path) -> Stored | None:
    try:
        return Stored(slot, *pointed_at(slot)[1])
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def _all_stored(folder: Path) -> list[Stored]:
    return [stored for stored in map(_stored, sorted(folder.glob("*"))) if stored]


def _unpublished(export: Stored, workspace: Workspace) -> Iterator[str]:
    for name, digest in export.files.items():
        if (
            (output := workspace.root / name).is_file()
            and name.partition(".")[2] == "tsv"
            and checksum(output) != digest
        ):
            yield f"{output} differs from the last build, which is shown here: it was held back, rolled back or edited."
