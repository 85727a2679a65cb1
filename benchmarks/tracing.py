"""From `trace(...)` to finished HTML, beside PySnooper writing the same run as text.

Run it with `python -m benchmarks.tracing`. Times are of the processor, the best of three.
"""

import gc
import io
import random
import time
from functools import cache, partial, reduce

import pysnooper

from coursework import linked, trace
from tests.pictures.structures import Node, search_tree
from tests.player.examples import merge_sort
from tests.tracing.programs import fib

TARGET, OTHER_TARGET = "2x, 4x", "1x, 2x"
MAX_SECONDS_TO_STOP = 2.0
ANY_DEPTH = 100  # PySnooper follows calls only so deep


def permute(items, start):
    if start == len(items):
        return 1
    total = 0
    for k in range(start, len(items)):
        items[start], items[k] = items[k], items[start]
        total += permute(items, start + 1)
        items[start], items[k] = items[k], items[start]
    return total


def merge_by_popping(left, right):
    merged = []
    while left and right:
        if left[0] <= right[0]:
            merged.append(left.pop(0))
        else:
            merged.append(right.pop(0))
    return merged + left + right


def sort_by_popping(items):
    if len(items) <= 1:
        return items
    middle = len(items) // 2
    return merge_by_popping(sort_by_popping(items[:middle]), sort_by_popping(items[middle:]))


class AVL:
    def __init__(self, key):
        self.key, self.left, self.right, self.height = key, None, None, 1


def height(node):
    return node.height if node else 0


def measure(node):
    node.height = 1 + max(height(node.left), height(node.right))
    return node


def rotate_left(node):
    top = node.right
    node.right = top.left
    top.left = measure(node)
    return measure(top)


def rotate_right(node):
    top = node.left
    node.left = top.right
    top.right = measure(node)
    return measure(top)


def avl_insert(node, key):
    if node is None:
        return AVL(key)
    if key < node.key:
        node.left = avl_insert(node.left, key)
    else:
        node.right = avl_insert(node.right, key)
    balance = height(node.left) - height(node.right)
    if balance > 1:
        if key > node.left.key:
            node.left = rotate_left(node.left)
        return rotate_right(node)
    if balance < -1:
        if key < node.right.key:
            node.right = rotate_right(node.right)
        return rotate_left(node)
    return measure(node)


def avl_tree(keys):
    root = None
    for key in keys:
        root = avl_insert(root, key)
    return root


def linked_tree(values):
    """PySnooper prints these nodes' subtrees, where for a bare class it prints just an address."""

    def insert(node, value):
        if node is None:
            return linked.Node(value)
        if value < node.value:
            node.left = insert(node.left, value)
        else:
            node.right = insert(node.right, value)
        return node

    return reduce(insert, values, None)


calls_made = 0


def counted_fib(n):
    global calls_made
    calls_made += 1
    if n < 2:
        return n
    return counted_fib(n - 1) + counted_fib(n - 2)


class Trie:
    def __init__(self):
        self.children = {}

    def add(self, word):
        if word:
            if word[0] not in self.children:
                self.children[word[0]] = Trie()
            self.children[word[0]].add(word[1:])


def trie_of(words):
    root = Trie()
    for word in words:
        root.add(word)
    return root


def random_words(count):
    chance = random.Random(2)
    return ["".join(chance.choices("abcdefgh", k=6)) for _ in range(count)]


def shuffled(count):
    return random.Random(1).sample(range(count), count)


JOBS = {
    "fib(20)": (fib, 20),
    "Merge sort of 500": (merge_sort, shuffled(500)),
    "The same with `pop(0)`": (sort_by_popping, shuffled(500)),
    "Permutations of 7 in place": (permute, list(range(7)), 0),
}
OTHER_JOBS = {
    "300 inserts into a search tree": (search_tree, shuffled(300)),
    "200 inserts into an AVL tree": (avl_tree, shuffled(200)),
    "300 inserts with `linked.Node`": (linked_tree, shuffled(300)),
    "fib(17) with a global counter": (counted_fib, 17),
    "150 words into a trie": (trie_of, random_words(150)),
}
SMALL_JOBS = {  # these have the Objects panel drawn in full at every step
    "Merge sort of 8": (merge_sort, shuffled(8)),
    "7 inserts into a search tree": (search_tree, shuffled(7)),
    "35 inserts into a search tree": (search_tree, shuffled(35)),
    "35 inserts into an AVL tree": (avl_tree, shuffled(35)),
}


@cache
def routes(x, y):
    return routes(x - 1, y) + routes(x, y - 1) + routes(x - 1, y - 1) if x and y else 1


def all_routes(size):
    routes.cache_clear()
    return routes(size, size)


def walks(row, column, seen):
    if not (0 <= row < 8 and 0 <= column < 8) or (row, column) in seen:
        return 0
    seen.add((row, column))
    count = sum(walks(row + r, column + c, seen) for r, c in ((0, 1), (1, 0), (0, -1), (-1, 0)))
    seen.remove((row, column))
    return count + 1


def endless_chain():
    node = Node(0)
    while True:
        node.left = Node(1)
        node = node.left


def endless_append():
    items = []
    while True:
        items.append([len(items)])


def endless_text():
    text = ""
    while True:
        text += "a"


def endless_power():
    number = 1
    while True:
        number *= 3


def bit_strings(path):
    return [path] if len(path) == 40 else bit_strings([*path, 0]) + bit_strings([*path, 1])


RUNAWAYS = {  # the slowest kinds that we know of
    "A cache of 360,000 answers": (all_routes, 600),
    "Every walk on a grid": (lambda: walks(0, 0, set()),),
    "An endless chain": (endless_chain,),
    "An endless list of lists": (endless_append,),
    "An endless string": (endless_text,),
    "An endless power of 3": (endless_power,),
    "Every string of 40 bits": (bit_strings, []),
    "20,000 inserts": (search_tree, shuffled(20_000)),
}


def to_html(function, *arguments):
    return trace(function, *arguments).show().html


def to_text(function, *arguments):
    text = io.StringIO()
    pysnooper.snoop(text, depth=ANY_DEPTH, color=False)(function)(*arguments)
    return text.getvalue()


def seconds(job):
    gc.collect()  # or this job would pay for clearing up after the last
    start = time.process_time()
    job()
    return time.process_time() - start


def rows(repeats=3):
    """Yield each job's name, our seconds and PySnooper's."""
    for name, call in (JOBS | OTHER_JOBS | SMALL_JOBS).items():
        jobs = partial(to_html, *call), partial(to_text, *call)
        yield name, *(min(seconds(job) for _ in range(repeats)) for job in jobs)


if __name__ == "__main__":
    print("| Run | To HTML, s | PySnooper, s | Ratio | Must, aim |")
    print("| --- | --- | --- | --- | --- |")
    for name, ours, theirs in rows():
        target = TARGET if name in JOBS else OTHER_TARGET
        print(f"| {name} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.2f}x | {target} |")
    print("\n| Runaway | Stopped, s | Limit |\n| --- | --- | --- |")
    for name, call in RUNAWAYS.items():
        print(f"| {name} | {seconds(partial(trace, *call)):.2f} | {MAX_SECONDS_TO_STOP:.0f} |")
