import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import browser, page  # noqa: F401
from lexweave.dictionary.verdicts import Verdict
from lexweave.project.spot_checks import read_sample
from lexweave.project.verdicts import read_notes, read_verdicts, record_verdicts
from lexweave.review import edits
from review_entries import senses

expect.set_options(timeout=20_000)
BANK = "مصرف"
HEADER = "source_lang\ttarget_lang\tsource\ttarget\tverdict\tnote\tspeaker\n"


class Reviewer:
    """Uses the page as a person would, who looks before each key."""

    def __init__(self, tab, server, width=1400):
        self.tab, self.path = tab, server.review.verdicts
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(server.address)
        self.look()

    def look(self):
        expect(self.tab.locator("main")).to_have_attribute("aria-busy", "false")
        self.tab.wait_for_timeout(170)

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)
            self.look()

    def click(self, selector):
        self.tab.click(selector)
        self.look()

    def type(self, key, text):
        self.press(key)
        self.tab.keyboard.insert_text(text)
        self.press("Enter")

    def show(self, name):
        self.tab.select_option("#show", name)
        self.look()

    @property
    def pair(self):
        return tuple(self.tab.locator("#current bdi").all_text_contents())

    def choose(self, target):
        self.click(f".target > bdi:text-is('{target}')")

    @property
    def entry(self):
        """The translations on the page, by what each sense means."""
        found = {}
        for row in self.tab.locator(".group.sense, .pair:is(.kept, .accepted)").all():
            if "group" in row.get_attribute("class"):
                meaning = row.locator("i").text_content()
            else:
                found.setdefault(meaning, []).append(row.locator(".target > bdi").text_content())
        return list(found.items())

    @property
    def saved(self):
        return {(verdict.source, verdict.target): verdict.accepted for verdict in read_verdicts(self.path)}


@pytest.fixture
def user(page, server):  # noqa: F811
    """At the word for a bank. The page must ask nothing of any other address, and break no rule of its policy."""
    faults = []
    page.on("request", lambda request: request.url.startswith(server.address.split("#")[0]) or faults.append(request))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    reviewer = Reviewer(page, server)
    reviewer.type("/", BANK)
    yield reviewer
    assert not faults


@pytest.fixture
def slow_disk(monkeypatch):
    """Saving waits until this event is set."""
    gate = threading.Event()
    monkeypatch.setattr(
        edits, "record_verdicts", lambda *given, **more: gate.wait(30) and record_verdicts(*given, **more)
    )
    return gate


@pytest.mark.parametrize("width", [400, 1400])
def test_a_word_is_reviewed_by_keyboard_and_mouse(page, server, width):  # noqa: F811
    tab, user = page, Reviewer(page, server, width)
    user.type("/", BANK)
    expect(tab.locator(".senses li")).to_have_text(
        ["مؤسسة تحفظ المال وتقرضه English bank", "قناة لتصريف الماء (الزائد) English drain"]
    )
    expect(tab.locator(".group.sense", has_text="مؤسسة تحفظ")).to_contain_text("Sense")
    expect(tab.locator("#grounds")).to_contain_text("Both are translated by")
    expect(tab.locator("#evidence")).to_be_hidden()
    user.press("d")
    expect(tab.locator("#evidence")).to_be_visible()
    first = user.pair
    user.press("a")
    second = user.pair
    user.click("#reject")
    third = user.pair
    user.type("e", "钱庄")
    user.type("n", "旧称, rare")
    user.click("#add")
    tab.keyboard.insert_text("水渠")
    user.click("#save")
    expected = {first: True, second: False, third: False, (BANK, "钱庄"): True}
    assert user.saved == expected | {(BANK, "水渠"): True}
    assert list(read_notes(user.path).values()) == ["旧称, rare"]
    expect(tab.locator("#progress")).to_contain_text("3 of ")
    assert tab.evaluate("[...document.querySelectorAll('html, section')].every(e => e.scrollWidth <= e.clientWidth)")
    user.click(f"[aria-label='reject {first[1]}']")
    assert user.saved[first] is False
    user.press("u", "u")
    assert user.saved == expected
    user.press(*"uuuu")
    assert not user.saved
    expect(tab.locator("#undo")).to_be_disabled()


def test_words_of_either_direction_keep_their_places(user):
    user.type("t", "بنك")
    for place in ("#current", "#why h2"):
        expect(user.tab.locator(f"{place} bdi")).to_have_text([BANK, "بنك"])
        source, target = (word.bounding_box()["x"] for word in user.tab.locator(f"{place} bdi").all())
        assert source < target
    assert user.tab.locator(".target > bdi").first.get_attribute("lang") == "zh"


def test_pairs_that_were_never_proposed_are_shown_and_any_word_can_be_translated(user):
    record_verdicts(user.path, [Verdict("zho", "ara", "太阳", "شمس", True)])
    user.type("/", "太阳")
    assert user.pair == ("شمس", "太阳")
    for word, translation in ("يتيم", "孤儿"), ("قمر", "月亮"):
        user.type("/", word)
        user.type("t", translation)
    user.type("/", "")
    user.press("/", "Delete")
    user.show("accepted")
    expect(user.tab.locator("#words li")).to_have_text(["شمس太阳", "قمر月亮", "يتيم孤儿"])


