"""A lexicon's own senses are translated each from its own glosses, and verdicts stay with them."""

from pathlib import Path

import pytest

from entry_rows import ENG_FRA, rule, senses_of, table_rows, write_pairs
from lexweave.dictionary.entries import ENTRIES_SCHEMA
from lexweave.workflow.tables import load_table


@pytest.fixture
def run(lexweave):
    write_pairs(eng_fra=ENG_FRA)

    def run(lexicon, *more):
        Path("tet-eng.sfm").write_text(lexicon.replace(" / ", "\n") + "\n", "utf-8")
        return lexweave("run", "tet-eng.sfm", "d", "--pair", "tet-fra", *more)

    return run


def blanks():
    return [(row["headword"], row["gloss"], row["sense"]) for row in table_rows("outputs/tet-fra.untranslated.tsv")]


def test_two_senses_stay_two_through_a_further_pivot(run):
    Path("d/eng-fra.tsv").unlink()
    write_pairs(eng_spa="house casa|bread pan", spa_fra="casa maison|pan pain")
    run(r"\lx uma / \sn 1 / \ge house / \sn 2 / \ge bread", "--threshold", "0.02")
    assert senses_of("uma", "tet-fra") == {1: ["maison"], 2: ["pain"]}


def test_homonyms_without_numbers_stay_apart(run):
    run(r"\lx asu / \ge fire / \lx uma / \ge house / \lx asu / \ge dog")
    rows = [(row["target"], row["homonym"], row["definition"]) for row in table_rows("outputs/tet-fra.tsv")]
    assert rows == [("feu", "1", "fire"), ("chien", "2", "dog"), ("maison", "", "house")]


def test_a_homonym_does_not_take_anothers_pronunciation(run):
    run(r"\lx asu / \hm 1 / \ph [C-]a.su / \ge dog / \lx asu / \hm 2 / \ge fire")
    assert [row["source_pronunciation"] for row in table_rows("outputs/tet-fra.tsv")] == ["[C-]a.su", ""]


def test_senses_with_one_gloss_are_not_merged_and_one_with_two_is_not_split(run):
    run(r"\lx uma / \sn 1 / \ge house / \sn 2 / \ge house / \sn 3 / \ge dog; fire")
    assert {n: sorted(own) for n, own in senses_of("uma", "tet-fra").items()} == {
        1: ["maison"],
        2: ["maison"],
        3: ["chien", "feu"],
    }


def test_a_blank_sense_is_reported_beside_a_translated_one(run):
    said = run(r"\lx uma / \sn 1 / \ge dibble / \sn 2 / \ge house / \sn 3 / \ge 3PL").out
    assert senses_of("uma", "tet-fra") == {2: ["maison"]}
    assert blanks() == [("uma", "dibble", "1"), ("uma", "3PL", "3")]
    assert "Headwords with a translation: 1 of 1" in said and "own senses: 1 of 3" in said


@pytest.mark.parametrize("gloss", ["NEG.know", "know.NEG", "(not) know", "NEG-go", "didn't go", "$dog"])
def test_a_negated_gloss_and_a_marked_label_get_no_draft(run, gloss):
    run(rf"\lx la / \ge {gloss} / \lx uma / \ge house")
    assert senses_of("la", "tet-fra") == {}


def test_a_verdict_stays_with_its_sense_when_senses_move_and_gain_glosses(run):
    rule("tet-fra", "pan", "fourchu", sense="forked")
    rule("tet-fra", "pan", "busard", sense="swamp harrier")
    rule("tet-fra", "pan", "ils", sense="3PL")
    run(r"\lx pan / \ge forked / \lx pan / \ge swamp harrier / \lx pan / \ge 3PL / \lx uma / \ge house")
    assert senses_of("pan", "tet-fra") == {1: ["fourchu"], 2: ["busard"], 3: ["ils"]}
    run(r"\lx pan / \ge 3PL / \lx uma / \ge house / \lx pan / \ps n / \ge hawk; swamp harrier / \lx pan / \ge forked")
    assert senses_of("pan", "tet-fra") == {1: ["ils"], 2: ["busard"], 3: ["fourchu"]}


def test_a_verdict_whose_sense_is_gone_is_reported_and_moves_to_no_other(run):
    rule("tet-fra", "uma", "demeure", sense="house (only)")
    rule("tet-fra", "uma", "maison", False, sense="bread")
    said = run(r"\lx uma / \ge house; home").err
    assert senses_of("uma", "tet-fra") == {1: ["maison"]}
    assert said.count("its sense is gone") == 2


def test_verdicts_on_a_respelt_headword_leave_no_blank_entry(run):
    rule("tet-fra", "ooma", "demeure", sense="house")
    assert "its sense is gone" in run(r"\lx uma / \ge house").err
    assert blanks() == []


def test_an_accepted_word_that_returns_beside_an_edited_gloss_is_named(run):
    rule("tet-fra", "uma", "demeure", sense="house")
    said = run(r"\lx uma / \ge house / \g_fra logis", "--write-back", "tet-eng.sfm").out
    assert "`lexweave withdraw` keeps out: 'demeure'" in " ".join(said.split())


def test_a_rejection_for_one_sense_leaves_the_other(run):
    rule("tet-fra", "uma", "maison", False, sense="house; bread")
    run(r"\lx uma / \sn 1 / \ge house / \sn 2 / \ge house; bread", "--threshold", "0.02")
    assert senses_of("uma", "tet-fra") == {1: ["maison"], 2: ["pain"]}


def test_a_correction_without_a_sense_takes_that_of_the_rejected_word(run):
    rule("tet-fra", "uma", "pain", False)
    rule("tet-fra", "uma", "miche")
    run(r"\lx uma / \sn 1 / \ge house / \sn 2 / \ge bread")
    assert senses_of("uma", "tet-fra") == {1: ["maison"], 2: ["miche"]}


