import datetime
import io
import zipfile

import openpyxl
import pytest

from lexweave.dictionary.model import Credit, Dictionary
from lexweave.errors import InputError
from lexweave.formats.registry import write_dictionary
from table_reading import document_row, languages, open_document, read, rows, skips


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(saved)
    return saved.getvalue()


def test_a_working_sheet(tmp_path):
    lines = [
        [],
        [None, "Field notes"],
        [None, "English", "French", "Notes"],
        [None, "ten", 10, "two\nlines"],
        [],
        [None, "March 1", datetime.date(2024, 3, 1)],
        [None, True, "vrai"],
        [None, "-ism", "#NAME?"],
        [None, "house", "maison\nfoyer"],
    ]
    reading = read(tmp_path, "a.xlsx", workbook(Words=lines))
    assert rows(reading, "source", "target", "line") == [("ten", "10", 4)]
    assert skips(reading) == [(2, "title-row"), *((line, "malformed-row") for line in (6, 7, 8, 9))]
    assert "2024-03-01" in reading.notes[0]
    split = read(tmp_path, "a.xlsx", workbook(Words=lines), split_on="\\n", columns=("-", "eng", "spa"))
    assert (rows(split)[1:], languages(split)) == ([("house", "maison"), ("house", "foyer")], {("eng", "spa")})


def test_a_merged_headword_belongs_to_each_of_its_rows(tmp_path):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for line in [[], [None, "en", "fr"], [None, "home", "maison"], [None, None, "foyer"], [None, None, "seul"]]:
        book.active.append(line)
    book.active.merge_cells("B3:B4")
    book.save(saved)
    reading = read(tmp_path, "a.xlsx", saved.getvalue())
    assert (rows(reading), skips(reading)) == ([("home", "maison"), ("home", "foyer")], [(5, "empty-word")])


def test_which_sheets_are_read(tmp_path):
    book = workbook(
        About=[["Made by", "us"]],
        Nouns=[["en", "fr"], ["cat", "chat"]],
        Verbs=[["en", "fr"], ["go", "aller"]],
        Blank=[],
    )
    reading = read(tmp_path, "eng-fra.xlsx", book)
    assert rows(reading) == [("cat", "chat"), ("go", "aller")]
    assert "'About'" in reading.notes[0]
    assert rows(read(tmp_path, "a.xlsx", book, sheet="verbs")) == rows(read(tmp_path, "a.xlsx", book, sheet="3"))
    assert rows(read(tmp_path, "a.xlsx", book, sheet="3")) == [("go", "aller")]
    with pytest.raises(InputError, match="'Nouns', 'Verbs'"):
        read(tmp_path, "a.xlsx", book, sheet="Adverbs")


def test_words_stay_text_and_sources_are_credited(tmp_path):
    words = ["=1+1", "-ism", "+1", "@home", "007", "1/2", "TRUE", "#NULL!", "null"]
    entries = read(tmp_path, "eng-fra.tsv", "".join(f"{word}\tx\n" for word in words)).entries
    write_dictionary(Dictionary(entries, (Credit("=Words", "GPL"),)), tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [(cell.value, cell.data_type) for cell in book.worksheets[0]["A"][1:]] == [(word, "s") for word in words]
    assert [(cell.value, cell.data_type) for cell in book["Sources"][2]] == [("=Words", "s"), ("GPL", "s")]
    assert book.properties.modified.year == 1980
    assert {part.date_time[0] for part in zipfile.ZipFile(tmp_path / "a.xlsx").infolist()} == {1980}


def test_a_libreoffice_sheet_is_read_like_any_other(tmp_path):
    blank = '<table:table-row table:number-rows-repeated="{}"><table:table-cell/></table:table-row>'.format
    merged = document_row("house", "maison").replace("cell ", 'cell table:number-rows-spanned="2" ', 1)
    lines = blank(2) + document_row("English", "French") + merged + document_row("", "foyer") + blank(1_000_000)
    reading = read(tmp_path, "a.ods", open_document(lines))
    assert rows(reading, "source", "target", "line") == [("house", "maison", 4), ("house", "foyer", 5)]
