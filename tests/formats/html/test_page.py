from dataclasses import replace

import pytest

from browser import browser, page  # noqa: F401
from lexweave.formats.registry import write_dictionary
from xml_dictionaries import dictionary, pair

SPANISH = ("spa", "eng")
WORDS = dictionary(
    pair("ñu", "gnu", languages=SPANISH),
    pair("oso", "bear", languages=SPANISH, confidence=0.3),
    pair("nube", "cloud", languages=SPANISH),
    pair("árbol", "tree", languages=SPANISH, sense="1", definition="planta"),
    pair("árbol", "shaft", languages=SPANISH, sense="2"),
    pair("árbol", "axle", languages=SPANISH, sense="2"),
)


@pytest.fixture
def shown(page, tmp_path):  # noqa: F811
    def shown(dictionary):
        write_dictionary(dictionary, tmp_path / "out.html")
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "out.html").as_uri())
        assert requests == [page.url]
        return page

    return shown


def texts(tab, selector):
    return [" ".join(text.split()) for text in tab.locator(f"{selector}:visible").all_inner_texts()]


def test_entries_by_sense_in_the_language_s_order_with_an_index_and_credits(shown):
    tab = shown(WORDS)
    assert texts(tab, ".entries p") == [
        "árbol n 1 (planta) tree 2 shaft, axle",
        "nube n cloud",
        "ñu n gnu",
        "oso n bear?",
    ]
    assert texts(tab, ".entries h3") == ["A", "N", "Ñ", "O"]
    assert texts(tab, ".index p")[:2] == ["axle árbol", "bear oso"]
    assert texts(tab, "#sources li") == ["Words -- & <more> (licence: GPL-3.0)"]


def test_the_user_s_alphabet_orders_the_headwords(shown):
    assert texts(shown(replace(WORDS, alphabet="o ñ n a")), ".entries b") == ["oso", "ñu", "nube", "árbol"]


def test_search_ignores_accents_and_a_link_ends_it(shown):
    tab = shown(WORDS)
    tab.fill("input", "ARB")
    assert texts(tab, ".letter b") == ["árbol", "axle", "shaft", "tree"]
    tab.fill("input", "gnu")
    tab.click(".index p:visible a")
    assert texts(tab, "p:target b") == ["ñu"]
    assert len(texts(tab, ".entries p")) == 4


def test_it_prints_whole_in_two_columns_from_the_side_where_the_script_starts(shown):
    tab = shown(dictionary(*(pair(word, "x", languages=("ara", "eng")) for word in ("باب", "بيت", "كتاب", "ماء"))))
    tab.fill("input", "باب")
    tab.emulate_media(media="print")
    first, *_, last = (entry.bounding_box() for entry in tab.locator(".entries p").all())
    assert first["x"] >= last["x"] + last["width"]


def test_words_stay_text(shown):
    attack = "</script><img src=x onerror=alert(1)>\"'{{7*7}}"
    tab = shown(dictionary(pair(attack, attack, languages=(attack, "eng"), definition=attack)))
    assert texts(tab, ".entries b") == [attack]
    assert not tab.locator("img").count()


def test_an_empty_dictionary(shown):
    assert texts(shown(dictionary()), "h1") == ["Empty dictionary"]
