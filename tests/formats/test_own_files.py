"""What lexweave inferred must not come back as evidence, under any name."""

import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from openpyxl import Workbook

from lexweave.dictionary.model import Dictionary
from lexweave.formats.folders import find_sources, own_files_under
from lexweave.formats.registry import READABLE, WRITABLE, output_suffix, write_dictionary
from xml_dictionaries import pair, table


@pytest.mark.parametrize("format", [name for name in WRITABLE if name in READABLE])
def test_an_inferred_file_is_passed_over_and_a_converted_one_is_not(tmp_path, format):
    inferred, converted = (tmp_path / f"{name}{output_suffix(format)}" for name in ("copy (1)", "eng-spa"))
    entries = table(pair("basis", "base", confidence=0.9))
    entries = entries.append_column("basis", pa.array(["pivot"])).append_column("proven", pa.array([True]))
    write_dictionary(Dictionary(entries, ()), inferred, format)
    words = table(pair("basis", "base"), pair("proven", "probado"), pair("verdict", "fallo"))
    write_dictionary(Dictionary(words, ()), converted, format)
    assert (find_sources([tmp_path]), own_files_under([tmp_path])) == ([converted], [inferred])
    assert find_sources([inferred]) == [inferred]


@pytest.mark.parametrize("name, separator", [("eng-spa.tsv", "\t"), ("results.txt", "\t"), ("eng-spa.csv", ";")])
def test_a_renamed_submission_is_passed_over(tmp_path, name, separator):
    rows = [("house", "casa", "noun", "0.97"), ("Big", "grande", "", "1")]
    (tmp_path / name).write_text("".join(separator.join(row) + "\r\n" for row in rows))
    (tmp_path / "eng-ita.tsv").write_text("house\tcasa\tn\t0.5\n")
    assert find_sources([tmp_path]) == [tmp_path / "eng-ita.tsv"]


def test_sheets_and_the_files_of_format_1_are_passed_over(tmp_path):
    release = Path(__file__).parents[1] / "updates/format_1/outputs/releases/0002"
    for number, file in enumerate(release.glob("*.tsv")):
        shutil.copy(file, tmp_path / f"{number}.tsv")
    (tmp_path / "saved.csv").write_text((release / "eng-fra.tsv").read_text("utf-8").replace("\t", ";"), "utf-16")
    workbook = Workbook()
    workbook.active.append(["source", "target", "verdict", "confidence", "source_lang", "target_lang"])
    workbook.save(tmp_path / "eng-fra.review (1).xlsx")
    assert own_files_under([tmp_path]) == sorted(tmp_path.iterdir())
