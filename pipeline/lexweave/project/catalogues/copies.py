"""A dictionary's own folder, with a record of the release that its files came from."""

import hashlib
import io
import os
import re
import shutil
import tarfile
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from pydantic import BaseModel

from lexweave.errors import InputError
from lexweave.formats.limits import MEGABYTE, expansion_limit
from lexweave.formats.registry import read_source
from lexweave.formats.streams import open_binary
from lexweave.progress import Progress
from lexweave.project.catalogues.offers import Offer
from lexweave.project.downloads import DownloadError, DownloadLimits, download, public_url
from lexweave.store.files import file_digest, has_digest, sync_file, sync_folder
from lexweave.store.writing import move_aside

RECORD = ".release.json"
_BAR_STEPS = 100
_MEMBER_COST = 1024  # so that many empty members reach the limit too
_LONGEST_HEADER = 1 << 16  # bytes between one member's data and the next's


class Copy(BaseModel):
    sha512: str  # this and the next as in its Offer
    edition: str = ""
    licence: str
    files: dict[str, str]  # SHA-256 by name


class _Rationed(io.RawIOBase):
    """A stream of which only so much may be read. tarfile would take a header of any size into memory."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.ration = stream, _LONGEST_HEADER

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        self.ration -= len(data)
        if self.ration < 0:
            raise tarfile.ReadError("a header is far too long")
        buffer[: len(data)] = data
        return len(data)


def copy_in(folder: Path) -> Copy | None:
    """Return a folder's record, if it has one."""
    with suppress(OSError, ValueError):
        return Copy.model_validate_json((folder / RECORD).read_bytes())
    return None


def is_current(offer: Offer, folder: Path) -> bool:
    """Say whether the folder has the offered release, unedited."""
    if (copy := copy_in(folder)) is None or (copy.sha512, copy.edition) != (offer.sha512, offer.edition):
        return False
    return all(has_digest(folder / name, digest) for name, digest in copy.files.items())


def require_installable(folder: Path) -> None:
    """Refuse, before anything is fetched, a place where a dictionary's folder cannot be."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(folder, "it is not a folder; move it away, or name another place with --into")
    if folder.is_dir() and not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(folder, "it cannot be written to; change its permissions, or name another place with --into")


def fetch_copy(offer: Offer, draft: Path, limits: DownloadLimits, progress: Progress) -> None:
    """Make `draft` a folder with the dictionary, checked against the catalogue and read once."""
    archive, name = draft.with_suffix(".download"), public_url(offer.url)
    most = offer.size if offer.sha512 else offer.size * 1.5 + MEGABYTE  # WikDict's sizes are rounded
    with progress.task(f"Fetching {offer.folder}", _BAR_STEPS) as advance:
        steps = 0

        def received(size: int) -> None:
            nonlocal steps
            if offer.size and size > most:
                raise DownloadError(
                    name, "it is larger than the catalogue says, so nothing was changed; try again later"
                )
            while steps < min(_BAR_STEPS * size // max(offer.size, 1), _BAR_STEPS):
                steps += 1
                advance()

        download(offer.url, archive, limits, received)
    with archive.open("rb") as stream:
        if offer.sha512 and hashlib.file_digest(stream, "sha512").hexdigest() != offer.sha512:
            raise DownloadError(name, "its checksum is not the catalogue's, so nothing was changed; try again later")
    draft.mkdir()
    try:
        with progress.task(f"Checking {offer.folder}"):
            source = _unpack(archive, offer, draft) if offer.sha512 else archive.rename(draft / f"{offer.name}.tei")
            licence = read_source(source).credit.licence
    except InputError as error:
        raise DownloadError(name, f"nothing was changed, because it cannot be used: {error.problem}") from None
    files = {path.name: file_digest(path) for path in sorted(draft.iterdir())}
    copy = Copy(sha512=offer.sha512, edition=offer.edition, licence=licence, files=files)
    (draft / RECORD).write_text(copy.model_dump_json(), "utf-8")


def _unpack(archive: Path, offer: Offer, folder: Path) -> Path:
    """Take out the dictionary and its licence alone, under names that the archive cannot choose. Return the source."""
    listed = offer.listed_as
    wanted = re.compile(rf"(?:freedict-)?{listed}(\.(?:index|dict|dict\.dz|tei))|(COPYING|LICENSE)(?:\.\w+)?")
    room = expansion_limit(archive.stat().st_size)
    try:
        with open_binary(archive) as stream, tarfile.open(fileobj=(tar := _Rationed(stream)), mode="r|") as members:
            for member in members:
                tar.ration = member.size + _LONGEST_HEADER
                if member.size < 0 or (room := room - member.size - _MEMBER_COST) < 0:
                    raise InputError(archive, "it unpacks to far more than a dictionary of its size does")
                if member.isfile() and (match := wanted.fullmatch(PurePosixPath(member.name).name)):
                    content = members.extractfile(member)
                    assert content is not None
                    with (folder / (match[2] or offer.name + match[1])).open("wb") as file:
                        shutil.copyfileobj(content, file)
    except tarfile.TarError as error:
        raise InputError(archive, f"the archive is damaged ({error})") from None
    sources = [path for suffix in (".index", ".tei") if (path := folder / (offer.name + suffix)).exists()]
    if not sources:
        raise InputError(archive, f"the archive holds no {listed}.index or {listed}.tei")
    for spare in sources[1:]:
        spare.unlink()
    return sources[0]


def install(draft: Path, folder: Path, progress: Progress) -> None:
    """Move a draft's files into the folder, and set aside any of the user's that are in the way."""
    copy, names = copy_in(folder), sorted(path.name for path in draft.iterdir() if path.name != RECORD)
    known = copy.files if copy else {}
    folder.mkdir(parents=True, exist_ok=True)
    for path in [path for path in folder.iterdir() if path.name in {*names, *known}]:
        if not has_digest(path, known.get(path.name, "")):
            progress.note(f"warning: {path} was not as lexweave wrote it, and is now {move_aside(path)}")
        elif path.name not in names:
            path.unlink()
    for name in (*names, RECORD):  # the record last, so that an interrupted copy is fetched again
        sync_file(draft / name)
        (draft / name).replace(folder / name)
    sync_folder(folder)
