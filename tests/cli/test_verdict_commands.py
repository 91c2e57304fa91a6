import shutil
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from lexweave.project.verdicts import read_notes, read_verdicts
from small_projects import SIZE, edit_project, kept, pair, word, write_sources

ODD = word("eng", 2), word("fra", 3)
SHEET = "eng-fra.review.xlsx"


def test_verdicts_outlast_sources_settings_and_the_workspace(project, lexweave):
    lexweave("reject", "eng-fra", *pair(1))
    lexweave("accept", "fr-en", *ODD[::-1])
    for change in (
        lambda: None,
        lambda: write_sources("eng-ita", "ita-fra"),
        lambda: edit_project("#   threshold = 0.6", "threshold = 0.99"),
        lambda: edit_project("threshold = 0.99", "threshold = 0.01"),
        lambda: edit_project("# one_to_one = false", "one_to_one = true"),
        lambda: edit_project('# method = "mad"', 'method = "pivot"'),
        lambda: shutil.rmtree("outputs"),
    ):
        change()
        assert lexweave("update", "--json").json["status"] == "published"
        assert ODD in kept() and pair(1) not in kept()
    assert pair(2) not in kept()  # one to one, the accepted pair has driven out its rival
    lexweave("withdraw", "eng-fra", *pair(1))
    lexweave("update")
    assert pair(1) in kept()
    assert "no verdict" in lexweave("withdraw", "eng-fra", *pair(1), code=1).err


def test_a_verdict_on_a_word_that_has_left_is_kept_and_reported(project, lexweave):
    last = pair(SIZE - 1)
    lexweave("accept", "eng-fra", *last)
    write_sources("eng-spa", "spa-fra", size=SIZE - 1)
    for _ in range(2):
        ended = lexweave("update", "--json")
        assert [verdict["source"] for verdict in ended.json["stranded_verdicts"]] == [last[0]] and last[0] in ended.err
    assert last in kept()


def test_a_word_that_no_source_has_draws_a_warning(project, lexweave):
    assert lexweave("accept", "eng-fra", *pair(1)).err == ""
    assert "no source has '-ly' in eng" in lexweave("accept", "eng-fra", "-ly", word("fra", 1)).err


def test_a_plain_run_honours_verdicts(lexweave):
    write_sources("eng-spa", "spa-fra")
    assert "holds no run" in lexweave("reject", "eng-fra", *pair(1), code=1).err
    lexweave("run", "lists", "--pair", "eng-fra")
    lexweave("reject", "eng-fra", *pair(1))
    assert "the list of verdicts has changed" in lexweave("status").out
    lexweave("export")
    assert pair(1) not in kept()
    shutil.rmtree("outputs")
    lexweave("reject", "eng-fra", *pair(2))
    lexweave("run", "lists", "--pair", "eng-fra")
    assert len(kept()) == SIZE - 2


def fill_in(**columns):
    """Each keyword heads a column, and gives its first cells. Returns the rows by their headings."""
    workbook = openpyxl.load_workbook(SHEET)
    sheet = workbook.active
    for name, values in columns.items():
        column = next((cell.column for cell in sheet[1] if cell.value == name), sheet.max_column + 1)
        for row, value in enumerate([name, *values], 1):
            sheet.cell(row, column, value)
    workbook.save(SHEET)
    header, *rows = sheet.iter_rows(values_only=True)
    return [dict(zip(header, row, strict=True)) for row in rows]


def pairs_in(rows):
    return [(row["source"], row["target"]) for row in rows]


def test_a_review_sheet_goes_out_and_comes_back(project, lexweave):
    lexweave("accept", "eng-fra", *pair(1))
    lexweave("verdicts", "sheet", "eng-fra")
    assert "empty" in lexweave("verdicts", "import", SHEET, code=1).err
    rows = pairs_in(fill_in(verdict=["Reject ", "yes"]))
    assert set(rows) == kept() - {pair(1)}
    assert "exists already" in lexweave("verdicts", "sheet", "eng-fra", code=1).err
    assert "1 accepted, 1 rejected" in lexweave("verdicts", "import", SHEET).out
    lexweave("update")
    assert rows[0] not in kept()
    lexweave("accept", "eng-fra", *rows[0])
    assert rows[0][0] in lexweave("verdicts", "import", SHEET, code=1).err
    lexweave("verdicts", "import", SHEET, "--overrule")
    assert [verdict["accepted"] for verdict in lexweave("verdicts", "list", "--json").json].count(False) == 1


