import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.errors import LexweaveError
from lexweave.review.typed import listed, translations_in, unlisted
from lexweave.text.spelling import normalise

KNOWN = {"grand", "vaste", "pomme de terre", "km/h", "eh bien, oui", "&", "quoi ?", "a; b"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("chien\nchat", ["chien", "chat"]),
        ("chien\r\n chat ;\n", ["chien", "chat"]),
        ("狗；犬、犬", ["狗", "犬"]),
        ("كلب، جرو", ["كلب", "جرو"]),
        ("grand, vaste", ["grand", "vaste"]),
        ("patate, pomme de terre,", ["patate", "pomme de terre"]),
        ("grand/vaste; gros / fort", ["grand", "vaste", "gros", "fort"]),
        ("grand.", ["grand"]),
        ("km/h; eh bien, oui; &; quoi ?", ["km/h", "eh bien, oui", "&", "quoi ?"]),
        ("a; b", ["a; b"]),
        ('"oui, bien sûr"; “?”; non', ["oui, bien sûr", "?", "non"]),
        ('dire "oui"', ['dire "oui"']),
        ("patte (de chien, de chat); 1,5 litre", ["patte (de chien, de chat)", "1,5 litre"]),
        ("comment ça va ?", ["comment ça va ?"]),
        (" ; ", []),
    ],
)
def test_what_people_type_is_split_into_translations(text, words):
    assert translations_in(text, KNOWN.__contains__) == words


@pytest.mark.parametrize(
    "text", ["?", "chien; ???", "-", "chien?", "?chien", "chien (?)", "n/a", "oui, bien sûr", "1. chien 2. chat"]
)
def test_what_is_no_word_or_is_unclear_is_refused(text):
    with pytest.raises(LexweaveError, match="quotation marks"):
        translations_in(text, KNOWN.__contains__)


@given(st.lists(st.text('a;," ', min_size=1).map(normalise).filter(bool), max_size=4))
def test_a_list_reads_back(words):
    assert unlisted(listed(words)) == words
