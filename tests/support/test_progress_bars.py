"""Progress bars, on a clock that the tests move."""

from itertools import islice
from types import SimpleNamespace

import pytest

from coursework import grammars, puzzle, queens, recognizers
from coursework.support import progress, with_progress

ANBN = grammars.Grammar(grammars.ANBN)


@pytest.fixture
def screen(monkeypatch):
    """Each look at the clock moves it on by `tick`. `bars` holds the label of each bar shown."""
    screen = SimpleNamespace(now=0.0, tick=0.0, bars=[])

    def monotonic():
        screen.now += screen.tick
        return screen.now

    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=monotonic))
    monkeypatch.setattr(progress, "_notice_ended", -60.0)
    monkeypatch.setattr("tqdm.tqdm", lambda items, desc, **_: screen.bars.append(desc) or items)
    return screen


@pytest.mark.parametrize(("items", "bars"), [(2, []), (3, []), (4, ["Working"])])
def test_a_bar_appears_after_two_seconds_if_there_is_more_to_do(screen, items, bars):
    seen = []
    for item in with_progress(range(items), items, "Working"):
        screen.now += 0.9
        seen.append(item)
    assert (seen, screen.bars) == (list(range(items)), bars)


def test_a_bar_in_a_notebook_is_removed_at_the_end(screen, monkeypatch):
    def bar(items, file, **_):
        file.write("50%")
        return items

    shown = []
    monkeypatch.setattr("tqdm.tqdm", bar)
    monkeypatch.setattr(progress, "ipython_shell", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr(progress, "_status_line", lambda width: shown.append)
    screen.tick = 1
    assert list(with_progress(range(5), 5, "Working")) == [0, 1, 2, 3, 4]
    assert shown == ["50%", ""]


def test_a_wait_under_the_notice_brings_on_no_bar(screen):
    for item in with_progress(range(9), 9, "Working"):
        if item == 0:
            with progress.notice("Compiling"):
                screen.now += 10
        screen.now += 0.1
    assert screen.bars == []


@pytest.mark.parametrize(
    "start",
    [
        lambda: queens.solutions(8),
        lambda: queens.solutions(14),
        lambda: puzzle.solutions("123456", 1),
        lambda: puzzle.solutions("12345", 1, method="walk"),
        lambda: puzzle.solutions("12345", 1, method="postfix"),
    ],
)
def test_solutions_taken_at_leisure_show_no_bar(screen, start):
    taken = 0
    for _ in islice(start(), 200):
        screen.now += 60
        taken += 1
    assert taken > 10 and screen.bars == []


@pytest.mark.parametrize(
    ("job", "label"),
    [
        (lambda: queens.Board(8).place_queens(), "Placing queens"),
        (lambda: queens.solve(20), "Searching"),
        (lambda: list(queens.solutions(8)), "Searching"),
        (lambda: queens.is_solution(queens.construct(10**6)), "Checking"),
        (lambda: puzzle.count("12345", 10), "Searching"),
        (lambda: puzzle.count("12345", 10, method="walk"), "Trying trees"),
        (lambda: puzzle.count("12345", 10, method="postfix"), "Trying trees"),
        (lambda: list(puzzle.solutions("123456", 1)), "Listing solutions"),
        (lambda: ANBN.disagreement(recognizers.is_anbn, max_length=1), "Comparing"),
        (lambda: ANBN.disagreement(ANBN), "Comparing"),
        (lambda: ANBN.ambiguous_string(), "Searching"),
    ],
)
def test_a_long_run_shows_one_bar(screen, job, label):
    screen.tick = 0.4
    job()
    assert screen.bars.count(label) == 1


def test_a_search_that_looks_ahead_shows_one_bar(screen):
    screen.tick = 0.4
    assert queens.is_solution(queens.solve(16))
    assert screen.bars == ["Searching"]
