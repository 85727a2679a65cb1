"""The tree as a value, up to its limits."""

import copy
import pickle
import sys
from fractions import Fraction

import pytest
from hypothesis import given

from coursework.expressions import Expression, Negation, Operand, Operation, number, parse
from coursework.support import DivisionByZeroError, InputError, InputTypeError, LimitError
from tests.expressions.examples import trees


def test_a_student_can_recurse_over_it():
    def by_test(node):
        if node.is_leaf:
            return node.symbol if node.value is None else node.value
        return (node.operator, by_test(node.left), by_test(node.right))

    def by_pattern(node):
        match node:
            case Operation(operator, left, right):
                return operator + by_pattern(left) + by_pattern(right)
            case Operand(symbol):
                return symbol

    assert by_test(parse("-a * .5")) == ("*", ("-", 0, "a"), Fraction(1, 2))
    assert by_pattern(parse("-a * 5")) == "*-0a5"
    leaf = parse("a")
    assert (leaf.operator, leaf.left, leaf.right) == (None, None, None)


def test_equality_is_by_shape_and_spelling():
    assert len({parse("a+b"), parse("(a) + b"), parse("ab+", "postfix")}) == 1
    assert len({parse(text) for text in ("a+b+c", "a+(b+c)", "1", "1.0")}) == 4
    assert parse("a") != "a"


@pytest.mark.parametrize("name", ["symbol", "operator", "left", "right", "size", "is_leaf", "new"])
def test_it_cannot_be_changed(name):
    with pytest.raises(AttributeError):
        setattr(parse("a+b"), name, 1)


@given(trees)
def test_pickling_keeps_the_tree_and_its_minus_signs(tree):
    twin = pickle.loads(pickle.dumps(tree))
    assert (twin, str(twin)) == (tree, str(tree))


@pytest.mark.parametrize("value", [0, 12, -3, Fraction(-1, 3)])
def test_a_number_parses_back_anywhere(value):
    tree = Operation("-", number(value), Operation("*", number(2), number(value)))
    assert parse(str(tree)).evaluate() == -value


@pytest.mark.parametrize(
    ("build", "arguments", "error"),
    [
        (Expression, ["1 + 2"], InputTypeError),
        (Operand, ["-3"], InputError),
        (Operand, [3], InputTypeError),
        (Operand, ["1" * 4001], LimitError),
        (Operation, ["%", number(1), number(2)], InputError),
        (Operation, ["+", number(1), 2], InputTypeError),
        (Negation, ["x"], InputTypeError),
        (number, [0.5], InputTypeError),
        (number, [10**4000], LimitError),
        (parse, ["." + "1" * 4001], LimitError),
        (parse, ["a" * 1_000_001], LimitError),
    ],
)
def test_refusals(build, arguments, error):
    with pytest.raises(error):
        build(*arguments)


def test_sharing_cannot_make_a_tree_too_large_to_print():
    tree = number(1)
    with pytest.raises(LimitError, match="nodes"):
        for _ in range(100):
            tree = Operation("+", tree, tree)


DEPTH = 100_000


@pytest.mark.parametrize(
    ("start", "end", "notation", "depth", "value"),
    [
        ("(1+", ")", "infix", DEPTH, DEPTH + 1),  # deep enough to overflow C's stack too
        ("-", "", "infix", 5_000, 1),
        ("-", "1", "prefix", 5_000, -4_999),
        ("1", "+", "postfix", 5_000, 5_001),
    ],
)
def test_a_deep_tree_does_all_that_a_small_one_does(start, end, notation, depth, value):
    limit = sys.getrecursionlimit()
    tree = parse(start * depth + "1" + end * depth, notation)
    twin = pickle.loads(pickle.dumps(tree))
    assert twin == tree == copy.deepcopy(tree)
    assert hash(twin) == hash(tree)
    assert tree.evaluate() == value
    assert tree.prefix().split()[-1] == tree.infix().rstrip(")")[-1] == "1"
    assert len(tree.postfix().split()) == tree.size == 2 * depth + 1
    assert tree.infix(full=True).count("(") == depth
    assert f"{2 * depth + 1:,} nodes" in repr(tree)
    assert sys.getrecursionlimit() == limit


def test_a_million_characters():
    assert parse("(" * 499_999 + "12" + ")" * 499_999) == number(12)


def test_an_error_deep_down_is_short():
    with pytest.raises(DivisionByZeroError) as raised:
        parse("(1+" * DEPTH + "1/0" + ")" * DEPTH).evaluate()
    assert raised.value.position == 3 * DEPTH + 2
    assert len(str(raised.value)) < 250
    assert len(raised.traceback) < 10
