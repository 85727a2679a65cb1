"""What a task rules out, when speed counts, and faults that are the author's."""

import runpy
from dataclasses import replace
from random import Random

import pytest

from coursework import CourseworkError
from coursework.exercises import WriteFunction, run_cell
from coursework.support import notebooks_folder
from tests.exercises.verdicts import judged


def exercise(oracle, inputs, parameters="xs", **fields):
    starter = f"def f({parameters}): ..."
    return WriteFunction(
        name="own", task="", starter=starter, oracle=oracle, inputs=inputs, **fields
    )


def lists(*sizes):
    return [Random(at).sample(range(999), size) for at, size in enumerate(sizes)]


SORT = exercise(sorted, lists(0, 1, 2, 3, 5, 8, 8, 8, 128), growth="n log n")
HALVES = """
def f(xs):
    return merge(f(xs[: len(xs) // 2]), f(xs[len(xs) // 2 :])) if len(xs) > 1 else xs
"""
MERGE_SORTS = [
    """
def merge(a, b):
    merged = []
    while a and b:
        merged.append((a if a[0] <= b[0] else b).pop(0))
    return merged + a + b
""",
    """
def merge(a, b):
    if not a or not b:
        return a + b
    return [a[0]] + merge(a[1:], b) if a[0] <= b[0] else [b[0]] + merge(a, b[1:])
""",
]
QUADRATIC_SORTS = [
    """
def f(xs):
    if not xs:
        return []
    least = min(xs)
    xs.remove(least)
    return [least] + f(xs)
""",
    """
def f(xs, at=0):
    if at < len(xs):
        least = min(range(at, len(xs)), key=xs.__getitem__)
        xs[at], xs[least] = xs[least], xs[at]
        f(xs, at + 1)
    return xs
""",
    """
def f(xs):
    if not xs:
        return []
    rest = f(xs[1:])
    return [x for x in rest if x < xs[0]] + xs[:1] + [x for x in rest if x >= xs[0]]
""",
]


@pytest.mark.parametrize("merge", MERGE_SORTS)
def test_merge_sort_grows_slowly_enough(merge):
    assert judged(SORT, merge + HALVES).passed


@pytest.mark.parametrize("cell", QUADRATIC_SORTS)
def test_a_quadratic_sort_fails_only_where_growth_is_asked_for(cell):
    report = judged(SORT, cell)
    assert report.diagnosis == "too-slow"
    assert "no faster than n log n" in report.message
    assert judged(replace(SORT, growth=""), cell).passed


