import pytest

from coursework import trace
from coursework.player import Action
from coursework.player.questions import all_questions, choose_questions


def factorial(n):
    if n <= 1:
        return 1
    return n * factorial(n - 1)


def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


def echo(n):
    if n > 0:
        print(n)
        echo(n - 1)
        print(10 * n)


def orders(items, chosen):
    for item in items:
        if item not in chosen:
            chosen.append(item)
            orders(items, chosen)
            chosen.pop()


def asked(kind, *call):
    return [one for one in all_questions(trace(*call).frames()) if one.kind == kind]


def test_a_return_has_the_options_of_each_misconception():
    def weigh(n):
        if n == 1:
            return 3
        return n + 2 * weigh(n - 1)

    question = asked("returns", weigh, 3)[0]
    assert question.context == "`weigh(2)` has just returned `8` to `weigh(3)`."
    assert question.key == "`19`"
    assert "`weigh(2)` returned" in question.options["`8`"]  # nothing runs after the call
    assert "only to its own caller" in question.options["`3`"]  # the base case is the answer
    assert "its own variables" in question.options["`17`"]  # every call has n = 1


def test_what_is_printed_is_asked_on_the_way_back_up():
    assert [one.key for one in asked("printed", echo, 3)] == ["`10`", "`20`", "`30`"]


def test_an_undo_takes_back_one_choice():
    keys = [one.key for one in asked("undo", orders, "ab", [])]
    assert keys == ["`['a']`", "`[]`", "`['b']`", "`[]`"]


def test_an_undo_is_asked_without_the_label_that_shows_its_answer():
    for one in asked("undo", orders, "ab", []):
        assert f"{one.key.strip('`')})" not in one.context


def test_the_next_call_is_the_second_branch():
    assert [one.key for one in asked("call", fib, 3)] == ["`fib(0)`", "`fib(1)`"]


@pytest.mark.parametrize("call", [(factorial, 5), (fib, 5), (echo, 3), (orders, "abc", [])])
def test_chosen_questions_never_overlap_and_favour_returns(call):
    frames = trace(*call).frames()
    questions = choose_questions(frames, 6)
    steps = [step for one in questions for step in (one.at, one.until)]
    assert 3 <= len(questions) <= 6 and steps == sorted(steps)
    after_returns = [
        frames.moves[frames.steps[one.at]].action == Action.RETURN for one in questions
    ]
    assert sum(after_returns) > len(questions) / 2


def test_the_same_answer_is_not_asked_for_twice():
    def count(n, total):
        return count(n - 1, total + 1) if n else total

    questions = choose_questions(trace(count, 5, 0).frames(), 6)
    assert [one.key for one in questions if one.kind == "returns"] == ["`5`"]


@pytest.mark.parametrize("call", [(factorial, 1), (factorial, "text")])
def test_a_run_with_nothing_to_predict_says_so(call):
    assert "nothing to predict" in trace(*call).show(ask=True).html


def test_the_still_keeps_the_result_secret():
    player = trace(factorial, 5).show(ask=True)
    assert "120" not in repr(player) + player.html.rpartition("<div>")[2]
