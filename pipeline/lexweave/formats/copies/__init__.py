"""Copies of a user's own file with new glosses added, and nothing else changed."""
