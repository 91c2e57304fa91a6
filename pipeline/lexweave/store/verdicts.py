"""What the user has ruled on a pair of words."""

from typing import NamedTuple


class Verdict(NamedTuple):
    """Holds in both directions and for every part of speech. Codes are canonical and spellings normalised."""

    source_lang: str
    target_lang: str
    source: str
    target: str
    accepted: bool

    def flipped(self) -> "Verdict":
        return Verdict(self.target_lang, self.source_lang, self.target, self.source, self.accepted)
