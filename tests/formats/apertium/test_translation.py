"""Exports, compiled and run by lttoolbox itself."""

import pytest

from apertium_files import translations
from lexweave.dictionary.model import Dictionary
from lexweave.errors import InputError
from lexweave.export.carry import carry_details
from lexweave.formats.registry import read_source, write_dictionary
from xml_dictionaries import columns, dictionary, dix, dix_entry, pair, read_text, table


@pytest.fixture
def compiled(tmp_path):
    """Gives a function that translates analyses in one direction, each to a list of translations."""

    def compile_(dictionary):
        write_dictionary(dictionary, tmp_path / "out.dix")
        return lambda *words: [found.split("/") for found in translations(tmp_path / "out.dix", *words)]

    return compile_


def test_gender_on_one_side_and_a_multiword(compiled):
    translate = compiled(
        dictionary(
            pair("house", "casa", target_tags="n.f"),
            pair("take out", "sacar", "verb", source_form="take# out"),
            pair("ice cream", "helado", target_tags="n.m"),
            pair("song", "cancio\u0301n", target_tags="n.f"),
        )
    )
    english = ["house<n><pl>", "take# out<vblex><inf>", "ice cream<n><sg>", "song<n><sg>"]
    spanish = ["casa<n><f><pl>", "sacar<vblex><inf>", "helado<n><m><sg>", "canción<n><f><sg>"]
    assert translate("lr", *english) == [[word] for word in spanish]
    assert translate("rl", *spanish) == [[word] for word in english]


def test_genders_that_differ_or_are_unknown(compiled):
    languages = ("fra", "spa")
    translate = compiled(
        dictionary(
            pair("lait", "leche", languages=languages, source_tags="n.m", target_tags="n.f"),
            pair("lit", "cama", languages=languages, target_tags="n.f"),
            pair("chat", "gato", languages=languages),
            pair("grand", "grande", "adjective", languages, target_tags="adj.mf"),
        )
    )
    assert translate("lr", "lait<n><m><sg>", "lit<n><m><sg>", "chat<n><f><pl>", "grand<adj><f><sg>") == [
        ["leche<n><f><sg>"],
        ["cama<n><f><sg>"],
        ["gato<n><f><pl>"],
        ["grande<adj><mf><sg>"],
    ]
    assert translate("rl", "leche<n><f><sg>", "cama<n><f><sg>") == [["lait<n><m><sg>"], ["lit<n><GD><sg>"]]


def test_an_unknown_gender_is_not_copied_into_a_language_without_any(compiled):
    translate = compiled(dictionary(pair("house", "casa", target_tags="n.f"), pair("bed", "cama")))
    assert translate("rl", "cama<n><f><pl>") == [["bed<n><pl>"]]


def test_words_without_tags(compiled):
    translate = compiled(
        dictionary(pair("sun", "sol", ""), pair("eat", "comer", "verb", source_pos=""), pair("and", "y", "conjunction"))
    )
    found = translate("lr", "sun<n><sg>", "sunny<adj>", "eat<vblex><inf>", "and<cnjcoo>")
    assert found == [["sol<n><sg>"], ["@sunny<adj>"], ["comer<vblex><inf>"], ["y<cnjcoo>"]]


def test_each_word_has_one_translation_and_no_pair_is_lost(compiled, tmp_path):
    scores = {("car", "auto"): 0.6, ("car", "coche"): 0.9, ("auto", "auto"): 0.8, ("coach", "coche"): 0.5}
    translate = compiled(dictionary(*(pair(*words, confidence=score) for words, score in scores.items())))
    assert translate("lr", "car<n>", "auto<n>", "coach<n>") == [["coche<n>"], ["auto<n>"], ["coche<n>"]]
    assert translate("rl", "auto<n>", "coche<n>") == [["auto<n>"], ["car<n>"]]
    assert columns(read_source(tmp_path / "out.dix"), "direction", "confidence") == [
        ("car", "auto", "neither", 0.6),
        ("car", "coche", "both", 0.9),
        ("auto", "auto", "both", 0.8),
        ("coach", "coche", "LR", 0.5),
    ]


