"""Times `explain` and the review page on the Apertium corpus. The page runs in the Chromium on PATH.

LEXWEAVE_TEST_DATA=DIR python scripts/benchmark_review.py
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import corpus_folder, measure, median_run, verdict

PROGRAM = Path(sys.executable).with_name("lexweave")
EXPLAIN_TARGET = 3.0
KEYS = 30
FOUND = 'li bdi:text-is("house")'


def time_page(address):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def seconds(action, condition):
            start = time.perf_counter()
            action()
            page.wait_for_selector(condition)
            return time.perf_counter() - start

        opening = seconds(lambda: page.goto(address), "#evidence")
        print(f"page of {page.inner_text('#total')}: open in {opening:.2f} s")
        drawn = "main:has(li:nth-child({})[aria-selected=true]) #detail[aria-busy=false]"
        keys = [seconds(lambda: page.keyboard.press("a"), drawn.format(row + 2)) for row in range(KEYS)]
        print(f"key to saved verdict and next pair drawn: median {statistics.median(keys):.2f} s")
        print(f"search: {seconds(lambda: page.fill('#text', 'house'), FOUND):.2f} s")


def main():
    with tempfile.TemporaryDirectory() as folder:
        measure([PROGRAM, "run", corpus_folder("apertium"), "--pair", "eng-fra"], folder)
        cost = median_run(lambda: measure([PROGRAM, "explain", "eng-fra", "house", "maison"], folder), 3)
        print(f"explain: {cost.wall:.2f} s ({cost.cpu:.2f} s of CPU), {verdict(cost.wall < EXPLAIN_TARGET)}")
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
