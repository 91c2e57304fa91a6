"""A lexicon's own senses, each of which is translated from its own glosses and never merged or split."""
