import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary.model import CORE_COLUMNS, ENTRY_SCHEMA, Dictionary
from lexweave.formats.registry import read_source, write_dictionary
from lexweave.formats.tables.headings import TABLE_DETAILS
from lexweave.text.pos import PARTS_OF_SPEECH
from lexweave.text.spelling import normalise
from table_reading import rows

HARD = [
    "an\u0303o",
    "שָׁלוֹם",
    "كِتَاب",
    '"',
    '"a, b"',
    "'",
    "&",
    "&amp;",
    "null",
    "=1+1",
    "-ism",
    "a; b",
    "#",
    "007",
    "TRUE",
]
HARD += ["_x0041_", "\\n", "<b>", "source", "eng", "French", "1e5", "?", "n/a", "#name", " : ", "1. a 2. b"]
any_text = st.text(st.characters(exclude_categories=("Cs", "Cc"), exclude_characters="\ufffe\uffff"), max_size=8)
word = st.lists(st.sampled_from(HARD) | any_text, min_size=1, max_size=2).map("".join).filter(normalise)
pos = st.sampled_from(("", *PARTS_OF_SPEECH))
entry = st.fixed_dictionaries(
    {
        **dict.fromkeys(("source", "target"), word),
        **dict.fromkeys(("source_pos", "target_pos"), pos),
        **dict.fromkeys(TABLE_DETAILS, st.none() | word.map(normalise)),
        "source_lang": st.sampled_from(["nan", "qaa-x-kal"]),
        "target_lang": st.sampled_from(["eng", "lect.a"]),
        "confidence": st.none() | st.integers(0, 10_000).map(lambda n: n / 10_000),
    }
)
entries = st.lists(entry, min_size=1, max_size=6, unique_by=lambda e: (normalise(e["source"]), normalise(e["target"])))


def round_trip(path, written, columns):
    write_dictionary(Dictionary(pa.Table.from_pylist(written, ENTRY_SCHEMA), ()), path)
    reading = read_source(path)
    expected = [tuple(normalise(e[n]) if n in ("source", "target") else e[n] for n in columns) for e in written]
    assert (rows(reading, *columns), reading.skipped, reading.notes) == (expected, [], ())


@pytest.mark.parametrize("name", ["deu-spa.tsv", "deu-spa.xlsx"])
@given(written=entries)
def test_a_table_keeps_everything_whatever_it_is_called(tmp_path_factory, name, written):
    round_trip(tmp_path_factory.mktemp("table") / name, written, (*CORE_COLUMNS, *TABLE_DETAILS, "confidence"))


@given(entries)
def test_a_tiad_submission(tmp_path_factory, written):
    for e in written:
        e.update(source_lang="eng", target_lang="fra", target_pos=e["source_pos"], confidence=e["confidence"] or 0.0)
    round_trip(tmp_path_factory.mktemp("tiad") / "eng-fra.tiad.tsv", written, (*CORE_COLUMNS, "confidence"))
