"""Opens entries for the commands that record verdicts, loading no more of the build than each needs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lexweave.dictionary.verdicts import Subject, WordPair
from lexweave.errors import LexweaveError
from lexweave.progress import Progress
from lexweave.project.context import Context
from lexweave.project.pairs import Pair
from lexweave.project.verdict_file import read_file
from lexweave.review.entry import Entry
from lexweave.review.standing import Standing, respeller
from lexweave.workflow.built import Built, last_built
from lexweave.workflow.citations import Citations
from lexweave.workflow.inference import Inference
from lexweave.workflow.run import pipeline_for
from lexweave.workflow.stored import remedy

Loader = Callable[[Context, Pair, Progress], Inference | None]


def built_entries(context: Context, pair: Pair, progress: Progress) -> Built:
    """Return the last build, which must have entries for the pair."""
    built = last_built(context, pair, progress)
    if built.inference.entries is None:
        raise LexweaveError(f"{pair.name} has not been inferred, so it has no entries; build it with {remedy(context)}")
    return built


def words_only(context: Context, pair: Pair, progress: Progress) -> Inference | None:
    """Return a build without entries, if the graph is up to date. A verdict on a whole pair needs no more."""
    with suppress(LexweaveError, OSError):  # a verdict is recorded whatever state the sources are in
        if context.plan.evidence:  # whose words are in the entries alone
            return last_entries(context, pair, progress)
        graph = pipeline_for(replace(context.plan, verdicts=None), context.workspace).graph
        if not graph.staleness():
            return Inference(pair.source, pair.target, graph.value(), Citations({}), None)
    return None


def last_entries(context: Context, pair: Pair, progress: Progress) -> Inference:
    """Return the last build with its entries, or say how to make one."""
    return built_entries(context, pair, progress).inference


def any_entries(context: Context, pair: Pair, progress: Progress) -> Inference | None:
    """Return the last build's entries. If there are none, as after an upgrade, try to make them in memory."""
    with suppress(LexweaveError, OSError):
        return last_entries(context, pair, progress)
    with suppress(LexweaveError, OSError), progress.task(f"Finding the senses of {pair.name}"):
        pipeline = pipeline_for(replace(context.plan, verdicts=None))
        entries = pipeline.entries_of(pair).value()
        return Inference(pair.source, pair.target, pipeline.graph_of(pair).value(), Citations({}), None, entries)
    return None


@dataclass
class Desk:
    """A build and the file of verdicts, each read once. A contradiction in the file stops nothing here."""

    context: Context
    load: Loader
    progress: Progress
    _opened: dict[WordPair, tuple[Inference | None, Standing]] = field(default_factory=dict)

    def open(self, languages: WordPair) -> tuple[Inference | None, Standing]:
        """Return a language pair's build and verdicts."""
        if languages not in self._opened:
            inference = self.load(self.context, Pair("-".join(languages), *languages), self.progress)
            respell = respeller(inference.graph if inference else None)
            self._opened[languages] = inference, Standing(read_file(self.context.verdicts), languages, respell)
        return self._opened[languages]

    def entry(self, words: Subject) -> Entry:
        """Return the entry of the first word."""
        return Entry(*self.open(words[:2]), words[2])
