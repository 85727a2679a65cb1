"""Random expressions, and Python's own reading of them to compare with."""

import ast
import operator
from fractions import Fraction

from hypothesis import strategies as st

from coursework.expressions import Negation, Operand, Operation, number

NOTATIONS = ("infix", "prefix", "postfix")
VALUES = {"a": 3, "rate": Fraction(-2, 7), "x1": 0}

leaves = st.sampled_from(["0", "1", "7", "12", "1.0", ".10", "2.5", *VALUES]).map(Operand)


def trees_with(operation):
    return st.recursive(
        leaves, lambda smaller: operation(smaller) | smaller.map(Negation), max_leaves=12
    )


def any_of(operators):
    return lambda smaller: st.builds(Operation, st.sampled_from(operators), smaller, smaller)


trees = trees_with(any_of("+-*/^"))
# Python's powers are exact only for whole exponents, and quick only for small ones.
exponents = st.integers(-2, 3).map(number)
exact_trees = trees_with(
    lambda smaller: any_of("+-*/")(smaller) | st.builds(Operation, st.just("^"), smaller, exponents)
)

OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def python_value(text):
    def value(node):
        if isinstance(node, ast.BinOp):
            return OPERATIONS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.UnaryOp):
            return -value(node.operand)
        return Fraction(VALUES[node.id] if isinstance(node, ast.Name) else str(node.value))

    return value(ast.parse(text.replace("^", "**"), mode="eval").body)
