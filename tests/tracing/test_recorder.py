import array
import functools
import gc
import statistics
import sys
from collections import defaultdict, namedtuple
from operator import attrgetter

import pytest

from coursework import CourseworkError, queens, recognizers, trace
from coursework.tracing import Abridged, Recorder
from tests.tracing import programs


def labels(run):
    return [call.label for call in run.calls]


def test_calls_form_a_tree_in_call_order():
    run = trace(programs.fib, 3)
    assert (run.result, run.error) == (2, None)
    assert [call.arguments["n"] for call in run.calls] == ["3", "2", "1", "0", "1"]
    assert [call.depth for call in run.calls] == [0, 1, 2, 2, 1]
    assert [call.result for call in run.calls] == [2, 1, 1, 0, 1]
    assert run.calls[0].children == [run.calls[1], run.calls[4]]
    assert list(run.calls[3].ancestors()) == [run.calls[1], run.calls[0]]


def test_the_search_tree_of_eight_queens_has_its_published_levels():
    run = Recorder(lines=False).trace(programs.count_queens, 8, [])
    levels = [sum(call.depth == depth for call in run.calls) for depth in range(9)]
    assert (run.result, levels) == (92, [1, 8, 42, 140, 344, 568, 550, 312, 92])


@pytest.mark.parametrize("case", programs.FINISHING, ids=lambda case: case[0].__name__)
def test_the_cheap_mode_sees_the_same_run(case):
    full, cheap = Recorder().trace(*case), Recorder(lines=False).trace(*case)
    assert (full.summary, full.steps, full.output) == (cheap.summary, cheap.steps, cheap.output)
    assert labels(full) == labels(cheap)


def test_arguments_are_kept_as_they_were():
    run = trace(programs.count_queens, 4, [])
    assert [call.values["rows"] for call in run.calls[:4]] == [[], [1], [1, 3], [1, 4]]
    assert not any(call.changed_arguments for call in run.calls)


def test_a_change_that_is_not_undone_shows_but_rebinding_does_not():
    def grow(kept, rebound):
        rebound = [*rebound, 1]
        kept[0].append(rebound)

    call = trace(grow, [[]], []).calls[0]
    assert call.values == {"kept": [[]], "rebound": []}
    assert call.exit_values == {"kept": [[[1]]], "rebound": []}
    assert call.changed_arguments == ("kept",)


def test_a_result_is_kept_as_it_was():
    def numbers(n):
        found = numbers(n - 1) if n else []
        found.append(n)
        return found

    assert [call.result for call in trace(numbers, 2).calls] == [[0, 1, 2], [0, 1], [0]]


def test_methods_and_their_objects():
    run = trace(programs.Bag().fill, 2)
    assert labels(run) == ["fill(2)", "fill(1)", "fill(0)"]
    assert run.calls[1].arguments == {"self": "Bag(items=[2])", "n": "1"}


def test_inner_helpers_and_mutual_recursion():
    assert labels(trace(programs.palindrome, "aa"))[1:] == ["between(0, 1)", "between(1, 0)"]
    assert labels(trace(programs.is_even, 2)) == ["is_even(2)", "is_odd(1)", "is_even(0)"]


def test_a_generator_is_one_call_and_is_run_to_its_end():
    run = trace(programs.subsets, [1, 2])
    assert run.result == list(programs.subsets([1, 2]))
    assert [len(call.yielded) for call in run.calls] == [4, 2, 1]
    assert [call.depth for call in run.calls] == [0, 1, 2]


def test_abandoned_generators_do_not_fail():
    run = trace(programs.first_subset, [1, 2])
    assert run.result == ([], True)
    assert [call.error for call in run.calls] == [None] * 7


def test_a_generator_left_from_one_run_stays_out_of_the_next():
    kept = []

    def start():
        kept.append(programs.countdown(3))
        next(kept[0])

    trace(start)
    run = trace(lambda: kept.pop().close())
    assert (labels(run), run.error) == (["lambda()"], None)


def test_cache_hits_and_comprehensions_are_not_calls():
    programs.cached_fib.cache_clear()
    assert [call.values["n"] for call in trace(programs.cached_fib, 5).calls] == [5, 4, 3, 2, 1, 0]
    assert "cache_clear()" in trace(programs.cached_fib, 5).frames().notice
    run = trace(programs.permutations, "ab")
    assert {call.name for call in run.calls} == {"permutations"}
    assert run.calls[0].steps == 2


def test_an_exception_passes_up_until_it_is_caught():
    assert isinstance(trace(programs.inverse, 1).error, ZeroDivisionError)
    run = trace(programs.careful, 1)
    assert [call.error is None for call in run.calls] == [True, False, False]
    assert (run.error, run.output) == (None, "done\n")


