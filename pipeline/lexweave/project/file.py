"""The project file, lexweave.toml."""

import json
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.registry import READABLE, WRITABLE
from lexweave.project.downloads import is_url
from lexweave.project.pairs import ALL_PAIRS, named_pair
from lexweave.project.plan import Export
from lexweave.project.settings import CONSISTENCIES, METHODS, Settings
from lexweave.project.source_options import split_languages
from lexweave.store.versions import require_format
from lexweave.store.workspace import Workspace
from lexweave.text.languages import language_code
from lexweave.text.pos import known_part_of_speech

FORMAT = 1


def _checked(check: Callable[[str], object]) -> AfterValidator:
    def validate(value: str) -> str:
        try:
            check(value)
        except LexweaveError as error:
            raise ValueError(str(error)) from None
        return value

    return AfterValidator(validate)


def _one_of(choices: tuple[str, ...]) -> AfterValidator:
    def check(value: str) -> None:
        if value not in choices:
            raise LexweaveError(f"{value!r} is not one of {', '.join(choices)}")

    return _checked(check)


Text = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]
Share = Annotated[float, Field(ge=0, le=1)]
PartOfSpeech = Annotated[str, _checked(known_part_of_speech)]
PairName = Annotated[str, _checked(lambda name: name == ALL_PAIRS or named_pair(name))]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True)


class SourceEntry(Section):
    path: Text | None = None  # a file, a folder or a glob
    url: Text | None = None
    format: Annotated[str, _one_of(READABLE)] | None = None
    languages: list[Text] = []
    columns: list[str] = []
    sheet: Text | int | None = None
    encoding: Text | None = None
    delimiter: Text | None = None
    split_on: str | None = None
    pos_map: dict[str, PartOfSpeech] = {}
    weight: Annotated[float, Field(gt=0, le=1e6)] = 1.0
    licence: str | None = None

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.path is None) == (self.url is None):
            raise ValueError("give either a path or a url")
        if (self.url or "://" in self.place) and not is_url(self.place):
            raise ValueError("a url starts with http:// or https://")
        return self

    @property
    def place(self) -> str:
        return self.url or self.path or ""

    def options(self, pos_map: dict[str, str]) -> SourceOptions:
        own = self.model_dump(exclude={"path", "url"})
        own.update(
            languages=split_languages(self.languages), columns=tuple(self.columns), pos_map=pos_map | self.pos_map
        )
        own.update(sheet=None if self.sheet is None else str(self.sheet))
        return SourceOptions(**own)


class SettingsSection(Section):
    threshold: Annotated[float, Field(gt=0, lt=1)] | None = None
    method: Annotated[str, _one_of(METHODS)] = Settings.method
    consistency: Annotated[str, _one_of(CONSISTENCIES)] = Settings.consistency
    one_to_one: bool = Settings.one_to_one


class FiltersSection(Section):
    pos: list[PartOfSpeech] = []
    proper_names: bool = Filters.proper_names
    multiwords: bool = Filters.multiwords
    min_confidence: Share = Filters.min_confidence


class ExportSection(Section):
    with_listed: bool | None = Export.with_listed
    monodix: dict[str, Text] = {}
    merge_into: list[Text] = []
    write_back: list[Text] = []
    alphabet: str = Export.alphabet
    title: str = Export.title
    maintainer: str = Export.maintainer
    edition: str = Export.edition
    corpus: Text | None = None
    top: Annotated[int, Field(ge=1)] | None = None
    identical_names: bool = Export.identical_names
    try_with: Text | None = None


class GuardLimits(Section):
    """The most that may be lost. 1 turns a guard off."""

    source_loss: Share = 0.2
    source_change: Share = 0.25
    contradiction: Share = 0.5
    pair_loss: Share = 0.25
    quality_loss: Share = 0.05


class DownloadSection(Section):
    timeout: Annotated[float, Field(gt=0, le=86_400)] = 30.0
    deadline: Annotated[float, Field(gt=0)] = 1800.0
    retries: Annotated[int, Field(ge=0, le=10)] = 3
    max_megabytes: Annotated[float, Field(gt=0)] = 4096.0


