"""Loads the last build for the review page, and loads it again when there is a newer one."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lexweave.errors import LexweaveError
from lexweave.export.corpus import count_words
from lexweave.progress import SILENT, Progress
from lexweave.project.context import Context
from lexweave.project.file import read_project
from lexweave.project.pairs import ALL_PAIRS, Pair, named_pair
from lexweave.review.desk import built_entries
from lexweave.review.questions import Questions
from lexweave.review.standing import Respeller, respeller
from lexweave.store.checkpoints import POINTER
from lexweave.workflow.inference import Inference


class Corpus(NamedTuple):
    path: Path
    encoding: str | None = None
    monodix: Path | None = None  # gives the lemmas of its words


class Build(NamedTuple):
    number: int  # from 1, among those that this server has shown
    inference: Inference
    questions: Questions
    respell: Respeller
    notes: Sequence[str]


def only_pair(context: Context) -> str:
    """Return the name of the one pair that is built."""
    pairs = context.plan.pairs
    if len(pairs) != 1 or ALL_PAIRS in pairs:
        example = next((name for name in pairs if name != ALL_PAIRS), "eng-fra")
        raise LexweaveError(f"say which pair to review, as in: lexweave review {example}")
    return pairs[0]


def corpus_for(context: Context, pair: Pair, path: Path | None, encoding: str | None = None) -> Corpus | None:
    """Return the text whose words come first: the given one, or the project's if the pair starts from its language."""
    try:
        plan = context.plan
    except LexweaveError:  # the last build can be reviewed while a source is gone
        return Corpus(path, encoding) if path else None
    sources = {named_pair(name).source for name in plan.pairs if name != ALL_PAIRS}
    if not path and sources == {pair.source} and plan.export.corpus and plan.export.corpus.is_file():
        path = plan.export.corpus
    return Corpus(path, encoding, plan.export.monodix.get(pair.source)) if path else None


class Builds:
    """Holds the newest build that could be loaded."""

    def __init__(self, context: Context, pair: Pair, corpus: Corpus | None = None, progress: Progress = SILENT) -> None:
        self.context, self._pair, self._corpus = context, pair, corpus
        self._lock, self._loading = threading.Lock(), threading.Thread()
        self._stamp = self._stamp_now()
        self.current = self._load(1, progress)

    def follow(self, wait: bool) -> None:
        """Start loading the build again if the workspace has changed. That waits for any update that is half done."""
        for _ in range(2 if wait else 1):  # a loading that is under way may have begun before the last change
            with self._lock:
                if not self._loading.is_alive() and (stamp := self._stamp_now()) != self._stamp:
                    self._stamp, self._loading = stamp, threading.Thread(target=self._renew, daemon=True)
                    self._loading.start()
                loading = self._loading
            if wait and loading.is_alive():
                loading.join()

    def _renew(self) -> None:
        number, project = self.current.number + 1, self.context.project
        try:  # the new build is judged by the sources and settings of today
            self.context = replace(self.context, project=project and read_project(project.path))
            self.current = self._load(number, SILENT)
        except (LexweaveError, OSError) as error:
            self.current = self.current._replace(number=number, notes=[f"This is an earlier build, because {error}."])

    def _stamp_now(self) -> list[tuple[Path, int]]:
        """Return the times of the files that every build replaces: its checkpoints' pointers, and its tables."""
        workspace, stamp = self.context.workspace, []
        for path in sorted([*workspace.cache.glob(f"*/*/{POINTER}"), *workspace.root.glob("*.tsv")]):
            with suppress(FileNotFoundError):
                stamp.append((path, path.stat().st_mtime_ns))
        return stamp

    def _load(self, number: int, progress: Progress) -> Build:
        built = built_entries(self.context, self._pair, progress)
        inference = built.inference

        def count(words: Sequence[str]) -> list[int]:
            assert self._corpus is not None
            path, language = self._corpus.path, inference.source_lang
            with progress.task(f"Counting words in {path}"):
                counts = count_words(path, language, words, self._corpus.encoding, progress, self._corpus.monodix)
            if not any(counts):
                raise LexweaveError(f"{path} has none of the {language} headwords; give plain text in that language")
            return counts

        assert inference.entries is not None
        questions = Questions(inference.entries.rows, count if self._corpus else None)
        return Build(number, inference, questions, respeller(inference.graph), built.notes)
