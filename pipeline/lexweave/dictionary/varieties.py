"""Scripts and labels. They are details of a row, so that `zho-Hans` and `zho-Hant` are one language to the graph."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import SIDES
from lexweave.dictionary.notes import joined_labels
from lexweave.errors import InputError
from lexweave.text.columns import from_numpy, string, strings, to_numpy
from lexweave.text.languages import language_code, tag_of, variety


def in_scripts(entries: pa.Table, languages: Iterable[str]) -> pa.Table:
    """Return the entries without the words that are in another script than the user named for their language."""
    chosen: dict[str, list[str]] = {}
    for name in languages:
        chosen.setdefault(language_code(name), []).append(variety(name).script)
    other = np.zeros(len(entries), np.bool_)
    for side in SIDES:
        for code, scripts in chosen.items():
            if all(scripts) and f"{side}_script" in entries.column_names:
                stated = entries[f"{side}_script"]
                differs = to_numpy(pc.is_valid(stated)) & ~to_numpy(pc.is_in(stated, strings(scripts)))
                other |= differs & to_numpy(pc.equal(entries[f"{side}_lang"], string(code)))
    return entries.filter(from_numpy(~other)) if other.any() else entries


def with_scripts_in_languages(entries: pa.Table) -> pa.Table:
    """Return the entries as files and data frames show them, with `zho-Hant` in place of `zho`."""
    for side in SIDES:
        scripts, name = entries[f"{side}_script"], f"{side}_lang"
        if scripts.null_count < len(scripts):
            tags = strings(list(map(tag_of, entries[name].to_pylist(), scripts.to_pylist())))
            entries = entries.set_column(entries.column_names.index(name), name, tags)
    return entries


def require_one_script(entries: pa.Table, path: Path) -> None:
    for side in SIDES:
        if len(scripts := sorted(pc.unique(entries[f"{side}_script"]).drop_null().to_pylist())) > 1:
            tags = " or ".join(tag_of(entries[f"{side}_lang"][0].as_py(), script) for script in scripts)
            raise InputError(path, f"this format cannot say which word is in which script; name {tags} in --pair")


def with_varieties(entries: pa.Table, inputs: pa.Table) -> pa.Table:
    """Give the inferred words of one language pair their scripts, and the labels that all their input rows agree on.

    A word that the inputs have in several scripts gets none, and names them in its label.
    """
    for side in SIDES if len(entries) else ():
        language = entries[f"{side}_lang"][0]
        parts = [inputs.filter(pc.equal(inputs[f"{own}_lang"], language)) for own in SIDES]
        columns = [
            [part[own + end] for end in ("", "_script", "_label")] for own, part in zip(SIDES, parts, strict=True)
        ]
        rows = pa.concat_tables(pa.table(part, names=["word", "script", "label"]) for part in columns)
        if rows["script"].null_count == rows["label"].null_count == len(rows):
            continue
        rows = rows.filter(pc.is_in(rows["word"], pc.unique(entries[side])))
        scripts: dict[str, set[str]] = {}
        labels: dict[str, set[str]] = {}
        for word, script, label in zip(*(column.to_pylist() for column in rows.columns), strict=True):
            scripts.setdefault(word, set()).update([script] if script else [])
            own = set(label.split("; ") if label else ())
            labels[word] = labels.get(word, own) & own
        found = [(sorted(scripts.get(word, ())), sorted(labels.get(word, ()))) for word in entries[side].to_pylist()]
        for name, values in {
            f"{side}_script": [some[0] if len(some) == 1 else None for some, _ in found],
            f"{side}_label": [joined_labels(some * (len(some) > 1) + agreed) or None for some, agreed in found],
        }.items():
            entries = entries.set_column(entries.column_names.index(name), name, strings(values))
    return entries
