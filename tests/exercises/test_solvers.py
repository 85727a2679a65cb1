"""The course's own functions may assist an answer, but not do its work."""

import runpy
from dataclasses import replace
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from coursework import check
from coursework.course.solvers import PARSERS, SEARCHES
from coursework.exercises import find, observe, run_cell

ASSIGNMENT = Path(__file__).parents[2] / "notebooks" / "assignments" / "expressions.py"
IMPORTS = """
import coursework
from coursework import expressions, grammars, queens, recognizers, trees, tuples
"""

OVER_THE_PARSE_TREE = """
def value(tree):
    if isinstance(tree, expressions.Operand):
        return int(tree.prefix())
    a, b = value(tree.left), value(tree.right)
    return {"+": a + b, "-": a - b, "*": a * b}[tree.prefix()[0]]
def evaluate_prefix(text):
    return value(expressions.parse(" ".join(text), "prefix"))
"""
NESTING = """
def depth(tree):
    if isinstance(tree, expressions.Operand):
        return 0
    return 1 + max(depth(tree.left), depth(tree.right))
def nesting(text):
    return depth(expressions.parse(text, "prefix"))
"""
BY_A_GRAMMAR = """
def anb2n(text):
    return grammars.Grammar("<w> = empty string | A <w> B B").accepts(text)
"""
BY_A_READY_GRAMMAR = """
def palindrome(text):
    return grammars.Grammar(grammars.PALINDROME).accepts(text)
"""
BY_THE_FIRST_ROW = """
def count_queens(n, row=1):
    if row > n:
        return 0
    return len(list(queens.solutions(n, fixed={1: row}))) + count_queens(n, row + 1)
"""
BY_THE_BOARD = """
def place_queens(n):
    board = queens.Board(n)
    return list(board.placement) if board.place_queens() else None
"""
HALF_BY_HAND = """
def catalan(n):
    return sum(trees.catalan(k) * catalan(n - 1 - k) for k in range(n)) if n else 1
"""
SECOND_OPERAND = """
def end_prefix(text, first):
    if first >= len(text) or text[first].isalpha():
        return first if first < len(text) else -1
    end = end_prefix(text, first + 1)
    return -1 if end == -1 else recognizers.end_prefix(text, end + 1)
"""
THROUGH_THE_PACKAGE = """
def evaluate_prefix(text):
    return coursework.expressions.parse(" ".join(text), "prefix").evaluate()
"""
BY_AN_ITERATOR = """
def gray_code(n):
    return ["".join(map(str, bits)) for bits in tuples.BinaryGrayCode(n)] if n else [""]
"""
VALIDATED = """
def read(symbols):
    symbol = next(symbols)
    if symbol.isdigit():
        return int(symbol)
    a, b = read(symbols), read(symbols)
    return {"+": a + b, "-": a - b, "*": a * b}[symbol]
def evaluate_prefix(text):
    assert recognizers.is_prefix(text)
    return read(iter(text))
"""
A_LOOP_ON_THE_BOARD = """
def safe_square(rows, row):
    board = queens.Board(20)
    for column, other in enumerate(rows, 1):
        board.set_queen(other, column)
    return not board.is_under_attack(row, len(rows) + 1)
"""


def checked(exercise, cell):
    return check(exercise, run_cell(IMPORTS + cell)[find(exercise).answer_name])


@pytest.mark.parametrize(
    ("exercise", "cell", "solver"),
    [
        ("evaluate-prefix", OVER_THE_PARSE_TREE, "parse"),
        ("evaluate-prefix", THROUGH_THE_PACKAGE, "parse"),
        ("anb2n", BY_A_GRAMMAR, "Grammar"),
        ("palindrome", BY_A_READY_GRAMMAR, "Grammar"),
        ("count-queens", BY_THE_FIRST_ROW, "solutions"),
        ("place-queens", BY_THE_BOARD, "place_queens"),
        ("catalan", HALF_BY_HAND, "catalan"),
        ("end-prefix", SECOND_OPERAND, "end_prefix"),
        ("gray-code", BY_AN_ITERATOR, "BinaryGrayCode"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_a_solver_is_refused_by_name_whether_or_not_the_answer_recurses(exercise, cell, solver):
    report = checked(exercise, cell)
    assert report.diagnosis == "uses-library"
    assert f"ready-made `{solver}`" in report.message


def test_the_runs_end_at_the_first_call_of_a_solver_which_may_be_slow():
    answer = run_cell(IMPORTS + BY_A_READY_GRAMMAR)["palindrome"]
    assert len(observe(find("palindrome").request(), answer)["runs"]) == 1


def test_an_assignment_refuses_the_parser_without_having_to_say_so():
    nesting = runpy.run_path(str(ASSIGNMENT))["NESTING"]
    assert checked(nesting, NESTING).diagnosis == "uses-library"


def test_the_package_is_not_blamed_for_loading_a_topic(monkeypatch):
    monkeypatch.delattr("coursework.expressions")
    answer = run_cell("import coursework" + THROUGH_THE_PACKAGE)["evaluate_prefix"]
    assert "ready-made `parse`" in check("evaluate-prefix", answer).message


@pytest.mark.parametrize("allowed", [["expressions.parse"], ["expressions"], "expressions.parse"])
def test_an_exercise_can_invite_a_solver(allowed):
    assert checked(replace(find("evaluate-prefix"), allowed=allowed), OVER_THE_PARSE_TREE).passed


def test_a_function_that_only_assists_is_never_the_fault():
    assert checked("evaluate-prefix", VALIDATED).passed
    assert checked("safe-square", A_LOOP_ON_THE_BOARD).diagnosis == "not-recursive"


@pytest.mark.parametrize("name", SEARCHES + PARSERS)
def test_every_listed_solver_exists(name):
    topic, *path = name.split(".")
    found = reduce(getattr, path, import_module(f"coursework.{topic}"))
    assert found.__name__.endswith(name.rpartition(".")[2])
