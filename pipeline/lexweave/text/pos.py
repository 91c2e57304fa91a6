"""Parts of speech, under their LexInfo names."""

import re
import unicodedata
from collections.abc import Mapping

from lexweave.errors import LexweaveError
from lexweave.text.spelling import normalise

# Each LexInfo name with its spellings in Apertium, FreeDict, FLEx, Universal Dependencies, Wiktextract and the
# languages in which field dictionaries are most often kept. Case, spaces and punctuation do not count.
_SPELLINGS = {
    "noun": "n nn nm nf nmf npl s sm sf sb subst substantive commonnoun countablenoun nom nomcommun substantif "
    "sustantivo substantivo substantiv sostantivo nomina сущ",
    "properNoun": "np pn propn nprop npr prop name propername nompropre nombrepropio eigenname",
    "verb": "v vb vt vi vr vtr vintr vti vblex vbser vbhaver vbdo vbavea vaux aux auxiliary cop copula phrv "
    "mainverb verbe verbo verba гл глаг",
    "modal": "vbmod modalverb modalv",
    "adjective": "a aj adj adjectif adjetivo adjektiv aggettivo adjnoun adjverb прил",
    "presentParticipleAdjective": "",
    "pastParticipleAdjective": "",
    "adverb": "av adv preadv adverbe adverbio advérbio avverbio нар нареч",
    "preposition": "pr prep préposition preposición preposição präposition предл предлог",
    "postposition": "post postp",
    "adposition": "adp",
    "circumposition": "circumpos",
    "pronoun": "prn pro pron proform pronom pronombre pronome pronomen мест",
    "personalPronoun": "pers perspro",
    "possessivePronoun": "poss posspro",
    "relativePronoun": "rel relpro",
    "interrogativePronoun": "interrogpro interrogativeproform",
    "demonstrativePronoun": "",
    "indefinitePronoun": "indfpro",
    "reciprocalPronoun": "",
    "reflexivePersonalPronoun": "reflexivepronoun",
    "determiner": "det detnt predet dem demonstrative quant quantifier déterminant determinante",
    "article": "art artículo artigo artikel",
    "numeral": "num number cardnum ordnum cardinalnumeral ordinalnumeral numéral числ",
    "conjunction": "conj cnj conn connective conjonction conjunción conjunção konjunktion союз",
    "coordinatingConjunction": "cnjcoo cconj coordconn coordinatingconnective",
    "subordinatingConjunction": "cnjsub cnjadv sconj subordconn subordinatingconnective",
    "interjection": "ij int intj interj excl exclamation interjección interjeição interjektion межд",
    "particle": "part prt ptcl particule partícula partikel",
    "participle": "ptcp",
    "abbreviation": "abbr abbrev",
    "prefix": "pref pfx",
    "suffix": "suff sfx",
    "infix": "",
    "circumfix": "",
    "affix": "interfix",
    "letter": "character",
    "symbol": "sym",
    "punctuation": "punct sent lpar rpar lquest apos guio",
    "comma": "cm",
}
# Formats cut these classes more or less finely, so two tags of one class do not contradict each other.
_CLASSES = {
    "verb": "modal",
    "adjective": "presentParticipleAdjective pastParticipleAdjective",
    "adposition": "preposition postposition circumposition",
    "pronoun": " ".join(name for name in _SPELLINGS if name.endswith("Pronoun")),
    "determiner": "article",
    "conjunction": "coordinatingConjunction subordinatingConjunction",
}
# Labels that say nothing about the part of speech, and so deserve no warning.
_UNINFORMATIVE = frozenset(
    {
        "",
        "x",
        "unknown",
        "other",
        "none",
        "na",
        "phrase",
        "phr",
        "expr",
        "expression",
        "proverb",
        "prepphrase",
        "advphrase",
    }
)
_WORD = re.compile(r"[^\W\d_]+")

PARTS_OF_SPEECH = tuple(_SPELLINGS)
_NAMES = {spelling: name for name, others in _SPELLINGS.items() for spelling in (name.lower(), *others.split())}


def word_class(name: str) -> str:
    """Return the broadest part of speech that includes this one."""
    return next((broad for broad, narrow in _CLASSES.items() if name in narrow.split()), name)


def part_of_speech(text: str, pos_map: Mapping[str, str] | None = None) -> str:
    """Return the LexInfo name for a label, or "" if it names no one part of speech. `pos_map` comes first."""
    return recognise(text, pos_map) or ""


def recognise(text: str, pos_map: Mapping[str, str] | None = None) -> str | None:
    """Return what `part_of_speech` does, but None for a label that the user may want to map."""
    label = normalise(text)
    if pos_map:
        exact = {normalise(key): value for key, value in pos_map.items()}
        folded = {key.casefold(): value for key, value in exact.items()}
        if (chosen := exact.get(label, folded.get(label.casefold()))) is not None:
            return known_part_of_speech(chosen)
    label = re.sub(r"^<?https?://.*[#/]|^lexinfo:", "", unicodedata.normalize("NFKC", label)).lower()
    words = _WORD.findall(label)
    joined = "".join(words)
    if joined in _UNINFORMATIVE:
        return ""
    if joined in _NAMES:
        return _NAMES[joined]
    if re.fullmatch(r"\w+(\.\w+)+|(<\w+>)+", label):  # Apertium symbols, of which the first is the part of speech
        return _NAMES.get(words[0])
    words = [word for word in words if word != "a" or len(words) < 3]  # the article, in a note such as "in a park"
    named = {_NAMES[word] for word in words if word in _NAMES}  # "transitive verb", but not "adj/adv"
    return named.pop() if len(named) == 1 else None


def known_part_of_speech(text: str) -> str:
    """Return the LexInfo name for a label that the user typed in a setting."""
    name = recognise(text)
    if name is None:
        raise LexweaveError(f"{text!r} is not a part of speech; use one of {', '.join(PARTS_OF_SPEECH)}")
    return name
