"""Asks a translator about each sense, and keeps its answers in a table of evidence."""
