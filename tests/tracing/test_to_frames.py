"""What the player is given to show."""

import copy
import os
import subprocess
import sys
from pathlib import Path

import pygments
import pytest

from coursework import CourseworkError, expressions, pictures, queens, trace, trees
from coursework.linked import Link
from coursework.player import Action
from coursework.tracing import Recorder, budget
from tests.tracing import programs
from tests.tracing.playing import other_pythons, stacks

TOTAL = 0
SIGNS = {"+": 1, "-": -1}
SEEN = []


def sentences(run, **options):
    """Each step's sentence, with the player's slots left as they are."""
    frames = run.frames(**options)
    return [
        "".join(piece.removeprefix("=") for piece in frames.sentences[frames.moves[step].sentence])
        for step in frames.steps
    ]


def seen_by_view(run, name):
    seen = []

    def view(variables):
        seen.append(copy.deepcopy(variables.get(name)))
        return pictures.cells("x")

    run.show(view=view)
    return seen


def test_a_return_is_a_step_of_its_own():
    assert sentences(trace(programs.factorial, 1)) == [
        "@call is called.",
        "On line 2, n == 0 is false.",
        "Line 4 makes a call, and @call must wait until that is over.",
        "@caller calls @call.",
        "On line 2, n == 0 is true.",
        "@call returns @value to @caller.",
        "Back in @call, line 4 is done: smaller is now $smaller.",
        "@call returns @value.",
        "The run is over, after 2 calls. The result is 1.",
    ]


def test_loops_prints_and_a_missing_return():
    def shout(words):
        for word in words:
            print(word)

    assert sentences(trace(shout, ["hi"]))[1:-1] == [
        "The loop on line 2 takes its next item: word is now $word.",
        "Line 3 prints hi.",
        "The loop on line 2 has no more items.",
        "@call reaches its end, and so returns @value.",
    ]


def test_a_changed_link_is_told():
    def tie(head):
        head.next.next = head
        head.next, head = None, head.next

    assert sentences(trace(tie, Link(1, Link(2))))[1:3] == [
        "Line 2 runs: Link(2).next is now Link(1).",
        "Line 3 runs: Link(1).next is now None, and head is now $head.",
    ]


def test_a_changed_slot_is_told():
    class Cell:
        __slots__ = ("item",)

    def fill(cell):
        cell.item = 1

    assert sentences(trace(fill, Cell()))[1] == "Line 2 runs: cell.item is now 1."


def test_exceptions_and_generators_are_narrated():
    said = sentences(trace(programs.careful, 0))
    assert "Line 2 raises ZeroDivisionError: division by zero." in said
    assert "@call ends without a result, and passes @value to @caller." in said
    assert "Back in @call, line 4 receives ZeroDivisionError: division by zero." in said
    said = sentences(trace(programs.subsets, [1]))
    assert "@caller asks @call for its next value." in said
    assert said.count("@call has nothing more to yield.") == 2


def test_the_listing_leaves_out_a_long_docstring():
    def documented(n):
        """One line.

        And more.
        """
        return n

    frames = trace(documented, 1).frames()
    assert frames.sources[0].lines == ["def documented(n):", '    """One line."""', "    return n"]
    assert frames.moves[frames.steps[1]].line == 3


def test_a_docstring_whose_text_starts_on_its_second_line():
    def short():
        """
        One line.
        """

    def long():
        """
        Two lines
        of text.

        And more.
        """

    assert [line.strip() for line in trace(short).calls[0].routine.lines[1:]] == [
        '"""',
        "One line.",
        '"""',
    ]
    assert [line.strip() for line in trace(long).calls[0].routine.lines[1:]] == [
        '"""',
        "Two lines",
        'of text."""',
    ]


def test_a_view_sees_objects_closures_and_globals_as_they_were():
    def count():
        global TOTAL
        TOTAL = 1
        TOTAL = 0

    assert seen_by_view(trace(count), "TOTAL") == [0, 1, 0]
    assert seen_by_view(trace(programs.palindrome, "ab"), "text") == ["ab"]
    bags = seen_by_view(trace(programs.Bag().fill, 2), "self")
    assert [bag.items for bag in bags] == [[], [2], [2, 1]]


def test_a_view_does_not_take_a_callers_variable_for_the_calls_own():
    assert seen_by_view(trace(programs.count_queens, 1, []), "row") == [None, 1, None, 1]


def test_a_view_that_does_not_fit_says_why():
    run = trace(programs.count_queens, 4, [])
    with pytest.raises(CourseworkError, match=r"named 'board'.*are: n, row, rows, total\."):
        run.show(view=queens.view("board"))
    with pytest.raises(CourseworkError, match="cannot draw n, whose value is 4"):
        run.show(view=pictures.pegs_view("n"))
    with pytest.raises(CourseworkError, match="raised ZeroDivisionError"):
        run.show(view=lambda variables: 1 / 0)
    with pytest.raises(CourseworkError, match="view must be a view"):
        run.show(view="rows")


@pytest.mark.parametrize(
    "call",
    [
        (queens.solve, 4),
        (expressions.parse("1 + 2 * 3").evaluate,),
        (expressions.parse("a * (b - c)").postfix,),
        (expressions.parse, "3 4 + 5 *", "postfix"),
        (trees.successor, ((0, 3, 0), (2, 0, 0))),
    ],
)
def test_course_functions_bring_their_pictures(call):
    frames = trace(*call).frames()
    assert len(frames.pictures) > 2
    assert frames.notice == ""


