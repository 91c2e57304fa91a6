"""Readers and writers of dictionary files."""
