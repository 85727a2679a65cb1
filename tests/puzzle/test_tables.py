import pickle
from fractions import Fraction

import numpy as np

from coursework import puzzle, trace
from coursework.puzzle.rules import read_rules
from coursework.puzzle.tables import Part, run_view


def test_reachable_reads_like_a_dictionary_in_increasing_order():
    ways = puzzle.reachable([1, 2])
    assert list(ways.items()) == [(-1, 1), (Fraction(1, 2), 1), (2, 1), (3, 1)]
    assert [type(value) for value in ways] == [int, Fraction, int, int]
    assert (ways[np.int64(3)], ways[0.5], ways.get(7), sum(ways.values())) == (1, 1, None, 4)
    assert not any(key in ways for key in ["3", None, (3, 1), float("nan"), float("inf")])
    assert pickle.loads(pickle.dumps(ways)) == ways == dict(ways)


def test_values_too_close_for_floats_are_still_in_order(monkeypatch):
    monkeypatch.setattr("coursework.puzzle.values.SORTED_AT_ONCE", 50)
    values = list(puzzle.reachable([10**30, 3, 10**30 + 1, 7]))
    assert len(values) > 100
    assert values == sorted(set(values))


def test_2284_is_the_first_positive_integer_out_of_reach():
    ways = puzzle.reachable()
    assert next(n for n in range(1, 10_000) if n not in ways) == 2_284
    assert ways[100] == 1_641
    assert puzzle.count(target=2_284) == 0


def test_a_trace_shows_the_shared_tables():
    run = trace(puzzle.reachable, [1, 2, 3])
    assert run.result == puzzle.reachable([1, 2, 3])
    calls = [call for call in run.calls if call.arguments.get("part") == "expression[0:2]"]
    assert [bool(call.children) for call in calls] == [True, False, False, False]


def test_the_view_draws_the_numbers_of_the_current_part():
    rules = read_rules("789", "+", True, False, False, False, True)
    picture = run_view({"part": Part("sum", 1, 3), "rules": rules})
    assert "7 8 9" in picture.alt
    assert picture.svg != run_view({"part": Part("sum", 0, 2), "rules": rules}).svg
