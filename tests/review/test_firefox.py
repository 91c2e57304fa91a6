"""The page's main paths in Firefox."""

import time

from marionette_driver import Wait
from marionette_driver.keys import Keys

from browser import firefox  # noqa: F401
from lexweave.project.verdicts import read_notes, read_verdicts


def test_a_word_and_a_spot_check_are_reviewed(firefox, server):  # noqa: F811
    def find(selector):
        return firefox.find_element("css selector", selector)

    def look():
        Wait(firefox, 30, 0.02).until(lambda _: find("main").get_attribute("aria-busy") == "false")
        time.sleep(0.17)

    def press(*texts):
        for text in texts:
            firefox.actions.sequence("key", "keyboard").send_keys(text).perform()
            look()

    def click(selector):
        find(selector).click()
        look()

    def saved():
        return {verdict.target: verdict.accepted for verdict in read_verdicts(server.review.verdicts)}

    firefox.set_window_rect(width=1400, height=900)
    firefox.navigate(server.address)
    look()
    press("/", "مصرف", Keys.ENTER)
    targets = [word.text for word in firefox.find_elements("css selector", ".target > bdi")]
    press("a")
    click("#reject")
    press("e", "钱庄", Keys.ENTER, "n", "rare", Keys.ENTER)
    assert saved() == {targets[0]: True, targets[1]: False, targets[2]: False, "钱庄": True}
    assert list(read_notes(server.review.verdicts).values()) == ["rare"]
    Wait(firefox, 30).until(lambda _: "You accepted it" in find("#why").text)

    firefox.set_window_rect(width=400, height=900)
    assert firefox.execute_script("return [...document.querySelectorAll('html, section')].every(e => !e.scrollLeftMax)")
    press("u", "u", "u")
    find("#pos").send_keys("ar")
    click("option[value='spot check']")
    assert saved() == {targets[0]: True}
    click("#draw")
    press("a", "r")
    assert "Of 2 judged, 1 were right" in find("#estimate").text
