"""Finds the drafts in a copy of a LIFT file.

A draft has an annotation, and its sense has a field with the mark. FLEx keeps only the field, which it then declares in
the header. So a field that is not declared, beside a gloss without the annotation, is left over from a checked draft.
"""

from collections.abc import Iterable

from lexweave.formats.drafts import Marked
from lexweave.formats.xml.reading import Element, all_text

FIELD = "draft-"  # and the language's tag


def declared_marks(root: Element) -> frozenset[str]:
    """Return the names of the fields of marks that the header declares."""
    names = (field.get("tag") or field.get("name") or "" for field in root.iterfind("header/fields/field"))
    return frozenset(name for name in names if name.startswith(FIELD))


def drafted_languages(entries: Iterable[Element]) -> set[str]:
    """Return the tags of the languages in which a copy has drafts."""
    return {
        tag
        for entry in entries
        for tag in entry.xpath(".//gloss[annotation/@name = 'draft']/@lang", smart_strings=False)
    }


def annotations_of(gloss: Element) -> list[Element]:
    return [note for note in gloss.iterchildren("annotation") if note.get("name") == "draft"]


def fields_of(sense: Element, tag: str) -> list[Element]:
    """Return the sense's fields that hold a mark for the language."""
    return [field for field in sense.iterchildren("field") if (field.get("type") or field.get("name")) == FIELD + tag]


def mark_in(fields: list[Element]) -> str:
    return "; ".join(all_text(text) for field in fields for text in field.iter("text"))


def is_draft(gloss: Element, text: str, declared: frozenset[str]) -> bool:
    """Say whether a gloss with this text is a draft that nobody has checked or corrected."""
    tag = gloss.get("lang", "")
    mark = mark_in(fields_of(gloss.getparent(), tag))
    has_mark = annotations_of(gloss) or (mark.strip() and FIELD + tag in declared)
    return bool(has_mark) and Marked(text, mark).is_draft
