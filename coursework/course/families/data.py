"""Programs to trace for Part II: arrays, linked structures, tables, turtles, loops and graphs."""

from random import Random

from coursework.course.families.programs import Program, fill_the_gap, numbers, word
from coursework.course.families.recursion import AFTER, CONTINUES
from coursework.pictures import Turtle
from coursework.tracing import TracedRun


def _search(random: Random) -> str:
    items = sorted(random.sample(range(1, 30), random.randint(7, 10)))
    return f"search({items}, {random.choice(items) + random.randint(0, 1)}, 0, {len(items) - 1})"


BINARY_SEARCH = Program(
    """
    def search(items, target, low, high):
        if low <= high:
            middle = (low + high) // 2
            print(items[middle])
            if target < items[middle]:
                search(items, target, low, middle - 1)
            elif target > items[middle]:
                search(items, target, middle + 1, high)
    """,
    _search,
    {
        "`//` rounds down.": ("(low + high) // 2", "(low + high + 1) // 2"),
        "A range of one item is still searched.": ("low <= high", "low < high"),
        "A larger target is to the right.": ("target <", "target !="),
        "The middle item is left out of the next range.": ("middle - 1", "middle"),
    },
    "Each call prints its middle item, and then keeps the half that could hold the target.",
)

HALVING = Program(
    """
    def largest(items):
        if len(items) == 1:
            return items[0]
        middle = len(items) // 2
        left = largest(items[:middle])
        right = largest(items[middle:])
        return max(left, right)
    """,
    lambda random: f"largest({numbers(random, 4, 6)})",
)

PARTITION = Program(
    """
    def partition(items):
        pivot, boundary = items[-1], 0
        for i in range(len(items) - 1):
            if items[i] < pivot:
                items[i], items[boundary] = items[boundary], items[i]
                boundary += 1
        items[-1], items[boundary] = items[boundary], items[-1]
        return items
    """,
    lambda random: f"partition({numbers(random, 5, 6)})",
    {
        "One partition does not sort the two sides.": ("return items", "return sorted(items)"),
        "The last swap puts the pivot in its place.": ("items[-1], items[boundary] =", "_ ="),
        "A swap can change the order of the larger items.": (
            "return items",
            "return items[: boundary + 1] + items[:boundary:-1]",
        ),
    },
    "Each item below the pivot is swapped to the boundary. Then the pivot goes there.",
)


def _chain(random: Random) -> str:
    values = numbers(random, 3, 4)
    return ", ".join(f"Link({value}" for value in values) + ")" * len(values)


CHAINS = (
    Program(
        """
        def f(link):
            if link is None:
                return $b
            return link.value - f(link.next)
        """,
        lambda random: f"f({_chain(random)})",
        {"Each call subtracts the whole result of the call below it.": ("value - f", "value + f")},
    ),
    Program(
        """
        def show(link):
            if link is not None:
                show(link.next)
                print(link.value * $a)
        """,
        lambda random: f"show({_chain(random)})",
        {
            AFTER: (
                "show(link.next)\n        print(link.value * $a)",
                "print(link.value * $a)\n        show(link.next)",
            ),
            CONTINUES: ("print(", "link.next or print("),
        },
        "The last link prints first, because every other call is still waiting.",
    ),
)


def _search_tree(keys: list[int]) -> str:
    """Return the code of the search tree that comes from inserting `keys` in order."""
    if not keys:
        return "None"
    root = keys[0]
    sides = [key for key in keys if key < root], [key for key in keys if key > root]
    return f"Node({root}, {', '.join(map(_search_tree, sides))})".replace(", None)", ")").replace(
        ", None)", ")"
    )


_LEFT, _VISIT, _RIGHT = "visit(node.left)", "print(node.value)", "visit(node.right)"
_ORDERS = {
    "preorder": "\n        ".join((_VISIT, _LEFT, _RIGHT)),
    "inorder": "\n        ".join((_LEFT, _VISIT, _RIGHT)),
    "postorder": "\n        ".join((_LEFT, _RIGHT, _VISIT)),
    "reverse inorder": "\n        ".join((_RIGHT, _VISIT, _LEFT)),
}
TRAVERSALS = tuple(
    Program(
        f"def visit(node):\n    if node is not None:\n        {body}",
        lambda random: f"visit({_search_tree(numbers(random, 4, 5))})",
        {
            f"That is {other}. Look at where the `print` is.": (body, _ORDERS[other])
            for other in _ORDERS
        },
        f"This is {name}: the `print` has the same place in every call.",
    )
    for name, body in _ORDERS.items()
)


def _nested(random: Random) -> str:
    a, b, c, d = numbers(random, 4, 4)
    return str(random.choice(([a, [b, c], d], [[a, [b]], c, d], [a, [b, [c, d]]], [[a], [b, [c]]])))


