"""release.json: what a release holds, what it was made from, and what the guards compare the next one with."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict

from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import InputError
from lexweave.project.downloads import is_url, public_url
from lexweave.store.checkpoints import json_digest
from lexweave.store.versions import require_format

FORMAT = 3  # it records every pair of its sources, and its verdicts may name senses
MANIFEST = "release.json"


def _plain(name: str) -> str:
    if not re.fullmatch(r"[^./\\\x00][^/\\\x00]*", name):
        raise ValueError("not the name of a file in the release's folder")
    return name


FileName = Annotated[str, AfterValidator(_plain)]
Sample = Annotated[str, AfterValidator(lambda digits: bytes.fromhex(digits).hex())]  # see sampling.py
AsStored = Annotated[dict[str, Any], AfterValidator(lambda values: json.loads(json.dumps(values, default=str)))]


class Record(BaseModel):
    """Unknown keys are ignored, so a later version may add some without a new format."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class SourceRecord(Record):
    origin: str  # the path, glob or URL of the project file that gave it
    sha256: dict[str, str]  # of each of its files
    options: AsStored
    licence: str
    entries: int
    skipped: int
    most_entries: int  # since a change was last accepted
    sample: Sample
    past_sample: Sample = ""  # of all the pairs that it has had since a change was last accepted
    text_sha256: list[str] = []  # of its files with plain line ends, which a git checkout may have changed
    ending: list[tuple[str, str]] = []  # its last pairs, if a line end follows them
    contradicted: Sample = ""  # of the pairs of its last change that stopped the update, until the user accepted them
    doubted: Sample = ""  # of such pairs while they are too few to stop one
    last_good: str = ""  # why an earlier copy was used, and not a new download

    @property
    def stated(self) -> dict[str, Any]:
        """Return the options that are set. One that is not may be unknown to another lexweave."""
        return {name: value for name, value in self.options.items() if value}

    def has_content_of(self, other: "SourceRecord") -> bool:
        """Say whether the two were read from the same files, whatever their line ends."""
        mine, others = ({tuple(side.sha256.values()), tuple(side.text_sha256)} - {()} for side in (self, other))
        return bool(mine & others)

    def is_same(self, other: "SourceRecord") -> bool:
        """Say whether the two have the same content and options."""
        return self.stated == other.stated and self.has_content_of(other)

    def as_baseline(self) -> "SourceRecord":
        """Return the record for the guards to start again from."""
        return self.model_copy(update={"most_entries": self.entries, "past_sample": self.sample, "doubted": ""})


class PairRecord(Record):
    languages: tuple[str, str]
    file: FileName
    pairs: int
    most_pairs: int  # since a change was last accepted or the settings changed; rejected pairs count too
    past_sample: Sample = ""  # of all the pairs that it has had since then
    compared: bool = True  # false if the previous release's file was damaged, so that the changes are unknown
    added: int
    removed: int
    rescored: int
    spot_check: str | None = None  # the estimate of its precision, as a sentence


class Quality(Record):
    hidden: str  # the language pair whose entries were hidden and inferred again
    f1: float
    best_f1: float  # since a change was last accepted or the settings changed
    evaluation: dict[str, Any]


class GuardRecord(Record):
    guard: str
    subject: str
    measured: str  # the figure and its limit, in words
    passed: bool  # in a release, false means that the user accepted the change


class Inputs(Record):
    """All that a release is made from."""

    format: int = FORMAT
    lexweave: str
    settings: AsStored
    sources: dict[str, SourceRecord]
    verdicts: str  # a digest of the verdicts
    verdict_count: int | None = None


class Manifest(Inputs):
    number: int
    created: str
    previous: int | None  # the release that the changes are counted from
    rolled_back: list[int] = []  # the releases of the rollback that this one ends
    inputs: str  # a digest of the settings and of the sources' names, options and bytes
    stranded: list[Verdict]  # verdicts on a word that no source has
    lost_verdicts: list[str] = []  # digests of those that went without being withdrawn, since a change was accepted
    pairs: dict[str, PairRecord]
    quality: Quality | None
    guards: list[GuardRecord] = []
    restarted: dict[str, str] = {}  # the guards that did not compare with the previous release, and why
    accepted: list[str]  # what the guards found, where the user accepted it
    outputs: dict[FileName, str] = {}  # SHA-256 of the files that are also published in the workspace
    records: dict[FileName, str] = {}  # and of those that stay in the release's folder

    def as_baseline(self) -> "Manifest":
        """Return the manifest for the guards to start again from."""
        sources = {name: source.as_baseline() for name, source in self.sources.items()}
        quality = self.quality and self.quality.model_copy(update={"best_f1": self.quality.f1})
        return self.model_copy(update={"sources": sources, "quality": quality, "lost_verdicts": []})


def verdicts_digest(verdicts: Iterable[Verdict]) -> str:
    """Return a digest that is the same in every format for verdicts that name no sense."""
    return json_digest([verdict if any(verdict[5:]) else verdict[:5] for verdict in verdicts])


class DamagedReleaseError(InputError):
    pass


def read_manifest(folder: Path) -> Manifest:
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        require_format(folder / MANIFEST, stored["format"], FORMAT)
        manifest = Manifest.model_validate(stored)
        return _with_public_urls(manifest) if manifest.format == 1 else manifest
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        raise DamagedReleaseError(
            folder / MANIFEST,
            "it is missing or damaged; restore it, go back with `lexweave releases rollback`, "
            "or start afresh with `lexweave update --accept-changes`",
        ) from None


def _with_public_urls(manifest: Manifest) -> Manifest:
    """Return a manifest of format 1 with its sources renamed, since it named each by the whole path of its URL."""
    sources, seen = {}, Counter[str]()
    for name, source in manifest.sources.items():
        if is_url(name):
            url = public_url(re.sub(r" \(\d+\)$", "", name))
            seen[url] += 1
            name = url if seen[url] == 1 else f"{url} ({seen[url]})"
            source = source.model_copy(update={"origin": name})
        sources[name] = source
    return manifest.model_copy(update={"sources": sources})


def write_manifest(manifest: Manifest, folder: Path) -> None:
    text = json.dumps(manifest.model_dump(mode="json"), indent=1, ensure_ascii=False)
    (folder / MANIFEST).write_text(text + "\n", "utf-8", newline="\n")
