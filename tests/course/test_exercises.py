import ast
import re
from collections import Counter

import pytest

from coursework import linked
from coursework.course import lesson09
from coursework.exercises import (
    FixBug,
    PredictTrace,
    WriteFunction,
    WriteGrammar,
    check,
    find,
    judge,
    lessons,
    observe,
    run_cell,
)
from coursework.exercises.judgement.compare import difference
from tests.exercises.model_answers import MODEL_ANSWERS

BANK = [exercise for lesson in lessons().values() for exercise in lesson]
FUNCTIONS = [exercise for exercise in BANK if isinstance(exercise, WriteFunction)]
every_exercise = pytest.mark.parametrize("exercise", BANK, ids=lambda exercise: exercise.name)


def answer_in(cell, exercise):
    return run_cell(cell)[exercise.answer_name]


@every_exercise
def test_the_model_answer_passes_with_hidden_inputs_too(exercise):
    answer = answer_in(MODEL_ANSWERS[exercise.name], exercise)
    request = exercise.request(seed="hidden")
    report = judge(exercise, request, observe(request, answer))
    assert report.passed, report
    assert report.failing_input is None


@every_exercise
def test_the_untouched_starter_is_calm(exercise, capsys):
    report = check(exercise.name, answer_in(exercise.starter, exercise))
    assert (report.passed, report.diagnosis) == (False, "not-attempted")
    assert (report.failing_input, report.exhibit) == (None, "")
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("exercise", FUNCTIONS, ids=lambda exercise: exercise.name)
def test_the_oracle_is_not_an_answer(exercise):
    assert not check(exercise, lambda *arguments: exercise.oracle(*arguments)).passed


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
    assert {type(each) for each in BANK} == {WriteFunction, FixBug, WriteGrammar, PredictTrace}


def test_no_name_is_used_twice():
    assert max(Counter(exercise.name for exercise in BANK).values()) == 1
    assert max(Counter(exercise.answer_name for exercise in BANK).values()) == 1
    assert MODEL_ANSWERS.keys() == {exercise.name for exercise in BANK}


def test_oracles_give_published_values():
    assert [find("count-queens").oracle(n) for n in range(1, 8)] == [1, 0, 0, 2, 10, 4, 40]
    assert find("evaluate-prefix").oracle("-*38+65") == 13
    assert len(find("century-sums").oracle("123456789", 100)) == 11
    assert find("gray-code").oracle(3) == ["000", "100", "110", "010", "011", "111", "101", "001"]


@pytest.mark.parametrize("text", ["2 ^ 3", "2 ** 3"])
def test_the_century_solver_keeps_to_four_operators(text):
    assert "only operators" in lesson09.objection_to_expression(text, [2, 3], 8)
