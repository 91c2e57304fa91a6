"""Translations from outside the dictionaries: their tables, how far to trust them, and what they change."""
