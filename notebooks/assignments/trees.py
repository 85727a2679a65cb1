"""The questions of the trees assignment. Each oracle works by loops, so none would pass."""

from itertools import permutations, product
from string import ascii_lowercase

from coursework.classroom import Question
from coursework.exercises import FixBug, WriteFunction

LEAF = (None, None)
TWO_LEVELS = [None, *product([None, LEAF], repeat=2)]
SMALL = sorted([None, *product(TWO_LEVELS, repeat=2)], key=lambda shape: len(str(shape)))
SMALL_INPUTS = [(shape,) for shape in SMALL]


def random_shape(random):
    parts = [None] * random.randint(8, 13)
    while len(parts) > 1:
        at = random.randrange(len(parts) - 1)
        parts[at : at + 2] = [(parts[at], parts[at + 1])]
    return parts[0]


def random_input(random):
    return (random_shape(random),)


def nodes_of(shape):
    """Every node, in preorder, under the path to it: a string of 0 for left and 1 for right."""
    nodes, waiting = {}, [("", shape)]
    while waiting:
        path, node = waiting.pop()
        if node is not None:
            nodes[path] = node
            waiting += [(path + "1", node[1]), (path + "0", node[0])]
    return nodes


def is_shape(shape):
    return all(len(node) == 2 for node in nodes_of(shape).values())


def height(shape):
    return max((len(path) + 1 for path in nodes_of(shape)), default=0)


def highest_only_children(shape):
    parents = [path for path, node in nodes_of(shape).items() if node.count(None) == 1]
    return sum(sum(map(path.startswith, parents)) == 1 for path in parents)


ONLY_CHILDREN = WriteFunction(
    name="only-children",
    task="""Write `only_children(shape)`, which counts the nodes that have a parent but no sibling.
        `only_children((None, (None, None)))` is `1`.""",
    starter="def only_children(shape):\n    ...",
    oracle=lambda shape: sum(node.count(None) == 1 for node in nodes_of(shape).values()),
    inputs=SMALL_INPUTS,
    random_input=random_input,
    random_count=5,
    precondition=is_shape,
    pitfalls={
        "It stops at an only child, but there may be more below it.": highest_only_children,
    },
    hints=(
        "A node cannot see its sibling, but its parent can see both.",
        "Count the nodes with exactly one empty side.",
    ),
)


def is_level(shape):
    return all(abs(height(left) - height(right)) <= 1 for left, right in nodes_of(shape).values())


def random_bushy(random):
    return (tuple(random.choices([*SMALL[5:], (SMALL[5], SMALL[5])], k=2)),)


FIX_LEVEL = FixBug(
    name="fix-level",
    task="""A shape is *level* when, at every node, the heights of the two subtrees differ by at
        most 1. `is_level(shape)` should say whether it is. There are two bugs: find and fix
        both.""",
    starter="""
        def is_level(shape):
            def height(part):
                if part is None:
                    return 0
                return 1 + max(height(part[0]), height(part[1]))

            if shape is None:
                return True
            left, right = shape
            if height(left) - height(right) > 1:
                return False
            return is_level(left) or is_level(right)
    """,
    oracle=is_level,
    inputs=[
        *SMALL_INPUTS,
        (((LEAF, LEAF), ((LEAF, None), None)),),
        ((((LEAF, None), LEAF), (LEAF, None)),),
    ],
    random_input=random_bushy,
    random_count=8,
    precondition=is_shape,
    pitfalls={
        "It accepts a shape whose root is level, even if a node further down is not.": (
            lambda shape: shape is None or abs(height(shape[0]) - height(shape[1])) <= 1
        ),
    },
    hints=(
        "Try a shape that leans to the right.",
        "How many of the two subtrees have to be level?",
    ),
)


def mobile_weight(constants):
    leaf, a, b = constants

    def weight(shape):
        return sum(
            a ** path.count("0") * b ** path.count("1") * (leaf if node == LEAF else 1)
            for path, node in nodes_of(shape).items()
        )

    return WriteFunction(
        name="mobile-weight",
        task=f"""The empty shape weighs 0, and **a leaf weighs {leaf}**. Any other node weighs 1,
            plus **{a} times** the weight of its left subtree, plus **{b} times** that of its right
            subtree. Write `mobile_weight(shape)`. `mobile_weight(((None, None), None))` is
            `{weight((LEAF, None))}`.""",
        starter="def mobile_weight(shape):\n    ...",
        oracle=weight,
        inputs=SMALL_INPUTS[:12],
        random_input=random_input,
        random_count=3,
        precondition=is_shape,
        hints=("The task has three cases, and two of them need no recursive call.",),
    )


def longest_path(shape):
    nodes = nodes_of(shape).values()
    return max((height(left) + 1 + height(right) for left, right in nodes), default=0)


