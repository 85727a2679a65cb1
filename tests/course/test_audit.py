"""No wrong answer passes any exercise or graded question. `make audit` runs these."""

import runpy
from functools import cache
from random import Random

import pytest

from coursework.exercises import audit, find, judge, lessons, observe, run_cell
from coursework.support import notebooks_folder
from tests.classroom.model_answers import model_answer
from tests.exercises.model_answers import MODEL_ANSWERS, WRONG_ANSWERS

pytestmark = pytest.mark.audit

AUDITED_VARIANTS = 2  # at random, beside the first and the last
TRIED_VARIANTS = 40
FAULTS_OF_METHOD = ("forbidden", "too-slow")  # which no one input need show


def exercise_of(question, variant):
    return question.exercise(variant) if question.variants else question.exercise


QUESTIONS = {
    exercise_of(question, question.variants and question.variants[0]).name: question
    for path in sorted((notebooks_folder() / "assignments").glob("*.py"))
    for question in runpy.run_path(str(path))["QUESTIONS"]
}


@cache
def versions(name, count):
    """Some variants of an exercise or a question, each with its exercise."""
    if name not in QUESTIONS:
        return [(None, find(name))]
    every = QUESTIONS[name].variants
    chosen = [every[0], every[-1], *Random(name).sample(every, count)] if every else [None]
    return [(variant, exercise_of(QUESTIONS[name], variant)) for variant in chosen]


@pytest.mark.parametrize("name", [each.name for group in lessons().values() for each in group])
def test_an_exercise_lets_no_wrong_variant_through(name):
    found = audit(name, MODEL_ANSWERS[name])
    assert not found, found.text()


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_graded_question_lets_no_wrong_variant_through(name):
    for variant, exercise in versions(name, AUDITED_VARIANTS):
        found = audit(exercise, model_answer(name, variant))
        assert not found, f"{variant}\n{found.text()}"


@pytest.mark.parametrize("title", WRONG_ANSWERS)
def test_a_classic_wrong_strategy_is_refused_on_the_visible_inputs(title):
    for variant, exercise in versions(title.partition(":")[0], TRIED_VARIANTS):
        answer = run_cell(WRONG_ANSWERS[title], {"VARIANT": variant})[exercise.answer_name]
        request = exercise.request()
        report = judge(exercise, request, observe(request, answer))
        assert not report.passed, variant
        assert report.failing_input is not None or report.diagnosis in FAULTS_OF_METHOD, report
        assert "NameError" not in report.text()
