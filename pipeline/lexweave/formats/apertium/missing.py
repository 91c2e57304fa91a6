"""Lists the words that a monodix lacks, each with the entry that would likely add it, and the chance of that."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lexweave.formats.apertium.analyser import Analyser
from lexweave.formats.apertium.headwords import Missing
from lexweave.formats.apertium.inflection import Analyses, gender_of, inflection_of
from lexweave.formats.apertium.markup import lemma_markup
from lexweave.formats.apertium.monodix import Headword, Monodix
from lexweave.formats.apertium.strings import GROUP, Tags, form_of, spelling_of
from lexweave.formats.values import confidence_text
from lexweave.formats.xml.writing import attributes

_COLUMNS = ("language", "lemma", "tags", "translations", "confidence", "paradigm", "like", "entry", "chance")
_VOTERS = 200  # of the words that share an ending
_PRIOR = 4  # trials that a broader estimate is worth
_TRIALS = 1000  # words of one kind on which the suggestions are tried

_Kind = tuple[str, bool]  # a key, and whether the word has a blank
_Strength = tuple[int, ...]


def missing_rows(
    missing: Sequence[Missing],
    languages: Sequence[str],
    monodixes: Sequence[Monodix | None],
    paths: Sequence[Path | None],
    counts: Mapping[str, int] | None,
) -> Iterator[Sequence[object]]:
    """Yield a header and a row for each word. They go by the source words' `counts`, by language and by confidence."""
    words = defaultdict(list)
    for candidate, side in sorted(missing, key=lambda word: (word.side, -(word.candidate.confidence or 0))):
        word, partner = candidate.sides[side], candidate.sides[1 - side]
        words[side, word.lemma, word.tags[:1] or partner.tags[:1]].append(candidate)
    sources = {word: {form_of(pair.sides[0].lemma) for pair in pairs} for word, pairs in words.items()}
    count = {word: sum((counts or {}).get(lemma, 0) for lemma in lemmas) for word, lemmas in sources.items()}
    lacking = {word.side for word in missing}
    rhymes = {side: Rhymes(monodixes[side] or {}, path) for side, path in enumerate(paths) if path and side in lacking}
    yield (*_COLUMNS, "count") if counts is not None else _COLUMNS
    for key in sorted(words, key=lambda word: -count[word]):
        (side, lemma, symbol), candidates = key, words[key]
        tags, analyses = candidates[0].sides[side].tags or symbol, candidates[0].sides[1 - side].analyses
        if tags == ("np",):  # of the same kind as its translation
            tags = min((other[:2] for other, _ in analyses if other[0] == "np"), default=tags)
        translations = "; ".join(dict.fromkeys(candidate.sides[1 - side].spelling for candidate in candidates))
        likely = ("",) * 4
        if guess := rhymes[side].guess(lemma.partition(GROUP)[0], tags):
            model = guess.model
            likely = (model.paradigm, model.lemma, _entry(lemma, model), f"{rhymes[side].chance(guess):.2f}")
        row = languages[side], form_of(lemma), ".".join(tags), translations, confidence_text(candidates[0].confidence)
        yield (*row, *likely, *([count[key]] if counts is not None else []))


class Guess(NamedTuple):
    model: Headword
    kind: _Kind
    strength: _Strength  # how well the voters agree, and how long an ending they share, each in a few steps


class Rhymes:
    """Guesses a word's paradigm from the monodix's words that are a stem and a paradigm, and that end like it."""

    def __init__(self, monodix: Monodix, path: Path) -> None:
        self._words: dict[_Kind, list[Headword]] = defaultdict(list)
        keys = cache(_keys)
        for word in sorted((word for words in monodix.values() for word in words), key=lambda word: word.lemma[::-1]):
            for key in keys(word.analyses) if word.paradigm else ():
                self._words[key, " " in word.lemma].append(word)
        self._backwards = {kind: [word.lemma[::-1] for word in words] for kind, words in self._words.items()}
        self._forms, self._record = cache(Analyser(path, words=False).forms), cache(self._try_guesses)

    def guess(self, lemma: str, tags: Tags) -> Guess | None:
        """Return the commonest paradigm among the words that have these tags and share the longest ending."""
        keys = dict.fromkeys(_key(tags[:end]) for end in range(len(tags), 0, -1))
        kinds = ((key, blank) for key in keys for blank in (" " in lemma, False) if (key, blank) in self._words)
        return next(filter(None, (self._vote(lemma, kind) for kind in kinds)), None)

    def chance(self, guess: Guess) -> float:
        """Return how often guesses as strong as this make only real forms, for the monodix's own words of its kind."""
        tried, right = self._record(guess.kind)
        chance = 0.5
        for end in range(3):  # where few guesses were just like this one, the broader estimate counts
            chance = (right[guess.strength[:end]] + _PRIOR * chance) / (tried[guess.strength[:end]] + _PRIOR)
        return min(chance, 0.99)

    def _vote(self, lemma: str, kind: _Kind) -> Guess | None:
        words, backwards = self._words[kind], self._backwards[kind]
        for length in range(len(lemma), -1, -1):
            ending = lemma[::-1][:length]
            start, end = bisect_left(backwards, ending), bisect_left(backwards, ending + "\U0010ffff")
            spread = words[start : end : 1 + (end - start) // _VOTERS]
            if voters := [word for word in spread if lemma.endswith(word.ending) and word.lemma != lemma]:
                paradigm, votes = Counter(word.paradigm for word in voters).most_common(1)[0]
                strength = 5 * (votes + 1) // (len(voters) + 2), min(length, 6) // 2
                return Guess(next(word for word in voters if word.paradigm == paradigm), kind, strength)
        return None

    def _try_guesses(self, kind: _Kind) -> tuple[Counter[_Strength], Counter[_Strength]]:
        """Guess for some of the monodix's words from the others. Return how many were tried and right, by strength."""
        words, tried, right = self._words[kind], Counter[_Strength](), Counter[_Strength]()
        for word in words[:: 1 + len(words) // _TRIALS]:
            if guess := self._vote(word.lemma, kind):
                levels = [guess.strength[:end] for end in range(3)]
                tried.update(levels)
                same = guess.model.paradigm == word.paradigm
                is_name = kind[0].startswith("np")  # names hardly inflect, so their forms would excuse any paradigm
                if same or (
                    not is_name and self._inflected(word.lemma, guess.model) <= self._inflected(word.lemma, word)
                ):
                    right.update(levels)
        return tried, right

    def _inflected(self, lemma: str, model: Headword) -> set[str]:
        return {lemma.removesuffix(model.ending) + ending for ending in self._forms(model.paradigm)}


def _keys(analyses: Analyses) -> set[str]:
    return {_key(cell[:end]) for cell in inflection_of(analyses).generated for end in (1, 2, 3)}


def _key(tags: Tags) -> str:
    """Return the tags that narrow the choice: a name's kind, and a gender."""
    return ".".join((*tags[: 2 if tags[0] == "np" else 1], gender_of(tags)))


def _entry(lemma: str, model: Headword) -> str:
    head, group, tail = lemma.partition(GROUP)
    after = f"<p><l>{lemma_markup(tail)}</l><r>{lemma_markup(group + tail)}</r></p>" if group else ""
    stem, paradigm = lemma_markup(head.removesuffix(model.ending)), attributes({"n": model.paradigm})
    return f"<e{attributes({'lm': spelling_of(lemma)})}><i>{stem}</i><par{paradigm}/>{after}</e>"
