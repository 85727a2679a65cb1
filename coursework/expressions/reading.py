"""From tokens to a tree, in each notation. `syntax` has already made sure that they are right."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from coursework.expressions.building import Negation, joined, leaf, with_source
from coursework.expressions.source import Source
from coursework.expressions.symbols import MAX_CHARACTERS, NOTATIONS, PRECEDENCE
from coursework.expressions.syntax import checked_tokens
from coursework.expressions.tree import Expression
from coursework.expressions.views import tokens_view, tree_stack_view
from coursework.pictures import taught
from coursework.support import deep_recursion, require_choice, require_text

END = ""  # follows the last infix token, so that it is always safe to look at the next one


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
    with deep_recursion(3 * len(tokens)), _collector_paused():  # a "(" costs three calls
        return with_source(reader(tokens), source)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A tree has no cycles, yet Python would spend a quarter of the time looking for them."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@taught(tokens_view)
def read_prefix(tokens: list[str], index: int = 0) -> Expression:
    """<prefix> = <operand> | <operator> <prefix> <prefix>"""
    token = tokens[index]
    if token not in PRECEDENCE:
        return leaf(token)
    left = read_prefix(tokens, index + 1)
    right = read_prefix(tokens, index + 1 + left.size)
    return joined(token, left, right)


@taught(tree_stack_view)
def read_postfix(tokens: list[str]) -> Expression:
    """Push each operand. An operator pops two trees, and pushes the one that joins them."""
    operands: list[Expression] = []
    for index in range(len(tokens)):
        if tokens[index] in PRECEDENCE:
            right = operands.pop()
            left = operands.pop()
            operands.append(joined(tokens[index], left, right))
        else:
            operands.append(leaf(tokens[index]))
    return operands.pop()


def read_infix(tokens: list[str]) -> Expression:
    """Each rule of the grammar is a function, which returns its tree and the next token's index."""
    tree, _ = read_sum([*tokens, END], 0)
    return tree


@taught(tokens_view)
def read_sum(tokens: list[str], index: int) -> tuple[Expression, int]:
    """<sum> = <product> | <sum> + <product> | <sum> - <product>"""
    tree, index = read_product(tokens, index)
    while (operator := tokens[index]) in {"+", "-"}:
        right, index = read_product(tokens, index + 1)
        tree = joined(operator, tree, right)
    return tree, index


@taught(tokens_view)
def read_product(tokens: list[str], index: int) -> tuple[Expression, int]:
    """<product> = <factor> | <product> * <factor> | <product> / <factor>"""
    tree, index = read_factor(tokens, index)
    while (operator := tokens[index]) in {"*", "/"}:
        right, index = read_factor(tokens, index + 1)
        tree = joined(operator, tree, right)
    return tree, index


@taught(tokens_view)
def read_factor(tokens: list[str], index: int) -> tuple[Expression, int]:
    """<factor> = ( <sum> ) | - <factor> | <operand>"""
    token = tokens[index]
    if token == "(":
        tree, index = read_sum(tokens, index + 1)
        return tree, index + 1
    if token == "-":
        tree, index = read_factor(tokens, index + 1)
        return Negation(tree), index
    return leaf(token), index + 1
