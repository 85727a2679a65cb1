"""The browser edition's waits: `python -m benchmarks.edition [SITE]`.

Times are from the link to the answer, in Chromium on loopback, with a new browser for each repeat.
Without SITE, it publishes one first. Finding the slowest wrong answers takes a few minutes.
"""

import os
import sys
import tempfile
import time
from statistics import median

from playwright.sync_api import sync_playwright

from coursework.cli import main
from tests.browser.edition import Edition, launch_offline_chromium, serving
from tests.exercises.corpus_runner import CORPUS, run_corpus

REPEATS = 3
LESSON = "?path=01-thinking-recursively.ipynb"
SLOWEST = 8  # of the corpus's wrong answers in this Python, to be timed in the browser


def first_cell(student):
    student.visit(LESSON)
    student.run_first_cell()
    assert student.failures() == []


def first_player(student):
    student.page.goto(f"{student.address}/play/index.html")
    student.page.get_by_role("button", name="Run").click()
    student.page.wait_for_function("document.querySelector('.coursework-player')?.shadowRoot")


def timed(action, student, sent):
    """Return the seconds that `action` takes, and the megabytes that the server sends meanwhile."""
    sent.clear()
    start = time.perf_counter()
    action(student)
    return time.perf_counter() - start, sum(size for _, size in sent) / 1e6


def visits(playwright, address, sent):
    with tempfile.TemporaryDirectory() as profile:  # on disk, as a student's is
        with launch_offline_chromium(playwright, profile) as browser:
            student = Edition(browser.new_page(), address)
            first = timed(first_cell, student, sent)
            student.wait_until_offline_ready()
        with launch_offline_chromium(playwright, profile) as browser:
            later = timed(first_cell, Edition(browser.new_page(), address), sent)
    with launch_offline_chromium(playwright) as browser:
        return first, later, timed(first_player, Edition(browser.new_page(), address), sent)


def print_visits(playwright, address, sent):
    names = ("A lesson's first cell, first visit", "On a later visit", "The playground's player")
    repeats = [visits(playwright, address, sent) for _ in range(REPEATS)]
    for name, results in zip(names, zip(*repeats, strict=True), strict=True):
        seconds, megabytes = zip(*results, strict=True)
        spread = f"{min(seconds):.1f} to {max(seconds):.1f}"
        print(f"{name}: {median(seconds):.1f} s ({spread}), {max(megabytes):.1f} MB", flush=True)


def print_slowest_card(playwright, address):
    outcomes = [each for path in sorted(CORPUS.glob("*.txt")) for each in run_corpus(path)]
    wrong = [each for each in outcomes if not each.report.passed]
    times = {}
    with launch_offline_chromium(playwright) as browser:
        student = Edition(browser.new_page(), address)
        first_cell(student)
        student.wait_until_offline_ready()
        for outcome in sorted(wrong, key=lambda each: each.seconds)[-SLOWEST:]:
            name = outcome.entry.exercise
            answer = f"answer = run_cell({outcome.entry.cell!r})[find({name!r}).answer_name]"
            student.run_new_cell(f"from coursework.exercises import find, run_cell\n{answer}")
            start = time.perf_counter()
            student.run_new_cell(f"check({name!r}, answer)")
            times[str(outcome.entry)] = time.perf_counter() - start
        assert student.failures() == []
    slowest = max(times, key=times.get)
    print(f"The slowest wrong answer's card: {times[slowest]:.1f} s, for {slowest}")


if __name__ == "__main__":
    os.environ["COURSEWORK_PROGRESS"] = os.devnull
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) == 1 and main(["publish", scratch]):
            sys.exit(1)
        site = sys.argv[1] if len(sys.argv) > 1 else scratch
        with sync_playwright() as playwright, serving(site) as (address, sent):
            print_visits(playwright, address, sent)
            print_slowest_card(playwright, address)
