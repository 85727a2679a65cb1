"""The search for a repair: the line, its cause, the player, the last hint, and doing no harm."""

import json
import operator
import re
import string
from dataclasses import fields, replace
from random import Random

import pytest

from coursework import check, hint, linked, trace
from coursework.exercises import WriteFunction, find, run_cell
from coursework.exercises.repair import search
from tests.exercises.corpus_runner import CORPUS, read_corpus

IS_FREE = """
def is_free(rows, row):
    return all(abs(row - other) not in (0, away) for away, other in enumerate(reversed(rows), 1))
"""
COUNT_QUEENS = """
def count_queens(n, rows=None):
    rows = [] if rows is None else rows
    if len(rows) == n:
        return 1
    total = 0
    for row in range(1, n + 1):
        if is_free(rows, row):
{}
    return total
"""


def report_on(exercise, cell):
    return check(exercise, run_cell(cell)[find(exercise).answer_name])


def count_queens_with(*lines):
    """Lines go inside the `if`, except that a leading `<` moves one out of it."""
    body = [" " * 8 + line[1:] if line[0] == "<" else " " * 12 + line for line in lines]
    return report_on("count-queens", IS_FREE + COUNT_QUEENS.format("\n".join(body)))


@pytest.mark.parametrize(
    ("lines", "at", "words"),
    [
        (["total += count_queens(n, rows + [row])", "<return total"], 1, "never has a second turn"),
        (["return count_queens(n, rows + [row])"], 0, "others get no turn"),
        (["total = count_queens(n, rows + [row])"], 0, "earlier value is lost"),
        (["rows.append(row)", "total += count_queens(n, rows)", "<rows.pop()"], 2, "indented"),
        (["total = total + 2 * count_queens(n, rows + [row])"], 0, "right number"),
        (["below = count_queens(n, rows + [row])", "total += 2 * below"], 1, "right number"),
        (
            ["rows.append(row)", "total += 2 * count_queens(n, rows)", "rows.pop()"],
            1,
            "right number",
        ),
    ],
)
def test_the_statement_at_fault_is_quoted(lines, at, words):
    report = count_queens_with(*lines)
    assert report.statement == lines[at].lstrip("<")
    assert words in report.message


def test_a_loop_that_finds_the_one_place_to_recurse_is_not_blamed():
    cell = """
def balanced(text):
    depth = 0
    for at, bracket in enumerate(text):
        depth += 1 if bracket in "([" else -1
        if depth == 0:
            return balanced(text[1:at]) and balanced(text[at + 1 :])
    return not text
"""
    report = report_on("balanced", cell)
    assert not report.passed
    assert "loop" not in report.message


def test_true_division_is_pointed_out():
    report = report_on("digit-sum", "digit_sum = lambda n: n and n % 10 + digit_sum(n / 10)")
    assert "`//` keeps to whole numbers" in report.text()
    assert report.repair.endswith("digit_sum(n // 10)")


ENTRIES = {
    entry.note: entry
    for name in ("fourth", "lines", "untidy", "third")
    for entry in read_corpus(CORPUS / f"{name}.txt")
}
SHORT_STEP = """
def palindrome(text):
    if len(text) <= 1:
        return True
    return text[0] == text[-1] and palindrome(text[1:])  # "both" ends
"""


