"""Adds glosses to a Toolbox lexicon, each after its sense's last gloss."""

from collections.abc import Sequence
from pathlib import Path

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.copies.drafts import Draft, read_text, write_text
from lexweave.formats.toolbox import DRAFT_MARKER, fields_in, find_markers, records
from lexweave.text.languages import language_code


def write_copy(source: Path, options: SourceOptions, drafts: Sequence[Draft], tag: str, path: Path) -> int:
    text = read_text(source, options.encoding)
    lines = text.lines
    fields = list(fields_in(source, enumerate((line.lstrip("\ufeff").rstrip("\r\n") for line in lines), 1)))
    markers, code = find_markers(source, options), language_code(tag)
    own = [
        name for name, language in markers.glosses.items() if language_code(language) == code and name[0] not in "dr"
    ]
    marker = own[0] if own else f"g_{code}"
    glossed = {
        field.line
        for record in records(fields, markers)
        for passage in record
        if any(field.marker == marker and field.text for field in passage.fields)
        for field in passage.fields
    }
    following = dict(
        zip((field.line for field in fields), [*(field.line for field in fields[1:]), len(lines) + 1], strict=True)
    )
    new = {draft.line: draft for draft in drafts if draft.line not in glossed}
    for line, draft in new.items():
        last = max(index for index in range(line - 1, following[line] - 1) if lines[index].strip())
        added = [f"\\{marker} {draft.text}", *([f"\\{DRAFT_MARKER} {draft.status}"] if draft.confidence else [])]
        body = lines[last].rstrip("\r\n")
        lines[last] = text.line_end.join([body, *added]) + lines[last][len(body) :]
    write_text(text._replace(content="".join(lines)), path)
    return len(new)
