"""Lesson 16. Search trees and graphs."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import combinations, pairwise, permutations, product
from random import Random
from string import ascii_uppercase
from typing import Any

from coursework import pictures
from coursework.course.linked_inputs import (
    nodes_by_level,
    nodes_in_order,
    random_tree,
    search_tree,
    small_trees,
    unusual_trees,
)
from coursework.exercises import FixBug, Lesson, OrderLines, PredictTrace, Quiz, WriteFunction
from coursework.linked import Node

Graph = dict[str, list[str]]


def _values_by_level(root: Node | None) -> list[Any]:
    """Return the values of the search tree at `root`, in an order that would build it again."""
    return [node.value for node in nodes_by_level(root)]


def _is_search_tree(root: Node | None) -> bool:
    return all(a.value < b.value for a, b in pairwise(nodes_in_order(root)))


def _inserted(root: Node | None, value: Any) -> Node | None:
    return search_tree([*_values_by_level(root), value])


def _inserted_if_new(root: Node | None, value: Any) -> Node | None:
    return root if value in _values_by_level(root) else _inserted(root, value)


def _rotated_left(root: Node) -> Node | None:
    """Return the search tree at `root` built again, with its right child inserted first."""
    assert root.right is not None
    top = root.right.value
    return search_tree([top, *(value for value in _values_by_level(root) if value != top)])


def _rotated_without_middle(root: Any) -> Node:
    return Node(root.right.value, Node(root.value, root.left), root.right.right)


def _random_rotatable_tree(random: Random) -> Node | None:
    return search_tree([0, 10, *random.sample([*range(-9, 0), *range(1, 10), *range(11, 20)], 7)])


def _relabelled_trees(max_nodes: int) -> Iterator[Node | None]:
    """Yield each shape of up to `max_nodes` nodes, with each choice of the values -1, 0 and 1."""
    for n in range(max_nodes + 1):
        # Trees with repeated values come last, as they make the less helpful examples.
        choices = sorted(product((1, 0, -1), repeat=n), key=lambda values: -len(set(values)))
        for values, order in product(choices, permutations(range(n))):
            tree = search_tree(order)
            for node, value in zip(nodes_in_order(tree), values, strict=True):
                node.value = value
            yield tree


def _nearly_search_tree(random: Random) -> Node | None:
    tree = random_tree(random)
    if random.random() < 0.6:
        first, second = random.choice(list(pairwise(nodes_in_order(tree))))
        first.value, second.value = second.value, first.value
    return tree


def _children_are_in_order(root: Node | None) -> bool:
    return all(
        (not node.left or node.left.value < node.value)
        and (not node.right or node.value < node.right.value)
        for node in nodes_by_level(root)
    )


def _sift_up_by_library(heap: list[float], index: int) -> None:
    heappush(heap, heap.pop(index))


def _sift_up_one_level(heap: list[float], index: int) -> None:
    parent = max(index - 1, 0) // 2
    heap[parent], heap[index] = min(heap[parent], heap[index]), max(heap[parent], heap[index])


def _sift_up_by_halving(heap: list[float], index: int) -> None:
    while heap[index] < heap[index // 2]:
        heap[index], heap[index // 2] = heap[index // 2], heap[index]
        index //= 2


def _random_heap(random: Random) -> tuple[list[int], int]:
    heap: list[int] = []
    for value in random.choices(range(-20, 60), k=random.randint(7, 40)):
        heappush(heap, value)
    return [*heap, random.randint(-30, 10)], len(heap)


def _ends_a_heap(heap: list[float], index: int) -> bool:
    is_last = 0 <= index == len(heap) - 1
    return is_last and all(heap[(child - 1) // 2] <= heap[child] for child in range(1, index))


def _graph(vertices: Iterable[str], edges: Iterable[Iterable[str]]) -> Graph:
    graph: Graph = {vertex: [] for vertex in vertices}
    for start, end in edges:
        graph[start].append(end)
    return graph


def _graphs(*edge_lists: str) -> list[Graph]:
    """Return a graph for each text such as "AB BC D", where D is a vertex with no edges."""
    return [
        _graph(sorted(set(text) - {" "}), (edge for edge in text.split() if len(edge) == 2))
        for text in edge_lists
    ]


def _undirected(graph: Graph) -> Graph:
    return {a: [b for b in graph if b in graph[a] or a in graph[b]] for a in graph}


def _random_acyclic_graph(random: Random) -> Graph:
    order = random.sample(ascii_uppercase, random.randint(6, 9))
    edges = random.sample(list(combinations(order, 2)), random.randint(4, len(order) + 1))
    return _graph(sorted(order), edges)


def _random_graph(random: Random) -> Graph:
    vertices = random.sample(ascii_uppercase, random.randint(6, 9))
    return _graph(vertices, random.sample(list(permutations(vertices, 2)), len(vertices) + 1))


def _random_journey(random: Random) -> tuple[Graph, str, str]:
    graph = _random_graph(random)
    start, goal = random.sample(list(graph), 2)
    return graph, start, goal


def _is_graph(graph: Graph) -> bool:
    return all(len(set(ends)) == len(ends) and set(ends) <= set(graph) for ends in graph.values())


def _reachable(graph: Graph, starts: Iterable[str]) -> list[str]:
    """Return the vertices of `graph` that can be reached from `starts`, those included."""
    found = list(starts)
    for vertex in found:
        found += [each for each in graph[vertex] if each not in found]
    return found


def _first_edges_reach(graph: Graph, start: str, goal: str) -> bool:
    """Return whether `goal` is met by always taking the first edge to a new vertex."""
    path = [start]
    while onward := [each for each in graph[path[-1]] if each not in path]:
        path.append(onward[0])
    return goal in path


def _component_sizes(graph: Graph) -> list[int]:
    components = (frozenset(_reachable(graph, [vertex])) for vertex in graph)
    return list(map(len, dict.fromkeys(components)))


def _has_cycle(graph: Graph) -> bool:
    return any(vertex in _reachable(graph, graph[vertex]) for vertex in graph)


def _chain_lengths(graph: Graph) -> dict[str, int]:
    """Return the number of vertices on the longest path from each vertex of an acyclic graph."""
    lengths = dict.fromkeys(graph, 1)
    for _, vertex in product(graph, repeat=2):
        lengths[vertex] = 1 + max((lengths[each] for each in graph[vertex]), default=0)
    return lengths


_TOWNS: Graph = {"Oslo": ["Bergen"], "Bergen": ["Alta"], "Alta": [], "Bodø": ["Oslo"]}
_ACYCLIC_GRAPHS = [
    *_graphs("A", "A B", "AB", "BA", "AB BC", "AB AC", "AC BC", "AB AC BC", "AC AB BC"),
    *_graphs("AB AC CD", "AB AC BD CD", "DC CB BA", "A BC CD DE"),
    _TOWNS,
]
_CYCLIC_GRAPHS = _graphs(
    "AA", "AB BA", "AB BC CA", "A BC CB", "AB BC CB", "AB BA BC", "AB AC CD DC"
)
# Each of these courses needs both courses of the pair after it, so there are millions of chains.
_LADDER = _graph(
    [f"{side}{level}" for level in range(22) for side in "LR"],
    ((f"{a}{level}", f"{b}{level + 1}") for level in range(21) for a in "LR" for b in "LR"),
)

EXERCISES = (
    OrderLines(
        name="order-smallest",
        level="warm-up",
        task="""Build `smallest_value(node)`, which returns the smallest value in a search tree that
            is not empty. For example, `smallest_value(Node(5, Node(2), Node(8)))` is `2`.""",
        starter="def smallest_value(node):\n    ...",
        lines=(
            "if node.left is None:",
            "return node.value",
            "return smallest_value(node.left)",
        ),
        distractors=(
            "if node is None:",
            "return smallest_value(node.right)",
        ),
        oracle=lambda root: min(_values_by_level(root)),
        inputs=[*small_trees(4)[1:], *unusual_trees()],
        random_input=random_tree,
        random_count=4,
        precondition=lambda root: root and _is_search_tree(root),
        hints=(
            "On which side of a node are the smaller values?",
            "Stop at the last node on that side, before you reach `None`.",
        ),
    ),
    WriteFunction(
        name="insert-repeats",
        level="warm-up",
        task="""Our `insert` ignores a value that is already in the tree. Write
            `insert_again(node, value)`, which always adds a new leaf, and returns the tree. A
            value that equals a node's value goes to the right of that node. For example,
            `insert_again(Node(5), 5)` is `Node(5, None, Node(5))`. Do not call `insert`.""",
        starter="def insert_again(node, value):\n    ...",
        oracle=_inserted,
        inputs=[
            *((tree, value) for tree in small_trees(3) for value in (0, 1, 2, 2.5, 4)),
            *((tree, 0) for tree in unusual_trees()),
        ],
        random_input=lambda random: (random_tree(random), random.randint(-20, 20)),
        random_count=6,
        precondition=lambda node, value: _is_search_tree(node),
        pitfalls={
            "The new node is made, but never attached. Store the result of each call in "
            "`node.left` or `node.right`.": lambda node, value: node or Node(value),
            "A value that is already in the tree is ignored. Send it to the right.": (
                _inserted_if_new
            ),
            "Only the new leaf is returned. A call that gets a node must return that node.": (
                lambda node, value: Node(value)
            ),
        },
        hints=(
            "The empty tree becomes a tree with one node.",
            "Otherwise insert into one subtree, and store the result as that subtree.",
            "End with `return node`, so that the caller can store its subtree too.",
        ),
    ),
    PredictTrace(
        name="delete-by-hand",
        level="warm-up",
        task="""To delete a node with two children, we remove the smallest value of its right
            subtree. Here is that step alone. Draw the tree before and after it. Which three
            values does `after_removal()` return?""",
        code="""
            from coursework.linked import Node

            def remove_smallest(node):
                if node.left is None:
                    return node.right
                node.left = remove_smallest(node.left)
                return node

            def after_removal():
                root = Node(8, Node(5, Node(2, None, Node(3)), Node(6)), Node(9))
                root = remove_smallest(root)
                return [root.value, root.left.value, root.left.left.value]
        """,
        call="after_removal()",
        starter="after_removal_returns = ...",
        hints=(
            "Go left until you cannot. That node holds the smallest value, but it is not a leaf.",
            "The call for that node returns its right child. Where does the caller store it?",
        ),
    ),
    WriteFunction(
        name="rotate-left",
        level="warm-up",
        task="""Write `rotate_left(node)`, the mirror image of `rotate_right`. The right child,
            which always exists, moves up. Return the new root. For example,
            `rotate_left(Node(1, None, Node(2)))` is `Node(2, Node(1))`. You need no recursion.""",
        starter="def rotate_left(node):\n    ...",
        oracle=_rotated_left,
        inputs=[tree for tree in (*small_trees(4), *unusual_trees()) if tree and tree.right],
        random_input=_random_rotatable_tree,
        random_count=4,
        precondition=lambda node: node.right and _is_search_tree(node),
        recursive=False,
        pitfalls={
            "The left subtree of the child is lost. It must become the old root's right subtree.": (
                _rotated_without_middle
            ),
            "This returns the old root, which is now a child. Return the node that moved up.": (
                lambda node: Node(node.value, node.left, node.right.left)
            ),
        },
        hints=(
            "Give the right child a name, such as `top`. Two arrows must change.",
            "The values in `top.left` lie between the two nodes. Move that subtree first.",
        ),
    ),
    WriteFunction(
        name="sift-up",
        task="""To add a value to a heap, we append it and *sift it up*: if it is smaller than its
            parent, swap the two and repeat. Write a recursive `sift_up(heap, index)`, which does
            that in place for the value at `index`. Its parent is at `(index - 1) // 2`. For
            example, `sift_up(heap, 3)` changes `[2, 5, 4, 1]` into `[1, 2, 4, 5]`.""",
        starter="def sift_up(heap, index):\n    ...",
        oracle=_sift_up_by_library,
        inputs=[
            *(([*range(2, 2 * n + 1, 2), new], n) for n in range(8) for new in (1, 2, 3, 5, 20)),
            ([-(10**30), 0.5, 0, 0.25], 3),
        ],
        random_input=_random_heap,
        random_count=6,
        in_place=True,
        precondition=_ends_a_heap,
        shortcuts=("heapq.heappush", "heapq.heapify"),
        pitfalls={
            "The value moves up only one level. After a swap, continue from the parent's index.": (
                _sift_up_one_level
            ),
            "`index // 2` is not always the parent. The parent is at `(index - 1) // 2`.": (
                _sift_up_by_halving
            ),
        },
        hints=(
            "There are two reasons to stop: the value is at the root, or its parent is not larger.",
            "Otherwise swap the two values, and make one call with the parent's index.",
        ),
    ),
    WriteFunction(
        name="can-reach",
        task="""Write `can_reach(graph, start, goal)`, which says whether a path leads from `start`
            to `goal`. Every vertex can reach itself. The graph may have cycles. For example,
            `can_reach({"A": ["B"], "B": []}, "B", "A")` is `False`. Write your own search, with a
            helper that takes `seen` as an extra argument.""",
        starter="def can_reach(graph, start, goal):\n    ...",
        oracle=lambda graph, start, goal: goal in _reachable(graph, [start]),
        inputs=[
            (graph, start, goal)
            for graph in sorted([*_ACYCLIC_GRAPHS, *_CYCLIC_GRAPHS, *_graphs("AB BA C")], key=len)
            for start, goal in permutations([min(graph), max(graph)])
        ],
        random_input=_random_journey,
        precondition=lambda graph, start, goal: _is_graph(graph) and {start, goal} <= set(graph),
        pitfalls={
            "Only the first new neighbour is tried. Return `False` only after the whole loop.": (
                _first_edges_reach
            ),
            "Only the neighbours of `start` are checked. Use the result of each recursive call.": (
                lambda graph, start, goal: goal in (start, *graph[start])
            ),
        },
        hints=(
            "Make a new, empty `seen` in `can_reach`, and pass it to the helper.",
            "The helper returns `True` at the goal. Otherwise it adds its vertex to `seen`, and "
            "tries each neighbour that is not in `seen`.",
            "If any of those calls returns `True`, return `True`. Return `False` after the loop.",
        ),
    ),
    WriteFunction(
        name="largest-component",
        task="""Write `largest_component(graph)`, which returns the number of vertices in the
            largest component of an undirected graph. For example,
            `largest_component({"A": [], "B": ["C"], "C": ["B"]})` is `2`. A graph with no vertices
            gives 0. You may call the lesson's functions.""",
        starter="def largest_component(graph):\n    ...",
        oracle=lambda graph: max(_component_sizes(graph), default=0),
        inputs=[{}, *map(_undirected, [*_ACYCLIC_GRAPHS, *_graphs("AB C", "AB CD DE", "AB CD E")])],
        random_input=lambda random: _undirected(_random_acyclic_graph(random)),
        random_count=8,
        precondition=lambda graph: _is_graph(graph) and graph == _undirected(graph),
        pitfalls={
            "This counts the components. The task asks for the size of the largest one.": (
                lambda graph: len(_component_sizes(graph))
            ),
            "Only the first component is measured. Search from every vertex not yet seen.": (
                lambda graph: sum(_component_sizes(graph)[:1])
            ),
            "The sizes of all the components are added up. Measure each component alone.": len,
        },
        hints=(
            "Start from `count_components`. Each search there finds one whole component.",
            "Compare `len(seen)` before and after a search. The difference is the size.",
        ),
    ),
    FixBug(
        name="fix-cycle",
        task="""`contains_cycle(graph)` should say whether a directed graph has a cycle. But it
            gives `True` for `{"A": ["B", "C"], "B": ["C"], "C": []}`, which has none. Find the bug
            and fix it.""",
        starter="""
            def returns_to_path(graph, vertex, path):
                if vertex in path:
                    return True
                path.append(vertex)
                for neighbour in graph[vertex]:
                    if returns_to_path(graph, neighbour, path):
                        return True
                return False


            def contains_cycle(graph):
                for vertex in graph:
                    if returns_to_path(graph, vertex, []):
                        return True
                return False
        """,
        oracle=_has_cycle,
        inputs=sorted([{}, *_ACYCLIC_GRAPHS, *_CYCLIC_GRAPHS], key=len),
        random_input=lambda random: random.choice([_random_graph, _random_acyclic_graph])(random),
        random_count=8,
        precondition=_is_graph,
        backtracking=True,
        pitfalls={
            "Only one start is tried. A cycle may lie where the first vertex cannot reach it.": (
                lambda graph: _has_cycle({v: graph[v] for v in _reachable(graph, [*graph][:1])})
            ),
        },
        hints=(
            "`path` should hold only the vertices whose calls are still open.",
            "Follow the example. What is in `path` when the call for B has returned?",
        ),
    ),
    PredictTrace(
        name="finish-order",
        level="warm-up",
        task="""What does `finish("A", [])` print? Draw the graph first. Give the letters in order,
            as a list of strings.""",
        code="""
            NEEDS = {"A": ["B", "C"], "B": ["D"], "C": ["D", "E"], "D": [], "E": []}

            def finish(vertex, seen):
                seen.append(vertex)
                for neighbour in NEEDS[vertex]:
                    if neighbour not in seen:
                        finish(neighbour, seen)
                print(vertex)
        """,
        call='finish("A", [])',
        ask="printed",
        starter="finish_prints = ...",
        hints=(
            "A vertex is printed when its call ends, and not when its call starts.",
            "D is reached through B first. When C looks at D, D is already in `seen`.",
        ),
    ),
    WriteFunction(
        name="terms-needed",
        task="""`needs[course]` lists the courses that you must finish before that course. There is
            no cycle. Each course takes one *term* (a semester). You may take many courses at once.
            Write `terms_needed(needs, course)`, the smallest number of terms in which you can
            finish `course`. For example, `terms_needed({"A": ["B", "C"], "B": [], "C": []}, "A")`
            is `2`. There may be 50 courses, so keep each answer in a dictionary.""",
        starter="def terms_needed(needs, course):\n    ...",
        oracle=lambda needs, course: _chain_lengths(needs)[course],
        inputs=[
            *((graph, end(graph)) for graph in _ACYCLIC_GRAPHS for end in (min, max)),
            (_LADDER, "L0"),
        ],
        random_input=lambda random: (
            graph := _random_acyclic_graph(random),
            max(graph, key=lambda course: len(graph[course])),
        ),
        random_count=8,
        precondition=lambda needs, course: (
            _is_graph(needs) and course in needs and not _has_cycle(needs)
        ),
        speed_advice="Keep each course's answer in a dictionary, and look there first.",
        pitfalls={
            "This counts all the courses that are needed. Several can be taken in the same term.": (
                lambda needs, course: len(_reachable(needs, [course]))
            ),
        },
        hints=(
            "A course that needs nothing takes one term.",
            "Any other course takes one term more than the slowest of the courses that it needs.",
            "Write a helper with a dictionary as an extra argument. Store each answer there, as "
            "in `known[course] = 2`. Test `course in known` before you make any calls.",
        ),
    ),
    WriteFunction(
        name="is-search-tree",
        level="challenge",
        task="""Write `is_search_tree(node)`, which says whether a binary tree of numbers is a
            search tree. At every node, *all* the values in the left subtree must be smaller, and
            all those in the right subtree larger. The empty tree is a search tree.""",
        starter="def is_search_tree(node):\n    ...",
        oracle=_is_search_tree,
        inputs=[
            *_relabelled_trees(3),
            *small_trees(4),
            *unusual_trees(),
            Node(0.5, Node(0.25, None, Node(0.75))),
        ],
        random_input=_nearly_search_tree,
        random_count=20,
        pitfalls={
            "Each node is compared only with its children. A value deeper in a subtree can be on "
            "the wrong side too.": _children_are_in_order,
            "Very large values are refused. No ordinary number is a safe limit at the root.": (
                lambda root: (
                    _is_search_tree(root) and all(abs(v) < 10**6 for v in _values_by_level(root))
                )
            ),
            "Equal values are accepted. The task asks for smaller and larger values.": (
                lambda root: all(a.value <= b.value for a, b in pairwise(nodes_in_order(root)))
            ),
        },
        hints=(
            "Comparing a node with its children is not enough. Try 5, with a left child 2 whose "
            "right child is 8.",
            "Write a helper that also takes `low` and `high`: every value in its subtree must "
            "lie between them. At the root there are no limits.",
            'Going left, the node\'s value is the new `high`. `float("inf")` is larger than any '
            "number.",
        ),
    ),
)


