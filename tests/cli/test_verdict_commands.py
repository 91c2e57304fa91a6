import shutil
from pathlib import Path

import openpyxl
import pytest

from lexweave.project.verdicts import read_verdicts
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


def test_a_rejection_names_the_case_twin_that_stays(project, lexweave):
    twin = word("eng", 1).title(), word("fra", 1)
    with Path("lists/eng-spa.tsv").open("a") as source:
        source.write(f"{twin[0]}\t{word('spa', 1)}\n")
    lexweave("update")
    assert twin[0] in lexweave("reject", "fra-eng", *pair(1)[::-1]).err
    assert lexweave("reject", "eng-fra", *twin).err == ""
