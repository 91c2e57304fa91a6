"""Fixtures that drive the browsers on PATH. A test module takes them with

from browser import browser, page  # noqa: F401
"""

import os
import shutil

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

# Chromium's own traffic (updates, sync) would slow the tests and has nothing to do with the page.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def installed(*names):
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{names[0]} is not on PATH")
    return program


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright keeps an event loop running that other tests would trip over."""
    program = installed("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A new tab. The test fails if a script throws or opens a dialog, as an injected `alert` would."""
    context = browser.new_context(viewport={"width": 1200, "height": 800})
    tab, faults = context.new_page(), []

    def refuse(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("dialog", refuse)
    yield tab
    context.close()
    assert not faults


@pytest.fixture
def firefox(tmp_path):
    """A stock Firefox, which Playwright cannot drive."""
    program = os.path.realpath(installed("firefox-esr", "firefox"))
    driver = Marionette(bin=program, port=0, headless=True, gecko_log=str(tmp_path), workspace=str(tmp_path))
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()
