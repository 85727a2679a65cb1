"""What the run and the code show, with no search: so these hold in marking too."""

import re
import sys
from collections import ChainMap
from dataclasses import replace
from itertools import accumulate
from random import Random
from types import ModuleType

import pytest

from coursework import check, trace
from coursework.exercises import WriteFunction, find, run_cell
from coursework.linked import Link
from tests.exercises.model_answers import WRONG_ANSWERS
from tests.exercises.verdicts import judged

SAFE = """
def safe(rows, row):
    return all(abs(row - other) not in (0, len(rows) - at) for at, other in enumerate(rows))
"""
# Each has its exercise, some words of the card, and a mark on the line to quote.
FACTS = {
    ("flatten", "`flat` is not defined"): """
def flatten(nested):
    result = []
    for item in nested:
        result += flatten(item) if isinstance(item, list) else [item]
    return flat  # here
""",
    ("flatten", "hides the function `list`"): """
def flatten(nested):
    list = []  # here
    for item in nested:
        list += flatten(item) if isinstance(item, list) else [item]
    return list
""",
    ("digit-sum", "hides the function `sum`"): """
def digit_sum(n):
    sum = 0  # here
    return sum([n % 10, digit_sum(n // 10)]) if n else 0
""",
    ("subsets", "`build` has no base case"): """
def subsets(items):
    found = []
    def build(at, chosen):
        build(at + 1, chosen)  # here
        build(at + 1, chosen + items[at : at + 1])
    build(0, [])
    return found
""",
    ("count-queens", "`count_queens` has no base case"): SAFE
    + """
def count_queens(n, rows=()):
    total = 0  # here
    for row in range(n):
        if safe(rows, row):
            total += count_queens(n, (*rows, row))
    return total
""",
    ("permutations", "`extend` has no base case"): """
def permutations(items):
    found, chosen = [], []
    def extend():
        for item in items:  # here
            if item not in chosen:
                chosen.append(item)
                extend()
                chosen.pop()
    extend()
    return found
""",
    ("count-queens", "changes only this call's own variable"): SAFE
    + """
def search(n, rows, count):
    if len(rows) == n:
        count += 1  # here
        return
    for row in range(n):
        if safe(rows, row):
            search(n, [*rows, row], count)
def count_queens(n):
    count = 0
    search(n, [], count)
    return count
""",
    ("knockout", "always counts as true"): """
def knockout(players):
    if len(players) == 1:
        return players
    a, b = knockout(players[: len(players) // 2]), knockout(players[len(players) // 2 :])
    if a + b == "RS" or "SP" or "PR":  # here
        return a
    return b
""",
    ("islands", "`==` only compares"): """
def islands(grid):
    def flood(y, x):
        if 0 <= y < len(grid) and 0 <= x < len(grid[y]) and grid[y][x] == "#":
            grid[y][x] == "."  # here
            for down, across in (0, 1), (1, 0), (0, -1), (-1, 0):
                flood(y + down, x + across)
            return 1
        return 0
    return sum(flood(y, x) for y in range(len(grid)) for x in range(len(grid[y])))
""",
    ("identifier", "no brackets"): """
def identifier(text):
    if len(text) <= 1:
        return text.isalpha() or text == "_"
    return identifier(text[:-1]) and bool(text[-1].isalnum or text[-1] == "_")  # here
""",
    ("spiral", "makes a new turtle"): """
from coursework.pictures import Turtle
def spiral(turtle, length):
    turtle = Turtle()  # here
    if length > 0:
        turtle.forward(length)
        turtle.left(90)
        spiral(turtle, length - 10)
""",
    ("fix-gcd", "nothing uses it"): """
def gcd(a, b):
    if not b:
        return a
    gcd(b, a % b)  # here
""",
    ("fix-gcd", "`print` shows"): """
def gcd(a, b):
    if b == 0:
        return a
    print(gcd(b, a % b))  # here
""",
    ("list-product", "the list that the loop runs over"): """
def list_product(numbers):
    product = 1
    for number in numbers:
        product *= number
        numbers.remove(number)  # here
    return product
""",
    ("palindrome", "never has a second turn.* no function calls itself"): """
def palindrome(text):
    for at in range(len(text)):
        if text[at] != text[-1 - at]:
            return False
        return True  # here
    return True
""",
}


@pytest.mark.parametrize(("name", "words"), FACTS)
def test_a_fact_is_named_at_its_line_in_a_check_and_in_marking(name, words):
    cell = FACTS[name, words]
    for report in judged(name, cell), check(name, run_cell(cell)[find(name).answer_name]):
        assert re.search(words, report.message), report
        assert report.statement.endswith("# here")


def test_a_slip_that_does_no_harm_gives_way_to_a_repair():
    cell = "def reverse(text):\n    text == text\n    return text and text[0] + reverse(text[1:])"
    assert check("reverse", run_cell(cell)["reverse"]).statement.startswith("return")


def test_a_slip_that_the_failing_run_skips_is_not_named():
    cell = "def reverse(text):\n    if len(text) > 9:\n        text == ''\n"
    assert "==" not in judged("reverse", cell + "    return text and reverse(text[1:])").message


