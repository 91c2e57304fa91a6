"""Makes a copy of a maintainer's bidix with new entries in it. What the maintainer's entries translate stays so."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lexweave.dictionary.model import Credit
from lexweave.formats.apertium.agreement import WAYS, lookup_of, rules_between
from lexweave.formats.apertium.candidates import Candidate, Side
from lexweave.formats.apertium.defaults import Entry, entries_of
from lexweave.formats.apertium.existing import Bidix, Draft, Unit, starts_with
from lexweave.formats.apertium.habits import Habits, Wording
from lexweave.formats.apertium.layout import Layout
from lexweave.formats.apertium.markup import AUTHOR, entry_markup, restricted, symbol_declaration, symbols_used
from lexweave.formats.apertium.monodix import Monodix
from lexweave.formats.apertium.strings import Rule, Tags, key_of, spelling_of
from lexweave.formats.imprint import credit_lines
from lexweave.formats.xml.writing import comment

_OPPOSITE = (0, 2, 1, 3)  # of each set of directions
_CAPITALISED_SHARE = 0.1  # of a part of speech's pairs that gain a capital, as German nouns do, for that to be usual

# Why a word gets no entry.
RESTRICTED = "restricted in the bidix"
TRANSLATED = "in the bidix with other tags"
NOT_GENERATED = "would not generate"
CAPITALS = "capitals"


@dataclass(frozen=True, eq=False)
class Addition:
    """Holds a new pair as it will be written. Its `entry` is in the file's order of the languages."""

    entry: Entry
    wording: Wording
    words: tuple[Side, Side]  # in the inferred pair's order
    replaces: bool  # it takes over a word from an entry that a verdict has removed

    @property
    def source(self) -> Unit:
        return _words(self.words)[0]

    def translates(self, unit: Unit, side: int) -> bool:
        """Tell whether it translates this analysis from the file's `side`. One without tags is only a spelling."""
        (lemma, tags), own = unit, self.entry.candidate.sides[side].lemma
        if not self.entry.directions & WAYS[side]:
            return False
        if not tags:
            return key_of(own) == key_of(lemma)
        return own == lemma and starts_with(tags, lookup_of(self.wording.rules, side))


