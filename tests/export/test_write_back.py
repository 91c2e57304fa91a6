"""A copy of the user's file has the new glosses under the right senses, and every other byte as it was."""

import os
import re
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from lxml import etree

from lexweave.dictionary.model import Dictionary, SourceOptions
from lexweave.errors import InputError
from lexweave.export.write_back import check_write_back, write_back
from lexweave.formats.registry import read_source
from lexweave.glosses.expand import expand_glosses
from xml_dictionaries import form, gloss, lift, lift_entry, pair, table

LINKS = {"water": "agua", "year": "año", "river": "río", "fire": "fuego"}
NGU = [("ngu", word) for word in ("agua", "año", "río")]
SAMPLES = Path(os.environ.get("LEXWEAVE_TEST_DATA", ""), "samples")
ADDED_TO_LIFT = r'\s*<gloss lang="[^"]*"><text>[^<]*</text><annotation name="draft"[^>]*/></gloss>\s*<field .*?</field>'


def copy_of(source, answers, links=LINKS, basis="pivot", languages=("sag", "spa"), **options):
    """`links` translate the English glosses, and `answers` are the inferred pairs."""
    options, before = SourceOptions(**options), source.read_bytes()
    pivots = table(*(pair(*link, "", ("eng", languages[1])) for link in links.items()))
    tables = expand_glosses([read_source(source, options).entries, pivots])
    inferred = table(*(pair(*answer, "", languages, confidence=0.75) for answer in answers))
    inferred = Dictionary(inferred.append_column("basis", pa.array([basis] * len(answers))), ())
    path = source.with_name(f"sag-eng.copy{source.suffix}")
    write_back(source, options, tables[0], pa.concat_tables(tables), inferred, languages, path)
    assert source.read_bytes() == before
    return path


