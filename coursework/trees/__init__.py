"""Binary trees: list them, rank them, convert them and draw them."""

from coursework.trees.algorithm_b import successor
from coursework.trees.ballots import catalan
from coursework.trees.binary_trees import BinaryTrees
from coursework.trees.tree import Tree

__all__ = ["BinaryTrees", "Tree", "catalan", "successor"]
