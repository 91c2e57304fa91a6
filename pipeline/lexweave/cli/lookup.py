"""`lexweave lookup`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from lexweave.cli.bars import Lines
from lexweave.cli.options import JsonOption, PairArgument, typed_word
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.explain.lookup import Lookup, look_up
from lexweave.graph.words import absence
from lexweave.project.context import locate
from lexweave.project.pairs import named_pair
from lexweave.project.verdicts import read_verdicts
from lexweave.workflow.current_entries import current_entries
from lexweave.workflow.inference import Inference


def lookup(
    pair: PairArgument,
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word of the first language.")],
    everything: Annotated[bool, typer.Option("--all", help="Also list dropped and rejected candidates.")] = False,
    graphml: Annotated[Path | None, typer.Option(metavar="FILE", help="Write its neighbourhood as GraphML.")] = None,
    radius: Annotated[int, typer.Option(metavar="N", min=1, help="How many links the GraphML reaches.")] = 2,
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List a word's translations, given and inferred. Exits with 1 if there are none."""
    context, notes = locate(workspace, project), []
    inference = None if graphml else current_entries(context, named_pair(pair), Lines())
    if inference is None:
        from lexweave.cli.explain import open_build

        built = open_build(context, pair)
        inference, notes = built.inference, built.notes
    found = look_up(inference, typed_word(word), inference.verdicts_by_headword(read_verdicts(context.verdicts)))
    if graphml and (found.known or found.translations):
        from lexweave.cli.output_files import output_file
        from lexweave.explain.neighbourhood import neighbourhood, write_graphml

        drawn = neighbourhood(inference, found, radius)
        with output_file(graphml, (), workspace, project) as draft:
            write_graphml(drawn, draft)
        cut = "; the farthest words were left out" if drawn.graph["truncated"] else ""
        remark(f"Wrote {len(drawn):,} words and {drawn.size():,} links to {graphml}{cut}")
    if as_json:
        say_json(asdict(found) | {"notes": notes})
    else:
        _show_lookup(found, inference, everything)
    if not found.translations:
        raise typer.Exit(1)


def _show_lookup(found: Lookup, inference: Inference, everything: bool) -> None:
    if not found.known and not found.translations:
        say(absence(inference.graph, inference.source_lang, found.word.spelling, inference.target_lang))
        return
    rows = [
        (
            pair.target,
            ", ".join(pair.pos),
            "inferred" if pair.status == "kept" else pair.status,
            "" if pair.confidence is None else f"{pair.confidence:.3f}",
            pair.sense or "",
            ", ".join(map(str, pair.listed_in)),
        )
        for pair in found.translations + (found.dismissed if everything else [])
    ]
    if rows:
        say_table((inference.target_lang, "part of speech", "status", "confidence", "sense", "listed in"), rows)
    meanings = {pair.sense: text for pair in found.translations if pair.sense and (text := pair.definition or pair.cue)}
    meanings |= {blank.sense: f"{blank.definition} (untranslated: {blank.reason})" for blank in found.blank_senses}
    if meanings:
        say("".join(f"\nSense {number}: {text}" for number, text in sorted(meanings.items())))
    if not found.translations:
        hint = " Add --all to see what was dropped." if found.dismissed and not everything else ""
        near = f" Near spellings: {', '.join(found.near_spellings)}." if found.near_spellings else ""
        say(f"{found.word} has no translation into {inference.target_lang}.{hint}{near}")
    if found.other_languages:
        say(f"\nIn other languages: {', '.join(map(str, found.other_languages))}")
