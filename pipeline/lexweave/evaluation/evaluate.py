"""Hides translations, infers them again in memory, and scores the result beside the baselines."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from lexweave.arrays import probability
from lexweave.dictionary.filters import Filters, select_pair
from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError, LexweaveError
from lexweave.evaluation.answers import Gold, answers_of, gold_standard, vocabulary
from lexweave.evaluation.bootstrap import RESAMPLES
from lexweave.evaluation.confidence import THRESHOLDS
from lexweave.evaluation.model import Evaluation, NothingToJudgeError
from lexweave.evaluation.scoring import Output, compare
from lexweave.evaluation.split import Hides, in_share, split_entries
from lexweave.export.entries import new_entries
from lexweave.formats.registry import read_source
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.model import Graph
from lexweave.progress import SILENT, Progress
from lexweave.project.pairs import ALL_PAIRS, Pair, named_pair, require_route
from lexweave.project.settings import Settings
from lexweave.store.checkpoints import json_digest
from lexweave.version import __version__
from lexweave.workers import Workers
from lexweave.workflow.ingest import Input, given_input
from lexweave.workflow.pipeline import NoCandidatesError, Pipeline

GoldReader = Callable[[SourceOptions], Reading]

COMPARED = ("pivot", "otic")
_SUGGESTED = 8


class HeldOut(NamedTuple):
    kind: str  # "pair", "share" or "gold"
    description: str
    inputs: list[Input]  # all that the inference may see
    answers: pa.Table  # from source to target
    hidden_entries: int


def evaluate(
    inputs: Sequence[Input],
    pair_name: str,
    settings: Settings,
    *,
    gold: Path | GoldReader | None = None,
    share: float | None = None,
    match_pos: bool = False,
    workers: Workers | None = None,
    progress: Progress = SILENT,
) -> Evaluation:
    """Hide the whole pair; or a `share` of its headwords; or the headwords of `gold`, which then gives the answers.

    Raises NothingToJudgeError if the split leaves nothing to hide, no route between the languages or no pair to find.
    Nothing is written, unless an input has a stale checkpoint of its own.
    """
    pair = named_pair(pair_name)
    held = hold_out(inputs, pair, gold, share, workers, progress)
    pipeline = Pipeline(held.inputs, settings, None, (), workers, progress)
    _require_route(pipeline, pair, held)
    standard = gold_standard(held.answers, pipeline.entries(), pair.source, pair.target, match_pos, held.kind == "gold")
    _require_findable(standard, pair, held)
    try:
        pipeline.prepare(pair)
        main = _system(pipeline, pair, standard)
    except NoCandidatesError as error:
        raise NothingToJudgeError(f"with {held.description} hidden, {error}") from None
    with progress.task("Scoring beside the baselines"):
        others = [_baseline(pipeline, method, pair, standard) for method in COMPARED if method != settings.method]
        scores, baselines, leads = compare(main, others, standard)
    graph = pipeline.graph.summary()
    stages = {"entries": sum(len(source.step.value().entries) for source in held.inputs)}
    stages |= {"words": graph["words"], "links": graph["links"]}
    stages |= {"candidates": pipeline.propagate(pair).summary()["candidates"], "kept": scores.kept}
    return Evaluation(
        pair=pair.name,
        languages=(pair.source, pair.target),
        split=held.kind,
        held_out=held.description,
        match_pos=match_pos,
        hidden_entries=held.hidden_entries,
        gold_pairs=len(standard.pairs),
        findable_pairs=len(standard.findable),
        scores=scores,
        baselines=baselines,
        leads=leads,
        signature=_signature(pipeline, pair, f"share={share}" if share else held.kind, standard),
        stages=stages,
        dictionaries=[(a, b, links) for a, b, links in graph["dictionaries"]],
        sources=[_source(source) for source in inputs],
        settings=asdict(settings) | {"threshold": settings.cut},
    )


def hold_out(
    inputs: Sequence[Input],
    pair: Pair,
    gold: Path | GoldReader | None = None,
    share: float | None = None,
    workers: Workers | None = None,
    progress: Progress = SILENT,
) -> HeldOut:
    """Splits by the entries' languages and words. A file's name, format and direction play no part."""
    if gold is not None and share is not None:
        raise LexweaveError("--gold and --share each say what to hide; give one of them")
    if share is not None and not 0 < share < 1:
        raise LexweaveError(f"the share of headwords to hide lies above 0 and below 1, such as 0.2, not {share}")
    Pipeline(inputs, Settings(), None, (), workers, progress).ingest()
    readings = [source.step.value() for source in inputs]
    tables = [reading.entries for reading in readings]
    answers = None if gold is None else _gold_entries(gold, pair, pa.concat_tables(tables), progress)
    kind, description, hides = _rule(pair, answers, share)
    visible, hidden = split_entries(tables, pair.source, pair.target, hides)
    if answers is None and not len(hidden):
        raise _nothing_hidden(pair, pa.concat_tables(tables))
    left = [
        given_input(source.name, replace(reading, entries=entries), source.weight)
        for source, reading, entries in zip(inputs, readings, visible, strict=True)
        if len(entries)
    ]
    return HeldOut(kind, description, left, hidden if answers is None else answers, len(hidden))


def only_pair(names: Sequence[str]) -> str:
    if len(set(names)) > 1 or names[0] == ALL_PAIRS:
        raise LexweaveError("one pair is evaluated at a time; name it once, as in --pair eng-spa")
    return names[0]


def _source(source: Input) -> dict[str, Any]:
    facts = source.step.summary()
    return {
        "source": source.name,
        "entries": facts["entries"],
        "skipped": facts["skipped"],
        "licence": facts["credit"][1],
    }


def _rule(pair: Pair, answers: pa.Table | None, share: float | None) -> tuple[str, str, Hides]:
    if answers is not None:
        # A gold word's other translations go too. Left in, they could never be inferred, and so never count as wrong.
        return "gold", f"the gold's {pair.name} headwords", set(answers["source"].to_pylist()).__contains__
    if share is not None:
        return "share", f"{share * 100:g}% of the {pair.name} headwords", lambda word: in_share(word, share)
    return "pair", f"all of {pair.name}", lambda _: True


def _gold_entries(gold: Path | GoldReader, pair: Pair, entries: pa.Table, progress: Progress) -> pa.Table:
    if isinstance(gold, Path) and not gold.is_file():
        raise InputError(gold, "there is no such file; --gold takes one dictionary")
    name, read = (str(gold), partial(read_source, gold)) if isinstance(gold, Path) else ("gold", gold)
    reading = _read_gold(name, read, pair, entries, progress)
    for note in reading.notes:
        progress.note(note)
    if reading.skipped:
        progress.note(f"{name}: {len(reading.skipped):,} skipped, first at line {reading.skipped[0].line}")
    answers = select_pair(reading.entries, pair.source, pair.target)
    if not len(answers):
        held = ", ".join(f"{a}-{b}" for a, b in _language_pairs(reading.entries)[:_SUGGESTED])
        raise InputError(name, f"the gold has no {pair.name} entry, only {held}; correct --pair or --gold")
    return answers


def _read_gold(name: str, read: GoldReader, pair: Pair, entries: pa.Table, progress: Progress) -> Reading:
    """A list that does not name its languages has the pair's, in the order in which the inputs know its words."""
    try:
        return read(SourceOptions())
    except InputError:
        orders = (pair.source, pair.target), (pair.target, pair.source)
        readings = [read(SourceOptions(languages=order)) for order in orders]
    known = {language: vocabulary(entries, language) for language in orders[0]}
    familiar = [
        sum(len(words & vocabulary(reading.entries, language)) for language, words in known.items())
        for reading in readings
    ]
    best = familiar.index(max(familiar))
    progress.note(f"{name} does not name its languages; by its words, it runs from {' to '.join(orders[best])}")
    return readings[best]