@pytest.mark.parametrize(
    ("note", "diagnosis", "words"),
    [
        ("a seen set, and only down and right", "wrong-strategy", "down"),
        ("start + 1 for k + 1", "wrong-step", "The `start` in `start + 1`"),
        ("the call is left bare in the loop", "result-dropped", "nothing uses it"),
        ("never resets rows[column]", "missing-undo", "changes `rows`"),
        ("a helper called choose", "missing-undo", "still there"),
        ("a helper fills an outer list, and stops one short", "wrong-base-case", "len(items) - 1"),
        ("no base case", "wrong-base-case", "no base case"),
        ("a generator without yield from", "result-dropped", "generator"),
        ("a count with no nonlocal", "raises", "a new variable of this call"),
        ("makes the call twice", "too-slow", "worked out twice"),
        ("many imports", "wrong-step", "`items[2:]`"),
        ("inner imports and match", "wrong-step", "wrong order"),
        ("function attribute, staticmethod, rebound cache", "wrong-strategy", "add"),
        ("a cache on a list", "raises", "A cache needs"),
        ("a global that the student's own test has filled", "shared-state", "only once"),
    ],
)
def test_the_true_cause_is_named(note, diagnosis, words):
    report = ENTRIES[note].report()
    assert (report.diagnosis, "# fault" in report.statement) == (diagnosis, True)
    assert words in report.message


@pytest.mark.parametrize(
    ("note", "words"),
    [
        ("right child's number ignores the size of the left subtree", "`k + 2`"),
        ("pop empties the list that the second branch needs", "where it is"),
        ("also puts signs before the first digit", "does not start"),
        ("products ignore the mixed extremes and two negatives (rare)", "every choice"),
        ("a draw returns None", "returns nothing"),
        ("returns a mirrored copy and leaves the tree alone", "judged by the first argument"),
    ],
)
def test_slips_that_no_one_small_edit_explains_get_their_line(note, words):
    report = ENTRIES[note].report()
    assert "# fault" in report.statement
    assert words in report.text()


def test_of_two_bugs_the_one_that_spoils_the_input_shown_is_named():
    report = ENTRIES["two bugs: the base value and the divisor"].report()
    assert (report.failing_input, report.statement) == ((0,), "return 1  # fault")
    assert "One other line" in report.message


def test_when_either_of_two_lines_could_change_both_are_named():
    cell = """
def evaluate_prefix(text):
    symbols = iter(text)
    def value():
        symbol = next(symbols)
        if symbol.isdigit():
            return int(symbol)
        b, a = value(), value()
        return a + b if symbol == "+" else a - b if symbol == "-" else a * b
    return value()
"""
    text = report_on("evaluate-prefix", cell).text()
    assert "b, a = value(), value()" in text
    assert "else a - b if" in text


def test_a_repair_passes():
    report = report_on("palindrome", SHORT_STEP)
    assert report.repair == "return text[0] == text[-1] and palindrome(text[1:-1])"
    assert report_on("palindrome", SHORT_STEP.replace(report.statement, report.repair)).passed


def test_only_the_last_hint_shows_the_repair():
    report = report_on("palindrome", SHORT_STEP)
    count = len(find("palindrome").hints)
    for shown in (report, hint("palindrome", count)):
        assert "palindrome(text[1:-1])" not in shown.text() + shown.html()
    assert report.repair in hint("palindrome").text()
    report_on("palindrome", SHORT_STEP.replace("[1:]", "[1:-1]"))
    assert hint("palindrome").total == count


@pytest.mark.parametrize("name", ["palindrome", "same"])
def test_the_repair_is_forgotten_once_the_code_changes(name):
    ends = SHORT_STEP.replace("text[0] == text[-1]", "same(text[0], text[-1])")
    cell = run_cell("def same(a, b):\n    return a == b" + ends)
    check("palindrome", cell["palindrome"])
    run_cell("unrelated = 1", cell)
    assert hint("palindrome", 9).change
    run_cell(f"def {name}(*texts):\n    return False", cell)
    assert hint("palindrome", 9).change is None


def test_a_repair_uses_nothing_that_the_task_rules_out():
    exercise = WriteFunction(
        name="squares",
        task="Add the squares of 1 to n.",
        starter="def squares(n): ...",
        oracle=lambda n: sum(k * k for k in range(n + 1)),
        inputs=range(8),
    )
    answer = run_cell("def squares(n):\n    return squares(n - 1) + (n ^ 2) if n else 0")["squares"]
    assert "**" in check(exercise, answer).repair
    assert "**" not in (check(replace(exercise, forbidden=["**"]), answer).repair or "")


