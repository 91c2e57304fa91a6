"""Defines Apertium's symbols, in which every format's grammatical tags are kept."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

# Conjunctions and adpositions are left out: Apertium tags only their kinds, so any one symbol would miss the others.
_PARTS_OF_SPEECH = {
    "n": "noun",
    "np": "properNoun",
    "vblex": "verb participle",
    "vbmod": "modal",
    "adj": "adjective presentParticipleAdjective pastParticipleAdjective",
    "adv": "adverb",
    "pr": "preposition circumposition",
    "post": "postposition",
    "prn": "pronoun personalPronoun possessivePronoun interrogativePronoun demonstrativePronoun indefinitePronoun "
    "reciprocalPronoun reflexivePersonalPronoun",
    "rel": "relativePronoun",
    "det": "determiner article",
    "num": "numeral",
    "cnjcoo": "coordinatingConjunction",
    "cnjsub": "subordinatingConjunction",
    "ij": "interjection",
    "part": "particle",
    "abbr": "abbreviation",
    "sym": "symbol",
    "sent": "punctuation",
    "cm": "comma",
    **{name: name for name in ("prefix", "suffix", "infix", "circumfix", "affix", "letter")},
}
POS_SYMBOLS = {name: symbol for symbol, names in _PARTS_OF_SPEECH.items() for name in names.split()}

# Where two symbols stand for the same genders, the first is the one to write.
GENDERS = {
    "m": ("masculine",),
    "f": ("feminine",),
    "nt": ("neuter",),
    "ut": ("common",),
    "mf": ("masculine", "feminine"),
    "mn": ("masculine", "neuter"),
    "fn": ("feminine", "neuter"),
    "un": ("neuter", "common"),
    "mfn": ("masculine", "feminine", "neuter"),
    "ma": ("masculine",),
    "mi": ("masculine",),
    "mp": ("masculine",),
}
NUMBERS = ("sg", "pl", "sp", "du")
# A bidix writes these where the target inflects and the source does not. Transfer rules then choose a value.
UNDETERMINED_GENDER, UNDETERMINED_NUMBER = "GD", "ND"
# The kinds of name that stand in for one where a language lacks it, the closest first.
SIMILAR_KINDS = {
    "top": ("loc",),
    "loc": ("top",),
    "hyd": ("top", "loc"),
    "cog": ("ant",),
    "ant": ("cog",),
    "pat": ("ant",),
    "org": ("al",),
    "al": ("org",),
}
# Below this share of nouns with a gender, a language is taken to have none, and the few that show one to be strays.
GENDERED_SHARE = 0.1

# What a word keeps in every inflection. Other symbols, such as `sg` or `GD`, only served its original partner.
_NOUN_CLASSES = frozenset({*GENDERS, "aa", "nn", "an", "acr", "ant", "cog", "pat", "top", "loc", "hyd", "org", "al"})
_KINDS = frozenset({"tn", "pers", "dem", "ind", "def", "itg", "qnt", "pos", "rel", "ref", "ord", "neg", "pro", "enc"})
_VERB_CLASSES = frozenset({"tv", "iv", "perf", "imperf", "impf", "dual", "ref", "sep"})
_LEXICAL = {
    "n": _NOUN_CLASSES,
    "np": _NOUN_CLASSES,
    "adj": frozenset({"sint", "unsint", "mf", "mfn", "izo", "izl", "itg", "ord", "pos"}),
    "vblex": _VERB_CLASSES,
    "v": _VERB_CLASSES,
}

_GENDER_SYMBOLS = {frozenset(names): symbol for symbol, names in reversed(GENDERS.items())}
_GENDER_SPELLINGS = {
    "masculine": "m mas masc masculin masculino maskulinum male",
    "feminine": "f fem fém féminin femenino feminino femininum female",
    "neuter": "n nt neu neut neutr neutre neutro neutrum",
    "common": "c u ut com comm utr utrum",
}
_GENDER_NAMES = {
    **GENDERS,
    **{spelling: (name,) for name, others in _GENDER_SPELLINGS.items() for spelling in (name, *others.split())},
}
_SENSE_SUFFIX = re.compile(r"(?<=[^\W\d_]):\d+(?=#|$)")
_HOMOGRAPH_MARK = re.compile(r"(?<=[^\W\d_¹²³⁴-⁹]{3})[¹²³⁴-⁹](?=#|$)|(?<=[^\W\d_])¹(?=#|$)")  # but km² is a word


@lru_cache(maxsize=1024)
def gender_symbol(label: str) -> str:
    """Return the symbol for a label such as "masc", "n" or "m/f"; "" if it names no gender."""
    names = (name for word in re.findall(r"\w+", label.lower()) for name in _GENDER_NAMES.get(word, ()))
    return _GENDER_SYMBOLS.get(frozenset(names), "")


@lru_cache(maxsize=1024)
def gender_in_pos(label: str) -> str:
    """Return the gender symbol in a part of speech such as "nm", "n.f." or "masculine noun"."""
    if compact := re.fullmatch(r"[ns][. ]*(mf|m|f|nt)\.?", label.strip().lower()):
        return compact[1]
    return gender_symbol(" ".join(re.findall(r"\w{3,}", label)))


@lru_cache(maxsize=1024)
def gender_in_tags(tags: str | None) -> str:
    return next((symbol for symbol in (tags or "").split(".")[1:] if symbol in GENDERS), "")


def count_lexical(tags: Sequence[str]) -> int:
    """Return how many of the leading tags the word keeps in every inflection, the part of speech among them."""
    lexical = _LEXICAL.get(tags[0], _KINDS)
    return 1 + len(list(takewhile(lexical.__contains__, tags[1:])))


@lru_cache(maxsize=1024)
def split_tags(tags: str | None) -> tuple[str, ...]:
    return tuple(filter(None, (tags or "").split(".")))


def noun_genders(tags: str | None) -> tuple[str, ...]:
    """Return the names of a noun's genders. Other words have none of their own."""
    return GENDERS.get(gender_in_tags(tags), ()) if tags and tags.startswith(("n.", "np.")) else ()


def without_sense_suffix(lemma: str) -> str:
    """Return `groot` for `groot:1`, as it is everywhere but in the rules of one language pair."""
    return _SENSE_SUFFIX.sub("", lemma) if ":" in lemma else lemma


def without_numbering(lemma: str) -> str:
    """Return the lemma without a sense suffix or a homograph's raised number."""
    return lemma if lemma.isalpha() else _HOMOGRAPH_MARK.sub("", without_sense_suffix(lemma))
