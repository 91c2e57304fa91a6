"""A release's held-out quality: one of the project's own dictionaries is hidden, and inferred again."""

from collections.abc import Sequence
from zlib import crc32

from lexweave.evaluation.quick import quick_score
from lexweave.graph.languages import LanguageGraph
from lexweave.project.pairs import Pair
from lexweave.releases.manifest import Quality
from lexweave.workflow.pipeline import Pipeline

FEWEST_ANSWERS = 100  # with fewer, F1 moves by chance as far as the guard allows
ATTEMPTS = 3


def measure_quality(pipeline: Pipeline, pairs: Sequence[Pair], last: Quality | None) -> Quality | None:
    """Measure on the same dictionary as `last`, if that can still be hidden. Return None if no dictionary can."""
    for name, a, b in _hideable(pipeline, pairs, last.hidden if last else "")[:ATTEMPTS]:
        with pipeline.progress.task(f"Checking quality with {name} hidden"):
            score = quick_score(pipeline, a, b)
        best = last.best_f1 if last and last.hidden == name else 0.0
        if score and (best or score.findable >= FEWEST_ANSWERS):
            return Quality(hidden=name, f1=score.f1, best_f1=max(score.f1, best), evaluation=score._asdict())
    return None


def _hideable(pipeline: Pipeline, pairs: Sequence[Pair], last: str) -> list[tuple[str, str, str]]:
    """Rank the dictionaries: the last one, then those most like the wanted pairs. Names break ties, so edits do not."""
    dictionaries = pipeline.graph.summary()["dictionaries"]
    languages, ranked = LanguageGraph((a, b) for a, b, _ in dictionaries), []
    for a, b, links in dictionaries:
        name = f"{a}-{b}"
        if links >= FEWEST_ANSWERS and (routes := languages.routes(a, b, 1)):
            shared = max((len({a, b} & set(pair.languages)) for pair in pairs), default=0)
            ranked.append((name != last, len(routes[0]), -shared, crc32(name.encode()), name, a, b))
    return [rank[-3:] for rank in sorted(ranked)]
