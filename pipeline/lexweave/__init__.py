"""Infer new bilingual dictionaries from existing ones."""
