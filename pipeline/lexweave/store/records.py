"""Saves a NamedTuple of arrays, JSON values and further NamedTuples as .npy files and one JSON file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from lexweave.memory import mapped
from lexweave.workers import SERIAL, Workers

Record = TypeVar("Record")
VALUES = "values.json"


def _leaves(record: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record._asdict().items():
        if hasattr(value, "_asdict"):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def save_record(record: Any, folder: Path, workers: Workers = SERIAL) -> None:
    """Write a record's files into a folder."""
    values = dict(_leaves(record))
    arrays = [(folder / f"{name}.npy", values.pop(name)) for name in [*values] if isinstance(values[name], np.ndarray)]
    workers.local().map(lambda _, saved: np.save(*saved, allow_pickle=False), None, arrays)
    (folder / VALUES).write_text(json.dumps(values), "utf-8")


def load_record(kind: type[Record], folder: Path) -> Record:
    """Load a record. JSON lists come back as tuples, and arrays are mapped, so only the parts in use take memory."""
    values = json.loads((folder / VALUES).read_text("utf-8"))

    def load(name: str, hint: Any) -> Any:
        if hasattr(hint, "_fields"):
            return hint(*(load(f"{name}.{field}".lstrip("."), part) for field, part in get_type_hints(hint).items()))
        if name in values:
            return tuple(values[name]) if isinstance(values[name], list) else values[name]
        return mapped(folder / f"{name}.npy")

    record: Record = load("", kind)
    return record