def test_undo_restores_a_line_as_it_was(user):
    lines = "# lexweave verdicts format 1\n" + HEADER + "\t".join(("ara", "zho", *user.pair, "Yes", "rare", "B")) + "\n"
    user.path.write_text(lines, "utf-8")
    user.press("c")
    assert (user.saved, list(read_notes(user.path).values())) == ({}, ["rare"])
    user.press("u")
    assert user.path.read_text("utf-8").splitlines()[2:] == lines.splitlines()[2:]


@pytest.mark.parametrize("key", "ar")
def test_undo_leaves_another_tabs_later_verdict(user, server, key):
    pair, other = user.pair, Reviewer(user.tab.context.new_page(), server)
    other.type("/", BANK)
    user.press("a")
    other.press(key)
    user.press("u")
    expect(user.tab.locator("#failure")).to_contain_text("Nothing was undone")
    assert user.saved == {pair: key == "a"}
    user.press("j")
    expect(user.tab.locator("#failure")).to_be_hidden()


@pytest.mark.parametrize("control", ["#show", "#basis", "#pos", "#text", "#accept", "#details summary"])
def test_letters_rule_only_while_the_list_has_the_focus(user, control):
    user.tab.focus(control)
    user.press(*"arar")
    assert not user.path.exists()


def test_an_input_method_gives_no_verdict(user):
    keys = user.tab.context.new_cdp_session(user.tab)

    def press(key, code, number):
        keys.send(
            "Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "windowsVirtualKeyCode": number}
        )
        user.look()

    for key in ("a", "ㅁ", "Process"):
        press(key, "KeyA", 229)
    user.press("/")
    press("Enter", "Enter", 229)
    expect(user.tab.locator("#text")).to_be_focused()
    assert not user.saved
    user.press("Enter")
    press("ش", "KeyA", 65)  # a plain Arabic keyboard
    assert len(user.saved) == 1


@pytest.mark.parametrize(("control", "key"), [("#pairs", "a"), ("#accept", "Enter"), ("#accept", " ")])
def test_a_held_key_rules_once(user, control, key):
    pair = user.pair
    user.tab.focus(control)
    for _ in range(3):
        user.tab.keyboard.down(key)
        user.look()
    user.tab.keyboard.up(key)
    user.look()
    assert user.saved == {pair: True}


@pytest.mark.parametrize("button", ["#accept", ".pair[aria-selected=true] .accept"])
def test_a_slow_double_click_rules_once(user, button):
    pair = user.pair
    user.click(button)
    user.tab.mouse.down(click_count=2)
    user.tab.mouse.up(click_count=2)
    user.look()
    assert user.saved == {pair: True}


def test_keys_during_a_save_are_dropped_and_nothing_shows_until_it_is_on_disk(user, slow_disk):
    pair = user.pair
    user.tab.keyboard.type("arra")
    user.tab.click("#reject")
    expect(user.tab.locator("#status")).to_have_text("Saving…")
    expect(user.tab.locator(".badge.accepted")).to_have_count(0)
    slow_disk.set()
    user.look()
    assert user.saved == {pair: True}


