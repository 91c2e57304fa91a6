"""Finds the files that a project's sources stand for."""

import glob
import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from lexweave.errors import InputError
from lexweave.formats.folders import NOT_A_DICTIONARY, dictionaries_under, find_sources, may_be_source
from lexweave.progress import SILENT, Progress
from lexweave.project.downloads import DownloadLimits, copy_path, download, is_url, public_url
from lexweave.project.file import Project, SourceEntry
from lexweave.project.plan import Plan, Source
from lexweave.store.workspace import Workspace


class Found(NamedTuple):
    sources: tuple[Source, ...]  # sorted by name
    origins: dict[str, str]  # a source's name -> the path, glob or URL that gave it
    missing: dict[str, str]  # a path, glob or URL that gives no file -> why


def find_project_sources(project: Project, workspace: Workspace, downloads: Path | None = None) -> Found:
    """Never touches the network: a URL stands for its last download."""
    named, gathered, missing = [], {}, {}
    for entry, name in _named_entries(project):
        options = entry.options(project.contents.pos_map)
        if is_url(entry.place):
            path = copy_path(downloads or workspace.downloads, entry.place, name)
            if not path.is_file():
                missing[name] = "it has not been downloaded; run `lexweave update`"
                continue
        else:
            path = project.path_of(entry.place)
        if path.is_file():
            named.append((Source(path, name, options), name))
        elif members := _members(project, workspace, entry.place, options.languages):
            for member in members:
                gathered[member.resolve()] = Source(member, _member_name(project, member), options), name
        else:
            missing[name] = "there is no dictionary there; restore it, or take it out of the project file"
    # A file's own entry comes before that of its folder.
    for path in (*(source.path for source, _ in named), *project.export.monodix.values()):
        gathered.pop(path.resolve(), None)
    found = sorted([*named, *gathered.values()], key=lambda item: item[0].name)
    return Found(tuple(source for source, _ in found), {source.name: origin for source, origin in found}, missing)


def origins_of(project: Project) -> set[str]:
    return {name for _, name in _named_entries(project)}


def download_sources(project: Project, downloads: Path, progress: Progress = SILENT) -> None:
    limits = DownloadLimits(**project.contents.downloads.model_dump())
    for entry, name in _named_entries(project):
        if is_url(entry.place):
            with progress.task(f"Fetching {name}"):
                download(entry.place, copy_path(downloads, entry.place, name), limits)


def plan_of(project: Project, found: Found, verdicts: Path | None) -> Plan:
    for name, problem in found.missing.items():
        raise InputError(name, problem)
    pairs, formats = tuple(project.contents.pairs), tuple(project.contents.formats)
    return Plan(found.sources, pairs, project.settings, formats, project.filters, verdicts, project.export)


def _named_entries(project: Project) -> list[tuple[SourceEntry, str]]:
    """Names are safe to show, and differ even where one file is several sources."""
    seen, named = Counter[str](), []
    for entry in project.contents.source:
        name = public_url(entry.place) if is_url(entry.place) else Path(entry.place).as_posix()
        seen[name] += 1
        named.append((entry, name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return named


def _members(project: Project, workspace: Workspace, place: str, languages: tuple[str, ...]) -> list[Path]:
    """A folder's or a glob's dictionaries, without what lexweave itself writes."""
    pattern = Path(place).expanduser()
    if (project.folder / pattern).is_dir():
        matches = [project.folder / pattern]
    else:
        names = glob.glob(str(pattern), root_dir=project.folder, recursive=True)  # noqa: PTH207  # may be absolute
        matches = [project.folder / name for name in names]
    outputs = workspace.root.resolve()
    matches = [path for path in matches if path.exists() and not path.resolve().is_relative_to(outputs)]
    files = [path for path in matches if path.is_file() and not NOT_A_DICTIONARY.fullmatch(path.name)]
    if pattern.name.endswith("*"):  # says no more about its files than a folder does
        files = [path for path in files if may_be_source(path)]
    inside = [file for folder in matches if folder.is_dir() for file in dictionaries_under(folder)]
    return [path for path in find_sources([*files, *inside], languages) if not path.resolve().is_relative_to(outputs)]


def _member_name(project: Project, member: Path) -> str:
    name = member.relative_to(project.folder) if member.is_relative_to(project.folder) else member
    return os.fsencode(name.as_posix()).decode(errors="backslashreplace")
