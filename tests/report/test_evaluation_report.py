# ruff: noqa: F811
import random
from dataclasses import replace
from itertools import combinations

import pytest

import lexweave
from browser import browser, firefox, page  # noqa: F401
from lexweave.evaluation.model import SourceFacts
from lexweave.evaluation.sample import sample_folder
from lexweave.report.evaluation import write_evaluation_report
from lexweave.report.language_ring import MOST_DRAWN
from report import pages
from report.pages import AWKWARD, BREAKOUT, assert_nothing_is_cut_off, assert_whole_in_firefox, in_every_layout, rows
from sample_rows import sample_rows, write_rows


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder, answers = tmp_path_factory.mktemp("golds"), sample_rows("eng-spa")["eng-spa"]
    golds = [write_rows(folder / "early.tsv", answers[:3000]), write_rows(folder / "late.tsv", answers[1000:4000])]
    files = [sample_folder() / f"{name}.tsv.gz" for name in ("cat-eng", "cat-spa", "eng-spa")]
    return lexweave.evaluate(files, "eng-spa", gold=golds, threshold=0.5)


@pytest.fixture
def awkward(result):
    sources = [SourceFacts(f"{name}\udce9.tsv", 12345, 12345, 0, name) for name in AWKWARD]
    golds = [replace(result.golds[0], name=name) for name in AWKWARD]
    dictionaries = [*result.dictionaries, *(("cat", name, 5) for name in AWKWARD)]
    return replace(result, pair=BREAKOUT, sources=sources, golds=golds, dictionaries=dictionaries)


@pytest.fixture
def show(page, tmp_path):
    def open_report(result):
        write_evaluation_report(tmp_path / "report.html", result)
        return pages.show(page, tmp_path / "report.html")

    return open_report


def test_users_words_stay_text(show, awkward):
    page = show(awkward)
    assert page.title() == page.inner_text("h1") == f"Evaluation of {BREAKOUT}"
    assert f"{BREAKOUT}: 5 links" in page.locator(".ring g > title").all_text_contents()
    assert [row["source"] for row in rows(page, ".sources tbody tr")] == [f"{name}\\udce9.tsv" for name in AWKWARD]


@in_every_layout
def test_no_table_is_cut_off(show, awkward, width, media):
    assert_nothing_is_cut_off(show(awkward), width, media)


def test_firefox_shows_it_whole(firefox, awkward, tmp_path):
    write_evaluation_report(tmp_path / "report.html", awkward)
    assert_whole_in_firefox(firefox, tmp_path / "report.html")


def test_it_names_the_golds_and_marks_the_hidden_source(show, result):
    page = show(result)
    assert all(name in page.inner_text(".note") for name in ("early.tsv", "late.tsv", "eng-spa.tsv.gz"))
    (marked,) = rows(page, ".sources .marked")
    assert marked["source"].endswith("eng-spa.tsv.gz") and marked["hidden"] == f"{result.hidden_entries:,} entries"
    assert [row["pairs"] for row in rows(page, ".golds tbody tr")] == [f"{gold.pairs:,}" for gold in result.golds]


def test_the_threshold_for_a_precision_can_be_looked_up(show, result):
    page = show(result)
    first = next(row for row in rows(page, ".thresholds tbody tr")[1:] if float(row["precision"]) >= 0.95)
    assert float(page.locator(".tile", has_text="95% precision").locator("b").inner_text()) == float(first["threshold"])
    (own,) = rows(page, ".thresholds .marked")
    assert (own["pairs"], own["recall"]) == (f"{result.scores.kept:,}", f"{result.scores.recall:.3f}")


READ_OFF = """svg => {
    const centre = element => {
        const box = element.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    };
    const ticks = [...svg.querySelectorAll(".grid")].map(line => [centre(line), +line.nextSibling.textContent, line]);
    return [...svg.querySelectorAll(".mark")].map(mark => ["V", "H"].map((way, axis) => {
        const [[a, low], [b, high]] = ticks.filter(tick => tick[2].getAttribute("d").includes(way));
        return low + (centre(mark)[axis] - a[axis]) / (b[axis] - a[axis]) * (high - low);
    }));
}"""


def test_the_scores_can_be_read_off_the_charts_and_tables(show, result):
    page, methods = show(result), [result.scores, *result.baselines.values()]
    charts = {
        "Precision against recall": [[method.recall, method.precision] for method in reversed(methods)],
        "Calibration": [
            [bin.confidence, bin.right] for bin in result.scores.row_calibration + result.scores.calibration
        ],
    }
    for name, points in charts.items():
        drawn = page.get_by_role("img", name=name).evaluate(READ_OFF)
        assert points and drawn == [pytest.approx(point, abs=0.005) for point in points]
    for name in ("f1", "first_right", "usual_first", "rows_right"):
        shown = [cell[:5] for cell in page.locator(f".{name}-row td").all_inner_texts()]
        assert shown == [f"{getattr(method, name):.3f}" for method in methods]


@pytest.mark.parametrize("size", [3, 16, 17, 500])
def test_language_labels_are_legible_at_any_size(show, result, size):
    chance, codes = random.Random(size), [f"w{number:03}" for number in range(size)]
    pairs = [(a, b) for a, b in combinations(codes[:-1], 2) if a == codes[0] or chance.random() < 0.05]
    dictionaries = [[a, b, chance.randrange(100, 10**5)] for a, b in pairs] + [[codes[0], codes[-1], 1]]
    page = show(replace(result, dictionaries=dictionaries, languages=codes[-2:]))
    labels = page.locator(".ring text")
    assert labels.count() == min(size, MOST_DRAWN) and codes[-1] in labels.all_text_contents()
    assert page.locator(".languages tbody tr").count() == size
    frame = page.locator(".ring").bounding_box()
    boxes = labels.evaluate_all("labels => labels.map(label => label.getBoundingClientRect().toJSON())")
    for box in boxes:
        assert min(box["width"], box["height"]) >= 11
        assert frame["x"] <= box["left"] and box["right"] <= frame["x"] + frame["width"]
        assert frame["y"] <= box["top"] and box["bottom"] <= frame["y"] + frame["height"]
    centres = [complex(box["left"] + box["right"], box["top"] + box["bottom"]) / 2 for box in boxes]
    assert min(abs(a - b) for a, b in combinations(centres, 2)) > 24


def test_the_order_of_the_dictionaries_changes_no_byte(result, tmp_path):
    write_evaluation_report(tmp_path / "one.html", result)
    write_evaluation_report(tmp_path / "other.html", replace(result, dictionaries=result.dictionaries[::-1]))
    assert (tmp_path / "one.html").read_bytes() == (tmp_path / "other.html").read_bytes()
