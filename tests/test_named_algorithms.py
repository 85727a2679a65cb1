"""`??` on a public call that holds no algorithm itself names the function that does."""

import inspect
import re
from pkgutil import resolve_name

import pytest

from coursework.pictures import is_taught

NAME = re.compile(r"`((?:queens|trees|tuples|puzzle|tictactoe)\.[\w.]+)`")
CALLS = """
    queens queens.solve queens.solutions queens.count queens.level_sizes queens.moves
    trees.BinaryTrees trees.NestedParentheses trees.successor
    trees.preorder trees.inorder trees.postorder trees.height
    tuples.MixedRadixTuples tuples.BinaryGrayCode
    puzzle.solutions puzzle.count puzzle.reachable tictactoe.minimax tictactoe.move_values
"""


@pytest.mark.parametrize("call", CALLS.split())
def test_the_docstring_leads_to_a_taught_function(call):
    names = NAME.findall(resolve_name(f"coursework.{call}").__doc__)
    functions = [inspect.unwrap(resolve_name(f"coursework.{name}")) for name in names]
    assert any(is_taught(function.__code__) for function in functions)
    assert not any("._" in name for name in names)
