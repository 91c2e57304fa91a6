"""Verdicts for a sense, by command and by sheet, as they come out in the dictionary."""

import shutil
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from lexweave.project.verdicts import read_notes, read_verdicts
from lexweave.store.workspace import Workspace
from review_entries import RECORDS, senses, write_lexicon

SHEET, VERDICTS = "tet-fra.review.xlsx", Path("verdicts.tsv")


def test_a_sense_is_named_by_its_number_or_its_text(field):
    field("run", "--threshold", 0.1)  # so that house has its second translation, domicile
    field("accept", "tet-fra", "pan", "busard", "--sense", "harrier", "--note", "a bird", "--author", "AB")
    field("accept", "tet-fra", "pan", "fourchu, bifide", "--sense", 1, "--pos", "adj")
    field("reject", "tet-fra", "uma", "domicile", "--sense", "house")
    write_lexicon(RECORDS[::-1])
    assert senses(field, "pan") == {"forked": ["fourchu", "bifide"], "swamp harrier": ["busard"]}
    assert senses(field, "uma") == {"house": ["maison"], "bread": ["pain"]}
    assert list(read_notes(VERDICTS).values()) == ["a bird"] and VERDICTS.read_text().count("\tAB") == 1


@pytest.mark.parametrize(("name", "cause"), [("r", "several senses"), ("4", "no sense '4'"), ("", "no sense ''")])
def test_an_unclear_sense_gets_a_list(field, name, cause):
    message = field("accept", "tet-fra", "uma", "case", "--sense", name, code=1).err
    assert cause in message and "2. (noun) bread – pain" in message and not VERDICTS.exists()


def test_withdrawing_takes_one_sense_or_all(field):
    for number in (1, 2, 3):
        field("accept", "tet-fra", "uma", "foyer", "--sense", number)
    field("withdraw", "tet-fra", "uma", "foyer", "--sense", "bread")
    assert [gloss for gloss, words in senses(field, "uma").items() if "foyer" in words] == [
        "house",
        "ritual clan group",
    ]
    assert "no verdict" in field("withdraw", "tet-fra", "uma", "foyer", "--sense", "bread", code=1).err
    field("withdraw", "fra-tet", "foyer", "uma")
    assert not read_verdicts(VERDICTS)


def test_a_contradiction_stops_a_run_but_not_its_settling(field):
    VERDICTS.write_text("".join(f"tet\tfra\t{pair}\t{v}\n" for pair in ("asu\tfeu", "uma\tpain") for v in "yn"))
    assert "'asu' 'feu' contradicts line 1" in field("run", code=1).err
    field("withdraw", "tet-fra", "asu", "feu")
    field("reject", "tet-fra", "uma", "pain")
    assert "bread" not in senses(field, "uma")


def test_only_the_usual_word_changes_the_order(field):
    field("run", "--threshold", 0.1)  # so that house has its second translation, domicile
    first, second = senses(field, "uma")["house"]
    field("accept", "tet-fra", "uma", second)
    assert senses(field, "uma")["house"] == [first, second]
    field("accept", "tet-fra", "uma", second, "--usual")
    assert senses(field, "uma")["house"] == [second, first]
    field("accept", "tet-fra", "uma", "case", "--usual", "--sense", "house")
    assert senses(field, "uma")["house"] == ["case", first, second]


def test_words_are_moved_and_senses_split_and_joined(defined):
    money, river = "a firm that lends money", "the edge of a river"
    defined("verdicts", "move", "eng-fra", "bank", "berge", "money")
    assert senses(defined, "bank") == {money: ["banque", "berge"], river: ["rive"]}
    defined("verdicts", "split", "eng-fra", "bank", "berge", "of a canal")
    apart = senses(defined, "bank")
    assert apart == {money: ["banque"], river: ["rive"], "of a canal": ["berge"]}
    defined("verdicts", "join", "eng-fra", "bank", "river", "canal")
    assert {meaning: set(words) for meaning, words in senses(defined, "bank").items()} == {
        money: {"banque"},
        river: {"rive", "berge"},
    }
    defined("verdicts", "unjoin", "eng-fra", "bank")
    assert senses(defined, "bank") == apart


