import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary.notes import Grammar, read_notes, split_items, without_html, without_stress
from table_reading import read, rows


@pytest.mark.parametrize(
    ("text", "word", "grammar"),
    [
        ("Haus {n} [ugs.]", "Haus", ("noun", "nt", "ugs.")),
        ("odkritje <n, n, sg>", "odkritje", ("n", "nt", "")),
        ("casa (f.)", "casa", ("noun", "f", "")),
        ("run [v]", "run", ("v", "", "")),
        ("shore (of a lake (or sea))", "shore", ("", "", "of a lake (or sea)")),
        ("colo(u)r", "colo(u)r", ("", "", "")),
        ("(re)write", "(re)write", ("", "", "")),
        ("a < b > c", "a < b > c", ("", "", "")),
        ("open (ended", "open (ended", ("", "", "")),
    ],
)
def test_a_word_and_what_its_notes_tell(text, word, grammar):
    assert read_notes(text) == (word, Grammar(*grammar))


def test_a_table_loses_its_notes_but_not_the_remarks_of_a_gloss(tmp_path):
    text = "Haus {n} [ugs.]\t\tdeu\tflee (of animals)\t\teng\n[sic]\t\tdeu\t<i>a</i> [1]\t\teng\n"
    assert rows(read(tmp_path, "a.tsv", text), "source", "source_pos", "source_tags", "source_label", "target") == [
        ("Haus", "noun", "n.nt", "ugs.", "flee (of animals)"),
        ("[sic]", "", None, None, "a [1]"),
    ]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("<div>a</div><div>b&nbsp;</div>", "a;b"), ("a<br />b", "a;b"), ("<b>", "<b>"), ("R&D <km>", "R&D <km>")],
)
def test_html(text, shown):
    assert without_html(text, ";") == shown


@pytest.mark.parametrize(
    ("language", "word", "bare"),
    [
        ("rus", "ёлка-за́йка", "ёлка-зайка"),
        ("ukr", "краї́на", "країна"),
        ("bul", "вѝно", "вино"),
        ("bul", "ѝ", "ѝ"),
        ("mkd", "ку́ќа", "куќа"),
        ("rus", "café", "café"),
        ("spa", "canción", "canción"),
    ],
)
def test_stress_marks_go_and_letters_stay(language, word, bare):
    assert without_stress(word, language) == bare


def test_lists_are_split_outside_brackets_numbers_and_entities():
    assert split_items("a {m, f}, 1,5 l; b <n, sg>,R&amp;D", ",;") == ["a {m, f}", " 1,5 l", " b <n, sg>", "R&amp;D"]


@given(st.text("ab ,()[]{}<>", max_size=14))
def test_a_word_has_only_letters_of_its_text_in_their_order(text):
    letters = iter(text)
    assert all(letter in letters for letter in read_notes(text)[0].replace(" ", ""))
