"""Binary trees: list them, rank them, convert them and draw them."""

from coursework.trees.draw import forest_picture, gallery, parentheses_picture, tree_picture
from coursework.trees.formats import FORMATS, convert, parentheses
from coursework.trees.iterators import BinaryTrees, NestedParentheses
from coursework.trees.operations import (
    conjugate,
    height,
    height_below,
    inorder,
    level_order,
    postorder,
    preorder,
    rotate_left,
    rotate_right,
    transpose,
    visit_inorder,
    visit_postorder,
    visit_preorder,
)
from coursework.trees.order import (
    algorithm_b,
    algorithm_p,
    bits_of_rank,
    catalan,
    random_tree,
    rank_of_bits,
    rank_tree,
    successor,
    unrank_tree,
)
from coursework.trees.tree import Tree
from coursework.trees.views import links_view

__all__ = [
    "FORMATS",
    "BinaryTrees",
    "NestedParentheses",
    "Tree",
    "algorithm_b",
    "algorithm_p",
    "bits_of_rank",
    "catalan",
    "conjugate",
    "convert",
    "forest_picture",
    "gallery",
    "height",
    "height_below",
    "inorder",
    "level_order",
    "links_view",
    "parentheses",
    "parentheses_picture",
    "postorder",
    "preorder",
    "random_tree",
    "rank_of_bits",
    "rank_tree",
    "rotate_left",
    "rotate_right",
    "successor",
    "transpose",
    "tree_picture",
    "unrank_tree",
    "visit_inorder",
    "visit_postorder",
    "visit_preorder",
]
