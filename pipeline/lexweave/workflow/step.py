"""One piece of work and its checkpoint. It is done at most once, and only when something needs it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import quote

from xxhash import xxh3_128

from lexweave.errors import InputError
from lexweave.store.checkpoints import Checkpoint, Recipe, commit, json_digest, look_up
from lexweave.store.records import load_record, save_record
from lexweave.workers import SERIAL, Workers

Value = TypeVar("Value")
RECIPE_ONLY = "recipe-only"  # the one file of a checkpoint whose value is made again when it is needed


class Codec(NamedTuple, Generic[Value]):
    save: Callable[[Value, Path], None]
    load: Callable[[Path], Value]
    maps: bool = False  # loading is free, and takes less memory than the value that was saved


def record_codec(kind: type[Value], workers: Workers = SERIAL) -> Codec[Value]:
    return Codec(partial(save_record, workers=workers), lambda folder: load_record(kind, folder), maps=True)


def slot_of(cache_folder: Path, stage: str, subject: str = "") -> Path:
    """Return the folder of a step's checkpoint."""
    return cache_folder / stage / (quote(subject, safe="") or stage)


@cache
def code_version() -> str:
    """Return a digest of the package, so that no change to a stage can be forgotten in a version number."""
    digest = xxh3_128()
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith((".py", ".json"))):
            digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()


@dataclass
class Step(Generic[Value]):
    stage: str
    subject: str  # a source or a language pair; "" if the stage has one step
    slot: Path | None  # None keeps the value in memory only
    make: Callable[[], Value]
    codec: Codec[Value]
    facts: Callable[[Value], dict[str, Any]]  # counts that can be shown without loading the value
    settings: dict[str, Any] = field(default_factory=dict)
    needs: Mapping[str, "Step[Any]"] = field(default_factory=dict)
    outside: Callable[[], dict[str, str]] = dict  # digests of the inputs that no step makes
    keeps_value: bool = True
    elsewhere: Sequence[Path] = ()  # where the checkpoint's files may have been moved
    _value: Value | None = None
    _checkpoint: Checkpoint | None = None
    _facts: dict[str, Any] | None = None  # of a value that is only in memory

    def value(self) -> Value:
        if self._value is None and self.slot is None:
            self._value = self.make()
        if self._value is None:
            folder = self.checkpoint().folder
            if self._value is None:
                self._value = self.make() if (folder / RECIPE_ONLY).exists() else self.codec.load(folder)
        return self._value

    def summary(self) -> dict[str, Any]:
        if self.slot:
            return self.checkpoint().facts
        if self._facts is None:
            self._facts = self.facts(self.value())
        return self._facts

    def checkpoint(self) -> Checkpoint:
        """Bring the step, and all that it needs, up to date."""
        assert self.slot is not None
        if self._checkpoint is None:
            recipe = self._recipe()
            found = look_up(self.slot, recipe, self.elsewhere)
            if isinstance(found, str):
                self._value = self.make()
                found = self._commit(recipe, self.save)
                if self.codec.maps and self.keeps_value:
                    self.forget()
            self._checkpoint = found
        return self._checkpoint

    def staleness(self) -> str:
        """Return why the step would run, or "" if it is fresh. Nothing is run."""
        assert self.slot is not None
        if self._checkpoint is not None:
            return ""
        if waiting := next((name for name, step in self.needs.items() if step.staleness()), None):
            return f"it waits for {waiting}"
        try:
            found = look_up(self.slot, self._recipe(), self.elsewhere)
        except InputError as error:
            return error.problem
        if isinstance(found, str):
            return found
        self._checkpoint = found
        return ""

    def forget(self) -> None:
        """Free the value's memory."""
        self._value = None

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the checkpoint's files, and return its facts."""
        if self.keeps_value:
            self.codec.save(self.value(), folder)
        return self.facts(self.value())

    def assume(self, value: Value | None) -> None:
        """Take a value that was made elsewhere."""
        self._value, self._facts = value, None

    def adopt(self, files: Mapping[str, bytes], facts: dict[str, Any]) -> None:
        """Take a checkpoint that another machine made."""

        def write(folder: Path) -> dict[str, Any]:
            for name, content in files.items():
                (folder / name).write_bytes(content)
            return facts

        self._checkpoint = self._commit(self._recipe(), write)

    def _commit(self, recipe: Recipe, write: Callable[[Path], dict[str, Any]]) -> Checkpoint:
        def write_all(folder: Path) -> dict[str, Any]:
            if not self.keeps_value:  # so that the checkpoint's digest changes whenever the value could
                (folder / RECIPE_ONLY).write_text(json_digest(recipe), "ascii")
            return write(folder)

        assert self.slot is not None
        return commit(self.slot, recipe, write_all)

    def _recipe(self) -> Recipe:
        inputs = {name: step.checkpoint().digest for name, step in self.needs.items()}
        return Recipe(code_version(), self.settings, inputs | self.outside())
