import pytest

from lexweave.formats.registry import read_source
from xml_dictionaries import columns


@pytest.mark.parametrize(
    ("name", "word", "translations"),
    [
        ("apertium-dix/apertium-afr-nld.afr-nld.dix", "natrium", {"natrium"}),
        ("apertium-dix/apertium-oc-ca.oc-ca.dix", "hèr en sòrta", {"fer per manera"}),
        ("apertium-dix/apertium-ron-cat.ron-cat.dix", "curte de apel", {"tribunal d'apel·lació"}),
        ("freedict-tei/kha-eng.tei", "mareh", {"run"}),
        ("freedict-tei/oci-cat.cut.tei", "cort suprèma", {"tribunal suprem"}),
        ("freedict-tei/swh-eng.tei", "badili", {"substitute", "change", "exchange", "barter"}),
        ("freedict-tei/wikdict-100-en-de.tei", "proof", {"fest", "sicher"}),
        ("lift/AllFLExFields.lift", "คาม", {"A Word", "A Reversal Entries"}),
        ("lift/spec-reversals.lift", "utan", {"veg", "sayur", "jamu", "mushroom", "vegetable"}),
        ("lift/spec-subsenses.lift", "opon", {"grand kin", "ancestor", "master"}),
    ],
)
def test_a_word_has_the_translations_that_the_file_shows(test_data, name, word, translations):
    pairs = columns(read_source(test_data / "samples" / name))
    assert {target for source, target in pairs if source == word} == translations
