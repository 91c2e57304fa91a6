"""Takes a gloss apart by its punctuation, which is much the same in every language."""

import re
from collections.abc import Container

_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>|（[^（）]*）")
_STRONG = re.compile(r"[;；؛|]|(?:^|\s)\d{1,2}[.)]\s|\s/\s")
_WEAK = re.compile(r"[,，、،]")
_ALTERNATIVE = re.compile(r"/\S*")
_JOINER = re.compile(r"_|(?<=\w\w)\.(?=\w\w)")  # go.up and go_up, but not k.o.
_PUNCTUATION = ' .:!?¡¿。…"“”„«»‘*=~-–—()[]'

# The commonest of the Leipzig Glossing Rules' labels. Dictionaries list many of them as acronyms.
_LEIPZIG = (
    "ABL ABS ACC ADJ ADV ALL APPL ART AUX BEN CAUS CLF COM COMP COND CONJ COP DAT DEF DEM DET DIM DU ERG EXCL FOC FUT "
    "GEN IMP INCL IND INF INS IPFV IRR LOC NEG NMLZ NOM OBJ OBL PASS PAST PFV PL POSS PRF PROG PRS PST PTCP REFL REL "
    "SBJ SG TOP TR VOC"
)
_LABELS = frozenset(_LEIPZIG.split())
_PERSON = re.compile(r"[123](sg?|pl?|du?)(incl?|excl?|[ie]|[mfn])?|[123](?-i:[A-Z]+)", re.IGNORECASE)
_CAPITALS = re.compile(r"[A-Z]{2,6}")
_MORPHEME_BREAK = re.compile(r"[.:=>_-]")
LABEL_MARKS = "$#@%^§"  # with which some lexicons start a grammatical label
_NEGATING_LABEL = re.compile(r"(?i)neg(at\w+)?\.?|proh(ib)?\.?|(?-i:[A-Z0-9]+NEG)|\w+n['’]t")


def is_negation(word: str, negations: Container[str] = ()) -> bool:
    """Say whether a word or a label turns what it stands with into its opposite. `negations` are its language's."""
    return word.lower() in negations or bool(_NEGATING_LABEL.fullmatch(word.lstrip(LABEL_MARKS)))


def remarks_in(gloss: str) -> list[str]:
    """Return what a gloss says in brackets."""
    return [remark[1:-1] for remark in _REMARK.findall(gloss)]


def gloss_items(
    gloss: str, known: Container[str], commas_separate: bool = True, negations: Container[str] = ()
) -> list[str]:
    """Return the translations that a gloss lists, without remarks and grammatical labels.

    What is `known` stays whole. A negation is never dropped, be it a label or a remark, nor is the "to" of "(to) go".
    """

    def if_needed(remark: re.Match[str]) -> str:
        words = remark[0][1:-1].split()
        negates = 0 < len(words) <= 2 and is_negation(words[-1], negations)
        return f" {' '.join(words)} " if negates or (words == ["to"] and not remark.start()) else ""

    if gloss in known and not _is_label(gloss, known):
        return [gloss]
    bare = _REMARK.sub(if_needed, _REMARK.sub(if_needed, gloss))
    items: list[str] = []
    for part in _STRONG.split(bare if bare.strip(_PUNCTUATION) else gloss):
        part = " ".join(part.split())
        lead, colon, rest = part.partition(": ")
        if colon and part not in known:  # "1SG: first person" explains a label, and "of animals: flee" has a remark
            part = rest if _without_labels(lead, known) else ""
        whole = not commas_separate or part.strip(_PUNCTUATION) in known
        pieces = [piece.strip() for piece in ([part] if whole else _WEAK.split(part))]
        if [is_negation(piece, negations) for piece in pieces] == [False, True] and " " not in pieces[0]:
            pieces = [" ".join(pieces[::-1])]  # "good, not", as an index has it
        for item in pieces:
            items += (_plain(one, known) for one in _alternatives(item, known, negations))
    return list(dict.fromkeys(filter(None, items)))


def _alternatives(item: str, known: Container[str], negations: Container[str]) -> list[str]:
    """Return both words of "house/home", but only the first of "he/she goes", "duro/-a" and "not see/know"."""
    if "/" not in item or item in known:
        return [item]
    first, *others = item.split("/")
    is_negated = any(is_negation(word, negations) for word in re.split(r"[ .-]", first.strip())[:-1])
    if is_negated or (" " in item and not all(part in known for part in others)):
        return [_ALTERNATIVE.sub("", item)]
    return [first, *(other for other in others if len(other) > 2 and not other.startswith("-"))]


def _plain(item: str, known: Container[str]) -> str:
    if item in known and not _is_label(item, known):
        return item
    return " ".join(_JOINER.sub(" ", _without_labels(item, known)).split()).strip(_PUNCTUATION)


def _without_labels(item: str, known: Container[str]) -> str:
    """Return "go" for "go.PST", "NEG go" for "NEG-go", and nothing for "3SG.POSS" or "NEG"."""
    words, negated = [], False
    for word in item.split():
        parts = list(filter(None, _MORPHEME_BREAK.split(word)))
        if not any(_is_label(part, known) for part in parts):
            words.append(word)
            continue
        negated |= any(_is_label(part, known) and is_negation(part) for part in parts)
        if not _PERSON.fullmatch(parts[0]) and parts[0][0] not in LABEL_MARKS:
            words += (part for part in parts if not _is_label(part, known) and not part.isdigit())
    return " ".join(["NEG"] * (negated and bool(words)) + words)


def _is_label(text: str, known: Container[str]) -> bool:
    if text in _LABELS or _PERSON.fullmatch(text) or (text[1:] and text[0] in LABEL_MARKS and text not in known):
        return True
    return bool(_CAPITALS.fullmatch(text)) and text not in known
