from dataclasses import replace
from random import Random

import pytest

from coursework import CourseworkError, check, hint
from coursework.exercises import WriteFunction, find, register, registry
from tests.exercises.verdicts import judged


def multiples(seed):
    """A variant: the same exercise with a step that depends on the seed."""
    step = Random(seed).randint(2, 99)
    return WriteFunction(
        name="multiples",
        task=f"List the first n multiples of {step}.",
        starter="def multiples(n): ...",
        oracle=lambda n: range(step, step * n + 1, step),
        inputs=range(6),
        hints="Start from the empty list.",
    )


def test_variants_accept_only_their_own_answers():
    step = Random(1).randint(2, 99)

    def answer(n):
        return [*answer(n - 1), n * step] if n else []

    assert check(multiples(1), answer).passed
    assert judged(multiples(2), answer).failing_input == (1,)


def test_a_registered_exercise_is_found_by_name(monkeypatch):
    monkeypatch.setattr(registry.EXERCISES, "own", {})
    exercise = register(multiples(1))
    assert find("Multiples") is exercise
    assert hint("multiples", 1).given == ("Start from the empty list.",)
    with pytest.raises(CourseworkError, match="another name"):
        register(replace(exercise, name="palindrome"))


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("reverse", {"starter": "def f(:"}, "not Python"),
        ("reverse", {"starter": "# your code here"}, "must define"),
        ("reverse", {"level": "hard"}, "warm-up"),
        ("reverse", {"oracle": "text[::-1]"}, "must be a function"),
        ("reverse", {"inputs": [""], "random_input": None}, "at least 3"),
        ("reverse", {"inputs": [object()]}, "made of numbers"),
        ("odometer", {"call": "1 + 1"}, "one call"),
        ("odometer", {"ask": "steps"}, "printed"),
    ],
)
def test_a_faulty_definition_is_refused(name, change, complaint):
    with pytest.raises(CourseworkError, match=complaint):
        replace(find(name), **change)


def test_a_failing_oracle_is_not_blamed_on_the_student():
    exercise = replace(find("digit-sum"), oracle=lambda n: 1 // n)
    with pytest.raises(CourseworkError, match="oracle fails"):
        check(exercise, lambda n: n)
