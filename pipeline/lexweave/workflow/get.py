"""Gets the dictionaries that a language pair needs, beside those that the user has."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.folders import dictionaries_under
from lexweave.progress import Progress
from lexweave.project.catalogues.choice import Sizes
from lexweave.project.catalogues.copies import copy_in, fetch_copy, install, require_installable
from lexweave.project.catalogues.freedict import freedict_offers
from lexweave.project.catalogues.offers import Offer, under_codes
from lexweave.project.catalogues.wikdict import WIKDICT, wikdict_offers
from lexweave.project.downloads import DownloadError, DownloadLimits
from lexweave.project.file import Project
from lexweave.project.pairs import Pair
from lexweave.project.plan import Plan, Source, sources_under
from lexweave.project.sources import find_project_sources
from lexweave.store.files import LOCK, drafting, remove_drafts, taking_turns
from lexweave.workflow.run import pipeline_for

_DRAFT = "get"


def own_sizes(
    paths: Sequence[Path], options: SourceOptions, project: Project | None, into: Path, progress: Progress
) -> Sizes:
    """Count the headwords of the user's dictionaries. Fetched ones are left out, lest the choice drift."""
    named = [path for path in paths if path.resolve() != into.resolve()]
    sources = [Source(path, str(path)) for path in dictionaries_under(into)] if into.is_dir() else []
    sources += find_project_sources(project, project.workspace).sources if project else ()
    sources += sources_under(named, options)
    own = {source.path.resolve(): source for source in sources if not _was_fetched(source.path)}
    if not own:
        return {}
    pipeline, sizes = pipeline_for(Plan(tuple(own.values())), progress=progress), dict[frozenset[str], int]()
    pipeline.ingest()
    counts = pipeline.input_rows().group_by(["source_lang", "target_lang"]).aggregate([("source", "count_distinct")])
    for row in counts.to_pylist():
        languages = frozenset((row["source_lang"], row["target_lang"]))
        sizes[languages] = max(sizes.get(languages, 0), row["source_count_distinct"])
    return sizes


def _was_fetched(path: Path) -> bool:
    copy = copy_in(path.parent)
    return copy is not None and path.name in copy.files


def fetch_offers(
    catalogue: str, wikdict: str | None, pairs: Sequence[Pair], own: Sizes, limits: DownloadLimits, progress: Progress
) -> list[Offer]:
    """Return FreeDict's dictionaries, and those of WikDict that it has no copy of, under the user's language codes."""
    with progress.task("Fetching the catalogue"):
        offers = freedict_offers(catalogue, limits)
        copied = {offer.name for offer in offers if offer.from_wiktionary}
        try:
            more = wikdict_offers(wikdict, [pair.source for pair in pairs], limits) if wikdict else []
        except DownloadError as error:
            if wikdict != WIKDICT:
                raise
            progress.note(f"warning: only FreeDict's dictionaries are considered, because of {error}")
            more = []
    codes = [*(code for pair in pairs for code in pair.languages), *sorted(code for link in own for code in link)]
    return under_codes([*offers, *(offer for offer in more if offer.name not in copied)], codes)


def fetch_all(offers: Sequence[Offer], into: Path, limits: DownloadLimits, progress: Progress) -> None:
    """Fetch the dictionaries into the folder. Nothing in it changes until every one has arrived whole."""
    for offer in offers:
        require_installable(into / offer.folder)
    made = [folder for folder in (into, *into.parents) if not folder.exists()]
    into.mkdir(parents=True, exist_ok=True)
    try:
        with taking_turns(into):
            remove_drafts(into, _DRAFT)
            with drafting(into / _DRAFT) as drafts:
                for offer in offers:
                    fetch_copy(offer, drafts / offer.folder, limits, progress)
                for offer in offers:
                    install(drafts / offer.folder, into / offer.folder, progress)
    finally:
        if made and [path.name for path in into.iterdir()] == [LOCK]:
            (into / LOCK).unlink()
        for folder in made:
            with suppress(OSError):  # it is not empty
                folder.rmdir()
