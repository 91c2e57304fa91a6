"""WikDict's own downloads: TEI files in folders that nginx lists, with no catalogue and no checksums.

`recommended/` has each dictionary with the inflected forms of its headwords, and `no-infl/` without. Each has those
with under 5,000 headwords in `small/`. WikDict makes its StarDict and Kobo files from these.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from lexweave.project.catalogues.offers import Offer, fetch_listing
from lexweave.project.downloads import DownloadError, DownloadLimits, public_url
from lexweave.text.languages import macrolanguage

WIKDICT = "https://download.wikdict.com/dictionaries/tei/"
ENTRY_BYTES = 500  # about what an entry takes without its forms. The listing gives no number of headwords
_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30}
_LINE = re.compile(r'<a href="([a-z]{3}-[a-z]{3})\.tei">[^<]*</a>\s+(\S+ \d\d:\d\d)\s+(\d{1,12})([KMG]?)\b')


def wikdict_offers(url: str, inflected: Collection[str], limits: DownloadLimits) -> list[Offer]:
    """Return WikDict's dictionaries, with inflected forms where the headwords are in one of these languages."""
    root = url.removesuffix("/")
    full, plain = {offer.name: offer for offer in _listed(f"{root}/recommended/", limits)}, {}
    if not full:
        raise DownloadError(public_url(url), "it lists no dictionary; --wikdict takes the folder above `recommended`")
    with suppress(DownloadError):  # a mirror need not have both
        plain = {offer.name: offer for offer in _listed(f"{root}/no-infl/", limits)}
    wanted, offers = set(map(macrolanguage, inflected)), []
    for name, offer in full.items():
        lean = plain.get(name, offer)
        offers.append(offer._replace(headwords=lean.headwords) if macrolanguage(name[:3]) in wanted else lean)
    return offers


def _listed(folder: str, limits: DownloadLimits, nested: bool = False) -> Iterator[Offer]:
    """Yield the dictionaries in a folder, after the small ones: one that has grown may have left an old file there."""
    page = fetch_listing(folder, "--wikdict", limits).decode("latin-1")
    if not nested and 'href="small/"' in page:
        yield from _listed(f"{folder}small/", limits, nested=True)
    for name, date, number, unit in _LINE.findall(page):
        size = int(number) * _UNITS[unit]
        edition = f"{date} {number}{unit}"
        yield Offer(name, name, size // ENTRY_BYTES, f"{folder}{name}.tei", size, "", edition, from_wiktionary=True)
