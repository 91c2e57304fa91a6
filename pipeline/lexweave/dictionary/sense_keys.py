"""The keys by which verdicts name senses. People read and type them in verdicts.tsv.

| key | names |
|---|---|
| `id: 4f0c` | the sense with this identifier in a lexicon |
| `noun: house; home` | a lexicon's sense, by its part of speech and glosses |
| `noun: house (only)` | the same, where another sense has these glosses and more |
| `noun: house #2` | the second of several senses that nothing tells apart |
| `the edge of a river` | the sense that an input defines so |
| `like: rive` | the sense, found by lexweave, that holds this translation |
| `new: of a river` | a sense that a person has made, with this cue |
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from lexweave.text.pos import PARTS_OF_SPEECH

IDENTIFIED, LIKE, NEW = "id: ", "like: ", "new: "
_ONLY = " (only)"
_NUMBERED = re.compile(r" #\d+$")
_REMARK = re.compile(r" ?[(\[][^)\]]*[)\]]?")
MOST_COMPARED = 100  # senses of one headword. Beyond that, their keys match only their own text


def text_key(pos: str, gloss: str) -> str:
    """Return the key of a lexicon's sense, before it is told from its headword's others."""
    return f"{pos}: {gloss}" if pos else gloss


def distinct_keys(keys: Sequence[str], details: Sequence[str | None]) -> list[str]:
    """Return the text keys of one headword's senses, each made unlike the others.

    `details` are the senses' definitions or examples, which serve before a number since they survive reordering.
    """
    if len(keys) == 1:
        return list(keys)
    counts = Counter(map(_parts, keys))
    keys = [
        f"{key}; {more}" if more and counts[_parts(key)] > 1 else key for key, more in zip(keys, details, strict=True)
    ]
    parts = list(map(_parts, keys))
    counts, seen, result = Counter(parts), Counter[object](), []
    for key, own in zip(keys, parts, strict=True):
        seen[own] += 1
        is_within = len(keys) > MOST_COMPARED or any(_has_grown(own, other) for other in counts)
        result.append(f"{key} #{seen[own]}" if counts[own] > 1 else key + _ONLY * is_within)
    return result


def find_sense(key: str, senses: Mapping[str, str]) -> str | None:
    """Return today's key for the sense that a verdict named, or None if it is gone.

    `senses` maps the keys of the headword's senses to their text keys, and a defined sense's key to "".
    A lexicon's sense is still the same when it has gained glosses, remarks, an identifier or a part of speech.
    """
    if key in senses:
        return key
    if key.startswith(IDENTIFIED) or _NUMBERED.search(key):
        return None
    wanted = _parts(key.removesuffix(_ONLY))
    same = [own for own, text in senses.items() if wanted in (_parts(own.removesuffix(_ONLY)), _parts(text))]
    grown = [own for own, text in senses.items() if text and _has_grown(wanted, _parts(text))]
    found = same or ([] if key.endswith(_ONLY) else grown)
    return found[0] if len(found) == 1 else None


_Parts = tuple[str, frozenset[str]]


def _parts(key: str) -> _Parts:
    """Return the part of speech and the glosses, without their order, case and punctuation."""
    pos, _, text = key.partition(": ")
    pos, text = (pos, text) if pos in PARTS_OF_SPEECH else ("", key)
    return pos, frozenset(" ".join(re.findall(r"[^\s.!?'’]+", item)) for item in re.split(r"[,;/]", text.casefold()))


def _has_grown(old: _Parts, new: _Parts) -> bool:
    bare = {_REMARK.sub("", gloss).strip() for gloss in new[1]}
    return old != new and old[0] in ("", new[0]) and old[1] <= new[1] | bare