NESTED = Program(
    """
    def weigh(item, depth):
        if not isinstance(item, list):
            return item * depth
        total = 0
        for part in item:
            total += weigh(part, depth + 1)
        return total
    """,
    lambda random: f"weigh({_nested(random)}, 0)",
    {
        "Each level of brackets adds 1 to `depth`.": ("item * depth", "item"),
        "The outer list counts as a level too.": ("item * depth", "item * (depth - 1)"),
    },
)

MEMO = Program(
    """
    def f(n, memo):
        if n <= $b:
            return 1
        if n not in memo:
            memo[n] = f(n - 1, memo) + f(n - $a, memo)
        return memo[n]
    """,
    lambda random: f"f({random.randint(5, 9)}, {{}})",
)

TABLES = (
    Program(
        """
        def fewest(amount, coins):
            table = [0]
            for total in range(1, amount + 1):
                options = [table[total - coin] for coin in coins if coin <= total]
                table.append(1 + min(options))
            return table
        """,
        lambda random: (
            f"fewest({random.randint(6, 8)}, {[1, *sorted(random.sample(range(2, 7), 2))]})"
        ),
        {
            "That always takes the largest coin that fits, which is not always best.": (
                "min(options)",
                "options[-1]",
            ),
            "A coin that equals the total fits too.": (
                "coin <= total",
                "coin < total or coin == 1",
            ),
            "Every coin is tried, the largest too.": ("in coins", "in coins[:-1]"),
        },
        "Entry `total` is 1 more than the best of the entries that are one coin before it.",
    ),
    Program(
        """
        def best(items):
            table = [0, items[0]]
            for item in items[1:]:
                table.append(max(table[-1], table[-2] + item))
            return table
        """,
        lambda random: f"best({numbers(random, 4, 5)})",
        {
            "An item is added to the entry two places back.": ("table[-2]", "table[-1]"),
            "The entry before is kept if it is larger.": ("max(table[-1],", "max(0,"),
            "The item is added to an earlier entry.": ("table[-2] + item", "item"),
        },
        "Each entry is the larger of the entry before it, and the item plus the one before that.",
    ),
)

CURVE = Program(
    """
    def curve(turtle, length, depth):
        if depth == 0:
            turtle.forward(length)
            return
        for angle in ____:
            curve(turtle, length / 3, depth - 1)
            turtle.left(angle)
    """,
    lambda random: f"curve(Turtle(), {random.choice((180, 225, 270))}, {random.randint(1, 2)})",
)
TURNS = (
    "(60, -120, 60, 0)",
    "(-60, 120, -60, 0)",
    "(90, -90, 0)",
    "(-90, 90, 0)",
    "(90, 90, -90, -90)",
    "(120, -120, 0)",
    "(45, -90, 45, 0)",
)


def _turtle_of(run: TracedRun) -> Turtle:
    turtle: Turtle = run.calls[0].exit_values["turtle"]
    return turtle


def _describe_drawing(run: TracedRun) -> str:
    turtle = _turtle_of(run)
    first, second = (end - start for start, end in turtle.segments()[:2])
    side = "left" if (second / first).imag > 0 else "right"
    x, y = map(round, turtle.position())
    return f"That draws {len(turtle.segments())} lines, turns {side} first, and ends at ({x}, {y})."


drawing = fill_the_gap(
    CURVE, TURNS, "drawing", lambda run: _turtle_of(run).picture(), _describe_drawing
)

REWRITING = Program(
    """
    def expand(text, rules, depth):
        if depth == 0:
            return text
        result = ""
        for symbol in text:
            result += expand(rules[symbol], rules, depth - 1)
        return result
    """,
    lambda random: "expand({!r}, {}, 2)".format(
        random.choice(("A", "B", "AB", "BA")),
        dict(zip("AB", random.sample(("A", "B", "AB", "BA", "BB", "ABA"), 2), strict=True)),
    ),
    {
        "That is after one round only.": ("depth == 0", "depth == 1"),
        "That is one round too many.": ("depth == 0", "depth == -1"),
        "The symbols stay in their order, from left to right.": ("in text", "in text[::-1]"),
    },
    "In each of the two rounds, every symbol is replaced by its rule.",
)


def _blank_squares(random: Random) -> str:
    squares = sorted({(1, 1), *((random.randrange(3), random.randrange(3)) for _ in range(7))})
    return f"fill({squares}, 1, 1)"


_UP, _DOWN = "fill(blank, row - 1, column)", "fill(blank, row + 1, column)"
FLOOD_FILL = Program(
    """
    def fill(blank, row, column):
        if (row, column) not in blank:
            return
        blank.remove((row, column))
        print(f"({row},{column})")
        fill(blank, row - 1, column)
        fill(blank, row, column + 1)
        fill(blank, row + 1, column)
        fill(blank, row, column - 1)
    """,
    _blank_squares,
    {
        "The first call goes up, to the row before.": (_UP, f"{_DOWN}; {_UP}"),
        "When its other calls have returned, each call goes left too.": ("column - 1", "column"),
        "When its first two calls have returned, each call goes down too.": (_DOWN, "pass"),
        "The fill does not move diagonally.": (_UP, f"{_UP}; fill(blank, row - 1, column + 1)"),
    },
    "From each square, the fill goes as far as it can: first up, then right, down and left.",
)

