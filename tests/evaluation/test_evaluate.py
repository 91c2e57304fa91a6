import csv
import json
from collections import defaultdict

import pytest
from typer.testing import CliRunner

from lexweave.cli.app import app
from lexweave.errors import LexweaveError
from lexweave.text.pos import word_class
from sample_rows import sample_rows, turned, write_rows

PIVOTS = ("cat-eng", "cat-spa")


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    """Two dictionaries through one pivot in `in`, and the eng-spa answers in `hidden`."""
    monkeypatch.chdir(tmp_path)
    rows = sample_rows(*PIVOTS, "eng-spa")
    rows["cat-spa"] = rows["cat-spa"][:4500]  # so that some answers cannot be found
    for name in rows:
        write_rows(tmp_path / ("in" if name in PIVOTS else "hidden") / f"{name}.tsv", rows[name])
    return rows


def lexweave(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def evaluate(arguments):
    return json.loads(lexweave(f"evaluate {arguments} --json").stdout)


def rescored(kept, rows):
    gold = {(row[0], row[3]) for row in rows["eng-spa"]}
    english, spanish = ({row[3] for row in rows[name]} for name in PIVOTS)
    sources, targets = map(set, zip(*gold, strict=True))
    findable = {(a, b) for a, b in gold if a in english and b in spanish}
    assert findable < gold
    return {
        "kept": len(kept),
        "precision": len(kept & gold) / sum(a in sources and b in targets for a, b in kept),
        "recall": len(kept & findable) / len(findable),
        "source_precision": len(kept & gold) / sum(a in sources for a, _ in kept),
    }


@pytest.mark.parametrize("options", ["", "--threshold 0.8 --one-to-one", "--method otic"])
def test_it_scores_what_run_writes_without_the_hidden_dictionary(rows, tmp_path, options):
    scores = evaluate(f"in hidden --pair eng-spa {options}")["scores"]
    lexweave(f"run in --pair eng-spa {options}")
    with (tmp_path / "outputs" / "eng-spa.tsv").open(encoding="utf-8") as lines:
        kept = [(row["source"], row["target"]) for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)]
    gold, first = {(row[0], row[3]) for row in rows["eng-spa"]}, {}
    for source, target in kept:
        first.setdefault(source, target)
    words = dict(gold).keys() & {row[3] for row in rows["cat-eng"]}
    expected = rescored(set(kept), rows) | {"answered": len(first.keys() & words) / len(words)}
    expected["first_right"] = len(first.items() & gold) / len(words)
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert scores["intervals"]["f1"][0] < scores["f1"] < scores["intervals"]["f1"][1]


@pytest.mark.parametrize("options", ["--pair eng-spa", "--pair spa-eng --one-to-one --match-pos"])
def test_a_point_of_the_curve_is_what_that_threshold_gives(options):
    (point,) = (point for point in evaluate(f"in hidden {options}")["scores"]["curve"] if point["threshold"] == 0.15)
    scores = evaluate(f"in hidden {options} --threshold 0.15")["scores"]
    assert point == {name: pytest.approx(scores[name]) for name in point}


def test_a_row_is_right_if_any_gold_lists_it(rows, tmp_path):
    write_rows(tmp_path / "one.tsv", [row for number, row in enumerate(rows["eng-spa"]) if number % 3 != 0])
    write_rows(tmp_path / "other.tsv", turned([row for number, row in enumerate(rows["eng-spa"]) if number % 3 != 1]))
    whole, both = evaluate("in hidden --pair eng-spa"), evaluate("in --pair eng-spa --gold one.tsv --gold other.tsv")
    assert both["scores"]["f1"] == whole["scores"]["f1"]
    assert [gold["name"] for gold in both["golds"]] == ["one.tsv", "other.tsv"]
    assert all(gold["rows_right"] < both["scores"]["rows_right"] for gold in both["golds"])
    assert whole["scores"]["usual_first"] is None and 0 < both["scores"]["usual_first"] < both["scores"]["first_right"]
    shown = lexweave("evaluate in --pair eng-spa --gold one.tsv --gold other.tsv").stdout
    assert all(
        text in shown for text in ("usual translation first", "other.tsv", f"{both['scores']['rows_right']:.3f}")
    )


