"""From tokens to a tree, in each notation. `errors` has already made sure that they are right."""

from coursework.expressions.errors import checked_tokens
from coursework.expressions.syntax import MAX_CHARACTERS, NOTATIONS, PRECEDENCE, ExpressionText
from coursework.expressions.tree import Expression, Negation, joined, leaf
from coursework.expressions.views import tokens_view, tree_stack_view
from coursework.pictures import taught
from coursework.support import collector_paused, deep_recursion, require_choice, require_text

END = ""  # follows the last infix token, so that it is always safe to look at the next one


def parse(text: str, notation: str = "infix") -> Expression:
    """Return the tree of `text`, whose `notation` is "infix", "prefix" or "postfix".

    The algorithms are `read_prefix`, `read_postfix` and, for infix, the recursive descent of
    `read_sum`, `read_product` and `read_factor`.

    >>> print(parse("– * 3 8 + 6 5", "prefix"))
    3 * 8 - (6 + 5)
    """
    require_text(text, "text", limit=MAX_CHARACTERS)
    notation = require_choice(notation, "notation", NOTATIONS)
    source, tokens = checked_tokens(ExpressionText(text, notation))
    with deep_recursion(3 * len(tokens)), collector_paused():  # a "(" costs three calls
        if notation == "infix":
            tree, _ = read_sum([*tokens, END], 0)
        elif notation == "prefix":
            tree, _ = read_prefix(tokens, 0)
        else:
            tree = read_postfix(tokens)
    tree._source = source
    return tree


@taught(tokens_view)
def read_prefix(tokens: list[str], index: int) -> tuple[Expression, int]:
    """<prefix> = <operand> | <operator> <prefix> <prefix>"""
    token = tokens[index]
    if token not in PRECEDENCE:
        return _operand(token), index + 1
    left, index = read_prefix(tokens, index + 1)
    right, index = read_prefix(tokens, index)
    return joined(token, left, right), index


def _operand(token: str) -> Expression:
    """Return a leaf for the name or number `token`, negated if `token` starts with a minus."""
    return Negation(leaf(token[1:])) if token[0] == "-" else leaf(token)


@taught(tree_stack_view)
def read_postfix(tokens: list[str]) -> Expression:
    """Return the tree of the postfix `tokens`: an operator pops two trees and pushes one."""
    operands: list[Expression] = []
    for index in range(len(tokens)):
        if tokens[index] in PRECEDENCE:
            right = operands.pop()
            left = operands.pop()
            operands.append(joined(tokens[index], left, right))
        else:
            operands.append(_operand(tokens[index]))
    return operands.pop()


# Each rule of infix's grammar is a function, which returns its tree and the next token's index.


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
    """<factor> = - <factor> | <base> | <base> ^ <factor>
    <base> = ( <sum> ) | <operand>
    """
    token = tokens[index]
    if token == "-":
        tree, index = read_factor(tokens, index + 1)
        return Negation(tree), index
    if token == "(":
        tree, index = read_sum(tokens, index + 1)
    else:
        tree = leaf(token)
    if tokens[index + 1] == "^":  # recursion, not a loop, so powers group from the right
        exponent, index = read_factor(tokens, index + 2)
        return joined("^", tree, exponent), index
    return tree, index + 1