LONGEST_PATH = WriteFunction(
    name="longest-path",
    task="""A path goes from node to node along the edges, up or down, and visits no node twice.
        Write `longest_path(shape)`, the number of nodes on the longest path. It need not pass
        through the root. `longest_path(((None, None), (None, None)))` is `3`.""",
    starter="def longest_path(shape):\n    ...",
    oracle=longest_path,
    inputs=[
        *SMALL_INPUTS,
        ((None, ((LEAF, None), (None, LEAF))),),
        (((None, (LEAF, LEAF)), None),),
        ((((None, LEAF), (LEAF, None)), None),),
    ],
    random_input=random_input,
    random_count=5,
    precondition=is_shape,
    pitfalls={
        "It tries only paths through the root, but the longest may lie in one subtree.": (
            lambda shape: 0 if shape is None else 1 + sum(map(height, shape))
        ),
    },
    hints=(
        "The longest path lies in the left subtree, lies in the right one, or passes the root.",
        "Through the root, its length comes from the heights of the two subtrees.",
    ),
)


def built(nodes):
    """The shape that has a node at the end of each path."""
    shapes = {}
    for path in sorted(nodes, key=len, reverse=True):
        shapes[path] = (shapes.get(path + "0"), shapes.get(path + "1"))
    return shapes.get("")


def read_code(letters):
    sides = dict(zip(letters, ["", "0", "1", "10"], strict=True))

    def code_of(shape):
        nodes = nodes_of(shape).values()
        return "".join(letters[bool(left) + 2 * bool(right)] for left, right in nodes)

    def shape_of(code):
        paths, waiting = [], [""]
        for letter in code:
            paths.append(waiting.pop())
            waiting += [paths[-1] + side for side in sides[letter]]
        return built(paths)

    leaf, left, right, both = letters
    return WriteFunction(
        name="read-code",
        task=f"""A shape's code has one letter for each node, in preorder: **`{leaf}`** for a leaf,
            **`{left}`** for a node with only a left child, **`{right}`** for one with only a right
            child, and **`{both}`** for one with both. Write `read_code(code)`, which returns the
            shape that has this code. `read_code("")` is `None`, and `read_code("{right + leaf}")`
            is `(None, (None, None))`.""",
        starter="def read_code(code):\n    ...",
        oracle=shape_of,
        inputs=map(code_of, SMALL[:16]),
        random_input=lambda random: code_of(random_shape(random)),
        random_count=3,
        precondition=lambda code: code_of(shape_of(code)) == code,
        hints=(
            "A code is a prefix expression, in which a letter takes no, one or two operands.",
            "Let a helper return the shape that starts at a position, and where it ends.",
        ),
    )


def rebuild(preorder, inorder):
    labels = {}  # by path; each label is put in as into a search tree
    for label in preorder:
        path = ""
        while path in labels:
            path += "01"[inorder.index(label) > inorder.index(labels[path])]
        labels[path] = label
    return built(labels)


def traversals(shape, letters=ascii_lowercase):
    labels = dict(zip(nodes_of(shape), letters, strict=False))
    left_to_right = sorted(labels, key=lambda path: path.replace("1", "2") + "1")
    return "".join(labels.values()), "".join(labels[path] for path in left_to_right)


REBUILD = WriteFunction(
    name="rebuild",
    task="""Each node of a tree has a different letter. *Preorder* lists a node, then its left
        subtree, then its right one. *Inorder* lists the left subtree, then the node, then the right
        one. Write `rebuild(preorder, inorder)`, which is given those two strings and returns the
        tree's shape. `rebuild("ab", "ba")` is `((None, None), None)`.""",
    starter="def rebuild(preorder, inorder):\n    ...",
    oracle=rebuild,
    inputs=[*map(traversals, SMALL), ("ba", "ab"), ("zXm", "Xmz")],
    random_input=lambda random: traversals(
        random_shape(random), random.sample(ascii_lowercase, 12)
    ),
    random_count=4,
    precondition=lambda preorder, inorder: (
        len(set(preorder)) == len(preorder)
        and traversals(rebuild(preorder, inorder), preorder) == (preorder, inorder)
    ),
    pitfalls={
        "It takes the root to be the first letter in the alphabet, and not in the preorder.": (
            lambda preorder, inorder: rebuild(sorted(preorder), inorder)
        ),
    },
    hints=(
        "Which letter is the root? Where is it in the inorder?",
        "That place tells you the size of the left subtree, and so where to cut both strings.",
    ),
)

# Any two of these differ in at least two letters, since an answer need not mention all four.
CODES = [
    letters for letters in permutations("abcdefghijklm", 4) if sum(map(ord, letters)) % 13 == 0
]

QUESTIONS = [
    Question(ONLY_CHILDREN, points=3),
    Question(FIX_LEVEL, points=3),
    Question(mobile_weight, points=3, variants=product(range(2, 40), range(2, 10), range(2, 10))),
    Question(LONGEST_PATH, points=3),
    Question(read_code, points=4, variants=CODES),
    Question(REBUILD, points=4),
]