def _language_pairs(entries: pa.Table) -> list[tuple[str, str]]:
    sides = (entries[f"{side}_lang"].to_pylist() for side in ("source", "target"))
    return sorted({(min(pair), max(pair)) for pair in set(zip(*sides, strict=True))})


def _nothing_hidden(pair: Pair, entries: pa.Table) -> NothingToJudgeError:
    pairs = _language_pairs(entries)
    if pair.languages in pairs:
        return NothingToJudgeError(f"that share of the {pair.name} headwords is not one word; raise --share")
    languages = LanguageGraph(pairs)
    possible = [f"{a}-{b}" for a, b in pairs if languages.routes(a, b, 1)]
    possible.sort(key=lambda name: not any(code in name.split("-") for code in pair.languages))
    instead = f", or evaluate a pair that can be hidden: {', '.join(possible[:_SUGGESTED])}" if possible else ""
    return NothingToJudgeError(
        f"the inputs have no {pair.name} entry to hide and find again; give the right answers with --gold FILE{instead}"
    )


def _require_route(pipeline: Pipeline, pair: Pair, held: HeldOut) -> None:
    try:
        require_route(pair, LanguageGraph(pipeline.graph.value().language_pairs() if held.inputs else ()))
    except LexweaveError as error:
        problem = str(error) if held.inputs else "no entry is left; add dictionaries that join the two languages"
        if held.kind == "pair":
            problem = f"{problem.partition('. ')[0]}. Add a dictionary, or evaluate another pair by --gold FILE"
        raise NothingToJudgeError(f"with {held.description} hidden, {problem}") from None


