"""The stages, wired to each other and to their checkpoints.

ingest -> graph -> propagate -> score -> decide -> export
                   model ---/
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.candidates.crowded import crowded_pivot
from lexweave.candidates.propose import Candidates, propose
from lexweave.compiled import Array, start_compiler
from lexweave.decision.decide import Decided, Rulings, decide, rulings_in
from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import ENTRY_SCHEMA, Credit, Dictionary, Reading
from lexweave.dictionary.respelling import current_verdicts
from lexweave.dictionary.varieties import in_scripts, with_varieties
from lexweave.dictionary.verdicts import Verdict, rulings_on
from lexweave.errors import LexweaveError
from lexweave.export.carry import carry_details
from lexweave.export.entries import new_entries
from lexweave.graph.build import build_graph
from lexweave.graph.model import Graph
from lexweave.graph.numbering import Numbered, number_entries
from lexweave.graph.view import View, view_of
from lexweave.memory import release_memory
from lexweave.progress import SILENT, Progress
from lexweave.project.pairs import Pair, resolve_pairs
from lexweave.project.settings import BASELINES, Settings
from lexweave.scorer.baselines import pivot_pairs, score_baseline
from lexweave.scorer.model import Model, load_model, model_digests, resource_versions
from lexweave.scorer.score import Scored, score
from lexweave.store.checkpoints import json_digest
from lexweave.text.columns import from_numpy, to_numpy
from lexweave.text.languages import FORMER_CODES
from lexweave.workers import Workers, require_address_space
from lexweave.workflow.ingest import Input, as_words, reading_notes
from lexweave.workflow.step import Codec, Step, record_codec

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
    ) -> None:
        """Without a `cache` folder, everything stays in memory. A `lean` cache holds none of a pair's arrays."""
        self.lean, self.model_file = lean, model_file
        self.inputs, self.settings, self.cache, self.verdicts = inputs, settings, cache, verdicts
        self.workers, self.progress = workers or Workers(), progress
        self._steps: dict[tuple[str, str], Step[Any]] = {}
        self._summaries: list[dict[str, Any]] | None = None
        self._view: tuple[tuple[str, str], View] | None = None

    def with_settings(self, settings: Settings) -> "Pipeline":
        """A silent pipeline in memory, which shares the steps that the new settings leave as they are."""
        other = Pipeline(self.inputs, settings, None, self.verdicts, self.workers, model_file=self.model_file)
        shared = ("propagate", "score") if settings.method == self.settings.method else ()
        other._steps = {key: step for key, step in self._steps.items() if step.stage in shared}
        other._steps["graph", ""], other._view = self.graph, self._view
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
        trust = [_row_weights(table) * source.weight for table, source in zip(tables, self.inputs, strict=True)]
        origin = np.repeat(np.arange(len(tables), dtype=np.int32), list(map(len, tables)))
        return number_entries(pa.concat_tables(tables), np.concatenate(trust), origin, self.workers)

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

    def shared_graph(self) -> Graph:
        return self.workers.share(self.graph.value())

    def pairs(self, names: Sequence[str]) -> list[Pair]:
        return resolve_pairs(names, [(a, b) for a, b, _ in self.graph.summary()["dictionaries"]])

    def view(self, pair: Pair) -> View:
        """The graph between the pair's languages, in the order in which the stages work."""
        if self._view is None or self._view[0] != pair.languages:
            graph = self.shared_graph()
            source, target = map(graph.languages.index, pair.languages)
            self._view = pair.languages, view_of(graph, source, target)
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

        return self._pair_step("propagate", pair, make, Candidates, facts, {"method": method}, self._on_graph())

    def score(self, pair: Pair) -> Step[Scored]:
        def make() -> Scored:
            view, candidates = self.view(pair), self.propagate(pair).value()
            if not self.learns:
                return score_baseline(view, candidates, self.settings.method)
            return score(view, candidates, self.model.value(), self.workers, pair.flipped)

        needs = self._on_graph() | {"propagate": self.propagate(pair)} | self._on_model()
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
            model, rulings = self.model.value(), self._rulings(pair)[0]
            view, scored, one_to_one = self.view(pair), self.score(pair).value(), self.settings.one_to_one
            needed = np.where(scored.first_choice, self.settings.first_choice_cut, self.settings.cut)
            return decide(view, scored, model.tie_weights, rulings, needed, consistency, one_to_one, self.workers)

        def facts(decided: Decided) -> dict[str, Any]:
            counts = {"decisions": len(decided.kept), "kept": int(decided.kept.sum()), "ties": len(decided.tie_weight)}
            proofs = {"proven": int(np.count_nonzero(decided.proof)), "gap": decided.gap}
            return counts | proofs | {"gap_is_estimate": decided.gap_is_estimate, "consistency": consistency}

        needs = self._on_graph() | {"score": self.score(pair)} | self._on_model()
        step = self._pair_step("decide", pair, make, Decided, facts, settings, needs)
        step.outside = lambda: self.verdict_digest(pair)
        return step

    def dictionary(self, pair: Pair, filters: Filters | None = None) -> Dictionary:
        """The inferred entries, from the side that the user named first."""
        absent = [verdict for verdict in self._rulings(pair)[1] if verdict.accepted]
        decided, scored = self.decide(pair).value(), self.score(pair).value()
        summaries = [source.step.summary() for source in self.inputs]
        inputs = self.entries() if any(summary["has_details"] for summary in summaries) else None
        entries = new_entries(self.view(pair), scored, decided, pair.flipped, absent, filters or Filters(), inputs)
        if inputs is not None:
            entries = in_scripts(with_varieties(carry_details(entries, inputs), inputs), pair.language_names.values())
        return Dictionary(
            entries, tuple(sorted({Credit(*summary["credit"]) for summary in summaries})), pair.language_names
        )

    def forget(self, pair: Pair) -> None:
        """Free the memory of a pair that is done."""
        for (_, subject), step in self._steps.items():
            if subject in (pair.name, "-".join(pair.languages), f"{pair.source}-{pair.target}"):
                step.forget()

    @cached_property
    def current_verdicts(self) -> list[Verdict]:
        """On the words as the inputs spell them now."""
        return current_verdicts(self.verdicts, lambda *word: self.graph.value().find(*word) is not None)

    def _rulings(self, pair: Pair) -> tuple[Rulings, list[Verdict]]:
        return rulings_in(self.graph.value(), pair.languages, self.current_verdicts)

    def verdict_digest(self, pair: Pair) -> dict[str, str]:
        codes = [{code, FORMER_CODES.get(code, code)} for code in pair.languages]
        ruled = [verdict for a, b in product(*codes) for verdict in rulings_on((a, b), self.verdicts).values()]
        return {"the list of verdicts": json_digest(sorted(ruled))}

    def _on_graph(self) -> dict[str, Step[Any]]:
        return {"the graph": self.graph}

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
        # Both directions have the same candidates, but not the same scores.
        subject = "-".join(pair.languages if stage == "propagate" else (pair.source, pair.target))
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


def _row_weights(table: pa.Table) -> Array:
    """Return each row's weight times its own confidence, where it has one."""
    confidence = to_numpy(pc.coalesce(table["confidence"], from_numpy(np.ones(len(table)))))
    weights: Array = to_numpy(table.column(-1)) * np.maximum(confidence, 0.01).astype(np.float32)
    return weights


def _count(candidates: Candidates | Scored) -> dict[str, Any]:
    return {"candidates": len(candidates.source)}
