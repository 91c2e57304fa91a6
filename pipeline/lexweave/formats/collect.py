"""Turns what a reader finds into clean entries, the same way for every format."""

import codecs
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.model import (
    CORE_COLUMNS,
    DETAIL_COLUMNS,
    ENTRY_SCHEMA,
    SIDES,
    Credit,
    Reading,
    Skipped,
    SourceOptions,
    entry_table,
)
from lexweave.dictionary.repeats import without_repeats
from lexweave.dictionary.respelling import with_one_spelling
from lexweave.dictionary.sense_numbers import MEANING, number_senses
from lexweave.dictionary.varieties import in_scripts
from lexweave.errors import InputError
from lexweave.formats.annotations import take_notes, take_stress, take_variety
from lexweave.formats.limits import MAX_CELL, MAX_SKIPPED
from lexweave.formats.streams import plain_name
from lexweave.text.columns import from_numpy, single, strings, to_numpy
from lexweave.text.languages import language_code, language_tag
from lexweave.text.pos import recognise
from lexweave.text.spelling import normalise, normalise_column

BATCH = 50_000
MALFORMED = "malformed-row"  # unlike other skips, a sign that the file is damaged, so these become notes too
_SHOWN = 5
_WESTERN_CODES = (
    "afr arg ast bre cat dan deu eng eus fao fin fra gla gle glg ind "
    "isl ita lat msa nld nno nob nor oci por spa srd swa swe tgl"
)
_WESTERN = frozenset(_WESTERN_CODES.split())
_UNWRITABLE = r"[\x00-\x1f\x{fffe}\x{ffff}]"  # no XML file can hold them


