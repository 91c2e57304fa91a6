"""Yomitan dictionaries, for the browser extension of that name."""
