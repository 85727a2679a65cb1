"""The exact value of a tree: by recursion, or with a stack."""

from collections.abc import Mapping
from contextvars import ContextVar

from coursework.expressions.arithmetic import (
    Number,
    calculate,
    displayable,
    literal,
    require_exact,
    require_short,
)
from coursework.expressions.syntax import ExpressionNode
from coursework.expressions.views import value_stack_view, view
from coursework.pictures import taught
from coursework.support import (
    DivisionByZeroError,
    InputError,
    InputTypeError,
    TextError,
    plain_characters,
    quoted,
    with_progress,
)

Values = Mapping[str, Number]

# A larger tree may take seconds, and only a loop can show its progress.
MAX_NODES_BY_RECURSION = 200

# Without a power, a result is no longer than its text and values. With one, a short text can
# multiply huge numbers for hours, so every step is held to a limit.
_is_limited = ContextVar("is_limited", default=False)
_ZERO = {
    "/": "the divisor that starts here is 0",
    "^": "this exponent is negative, and its base is 0",
}


@taught(view("node"))
def value_of(node: ExpressionNode, values: Values) -> Number:
    """Return the value of the tree `node`, by recursion. `values` gives each name's value."""
    if node.is_leaf:
        return _leaf_value(node, values)
    left = value_of(node.left, values)
    right = value_of(node.right, values)
    return _applied(node, left, right)


@taught(value_stack_view)
def value_by_stack(tree: ExpressionNode, values: Values) -> Number:
    """Return the value of `tree` in postfix order: an operator pops two values and pushes one."""
    operands: list[Number] = []
    for node in with_progress(tree.nodes(), tree.size, "Evaluating"):
        if node.is_leaf:
            operands.append(_leaf_value(node, values))
        else:
            right = operands.pop()
            left = operands.pop()
            operands.append(_applied(node, left, right))
    return operands.pop()


def _leaf_value(leaf: ExpressionNode, values: Values) -> Number:
    """Return the number that `leaf` spells or, if it is a name, its entry in `values`."""
    return values[leaf.symbol] if leaf.symbol in values else literal(leaf.symbol)


class _NoValueError(InputError):
    """An operation has no value. `evaluate` catches this, and adds the place in the text."""

    def __init__(self, message: str, operation: ExpressionNode) -> None:
        super().__init__(message)
        self.operation = operation


def _applied(node: ExpressionNode, left: Number, right: Number) -> Number:
    """Return the operator of `node` applied to `left` and `right`. Raise if there is no result."""
    try:
        result = calculate(node.symbol, left, right)
    except ZeroDivisionError as cause:
        raise _NoValueError(f"Division by zero: {_ZERO[node.symbol]}.", node) from cause
    except TextError as cause:
        raise _NoValueError(cause.message, node) from cause
    return require_short(result) if _is_limited.get() else result


def evaluate(tree: ExpressionNode, values: Values | None, *, by_stack: bool) -> Number:
    """Return the value of `tree` for `values`, or raise an error that points into its text.

    A stack takes the place of recursion if `by_stack`, or if the tree is large.
    """
    bound = _bound(tree, {} if values is None else values)
    method = value_by_stack if by_stack or tree.size > MAX_NODES_BY_RECURSION else value_of
    limited = _is_limited.set(any(node.symbol == "^" for node in tree.nodes()))
    try:
        return displayable(method(tree, bound))
    except _NoValueError as error:
        source, operation = tree.source, error.operation
        position = source.right_position(operation.symbol, _operands_before_right(tree, operation))
        kind = DivisionByZeroError if isinstance(error.__cause__, ZeroDivisionError) else TextError
        raise kind(str(error), source.text, position) from None
    finally:
        _is_limited.reset(limited)


def _operands_before_right(tree: ExpressionNode, operation: ExpressionNode) -> int:
    """Return how many operands of `tree` are written before the right operand of `operation`."""
    count = 0
    unvisited = [tree]
    while (node := unvisited.pop()) is not operation:
        if node.is_leaf:
            count += 1
        else:
            unvisited += [node.right] if node.is_negation else [node.right, node.left]
    # Each negation holds a 0 that the text does not show.
    return count + sum(node.is_leaf - node.is_negation for node in operation.left.nodes())


def _bound(tree: ExpressionNode, values: Values) -> Values:
    """Return the exact value of each name in `tree`, looked up in `values`."""
    if not isinstance(values, Mapping):
        raise InputTypeError(
            f"values must be a dictionary such as {{'x': 3}}, not {quoted(values)} "
            f"({type(values).__name__})."
        )
    given = {plain_characters(key): key for key in values if isinstance(key, str)}  # 𝑥 is x
    bound = {}
    for name in tree.names():
        try:
            bound[name] = require_exact(
                values[given.get(name, name)], f"The value of {quoted(name)}"
            )
        except KeyError:
            others = f" There are values only for {quoted(list(given))}." if given else ""
            advice = f"Give it one, as in evaluate({{{quoted(name)}: 1}}).{others}"
            position = tree.source.position(tree.source.tokens().index(name))
            message = f"The name {quoted(name)} has no value. {advice}"
            raise TextError(message, tree.source.text, position) from None
    return bound
