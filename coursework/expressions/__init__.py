"""Infix, prefix and postfix expressions: read, written and evaluated through one tree."""

from coursework.expressions.building import Negation, Operand, Operation, number
from coursework.expressions.reading import parse
from coursework.expressions.tree import Expression
from coursework.expressions.views import view

__all__ = ["Expression", "Negation", "Operand", "Operation", "number", "parse", "view"]
