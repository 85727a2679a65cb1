import contextlib
import copy
import functools
import inspect
import itertools
import os
import signal
import site
import sys
import time
from time import sleep as nap
from types import SimpleNamespace

import pytest

from coursework import trace
from coursework.pictures import origins
from coursework.tracing import Recorder, Stop, limits, patches, tracer
from tests.tracing import programs


@pytest.mark.parametrize("lines", [True, False])
@pytest.mark.parametrize("case", programs.STOPPED, ids=lambda case: case[1].__name__)
def test_each_kind_of_trouble_is_stopped_and_named(case, lines):
    kind, *call = case
    run = Recorder(20_000, max_output=5_000, lines=lines).trace(*call)
    assert isinstance(run.error, Stop)
    assert run.error.kind == kind
    assert run.calls[0].name == call[0].__name__
    assert run.error.message in run.frames().notice
    assert len(run.show().html) < 150_000


def test_the_budget_is_exact():
    steps = trace(programs.fib, 6).steps
    assert Recorder(steps).trace(programs.fib, 6).result == 8
    run = Recorder(steps - 1).trace(programs.fib, 6)
    assert (run.result, run.error.kind, run.steps) == (None, "too-many-steps", steps - 1)


def test_repeating_arguments_are_named():
    def swap(a, b):
        return swap(b, a)

    stop = trace(swap, 1, 2).error
    assert stop.repeated.index == 2
    assert "swap(1, 2) leads to swap(1, 2) again" in stop.message


def test_arguments_that_only_look_alike_are_not_called_repeats():
    def longer(items):
        return longer([*items, 0])

    assert trace(longer, []).error.repeated is None
    assert "steps_past(3), steps_past(1), steps_past(-1)" in str(
        trace(programs.steps_past, 3).error
    )


def test_the_loop_that_does_not_end_is_blamed_and_not_the_one_inside_it():
    assert "The loop on line 3 of spins()" in Recorder(5_000).trace(programs.spins).error.message


def test_a_swallowed_stop_leaves_no_result():
    assert Recorder(500).trace(programs.swallows_and_returns).result is None


def test_finally_blocks_still_run():
    tidied = []

    def tidy(n):
        try:
            tidy(n + 1)
        finally:
            tidied.append(n)

    Recorder(max_depth=5).trace(tidy, 0)
    assert tidied == [4, 3, 2, 1, 0]


def test_a_loop_of_slow_steps_is_stopped():
    def search():
        haystack = [0] * 50_000
        while 1 not in haystack:
            pass

    assert Recorder(max_slow_seconds=0.05).trace(search).error.kind == "too-slow"


def test_an_import_is_never_left_half_done(tmp_path, monkeypatch):
    source = "import random\nrandom.sample(range(999), 999)\nDONE = 1"
    monkeypatch.setattr(tracer, "SPARE_UNSEEN", 100)
    (tmp_path / "slow_to_import.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    run = Recorder(10).trace(lambda: __import__("slow_to_import").DONE)
    del sys.modules["slow_to_import"]
    assert run.result == 1


def test_an_endless_iterator_without_frames():
    run = Recorder(100).trace(lambda: iter(int, 1))
    assert run.error.kind == "endless-loop"


def test_a_library_that_reaches_the_recursion_limit_cannot_switch_the_recorder_off():
    def retries():
        nested = []
        for _ in range(20_000):
            nested = [nested]
        for _ in range(3):
            with contextlib.suppress(BaseException):
                copy.deepcopy(nested)

    assert Recorder(lines=False).trace(retries).error.kind == "runaway-recursion"


def test_many_short_comprehensions_are_not_called_an_endless_one(monkeypatch):
    def wide(n):
        return n and sum(k for k in range(50)) + wide(n - 1) + wide(n - 1)

    monkeypatch.setattr(tracer, "SPARE_UNSEEN", 0)
    run = Recorder(5_000).trace(wide, 30)
    assert (run.error.kind, run.steps < 5_000) == ("too-many-steps", True)


@pytest.mark.parametrize("pause", [lambda: time.sleep(60), lambda: nap(60)])
def test_a_loop_that_sleeps_is_an_endless_loop(pause):
    def dozes():
        while True:
            pause()

    real_sleep = time.sleep
    assert Recorder(2_000).trace(dozes).error.kind == "endless-loop"
    assert time.sleep is nap is real_sleep


def test_a_library_still_sleeps(monkeypatch):
    pauses = []
    monkeypatch.setattr(patches, "REAL_SLEEP", pauses.append)
    monkeypatch.setattr(time, "sleep", patches.REAL_SLEEP)

    def waits():
        time.sleep(1)
        with contextlib.ExitStack() as library:
            library.callback(time.sleep, 2)

    trace(waits)
    assert pauses == [2]


class Ring:
    """A linked list that bites its tail, so that its repr never ends."""

    def __init__(self):
        self.next = self

    def __repr__(self):
        while True: pass  # fmt: skip  # noqa: E701


def test_a_repr_that_never_ends_does_not_hold_up_the_stop():
    def length(node):
        return 1 + length(node.next)

    run = trace(length, Ring())
    assert run.error.kind == "runaway-recursion"
    assert run.frames().title == "length(Ring(…))"


@pytest.mark.parametrize("moment", ["in the function", "in the recorder"])
def test_a_bare_except_cannot_swallow_an_interrupt(moment, monkeypatch):
    rounds = []

    def stubborn():
        while len(rounds) < 10_000:
            with contextlib.suppress(BaseException):
                rounds.append(1)
                if moment == "in the function" and len(rounds) == 1:
                    signal.raise_signal(signal.SIGINT)

    if moment == "in the recorder":
        monkeypatch.setattr(tracer, "huge_variable", lambda _: signal.raise_signal(signal.SIGINT))
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        trace(stubborn)
    assert signal.signal(signal.SIGINT, earlier) is signal.default_int_handler
    assert len(rounds) < 100


@pytest.mark.parametrize("seed", ["a", [0]])
def test_a_result_that_doubles_on_the_way_back_is_stopped(seed):
    def doubled(n):
        return 2 * doubled(n - 1) if n else seed

    assert trace(doubled, 3).result == 8 * seed
    notice = trace(doubled, 26).frames().notice
    assert "the result grew so big that it would soon fill the memory" in notice


def test_a_right_function_that_meets_a_limit_is_told_what_to_do():
    assert "smaller input" in trace(programs.factorial, 2_000).frames().notice
    assert "smaller input" not in trace(programs.repeats, 1).frames().notice


class Town:
    def __init__(self, name):
        self.name, self.roads = name, []


def test_a_cycle_of_objects_is_not_called_a_missing_base_case():
    def visit(town, order):
        order.append(town.name)
        for other in town.roads:
            visit(other, order)

    a, b, c = map(Town, "ABC")
    a.roads, b.roads, c.roads = [b], [c], [b]
    stop = trace(visit, a, []).error
    assert (stop.kind, stop.is_cycle, stop.repeated.index) == ("runaway-recursion", True, 3)
    assert "In visit(Town('B'), ['A', 'B', 'C']), town is the same object again" in stop.message
    assert "base case" not in stop.message


def test_an_object_that_is_only_handed_on_is_no_cycle():
    def stay(town):
        return stay(town)

    a, b = map(Town, "AB")
    a.roads, b.roads = [b], [a]
    stop = trace(stay, a).error
    assert (stop.is_cycle, stop.repeated.index) == (False, 1)


def nested_fors(n):
    total = 0
    for i in range(n):
        for j in list(range(n)):
            total += i * j


def nested_whiles(n):
    i = 0
    while i < n:
        i, j = i + 1, 0
        while j < n:
            j += 1


def feeds_itself(n):
    items = [n]
    for item in items:
        items.append(item)


def counts_for_ever(n):
    for _ in itertools.count():
        pass


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (nested_fors, "too-many-steps"),
        (nested_whiles, "too-many-steps"),
        (feeds_itself, "endless-loop"),
        (counts_for_ever, "endless-loop"),
    ],
)
@pytest.mark.parametrize("n", [700, 900])
def test_loops_that_end_are_too_much_work_and_not_endless(function, kind, n):
    stop = Recorder(20_000).trace(function, n).error
    assert stop.kind == kind
    assert ("too much work" in stop.message) == (kind == "too-many-steps")


