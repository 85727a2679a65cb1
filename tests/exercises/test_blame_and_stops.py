"""Where the player opens, and runs that would otherwise cost time or memory."""

import time
import tracemalloc

import pytest

from coursework import check, trace
from coursework.exercises import WriteFunction, all_strings, run_cell
from coursework.tracing import Recorder


def opened_at(name, function):
    report = check(name, function)
    return trace(function, *report.failing_input).calls[report.focus].label, report


def test_the_player_opens_inside_a_helper_with_the_same_arguments():
    def add_up(n):
        return n if n < 10 else n % 10 % 9 + add_up(n // 10)

    exercise = WriteFunction(
        name="digits",
        task="Add the digits.",
        starter="def digits(n): ...",
        oracle=lambda n: sum(map(int, str(n))),
        inputs=[0, 12, 123, 1923],
    )
    label, report = opened_at(exercise, lambda n: add_up(n))
    assert label == "add_up(19)"
    assert dict(report.details)["Its calls"] == "add_up(1) → 1"


def test_the_player_opens_at_a_helper_that_returns_a_pair():
    def read(text):
        if text[0].isdigit():
            return int(text[0]), text[1:]
        left, rest = read(text[1:])
        right, rest = read(rest)
        return {"+": left + right, "-": right - left, "*": left * right}[text[0]], rest

    label, report = opened_at("evaluate-prefix", lambda text: read(text)[0])
    assert label == "read('-23')"
    assert "Its calls" not in dict(report.details)  # the oracle cannot judge those


def test_a_helper_that_solves_another_problem_is_not_judged_by_the_oracle():
    def palindrome(text):
        def mirrored(index, size):
            if index >= min(size // 2, 2):
                return True
            return text[index] == text[size - 1 - index] and mirrored(index + 1, size)

        return mirrored(0, len(text))

    label, report = opened_at("palindrome", palindrome)
    assert label == "mirrored(2, 6)"  # where it stops too soon
    assert "Its calls" not in dict(report.details)


def test_a_chore_passes_where_it_is_the_task():
    def length(items):
        return 1 + length(items[1:]) if items else 0

    exercise = WriteFunction(
        name="letters",
        task="Count the characters that are not spaces.",
        starter="def letters(text): ...",
        oracle=lambda text: len(text.replace(" ", "")),
        inputs=all_strings("a ", 4),
    )
    assert check(exercise, lambda text: length(text.replace(" ", "")))


def test_sleep_is_skipped_and_then_put_back():
    real_sleep = time.sleep
    cell = run_cell("from time import sleep\ndef reverse(text):\n    while True:\n        sleep(1)")
    assert check("reverse", cell["reverse"]).diagnosis == "never-stops"
    assert time.sleep is cell["sleep"] is real_sleep


def feed_by_loop(lists):
    for items in lists:
        lists.append([*items, 1])


def feed_by_generator(lists):
    lists.extend([*items, 1] for items in lists)


@pytest.mark.parametrize("feed", [feed_by_loop, feed_by_generator])
def test_a_list_of_growing_lists_is_stopped_before_it_fills_the_memory(feed):
    tracemalloc.start()
    try:
        run = Recorder(20_000, max_slow_seconds=3, lines=False).trace(feed, [[]])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert run.error.kind == "huge-value"
    assert peak < 200e6
