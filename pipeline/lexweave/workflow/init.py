"""Writes a new project file, once it is known that the project can be built."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError, LexweaveError
from lexweave.progress import SILENT, Progress
from lexweave.project.downloads import is_url, public_url
from lexweave.project.file import FORMAT, DownloadSection, FiltersSection, GuardLimits, Project, parse_project
from lexweave.project.settings import CONSISTENCIES, METHODS, Settings
from lexweave.project.sources import download_sources, find_project_sources, plan_of
from lexweave.store.files import replacing, taking_turns
from lexweave.store.workspace import Workspace
from lexweave.workflow.ingest import file_input
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.run import build, require_sources_apart

_LISTED = 100

_SOURCE_HELP = """\
# A source is a file, a folder, a glob ("lists/*.tsv") or a url. Folders and globs are searched at every update.
# An entry for one file comes before that of its folder. Each may also have:
#   weight = 0.5                 # trust, above 0; the default is 1
#   licence = "CC BY 4.0"        # to credit, if the file states none
#   languages = ["eng", "fra"]   # if the file does not say
#   format, columns, sheet, encoding, delimiter, split_on, pos_map: as in `lexweave run --help`
# In a url, ${NAME} stands for an environment variable. Keep passwords and tokens there."""

_NOTES = {
    "threshold": "the confidence that a pair needs",
    "method": ", ".join(METHODS),
    "consistency": ", ".join(CONSISTENCIES),
    "one_to_one": "keep at most one translation of each word",
    "pos": 'write only these, such as ["noun", "verb"]',
    "source_loss": "share of a source's entries",
    "source_change": "share of a source's pairs that others replace",
    "pair_loss": "share of an output's pairs",
    "quality_loss": "F1 on a hidden dictionary",
    "timeout": "seconds of silence",
    "deadline": "seconds for one attempt",
}


def init_project(
    path: Path,
    places: Sequence[str],
    pairs: Sequence[str],
    options: SourceOptions,
    chosen: Mapping[str, Any],
    progress: Progress = SILENT,
) -> dict[str, int]:
    """`chosen` holds the workspace, formats, settings and filters that the user gave. Returns each source's size."""
    _require_absent(path)
    entries = [_entry(path.parent, place, options) for place in dict.fromkeys(places)]
    found = _try_out(parse_project(path, _text(entries, pairs, chosen, {})), progress)
    with taking_turns(path.parent), replacing(path) as draft:
        _require_absent(path)
        draft.write_text(_text(entries, pairs, chosen, found), "utf-8")
    for place in places:
        if is_url(place) and public_url(place) != place and "${" not in place:
            progress.note(
                f"warning: if the URL of {public_url(place)} holds a password or a token, "
                f"put ${{NAME}} in its place in {path} before you share that file"
            )
    return found


def _require_absent(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(path, "it exists already, and init never overwrites it; edit it, or move it away")


def _entry(folder: Path, place: str, options: SourceOptions) -> dict[str, Any]:
    if re.search(r"[\ud800-\udfff]", place):
        raise LexweaveError(f"the name {place!r} is not Unicode text; rename it")
    given = {name: value for name, value in asdict(options).items() if value != getattr(SourceOptions(), name)}
    if "://" in place:
        return {"url": place} | given
    inside = Path(place).absolute().is_relative_to(folder.absolute())
    return {
        "path": (Path(place).absolute().relative_to(folder.absolute()) if inside else Path(place)).as_posix()
    } | given


def _try_out(project: Project, progress: Progress) -> dict[str, int]:
    """Read every source and find every pair's candidates, leaving nothing behind."""
    workspace = Workspace(project.folder / project.contents.workspace)
    workspace.require_apart_from(project.path)
    with TemporaryDirectory() as folder:
        downloads = Path(folder)
        download_sources(project, downloads, progress)
        found = find_project_sources(project, workspace, downloads)
        for name in found.missing:
            raise InputError(name, "there is no dictionary there; check the path")
        plan = plan_of(project, found, None)
        require_sources_apart(plan, workspace)
        pipeline = Pipeline([file_input(source) for source in plan.sources], plan.settings, progress=progress)
        result = build(pipeline, plan, "propagate")
    return {name: summary["entries"] for name, summary in result.sources.items()}


def _text(
    entries: list[dict[str, Any]], pairs: Sequence[str], chosen: Mapping[str, Any], found: Mapping[str, int]
) -> str:
    listed = [f"#   {_toml(name)}: {size:,} entries" for name, size in list(found.items())[:_LISTED]]
    listed += [f"#   and {len(found) - _LISTED:,} more"] * (len(found) > _LISTED)
    settings = Settings(**{name: chosen[name] for name in asdict(Settings()) if name in chosen})
    blocks = [
        "# A lexweave project: `lexweave update` builds it. Paths are relative to this file.\n"
        "# A line that starts with # shows a default. Keep this file and verdicts.tsv under version control.\n"
        f"format = {FORMAT}",
        f"pairs = {_toml(list(dict.fromkeys(pairs)))}\n"
        f"workspace = {_toml(chosen.get('workspace', 'outputs'))}\n"
        f"formats = {_toml(chosen.get('formats', []))}  # besides TSV: xlsx, dix, tei, lift, tiad, turtle",
        "\n".join([_SOURCE_HELP, "#", "# Found when this file was written:", *listed]),
        *("\n".join(["[[source]]", *(f"{key} = {_toml(value)}" for key, value in entry.items())]) for entry in entries),
        '[pos_map]  # what the sources\' own part-of-speech labels mean\n# "s.m." = "noun"',
        _section("[settings]", asdict(Settings()) | {"threshold": Settings(method=settings.method).cut}, chosen),
        _section("[filters]", FiltersSection().model_dump(), chosen),
        _section("[guards]  # the most that may be lost; 1 turns a guard off", GuardLimits().model_dump(), {}),
        _section("[downloads]", DownloadSection().model_dump(), {}),
    ]
    return "\n\n".join(blocks) + "\n"


def _section(heading: str, defaults: Mapping[str, Any], chosen: Mapping[str, Any]) -> str:
    lines = [heading]
    for name, default in defaults.items():
        line = f"{name} = {_toml(chosen[name])}" if name in chosen else f"# {name} = {_toml(default)}"
        lines.append(f"{line}  # {_NOTES[name]}" if name in _NOTES else line)
    return "\n".join(lines)


def _toml(value: object) -> str:
    """JSON's strings, numbers and lists are TOML's too, but for the character DEL."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