@pytest.mark.parametrize(
    ("note", "words", "is_repaired"),
    [
        ("Breaks a rule: it uses the ** operator.", "`**`", False),
        ("Assigning to a new name does not copy the list.", "not copied", True),
        ("lstrip removes a set of characters, not one prefix.", "right function", True),
    ],
)
def test_the_line_is_quoted_with_only_what_is_known(note, words, is_repaired):
    report = ENTRIES[note].report()
    assert ("# fault" in report.statement, report.repair is not None) == (True, is_repaired)
    assert words in report.message


def test_an_answer_that_cannot_be_edited_is_quoted_where_it_raises():
    cell = "import os\ndef reverse(text):\n    os.getpid()\n    "
    report = report_on("reverse", cell + "return text[0] + 1 + reverse(text[1:]) if text else ''")
    assert report.statement.startswith("return text[0]")
    assert "The cause may be" in report.message


@pytest.mark.parametrize(
    ("note", "is_left"),
    [
        ("Passes a copy but never undoes the append to its own list.", True),
        ("One of the diagonals is never released.", True),
        ("Dead ends stay in the route because nothing is popped.", True),
        ("a seen set, and only down and right", False),
        ("start + 1 for k + 1", False),
    ],
)
def test_marking_reports_a_leftover_choice_only_if_the_run_shows_one(note, is_left):
    assert (ENTRIES[note].report(search=False).diagnosis == "missing-undo") == is_left


def test_a_graded_question_gets_the_line_but_no_repair():
    class Graded(WriteFunction):
        graded = True

    lesson = find("palindrome")
    exercise = Graded(**{field.name: getattr(lesson, field.name) for field in fields(lesson)})
    report = check(exercise, run_cell(SHORT_STEP)["palindrome"])
    assert report.statement.startswith("return text[0]")
    assert report.repair is None
    assert hint(exercise, 9).given == lesson.hints


def test_a_repair_that_fits_only_the_checked_inputs_is_not_offered():
    first = Random("squares").getstate()  # draws the input that the check itself tries
    exercise = WriteFunction(
        name="squares",
        task="Add the squares of 1 to n.",
        starter="def squares(n): ...",
        oracle=lambda n: sum(k * k for k in range(n + 1)),
        inputs=[0, 1, 2],
        random_input=lambda random: 2 if random.getstate() == first else 5,
        random_count=1,
    )
    # Taking 3 * n - 2 in place of 3 * n - 1 is right up to 2, and no further.
    cell = "def squares(n):\n    return squares(n - 1) + 3 * n - 1 if n else 0"
    report = check(exercise, run_cell(cell)["squares"])
    assert exercise.cases() == [(0,), (1,), (2,)]
    assert "3 * n - 2" not in (report.repair or "")
    fitted = check(replace(exercise, random_input=None), run_cell(cell)["squares"])
    assert "3 * n - 2" in fitted.repair


def opening(report):
    """The player's first step: the line that it marks, if any, in the source that has it."""
    data = json.loads(re.search('application/json">(.*?)</script>', report.exhibit)[1])
    return data["moves"][data["steps"][data["start"]]][1]


def test_the_player_opens_on_the_faulty_line():
    assert opening(report_on("palindrome", SHORT_STEP)) == 4


def test_the_player_opens_in_the_call_that_passes_the_wrong_argument():
    entry = ENTRIES["start + 1 for k + 1"]
    report = entry.report()
    calls = trace(run_cell(entry.cell)["subsets"], *report.failing_input).calls
    assert calls[report.focus].label == "go(0, [])"  # it calls go(1, [2]) for go(2, [2])


