# ruff: noqa: F811
import json
from pathlib import Path

from browser import browser, firefox, page  # noqa: F401
from report.pages import AWKWARD, assert_nothing_is_cut_off, assert_whole_in_firefox, in_every_layout, rows, show
from small_projects import SIZE, edit_project, kept, pair, word, write_source, write_sources


def report(page, number):
    return show(page, Path(f"outputs/releases/{number:04}/report.html"))


def test_it_tells_when_what_and_why(page, project, lexweave):
    assert "no earlier release" in report(page, 1).inner_text(".why")
    write_sources("eng-spa", "spa-fra", size=SIZE + 25)
    edit_project("[settings]", "[settings]\nconsistency = 'none'")
    lexweave("update")
    created = json.loads(Path("outputs/releases/0002/release.json").read_text())["created"]
    assert f"{created[:10]} at {created[11:16]} UTC" in report(page, 2).inner_text(".date")
    assert page.locator(".what .tile b").all_inner_texts()[:2] == ["25", "0"]
    why = page.inner_text(".why")
    assert f"eng-spa.tsv has changed, from {SIZE} to {SIZE + 25} entries" in why and "consistency was 'sdp'" in why
    assert rows(page, ".settings .marked") == [{"setting": "consistency", "value": "none", "before": "sdp"}]
    assert {row["result"] for row in rows(page, ".guards tbody tr")} == {"passed"}


def test_it_names_the_option_that_changed_and_not_the_file(page, project, lexweave):
    edit_project('path = "lists"', 'path = "lists"\nweight = 0.5\nlicence = "CC0"')
    lexweave("update")
    why = report(page, 2).inner_text(".why")
    assert "eng-spa.tsv is unchanged, but its weight was 1.0 and is now 0.5; its licence was not set" in why


def test_it_names_the_verdicts_that_changed_and_the_rollback_that_ended(page, project, lexweave):
    lexweave("reject", "eng-fra", *pair(1)), lexweave("reject", "eng-fra", *pair(2)), lexweave("update")
    write_source("spa-fra", wrong=range(5, 8))
    lexweave("update"), lexweave("releases", "rollback")
    lexweave("accept", "eng-fra", *pair(1)), lexweave("withdraw", "eng-fra", *pair(2))
    lexweave("reject", "eng-fra", *pair(3)), lexweave("update", "--resume")
    assert "ends the rollback from release 3 to release 2" in report(page, 4).inner_text(".why")
    expected = [("changed to: accept", 1), ("new: reject", 3), ("gone: reject", 2)]
    expected = {"{} eng-fra {!r} {!r}".format(change, *pair(meaning)) for change, meaning in expected}
    assert set(page.locator(".verdicts li").all_inner_texts()) == expected
    assert set(lexweave("releases", "diff", "--json").json["verdicts"]) == expected


def test_it_says_which_guards_a_change_of_settings_restarted(page, lexweave):
    write_sources("eng-spa", "spa-fra", "eng-ita", "ita-spa", size=150)
    lexweave("init", "lists", "--pair", "eng-fra"), lexweave("update")
    edit_project("[settings]", "[settings]\nmethod = 'pivot'")
    assert "The quality guard starts again" in lexweave("update").out
    warnings = report(page, 2).locator(".trust .warning").all_inner_texts()
    assert len(warnings) == 2 and all("did not compare" in text and "method was 'mad'" in text for text in warnings)
    assert not {"pairs", "quality"} & {row["guard"] for row in rows(page, ".guards tbody tr")}


def test_a_long_list_opens_by_keyboard(page, project):
    listed = report(page, 1).locator(".changes tbody tr:visible")
    assert listed.count() == 20
    page.emulate_media(media="print")
    assert listed.count() == SIZE
    page.emulate_media(media="screen")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert {(row["source"], row["target"]) for row in rows(page, ".changes tbody tr:visible")} == set(
        map(pair, range(SIZE))
    )


def test_it_says_when_nothing_changed(page, project, lexweave):
    Path("lists/eng-spa.tsv").write_text(Path("lists/eng-spa.tsv").read_text() + "lone\tsolitario\n")
    lexweave("update")
    assert "Nothing." in report(page, 2).inner_text(".what")
    assert "eng-spa.tsv has changed" in page.inner_text(".why")


def test_old_pairs_are_not_called_added_when_the_last_file_is_missing(page, project, lexweave):
    Path("outputs/eng-fra.tsv").unlink()
    Path("outputs/releases/0001/eng-fra.tsv").unlink()
    lexweave("update")
    what = report(page, 2).inner_text(".what")
    assert "unknown" in what and "added" not in what and "Nothing" not in what
    assert page.locator(".changes").count() == 0


def test_it_gives_the_previous_quality_and_the_guard_that_was_overridden(page, lexweave):
    write_sources("eng-spa", "spa-fra", "eng-ita", "ita-fra", "ita-spa", size=150)
    lexweave("init", "lists", "--pair", "eng-fra")
    before = lexweave("update", "--json").json["quality"]
    write_source(
        "-".join(sorted(before["hidden"].split("-"), key=["eng", "ita", "spa", "fra"].index)), range(150), range(60)
    )
    after = lexweave("update", "--json", "--accept-changes").json["quality"]
    quality = " ".join(report(page, 2).inner_text(".quality").split())
    assert after["f1"] < before["f1"] and f"is {after['f1']:.3f}, and was {before['f1']:.3f} in release 1" in quality
    assert "ignores the output filters" in quality
    assert "quality" in {row["guard"] for row in rows(page, ".guards .marked")}
    assert page.locator(".trust .warning").count() == page.locator(".guards .marked").count()


@in_every_layout
def test_awkward_words_stay_text_and_no_table_is_cut_off(page, project, lexweave, width, media):
    added = "".join(f"{text}\t{word('spa', number)}\n" for number, text in enumerate(AWKWARD))
    Path("lists", "<i>a_long_name_" * 8).mkdir()
    Path("lists", "<i>a_long_name_" * 8, "eng-spa.tsv").write_text(
        Path("lists/eng-spa.tsv").read_text() + added, "utf-8"
    )
    for text in AWKWARD:
        lexweave("accept", "eng-fra", text, "maison")
    lexweave("update")
    accepted = {source for source, target in kept() if target == "maison"}
    assert len(accepted) == len(AWKWARD)
    assert {row["source"] for row in rows(report(page, 2), ".changes tbody tr")} >= accepted
    assert_nothing_is_cut_off(page, width, media)


def test_firefox_shows_it_whole(firefox, project):
    assert_whole_in_firefox(firefox, Path("outputs/releases/0001/report.html"))
    firefox.find_element("css selector", "summary").click()
    assert firefox.find_elements("css selector", ".changes tbody tr")[-1].is_displayed()
