"""`--columns` and `--encoding` apply to the files that they fit."""

from pathlib import Path

import pytest

LEXICONS = {
    "lexicon.sfm": ("\\lx da\n\\ge house\n\n\\lx wa\n\\ge fire\n", "lx=sag"),
    "lexicon.csv": ("form,English\nda,house\nwa,fire\n", "form=sag"),
}


@pytest.fixture(autouse=True)
def pivots(lexweave):
    Path("d").mkdir()
    Path("d/eng-spa.tsv").write_text("house\tcasa\nfire\tfuego\n")


@pytest.mark.parametrize("name", LEXICONS)
@pytest.mark.parametrize("folder", [".", "d"])
def test_the_other_files_are_read_as_they_are(lexweave, name, folder):
    text, columns = LEXICONS[name]
    Path(folder, name).write_text(text)
    given = *(["d"] if folder == "d" else [name, "d"]), "--columns", columns
    lexweave("check", *given)
    for commands in ([("run", *given, "--pair", "sag-spa")], [("init", *given, "--pair", "sag-spa"), ("update",)]):
        for command in commands:
            lexweave(*command)
        rows = Path("outputs/sag-spa.tsv").read_text().splitlines()[1:]
        assert [row.split("\t")[:2] for row in rows] == [["da", "casa"], ["wa", "fuego"]]


def test_a_heading_that_no_file_has_is_an_error(lexweave):
    Path("d/sag-eng.csv").write_text("sag,eng\nda,house\n")
    assert "(from)" in lexweave("run", "d", "--pair", "sag-spa", "--columns", "from=sag", code=1).err


def test_a_named_code_page_leaves_unicode_files_as_they_are(lexweave):
    Path("d/eng-spa.tsv").write_text("house\tcasa\nmorning\tmañana\n", "utf-8")
    Path("d/sag-eng.tsv").write_text("da\thouse\nndapèrèrè\tmorning\n", "cp1252")
    given = "d", "--pair", "sag-spa", "--encoding", "windows-1252"
    for commands in ([("run", *given)], [("init", *given), ("update",)]):
        for command in commands:
            lexweave(*command)
        assert "\nndapèrèrè\tmañana\t" in Path("outputs/sag-spa.tsv").read_text("utf-8")
