import threading

import pytest
from playwright.sync_api import expect

from browser import browser, page  # noqa: F401
from lexweave.dictionary.verdicts import Verdict
from lexweave.project.verdicts import read_verdicts, record_verdicts
from lexweave.review import session as review

expect.set_options(timeout=20_000)


@pytest.fixture
def tab(page, server):  # noqa: F811
    """The open page. It must ask nothing of any other address, and break no rule of its own policy."""
    faults = []
    page.on("request", lambda request: request.url.startswith(server.address.split("#")[0]) or faults.append(request))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.goto(server.address)
    expect(page.locator("#evidence")).to_be_visible()
    yield page
    assert not faults


def saved(server):
    return {(verdict.source, verdict.target): verdict.accepted for verdict in read_verdicts(server.review.verdicts)}


def search(tab, text):
    tab.keyboard.press("/")
    tab.keyboard.insert_text(text)
    tab.keyboard.press("Enter")


def test_quick_keys_rule_on_the_rows_in_order_and_undo_goes_back(tab, server):
    pair, badges = server.review.questions.pair, tab.locator("#list .badge")
    record_verdicts(server.review.verdicts, [Verdict("eng", "fra", *pair(3), True)])
    tab.keyboard.type("arjr")
    expect(badges.nth(3)).to_have_text("rejected")
    assert saved(server) == {pair(0): True, pair(1): False, pair(3): False}
    tab.keyboard.type("uu")
    expect(tab.locator("#tally")).to_have_text("2 accepted · 0 rejected")
    assert saved(server) == {pair(0): True, pair(3): True}
    expect(tab.locator("h2 > span").first).to_have_text(" – ".join(pair(1)))

    tab.select_option("#show", "rejected")
    expect(tab.locator("#detail")).to_have_text("No pair matches.")
    tab.keyboard.press("u")
    expect(tab.locator("#undo")).to_be_disabled()
    expect(tab.locator("#list [aria-selected=true]")).to_contain_text(pair(0)[0])
    assert saved(server) == {pair(3): True}


def test_a_verdict_is_not_shown_until_it_is_on_disk(tab, server, monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(review, "record_verdicts", lambda *given: gate.wait(30) and record_verdicts(*given))
    tab.keyboard.press("a")
    expect(tab.locator("#saved")).to_have_text("Saving…")
    expect(tab.locator(".badge.accepted")).to_have_count(0)
    gate.set()
    expect(tab.locator("#saved")).to_contain_text("Saved")
    assert len(saved(server)) == 1


def test_a_failed_write_says_so_and_stays_on_the_pair(tab, server, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(review, "record_verdicts", full)
    tab.keyboard.press("a")
    expect(tab.locator("#failure")).to_contain_text("Not saved")
    expect(tab.locator(".badge.accepted")).to_have_count(0)
    monkeypatch.undo()
    tab.click("#reject")
    expect(tab.locator("#failure")).to_be_hidden()
    assert saved(server) == {server.review.questions.pair(0): False}


def test_markup_in_a_word_is_only_text(tab, server, markup):
    search(tab, "<script>")
    expect(tab.locator("h2 > span").first).to_have_text(f"{markup[0]} – {markup[1]}")
    expect(tab.locator("#paths .inner title").first).to_have_text(f"{markup[2]} (cat)")
    assert not saved(server)  # the letters of the search were no verdicts
    tab.keyboard.press("a")
    expect(tab.locator("#saved")).to_contain_text(markup[0])
    assert saved(server) == {markup[:2]: True}
    assert tab.locator("body script, body img, body b").count() == 0


def test_filters_narrow_the_list_and_more_rows_come_on_demand(tab):
    rows = tab.locator("#list li")
    expect(rows).to_have_count(review.PAGE)
    rows.last.click()
    expect(rows).to_have_count(2 * review.PAGE)
    tab.select_option("#basis", "spelling or distant paths")
    search(tab, "zorblatt")
    expect(tab.locator("#reasons")).to_contain_text("spelling alone")
    expect(tab.locator("h2")).to_contain_text("zorblatt")
    tab.select_option("#basis", "pivot")
    expect(rows).to_have_count(0)


def test_without_the_token_the_page_says_what_to_open(page, server):  # noqa: F811
    page.goto(server.address.split("#")[0])
    expect(page.locator("#failure")).to_contain_text("whole address")
    expect(page.locator("#list li")).to_have_count(0)
