"""Glosses as people write them become words that other dictionaries list."""

import pytest

from lexweave.dictionary.model import entry_table
from lexweave.glosses.expand import expand_glosses
from lexweave.text.columns import strings

KNOWN = {
    "eng": "run:verb|flee:verb|fish:noun|house:noun|home:noun|afraid:adjective|go up:verb|go:verb|well, yes:|well:|"
    "yes:|good:adjective|fox:noun|white:adjective|shoe:noun|PL:noun|person:noun|TV:noun|stepfather:noun",
    "deu": "drehen:verb|Haus:noun",
    "fra": "asseoir:verb|eau:noun",
    "zho": "房子:noun|家:noun",
    "tpi": "ron:verb|kaikai:verb|gut:adjective",
}
NEGATED = (
    *("NEG.go", "go.NEG", "NEG-go", "go-NEG.PST", "neg.go", "go NEG", "PROH.go", "go.$neg"),
    *("(not) go", "(do not) go", "go (NEG)", "go [negative]", "didn't go", "won’t go", "not.go", "to not go"),
    *("not run/go", "NEG.run/go", "go, not"),
)


def table(rows, source="qaa", target="eng"):
    """Each row is a headword, its part of speech and its gloss."""
    words, pos, glosses = map(strings, zip(*rows, strict=True))
    columns = {"source": words, "source_pos": pos, "target": glosses, "target_pos": pos}
    columns |= {"source_lang": [source] * len(rows), "target_lang": [target] * len(rows)}
    return entry_table(columns | {"line": range(1, len(rows) + 1)}, len(rows))


def pivots(language):
    words = [word.split(":") for word in KNOWN[language].split("|")]
    return table([(word, pos, f"s{n}") for n, (word, pos) in enumerate(words)], language, "spa")


def listed_words(gloss, pos="", language="eng"):
    own = table([("a", pos, gloss), ("b", "", "x (y)")], target=language)
    rows = expand_glosses([own, pivots(language)])[0].to_pylist()
    known = pivots(language)["source"].to_pylist()
    return {row["target"]: row["share"] for row in rows if row["source"] == "a" and row["target"] in known}


@pytest.mark.parametrize(
    ("language", "pos", "gloss", "words"),
    [
        ("eng", "verb", "to run; flee (of animals)", ["run", "flee"]),
        ("eng", "", "to go", ["go"]),
        ("eng", "noun", "k.o. fish", ["fish"]),
        ("eng", "noun", "house, home", ["house", "home"]),
        ("eng", "noun", "house/home", ["house", "home"]),
        ("eng", "noun", "1. The house. 2. Home.", ["house", "home"]),
        ("eng", "verb", "be afraid", ["afraid"]),
        ("eng", "verb", "go.up", ["go up"]),
        ("eng", "verb", "go.PST", ["go"]),
        ("eng", "", "well, yes", ["well, yes"]),
        ("eng", "noun", "TV", ["TV"]),
        ("eng", "noun", "step-father", ["stepfather"]),
        ("eng", "adjective", "not good", []),
        ("eng", "noun", "shoes", ["shoe"]),
        ("eng", "verb", "went", ["go"]),
        *(("eng", "verb", gloss, []) for gloss in NEGATED),
        ("eng", "noun", "fish (not edible)", ["fish"]),
        ("eng", "", "$good", []),
        ("eng", "", "$1pl.go", []),
        ("eng", "verb", "go.$pst", ["go"]),
        ("eng", "", "1SG", []),
        ("eng", "", "PL", []),
        ("eng", "", "3SG.POSS: person", []),
        ("deu", "verb", "sich drehen", ["drehen"]),
        ("deu", "noun", "das Haus", ["Haus"]),
        ("fra", "verb", "s'asseoir", ["asseoir"]),
        ("zho", "noun", "房子，家（住处）", ["房子", "家"]),
    ],
)
def test_the_words_of_a_gloss(language, pos, gloss, words):
    assert list(listed_words(gloss, pos, language)) == words


def test_a_word_weighs_less_the_less_of_the_gloss_it_covers():
    glosses = ["a fox", "zzz, fox", "a kind of fox", "white fox"]
    weights = [listed_words(gloss, "noun")["fox"] for gloss in glosses]
    assert 1 == weights[0] > weights[1] > weights[2] > weights[3] > 0


def test_part_of_an_item_counts_only_where_no_item_is_listed():
    assert list(listed_words("house, a kind of home", "noun")) == ["house"]


@pytest.mark.parametrize(("language", "is_stripped"), [("tpi", True), ("eng", False)])
def test_endings_are_guessed_only_without_a_table_of_lemmas(language, is_stripped):
    stems = ["corn", "flow", "butt", "moth", "care", "show"]
    own = table([(f"a{n}", "noun", f"{stem}er (x)") for n, stem in enumerate(stems)], target=language)
    expanded = expand_glosses([own, table([(stem, "noun", "s") for stem in stems], language, "spa")])[0]
    assert set(stems) & set(expanded["target"].to_pylist()) == (set(stems) if is_stripped else set())


def test_markers_and_negations_are_learnt_in_a_language_without_word_frequencies():
    own = table([("a", "verb", "long ron"), ("b", "verb", "long kaikai"), ("c", "", "no gut")], target="tpi")
    others = [pivots("tpi"), table([("no", "particle", "not")], "tpi", "eng")]
    assert expand_glosses([own, *others])[0]["target"].to_pylist() == ["ron", "kaikai", "no gut"]


def test_items_keep_their_line_and_share_a_sense():
    own = table([("a", "noun", "house, home"), ("a", "noun", "fish")])
    rows = expand_glosses([own, pivots("eng")])[0].to_pylist()
    assert [(row["target"], row["line"]) for row in rows] == [("house", 1), ("home", 1), ("fish", 2)]
    assert rows[0]["sense"] == rows[1]["sense"] != rows[2]["sense"]


def test_glosses_may_stand_in_the_first_column():
    own = table([("house, home", "noun", "a")], "eng", "qaa")
    rows = expand_glosses([own, pivots("eng")])[0].to_pylist()
    assert [(row["source"], row["target"]) for row in rows] == [("a", "house"), ("a", "home")]


def test_a_gloss_stays_whole_where_no_other_input_has_its_words():
    own = table([("a", "", "eh bien, oui")], target="fra")
    for other in (pivots("eng"), pivots("fra")):
        assert expand_glosses([own, other])[0]["target"].to_pylist() == ["eh bien, oui"]


def test_a_dictionary_of_plain_words_keeps_its_rows():
    own = table([(f"a{n}", "noun", f"word{n}") for n in range(200)] + [("b", "noun", "white fox")])
    expanded = expand_glosses([own, pivots("eng")])[0]
    assert expanded.drop_columns("share") == own
    assert set(expanded["share"].to_pylist()) == {1}


def test_a_phrase_with_many_translations_does_not_turn_words_into_glosses():
    rows = [(f"a{n}", "verb", "go up" if n < 60 else f"word{n}") for n in range(200)]
    expanded = expand_glosses([table(rows), pivots("eng")])[0]
    assert expanded.drop_columns("share") == table(rows)


def test_capitals_are_a_label_unless_the_dictionary_writes_all_its_words_so():
    assert listed_words("evidential (hearsay); gloss: FOX") == {}
    rows = expand_glosses([table([("a", "", "FOX"), ("b", "", "HOUSE, HOME")]), pivots("eng")])[0]
    assert rows["target"].to_pylist() == ["fox", "house", "home"]
