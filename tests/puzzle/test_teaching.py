from coursework import puzzle, trace
from coursework.puzzle.parts import Part
from coursework.puzzle.rules import read_rules
from coursework.puzzle.tables import run_view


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