ACCUMULATORS = (
    Program(
        """
        def f(n, result):
            if n == 0:
                return result
            return f(n // $a, 2 * result + n % $a)
        """,
        lambda random: f"f({random.randint(9, 30)}, 0)",
        {
            "The base case returns the result so far, and not the value that it started with.": (
                "return result",
                "return 0",
            ),
            "The result so far is doubled at each call.": ("2 * result", "result"),
            "Even a small `n` does its step. Only 0 is the base case.": ("n == 0", "n < $a"),
        },
        "All the work is done on the way down. The base case's value is passed back unchanged.",
    ),
    Program(
        """
        def f(text, result):
            if text == "":
                return result
            return f(text[2:], text[0] + result)
        """,
        lambda random: f"f({word(random, 5, 7)}, '')",
        {
            "Each letter goes in front of the result so far.": (
                "text[0] + result",
                "result + text[0]",
            ),
            "Each call drops two letters, and keeps one.": ("text[2:]", "text[1:]"),
        },
        "All the work is done on the way down. The base case's value is passed back unchanged.",
    ),
)

EXPLICIT_STACK = Program(
    """
    def visit(root):
        stack = [root]
        while stack:
            node = stack.pop()
            if node is not None:
                print(node.value)
                stack.append(node.left)
                stack.append(node.right)
    """,
    lambda random: f"visit({_search_tree(numbers(random, 5, 6))})",
    {
        "`pop()` takes the newest node. Taking the oldest would be a queue.": ("pop()", "pop(0)"),
        "The right child is pushed last, so it comes off first.": (
            "stack.append(node.right)",
            "stack.insert(-1, node.right)",
        ),
    },
    "The newest node comes off first, so each right subtree is finished before the left.",
)

SIFT_DOWN = Program(
    """
    def sift_down(heap, i):
        smallest = i
        for child in (2 * i + 1, 2 * i + 2):
            if child < len(heap) and heap[child] < heap[smallest]:
                smallest = child
        if smallest != i:
            heap[i], heap[smallest] = heap[smallest], heap[i]
            sift_down(heap, smallest)
        return heap
    """,
    lambda random: f"sift_down({_heap_with_a_large_root(random)}, 0)",
    {
        "The item moves down until no child is smaller.": ("sift_down(heap, smallest)", "pass"),
        "The item swaps with the smaller child, which may be on the right.": (" 2 * i + 2", ""),
        "The item swaps with the smaller child, which may be on the left.": ("+ 1,", "+ 2,"),
        "A heap is not a sorted list.": ("return heap", "return sorted(heap)"),
    },
    "The top item swaps with its smaller child, again and again, while that child is smaller.",
)


def _heap_with_a_large_root(random: Random) -> list[int]:
    *items, largest = sorted(numbers(random, 6, 7))
    return [largest, *random.sample(items[:2], 2), *random.sample(items[2:], len(items) - 2)]


def _graph(random: Random) -> str:
    graph = {
        vertex: random.sample("ABCDE".replace(vertex, ""), random.randint(vertex == "A", 2))
        for vertex in "ABCDE"
    }
    return f"explore({graph}, 'A', [])"


_SEARCH = """
    def explore(graph, vertex, seen):
        seen.append(vertex)
        {}for neighbour in graph[vertex]:
            if neighbour not in seen:
                explore(graph, neighbour, seen){}
"""
_GOES_BACK = {
    "After a dead end, the search goes back and tries the next neighbour.": (
        "explore(graph, neighbour, seen)",
        "explore(graph, neighbour, seen); break",
    ),
    "The neighbours are tried in the order in which they are written.": (
        "[vertex]:",
        "[vertex][::-1]:",
    ),
    "A vertex is visited only once, and only if an edge leads to it.": ("graph[vertex]:", "graph:"),
}
DEPTH_FIRST = (
    Program(
        _SEARCH.format("print(vertex)\n        ", ""),
        _graph,
        _GOES_BACK,
        "A vertex is printed when the search first reaches it.",
    ),
    Program(
        _SEARCH.format("", "\n        print(vertex)"),
        _graph,
        _GOES_BACK,
        "A vertex is printed when the search has finished with all its neighbours.",
    ),
)


def _insertion(keys: list[int]) -> str:
    return f"insert({_search_tree(keys[:-1])}, {keys[-1]})"


INSERTION = Program(
    """
    def insert(node, key):
        if node is None:
            return Node(key)
        if key < node.value:
            node.left = insert(node.left, key)
        else:
            node.right = insert(node.right, key)
        return node
    """,
    lambda random: _insertion(numbers(random, 6, 7)),
)
