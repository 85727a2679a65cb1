"""Thinking recursively."""

from coursework.exercises.quizzes.definition import Quiz


def odd_sum(n: int) -> int:
    if n == 1:
        return 1
    return n + odd_sum(n - 2)


def _misses_the_base_case(n: int) -> bool:
    try:
        odd_sum(n)
    except RecursionError:
        return True
    return False


QUIZZES = [
    Quiz(
        "base-cases",
        "This function has a base case. For which `n` does it never get there?",
        code=odd_sum,
        options={
            1: "`odd_sum(1)` is the base case itself, so it returns at once.",
            3: "`odd_sum(3)` calls `odd_sum(1)`, which is the base case.",
            4: "The calls go 4, 2, 0, -2 and on down, stepping over 1. Having a base case is not "
            "enough: every chain of calls must land on one.",
            7: "The calls go 7, 5, 3, 1. That takes longer, but it lands on the base case.",
        },
        key=_misses_the_base_case,
    ),
]