def test_wrong_arguments_are_the_runs_error():
    run = trace(programs.fib, 1, 2)
    assert isinstance(run.error, TypeError)
    assert "takes 1 positional argument" in run.frames().notice


def test_every_kind_of_parameter():
    def anything(first, /, function, *rest, key=0, **others):
        return first

    call = trace(functools.partial(anything, 1), 2, 3, key=4, self=5).calls[0]
    assert call.values == {"first": 1, "function": 2, "rest": (3,), "key": 4, "others": {"self": 5}}
    assert trace(anything, 1, function=2).result == 1


def test_libraries_are_hidden_and_the_courses_are_noted():
    def cheat(n):
        point = namedtuple("Point", "x y")(1, 2)
        return statistics.mean(point), programs.Node(1), queens.solve(n)

    run = trace(cheat, 4)
    assert labels(run) == ["cheat(4)"]
    assert run.library_calls == ("coursework.queens.search.solve",)
    assert trace(programs.careful, 1).library_calls == ()


def test_a_course_function_shows_what_is_taught():
    run = trace(recognizers.is_anbn, "AABB")
    assert [call.name for call in run.calls] == ["is_anbn", "anbn", "anbn", "anbn"]


def test_a_function_without_source():
    namespace = {}
    exec("def down(n):\n    return n and down(n - 1)", namespace)
    run = trace(namespace["down"], 2)
    assert labels(run) == ["down(2)", "down(1)", "down(0)"]
    assert "down(2)" in run.show().html


def test_loops_and_the_calling_line():
    run = trace(programs.count_queens, 4, [])
    root, child = run.calls[:2]
    assert root.loops == 4
    line = root.routine.lines[root.routine.shown_line(child.called_from) - 1]
    assert line.strip() == "total += count_queens(n, rows)"


def test_awkward_values_are_copied():
    cycle = [1]
    cycle += [cycle, cycle]
    table = defaultdict(list, a=[1])
    values = trace(lambda cycle, table, huge: table["a"].append(2), cycle, table, [0] * 10**6)
    seen = values.calls[0].values
    assert seen["cycle"][1] is seen["cycle"] is not cycle
    assert seen["table"] == {"a": [1]}
    assert isinstance(seen["huge"], Abridged)
    assert values.calls[0].changed_arguments == ("table",)


def test_a_thousand_calls_deep():
    assert len(trace(programs.factorial, 1000).calls) == 1001


@pytest.mark.parametrize("function", [programs.build_and_add, programs.spins, programs.floods])
def test_everything_is_put_back(function):
    def debugger(frame, event, arg):
        return None

    def settings():
        return (
            sys.gettrace(),
            sys.stdout,
            sys.stderr,
            input,
            sys.getrecursionlimit(),
            gc.isenabled(),
        )

    earlier = sys.gettrace()
    sys.settrace(debugger)
    try:
        before = settings()
        Recorder(1000, max_output=50).trace(function).show()
        after = settings()
    finally:
        sys.settrace(earlier)
    assert after == before


class Stack(list):
    def __init__(self, name):
        self.name = name

    def push(self):
        self.append([len(self)])


class Tally(dict):
    def push(self):
        self[len(self)] = self


@pytest.mark.parametrize(
    ("value", "change"),
    [
        (Stack("mine"), Stack.push),
        (Tally(), Tally.push),
        (bytearray(), lambda data: data.append(1)),
        (array.array("i"), lambda data: data.append(1)),
    ],
)
def test_other_containers_are_kept_as_they_were(value, change):
    def grow(items):
        if len(items) < 2:
            change(items)
            grow(items)

    calls = [call for call in trace(grow, value).calls if call.name == "grow"]
    assert [len(call.values["items"]) for call in calls] == [0, 1, 2]
    assert [call.changed_arguments for call in calls] == [("items",), ("items",), ()]
    kept = calls[0].values["items"]
    assert type(kept) is type(value)
    assert getattr(kept, "name", None) == getattr(value, "name", None)


def test_a_function_that_traces_itself_is_told_so():
    outcome = attrgetter("result", "error")

    def again():
        return outcome(trace(again))

    assert "Call it once, outside your function" in str(trace(again).result)


def test_an_interrupt_gets_through():
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trace(interrupted)


def test_bad_input():
    with pytest.raises(CourseworkError, match=r"trace\(f, 3\), not trace\(f\(3\)\)"):
        trace(programs.fib(3))
    with pytest.raises(CourseworkError, match="max_steps must be at least 1"):
        Recorder(max_steps=0)
    with pytest.raises(CourseworkError, match="max_slow_seconds must be a number"):
        Recorder(max_slow_seconds="1")
