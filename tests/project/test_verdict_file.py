import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import InputError
from lexweave.project.verdicts import read_verdicts, record_verdicts
from lexweave.text.spelling import normalise

HEADER = "source_lang\ttarget_lang\tsource\ttarget\tverdict\n"
SUMMER = Verdict("eng", "fra", "summer", "été", True)
CAT = Verdict("eng", "fra", "cat", "chien", False)
EDITED = """\
# Ours.
Source Language\tTarget_Lang\tSOURCE\tTarget\tVerdict\tNotes
# The season.
en\tFrench\t summer \te\u0301te\u0301\tAccepted\tsee p. 4

"# A comment, as Excel saves it"\t\t\t\t\t
eng\tfra\t"well, well"\t"dis ""donc"" !"\tno
# The end.
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "verdicts.tsv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_people_save_it_is_read_and_keeps_its_lines(path, encoding, newline):
    path.write_text(EDITED, encoding, newline=newline)
    assert read_verdicts(path) == [SUMMER, Verdict("eng", "fra", "well, well", 'dis "donc" !', False)]
    record_verdicts(path, [CAT, SUMMER.flipped()._replace(accepted=False)])
    expected = EDITED.replace("Accepted", "reject").replace(
        "# The season", "eng\tfra\tcat\tchien\treject\n# The season"
    )
    assert path.read_bytes() == f"# lexweave verdicts format 1\n{expected}".replace("\n", newline).encode(encoding)


def test_withdrawing_keeps_the_comments(path):
    path.write_text(EDITED, "utf-8")
    record_verdicts(path, [], [SUMMER.flipped()])
    assert SUMMER not in read_verdicts(path) and "# The season." in path.read_text("utf-8")


def test_columns_may_be_moved_or_unnamed(path):
    path.write_text("eng\tfra\tcat\tchien\treject")
    assert read_verdicts(path) == [CAT]
    path.write_text("source\ttarget\tverdict\tsource_lang\ttarget_lang\n#dog\tchat\taccept\teng\tfra\n")
    record_verdicts(path, [CAT._replace(source="#cat")])
    assert read_verdicts(path) == [CAT._replace(source="#cat")]


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        (b"eng\tfra\tcat\tchat\tmaybe\n", 2, "accept or reject"),
        (b"\neng\tfra\tcat\t\taccept\n", 3, "needs its target"),
        (b"eng fra cat chat accept\n", 2, "tab"),
        (b"en\teng\tcat\tchat\taccept\n", 2, "both languages"),
        (b"eng\tfra\tcat\tchat\taccept\n<<<<<<< HEAD\n", 3, "merge conflict"),
        (b"eng\tfra\tcat\tchat\taccept\nfr\ten\tchat\tcat\treject\n", 3, "contradicts line 2"),
        (b"eng\tfra\tsummer\t\xe9t\xe9\taccept\n", 2, "UTF-8"),
        (b"# lexweave verdicts format 2\n", None, "upgrade"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(path, body, line, cause):
    path.write_bytes(HEADER.encode() + body)
    with pytest.raises(InputError, match=cause) as error:
        record_verdicts(path, [CAT])
    assert error.value.line == line and path.read_bytes() == HEADER.encode() + body


WORDS = st.text('ab"#<é\\ ,\u2028', min_size=1, max_size=4).map(normalise).filter(bool)


@given(st.lists(st.tuples(WORDS, WORDS, st.sampled_from([True, False, None]), st.booleans()), max_size=8))
def test_the_file_behaves_as_a_dictionary_of_pairs(steps):
    expected = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "verdicts.tsv")
        for source, target, ruling, flip in steps:
            verdict = Verdict("eng", "fra", source, target, bool(ruling))
            changed = [verdict.flipped() if flip else verdict]
            record_verdicts(path, *(([], changed) if ruling is None else (changed, [])))
            expected[source, target] = ruling
        found = [verdict if verdict.source_lang == "eng" else verdict.flipped() for verdict in read_verdicts(path)]
    assert {v[2:4]: v.accepted for v in found} == {key: value for key, value in expected.items() if value is not None}


def test_threads_lose_nothing_and_the_lines_are_sorted(path):
    verdicts = [CAT._replace(source=f"word {number:02}") for number in range(40)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda verdict: record_verdicts(path, [verdict]), verdicts[::-1]))
    assert [line.split("\t")[2] for line in path.read_text().splitlines()[2:]] == [v.source for v in verdicts]


def test_a_link_and_its_permissions_stay(path):
    shared = path.with_name("shared.tsv")
    shared.write_text(HEADER)
    shared.chmod(0o660)
    path.symlink_to(shared)
    record_verdicts(path, [CAT])
    assert read_verdicts(shared) == [CAT] and shared.stat().st_mode & 0o777 == 0o660
