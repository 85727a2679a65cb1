"""Brute force: try every choice of operators on every tree shape.

A shape has one node for each operator, and its empty slots take the numbers from left to right.
`walk` evaluates each trial by recursion, and `postfix` on a stack.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence
from itertools import chain
from typing import cast

from coursework.expressions import Expression, Operation, number
from coursework.pictures import taught
from coursework.puzzle.rules import APPLY, ZERO, Rules, Value
from coursework.support import compiled, with_progress
from coursework.trees import BinaryTrees, Tree, catalan
from coursework.tuples import MixedRadixTuples

Codes = Sequence[int]  # the operator at each node, as its position in SYMBOLS
Solution = tuple[Tree, Codes]

SYMBOLS = "+-*/"
PRIME = 2**31 - 1  # a * d + c * b stays below 2**63
MAX_UNCOMPILED = 600_000  # trials that Python finishes in about the time Numba takes to load


def walk(rules: Rules, target: Value) -> Iterator[Solution]:
    """Yield each tree shape with each choice of operators that makes `target` under `rules`."""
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
    """Yield `solutions_on(tree)` for each tree with a slot for each number in `rules`."""
    shapes = BinaryTrees(len(rules.numbers) - 1, compile=False)
    by_shape = (list(solutions_on(tree)) for tree in shapes)
    for solutions in with_progress(by_shape, shapes.number(), "Trying trees", lazy=True):
        yield from solutions


def operator_choices(rules: Rules) -> list[Codes]:
    """Return every way to give each node an operator from `rules`. The root's changes fastest."""
    allowed = [SYMBOLS.index(operator) for operator in rules.operators]
    radices = [len(allowed)] * (len(rules.numbers) - 1)
    if 0 in radices:
        return []
    tuples = MixedRadixTuples(radices, compile=False)
    return [[allowed[digit] for digit in digits] for digits in tuples]


def regroups(right: Sequence[int], codes: Codes) -> bool:
    """Return whether some node and its `right` child have operator `codes` of one precedence.

    >>> regroups([2, 0], [0, 1]), regroups([2, 0], [0, 2])  # 1 + (2 - 3), and 1 + 2 * 3
    (True, False)
    """
    for node in range(len(right)):
        if right[node] and codes[node] // 2 == codes[right[node] - 1] // 2:
            return True
    return False


@taught()
def value_of(node: int, tree: Tree, codes: Codes, numbers: Iterator[int]) -> Value | None:
    """Return the value of the subtree of `tree` at `node`, or None if it divides by zero."""
    if node == 0:
        return next(numbers), 1
    left = value_of(tree.left[node - 1], tree, codes, numbers)
    right = value_of(tree.right[node - 1], tree, codes, numbers)
    operator = SYMBOLS[codes[node - 1]]
    if left is None or right is None or (operator == "/" and right == ZERO):
        return None
    return APPLY[operator](left, right)


def expression_of(node: int, tree: Tree, codes: Codes, numbers: Iterator[int]) -> Expression:
    """Return the subtree of `tree` at `node`, with the operators `codes` and the `numbers`."""
    if node == 0:
        return number(next(numbers))
    left = expression_of(tree.left[node - 1], tree, codes, numbers)
    right = expression_of(tree.right[node - 1], tree, codes, numbers)
    return Operation(SYMBOLS[codes[node - 1]], left, right)


def postfix(rules: Rules, target: Value) -> Iterator[Solution]:
    """Yield what `walk(rules, target)` does, by running each shape as postfix on a stack.

    Compiled numbers would either round or overflow. So the machine keeps each numerator and
    denominator modulo a prime, where nothing can overflow. Equal fractions stay equal there, so no
    solution is lost. Unequal ones might become equal, so each survivor is then evaluated exactly.
    """
    choices = operator_choices(rules)
    all_codes = _machine_words(chain.from_iterable(choices))
    goal = _machine_words(term % PRIME for term in target)
    stack, found = _machine_words([0, 0] * len(rules.numbers)), _machine_words(range(len(choices)))
    machine = survivors
    if catalan(len(rules.numbers) - 1) * len(choices) > MAX_UNCOMPILED:
        machine = compiled(survivors, regroups, run)

    def solutions_on(tree: Tree) -> Iterator[Solution]:
        program = _machine_words(flatten(tree.root, tree, iter(rules.numbers)))
        right = _machine_words(tree.right)
        count = machine(program, right, all_codes, rules.prune, goal, stack, found)
        for choice in found[:count]:
            if value_of(tree.root, tree, choices[choice], iter(rules.numbers)) == target:
                yield tree, choices[choice]

    return on_every_shape(solutions_on, rules)


def _machine_words(numbers: Iterable[int]) -> MutableSequence[int]:
    """Return `numbers` as an array that both Python and Numba can read, without NumPy."""
    return cast(MutableSequence[int], memoryview(array("q", numbers)))


@taught()
def flatten(node: int, tree: Tree, numbers: Iterator[int]) -> list[int]:
    """Return the subtree at `node` in postfix, with -k for the operator at node k.

    >>> flatten(1, Tree((0, 0), (2, 0)), iter([7, 8, 9]))
    [7, 8, 9, -2, -1]
    """
    if node == 0:
        return [next(numbers) % PRIME]
    left = flatten(tree.left[node - 1], tree, numbers)
    right = flatten(tree.right[node - 1], tree, numbers)
    return [*left, *right, -node]


def survivors(
    program: Sequence[int],
    right: Sequence[int],
    all_codes: Codes,
    prune: bool,
    goal: Sequence[int],
    stack: MutableSequence[int],
    found: MutableSequence[int],
) -> int:
    """Write in `found` each choice of operators for which `program` may make `goal`.

    Return how many there are. `all_codes` holds all the choices, one after another.
    With `prune`, skip those that only regroup, going by the `right` links. `stack` is scratch
    space.
    """
    count, nodes = 0, len(right)
    for choice in range(len(found)):
        codes = all_codes[choice * nodes : (choice + 1) * nodes]
        if prune and regroups(right, codes):
            continue
        top, bottom = run(program, codes, stack)
        if (top * goal[1] - goal[0] * bottom) % PRIME == 0:
            found[count] = choice
            count += 1
    return count


def run(program: Sequence[int], codes: Codes, stack: MutableSequence[int]) -> Value:
    """Return the value of the postfix `program` with the operators `codes`, modulo `PRIME`.

    Each fraction takes two places on `stack`.
    """
    height = 0
    for step in program:
        if step >= 0:
            top, bottom = step, 1
        else:
            height -= 4
            a, b, c, d = stack[height], stack[height + 1], stack[height + 2], stack[height + 3]
            code = codes[-step - 1]
            if code == 0:
                top, bottom = a * d + c * b, b * d
            elif code == 1:
                top, bottom = a * d - c * b, b * d
            elif code == 2:
                top, bottom = a * c, b * d
            else:
                top, bottom = a * d, b * c
        stack[height], stack[height + 1] = top % PRIME, bottom % PRIME
        height += 2
    return stack[0], stack[1]
