"""freedict-database.json, as FreeDict's `fd_api` writes it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import urljoin

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from lexweave.project.catalogues.offers import Offer, fetch_listing
from lexweave.project.downloads import DownloadError, DownloadLimits, is_url, public_url

FREEDICT = "https://freedict.org/freedict-database.json"
PLATFORMS = ("dictd", "dict-bz2", "dict-tgz", "src")  # the first that a dictionary has is taken; `src` holds TEI
# In the plain text of the dictionaries from JMdict, a loanword's origin runs into its first translation.
_BETTER_AS_TEI = re.compile(r"edrdg\.org|jmdict", re.IGNORECASE)
_MISNAMED = {"eng-rom": "eng-ron"}  # it is Romanian, though rom is the code of Romany


class _Release(BaseModel):
    platform: str
    URL: str
    size: NonNegativeInt
    checksum: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{128}$")]


class _Dictionary(BaseModel):
    name: Annotated[str, Field(pattern=r"^[a-z]{3}-[a-z]{3}$")]
    headwords: NonNegativeInt
    releases: list[Any]
    origin: str | None = Field(None, alias="sourceURL")


def freedict_offers(url: str, limits: DownloadLimits) -> list[Offer]:
    """Return the catalogue's dictionaries, less those without a release that can be checked and read."""
    data, offers = fetch_listing(url, "--catalogue", limits), dict[str, Offer]()
    with suppress(ValueError, TypeError, RecursionError):
        offers = {offer.name: offer for entry in json.loads(data) for offer in _offers(entry, url)}
    if not offers:
        raise DownloadError(public_url(url), "it lists no dictionary; --catalogue takes a freedict-database.json")
    return list(offers.values())


def _offers(entry: object, base: str) -> Iterator[Offer]:
    """Yield an entry's usable releases, the most wanted last."""
    with suppress(ValidationError):
        dictionary = _Dictionary.model_validate(entry)
        name, origin = dictionary.name, dictionary.origin or ""
        offer = Offer(_MISNAMED.get(name, name), name, dictionary.headwords, "", 0, from_wiktionary="wikdict" in origin)
        for platform in (*reversed(PLATFORMS), *["src"] * bool(_BETTER_AS_TEI.search(origin))):
            for stated in dictionary.releases:
                with suppress(ValueError):
                    release = _Release.model_validate(stated)
                    url = urljoin(base, release.URL.replace("$", "%24"))  # only the user may name a ${VARIABLE}
                    if release.platform == platform and is_url(url) and not url.endswith(".zip"):
                        yield offer._replace(url=url, size=release.size, sha512=release.checksum.lower())
