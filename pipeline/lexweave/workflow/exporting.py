"""The export stage: every file that the user gets for one language pair."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.compute as pc

from lexweave.dictionary.model import SIDES, Dictionary
from lexweave.dictionary.varieties import in_scripts
from lexweave.errors import InputError
from lexweave.export.bidix import ApertiumFiles, write_bidix
from lexweave.export.entries import count_pairs
from lexweave.export.listed import LISTED, senses_of, with_listed
from lexweave.export.untranslated import SUFFIX, coverage_lines, untranslated, write_untranslated
from lexweave.export.write_back import check_write_back, write_back
from lexweave.formats.registry import output_suffix, write_dictionary
from lexweave.formats.streams import plain_name
from lexweave.memory import release_memory
from lexweave.project.pairs import Pair
from lexweave.project.plan import Plan, Source
from lexweave.project.source_options import stated
from lexweave.store.files import file_digest
from lexweave.store.workspace import Workspace
from lexweave.store.writing import is_one_of
from lexweave.text.columns import string
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.step import Codec, Step


class _Written(NamedTuple):
    dictionary: Dictionary
    files: list[str]
    notes: list[str]  # for the run's summary


def pair_steps(pipeline: Pipeline, plan: Plan, pair: Pair) -> list[Step[Any]]:
    return [pipeline.propagate(pair), pipeline.score(pair), pipeline.decide(pair), export_step(pipeline, plan, pair)]


def export_step(pipeline: Pipeline, plan: Plan, pair: Pair) -> Step[Any]:
    """Its checkpoint's folder holds the files. Its summary names them, the TSV first, and has `notes` to show."""
    apertium = _apertium_files(plan).for_pair(pair.languages)
    formats = list(dict.fromkeys(("tsv", *plan.formats, *(["dix"] if apertium else []))))
    named = pair.name in plan.pairs  # and not just one of `all`

    def make() -> _Written:
        return _Written(whole_dictionary(pipeline, plan, pair), [], [])

    def save(written: _Written, folder: Path) -> None:
        for format in formats:
            path = folder / (pair.name + output_suffix(format))
            if format == "dix":
                files, notes = write_bidix(written.dictionary, (pair.source, pair.target), path, apertium)
                written.files.extend(files)
                written.notes.extend(notes)
            else:
                write_dictionary(written.dictionary, path, format)
                written.files.append(path.name)
        for path in plan.export.write_back:
            _write_copy(pipeline, plan, pair, path, written, folder)
        if named:
            _write_untranslated(pipeline, pair, written, folder)

    def facts(written: _Written) -> dict[str, Any]:
        entries = written.dictionary.entries
        listed = count_pairs(entries.filter(pc.equal(entries["basis"], string(LISTED))))
        counts = {"entries": len(entries), "pairs": count_pairs(entries), "listed": listed}
        return counts | {"files": written.files, "notes": written.notes}

    settings = {"formats": sorted(formats), "named": named} | asdict(plan.filters) | _choices(plan)
    needs = {**pipeline.graph.needs, "the graph": pipeline.graph}
    needs |= {"score": pipeline.score(pair), "decide": pipeline.decide(pair)}
    codec: Codec[Any] = Codec(save, lambda folder: folder)
    step = pipeline.step("export", pair.name, f"Writing {pair.name}", make, codec, facts, settings, needs)
    step.outside = lambda: pipeline.verdict_digest(pair) | _digests(plan, apertium)
    if pipeline.cache:
        workspace = Workspace(pipeline.cache.parent)
        step.elsewhere = workspace.trial, workspace.root
    return step


def _write_untranslated(pipeline: Pipeline, pair: Pair, written: _Written, folder: Path) -> None:
    release_memory()
    sources = [source for source in pipeline.inputs if pair.source in source.step.summary()["languages"]]
    inputs, name = [source.step.value().entries for source in sources], pair.name + SUFFIX
    decided = pipeline.decide(pair).value()
    missing = untranslated(pipeline.view(pair), decided, written.dictionary.entries, inputs, pair.flipped)
    write_untranslated(missing.rows, folder / name)
    written.files.append(name)
    written.notes.extend(coverage_lines(missing, name))


def _write_copy(pipeline: Pipeline, plan: Plan, pair: Pair, path: Path, written: _Written, folder: Path) -> None:
    place, source = _source_at(plan, path)
    own, copy = pipeline.tables()[place], folder / f"{pair.name}.{plain_name(path).name}"
    if any(pair.source in own[f"{side}_lang"].unique().to_pylist() for side in SIDES):
        languages = pair.source, pair.target
        note = write_back(source.path, source.options, own, pipeline.entries(), written.dictionary, languages, copy)
        written.files.append(copy.name)
    else:
        note = f"{source.name} has no {pair.source} words, so {pair.name} is not written back into it."
    written.notes.append(note)


def _source_at(plan: Plan, path: Path) -> tuple[int, Source]:
    for place, source in enumerate(plan.sources):
        if is_one_of(path, [source.path]):
            return place, source
    raise InputError(path, "glosses are written back only into a source; name this file among the dictionaries too")


def whole_dictionary(pipeline: Pipeline, plan: Plan, pair: Pair) -> Dictionary:
    """The inferred entries, with the listed ones if the plan asks for them."""
    imprint = {name: getattr(plan.export, name) for name in ("alphabet", "title", "maintainer", "edition")}
    dictionary = replace(pipeline.dictionary(pair, plan.filters), **imprint)
    if not plan.export.with_listed:
        return dictionary
    inputs = {source.name: source.step.value().entries for source in pipeline.inputs}
    senses = senses_of(pipeline.view(pair), pipeline.score(pair).value(), pipeline.decide(pair).value(), pair.flipped)
    entries = with_listed(
        dictionary.entries, senses, inputs, (pair.source, pair.target), pipeline.current_verdicts, plan.filters
    )
    return replace(dictionary, entries=in_scripts(entries, pair.language_names.values()))


def check_export(plan: Plan, pairs: Sequence[Pair]) -> None:
    """Refuse, before any inference, a file that the export could not use."""
    _apertium_files(plan).check([pair.languages for pair in pairs])
    for path in plan.export.write_back:
        check_write_back(path, _source_at(plan, path)[1].options)
        if [plain_name(other).name for other in plan.export.write_back].count(plain_name(path).name) > 1:
            raise InputError(path, "two files to write back into have this name, and so would their copies")


def export_record(plan: Plan) -> dict[str, Any]:
    """What a release records of the export's options and files. Empty by default."""
    return _choices(plan) | _digests(plan, _apertium_files(plan))


def _choices(plan: Plan) -> dict[str, Any]:
    """A file counts by its content, not by its path."""
    return {name: value for name, value in stated(plan.export).items() if isinstance(value, bool | str)}


def _apertium_files(plan: Plan) -> ApertiumFiles:
    return ApertiumFiles(plan.export.monodix, plan.export.merge_into)


def _digests(plan: Plan, files: ApertiumFiles) -> dict[str, str]:
    named = {f"the monodix of {language}": path for language, path in files.monodixes.items()}
    named |= {f"the bidix {path.name}": path for path in files.merge_into}
    named |= {f"the original {path.name}": path for path in plan.export.write_back}
    for path in named.values():
        if not path.is_file():
            raise InputError(path, "there is no such file")
    return {name: file_digest(path) for name, path in named.items()}
