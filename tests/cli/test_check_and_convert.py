import json
import sys

import pytest

from lexweave.cli.app import main

WORDS = """\
English,French,POS,confidence
house,maison,n,0.9
Paris,Paris,np,
take out,sortir,v,0.8
go,aller,kk,0.2
go,aller,kk,0.2
lonely
"""


@pytest.fixture
def lexweave(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.csv").write_text(WORDS)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["lexweave", *arguments])
        with pytest.raises(SystemExit) as end:
            main()
        return (end.value.code, *capsys.readouterr())

    return run


def written(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def test_convert_accounts_for_every_row(lexweave, tmp_path):
    code, out, err = lexweave("convert", "words.csv", "out.tsv")
    assert (code, out) == (0, "Wrote 4 pairs to out.tsv (1 merged as repeats, 1 skipped as malformed-row)\n")
    assert "words.csv, line 7" in err
    assert "'kk'" in err
    assert written(tmp_path / "out.tsv")[:2] == [
        ["source", "target", "source_pos", "target_pos", "confidence", "source_lang", "target_lang"],
        ["house", "maison", "noun", "noun", "0.9", "eng", "fra"],
    ]


@pytest.mark.parametrize(
    ("options", "sources"),
    [
        ("--pos v --pos-map kk=verb", ["take out", "go"]),
        ("--no-proper-names --no-multiwords", ["house", "go"]),
        ("--min-confidence 0.85", ["house", "Paris"]),
        ("--pair fr-en --pos noun,np", ["maison", "Paris"]),
        ("--languages en-fr --pos noun", ["house"]),
    ],
)
def test_filters(lexweave, tmp_path, options, sources):
    assert lexweave("convert", "words.csv", "out.tsv", *options.split())[0] == 0
    assert [row[0] for row in written(tmp_path / "out.tsv")[1:]] == sources


def test_turning_a_pair_round_turns_its_details(lexweave, tmp_path):
    (tmp_path / "a.tsv").write_text("en\tfr\ttarget_tags\tdirection\tsense\nhome\tmaison\tn.f\tLR\t1\n")
    lexweave("convert", "a.tsv", "b.tsv", "--pair", "fra-eng")
    header, row = written(tmp_path / "b.tsv")
    assert dict(zip(header[5:], row[5:], strict=True)) == {
        "source_lang": "fra",
        "target_lang": "eng",
        "source_tags": "n.f",
        "direction": "RL",
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("words.csv words.csv --to tsv", "overwrite"),
        ("words.csv out.pdf", ".xlsx"),
        ("gone.csv out.tsv", "no such file"),
        ("words.csv out.tsv --pos adverb", "filters leave none"),
        ("words.csv out.tsv --pos nuon", "not a part of speech"),
        ("words.csv out.tsv --pair eng-deu", "no eng-deu entries"),
        ("words.csv out.tsv --encoding zlib", "not an encoding"),
    ],
)
def test_a_refused_conversion_changes_nothing(lexweave, tmp_path, arguments, cause):
    code, _, err = lexweave("convert", *arguments.split())
    assert code == 1
    assert cause in err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("words.csv", WORDS)]


def test_check_goes_on_past_a_bad_file(lexweave, tmp_path):
    (tmp_path / "fra-spa.tsv").write_text("maison\tcasa\n")
    (tmp_path / "empty.tsv").write_text("")
    code, out, err = lexweave("check", ".", "gone.tsv")
    assert code == 1
    assert "empty.tsv: the file is empty" in err
    assert "gone.tsv" in err
    assert "6 read, 1 merged, 1 skipped, 4 kept\n  1 malformed-row: line 7" in out
    assert out.splitlines()[-1].split() == ["eng-spa", "new", "fra"]
    code, out, _ = lexweave("check", "words.csv", "fra-spa.tsv", "--json")
    report = json.loads(out)
    assert (code, [(skip["line"], skip["code"]) for skip in report["sources"][1]["skipped"]]) == (
        0,
        [(7, "malformed-row")],
    )
    assert report["inferable"] == [{"source": "eng", "target": "spa", "has_dictionary": False, "routes": [["fra"]]}]
