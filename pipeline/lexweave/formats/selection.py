"""Which languages a source is about, when its rows do not say, and which of them the user wants."""

import re
from collections.abc import Sequence
from pathlib import Path

from lexweave.formats.streams import plain_name
from lexweave.text.languages import (
    is_major,
    is_tag_in_use,
    language_code,
    language_named,
    language_tag,
    language_tagged,
)

MONOLINGUAL_NAME = re.compile(r"apertium-(\w+)(?:-(\w+))?\.(?:post-\w+|\1|\2)\.(?:meta)?dix.*")
# A region is in capitals or follows an underscore: `pt-BR-en` and `pt_br-en` have no Breton.
_TAG = r"[a-z]{2,3}(?:[-_][A-Za-z][a-z]{3})?(?:-[A-Z]{2}|_[A-Za-z]{2}|[-_]\d{3})?(?:-x-[a-z0-9]{1,8})?"
_TAGGED_PAIR = re.compile(rf"(?<![^\W_])(?=(?P<left>{_TAG})(?:-|_to_|-to-)(?P<right>{_TAG})(?![^\W_]))")
_NOT_LANGUAGES = frozenset({"old", "new", "all", "the", "and", "raw", "cut", "dev", "tmp", "out", "set", "dic", "tab"})


def languages_in_name(path: Path) -> tuple[str, ...]:
    return tuple(map(language_code, tags_in_name(path)))


def tags_in_name(path: Path) -> tuple[str, ...]:
    """Return the pair in a name such as `eng-fra.tsv`, `TransSetEN-ES.csv` or `English to French.xlsx`, if any.

    A copy with new glosses, such as `tet-fra.tet-eng.tsv`, has the pair of its original.
    """
    stem = re.sub(r"^(transset|translationset)", "", plain_name(path).stem, flags=re.IGNORECASE)
    inferred, _, original = stem.partition(".")
    pair = _tags_in(inferred)
    if pair and original:
        own = tags_in_name(Path(f"{original}.tsv"))
        if set(map(language_code, own)) & set(map(language_code, pair)):
            return own
    return _tags_in(stem)


def _tags_in(stem: str) -> tuple[str, ...]:
    for match in _TAGGED_PAIR.finditer(stem):
        sides = match["left"], match["right"]
        if (
            any(len(side) > 3 for side in sides)
            and all(map(is_tag_in_use, sides))
            and _NOT_LANGUAGES.isdisjoint(sides)
            and len(set(map(language_code, sides))) == 2
        ):
            return tuple(map(language_tag, sides))
    found: dict[tuple[str, ...], int] = {}
    for match in re.finditer(r"(?<![^\W_])(?=([^\W\d_]+)([-_–2]|[-_ ]to[-_ ]| - | )([^\W\d_]+)(?![^\W\d_]))", stem):
        left, joint, right = match.groups()
        # A field code needs no registration if the name is nothing but the pair.
        alone = joint == "-" and stem.partition(".")[0] == f"{left}-{right}"
        pair = tuple(code for word in (left, right) if (code := _language(word, alone, names_only=joint == " ")))
        if len(set(pair)) == 2 and (joint == "-" or any(map(is_major, pair))):
            found[pair] = 2 * sum(map(is_major, pair)) + (joint != "_")
    best = [pair for pair, score in found.items() if score == max(found.values())]
    return best[0] if len(best) == 1 else ()


def _language(word: str, alone: bool, names_only: bool) -> str | None:
    if len(word) > 3:
        return language_named(word)
    if names_only or word.lower() in _NOT_LANGUAGES or word == "to":
        return None
    return language_tagged(word) or (word.lower() if alone and len(word) == 3 and word.isascii() else None)


class Wanted:
    """The `languages` setting as a filter: several keep the pairs among them, and one keeps all its pairs."""

    def __init__(self, languages: Sequence[str]) -> None:
        self.languages = frozenset(map(language_code, languages))

    def may_pair(self, language: str) -> bool:
        return len(self.languages) < 2 or language_code(language) in self.languages

    def pair(self, source: str, target: str) -> bool:
        codes = {language_code(source), language_code(target)}
        return len(self.languages & codes) >= min(len(self.languages), len(codes))

    def advice(self) -> str:
        return f"check that it has {', '.join(sorted(self.languages))} (--languages)" if self.languages else ""
