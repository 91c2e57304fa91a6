"""Finds the words of a corpus that a bidix cannot translate, and the new entries that would translate them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary import entries
from lexweave.export.corpus import Corpus, is_word, tokens
from lexweave.formats.apertium.analyser import Reading
from lexweave.formats.apertium.existing import Unit
from lexweave.formats.apertium.merge import TRANSLATED, Addition, Merge
from lexweave.formats.apertium.strings import form_of, key_of
from lexweave.text.columns import strings

_SHORTEST_PART = 4  # letters of a compound's part that may call for an entry. Shorter ones match by chance

# Why a word gets no entry, besides the reasons of a merge.
NOT_ANALYSED = "not in the monodix"
NO_TRANSLATION = "no translation"
TARGET_MISSING = "translation not in the monodix"
OTHER_FORMS = "the new entry lacks this form"
BEYOND_TOP = "beyond --top"
FAILED_TRIAL = "failed the trial"
_BY_STATUS = {
    entries.LISTED: "listed, needs --with-listed",
    entries.FILTERED: "filtered out",
    entries.DROPPED: "doubtful",
    entries.REJECTED: "rejected",
}


class Unknown(NamedTuple):
    """Holds a word of the corpus that stays untranslated, in all its forms."""

    word: str
    occurrences: int
    forms: str
    reason: str
    guess: str


class Coverage:
    """Takes a word as known if the bidix translates some analysis of it, as a pair's trimmed analyser does."""

    def __init__(self, corpus: Corpus, merge: Merge) -> None:
        self._corpus, self._merge = corpus, merge
        self._readings = cache(self._find_readings)
        self._by_key: dict[str, list[Addition]] = defaultdict(list)
        for addition in merge.additions:
            self._by_key[key_of(addition.words[0].lemma)].append(addition)
        self._words = {text: [word for word in tokens(text) if is_word(word)] for text in corpus.counts}
        self.total = sum(len(self._words[text]) * count for text, count in corpus.counts.items())
        texts = {*corpus.counts, *(word for words in self._words.values() for word in words)}
        units = {unit for text in texts for reading in self._readings(text) for unit in reading}
        self._translated = merge.bidix.translating(units, merge.side)
        # Each text that is not known as a whole, with the ways in which it is a compound.
        self._splits = {text: self._compounds(text) for text in texts if not self._any(self._readings(text), set())}
        parts = (readings for splits in self._splits.values() for split in splits for _, readings in split)
        part_units = {unit for readings in parts for reading in readings for unit in reading}
        self._translated |= merge.bidix.translating(part_units, merge.side)
        self._untranslated = (units | part_units) - self._translated

    def unknown(self, additions: Sequence[Addition] = ()) -> Counter[str]:
        """Return the words that stay unknown with these additions, with their counts."""
        chosen = set(additions)
        added = {unit for unit in self._untranslated if not chosen.isdisjoint(self._translating(unit))}
        found = Counter[str]()
        for text, count in self._corpus.counts.items():
            for word in self._words[text] if not self._is_known(text, added) else ():
                found[word] += 0 if self._is_known(word, added) else count
        return +found

    def needed(self) -> list[Addition]:
        """Return the additions that make a word known, those with the most occurrences first.

        An ambiguous word goes to the lemma that explains most of the corpus, or to all that explain as much.
        """
        unknown = self.unknown()
        for text, count in self._corpus.counts.items():
            if text in self._splits and len(words := self._words[text]) > 1:
                unknown[text] = count * sum(word in unknown for word in words)
        options = {text: dict.fromkeys(self._options(text), count) for text, count in unknown.items() if count}
        reach, gain = Counter[Addition](), Counter[Addition]()
        for counts in options.values():
            reach.update(counts)
        for counts in options.values():
            most = max(map(reach.__getitem__, counts), default=0)
            gain.update({addition: count for addition, count in counts.items() if reach[addition] == most})
        return sorted(gain, key=lambda addition: (-gain[addition], addition.source))

    def explained(self, unknown: Counter[str], reasons: dict[Unit, tuple[str, str]], rows: pa.Table) -> list[Unknown]:
        """Return the unknown words by lemma, the commonest first, each with the reason why it got no entry.

        `reasons` has one and a translation for some lemmas. The entries table, `rows`, tells of the others.
        """
        lemmas, analyser = {text: self._lemmas(text) for text in unknown}, self._corpus.analyser
        told = self._guesses(rows, [key_of(lemma) for units in lemmas.values() for lemma, _ in units])
        told |= {(key_of(lemma), ()): reason for (lemma, _), reason in reasons.items()} if not analyser else reasons
        found: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        for text, units in lemmas.items():
            known = [unit for unit in (*units, *((key_of(lemma), ()) for lemma, _ in units)) if unit in told]
            word = form_of([*known, *units, (text, ())][0][0])
            reason, guess = told[known[0]] if known else (NO_TRANSLATION, "")
            if analyser and not self._readings(text):
                reason = NOT_ANALYSED
            found[word, reason, guess][text] = unknown[text]
        words = [
            Unknown(word, forms.total(), "; ".join(form for form, _ in forms.most_common()), reason, guess)
            for (word, reason, guess), forms in found.items()
        ]
        return sorted(words, key=lambda word: (-word.occurrences, word.word))

    def _lemmas(self, text: str) -> list[Unit]:
        """Return the lemmas that a word may have, each with its first tag if the monodix gives one."""
        units = [(lemma, tags[:1]) for reading in self._readings(text) for lemma, tags in reading]
        found = {*units} or {(word, ()) for word in self._corpus.listed(text)}
        return sorted(found, key=lambda unit: (unit[0][:1] != text[:1], unit))

    def _options(self, text: str) -> Iterator[Addition]:
        """Yield the additions of which any one makes the word known: as a whole, or failing that as a compound."""
        whole = [each for reading in self._readings(text) for each in self._completing(reading)]
        yield from whole
        for split in self._splits[text] if not whole else ():
            lacking = [(part, readings) for part, readings in split if not self._any(readings, set())]
            # A word with a capital is mostly a name, whose likeness to a compound is chance.
            if len(split) == 2 and len(lacking) == 1 and len(lacking[0][0]) >= _SHORTEST_PART and text.islower():
                yield from (each for reading in lacking[0][1] for each in self._completing(reading))

    def _completing(self, reading: Reading) -> list[Addition]:
        lacking = [unit for unit in reading if unit not in self._translated]
        return self._translating(lacking[0]) if len(lacking) == 1 else []

    def _translating(self, unit: Unit) -> list[Addition]:
        return [each for each in self._by_key.get(key_of(unit[0]), ()) if each.translates(unit, self._merge.side)]

    def _is_known(self, text: str, added: set[Unit]) -> bool:
        return (
            text not in self._splits
            or self._any(self._readings(text), added)
            or any(all(self._any(readings, added) for _, readings in split) for split in self._splits[text])
        )

    def _any(self, readings: list[Reading], added: set[Unit]) -> bool:
        return any(all(unit in self._translated or unit in added for unit in reading) for reading in readings)

    def _find_readings(self, text: str) -> list[Reading]:
        if self._corpus.analyser:
            return self._corpus.analyser.readings(text)
        return [((word, ()),) for word in sorted(self._corpus.listed(text))]

    def _compounds(self, text: str) -> list[tuple[tuple[str, list[Reading]], ...]]:
        return self._corpus.analyser.compounds(text) if self._corpus.analyser and text.isalpha() else []

    def _guesses(self, rows: pa.Table, words: list[str]) -> dict[Unit, tuple[str, str]]:
        """Return each word's first translation that a merge is not offered, after the reason for that."""
        found: dict[Unit, tuple[str, str]] = {}
        if "status" in rows.column_names:
            rows = rows.select(["source", "status", "target"]).filter(pc.is_in(rows["source"], strings(words)))
            for word, status, target in zip(*(column.to_pylist() for column in rows.columns), strict=True):
                if status == entries.LISTED and self._merge.bidix.has(word, self._merge.side):
                    found.setdefault((word, ()), (TRANSLATED, ""))
                elif target:  # one that is kept is for another part of speech
                    found.setdefault((word, ()), (_BY_STATUS.get(status, NO_TRANSLATION), target))
        return found
