"""Turns what was measured into features between 0 and 1, grouped as a lexicographer would name the evidence.

A feature whose name starts with `source_` has a twin that starts with `target_`, so a pair can be read both ways.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.evidence.affixes import Affinity, affinity
from lexweave.evidence.case import Case, Party
from lexweave.graph.model import pos_bit
from lexweave.graph.view import View
from lexweave.workers import Workers

Named = Iterator[tuple[str, Array]]
OPEN_CLASSES = ("noun", "properNoun", "verb", "adjective", "adverb")


class Features(NamedTuple):
    names: tuple[str, ...]
    kinds: tuple[str, ...]  # the kind of evidence of each
    values: Array  # uint8 (features, candidates): 0 to 255 stands for 0 to 1


def _count(values: Array, many: float) -> Array:
    """On a logarithmic scale that ends at `many`."""
    result: Array = np.log1p(values, dtype=np.float32) * np.float32(1 / np.log1p(many))
    return result


def _relative(party: Party) -> Array:
    """A score over the best of its word."""
    result: Array = party.score / np.maximum(np.maximum(party.best_rival(party.score), party.score), np.float32(1e-9))
    return result


def _agreement(case: Case) -> Array:
    result: Array = np.sqrt(_relative(case.source) * _relative(case.target))
    return result


def _lengths(case: Case, party: Party) -> Array:
    start = case.view.graph.shapes.start
    result: Array = (start[party.words + 1] - start[party.words]).astype(np.float32)
    return result


def _letter_odds(case: Case) -> Array:
    longer = np.maximum(np.maximum(*(_lengths(case, party) for party in case.parties)), 1)
    result: Array = np.maximum(case.measured["correspondence"] / longer + 2, 0) / 5
    return result


def propagation(case: Case) -> Named:
    yield "agreement", _agreement(case)
    for party in case.parties:
        yield f"{party.name}_score", _count(party.score * 300, 300)
        yield f"{party.name}_relative_score", _relative(party)
        yield f"{party.name}_share_of_score", party.score / (party.total(party.score) + np.float32(1e-9))


def shared_pivots(case: Case) -> Named:
    for name, many in (("pivots", 30), ("pivot_languages", 12), ("weighed_for", 30), ("pivot_degree", 200)):
        yield name, _count(case.measured[name], many)
    for name in ("pivot_focus", "mutual_focus", "mutual_claim"):
        yield name, _count(case.measured[name] * 4, 40)
    yield from ((name, case.measured[name]) for name in ("overlap", "best_pivot_focus"))
    for party in case.parties:
        yield f"{party.name}_focus", _count(case.measured[f"{party.name}_focus"] * 4, 40)
        yield f"{party.name}_support", _count(case.measured[f"{party.name}_support"], 100)


def opposing_languages(case: Case) -> Named:
    yield "weighed_against", _count(case.measured["weighed_against"], 20)
    yield "opposing_languages", _count(case.measured["opposing_languages"], 12)


def longer_paths(case: Case) -> Named:
    yield "detours", _count(case.measured["detours"], 300)
    yield "detour_weight", _count(case.measured["detour_weight"] * 50, 100)


def spelling(case: Case) -> Named:
    names = "likeness", "common_prefix", "common_suffix", "glosses_alike", "glosses_matching"
    yield from ((name, case.measured[name]) for name in (*names, "source_like_gloss", "target_like_gloss"))
    texts = case.view.graph.words.spelling
    yield from ((f"{party.name}_like_pivot", case.measured[f"{party.name}_like_pivot"]) for party in case.parties)
    yield "identical", texts[case.source.words] == texts[case.target.words]
    yield "same_letters", case.measured["likeness"] == 1
    yield "correspondence", (case.measured["correspondence"] + 20) / 50
    yield "letter_odds", _letter_odds(case)
    lengths = [_count(_lengths(case, party), 40) for party in case.parties]
    yield "length_difference", 2 * np.abs(lengths[0] - lengths[1])


def word_families(case: Case) -> Named:
    def among_sure(letters: tuple[int, int]) -> Affinity:
        return affinity(case.view, (case.source.words, case.target.words), case.sure, case.is_sure, letters)

    for size in (1, 2, 3):
        together, own, other = among_sure((-size, -size))
        yield f"endings_{size}", np.log((together + 0.5) / (own * other / max(len(case.sure[0]), 1) + 0.5)) / 10 + 0.5
    # A compound's last part may be the first word of its translation.
    parts = {"stems": (4, 4), "long_stems": (6, 6), "heads": (-5, -5), "source_head": (-4, 4), "target_head": (4, -4)}
    for name, letters in parts.items():
        together, own, other = among_sure(letters)
        yield f"{name}_seen", _count(together, 50)
        yield f"{name}_share", np.minimum(2 * together / (own + other + 1), 1) ** 0.5


def part_of_speech(case: Case) -> Named:
    own, other = (case.view.pos[party.words] for party in case.parties)
    unknown = (own == 0) | (other == 0)
    yield "pos_unknown", unknown
    yield "pos_shared", (own & other != 0) | unknown
    yield (
        "pos_overlap",
        np.where(unknown, 1, np.bitwise_count(own & other) / np.maximum(np.bitwise_count(own | other), 1)),
    )
    yield "clashing_pivots", _count(case.measured["clashing_pivots"], 8)
    for name in OPEN_CLASSES:
        yield name, ((own & pos_bit(name) != 0).astype(np.float32) + (other & pos_bit(name) != 0)) / 2
    for party, bits in zip(case.parties, (own, other), strict=True):
        yield f"{party.name}_pos_fit", case.measured[f"{party.name}_pos_fit"]
        yield f"{party.name}_parts_of_speech", _count(np.maximum(np.bitwise_count(bits), 1), 5)


def rivals(case: Case) -> Named:
    measured, letter_odds = case.measured, _letter_odds(case)
    for party, other in (case.parties, case.parties[::-1]):
        relative = _relative(party)
        contests = {
            "score": _count(party.score * 300, 300),
            "letter_odds": letter_odds,
            "pivots": _count(measured["pivots"], 30),
            "overlap": measured["overlap"],
            "mutual_claim": _count(measured["mutual_claim"] * 4, 40),
            "glosses_matching": measured["glosses_matching"],
            "standing": relative / 2 + np.clip(letter_odds - 0.4, 0, 0.4) * 1.25,
            "degree": _count(case.view.degree[other.words], 100) * (relative > 0.5),
        }
        yield f"{party.name}_standing", contests["standing"]
        yield from ((f"{party.name}_rival_{name}", party.best_rival(values)) for name, values in contests.items())
        yield f"{party.name}_rivals", _count(party.total(np.minimum(measured["pivots"], 1)), 50)


def existing_dictionary(case: Case) -> Named:
    for party in case.parties:
        yield f"{party.name}_listed", _count(case.measured[f"{party.name}_listed"], 5)


def _has_one_dictionary(view: View, side: str) -> bool:
    """Whether all that is known about a side's language comes through one other language."""
    own, other = (view.source, view.target) if side == "source" else (view.target, view.source)
    pairs = view.graph.dictionaries[:, :2]
    return int(np.sum((pairs == own.language).any(1) & (pairs != other.language).all(1))) == 1


