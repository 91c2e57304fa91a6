"""Translates a corpus before and after a merge, and leaves out the entries that bring errors."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lexweave.formats.apertium.merge import Addition, Merge
from lexweave.formats.apertium.modes import Mode, compile_dix
from lexweave.formats.apertium.strings import GROUP

_UNKNOWN, _ERROR = re.compile(r"\*\w"), re.compile(r"[#@]\w[\w-]*")
_LEMMA = re.compile(r"[/+]([^/<$+#]+)<")  # in the analyser's output


class Change(NamedTuple):
    sentence: str
    before: str
    after: str


class Trial(NamedTuple):
    kept: list[Addition]
    failed: list[Addition]
    untried: list[Addition]  # those of the kept that no analysis of the corpus reached
    changes: list[Change]
    sentences: int
    unknown: tuple[int, int]  # words marked *, before and after
    errors: tuple[int, int]  # words marked # or @


def try_merge(
    merge: Merge, additions: Sequence[Addition], sentences: Sequence[str], mode: Mode, monodix: Path | None
) -> Trial:
    """Return what the additions change, once those that bring a new `#` or `@` are left out.

    Most pairs trim their analyser to their old bidix. So with a `monodix`, that is compiled and trimmed anew.
    """
    by_lemma = defaultdict(list)
    for addition in additions:
        by_lemma[_head(addition.words[0].lemma)].append(addition)
    with TemporaryDirectory() as name:
        folder = Path(name)
        analyser = compile_dix(monodix, "lr", folder / "analyser.bin") if monodix else None

        def translate(bidix: Path, texts: Sequence[str]) -> tuple[list[str], list[str]]:
            variant = mode.variant(merge.bidix.variants_of(1 - merge.side))
            options = ["-v", variant, "-l" if merge.side else "-r", variant] if variant else []
            binary = compile_dix(bidix, "rl" if merge.side else "lr", folder / "bidix.bin", options)
            return mode.translate(texts, binary, analyser)

        before = translate(merge.original, sentences)[1]
        after, failed, kept, places = list(before), list[Addition](), list(additions), list(range(len(sentences)))
        reached: set[Addition] = set()
        while places:
            (folder / "merged.dix").write_bytes(merge.text(kept))
            analyses, translations = translate(folder / "merged.dix", [sentences[place] for place in places])
            culprits = set[Addition]()
            for place, analysed, translation in zip(places, analyses, translations, strict=True):
                suspects = [each for each in _suspects(analysed, by_lemma) if each[1] not in failed]
                # Tried again, a sentence has other neighbours, which can sway the tagger where no addition does.
                after[place] = translation if suspects or merge.removed or not failed else before[place]
                reached.update(addition for _, addition in suspects)
                culprits.update(_culprits(suspects, before[place], translation))
            failed += [addition for addition in kept if addition in culprits]
            kept = [addition for addition in kept if addition not in culprits]
            places = [place for place in places if culprits and after[place] != before[place]]

    def marked(mark: re.Pattern[str]) -> tuple[int, int]:
        own, old, new = (len(mark.findall("\n".join(texts))) for texts in (sentences, before, after))
        return max(old - own, 0), max(new - own, 0)

    untried = [addition for addition in kept if addition not in reached]
    changes = [Change(*texts) for texts in zip(sentences, before, after, strict=True) if texts[1] != texts[2]]
    changes.sort(key=lambda change: bool(_UNKNOWN.search(change.before)))  # the unlooked-for changes first
    return Trial(kept, failed, untried, changes, len(sentences), marked(_UNKNOWN), marked(_ERROR))


def _suspects(analyses: str, by_lemma: Mapping[str, list[Addition]]) -> Iterator[tuple[float, Addition]]:
    """Yield the additions that a sentence's analyses may use, each after its place in the sentence, from 0 to 1."""
    words = analyses.split("$")
    for place, word in enumerate(words):
        for lemma in _LEMMA.findall(word):
            yield from ((place / len(words), addition) for addition in by_lemma.get(_head(lemma), ()))


def _culprits(suspects: Sequence[tuple[float, Addition]], before: str, after: str) -> Iterator[Addition]:
    """Yield for each new error the addition that it names, or else the one that stands nearest to it.

    An entry can spoil its neighbour, as a noun does by asking an adjective for a gender that it lacks.
    """
    errors = list(_ERROR.finditer(after.lower())) if suspects else []
    new = Counter(error[0] for error in errors) - Counter(_ERROR.findall(before.lower()))
    for error in (error for error in errors if error[0] in new):
        side, text, where = error[0][0] == "#", error[0][1:], error.start() / len(after)
        named = [each for each in suspects if _head(each[1].words[side].lemma) == text]
        yield min((abs(place - where), order, each) for order, (place, each) in enumerate(named or suspects))[2]


def _head(lemma: str) -> str:
    """Return a lemma's first word, in small letters."""
    return re.split(f"[ {GROUP}]", lemma)[0].lower()
