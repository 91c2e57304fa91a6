"""Lists the words that a monodix lacks, each with the entry that would likely add it."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from lexweave.formats.apertium.headwords import Missing
from lexweave.formats.apertium.inflection import gender_of, inflection_of
from lexweave.formats.apertium.markup import lemma_markup
from lexweave.formats.apertium.monodix import Headword, Monodix
from lexweave.formats.apertium.strings import GROUP, Tags, form_of, spelling_of
from lexweave.formats.values import confidence_text
from lexweave.formats.xml.writing import attributes

_COLUMNS = ("language", "lemma", "tags", "translations", "confidence", "paradigm", "like", "entry")
_VOTERS = 200  # of the words that share an ending

_Kind = tuple[str, bool]  # a key, and whether the word has a blank


def write_missing(
    missing: Sequence[Missing], languages: Sequence[str], monodixes: Sequence[Monodix | None], path: Path
) -> None:
    """One row for each word, by language and falling confidence."""
    words = defaultdict(list)
    for candidate, side in sorted(missing, key=lambda word: (word.side, -(word.candidate.confidence or 0))):
        word, partner = candidate.sides[side], candidate.sides[1 - side]
        words[side, word.lemma, word.tags[:1] or partner.tags[:1]].append(candidate)
    rhymes = {side: Rhymes(monodixes[side] or {}) for side in {word.side for word in missing}}
    rows: list[Sequence[str]] = [_COLUMNS]
    for (side, lemma, symbol), candidates in words.items():
        tags, analyses = candidates[0].sides[side].tags or symbol, candidates[0].sides[1 - side].analyses
        if tags == ("np",):  # of the same kind as its translation
            tags = min((other[:2] for other, _ in analyses if other[0] == "np"), default=tags)
        translations = "; ".join(dict.fromkeys(candidate.sides[1 - side].spelling for candidate in candidates))
        model = rhymes[side].model(lemma.partition(GROUP)[0], tags)
        likely = (model.paradigm, model.lemma, _entry(lemma, model)) if model else ("", "", "")
        confidence = confidence_text(candidates[0].confidence)
        rows.append((languages[side], form_of(lemma), ".".join(tags), translations, confidence, *likely))
    lines = ("\t".join(" ".join(cell.split()) for cell in row) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


class Rhymes:
    """The monodix's words that are a stem and a paradigm, sorted by their endings."""

    def __init__(self, monodix: Monodix) -> None:
        self._words: dict[_Kind, list[tuple[str, Headword]]] = defaultdict(list)
        for word in sorted((word for words in monodix.values() for word in words), key=lambda word: word.lemma[::-1]):
            for key in _keys(word) if word.paradigm else ():
                self._words[key, " " in word.lemma].append((word.lemma[::-1], word))

    def model(self, lemma: str, tags: Tags) -> Headword | None:
        """A word with the commonest paradigm among those that have these tags and share the longest ending."""
        backwards = lemma[::-1]
        keys = dict.fromkeys(_key(tags[:end]) for end in range(len(tags), 0, -1))
        for words in (self._words.get((key, blank), []) for key in keys for blank in (" " in lemma, False)):
            for length in range(len(lemma), -1, -1) if words else ():
                start = bisect_left(words, backwards[:length], key=lambda word: word[0])
                end = bisect_left(words, backwards[:length] + "\U0010ffff", start, key=lambda word: word[0])
                spread = words[start : end : 1 + (end - start) // _VOTERS]
                if voters := [word for _, word in spread if lemma.endswith(word.ending)]:
                    paradigm = Counter(word.paradigm for word in voters).most_common(1)[0][0]
                    return next(word for word in voters if word.paradigm == paradigm)
        return None


def _keys(word: Headword) -> set[str]:
    cells = inflection_of(word.analyses).generated
    return {_key(cell[:end]) for cell in cells for end in (1, 2, 3)}


def _key(tags: Tags) -> str:
    """The tags that narrow the choice: a name's kind, and a gender."""
    return ".".join((*tags[: 2 if tags[0] == "np" else 1], gender_of(tags)))


def _entry(lemma: str, model: Headword) -> str:
    head, group, tail = lemma.partition(GROUP)
    after = f"<p><l>{lemma_markup(tail)}</l><r>{lemma_markup(group + tail)}</r></p>" if group else ""
    stem, paradigm = lemma_markup(head.removesuffix(model.ending)), attributes({"n": model.paradigm})
    return f"<e{attributes({'lm': spelling_of(lemma)})}><i>{stem}</i><par{paradigm}/>{after}</e>"