def test_opening_at_a_call():
    run = trace(programs.fib, 4)
    frames = run.frames(at=run.calls[5])
    actions = [frames.moves[step].action for step in frames.steps[: frames.start + 1]]
    assert (actions[-1], actions.count(Action.CALL)) == (Action.CALL, 6)
    assert run.frames(at=5) == frames
    with pytest.raises(CourseworkError, match="another run"):
        run.show(at=trace(programs.fib, 4).calls[5])
    with pytest.raises(CourseworkError, match="at must be at most 8"):
        run.show(at=9)


def test_a_long_run_gives_up_lines_then_calls_but_keeps_its_end_and_its_focus(monkeypatch):
    monkeypatch.setattr(budget, "SIZE_FOR_LINES", 3_000)
    run = trace(programs.fib, 13)
    frames = run.frames()
    assert (len(frames.calls), "only calls and returns" in frames.notice) == (len(run.calls), True)
    monkeypatch.setattr(budget, "SIZE_FOR_CALLS", 6_000)
    frames = run.frames(at=run.calls[-1])
    assert len(frames.calls) < len(run.calls) / 2
    assert "only part" in frames.notice
    assert frames.outcome_of(frames.calls[0]) == "→ 233"
    assert frames.label_of(frames.calls[-1]) == run.calls[-1].label
    assert frames.moves[frames.steps[frames.start]].action == Action.CALL


def test_sizes():
    def noisy(n):
        for k in range(n):
            text = f"{k}" + "<é>" * 30
            print(text)

    assert len(trace(programs.fib, 5).show().html) < 55_000
    assert len(Recorder(max_output=10**7).trace(noisy, 9_000).show().html.encode()) < 2_000_000


def test_a_small_run_with_the_cheap_recorder_still_plays():
    said = sentences(Recorder(lines=False).trace(programs.factorial, 1))
    assert said[1:3] == ["@caller calls @call.", "@call returns @value to @caller."]


DIGESTS = """
import hashlib
from coursework.tracing import Recorder, tracer
from tests.tracing.programs import FINISHING, STOPPED
tracer.SPARE_UNSEEN = 10_000
for call in FINISHING + [case[1:] for case in STOPPED]:
    run = Recorder(3_000, max_output=500).trace(*call)
    print(call[0].__name__, run.steps, hashlib.sha256(run.show().html.encode()).hexdigest())
"""


def test_the_html_is_the_same_under_any_hash_seed_and_version(tmp_path):
    (tmp_path / "pygments").symlink_to(Path(pygments.__file__).parent)

    def digests(python, seed):
        return subprocess.check_output(
            [python, "-c", DIGESTS],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": str(seed), "PYTHONPATH": str(tmp_path)},
            text=True,
            timeout=120,
        ).splitlines()

    expected = digests(sys.executable, 0)
    assert len(expected) == len(programs.FINISHING) + len(programs.STOPPED)
    for seed, python in enumerate([*other_pythons()] or [sys.executable], start=1):
        assert digests(python, seed) == expected


@pytest.mark.parametrize("wrap", [lambda inner: (inner,), lambda inner: [inner]])
def test_values_nested_deeper_than_python_can_compare(wrap):
    def nested():
        value = ()
        for _ in range(3_000):
            value = wrap(value)
        return value

    def swap(one, other):
        one, other = other, one

    assert "returned None" in trace(swap, nested(), nested()).show().html


def test_only_globals_that_change_are_listed():
    def note(symbol):
        sign = SIGNS[symbol]
        SEEN.append(sign)

    SEEN.clear()
    run = trace(note, "-")
    frames = run.frames()
    assert stacks(frames)[-2] == [{"SEEN": "[-1]"}, {"symbol": "'-'", "sign": "-1"}]
    assert seen_by_view(run, "SIGNS") == [SIGNS]


@pytest.mark.parametrize(
    ("args", "kwargs", "label"),
    [
        ([1], {}, "f(1, by=0)"),
        ([1, 2, "a"], {"by": 5, "z": [1]}, "f(1, 2, 'a', by=5, z=[1])"),
        ([queens.Board(2)], {}, "f(<Board (0, 0)>, by=0)"),
    ],
)
def test_a_label_is_the_call_as_it_would_be_written(args, kwargs, label):
    def f(first, *rest, by=0, **options):
        pass

    frames = trace(f, *args, **kwargs).frames()
    assert frames.title == frames.label_of(frames.calls[0]) == label


def test_a_view_that_misses_an_attribute_is_told_its_name():
    class Search:
        def __init__(self):
            self.rows = [1]

    with pytest.raises(CourseworkError, match=r"self\.rows"):
        trace(Search).show(view=queens.view("rows"))


def test_an_async_function_is_explained():
    async def later():
        pass

    assert "async" in trace(later).frames().notice


def test_late_in_a_long_run_a_helper_that_changes_its_argument_is_still_drawn(monkeypatch):
    def push(items, item):
        items.append(item)

    def fill(items):
        push(items, 1)
        push(items, 2)

    monkeypatch.setattr(budget, "SIZE_FOR_LINES", -1)
    frames = trace(fill, []).frames(view=pictures.text_view("items"))
    moves = [frames.moves[step] for step in frames.steps]
    drawn_at = [move.action for move in moves if move.picture >= 0]
    assert drawn_at == [Action.CALL, Action.RETURN, Action.RETURN]
