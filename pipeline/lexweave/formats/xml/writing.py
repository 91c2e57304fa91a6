"""Text for XML files, in which a user's words always stay text."""

import re
from collections.abc import Iterable
from pathlib import Path

_FORBIDDEN = r"\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_SPECIAL = re.compile(f'[&<>"\t\n\r{_FORBIDDEN}]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


def escape(text: str) -> str:
    """Escape content or an attribute's value. A character that XML cannot hold becomes U+FFFD."""
    return _SPECIAL.sub(_escaped, text)


def _escaped(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0], "\ufffd")


def writable(text: str) -> str:
    """Put U+FFFD for each character that XML cannot hold, in text that needs no other escaping."""
    return re.sub(f"[{_FORBIDDEN}]", "\ufffd", text)


def attributes(values: dict[str, str | None]) -> str:
    """Return those that have a value, each after a space."""
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value)


def comment(lines: Iterable[str]) -> str:
    """Return a comment that no text can end early."""
    text = "".join(f"  {' '.join(line.split())}\n" for line in lines)
    return "<!--\n" + writable(re.sub("-(?=-)", "- ", text)) + "-->"


def write_xml(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        stream.writelines(f"{line}\n" for line in lines)
