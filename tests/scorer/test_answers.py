"""What a user finds in the output: the usual word first, by sense, and no surer than its links."""

import pandas as pd

import lexweave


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


def test_a_lighter_source_gives_less_confidence():
    frames = [frame("eng", "hun", "car kocsi|dog kutya"), frame("hun", "fra", "kocsi voiture|kutya chien")]
    confidences = [
        answers([frames[0].assign(confidence=weight), frames[1]], "dog", threshold=0.001).confidence.item()
        for weight in (1, 0.5, 0.2, 0.01)
    ]
    assert confidences == sorted(confidences, reverse=True) and confidences[0] > 0.8 and confidences[-1] < 0.25