def test_every_bad_row_is_named_and_nothing_imported(project, lexweave):
    lexweave("verdicts", "sheet", "en-fr", SHEET, "--limit", 5)
    assert len(fill_in(verdict=["accept", "perhaps", "reject"], source=[None, None, date(2020, 5, 1)])) == 5
    message = lexweave("verdicts", "import", SHEET, code=1).err
    assert "row 3" in message and "row 4" in message and not Path("verdicts.tsv").exists()


@pytest.mark.parametrize("text", ["=1+1", "007", "TRUE", "a_x0041_b"])
def test_words_stay_text_through_a_sheet(project, lexweave, text):
    source = Path("lists/eng-spa.tsv")
    source.write_text(source.read_text().replace(word("eng", 1), text))
    lexweave("update")
    lexweave("verdicts", "sheet", "eng-fra")
    row = [row["target"] for row in fill_in()].index(word("fra", 1))
    fill_in(verdict=[None] * row + ["reject"])
    lexweave("verdicts", "import", SHEET)
    assert [verdict.source for verdict in read_verdicts(Path("verdicts.tsv"))] == [text]


def test_no_filter_removes_an_accepted_pair(lexweave, project):
    lexweave("accept", "eng-fra", *pair(1))
    lexweave("run", "--pos", "noun")
    assert kept("outputs/trial/eng-fra.tsv") == {pair(1)}


def test_a_speaker_sees_the_gloss_and_the_other_candidates(project, lexweave):
    lexweave("accept", "eng-fra", *ODD)
    lexweave("update")
    lexweave("verdicts", "sheet", "eng-fra")
    (row,) = (row for row in fill_in() if row["source"] == word("eng", 1))
    assert (row["gloss"], row["target"], row["other_candidates"]) == (word("spa", 1), word("fra", 1), None)
    assert [row["other_candidates"] for row in fill_in() if row["source"] == ODD[0]] == [ODD[1]]


def test_corrections_and_notes_come_back(project, lexweave):
    lexweave("verdicts", "sheet", "eng-fra")
    answers = {"verdict": [None, "accept", None, "reject"], "correction": ["un; une", "deux"]}
    rows = pairs_in(fill_in(**answers, note=[None, None, "ask again", "rare"], NOTES=[None] * 3 + ["only of moths"]))
    for _ in range(2):
        assert "4 accepted, 2 rejected, 2 with a note" in lexweave("verdicts", "import", SHEET).out
    corrections = [(rows[0][0], "un"), (rows[0][0], "une"), (rows[1][0], "deux")]
    expected = dict.fromkeys([*corrections, rows[1]], True) | dict.fromkeys([rows[0], rows[3]], False)
    assert {verdict[2:4]: verdict.accepted for verdict in read_verdicts(Path("verdicts.tsv"))} == expected
    notes = {words[2:4]: note for words, note in read_notes(Path("verdicts.tsv")).items()}
    assert notes == {rows[2]: "ask again", rows[3]: "rare; only of moths"}


def test_a_rejection_names_the_case_twin_that_stays(project, lexweave):
    twin = word("eng", 1).title(), word("fra", 1)
    with Path("lists/eng-spa.tsv").open("a") as source:
        source.write(f"{twin[0]}\t{word('spa', 1)}\n")
    lexweave("update")
    assert twin[0] in lexweave("reject", "fra-eng", *pair(1)[::-1]).err
    assert lexweave("reject", "eng-fra", *twin).err == ""


def test_a_speaker_can_answer_the_headwords_that_got_no_translation(project, lexweave):
    rows = ["headword\tpos\tgloss\treason\tguess\tconfidence\tother_guesses", "'-ly\t\t'-mente\tunknown\t\t\t"]
    rows += [
        "moth\tnoun\tpolilla\tdoubtful\tmite\t0.200\tpapillon",
        "um\t\teh\tunknown\t\t\t",
        "er\t\tem\tunknown\t\t\t",
    ]
    Path("outputs/eng-fra.untranslated.tsv").write_text("\n".join(rows) + "\n")
    lexweave("verdicts", "sheet", "eng-fra")
    answers = {"verdict": [None, "accept", "reject"], "correction": ["-ment"], "note": [None] * 3 + ["no word"]}
    moth = fill_in(**{name: [None] * SIZE + values for name, values in answers.items()})[SIZE + 1]
    assert [moth[name] for name in ("gloss", "target", "other_candidates", "basis")] == [
        "polilla",
        "mite",
        "papillon",
        "guess",
    ]
    lexweave("verdicts", "import", SHEET)
    assert [verdict[2:5] for verdict in read_verdicts(Path("verdicts.tsv"))] == [
        ("-ly", "-ment", True),
        ("moth", "mite", True),
    ]
    assert read_notes(Path("verdicts.tsv")) == {("eng", "fra", "er", "", ""): "no word"}
