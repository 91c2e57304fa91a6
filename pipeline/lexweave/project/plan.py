"""What a workspace was last asked to build, so that later commands need not be told again."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import SourceOptions
from lexweave.errors import LexweaveError
from lexweave.formats.registry import find_sources, output_suffix
from lexweave.project.settings import Settings
from lexweave.store.files import replacing
from lexweave.store.workspace import Workspace


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # for messages and reports
    options: SourceOptions = field(default_factory=SourceOptions)


@dataclass(frozen=True)
class Plan:
    sources: tuple[Source, ...]
    pairs: tuple[str, ...] = ()  # as the user typed them
    settings: Settings = field(default_factory=Settings)
    formats: tuple[str, ...] = ()  # written besides TSV
    filters: Filters = field(default_factory=Filters)
    verdicts: Path | None = None

    def __post_init__(self) -> None:
        for format in self.formats:
            output_suffix(format)


def sources_under(paths: Iterable[Path], options: SourceOptions | None = None) -> tuple[Source, ...]:
    options = options or SourceOptions()
    return tuple(Source(path, str(path), options) for path in find_sources(paths, options.languages))


def remember_plan(plan: Plan, workspace: Workspace) -> None:
    with replacing(workspace.plan) as draft:
        draft.write_text(json.dumps(asdict(plan), indent=1, default=lambda path: str(path.absolute())), "utf-8")


def recall_plan(workspace: Workspace) -> Plan:
    try:
        stored = json.loads(workspace.plan.read_text("utf-8"))
        sources = (
            Source(Path(source["path"]), source["name"], SourceOptions(**_tuples(source["options"])))
            for source in stored["sources"]
        )
        plan = Plan(tuple(sources), tuple(stored["pairs"]), Settings(**stored["settings"]), tuple(stored["formats"]))
        verdicts = stored["verdicts"] and Path(stored["verdicts"])
        return replace(plan, filters=Filters(**_tuples(stored["filters"])), verdicts=verdicts)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        raise LexweaveError(
            f"the workspace {workspace.root} holds no run; start one with `lexweave run PATH... --pair PAIR`, "
            "`lexweave ingest PATH...` or `lexweave update`, or name another workspace with --workspace"
        ) from None


def _tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
