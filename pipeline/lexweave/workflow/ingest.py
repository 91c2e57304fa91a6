"""The ingest stage: one checkpoint for each source."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pyarrow as pa
from pydantic import TypeAdapter

from lexweave.dictionary.model import ENTRY_SCHEMA, Credit, Reading, Skipped
from lexweave.dictionary.respelling import with_one_spelling
from lexweave.errors import InputError
from lexweave.formats.apertium.drafts import without_drafts
from lexweave.formats.registry import read_source, source_files
from lexweave.glosses.expand import expand_glosses
from lexweave.lexicons.finding import outline_of
from lexweave.project.plan import Plan, Source
from lexweave.store.checkpoints import json_digest
from lexweave.store.files import file_digest
from lexweave.store.writing import is_one_of
from lexweave.workers import Workers
from lexweave.workflow.step import Codec, Step
from lexweave.workflow.tables import load_table, save_table

ENTRIES = "entries.arrow"
ABOUT = "reading.json"
_ABOUT = TypeAdapter(tuple[str, Credit, int, list[Skipped], tuple[str, ...]])  # a Reading, less its entries
LARGEST_SENT = 256 << 20  # bytes of a source, which pass through the memory of a cluster's scheduler


class Input(NamedTuple):
    name: str  # different for each input
    weight: float
    step: Step[Reading]


def inputs_of(plan: Plan, cache_folder: Path | None = None, workers: Workers | None = None) -> list[Input]:
    """Return a plan's inputs. A file to write back into is a lexicon, since each row needs its own translations."""
    sources = (
        replace(source, options=replace(source.options, lexicon=True))
        if is_one_of(source.path, plan.export.write_back)
        else source
        for source in plan.sources
    )
    return [file_input(source, cache_folder, workers) for source in sources]


def file_input(source: Source, cache_folder: Path | None = None, workers: Workers | None = None) -> Input:
    def digests() -> dict[str, str]:
        if not source.path.is_file():
            raise InputError(source.name, "the file is gone; restore it, or name the sources again")
        files = source_files(source.path, source.options)
        return {str(path).removeprefix(f"{source.path.parent}/"): file_digest(path) for path in files}

    first_digests = cache(digests)

    def read() -> Reading:
        before = first_digests()
        remote = _read_on_cluster(source, workers) if workers and workers.remote else None
        reading = remote or read_source(source.path, source.options)
        if digests() != before:
            raise InputError(source.name, "the file changed while it was being read; run again")
        return without_drafts(reading)

    settings = {name: value for name, value in asdict(source.options).items() if name != "weight"}
    # One file may be several sources, each with its own sheet or columns.
    key = json_digest([str(source.path.resolve()), *(settings[name] for name in ("sheet", "columns", "languages"))])
    slot = cache_folder / "ingest" / key[:16] if cache_folder else None
    step = Step("ingest", source.name, slot, read, READING, _facts, settings, outside=first_digests)
    return Input(source.name, source.options.weight, step)


def _read_on_cluster(source: Source, workers: Workers) -> Reading | None:
    """Return a worker's reading.

    None leaves it to this machine: it is too large, or its fault's message needs this path.
    """
    files = [Path(os.path.abspath(path)) for path in source_files(source.path, source.options)]  # noqa: PTH100
    if sum(path.stat().st_size for path in files) > LARGEST_SENT:
        return None
    common = os.path.commonpath([path.parent for path in files])
    return workers.map(_read_copy, source, [{str(path.relative_to(common)): path.read_bytes() for path in files}])[0]


def _read_copy(source: Source, files: dict[str, bytes]) -> Reading | None:
    with TemporaryDirectory() as folder, suppress(InputError):
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        copy = Path(folder, next(iter(files)))
        reading = read_source(copy, source.options)
        return replace(reading, notes=tuple(note.replace(str(copy), str(source.path)) for note in reading.notes))
    return None


def given_input(name: str, reading: Reading, weight: float = 1.0) -> Input:
    """Return an input of entries that are already in memory."""
    return Input(name, weight, Step("ingest", name, None, lambda: reading, READING, _facts))


def as_words(readings: Sequence[Reading]) -> list[pa.Table]:
    """Return the entries as the graph takes them: each word spelt in one way, and glosses replaced by their words."""
    return expand_glosses(with_one_spelling([reading.entries for reading in readings]))


def reading_notes(name: str, summary: dict[str, Any]) -> Iterator[str]:
    yield from summary["notes"]
    if summary["skipped"]:
        line, code, _ = summary["first_skipped"]
        yield f"{name}: {summary['skipped']:,} skipped, first at line {line} ({code}); `lexweave check` lists them"


def _facts(reading: Reading) -> dict[str, Any]:
    outline = outline_of(reading)
    return {
        "entries": len(reading.entries),
        "languages": outline.languages,
        "merged": reading.merged,
        "skipped": len(reading.skipped),
        "first_skipped": reading.skipped[0] if reading.skipped else None,
        "credit": reading.credit,
        "notes": reading.notes,
        "outline": outline,
    }


def _save(reading: Reading, folder: Path) -> None:
    save_table(reading.entries, folder / ENTRIES)
    about = [reading.format, reading.credit, reading.merged, reading.skipped, reading.notes]
    (folder / ABOUT).write_text(json.dumps(about), "utf-8")


def _load(folder: Path) -> Reading:
    entries = load_table(ENTRY_SCHEMA, folder / ENTRIES)
    return Reading(entries, *_ABOUT.validate_python(json.loads((folder / ABOUT).read_bytes())))


READING = Codec(_save, _load)
