"""Writes a new project file, and adds to one without disturbing the user's comments."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomlkit

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import LexweaveError
from lexweave.formats.registry import WRITABLE
from lexweave.project.file import FORMAT, DownloadSection, GuardLimits, Project, read_text
from lexweave.project.plan import Plan
from lexweave.project.settings import CONSISTENCIES, DEFAULT_THRESHOLD, FIRST_CHOICE_THRESHOLD, METHODS
from lexweave.project.source_options import stated
from lexweave.store.files import naming_failures, replacing, taking_turns

_LISTED = 100

_START = """\
# A lexweave project: `lexweave update` builds it. Paths are relative to this file.
# A line that starts with # shows a default. Keep this file and verdicts.tsv under version control."""

_SOURCE_HELP = """\
# A source is a file, a folder, a glob ("lists/*.tsv") or a url. Folders and globs are searched at every update.
# An entry for one file comes before that of its folder. Each may also have:
#   weight = 0.5                 # trust, above 0; the default is 1
#   licence = "CC BY 4.0"        # to credit, if the file states none
#   languages = ["eng", "fra"]   # if the file does not say
#   format, columns, sheet, encoding, delimiter, split_on, pos_map: as in `lexweave run --help`
# In a url, ${NAME} stands for an environment variable. Keep passwords and tokens there.
#
# Found when this file was written:"""

_SETTINGS = f"""\
[settings]
# A pair needs a confidence of {DEFAULT_THRESHOLD}, or {FIRST_CHOICE_THRESHOLD} if it is the best for a word or a sense.
#   threshold = 0.6  # holds for every pair"""

_NOTES = {
    "formats": f"besides TSV: {', '.join(name for name in WRITABLE if name != 'tsv')}",
    "method": ", ".join(METHODS),
    "consistency": ", ".join(CONSISTENCIES),
    "one_to_one": "keep at most one translation of each word",
    "pos": 'write only these, such as ["noun", "verb"]',
    "with_listed": "also write the pairs that the sources list",
    "monodix": 'such as {ita = "apertium-ita.ita.dix"}',
    "merge_into": "Apertium bilingual dictionaries, of which to write copies with the new entries",
    "write_back": "sources, of which to write copies with the new glosses",
    "alphabet": 'for the format html, such as "a b c ch d"',
    "source_loss": "share of a source's entries",
    "source_change": "share of a source's pairs that others replace",
    "contradiction": "how much more often the other sources contradict a source's new pairs than its old",
    "pair_loss": "share of an output's pairs",
    "quality_loss": "F1 on a hidden dictionary",
    "timeout": "seconds of silence",
    "deadline": "seconds for one attempt",
}


def project_text(places: Mapping[str, SourceOptions], plan: Plan, workspace: Path, found: Mapping[str, int]) -> str:
    """Return the text of a project file in the current folder. `found` gives each source's size."""
    top = {"format": FORMAT, "pairs": list(dict.fromkeys(plan.pairs)), "workspace": workspace, "formats": plan.formats}
    listed = [f"#   {_toml(name)}: {size:,} entries" for name, size in list(found.items())[:_LISTED]]
    listed += [f"#   and {len(found) - _LISTED:,} more"] * (len(found) > _LISTED)
    top |= {name: value for name, value in (("model", plan.model), ("evidence", plan.evidence)) if value}
    blocks = [
        _section(_START, {}, top),
        "\n".join([_SOURCE_HELP, *listed]),
        *(_section("[[source]]", {}, _place(place) | stated(options)) for place, options in places.items()),
        '[pos_map]  # what the sources\' own part-of-speech labels mean\n# "s.m." = "noun"',
        _section(_SETTINGS, asdict(plan.settings), stated(plan.settings)),
        _section("[filters]", asdict(plan.filters), stated(plan.filters)),
        _section("[export]", asdict(plan.export), stated(plan.export)),
        _section("[guards]  # the most that may be lost; 1 turns a guard off", GuardLimits().model_dump(), {}),
        _section("[downloads]", DownloadSection().model_dump(), {}),
    ]
    return "\n\n".join(blocks) + "\n"


def add_source(project: Project, folder: Path) -> bool:
    """Make a folder one of the project's sources. False if it was one, or lay within one, already."""
    path = project.path.resolve()
    for entry in project.contents.source:
        if entry.path and folder.resolve().is_relative_to(project.path_of(entry.path).resolve()):
            return False
    with taking_turns(path.parent), naming_failures(path), replacing(path) as draft:
        document: Any = tomlkit.parse(read_text(path))
        document["source"].append({"path": _relative(folder.absolute(), project.folder)})
        draft.write_text(tomlkit.dumps(document), "utf-8", newline="")
    return True


def _place(place: str) -> dict[str, Any]:
    return {"url": place} if "://" in place else {"path": Path(place)}


def _relative(path: Path, folder: Path) -> str:
    """Return a path within the project as a relative one, so that a copy of the project uses its own files."""
    inside = path.absolute().is_relative_to(folder.absolute())
    return (path.absolute().relative_to(folder.absolute()) if inside else path).as_posix()


def _section(heading: str, defaults: Mapping[str, Any], chosen: Mapping[str, Any]) -> str:
    lines = [heading]
    for name, value in {**defaults, **chosen}.items():
        if value is None:
            continue
        line = f"{'' if name in chosen else '# '}{name} = {_toml(value)}"
        lines.append(f"{line}  # {_NOTES[name]}" if name in _NOTES else line)
    return "\n".join(lines)


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    text = tomlkit.item(_relative(value, Path()) if isinstance(value, Path) else value).as_string()
    if re.search(r"[\ud800-\udfff]", text):
        raise LexweaveError(f"the name {text} is not Unicode text; rename it")
    return text
