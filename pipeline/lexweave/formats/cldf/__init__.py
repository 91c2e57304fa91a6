"""CLDF datasets: wordlists and dictionaries."""
