import json
import re
import sys
from functools import cache

import pytest

from coursework import CourseworkError, check
from coursework.exercises import WriteFunction, run_cell
from tests.exercises.verdicts import judged


def palindrome(text):
    return len(text) < 2 or (text[0] == text[-1] and palindrome(text[1:-1]))


def skips_a_letter(text):
    return len(text) < 2 or (text[0] == text[-1] and skips_a_letter(text[1:-2]))


def player_data(report):
    return json.loads(re.search('application/json">(.*?)</script>', report.exhibit)[1])


def test_a_right_answer():
    report = check("palindrome", palindrome)
    assert (report.passed, report.diagnosis, report.failing_input) == (True, None, None)
    assert report
    assert repr(report).startswith("✓ Passed · palindrome")


def test_a_wrong_answer_shows_the_smallest_input_with_both_values():
    report = check("palindrome", skips_a_letter)
    assert not report
    assert (report.diagnosis, report.failing_input) == ("wrong-step", ("aaba",))
    assert dict(report.details) == {
        "Call": "skips_a_letter('aaba')",
        "Expected": "False",
        "Yours": "True",
        "Its calls": "skips_a_letter('a') → True",
    }
    assert player_data(report)["title"] == "skips_a_letter('aaba')"


def test_the_player_opens_at_the_deepest_call_that_is_wrong_by_itself():
    def triangle(n):
        return 0 if n == 0 else triangle(n - 1) + (n if n != 7 else 0)

    exercise = WriteFunction(
        name="triangle",
        task="Add up 1 to n.",
        starter="def triangle(n): ...",
        oracle=lambda n: n * (n + 1) // 2,
        inputs=[0, 1, 2, 10],
    )
    report = check(exercise, triangle)
    assert (report.failing_input, report.focus) == ((10,), 3)
    assert dict(report.details)["Its calls"] == "triangle(6) → 21"
    assert player_data(report)["start"] > 0


def test_the_player_repeats_a_failure_that_needs_the_earlier_inputs():
    def digit_sum(n, digits=[]):  # noqa: B006
        digits.append(n % 10)
        return sum(digits) if n < 10 else digit_sum(n // 10)

    report = check("digit-sum", digit_sum)
    assert (report.diagnosis, report.failing_input) == ("shared-state", (2,))
    assert dict(report.details)["Yours"] == "3"
    assert "returned 3" in player_data(report)["summary"]


def test_a_check_leaves_the_answer_as_it_found_it():
    cell = run_cell(
        "memo, calls = {0: 1}, 0\n"
        "def catalan(n):\n"
        "    global calls\n"
        "    calls += 1\n"
        "    if n not in memo:\n"
        "        memo[n] = sum(catalan(k) * catalan(n - 1 - k) for k in range(n))\n"
        "    return memo[n]\n"
    )
    catalan = cell["catalan"]
    assert catalan(12) == 208012
    before = dict(cell["memo"]), cell["calls"], catalan.__code__
    hooks = sys.gettrace(), sys.getprofile(), sys.getrecursionlimit()
    assert check("catalan", catalan).passed
    assert check("catalan", catalan).passed
    assert (cell["memo"], cell["calls"], catalan.__code__) == before
    assert (sys.gettrace(), sys.getprofile(), sys.getrecursionlimit()) == hooks


def test_it_also_puts_back_slots_and_closures():
    class Tally:
        __slots__ = ("calls", "seen")

    tally, total = Tally(), 0
    tally.calls, tally.seen = 0, []

    def answer(text):
        nonlocal total
        total, tally.calls = total + 1, tally.calls + 1
        tally.seen.append(text)
        return text and answer(text[1:]) + text[0]

    assert check("reverse", answer).passed
    assert (total, tally.calls, tally.seen) == (0, 0, [])


def test_a_full_memo_of_the_students_own_class_hides_no_recursion():
    class Memo(dict):
        pass

    memo = Memo({0: 1})

    def catalan(n):
        if n not in memo:
            memo[n] = sum(catalan(k) * catalan(n - 1 - k) for k in range(n))
        return memo[n]

    catalan(12)
    assert check("catalan", catalan).passed
    assert len(memo) == 13


def test_a_cached_lambda_is_recursive():
    count = cache(lambda n: sum(count(k) * count(n - 1 - k) for k in range(n)) if n else 1)
    assert check("catalan", count).passed


def test_an_answer_with_no_source_is_judged():
    cell = {}
    exec(
        "def f(t):\n if len(t) < 2: return True\n if t[0] != t[-1]: return False\n f(t[1:-1])", cell
    )
    assert check("palindrome", cell["f"]).failing_input == ("aa",)


def test_an_answer_with_no_recursion_never_meets_the_larger_inputs():
    sizes = []

    def lists_them_all(items, rank):
        note(len(items))
        return sorted(items)

    note = sizes.append
    check("unrank-permutation", lists_them_all)
    assert max(sizes) <= 4


def test_an_object_equal_to_everything_is_refused():
    class Anything:
        def __eq__(self, other):
            return True

    def answer(text):
        return answer(text[1:]) if text else Anything()

    report = judged("palindrome", answer)
    assert (report.failing_input, dict(report.details)["Yours"]) == (("",), "<Anything>")


def test_what_the_answer_prints_stays_off_the_screen(capsys):
    def chatty(text):
        print(text)
        return palindrome(text)

    assert check("palindrome", chatty).passed
    assert capsys.readouterr().out == ""


def test_an_interrupt_gets_through():
    def interrupted(text):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check("palindrome", interrupted)


@pytest.mark.parametrize("how", ["return TEXT", "raise ValueError(TEXT)"])
def test_a_students_text_stays_text(how):
    cell = run_cell(f"TEXT = '</script><img src=x>`<u>`'\ndef reverse(text):\n    {how}")
    html = check("reverse", cell["reverse"]).html()
    assert "&lt;img src=x&gt;" in html
    assert "<img src=x>" not in html
    assert "<u>" not in html


def test_the_same_answer_gets_the_same_page():
    assert check("palindrome", skips_a_letter).html() == check("palindrome", skips_a_letter).html()


def test_a_result_in_place_of_the_function_is_explained():
    report = check("palindrome", palindrome("noon"))
    assert report.diagnosis == "not-attempted"
    assert "no brackets" in report.message


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("palindrom", "Did you mean 'palindrome'"), ("zzz", "progress"), (palindrome, "comes first")],
)
def test_a_bad_name_is_explained(name, complaint):
    with pytest.raises(CourseworkError, match=complaint):
        check(name, palindrome)


