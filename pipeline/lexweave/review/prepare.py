"""Prepares a review of the last build."""

from collections.abc import Sequence
from pathlib import Path

from lexweave.errors import LexweaveError
from lexweave.progress import SILENT, Progress
from lexweave.project.context import Context
from lexweave.project.pairs import ALL_PAIRS
from lexweave.review.corpus import count_words
from lexweave.review.questions import Questions
from lexweave.review.session import Review
from lexweave.workflow.built import Built, remedy


def only_pair(context: Context) -> str:
    pairs = context.plan.pairs
    if len(pairs) != 1 or ALL_PAIRS in pairs:
        example = next((name for name in pairs if name != ALL_PAIRS), "eng-fra")
        raise LexweaveError(f"say which pair to review, as in: lexweave review {example}")
    return pairs[0]


def review_of(
    context: Context, built: Built, corpus: Path | None = None, encoding: str | None = None, progress: Progress = SILENT
) -> Review:
    inference = built.inference
    if inference.outcome is None:
        raise LexweaveError(
            f"{inference.source_lang}-{inference.target_lang} has not been inferred, so there is nothing to review; "
            f"build it with {remedy(context)}"
        )

    def count(words: Sequence[str]) -> list[int]:
        assert corpus is not None
        with progress.task(f"Counting words in {corpus}"):
            counts = count_words(corpus, inference.source_lang, words, encoding, progress)
        if not any(counts):
            raise LexweaveError(
                f"{corpus} has none of the {inference.source_lang} words to review; give plain text in that language"
            )
        return counts

    return Review(inference, Questions(inference.outcome, count if corpus else None), context.verdicts, built.notes)
