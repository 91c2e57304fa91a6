"""Checks that both reports share."""

import pytest

SCRIPT = "<script>alert(1)</script>"
BREAKOUT = "\"'></title></text></svg><img src=x onerror=alert(2)>{{ 7 * 7 }}"
AWKWARD = (SCRIPT, BREAKOUT, "بيت", "x" * 300)

# A printed A4 page is about 700 pixels wide.
in_every_layout = pytest.mark.parametrize(("width", "media"), [(400, "screen"), (1400, "screen"), (700, "print")])

CUT_OFF = """() => [...document.querySelectorAll("td, th, li, .tile, .card")].filter(element => {
    const own = element.getBoundingClientRect();
    const frame = (element.parentElement.closest(".card") ?? document.body).getBoundingClientRect();
    const spills = element.scrollWidth > element.clientWidth + 1;
    const outside = own.left < frame.left || own.right > frame.right || own.bottom > frame.bottom + 1;
    return element.checkVisibility() && own.width && (spills || outside);
}).map(element => element.textContent.slice(0, 60))"""


def show(page, path):
    """The report asks for nothing but itself, and users' text has added no element."""
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.resolve().as_uri())
    assert requests == [page.url]
    assert page.locator("script, img").count() == 0
    return page


def assert_nothing_is_cut_off(page, width, media):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not (cut_off := page.evaluate(CUT_OFF)), cut_off


def assert_whole_in_firefox(firefox, path):
    firefox.navigate(path.resolve().as_uri())
    for width in (400, 1400):
        firefox.set_window_rect(width=width, height=900)
        assert firefox.find_element("css selector", ".sources table").is_displayed()
        assert firefox.execute_script("return document.documentElement.scrollLeftMax") == 0
        assert not (cut_off := firefox.execute_script(f"return ({CUT_OFF})()")), (width, cut_off)


def rows(page, selector):
    """Each row of a table, by its headings."""
    script = "rows => rows.map(row => Object.fromEntries([...row.cells].map(td => [td.dataset.label, td.textContent])))"
    return page.locator(selector).evaluate_all(script)
