"""The usual slips in a loop over choices are quoted, and their sound look-alikes are not."""

import pytest

from coursework import check
from coursework.exercises import find, run_cell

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
    ("lines", "diagnosis", "opening"),
    [
        (
            ["total += count_queens(n, rows + [row])", "<return total"],
            "wrong-step",
            "`return total` is inside the loop",
        ),
        (
            ["return count_queens(n, rows + [row])"],
            "wrong-step",
            "`return count_queens(n, rows + [row])` leaves the loop at the first choice",
        ),
        (
            ["total = count_queens(n, rows + [row])"],
            "result-dropped",
            "`total = count_queens(n, rows + [row])` replaces `total`",
        ),
        (
            ["rows.append(row)", "total += count_queens(n, rows)", "<rows.pop()"],
            "wrong-step",
            "`rows.pop()` also runs when the `if` above it adds nothing",
        ),
    ],
)
def test_the_statement_at_fault_is_quoted(lines, diagnosis, opening):
    report = count_queens_with(*lines)
    assert report.diagnosis == diagnosis
    assert report.message.startswith(opening)


@pytest.mark.parametrize(
    "lines",
    [
        ["total = total + 2 * count_queens(n, rows + [row])"],
        ["below = count_queens(n, rows + [row])", "total += 2 * below"],
        ["rows.append(row)", "total += 2 * count_queens(n, rows)", "rows.pop()"],
        ["if count_queens(n, rows + [row]):", "    return 2 * count_queens(n, rows + [row])"],
    ],
)
def test_a_sound_loop_is_not_blamed_for_another_mistake(lines):
    report = count_queens_with(*lines)
    assert report.diagnosis == "wrong-step"
    assert "loop" not in report.message
    assert "rows.pop()" not in report.message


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
