"""What `explain` and `lookup` print."""

from dataclasses import asdict
from pathlib import Path

import networkx

from lexweave.cli.bars import Lines
from lexweave.cli.output_files import output_file
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.explain.explanation import Explanation, explain
from lexweave.explain.lookup import Lookup, look_up
from lexweave.explain.neighbourhood import neighbourhood
from lexweave.graph.words import absence
from lexweave.project.context import Context, locate
from lexweave.project.pairs import named_pair
from lexweave.project.verdicts import read_verdicts
from lexweave.text.spelling import normalise
from lexweave.workflow.built import Built, last_built


def open_build(context: Context, pair: str) -> Built:
    """The last build, with its notes shown."""
    built = last_built(context, named_pair(pair), Lines())
    for note in built.notes:
        remark(f"note: {note}")
    return built


class Printer:
    def __init__(self, pair: str, workspace: Path | None, project: Path | None, as_json: bool) -> None:
        context, self.places, self.as_json = locate(workspace, project), (workspace, project), as_json
        self.built = open_build(context, pair)
        self.verdicts = self.built.inference.accepted_by_pair(read_verdicts(context.verdicts))

    def explain(self, source: str, target: str, paths: int) -> None:
        explanation = explain(self.built.inference, _typed(source), _typed(target), self.verdicts, paths)
        if self.as_json:
            say_json(asdict(explanation) | {"notes": self.built.notes})
            return
        say("\n".join([f"{explanation.source} – {explanation.target}: {explanation.status}", *explanation.reasons]))
        _show_paths(explanation)
        _show_evidence(explanation)

    def lookup(self, word: str, everything: bool, graphml: Path | None, radius: int) -> bool:
        """Returns whether the word has a translation."""
        found = look_up(self.built.inference, _typed(word), self.verdicts)
        if graphml and (found.known or found.translations):
            drawn = neighbourhood(self.built.inference, found, radius)
            with output_file(graphml, (), *self.places) as draft:
                networkx.write_graphml(drawn, draft, named_key_ids=True)
            cut = "; the farthest words were left out" if drawn.graph["truncated"] else ""
            remark(f"Wrote {len(drawn):,} words and {drawn.size():,} links to {graphml}{cut}")
        if self.as_json:
            say_json(asdict(found) | {"notes": self.built.notes})
        else:
            _show_lookup(found, self.built, everything)
        return bool(found.translations)


def _typed(word: str) -> str:
    return normalise(word.encode(errors="replace").decode())


def _show_paths(explanation: Explanation) -> None:
    if explanation.paths:
        pivots, longer = len(explanation.pivots), explanation.three_link_paths
        say(f"\nPaths (shared pivots: {pivots:,}; paths of three links: {longer:,})")
    for path in explanation.paths:
        steps = (f" {'≈' if step.by == 'spelling' else '–'} {step.to}" for step in path)
        say(f"  {explanation.source}{''.join(steps)}")
        rows = ("spelt alike" if step.by == "spelling" else " and ".join(map(str, step.rows)) or "?" for step in path)
        say(f"      {', '.join(rows)}")
    if explanation.opposing_languages and not explanation.evidence:
        say(f"\nBoth words have translations, but share none, in: {', '.join(explanation.opposing_languages)}")


def _show_evidence(explanation: Explanation) -> None:
    if not explanation.evidence:
        return
    say()
    terms = [(term.kind, f"{term.log_odds:+8.2f}", term.fact) for term in explanation.evidence]
    total = "in all", f"{explanation.log_odds:+8.2f}", f"a confidence of {explanation.confidence:.3f}"
    say_table(("evidence", "log-odds", ""), [*terms, total])
    if explanation.ties:
        say()
        rows = [
            (
                f"{tied.source} – {tied.target}",
                tied.role,
                tied.status,
                f"{tied.confidence:.3f}",
                f"{tied.log_odds:+z.2f}",
            )
            for tied in explanation.ties
        ]
        say_table(("rivals and allies", "role", "status", "confidence", "adds"), rows)
    say(f"\nCertificate: {explanation.proof}. {explanation.certificate}")


def _show_lookup(found: Lookup, built: Built, everything: bool) -> None:
    inference = built.inference
    if not found.known and not found.translations:
        say(absence(inference.graph, inference.source_lang, found.word.spelling, inference.target_lang))
        return
    rows = [
        (
            pair.target,
            ", ".join(pair.pos),
            "inferred" if pair.status == "kept" else pair.status,
            "" if pair.confidence is None else f"{pair.confidence:.3f}",
            ", ".join(map(str, pair.listed_in)),
        )
        for pair in found.translations + (found.dismissed if everything else [])
    ]
    if rows:
        say_table((inference.target_lang, "part of speech", "status", "confidence", "listed in"), rows)
    if not found.translations:
        hint = " Add --all to see what was dropped." if found.dismissed and not everything else ""
        near = f" Near spellings: {', '.join(found.near_spellings)}." if found.near_spellings else ""
        say(f"{found.word} has no translation into {inference.target_lang}.{hint}{near}")
    if found.other_languages:
        say(f"\nIn other languages: {', '.join(map(str, found.other_languages))}")