def the_words(case: Case) -> Named:
    graph = case.view.graph
    for party in case.parties:
        yield f"{party.name}_isolated", np.full(len(party.words), _has_one_dictionary(case.view, party.name))
        yield f"{party.name}_degree", _count(case.view.degree[party.words], 100)
        yield f"{party.name}_languages", _count(case.measured[f"{party.name}_languages"], 12)
        yield f"{party.name}_usual_support", _count(case.measured[f"{party.name}_usual_support"], 12)
        yield f"{party.name}_usual_likeness", case.measured[f"{party.name}_usual_likeness"]
        yield f"{party.name}_length", _count(_lengths(case, party), 40)
        yield f"{party.name}_capital", graph.shapes.capital[party.words]
        yield f"{party.name}_parts", _count(graph.shapes.parts[party.words] - 1, 5)


EVIDENCE: dict[str, Callable[[Case], Named]] = {
    "rivals": rivals,
    "spelling": spelling,
    "word families": word_families,
    "propagation": propagation,
    "shared pivots": shared_pivots,
    "opposing languages": opposing_languages,
    "longer paths": longer_paths,
    "part of speech": part_of_speech,
    "existing dictionary": existing_dictionary,
    "the words themselves": the_words,
}


def _features_of_kind(case: Case, kind: str) -> list[tuple[str, str, Array]]:
    return [
        (name, kind, (np.clip(values.astype(np.float32, copy=False), 0, 1) * 255 + 0.5).astype(np.uint8))
        for name, values in EVIDENCE[kind](case)
    ]


def features_of(case: Case, workers: Workers) -> Features:
    by_kind = workers.local().map(_features_of_kind, case, list(EVIDENCE))
    names, kinds, values = zip(*(feature for kind in by_kind for feature in kind), strict=True)
    return Features(names, kinds, np.stack(values))


def mirrored(names: tuple[str, ...]) -> Array:
    """The order of the features that reads each pair from its other side."""
    swap = {"source": "target", "target": "source"}
    parts = (name.partition("_") for name in names)
    return np.array([names.index(swap.get(side, side) + bar + rest) for side, bar, rest in parts])
