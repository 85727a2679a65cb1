"""From tokens to a tree, in each notation. `syntax` has already made sure that they are right."""

from coursework.expressions.source import Source
from coursework.expressions.symbols import (
    MAX_CHARACTERS,
    NOTATIONS,
    PRECEDENCE,
    PUNCTUATION,
    TIGHTEST,
    is_sign,
)
from coursework.expressions.syntax import checked_tokens
from coursework.expressions.tree import Expression, Negation, Operand, Operation, with_source
from coursework.support import deep_recursion, require_choice, require_text

SIGN = "neg"  # the minus of -x, while it waits for its operand
BINDING = {"(": 0, **PRECEDENCE, SIGN: TIGHTEST}


def parse(text: str, notation: str = "infix") -> Expression:
    """The tree of an expression written in "infix", "prefix" or "postfix" notation.

    >>> print(parse("– * 3 8 + 6 5", "prefix"))
    3 * 8 - (6 + 5)
    """
    require_text(text, "text", limit=MAX_CHARACTERS)
    return read(Source(text, require_choice(notation, "notation", NOTATIONS)))


def read(source: Source) -> Expression:
    """The tree of a text of any length."""
    tokens = checked_tokens(source)
    reader = {"infix": read_infix, "prefix": read_prefix, "postfix": read_postfix}[source.notation]
    with deep_recursion(len(tokens)):
        return with_source(reader(tokens), source)


# TAUGHT tokens_view
def read_prefix(tokens: list[str], at: int = 0) -> Expression:
    """<prefix> = <operand> | <operator> <prefix> <prefix>"""
    token = tokens[at]
    if token not in PRECEDENCE:
        return Operand(token)
    left = read_prefix(tokens, at + 1)
    right = read_prefix(tokens, at + 1 + left.size)
    return Operation(token, left, right)


# TAUGHT stacks_view
def read_postfix(tokens: list[str]) -> Expression:
    """Push each operand. An operator pops two trees, and pushes the one that joins them."""
    operands: list[Expression] = []
    for at in range(len(tokens)):
        if tokens[at] in PRECEDENCE:
            right = operands.pop()
            left = operands.pop()
            operands.append(Operation(tokens[at], left, right))
        else:
            operands.append(Operand(tokens[at]))
    return operands.pop()


# TAUGHT stacks_view
def read_infix(tokens: list[str]) -> Expression:
    """Dijkstra's shunting yard: an operator waits until one that binds no tighter comes along."""
    operands: list[Expression] = []
    waiting: list[str] = []
    for at, token in enumerate(tokens):
        if token not in PUNCTUATION:
            operands.append(Operand(token))
        elif token == "(":
            waiting.append(token)
        elif token == ")":
            while waiting[-1] != "(":
                _join(waiting.pop(), operands)
            waiting.pop()
        elif token == "-" and is_sign(tokens, at):
            waiting.append(SIGN)
        else:
            while waiting and BINDING[waiting[-1]] >= BINDING[token]:
                _join(waiting.pop(), operands)
            waiting.append(token)
    while waiting:
        _join(waiting.pop(), operands)
    return operands.pop()


def _join(operator: str, operands: list[Expression]) -> None:
    """Replace the top of the stack by the operator applied to it."""
    right = operands.pop()
    if operator == SIGN:
        operands.append(Negation(right))
    else:
        operands[-1] = Operation(operator, operands[-1], right)
