import gzip
import string

import pytest

from lexweave.errors import InputError
from lexweave.formats.folders import find_sources, passed_over
from lexweave.formats.registry import read_source, source_files
from table_reading import languages, rows, skips

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
INFO = "Availability:\n  Licensed under the GNU General Public License ver. 2.0 or later.\n"


def database(folder, *articles, title="French-English FreeDict Dictionary", name="words"):
    data, index = b"", []
    about = [("00databaseshort", f"{title}\n"), ("00databaseinfo", INFO)]
    for key, text in [*about, *((article.split()[0], article) for article in articles)]:
        numbers = ["".join(DIGITS[n >> shift & 63] for shift in (12, 6, 0)) for n in (len(data), len(text.encode()))]
        index.append("\t".join([key, *numbers]) + "\n")
        data += text.encode()
    (folder / f"{name}.dict.dz").write_bytes(gzip.compress(data))
    (folder / f"{name}.index").write_text("".join(sorted(index + index[-1:])), "utf-8")
    return folder / f"{name}.index"


def test_wikdict_has_definitions_below_its_translations(tmp_path):
    articles = (
        "tour /tuʁ/ /t<sup>u</sup>ʁ/ <n, fem>\n1. tower, [[keep]] 2.\nÉdifice\n 3.\n2. Gratte-ciel\n2. rook\n",
        "tel père, tel fils //tɛl//\nlike father, like son\n",
    )
    reading = read_source(database(tmp_path, *articles, title="FreeDict+WikDict dictionary", name="fra-eng"))
    assert rows(reading, "source", "source_tags", "target", "sense", "definition") == [
        ("tour", "n.f", "tower", "1", "Édifice"),
        ("tour", "n.f", "keep", "1", "Édifice"),
        ("tour", "n.f", "tower", "2", "2. Gratte-ciel"),
        ("tour", "n.f", "keep", "2", "2. Gratte-ciel"),
        ("tour", "n.f", "rook", "3", None),
        ("tel père, tel fils", None, "like father, like son", "1", None),
    ]


def test_examples_references_and_phrases_are_no_translations(tmp_path):
    articles = (
        'lire /liʁ/ <v, trans>\n [lit.] to read sth. <v>\n      "je lis"  - I read\n   Synonym: {x}\n\n see: {y}\n',
        "bas /ba/\nI.  <N> 1.  stocking\n 2.  en bas (:en :bas)\n - below\nII.  <Adj>  low\n",
        "clé /kle/, clef /kle/ <n, fem>\n\nkey (of a lock, of a car)\n",
        "vide /vid/\n",
    )
    reading = read_source(database(tmp_path, *articles))
    assert rows(reading, "source", "source_pos", "target", "target_label") == [
        ("lire", "verb", "read", "lit.; ~ sth."),
        ("bas", "noun", "stocking", None),
        ("bas", "adjective", "low", None),
        ("clé", "noun", "key", "of a lock, of a car"),
        ("clef", "noun", "key", "of a lock, of a car"),
    ]
    assert (languages(reading), skips(reading)) == ({("fra", "eng")}, [(6, "no-translation")])
    assert reading.credit.licence == "GNU General Public License ver. 2.0 or later"


def test_the_two_files_are_one_source(tmp_path):
    index = database(tmp_path, "eau\nwater\n")
    assert (find_sources([tmp_path]), passed_over([tmp_path])) == ([index], [])
    assert source_files(index) == [index, tmp_path / "words.dict.dz"]
    with pytest.raises(InputError, match=r"name the \.index"):
        read_source(tmp_path / "words.dict.dz")


def test_what_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match="languages are not stated"):
        read_source(database(tmp_path, "eau\nwater\n", title="Some words"))
    index, data = database(tmp_path, "eau\nwater\n"), tmp_path / "words.dict.dz"
    data.write_bytes(gzip.compress(gzip.decompress(data.read_bytes())[:-3]))
    with pytest.raises(InputError, match=r"line 3.*truncated"):
        read_source(index)
    index.write_text("eau water\n")
    with pytest.raises(InputError, match=r"line 1.*not a dictd index"):
        read_source(index)
    data.unlink()
    with pytest.raises(InputError, match="articles are missing"):
        read_source(index)