def _levels(values: Iterable[int]) -> int:
    count, level = 0, [search_tree(values)]
    while nodes := list(filter(None, level)):
        count, level = count + 1, [child for node in nodes for child in (node.left, node.right)]
    return count


def _after_pop(heap: list[int]) -> list[int]:
    heappop(heap)
    return heap


def _depth_first(graph: Graph, start: str) -> list[str]:
    seen, stack = [], [start]
    while stack:
        if (vertex := stack.pop()) not in seen:
            seen.append(vertex)
            stack += reversed(graph[vertex])
    return seen


_DELETION_TREE = (5, 2, 9, 1, 3, 7, 8)
_QUIZ_GRAPH = _graphs("PQ PR QS RT SP ST")[0]

QUIZZES = (
    Quiz(
        "levels-after-inserts",
        "How many levels does `build([1, 2, 3, 4, 5, 6, 7])` have? The root is one level.",
        options={
            2: "A node has at most two children, so two levels hold only three nodes.",
            3: "Seven nodes could fit on three levels. But `insert` never moves a node, so the "
            "first value stays at the root.",
            4: "That would need some nodes to have two children. Does any value ever go left?",
            7: "Every value goes to the right of all the earlier ones, on a level of its own.",
        },
        key=lambda levels: levels == _levels(range(1, 8)),
    ),
    Quiz(
        "replace-the-root",
        "We delete 5, and move one other value into the root. Every other value keeps its side of "
        "the root. Which of these values can move there?",
        picture=lambda: pictures.objects({"root": search_tree(_DELETION_TREE)}),
        options={
            2: "Then 3 would be on the left of a smaller value.",
            7: "7 is the smallest value on the right. So the rest of the right subtree is larger, "
            "and the whole left subtree is smaller.",
            8: "8 is a leaf, so it is easy to move. But 7 would be on the right of a larger value.",
            9: "Then 7 and 8 would be on the right of a larger value.",
        },
        key=lambda value: value == min(each for each in _DELETION_TREE if each > 5),
    ),
    Quiz(
        "heap-after-removal",
        "We remove the smallest value of the heap `[1, 4, 2, 7, 5, 3, 8]`. The last value moves to "
        "the root, and is sifted down. What is the list then?",
        key=lambda: _after_pop([1, 4, 2, 7, 5, 3, 8]),
        explanation="8 swaps with 2, which is the smaller of 4 and 2. Then 8 swaps with 3.",
        mistakes={
            "2 4 8 7 5 3": "8 now has the child 3, which is smaller. Continue to sift down.",
            "4 5 2 7 8 3": "Swap with the smaller child. Otherwise 4 stands above 2.",
            "2 3 4 5 7 8": "A heap need not be sorted. Only the values on one path move.",
        },
    ),
    Quiz(
        "depth-first-order",
        "In which order does `explore` visit this graph, from P?",
        code=f"graph = {_QUIZ_GRAPH}",
        options={
            "`P Q R S T`": "That visits all the neighbours of P first. But the call for Q must "
            "return before the call for R starts.",
            "`P Q S T R`": "The search goes P, Q, S, and skips P because P is in `seen`. It visits "
            "T, and only then returns to P to try R.",
            "`P Q S R T`": "S has a second neighbour. Its loop continues after it skips P.",
            "`P Q S T R T`": "When R looks at T, T is already in `seen`.",
        },
        key=lambda order: order.split() == _depth_first(_QUIZ_GRAPH, "P"),
    ),
    Quiz(
        "seen-twice",
        "A search of a directed graph meets a vertex that it has already seen. Must the graph have "
        "a cycle?",
        options={
            "Yes, the search has come back to that vertex": "Try the edges A → B, A → C and B → C. "
            "The search meets C twice, but no path leads from C back to C.",
            "No, two different paths may lead to that vertex": "There is a cycle only if the call "
            "for that vertex is still open.",
        },
        key="No, two different paths may lead to that vertex",
    ),
)

LESSON = Lesson(16, EXERCISES, QUIZZES)
