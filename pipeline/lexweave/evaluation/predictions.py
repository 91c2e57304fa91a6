"""Another system's translations, in the form in which lexweave's own are scored."""

import numpy as np
import pyarrow.compute as pc

from lexweave.errors import InputError
from lexweave.evaluation.answers import Gold, answers_of
from lexweave.evaluation.confidence import THRESHOLDS
from lexweave.evaluation.scoring import Output
from lexweave.outside.table import OutsideTable, best_first, read_translations
from lexweave.progress import Progress
from lexweave.project.pairs import Pair
from lexweave.text.columns import to_numpy


def predicted(table: OutsideTable, pair: Pair, gold: Gold, progress: Progress) -> Output:
    """Return a table's rows as a system's output. Scores from 0 to 1 are taken for confidences."""
    headwords = {word.partition("\t")[0] for word in gold.headwords}
    rows = best_first(read_translations(table, (pair.source, pair.target), headwords))
    sources = set(rows["source"].unique().to_pylist())
    if headwords.isdisjoint(sources):
        example = f"such as {min(headwords)!r}"
        raise InputError(table.name, f"it translates none of the {pair.name} test words, {example}; check --pair")
    if gold.match_pos and not any(pc.max(rows[name]).as_py() for name in ("source_pos", "target_pos")):
        raise InputError(table.name, "it has no parts of speech to match; add a column pos, or leave out --match-pos")
    if count := len(sources - headwords):
        progress.note(f"{table.name}: {count:,} of its source words are no test words, and are not judged")
    answers, scores = answers_of(rows, gold, "score"), to_numpy(rows["score"])
    if not np.all((scores >= 0) & (scores <= 1)):
        return Output(table.name, None, dict.fromkeys(answers, 1.0), has_confidences=False)
    confidences = np.array(list(answers.values()))
    return Output(table.name, None, answers, list(answers), {cut: confidences >= cut for cut in THRESHOLDS})