def test_each_item_of_a_gloss_is_a_right_answer(tmp_path):
    write_rows(tmp_path / "small" / "spa-cat.tsv", [("correr", "córrer"), ("zorro", "guineu")])
    write_rows(tmp_path / "small" / "cat-eng.tsv", [("córrer", "run"), ("córrer", "flow"), ("guineu", "fox")])
    write_rows(tmp_path / "small" / "spa-eng.tsv", [("correr", "run; flow (of water)"), ("zorro", "fox (animal)")])
    for gold in ("", "--gold small/spa-eng.tsv"):
        scores = evaluate(f"small --pair spa-eng --method pivot {gold}")["scores"]
        assert (scores["right"], scores["rows_right"]) == (3, 1)


def test_the_baselines_are_pivoting_and_otic_as_published(rows):
    english, spanish, onward = defaultdict(set), defaultdict(set), defaultdict(set)
    for pivot, _, _, word, pos, _ in rows["cat-eng"]:
        english[word].add((pivot, word_class(pos)))
    for pivot, _, _, word, pos, _ in rows["cat-spa"]:
        spanish[word].add((pivot, word_class(pos)))
        onward[pivot, word_class(pos)].add(word)
    pivoted = {(a, b) for a in english for link in english[a] for b in onward[link]}

    def dice(own, other):
        classes = {pos for _, pos in own & other}
        shared, *sizes = (len({p for p, pos in links if pos in classes}) for links in (own & other, own, other))
        return 2 * shared / sum(sizes)

    otic = {(a, b) for a, b in pivoted if dice(english[a], spanish[b]) >= 0.5}
    result = evaluate("in hidden --pair eng-spa --threshold 0.9")
    for method, kept in (("pivot", pivoted), ("otic", otic)):
        expected, got = rescored(kept, rows), result["baselines"][method]
        assert {name: got[name] for name in expected} == pytest.approx(expected)
        assert result["leads"][method]["f1"] == pytest.approx(result["scores"]["f1"] - got["f1"])


def test_a_gold_scores_alike_in_any_format_and_direction_and_among_the_inputs(rows, tmp_path):
    expected = evaluate("in hidden --pair eng-spa")["scores"]
    write_rows(tmp_path / "backward.tsv", turned(rows["eng-spa"]))
    write_rows(tmp_path / "bare.tsv", [(row[3], row[0]) for row in rows["eng-spa"]])
    lexweave("convert hidden/eng-spa.tsv gold.xlsx")
    for arguments in ("--gold backward.tsv", "--gold bare.tsv", "--gold gold.xlsx", "hidden --gold hidden/eng-spa.tsv"):
        assert evaluate(f"in {arguments} --pair eng-spa")["scores"] | {"by_pos": []} == expected | {"by_pos": []}


def test_an_input_cannot_shield_the_wrong_translations_of_a_gold_word(tmp_path):
    write_rows(tmp_path / "small" / "eng-cat.tsv", [("bank", "banc"), ("bench", "banqueta"), ("dog", "gos")])
    write_rows(tmp_path / "small" / "cat-spa.tsv", [("banc", "banco"), ("banc", "banqueta"), ("gos", "perro")])
    write_rows(tmp_path / "small" / "eng-spa.tsv", [("bank", "banco"), ("bank", "banqueta"), ("dog", "perro")])
    write_rows(tmp_path / "gold-eng-spa.tsv", [("bank", "banco"), ("bench", "banqueta")])
    result = evaluate("small --pair eng-spa --gold gold-eng-spa.tsv --method pivot")
    assert (result["hidden_entries"], result["scores"]["precision"], result["scores"]["recall"]) == (2, 0.5, 0.5)


