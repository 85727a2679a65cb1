"""The recorded heap is the real one, identities included, and costs only what changes."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from coursework import pictures, trace
from coursework.linked import Link
from coursework.player import Action
from coursework.tracing import Abridged, Kind, Recorder, heap, tracer
from tests.tracing.generated import check_program, generated_source, loaded, written_out
from tests.tracing.playing import last_picture, moves, other_pythons, stacks

ROOT = Path(__file__).parents[2]


def test_the_recorded_heap_is_the_real_one_at_every_step():
    assert sum(map(check_program, range(40))) > 4_000


@pytest.mark.audit
def test_it_is_so_for_many_more_programs():
    assert sum(map(check_program, range(40, 400))) > 30_000


def test_it_is_so_on_the_other_versions_of_python():
    script = "from tests.tracing.generated import check_program as c; print(sum(map(c, range(8))))"
    for python in other_pythons():
        assert int(subprocess.check_output([python, "-c", script], cwd=ROOT, timeout=300)) > 700


def test_calls_have_the_same_values_without_lines():
    """Then objects are looked at only at calls and returns, and only if they may have changed."""

    def values(seed, lines):
        run = Recorder(lines=lines).trace(loaded(generated_source(seed)))
        return [
            written_out([c.values, c.exit_values, c.outer_values, c.exit_outer_values])
            for c in run.calls
        ]

    for seed in range(20):
        assert values(seed, lines=False) == values(seed, lines=True), f"seed {seed}"


def test_the_programs_would_show_up_a_look_that_misses_an_object(monkeypatch):
    monkeypatch.setattr(heap.Heap, "look_near", lambda self, values, depth: True)
    with pytest.raises(AssertionError, match="seed"):
        check_program(1)


@pytest.mark.parametrize("seed", range(12))
def test_the_players_stack_is_the_state(seed):
    """The player is sent only what changes; here every text is worked out afresh."""
    run = trace(loaded(generated_source(seed)))
    expected = []
    for state in run.states():
        if state.kind in (Kind.CALL, Kind.RETURN):
            labels = run.recording.labels_at(state.time)
            expected.append([afresh(frame, labels) for frame in state.frames])
    frames = run.frames()
    steps = zip(moves(frames), stacks(frames), strict=True)
    shown = [stack[1:] for move, stack in steps if move.action in (Action.CALL, Action.RETURN)]
    assert shown == expected


def afresh(frame, labels):
    values = {name: frame.bindings[name] for name in frame.variables}
    return {name: labels.full(value) for name, value in values.items() if not callable(value)}


def test_a_small_change_costs_little_however_much_else_exists():
    def tally(ballast, count):
        last = Link(0)
        for _ in range(count):
            last.value += 1

    def work(count):
        return trace(tally, [[k] for k in range(2_000)], count).recording.heap.work

    assert work(2_000) - work(1_000) < 600 * 1_000


def test_a_list_that_outgrows_the_limit_is_abridged_and_comes_back():
    def swell(box):
        box[0] += [0] * 30_000
        del box[0][1:]

    seen = [repr(state.variables["box"]) for state in trace(swell, [[1]]).states()]
    assert seen == ["[[1]]", "[[1]]", "[[1, 0, 0, 0, 0, 0, 0, 0, … 30,001 items]]", "[[1]]"]


def test_a_chain_is_still_followed_once_a_list_far_along_it_is_abridged():
    def swell(head):
        head.next.next.value += [0] * 30_000
        head.value = 9

    frames = trace(swell, Link(1, Link(2, Link([3])))).frames()
    assert stacks(frames)[-2][1] == {"head": "Link(value=9, next=Link(2))"}


def test_a_run_with_too_much_data_says_so_and_still_knows_its_end(monkeypatch):
    def churn(items):
        for k in range(300):
            items.insert(0, k)
            same(items)
        return items

    def same(items):
        pass

    monkeypatch.setattr(tracer, "MIN_WORK", 40_000)
    monkeypatch.setattr(tracer, "WORK_PER_STEP", 0)
    run = trace(churn, [])
    assert isinstance(run.calls[-1].values["items"], Abridged)
    assert not any(call.changed_arguments for call in run.calls[1:])
    assert run.calls[0].result == list(range(299, -1, -1))
    frames = run.frames(view=lambda variables: pictures.cells(variables["items"][:1]))
    assert "too much data" in frames.notice
    assert "view" not in frames.notice
    assert last_picture(frames) == pictures.cells([299]).alt


class Nosy:
    """It notes each use of its special methods."""

    def __init__(self, uses):
        self.uses = uses

    def __eq__(self, other):
        self.uses.append("eq")
        return False

    def __hash__(self):
        return 0

    def __repr__(self):
        self.uses.append("repr")
        print("leak")
        print("leak", file=sys.stderr)
        return "Nosy"

    def __del__(self):
        self.uses.append("del")


def test_no_special_method_changes_a_run_or_prints(capsys):
    def shuffle(items, depth):
        items.reverse()
        items[0] = items[0]
        return shuffle(items, depth - 1) if depth else len(items[0].uses)

    uses = []
    items = [Nosy(uses) for _ in range(30)]
    run = trace(shuffle, items, 2)
    assert "Nosy" in run.show().html
    assert run.calls[0].changed_arguments == ()
    assert (run.result, run.output, uses) == (0, "", [])
    assert capsys.readouterr() == ("", "")
    run.show(pictures.text_view("items"))
    assert capsys.readouterr().out == ""


def test_a_global_function_that_gives_way_to_a_lists_method():
    source = """
def note(item):
    pass

def program(items, add):
    global note
    note = add
    note(1)
    return len(items)
"""
    items = []
    assert trace(loaded(source), items, items.append).calls[0].exit_values["items"] == [1]


def test_arrays_that_share_their_memory():
    def mark(grid):
        row = grid[1]
        row[0] = 7
        grid += 1

    seen = [state.variables["grid"].sum() for state in trace(mark, np.zeros((2, 2))).states()]
    assert seen == [0, 0, 0, 7, 11]


def test_objects_that_are_hashed_by_their_attributes():
    @dataclass(frozen=True)
    class Square:
        row: int

    def visit(seen):
        seen[Square(1)] = {Square(2)}

    assert trace(visit, {}).calls[0].exit_values == {"seen": {Square(1): {Square(2)}}}


def test_what_a_call_leaves_changed_outside_itself():
    def search():
        chosen, tidy = [], []

        def explore():
            chosen.append(1)
            tidy.append(1)
            tidy.pop()
            return chosen

        explore()

    call = trace(search).calls[1]
    assert call.changed_variables == ("chosen",)
    assert (call.outer_values["chosen"], call.exit_outer_values["chosen"]) == ([], [1])


def test_reading_an_object_never_runs_its_getattribute():
    asked = []

    class Nosy:
        def __getattribute__(self, name):
            asked.append(name)
            return object.__getattribute__(self, name)

    def fill(one):
        one.first, one.second = 1, 2
        return one

    assert "Nosy(first=1, second=2)" in trace(fill, Nosy()).frames().texts
    assert "__dict__" not in asked
