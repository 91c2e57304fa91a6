"""Gets the dictionaries that a language pair needs, beside those that the user has."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.folders import dictionaries_under
from lexweave.progress import Progress
from lexweave.project.downloads import DownloadLimits
from lexweave.project.file import Project
from lexweave.project.freedict.catalogue import Offer
from lexweave.project.freedict.choice import Sizes
from lexweave.project.freedict.copies import copy_in, fetch_copy, install
from lexweave.project.plan import Plan, Source, sources_under
from lexweave.project.sources import find_project_sources
from lexweave.store.files import taking_turns
from lexweave.workflow.run import pipeline_for


def own_sizes(
    paths: Sequence[Path], options: SourceOptions, project: Project | None, into: Path, progress: Progress
) -> Sizes:
    """Of the named dictionaries, the project's and those in `into`; not of fetched ones, lest the choice drift."""
    named = [path for path in paths if path.resolve() != into.resolve()]
    sources = [Source(path, str(path)) for path in dictionaries_under(into)] if into.is_dir() else []
    sources += find_project_sources(project, project.workspace).sources if project else ()
    sources += sources_under(named, options)
    own = {source.path.resolve(): source for source in sources if not _was_fetched(source.path)}
    if not own:
        return {}
    pipeline, sizes = pipeline_for(Plan(tuple(own.values())), progress=progress), dict[frozenset[str], int]()
    pipeline.ingest()
    counts = pipeline.entries().group_by(["source_lang", "target_lang"]).aggregate([("source", "count_distinct")])
    for row in counts.to_pylist():
        languages = frozenset((row["source_lang"], row["target_lang"]))
        sizes[languages] = max(sizes.get(languages, 0), row["source_count_distinct"])
    return sizes


def _was_fetched(path: Path) -> bool:
    copy = copy_in(path.parent)
    return copy is not None and path.name in copy.files


def fetch_all(offers: Sequence[Offer], into: Path, limits: DownloadLimits, progress: Progress) -> None:
    """Nothing in the folder changes until every dictionary has arrived whole."""
    nearest = next(folder for folder in (into, *into.absolute().parents) if folder.exists())
    with TemporaryDirectory(prefix=".draft-", dir=nearest) as drafts:
        for offer in offers:
            fetch_copy(offer, Path(drafts, offer.name), limits, progress)
        into.mkdir(parents=True, exist_ok=True)
        with taking_turns(into):
            for offer in offers:
                install(Path(drafts, offer.name), into / offer.name, progress)
