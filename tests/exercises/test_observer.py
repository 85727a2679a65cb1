"""Observing and judging meet only as JSON."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import CourseworkError
from coursework.exercises import find, judge, observe, run_cell
from coursework.exercises.values import Opaque, decode, encode
from tests.exercises.model_answers import MODEL_ANSWERS
from tests.exercises.verdicts import judged

OBSERVER = """
import json, sys
sys.modules["coursework.course"] = None
from coursework.exercises import observe, run_cell
jobs = json.load(sys.stdin)
seen = [observe(request, run_cell(cell)[name]) for request, cell, name in jobs]
heavy = {"numpy", "lark", "IPython"}
json.dump([seen, sorted(heavy & sys.modules.keys())], sys.stdout)
"""


def test_every_kind_is_observed_in_a_process_without_the_course():
    exercises = [find(name) for name in ("hanoi", "fix-values", "anb2n-grammar", "odometer")]
    jobs = [(each.request(7), MODEL_ANSWERS[each.name], each.answer_name) for each in exercises]
    command = [sys.executable, "-c", OBSERVER]
    reply = subprocess.run(command, input=json.dumps(jobs), capture_output=True, text=True)
    observations, loaded = json.loads(reply.stdout)
    assert loaded == []
    for exercise, observation in zip(exercises, observations, strict=True):
        assert judge(exercise, exercise.request(7), observation).passed


def test_a_seed_adds_inputs_that_catch_an_answer_fitted_to_the_visible_ones():
    exercise = find("reverse")
    visible = {text for (text,) in exercise.cases()}

    def fitted(text):
        return fitted(text[1:]) + text[0] if text and any(v.endswith(text) for v in visible) else ""

    for seed, passes in [(None, True), ("secret", False)]:
        assert judged(exercise, fitted, seed).passed is passes
    assert exercise.request("a") == exercise.request("a") != exercise.request("b")


@pytest.mark.parametrize("damage", [{"runs": []}, {"runs": [{}]}, {"runs": 3}, {"runs": [None]}])
def test_a_damaged_observation_earns_no_pass(damage):
    exercise = find("reverse")
    observation = observe(exercise.request(), run_cell(MODEL_ANSWERS["reverse"])["reverse"])
    with pytest.raises(CourseworkError, match="damaged"):
        judge(exercise, exercise.request(), observation | damage)


def test_a_damaged_fact_earns_no_pass():
    exercise = find("reverse")
    observation = observe(exercise.request(), run_cell("reverse = lambda text: flat")["reverse"])
    observation["runs"][0]["fact"][0] = None
    with pytest.raises(CourseworkError, match="damaged"):
        judge(exercise, exercise.request(), observation)


atoms = st.none() | st.booleans() | st.integers() | st.text() | st.fractions() | st.floats(0, 9)
plain_data = st.recursive(
    atoms,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(atoms, inner),
    max_leaves=12,
)


@given(plain_data | st.sets(atoms))
def test_plain_data_survives_json(value):
    copy = decode(json.loads(json.dumps(encode(value))))
    assert (copy, type(copy)) == (value, type(value))


def test_anything_else_is_reduced():
    import numpy as np

    class Agreeable(str):
        def __eq__(self, other):
            return True

    endless = []
    endless.append(endless)
    assert decode(encode(Agreeable("no"))) != "yes"
    assert decode(encode([np.int64(3), np.True_, np.arange(2)])) == [3, True, [0, 1]]
    for value in (endless, 10**5000, Fraction(1, 10**5000), range(10**12), object()):
        assert isinstance(decode(json.loads(json.dumps(encode(value)))), Opaque)