class Merge:
    """Finds the entries that a bidix can take. The caller chooses among them.

    The file's entries stay, apart from lexweave's own unsigned ones that a verdict contradicts.
    """

    def __init__(
        self,
        original: Path,
        flipped: bool,
        candidates: Sequence[Candidate],
        monodixes: Sequence[Monodix | None],
        rejected: Collection[tuple[str, str]],
        any_capitals: bool,
    ) -> None:
        """Read `original`, which has the candidates' right words on its left if `flipped`.

        `any_capitals` lets in the words whose capitals transfer rules may spoil, because a trial will show which do.
        """
        self.side, self._step = int(flipped), -1 if flipped else 1  # `side` is the file's, of the first language
        self.original, self.bidix, self._layout = original, Bidix(original), Layout(original)
        self._habits = Habits(self.bidix, monodixes[:: self._step])
        listed = [((left, first), (right, second)) for left, right, first, second in self.bidix.listings]
        self._capitalised = _capitalised([*listed, *(_words(pair.sides[:: self._step]) for pair in candidates)])
        self._any_capitals = any_capitals
        self.obstacles: dict[Unit, tuple[str, str]] = {}  # why a source word may get no entry, and its translation
        self.removed = self._overruled(candidates, {pair[:: self._step] for pair in rejected})
        if self.removed:
            with TemporaryDirectory() as folder:
                rest = Path(folder, "bidix.dix")
                rest.write_bytes(self._layout.without({draft.number for draft in self.removed}))
                self.bidix, self._layout = Bidix(rest), Layout(rest)
        self.additions = self._additions(candidates)

    def text(self, additions: Iterable[Addition], credits: Sequence[Credit] = ()) -> bytes:
        """Return the file with these additions."""
        variants = ("v", "v") if {name for name, _ in self.bidix.variants} == {"v"} else ("vl", "vr")
        symbols, section = set(), []
        for addition in additions:
            entry = addition.entry
            lines = restricted(addition.wording.lines, entry.directions)
            symbols |= symbols_used(entry, lines)
            section += [entry_markup(entry, line, self._layout.gaps, variants) for line in lines]
        heading = comment([f"Added by {AUTHOR}.", *credit_lines(credits)]).splitlines() if section else []
        return self._layout.with_lines(
            list(map(symbol_declaration, sorted(symbols - self.bidix.symbols))), heading + section
        )

    def _overruled(self, candidates: Sequence[Candidate], rejected: Collection[tuple[str, ...]]) -> list[Draft]:
        """Return the drafts that are rejected or stand in an accepted default's way, and those that must move up."""
        if not self.bidix.drafts:
            return []
        drafted = {draft.words for draft in self.bidix.drafts}
        served = {word for draft in self.bidix.drafts for word in _served(draft)}
        settled = {(word, draft.words) for draft in self.bidix.drafts for word in _served(draft)}
        claims: dict[tuple[int, Unit], tuple[Unit, Unit]] = {}  # the accepted defaults that the file lacks
        for candidate in (each for each in candidates if each.accepted and each.directions):
            sides = candidate.sides[:: self._step]
            if (words := _words(sides)) in drafted or not self.bidix.lists(*sides):
                ways = self._in_file_order((candidate.directions or 0) & self._generating(candidate))
                for side, word in enumerate(words):
                    is_open = (side, word) in served or not self.bidix.translated([sides[side]], side)[0]
                    if ways & WAYS[side] and is_open and ((side, word), words) not in settled:
                        claims[side, word] = words
        overruled = {
            draft
            for draft in self.bidix.drafts
            if tuple(key_of(lemma) for lemma, _ in draft.words) in rejected
            or claims.keys() & _served(draft)
            or draft.words in claims.values()
        }
        freed = {word for draft in overruled for word in _served(draft)}
        offered = {_words(candidate.sides[:: self._step]) for candidate in candidates}
        return [
            draft
            for draft in self.bidix.drafts
            if draft in overruled or (draft.words in offered and not freed.isdisjoint(enumerate(draft.words)))
        ]

    def _additions(self, candidates: Sequence[Candidate]) -> list[Addition]:
        new = []
        for candidate in candidates:
            if self.bidix.lists(*candidate.sides[:: self._step]):
                self._hinder(candidate, RESTRICTED)
            else:  # a word that the bidix has in another part of speech is given no default, yet needs one
                has = [self.bidix.has(word.lemma, side ^ self.side) for side, word in enumerate(candidate.sides)]
                new.append(candidate._replace(reserve=candidate.reserve | has[0] * WAYS[0] | has[1] * WAYS[1]))
        taken = [self.bidix.translated([pair.sides[side] for pair in new], side ^ self.side) for side in (0, 1)]
        for place, candidate in enumerate(new):
            ways = 0 if taken[0][place] and taken[1][place] else self._generating(candidate)
            if taken[0][place]:
                self.obstacles.setdefault(_words(candidate.sides)[0], (TRANSLATED, ""))
            elif not ways & WAYS[0]:
                self._hinder(candidate, NOT_GENERATED)
            for side in (0, 1):
                taken[side][place] |= not ways & WAYS[side]
        freed = {word for draft in self.removed for word in _served(draft)}
        additions = []
        for entry in entries_of(new, taken):
            words, entry = entry.candidate.sides, self._turned(entry)
            safe = entry.directions and self._keeping_capitals(entry)
            if entry.directions & ~safe & WAYS[self.side]:
                self.obstacles[_words(words)[0]] = CAPITALS, words[1].spelling
            wording, ways = self._habits.wording(entry._replace(directions=safe)) if safe else (None, 0)
            if wording and ways:
                own = _words(entry.candidate.sides)
                replaces = any(ways & WAYS[side] and (side, own[side]) in freed for side in (0, 1))
                additions.append(Addition(entry._replace(directions=ways), wording, words, replaces))
                if ways & WAYS[self.side]:
                    self.obstacles.pop(additions[-1].source, None)
        return additions

    def _hinder(self, candidate: Candidate, reason: str) -> None:
        self.obstacles.setdefault(_words(candidate.sides)[0], (reason, candidate.sides[1].spelling))

    def _generating(self, candidate: Candidate) -> int:
        """Return the directions in which the file's habits can write the pair so that it generates."""
        left, right = (side.inflection for side in candidate.sides)
        entry = self._turned(Entry(candidate, 0, rules_between(left, right, (left.analysed, right.analysed)), True))
        return self._in_file_order(sum(self._habits.wording(entry._replace(directions=way))[1] for way in WAYS))

    def _keeping_capitals(self, entry: Entry) -> int:
        """Return the entry's directions in which the translation is still a word once it has the source's capitals.

        Most transfer rules know only `aa`, `Aa` and `AA`. They make `Bbc` of `BBC`, and `New york` of `New York`.
        """
        ways = entry.directions
        for side, way in enumerate(WAYS) if not (self._any_capitals or entry.candidate.accepted) else ():
            source, target = entry.candidate.sides[side], entry.candidate.sides[1 - side]
            inner, gains = spelling_of(target.lemma)[1:], _gains_capital(source.lemma, target.lemma)
            if inner != inner.lower() or (gains and (side, source.tags[:1]) not in self._capitalised):
                ways &= ~way
        return ways

    def _in_file_order(self, directions: int) -> int:
        return _OPPOSITE[directions] if self.side else directions

    def _turned(self, entry: Entry) -> Entry:
        if not self.side:
            return entry
        return entry._replace(
            candidate=entry.candidate._replace(sides=entry.candidate.sides[::-1]),
            directions=_OPPOSITE[entry.directions],
            rules=tuple(Rule(right, left, _OPPOSITE[directions]) for left, right, directions in entry.rules),
        )


def _words(sides: Sequence[Side]) -> tuple[Unit, Unit]:
    return (sides[0].lemma, sides[0].tags[:1]), (sides[1].lemma, sides[1].tags[:1])


def _served(draft: Draft) -> set[tuple[int, Unit]]:
    """Return the words that a draft translates, each with its side."""
    return {(side, word) for side, word in enumerate(draft.words) if draft.directions & WAYS[side]}


def _gains_capital(source: str, target: str) -> bool:
    return target[:1].isupper() and not source[:1].isupper()


def _capitalised(pairs: Sequence[tuple[Unit, Unit]]) -> set[tuple[int, Tags]]:
    """Return the sides and parts of speech whose words are often translated by words with a capital."""
    total, gaining = Counter[tuple[int, Tags]](), Counter[tuple[int, Tags]]()
    for words in pairs:
        for side, (lemma, symbol) in enumerate(words):
            total[side, symbol] += 1
            gaining[side, symbol] += _gains_capital(lemma, words[1 - side][0])
    return {key for key, count in gaining.items() if count >= _CAPITALISED_SHARE * total[key]}
