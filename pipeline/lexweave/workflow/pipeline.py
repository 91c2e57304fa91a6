"""The stages, wired to each other and to their checkpoints.

ingest -> graph -> propagate -> score -> decide -> entries -> export
                   model ---/         \\--- outside tables
"""

from collections.abc import Callable, Container, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from lexweave.candidates.crowded import crowded_pivot
from lexweave.candidates.propose import Candidates, propose
from lexweave.compiled import start_compiler
from lexweave.decision.decide import Decided
from lexweave.decision.shifts import NOTE
from lexweave.decision.stage import Rules, decide_pair
from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import ENTRY_SCHEMA, Credit, Dictionary, Reading
from lexweave.dictionary.respelling import current_verdicts, with_one_spelling
from lexweave.dictionary.verdicts import Verdict, describe
from lexweave.entries.result import Entries
from lexweave.entries.stage import make_entries
from lexweave.errors import LexweaveError
from lexweave.export.rows import rows_to_write
from lexweave.graph.build import build_graph
from lexweave.graph.model import Graph
from lexweave.graph.numbering import Numbered, number_inputs
from lexweave.graph.view import View, view_of
from lexweave.lexicons.finding import Outline, bearing_on, lexicons_of
from lexweave.lexicons.graph import graph_of_senses
from lexweave.lexicons.senses import OwnSenses, own_senses
from lexweave.memory import release_memory
from lexweave.outside.suggestions import Outside, weigh_tables
from lexweave.outside.table import OutsideTable, distinctly_named
from lexweave.outside.words import with_languages, with_words
from lexweave.progress import SILENT, Progress
from lexweave.project.pairs import ALL_PAIRS, Pair, named_pair, resolve_pairs
from lexweave.project.settings import BASELINES, Settings
from lexweave.scorer.baselines import pivot_pairs, score_baseline
from lexweave.scorer.model import Model, load_model, model_digests
from lexweave.scorer.score import Scored, score
from lexweave.text.frequencies import resource_versions
from lexweave.workers import Workers, require_address_space
from lexweave.workflow.ingest import Input, as_words, reading_notes
from lexweave.workflow.request import request_digest, verdict_digest
from lexweave.workflow.step import Codec, Step, record_codec, slot_of
from lexweave.workflow.tables import ENTRIES

Value = TypeVar("Value")
EVIDENCE = "the evidence "  # before a table's name, among the inputs of a checkpoint


class NoCandidatesError(LexweaveError):
    """The languages are joined, but their words are not."""


