"""Finds, for an item of a gloss, a word that other dictionaries list."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from lexweave.dictionary.notes import is_infinitive
from lexweave.glosses.items import is_negation
from lexweave.text.folding import folded
from lexweave.text.frequencies import wordfreq_code
from lexweave.text.lemmas import lemmatiser
from lexweave.text.pos import word_class

MARKERS = 30  # so many of a language's commonest words say next to nothing: "to", "a", "sich"
LIGHT_WORDS = 100  # and so many say little: "get", "up"
OPENER_SHARE = 0.05  # of a dictionary's items: a word that opens so many is a habit of its author's
CAPITAL_SHARE = 0.85  # and so are capitals, on this many
MAX_PHRASE = 6  # words; a longer item is an explanation
COMMON_WORDS = 5000
ENDINGS = 4  # how many inflectional endings are learnt
MIN_INFLECTED = 5  # and from how many words each, at least

# How much of an item's meaning a word has.
WHOLE = 1.0
MOST = 0.5  # "afraid" for "be afraid", "shoe" for "shoes", "fish" for "a kind of fish"
HEAD = 0.2  # "fox" for "white fox"

NAME = "properNoun"
_CLOSED_CLASSES = frozenset({"determiner", "pronoun", "adposition", "particle"})
_ABBREVIATION = re.compile(r"(\w\.)+\w|\w{1,4}\.|sth|sb|qqn|qch")  # s.o., jdn.
_ELISION = re.compile(r"(?<=^\w['’])(?=\w)")  # s'asseoir, l'eau

# No list of stop words tells these from the words that may be dropped. Other languages' are found by translating them.
NEGATIONS = {
    "eng": "not no non never without cannot dont didnt doesnt nor neither lack lacking",
    "spa": "no sin nunca ni",
    "por": "não sem nunca nem",
    "fra": "ne n' pas non sans jamais",
    "ita": "non senza mai",
    "deu": "nicht kein keine keinen ohne nie",
    "nld": "niet geen zonder nooit",
    "rus": "не без нет",
    "ind": "tidak tak bukan tanpa belum jangan",
}
KINDS = {
    "eng": "kind type sort species variety k.o k.o. sp sp.",
    "spa": "especie esp. tipo clase variedad",
    "por": "espécie tipo variedade",
    "fra": "espèce sorte type genre variété",
    "deu": "art sorte",
    "ind": "sejenis jenis semacam",
}


class Match(NamedTuple):
    word: str
    weight: float
    pos: str = ""  # what the item's form shows it to be


def commonest_words(code: str, count: int) -> list[str]:
    """Return a language's commonest words, or none if wordfreq lacks it."""
    import wordfreq  # takes 0.15 s, and most runs have no glosses

    tag = wordfreq_code(code)
    return wordfreq.top_n_list(tag, count, "small") if tag else []


def _is_same(item: str, headword: str) -> bool:
    """Say whether a capitalised item only repeats its headword, as the gloss of a name does."""
    return headword[:1].isupper() and folded(item) == folded(headword)


def _english_class(item: str) -> str:
    """Return the word class that an English item shows, as in "to bear" and "a fly", or ""."""
    text = item[:1].lower() + item[1:]
    return "verb" if is_infinitive(text) else "noun" if re.fullmatch(r"(an?|the) \S+", text) else ""


