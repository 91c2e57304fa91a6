"""What a translator is asked, and what is made of its answers."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from lexweave.errors import LexweaveError
from lexweave.text.spelling import normalise

LONGEST_ANSWER = 300  # characters; more is no translation of a gloss
MOST_ANSWERS = 5  # for one sense
_CONTROLS = re.compile("\x1b\\[[0-9;]*[a-zA-Z]|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Question(NamedTuple):
    """A sense to translate, or a headword that has no glosses."""

    source: str
    pos: str
    sense: str  # its key, or "" for a whole headword
    text: str  # the gloss, or the headword
    language: str  # of the text
    other_glosses: tuple[tuple[str, str], ...] = ()  # each after its language
    candidates: tuple[str, ...] = ()  # what the dictionaries suggest


class TranslatorError(LexweaveError):
    """The translator failed, or its answers cannot be matched with the questions."""


class Translator(Protocol):
    destination: str  # where the user's text goes, in words
    batch: int  # questions at a time

    def translate(self, questions: Sequence[Question]) -> list[list[str] | None]:
        """Return each question's translations, best first, or None if it should be asked again."""


def plain_answers(texts: Sequence[str], question: Question) -> list[str]:
    """Return the translations in a translator's texts, each on one line, without controls or an added full stop."""
    parts = (normalise(part) for text in texts for part in re.split("[;；؛\n]", text))
    words = (normalise(_CONTROLS.sub("", part)) for part in parts)
    if not question.text.endswith("."):
        words = (word if "." in word[:-1] else word.rstrip(".。 ") for word in words)
    return list(dict.fromkeys(word for word in words if re.search(r"\w", word) and len(word) <= LONGEST_ANSWER))[
        :MOST_ANSWERS
    ]