def test_a_failed_write_says_so_and_loses_nothing_typed(user, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    pair = user.pair
    monkeypatch.setattr(edits, "record_verdicts", full)
    user.press("a")
    expect(user.tab.locator("#failure")).to_contain_text("Not saved")
    user.type("n", "ask again")
    expect(user.tab.locator("#refusal")).to_contain_text("No space left")
    monkeypatch.setattr(edits, "record_verdicts", record_verdicts)
    user.press("Enter", "r")
    assert (user.saved, list(read_notes(user.path).values())) == ({pair: False}, ["ask again"])
    user.press("j")
    expect(user.tab.locator("#failure")).to_be_hidden()
    expect(user.tab.locator("#status")).to_be_empty()


def test_markup_is_only_text(user):
    user.type("/", "alert")
    user.press("l")
    expect(user.tab.locator(".senses i")).to_have_text("<img src=x onerror=alert(2)>")
    user.type("t", "<script>alert(3)</script>")
    user.type("n", "<img src=x onerror=alert(4)>")
    expect(user.tab.locator("#status")).to_contain_text("<script>alert(3)</script>")
    assert user.tab.locator("body script, body img").count() == 0


def test_more_words_come_on_demand(user):
    user.press("/", "Delete")
    user.show("all")
    words = user.tab.locator("#words li")
    expect(words).to_have_count(60)
    words.last.click()
    user.press("ArrowRight")
    assert words.count() > 60


def test_a_spot_check_is_judged_blind_and_outlasts_the_server(user, serve):
    user.press("/", "Delete")
    user.show("spot check")
    user.tab.fill("#size", "7")
    user.press("Enter")
    drawn = list(read_sample(user.path, ("ara", "zho")).asked)
    assert len(drawn) == 7
    assert user.pair == drawn[0]
    expect(user.tab.locator(".bar")).to_have_count(0)
    user.press(*"arsaau")
    expect(user.tab.locator("#estimate")).to_contain_text("Of 3 judged, 2 were right")
    again = Reviewer(user.tab.context.new_page(), serve())
    again.show("spot check")
    expect(again.tab.locator("#estimate")).to_contain_text("allowing for 1 skipped")
    assert again.pair == drawn[2]


def test_the_words_of_a_corpus_come_first(page, serve, tmp_path):  # noqa: F811
    (tmp_path / "text.txt").write_text("كتاب، مصرف، كتاب. هذا كتاب", "utf-8")
    user = Reviewer(page, serve(tmp_path / "text.txt"))
    user.show("all")
    expect(page.locator("#headword h2")).to_contain_text("كتاب3 in your text")
    expect(page.locator("#words li > bdi").nth(1)).to_have_text(BANK)


def test_without_the_token_the_page_says_what_to_open(page, server):  # noqa: F811
    page.goto(server.address.split("#")[0])
    expect(page.locator("#failure")).to_contain_text("whole address")
    expect(page.locator("#words li")).to_have_count(0)


def test_senses_are_arranged_by_keyboard_and_the_dictionary_agrees(page, serve, defined):  # noqa: F811
    user, money, river = Reviewer(page, serve(pair="eng-fra")), "a firm that lends money", "the edge of a river"

    def entry():
        shown = user.entry
        assert shown == list(senses(defined, "bank").items())
        user.tab.reload()
        user.look()
        user.type("/", "bank")
        assert user.entry == shown
        return dict(shown)

    user.type("/", "bank")
    user.choose("rive")
    user.press("t")
    page.keyboard.insert_text("bord, côte")
    user.press("Tab", str(1 + [meaning for meaning, _ in user.entry].index(river)), "Enter", "f")
    assert entry()[river][0] == "côte"
    user.choose("berge")
    user.press("m", "Enter")
    assert entry()[money] == ["banque", "berge"]
    user.choose("berge")
    user.type("x", "of a canal")
    assert entry()["of a canal"] == ["berge"]
    user.choose("berge")
    user.press("g", str(1 + [meaning for meaning, _ in user.entry].index(river)), "Enter")
    assert set(entry()[river]) == {"côte", "rive", "bord", "berge"}
    user.choose("berge")
    user.press("g", "End", "Enter")
    assert entry()["of a canal"] == ["berge"]


def test_a_blank_sense_takes_a_word_with_its_part_of_speech(page, serve, field):  # noqa: F811
    user = Reviewer(page, serve(pair="tet-fra"))
    user.show("untranslated")
    expect(page.locator("#progress")).to_contain_text("0 of 4")
    page.locator("#words li", has_text="uma").click()
    user.look()
    user.type("t", "?")
    expect(page.locator("#refusal")).to_contain_text("does not look like a translation")
    page.fill("#answer", "clanique")
    user.press("Tab", "Tab", *"adj", "Enter")
    assert [verdict.pos for verdict in read_verdicts(user.path)] == ["adjective"]
    expect(page.locator("#progress")).to_contain_text("1 of 4")
    assert user.entry == list(senses(field, "uma").items()) and user.entry[2] == ("ritual clan group", ["clanique"])


def test_an_open_page_follows_a_new_build(page, serve, field):  # noqa: F811
    field("reject", "tet-fra", "uma", "domicile")
    user = Reviewer(page, serve(pair="tet-fra"))
    user.type("/", "uma")
    expect(page.locator("#notes")).to_contain_text("out of date")
    with Path("eng-fra.tsv").open("a") as source:
        source.write("ritual clan group\tclan\n")
    field("run")
    expect(page.locator(".pair.kept", has_text="clan")).to_be_visible()
    expect(page.locator("#notes")).to_be_empty()


@pytest.mark.parametrize("by_arrows", [False, True])
def test_the_keys_work_after_a_list_is_chosen(user, by_arrows):
    user.press("/", "Delete")
    user.tab.focus("#show")
    user.press("ArrowDown") if by_arrows else user.show("kept")
    pair = user.pair
    user.press("a")
    assert user.saved == {pair: True} and user.tab.input_value("#show") == "kept"


def test_a_key_after_the_end_of_a_list_changes_nothing(user):
    user.type("/", "cœur")
    user.press(*"arc")
    assert user.saved == {("cœur", "心"): True}


def test_a_server_that_does_not_answer_is_reported_until_it_does(user, slow_disk):
    user.tab.keyboard.press("a")
    expect(user.tab.locator("#silence")).to_be_visible()
    slow_disk.set()
    user.look()
    expect(user.tab.locator("#silence")).to_be_hidden()
    assert len(user.saved) == 1


def test_a_long_phrase_from_right_to_left_keeps_its_beginning_in_the_list(user):
    user.type("/", "قناة لتصريف الماء الزائد من الحقول بعد موسم الأمطار الطويل")
    starts_inside = """(word) => {
        const first = new Range();
        first.setStart(word.firstChild, 0);
        first.setEnd(word.firstChild, 1);
        return first.getBoundingClientRect().right <= word.parentElement.getBoundingClientRect().right;
    }"""
    assert user.tab.locator("#words li > bdi").evaluate(starts_inside)
