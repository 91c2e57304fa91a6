"""Finds the files that a project's sources stand for."""

import glob
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lexweave.errors import InputError
from lexweave.formats.folders import NOT_A_DICTIONARY, dictionaries_under, find_sources, may_be_source, own_files_under
from lexweave.formats.own_files import is_own_file
from lexweave.progress import SILENT, Progress
from lexweave.project.downloads import DownloadLimits, copy_path, download, is_url, public_url
from lexweave.project.file import Project, SourceEntry
from lexweave.project.plan import Plan, Source
from lexweave.store.workspace import Workspace
from lexweave.store.writing import is_one_of


class Found(NamedTuple):
    sources: tuple[Source, ...]  # sorted by name
    origins: dict[str, str]  # a source's name -> the path, glob or URL that gave it
    missing: dict[str, str]  # a path, glob or URL that gives no file -> why
    passed_over: list[Path]  # lexweave's own files


def find_project_sources(project: Project, workspace: Workspace, downloads: Path | None = None) -> Found:
    """Find the project's files without touching the network: a URL stands for its last download."""
    named, gathered, missing, own = [], {}, {}, list[Path]()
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
            continue
        matches = _matches(project, workspace, entry.place)
        own += [*own_files_under(matches), *(file for file in matches if file.is_file() and _is_own(file))]
        if members := _members(matches, workspace, entry.place, options.languages):
            for member in members:
                gathered[member.resolve()] = Source(member, _member_name(project, member), options), name
        else:
            missing[name] = "there is no dictionary there; restore it, or take it out of the project file"
    # A file's own entry comes before that of its folder.
    for path in (*(source.path for source, _ in named), *project.export.monodix.values()):
        gathered.pop(path.resolve(), None)
    found = sorted([*named, *gathered.values()], key=lambda item: item[0].name)
    own = [path for path in own if not is_one_of(path, [source.path for source, _ in named])]
    return Found(tuple(source for source, _ in found), {source.name: origin for source, origin in found}, missing, own)


def origins_of(project: Project) -> set[str]:
    return {name for _, name in _named_entries(project)}


def download_places(project: Project, downloads: Path) -> dict[str, Path]:
    """Return where each source that is a URL is copied to, by its name."""
    urls = ((entry.place, name) for entry, name in _named_entries(project) if is_url(entry.place))
    return {name: copy_path(downloads, url, name) for url, name in urls}


def download_sources(project: Project, downloads: Path, progress: Progress = SILENT, only: str | None = None) -> None:
    """Bring the copies of the URLs up to date, or that of the source named `only`."""
    limits = DownloadLimits(**project.contents.downloads.model_dump())
    for entry, name in _named_entries(project):
        if is_url(entry.place) and only in (None, name):
            with progress.task(f"Fetching {name}"):
                download(entry.place, copy_path(downloads, entry.place, name), limits)


def plan_of(project: Project, found: Found, verdicts: Path | None) -> Plan:
    for name, problem in found.missing.items():
        raise InputError(name, problem)
    pairs, formats = tuple(project.contents.pairs), tuple(project.contents.formats)
    return Plan(
        found.sources,
        pairs,
        project.settings,
        formats,
        project.filters,
        verdicts,
        project.export,
        tuple(found.passed_over),
        project.path_of(project.contents.model) if project.contents.model else None,
        tuple(map(project.path_of, project.contents.evidence)),
    ).amended()


def _named_entries(project: Project) -> list[tuple[SourceEntry, str]]:
    """Return each entry with a name that is safe to show, and differs even where one file is several sources."""
    seen, named = Counter[str](), []
    for entry in project.contents.source:
        name = public_url(entry.place) if is_url(entry.place) else Path(entry.place).as_posix()
        seen[name] += 1
        named.append((entry, name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return named


def _matches(project: Project, workspace: Workspace, place: str) -> list[Path]:
    """Return what a folder's name or a glob stands for, outside the workspace."""
    names = [place]
    if not project.path_of(place).is_dir():
        names = glob.glob(str(Path(place).expanduser()), root_dir=project.folder, recursive=True)  # noqa: PTH207
    paths = [path for path in map(project.path_of, names) if path.is_dir() or not NOT_A_DICTIONARY.fullmatch(path.name)]
    return [path for path in paths if path.exists() and not workspace.holds(path)]


def _members(matches: list[Path], workspace: Workspace, place: str, languages: tuple[str, ...]) -> list[Path]:
    """Return the dictionaries among and under the matches, without what lexweave itself writes."""
    files = [path for path in matches if path.is_file() and not _is_own(path)]
    if place.endswith("*"):  # says no more about its files than a folder does
        files = [path for path in files if may_be_source(path)]
    inside = [file for folder in matches if folder.is_dir() for file in dictionaries_under(folder)]
    return [path for path in find_sources([*files, *inside], languages) if not workspace.holds(path)]


def _is_own(path: Path) -> bool:
    with suppress(InputError):  # it is damaged, which reading it will report
        return is_own_file(path)
    return False


def _member_name(project: Project, member: Path) -> str:
    name = member.relative_to(project.folder) if member.is_relative_to(project.folder) else member
    return os.fsencode(name.as_posix()).decode(errors="backslashreplace")
