"""What the commands take for a source, and what they do not."""

from pathlib import Path

import pytest

from entry_rows import ENG_FRA, table_rows, write_pairs


@pytest.fixture(autouse=True)
def sources(lexweave):
    write_pairs(eng_fra=ENG_FRA, tet_eng="asu dog|uma house")


@pytest.mark.parametrize("name", ["tet-eng.xlsx", "tet-eng.yomitan.zip"])
def test_an_archive_is_a_projects_source_like_any_other(lexweave, name):
    lexweave("convert", Path("d/tet-eng.tsv").rename("tet-eng.tsv"), f"d/{name}")
    lexweave("init", "d", "--pair", "tet-fra")
    lexweave("update")
    Path("tet-eng.tsv").write_text(Path("tet-eng.tsv").read_text() + "ahi\tfire\n")
    lexweave("convert", "tet-eng.tsv", f"d/{name}")
    lexweave("update")
    assert [row["target"] for row in table_rows("outputs/tet-fra.tsv")] == ["feu", "chien", "maison"]


@pytest.mark.parametrize("suffix", ["tsv", "xlsx"])
def test_converted_guesses_do_not_come_back_as_a_source(lexweave, suffix):
    lexweave("run", "d", "--pair", "tet-fra")
    lexweave("convert", "outputs/tet-fra.tsv", f"d/tet-fra.{suffix}")
    assert "no source" in lexweave("run", "d", "--pair", "tet-fra").err
    assert len(table_rows("outputs/tet-fra.tsv")) == 2


@pytest.mark.parametrize("address", ["me:SECRET@127.0.0.1:1/eng-fra.tsv", "127.0.0.1:1/eng-fra.tsv?key=SECRET"])
@pytest.mark.parametrize("command", ["check http://{}", "run http://{} --pair tet-fra", "init {} --pair tet-fra"])
def test_an_address_in_place_of_a_file_is_not_shown(lexweave, command, address):
    said = lexweave(*command.format(address).split(), code=1)
    assert "web address" in said.err and "SECRET" not in said.out + said.err