def test_languages_joined_by_two_pivots_leave_the_baselines_with_nothing(tmp_path):
    for name, rows in sample_rows("cat-eng", "cat-fra", "fra-spa").items():
        write_rows(tmp_path / "chain" / f"{name}.tsv", rows)
    result = evaluate("chain hidden --pair eng-spa")
    assert result["scores"]["right"] > 0
    assert [baseline["kept"] for baseline in result["baselines"].values()] == [0, 0]


def test_the_signature_names_what_changed_and_ignores_threads_and_file_names(rows, tmp_path):
    def changed(arguments):
        parts = set(evaluate(arguments)["signature"].split("|")) - set(first["signature"].split("|"))
        return {part.partition(":")[0] for part in parts}

    first = evaluate("in hidden --pair eng-spa --threads 1")
    write_rows(tmp_path / "all.tsv", [row for name in rows for row in turned(rows[name])][::-1])
    assert evaluate("all.tsv --pair eng-spa --threads 3") | {"sources": first["sources"]} == first
    write_rows(tmp_path / "extra" / "cat-eng.tsv", [("nou", "brand new")])
    assert changed("in hidden extra --pair eng-spa --threshold 0.6") == {"graph", "threshold"}
    assert (
        evaluate(f"in hidden --pair eng-spa --threshold {first['scores']['threshold']}")["signature"]
        != first["signature"]
    )
    assert changed("in hidden --pair eng-spa --match-pos") == {"match_pos", "gold"}
    assert changed("in hidden --pair eng-spa --share 0.5") == {"split", "graph", "gold"}


def test_it_writes_its_report_and_nothing_else(tmp_path):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    lexweave("run in --pair eng-spa")
    before = files()
    shown = lexweave("evaluate in hidden --pair en-es").stdout
    lexweave("evaluate in hidden --pair en-es --report elsewhere/r.html")
    after = files()
    assert after.pop(tmp_path / "outputs" / "en-es.evaluation.html") == after.pop(tmp_path / "elsewhere" / "r.html")
    assert after == before
    assert all(text in shown for text in ("TIAD coverage", "plain pivoting", "OTIC", "noun", "Signature: pair:eng-spa"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in --pair eng-spa", "no eng-spa entry to hide.*--gold FILE$"),
        ("in hidden --pair eng-fra", "a pair that can be hidden: cat-eng, eng-spa, cat-spa"),
        ("hidden --pair eng-spa", "no entry is left"),
        ("in --pair cat-eng", "with all of cat-eng hidden, no dictionary has the language 'eng'"),
        ("in hidden --pair eng-spa --share 20", "below 1, such as 0.2"),
        ("in hidden --pair eng-spa --share nan", "below 1, such as 0.2"),
        ("in hidden --pair eng-spa --share 1e-9", "raise --share"),
        ("in hidden --pair eng-spa --share 0.5 --gold hidden/eng-spa.tsv", "give one of them"),
        ("in hidden --pair eng-spa --pair cat-eng", "one pair is evaluated at a time"),
        ("in hidden --pair all", "one pair is evaluated at a time"),
        ("in --pair eng-spa --gold hidden/eng-spa.tsv --gold in/../hidden/eng-spa.tsv", "lists the same pairs"),
        ("in --pair eng-spa --gold nowhere.tsv", "nowhere.tsv: there is no such file"),
        ("in --pair eng-spa --gold in/cat-eng.tsv", "no eng-spa entry, only cat-eng"),
        ("in --pair eng-spa --gold spa-eng.tsv", "the right way round"),
        ("in --pair eng-spa --gold spa-eng.tsv --match-pos", "no parts of speech to match"),
        ("in hidden --pair eng-spa --report hidden/eng-spa.tsv", "ends in .html"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(tmp_path, arguments, message):
    write_rows(tmp_path / "spa-eng.tsv", [("butterfly", "mariposa")])
    with pytest.raises(LexweaveError, match=message):
        lexweave(f"evaluate {arguments}")
    assert not (tmp_path / "outputs").exists()
