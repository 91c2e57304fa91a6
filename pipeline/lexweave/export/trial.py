"""Translates a corpus before and after a merge, and leaves out the entries that bring errors."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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
    changes: list[Change]
    sentences: int
    unknown: tuple[int, int]  # words marked *, before and after
    errors: tuple[int, int]  # words marked # or @


def try_merge(
    merge: Merge, additions: Sequence[Addition], sentences: Sequence[str], mode: Mode, monodix: Path | None
) -> Trial:
    """Return what the additions change, once those that bring a new `#` or `@` are left out.

    The pair's own analyser is trimmed to its old bidix. So with a `monodix`, that is compiled and trimmed anew.
    """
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
        while places:
            (folder / "merged.dix").write_bytes(merge.text(kept))
            analyses, translations = translate(folder / "merged.dix", [sentences[place] for place in places])
            blame, culprits = _Blame(kept), set[Addition]()
            for place, analysed, translation in zip(places, analyses, translations, strict=True):
                after[place] = translation
                culprits.update(blame.culprits(analysed, before[place], translation))
            failed += [addition for addition in kept if addition in culprits]
            kept = [addition for addition in kept if addition not in culprits]
            places = [place for place in places if culprits and after[place] != before[place]]

    def marked(mark: re.Pattern[str]) -> tuple[int, int]:
        own, old, new = (len(mark.findall("\n".join(texts))) for texts in (sentences, before, after))
        return max(old - own, 0), max(new - own, 0)

    changes = [Change(*texts) for texts in zip(sentences, before, after, strict=True) if texts[1] != texts[2]]
    changes.sort(key=lambda change: bool(_UNKNOWN.search(change.before)))  # the unlooked-for changes first
    return Trial(kept, failed, changes, len(sentences), marked(_UNKNOWN), marked(_ERROR))


class _Blame:
    """Finds the additions behind a sentence's new errors."""

    def __init__(self, additions: Sequence[Addition]) -> None:
        self._by_lemma: dict[str, list[Addition]] = defaultdict(list)
        for addition in additions:
            self._by_lemma[_head(addition.words[0].lemma)].append(addition)

    def culprits(self, analyses: str, before: str, after: str) -> Iterator[Addition]:
        """Yield for each new error the addition that it names, or else the one that stands nearest to it.

        An entry can spoil its neighbour, as a noun does by asking an adjective for a gender that it lacks.
        """
        old, new = Counter(_ERROR.findall(before.lower())), list(_ERROR.finditer(after.lower()))
        if not (more := Counter(error[0] for error in new) - old):
            return
        words = analyses.split("$")
        suspects = [
            (place / len(words), addition)
            for place, word in enumerate(words)
            for lemma in _LEMMA.findall(word)
            for addition in self._by_lemma.get(lemma.lower(), ())
        ]
        for error in (error for error in new if error[0] in more and suspects):
            text, where = error[0][1:], error.start() / len(after)
            named = [each for each in suspects if _head(each[1].words[error[0][0] == "#"].lemma).split()[0] == text]
            yield min(named or suspects, key=lambda suspect: abs(suspect[0] - where))[1]


def _head(lemma: str) -> str:
    return lemma.partition(GROUP)[0].lower()
