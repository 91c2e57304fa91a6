"""Finds the sources that `--columns` is meant for, when it renames headings or markers that only some of them have."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import NO_SUCH_HEADING, InputError
from lexweave.formats.registry import detect_format, read_source

_WITH_HEADINGS = ("tsv", "csv", "xlsx", "toolbox")


def options_for_each(paths: Sequence[Path], options: SourceOptions) -> list[SourceOptions]:
    """Return the options for each file. Headings that no file has are misspelt, and stay for reading to report."""
    if len(paths) < 2 or not options.columns or not all("=" in item for item in options.columns):
        return [options] * len(paths)
    formats = {path: options.format or detect_format(path) for path in paths}
    lacking = {path for path in paths if formats[path] in _WITH_HEADINGS and _lacks_headings(path, options)}
    is_used = any(formats[path] in (*_WITH_HEADINGS, "cldf") for path in set(paths) - lacking)
    return [replace(options, columns=()) if is_used and path in lacking else options for path in paths]


def _lacks_headings(path: Path, options: SourceOptions) -> bool:
    try:
        read_source(path, options)
    except InputError as error:
        return error.code == NO_SUCH_HEADING
    return False