def test_a_lexicons_senses_are_not_joined_or_split(field):
    assert "tet-eng.db" in field("verdicts", "join", "tet-fra", "uma", 1, 2, code=1).err
    assert "tet-eng.db" in field("verdicts", "split", "tet-fra", "uma", "maison", "big", code=1).err


def fill_in(answers, headings=None):
    """Answers rows by gloss, or gloss and target, and turns the sheet upside down. Returns the rows as they were."""
    workbook = openpyxl.load_workbook(SHEET)
    header, *rows = workbook.active.values
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    filled = [row | answers.get(row["gloss"], {}) | answers.get((row["gloss"], row["target"]), {}) for row in rows]
    workbook.active.delete_rows(1, len(rows) + 1)
    for number, row in enumerate([[(headings or {}).get(name, name) for name in header], *filled[::-1]], 1):
        for column, value in enumerate(row if number == 1 else row.values(), 1):
            workbook.active.cell(number, column, value)
    workbook.save(SHEET)
    return rows


def test_the_sheet_has_a_row_for_each_sense(field):
    field("verdicts", "sheet", "tet-fra", "--order", "dictionary")
    rows = [row for row in fill_in({}) if row["source"] == "uma"]
    assert [(row["sense"], row["gloss"], row["example"], row["target"]) for row in rows] == [
        (1, "house", "uma boot", "; ".join(senses(field, "uma")["house"])),
        (2, "bread", None, "pain"),
        (3, "ritual clan group", None, None),
    ]
    assert "exists already" in field("verdicts", "sheet", "tet-fra", code=1).err
    assert "empty" in field("verdicts", "import", SHEET, code=1).err


def test_the_least_sure_senses_come_first_and_those_that_are_done_last(field):
    field("accept", "tet-fra", "asu", "feu")
    field("verdicts", "sheet", "tet-fra")
    rows = fill_in({})
    confidences = [row["confidence"] for row in rows[:4]]
    assert confidences == sorted(confidences) and [row["target"] for row in rows[4:]] == [None] * 4 + ["feu"]


def test_each_answer_comes_back_to_its_sense_after_sorting_and_an_update(field):
    field("run", "--threshold", 0.1)  # so that each gloss has its draft
    field("verdicts", "sheet", "tet-fra")
    answers = {
        "forked": {"correction": "fourchu"},
        "swamp harrier": {"correction": "busard\nbusard des roseaux", "usual": "busard des roseaux"},
        "house": {"correction": "maison；case", "note": "thatched"},
        "bread": {"verdict": "Reject "},
        "dog": {"verdict": "yes", "correction": "chiot"},
        "cat; kitten": {"target": "chat"},
        "3PL": {"correction": "ils", "verdict": "reject"},
        "ritual clan group": {"note": "ask an elder"},
    }
    fill_in(answers, {"correction": "Corrections"})
    write_lexicon([r"\lx pan / \hm 3 / \ge bread", *RECORDS[::-1]])
    field("run")
    for _ in range(2):
        assert "9 accepted, 3 rejected" in field("verdicts", "import", SHEET).out
    assert senses(field, "pan") == {
        "bread": ["pain"],
        "forked": ["fourchu"],
        "swamp harrier": ["busard des roseaux", "busard"],
    }
    assert senses(field, "uma") == {"house": ["maison", "case"]}
    assert senses(field, "asu") == {"dog": ["chien", "chiot"], "fire": ["feu"]}
    assert [*senses(field, "busa").values(), *senses(field, "sira").values()] == [["chat"], ["ils"]]
    assert set(read_notes(VERDICTS).values()) == {"thatched", "ask an elder"}


