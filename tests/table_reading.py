"""Writes a small source and reads it back."""

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.registry import read_source


def read(folder, name, content, **settings):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_source(path, SourceOptions(**settings))


def rows(reading, *columns):
    entries = reading.entries
    return list(zip(*(entries[name].to_pylist() for name in columns or ("source", "target")), strict=True))


def languages(reading):
    return set(rows(reading, "source_lang", "target_lang"))


def skips(reading):
    return [(skip.line, skip.code) for skip in reading.skipped]
