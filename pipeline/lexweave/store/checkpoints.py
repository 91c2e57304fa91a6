"""Checkpoints: what a stage made, with a record of what it was made from.

A stage writes into a new folder, writes its manifest last, then swaps a pointer. A checkpoint is used only if its
recipe is the wanted one and every file still has the digest in its manifest.
"""

import hashlib
import json
import shutil
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from xxhash import xxh3_128

from lexweave.store.files import naming_failures

POINTER = "current"
MANIFEST = "manifest"  # a digest of the rest, then JSON


class Recipe(NamedTuple):
    version: str
    settings: dict[str, Any]  # JSON values
    inputs: dict[str, str]  # a name that the user would know -> a digest of its content


class Checkpoint(NamedTuple):
    folder: Path
    digest: str  # of the files' content alone, so a stage that remakes the same bytes leaves later ones fresh
    facts: dict[str, Any]


class Manifest(NamedTuple):
    recipe: Recipe
    files: dict[str, str]  # digests, by name
    facts: dict[str, Any]


_MANIFEST = TypeAdapter(Manifest)


def json_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def checksum(path: Path) -> str:
    """Return a quick digest of a checkpoint's file, which guards only against accidents, or "" if it is gone."""
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, xxh3_128).hexdigest()


def pointed_at(slot: Path) -> tuple[Path, Manifest]:
    """Return the folder and the manifest of the slot's checkpoint, or raise OSError or ValueError."""
    folder = slot / Path((slot / POINTER).read_text("ascii")).name
    seal, _, text = (folder / MANIFEST).read_text("ascii").partition("\n")
    if seal != json_digest(text):
        raise ValueError
    return folder, _MANIFEST.validate_python(json.loads(text))


def look_up(slot: Path, recipe: Recipe, elsewhere: Sequence[Path] = ()) -> Checkpoint | str:
    """Return the slot's checkpoint if it was made by this recipe and is whole, or else why it is stale.

    If its files have been moved out, they serve as well from one of the folders `elsewhere`.
    """
    if not (slot / POINTER).exists():
        return "it has not been run"
    try:
        folder, manifest = pointed_at(slot)
    except (OSError, ValueError):
        return "its checkpoint is damaged, or of another version of lexweave"
    if reason := _difference(manifest.recipe, recipe):
        return reason
    for place in (folder, *elsewhere):
        if not (lacking := [name for name, digest in manifest.files.items() if checksum(place / name) != digest]):
            return Checkpoint(place, json_digest(manifest.files), manifest.facts)
    return f"its file {lacking[0]} is missing or damaged"


def _difference(old: Recipe, new: Recipe) -> str:
    if old.version != new.version:
        return "another version of lexweave made it"
    settings = json.loads(json.dumps(new.settings))
    changes = [
        f"{name} was {_shown(old.settings.get(name))} and is now {_shown(settings.get(name))}"
        for name in sorted(old.settings.keys() | settings.keys())
        if old.settings.get(name) != settings.get(name)
    ]
    for name in sorted(old.inputs.keys() | new.inputs.keys()):
        if old.inputs.get(name) != new.inputs.get(name):
            change = "is new" if name not in old.inputs else "has changed" if name in new.inputs else "is gone"
            changes.append(f"{name} {change}")
    return "; ".join(changes[:4]) + (f"; and {len(changes) - 4} more changes" if changes[4:] else "")


def _shown(setting: object) -> str:
    return "the default" if setting is None else repr(setting)


def commit(slot: Path, recipe: Recipe, write: Callable[[Path], dict[str, Any]]) -> Checkpoint:
    """Make what `write` puts in a folder, and the facts that it returns, the slot's checkpoint.

    The caller holds the workspace's lock. Nothing is synced: after a power cut, the digests show what is lost.
    """
    folder = slot / uuid.uuid4().hex[:12]
    folder.mkdir(parents=True)
    try:
        with naming_failures(slot):
            facts = write(folder)
        files = {path.name: checksum(path) for path in sorted(folder.iterdir())}
        text = json.dumps(Manifest(recipe, files, facts), indent=1)
        (folder / MANIFEST).write_text(f"{json_digest(text)}\n{text}", "ascii")
        (folder / POINTER).write_text(folder.name, "ascii")
        (folder / POINTER).replace(slot / POINTER)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    for old in slot.iterdir():
        if old != folder:
            shutil.rmtree(old, ignore_errors=True)
    return Checkpoint(folder, json_digest(files), _MANIFEST.validate_python(json.loads(text)).facts)
