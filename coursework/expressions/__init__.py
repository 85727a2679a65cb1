"""Infix, prefix and postfix expressions, through one tree."""

from coursework.expressions.tree import Expression, Negation, Operand, Operation, number

__all__ = ["Expression", "Negation", "Operand", "Operation", "number"]
