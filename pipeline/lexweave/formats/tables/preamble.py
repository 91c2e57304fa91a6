"""The lines in which Anki and PyGlossary describe the table that follows them."""

import re
from dataclasses import replace
from typing import NamedTuple

from lexweave.dictionary.model import SourceOptions

_ANKI = re.compile(r"#(separator|html|tags|deck|notetype|columns|if matches|(?:tags|deck|notetype|guid) column):(.*)\n")
_TABFILE = re.compile(r"##(\w+)\t(.*)\n")
_DELIMITERS = {"pipe": "|", "colon": ":"}


class Preamble(NamedTuple):
    text: str  # with those lines blank
    options: SourceOptions  # the user's, and then the file's
    program: str  # "anki", "tabfile" or ""


def read_preamble(text: str, options: SourceOptions) -> Preamble:
    """`text` is the start of the file."""
    pattern, said, end = _TABFILE if text.startswith("##") else _ANKI, {}, 0
    while line := pattern.match(text, end):
        said[line[1]], end = line[2].strip(), line.end()
    if not said:
        return Preamble(text, options, "")
    text = "\n" * text.count("\n", 0, end) + text[end:]
    if pattern is _TABFILE:
        stated = tuple(said[key] for key in ("sourceLang", "targetLang") if key in said)
        languages = options.languages or (stated if len(stated) == 2 else ())
        return Preamble(text, replace(options, languages=languages, delimiter="\t"), "tabfile")
    taken = {value for key, value in said.items() if key.endswith(" column")}
    front, back = [number for number in range(1, 7) if str(number) not in taken][:2]
    columns = tuple({front: "source", back: "target"}.get(number, "-") for number in range(1, back + 1))
    separator = said.get("separator", "").lower()
    delimiter = options.delimiter or _DELIMITERS.get(separator, separator)
    return Preamble(text, replace(options, columns=options.columns or columns, delimiter=delimiter), "anki")
