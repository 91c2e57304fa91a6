"""freedict-database.json, as FreeDict's `fd_api` writes it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple
from urllib.parse import urljoin

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from lexweave.project.downloads import DownloadError, DownloadLimits, download, is_url, public_url
from lexweave.text.languages import language_code

CATALOGUE = "https://freedict.org/freedict-database.json"
PLATFORMS = ("dictd", "dict-bz2", "dict-tgz", "src")  # the first that a dictionary has is taken; `src` holds TEI
MAX_MEGABYTES = 32


class Offer(NamedTuple):
    """A dictionary that can be downloaded."""

    name: str  # such as eng-fra
    headwords: int
    url: str
    size: int  # bytes
    sha512: str

    @property
    def languages(self) -> frozenset[str]:
        return frozenset(map(language_code, self.name.split("-")))


class _Release(BaseModel):
    platform: str
    URL: str
    size: NonNegativeInt
    checksum: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{128}$")]


class _Dictionary(BaseModel):
    name: Annotated[str, Field(pattern=r"^[a-z]{3}-[a-z]{3}$")]
    headwords: NonNegativeInt
    releases: list[Any]


def fetch_catalogue(url: str, limits: DownloadLimits) -> list[Offer]:
    """Entries without a release that can be checked and read are passed over."""
    if not is_url(url):
        raise DownloadError(url, "a catalogue's address starts with https:// or http://")
    with TemporaryDirectory() as folder:
        download(url, copy := Path(folder, "catalogue.json"), limits._replace(max_megabytes=MAX_MEGABYTES))
        data = copy.read_bytes()
    offers: dict[str, Offer] = {}
    with suppress(ValueError, TypeError, RecursionError):
        offers = {offer.name: offer for entry in json.loads(data) for offer in _offers(entry, url)}
    if not offers:
        raise DownloadError(public_url(url), "it lists no dictionary; --catalogue takes a freedict-database.json")
    return list(offers.values())


def _offers(entry: object, base: str) -> Iterator[Offer]:
    """The most wanted release last."""
    with suppress(ValidationError):
        dictionary = _Dictionary.model_validate(entry)
        for platform in reversed(PLATFORMS):
            for stated in dictionary.releases:
                with suppress(ValueError):
                    release = _Release.model_validate(stated)
                    url = urljoin(base, release.URL.replace("$", "%24"))  # only the user may name a ${VARIABLE}
                    if release.platform == platform and is_url(url) and not url.endswith(".zip"):
                        yield Offer(dictionary.name, dictionary.headwords, url, release.size, release.checksum.lower())
