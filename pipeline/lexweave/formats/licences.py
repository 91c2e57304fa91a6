"""Works out the licence of a dictionary from those of its sources."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_CREATIVE_COMMONS = {"NC": r"\bnc\b|non ?commercial", "SA": r"\bsa\b|share ?alike", "ND": r"\bnd\b|no ?deriv"}
_FAMILIES = {  # as they are named in lower case, with spaces for hyphens
    "CC0": r"\bcc ?0|public ?domain",
    "CC BY": r"\bcc by\b|commons attribution|creativecommons.org/licenses/by",
    "GPL": r"\bgpl|(?<!lesser )(?<!affero )(?<!library )general public licen",
    "GFDL": r"\bg?fdl|free documentation licen",
    "MIT": r"^mit( licen[cs]e)?$",
}
_LATER = r"later|\d\+"


class Licence(NamedTuple):
    family: str
    version: float = 0  # 0 if none is named
    or_later: bool = False

    @property
    def name(self) -> str:
        if not self.version:
            return self.family
        if self.family.startswith("CC"):
            return f"{self.family} {self.version}"
        return f"{self.family}-{self.version}{'-or-later' * self.or_later}"

    @property
    def url(self) -> str:
        if self.family == "CC0":
            return "https://creativecommons.org/publicdomain/zero/1.0/"
        if self.family.startswith("CC") and self.version:
            return f"https://creativecommons.org/licenses/{self.family[3:].lower()}/{self.version}/"
        return f"https://spdx.org/licenses/{self.name}.html" if self.version or self.family == "MIT" else ""


# What some mixtures allow, though no source has it.
_COMPROMISES = (
    Licence("CC BY-SA", 4.0, True),
    Licence("CC BY-NC", 4.0, True),
    Licence("CC BY-NC-SA", 4.0, True),
    Licence("GPL", 3.0),
)


class Terms(NamedTuple):
    statement: str  # in whole sentences, or "Licence: NAME"
    licence: str = ""  # the one that every source allows, if that can be told
    url: str = ""  # of its text
    forbidden: bool = False  # no licence satisfies the sources


def terms_of(stated: Iterable[str]) -> Terms:
    """Return the terms for a work made from sources that state these licences, with "" for one that states none."""
    choices = {text: _licences_in(text) for text in sorted(set(stated))}
    known = [own for own in choices.values() if own]
    candidates = [*(licence for own in known for licence in own), *_COMPROMISES]
    fitting = [result for result in candidates if all(any(_allows(one, result) for one in own) for own in known)]
    if not fitting:
        names = sorted({own[0].name for own in known})
        problem = "licences do not combine" if len(names) > 1 else "licence allows no changed versions"
        advice = "Keep this dictionary for your own use, or ask their authors."
        return Terms(f"The sources' {problem}: {'; '.join(names)}. {advice}", forbidden=True)
    if choices and len(known) == len(choices):
        return Terms(f"Licence: {fitting[0].name}", fitting[0].name, fitting[0].url)
    if "" in choices or not choices:
        required = f" Those that are stated require {fitting[0].name}." if known else ""
        return Terms(f"The terms of each source apply, and some are not stated.{required}")
    if len(choices) == 1:
        return Terms(f"Licence: {min(choices)}", min(choices))
    return Terms(
        f"The terms of each source apply, and lexweave cannot tell whether they combine: {'; '.join(choices)}."
    )


def _licences_in(text: str) -> list[Licence]:
    """Return the licences among which the text leaves a choice, or none unless all of it is understood."""
    plain = re.sub(r"[\s_-]+", " ", text.lower())
    if re.search("not stated|combine", plain):  # what `terms_of` said of another dictionary's sources
        return []
    licences = []
    for part in re.split(r" or (?!\W*(?:at your option\W*)?(?:any )?later)", plain):
        families = [family for family, pattern in _FAMILIES.items() if re.search(pattern, part)]
        if len(families) != 1 or ";" in part:
            return []
        family, number = families[0], re.search(r"(?<![\d.])[1-4](\.\d)?(?!\d)", part)
        version = float(number[0]) if number and family != "CC0" else 0
        if family == "CC BY":
            family = "-".join([family, *(name for name, sign in _CREATIVE_COMMONS.items() if re.search(sign, part))])
        # A CC licence lets a changed work take a later version. So does a GNU one that names none.
        licences.append(
            Licence(family, version, family.startswith("CC") or not version or bool(re.search(_LATER, part)))
        )
    return licences


def _allows(source: Licence, result: Licence) -> bool:
    """Return whether a work made from a source under the one licence may be published under the other."""
    if source.family in ("CC0", "MIT"):
        return source.family == "CC0" or result.family != "CC0"
    if source.family.endswith("ND"):
        return False
    if result.family == source.family or (source.family in ("CC BY", "CC BY-NC") and source.family in result.family):
        return result.version >= source.version if source.or_later else result == source
    if result.family == "GPL" and source.version == 4:  # earlier versions were never declared compatible
        return source.family == "CC BY" or (source.family == "CC BY-SA" and result == Licence("GPL", 3.0))
    return False
