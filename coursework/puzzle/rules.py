"""A puzzle's numbers and rules, checked once so that the solvers need not."""

from collections.abc import Iterable
from string import digits
from typing import NamedTuple

from coursework.expressions.arithmetic import TOO_LONG, Number, require_exact
from coursework.expressions.symbols import MAX_DIGITS
from coursework.puzzle.arithmetic import APPLY, Value
from coursework.support import (
    InputError,
    LimitError,
    TextError,
    normalise,
    quoted,
    require_flag,
    require_ints,
    require_text,
)

Numbers = Iterable[int] | str

MOST_NUMBERS = 13
LONGEST_TEXT = 1000


class Rules(NamedTuple):
    """What a solution must use, and what it may."""

    numbers: tuple[int, ...]
    operators: str
    parentheses: bool
    concatenate: bool
    decimal_point: bool
    leading_minus: bool
    prune: bool

    def __repr__(self) -> str:
        # Short, because a trace shows it in every call.
        return f"<Rules for {quoted(list(self.numbers))} with {self.operators}>"


def read_rules(
    numbers: Numbers,
    operators: str,
    parentheses: bool,
    concatenate: bool,
    decimal_point: bool,
    leading_minus: bool,
    prune: bool,
) -> Rules:
    """The rules in their plain form, or an error that says what is wrong with them."""
    rules = Rules(
        _read_numbers(numbers),
        _read_operators(operators),
        require_flag(parentheses, "parentheses"),
        require_flag(concatenate, "concatenate") | require_flag(decimal_point, "decimal_point"),
        bool(decimal_point),
        require_flag(leading_minus, "leading_minus"),
        require_flag(prune, "prune"),
    )
    for number in rules.numbers:
        if rules.concatenate and not 0 <= number <= 9:
            raise InputError(
                f"Only single digits can be joined or given a decimal point, not {quoted(number)}. "
                "Give digits from 0 to 9, or leave concatenate and decimal_point off."
            )
    return rules


def read_target(target: Number) -> Value:
    """The target as a pair. A float is refused, because 0.1 is not exactly a tenth."""
    value = require_exact(target, "target").as_integer_ratio()
    _require_short(value, "target")
    return value


def _read_numbers(numbers: Numbers) -> tuple[int, ...]:
    if isinstance(numbers, str):
        numbers = _read_digits(require_text(numbers, "numbers", limit=LONGEST_TEXT))
    plain = require_ints(numbers, "numbers", limit=MOST_NUMBERS)
    if not plain:
        raise InputError("numbers is empty. Give at least one, as in [1, 2, 3] or '123'.")
    _require_short(plain, "numbers")
    return plain


def _require_short(integers: Iterable[int], name: str) -> None:
    longest = max(integers, key=abs)
    if abs(longest) >= TOO_LONG:
        raise LimitError(
            f"{name} holds {quoted(longest)}, past the limit of {MAX_DIGITS:,} digits. "
            "Give a smaller number."
        )


def _read_digits(text: str) -> list[int]:
    """The digits of "123" or "1, 2, 3". In "12 3" they might mean twelve, so that is refused."""
    plain = normalise(text).replace(",", " ")
    spaced = len(plain.split()) > 1
    advice = "A string holds single digits. Give other numbers as a list, such as [12, -3]."
    for position, character in enumerate(plain):
        if character.isspace():
            continue
        if character not in digits:
            raise TextError(f"{quoted(text[position])} is not a digit. {advice}", text, position)
        if spaced and plain[position + 1 : position + 2].isdigit():
            raise TextError(f"Is this one number, or several? {advice}", text, position)
    return [int(character) for character in plain if character in digits]


def _read_operators(text: str) -> str:
    """The operators in the order + - * /, so that how they were typed changes nothing."""
    plain = normalise(require_text(text, "operators", limit=LONGEST_TEXT)).replace(",", " ")
    for position, character in enumerate(plain):
        if character not in APPLY and not character.isspace():
            message = f"{quoted(text[position])} is not an operator. Choose from + - * /."
            raise TextError(message, text, position)
        if plain.startswith(("**", "//"), position):
            message = f"The puzzle has no {character * 2} operator. Choose from + - * /."
            raise TextError(message, text, position)
    return "".join(operator for operator in APPLY if operator in plain)
