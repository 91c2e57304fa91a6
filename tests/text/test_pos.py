import pytest

from lexweave.errors import LexweaveError
from lexweave.text.pos import PARTS_OF_SPEECH, part_of_speech, recognise


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        (
            "noun",
            ["n", "N.", "NOUN", "Nom", "n.m", "<n><f>", "n. f.", "http://www.lexinfo.net/ontology/2.0/lexinfo#noun"],
        ),
        ("properNoun", ["np", "np.ant", "pn", "PROPN", "name", "Proper Noun", "lexinfo:properNoun"]),
        ("verb", ["vblex", "vt", "v.t.", "Transitive verb", "AUX"]),
        ("preposition", ["pr", "prep"]),
        ("coordinatingConjunction", ["cnjcoo", "CCONJ", "Coordinating connective"]),
        ("", ["", "adj/adv", "phrase", "X", "quux"]),
    ],
)
def test_labels_of_every_format(name, labels):
    assert {part_of_speech(label, {}) for label in labels} == {name}


def test_each_name_is_its_own_label():
    assert tuple(map(part_of_speech, PARTS_OF_SPEECH)) == PARTS_OF_SPEECH


def test_the_users_map_comes_first():
    pos_map = {"KB": "n", "a": "article", "A": "adjective", "v": ""}
    labels = ["kb", "a", "A", "v", "adv"]
    assert [part_of_speech(label, pos_map) for label in labels] == ["noun", "article", "adjective", "", "adverb"]
    assert recognise("KK", pos_map) is None
    with pytest.raises(LexweaveError, match="nuon"):
        part_of_speech("kb", {"kb": "nuon"})
