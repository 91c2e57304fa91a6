"""Keeps lexweave's own unsigned entries from coming back as evidence, once they are in a maintainer's bidix."""

from dataclasses import replace

from lexweave.dictionary.model import Reading


def without_drafts(reading: Reading) -> Reading:
    """Return a reading without a bidix's drafts, which are its only entries with a confidence. It may be empty."""
    confidence = reading.entries["confidence"]
    if reading.format != "dix" or confidence.null_count == len(confidence):
        return reading
    return replace(reading, entries=reading.entries.filter(confidence.is_null()))