class GlossLanguage:
    """A language as one dictionary writes its glosses in it."""

    def __init__(
        self, code: str, known: Mapping[str, set[str]], items: Sequence[str], negations: set[str], kinds: set[str]
    ) -> None:
        """Take the word classes of the language's `known` words, from other dictionaries, and this one's `items`."""
        self._code, self._known, self._items, self._negations, self._kinds = code, known, items, negations, kinds
        openers = Counter(item.lower().partition(" ")[0] for item in items if " " in item)
        self._openers = {word for word, count in openers.items() if count >= max(2, OPENER_SHARE * len(items))}
        self._capitalises = sum(item[0].isupper() for item in items) > CAPITAL_SHARE * len(items)

    def match(self, item: str, pos: str, headword: str = "") -> Match | None:
        """Return the listed word that is nearest to an item which glosses a headword of this part of speech."""
        if item.istitle() and not self._capitalises and _is_same(item, headword) and not self._listed(item, NAME):
            return Match(item, WHOLE, NAME)
        if word := self._listed(item, pos):
            return Match(word, WHOLE)
        if not pos and self._code == "eng" and (shown := _english_class(item)):
            return found._replace(pos=shown) if (found := self.match(item, shown)) else None
        words = [part for word in item.split() for part in _ELISION.split(word)]
        if len(words) > MAX_PHRASE:
            return None
        return self._trimmed(words, pos) or self._core(words, pos)

    def _trimmed(self, words: list[str], pos: str) -> Match | None:
        """Return the longest listed stretch that has only light words round it."""
        light = [self._is_light(word.lower(), LIGHT_WORDS) for word in words]
        spans = [(start, stop) for start in range(len(words)) for stop in range(start + 1, len(words) + 1)]
        # Of two light words, such as "to go", the marker is the commoner.
        for start, stop in sorted(spans, key=lambda span: (span[0] - span[1], -self._rank(words[span[0]].lower()))):
            text = " ".join(words[start:stop])
            if not all(light[:start] + light[stop:]) or is_negation(text, self._negations):
                continue
            if word := self._listed(text, pos):
                bare = all(self._is_light(other.lower(), MARKERS) for other in words[:start]) and stop == len(words)
                return Match(word, WHOLE if bare and self._fits(word, pos) else MOST)
        return None

    def _core(self, words: list[str], pos: str) -> Match | None:
        """Return the dictionary form of the only word that counts, or else the head of a pair of words."""
        if any(is_negation(part, self._negations) for word in words for part in word.split("-")):
            return None
        content = [w for w in words if not self._is_light(w.lower(), LIGHT_WORDS) and w.lower() not in self._kinds]
        if word := self._listed(" ".join(content), pos):
            return Match(word, MOST)
        fitting = [word for text in content if (word := self._lemma(text, pos))] if len(content) <= 2 else []
        if len(content) == 1 and fitting:
            return Match(fitting[0], MOST)
        return Match(fitting[0], HEAD) if len(fitting) == 1 and pos else None

    def _listed(self, text: str, pos: str = "") -> str | None:
        """Return the text as other dictionaries spell it."""
        forms = [text]
        if pos != NAME:
            forms.insert(0 if self._capitalises else 1, text.lower())
        forms += [text.replace("-", ""), text.replace("-", " "), text.replace(" ", "-")]
        listed = [form for form in forms if form in self._known]
        return min(listed, key=lambda form: not self._fits(form, pos), default=None)

    def _lemma(self, text: str, pos: str) -> str | None:
        word = self._listed(text, pos) or next(filter(None, (self._listed(s, pos) for s in self._stems(text))), None)
        return word if word and self._fits(word, pos) else None

    def _stems(self, text: str) -> list[str]:
        """Return a form's lemma. Only without a table of those is it guessed, since "butter" is no form of "butt"."""
        if self._lemma_of:
            return list(filter(None, [self._lemma_of(text) or self._lemma_of(text.lower())]))
        return [text.removesuffix(ending) for ending in self._endings if len(text) > len(ending) + 2]

    def _fits(self, word: str, pos: str) -> bool:
        classes = self._known[word] - {""}
        return not pos or not classes or word_class(pos) in classes

    def _is_light(self, word: str, commonest: int) -> bool:
        if is_negation(word, self._negations) or word in self._kinds:
            return False
        classes = self._known.get(word, set())
        closed = bool(classes & _CLOSED_CLASSES) and not classes & {"noun", "verb", "adjective"}
        if word in self._openers or self._rank(word) < commonest or _ABBREVIATION.fullmatch(word):
            return True
        return word.endswith(("'", "’")) or (closed and (commonest > MARKERS or "pronoun" in classes))

    def _rank(self, word: str) -> int:
        return self._frequent.get(word, COMMON_WORDS)

    @cached_property
    def _lemma_of(self) -> Callable[[str], str | None] | None:
        return lemmatiser(self._code)

    @cached_property
    def _frequent(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(commonest_words(self._code, COMMON_WORDS))}

    @cached_property
    def _endings(self) -> list[str]:
        """Return the endings that most often turn a listed word into one that is not, in text and in these glosses."""
        return sorted({*self._endings_of(self._frequent), *self._endings_of(self._items)}, key=lambda e: (len(e), e))

    def _endings_of(self, words: Iterable[str]) -> list[str]:
        inflected = sorted({word for word in words if " " not in word and not self._listed(word)})
        counts = Counter(w[-n:] for w in inflected for n in (1, 2, 3) if len(w) > n + 2 and w[:-n] in self._known)
        return [ending for ending, count in counts.most_common(ENDINGS) if count >= MIN_INFLECTED]
