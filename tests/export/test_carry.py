import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.export.carry import carry_details
from xml_dictionaries import pair, table


def spanish(word, tags, partner="x", pos="noun", **details):
    return pair(word, partner, pos, ("spa", "cat"), source_tags=tags, **details)


def carried(name, pairs, inputs):
    return carry_details(table(*pairs), table(*inputs))[name].to_pylist()


@pytest.mark.parametrize(
    ("pos", "seen", "chosen"),
    [
        ("noun", ["n", "n", "n", "n", "n.f"], "n.f"),
        ("noun", ["n.m", "n.f", "n.f.pl"], "n.f"),
        ("noun", ["n.GD.ND"], "n"),
        ("noun", ["n.f", "n.f", "n.f.nn"], "n.f.nn"),
        ("adjective", ["adj.f.sg", "adj.sup"], "adj"),
        ("verb", ["vblex.tv.pp"], "vblex.tv"),
        ("properNoun", ["np.ant.f.sg"], "np.ant.f.sg"),
    ],
)
def test_a_word_gets_the_tags_that_are_its_own(pos, seen, chosen):
    assert carried("target_tags", [pair("a", "w", pos)], [spanish("w", tags, pos=pos) for tags in seen]) == [chosen]


def test_a_word_may_be_on_either_side_or_untagged_but_not_a_namesake():
    inputs = [
        pair("x", "casa", "", ("fra", "spa"), target_tags="n.f"),
        spanish("cena", "vblex", pos="verb"),
        pair("cama", "x", "noun", ("por", "spa"), source_tags="n.f"),
    ]
    pairs = [pair("a", "casa"), pair("a", "casa", "verb"), pair("a", "cena"), pair("a", "cama")]
    assert carried("target_tags", pairs, inputs) == ["n.f", None, None, None]


def test_a_homograph_takes_the_gender_of_the_meaning():
    inputs = [spanish("cometa", "n.m", "cometa")] * 3 + [spanish("cometa", "n.f", "estel")]
    inputs.append(pair("kite", "estel", languages=("eng", "cat")))
    assert carried("target_tags", [pair("comet", "cometa"), pair("kite", "cometa")], inputs) == ["n.m", "n.f"]


def test_a_gender_that_was_left_out_comes_from_the_partner():
    shared = [("livre", "libro"), ("chat", "gato")]
    inputs = [pair(*words, languages=("fra", "spa"), source_tags="n", target_tags="n") for words in shared]
    inputs += [spanish("libro", "n.m"), spanish("gato", "n.m"), spanish("gato", "n.f")]
    pairs = [pair("a", word, languages=("eng", "fra")) for word, _ in shared]
    assert carried("target_tags", pairs, inputs) == ["n", "n"]  # nothing shows yet that French has genders
    inputs.append(pair("lait", "leche", languages=("fra", "spa"), source_tags="n.m", target_tags="n.f"))
    pairs.append(pair("a", "lait", languages=("eng", "fra")))
    assert carried("target_tags", pairs, inputs) == ["n.m", "n", "n.m"]


def test_a_name_takes_its_partners_kind_and_gender_as_its_own_language_has_them():
    def name(left, right, languages):
        (source, source_tags), (target, target_tags) = left.split(), right.split()
        return pair(source, target, "properNoun", languages, source_tags=source_tags, target_tags=target_tags)

    inputs = [
        name("Ana np.ant", "Anna np.ant.f.sg", ("spa", "cat")),
        name("Roma np.loc", "Roma np.top.f.sg", ("spa", "cat")),
        *(name(f"{word} np", f"{word} np", ("spa", "cat")) for word in ("Murray", "Lima")),
        name("Murray np.cog", "Murray np.cog", ("por", "cat")),
        name("Silva np.cog.mf.sp", "Silva np.cog.mf.sp", ("por", "cat")),
        name("Lima np.top.f.sg", "Lima np.top.f.sg", ("por", "cat")),
    ]
    pairs = [pair(word, word, "properNoun", ("spa", "por")) for word in ("Murray", "Lima")]
    assert carried("source_tags", pairs, inputs) == ["np.ant", "np.loc"]
    assert carried("target_tags", pairs, inputs) == ["np.cog.mf.sp", "np.top.f.sg"]


def test_a_stated_gender_beats_any_number_of_guesses():
    shared = [pair("w", word, languages=("ita", "spa"), source_tags="n", target_tags="n") for word in "abc"]
    stated = pair("w", "a", languages=("ita", "spa"), source_tags="n.f", target_tags="n.m")
    inputs = [*shared, stated, *(spanish(word, "n.m") for word in "abc")]
    assert carried("source_tags", [pair("w", "a", languages=("ita", "cat"))], inputs) == ["n.f"]