def test_the_player_opens_at_the_first_call_that_meets_a_leftover_choice():
    lines = "rows.append(row)", "total += count_queens(n, rows)"
    report = count_queens_with(*lines)
    answer = run_cell(IS_FREE + COUNT_QUEENS.format("\n".join(" " * 12 + line for line in lines)))
    calls = trace(answer["count_queens"], *report.failing_input).calls
    assert report.failing_input == (4,)
    assert calls[report.focus].label == "is_free([1, 3], 4)"
    assert calls[report.focus].parent.label == "count_queens(4, [1])"


def test_the_search_leaves_no_trace(capsys):
    cell = run_cell("""
log, calls = [], 0
class Counter:
    total = 0
def reverse(text, seen=[]):
    global calls
    calls += 1
    Counter.total += 1
    log.append(text)
    seen.append(text)
    print(text)
    return text[0] + reverse(text[1:]) if text else ""
""")
    names, code = set(cell), cell["reverse"].__code__
    assert check("reverse", cell["reverse"]).repair
    assert (cell["log"], cell["calls"], cell["Counter"].total) == ([], 0, 0)
    assert (cell["reverse"].__defaults__, cell["reverse"].__code__) == (([],), code)
    assert set(cell) - {"__warningregistry__"} == names
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("setup", "statement"),
    [
        ("", "open(NAME, 'a').close()"),
        ("from pathlib import Path\nPATH = Path(NAME)", "PATH.touch()"),
        ("import os", "os.getpid()"),
        ("", "import subprocess"),
        ("import io\nwrite = io.StringIO().write", "write(text)"),
        ("def log(): open(NAME, 'a').close()\nTOOLS = [log]", "TOOLS[0]()"),
    ],
)
def test_an_answer_that_touches_files_or_processes_is_not_edited(setup, statement, tmp_path):
    cell = f"NAME = {str(tmp_path / 'log')!r}\n{setup}\ndef reverse(text):\n    {statement}\n"
    report = report_on("reverse", cell + "    return text[0] + reverse(text[1:]) if text else ''")
    assert (report.diagnosis, report.repair) == ("wrong-step", None)


def test_helpers_in_other_cells_are_searched():
    cell = run_cell("def same(a, b):\n    return a != b")
    run_cell(
        SHORT_STEP.replace("text[0] == text[-1]", "same(text[0], text[-1])").replace(
            "[1:]", "[1:-1]"
        ),
        cell,
    )
    assert check("palindrome", cell["palindrome"]).repair == "return a == b"


@pytest.mark.parametrize(
    "imports",
    [
        "from coursework.linked import Node",
        "class Node:\n    def __init__(self, value, left=None, right=None):\n"
        "        self.value, self.left, self.right = value, left, right",
    ],
)
def test_an_answer_that_works_on_objects_in_place_is_repaired(imports):
    def chain(size):
        return linked.Node(size, chain(size - 1), linked.Node(-size)) if size else None

    def mirror(root):
        waiting = [root]
        for node in filter(None, waiting):
            node.left, node.right = node.right, node.left
            waiting += [node.left, node.right]

    exercise = WriteFunction(
        name="mirror",
        task="Mirror the tree where it is.",
        starter="def mirror(root): ...",
        oracle=mirror,
        inputs=[chain(size) for size in range(1, 6)],
        in_place=True,
    )
    cell = """
def mirror(root):
    if root is not None:
        spare = Node(0, root.left, root.right)
        root.left, root.right = spare.right, spare.left
        mirror(root.left)
        mirror(root.left)
"""
    report = check(exercise, run_cell(imports + cell)["mirror"])
    assert report.statement == "mirror(root.left)"
    assert check(
        exercise, run_cell(imports + cell.replace(report.statement, report.repair, 1))["mirror"]
    )


MIRROR = """
def mirror(node):
    if node is not None:
        mirror(node.left)
        mirror(node.right)
        node.right = node.left
        node.left = node.right  # fault
"""
LEAVES = """
def count_leaves(node):
    if node is None:
        return 0
    max(1, count_leaves(node.left) + count_leaves(node.right))  # fault
"""
SPIRAL = """
def spiral(turtle, length):
    if length > 0:
        turtle.forward(length)
        {}  # fault
"""


