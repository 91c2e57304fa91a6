import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.errors import LexweaveError
from lexweave.text.languages import language_code, parse_pair


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("eng", ["en", "eng", "EN", " English ", "en-US", "en_GB", "anglais"]),
        ("fra", ["fr", "fre", "Français", "franc\u0327ais"]),
        ("tgl", ["tl", "tgl", "Tagalog"]),
        ("hbs", ["sh", "hbs", "Serbo-Croatian"]),
        ("srp", ["sr", "sr-Latn"]),
        ("nan", ["nan", "zh-min-nan"]),
        ("heb", ["he", "iw"]),
        ("cat", ["cat_valencia"]),
        ("qaa-x-kal", ["qaa-x-kal", "qaa-Latn-x-KAL"]),
        ("roa-opt", ["roa-opt"]),
        ("zzz", ["zzz"]),
        ("english notes", ["English notes"]),
        ("maor1246", ["maor1246"]),
    ],
)
def test_one_code_for_each_language(code, spellings):
    assert {language_code(spelling) for spelling in spellings} == {code}


@given(st.text("aenfrxzh-_ Lt1é", max_size=12))
def test_a_code_is_its_own_code(text):
    assert language_code(language_code(text)) == language_code(text)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ("eng-fra", ("eng", "fra")),
        ("EN-French", ("eng", "fra")),
        ("pt-BR-en", ("por", "eng")),
        ("en-pt_BR", ("eng", "por")),
        ("qaa-x-kal-qaa-x-bor", ("qaa-x-kal", "qaa-x-bor")),
        ("Serbo-Croatian-eng", ("hbs", "eng")),
        ("roa-opt-spa", ("roa-opt", "spa")),
    ],
)
def test_pairs(pair, expected):
    assert parse_pair(pair) == expected


@pytest.mark.parametrize("pair", ["eng", "eng-", "-fra", "en-eng", "eng-fra-spa", ""])
def test_what_is_not_a_pair(pair):
    with pytest.raises(LexweaveError, match="pair"):
        parse_pair(pair)
