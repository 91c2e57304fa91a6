"""LIFT, the format of FieldWorks."""

CITATION = "#citation"  # ends a `source_id` whose headword is the entry's citation form, and not its lexical unit