def _require_findable(gold: Gold, pair: Pair, held: HeldOut) -> None:
    if not gold.pairs:
        raise NothingToJudgeError(f"the {pair.name} answers have no parts of speech to match; leave out --match-pos")
    if not gold.findable:
        advice = "check that the gold's columns are the right way round" if held.kind == "gold" else "add dictionaries"
        raise NothingToJudgeError(
            f"none of the {len(gold.pairs):,} {pair.name} answers has both its words in the other entries, so none "
            f"could be found; {advice}" + (", or leave out --match-pos" if gold.match_pos else "")
        )


def _system(pipeline: Pipeline, pair: Pair, gold: Gold) -> Output:
    decided = pipeline.decide(pair).value()
    lenient = decided._replace(kept=probability(decided.log_odds.astype(float)).round(3) >= THRESHOLDS[0])
    candidates = new_entries(pipeline.view(pair), pipeline.score(pair).value(), lenient, pair.flipped, (), Filters())
    kept = answers_of(pipeline.dictionary(pair).entries, gold)
    return Output(pipeline.settings.method, pipeline.settings.cut, kept, answers_of(candidates, gold))


def _baseline(main: Pipeline, method: str, pair: Pair, gold: Gold) -> Output:
    pipeline = Pipeline(main.inputs, Settings(method=method), workers=main.workers)
    pipeline.graph = main.graph
    try:
        return _system(pipeline, pair, gold)
    except NoCandidatesError:  # the languages may be joined by longer paths alone
        return Output(method, pipeline.settings.cut, {}, {})


def _signature(pipeline: Pipeline, pair: Pair, split: str, gold: Gold) -> str:
    """All that the scores depend on, in one line."""
    settings = asdict(pipeline.settings) | {"threshold": pipeline.settings.cut}
    parts = {"pair": f"{pair.source}-{pair.target}", "split": split, "match_pos": gold.match_pos, **settings}
    parts["graph"] = _graph_digest(pipeline.graph.value())[:10]
    parts["gold"] = json_digest([sorted(gold.pairs), sorted(gold.untagged)])[:10]
    parts |= {"resamples": RESAMPLES, "version": __version__}
    return "|".join(f"{name}:{value}".lower() for name, value in parts.items())


def _graph_digest(graph: Graph) -> str:
    digest = hashlib.sha256(" ".join(graph.languages).encode())
    for array in (*graph.words, *graph.links, *graph.spellings):
        digest.update(array.tobytes())
    return digest.hexdigest()