@pytest.mark.parametrize(
    ("pos", "pivot", "implied"),
    [("adjective", "adj.pos", "adj.pos"), ("adjective", "adj.mf", "adj.mf"), ("noun", "n.f.sp", "n.f.sp")],
)
def test_tags_that_were_left_out_as_shared_come_from_the_pivot(pos, pivot, implied):
    symbol = pivot.partition(".")[0]
    inputs = [
        pair("w", "p", pos, ("por", "spa"), source_tags=symbol, target_tags=symbol),
        pair("leite", "leche", languages=("por", "spa"), source_tags="n.m", target_tags="n.f"),
        spanish("p", pivot, pos=pos),
    ]
    pairs = [pair("a", "w", pos, ("ita", "por")), pair("b", "leite", languages=("ita", "por"))]
    assert carried("target_tags", pairs, inputs)[0] == implied


def test_a_tag_that_a_language_goes_without_is_not_implied():
    inputs = [
        pair("big", "grande", "adjective", source_tags="adj", target_tags="adj"),
        pair("old", "viejo", "adjective", source_tags="adj.sint", target_tags="adj"),
        pair("big", "gran", "adjective", ("eng", "cat"), source_tags="adj.sint", target_tags="adj"),
    ]
    pairs = [pair("a", word, "adjective", ("fra", "spa")) for word in ("grande", "viejo")]
    assert carried("target_tags", pairs, inputs) == ["adj", "adj"]


def test_a_noun_that_inflects_for_gender_gets_none():
    inputs = [spanish("profesor", tags) for tags in ("n.m", "n.m", "n.f", "n.GD")]
    assert carried("target_tags", [pair("teacher", "profesor")], inputs) == ["n"]


def test_a_part_of_speech_that_only_serves_transfer_rules_is_not_carried():
    inputs = [spanish("o", "detnt", pos="determiner"), pair("il", "x", "determiner", source_tags="det.def")]
    assert carried("target_tags", [pair("il", "o", "determiner")], inputs) == ["det.def"]


def test_a_stray_gender_in_a_language_without_any_is_dropped():
    words = [f"w{number}" for number in range(20)]
    inputs = [pair(word, "x", source_tags="n") for word in words] + [pair("w0", "y", source_tags="n.f")]
    assert set(carried("source_tags", [pair(word, "z") for word in words], inputs)) == {"n"}


def test_forms_lose_sense_suffixes_and_stated_values_stay():
    inputs = [pair("go out", "x", source_form="go# out"), pair("lie", "x", source_form="lie:1")]
    pairs = [pair("go out", "y"), pair("lie", "y"), pair("go out", "z", source_form="go out#")]
    assert carried("source_form", pairs, inputs) == ["go# out", None, "go out#"]


def test_inputs_without_details_change_nothing():
    pairs = table(pair("a", "b"))
    assert carry_details(pairs, table(pair("a", "c"))) is pairs


ROWS = st.builds(
    spanish,
    st.sampled_from("ab"),
    st.sampled_from([None, "n", "n.m", "n.f", "n.m.sg", "n.f.nn"]),
    st.sampled_from("xy"),
    st.sampled_from(["noun", ""]),
    source_id=st.sampled_from([None, "e1", "e2"]),
    sense_id=st.sampled_from([None, "s1", "s2"]),
    source_form=st.sampled_from([None, "a#", "#a"]),
)


@given(st.lists(ROWS, max_size=12), st.randoms())
def test_the_order_of_inputs_does_not_matter(rows, random):
    pairs = table(*(pair(word, partner, languages=("spa", "cat")) for word in "ab" for partner in "xz"))
    assert carry_details(pairs, table(*rows)) == carry_details(pairs, table(*random.sample(rows, len(rows))))


def test_a_close_relative_has_genders_though_few_are_stated():
    def occitan(word, tags, partner_tags):
        return pair(word, word, languages=("oci", "spa"), source_tags=tags, target_tags=partner_tags)

    words = [f"w{number}" for number in range(30)]
    inputs = [*(occitan(word, "n", "n") for word in words), occitan("lach", "n.m", "n.f")]
    inputs += [spanish(word, "n.f") for word in words]
    pairs = [pair("a", word, languages=("eng", "oci")) for word in (*words, "lach")]
    assert carried("target_tags", pairs, inputs) == ["n.f"] * 30 + ["n.m"]
