"""A copy of the user's file has the new glosses under the right senses, and every other byte as it was."""

import re
import zipfile

import openpyxl
import pyarrow as pa
import pytest
from lxml import etree
from openpyxl.worksheet.table import Table

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.export.write_back import check_write_back, copy_name, write_copy
from lexweave.formats.drafts import marked
from lexweave.formats.registry import read_source
from xml_dictionaries import form, gloss, lift, lift_entry

SPANISH = {"water": "agua", "year": "año", "river": "río", "fire": "fuego"}
ADDED_TO_LIFT = r'\s*<gloss lang="[^"]*"><text>[^<]*</text><annotation name="draft"[^>]*/></gloss>\s*<field .*?</field>'
OLD_MARK = "machine draft, confidence 0.5"
STATUSES = {"+": "accepted", "!": "rejected", "?": "dropped", "*": "listed", "^": "accepted"}
COLUMNS = ("lexicon", "place", "source", "target", "status", "origin", "usual", "confidence")


def mark(text):
    return marked(text, "0.75").mark


def pairs_in(path, **options):
    entries = read_source(path, SourceOptions(**options)).entries.to_pylist()
    return [(row["source"], row["target"]) for row in entries if row["source_lang"] == entries[0]["source_lang"]]


def copy_of(source, answers=SPANISH, tag="es", confidence=0.75, **options):
    """Return the copy in which each sense has the answers to its first gloss. A sign gives a word's status."""
    options, before, senses = SourceOptions(lexicon=True, **options), source.read_bytes(), {}
    for row in read_source(source, options).entries.to_pylist():
        senses.setdefault(row["place"], row)
    rows = [
        (
            "own",
            place,
            row["source"],
            word.lstrip("+!?*^"),
            STATUSES.get(word[:1], "kept" if word else "blank"),
            "other",
            word[:1] == "^",
        )
        for place, row in senses.items()
        for word in answers.get(row["target"], "").split(" ")
    ]
    table = pa.table([*zip(*rows, strict=True), [confidence] * len(rows)], names=COLUMNS)
    path = source.with_name(copy_name(source, "sag-spa"))
    copy_of.said = write_copy(source, options, "own", table, tag, path)
    assert source.read_bytes() == before
    return path


def adopt(source, answers, **options):
    return copy_of(source, answers, **options).replace(source)


