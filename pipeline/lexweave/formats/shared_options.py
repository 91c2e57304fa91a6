"""Finds the sources that `--columns` and `--encoding` are meant for, when they fit only some of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import NO_SUCH_HEADING, InputError
from lexweave.formats.registry import detect_format, read_source
from lexweave.formats.streams import is_unicode

_WITH_HEADINGS = ("tsv", "csv", "xlsx", "toolbox")


def options_for_each(paths: Sequence[Path], options: SourceOptions) -> list[SourceOptions]:
    """Return the options for each file. Headings that no file has are misspelt, and stay for reading to report."""
    if len(paths) < 2:
        return [options] * len(paths)
    own = {
        path: replace(options, encoding=None) if options.encoding and is_unicode(path) else options for path in paths
    }
    if options.columns and all("=" in item for item in options.columns):
        formats = {path: options.format or detect_format(path) for path in paths}
        lacking = {path for path in paths if formats[path] in _WITH_HEADINGS and _lacks_headings(path, own[path])}
        if any(formats[path] in (*_WITH_HEADINGS, "cldf") for path in set(paths) - lacking):
            own |= {path: replace(own[path], columns=()) for path in lacking}
    return [own[path] for path in paths]


def _lacks_headings(path: Path, options: SourceOptions) -> bool:
    try:
        read_source(path, options)
    except InputError as error:
        return error.code == NO_SUCH_HEADING
    return False
