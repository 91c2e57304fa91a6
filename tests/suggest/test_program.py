import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from entry_rows import table_rows

LEXICON = "tet\tpos\teng\numa\tn\thouse\numa\tn\tbread\nmutin\tadj\twhite\nmanu\tn\tbird\nmakikit\tn\ta white bird\n"
SHOUT = "text = sys.stdin.read(); open('heard', 'a').write(text); print(text.upper(), end='')"


@pytest.fixture
def suggest(lexweave):
    Path("tet-eng.tsv").write_text(LEXICON)

    def suggest(script=SHOUT, *more, file="tet-eng.tsv", pair="tet-spa", code=0):
        command = shlex.join([sys.executable, "-c", f"import sys, time; {script}"])
        return lexweave("suggest", file, "--pair", pair, "--command", command, "--output", "s.tsv", *more, code=code)

    return suggest


def heard():
    lines = Path("heard").read_text().splitlines() if Path("heard").exists() else []
    Path("heard").unlink(missing_ok=True)
    return sorted(filter(None, lines))


def answers():
    return {row["asked"]: row["target"] for row in table_rows("s.tsv")}


def test_apertium_translates_each_gloss_by_itself_into_its_own_sense(lexweave):
    modes = shutil.which("apertium") and subprocess.run(["apertium", "-l"], capture_output=True, text=True).stdout
    if "eng-spa" not in (modes or "") and not os.environ.get("CI"):
        pytest.skip("apertium-eng-spa is not installed")
    Path("tet-eng.tsv").write_text("tet\teng\na\twhite\nb\tbird\nc\ta white bird\nd\thouse\nd\tbread\ne\tzzyzx\n")
    lexweave("suggest", "tet-eng.tsv", "--pair", "tet-spa", "--command", "apertium eng-spa", "--output", "s.tsv")
    lexweave("run", "tet-eng.tsv", "--pair", "tet-spa", "--evidence", "s.tsv", "--write-back", "tet-eng.tsv")
    copy = [line.split("\t")[2] for line in Path("outputs/tet-spa.tet-eng.tsv").read_text("utf-8").splitlines()[1:]]
    assert copy == ["blanco", "pájaro", "un pájaro blanco", "casa", "pan", ""]


def test_only_new_and_changed_senses_are_asked_and_corrections_stay(suggest):
    assert "Sending 5 glosses in eng to the program" in suggest().err and len(heard()) == 5
    Path("s.tsv").write_text(Path("s.tsv").read_text().replace("HOUSE", "casa"))
    suggest()
    assert heard() == []
    Path("tet-eng.tsv").write_text(LEXICON.replace("bread", "loaf") + "asu\tn\tdog\n")
    suggest()
    assert heard() == ["dog", "loaf"] and answers()["house"] == "casa" and "bread" not in answers()


def test_it_goes_on_where_it_stopped(suggest):
    failing = f"{SHOUT}; sys.exit('out of credit' if 'house' in text else 0)"
    assert "out of credit. s.tsv has 2 of 5 answers" in suggest(failing, "--batch", "2", code=1).err
    heard()
    suggest()
    assert heard() == ["bread", "house", "white"] and all(text.upper() == got for text, got in answers().items())


def test_headwords_are_asked_where_there_are_no_glosses(suggest):
    Path("eng-cat.tsv").write_text("dog\tgos\ncat\tgat\ndog\tca\n")
    suggest(file="eng-cat.tsv", pair="eng-spa")
    assert answers() == {"cat": "CAT", "dog": "DOG"}


@pytest.mark.parametrize(("more", "asked"), [((), ["dog", "house"]), (("--from", "German"), ["Haus"])])
def test_one_language_of_glosses_is_sent(suggest, more, asked):
    Path("tet.tsv").write_text("tet\tdeu\teng\numa\tHaus\thouse\nasu\t\tdog\n")
    suggest(SHOUT, *more, file="tet.tsv")
    assert heard() == asked


def test_a_program_may_pass_over_the_empty_lines(suggest):
    suggest("print(*(line.upper() for line in sys.stdin if line.strip()), sep='', end='')")
    assert answers()["a white bird"] == "A WHITE BIRD"


def test_an_answer_is_only_text(suggest, lexweave):
    suggest(r"[print('=HYPERLINK(1)\t\x1b[31mx' * bool(line.strip())) for line in sys.stdin]")
    assert set(answers().values()) == {"'=HYPERLINK(1) x"}
    lexweave("run", ".", "--pair", "tet-spa", "--evidence", "s.tsv")
    assert {row["target"] for row in table_rows("outputs/tet-spa.tsv")} == {"=HYPERLINK(1) x"}


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("print(*sys.stdin.readlines()[1:], sep='', end='')", "wrote 8 lines for the 9"),
        ("print('Loading'); print(sys.stdin.read(), end='')", "wrote 10 lines for the 9"),
        ("sys.stdout.buffer.write(b'\\xe9\\n' * 9)", "not UTF-8"),
        ("time.sleep(60)", "timed out"),
    ],
)
def test_a_program_that_misbehaves_leaves_no_table(suggest, script, message):
    assert message in suggest(script, "--timeout", "0.3" if "sleep" in script else "60", code=1).err
    assert not Path("s.tsv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--output s.tsv", "name one translator"),
        ("--output s.tsv --url http://localhost:1", "name one translator"),
        ("--output s.tsv --command no-such-translator", "cannot be started"),
        ("--output tet-eng.tsv --command cat", "overwrite"),
        ("--output mine.tsv --command cat", "not a table of tet-spa answers"),
        ("--output s.tsv --command cat --from fra", "no glosses in fra"),
    ],
)
def test_what_cannot_work_is_refused_and_nothing_is_lost(suggest, lexweave, options, message):
    Path("mine.tsv").write_text("uma\tcasa\n")
    assert message in lexweave("suggest", "tet-eng.tsv", "--pair", "tet-spa", *options.split(), code=1).err
    assert (Path("tet-eng.tsv").read_text(), Path("mine.tsv").read_text()) == (LEXICON, "uma\tcasa\n")


def test_grammatical_labels_are_not_sent_and_a_negation_is_never_lost(suggest):
    Path("tet-eng.tsv").write_text("tet\teng\na\tgo.up.PST\nb\t3SG\nc\tNEG.know\nd\t2SG: you\ne\tTV\n")
    suggest()
    assert heard() == ["TV", "go up", "you"] and answers()["NEG.know"] == ""
