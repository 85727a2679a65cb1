"""A first visit to the browser edition: `python -m benchmarks.edition [SITE]`.

The time and the bytes from the link to the first cell's answer, on loopback, in a new browser each
time. Without SITE, it publishes one first.
"""

import sys
import tempfile
import time
from statistics import median

from playwright.sync_api import sync_playwright

from coursework.cli import main
from tests.browser.edition import Edition, launch_offline_chromium, serving

REPEATS = 3


def first_visit(playwright, site):
    with serving(site) as (address, sent), launch_offline_chromium(playwright) as browser:
        student = Edition(browser.new_page(), address)
        start = time.perf_counter()
        student.visit()
        opened = time.perf_counter() - start
        student.run_first_cell()
        answered = time.perf_counter() - start
        assert student.failures() == []
        return opened, answered, sum(size for _, size in sent) / 1e6


def measure(site):
    with sync_playwright() as playwright:
        visits = [first_visit(playwright, site) for _ in range(REPEATS)]
    opened, answered, megabytes = zip(*visits, strict=True)
    print(f"The lesson opens in {median(opened):.1f} s (the median of {REPEATS}).")
    spread = f"{min(answered):.1f} to {max(answered):.1f}"
    print(
        f"Its first cell answers in {median(answered):.1f} s ({spread}), {max(megabytes):.1f} MB."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) == 1 and main(["publish", scratch]):
            sys.exit(1)
        measure(sys.argv[1] if len(sys.argv) > 1 else scratch)
