"""All binary trees."""

from coursework import trees
from coursework.exercises.quizzes.definition import Quiz

_ARRAYS = ((2, 3, 0, 0), (0, 4, 0, 0))
_FLAT_FOREST = "()()()"
_THREE_NODES = {
    "A chain of left links": ((2, 3, 0), (0, 0, 0)),
    "A root with two children": ((2, 0, 0), (3, 0, 0)),
    "A chain of right links": ((0, 0, 0), (2, 3, 0)),
}
_BEFORE_THE_STEP = "()()(())"


def _has_two_children(node: int) -> bool:
    return all(links[node - 1] for links in _ARRAYS)


def _is_the_flat_forest(description: str) -> bool:
    return trees.parentheses(_THREE_NODES[description]) == _FLAT_FOREST


def _comes_next(nesting: str) -> bool:
    before = trees.convert(_BEFORE_THE_STEP, "A", "LR")
    return trees.successor(before) == trees.convert(nesting, "A", "LR")


QUIZZES = [
    Quiz(
        "five-numbers",
        "One, two, three and four numbers can be bracketed in 1, 1, 2 and 5 ways. In how many ways "
        "can five numbers be bracketed? Take the cuts one at a time.",
        key=lambda: trees.catalan(4),
        explanation="The four cuts give 1 × 5, 1 × 2, 2 × 1 and 5 × 1 ways.",
        mistakes={
            18: "That adds the two sides of each cut. Any left answer goes with any right one, so "
            "multiply them.",
            24: "That counts the orders in which to do four subtractions. Two orders can give the "
            "same brackets, as they do in `(8-4)-(2-1)`.",
            10: "That covers the two cuts at the ends. There are two more in the middle.",
        },
    ),
    Quiz(
        "read-the-arrays",
        "Sketch the tree with `L = 2 3 0 0` and `R = 0 4 0 0`. Which node has two children?",
        options={
            1: "The first entries are 2 and 0, so node 1 has only a left child.",
            2: "The second entries are 3 and 4: its left child and its right child.",
            3: "The third entries are both 0, so node 3 has no children.",
            4: "The 4 in `R` says that node 4 is a child. Its own entries, the last, are both 0.",
        },
        key=_has_two_children,
    ),
    Quiz(
        "flat-forest",
        f"Which binary tree do the parentheses `{_FLAT_FOREST}` stand for?",
        options={
            "A chain of left links": "A left link goes to a child in the forest, so that chain is "
            "`((()))`.",
            "A root with two children": "Its left child goes inside its pair and its right child "
            "after it, which gives `(())()`.",
            "A chain of right links": "No pair has anything inside it, so there are no left links. "
            "Each node's right link goes to its next sibling.",
        },
        key=_is_the_flat_forest,
    ),
    Quiz(
        "next-tree",
        f"Follow the three steps by hand. Which forest comes after `{_BEFORE_THE_STEP}`?",
        options={
            "`((()()))`": "Node 3 gives up node 4, which becomes its sibling. Then node 2 goes "
            "inside node 1, and both of those siblings inside node 2.",
            "`()()()()`": "That is right after step 2. Step 3 then nests nodes 1 to 3 again.",
            "`((()))()`": "Node 4 becomes the sibling of node 3, so it goes wherever node 3 goes.",
            "`()(()())`": "The chain that step 3 makes starts at node 1.",
        },
        key=_comes_next,
        picture=lambda: trees.forest_picture(trees.convert(_BEFORE_THE_STEP, "A", "LR")),
    ),
]
