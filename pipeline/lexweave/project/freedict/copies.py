"""A dictionary's own folder, with a record of the release that its files came from."""

import hashlib
import re
import shutil
import tarfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from lexweave.errors import InputError
from lexweave.formats.limits import expansion_limit
from lexweave.formats.registry import read_source
from lexweave.formats.streams import UNPACKING_ERRORS
from lexweave.progress import Progress
from lexweave.project.downloads import DownloadError, DownloadLimits, download, public_url
from lexweave.project.freedict.catalogue import Offer
from lexweave.store.files import file_digest, has_digest, sync_file, sync_folder
from lexweave.store.writing import move_aside

RECORD = ".release.json"
_BAR_STEPS = 100
_MEMBER_COST = 1024  # so that many empty members reach the limit too


class Copy(BaseModel):
    sha512: str  # of the archive
    licence: str
    files: dict[str, str]  # SHA-256 by name


def copy_in(folder: Path) -> Copy | None:
    with suppress(OSError, ValueError):
        return Copy.model_validate_json((folder / RECORD).read_bytes())
    return None


def is_current(offer: Offer, folder: Path) -> bool:
    copy = copy_in(folder)
    return bool(copy and copy.sha512 == offer.sha512 and all(has_digest(folder / n, d) for n, d in copy.files.items()))


def fetch_copy(offer: Offer, draft: Path, limits: DownloadLimits, progress: Progress) -> None:
    """Make `draft` a folder with the dictionary, checked against the catalogue and read once."""
    archive, name = draft.with_suffix(".archive"), public_url(offer.url)
    with progress.task(f"Fetching {offer.name}", _BAR_STEPS) as advance:
        steps = 0

        def received(size: int) -> None:
            nonlocal steps
            while steps < min(_BAR_STEPS * size // max(offer.size, 1), _BAR_STEPS):
                steps += 1
                advance()

        download(offer.url, archive, limits, received)
    with archive.open("rb") as stream:
        if hashlib.file_digest(stream, "sha512").hexdigest() != offer.sha512:
            raise DownloadError(name, "its checksum is not the catalogue's, so nothing was changed; try again later")
    try:
        with progress.task(f"Checking {offer.name}"):
            licence = read_source(_unpack(archive, offer.name, draft)).credit.licence
    except InputError as error:
        raise DownloadError(name, f"nothing was changed, because it cannot be used: {error.problem}") from None
    files = {path.name: file_digest(path) for path in sorted(draft.iterdir())}
    (draft / RECORD).write_text(Copy(sha512=offer.sha512, licence=licence, files=files).model_dump_json(), "utf-8")


def _unpack(archive: Path, name: str, folder: Path) -> Path:
    """The dictionary and its licence alone, under names that the archive cannot choose. Returns the source's file."""
    wanted = re.compile(rf"(?:freedict-)?({name}\.(?:index|dict|dict\.dz|tei))|(COPYING|LICENSE)(?:\.\w+)?")
    folder.mkdir()
    room = expansion_limit(archive.stat().st_size)
    try:
        with tarfile.open(archive, "r|*") as members:
            for member in members:
                if (room := room - member.size - _MEMBER_COST) < 0:
                    raise InputError(archive, "it unpacks to far more than a dictionary of its size does")
                if member.isfile() and (match := wanted.fullmatch(PurePosixPath(member.name).name)):
                    content = members.extractfile(member)
                    assert content is not None
                    with (folder / (match[1] or match[2])).open("wb") as file:
                        shutil.copyfileobj(content, file)
    except (tarfile.TarError, *UNPACKING_ERRORS) as error:
        if isinstance(error, OSError) and error.errno:  # the disk's fault
            raise
        raise InputError(archive, f"the archive is damaged ({error})") from None
    sources = [path for suffix in (".index", ".tei") if (path := folder / (name + suffix)).exists()]
    if not sources:
        raise InputError(archive, f"the archive holds no {name}.index or {name}.tei")
    for spare in sources[1:]:
        spare.unlink()
    return sources[0]


def install(draft: Path, folder: Path, progress: Progress) -> None:
    """The record comes last, so that an interrupted copy is fetched again. A file of the user's is set aside."""
    copy, names = copy_in(folder), sorted(path.name for path in draft.iterdir() if path.name != RECORD)
    known = copy.files if copy else {}
    folder.mkdir(parents=True, exist_ok=True)
    for path in [path for path in folder.iterdir() if path.name in {*names, *known}]:
        if not has_digest(path, known.get(path.name, "")):
            progress.note(f"warning: {path} was not as lexweave wrote it, and is now {move_aside(path)}")
        elif path.name not in names:
            path.unlink()
    for name in (*names, RECORD):
        sync_file(draft / name)
        (draft / name).replace(folder / name)
    sync_folder(folder)