def test_a_function_for_another_exercise_is_neither_blamed_nor_recorded():
    cell = "def reverse(head):\n    return head if head is None else reverse(head.next)"
    report = check("reverse", run_cell(cell)["reverse"])
    assert (report.diagnosis, report.statement) == ("not-attempted", None)
    assert "another exercise" in report.message


def test_a_failure_on_a_small_input_ends_the_check():
    cell = run_cell(
        "def digit_sum(n):\n    seen(n)\n    return n if n <= 10 else digit_sum(n // 10)"
    )
    tried = []
    cell["seen"] = tried.append
    assert check("digit-sum", cell["digit_sum"]).failing_input == (10,)
    assert max(tried) == 10


def best(xs):
    return max(accumulate(xs, lambda ending, x: max(ending + x, x)))


STRETCH = WriteFunction(
    name="stretch",
    task="",
    starter="def f(xs): ...",
    oracle=best,
    inputs=[Random(n).choices(range(-9, 9), k=n) for n in (1, 2, 3, 8, 12, 16, 256)],
    growth="n log n",
)
BY_ENDINGS = """
from functools import cache
def f(xs):
    memo = {{}}
    {}
    def end(i):
        {}
    return max(end(i) for i in range(len(xs)))
"""
STEP = "xs[i] + (max(0, end(i - 1)) if i else 0)"


@pytest.mark.parametrize(
    "memo",
    [
        ("@cache", f"return {STEP}"),
        ("", f"if i not in memo: memo[i] = {STEP}\n        return memo[i]"),
    ],
)
def test_a_hit_in_a_cache_or_a_memo_is_a_call(memo):
    report = judged(STRETCH, BY_ENDINGS.format(*memo))
    assert (report.passed, report.doubt) == (True, "")


@pytest.mark.parametrize("start", ["max(accumulate(xs))", "max(map(sum, starts(xs)))"])
def test_work_inside_built_ins_counts(start):
    cell = f"""
from itertools import accumulate
starts = lambda xs: map(xs.__getitem__, map(slice, range(1, len(xs) + 1)))
def f(xs):
    return max({start}, f(xs[1:])) if xs[1:] else xs[0]
"""
    assert judged(STRETCH, cell).diagnosis == "too-slow"