@pytest.mark.parametrize(
    ("route", "remark"),
    [
        ([(0, 0)], "ends at (0, 1)"),
        ([(0, 0), (1, 0), (0, 1)], "(1, 0) is not an open square"),
        ([(0, 0), (0, 0), (0, 1)], "jumps"),
        ([(0, 0), (0, 1), (0, 0), (0, 1)], "twice"),
        (None, "has a solution"),
        (7, "form"),
    ],
)
def test_an_invalid_route_is_told_why(route, remark):
    def find_route(maze, again=True):
        if again:
            return find_route(maze, False)
        return [(0, 0)] if maze == ["."] else route

    report = judged("maze", find_route)
    assert report.failing_input == ([".."],)
    assert remark in report.text()


def test_work_inside_built_ins_that_exceeds_the_steps_is_doubted():
    exercise = WriteFunction(
        name="count-items",
        task="Count the items.",
        starter="def size(items):\n    ...",
        oracle=len,
        inputs=[(list(range(n)),) for n in (0, 1, 2, 3, 20, 200)],
        max_steps=2_000,
        speed_advice="Look at each item once.",
    )
    cell = "def size(items):\n    return max({}) * 0 + 1 + size(items[1:]) if items else 0"
    assert not check(exercise, run_cell(cell.format("items[:2]"))["size"]).doubt
    assert "built-ins" in check(exercise, run_cell(cell.format("items"))["size"]).doubt


def test_growth_is_doubted_where_built_ins_work_on_text():
    exercise = WriteFunction(
        name="count-characters",
        task="Count the characters.",
        starter="def size(text):\n    ...",
        oracle=len,
        inputs=[("a" * n,) for n in (0, 1, 2, 8, 9, 10, 200)],
        growth="n",
    )
    cell = "def size(text):\n    return {} + size(text[1:]) if text else 0"
    assert not check(exercise, run_cell(cell.format("1"))["size"]).doubt
    assert "built-ins" in check(exercise, run_cell(cell.format("len(max(text))"))["size"]).doubt
