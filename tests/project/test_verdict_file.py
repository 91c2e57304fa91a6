import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import InputError
from lexweave.project.verdicts import ChangedSinceError, read_notes, read_verdicts, record_verdicts, undo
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
        (b"# lexweave verdicts format 3\n", None, "upgrade"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(path, body, line, cause):
    path.write_bytes(HEADER.encode() + body)
    with pytest.raises(InputError, match=cause) as error:
        record_verdicts(path, [CAT])
    assert error.value.line == line and path.read_bytes() == HEADER.encode() + body


WORDS = st.text("ab\"#<é\\ ,\u2028='1", min_size=1, max_size=4).map(normalise).filter(bool)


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


OWN_COLUMNS = f"""\
# lexweave verdicts format 1
{HEADER.strip()}\tNotes\twho
# Checked twice.
en\tfr\tcat\tchien\tNo\t"a dog, not a cat"\tAB
# The season.
eng\tfra\tsummer\tété\taccept
"""
RIGHT_CAT = Verdict("eng", "fra", "cat", "chat", True)


@pytest.mark.parametrize(
    "change",
    [
        {"add": [], "withdraw": [CAT.flipped()]},
        {"add": [], "withdraw": [CAT, SUMMER]},
        {"add": [CAT._replace(accepted=True)], "notes": {CAT[:4]: "after all"}},
        {"add": [SUMMER._replace(accepted=False), RIGHT_CAT]},
    ],
)
def test_undo_restores_the_file_as_it_was(path, change):
    path.write_text(OWN_COLUMNS, "utf-8")
    edit = record_verdicts(path, **change)
    assert path.read_text("utf-8") != OWN_COLUMNS
    undo(path, edit)
    assert path.read_text("utf-8") == OWN_COLUMNS


def test_undo_takes_back_its_own_change_alone(path):
    first, second = record_verdicts(path, [CAT]), record_verdicts(path, [SUMMER])
    record_verdicts(path, [], notes={SUMMER[:4]: "from another tab"})
    undo(path, first)
    with pytest.raises(ChangedSinceError):
        undo(path, second)
    assert read_verdicts(path) == [SUMMER]


def test_a_note_needs_no_verdict_and_outlasts_one(path):
    path.write_text("eng\tfra\tsummer\tété\taccept\tan unnamed cell\n", "utf-8")
    record_verdicts(path, [], notes={CAT.flipped()[:4]: "ask\tsomeone\nelse"})
    assert read_verdicts(path) == [SUMMER] and read_notes(path) == {CAT[:4]: "ask someone else"}
    record_verdicts(path, [CAT])
    assert len(read_verdicts(path)) == 2 and read_notes(path) == {CAT[:4]: "ask someone else"}
    record_verdicts(path, [], notes={CAT[:4]: "", RIGHT_CAT[:4]: ""})
    assert len(read_verdicts(path)) == 2 and not read_notes(path) and "chat" not in path.read_text("utf-8")


@pytest.mark.parametrize("word", ["=1+1", "-ly", "+", "@home", "'=x", '"=1"', "007", "1/2", "true"])
def test_a_spreadsheet_sees_text_and_the_word_reads_back(path, word):
    record_verdicts(path, [CAT._replace(source=word)], notes={CAT._replace(source=word)[:4]: "=A1"})
    assert path.read_text().splitlines()[2].split("\t")[2:] == [f"'{word}", "chien", "reject", "'=A1"]
    assert read_verdicts(path) == [CAT._replace(source=word)] and list(read_notes(path).values()) == ["=A1"]


@pytest.mark.parametrize("first_line", ["# lexweave verdicts format 1\n", ""])
def test_format_1_keeps_its_meaning_when_it_becomes_format_2(path, first_line):
    words = ["'=x", "'tis", "=1+1"]
    path.write_text(first_line + HEADER + "".join(f"eng\tfra\t{word}\tchien\treject\n" for word in words))
    assert [verdict.source for verdict in read_verdicts(path)] == words
    record_verdicts(path, [CAT])
    assert [verdict.source for verdict in read_verdicts(path)] == [*words, "cat"]
    assert path.read_text().startswith("# lexweave verdicts format 2\n") and "\t=" not in path.read_text()


def test_clearing_keeps_a_line_that_holds_more_than_its_verdict(path):
    path.write_text(OWN_COLUMNS, "utf-8")
    record_verdicts(path, [], clear=[CAT[:4], SUMMER[:4]])
    text = path.read_text("utf-8")
    assert not read_verdicts(path) and 'undecided\t"a dog, not a cat"\tAB' in text and "summer" not in text
