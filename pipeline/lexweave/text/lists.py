"""Lists in messages."""

from collections.abc import Sequence


def some(items: Sequence[str], most: int, separator: str = ", ") -> str:
    """Return the first few items, and how many are left out."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more