def saved(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def sheet_of(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def text_in(path):
    if path.suffix != ".xlsx":
        return path.read_text("utf-8")
    return "\n".join("\t".join(cell or "" for cell in row) for row in openpyxl.load_workbook(path).active.values)


def edit(path, pattern, new):
    text, count = re.subn(pattern, new, text_in(path))
    assert count
    sheet_of(path, [row.split("\t") for row in text.split("\n")]) if path.suffix == ".xlsx" else saved(path, text)


def lexicon(folder, kind):
    """Return a file with two homonyms, glossed water and year."""
    rows = [["sag", "eng"], ["ngu", "water"], ["ngu", "year"]]
    entries = (lift_entry(form("sg", "ngu"), f"<sense>{gloss('en', row[1])}</sense>") for row in rows[1:])
    texts = {
        "sfm": "".join(f"\\lx ngu\n\\ge {row[1]}\n\n" for row in rows[1:]),
        "lift": lift("".join(entries)),
        "csv": "".join(",".join(row) + "\n" for row in rows),
        "txt": "".join("\t".join(row) + "\n" for row in rows[1:]),
    }
    path = folder / f"sag-eng.{kind}"
    return sheet_of(path, rows) if kind == "xlsx" else saved(path, texts[kind])


each_kind = pytest.mark.parametrize("kind", ["sfm", "lift", "csv", "txt", "xlsx"])


@each_kind
def test_drafts_are_not_read_and_do_not_pile_up(tmp_path, kind):
    source = lexicon(tmp_path, kind)
    before = pairs_in(source)
    assert pairs_in(copy_of(source)) == before
    first = text_in(adopt(source, SPANISH))
    assert text_in(adopt(source, SPANISH, confidence=0.76)) == first
    assert "confidence 0.9 " in text_in(adopt(source, SPANISH, confidence=0.9))
    assert "lluvia" in text_in(adopt(source, {"water": "lluvia"})) and "año" not in text_in(source)
    assert text_in(adopt(source, SPANISH)) == first


@each_kind
def test_verdicts_replace_drafts_and_an_accepted_word_is_the_user_s(tmp_path, kind):
    source = adopt(lexicon(tmp_path, kind), SPANISH)
    ruled = {"water": "+lluvia mar !agua", "year": "edad !año"}
    text = text_in(adopt(source, ruled))
    assert re.findall("agua|lluvia|mar\\b|edad|año", text) == ["lluvia", "edad"] and text.count("confidence") == 1
    assert sorted(pairs_in(source)) == [("ngu", "lluvia"), ("ngu", "water"), ("ngu", "year")]
    assert text_in(adopt(source, ruled)) == text
    assert "lluvia" in text_in(adopt(source, {"water": "!lluvia"})) and "'lluvia'" in copy_of.said
    adopt(source, {"water": "+lluvia +mar"})
    assert [target for _, target in pairs_in(source) if target not in SPANISH] == ["lluvia", "mar"]
    adopt(source, {"water": "^mar +lluvia"})
    assert [target for _, target in pairs_in(source) if target not in SPANISH] == ["mar", "lluvia"]


@each_kind
def test_a_corrected_draft_is_the_user_s_even_with_its_mark(tmp_path, kind):
    source = adopt(lexicon(tmp_path, kind), SPANISH)
    edit(source, "agua", "líquido")
    assert ("ngu", "líquido") in pairs_in(source)
    text = text_in(adopt(source, SPANISH))
    assert "agua" not in text and text.count("líquido") == text.count("confidence") == 1
    assert ("ngu", "líquido") in pairs_in(source) and ("ngu", "año") not in pairs_in(source)


@each_kind
def test_a_draft_whose_mark_is_deleted_is_checked(tmp_path, kind):
    source = adopt(lexicon(tmp_path, kind), SPANISH)
    marks = {"sfm": r"(?<=agua\n).*\n", "lift": "(?<=agua</text>)<annotation.*?>", "csv": "(?<=agua,).*"}
    edit(source, marks.get(kind, "(?<=agua\t).*"), "")
    text = text_in(adopt(source, {"water": "lluvia", "year": "año"}))
    assert ("ngu", "agua") in pairs_in(source) and "lluvia" not in text and text.count("confidence") == 1


@each_kind
def test_a_remark_typed_into_a_mark_outlasts_it(tmp_path, kind):
    source = adopt(lexicon(tmp_path, kind), SPANISH)
    edit(source, re.escape(mark("agua")), f"{mark('agua')} ask again")
    for answer in ("lluvia", "+mar", "+mar"):
        assert text_in(adopt(source, {"water": answer})).count("ask again") == 1


@each_kind
def test_a_draft_without_a_checksum_is_renewed_unless_it_may_have_been_corrected(tmp_path, kind):
    source = adopt(lexicon(tmp_path, kind), {"water": "agua año", "year": "edad"})
    edit(source, r"(?:es: )?machine draft, confidence 0.75 \[\w+\]", OLD_MARK)
    assert pairs_in(source) == [("ngu", "water"), ("ngu", "year")]
    text = text_in(adopt(source, SPANISH))
    assert re.findall("agua|año|edad", text) == ["agua", "edad"] and text.count(OLD_MARK) == 1
    text = text_in(adopt(source, {"year": "+año"}))
    assert "earlier draft: edad" in text and pairs_in(source)[2:] == [("ngu", "año")]


@each_kind
@pytest.mark.parametrize("word", ["a;b", "a,b", '"a"', "=1+1", "<b>&amp;", "\\ge", "a_b", "_x0041_", "(a"])
def test_any_word_stays_text_and_is_written_once(tmp_path, kind, word):
    source, answers = lexicon(tmp_path, kind), {"water": f"+{word} +mar", "year": word}
    first = text_in(adopt(source, answers))
    assert text_in(adopt(source, answers)) == first and first.count("confidence") == 1
    assert {target for _, target in pairs_in(source)} > {"water", "year"}


def test_piled_up_columns_are_read_and_only_the_first_are_renewed(tmp_path):
    header = "sag\teng" + "\tes (machine draft)\tstatus (machine draft)" * 2
    rows = [header, f"ngu\twater\tagua\t{OLD_MARK}\tmar\taccepted", "ngu\tyear" + f"\taño\t{OLD_MARK}" * 2]
    source = saved(tmp_path / "a.tsv", "\n".join(rows))
    assert ("ngu", "mar") in pairs_in(source)
    assert text_in(copy_of(source)).split("\n") == [
        header,
        "ngu\twater\t\t\tmar\taccepted",
        f"ngu\tyear\taño\t{mark('año')}\t\t",
    ]


def test_each_language_and_each_sense_of_a_row_has_columns_of_its_own(tmp_path):
    source = saved(tmp_path / "a.csv", "sag,en_gloss,s2.en_gloss\nngu,water,year\n")
    adopt(adopt(source, {"water": "agua", "year": "+año"}), {"water": "+eau"}, tag="fr")
    assert text_in(source).split("\n")[1] == f'ngu,water,year,agua,"{mark("agua")}",año,accepted,eau,accepted,,'
    entries = read_source(source, SourceOptions(lexicon=True)).entries.to_pylist()
    places = {row["target"]: row["place"] for row in entries}
    assert places["water"] == places["eau"] != places["year"] == places["año"]


def test_another_dictionary_s_word_is_a_draft_and_a_dropped_one_is_nothing(tmp_path):
    text = text_in(copy_of(lexicon(tmp_path, "sfm"), {"water": "*agua a b c", "year": "?año"}))
    assert "\\g_spa agua; a; b\n\\nt_draft machine draft, from another dictionary" in text and "año" not in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("between", ["", "\r\n\t"])
def test_lift_senses_need_no_identifiers_or_lines_of_their_own(tmp_path, encoding, between):
    inner = f"<subsense>{gloss('en', 'river')}</subsense>"
    senses = (
        f"<sense>{gloss('en', 'water')}{inner}</sense><!-- <sense> --><sense order='2'>{gloss('en', 'year')}</sense>"
    )
    bodies = (f"<sense>{gloss('en', 'fire')}</sense>", "", senses)
    text = lift("".join(lift_entry(form("sg", "ngu"), body) for body in bodies)).replace("\n", "")
    source = saved(tmp_path / "a.lift", text.replace("><", f">{between}<"), encoding)
    copy = copy_of(source)
    assert [sense.xpath("gloss/text/text()") for sense in etree.parse(copy).iter("sense", "subsense")] == [
        ["fire", "fuego"],
        ["water", "agua"],
        ["river", "río"],
        ["year", "año"],
    ]
    assert re.sub(ADDED_TO_LIFT, "", copy.read_bytes().decode(encoding)).encode(encoding) == source.read_bytes()


def test_a_sense_that_has_the_language_gets_no_draft(tmp_path):
    bodies = [gloss("en", "water"), gloss("en", "year") + gloss("es", "temporada")]
    entry = lift_entry(form("sg", "ngu"), "".join(f"<sense>{body}</sense>" for body in bodies))
    senses = etree.parse(copy_of(saved(tmp_path / "a.lift", lift(entry)))).iter("sense")
    assert [sense.xpath("gloss[@lang='es']/text/text()") for sense in senses] == [["agua"], ["temporada"]]


@pytest.mark.parametrize("attribute", ["dateModified", "dateCreated"])
def test_flex_sees_a_new_date_on_each_changed_entry_in_each_round(tmp_path, attribute):
    source, old = lexicon(tmp_path, "lift"), "2020-05-01T10:00:00Z"
    edit(source, "<entry", f"<entry {attribute}='{old}'")
    rounds = [list(etree.parse(copy_of(source, {"water": word})).iter("entry")) for word in ("agua", "+agua")]
    assert old < min(dates := {changed.get("dateModified") for changed, _ in rounds}) and len(dates) == 2
    assert all(unchanged.get("dateModified", old) == old for _, unchanged in rounds)


def test_a_draft_stays_one_when_flex_has_kept_only_its_field(tmp_path):
    source = adopt(lexicon(tmp_path, "lift"), SPANISH)
    edit(source, "<annotation.*?>", "")
    edit(source, "(<lift[^>]*>)", r'\1<header><fields><field tag="draft-es"/></fields></header>')
    edit(source, "año", "an\u0303o")
    assert pairs_in(source) == [("ngu", "water"), ("ngu", "year")]


def test_a_zipped_lift_export_has_a_plain_copy(tmp_path):
    with zipfile.ZipFile(tmp_path / "Sango.zip", "w") as archive:
        archive.write(lexicon(tmp_path, "lift"), "Sango/Sango.lift")
        archive.writestr("Sango/Sango.lift-ranges", "<lift-ranges/>")
    copy = copy_of(tmp_path / "Sango.zip")
    assert copy.name == "sag-spa.Sango.lift" and "agua" in text_in(copy)


def test_toolbox_glosses_follow_their_sense_s_gloss(tmp_path):
    record = "\\lx ngu|\\ps n|\\sn 1|\\ge water;|  fresh{}|\\zz é|\\sn 2|\\ge year{}".replace("|", "\r\n")
    source = saved(tmp_path / "sag-eng.sfm", record.format("", ""), "cp1252")
    added = (f"\r\n\\g_spa {word}\r\n\\nt_draft {mark(word)}" for word in ("agua", "año"))
    assert copy_of(source, encoding="cp1252").read_bytes() == record.format(*added).encode("cp1252")


def test_an_accepted_gloss_takes_the_file_s_own_marker_and_its_empty_field(tmp_path):
    text = "\\lx ngu\n\\ge water\n\\nt a\n\\gn{}\n\n\\lx wa\n\\ge fire\n\\gn fuego\n"
    copy = copy_of(saved(tmp_path / "a.sfm", text.format("")), {"water": "+agua"}, columns=("lx=sag", "gn=spa"))
    assert copy.read_text() == text.format(" agua")


def test_a_table_gains_two_columns(tmp_path):
    rows = ["sag,eng,note", 'ngu, "water","two\r\nlines"', "", "ngu,year", "wa,tree,"]
    source = saved(tmp_path / "a.csv", "\r\n".join(rows), "utf-8-sig")
    ends = [",es (machine draft),status (machine draft)", f',agua,"{mark("agua")}"', "", f',,\'=a,"{mark("=a")}"', ",,"]
    copy = copy_of(source, SPANISH | {"year": "=a"})
    assert copy.read_bytes() == "\r\n".join(map("".join, zip(rows, ends, strict=True))).encode("utf-8-sig")
    assert pairs_in(copy) == pairs_in(source)


@pytest.mark.parametrize("name", ["sag-eng.sfm", "sag-eng.tsv"])
def test_a_copy_keeps_its_code_page_and_never_leaves_one_that_was_guessed(tmp_path, name):
    text = "\\lx mañu\n\\ge water\n" if name.endswith("sfm") else "mañu\twater\n"
    source = saved(tmp_path / name, text, "cp1252")
    assert "mañu".encode("cp1252") in copy_of(source, {"water": "eau"}).read_bytes()
    with pytest.raises(InputError, match="--encoding"):
        copy_of(source, {"water": "水"})
    assert re.findall("mañu|水", text_in(copy_of(source, {"water": "水"}, encoding="cp1252"))) == ["mañu", "水"]


def test_a_workbook_changes_only_in_its_tables_and_each_row_gets_its_own_gloss(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this list"])
    for name, row in (("Nouns", ["ma", "water", "=1+1"]), ("More", ["uma", "fire", 2])):
        sheet = book.create_sheet(name)
        sheet.append(["sag", "eng", "id"])
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    copy = copy_of(tmp_path / "a.xlsx")
    assert [list(sheet.values)[-1][:4] for sheet in openpyxl.load_workbook(copy)] == [
        ("About this list",),
        ("ma", "water", "=1+1", "agua"),
        ("uma", "fire", 2, "fuego"),
    ]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(copy) as new:
        changed = [name[-10:] for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["sheet2.xml", "sheet3.xml"]


def test_formatted_cells_do_not_push_the_new_columns_off_the_sheet(tmp_path):
    book = openpyxl.load_workbook(source := lexicon(tmp_path, "xlsx"))
    book.active["XFD1"].font = book.active["C2"].font = openpyxl.styles.Font(bold=True)
    book.save(source)
    sheet = openpyxl.load_workbook(copy_of(source)).active
    assert (sheet["C1"].value, sheet["C2"].value, sheet["C2"].font.bold) == ("es (machine draft)", "agua", True)
    assert sheet.max_column == 16_384
    book.active["XFD1"] = "note"
    book.save(source)
    with pytest.raises(InputError, match="last columns"):
        copy_of(source)


def test_sorting_a_filter_or_an_excel_table_takes_the_new_columns_along(tmp_path):
    book = openpyxl.load_workbook(source := lexicon(tmp_path, "xlsx"))
    other = book.copy_worksheet(book.active)
    other.title, other.auto_filter.ref = " Mots  cle\u0301s", "A1:B3"
    book.active.add_table(Table(displayName="Words", ref="A1:B3"))
    book.save(source)
    first, second = openpyxl.load_workbook(copy_of(adopt(source, SPANISH), {"water": "eau"}, "fr"))
    table = first.tables["Words"]
    assert table.ref == table.autoFilter.ref == second.auto_filter.ref == "A1:F3"
    assert table.column_names == [cell.value for cell in first[1]] and len(set(table.column_names)) == 6
    assert (second["C2"].value, second["E2"].value) == ("agua", "eau")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("eng\tsag\nwater\tngu\neng\tsag\nyear\tngu\n", {}),
        ("ngu\tn\tsag\twater\tn\teng\nngu\tn\tsag\tyear\tn\teng\n", {}),
        ("ngu\twater\nngu\tyear", {"languages": ("sag", "eng")}),
        ("1\tngu\twater\n2\tngu\tyear\n", {"columns": ("-", "sag", "eng")}),
        ("My words\n\nform\tnote\tmeaning\nngu\t\twater\nngu\tx\tyear\n", {"columns": ("form=sag", "meaning=eng")}),
        ("#separator:tab\n#tags column:3\nngu\twater\tnoun\nngu\tyear\t\n", {"languages": ("sag", "eng")}),
        ("\\lx ngu\n\\ge water\n\\lx ngu\n\\ge year\n", {"languages": ("sag", "eng")}),
    ],
)
def test_a_copy_is_read_with_its_original_s_settings(tmp_path, text, options):
    source, answers = saved(tmp_path / "a.txt", text), {"water": "+agua", "year": "año", "ngu": "+agua"}
    before = pairs_in(source, **options)
    first = text_in(adopt(source, answers, **options))
    assert [pair for pair in pairs_in(source, lexicon=True, **options) if pair[1] != "agua"] == before
    assert any(target == "agua" for _, target in pairs_in(source, lexicon=True, **options))
    assert text_in(adopt(source, answers, **options)) == first


@each_kind
def test_the_languages_of_the_original_do_not_hide_checked_glosses(tmp_path, kind):
    source = adopt(lexicon(tmp_path, kind), {"water": "+agua", "year": "año"}, languages=("sag", "eng"))
    assert ("ngu", "agua") in pairs_in(source, languages=("sag", "eng"), lexicon=True)


@each_kind
def test_a_language_that_no_registry_knows_does_not_pile_up(tmp_path, kind):
    source = adopt(lexicon(tmp_path, kind), SPANISH, tag="zzz")
    assert text_in(source) == text_in(copy_of(source, tag="zzz"))


@pytest.mark.parametrize(("name", "cause"), [("a.tei", "only into LIFT, Toolbox and tables"), ("a.ods", "as .xlsx")])
def test_other_formats_are_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        check_write_back(saved(tmp_path / name, "<TEI/>"), SourceOptions())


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
def test_real_files_are_unchanged_but_for_the_drafts_and_dates(tmp_path, test_data, name, options, added):
    source = tmp_path / name.partition("/")[2]
    source.write_bytes((test_data / "samples" / name).read_bytes())
    entries = read_source(source, SourceOptions(**options)).entries
    copy = copy_of(source, dict.fromkeys(entries["target"].to_pylist(), "nuovo"), "it", **options)
    rest, count = re.subn(added.encode(), b"", copy.read_bytes())
    assert len({re.sub(rb'\sdateModified="[^"]*"', b"", data) for data in (rest, source.read_bytes())}) == 1
    assert count == len(set(entries["place"].to_pylist()))
    assert pairs_in(copy, **options) == pairs_in(source, **options)
