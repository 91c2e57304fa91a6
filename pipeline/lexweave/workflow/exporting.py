"""The export stage: every file that the user gets for one language pair."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.varieties import in_scripts
from lexweave.errors import InputError
from lexweave.export.bidix import ApertiumFiles, write_bidix
from lexweave.export.entries import count_pairs
from lexweave.export.listed import LISTED, with_listed
from lexweave.formats.registry import output_suffix, write_dictionary
from lexweave.project.pairs import Pair
from lexweave.project.plan import Plan
from lexweave.project.source_options import stated
from lexweave.store.files import file_digest
from lexweave.store.workspace import Workspace
from lexweave.text.columns import string
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.step import Codec, Step


@dataclass
class _Exported:
    dictionary: Dictionary
    notes: list[str] = field(default_factory=list)  # for the run's summary
    files: list[str] = field(default_factory=list)


def pair_steps(pipeline: Pipeline, plan: Plan, pair: Pair) -> list[Step[Any]]:
    return [pipeline.propagate(pair), pipeline.score(pair), pipeline.decide(pair), export_step(pipeline, plan, pair)]


def export_step(pipeline: Pipeline, plan: Plan, pair: Pair) -> Step[Any]:
    """Its checkpoint's folder holds the files. Its summary names them, the TSV first, and has `notes` to show."""
    apertium = _apertium_files(plan).for_pair(pair.languages)
    formats = list(dict.fromkeys(("tsv", *plan.formats, *(["dix"] if apertium else []))))

    def make() -> _Exported:
        return _Exported(whole_dictionary(pipeline, plan, pair))

    def save(exported: _Exported, folder: Path) -> None:
        for format in formats:
            path = folder / (pair.name + output_suffix(format))
            if format == "dix":
                written = write_bidix(exported.dictionary, (pair.source, pair.target), path, apertium)
                exported.files += written.files
                exported.notes += written.notes
            else:
                write_dictionary(exported.dictionary, path, format)
                exported.files.append(path.name)

    def facts(exported: _Exported) -> dict[str, Any]:
        entries = exported.dictionary.entries
        listed = count_pairs(entries.filter(pc.equal(entries["basis"], string(LISTED))))
        counts = {"entries": len(entries), "pairs": count_pairs(entries), "listed": listed}
        return counts | {"files": exported.files, "notes": exported.notes}

    settings = {"formats": sorted(formats)} | asdict(plan.filters) | _choices(plan)
    needs = {**pipeline.graph.needs, "the graph": pipeline.graph}
    needs |= {"score": pipeline.score(pair), "decide": pipeline.decide(pair)}
    codec: Codec[Any] = Codec(save, lambda folder: folder)
    step = pipeline.step("export", pair.name, f"Writing {pair.name}", make, codec, facts, settings, needs)
    step.outside = lambda: pipeline.verdict_digest(pair) | _digests(apertium)
    if pipeline.cache:
        workspace = Workspace(pipeline.cache.parent)
        step.elsewhere = workspace.trial, workspace.root
    return step


def whole_dictionary(pipeline: Pipeline, plan: Plan, pair: Pair) -> Dictionary:
    """The inferred entries, with the listed ones if the plan asks for them."""
    dictionary = pipeline.dictionary(pair, plan.filters)
    if not plan.export.with_listed:
        return dictionary
    inputs = {source.name: source.step.value().entries for source in pipeline.inputs}
    entries = with_listed(
        dictionary.entries, inputs, (pair.source, pair.target), pipeline.current_verdicts, plan.filters
    )
    return replace(dictionary, entries=in_scripts(entries, pair.language_names.values()))


def check_export(plan: Plan, pairs: Sequence[Pair]) -> None:
    """Refuse, before any inference, a file that the export could not use."""
    _apertium_files(plan).check([pair.languages for pair in pairs])


def export_record(plan: Plan) -> dict[str, Any]:
    """What a release records of the export's options and files. Empty by default."""
    return _choices(plan) | _digests(_apertium_files(plan))


def _choices(plan: Plan) -> dict[str, Any]:
    """A file counts by its content, not by its path."""
    return {name: value for name, value in stated(plan.export).items() if isinstance(value, bool | str)}


def _apertium_files(plan: Plan) -> ApertiumFiles:
    return ApertiumFiles(plan.export.monodix, plan.export.merge_into)


def _digests(files: ApertiumFiles) -> dict[str, str]:
    named = {f"the monodix of {language}": path for language, path in files.monodixes.items()}
    named |= {f"the bidix {path.name}": path for path in files.merge_into}
    for path in named.values():
        if not path.is_file():
            raise InputError(path, "there is no such file")
    return {name: file_digest(path) for name, path in named.items()}
