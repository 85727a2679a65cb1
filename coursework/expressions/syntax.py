"""Finding the first mistake in an expression, so that the parsers can assume that there is none."""

from typing import NamedTuple

from coursework.expressions import advice
from coursework.expressions.source import Source
from coursework.expressions.symbols import (
    MAX_DIGITS,
    NOTATIONS,
    PRECEDENCE,
    PUNCTUATION,
    is_operand,
)
from coursework.support import LimitError, TextError, quoted


class Mistake(NamedTuple):
    """What is wrong, and the index of the token at which it shows."""

    message: str
    at: int


def checked_tokens(source: Source) -> list[str]:
    """The tokens of a well-formed expression. Any other text raises an error that points at it."""
    tokens = source.tokens()
    if not tokens:
        raise TextError("The expression is empty. Write at least one name or number.")
    _check_spelling(source, tokens)
    mistake = _FIRST_MISTAKE[source.notation](tokens)
    if mistake is not None:
        hint = _other_notation(source) or advice.about_layout(source, tokens, mistake.at)
        message = f"{mistake.message} {hint}".strip()
        raise TextError(message, source.text, source.position(mistake.at))
    return tokens


def _check_spelling(source: Source, tokens: list[str]) -> None:
    for token in dict.fromkeys(tokens):  # each once, in order
        if token not in PUNCTUATION and not is_operand(token):
            message, offset = advice.about_spelling(token, source)
            raise TextError(message, source.text, source.position(tokens.index(token)) + offset)
        check_digits(token)


def check_digits(symbol: str) -> None:
    """Refuse a number that is past the limit."""
    digits = len(symbol) - symbol.count(".")
    if digits > MAX_DIGITS and not symbol.isidentifier():
        raise LimitError(
            f"The number {quoted(symbol)} has {digits:,} digits, past the limit of {MAX_DIGITS:,}. "
            "Write a name in its place, and give its value to evaluate()."
        )


def _other_notation(source: Source) -> str:
    """A hint, if the text is right and only the notation is wrong."""
    for notation in NOTATIONS:
        tokens = Source(source.text, notation).tokens()
        spelled = all(token in PUNCTUATION or is_operand(token) for token in set(tokens))
        if spelled and _FIRST_MISTAKE[notation](tokens) is None:
            return f"Check the notation: this looks like {notation}, not {source.notation}."
    return ""


def _infix_mistake(tokens: list[str]) -> Mistake | None:
    """Operands and operators take turns, and the brackets pair up."""
    unclosed: list[int] = []
    wants_operand = True
    for at, token in enumerate(tokens):
        if token == ")" and not unclosed:
            return Mistake("This ')' is unmatched: no '(' opens it.", at)
        if wants_operand:
            if token not in PUNCTUATION:
                wants_operand = False
            elif token == "(":
                unclosed.append(at)
            elif token != "-":
                return Mistake(f"An operand is missing before {token!r}.", at)
        elif token in PRECEDENCE:
            wants_operand = True
        elif token == ")":
            unclosed.pop()
        else:
            return Mistake(f"{quoted(token)} is left over: an operator is missing before it.", at)
    return _unfinished_infix(tokens, wants_operand, unclosed)


def _unfinished_infix(
    tokens: list[str], wants_operand: bool, unclosed: list[int]
) -> Mistake | None:
    if wants_operand:
        return Mistake(f"An operand is missing after {tokens[-1]!r}.", len(tokens))
    if unclosed:
        return Mistake("This '(' is unmatched: no ')' closes it.", unclosed[-1])
    return None


def _prefix_mistake(tokens: list[str]) -> Mistake | None:
    """An operand fills one gap; an operator fills one and opens two."""
    gaps = 1
    for at, token in enumerate(tokens):
        if token in ("(", ")"):
            return Mistake("Prefix notation has no brackets.", at)
        if gaps == 0:
            return Mistake(f"{quoted(token)} is left over: the expression ends before it.", at)
        gaps += 1 if token in PRECEDENCE else -1
    if gaps > 0:
        missing = "An operand is" if gaps == 1 else f"{gaps:,} operands are"
        return Mistake(f"{missing} missing: each operator needs two after it.", len(tokens))
    return None


def _postfix_mistake(tokens: list[str]) -> Mistake | None:
    """An operator joins the two latest expressions, and just one must remain."""
    starts: list[int] = []
    for at, token in enumerate(tokens):
        if token in ("(", ")"):
            return Mistake("Postfix notation has no brackets.", at)
        if token not in PRECEDENCE:
            starts.append(at)
        elif len(starts) < 2:
            return Mistake(f"An operand is missing: {token!r} needs two before it.", at)
        else:
            starts.pop()
    if len(starts) > 1:
        message = "The expression that starts here is left over: no operator joins it to the first."
        return Mistake(message, starts[1])
    return None


_FIRST_MISTAKE = {"infix": _infix_mistake, "prefix": _prefix_mistake, "postfix": _postfix_mistake}
