"""The options of the export reach it from the command line, the remembered run and the project file."""

from pathlib import Path

import pytest

from small_projects import pair, word, write_source, write_sources

RUN = "run", "lists", "--pair", "eng-fra"


@pytest.fixture(autouse=True)
def sources(lexweave):
    write_source("eng-spa", range(6))
    write_sources("spa-fra", size=5)


def test_a_run_says_which_headwords_it_could_not_translate(lexweave):
    assert "5 of 6" in lexweave(*RUN).out
    (row,) = Path("outputs/eng-fra.untranslated.tsv").read_text().splitlines()[1:]
    assert row.startswith(word("eng", 5))


@pytest.mark.parametrize("commands", [(RUN, ["run"]), (("init", *RUN[1:]), ["update"])])
def test_the_copy_of_a_source_follows_even_what_is_not_read_of_it(lexweave, commands):
    source, copy = Path("lists/eng-spa.tsv"), Path("outputs/eng-fra.eng-spa.tsv")
    rows = source.read_text().splitlines()
    for remark in ("first", "second"):
        source.write_text(f"{rows[0]}\tnotes\n" + "".join(f"{row}\t{remark}\n" for row in rows[1:]))
        if remark == "first":
            lexweave(*commands[0], "--write-back", source)
        lexweave(*commands[1])
        assert remark in copy.read_text() and pair(0)[1] in copy.read_text()


def test_a_new_alphabet_renews_the_export_alone(lexweave):
    lexweave(*RUN, "--format", "html")
    before = Path("outputs/eng-fra.html").read_text()
    redone = lexweave("run", "--alphabet", " ".join("utsrponmlkigfedba")).err
    assert "Writing" in redone and "Deciding" not in redone and Path("outputs/eng-fra.html").read_text() != before


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--write-back other.tsv", "only into a source"),
        ("--monodix eng", "takes a language and a file"),
        ("--monodix eng=a.dix --monodix en=b.dix", "two files"),
        ("--monodix eng=absent.dix", "no such file"),
        ("--merge-into outputs/fra-eng.merged.dix", "could overwrite it"),
    ],
)
def test_a_file_that_the_export_could_not_use_is_refused_before_the_inference(lexweave, option, cause):
    said = lexweave(*RUN, *option.split(), code=1).err
    assert cause in said and "Propagating" not in said
