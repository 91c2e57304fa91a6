import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import InputError
from lexweave.project.verdicts import (
    ChangedSinceError,
    read_notes,
    read_verdicts,
    record_verdicts,
    undo,
    write_verdicts,
)
from lexweave.text.spelling import normalise

HEADER = "source_lang\ttarget_lang\tsource\ttarget\tverdict\n"
ADDED = "\tsense_key\taccepted_as\trecorded_on\trecorded_by"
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_people_save_it_is_read_and_keeps_its_lines(path, encoding, newline):
    path.write_text(EDITED, encoding, newline=newline)
    assert read_verdicts(path) == [SUMMER, Verdict("eng", "fra", "well, well", 'dis "donc" !', False)]
    record_verdicts(path, [CAT, SUMMER.flipped()._replace(accepted=False)])
    expected = EDITED.replace("Accepted\tsee p. 4", "reject\tsee p. 4\t\t\tDATE").replace("Notes", f"Notes{ADDED}")
    expected = expected.replace("# The season", "eng\tfra\tcat\tchien\treject\t\t\t\tDATE\n# The season")
    written = re.sub(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", "DATE", path.read_bytes().decode(encoding))
    assert written.partition("# withdrawn")[0] == f"# lexweave verdicts format 3\n{expected}".replace("\n", newline)
    assert path.read_bytes().startswith("# lexweave".encode(encoding))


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
        (b"eng\tfra\tsummer\t\xe9t\xe9\taccept\n", None, "UTF-8"),
        (b"# lexweave verdicts format 4\n", None, "upgrade"),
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
# lexweave verdicts format 3
{HEADER.strip()}\tNotes\twho{ADDED}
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
        {"add": [CAT._replace(accepted=True)], "notes": {(*CAT[:4], ""): "after all"}},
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
    record_verdicts(path, [], notes={(*SUMMER[:4], ""): "from another tab"})
    undo(path, first)
    with pytest.raises(ChangedSinceError):
        undo(path, second)
    assert read_verdicts(path) == [SUMMER]


def test_a_note_needs_no_verdict_and_outlasts_one(path):
    path.write_text("eng\tfra\tsummer\tété\taccept\tan unnamed cell\n", "utf-8")
    record_verdicts(path, [], notes={(*CAT.flipped()[:4], ""): "ask\tsomeone\nelse"})
    assert read_verdicts(path) == [SUMMER] and read_notes(path) == {(*CAT[:4], ""): "ask someone else"}
    record_verdicts(path, [CAT])
    assert len(read_verdicts(path)) == 2 and read_notes(path) == {(*CAT[:4], ""): "ask someone else"}
    record_verdicts(path, [], notes={(*CAT[:4], ""): "", (*RIGHT_CAT[:4], ""): ""})
    assert len(read_verdicts(path)) == 2 and not read_notes(path) and "chat" not in path.read_text("utf-8")


@pytest.mark.parametrize("word", ["=1+1", "-ly", "+", "@home", "'=x", '"=1"', "007", "1/2", "true"])
def test_a_spreadsheet_sees_text_and_the_word_reads_back(path, word):
    record_verdicts(path, [CAT._replace(source=word)], notes={("eng", "fra", word, "chien", ""): "=A1"})
    assert path.read_text().splitlines()[2].split("\t")[2:6] == [f"'{word}", "chien", "reject", "'=A1"]
    assert read_verdicts(path) == [CAT._replace(source=word)] and list(read_notes(path).values()) == ["=A1"]


@pytest.mark.parametrize("first_line", ["# lexweave verdicts format 1\n", ""])
def test_format_1_keeps_its_meaning_when_it_becomes_format_3(path, first_line):
    words = ["'=x", "'tis", "=1+1"]
    path.write_text(first_line + HEADER + "".join(f"eng\tfra\t{word}\tchien\treject\n" for word in words))
    assert [verdict.source for verdict in read_verdicts(path)] == words
    record_verdicts(path, [CAT])
    assert [verdict.source for verdict in read_verdicts(path)] == [*words, "cat"]
    assert path.read_text().startswith("# lexweave verdicts format 3\n") and "\t=" not in path.read_text()


def test_clearing_keeps_a_line_that_holds_more_than_its_verdict(path):
    path.write_text(OWN_COLUMNS, "utf-8")
    record_verdicts(path, [], clear=[CAT, SUMMER])
    text = path.read_text("utf-8")
    assert not read_verdicts(path) and 'undecided\t"a dog, not a cat"\tAB' in text and "summer" not in text


RIVE, BERGE = (Verdict("eng", "fra", "bank", word, True, "of a river") for word in ("rive", "berge"))
WHOLE = RIVE._replace(sense="")
NOT_MONEY = RIVE._replace(accepted=False, sense="for money")


def no(verdict):
    return verdict._replace(accepted=False)


def usual(verdict):
    return verdict._replace(usual=True)


@pytest.mark.parametrize(
    ("recorded", "standing"),
    [
        ([RIVE, NOT_MONEY], [NOT_MONEY, RIVE]),
        ([RIVE, no(RIVE)], [no(RIVE)]),
        ([RIVE, no(WHOLE.flipped())], [no(WHOLE.flipped())]),
        ([no(WHOLE), RIVE], [no(WHOLE), RIVE]),
        ([no(RIVE), WHOLE], [WHOLE]),
        ([RIVE, NOT_MONEY, WHOLE], [NOT_MONEY, WHOLE, RIVE]),
        ([usual(RIVE), usual(BERGE)], [usual(BERGE), RIVE]),
        ([usual(RIVE), usual(BERGE), usual(RIVE)], [BERGE, usual(RIVE)]),
        ([usual(RIVE), usual(BERGE._replace(sense="1"))], [usual(BERGE._replace(sense="1")), usual(RIVE)]),
        ([usual(RIVE), RIVE._replace(pos="noun"), RIVE], [usual(RIVE._replace(pos="noun"))]),
        ([usual(RIVE), no(RIVE), RIVE], [RIVE]),
        ([usual(WHOLE), WHOLE.flipped()], [usual(WHOLE)]),
        ([usual(WHOLE), usual(WHOLE.flipped())], [usual(WHOLE), usual(WHOLE.flipped())]),
        ([RIVE._replace(target="like: berge", joins=True)], [RIVE._replace(target="like: berge", joins=True)]),
    ],
)
def test_what_a_later_verdict_replaces(path, recorded, standing):
    for verdict in recorded:
        record_verdicts(path, [verdict])
    assert read_verdicts(path) == standing
    record_verdicts(at_once := path.with_name("at once.tsv"), recorded)
    write_verdicts(copy := path.with_name("copy.tsv"), standing)
    assert read_verdicts(at_once) == read_verdicts(copy) == standing


def test_the_author_is_recorded_only_if_given(path):
    record_verdicts(path, [CAT])
    record_verdicts(path, [SUMMER], author="=AB")
    assert [line.split("\t")[9:] for line in path.read_text("utf-8").splitlines()[2:]] == [[], ["'=AB"]]


def test_an_older_files_own_columns_mean_nothing(path):
    path.write_text(f"{HEADER.strip()}\tsense\tpos\tdate\neng\tfra\tverdict\tchien\treject\t2\tx\tMay\n")
    record_verdicts(path, [SUMMER])
    assert read_verdicts(path) == [SUMMER, CAT._replace(source="verdict")] and "\t2\tx\tMay" in path.read_text("utf-8")


def test_format_2_lets_a_line_outrank_a_withdrawal(path):
    path.write_text(f"# lexweave verdicts format 2\n{HEADER}eng\tfra\tbank\tbanc\treject\n# withdrawn: 635b6a7c\n")
    record_verdicts(path, [CAT])
    assert [verdict.source for verdict in read_verdicts(path)] == ["bank", "cat"]


@pytest.fixture
def merge(path):
    """Commits the file, changes it on two branches, and merges them with git's union driver."""
    if not shutil.which("git") and not os.environ.get("CI"):
        pytest.skip("git is not installed")

    def git(*arguments):
        settings = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
        subprocess.run(["git", *settings, *arguments], cwd=path.parent, check=True, capture_output=True)

    def commit(change):
        record_verdicts(path, *change)
        git("add", ".")
        git("commit", "-m", "Change")

    def run(ours, theirs):
        path.with_name(".gitattributes").write_text("verdicts.tsv merge=union\n")
        git("init", "-b", "main")
        commit([[]])
        git("checkout", "-b", "theirs")
        commit(theirs)
        git("checkout", "main")
        commit(ours)
        git("merge", "theirs", "-m", "Merge")

    return run


NEXT = CAT._replace(target="chiot")
CAT_ACCEPTED = CAT._replace(accepted=True)


@pytest.mark.parametrize(("ours", "standing"), [(([], [CAT]), [NEXT]), (([CAT_ACCEPTED],), [CAT_ACCEPTED, NEXT])])
def test_a_merge_brings_no_verdict_back(path, merge, ours, standing):
    record_verdicts(path, [CAT])
    merge(ours, [[NEXT]])
    assert "chien\treject" in path.read_text() and read_verdicts(path) == standing
    record_verdicts(path, [CAT])
    assert read_verdicts(path) == [CAT, NEXT]


@pytest.mark.parametrize(("settling", "standing"), [(([], [CAT]), [NEXT]), (([CAT],), [CAT, NEXT])])
def test_a_line_without_a_date_that_comes_back_is_named(path, merge, settling, standing):
    path.write_text(f"# lexweave verdicts format 2\n{HEADER}eng\tfra\tcat\tchien\treject\n")
    merge(([], [CAT]), [[NEXT]])
    with pytest.raises(InputError, match="'cat' 'chien' was withdrawn"):
        read_verdicts(path)
    record_verdicts(path, *settling)
    assert read_verdicts(path) == standing


@pytest.mark.parametrize(("settling", "standing"), [(([], [CAT]), []), (([CAT],), [CAT])])
def test_two_branches_that_disagree_are_named_and_can_be_settled(path, merge, settling, standing):
    merge([[CAT]], [[CAT_ACCEPTED.flipped()]])
    with pytest.raises(InputError, match="contradicts line 3"):
        read_verdicts(path)
    record_verdicts(path, *settling)
    assert read_verdicts(path) == standing


def test_of_two_branches_usual_words_one_stays_so(path, merge):
    merge([[usual(RIVE)]], [[usual(BERGE)]])
    path.write_text(re.sub(r"(berge.*\t)\d{4}", r"\g<1>2999", path.read_text()))
    assert read_verdicts(path) == [usual(BERGE), RIVE]


@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n", "\t"])
def test_a_title_and_a_note_of_several_lines_are_read_as_a_spreadsheet_means_them(path, gap):
    path.write_text(f'Our verdicts\t\t\n{HEADER.strip()}\tnote\neng\tfra\tcat\tchien\tno\t"a ""dog""{gap}only"\n')
    record_verdicts(path, [SUMMER])
    assert read_verdicts(path) == [CAT, SUMMER] and list(read_notes(path).values()) == ['a "dog" only']
    assert "Our verdicts" in path.read_text("utf-8")
