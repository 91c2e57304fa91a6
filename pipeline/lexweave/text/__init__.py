"""Spellings, language codes and parts of speech."""
