"""Puzzles that the tests of every solver draw on."""

from fractions import Fraction

from hypothesis import strategies as st

OPERATORS = st.just("+-*/") | st.sets(st.sampled_from("+-*/")).map(sorted).map("".join)

SMALL = st.sampled_from([0, 0, 1, 1, 2, 3, -1, -2, 6])

# Around the places where floats stop being exact, where they overflow, and the machine's prime.
HUGE = st.sampled_from(
    [0, 1, -1, 2**26 + 1, 2**31 - 1, 2**31, 2**53, 2**53 + 1, -(2**63), 2**64, 10**200, 10**400]
)

FLAGS = {"parentheses": st.booleans(), "leading_minus": st.booleans(), "prune": st.booleans()}

RULES = st.fixed_dictionaries({"operators": OPERATORS, **FLAGS})

SEVEN = [
    "((1 + (2 + 3) * 4 * 5) + 6) - 7",
    "((1 - 2) + 3) + (4 * 5 - 6) * 7",
    "(1 - 2 * 3) + ((4 + 5) + 6) * 7",
    "1 * 2 * ((3 + (4 + 5) * 6) - 7)",
    "(1 + 2 * 3 * 4) * ((5 + 6) - 7)",
    "(1 - 2 * 3) * 4 * 5 * (6 - 7)",
    "(1 - 2 * 3) * 4 * 5 / (6 - 7)",
]


def targets_for(every, data):
    values = sorted({value for _, value in every} | {Fraction(1, 7)})
    return [0, data.draw(st.sampled_from(values)), data.draw(st.sampled_from(values))]
