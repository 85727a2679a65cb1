"""Typed answers are compared by what they mean."""

from fractions import Fraction

import numpy as np
import pytest

from coursework import expressions
from coursework.exercises.quizzes import Quiz, quiz
from coursework.exercises.quizzes.reader import Reader
from coursework.support import InputError

# The key and its settings, then answers that are right, wrong and unreadable.
CASES = [
    (2057, {}, [2057, "2,057", "2\u202f057", "2_057", np.int64(2057)], ["2.057"], ["20,57"]),
    (4426165368, {}, ["4, 426, 165, 368"], [10**5000], ["many", "1/0", "", None, [1], "9" * 1001]),
    (13, {}, ["26/2", 26 / 2, "26 ÷ 2", " 13.\n", "+13", "13.0"], ["–13"], [True, float("nan")]),
    (Fraction(-1, 3), {}, ["−1/3", -1 / 3, "-2/6"], ["-0.333", -0.333], ["-0,333"]),
    (True, {}, ["Yes", True, "true."], ["no", False], ["perhaps", 1]),
    ("base case", {}, ["The Base-Case.", "“base  case”"], ["base", "case base"], [None]),
    ("AB", {"exact": True}, ["AB", "'AB'\n"], ["ab", "A B"], []),
    ("", {"exact": True}, ["", "ε", "the empty string", '""'], ["A"], []),
    ((2, 4, 1), {}, ["2 4 1", "(2,4,1)", "241", "2 → 4 → 1", [2, 4, 1], np.array([2, 4, 1])],
     ["1 4 2", "2 4", "[]"], ["2 x 1", "2,,1", {2, 4, 1}, iter([2, 4, 1])]),
    ([1, 140, 344], {}, ["1,140,344", "1\r\n140\r\n344\r\n"], ["1140344"], []),
    ({"()()", "(())"}, {}, ["(()), ()()", "{()() (())}", ["()()", "(())"]], ["(())"], []),
    (["go up", "stop"], {}, ["Go up; stop", "['go up', 'stop']"], ["stop, go up"], []),
    ("+ a * b c", {"notation": "prefix"}, ["+a*bc", "+ a × b c"], ["*+abc"], ["a+b*c"]),
    (expressions.parse("a-b-c"), {"notation": "infix"}, ["((a – b) – c)"], ["a-(b-c)"], ["a-"]),
    (expressions.parse("a-b"), {"notation": "Postfix"}, ["ab-"], ["ba-"], ["-ab"]),
]  # fmt: skip


@pytest.mark.parametrize(("key", "settings", "right", "wrong", "unreadable"), CASES)
def test_answers(key, settings, right, wrong, unreadable):
    typed = Quiz("typed", "What?", key=key, explanation="Because.", **settings)
    for answers, verdict in [(right, True), (wrong, False), (unreadable, None)]:
        assert [quiz(typed, answer).correct for answer in answers] == [verdict] * len(answers)
    assert quiz(typed, typed.reader.written()).correct


def test_commas_typed_without_quotes():
    assert quiz(Quiz("n", "What?", key=1641, explanation="Because."), 1, 641)
    assert quiz(Quiz("n", "What?", key=(2, 4, 1, 3), explanation="Because."), 2, 4, 1, 3)


@pytest.mark.parametrize("typed", ["2 ^ 3 ^ 2", "2**9"])
def test_a_number_is_not_given_as_a_power(typed):
    with pytest.raises(InputError, match="in digits"):
        Reader(512).meaning(typed)
