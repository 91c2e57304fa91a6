"""Finds what a command without dictionaries among its arguments is about: the project, or else the last run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import LexweaveError
from lexweave.project.plan import Plan, recall_plan, sources_under
from lexweave.project.verdicts import VERDICTS_FILE
from lexweave.store.workspace import DEFAULT_WORKSPACE, PROJECT_FILE, Workspace

if TYPE_CHECKING:
    from lexweave.project.file import Project


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    verdicts: Path  # the file need not exist
    project: "Project | None" = None

    @cached_property
    def plan(self) -> Plan:
        """Made on demand, so that a source that is gone stops only the commands that need it."""
        if self.project is None:
            return replace(recall_plan(self.workspace), verdicts=self.verdicts)
        from lexweave.project.sources import find_project_sources, plan_of

        return plan_of(self.project, find_project_sources(self.project, self.workspace), self.verdicts)


def locate(workspace: Path | None = None, project: Path | None = None) -> Context:
    """The named project, the one in the current folder, or the workspace's last run. Never touches the network."""
    if has_project(project):
        context = locate_project(workspace, project)
        if project or not workspace or not _holds_other_run(context):
            return context
    space = Workspace(workspace or DEFAULT_WORKSPACE)
    if Path(VERDICTS_FILE).exists() and not space.plan.exists():  # verdicts outlive the workspace
        return Context(space, Path(VERDICTS_FILE))
    return Context(space, recall_plan(space).verdicts or Path(VERDICTS_FILE))


def plan_for_paths(
    paths: Sequence[Path], options: SourceOptions, workspace: Path | None, project: Path | None, afresh: bool
) -> tuple[Plan, Workspace]:
    """For dictionaries named on the command line. Unless `afresh`, all else is as in the workspace's last run."""
    context = locate_project(workspace, project) if has_project(project) else None
    space = context.workspace if context else Workspace(workspace or DEFAULT_WORKSPACE)
    plan = recall_plan(space) if space.plan.exists() and not afresh else Plan(())
    verdicts = context.verdicts if context else plan.verdicts or Path(VERDICTS_FILE)
    return replace(plan, sources=sources_under(paths, options), verdicts=verdicts), space


def known_sources(workspace: Path | None = None, project: Path | None = None) -> list[Path]:
    """Those of the project or the last run, if there is one."""
    try:
        return [source.path for source in locate(workspace, project).plan.sources]
    except LexweaveError:
        return []


def has_project(project: Path | None = None) -> bool:
    return project is not None or Path(PROJECT_FILE).exists()


def locate_project(workspace: Path | None = None, project: Path | None = None) -> Context:
    """`project` is the project file or its folder."""
    from lexweave.project.file import read_project

    path = project or Path(PROJECT_FILE)
    found = read_project(path / PROJECT_FILE if path.is_dir() else path)
    return Context(Workspace(workspace or _own_workspace(found)), found.folder / VERDICTS_FILE, found)


def _own_workspace(project: "Project") -> Path:
    return project.folder / Path(project.contents.workspace).expanduser()


def _holds_other_run(context: Context) -> bool:
    """Whether the workspace that the user named is that of a plain run, which the project has nothing to do with."""
    assert context.project is not None
    space = context.workspace
    is_own = space.root.resolve() == _own_workspace(context.project).resolve() or space.releases.exists()
    return space.plan.exists() and not is_own
