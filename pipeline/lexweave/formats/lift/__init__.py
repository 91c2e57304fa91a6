"""LIFT, the format of FieldWorks."""
