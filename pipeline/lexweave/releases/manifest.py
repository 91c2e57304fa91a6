"""release.json: what a release holds, what it was made from, and what the guards compare the next one with."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict

from lexweave.errors import InputError
from lexweave.store.versions import require_format

FORMAT = 1
MANIFEST = "release.json"


def _plain(name: str) -> str:
    if not re.fullmatch(r"[^./\\\x00][^/\\\x00]*", name):
        raise ValueError("not the name of a file in the release's folder")
    return name


FileName = Annotated[str, AfterValidator(_plain)]


class Record(BaseModel):
    """Unknown keys are ignored, so a later version may add some without a new format."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class SourceRecord(Record):
    origin: str  # the path, glob or URL of the project file that gave it
    sha256: dict[str, str]  # of each of its files
    options: dict[str, Any]
    licence: str
    entries: int
    skipped: int
    most_entries: int  # since a change was last accepted
    sample: Annotated[str, AfterValidator(lambda digits: bytes.fromhex(digits).hex())]  # see workflow/sampling.py


class PairRecord(Record):
    languages: tuple[str, str]
    file: FileName
    pairs: int
    most_pairs: int  # since a change was last accepted or the settings changed; rejected pairs count too
    added: int
    removed: int
    rescored: int


class Quality(Record):
    hidden: str  # the language pair whose entries were hidden and inferred again
    f1: float
    best_f1: float  # since a change was last accepted or the settings changed
    evaluation: dict[str, Any]


class Manifest(Record):
    format: int = FORMAT
    number: int
    created: str
    lexweave: str
    previous: int | None  # the release that the changes are counted from
    settings: dict[str, Any]
    sources: dict[str, SourceRecord]
    inputs: str  # a digest of the settings and of the sources' names, options and bytes
    verdicts: str  # a digest of the verdicts
    stranded: list[tuple[str, str, str, str, bool]]  # verdicts on a word that no source has
    pairs: dict[str, PairRecord]
    quality: Quality | None
    accepted: list[str]  # what the guards found, where the user accepted it
    outputs: dict[FileName, str] = {}  # SHA-256 of the files that are also published in the workspace
    records: dict[FileName, str] = {}  # and of those that stay in the release's folder


class DamagedReleaseError(InputError):
    pass


def read_manifest(folder: Path) -> Manifest:
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        require_format(folder / MANIFEST, stored["format"], FORMAT)
        return Manifest.model_validate(stored)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        raise DamagedReleaseError(
            folder / MANIFEST,
            "it is missing or damaged; restore it, go back with `lexweave releases rollback`, "
            "or start afresh with `lexweave update --accept-changes`",
        ) from None


def write_manifest(manifest: Manifest, folder: Path) -> None:
    text = json.dumps(manifest.model_dump(mode="json"), indent=1, ensure_ascii=False)
    (folder / MANIFEST).write_text(text + "\n", "utf-8", newline="\n")
