"""Writes a new project file, once it is known that the project can be built."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.folders import find_sources, refuse_address
from lexweave.formats.shared_options import options_for_each
from lexweave.progress import SILENT, Progress
from lexweave.project.downloads import is_url, public_url
from lexweave.project.editing import project_text
from lexweave.project.file import Project, parse_project
from lexweave.project.plan import Plan
from lexweave.project.sources import download_sources, find_project_sources, plan_of
from lexweave.store.files import naming_failures, replacing, taking_turns
from lexweave.workflow.run import build, pipeline_for, require_sources_apart


def init_project(
    path: Path, places: Sequence[str], options: SourceOptions, plan: Plan, workspace: Path, progress: Progress = SILENT
) -> dict[str, int]:
    """Write a project file, and return each source's size. `plan` holds all that the user chose but the sources."""
    _require_absent(path)
    sources = _with_options(places, options)
    found = _try_out(parse_project(path, project_text(sources, plan, workspace, {})), progress)
    with taking_turns(path.parent), naming_failures(path), replacing(path) as draft:
        _require_absent(path)
        draft.write_text(project_text(sources, plan, workspace, found), "utf-8")
    for place in places:
        if is_url(place) and public_url(place) != place and "${" not in place:
            progress.note(
                f"warning: if the URL of {public_url(place)} holds a password or a token, "
                f"put ${{NAME}} in its place in {path} before you share that file"
            )
    return found


def _with_options(places: Sequence[str], options: SourceOptions) -> dict[str, SourceOptions]:
    """Return each source's options. Where they fit only some files of a folder, those get their own."""
    sources = dict.fromkeys(places, options)
    named = filter(os.path.lexists, places if options.columns or options.encoding else ())
    files = {place: find_sources([Path(place)]) for place in named}
    every = [path for paths in files.values() for path in paths]
    own = dict(zip(every, options_for_each(every, options), strict=True))
    for place, paths in files.items():
        columns = options.columns if all(own[path].columns for path in paths) else ()
        encoding = options.encoding if all(own[path].encoding for path in paths) else None
        sources[place] = common = replace(options, columns=columns, encoding=encoding)
        sources |= {str(path): own[path] for path in paths if own[path] != common}
    return sources


def _require_absent(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(path, "it exists already, and init never overwrites it; edit it, or move it away")


def _try_out(project: Project, progress: Progress) -> dict[str, int]:
    """Read every source and find every pair's candidates, leaving nothing behind."""
    project.workspace.require_apart_from(project.path)
    with TemporaryDirectory() as folder:
        download_sources(project, Path(folder), progress)
        found = find_project_sources(project, project.workspace, Path(folder))
        for name in found.missing:
            refuse_address(name)
            raise InputError(name, "there is no dictionary there; check the path")
        plan = plan_of(project, found, None)
        require_sources_apart(plan, project.workspace)
        result = build(pipeline_for(plan, progress=progress), plan, "propagate")
    return {name: summary["entries"] for name, summary in result.sources.items()}
