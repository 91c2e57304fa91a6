import subprocess
from dataclasses import replace
from itertools import product

import pytest

from browser import browser, installed, page  # noqa: F401
from lexweave.formats.registry import write_dictionary
from lexweave.text.folding import folded
from reading_rows import SPANISH, entries, row
from xml_dictionaries import dictionary, pair

MANY = ["".join(letters) for letters in product("abcdefghi", repeat=3)]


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


def test_the_dictionary_is_whole_and_says_what_it_is_sure_of(shown):
    tab = shown(SPANISH)
    assert texts(tab, ".entries p") == [
        "banco n 1 (para dinero) banque f /bɑ̃k/ 99% 2 (asiento) banc 80%, siège 50%?",
        "ir v aller",
        "llama1 n flamme",
        "llama2 n [llama, alpaca]",
        "ojalá pourvu 90%",
        "ser v être",
        "venir v venir",
        "vino /ˈbi.no/ n m vin",
    ]
    assert texts(tab, "h1") == ["Mi diccionario"]
    assert texts(tab, "header p")[0].startswith("Edition 1.0, maintained by The dictionary group.")
    assert texts(tab, "#sources li")[0].startswith("Spanish–German dictionary, spa-deu.tsv (licence: Creative")
    assert texts(tab, "#sources p")[0] == "Licence: CC BY-SA 3.0"


def test_a_converted_file_s_senses_are_numbered_for_each_part_of_speech(shown):
    rows = pair("run", "carrera", sense="1"), pair("go", "ir"), pair("run", "correr", "verb", sense="1")
    assert texts(shown(dictionary(*rows)), ".entries p") == ["go n ir", "run n 1 carrera ◆ v 2 correr"]


def test_the_index_has_the_surest_headword_first_with_the_marks_of_doubt(shown):
    tab = shown(entries(row("bread", "argent", confidence=0.26), row("money", "argent", confidence=0.98)))
    assert texts(tab, ".index p") == ["argent money 98%, bread 26%?"]


def test_headwords_follow_the_language_s_alphabet_or_the_user_s(shown):
    words = entries(*(row(word, "x") for word in ("ñu", "oso", "nube", "árbol")))
    assert texts(shown(words), ".entries h3") == ["A", "N", "Ñ", "O"]
    assert texts(shown(replace(words, alphabet="o ñ n a")), ".entries b") == ["oso", "ñu", "nube", "árbol"]


def test_search_gives_the_headword_then_words_that_start_so_then_the_rest(shown):
    rows = row("age", "x", definition="a time"), row("Time", "y"), row("timer", "z"), row("time", "w"), row("mime", "v")
    tab = shown(entries(*rows))
    tab.fill("input", "time")
    assert texts(tab, "p > b") == ["time", "Time", "timer", "w", "y", "age", "z"]
    assert texts(tab, "mark") == ["time", "Time", "time", "time", "Time", "time", "time"]


def test_search_folds_letters_as_the_review_page_does(shown):
    typed = {
        "oeil": "œil",
        "glowa": "głowa",
        "ΚΟΣ": "κόσ",
        "هذا": "هٰذا",
        "L’ÉTÉ": "l'été",
        "e mail": "e-mail",
        "本": "本",
    }
    words = ["œil", "głowa", "κόσμος", "هٰذا", "l'été", "e-mail", "日本語", "Straße", "İı", "がぎ", "한글", "क्षि", "ŋɔ̃ʔ"]
    tab = shown(entries(*(row(word, "x") for word in words)))
    for text, marked in typed.items():
        tab.fill("input", text)
        assert texts(tab, "p > b mark") == [marked]
    cases = [*words, *map(str.upper, words)]
    assert tab.evaluate("words => words.map(folded)", cases) == [folded(word).replace("-", " ") for word in cases]


def test_on_a_phone_a_link_shows_its_whole_entry_and_back_returns_to_the_search(shown):
    tab = shown(entries(*(row(word, f"x{word}") for word in MANY)))
    tab.set_viewport_size({"width": 360, "height": 640})
    tab.fill("input", "x")
    tab.click("text=Show more")
    assert tab.locator("#results p").count() == 200
    tab.fill("input", "xeee")
    tab.click("#results a")
    tab.wait_for_selector("p:target")
    bar, entry = tab.locator("#tools").bounding_box(), tab.locator("p:target").bounding_box()
    assert bar["y"] + bar["height"] <= entry["y"] < 200
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.go_back()
    tab.wait_for_selector("#results p")
    assert (tab.input_value("input"), texts(tab, "p > b")) == ("xeee", ["xeee", "eee"])


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_printed_page_names_its_first_and_last_headword(shown, tmp_path, paper):
    program = installed("pdftotext")
    tab = shown(
        entries(*(row(f"q{word}", "x", definition="lorem ipsum " * (n % 9)) for n, word in enumerate(MANY[:300])))
    )
    tab.fill("input", "qabc")
    tab.pdf(path=tmp_path / "out.pdf", format=paper)
    text = subprocess.run([program, "-raw", tmp_path / "out.pdf", "-"], capture_output=True, check=True).stdout.decode()
    pages = [[word for word in sheet.split() if word[0] == "q"] for sheet in text.partition("index")[0].split("\f")]
    pages = [words for words in pages if words]
    assert len(pages) > 2
    assert [word for words in pages for word in words[2:]] == [f"q{word}" for word in MANY[:300]]
    assert all(words[:2] == [words[2], words[-1]] for words in pages)
    assert not tab.locator(".sheet").count()


def test_printed_columns_start_on_the_side_where_the_script_does(shown):
    words = ["".join(letters) for letters in product("بتجدرسع", repeat=3)]
    tab = shown(entries(*(row(word, "x", languages=("ara", "eng")) for word in words)))
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    tab.emulate_media(media="print")
    paragraphs = tab.locator(".sheet").first.locator("p")
    first, last = paragraphs.first.bounding_box(), paragraphs.last.bounding_box()
    assert first["x"] >= last["x"] + last["width"]
    assert paragraphs.count() < len(words) / 2


def test_words_stay_text(shown):
    text = "</script><img src=x onerror=alert(1)>\"'{{7*7}}"
    details = dict.fromkeys(("definition", "example", "source_pronunciation", "source_label", "target_label"), text)
    tab = shown(entries(row(text, text, text, (text, "eng"), **details), row("a", "", gloss=text), title=text))
    assert text in texts(tab, ".entries b")
    tab.fill("input", "img")
    assert texts(tab, "mark")
    assert not tab.locator("img").count()


def test_an_empty_dictionary(shown):
    assert texts(shown(dictionary()), "h1") == ["Empty dictionary"]
