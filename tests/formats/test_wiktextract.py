import json

import pytest

from lexweave.errors import InputError
from table_reading import languages, read, rows, skips

BANK = {
    "word": "bank",
    "lang_code": "en",
    "pos": "noun",
    "translations": [
        {"lang_code": "fr", "word": "banque", "sense": "for money", "tags": ["feminine"]},
        {"code": "fr", "word": "rive", "sense": "of a river"},
        {"lang_code": "de", "sense": "of a river", "note": "no single word"},
    ],
    "senses": [{"translations": [{"lang_code": "cmn", "word": "銀行 /银行", "sense": "for money"}]}],
}
OTHER_BANK = {
    "word": "bank",
    "lang_code": "en",
    "pos": "noun",
    "translations": [{"code": "fr", "word": "banc", "sense": "row"}],
}
NAME = {
    "word": "Wien",
    "lang_code": "de",
    "pos": "name",
    "translations": [{"code": "fr", "word": "Vienne", "sense_index": 2}],
}
DUMP = "".join(json.dumps(entry) + "\n" for entry in [{"title": "a redirect"}, BANK, OTHER_BANK, NAME])


def test_translations_senses_and_genders(tmp_path):
    reading = read(tmp_path, "a.jsonl", DUMP)
    assert rows(reading, "source", "source_pos", "target", "target_lang", "sense", "target_tags") == [
        ("bank", "noun", "banque", "fra", "1", "n.f"),
        ("bank", "noun", "rive", "fra", "2", None),
        ("bank", "noun", "銀行", "cmn", "1", None),
        ("bank", "noun", "银行", "cmn", "1", None),
        ("bank", "noun", "banc", "fra", "2/1", None),
        ("Wien", "properNoun", "Vienne", "fra", "2", None),
    ]
    assert skips(reading) == [(2, "empty-word")]


def test_the_language_filter(tmp_path):
    assert languages(read(tmp_path, "a.jsonl", DUMP, languages=("French", "en"))) == {("eng", "fra")}
    assert languages(read(tmp_path, "a.jsonl", DUMP, languages=("fr",))) == {("eng", "fra"), ("deu", "fra")}
    with pytest.raises(InputError, match="fin, swe"):
        read(tmp_path, "a.jsonl", DUMP, languages=("fi", "sv"))


def test_half_a_character_costs_one_pair(tmp_path):
    reading = read(tmp_path, "a.jsonl", DUMP.replace("rive", "\\ud800"), languages=("en", "fr"))
    assert skips(reading) == [(2, "control-character")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"word": "a", "lang_code": "fr", "senses": []}\n', "no `translations`"),
        (DUMP + '{"word": "a", "forms": [{}', "line 5.*truncated"),
        (DUMP + "[1]\n" + DUMP, "line 5.*object"),
        ("[" * 100_000, "nested"),
    ],
    ids=["none", "truncated", "array", "deep"],
)
def test_unusable_dumps(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, "a.jsonl", text)


def test_common_is_a_gender_and_a_prepositional_phrase_no_preposition(tmp_path):
    entries = [
        {"word": word, "lang_code": "en", "pos": pos, "translations": [{"code": "sv", "word": "x", "tags": ["common"]}]}
        for word, pos in [("car", "noun"), ("at home", "prep_phrase")]
    ]
    reading = read(tmp_path, "a.jsonl", "\n".join(map(json.dumps, entries)))
    assert (rows(reading, "source_pos", "target_tags"), reading.notes) == ([("noun", "n.ut"), ("", None)], ())