def test_stated_directions_hold_unless_they_clash(compiled):
    translate = compiled(
        dictionary(
            pair("a", "x", confidence=0.9),
            pair("a", "y", confidence=0.2, direction="both"),
            pair("a", "z", confidence=0.3, direction="both"),
            pair("b", "w", direction="RL"),
        )
    )
    assert translate("lr", "a<n>", "b<n>") == [["z<n>"], ["@b<n>"]]
    assert translate("rl", "x<n>", "y<n>", "w<n>") == [["a<n>"], ["a<n>"], ["b<n>"]]


def test_the_lightest_entry_is_the_default_and_weights_are_kept(compiled, tmp_path):
    entries = dix_entry("bank|n", "orilla|n", 'w="2.5"') + dix_entry("bank|n", "banco|n", 'w="0.5"')
    translate = compiled(Dictionary(read_text(tmp_path / "eng-spa.dix", dix(entries)).entries, ()))
    assert translate("lr", "bank<n>") == [["banco<n>"]]
    assert columns(read_source(tmp_path / "out.dix"), "weight") == [("bank", "orilla", "2.5"), ("bank", "banco", "0.5")]


def test_a_name_of_no_stated_kind_has_its_tags_copied(compiled):
    translate = compiled(dictionary(pair("Murray", "Murray", "properNoun", source_tags="np.cog.mf.sp")))
    assert translate("rl", "Murray<np><cog><mf><sp>") == [["Murray<np><cog><mf><sp>"]]


def test_a_multiword_whose_words_have_tags_survives_conversion(compiled, tmp_path):
    reading = read_text(tmp_path / "eus-spa.dix", dix(dix_entry('lan<s n="n"/><b/>egin|vblex', "trabajar|vblex")))
    assert columns(reading, "source_pos") == [("lan egin", "trabajar", "verb")]
    assert compiled(Dictionary(reading.entries, ()))("rl", "trabajar<vblex><inf>") == [["lan<n> egin<vblex><inf>"]]


def test_markup_in_words_stays_text(compiled):
    translate = compiled(dictionary(pair("R&D", 'a"--"'), pair("C#", "=1+1")))
    assert translate("lr", "R&D<n>", "C#<n>") == [['a"--"<n>'], ["=1+1<n>"]]


def test_an_empty_dictionary_compiles(compiled):
    assert compiled(dictionary())("lr", "a<n>") == [["@a<n>"]]


def test_carried_tags_translate_in_every_number(compiled):
    inputs = table(
        pair("crisis", "crise", languages=("spa", "fra"), source_tags="n.f.ND", target_tags="n.f.sg"),
        pair("crisis", "crise", languages=("eng", "fra"), source_tags="n.pl", target_tags="n.f.pl"),
    )
    translate = compiled(Dictionary(carry_details(table(pair("crisis", "crisis")), inputs), ()))
    assert translate("lr", "crisis<n><sg>", "crisis<n><pl>") == [["crisis<n><f><sg>"], ["crisis<n><f><pl>"]]


def test_a_real_dictionary_survives_conversion(compiled, test_data, tmp_path):
    reading = read_source(test_data / "samples/apertium-dix/apertium-oc-ca.oc-ca.dix")
    translate = compiled(Dictionary(reading.entries, (reading.credit,)))
    assert set(columns(read_source(tmp_path / "out.dix"))) == set(columns(reading))
    rows = [row for row in reading.entries.to_pylist() if row["direction"] != "RL" and row["source"].isalpha()]
    words = [row["source"] + "".join(f"<{tag}>" for tag in row["source_tags"].split(".")) for row in rows]
    found = translate("lr", *(word for word in words if word.islower()))
    assert len(found) > 2000
    assert all(len(one) == 1 and not one[0].startswith("@") for one in found)


def test_several_language_pairs_are_refused(tmp_path):
    with pytest.raises(InputError, match="one language pair"):
        write_dictionary(dictionary(pair("a", "b"), pair("a", "c", languages=("eng", "fra"))), tmp_path / "out.dix")
