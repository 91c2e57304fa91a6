"""The stages, wired to each other and to their checkpoints.

ingest -> graph -> propagate -> score -> decide -> entries -> export
                   model ---/
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import numpy as np
import pyarrow as pa

from lexweave.candidates.crowded import crowded_pivot
from lexweave.candidates.propose import Candidates, propose
from lexweave.compiled import start_compiler
from lexweave.decision.decide import Decided, decide
from lexweave.decision.rulings import rulings_in
from lexweave.decision.shifts import NOTE, shifted
from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import ENTRY_SCHEMA, Credit, Dictionary, Reading
from lexweave.dictionary.respelling import current_verdicts, with_one_spelling
from lexweave.dictionary.verdicts import Verdict, describe, verdicts_on
from lexweave.entries.result import Entries
from lexweave.entries.stage import make_entries
from lexweave.errors import LexweaveError
from lexweave.export.rows import rows_to_write
from lexweave.graph.build import build_graph
from lexweave.graph.model import Graph
from lexweave.graph.numbering import Numbered, number_inputs
from lexweave.graph.view import View, view_of
from lexweave.lexicons.finding import Outline, lexicons_of
from lexweave.lexicons.graph import graph_of_senses
from lexweave.lexicons.notes import note_shifts
from lexweave.lexicons.senses import OwnSenses, own_senses
from lexweave.memory import release_memory
from lexweave.progress import SILENT, Progress
from lexweave.project.pairs import Pair, resolve_pairs
from lexweave.project.settings import BASELINES, Settings
from lexweave.scorer.baselines import pivot_pairs, score_baseline
from lexweave.scorer.model import Model, load_model, model_digests, resource_versions
from lexweave.scorer.score import Scored, score
from lexweave.store.checkpoints import json_digest
from lexweave.text.languages import FORMER_CODES
from lexweave.workers import Workers, require_address_space
from lexweave.workflow.ingest import Input, as_words, reading_notes
from lexweave.workflow.step import Codec, Step, record_codec
from lexweave.workflow.tables import ENTRIES

Value = TypeVar("Value")


class NoCandidatesError(LexweaveError):
    """The languages are joined, but their words are not."""


class Pipeline:
    """Each method gives a stage's Step. Nothing runs until a step's value, summary or checkpoint is asked for."""

    def __init__(
        self,
        inputs: Sequence[Input],
        settings: Settings,
        cache: Path | None = None,
        verdicts: Sequence[Verdict] = (),
        workers: Workers | None = None,
        progress: Progress = SILENT,
        lean: bool = False,
        model_file: Path | None = None,
        filters: Filters = Filters(),  # noqa: B008
    ) -> None:
        """Without a `cache` folder, everything stays in memory. A `lean` cache holds none of a pair's arrays."""
        self.lean, self.model_file, self.filters = lean, model_file, filters
        self.inputs, self.settings, self.cache, self.verdicts = inputs, settings, cache, verdicts
        self.workers, self.progress = workers or Workers(), progress
        self._steps: dict[tuple[str, str], Step[Any]] = {}
        self._summaries: list[dict[str, Any]] | None = None
        self._view: tuple[tuple[str, ...], View] | None = None
        self._own_senses: dict[tuple[str, str], OwnSenses] = {}

    def with_settings(self, settings: Settings) -> "Pipeline":
        """A silent pipeline in memory, which shares the steps that the new settings leave as they are."""
        other = Pipeline(self.inputs, settings, None, self.verdicts, self.workers, model_file=self.model_file)
        shared = ("graph", "propagate", "score") if settings.method == self.settings.method else ("graph",)
        other._steps = {key: step for key, step in self._steps.items() if step.stage in shared}
        other._steps["graph", ""], other._view = self.graph, self._view
        other._summaries, other._own_senses, other.filters = self._summaries, self._own_senses, self.filters
        return other

    def without_evidence(self, kind: str) -> "Pipeline":
        """Return a silent pipeline in memory whose scorer takes every candidate as typical in one kind of evidence."""
        other = self.with_settings(self.settings)
        other._steps = {key: step for key, step in other._steps.items() if step.stage != "score"}
        other.model.assume(self.model.value()._replace(ignored=(kind,)))
        return other

    def with_inputs(self, inputs: Sequence[Input]) -> "Pipeline":
        """A pipeline in memory, with the same settings and no verdicts."""
        return Pipeline(inputs, self.settings, None, (), self.workers, self.progress, model_file=self.model_file)

    def ingest(self) -> list[dict[str, Any]]:
        """Read the sources that have changed, say what the user should hear of each, and return their summaries."""
        if self._summaries is None:
            require_address_space()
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
        """Each input's entries, with glosses replaced by their words, and a last column of weights."""
        readings: list[Reading] = self.workers.local().map(lambda _, source: source.step.value(), None, self.inputs)
        return as_words(readings)

    def entries(self) -> pa.Table:
        """All the tables in one, without their weights."""
        return pa.concat_tables(self.tables()).remove_column(len(ENTRY_SCHEMA))

    def _numbered(self) -> Numbered:
        """The readings are not held after this, if their checkpoints can bring them back."""
        tables = self.tables()
        for source in self.inputs if self.cache else ():
            source.step.forget()
        return number_inputs(tables, [source.weight for source in self.inputs], self.workers)

    @cached_property
    def graph(self) -> Step[Graph]:
        def make() -> Graph:
            entries = self.workers.together(self._numbered, start_compiler)[0]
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
        return self.step("graph", "", "Building the graph", make, record_codec(Graph), facts, trust, needs)

    @cached_property
    def _outlines(self) -> dict[str, Outline]:
        summaries = self._summaries or [source.step.summary() for source in self.inputs]
        return {each.name: Outline(*summary["outline"]) for each, summary in zip(self.inputs, summaries, strict=True)}

    def _as_read(self, *languages: str) -> dict[str, pa.Table]:
        """Return the entries of the inputs that have one of the languages, by name, with their glosses whole."""
        having = [source for source in self.inputs if {*languages} & {*self._outlines[source.name].languages}]
        tables = with_one_spelling([source.step.value().entries for source in having])
        return {source.name: table for source, table in zip(having, tables, strict=True)}

    def own_senses(self, pair: Pair) -> OwnSenses:
        """Return the senses that lexicons give the pair's headwords. This takes no graph, and no other dictionary."""
        if (key := (pair.source, pair.target)) not in self._own_senses:
            names = lexicons_of(pair.source, self._outlines)
            tables = self._as_read(pair.source) if names else {}
            self._own_senses[key] = own_senses({name: tables[name] for name in names}, *key)
        return self._own_senses[key]

    def graph_of(self, pair: Pair) -> Step[Graph]:
        """Return the step of the graph in which a pair is inferred: its own, if a lexicon divides its headwords."""

        def make() -> Graph:
            inputs = {source.name: source.step.value().entries for source in self.inputs}
            weights = [source.weight for source in self.inputs]
            return graph_of_senses(inputs, weights, self.own_senses(pair), (), self.workers)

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
        return resolve_pairs(names, [(a, b) for a, b, _ in self.graph.summary()["dictionaries"]])

    def view(self, pair: Pair) -> View:
        """The graph between the pair's languages, in the order in which the stages work."""
        step = self.graph_of(pair)
        if self._view is None or self._view[0] != (step.subject, *pair.languages):
            graph = self.workers.share(step.value())
            source, target = map(graph.languages.index, pair.languages)
            self._view = (step.subject, *pair.languages), view_of(graph, source, target)
        return self._view[1]

    @property
    def learns(self) -> bool:
        return self.settings.method not in BASELINES

    @cached_property
    def model(self) -> Step[Model]:
        """Return the step that keeps a copy of the model, so that a build is explained by the one that scored it."""
        step = self.step(
            "score", "model", "", lambda: load_model(self.model_file), record_codec(Model), lambda _: {}, {}, {}
        )
        step.outside = lambda: {"the model's file": model_digests(self.model_file)["model"]}
        return step

    def propagate(self, pair: Pair) -> Step[Candidates]:
        method = self.settings.method

        def make() -> Candidates:
            view = self.view(pair)
            found = propose(view, method, self.workers) if self.learns else pivot_pairs(view)
            if not len(found.source):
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
            if not self.learns:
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
            view, scored, own = self.view(pair), self.score(pair).value(), self.own_senses(pair)
            rulings = rulings_in(view.graph, (pair.source, pair.target), self.current_verdicts, own.senses)
            words, shifts = (scored.source, scored.target), {}
            if self.learns and len(own.senses):
                shifts[NOTE] = note_shifts(view.graph, own, words[::-1] if pair.flipped else words, scored.log_odds)
                scored = shifted(scored, shifts[NOTE], pair.flipped)
            needed = np.where(scored.first_choice, self.settings.first_choice_cut, self.settings.cut)
            how = needed, consistency, self.settings.one_to_one, self.workers
            decided = decide(
                view, scored, self.model.value().tie_weights, rulings.flipped() if pair.flipped else rulings, *how
            )
            return decided._replace(shifts=np.array(list(shifts.values()), np.float32), causes=tuple(shifts))

        def facts(decided: Decided) -> dict[str, Any]:
            counts = {"decisions": len(decided.kept), "kept": int(decided.kept.sum()), "ties": len(decided.tie_weight)}
            proofs = {"proven": int(np.count_nonzero(decided.proof)), "gap": decided.gap}
            return counts | proofs | {"gap_is_estimate": decided.gap_is_estimate, "consistency": consistency}

        needs = self._on_graph(pair) | {"score": self.score(pair)} | self._on_model()
        step = self._pair_step("decide", pair, make, Decided, facts, settings, needs)
        step.outside = lambda: self.verdict_digest(pair)
        return step

    def entries_of(self, pair: Pair) -> Step[Entries]:
        """Return the step that makes the pair's entries, from the side that the user named first."""

        def make() -> Entries:
            view, decided, inputs = self.view(pair), self.decide(pair).value(), self._as_read(*pair.languages)
            view, decided = (view.flipped(), decided.flipped()) if pair.flipped else (view, decided)
            names = pair.language_names.values()
            return make_entries(
                view, decided, self.own_senses(pair), inputs, self.current_verdicts, self.filters, names
            )

        def facts(entries: Entries) -> dict[str, Any]:
            return {"problems": [f"{describe(verdict)}: {why}" for verdict, why in entries.problems]}

        needs = self._on_inputs() | self._on_graph(pair) | {"decide": self.decide(pair)}
        title = f"Making the entries of {pair.name}"
        step = self.step("entries", pair.name, title, make, ENTRIES, facts, asdict(self.filters), needs)
        step.outside, step.keeps_value = lambda: self.verdict_digest(pair), not self.lean
        return step

    def dictionary(self, pair: Pair, with_listed: bool = False, for_reading: bool = False) -> Dictionary:
        """Return the pair's translations as a writer takes them, with the credits of all the inputs."""
        rows = rows_to_write(self.entries_of(pair).value().rows, self.filters, with_listed, for_reading)
        summaries = self._summaries or [source.step.summary() for source in self.inputs]
        return Dictionary(
            rows, tuple(sorted({Credit(*summary["credit"]) for summary in summaries})), pair.language_names
        )

    def forget(self, pair: Pair) -> None:
        """Free the memory of a pair that is done."""
        for (_, subject), step in self._steps.items():
            if subject in (pair.name, "-".join(pair.languages), f"{pair.source}-{pair.target}"):
                step.forget()
        self._own_senses.pop((pair.source, pair.target), None)

    @cached_property
    def current_verdicts(self) -> list[Verdict]:
        """On the words as the inputs spell them now."""
        return current_verdicts(self.verdicts, lambda *word: self.graph.value().find(*word) is not None)

    def verdict_digest(self, pair: Pair) -> dict[str, str]:
        codes = [{code, FORMER_CODES.get(code, code)} for code in (pair.source, pair.target)]
        ruled = [verdict for a, b in product(*codes) for verdict in verdicts_on((a, b), self.verdicts)]
        return {"the list of verdicts": json_digest(sorted(ruled))}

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
        step = self.step(stage, subject, title, make, record_codec(kind), facts, settings, needs)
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
        """The stage's step for a subject. It is made once; `title` is shown while it runs."""

        def shown() -> Value:
            for step in needs.values():
                step.summary()
            release_memory()
            with self.progress.task(title):
                return make()

        slot = self.cache / stage / (quote(subject, safe="") or stage) if self.cache else None
        step = Step(stage, subject, slot, shown if title else make, codec, facts, settings, needs)
        return self._steps.setdefault((stage, subject), step)


def _count(candidates: Candidates | Scored) -> dict[str, Any]:
    return {"candidates": len(candidates.source)}
