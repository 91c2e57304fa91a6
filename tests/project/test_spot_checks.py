import csv
import itertools
import random

import pytest
from scipy.stats import binomtest

from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import InputError
from lexweave.project import spot_checks
from lexweave.project.spot_checks import draw_sample, estimate, mark_asked, read_sample
from lexweave.project.verdicts import record_verdicts

LANGUAGES = "eng", "fra"
OUTPUT = [(f"e{number}", f"f{number}") for number in range(1000)]


@pytest.fixture
def path(tmp_path, monkeypatch):
    seeds = itertools.count()
    monkeypatch.setattr(spot_checks.secrets, "token_hex", lambda _: str(next(seeds)))
    return tmp_path / "verdicts.tsv"


def drawn(path, output=OUTPUT, size=100):
    draw_sample(path, LANGUAGES, output, size)
    return list(read_sample(path, LANGUAGES).asked)


def judge(path, answers):
    record_verdicts(path, [Verdict(*LANGUAGES, *pair, right) for pair, right in answers.items()])
    sample = read_sample(path, LANGUAGES)
    for pair in answers:
        mark_asked(path, sample, pair)


def test_the_interval_is_the_exact_binomial_one_in_either_direction(path):
    assert estimate(path, LANGUAGES, OUTPUT) is None
    judge(path, {pair: place >= 4 for place, pair in enumerate(drawn(path)[:20])})
    found = estimate(path, LANGUAGES, OUTPUT)
    assert (found.right, found.wrong, found.skipped, found.precision, found.changed) == (16, 4, 0, 0.8, 0)
    assert (found.low, found.high) == pytest.approx(tuple(binomtest(16, 20).proportion_ci()))
    assert estimate(path, LANGUAGES[::-1], [pair[::-1] for pair in OUTPUT]) == found
    assert "80% (95% interval 56% to 94%)" in str(found)


def test_verdicts_on_chosen_pairs_never_count(path):
    record_verdicts(path, [Verdict(*LANGUAGES, *pair, True) for pair in OUTPUT[:500]])
    sample = drawn(path)
    assert set(sample) & set(OUTPUT[:500])  # leaving them out would make the output look worse than it is
    assert estimate(path, LANGUAGES, OUTPUT).precision is None
    judge(path, dict.fromkeys(sample[:5], False))
    before = estimate(path, LANGUAGES, OUTPUT)
    record_verdicts(path, [Verdict(*LANGUAGES, *pair, True) for pair in OUTPUT if pair not in sample[:5]])
    assert estimate(path, LANGUAGES, OUTPUT) == before


def test_the_interval_holds_for_a_reviewer_who_skips_wrong_pairs(path):
    covered, right = 0, {pair: number % 10 < 7 for number, pair in enumerate(OUTPUT[:400])}
    for trial in range(40):
        (folder := path.parent / str(trial)).mkdir()
        skips, pairs = random.Random(trial), drawn(folder / path.name, list(right))
        sample = read_sample(folder / path.name, LANGUAGES)
        asked = {pair: right[pair] or skips.random() < 0.3 for pair in pairs}
        found = spot_checks.Sample(LANGUAGES, sample.draw, asked).estimate(right, 0)
        covered += found.low <= 0.7 <= found.high
    assert covered >= 38


def test_applying_the_samples_own_verdicts_does_not_improve_the_figure(path):
    sample = drawn(path, OUTPUT[:30])
    judge(path, {pair: place >= 9 for place, pair in enumerate(sample)})
    found = estimate(path, LANGUAGES, sample[9:])
    assert (found.precision, found.low, found.high, found.outdated) == (0.7, 0.7, 0.7, False)


@pytest.mark.parametrize("rebuilt", [OUTPUT[:700], OUTPUT[:700] + [(f"new{n}", "x") for n in range(300)]])
def test_only_a_changed_output_gets_a_new_sample(path, rebuilt):
    first = drawn(path)
    assert drawn(path)[:100] == first
    found = estimate(path, LANGUAGES, rebuilt)
    assert (found.size, found.outdated, found.changed) == (200, True, pytest.approx(0.27, abs=0.08))
    assert "does not describe this dictionary" in str(found)
    assert set(drawn(path, rebuilt)) <= set(rebuilt)
    assert (estimate(path, LANGUAGES, rebuilt).size, estimate(path, LANGUAGES, rebuilt).changed) == (100, 0)
    assert len(path.with_name("spot-checks.tsv").read_text().splitlines()) == 2 + 300


def test_the_file_survives_a_spreadsheet(path):
    output = [("=1+1", "deux"), ("'=x", "1/2"), ('"q', "#r"), ("true", "مصرف"), ("<<<<<<<", "a,b")]
    sample, file = drawn(path, output), path.with_name("spot-checks.tsv")
    with file.open(encoding="utf-8") as stream:
        first, header, *rows = csv.reader(stream, "excel-tab")
    assert not {"=1+1", "1/2", "true"} & {cell for row in rows for cell in row}
    with file.open("w", encoding="utf-16", newline="") as stream:
        rows = [[*first, ""], ["mine", *header], *(["kept", *row] for row in sorted(rows)), [""] * 10]
        csv.writer(stream, "excel-tab", quoting=csv.QUOTE_ALL).writerows(rows)
    assert list(read_sample(path, LANGUAGES).asked) == sample
    assert set(sample) == set(output)
    judge(path, {sample[0]: True})
    assert file.read_text("utf-8").count("\tkept\n") == len(output)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [("format 1", "format 2", "upgrade"), ("\t1000\n", "\n", "line 3"), ("# lex", "my", "line 1")],
)
def test_a_damaged_file_is_named_and_left_alone(path, old, new, said):
    drawn(path)
    file = path.with_name("spot-checks.tsv")
    file.write_text(text := file.read_text().replace(old, new))
    with pytest.raises(InputError, match=said):
        drawn(path)
    assert file.read_text() == text
