"""One tree, three notations: they differ only in when the operator is written.

Each function appends to a list. Returning strings would copy the text again at every level,
which takes quadratic time on a deep tree.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from coursework.expressions.symbols import PRECEDENCE, TIGHTEST
from coursework.expressions.views import writing_view
from coursework.pictures import taught

if TYPE_CHECKING:
    from coursework.expressions.tree import Expression


@taught(writing_view)
def write_prefix(node: Expression, written: list[str]) -> None:
    """The operator, then its operands."""
    written.append(node.symbol)
    if not node.is_leaf:
        write_prefix(node.left, written)
        write_prefix(node.right, written)


@taught(writing_view)
def write_postfix(node: Expression, written: list[str]) -> None:
    """The operands, then their operator."""
    if not node.is_leaf:
        write_postfix(node.left, written)
        write_postfix(node.right, written)
    written.append(node.symbol)


@taught(writing_view)
def write_infix(node: Expression, written: list[str], needed: int = 0) -> None:
    """The operator between its operands, in brackets if it binds less tightly than `needed`."""
    if node.is_leaf:
        written.append(node.symbol)
    elif node.is_negation:
        written.append("-")
        write_infix(node.right, written, TIGHTEST)
    else:
        precedence = PRECEDENCE[node.symbol]
        if precedence < needed:
            written.append("(")
        write_infix(node.left, written, precedence)
        written.append(f" {node.symbol} ")
        write_infix(node.right, written, precedence + 1)  # a - (b - c) is not a - b - c
        if precedence < needed:
            written.append(")")


@taught(writing_view)
def write_full_infix(node: Expression, written: list[str]) -> None:
    """The operator between its operands, always in brackets."""
    if node.is_leaf:
        written.append(node.symbol)
        return
    written.append("(")
    if node.is_negation:
        written.append("-")
    else:
        write_full_infix(node.left, written)
        written.append(f" {node.symbol} ")
    write_full_infix(node.right, written)
    written.append(")")
