"""Reads the sources without inferring anything, to say what is in them and what they can be used for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import Skipped, SourceOptions
from lexweave.dictionary.signs import signs_of_misreading
from lexweave.errors import InputError
from lexweave.formats.folders import find_sources, passed_over
from lexweave.formats.registry import read_source
from lexweave.formats.shared_options import options_for_each
from lexweave.graph.languages import Connection, LanguageGraph
from lexweave.progress import SILENT, Progress
from lexweave.text.columns import single, to_numpy
from lexweave.workers import Workers

MAX_CONNECTIONS = 5_000


@dataclass(frozen=True)
class SourceReport:
    path: Path
    error: str | None = None
    format: str = ""
    title: str = ""
    licence: str = ""
    language_pairs: dict[tuple[str, str], int] = field(default_factory=dict)  # entries kept, most first
    merged: int = 0
    skipped: Sequence[Skipped] = ()
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()  # signs that much of it was misread

    @property
    def kept(self) -> int:
        return sum(self.language_pairs.values())

    @property
    def read(self) -> int:
        return self.kept + self.merged + len(self.skipped)


@dataclass(frozen=True)
class CheckReport:
    sources: list[SourceReport]
    passed_over: list[Path]
    groups: list[list[str]]  # languages that are connected
    connections: list[Connection]  # the best-covered languages first
    complete: bool  # false if there are more than MAX_CONNECTIONS

    @property
    def failed(self) -> bool:
        return any(source.error for source in self.sources)


def check(paths: Sequence[Path], options: SourceOptions, progress: Progress = SILENT) -> CheckReport:
    """Return a report on each source. One that cannot be read does not stop the others."""
    missing, present = [], []
    for path in paths:
        try:
            present += find_sources([path])
        except InputError as error:
            missing.append(SourceReport(path, str(error)))
    files = find_sources(present, options.languages)
    own = dict(zip(files, options_for_each(files, options), strict=True))
    with progress.task("Reading", len(files)) as advance:
        sources = Workers().map(_check_source, own, files, advance)
    sizes: Counter[str] = Counter()
    for source in sources:
        for pair, entries in source.language_pairs.items():
            sizes.update(dict.fromkeys(pair, entries))
    graph = LanguageGraph(pair for source in sources for pair in source.language_pairs)
    by_size = sorted(sizes, key=lambda language: (-sizes[language], language))
    connections = list(islice(graph.connections(by_size), MAX_CONNECTIONS + 1))
    complete = len(connections) <= MAX_CONNECTIONS
    ignored = passed_over(path for path in paths if all(path != report.path for report in missing))
    return CheckReport(sources + missing, ignored, graph.groups(), connections[:MAX_CONNECTIONS], complete)


def _check_source(options: dict[Path, SourceOptions], path: Path) -> SourceReport:
    try:
        reading = read_source(path, options[path])
    except InputError as error:
        return SourceReport(path, str(error))
    pairs = language_pairs(reading.entries)
    warnings = list(map(str, signs_of_misreading(reading)))
    return SourceReport(
        path, None, reading.format, *reading.credit, pairs, reading.merged, reading.skipped, reading.notes, warnings
    )


def language_pairs(entries: pa.Table) -> dict[tuple[str, str], int]:
    """Return the number of entries of each language pair, most first."""
    counts: Counter[tuple[str, str]] = Counter()
    for batch in entries.select(["source_lang", "target_lang"]).to_batches():
        source, target = (pc.dictionary_encode(single(column)) for column in batch.columns)
        sources, targets = source.dictionary.to_pylist(), target.dictionary.to_pylist()
        keys = to_numpy(source.indices).astype(np.int64) * len(targets) + to_numpy(target.indices)
        for key, count in zip(*np.unique(keys, return_counts=True), strict=True):
            counts[sources[key // len(targets)], targets[key % len(targets)]] += int(count)
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
