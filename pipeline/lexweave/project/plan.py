"""What a workspace was last asked to build, so that later commands need not be told again."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, TypeAdapter

from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import SourceOptions
from lexweave.errors import LexweaveError
from lexweave.formats.folders import find_sources, own_files_under
from lexweave.formats.registry import output_suffix
from lexweave.formats.shared_options import options_for_each
from lexweave.project.settings import Settings
from lexweave.store.files import naming_failures, replacing
from lexweave.store.workspace import VERDICTS_FILE, Workspace
from lexweave.store.writing import is_one_of

# When a plan is recalled, each of these is looked for where it lies now.
UserPath = Annotated[Path, AfterValidator(lambda path, info: info.context(path))]


@dataclass(frozen=True)
class Source:
    path: UserPath
    name: str  # for messages and reports
    options: SourceOptions = field(default_factory=SourceOptions)


@dataclass(frozen=True)
class Export:
    """What the export stage writes besides the inferred pairs, and what it reads to do so."""

    with_listed: bool | None = None  # by default, only the formats for reading have the listed pairs
    monodix: dict[str, UserPath] = field(default_factory=dict)  # by language
    merge_into: tuple[UserPath, ...] = ()
    write_back: tuple[UserPath, ...] = ()
    alphabet: str = ""
    title: str = ""
    maintainer: str = ""
    edition: str = ""
    corpus: UserPath | None = None  # a merge adds only the words that this text needs
    top: int | None = None  # and of those, only so many
    identical_names: bool = False
    try_with: UserPath | None = None  # an Apertium pair's folder, or the name of its installed mode

    @property
    def files(self) -> list[Path]:
        return [*self.monodix.values(), *self.merge_into, *self.write_back, *filter(None, [self.corpus])]


@dataclass(frozen=True)
class Plan:
    sources: tuple[Source, ...] = ()
    pairs: tuple[str, ...] = ()  # as the user typed them
    settings: Settings = field(default_factory=Settings)
    formats: tuple[str, ...] = ()  # written besides TSV
    filters: Filters = field(default_factory=Filters)
    verdicts: UserPath | None = None
    export: Export = field(default_factory=Export)
    passed_over: tuple[Path, ...] = ()  # lexweave's own files among the sources, of which the user should hear
    model: UserPath | None = None  # None is the built-in one
    evidence: tuple[UserPath, ...] = ()  # tables of outside translations

    def __post_init__(self) -> None:
        for format in self.formats:
            output_suffix(format)

    def amended(self, **given: Any) -> "Plan":
        """Return the plan with what is given in place of its fields. A dict replaces only the parts that it names."""
        for name, value in given.items():
            if isinstance(value, dict):
                given[name] = replace(getattr(self, name), **value)
            elif isinstance(value, list):
                given[name] = tuple(value)
        plan = replace(self, **{name: value for name, value in given.items() if value})
        others = [*plan.export.monodix.values(), *plan.evidence, *filter(None, [plan.export.corpus])]
        sources = tuple(each for each in plan.sources if not is_one_of(each.path, others))
        return replace(
            plan, sources=sources, passed_over=tuple(p for p in plan.passed_over if not is_one_of(p, others))
        )


def plan_for(paths: Sequence[Path], options: SourceOptions | None = None, base: Plan = Plan()) -> Plan:
    """Return the plan with these dictionaries and folders as its sources."""
    return replace(base, sources=sources_under(paths, options), passed_over=tuple(own_files_under(paths)))


def sources_under(paths: Iterable[Path], options: SourceOptions | None = None) -> tuple[Source, ...]:
    options = options or SourceOptions()
    files = find_sources(paths, options.languages)
    return tuple(map(Source, files, map(str, files), options_for_each(files, options)))


def remember_plan(plan: Plan, workspace: Workspace) -> None:
    stored = asdict(plan) | {"workspace": workspace.root.resolve(), "passed_over": ()}
    with naming_failures(workspace.plan), replacing(workspace.plan) as draft:
        draft.write_text(json.dumps(stored, indent=1, default=lambda path: str(absolute(path))), "utf-8")


def recall_plan(workspace: Workspace) -> Plan | None:
    """Return the plan of the workspace's last run, or None if it has no usable record of one."""
    try:
        stored = json.loads(workspace.plan.read_text("utf-8"))
        home, root = Path(stored["verdicts"] or ".").parent, workspace.root.resolve()
        # A record without the workspace's place is of an earlier version, where it usually lay beside the verdicts.
        old_root = Path(stored.get("workspace") or (home / root.name if (home / root.name).is_dir() else root))
        return _plan_schema().validate_python(stored, context=_relocation(home, old_root, root))
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return None


@cache
def _plan_schema() -> TypeAdapter[Plan]:
    return TypeAdapter(Plan)


def absolute(path: Path) -> Path:
    """Return the absolute path. A file that is a link keeps its own name and place."""
    return path.parent.resolve() / path.name


def _relocation(home: Path, old_root: Path, root: Path) -> Callable[[Path], Path]:
    """Return where a remembered path is, if the workspace was at `old_root` and its verdicts in the folder `home`.

    A copy of a whole folder must use its own files. A workspace that went alone must keep those that it had.
    """

    def moved(path: Path) -> Path:
        return (
            Path(os.path.normpath(root / os.path.relpath(path, old_root))) if path.anchor == old_root.anchor else path
        )

    new_home, here = moved(home), Path.cwd()
    if new_home != here and not (new_home / VERDICTS_FILE).exists():
        has_verdicts = new_home != home and (home / VERDICTS_FILE).exists()
        if home == here or (has_verdicts and not old_root.exists()):
            return lambda path: path
        if has_verdicts:
            raise LexweaveError(
                f"{root} is a copy of a workspace whose verdicts are in {home}. To use those, start in that folder; "
                f"to give the copy its own, start in {new_home}"
            )
    return lambda path: moved(path) if path.is_relative_to(home) or moved(path).exists() else path
