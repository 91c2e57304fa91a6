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
        ("properNoun", ["np.ant.f.sg"], "np.ant.f"),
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


def test_a_name_of_unknown_kind_takes_its_partners():
    inputs = [spanish("Ana", "np.ant.f", pos="properNoun")]
    assert carried("source_tags", [pair("Ann", "Ana", "properNoun")], inputs) == ["np.ant"]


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