class Collector:
    """Takes pairs as the file spells them, one at a time or by columns."""

    def __init__(self, path: Path, options: SourceOptions, format: str) -> None:
        self.path, self.options, self.format = path, options, format
        self.place = ""  # starts each message, where a line number alone is not enough: "sheet 'Verbs': "
        self.combinations = 0
        self.exact = False  # whether two ways to type a letter make two words, as in a table that a program wrote
        self.reads_notes = False  # whether a word may come with notes in brackets
        self.code_pages: set[str] = set()  # those that were guessed
        self._rows: list[tuple[Any, ...]] = []
        self._batches: list[pa.Table] = []
        self._skipped: list[Skipped] = []
        self._notes: list[str] = []
        self._unknown_pos: set[str] = set()

    def add(
        self,
        line: int,
        source: str,
        source_pos: str,
        source_lang: str,
        target: str,
        target_pos: str,
        target_lang: str,
        **details: str | float | None,
    ) -> None:
        """Add one pair. `details` are DETAIL_COLUMNS, as text, and `confidence`."""
        if len(source) > MAX_CELL or len(target) > MAX_CELL:
            raise self._too_long(line)
        self._rows.append((line or 0, details, source, source_pos, source_lang, target, target_pos, target_lang))
        if len(self._rows) >= BATCH:
            self._flush()

    def add_columns(self, lines: NDArray[Any], columns: Mapping[str, pa.Array | str]) -> None:
        """Add many pairs. `columns` holds CORE_COLUMNS and any details; a string stands for a column of its copies."""
        self._flush()
        if not len(lines):
            return
        given = {name: self._checked(name, column, lines) for name, column in columns.items()}
        for side in SIDES:
            take_variety(given, side)
            if self.reads_notes:
                take_notes(given, side)
            take_stress(given, side)
        clean = {name: self._clean(name, column) for name, column in given.items()}
        batch = pa.table({**clean, "line": from_numpy(lines.astype(np.int32))})
        usable = self._usable(clean, lines)
        batch = batch if usable.all() else batch.filter(from_numpy(usable))
        self._batches.append(in_scripts(batch, self.options.languages))

    def skip(self, line: int, code: str, detail: str) -> None:
        self._skipped.append(Skipped(int(line or 0), code, _brief(self.place + detail)))
        if len(self._skipped) > MAX_SKIPPED:
            problem = f"over {MAX_SKIPPED:,} rows were skipped, which is the limit ({self._skip_summary()})"
            raise InputError(self.path, f"{problem}; check the format and the columns")

    def note(self, message: str) -> None:
        """Record something that the user should hear about the file."""
        self._notes.append(f"{self.path}: {self.place}{message}")

    def finish(self, title: str = "", licence: str = "", advice: str = "") -> Reading:
        """Return the reading. `advice` says what to do if no pair is left."""
        self._flush()
        self._skipped.sort()
        found = sum(map(len, self._batches))
        if not found:
            advice = advice or "check that it is a bilingual dictionary, or leave it out"
            why = f" ({self._skip_summary()})" if self._skipped else ""
            raise InputError(self.path, f"read as {self.format}, it holds no translation pair{why}; {advice}")
        self._batches = self._batches if self.exact else with_one_spelling(self._batches)
        number_senses(self._batches)
        # The empty columns of every batch share these, which saves a third of a large dictionary's memory.
        blank = entry_table({}, max(map(len, self._batches)))
        batches = [
            [(batch if name in batch.column_names else blank)[name][: len(batch)] for name in ENTRY_SCHEMA.names]
            for batch in without_repeats(self._batches)
        ]
        entries = pa.concat_tables(pa.table(columns, schema=ENTRY_SCHEMA) for columns in batches)
        self._check_code_pages(entries)
        credit = Credit(normalise(title) or plain_name(self.path).name, normalise(self.options.licence or licence))
        return Reading(entries, self.format, credit, found - len(entries), self._skipped, self._all_notes())

    def _flush(self) -> None:
        rows, self._rows = self._rows, []
        if not rows:
            return
        lines, details, *core = zip(*rows, strict=True)
        columns = dict(zip(CORE_COLUMNS, map(strings, core), strict=True))
        for name in sorted(set().union(*details)):
            values = [row.get(name) for row in details]
            if name == "confidence":
                columns[name] = confidences(values)
            elif name in DETAIL_COLUMNS:
                columns[name] = strings([value or None for value in values])
            else:
                raise TypeError(f"{name} is not a detail of an entry")
        self.add_columns(np.array(lines), columns)

    def _checked(self, name: str, column: pa.Array | str, lines: NDArray[Any]) -> pa.Array:
        if isinstance(column, str):
            column = pa.DictionaryArray.from_arrays(from_numpy(np.zeros(len(lines), np.int32)), strings([column]))
        elif name not in ("confidence", MEANING):
            column = single(column)
            self._check_length(column, lines)
        return _relabel(column, language_tag) if name.endswith("_lang") else column

    def _clean(self, name: str, column: pa.Array) -> pa.Array:
        """Return a column in its canonical form. Languages and parts of speech come back dictionary-encoded."""
        if name in ("confidence", MEANING):
            return column
        if name.endswith(("_pos", "_lang")):
            return _relabel(column, self._part_of_speech if name.endswith("_pos") else language_code)
        if isinstance(column, pa.DictionaryArray):
            return self._clean(name, column.dictionary).take(column.indices)
        column = normalise_column(column)
        if name in CORE_COLUMNS:
            return column
        if _may_be_unwritable(column):
            column = pc.replace_substring_regex(column, _UNWRITABLE, "")
        return pc.if_else(pc.binary_length(column).cast(pa.bool_()), column, pa.nulls(len(column), pa.string()))

    def _part_of_speech(self, label: str) -> str:
        name = recognise(label, self.options.pos_map)
        if name is None:
            self._unknown_pos.add(normalise(label))
        return name or ""

    def _check_length(self, column: pa.Array, lines: NDArray[Any]) -> None:
        texts = column.dictionary if isinstance(column, pa.DictionaryArray) else column
        if (pc.max(pc.binary_length(texts)).as_py() or 0) > MAX_CELL:
            for line, length in zip(lines.tolist(), pc.utf8_length(column.cast(pa.string())).to_pylist(), strict=True):
                if length and length > MAX_CELL:
                    raise self._too_long(line)

    def _too_long(self, line: int) -> InputError:
        return InputError(self.path, f"a cell is over the limit of {MAX_CELL:,} characters; shorten or remove it", line)

    def _usable(self, columns: Mapping[str, pa.Array], lines: NDArray[Any]) -> NDArray[np.bool_]:
        """Skip each faulty row, for its first fault."""
        source, target = columns["source"], columns["target"]
        source_lang, target_lang = _shared_numbers(columns["source_lang"], columns["target_lang"])
        faults = {
            "empty-word": _is_empty(source) | _is_empty(target),
            "control-character": _is_unwritable(source) | _is_unwritable(target),
            "no-language": (source_lang == 0) | (target_lang == 0),
            "same-language": source_lang == target_lang,
        }
        usable = np.ones(len(lines), np.bool_)
        for code, faulty in faults.items():
            if faulty.any():
                rows = faulty & usable
                sources, targets = (words.filter(from_numpy(rows)).to_pylist() for words in (source, target))
                for line, left, right in zip(lines[rows].tolist(), sources, targets, strict=True):
                    self.skip(line, code, f"{left!r} = {right!r}")
                usable &= ~faulty
        return usable

    def _check_code_pages(self, entries: pa.Table) -> None:
        """Refuse a guessed code page that the languages contradict. A short list has too few accents to be sure."""
        for code_page in sorted(self.code_pages):
            languages = {
                code for side in ("source_lang", "target_lang") for code in pc.unique(entries[side]).to_pylist()
            }
            if languages <= _WESTERN and codecs.lookup(code_page).name not in ("cp1252", "iso8859-1", "iso8859-15"):
                raise InputError(
                    self.path,
                    f"its encoding looks like {code_page}, which is unlikely for its languages; save it as UTF-8, "
                    "or name its encoding, probably with --encoding windows-1252",
                )
            self.note(f"read as {code_page}; if its accents come out wrong, name its encoding with --encoding")

    def _skip_summary(self) -> str:
        counts = Counter(skip.code for skip in self._skipped)
        first = self._skipped[0]
        totals = ", ".join(f"{count:,} {code}" for code, count in counts.most_common())
        return f"skipped: {totals}; first at line {first.line}: {first.detail}"

    def _all_notes(self) -> tuple[str, ...]:
        malformed = [skip for skip in self._skipped if skip.code == MALFORMED]
        notes = [
            f"{self.path}, line {skip.line}: {skip.detail}; left out until you mend it" for skip in malformed[:_SHOWN]
        ]
        if len(malformed) > _SHOWN:
            notes.append(f"{self.path}: {len(malformed) - _SHOWN:,} more malformed rows; `lexweave check` lists them")
        if labels := sorted(self._unknown_pos):
            listed = ", ".join(repr(_brief(label)) for label in labels[:10]) + (", ..." if len(labels) > 10 else "")
            notes.append(f"{self.path}: unknown parts of speech were left blank ({listed}); map them with --pos-map")
        return (*self._notes, *notes)


