"""Finding the first mistake in an expression, so that the parsers can assume that there is none."""

import re
import unicodedata

from coursework.expressions.syntax import (
    MAX_DIGITS,
    NOTATIONS,
    PRECEDENCE,
    PUNCTUATION,
    ExpressionText,
    is_operand,
)
from coursework.support import LimitError, TextError, normalise, quoted

Mistake = tuple[str, int]  # what is wrong, and the index of the token at which it shows

# What to write instead. The first pattern that matches at the mistake gives the advice.
_ADVICE = {
    r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻↑√]|\d*[ⁿˆ]|(?<=\*)\*|(?<=\* )\*": "Write a power with ^ or **, as in x ^ 2.",
    r"[\[\]{}]": "Group with round brackets: ( and ).",
    r"[=≠<>≤≥]": "Give only one side: an expression has no = and makes no comparison.",
    r",": "Write a decimal with a point (1.5), a large number without commas (1000), "
    "and only spaces between operands.",
    r"[0-9.]+[eE](?![^\W\d])": "Write numbers out in full (1000 for 1e3), and * to multiply.",
    r"[0-9.]+[^\W\d]": "Write * to multiply, as in 2 * x. A name cannot start with a digit.",
    r"\w*(?:\.\d*\.|\.(?!\d))": "A point belongs inside a number, once, with a digit after it.",
    r"(?<=\d )\d{3}\b": "Write a large number without spaces: 1000.",
    r"[^\w\s()*/^+.-]": "Use names, the digits 0 to 9 and the operators + - * / ^.",
}
_SPACING = (
    "With spaces, characters that touch are one operand; without, each character is one token."
)


def checked_tokens(source: ExpressionText) -> tuple[ExpressionText, list[str]]:
    """Return the one well-formed reading of `source` and its tokens, or raise at the mistake."""
    tokens = source.tokens()
    if not tokens:
        raise TextError("The expression is empty. Write at least one name or number.")
    if (mistake := _first_mistake(tokens, source.notation)) is None:
        return source, tokens
    readings = _well_formed_readings(source)
    if len(readings) == 1:
        (reading,) = readings.values()
        return reading, reading.tokens()
    if readings:
        raise TextError(
            f"This can be read as {' or as '.join(map(quoted, readings))}. Put a space between "
            "operands, write ^ for a power, and write a negative number as a subtraction from 0.",
            source.text,
        )
    # Explain the reading that comes nearest to having one more operand than operators.
    source = min([source, *source.readings()], key=lambda way: abs(_surplus(way.tokens())))
    message, at = _first_mistake(tokens := source.tokens(), source.notation) or mistake
    position = source.position(at)
    if at < len(tokens) and (stray := _stray_character(tokens[at])):
        position += tokens[at].index(stray)
        name = "" if stray.isascii() else f" ({unicodedata.name(stray, 'unnamed').lower()})"
        message = f"{stray!r}{name} is not allowed here."
    raise TextError(f"{message} {_advice(source, position)}".strip(), source.text, position)


def check_digits(symbol: str) -> None:
    """Refuse `symbol` if it is a number with too many digits."""
    digits = len(symbol) - symbol.count(".")
    if digits > MAX_DIGITS and not symbol.isidentifier():
        raise LimitError(
            f"The number {quoted(symbol)} has {digits:,} digits, past the limit of {MAX_DIGITS:,}. "
            "Write a name in its place, and give its value to evaluate()."
        )


def _well_formed_readings(source: ExpressionText) -> dict[str, ExpressionText]:
    """Return the readings of `source` that have no mistake, by their tokens spaced out."""
    cuts = ((reading, reading.tokens()) for reading in source.readings())
    return {" ".join(cut): way for way, cut in cuts if not _first_mistake(cut, source.notation)}


def _surplus(tokens: list[str]) -> int:
    """Return how many more operands `tokens` has than its operators need."""
    return sum(-1 if token in PRECEDENCE else token not in PUNCTUATION for token in tokens) - 1


def _stray_character(token: str) -> str | None:
    """Return the first character of `token` that no name, number or operator has, or None."""
    return next((c for c in token if c not in "+-*/^()." and not f"a{c}".isidentifier()), None)


def _advice(source: ExpressionText, position: int) -> str:
    """Return what to write instead of the mistake at `position` in `source`, or ""."""
    plain = normalise(source.text)
    for notation in NOTATIONS:
        if not _first_mistake(ExpressionText(source.text, notation).tokens(), notation):
            return f"Check the notation: this looks like {notation}, not {source.notation}."
    for pattern, advice in _ADVICE.items():
        if re.compile(pattern).match(plain, position):
            return advice
    return _SPACING if source.notation != "infix" and re.search(r"\d[\d.]", plain) else ""


def _first_mistake(tokens: list[str], notation: str) -> Mistake | None:
    """Return a message and the index of the first misspelled or misplaced of `tokens` in
    `notation`, or None.
    """
    for token in dict.fromkeys(tokens):  # each once, in order
        if token not in PUNCTUATION and not is_operand(token.removeprefix("-")):
            return f"{quoted(token)} is neither a name nor a number.", tokens.index(token)
        check_digits(token.removeprefix("-"))
    if notation == "infix":
        return _infix_mistake(tokens)
    if brackets := [tokens.index(bracket) for bracket in "()" if bracket in tokens]:
        return f"{notation.title()} notation has no brackets. Leave them out.", min(brackets)
    return _prefix_mistake(tokens) if notation == "prefix" else _postfix_mistake(tokens)


def _infix_mistake(tokens: list[str]) -> Mistake | None:
    """Return where in `tokens` operands and operators fail to alternate, or brackets to pair."""
    unclosed: list[int] = []
    wants_operand = True
    for at, token in enumerate(tokens):
        if token == ")" and not unclosed:
            return "This ')' is unmatched: no '(' opens it.", at
        if wants_operand:
            if token not in PUNCTUATION:
                wants_operand = False
            elif token == "(":
                unclosed.append(at)
            elif token != "-":
                return f"An operand is missing before {token!r}.", at
        elif token in PRECEDENCE:
            wants_operand = True
        elif token == ")":
            unclosed.pop()
        else:
            return f"An operator is missing before {quoted(token)}. To multiply, write *.", at
    if wants_operand:
        return f"An operand is missing after {tokens[-1]!r}.", len(tokens)
    return ("This '(' is unmatched: no ')' closes it.", unclosed[-1]) if unclosed else None


def _prefix_mistake(tokens: list[str]) -> Mistake | None:
    """Return where the prefix `tokens` have an operand too many or too few, or None."""
    gaps = 1  # an operand fills one gap; an operator fills one and opens two
    for at, token in enumerate(tokens):
        if gaps == 0:
            return f"{quoted(token)} is left over: the expression ends before it.", at
        gaps += 1 if token in PRECEDENCE else -1
    missing = "An operand is" if gaps == 1 else f"{gaps:,} operands are"
    return (f"{missing} missing: each operator needs two after it.", len(tokens)) if gaps else None


def _postfix_mistake(tokens: list[str]) -> Mistake | None:
    """Return where the postfix `tokens` have an operand too many or too few, or None."""
    starts: list[int] = []  # of the expressions that no operator has joined yet
    for at, token in enumerate(tokens):
        if token not in PRECEDENCE:
            starts.append(at)
        elif len(starts) < 2:
            return f"An operand is missing: {token!r} needs two before it.", at
        else:
            starts.pop()
    message = "The expression that starts here is left over: no operator joins it to the first."
    return (message, starts[1]) if len(starts) > 1 else None
