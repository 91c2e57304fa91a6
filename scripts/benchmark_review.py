"""Times `explain` and the review page on the Apertium corpus. The page runs in the Chromium on PATH.

    LEXWEAVE_TEST_DATA=DIR python scripts/benchmark_review.py

The page's times run from the key to the first frame that shows its result, with 1,000 verdicts already in the file.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import corpus_folder, measure, median_run, verdict
from playwright.sync_api import sync_playwright

PROGRAM = Path(sys.executable).with_name("lexweave")
PAIR = "spa-cat"
PAGE_TARGET = 0.1
VERDICTS = 1000
KEYS = 30
# Resolves with the milliseconds from the next key to the frame in which the element is no longer busy.
STOPWATCH = """(selector) => { window.lap = new Promise((resolve) => addEventListener("keydown", (event) => {
    const look = () => document.querySelector(`main[aria-busy=true], ${selector}[aria-busy=true]`)
        ? requestAnimationFrame(look) : resolve(performance.now() - event.timeStamp);
    requestAnimationFrame(look);
}, { once: true })); }"""


def time_page(address):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def time_keys(name, keys, selector="main"):
            seconds = []
            for key in keys:
                page.wait_for_selector("#why[aria-busy=false]", state="attached")
                page.wait_for_timeout(200)
                page.evaluate(STOPWATCH, selector)
                page.keyboard.press(key)
                seconds.append(page.evaluate("window.lap") / 1000)
            median = statistics.median(seconds)
            print(f"{name}: median {median:.3f} s, slowest {max(seconds):.3f} s, {verdict(median < PAGE_TARGET)}")

        page.goto(address)
        page.wait_for_selector("#paths", state="attached")
        time_keys("a verdict saved, and the next pair shown", "a" * KEYS)
        time_keys("the next word, with its first pair's evidence", "l" * KEYS, "#why")
        page.keyboard.press("/")
        time_keys(
            "a letter of a search", [key for word in ("maison", "agua") for key in [*word, *["Backspace"] * len(word)]]
        )


def write_verdicts(folder):
    """On pairs from all through the output."""
    rows = [line.split("\t") for line in Path(folder, "outputs", f"{PAIR}.tsv").read_text("utf-8").splitlines()[1:]]
    lines = {"\t".join((*PAIR.split("-"), *row[:2], "accept\n")) for row in rows[:: len(rows) // VERDICTS]}
    Path(folder, "verdicts.tsv").write_text("".join(sorted(lines)), "utf-8")


def main():
    with tempfile.TemporaryDirectory() as folder:
        measure([PROGRAM, "run", corpus_folder("apertium"), "--pair", PAIR], folder)
        cost = median_run(lambda: measure([PROGRAM, "explain", PAIR, "maison", "casa"], folder), 3)
        print(f"explain: {cost.wall:.2f} s ({cost.cpu:.2f} s of CPU)")
        write_verdicts(folder)
        start = time.perf_counter()
        with subprocess.Popen([PROGRAM, "review"], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().strip()
                print(f"review: ready in {time.perf_counter() - start:.2f} s")
                time_page(address)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