@dataclass(eq=False, repr=False)
class Pipeline:
    """Each method gives a stage's Step. Nothing runs until a step's value, summary or checkpoint is asked for."""

    inputs: Sequence[Input]
    settings: Settings
    cache: Path | None = None  # without this folder, everything stays in memory
    verdicts: Sequence[Verdict] = ()
    workers: Workers = field(default_factory=Workers)
    progress: Progress = SILENT
    lean: bool = False  # the cache holds none of a pair's arrays
    model_file: Path | None = None
    filters: Filters = field(default_factory=Filters)
    evidence: Sequence[OutsideTable] = ()
    ignored: tuple[str, ...] = ()  # kinds of evidence in which the scorer takes every candidate as typical
    date: str = ""  # on which a source last changed

    def __post_init__(self) -> None:
        self.evidence = distinctly_named(self.evidence, [NOTE])
        self._steps: dict[tuple[str, str], Step[Any]] = {}
        self._summaries: list[dict[str, Any]] | None = None
        self._view: tuple[tuple[str, ...], View] | None = None
        self._own_senses: dict[tuple[str, str], OwnSenses] = {}
        self._weighed: dict[Pair, Outside] = {}

    def variant(self, **changes: Any) -> "Pipeline":
        """Return a silent pipeline in memory over the same inputs, which shares the stages that the changes leave."""
        other = replace(replace(self, cache=None, progress=SILENT, lean=False), **changes)
        reads = {
            "propagate": ("settings.method",),
            "score": ("model_file", "ignored"),
            "decide": ("settings", "verdicts", "evidence"),
            "entries": ("filters",),
        }
        shared = ["graph", *takewhile(lambda stage: (get := attrgetter(*reads[stage]))(self) == get(other), reads)]
        other._steps = {key: step for key, step in self._steps.items() if step.stage in shared}
        other._steps["graph", ""], other._view = self.graph, self._view
        other._summaries, other._own_senses = self._summaries, self._own_senses
        if "score" in shared and other.evidence == self.evidence:
            other._weighed = self._weighed
        return other

    def with_settings(self, settings: Settings) -> "Pipeline":
        """Return the variant that has these settings."""
        return self.variant(settings=settings)

    def with_inputs(self, inputs: Sequence[Input]) -> "Pipeline":
        """Return a pipeline in memory that infers in the same way from other inputs, without verdicts or filters."""
        return replace(self, inputs=inputs, cache=None, verdicts=(), lean=False, filters=Filters())

    def ingest(self) -> list[dict[str, Any]]:
        """Read the sources that have changed, say what the user should hear of each, and return their summaries."""
        if self._summaries is None:
            require_address_space()
            self.evidence_digests()  # a missing table is refused before any long work
            fresh = self.cache and not any(source.step.staleness() for source in self.inputs)
            threads = Workers(self.workers.count)  # on a cluster, each waits for one worker
            with (SILENT if fresh else self.progress).task("Reading dictionaries", len(self.inputs)) as advance:
                summaries = threads.map(lambda _, each: each.step.summary(), None, self.inputs, advance)
            for source, summary in zip(self.inputs, summaries, strict=True):
                for note in reading_notes(source.name, summary):
                    self.progress.note(note)
            self._summaries = summaries
        return self._summaries

    def tables(self) -> list[pa.Table]:
        """Return each input's entries, with glosses replaced by their words, and a last column of weights."""
        readings: list[Reading] = self.workers.local().map(lambda _, source: source.step.value(), None, self.inputs)
        return as_words(readings)

    def input_rows(self) -> pa.Table:
        """Return all the tables in one, without their weights."""
        return pa.concat_tables(self.tables()).remove_column(len(ENTRY_SCHEMA))

    def _numbered(self) -> Numbered:
        """Number the inputs' words, and let go of the readings if their checkpoints can bring them back."""
        tables = self.tables()
        for source in self.inputs if self.cache else ():
            source.step.forget()
        weights = [source.weight for source in self.inputs]
        return self.workers.together(lambda: number_inputs(tables, weights, self.workers), start_compiler)[0]

    @cached_property
    def graph(self) -> Step[Graph]:
        def make() -> Graph:
            entries = self._numbered()
            release_memory()
            return build_graph(entries, self.workers)

        def facts(graph: Graph) -> dict[str, Any]:
            pairs = [
                [*pair, int(links)]
                for pair, links in zip(graph.language_pairs(), graph.dictionaries[:, 2], strict=True)
            ]
            return {"words": len(graph.words.pos), "links": len(graph.links.indices) // 2, "dictionaries": pairs}

        trust = {f"the weight of {source.name}": source.weight for source in self.inputs if source.weight != 1}
        needs = {source.name: source.step for source in self.inputs}
        return self.step(
            "graph", "", "Building the graph", make, record_codec(Graph, self.workers), facts, trust, needs
        )

    @cached_property
    def _outlines(self) -> dict[str, Outline]:
        summaries = [source.step.summary() for source in self.inputs]
        return {each.name: Outline(*summary["outline"]) for each, summary in zip(self.inputs, summaries, strict=True)}

    def _as_read(self, names: Container[str]) -> dict[str, pa.Table]:
        """Return the entries of some inputs, by name, with their glosses whole."""
        wanted = [source for source in self.inputs if source.name in names]
        tables = with_one_spelling([source.step.value().entries for source in wanted])
        return {source.name: table for source, table in zip(wanted, tables, strict=True)}

    def own_senses(self, pair: Pair) -> OwnSenses:
        """Return the senses that lexicons give the pair's headwords. This takes no graph, and no other dictionary."""
        if (key := (pair.source, pair.target)) not in self._own_senses:
            names = lexicons_of(pair.source, self._outlines)
            tables = self._as_read(
                [name for name, own in self._outlines.items() if names and pair.source in own.languages]
            )
            self._own_senses[key] = own_senses({name: tables[name] for name in names}, *key)
        return self._own_senses[key]

    def graph_of(self, pair: Pair) -> Step[Graph]:
        """Return the step of the graph in which a pair is inferred: its own, if a lexicon divides its headwords."""

        def make() -> Graph:
            inputs = {source.name: source.step.value().entries for source in self.inputs}
            weights = [source.weight for source in self.inputs]
            return graph_of_senses(inputs, weights, self.own_senses(pair), self.workers)

        if not self._has_own_graph(pair):
            return self.graph
        subject, title = f"{pair.source}-{pair.target}", f"Telling apart the senses of {pair.name}"
        return self.step("graph", subject, title, make, record_codec(Graph), lambda _: {}, {}, self._on_inputs())

    def _has_own_graph(self, pair: Pair) -> bool:
        if self._summaries is None and self.cache and any(source.step.staleness() for source in self.inputs):
            return False  # `status` reads no source, and every later stage is stale either way
        return bool(lexicons_of(pair.source, self._outlines))

    def shared_graph(self) -> Graph:
        return self.workers.share(self.graph.value())

    def pairs(self, names: Sequence[str]) -> list[Pair]:
        """Return the pairs of these names. With an outside table, only the headwords need be in a dictionary."""
        dictionaries, pairs = [(a, b) for a, b, _ in self.graph.summary()["dictionaries"]], []
        for name in names:
            is_open = (
                self.evidence and name != ALL_PAIRS and any(named_pair(name).source in each for each in dictionaries)
            )
            pairs += [named_pair(name)] if is_open else resolve_pairs([name], dictionaries)
        return list(dict.fromkeys(pairs))

    def view(self, pair: Pair) -> View:
        """Return the graph between the pair's languages, in the order in which the stages work."""
        step = self.graph_of(pair)
        if self._view is None or self._view[0] != (step.subject, *pair.languages):
            graph = self.workers.share(with_languages(step.value(), pair.languages))
            source, target = map(graph.languages.index, pair.languages)
            self._view = (step.subject, *pair.languages), view_of(graph, source, target)
        return self._view[1]

    def decided_view(self, pair: Pair) -> View:
        """Return the view of the decisions: from the pair's first language, with the words of outside tables."""
        view = self.view(pair).flipped() if pair.flipped else self.view(pair)
        if not (new_words := self.decide(pair).value().new_words):
            return view
        return view_of(with_words(view.graph, new_words)[0], view.source.language, view.target.language)

    def _from_headwords(self, pair: Pair) -> tuple[View, Scored]:
        view, scored = self.view(pair), self.score(pair).value()
        if not pair.flipped:
            return view, scored
        return view.flipped(), scored._replace(source=scored.target, target=scored.source, usual=scored.usual[::-1])

    def _outside(self, pair: Pair) -> Outside:
        if pair not in self._weighed:
            (view, scored), senses = self._from_headwords(pair), self.own_senses(pair).senses
            self._weighed[pair] = weigh_tables(self.evidence, view, senses, scored[:2], scored.log_odds)
        return self._weighed[pair]

    def evidence_digests(self) -> dict[str, str]:
        """Return the digest of each outside table."""
        return {EVIDENCE + table.name: table.digest() for table in self.evidence}

    @property
    def learns(self) -> bool:
        return self.settings.method not in BASELINES

    @cached_property
    def model(self) -> Step[Model]:
        """Return the step that keeps a copy of the model, so that a build is explained by the one that scored it."""

        def make() -> Model:
            return load_model(self.model_file)._replace(ignored=self.ignored)

        step = self.step("score", "model", "", make, record_codec(Model), lambda _: {}, {}, {})
        step.outside = lambda: {"the model's file": model_digests(self.model_file)["model"]}
        return step

    def propagate(self, pair: Pair) -> Step[Candidates]:
        method = self.settings.method

        def make() -> Candidates:
            view = self.view(pair)
            can_spread = self.learns and view.target.stop > view.target.start and view.source.stop > view.source.start
            found = propose(view, method, self.workers) if can_spread else pivot_pairs(view)
            if not (len(found.source) or self.evidence):
                if crowded := crowded_pivot(view, found):
                    raise NoCandidatesError(f"nothing can be inferred for {pair.name}: {crowded}")
                raise NoCandidatesError(
                    f"nothing can be inferred for {pair.name}: the dictionaries between the two languages have no "
                    "word in common. Check that their columns and languages are the right way round "
                    "(`lexweave check` shows how each was read), or add larger dictionaries"
                )
            return found

        def facts(found: Candidates) -> dict[str, Any]:
            return _count(found) | {"crowded": crowded_pivot(self.view(pair), found)}

        return self._pair_step("propagate", pair, make, Candidates, facts, {"method": method}, self._on_graph(pair))

    def score(self, pair: Pair) -> Step[Scored]:
        def make() -> Scored:
            view, candidates = self.view(pair), self.propagate(pair).value()
            if not (self.learns and len(candidates.source)):
                return score_baseline(view, candidates, self.settings.method)
            return score(view, candidates, self.model.value(), self.workers, pair.flipped)

        needs = self._on_graph(pair) | {"propagate": self.propagate(pair)} | self._on_model()
        step = self._pair_step("score", pair, make, Scored, _count, {"method": self.settings.method}, needs)
        step.outside = resource_versions
        return step

    def decide(self, pair: Pair) -> Step[Decided]:
        consistency = self.settings.consistency if self.learns else "none"
        settings = {
            "threshold": self.settings.threshold,
            "consistency": consistency,
            "one_to_one": self.settings.one_to_one,
        }

        def make() -> Decided:
            cuts, weights = (self.settings.cut, self.settings.first_choice_cut), self.model.value().tie_weights
            rules = Rules(*cuts, consistency, self.settings.one_to_one, weights, self.learns)
            view, scored = self._from_headwords(pair)
            outside = self._outside(pair) if self.evidence else None
            if not (len(scored.source) or (outside and outside.tables)):
                problem = f"nothing can be inferred for {pair.name}: no dictionary path joins its words."
                raise NoCandidatesError(" ".join([problem, *(outside.reports if outside else ())]))
            return decide_pair(view, scored, self.own_senses(pair), outside, self.current_verdicts, rules, self.workers)

        def facts(decided: Decided) -> dict[str, Any]:
            counts = {"decisions": len(decided.kept), "kept": int(decided.kept.sum()), "ties": len(decided.tie_weight)}
            proofs: dict[str, Any] = {"proven": int(np.count_nonzero(decided.proof)), "gap": decided.gap}
            proofs |= {"gap_is_estimate": decided.gap_is_estimate, "consistency": consistency}
            return counts | proofs | {"evidence": list(decided.reports), "tables": list(decided.tables)}

        needs = self._on_graph(pair) | {"score": self.score(pair)} | self._on_model()
        step = self._pair_step("decide", pair, make, Decided, facts, settings, needs)
        step.outside = lambda: self.verdict_digest(pair) | self.evidence_digests()
        return step

    def entries_of(self, pair: Pair) -> Step[Entries]:
        """Return the step that makes the pair's entries, from the side that the user named first."""

        def make() -> Entries:
            view, decided, inputs = (
                self.decided_view(pair),
                self.decide(pair).value(),
                self._as_read(bearing_on(pair.languages, self._outlines)),
            )
            decided = decided.flipped() if pair.flipped else decided
            names = pair.language_names.values()
            return make_entries(
                view, decided, self.own_senses(pair), inputs, self.current_verdicts, self.filters, names, self.workers
            )

        def facts(entries: Entries) -> dict[str, Any]:
            problems = [f"{describe(verdict)}: {why}" for verdict, why in entries.problems]
            if not self.cache:
                return {"problems": problems}
            files = [*filter(None, [self.model_file]), *(table.path for table in self.evidence if table.path)]
            return {
                "problems": problems,
                "request": request_digest(self.inputs, self.settings, self.verdicts, files, pair),
            }

        needs = self._on_inputs() | self._on_graph(pair) | {"decide": self.decide(pair)}
        title = f"Making the entries of {pair.name}"
        step = self.step("entries", pair.name, title, make, ENTRIES, facts, asdict(self.filters), needs)
        step.outside, step.keeps_value = lambda: self.verdict_digest(pair), not self.lean
        return step

    def dictionary(self, pair: Pair, with_listed: bool = False, for_reading: bool = False) -> Dictionary:
        """Return the pair's translations as a writer takes them, with the credits of all the inputs."""
        with_origin = bool(self.evidence and self.decide(pair).summary()["tables"])
        rows = rows_to_write(self.entries_of(pair).value().rows, self.filters, with_listed, for_reading, with_origin)
        summaries = [source.step.summary() for source in self.inputs]
        return Dictionary(
            rows, tuple(sorted({Credit(*summary["credit"]) for summary in summaries})), pair.language_names
        )

    def forget(self, pair: Pair) -> None:
        """Free the memory of a pair that is done."""
        for (_, subject), step in self._steps.items():
            if subject in (pair.name, "-".join(pair.languages), f"{pair.source}-{pair.target}"):
                step.forget()
        self._own_senses.pop((pair.source, pair.target), None)
        self._weighed.pop(pair, None)

    @cached_property
    def current_verdicts(self) -> list[Verdict]:
        """Return the verdicts, on the words as the inputs spell them now."""
        return current_verdicts(self.verdicts, lambda *word: self.graph.value().find(*word) is not None)

    def verdict_digest(self, pair: Pair) -> dict[str, str]:
        """Return the digest of the verdicts on a pair, as an input of its checkpoints."""
        return {"the list of verdicts": verdict_digest(self.verdicts, pair)}

    def _on_inputs(self) -> dict[str, Step[Any]]:
        return {**self.graph.needs, "the graph": self.graph}

    def _on_graph(self, pair: Pair) -> dict[str, Step[Any]]:
        own = {"the graph of senses": self.graph_of(pair)} if self._has_own_graph(pair) else {}
        return {"the graph": self.graph, **own}

    def _on_model(self) -> dict[str, Step[Any]]:
        return {"the model": self.model} if self.learns else {}

    def _pair_step(
        self,
        stage: str,
        pair: Pair,
        make: Callable[[], Value],
        kind: type[Value],
        facts: Callable[[Value], dict[str, Any]],
        settings: dict[str, Any],
        needs: dict[str, Step[Any]],
    ) -> Step[Value]:
        title = f"{stage.capitalize().removesuffix('e')}ing {pair.name}"
        # In one graph, both directions have the same candidates, but not the same scores.
        is_shared = stage == "propagate" and not self._has_own_graph(pair)
        subject = "-".join(pair.languages if is_shared else (pair.source, pair.target))
        step = self.step(stage, subject, title, make, record_codec(kind, self.workers), facts, settings, needs)
        step.keeps_value = not self.lean
        return step

    def step(
        self,
        stage: str,
        subject: str,
        title: str,
        make: Callable[[], Value],
        codec: Codec[Value],
        facts: Callable[[Value], dict[str, Any]],
        settings: dict[str, Any],
        needs: dict[str, Step[Any]],
    ) -> Step[Value]:
        """Return the stage's step for a subject. It is made once; `title` is shown while it runs."""

        def shown() -> Value:
            for step in needs.values():
                step.summary()
            release_memory()
            with self.progress.task(title):
                return make()

        slot = slot_of(self.cache, stage, subject) if self.cache else None
        step = Step(stage, subject, slot, shown if title else make, codec, facts, settings, needs)
        return self._steps.setdefault((stage, subject), step)


def _count(candidates: Candidates | Scored) -> dict[str, Any]:
    return {"candidates": len(candidates.source)}
