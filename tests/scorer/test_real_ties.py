"""A pair needs a path that keeps its part of speech, or a likeness that has proved worth following."""

import random

import pandas as pd
import pytest
from hypothesis import given

import lexweave
from lexweave.candidates.word_classes import keeps_class
from lexweave.dictionary.model import CORE_COLUMNS
from toy_graphs import every_pair, first_view, random_rows


def frame(source, target, text):
    """`text` is like "bank/noun=banco/noun, river=río"."""
    rows = [
        [
            cell
            for side, language in zip(entry.split("="), (source, target), strict=True)
            for cell in (*side.partition("/")[::2], language)
        ]
        for entry in text.split(", ")
    ]
    return pd.DataFrame(rows, columns=list(CORE_COLUMNS))


def inferred(frames, pair):
    rows = lexweave.infer(frames, pair, threshold=0.001)
    return dict(zip(zip(rows.source, rows.target, strict=True), rows.confidence, strict=True))


def test_a_verb_is_not_translated_by_a_noun_that_is_spelt_like_its_translation():
    frames = [
        frame("tat", "kaz", "чык/verb=шық/verb, эт/noun=ит/noun, чык/noun=шоқ/noun"),
        frame("kaz", "kir", "шық/noun=шүүдүрүм/noun, ит/noun=ит/noun"),
        frame("kir", "uzb", "шүүдүрүм/noun=shudring/noun, ит/noun=it/noun"),
    ]
    assert set(inferred(frames, "tat-kir")) == {("эт", "ит")}
    assert set(inferred(frames, "tat-uzb")) == {("эт", "it")}


def test_a_name_meets_a_noun_only_on_evidence_of_its_own():
    frames = [
        frame("eng", "spa", "Rose/np=Rosa/np, Germany/np=Alemania/np, Monday/np=lunes/n"),
        frame("spa", "fra", "Rosa/n=rose/n, Alemania/n=Allemagne/n, lunes/n=lundi/n"),
    ]
    assert set(inferred(frames, "eng-fra")) == {("Germany", "Allemagne"), ("Monday", "lundi")}


def test_a_noun_meets_an_adjective_only_if_they_also_look_alike():
    frames = [
        frame("ron", "spa", "egoist/adj=egoísta/adj, rece/adj=frío/adj, marcha/vblex=marcha/vblex, câine/n=perro/n"),
        frame("spa", "cat", "egoísta/n=egoista/n, frío/n=fred/n, marcha/n=marxa/n, perro/n=gos/n"),
    ]
    assert set(inferred(frames, "ron-cat")) == {("egoist", "egoista"), ("câine", "gos")}


@given(random_rows)
def test_the_paths_that_keep_their_class_are_those_that_a_plain_search_finds(rows):
    rows = [(row[0], row[1] or "noun", row[2], row[3], row[1] or "noun", row[5]) for row in rows]
    links = {((a, one), pos, (b, other)) for row in rows for a, pos, one, b, _, other in (row, row[3:] + row[:3])}
    paths = [([a, b], {pos}) for a, pos, b in links if a[1] == "aaa"]
    found = {}
    for _ in range(2):
        paths = [
            ([*words, b], {*tags, pos})
            for words, tags in paths
            for a, pos, b in links
            if a == words[-1] and b != words[0]
        ]
        for words, tags in paths:
            found.setdefault((words[0], words[-1]), []).append(len(tags) == 1)
    view = first_view(rows)
    for source, target, kept in zip(*every_pair(view), keeps_class(view, every_pair(view)), strict=True):
        words = (view.graph.spelling_of(source), "aaa"), (view.graph.spelling_of(target), "bbb")
        one, other = ({pos for a, pos, _ in links if a == word} for word in words)
        assert kept == any(found.get(words, [one & other]))


def made_up_words(seed, count=300):
    chance = random.Random(seed)
    return ["".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(4)) for _ in range(count)]


def paired(left, right, more):
    return ", ".join([*map("=".join, zip(left, right, strict=True)), more])


@pytest.mark.parametrize(
    ("lexicon", "other", "pair"),
    [
        ("kuskus=honeyeater", ("fin", "kuskus=couscous"), ("kuskus", "couscous")),  # a twin in a third language
        ("kalamari=honeyeater", ("eng", "squid=kalamaris"), ("kalamari", "kalamaris")),  # a lookalike
        ("wiwi=kalamari", ("eng", "squid=kalamaris"), ("wiwi", "kalamaris")),  # a lookalike of its gloss
    ],
)
def test_a_coincidence_of_spelling_gives_no_row(lexicon, other, pair):
    own, english, french = map(made_up_words, range(3))
    frames = [
        frame("tet", "eng", paired(own, english, lexicon)),
        frame("eng", "fra", paired(english, french, "dog=chien")),
        frame(other[0], "fra", other[1]),
    ]
    found = inferred(frames, "tet-fra")
    assert pair not in found and (own[0], french[0]) in found


def test_a_lookalike_counts_between_languages_whose_lookalikes_agree():
    english, pivots = map(made_up_words, range(2))
    frames = [
        frame("eng", "hun", paired(english, pivots, "kalamari=aaa")),
        frame("hun", "fra", paired(pivots, [word + "s" for word in english], "ooo=kalamaris")),
    ]
    assert inferred(frames, "eng-fra")["kalamari", "kalamaris"] > 0.25


def test_names_that_are_equal_earn_no_trust_for_names_that_only_look_alike():
    names, pivots = ([word.capitalize() for word in made_up_words(seed)] for seed in range(2))
    frames = [
        frame("eng", "hun", paired(names, pivots, "Portman=Aaa, Kalamari=Eee")),
        frame("hun", "fra", paired(pivots, names, "Ooo=Portland, Uuu=Kalamari")),
    ]
    found = inferred(frames, "eng-fra")
    assert ("Kalamari", "Kalamari") in found
    assert ("Portman", "Portland") not in found


def test_many_forms_of_a_pronoun_do_not_make_it_the_verb_that_its_gloss_also_is():
    forms = [f"{start}angu" for start in "w y z ch vy l p kw mw m k".split()]  # noqa: SIM905
    frames = [
        frame("swh", "eng", ", ".join([*(f"{form}/pronoun=mine/pronoun" for form in forms), "mbwa/n=dog/n"])),
        frame("eng", "fra", "mine/v=exploiter/v, dog/n=chien/n"),
    ]
    assert set(inferred(frames, "swh-fra")) == {("mbwa", "chien")}
