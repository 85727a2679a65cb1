"""The plain way: try every choice of operators on every tree shape.

A shape has one node for each operator, and its empty slots take the numbers from left to right.
"""

from collections.abc import Callable, Iterator, Sequence

from coursework.expressions import Expression, Operation, number
from coursework.pictures import taught
from coursework.puzzle.arithmetic import APPLY, ZERO, Value
from coursework.puzzle.rules import Rules
from coursework.support import with_progress
from coursework.trees import BinaryTrees, Tree
from coursework.tuples import MixedRadixTuples

Codes = Sequence[int]  # the operator at each node, as its position in SYMBOLS
Solution = tuple[Tree, Codes]

SYMBOLS = "+-*/"


def walk(rules: Rules, target: Value) -> Iterator[Solution]:
    """Each shape, with each choice of operators that makes the target on it."""
    choices = operator_choices(rules)

    def solutions_on(tree: Tree) -> Iterator[Solution]:
        for codes in choices:
            if rules.prune and regroups(tree.right, codes):
                continue
            if value_of(tree.root, tree, codes, iter(rules.numbers)) == target:
                yield tree, codes

    return on_every_shape(solutions_on, rules)


def on_every_shape(
    solutions_on: Callable[[Tree], Iterator[Solution]], rules: Rules
) -> Iterator[Solution]:
    """The solutions on each shape that has a slot for each number."""
    shapes = BinaryTrees(len(rules.numbers) - 1, compile=False)
    by_shape = (list(solutions_on(tree)) for tree in shapes)
    for solutions in with_progress(by_shape, shapes.number(), "Trying trees", lazy=True):
        yield from solutions


def operator_choices(rules: Rules) -> list[Codes]:
    """Every way to give each node an operator. The root's changes fastest."""
    allowed = [SYMBOLS.index(operator) for operator in rules.operators]
    radices = [len(allowed)] * (len(rules.numbers) - 1)
    if 0 in radices:
        return []
    tuples = MixedRadixTuples(radices, compile=False)
    return [[allowed[digit] for digit in digits] for digits in tuples]


def regroups(right: Sequence[int], codes: Codes) -> bool:
    """Whether a node and its right child are both + or -, or both * or /.

    >>> regroups([2, 0], [0, 1]), regroups([2, 0], [0, 2])  # 1 + (2 - 3), and 1 + 2 * 3
    (True, False)
    """
    for node in range(len(right)):
        if right[node] and codes[node] // 2 == codes[right[node] - 1] // 2:
            return True
    return False


@taught()
def value_of(node: int, tree: Tree, codes: Codes, numbers: Iterator[int]) -> Value | None:
    """The value of the subtree at this node, or None if it divides by zero."""
    if node == 0:
        return next(numbers), 1
    left = value_of(tree.left[node - 1], tree, codes, numbers)
    right = value_of(tree.right[node - 1], tree, codes, numbers)
    operator = SYMBOLS[codes[node - 1]]
    if left is None or right is None or (operator == "/" and right == ZERO):
        return None
    return APPLY[operator](left, right)


def expression_of(node: int, tree: Tree, codes: Codes, numbers: Iterator[int]) -> Expression:
    """The subtree at this node, with its operators and numbers filled in."""
    if node == 0:
        return number(next(numbers))
    left = expression_of(tree.left[node - 1], tree, codes, numbers)
    right = expression_of(tree.right[node - 1], tree, codes, numbers)
    return Operation(SYMBOLS[codes[node - 1]], left, right)
