"""What the inputs say about a word: its senses, each with its definition and its glosses as they were written."""

from dataclasses import dataclass, field

from lexweave.graph.words import Word
from lexweave.workflow.citations import Citations


@dataclass(frozen=True)
class InputSense:
    definition: str | None
    glosses: dict[str, list[str]] = field(default_factory=dict)  # by language


def input_senses(citations: Citations, word: Word) -> list[InputSense]:
    """Return a word's senses in the inputs. Rows with one definition are one sense, and those with none come last."""
    senses: dict[object, InputSense] = {}
    for file, side, row in citations.rows_with(word):
        # A row's sense and definition are those of its source word.
        other, described = ("target", row) if side == "source" else ("source", {})
        sense, definition = described.get("sense"), described.get("definition")
        key = definition or (sense and (file, sense)) or None
        glosses = senses.setdefault(key, InputSense(definition)).glosses.setdefault(row[f"{other}_lang"], [])
        if row[other] not in glosses:
            glosses.append(row[other])
    return [senses[key] for key in sorted(senses, key=lambda key: key is None)]