def test_a_linear_search_is_not_a_binary_search():
    inputs = [(list(range(n)), x) for n in (0, 1, 2, 8, 128) for x in (0, n // 2, n - 1, n)]
    search = exercise(lambda xs, x: x in xs, inputs, "xs, x", growth="log n")
    halving = """
def f(xs, x):
    if len(xs) <= 1:
        return xs == [x]
    middle = len(xs) // 2
    return f(xs[:middle] if x < xs[middle] else xs[middle:], x)
"""
    assert judged(search, halving).passed
    assert judged(search, halving.replace("len(xs) // 2", "1")).diagnosis == "too-slow"


@pytest.mark.parametrize(
    ("rule", "step", "diagnosis"),
    [
        ({"shortcuts": ["sorted"]}, "sorted([xs[0]] + f(xs[1:]))", "uses-library"),
        ({"forbidden": "sorted"}, "order([xs[0]] + f(xs[1:]))", "forbidden"),
        ({"forbidden": "sort"}, "(r := [xs[0]] + f(xs[1:])).sort() or r", "forbidden"),
        ({"forbidden": "bisect.insort"}, "bisect.insort(r := f(xs[1:]), xs[0]) or r", "forbidden"),
        ({"forbidden": "in"}, "insert(xs[0], f(xs[1:])) if 1000 not in xs else 0", "forbidden"),
        ({"forbidden": ["insert", "sorted", "**", "in"]}, "insert(xs[0], f(xs[1:]))", None),
    ],
)
def test_what_is_ruled_out_is_refused_beside_a_recursion_and_under_any_name(rule, step, diagnosis):
    cell = f"""
import bisect
order = sorted
def insert(x, xs):  # the student's own, and not sorted or **
    return [y for y in xs if y < x] + [x] + [y for y in xs if y >= x]
def f(xs):
    return ({step}) if xs else []
"""
    assert judged(exercise(sorted, lists(0, 1, 2, 3, 4), **rule), cell).diagnosis == diagnosis


def test_a_function_named_like_a_shortcut_is_the_students_own():
    cell = "import math\ndef gcd(a, b): return gcd(b, math.trunc(a % b)) if b else a"
    assert judged("fix-gcd", cell).passed


@pytest.mark.parametrize("square", ["half ** 2", "(half := half, half ** 2)[1]"])
def test_fast_power_does_without_the_operator(square):
    cell = f"""
def power(base, exponent, modulus):
    if exponent == 0:
        return 1
    half = power(base, exponent // 2, modulus)
    return {square} * (base if exponent % 2 else 1) % modulus
"""
    assert judged("fast-power", cell).message == "It uses `**`, and the task is to do without that."


FIBONACCI = exercise(lambda n: round(((1 + 5**0.5) / 2) ** n / 5**0.5), [*range(9), 40, 9], "n")
NAIVE = "def f(n): return n if n < 2 else f(n - 1) + f(n - 2)"


def test_a_slow_answer_passes_with_a_remark_unless_the_task_asks_for_speed():
    report = judged(FIBONACCI, NAIVE)
    assert report.passed
    assert "too slow to be checked on 1 more" in report.message
    report = judged(replace(FIBONACCI, speed_advice="Remember."), NAIVE)
    assert (report.diagnosis, report.failing_input) == ("too-slow", (40,))


def test_a_slow_answer_is_still_tried_on_the_inputs_that_follow():
    report = judged(FIBONACCI, NAIVE + " + (n == 9)")
    assert (report.passed, report.failing_input) == (False, (9,))


def test_an_answer_too_slow_for_most_inputs_is_not_taken_on_trust():
    report = judged(exercise(FIBONACCI.oracle, [1, 2, 3, *range(30, 40)], "n"), NAIVE)
    assert report.diagnosis == "too-slow"


@pytest.mark.parametrize("slip", ["f(n)", "f(n + 1)"])
def test_endless_recursion_on_a_large_input_is_not_slowness(slip):
    assert judged(FIBONACCI, f"{NAIVE} if n < 40 else {slip}").diagnosis == "never-stops"


def test_floats_may_be_added_in_any_order_but_must_be_the_right_ones():
    total = exercise(sum, [[0.1 * k for k in range(1, n)] for n in range(2, 12)])
    assert judged(total, "def f(xs): return xs[0] + f(xs[1:]) if xs else 0").passed
    assert not judged(total, "def f(xs): return xs[0] + f(xs[1:]) if xs else 1e-6").passed
    sums = exercise(
        lambda xs: [sum(xs[at:]) for at in range(len(xs))], total.inputs, any_order=True
    )
    cell = "def f(xs): return [*(r := f(xs[1:])), xs[0] + sum(r[-1:])] if xs else []"
    assert judged(sums, cell).passed


def test_a_large_input_may_take_an_answer_deep():
    triangle = exercise(lambda n: n * (n + 1) // 2, [0, 1, 2, 900], "n")
    assert judged(triangle, "def f(n): return n and n + f(n - 1)").passed


def test_tiny_inputs_do_not_make_a_recursion_look_shallow():
    assert judged(exercise(sorted, [[], [1], [2, 1]]), MERGE_SORTS[0] + HALVES).passed
    assert judged(exercise(FIBONACCI.oracle, range(3), "n"), NAIVE).passed
    wrapper = "def f(xs, again=True): return f(xs, False) if again else sorted(xs)"
    assert judged(exercise(sorted, [[], [1], [2, 1]]), wrapper).doubt


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"oracle": lambda xs: missing(xs)}, "oracle fails on .* NameError"),  # noqa: F821
        ({"oracle": lambda xs: xs.sort}, "cannot be compared"),
        ({"objection": lambda result, xs: "No."}, "refuses its own oracle"),
        ({"canonical": lambda result: result[0]}, "comparison fails on its own"),
        ({"oracle": len, "any_order": True}, "comparison fails on its own"),
    ],
)
def test_an_authors_mistake_is_not_laid_on_the_student(mistake, complaint):
    with pytest.raises(CourseworkError, match=f"at fault, and not the answer: .*{complaint}"):
        judged(replace(SORT, **mistake), MERGE_SORTS[0] + HALVES)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"inputs": [(1, 2), (2, 1), (3, 1)]}, "cannot take the 2 arguments"),
        ({"precondition": lambda xs: xs == sorted(xs)}, "rules out"),
        ({"inputs": ["a", "ab", "abc"], "in_place": True}, "cannot change"),
        ({"inputs": lists(8, 8, 8, 64)}, "16 times as large"),
        ({"growth": "quick"}, "n log n"),
        ({"forbidden": ["sorted()"]}, "takes names"),
    ],
)
def test_a_mistake_that_shows_at_once_is_told_to_the_author(mistake, complaint):
    with pytest.raises(CourseworkError, match=complaint):
        replace(SORT, **mistake)


GENERATE_THEN_FILTER = """
def arrangements(items):
    rests = ([x, *rest] for x in items for rest in arrangements([y for y in items if y != x]))
    return [[], *rests]
def subsets(items):
    return [each for each in arrangements(items) if each == sorted(each)]
"""
EVERY_CUT = """
def balanced(text):
    cuts = [balanced(text[:at]) and balanced(text[at:]) for at in range(1, len(text))]
    return not text or any(cuts) or (text[0] + text[-1] in ("()", "[]") and balanced(text[1:-1]))
"""
EVERY_SEQUENCE = """
from itertools import accumulate, pairwise
def sequences(distance):
    longer = [[hop, *rest] for hop in HOPS if hop <= distance for rest in sequences(distance - hop)]
    return longer if distance else [[]]
def frog_routes(distance, holes):
    routes = [each for each in sequences(distance) if all(a != b for a, b in pairwise(each))]
    return sum(not set(accumulate(each)) & set(holes) for each in routes)
"""


@pytest.mark.parametrize(
    ("name", "cell"),
    [("subsets", GENERATE_THEN_FILTER), ("balanced", EVERY_CUT)],
    ids=["subsets", "balanced"],
)
def test_a_brute_force_answer_passes_a_task_that_does_not_mention_speed(name, cell):
    report = judged(name, cell)
    assert report.passed, report


def test_so_it_does_on_a_graded_questions_hidden_inputs():
    hops = (2, 3, 15, 16)
    questions = runpy.run_path(str(notebooks_folder() / "assignments" / "backtracking.py"))
    question = questions["frog_routes"](hops)
    answer = run_cell(EVERY_SEQUENCE, {"HOPS": hops})["frog_routes"]
    report = judged(question, answer, "hidden", brief=True)
    assert report.passed, report
