"""What a user finds in the output: the usual word first, by sense, and nothing that spelling has not earned."""

import math
import random

import numpy as np
import pandas as pd
import pytest

import lexweave
from lexweave.evidence.features import Features
from lexweave.scorer import score


def frame(source, target, lines, definitions=False):
    rows = [line.split(maxsplit=2) for line in lines.split("|")]
    table = pd.DataFrame(rows, columns=["source", "target", "definition"][: 2 + definitions])
    return table.assign(source_lang=source, target_lang=target)


def answers(frames, word, **options):
    rows = lexweave.infer(frames, "eng-fra", **options)
    return rows[rows.source == word]


def test_the_commoner_word_comes_first_though_the_alphabet_says_otherwise():
    frames = [frame("eng", "hun", "car kocsi"), frame("hun", "fra", "kocsi bagnole|kocsi voiture")]
    assert list(answers(frames, "car", threshold=0.05).target) == ["voiture", "bagnole"]


def test_a_path_that_changes_sense_counts_for_little():
    frames = [
        frame("hun", "eng", "levél leaf of a plant|levél letter a message", True),
        frame("hun", "fra", "levél feuille of a plant|levél missive a message", True),
    ]
    confidence = answers(frames, "leaf", threshold=0.01).set_index("target").confidence
    assert confidence["feuille"] > 0.6 and confidence.get("missive", 0) < 0.25


def test_translations_stand_under_their_own_definitions():
    frames = [
        frame("eng", "hun", "spring tavasz the season|spring rugó a coil", True),
        frame("eng", "fin", "spring kevät the season|spring jousi a coil", True),
        frame("hun", "fra", "tavasz printemps|rugó ressort"),
        frame("fin", "fra", "kevät printemps|jousi ressort"),
    ]
    rows = answers(frames, "spring")
    assert dict(zip(rows.target, rows.definition, strict=True)) == {"printemps": "the season", "ressort": "a coil"}
    assert list(rows.sense) == [1, 2]


def test_two_spellings_of_a_word_share_a_sense():
    frames = [frame("eng", "hun", "heart szív"), frame("hun", "fra", "szív cœur")]
    frames += [frame("eng", "fin", "heart sydän"), frame("fin", "fra", "sydän coeur")]
    rows = answers(frames, "heart")
    assert sorted(rows.target) == ["coeur", "cœur"] and set(rows.sense) == {1}


def test_lookalikes_make_a_pair_only_between_languages_that_have_cognates():
    chance = random.Random(0)

    def word():
        return "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(4))

    english, pivots, unrelated = ([word() for _ in range(300)] for _ in range(3))
    found = []
    for french in (unrelated, [each + "s" for each in english]):
        left = "|".join([*map(" ".join, zip(english, pivots, strict=True)), "kalamari aaa"])
        right = "|".join([*map(" ".join, zip(pivots, french, strict=True)), "ooo kalamaris"])
        rows = answers([frame("eng", "hun", left), frame("hun", "fra", right)], "kalamari", threshold=0.001)
        found.append(rows.confidence.max())
    assert found[0] <= 0.02 and found[1] > 0.25


def test_a_likeness_to_a_translation_counts_for_less(monkeypatch):
    frames = [frame("eng", "hun", "angry kalamari|dog kutya"), frame("hun", "fra", "ooo kalamaris|kutya chien")]

    def odds():
        rows = lexweave.infer(frames, "eng-fra", threshold=0.001).set_index("target")
        return rows.confidence / (1 - rows.confidence)

    lowered = odds()
    monkeypatch.setattr(score, "INDIRECT_LIKENESS", 0)
    assert (odds() / lowered).to_dict() == pytest.approx({"kalamaris": math.e, "chien": 1}, rel=0.05)


def test_a_pair_that_resembles_no_translation_is_not_lowered_for_it():
    absent = ["pivots", "detours", "source_score", "target_score", "likeness", "earned_trust"]
    values = dict.fromkeys(absent, (0, 0, 0)) | {
        "link_weight": (255, 255, 255),
        "source_like_gloss": (230, 0, 100),
        "target_like_gloss": (0, 230, 100),
    }
    features = Features(tuple(values), ("",) * len(values), np.array([*values.values()], np.uint8))
    assert sum(score._limits(features, np.zeros(3)).values()).tolist() == [-1, -1, 0]
