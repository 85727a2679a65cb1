from dataclasses import replace

import pytest

from coursework.exercises import WriteFunction, check, run_cell
from tests.exercises.verdicts import judged

GREEDY = "Taking the largest coin first can lose."


def fewest(amount):
    table = [0]
    for total in range(1, amount + 1):
        table.append(1 + min(table[total - coin] for coin in (1, 3, 4) if coin <= total))
    return table[amount]


COINS = WriteFunction(
    name="fewest-coins",
    task="Pay with the fewest coins of 1, 3 and 4.",
    starter="def fewest(amount):\n    ...",
    oracle=fewest,
    inputs=range(12),
    pitfalls={GREEDY: lambda amount: amount // 4 + (0, 1, 2, 1)[amount % 4]},
)
TAKES_LARGEST = """
def fewest(amount):
    if amount == 0:
        return 0
    return 1 + fewest(amount - max(coin for coin in (1, 3, 4) if coin <= amount))
"""


def test_a_pitfall_is_named_in_a_check_and_in_marking():
    for report in check(COINS, run_cell(TAKES_LARGEST)["fewest"]), judged(COINS, TAKES_LARGEST):
        assert (report.diagnosis, report.message) == ("wrong-strategy", GREEDY)
        assert report.failing_input == (6,)
        assert report.right == (0, 1, 2, 3, 4, 5, 7, 8, 9, 11)


def test_a_pitfall_is_not_named_unless_every_result_matches():
    cell = TAKES_LARGEST.replace("if amount == 0", "if amount in (0, 11)")
    assert judged(COINS, cell).diagnosis != "wrong-strategy"


def test_a_loop_passes_only_where_the_exercise_allows_one():
    refused, passed = check(COINS, fewest), check(replace(COINS, recursive=False), fewest)
    assert (refused.diagnosis, refused.keeps_rules) == ("not-recursive", False)
    assert (passed.message, passed.keeps_rules) == ("Right on all 12 inputs.", True)


def test_pitfalls_must_be_functions():
    with pytest.raises(TypeError, match="pitfalls must be a dict"):
        replace(COINS, pitfalls={GREEDY: 3})