class Contents(Section):
    format: Annotated[int, Field(ge=1)] = FORMAT
    pairs: Annotated[list[PairName], Field(min_length=1)]
    workspace: Text = "outputs"
    formats: list[Annotated[str, _one_of(WRITABLE)]] = []
    model: Text | None = None
    evidence: list[Text] = []
    source: Annotated[list[SourceEntry], Field(min_length=1)]
    pos_map: dict[str, PartOfSpeech] = {}
    settings: SettingsSection = Field(default_factory=SettingsSection)
    filters: FiltersSection = Field(default_factory=FiltersSection)
    export: ExportSection = Field(default_factory=ExportSection)
    guards: GuardLimits = Field(default_factory=GuardLimits)
    downloads: DownloadSection = Field(default_factory=DownloadSection)


@dataclass(frozen=True)
class Project:
    path: Path
    contents: Contents

    @property
    def folder(self) -> Path:
        """Return the folder that the file's paths are relative to."""
        return self.path.parent

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.path_of(self.contents.workspace))

    @property
    def export(self) -> Export:
        section = self.contents.export
        monodix = {language_code(language): self.path_of(name) for language, name in section.monodix.items()}
        paths = {name: tuple(map(self.path_of, getattr(section, name))) for name in ("merge_into", "write_back")}
        single = {key: self.path_of(name) for key in ("corpus", "try_with") if (name := getattr(section, key))}
        return Export(**{**section.model_dump(), **paths, **single, "monodix": monodix})

    def path_of(self, name: str) -> Path:
        return self.folder / Path(name).expanduser()

    @property
    def settings(self) -> Settings:
        return Settings(**self.contents.settings.model_dump())

    @property
    def filters(self) -> Filters:
        return Filters(**self.contents.filters.model_dump())


def read_project(path: Path) -> Project:
    return parse_project(path, read_text(path))


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except FileNotFoundError:
        raise InputError(
            path, "there is no such project file; write one with `lexweave init PATH... --pair PAIR`"
        ) from None
    except UnicodeDecodeError:
        raise InputError(path, "it is not Unicode text; save it as UTF-8") from None


def parse_project(path: Path, text: str) -> Project:
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = "; in a path, write / for \\" if re.search(r'(?m)^[^#]*= *"[^"]*\\', text) else ""
        raise InputError(path, f"it is not valid TOML: {error}{hint}") from None
    except RecursionError:
        raise InputError(path, "its brackets are nested too deeply") from None
    if isinstance(values.get("format"), int):
        require_format(path, values["format"], FORMAT)
    try:
        return Project(path, Contents.model_validate(values))
    except ValidationError as error:
        # pydantic's own text would quote the values, and a URL may hold a password.
        problems = [f"\n  {_place(fault['loc'])}: {_problem(fault)}" for fault in error.errors()]
        raise InputError(path, "correct these settings:" + "".join(problems)) from None


def _place(location: tuple[int | str, ...]) -> str:
    return "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in location).removeprefix(", ")


def _problem(fault: Any) -> str:
    if fault["type"] == "extra_forbidden":
        return f"there is no such key{_suggestion(fault['loc'])}"
    if fault["type"] == "list_type" and fault["loc"] == ("source",):
        return "start each source with [[source]], in double brackets"
    plain = {"missing": "it is missing", "list_type": "write a list, in square brackets"}
    return plain.get(fault["type"]) or str(fault["msg"]).removeprefix("Value error, ").replace("Input should", "should")


def _suggestion(location: tuple[int | str, ...]) -> str:
    sections: dict[str, Any] = {"": Contents}
    for name, field in Contents.model_fields.items():
        for kind in (field.annotation, *get_args(field.annotation)):
            if hasattr(kind, "model_fields"):
                sections[name] = kind
    key, here = str(location[-1]), sections[str(location[0]) if location[1:] else ""]
    for name, section in sections.items():
        if key in section.model_fields:
            return f" here; move it {f'under [{name}]' if name else 'above the first [section]'}"
    close = get_close_matches(key.lower(), here.model_fields, 1)
    return f"; did you mean {close[0]}?" if close else f"; the keys here are {', '.join(here.model_fields)}"