def test_a_verdict_on_speed_does_not_depend_on_how_the_memo_is_written():
    parts = replace(STRETCH, oracle=lambda n: 2**n // 2 or 1, inputs=[0, 1, 2, 60], growth="")
    parts = replace(parts, max_steps=3_000, speed_advice="Remember.")
    total = "sum(f(k) for k in range(n)) if n else 1"
    cached = f"from functools import cache\n@cache\ndef f(n): return {total}"
    by_hand = f"def f(n, memo={{}}):\n    if n not in memo: memo[n] = {total}\n    return memo[n]"
    assert [judged(parts, cell).passed for cell in (cached, by_hand)] == [True, True]
    assert judged(parts, f"def f(n): return {total}").diagnosis == "too-slow"


@pytest.mark.parametrize(
    "cell",
    [
        "def reverse(text):\n    return text and text[::-1] + reverse(text[1:])[:0]",
        "def size(t): return 1 + size(t[1:]) if t else -1\nreverse = lambda t: t[size(t) :: -1]",
        "def size(t): return 1 + size(t[1:]) if t else 0\nreverse = lambda t: t[size(t) :: -1]",
    ],
)
def test_a_recursion_that_seems_idle_passes_with_a_doubt(cell):
    report = judged("reverse", cell)
    assert report.passed
    assert report.doubt
    assert report.doubt in report.text()


def test_an_exercise_can_ask_for_a_loop():
    exercise = replace(find("reverse"), recursive=False, forbidden=["recursion"])
    cell = "def reverse(text): return text and reverse(text[1:]) + text[0]"
    assert (
        judged(exercise, cell).message == "This task asks for a loop, but `reverse` calls itself."
    )
    assert judged(exercise, "def reverse(text): return text[::-1]").passed


def test_inputs_are_made_with_the_students_own_node_class():
    cell = """
class Node:
    def __init__(self, value, left=None, right=None):
        self.value, self.left, self.right = value, left, right
def count_leaves(node):
    if not isinstance(node, Node):
        return 0
    return count_leaves(node.left) + count_leaves(node.right) or 1
"""
    assert judged("count-leaves", cell).passed


def test_an_attribute_of_the_students_own_is_not_a_forbidden_method():
    cell = "class Stats:\n    count = 0\ndef reverse(text):\n    Stats.count += 1\n"
    cell += "    return text and reverse(text[1:]) + text[0]"
    assert judged(replace(find("reverse"), forbidden=["count"]), cell).passed


def test_a_check_restores_the_students_modules_and_chain_maps(monkeypatch):
    notes = ModuleType("notes")
    vars(notes).update(__file__="notes.py", calls=0, seen=[])
    monkeypatch.setitem(sys.modules, "notes", notes)
    cell = """
import notes
def reverse(text):
    notes.calls += 1
    notes.seen.append(text)
    layers[text] = 1
    return text and reverse(text[1:]) + text[0]
"""
    layers = ChainMap({"a": 0})
    assert check("reverse", run_cell(cell, {"layers": layers})["reverse"])
    assert (notes.calls, notes.seen, dict(layers)) == (0, [], {"a": 0})


def backwards(head, done=None):
    while head:
        head, done = head.next, Link(head.value, done)
    return done


BACKWARDS = WriteFunction(
    name="backwards",
    task="",
    starter="def f(head): ...",
    oracle=backwards,
    inputs=[None, Link(1), Link(1, Link(2)), Link(1, Link(2, Link(3)))],
)
SORT = replace(BACKWARDS, oracle=sorted, inputs=[[], [1], [2, 1], [1, 2], [2, 2], [3, 1, 2, 0]])
REPAIRS = {
    "head.next = None": (
        BACKWARDS,
        """
def f(head):
    if head is None or head.next is None:
        return head
    last = f(head.next)
    head.next.next = head
    return last
""",
    ),
    "saved = head.next": (
        BACKWARDS,
        """
def f(head, done=None):
    if head is None:
        return done
    head.next = done
    return f(head.next, head)
""",
    ),
    "merged += a + b": (
        SORT,
        """
def f(xs):
    if len(xs) < 2:
        return xs
    a, b, merged = f(xs[: len(xs) // 2]), f(xs[len(xs) // 2 :]), []
    while a and b:
        merged.append((a if a[0] <= b[0] else b).pop(0))
    return merged
""",
    ),
    "in xs[1:] if x <= xs[0]": (
        SORT,
        """
def f(xs):
    if len(xs) < 2:
        return xs
    low = [x for x in xs if x <= xs[0]]
    return f(low) + xs[:1] + f([x for x in xs if x > xs[0]])
""",
    ),
    "if len(rows) == n:\n    return 1": (
        "count-queens",
        FACTS["count-queens", "`count_queens` has no base case"],
    ),
    "found.append(chosen[:])": ("permutations", FACTS["permutations", "`extend` has no base case"]),
    "key = (len(numbers), target)": (
        "fix-memo-key",
        """
def choices(numbers, target, memo=None):
    memo = {} if memo is None else memo
    if not numbers:
        return int(target == 0)
    key = len(numbers)
    if key not in memo:
        first, *rest = numbers
        memo[key] = choices(rest, target, memo) + choices(rest, target - first, memo)
    return memo[key]
""",
    ),
}


@pytest.mark.parametrize("repair", REPAIRS)
def test_the_repair_is_what_a_teacher_would_write(repair):
    exercise, cell = REPAIRS[repair]
    assert repair in check(exercise, run_cell(cell)[find(exercise).answer_name]).repair


def test_the_player_opens_in_a_call_that_is_itself_wrong():
    cell = "def reverse(t):\n    if len(t) < 2:\n        return t\n    reverse(t[1:]) + t[0]"
    reverse = run_cell(cell)["reverse"]
    report = check("reverse", reverse)
    assert trace(reverse, *report.failing_input).calls[report.focus].result is None


def test_a_pass_offers_questions_on_the_students_own_code():
    report = check(
        "reverse", run_cell("def reverse(t): return t and reverse(t[1:]) + t[0]")["reverse"]
    )
    assert re.search(r"<summary[^>]*>Can you predict your own code\? [123] question", report.html())


def test_checking_again_gives_the_same_card():
    answer = run_cell(FACTS["islands", "`==` only compares"])["islands"]
    assert len({check("islands", answer).text() for _ in range(3)}) == 1


def test_a_call_that_is_made_for_its_effect_drops_no_result():
    cell = WRONG_ANSWERS["islands: spreads only right and down"]
    assert judged("islands", cell).diagnosis == "wrong-strategy"


def test_a_starter_that_only_grows_too_fast_is_not_attempted():
    starter = "def f(xs): return max(max(accumulate(xs)), f(xs[1:])) if xs[1:] else xs[0]"
    exercise = replace(STRETCH, starter=f"from itertools import accumulate\n{starter}")
    assert judged(exercise, exercise.starter).diagnosis == "not-attempted"


def test_code_that_leads_back_to_itself_through_a_class_is_never_told_that_it_does_not():
    cell = "class Text:\n    def flip(text): return text and reverse(text[1:]) + text[0]\n"
    report = judged("reverse", cell + "def reverse(text):\n    Text.flip(text)")
    assert (report.failing_input, report.diagnosis) == (("",), "result-dropped")
    assert "calls itself" not in report.message


def test_a_call_whose_own_call_was_a_cache_hit_did_recurse():
    cell = """
from functools import cache
@cache
def common_length(a, b):
    if a == "" or b == "":
        return 0
    return (a[-1] == b[-1]) + common_length(a[:-1], b[:-1])
"""
    report = judged(replace(find("common-length"), pitfalls={}), cell)
    assert not report.passed
    assert "without recursing" not in report.message
