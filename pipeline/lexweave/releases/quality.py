"""A release's held-out quality: one of the project's own dictionaries is hidden, and inferred again."""

from collections.abc import Sequence
from zlib import crc32

from lexweave.evaluation.evaluate import evaluate
from lexweave.evaluation.model import NothingToJudgeError
from lexweave.graph.languages import LanguageGraph
from lexweave.project.pairs import Pair
from lexweave.releases.manifest import Quality
from lexweave.workflow.pipeline import Pipeline

FEWEST_ANSWERS = 100  # with fewer, F1 moves by chance as far as the guard allows
ATTEMPTS = 3


def measure_quality(pipeline: Pipeline, pairs: Sequence[Pair], last: Quality | None) -> Quality | None:
    """On the same dictionary as `last`, if that can still be hidden. None if no dictionary can."""
    for name in _hideable(pipeline, pairs, last.hidden if last else "")[:ATTEMPTS]:
        try:
            with pipeline.progress.task(f"Checking quality with {name} hidden"):
                evaluation = evaluate(pipeline.inputs, name, pipeline.settings, workers=pipeline.workers)
        except NothingToJudgeError:
            continue
        best = last.best_f1 if last and last.hidden == name else 0.0
        if best or evaluation.findable_pairs >= FEWEST_ANSWERS:
            f1 = evaluation.scores.f1
            return Quality(hidden=name, f1=f1, best_f1=max(f1, best), evaluation=evaluation.as_json())
    return None


def _hideable(pipeline: Pipeline, pairs: Sequence[Pair], last: str) -> list[str]:
    """The last one, then those most like the wanted pairs. Names break ties, so that edits do not."""
    dictionaries = pipeline.graph.summary()["dictionaries"]
    languages, ranked = LanguageGraph((a, b) for a, b, _ in dictionaries), []
    for a, b, links in dictionaries:
        name = f"{a}-{b}"
        if links >= FEWEST_ANSWERS and (routes := languages.routes(a, b, 1)):
            shared = max((len({a, b} & set(pair.languages)) for pair in pairs), default=0)
            ranked.append((name != last, len(routes[0]), -shared, crc32(name.encode()), name))
    return [rank[-1] for rank in sorted(ranked)]
