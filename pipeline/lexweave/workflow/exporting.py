"""The export stage: every file that the user gets for one language pair."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexweave.dictionary.entries import ACCEPTED, KEPT, LISTED, has_status
from lexweave.dictionary.model import Dictionary
from lexweave.entries.result import Entries
from lexweave.errors import InputError
from lexweave.export.apertium_options import ApertiumOptions
from lexweave.export.rows import count_pairs, once_each
from lexweave.export.untranslated import SUFFIX, coverage_lines, write_untranslated
from lexweave.export.write_back import check_write_back, copy_name, write_copy
from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.registry import FORMATS, output_suffix, write_dictionary
from lexweave.formats.streams import plain_name
from lexweave.memory import release_memory
from lexweave.project.pairs import Pair
from lexweave.project.plan import Plan, Source
from lexweave.project.source_options import stated
from lexweave.store.files import file_digest
from lexweave.store.workspace import Workspace
from lexweave.store.writing import is_one_of
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.step import Codec, Step


def pair_steps(pipeline: Pipeline, plan: Plan, pair: Pair) -> list[Step[Any]]:
    """Return the steps of one pair, in their order."""
    inferring = pipeline.propagate(pair), pipeline.score(pair), pipeline.decide(pair), pipeline.entries_of(pair)
    return [*inferring, export_step(pipeline, plan, pair)]


def export_step(pipeline: Pipeline, plan: Plan, pair: Pair) -> Step[Any]:
    """Return the step whose checkpoint holds the files. Its summary names them, the TSV first, and has `notes`."""
    apertium = _apertium_options(plan).for_pair(pair.languages)
    formats = list(dict.fromkeys(("tsv", *plan.formats, *(["dix"] if apertium else []))))
    named = pair.name in plan.pairs  # and not just one of `all`
    files: list[str] = []
    notes: list[str] = []

    def save(entries: Entries, folder: Path) -> None:
        release_memory()
        with pipeline.progress.task(f"Writing {pair.name}"):
            _, coverage = pipeline.workers.together(lambda: write(entries, folder), lambda: report(entries, folder))
            files.extend([pair.name + SUFFIX] * named)
            notes.extend(_write_copy(pipeline, plan, pair, path, folder, files) for path in plan.export.write_back)
            notes.extend(coverage)

    def report(entries: Entries, folder: Path) -> list[str]:
        """Write the list of what is untranslated, and return the lines that sum it up."""
        if not named:
            return []
        write_untranslated(entries.rows, folder / (pair.name + SUFFIX))
        return [*coverage_lines(entries.rows, pair.name + SUFFIX), *[f"  {entries.advice}"] * bool(entries.advice)]

    def write(entries: Entries, folder: Path) -> None:
        for format in formats:
            dictionary, path = dictionary_of(pipeline, plan, pair, format), folder / (pair.name + output_suffix(format))
            if format == "dix":
                from lexweave.export.bidix import write_bidix

                languages, verdicts = (pair.source, pair.target), pipeline.current_verdicts
                notes.extend(write_bidix(dictionary, languages, path, apertium, verdicts, entries.rows))
            else:
                write_dictionary(dictionary, path, format)
            beside = {each.name for each in folder.iterdir()} - {*files, path.name, pair.name + SUFFIX}
            files.extend([path.name, *sorted(beside)])

    def facts(entries: Entries) -> dict[str, Any]:
        statuses = KEPT, ACCEPTED, *[LISTED] * bool(plan.export.with_listed)
        counts = {
            "entries": int(has_status(entries.rows, *statuses).sum()),
            "pairs": count_pairs(entries.rows, *statuses),
        }
        listed = counts["pairs"] - count_pairs(entries.rows, KEPT, ACCEPTED) if plan.export.with_listed else 0
        return counts | {"listed": listed, "files": files, "notes": notes}

    settings = {"formats": sorted(formats), "named": named} | _choices(plan)
    needs = {**pipeline.graph.needs, "entries": pipeline.entries_of(pair)}
    codec: Codec[Any] = Codec(save, lambda folder: folder)
    step = pipeline.step("export", pair.name, "", pipeline.entries_of(pair).value, codec, facts, settings, needs)
    step.outside = lambda: pipeline.verdict_digest(pair) | _digests(plan, apertium)
    if pipeline.cache:
        workspace = Workspace(pipeline.cache.parent)
        step.elsewhere = workspace.trial, workspace.root
    return step


def dictionary_of(pipeline: Pipeline, plan: Plan, pair: Pair, format: str = "tsv") -> Dictionary:
    """Return what the writer of a format gets."""
    export, kind = plan.export, FORMATS[format]
    dictionary = pipeline.dictionary(
        pair, kind.for_reading if export.with_listed is None else export.with_listed, kind.for_reading
    )
    imprint = {name: getattr(export, name) for name in ("alphabet", "title", "maintainer", "edition")}
    imprint["date"] = pipeline.date
    return replace(
        dictionary, entries=once_each(dictionary.entries) if kind.one_pair else dictionary.entries, **imprint
    )


def _write_copy(pipeline: Pipeline, plan: Plan, pair: Pair, path: Path, folder: Path, files: list[str]) -> str:
    """Write a source's copy under a name that none of the `files` has, add it to them, and return a line to show."""
    source = _source_at(plan, path)
    if source.name not in pipeline.own_senses(pair).glosses["input"].unique().to_pylist():
        return f"{source.name} has no {pair.source} headwords, so {pair.name} is not written back into it."
    name = copy_name(path, pair.name)
    files.append(copy_name(path, f"{pair.name}.copy") if name.casefold() in map(str.casefold, files) else name)
    rows, tag = pipeline.entries_of(pair).value().rows, LanguageTags(pair.language_names)[pair.target]
    return write_copy(source.path, source.options, source.name, rows, tag, folder / files[-1])


def _source_at(plan: Plan, path: Path) -> Source:
    for source in plan.sources:
        if is_one_of(path, [source.path]):
            return source
    raise InputError(path, "glosses are written back only into a source; name this file among the dictionaries too")


def check_export(plan: Plan, pairs: Sequence[Pair]) -> None:
    """Refuse, before any inference, a file that the export could not use."""
    _apertium_options(plan).check([(pair.source, pair.target) for pair in pairs])
    for path in plan.export.write_back:
        check_write_back(path, _source_at(plan, path).options)
        if [plain_name(other).name for other in plan.export.write_back].count(plain_name(path).name) > 1:
            raise InputError(path, "two files to write back into have this name, and so would their copies")


def export_record(plan: Plan) -> dict[str, Any]:
    """Return what a release records of the export's options and files. Empty by default."""
    return _choices(plan) | _digests(plan, _apertium_options(plan))


def _choices(plan: Plan) -> dict[str, Any]:
    """Return the export's options apart from its files, which count by their content and not by their paths."""
    return {name: value for name, value in stated(plan.export).items() if isinstance(value, int | str)}


def _apertium_options(plan: Plan) -> ApertiumOptions:
    export = plan.export
    return ApertiumOptions(
        export.monodix, export.merge_into, export.corpus, export.top, export.identical_names, export.try_with
    )


def _digests(plan: Plan, apertium: ApertiumOptions) -> dict[str, str]:
    named = apertium.files()
    named |= {f"the original {path.name}": path for path in plan.export.write_back}
    for path in named.values():
        if not path.is_file():
            raise InputError(path, "there is no such file")
    return {name: file_digest(path) for name, path in named.items()}