@pytest.mark.parametrize(("slowness", "jump"), [(1, 1e-9), (20, 1e-9), (1, 1 / 64)])
def test_slow_time_is_the_same_on_a_slow_machine_or_a_coarse_clock(monkeypatch, slowness, jump):
    def slow_seconds(statement):
        clock = SimpleNamespace(now=0.0, thread_time=lambda: clock.now // jump * jump)
        monkeypatch.setattr(limits, "time", clock)
        monkeypatch.setattr(limits, "machine_slowness", lambda: slowness)
        slow_time, readings = limits.SlowTime(), []
        for _ in range(1_000):
            clock.now += statement * slowness * limits.TICKS_PER_READING
            readings.append(slow_time.reading(0))
        return max(readings)

    assert slow_seconds(3e-6) < 0.02
    assert slow_seconds(106e-6) == pytest.approx(6.4, rel=0.01)


def test_in_a_browser_no_clock_stops_a_run(monkeypatch):
    def search():
        haystack = [0] * 50_000
        while 1 not in haystack:
            pass

    monkeypatch.setattr(limits, "IN_BROWSER", True)
    assert Recorder(300, max_slow_seconds=0.001).trace(search).error.kind == "endless-loop"


def test_a_zipped_standard_library_is_not_the_students(monkeypatch):
    """Pyodide also has no folder of packages for the user."""
    monkeypatch.setattr(os, "__file__", "/lib/python314.zip/os.py")
    monkeypatch.setattr(site, "getusersitepackages", lambda: None)
    monkeypatch.setattr(origins, "_library_folders", origins._library_folders.__wrapped__)
    origin_of = origins.origin_of_file.__wrapped__
    assert origin_of("/lib/python314.zip/functools.py") is origins.Origin.LIBRARY
    assert origin_of("/drive/lesson.py") is origins.Origin.STUDENT


def test_a_runaway_that_overflows_pythons_own_stack_is_still_a_runaway():
    """In a browser, recursion through a cache overflows long before the recorder's limit."""

    @functools.cache
    def down(n):
        if n == -100:
            sys.setrecursionlimit(len(inspect.stack(0)) + 50)
        return down(n - 1)

    stop = trace(down, 0).error
    assert stop.kind == "runaway-recursion"
    assert "It went down(0), down(-1), down(-2)" in stop.message


def test_a_long_loop_or_comprehension_that_would_end_is_not_called_endless(monkeypatch):
    def over_a_list():
        for _ in list(range(30_000)):
            pass

    def table(n):
        return len([[row * column for column in range(n)] for row in range(n)])

    assert Recorder(20_000).trace(over_a_list).error.kind == "too-many-steps"
    monkeypatch.setattr(tracer, "SPARE_UNSEEN", 0)
    stop = Recorder(5_000).trace(table, 100).error
    assert (stop.kind, stop.message[:20]) == ("too-many-steps", "Line 2 of table(100)")
