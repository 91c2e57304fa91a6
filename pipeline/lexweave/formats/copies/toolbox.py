"""Renews the drafts of a Toolbox lexicon. A new one follows its sense's last gloss."""

from pathlib import Path

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.copies.revision import Reviser, Revision, lines_in
from lexweave.formats.drafts import Marked
from lexweave.formats.streams import read_text
from lexweave.formats.toolbox import Field, fields_in, marks_in, records
from lexweave.formats.toolbox_markers import DRAFT_MARKER, find_markers
from lexweave.text.languages import language_code


def write_copy(source: Path, options: SourceOptions, reviser: Reviser, tag: str, path: Path) -> None:
    text, markers, code = read_text(source, options.encoding), find_markers(source, options), language_code(tag)
    lines = lines_in(text.content)
    end = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
    is_open = not lines[-1].endswith(("\r", "\n"))
    lines[-1] += end * is_open
    in_language = [name for name, language in markers.glosses.items() if language_code(language) == code]
    marker = next((name for name in in_language if name[0] not in "dr"), f"g_{code}")
    in_language.append(marker)  # even if its language is unknown to the reader, or is left out
    translating = {*markers.glosses, marker}
    fields = list(fields_in(source, enumerate((line.lstrip("\ufeff").rstrip("\r\n") for line in lines), 1)))
    for passage in (passage for record in records(fields, markers) for passage in record):
        if passage.place not in reviser.glosses:
            continue
        marks = marks_in(passage, markers)
        glosses = [item for item in passage.fields if item.marker in translating and item.text.strip("* ")]
        own = [item for item in glosses if item.marker in in_language and item not in marks.values()]
        movable = [item for item in own if item.marker == marker]
        ours = {mark: draft for mark, draft in marks.items() if not draft or draft.marker in in_language}
        drafts = list(filter(None, ours.values()))
        old = Marked("; ".join(item.text for item in drafts), "; ".join(item.text for item in ours)) if ours else None
        fixed = [item.text for item in own if item not in movable]
        revision = reviser.revise(passage.place, [item.text for item in movable], fixed, old)
        if revision != Revision(draft=old):
            for item in (*ours, *drafts, *(movable if revision.reorders else ())):
                _replace(lines, item, "")
            added = "".join(f"\\{name} {value}{end}" for name, value in _fields(revision, marker) if value)
            empty = next((item for item in passage.fields if item.marker == marker and not item.text), None)
            if added and empty:  # left by a template
                _replace(lines, empty, added)
            else:
                others = [item for item in marks if item not in ours]
                lines[max(item.last_line for item in (*glosses, *others)) - 1] += added
    path.write_bytes(text.encoded("".join(lines).removesuffix(end * is_open)))


def _replace(lines: list[str], item: Field, text: str) -> None:
    """Put a text in a field's place, and leave every line with its number."""
    lines[item.line - 1 : item.last_line] = [text, *[""] * (item.last_line - item.line)]


def _fields(revision: Revision, marker: str) -> list[tuple[str, str]]:
    text, mark = revision.draft or ("", "")
    return [
        (marker, revision.accepted),
        (marker, text),
        (DRAFT_MARKER, text and (mark or " ")),
        ("nt", revision.remark),
    ]
