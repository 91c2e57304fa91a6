"""Decides what a copy says in the new language under one sense, whatever the file's format."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lexweave.dictionary.notes import split_items
from lexweave.formats.drafts import Marked, marked
from lexweave.text.spelling import normalise

MOST_DRAFTED = 3  # words for one sense
SLIGHT_CHANGE = 0.05  # of a confidence. Any edit of a source makes many such, which would bury the real changes


@dataclass
class Glosses:
    """What the entries say of one sense. The words are in the dictionary's order."""

    accepted: list[str] = field(default_factory=list)
    usual: str = ""
    proposed: dict[str, str] = field(default_factory=dict)  # each with its confidence
    rejected: set[str] = field(default_factory=set)
    of_headword: set[str] = field(default_factory=set)  # all such words, in any of the headword's senses


class Revision(NamedTuple):
    """What takes the place of a sense's draft and its mark. The user's own glosses stay, unless it `reorders` them."""

    accepted: str = ""  # to be written without a mark
    draft: Marked | None = None
    remark: str = ""  # a person's text from the old draft, which no new mark can hold
    reorders: bool = False  # `accepted` has the movable glosses too, and takes their place


class Reviser:
    """Revises senses by their places, and counts them for the user."""

    def __init__(self, glosses: Mapping[str, Glosses]) -> None:
        self.glosses = glosses
        self.counts: Counter[str] = Counter()  # of the senses that are "drafted" and "checked"
        self.disputed: list[str] = []  # the user's own glosses that a verdict rejects
        self.joining: list[str] = []  # the accepted words that are added beside the user's own glosses

    def revise(self, place: str, movable: Sequence[str], fixed: Sequence[str], old: Marked | None) -> Revision:
        """Return a sense's revision, given the user's texts in the new language and the `old` draft with its mark.

        The `movable` texts are plain glosses, which stand where lexweave would write an accepted word.
        """
        glosses, own, remarks = self.glosses[place], [*movable, *fixed], [old.remark] if old else []
        written = {word for text in own for separators in (";", ";,") for word in _words(text, separators)}
        written |= {normalise(word) for text in own for word in text.split(";")}  # after a bracket that is not closed
        written |= {word.replace("_", " ") for word in written}
        self.disputed += sorted(written & glosses.rejected)
        accepted = "; ".join(word for word in glosses.accepted if not written.issuperset(_words(word, ";")))
        self.joining += _words(accepted, ";") if own else ()
        # Without a checksum, a word that lexweave would not have proposed may be somebody's correction.
        unsure = _words(old.text, ";") if old and not old.checksum and old.text not in own else []
        foreign = [word for word in unsure if word not in glosses.of_headword]
        if own or accepted:
            self.counts["checked"] += 1
            remarks += [f"earlier draft: {word}" for word in foreign if word not in written]
            words = [word for text in (*movable, accepted) for word in _words(text, ";")]
            if glosses.usual in words[1:] and glosses.usual != words[0]:
                words.sort(key=lambda word: word != glosses.usual)
                return Revision(_joined(words), None, _joined(remarks), reorders=True)
            return Revision(accepted, None, _joined(remarks))
        if old and foreign:
            draft = old._replace(text=_joined([word for word in unsure if word not in glosses.rejected]))
        elif words := list(glosses.proposed)[:MOST_DRAFTED]:
            draft = marked(_joined(words), glosses.proposed[words[0]])
            draft = draft._replace(mark=_joined([draft.mark, *remarks]))
            if old and old.checksum and old.text == draft.text and _is_near(old.confidence, draft.confidence):
                draft = old
        else:
            return Revision(remark=_joined(remarks))
        self.counts["drafted"] += 1
        return Revision(draft=draft)


def _is_near(old: str, new: str) -> bool:
    return abs(float(old) - float(new)) < SLIGHT_CHANGE if old and new else old == new


def _words(text: str, separators: str) -> list[str]:
    return [word for item in split_items(text, separators) if (word := normalise(item))]


def _joined(texts: Sequence[str]) -> str:
    return "; ".join(filter(None, texts))


def lines_in(text: str) -> list[str]:
    """Return the lines with their ends, numbered as the readers number them."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
