"""Binary trees: list them, rank them, convert them and draw them."""

from coursework.trees.algorithm_b import successor
from coursework.trees.ballots import catalan
from coursework.trees.binary_trees import BinaryTrees
from coursework.trees.drawing import forest_picture, gallery, parentheses_picture, tree_picture
from coursework.trees.formats import FORMATS, convert, parentheses
from coursework.trees.nested_parentheses import NestedParentheses
from coursework.trees.reshaping import conjugate, rotate_left, rotate_right, transpose
from coursework.trees.sampling import random_tree
from coursework.trees.tree import Tree
from coursework.trees.views import links_view
from coursework.trees.walks import height, inorder, level_order, postorder, preorder

__all__ = [
    "FORMATS",
    "BinaryTrees",
    "NestedParentheses",
    "Tree",
    "catalan",
    "conjugate",
    "convert",
    "forest_picture",
    "gallery",
    "height",
    "inorder",
    "level_order",
    "links_view",
    "parentheses",
    "parentheses_picture",
    "postorder",
    "preorder",
    "random_tree",
    "rotate_left",
    "rotate_right",
    "successor",
    "transpose",
    "tree_picture",
]