@pytest.mark.parametrize(
    ("exercise", "cell", "words"),
    [
        ("fix-mirror", MIRROR, "its old value"),
        ("count-leaves", LEAVES, "nothing uses it"),
        ("count-leaves", LEAVES.replace("max", "return max").replace("right", "left"), "variable"),
        ("spiral", SPIRAL.format("spiral(turtle, length - 10)"), "not facing"),
        ("spiral", SPIRAL.format("turtle.right(90); spiral(turtle, length - 10)"), "turns right"),
        ("spiral", SPIRAL.format("turtle.left(60); spiral(turtle, length - 10)"), "angle"),
    ],
)
def test_slips_with_nodes_and_turtles_are_found(exercise, cell, words):
    report = report_on(exercise, cell)
    assert "# fault" in report.statement
    assert words in report.message


def test_a_slip_is_found_in_an_answer_that_also_lacks_a_memo():
    both = "max(values[0] + best_haul(values[1:]), best_haul(values[1:]))"
    report = report_on("best-haul", f"def best_haul(values):\n    return {both} if values else 0")
    assert "values[0] + best_haul(values[2:])" in report.repair


def test_a_later_test_of_a_nodes_value_is_not_called_a_base_case():
    cell = """
from coursework.linked import Link
def without(link, value):
    if link is None:
        return None
    if link.value == value:
        return link.next
    return Link(link.value, without(link.next, value))
"""
    report = report_on(replace(find("without"), pitfalls={}), cell)
    assert (report.diagnosis, report.statement) == ("wrong-step", "return link.next")


def test_the_budget_is_in_steps(monkeypatch):
    monkeypatch.setattr(search, "MAX_STEPS_FOR_SINGLES", 0)
    assert report_on("palindrome", SHORT_STEP).repair is None


def test_the_search_leaves_a_module_as_it_was():
    before = dict(vars(operator))
    ENTRIES["many imports"].report()
    assert vars(operator) == before


def test_the_search_leaves_a_modules_containers_as_they_were():
    cell = """
import string
def reverse(text):
    names = string.__all__
    names.append(text)
    names.pop()
    return reverse(text[1:]) + text[:0] if text else ""
"""
    before = list(string.__all__)
    assert report_on("reverse", cell).repair
    assert string.__all__ == before


def test_a_loop_that_never_moves_on_is_found():
    cell = """
def count_leaves(node):
    children, at, total = [node.left, node.right] if node else [], 0, 0
    while at < len(children):
        total += count_leaves(children[at])
    return max(total, 1) if node else 0
"""
    assert "`at` never moves on" in report_on("count-leaves", cell).message


def test_an_endless_loop_is_called_one_though_a_part_of_it_can_be_mended():
    loop = "while True:\n        try:\n            print(text)\n        except:\n            pass"
    assert report_on("reverse", f"def reverse(text):\n    {loop}").diagnosis == "never-stops"


def test_a_helper_from_another_cell_may_be_the_lessons():
    helper = "def same(a, b):\n    return a != b\n"
    answer = """def palindrome(text):
        return len(text) < 2 or same(text[0], text[-1]) and palindrome(text[1:-1])"""
    apart = check("palindrome", run_cell(answer, run_cell(helper))["palindrome"])
    together = check("palindrome", run_cell(helper + answer)["palindrome"])
    assert "If it is the lesson's code, leave it" in apart.message
    assert "another cell" not in together.message


def test_a_repair_leaves_out_the_changes_that_it_does_not_need():
    answer = """def count_letter(text, letter):
        if not text:
            return 0
        hit = text[0].lower() == letter.lower()
        return int(hit) + count_letter(text[1:], letter)"""
    report = check("count-letter", run_cell(answer)["count_letter"])
    assert report.repair == "hit = text[0] == letter"
    assert "other line" not in report.message
