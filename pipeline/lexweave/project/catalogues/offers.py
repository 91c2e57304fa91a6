"""A dictionary that can be downloaded, whoever publishes it."""

from collections.abc import Collection, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lexweave.errors import LexweaveError
from lexweave.project.downloads import DownloadLimits, download, is_url
from lexweave.text.languages import language_code, macrolanguage

MAX_MEGABYTES = 32  # of a catalogue


class Offer(NamedTuple):
    name: str  # its languages, such as eng-fra. Its files get this name, and are read by it
    listed_as: str  # its name in the catalogue and in its archive
    headwords: int
    url: str
    size: int  # bytes
    sha512: str = ""  # of an archive of FreeDict's
    edition: str = ""  # what stands for that with WikDict, which publishes a plain TEI file and no checksum
    from_wiktionary: bool = False  # it is WikDict's, or FreeDict's copy of that

    @property
    def languages(self) -> frozenset[str]:
        return frozenset(map(language_code, self.name.split("-")))

    @property
    def folder(self) -> str:
        """Return its folder's name, by which the user knows it. A pair may have a dictionary from each publisher."""
        return self.name if self.sha512 else f"wikdict-{self.name}"


def fetch_listing(url: str, option: str, limits: DownloadLimits) -> bytes:
    """Download a catalogue from the address that an option gives."""
    if not is_url(url):  # it is not quoted, since nobody can tell which part of it is a password
        raise LexweaveError(f"{option} takes an address that starts with https:// or http://")
    with TemporaryDirectory() as folder:
        download(url, copy := Path(folder, "listing"), limits._replace(max_megabytes=MAX_MEGABYTES))
        return copy.read_bytes()


def under_codes(offers: Iterable[Offer], codes: Collection[str]) -> list[Offer]:
    """Return the offers, named with the user's own code wherever a catalogue has a nearby one, such as swh for swa.

    Of two that then have the same name and publisher, the larger stays.
    """
    own = {macrolanguage(code): code for code in reversed(list(codes))}
    renamed = {}
    for offer in sorted(offers, key=lambda offer: offer.headwords):
        listed = map(language_code, offer.name.split("-"))
        source, target = (code if code in codes else own.get(macrolanguage(code), code) for code in listed)
        if source != target:
            offer = offer._replace(name=f"{source}-{target}")
            renamed[offer.folder] = offer
    return sorted(renamed.values())
