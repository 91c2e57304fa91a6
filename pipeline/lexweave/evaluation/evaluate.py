"""Hides translations, infers them again in memory, and scores the result beside the baselines."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import chain

import numpy as np

from lexweave.compiled import Array
from lexweave.dictionary.entries import DROPPED, KEPT, has_status
from lexweave.errors import LexweaveError
from lexweave.evaluation.answers import Gold, WordPair, answers_of, gold_standard, word_pairs
from lexweave.evaluation.bootstrap import RESAMPLES
from lexweave.evaluation.confidence import THRESHOLDS
from lexweave.evaluation.hold_out import GoldSource, HeldOut, hold_out
from lexweave.evaluation.model import METHOD_NAMES, Evaluation, NothingToJudgeError
from lexweave.evaluation.predictions import predicted
from lexweave.evaluation.scoring import Output, compare, gold_facts, outcomes
from lexweave.graph.languages import LanguageGraph
from lexweave.outside.table import OutsideTable, distinctly_named
from lexweave.project.pairs import ALL_PAIRS, Pair, named_pair, require_route
from lexweave.project.settings import Settings
from lexweave.scorer.model import model_digests
from lexweave.store.checkpoints import json_digest
from lexweave.text.columns import take, to_numpy
from lexweave.version import __version__
from lexweave.workflow.pipeline import NoCandidatesError, Pipeline

COMPARED = ("pivot", "otic")


def evaluate(
    whole: Pipeline,
    pair_name: str,
    *,
    golds: Sequence[GoldSource] = (),
    share: float | None = None,
    match_pos: bool = False,
    predictions: Sequence[OutsideTable] = (),
) -> Evaluation:
    """Hide the whole pair; or a `share` of its headwords; or the headwords of the `golds`, which give the answers.

    The inputs and settings are those of `whole`. Its verdicts play no part, and it gains no checkpoint but its inputs'.
    Raises NothingToJudgeError if the split leaves nothing to hide, no route between the languages or no pair to find.
    """
    pair, settings, progress = named_pair(pair_name), whole.settings, whole.progress
    whole.ingest()
    held = hold_out(whole.inputs, pair, golds, share, progress)
    pipeline = whole.with_inputs(held.inputs)
    _require_route(pipeline, pair, held)
    gold = gold_standard(held.answers, pipeline.input_rows(), pair.source, pair.target, match_pos, held.kind == "gold")
    _require_findable(gold, pair, held)
    if pipeline.learns and "-".join(pair.languages) in pipeline.model.value().adapted_to:
        raise LexweaveError(
            f"the model learnt from the {pair.name} dictionary, so it has seen the answers; "
            "run `lexweave fit` without that dictionary, or leave the model out"
        )
    theirs = [predicted(table, pair, gold, progress) for table in distinctly_named(predictions, METHOD_NAMES)]
    try:
        pipeline.score(pair).summary()
        for report in pipeline.decide(pair).value().reports if pipeline.evidence else ():
            progress.note(report)
    except NoCandidatesError as error:
        raise NothingToJudgeError(f"with {held.description} hidden, {error}") from None
    with progress.task("Scoring beside the baselines"):
        plain = pipeline.variant(evidence=())
        compared = [plain.with_settings(Settings(method=method)) for method in COMPARED if method != settings.method]
        main, *baselines = (_output(each, pair, gold) for each in (pipeline.variant(), *compared))
        outputs = [main, *theirs, *baselines]
        (scores, *others), leads = compare(outputs, gold)
    graph = pipeline.graph.summary()
    stages = {"entries": sum(source.entries - source.hidden for source in held.sources)}
    stages |= {"words": graph["words"], "links": graph["links"]}
    stages |= {"candidates": pipeline.propagate(pair).summary()["candidates"], "kept": scores.kept}
    shown_settings = asdict(settings) | {"threshold": settings.cut}
    if pipeline.learns and settings.first_choice_cut != settings.cut:
        shown_settings["first_choice_threshold"] = settings.first_choice_cut
    return Evaluation(
        pair=pair.name,
        languages=(pair.source, pair.target),
        split=held.kind,
        held_out=held.description,
        match_pos=match_pos,
        hidden_entries=sum(source.hidden for source in held.sources),
        gold_pairs=len(gold.pairs),
        findable_pairs=len(gold.findable),
        test_words=len(gold.headwords),
        unknown_words=len(gold.headwords) - len(gold.known_words),
        judged_words=len(gold.judged_words),
        untagged_pairs=len(gold.untagged),
        golds=gold_facts([each.name for each in golds], main.kept, gold),
        scores=scores,
        baselines={other.method: other for other in others[len(theirs) :]},
        predictions={other.method: other for other in others[: len(theirs)]},
        leads=leads,
        signature=_signature(pipeline, pair, f"share={share}" if share else held.kind, shown_settings, gold),
        stages=stages,
        dictionaries=[(a, b, links) for a, b, links in graph["dictionaries"]],
        sources=held.sources,
        settings=shown_settings,
        outcomes=outcomes(outputs, gold),
    )


def only_pair(names: Sequence[str]) -> str:
    if len(set(names)) > 1 or names[0] == ALL_PAIRS:
        raise LexweaveError("one pair is evaluated at a time; name it once, as in --pair eng-spa")
    return names[0]


def _require_route(pipeline: Pipeline, pair: Pair, held: HeldOut) -> None:
    try:
        require_route(pair, LanguageGraph(pipeline.graph.value().language_pairs() if held.inputs else ()))
    except LexweaveError as error:
        problem = error.data["problem"] if held.inputs else "no entry is left"
        advice = "Add a dictionary that joins the two languages, or evaluate another pair"
        raise NothingToJudgeError(f"with {held.description} hidden, {problem}. {advice}") from None


def _require_findable(gold: Gold, pair: Pair, held: HeldOut) -> None:
    if not gold.pairs:
        raise NothingToJudgeError(f"the {pair.name} answers have no parts of speech to match; leave out --match-pos")
    if not gold.findable:
        advice = "check that the gold's columns are the right way round" if held.kind == "gold" else "add dictionaries"
        raise NothingToJudgeError(
            f"none of the {len(gold.pairs):,} {pair.name} answers has both its words in the other entries, so none "
            f"could be found; {advice}" + (", or leave out --match-pos" if gold.match_pos else "")
        )


def _output(pipeline: Pipeline, pair: Pair, gold: Gold) -> Output:
    method, threshold = pipeline.settings.method, pipeline.settings.cut
    try:
        kept = answers_of(pipeline.dictionary(pair).entries, gold)
    except NoCandidatesError:  # a baseline has none if only longer paths join the languages
        return Output(method, threshold, {})
    return Output(method, threshold, kept, *_at_thresholds(pipeline, pair, gold))


def _at_thresholds(pipeline: Pipeline, pair: Pair, gold: Gold) -> tuple[list[WordPair], dict[float, Array]]:
    """Return the pairs that any threshold keeps, and which of them each one keeps.

    They are decided again each time, since a mere cut by confidence would keep the rivals that one-to-one drops.
    """
    variants = (pipeline.with_settings(replace(pipeline.settings, threshold=cut)) for cut in THRESHOLDS)
    kept = np.array([variant.decide(pair).value().kept for variant in variants])
    rows = pipeline.entries_of(pair).value().rows
    rows = take(rows, has_status(rows, KEPT, DROPPED))
    rows = take(rows, np.take(kept.any(0), to_numpy(rows["candidate"])))
    places: dict[WordPair, list[int]] = defaultdict(list)  # a pair of words has one in each of a lexicon's senses
    for words, place in zip(word_pairs(rows, gold), rows["candidate"].to_pylist(), strict=True):
        if words:
            places[words].append(place)
    starts = np.cumsum([0, *map(len, places.values())])[:-1]
    by_pair = np.logical_or.reduceat(kept[:, list(chain.from_iterable(places.values()))], starts, 1)
    return list(places), dict(zip(THRESHOLDS, by_pair, strict=True))


def _signature(pipeline: Pipeline, pair: Pair, split: str, settings: Mapping[str, object], gold: Gold) -> str:
    """Return all that lexweave's scores depend on, in one line."""
    parts = {"pair": f"{pair.source}-{pair.target}", "split": split, "match_pos": gold.match_pos, **settings}
    digests = {"graph": _digest(pipeline.graph_of(pair).value())}
    digests["gold"] = json_digest([*sorted(map(sorted, gold.lists)), sorted(gold.untagged)])
    if len(senses := pipeline.own_senses(pair).senses):  # their notes are in no graph
        digests["glosses"] = json_digest(senses["gloss"].to_pylist())
    if pipeline.evidence:
        digests["evidence"] = json_digest(sorted(pipeline.evidence_digests().values()))
    if pipeline.learns:
        digests |= model_digests(pipeline.model_file)
    parts |= {name: digest[:10] for name, digest in digests.items()}
    if pipeline.ignored:
        parts["without"] = ",".join(pipeline.ignored)
    parts |= {"resamples": RESAMPLES, "version": __version__}
    return "|".join(f"{name}:{value}".lower() for name, value in parts.items())


def _digest(part: object) -> str:
    """Return a digest of an array, or of a tuple of arrays, texts and further tuples."""
    if isinstance(part, np.ndarray):
        return hashlib.sha256(part.tobytes()).hexdigest()
    return json_digest(list(map(_digest, part)) if isinstance(part, tuple) else part)
