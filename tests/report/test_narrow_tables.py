# ruff: noqa: F811
import lexweave
from browser import browser, page  # noqa: F401
from lexweave.evaluation.sample import sample_folder
from lexweave.report.evaluation import write_evaluation_report
from report.pages import assert_nothing_is_cut_off, show

BROKEN_WORDS = """() => [...document.querySelectorAll("table *")].flatMap(element => [...element.childNodes])
    .filter(node => node.nodeType === Node.TEXT_NODE)
    .flatMap(node => [...node.data.matchAll(/\\p{L}+|[\\d.,]+/gu)].filter(word => {
        const range = document.createRange();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(word => word[0]))"""


def test_on_a_phone_no_table_of_an_evaluation_breaks_a_word(page, tmp_path, monkeypatch):
    monkeypatch.chdir(sample_folder())
    result = lexweave.evaluate([f"{name}.tsv.gz" for name in ("cat-eng", "cat-spa", "eng-spa")], "eng-spa")
    write_evaluation_report(tmp_path / "report.html", result)
    assert_nothing_is_cut_off(show(page, tmp_path / "report.html"), 390, "screen")
    assert page.evaluate(BROKEN_WORDS) == []