def shared_columns(details: Sequence[Any], numbers: NDArray[Any]) -> dict[str, pa.Array]:
    """Return the columns of rows that each have one of a few `details`, which are named tuples, by its number.

    Each distinct text is then cleaned once.
    """
    columns, indices = {}, from_numpy(numbers.astype(np.int32))
    for name, values in zip(details[0]._fields, zip(*details, strict=True), strict=True):
        if name == "confidence":
            if values.count(None) < len(values):
                columns[name] = confidences(values).take(indices)
        elif name in CORE_COLUMNS or any(values):
            columns[name] = pa.DictionaryArray.from_arrays(indices, strings([value or "" for value in values]))
    return columns


def confidences(values: Sequence[float | None]) -> pa.Array:
    """Return the numbers as a column."""
    numbers = np.array(values, np.float64)
    return from_numpy(numbers, ~np.isnan(numbers))


def _brief(text: str) -> str:
    return text if len(text) <= 200 else text[:197] + "..."


def _relabel(column: pa.Array, label_of: Callable[[str], str]) -> pa.DictionaryArray:
    encoded = pc.dictionary_encode(column, null_encoding="encode")
    spellings, numbers = encoded.dictionary.to_pylist(), to_numpy(encoded.indices)
    labels: dict[str, int] = {}
    renumbered = np.array([labels.setdefault(label_of(text or ""), len(labels)) for text in spellings], np.int32)
    return pa.DictionaryArray.from_arrays(from_numpy(renumbered[numbers]), strings(list(labels)), safe=False)


def _shared_numbers(*columns: pa.DictionaryArray) -> list[NDArray[Any]]:
    """Number the columns' labels alike, with 0 for the empty one."""
    numbers = {"": 0}
    return [
        np.array([numbers.setdefault(label, len(numbers)) for label in column.dictionary.to_pylist()], np.int32)[
            to_numpy(column.indices)
        ]
        for column in columns
    ]


def _is_empty(words: pa.Array) -> NDArray[np.bool_]:
    return ~to_numpy(pc.binary_length(words)).astype(np.bool_)


def _is_unwritable(words: pa.Array) -> NDArray[np.bool_]:
    if not _may_be_unwritable(words):
        return np.zeros(len(words), np.bool_)
    return to_numpy(pc.match_substring_regex(words, _UNWRITABLE))


def _may_be_unwritable(texts: pa.Array) -> bool:
    """Return whether any byte could belong to such a character, which is far quicker to see than where."""
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    return bool(len(data) and (data.min() < 0x20 or data.max() >= 0xEF))
