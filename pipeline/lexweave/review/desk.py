"""Opens entries for the commands that record verdicts."""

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
from lexweave.workflow.built import Built, last_built, remedy
from lexweave.workflow.citations import Citations
from lexweave.workflow.inference import Inference
from lexweave.workflow.run import pipeline_for


def built_entries(context: Context, pair: Pair, progress: Progress) -> Built:
    """Return the last build, which must have entries for the pair."""
    built = last_built(context, pair, progress)
    if built.inference.entries is None:
        raise LexweaveError(f"{pair.name} has not been inferred, so it has no entries; build it with {remedy(context)}")
    return built


@dataclass
class Desk:
    """The last build and the file of verdicts, each read once. A contradiction in the file stops nothing here."""

    context: Context
    progress: Progress
    needs_build: bool = False  # otherwise, entries are empty if there is none
    may_build: bool = False  # if there is none, make the entries in memory
    _opened: dict[WordPair, tuple[Inference | None, Standing]] = field(default_factory=dict)

    def open(self, languages: WordPair) -> tuple[Inference | None, Standing]:
        """Return a language pair's build and verdicts."""
        if languages not in self._opened:
            inference = self._inference(Pair("-".join(languages), *languages))
            respell = respeller(inference.graph if inference else None)
            self._opened[languages] = inference, Standing(read_file(self.context.verdicts), languages, respell)
        return self._opened[languages]

    def entry(self, words: Subject) -> Entry:
        """Return the entry of the first word."""
        return Entry(*self.open(words[:2]), words[2])

    def _inference(self, pair: Pair) -> Inference | None:
        if self.needs_build:
            return built_entries(self.context, pair, self.progress).inference
        try:
            return last_built(self.context, pair, self.progress).inference
        except (LexweaveError, OSError):
            return self._in_memory(pair) if self.may_build else None

    def _in_memory(self, pair: Pair) -> Inference | None:
        with suppress(LexweaveError, OSError):
            pipeline = pipeline_for(replace(self.context.plan, verdicts=None))
            with self.progress.task(f"Finding the senses of {pair.name}"):
                entries = pipeline.entries_of(pair).value()
            return Inference(pair.source, pair.target, pipeline.graph_of(pair).value(), Citations({}), None, entries)
        return None
