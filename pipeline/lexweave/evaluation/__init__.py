"""Scores against held-out translations."""
