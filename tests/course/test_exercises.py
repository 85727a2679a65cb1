import ast
import re
from collections import Counter
from pathlib import Path

import nbformat
import pytest

from coursework import course, linked
from coursework.course import lesson09
from coursework.exercises import (
    FixBug,
    OrderLines,
    PredictTrace,
    WriteFunction,
    WriteGrammar,
    check,
    find,
    lessons,
    run_cell,
)
from coursework.exercises.judgement.compare import difference
from coursework.support import notebooks_folder
from tests.exercises.model_answers import MODEL_ANSWERS
from tests.exercises.verdicts import judged

COURSE = Path(course.__file__).parent
BANK = [exercise for lesson in lessons().values() for exercise in lesson]
FUNCTIONS = [exercise for exercise in BANK if isinstance(exercise, WriteFunction)]
PARSONS = [exercise for exercise in BANK if isinstance(exercise, OrderLines)]
every_exercise = pytest.mark.parametrize("exercise", BANK, ids=lambda exercise: exercise.name)


@every_exercise
def test_the_model_answer_passes_with_hidden_inputs_too(exercise):
    report = judged(exercise, MODEL_ANSWERS[exercise.name], seed="hidden")
    assert report.passed, report
    assert report.failing_input is None


@every_exercise
def test_the_untouched_starter_is_calm(exercise, capsys):
    report = check(exercise.name, run_cell(exercise.starter)[exercise.answer_name])
    assert (report.passed, report.diagnosis) == (False, "not-attempted")
    assert (report.failing_input, report.exhibit) == (None, "")
    assert capsys.readouterr() == ("", "")


def fixes_a_method(exercise):
    """Whether the task asks for recursion, or rules it out. If not, any right oracle passes."""
    return exercise.recursive or "recursion" in exercise.forbidden


def passing_oracles(source):
    """The exercises of a lesson's module that its own code would pass, if pasted into a cell."""
    for exercise in run_cell(source)["LESSON"].exercises:
        if isinstance(exercise, WriteFunction) and fixes_a_method(exercise):
            answer = run_cell("f = lambda *xs: oracle(*xs)", {"oracle": exercise.oracle})["f"]
            if judged(exercise, answer, brief=True):
                yield exercise.name


@pytest.mark.parametrize("path", sorted(COURSE.glob("lesson*.py")), ids=lambda path: path.stem)
def test_a_pasted_oracle_is_not_an_answer(path):
    assert list(passing_oracles(path.read_text("utf-8"))) == []


def test_a_recursive_oracle_would_be_noticed():
    source = (COURSE / "lesson01.py").read_text("utf-8")
    recursive = "(back := lambda text: text and back(text[1:]) + text[0])"
    assert list(passing_oracles(source.replace("lambda text: text[::-1]", recursive))) == [
        "reverse"
    ]


def test_the_century_solver_may_be_built_on_its_lessons_own_search():
    cells = nbformat.read(next(notebooks_folder().glob("09-*.ipynb")), 4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    wanted = [cell for cell in code[1:] if re.search(r"def (by_walking|all_trials)\(", cell)]
    answer = """
def solve_century(numbers, target):
    if len(numbers) == 1:
        return str(numbers[0]) if numbers[0] == target else None
    for tree, symbols in all_trials(len(numbers)):
        try:
            if by_walking(tree, symbols, [Fraction(number) for number in numbers]) == target:
                return str(written(1, tree, symbols, iter(numbers)))
        except ZeroDivisionError:
            pass
"""
    cell = run_cell("\n".join([code[0], *wanted, answer]))
    report = check("century-solver", cell["solve_century"])
    assert report.passed, report


def test_every_example_in_a_task_is_true():
    pattern = r"`(\w+\([^`]*\))`\s+(?:is|might\s+be)\s+`([^`]+)`"
    examples = [(each, *found) for each in FUNCTIONS for found in re.findall(pattern, each.task)]
    assert len(examples) > 25
    for exercise, call, value in examples:
        arguments = map(ast.unparse, ast.parse(call).body[0].value.args)
        result, *values = (eval(text, dict(vars(linked))) for text in (value, *arguments))
        assert difference(exercise, tuple(values), result) is None, call


def test_each_lesson_has_four_or_more_exercises_with_two_or_three_hints():
    assert all(len(lesson) >= 4 for lesson in lessons().values())
    assert all(2 <= len(exercise.hints) <= 3 for exercise in BANK)
    kinds = {WriteFunction, FixBug, OrderLines, WriteGrammar, PredictTrace}
    assert {type(each) for each in BANK} == kinds


@pytest.mark.parametrize("exercise", PARSONS, ids=lambda exercise: exercise.name)
def test_a_parsons_problem_has_exactly_the_lines_of_its_model_answer(exercise):
    _, header, body = MODEL_ANSWERS[exercise.name].partition(exercise.header.splitlines()[-1])
    assert header
    assert sorted(filter(None, map(str.strip, body.splitlines()))) == sorted(exercise.lines)
    assert not set(exercise.distractors) & set(exercise.lines)


def test_no_name_is_used_twice():
    assert max(Counter(exercise.name for exercise in BANK).values()) == 1
    assert max(Counter(exercise.answer_name for exercise in BANK).values()) == 1
    assert MODEL_ANSWERS.keys() == {exercise.name for exercise in BANK}


def test_oracles_give_published_values():
    assert [find("count-queens").oracle(n) for n in range(1, 8)] == [1, 0, 0, 2, 10, 4, 40]
    assert find("evaluate-prefix").oracle("-*38+65") == 13
    assert len(find("century-sums").oracle("123456789", 100)) == 11
    assert find("gray-code").oracle(3) == ["000", "100", "110", "010", "011", "111", "101", "001"]


FILLS_EVERY_BOARD = """
def boards(n, k):
    return [[*rows, row] for rows in boards(n, k - 1) for row in range(n)] if k else [[]]

def apart(rows, slope):
    return len({row + slope * column for column, row in enumerate(rows)}) == len(rows)

def count_queens(n):
    candidates = [rows for rows in boards(n, n) if len(set(rows)) == n]
    return sum(apart(rows, 1) and apart(rows, -1) for rows in candidates)
"""
PRUNES_AT_LENGTH = """
def attacks(row, other, distance):
    if row == other:
        return True
    if abs(row - other) == distance:
        return True
    return False

def count_queens(n, rows=()):
    is_valid = True
    for i in range(len(rows)):
        for j in range(len(rows)):
            if i != j and attacks(rows[i], rows[j], abs(i - j)):
                is_valid = False
    if not is_valid:
        return 0
    if len(rows) == n:
        return 1
    return sum(count_queens(n, (*rows, row)) for row in range(n))
"""


def test_count_queens_asks_for_pruning_and_not_for_terseness():
    terse, wordy = (
        run_cell(text)["count_queens"] for text in (FILLS_EVERY_BOARD, PRUNES_AT_LENGTH)
    )
    assert terse(6) == 4
    assert judged(find("count-queens"), terse, brief=True).diagnosis == "too-slow"
    assert judged(find("count-queens"), wordy, brief=True).passed


@pytest.mark.parametrize("text", ["2 ^ 3", "2 ** 3"])
def test_the_century_solver_keeps_to_four_operators(text):
    assert "only operators" in lesson09.objection_to_expression(text, [2, 3], 8)
