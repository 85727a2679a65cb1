"""The audit finds what weak inputs let through, and an author's own mistakes."""

import re
from dataclasses import replace

import pytest

from coursework import check
from coursework.exercises import FixBug, WriteFunction, audit, find, run_cell
from coursework.linked import Link

MODEL = "def top(xs):\n    return xs[0] if len(xs) == 1 else max(xs[0], top(xs[1:]))"
FIELDS = {
    "name": "top",
    "task": "Find the largest of one or more numbers.",
    "starter": "def top(xs): ...",
    "oracle": max,
    "inputs": [[1], [1, 2], [1, 2, 3]],
    "precondition": bool,
}
RISING = WriteFunction(**FIELDS)


def test_each_gap_is_real_and_its_inputs_close_them_all():
    exercise = RISING
    assert "would catch it" in audit(exercise, MODEL).text()
    for _ in range(4):
        for source, _, arguments in (found := audit(exercise, MODEL)).gaps:
            assert check(exercise, run_cell(source)["top"]).passed
            exercise_with_it = replace(exercise, inputs=[*exercise.inputs, arguments])
            assert not check(exercise_with_it, run_cell(source)["top"]).passed
        if not found:
            return
        caught = [gap.catching_input for gap in found.gaps]
        exercise = replace(exercise, inputs=[*exercise.inputs, *caught])
    pytest.fail(found.text())


def test_a_strategy_given_by_hand_is_tried():
    from_zero = "def top(xs): return max(xs[0], top(xs[1:])) if xs else 0"
    source, change, (numbers,) = audit(RISING, MODEL, wrong=[from_zero]).gaps[0]
    assert (source, change) == (from_zero, "Wrong answer 1")
    assert max(numbers) < 0


def test_only_inputs_that_the_task_allows_are_proposed():
    exercise = replace(RISING, precondition=lambda xs: xs and xs == sorted(xs))
    gaps = audit(exercise, MODEL).gaps
    assert gaps
    assert all(numbers == sorted(numbers) for _, _, (numbers,) in gaps)


def test_inputs_may_be_objects():
    exercise = WriteFunction(
        name="last",
        task="Return the last value.",
        starter="def last(head): ...",
        oracle=lambda head: ((head.next or head).next or head.next or head).value,
        inputs=[Link(1), Link(1, Link(2)), Link(1, Link(2, Link(3)))],
    )
    model = "def last(head): return last(head.next) if head.next else head.value"
    counts = "def last(head): return 1 + last(head.next) if head.next else 1"
    (head,) = audit(exercise, model, wrong=counts).gaps[0].catching_input
    assert run_cell(counts)["last"](head) != exercise.oracle(head)


@pytest.mark.parametrize(
    "grammar",
    ['"<s> = empty string | ( <s> ) <s>"', """Grammar('s = {"(" s ")"}', notation="ebnf")"""],
)
def test_a_grammar_is_audited_on_longer_strings(grammar):
    short = replace(find("brackets-grammar"), max_length=2, random_input=None)
    gaps = audit(short, f"from coursework.grammars import *\nbrackets_grammar = {grammar}").gaps
    assert {gap.catching_input for gap in gaps} >= {("()()",), ("(())",)}


def test_a_grammar_is_audited_letter_by_letter_as_it_is_checked():
    changes = {"oracle": re.compile("(ha)+").fullmatch, "alphabet": "ha", "random_input": None}
    laughs = replace(find("brackets-grammar"), max_length=2, **changes)
    gaps = audit(laughs, 'brackets_grammar = "S -> ha | ha S"').gaps
    assert ("aha",) in {gap.catching_input for gap in gaps}  # from the rule S -> a S


@pytest.mark.parametrize(
    ("exercise", "model", "complaint"),
    [
        (RISING, "def top(xs): return max(xs)", "model answer is refused"),
        (RISING, "def largest(xs): ...", "must define `top`"),
        (replace(RISING, forbidden="max"), MODEL, "rules out"),
        (replace(RISING, oracle=lambda xs: xs[-1]), MODEL, "disagree on"),
        (replace(RISING, oracle=lambda xs: xs[3]), MODEL, "oracle fails"),
        (FixBug(**FIELDS | {"starter": MODEL}), MODEL, "starter passes"),
    ],
)
def test_an_authors_mistake_is_reported(exercise, model, complaint):
    found = audit(exercise, model)
    assert found
    assert complaint in str(found)