def saved(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def pairs_in(path, **options):
    return read_source(path, SourceOptions(**options)).entries.select(["source", "target"]).to_pylist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("between", ["", "\r\n\t"])
def test_lift_senses_need_no_identifiers_or_lines_of_their_own(tmp_path, encoding, between):
    inner = f"<subsense>{gloss('en', 'a river (large)')}</subsense>"
    senses = (
        f"<sense>{gloss('en', 'water')}{inner}</sense><!-- <sense> --><sense order='2'>{gloss('en', 'year')}</sense>"
    )
    entries = lift_entry(form("sg", "wa"), f"<sense>{gloss('en', 'fire')}</sense>") + lift_entry(
        form("sg", "ngu"), senses
    )
    text = lift(entries).replace("\n", "").replace("><", f">{between}<")
    source = saved(tmp_path / "a.lift", text, encoding)
    copy = copy_of(source, [*NGU, ("wa", "fuego")])
    assert [sense.xpath("gloss/text/text()") for sense in etree.parse(copy).iter("sense", "subsense")] == [
        ["fire", "fuego"],
        ["water", "agua"],
        ["a river (large)", "río"],
        ["year", "año"],
    ]
    assert re.sub(ADDED_TO_LIFT, "", copy.read_bytes().decode(encoding)).encode(encoding) == source.read_bytes()
    assert pairs_in(copy) == pairs_in(source)
    drafted = copy.rename(tmp_path / "b.lift")
    assert copy_of(drafted, NGU).read_bytes() == drafted.read_bytes()


def test_a_sense_that_has_the_language_is_left_and_one_gloss_may_serve_two_senses(tmp_path):
    bodies = [gloss("en", "water"), gloss("en", "water, juice"), gloss("en", "year") + gloss("es", "temporada")]
    source = saved(
        tmp_path / "a.lift", lift(lift_entry(form("sg", "ngu"), "".join(f"<sense>{b}</sense>" for b in bodies)))
    )
    senses = etree.parse(copy_of(source, NGU[:2])).iter("sense")
    assert [sense.xpath("gloss[@lang='es']/text/text()") for sense in senses] == [["agua"], ["agua"], ["temporada"]]


def test_toolbox_glosses_follow_their_sense_s_gloss(tmp_path):
    record = "\\lx ngu|\\ps n|\\sn 1|\\ge water,|  fresh{}|\\zz é|\\sn 2|\\ge year{}".replace("|", "\r\n")
    source = saved(tmp_path / "sag-eng.sfm", record.format("", ""), "cp1252")
    added = (f"\r\n\\g_spa {word}\r\n\\nt_draft machine draft, confidence 0.75" for word in ("agua", "año"))
    copy = copy_of(source, NGU[:2], encoding="cp1252")
    assert copy.read_bytes() == record.format(*added).encode("cp1252")
    assert pairs_in(copy, encoding="cp1252") == pairs_in(source, encoding="cp1252")


def test_an_accepted_gloss_is_no_draft_and_takes_the_file_s_own_marker(tmp_path):
    text = "\\lx ngu\n\\ge water\n{}\n\\lx wa\n\\ge fire\n\\gn fuego\n"
    copy = copy_of(
        saved(tmp_path / "a.sfm", text.format("")),
        NGU[:1],
        basis="verdict",
        languages=("sag", "spa"),
        columns=("lx=sag", "gn=spa"),
    )
    assert copy.read_text() == text.format("\\gn agua\n")


def test_a_table_gains_two_columns(tmp_path):
    rows = ["sag,eng,note", 'ngu,"water, fresh","two\r\nlines"', "", "ngu,year", "wa,fire,"]
    source = saved(tmp_path / "a.csv", "\r\n".join(rows), "utf-8-sig")
    status = '"machine draft, confidence 0.75"'
    ends = [",es (machine draft),status (machine draft)", f",agua,{status}", "", f",,'=año,{status}", ",,"]
    copy = copy_of(source, [("ngu", "agua"), ("ngu", "=año")], LINKS | {"year": "=año"})
    assert copy.read_bytes() == "\r\n".join(map("".join, zip(rows, ends, strict=True))).encode("utf-8-sig")
    assert pairs_in(copy) == pairs_in(source)


def test_a_copy_is_in_utf_8_where_the_code_page_lacks_a_letter(tmp_path):
    source = saved(tmp_path / "a.tsv", "sag\teng\nngû\twater\n", "cp1252")
    copy = copy_of(source, [("ngû", "вода")], languages=("sag", "rus"), encoding="cp1252")
    assert "ngû\twater\tвода\t" in copy.read_text("utf-8")


def test_a_workbook_changes_only_in_its_tables(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this list"])
    for name, row in (("Nouns", ["ngu", "water", "=1+1"]), ("More", ["wa", "fire", 2])):
        sheet = book.create_sheet(name)
        sheet.append(["sag", "eng", "id"])
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    copy = copy_of(tmp_path / "a.xlsx", [("ngu", "agua"), ("wa", "fuego")])
    assert [list(sheet.values)[-1][:4] for sheet in openpyxl.load_workbook(copy)] == [
        ("About this list",),
        ("ngu", "water", "=1+1", "agua"),
        ("wa", "fire", 2, "fuego"),
    ]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(copy) as new:
        assert [name[-10:] for name in old.namelist() if old.read(name) != new.read(name)] == [
            "sheet2.xml",
            "sheet3.xml",
        ]


def test_other_formats_are_refused(tmp_path):
    with pytest.raises(InputError, match="only into LIFT, Toolbox and tables"):
        check_write_back(saved(tmp_path / "a.tei", "<TEI/>"), SourceOptions())


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs LEXWEAVE_TEST_DATA")
@pytest.mark.parametrize(
    ("name", "options", "added"),
    [
        ("lift/AllFLExFields.lift", {}, ADDED_TO_LIFT),
        ("lift/lexicon_good_v0.13_FW.lift", {}, ADDED_TO_LIFT),
        ("lift/spec-subsenses.lift", {}, ADDED_TO_LIFT),
        ("lift/spec-reversals.lift", {}, ADDED_TO_LIFT),
        ("toolbox/medialengua.sfm", {"columns": ("lx=mue",)}, r"\r?\n\\g_ita [^\r\n]*\r?\n\\nt_draft [^\r\n]*"),
    ],
)
def test_real_files_are_unchanged_but_for_the_drafts(tmp_path, name, options, added):
    source = tmp_path / Path(name).name
    source.write_bytes((SAMPLES / name).read_bytes())
    rows = read_source(source, SourceOptions(**options)).entries.to_pylist()
    answers = sorted({(row["source"], "nuovo") for row in rows})
    copy = copy_of(source, answers, languages=(rows[0]["source_lang"], "ita"), **options)
    rest, count = re.subn(added.encode(), b"", copy.read_bytes())
    assert rest == source.read_bytes()
    assert count > len(answers) / 3
    assert pairs_in(copy, **options) == pairs_in(source, **options)
