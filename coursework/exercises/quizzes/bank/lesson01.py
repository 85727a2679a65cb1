"""Thinking recursively."""

from coursework.exercises.bank.lesson01 import hanoi_by_counting
from coursework.exercises.cells import run_cell
from coursework.exercises.quizzes.definition import Quiz
from coursework.tracing import trace

_ODD_SUM = """\
def odd_sum(n):
    if n == 1:
        return 1
    return n + odd_sum(n - 2)
"""


def print_bits(n: int) -> None:
    if n >= 2:
        print_bits(n // 2)
    print(n % 2)


def _misses_the_base_case(n: int) -> bool:
    try:
        run_cell(_ODD_SUM)["odd_sum"](n)
    except RecursionError:
        return True
    return False


def _hanoi_moves(discs: int) -> int:
    return len(hanoi_by_counting(discs, "A", "C", "B"))


QUIZZES = [
    Quiz(
        "work-after-the-call",
        "Which digits does `print_bits(6)` print, in order?",
        options={
            "`0 1 1`": "That is the order in which the calls start, with 6, 3 and 1. But each "
            "prints after its own call has finished.",
            "`1 1 0`": "The calls for 6 and 3 wait while the call for 1 prints. Then 3 has its "
            "turn, and 6 comes last.",
            "`1`": "The base case ends only its own call. The calls that were waiting for it "
            "carry on, and each has a line left to run.",
            "`1 1 1`": "The calls do not share one `n`. When the first call carries on, its `n` "
            "is still 6.",
        },
        key=lambda digits: digits.split() == trace(print_bits, 6).output.split(),
    ),
    Quiz(
        "base-cases",
        "This function has a base case. For which `n` does it never get there?",
        code=_ODD_SUM,
        options={
            1: "`odd_sum(1)` is the base case itself, so it returns at once.",
            3: "`odd_sum(3)` calls `odd_sum(1)`, which is the base case.",
            4: "The calls go 4, 2, 0, -2 and on down, stepping over 1. Having a base case is not "
            "enough: every chain of calls must land on one.",
            7: "The calls go 7, 5, 3, 1. That takes longer, but it lands on the base case.",
        },
        key=_misses_the_base_case,
    ),
    Quiz(
        "trust-the-call",
        "`total([5, 2, 7, 9, 6])` makes one call of its own. What does that call return to it?",
        key=lambda: sum([5, 2, 7, 9, 6][1:]),
        explanation="The call is `total([2, 7, 9, 6])`, and `total` promises the sum of the list "
        "that it is given. You need not follow the calls below it to know that.",
        mistakes={
            29: "That is the final answer, once the 5 has been added. What came back before that?",
            0: "The deepest call returns 0, but only to the call just above it.",
            2: "The call deals with all the rest of the list, not just its next number.",
            23: "The slice `numbers[1:]` leaves out the first number, not the last.",
        },
    ),
    Quiz(
        "hanoi-cost",
        "Five discs take 31 moves. How many do ten discs take?",
        options={
            "62": "Twice the discs would take twice the moves if every disc cost the same. But a "
            "single extra disc means moving the whole smaller tower twice.",
            "124": "Four times the work for twice the input is how two nested loops grow. This "
            "grows faster: six discs already take 63 moves.",
            "1,023": "Each extra disc doubles the moves and adds one: 31, 63, 127, 255, 511, "
            "1,023.",
            "3,628,800": "That is the factorial of 10. Each extra disc only about doubles the "
            "moves.",
        },
        key=lambda moves: moves == f"{_hanoi_moves(10):,}",
    ),
]