def test_an_addition_without_a_sense_claims_none_of_several_and_is_reported(run):
    rule("tet-fra", "uma", "case")
    rule("tet-fra", "asu", "cabot")
    said = run(r"\lx uma / \sn 1 / \ge house / \sn 2 / \ge bread / \lx asu / \ge dog").err
    assert senses_of("uma", "tet-fra") == {1: ["maison"], 2: ["pain"], 3: ["case"]}
    assert senses_of("asu", "tet-fra") == {1: ["chien", "cabot"]}
    assert "'case': it names none of the lexicon's senses" in said and "cabot" not in said


def test_own_senses_cannot_be_joined(run):
    rule("tet-fra", "uma", "house", sense="bread", joins=True)
    assert "are not joined" in run(r"\lx uma / \sn 1 / \ge house / \sn 2 / \ge bread").err
    assert senses_of("uma", "tet-fra") == {1: ["maison"], 2: ["pain"]}


@pytest.mark.parametrize(("note", "word"), [("of a finger or toe", "ongle"), ("metal spike", "clou")])
def test_a_note_chooses_the_meaning(run, note, word):
    rows = ["source\ttarget\tdefinition", "nail\tclou\ta spike of metal", "nail\tongle\t", "fingernail\tongle\t"]
    Path("d/eng-fra.tsv").write_text("\n".join(rows) + "\n")
    run(rf"\lx kuku / \ge nail ({note})")
    assert senses_of("kuku", "tet-fra")[1][0] == word


def test_another_dictionary_of_the_language_adds_senses_after_the_lexicons(run):
    write_pairs(tet_spa="uma casa|uma gato", spa_fra="casa maison|gato chat")
    run(r"\lx uma / \ge house")
    assert senses_of("uma", "tet-fra") == {1: ["maison"], 2: ["chat"]}


def test_a_lexicons_own_translations_keep_their_order(run):
    run(r"\lx uma / \ge house / \g_fra toit; case; abri", "--with-listed")
    assert senses_of("uma", "tet-fra")[1][:3] == ["toit", "case", "abri"]


def test_tables_saved_once_for_each_gloss_language_share_their_senses(lexweave):
    write_pairs(eng_fra=ENG_FRA, spa_fra="casa maison|pan pain")
    Path("tet-eng.tsv").write_text("uma\thouse, home\numa\tbread\n")
    Path("tet-spa.tsv").write_text("uma\tcasa, hogar\numa\tpan\n")
    lexweave("run", "tet-eng.tsv", "tet-spa.tsv", "d", "--pair", "tet-fra")
    rows = [(row["target"], row["definition"]) for row in table_rows("outputs/tet-fra.tsv")]
    assert rows == [("maison", "house, home / casa, hogar"), ("pain", "bread / pan")]


@pytest.mark.parametrize(
    "text", ["tet\tpos\teng\numa\tn\thouse\numa\tn\tbread\n", "eng\ttet\nhouse\tuma\nbread\tuma\n"]
)
def test_a_tables_senses_are_the_same_with_and_without_a_copy(lexweave, text):
    write_pairs(eng_fra=ENG_FRA)
    Path("words.tsv").write_text(text)
    lexweave("run", "words.tsv", "d", "--pair", "tet-fra", "--write-back", "words.tsv")
    lexweave("accept", "tet-fra", "uma", "miche", "--sense", "2")
    for more in ((), ("--write-back", "words.tsv")):
        lexweave("run", "words.tsv", "d", "--pair", "tet-fra", *more)
        assert senses_of("uma", "tet-fra") == {1: ["maison"], 2: ["pain", "miche"]}


def test_a_copy_is_not_overwritten_by_a_list_of_its_name(lexweave):
    write_pairs(eng_fra=ENG_FRA)
    Path("untranslated.tsv").write_text("tet\teng\numa\thouse\nai\tdibble\n")
    lexweave("run", "untranslated.tsv", "d", "--pair", "tet-fra", "--write-back", "untranslated.tsv")
    assert "uma\thouse\tmaison" in Path("outputs/tet-fra.copy.untranslated.tsv").read_text()
    assert blanks() == [("ai", "dibble", "1")]


def test_what_is_stored_grows_no_faster_than_one_senses_glosses(run):
    def stored(count):
        write_pairs(eng_fra="|".join(f"word{n} mot{n}" for n in range(count)))
        run(r"\lx uma / \ge " + "; ".join(f"word{n}" for n in range(count)))
        (rows,) = Path("outputs").rglob("rows.arrow")
        table = load_table(ENTRIES_SCHEMA, rows)
        assert f"mot{count - 1}" in table["target"].to_pylist()
        assert table["definition"][0].as_py().endswith("; …")
        return table.nbytes

    assert stored(1000) < 5 * stored(250)


@pytest.mark.parametrize("gloss", ["to bear", "To bear", "(to) bear"])
def test_a_gloss_that_shows_its_word_class_is_not_translated_as_another(run, gloss):
    Path("d/eng-fra.tsv").write_text("eng\tfra\tpos\nbear\tours\tn\npole\tpôle\tn\ndog\tchien\tn\n", "utf-8")
    run(rf"\lx lori / \ge {gloss} / \lx Póle / \ps n / \ge Pole / \lx asu / \ge dog")
    assert [row["target"] for row in table_rows("outputs/tet-fra.tsv")] == ["chien"]
    reasons = {row["headword"]: row["reason"] for row in table_rows("outputs/tet-fra.untranslated.tsv")}
    assert "another part of speech" in reasons["lori"]