def test_a_sheet_reverses_a_later_verdict_only_when_told_to(field):
    field("verdicts", "sheet", "tet-fra")
    fill_in({"bread": {"verdict": "reject"}})
    field("accept", "fra-tet", "pain", "uma")
    assert "'pain' 'uma'" in field("verdicts", "import", SHEET, code=1).err
    field("verdicts", "import", SHEET, "--overrule")
    assert "bread" not in senses(field, "uma")


def test_every_bad_row_is_named_and_nothing_imported(field):
    field("verdicts", "sheet", "tet-fra")
    bad = {
        "forked": {"correction": "?"},
        "3PL": {"verdict": "accept"},
        "bread": {"verdict": "perhaps"},
        "dog": {"correction": date(2020, 5, 1)},
        "fire": {"correction": "accept"},
    }
    fill_in(bad | {"house": {"verdict": "accept"}})
    assert field("verdicts", "import", SHEET, code=1).err.count(", row ") == len(bad) and not VERDICTS.exists()


def test_a_column_of_answers_is_not_lost_to_a_new_heading(field):
    field("verdicts", "sheet", "tet-fra")
    fill_in({"forked": {"correction": "fourchu"}, "house": {"verdict": "accept"}}, {"correction": "korrektur"})
    assert "no column headed correction; if that is now 'korrektur'" in field("verdicts", "import", SHEET, code=1).err


@pytest.mark.parametrize("has_build", [True, False])
def test_a_sheet_with_a_row_for_each_pair_finds_its_senses_by_their_glosses(field, has_build):
    field("run", "--threshold", 0.1)  # so that house has its second translation, domicile
    shutil.copyfile(Path(__file__).with_name("sheets") / "by-pair.review.xlsx", SHEET)
    answers = {"forked": "fourchu", "swamp harrier": "busard", "3PL": "ils", ("house", "domicile"): "case"}
    fill_in({row: {"correction": word} for row, word in answers.items()})
    if not has_build:
        shutil.rmtree(Workspace(Path("outputs")).cache / "graph")
    field("verdicts", "import", SHEET)
    assert senses(field, "pan") == {"forked": ["fourchu"], "swamp harrier": ["busard"]}
    assert senses(field, "uma") == {"house": ["maison", "case"], "bread": ["pain"]}


def test_an_answer_whose_sense_is_gone_is_kept_and_reported(field):
    field("verdicts", "sheet", "tet-fra")
    fill_in({"forked": {"correction": "fourchu"}})
    write_lexicon(RECORDS[1:])
    field("run")
    assert "its sense is gone" in field("verdicts", "import", SHEET).err
    assert len(read_verdicts(VERDICTS)) == 1 and "swamp harrier" not in senses(field, "pan")


def test_an_output_that_goes_against_a_verdict_for_a_sense_is_set_aside(field):
    field("accept", "tet-fra", "uma", "pain", "--sense", "house")
    field("reject", "tet-fra", "asu", "feu", "--sense", "fire")
    assert "tet-fra.tsv goes against the verdict" in field("run", "--pair", "fra-tet").err


def test_a_speaker_can_add_rows(field):
    field("verdicts", "sheet", "tet-fra")
    workbook = openpyxl.load_workbook(SHEET)
    header = [cell.value for cell in workbook.active[1]]
    for row in (
        {"source": "manu", "source_pos": "n", "target": "oiseau, poule"},
        {"source": "pan", "sense": 2, "correction": "busard"},
        {"source": "asu", "target": "feu", "verdict": "reject"},
    ):
        workbook.active.append([row.get(name) for name in header])
    workbook.save(SHEET)
    field("verdicts", "import", SHEET)
    assert list(senses(field, "manu").values()) == [["oiseau", "poule"]]
    assert (senses(field, "pan"), senses(field, "asu")) == ({"swamp harrier": ["busard"]}, {"dog": ["chien"]})
