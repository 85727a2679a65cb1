"""Infix, prefix and postfix expressions: read, written and evaluated through one tree."""

from coursework.expressions.evaluate import value_by_stack, value_of
from coursework.expressions.parser import (
    parse,
    read_factor,
    read_postfix,
    read_prefix,
    read_product,
    read_sum,
)
from coursework.expressions.tree import (
    Expression,
    Negation,
    Operand,
    Operation,
    number,
    write_full_infix,
    write_infix,
    write_postfix,
    write_prefix,
)
from coursework.expressions.views import view

__all__ = [
    "Expression",
    "Negation",
    "Operand",
    "Operation",
    "number",
    "parse",
    "read_factor",
    "read_postfix",
    "read_prefix",
    "read_product",
    "read_sum",
    "value_by_stack",
    "value_of",
    "view",
    "write_full_infix",
    "write_infix",
    "write_postfix",
    "write_prefix",
]
