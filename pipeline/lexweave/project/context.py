"""The one way to find what a command is about: its workspace, its verdicts and its sources."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import LexweaveError
from lexweave.formats.folders import find_sources
from lexweave.formats.shared_options import options_for_each
from lexweave.project.plan import Plan, plan_for, recall_plan
from lexweave.project.source_options import stated
from lexweave.store.workspace import DEFAULT_WORKSPACE, PROJECT_FILE, VERDICTS_FILE, Workspace

if TYPE_CHECKING:  # a run without a project is spared the schema of its file, and the library that downloads
    from lexweave.project.file import Project


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    verdicts: Path  # the file need not exist
    project: "Project | None" = None
    paths: Sequence[Path] = ()  # dictionaries on the command line, which stand in for the sources
    options: SourceOptions = field(default_factory=SourceOptions)  # those on the command line
    afresh: bool = False  # with `paths`, nothing is taken from the last run

    @cached_property
    def plan(self) -> Plan:
        """Return the plan. It is made on demand, so that a source that is gone stops only the commands that need it."""
        if self.paths:
            base = (None if self.afresh else recall_plan(self.workspace)) or Plan()
            return plan_for(self.paths, self.options, replace(base, verdicts=self.verdicts))
        if self.project:
            from lexweave.project.sources import find_project_sources, plan_of

            plan = plan_of(self.project, find_project_sources(self.project, self.workspace), self.verdicts)
        else:
            plan = replace(recall_plan(self.workspace) or _no_run(self.workspace), verdicts=self.verdicts)
        if self.options.languages:
            find_sources((source.path for source in plan.sources), self.options.languages)  # refuses to relabel
        given = options_for_each([source.path for source in plan.sources], self.options)
        sources = (
            replace(source, options=replace(source.options, **stated(options)))
            for source, options in zip(plan.sources, given, strict=True)
        )
        return replace(plan, sources=tuple(sources))


def locate(
    workspace: Path | None = None,
    project: Path | None = None,
    paths: Sequence[Path] | None = None,
    options: SourceOptions | None = None,
) -> Context:
    """Find the named project, the one in the current folder, or the workspace's last run.

    This never uses the network.
    """
    context = locate_project(workspace, project) if has_project(project) else None
    if context is None or (not project and _holds_other_run(context)):
        space = Workspace(workspace or DEFAULT_WORKSPACE)
        context = Context(space, _verdicts_of(space))
        if not (paths or space.plan.exists() or context.verdicts.exists()):  # verdicts outlive the workspace
            _no_run(space)
    return replace(context, paths=paths or (), options=options or SourceOptions())


def locate_project(workspace: Path | None = None, project: Path | None = None) -> Context:
    """Find the project, for the commands that need one. `project` is its file or its folder."""
    from lexweave.project.file import read_project

    path = project or Path(PROJECT_FILE)
    found = read_project(path / PROJECT_FILE if path.is_dir() else path)
    return Context(Workspace(workspace) if workspace else found.workspace, found.folder / VERDICTS_FILE, found)


def has_project(project: Path | None = None) -> bool:
    return project is not None or Path(PROJECT_FILE).exists()


def known_sources(workspace: Path | None = None, project: Path | None = None) -> list[Path]:
    """Return the sources of the project or the last run, if there is one."""
    try:
        return [source.path for source in locate(workspace, project).plan.sources]
    except LexweaveError:
        return []


def _holds_other_run(context: Context) -> bool:
    """Say whether the workspace that the user named is that of a plain run, and not the project's."""
    assert context.project is not None
    space = context.workspace
    is_own = space.root.resolve() == context.project.workspace.root.resolve() or space.releases.exists()
    return space.plan.exists() and not is_own


def _verdicts_of(workspace: Workspace) -> Path:
    """Return a workspace's verdicts, wherever the command starts. A new one gets those of the current folder."""
    here, beside = Path(VERDICTS_FILE), workspace.root.resolve().parent / VERDICTS_FILE
    if (plan := recall_plan(workspace)) and plan.verdicts:
        kept = plan.verdicts
    elif beside.exists() and not here.exists() and (workspace.root.exists() or beside.with_name(PROJECT_FILE).exists()):
        kept = beside  # the record of the last run is a cache, and may have been deleted
    else:
        return here
    if kept.resolve() == here.resolve() or (here.exists() and not kept.exists()):
        return here
    if here.exists():
        raise LexweaveError(
            f"the verdicts of the workspace {workspace.root} are in {kept}, but this folder has its own; "
            "start in that folder, or name another --workspace"
        )
    return kept


def _no_run(workspace: Workspace) -> Plan:
    raise LexweaveError(
        f"the workspace {workspace.root} holds no run; start one with `lexweave run PATH... --pair PAIR`, "
        "`lexweave ingest PATH...` or `lexweave update`, or name another workspace with --workspace"
    )
