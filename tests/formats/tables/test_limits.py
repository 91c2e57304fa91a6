"""Damaged and oversized input is refused with its cause, under a memory cap, and never with a traceback."""

import contextlib
import gzip
import io
import json
import random
import re
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from lexweave.errors import InputError
from lexweave.formats.xlsx import limits as workbook_limits
from table_reading import document_row, open_document, read

TABLE = "English\tFrench\n" + "".join(f"word{n}\tmot{n}\n" for n in range(50))
SHEET = "xl/worksheets/sheet1.xml"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def workbook(rows=None, shared=None, prologue=""):
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for line in TABLE.splitlines():
        book.active.append(line.split("\t"))
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as archive:
        parts = {name: source.read(name) for name in source.namelist()}
        if rows:
            parts[SHEET] = f'{prologue}<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'
        if shared:
            parts["xl/sharedStrings.xml"] = shared
        for name, data in parts.items():
            archive.writestr(name, data)
    return changed.getvalue()


def cell(place, text="a"):
    return f'<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>'


def bomb(unit):
    return gzip.compress(unit * (4_000_000 // len(unit))) * 1000


def refusals():
    noise = random.Random(1).randbytes(400_000).hex()
    yield "truncated.tsv.gz", gzip.compress(TABLE.encode())[:-20], "truncated"
    yield "truncated.xlsx", workbook()[:2000], "truncated"
    yield "zeros.tsv.gz", bomb(b"\0"), "unpacks|not a text"
    yield "line.tsv.gz", bomb(b"a"), "limit"
    yield "rows-eng-fra.tsv.gz", bomb(b"a\tb\n"), "unpacks"
    yield "rows-eng-fra.csv.gz", bomb(b"a,b\n"), "unpacks"
    yield "blank.tsv.gz", gzip.compress(TABLE.encode()) + bomb(b"\n"), "unpacks"
    yield "lines.jsonl.gz", bomb(b"{}\n"), "unpacks"
    yield "cell.tsv", (TABLE + "a" * 20_000 + "\tb\n").encode(), "line 52.*limit"
    yield "huge-cell.tsv", (TABLE + "a" * 20_000_000 + "\tb\n").encode(), "line 52.*limit"
    yield "cell.csv", b"en,fr\n" + b"a" * 200_000 + b",b\n", "line 2.*limit"
    yield "cell.jsonl", json.dumps({"word": "a" * 20_000, "translations": [{}]}).encode(), "line 1.*limit"
    yield "wide.tsv", b"a\t" * 100_000 + b"\n", "columns"
    split = ";".join(map(str, range(1500)))
    yield "split-eng-fra.tsv", f"{split}\t{split}\n".encode() * 20, "combine"
    yield "bomb.xlsx", workbook("<row/>" * 10_000_000), "unpacks"
    yield (
        "cell.xlsx",
        workbook(
            f'<row r="1">{cell("A1", "en")}{cell("B1", "fr")}</row><row r="2">{cell("A2", noise)}{cell("B2")}</row>'
        ),
        "limit",
    )
    yield "sparse.xlsx", workbook(f'<row r="1">{cell("A1")}</row><row r="999999">{cell("XFD999999")}</row>'), "limit"
    prefixed = f'<x:row xmlns:x="{MAIN}"><x:c t="n" r = "XFD999999"><x:v>1</x:v></x:c></x:row>'
    yield "prefixed.xlsx", workbook(f'<row r="1">{cell("A1")}</row>{prefixed}'), "limit"
    yield (
        "entity.xlsx",
        workbook(f"<row>{cell('A1', '&a;')}</row>", prologue='<!DOCTYPE a [<!ENTITY a "b">]>'),
        "entities",
    )
    copies = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 10_000))
    yield "copies.xlsx", workbook(copies, f'<sst xmlns="{MAIN}"><si><t>{noise}</t></si></sst>'), "limit"
    far = '<table:table-row table:number-rows-repeated="999999"><table:table-cell office:value-type="float" '
    yield (
        "far.ods",
        open_document(far + 'office:value="1" table:number-columns-repeated="9999"/></table:table-row>'),
        "limit",
    )
    yield "spaces.ods", open_document(document_row('<text:s text:c="9999999999"/>')), "limit"
    yield "count.xlsx", workbook(shared=f'<sst xmlns="{MAIN}" uniqueCount="99999999999"/>'), "limit"


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is a Linux resource limit")
def test_refusals_under_a_memory_cap(tmp_path):
    causes = {}
    for name, data, cause in refusals():
        causes[name] = cause
        (tmp_path / name).write_bytes(data)
    script = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from lexweave.errors import InputError
from lexweave.formats.registry import read_source
for name in sys.argv[1:]:
    try:
        print(len(read_source(pathlib.Path(name)).entries))
    except InputError as error:
        print(error)
"""
    messages = subprocess.check_output([sys.executable, "-c", script, *causes], cwd=tmp_path, text=True).splitlines()
    for (name, cause), message in zip(causes.items(), messages, strict=True):
        assert re.search(f"^{name}.*({cause})", message), message


def test_short_shared_strings_add_up_over_a_whole_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_limits, "MAX_SHEET_TEXT", 400_000)
    path, shared = tmp_path / "a.xlsx", f'<sst xmlns="{MAIN}"><si><t>{"a" * 160}</t></si></sst>'
    rows = [f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 3001)]
    path.write_bytes(workbook("".join(rows[:2000]), shared))
    workbook_limits.check_workbook(path)
    path.write_bytes(workbook("".join(rows), shared))
    with pytest.raises(InputError, match="over the limit"):
        workbook_limits.check_workbook(path)


SEEDS = {
    "eng-fra.tsv": b'word\tpos\ttranslation\tconfidence\na; b\tn\t"c, d"\t0.5\ne\tv\tf\t1\n',
    "a.csv": b'Title\nid,English,French,Spanish\n1,"a\nb",c;d,e\n2,f,,g\n',
    "a.tsv": b"a\tn\teng\tb\tn\tfra\nc\t\teng\td\t\tfra\n",
    "en-fr.txt": b"a b\nc d\n",
    "b.tsv": b'"a\\u00e9"@en\t<http://a/lexiconEN/a-n-en>\t\t<http://b>\t\t<http://c>\t\t"b"@es\t\n' * 2,
    "a.jsonl": b'{"word":"a","lang_code":"en","pos":"noun",'
    b'"translations":[{"code":"fr","word":"b","tags":["neuter"]}]}\n',
    "forms.csv": b"ID,Language_ID,Parameter_ID,Form\n1,en,1,hand\n2,fra,1,main\n",
}
SPLINTERS = [
    *(bytes([byte]) for byte in b'\t\n\r",; \0\\[]{}\xff\xc3'),
    b"null",
    b"1",
    b"eng",
    b"source",
    b"lang",
    b"\xef\xbb\xbf",
]


def damaged(data, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        patch = chance.choice([b"", chance.choice(SPLINTERS), data[chance.randrange(len(data) + 1) :][:9]])
        data = data[:start] + patch + data[start + chance.choice([0, 0, 1, 5, 20]) :]
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_damage_gives_clean_entries_or_a_message(tmp_path, name):
    chance = random.Random(name)
    for _ in range(100):
        with contextlib.suppress(InputError):
            entries = read(tmp_path, name, damaged(SEEDS[name], chance)).entries
            entries.validate(full=True)
            assert all(row["source"] and row["target"] and row["source_lang"] for row in entries.to_pylist())
