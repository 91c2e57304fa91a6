"""The lines in which Anki and PyGlossary describe the table that follows them."""

import re
from dataclasses import replace
from typing import NamedTuple

from lexweave.dictionary.model import SourceOptions

_ANKI = re.compile(r"#(separator|html|tags|deck|notetype|columns|if matches|(?:tags|deck|notetype|guid) column):(.*)\n")
PYGLOSSARY_KEY = r"#(?:name|sourceLang|targetLang|author|description|copyright|website)"
_PYGLOSSARY = re.compile(r'[\s,;"]*#(\w+) *"?[,;\t] *(?:"((?:[^"]|"")*+)"|([^"\n]*?))(?:[,;\t](?:"")?)*\n')
# In another case, `#Name` alone may well head a column of an ordinary table.
_PYGLOSSARY_START = re.compile(rf'"?{PYGLOSSARY_KEY}\b|(?i:(?:"?#.*\n){{0,20}}"?#(?:source|target)Lang\b)')
_DELIMITERS = {"pipe": "|", "colon": ":"}


class Preamble(NamedTuple):
    text: str  # with those lines blank
    options: SourceOptions  # the user's, and then the file's
    program: str  # "anki", "pyglossary" or ""


def read_preamble(text: str, options: SourceOptions) -> Preamble:
    """Return the start of a file without such lines, and the options that they state."""
    pattern, said, end = _PYGLOSSARY if _PYGLOSSARY_START.match(text) else _ANKI, {}, 0
    while line := pattern.match(text, end):
        key, value = (group for group in line.groups() if group is not None)
        said[key.lower()], end = value.strip(), line.end()
    if not said or options.format == "tiad":
        return Preamble(text, options, "")
    text = "\n" * text.count("\n", 0, end) + text[end:]
    if pattern is _PYGLOSSARY:
        stated = tuple(said[key] for key in ("sourcelang", "targetlang") if key in said)
        languages = options.languages or (stated if len(stated) == 2 else ())
        columns = options.columns or ("source", "target")
        return Preamble(text, replace(options, languages=languages, columns=columns), "pyglossary")
    taken = {value for key, value in said.items() if key.endswith(" column")}
    front, back = [number for number in range(1, 7) if str(number) not in taken][:2]
    columns = tuple({front: "source", back: "target"}.get(number, "-") for number in range(1, back + 1))
    separator = said.get("separator", "").lower()
    delimiter = options.delimiter or _DELIMITERS.get(separator, separator)
    return Preamble(text, replace(options, columns=options.columns or columns, delimiter=delimiter), "anki")
