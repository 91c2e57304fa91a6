"""Chooses which of the entries that a bidix can take go into its merged copy, and accounts for the others."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa

from lexweave.errors import InputError
from lexweave.export.apertium_options import ApertiumOptions
from lexweave.export.corpus import Corpus
from lexweave.export.coverage import BEYOND_TOP, FAILED_TRIAL, OTHER_FORMS, TARGET_MISSING, Coverage, Unknown
from lexweave.export.trial import Change, Trial, try_merge
from lexweave.formats.apertium.headwords import Missing
from lexweave.formats.apertium.merge import CAPITALS, NOT_GENERATED, Addition, Merge

_LOW_COVERAGE = 0.25  # below this, a corpus may be in another language


class Selection(NamedTuple):
    additions: list[Addition]
    notes: list[str]
    tables: Mapping[str, Sequence[Sequence[object]]]  # by the middle of their file's name, each with its header
    counts: Mapping[str, int] | None = None  # in the corpus, of the lemmas that stay unknown


def for_any_text(merge: Merge, identical_names: bool) -> Selection:
    """Select everything but the names that translate to themselves, as they do while they are unknown."""

    def is_wanted(addition: Addition) -> bool:
        candidate = addition.entry.candidate
        is_name = any(word.tags[:1] == ("np",) for word in addition.words)
        same = is_name and len(set(candidate.spellings)) == 1
        return not same or identical_names or candidate.accepted or addition.replaces

    additions, reasons = list(filter(is_wanted, merge.additions)), Counter(why for why, _ in merge.obstacles.values())
    left_out = {
        "names that translate to themselves (--identical-names adds them)": len(merge.additions) - len(additions),
        "words whose translation would not generate": reasons[NOT_GENERATED],
        "words whose translation has capitals that transfer may spoil (--try-with tries them)": reasons[CAPITALS],
    }
    return Selection(additions, [f"  Left out: {count:,} {what}" for what, count in left_out.items() if count], {})


def for_corpus(
    merge: Merge, options: ApertiumOptions, languages: tuple[str, str], missing: Sequence[Missing], rows: pa.Table
) -> Selection:
    """Select what the corpus needs, the commonest first, and then leave out what fails a trial."""
    assert options.corpus
    monodix, pair = options.monodixes.get(languages[0]), "-".join(languages)
    words = merge.bidix.spellings(merge.side) | set(rows["source"].unique().to_pylist())
    corpus = Corpus(options.corpus, languages[0], words, monodix)
    coverage = Coverage(corpus, merge)
    if not coverage.total:
        raise InputError(options.corpus, f"it has no words; give plain text in {languages[0]}")
    needed = coverage.needed()
    additions = list(dict.fromkeys([*needed[: options.top], *(each for each in merge.additions if each.replaces)]))
    lacking = (word.candidate.sides for word in reversed(missing))
    reasons = {(own.lemma, own.tags[:1]): (TARGET_MISSING, other.spelling) for own, other in lacking} | merge.obstacles
    reasons |= {each.source: (OTHER_FORMS, each.words[1].spelling) for each in additions}
    reasons |= {each.source: (BEYOND_TOP, each.words[1].spelling) for each in needed[options.top or len(needed) :]}
    notes, tables = list(corpus.notes), dict[str, Sequence[Sequence[object]]]()
    if mode := options.mode(languages):
        analyser = options.analyser(languages)
        trial = try_merge(merge, additions, list(corpus.sentences()), mode, analyser)
        additions, tables["changes"] = trial.kept, [Change._fields, *trial.changes]
        reasons |= {each.source: (FAILED_TRIAL, each.words[1].spelling) for each in trial.failed}
        notes += _trial_notes(trial, mode.path.name, pair, bool(analyser))
    unknown, counts = coverage.explained(coverage.unknown(additions), reasons, rows), Counter[str]()
    tables["unknown"] = [("word", "count", "forms", "reason", "guess"), *unknown]
    for word in unknown:
        counts[word.word] += word.occurrences
    return Selection(
        additions, [*_coverage_notes(coverage, unknown, options.corpus.name, pair), *notes], tables, counts
    )


def _coverage_notes(coverage: Coverage, unknown: Sequence[Unknown], corpus: str, pair: str) -> Iterator[str]:
    reasons = Counter[str]()
    for word in unknown:
        reasons[word.reason] += word.occurrences
    before, after = (1 - count / coverage.total for count in (coverage.unknown().total(), reasons.total()))
    doubt = ". Check that it is in the pair's first language" if after < _LOW_COVERAGE else ""
    yield f"Coverage of {corpus} ({coverage.total:,} words): {before:.1%} before, {after:.1%} after{doubt}"
    if reasons:
        listed = "; ".join(f"{reason} {count:,}" for reason, count in reasons.most_common())
        yield f"  {pair}.unknown.tsv has the {reasons.total():,} that stay unknown: {listed}"


def _trial_notes(trial: Trial, mode: str, pair: str, has_monodix: bool) -> Iterator[str]:
    unknown, errors = (f"from {before:,} to {after:,}" for before, after in (trial.unknown, trial.errors))
    yield f"With {mode}, unknown words (*) go {unknown}, and errors (# and @) {errors}"
    if trial.failed:
        yield f"  Left out: {len(trial.failed):,} pairs that brought new errors"
    if trial.untried:
        advice = "" if has_monodix else "; with the first language's .dix as --monodix, the analyser is made anew"
        yield f"  Not tried: {len(trial.untried):,} pairs whose words the pair's analyser did not find{advice}"
    yield f"  {pair}.changes.tsv has the {len(trial.changes):,} of {trial.sentences:,} sentences that change"
