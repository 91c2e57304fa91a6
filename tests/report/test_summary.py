# ruff: noqa: F811
import json
import random
from dataclasses import asdict, replace
from itertools import combinations

import pytest

import lexweave
from browser import browser, page  # noqa: F401
from lexweave.evaluation.sample import sample_folder
from lexweave.report.summary import SHOWN_ROWS, Summary, render_report, write_report
from lexweave.report.summary_languages import MOST_DRAWN

SCRIPT = "<script>alert(1)</script>"
BREAKOUT = "\"'></title></text></svg><img src=x onerror=alert(2)>{{ 7 * 7 }}"


@pytest.fixture(scope="module")
def summary():
    files = [sample_folder() / f"{name}.tsv.gz" for name in ("cat-eng", "cat-spa", "eng-spa")]
    result = lexweave.evaluate(files, "eng-spa").as_json()
    added = [{"source": word, "target": "casa", "confidence": 0.5} for word in (SCRIPT, BREAKOUT, "بيت", "x" * 900)]
    return Summary(
        title=f"Release {BREAKOUT}",
        dictionaries=[*result["dictionaries"], ["cat", SCRIPT, 5], ["cat", BREAKOUT, 5]],
        pairs=[["eng", "spa"]],
        evaluations=[result],
        stages={SCRIPT: result["stages"]},
        sources=[{"source": f"{SCRIPT}\udce9.tsv", "entries": 12345, "licence": None}],
        settings={"threshold": 0.4, BREAKOUT: [SCRIPT]},
        diff={"eng-spa": {"added": added, "removed": [], "rescored": [{"source": "a", "was": 0.4}] * 1200}},
        notes=[SCRIPT],
    )


@pytest.fixture
def show(page, tmp_path):
    def open_report(summary):
        path, requests = tmp_path / "report.html", []
        write_report(path, summary)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        return page

    return open_report


def test_users_words_stay_text(show, summary):
    page = show(summary)
    assert page.locator("script, img").count() == 0
    assert page.title() == page.inner_text("h1") == summary.title
    assert page.locator(".diff td:first-child").all_inner_texts()[:3] == [SCRIPT, BREAKOUT, "بيت"]
    assert f"{BREAKOUT}: 5 links" in page.locator(".ring g > title").all_text_contents()
    assert page.locator(".sources td").all_inner_texts() == [f"{SCRIPT}\\udce9.tsv", "12,345"]


def test_the_diff_counts_every_row_and_lists_the_first(show, summary):
    page = show(summary)
    assert page.locator(".diff .tile b").all_inner_texts() == ["4", "0", "1,200"]
    assert page.locator(".diff tbody tr").count() == 4 + SHOWN_ROWS
    assert f"The first {SHOWN_ROWS} of 1,200" in page.inner_text(".diff")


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


def test_the_scores_can_be_read_off_the_charts(show, summary):
    page, (result,) = show(summary), summary.evaluations
    systems = [result["scores"], *result["baselines"].values()]
    charts = {
        "Precision against recall": [[system["recall"], system["precision"]] for system in reversed(systems)],
        "Calibration": [[bin["confidence"], bin["right"]] for bin in result["scores"]["calibration"]],
    }
    for name, points in charts.items():
        drawn = page.get_by_role("img", name=name).evaluate(READ_OFF)
        assert points and drawn == [pytest.approx(point, abs=0.005) for point in points]
    assert [cell[:5] for cell in page.locator(".lead td").all_inner_texts()] == [f"{s['f1']:.3f}" for s in systems]


def test_a_phone_need_not_scroll_sideways(show, page, summary):
    page.set_viewport_size({"width": 380, "height": 700})
    assert show(summary).evaluate("document.documentElement.scrollWidth") <= 380


@pytest.mark.parametrize("size", [3, 16, 17, 500])
def test_language_labels_are_legible_at_any_size(show, size):
    chance, codes = random.Random(size), [f"w{number:03}" for number in range(size)]
    pairs = [(a, b) for a, b in combinations(codes[:-1], 2) if a == codes[0] or chance.random() < 0.05]
    dictionaries = [[a, b, chance.randrange(100, 10**5)] for a, b in pairs] + [[codes[0], codes[-1], 1]]
    page = show(Summary("Languages", dictionaries, [codes[-2:]]))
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


def test_the_same_data_gives_the_same_page_in_any_order_and_through_json(summary):
    stored = Summary(**json.loads(json.dumps(asdict(summary))))
    assert render_report(replace(stored, dictionaries=stored.dictionaries[::-1])) == render_report(summary)


def test_a_section_without_data_is_left_out():
    assert "<section" not in render_report(Summary("Nothing yet"))
