"""Textbook programs on linked structures, arrays, tables and graphs, as students write them."""

import heapq
from collections import deque

from tests.pictures.structures import Link, Node


def delete(node, key):
    if node is None:
        return None
    if key < node.key:
        node.left = delete(node.left, key)
    elif key > node.key:
        node.right = delete(node.right, key)
    elif node.left is None or node.right is None:
        return node.left or node.right
    else:
        successor = node.right
        while successor.left:
            successor = successor.left
        successor.right = delete(node.right, successor.key)
        successor.left = node.left
        return successor
    return node


class Avl:
    def __init__(self, key):
        self.key, self.height, self.left, self.right = key, 1, None, None


def height(node):
    return node.height if node else 0


def rotate_right(top):
    child = top.left
    top.left = child.right
    child.right = top
    top.height = 1 + max(height(top.left), height(top.right))
    child.height = 1 + max(height(child.left), top.height)
    return child


def rotate_left(top):
    child = top.right
    top.right = child.left
    child.left = top
    top.height = 1 + max(height(top.left), height(top.right))
    child.height = 1 + max(top.height, height(child.right))
    return child


def avl_insert(node, key):
    if node is None:
        return Avl(key)
    if key < node.key:
        node.left = avl_insert(node.left, key)
    else:
        node.right = avl_insert(node.right, key)
    left, right = height(node.left), height(node.right)
    node.height = 1 + max(left, right)
    if left > right + 1:
        if key >= node.left.key:
            node.left = rotate_left(node.left)
        return rotate_right(node)
    if right > left + 1:
        if key < node.right.key:
            node.right = rotate_right(node.right)
        return rotate_left(node)
    return node


def avl_tree(keys):
    root = None
    for key in keys:
        root = avl_insert(root, key)
    return root


class Trie:
    def __init__(self):
        self.children = {}
        self.is_word = False


def add_word(node, word):
    if not word:
        node.is_word = True
        return
    if word[0] not in node.children:
        node.children[word[0]] = Trie()
    add_word(node.children[word[0]], word[1:])


def trie_of(words):
    root = Trie()
    for word in words:
        add_word(root, word)
    return root


class Family:
    def __init__(self, name, *children):
        self.name, self.children = name, list(children)


def mirror(node):
    node.children.reverse()
    for child in node.children:
        mirror(child)


def breadth_first(root):
    queue, keys = deque([root]), []
    while queue:
        node = queue.popleft()
        keys.append(node.key)
        for child in (node.left, node.right):
            if child:
                queue.append(child)
    return keys


def merge_chains(first, second):
    start = tail = Link(0)
    while first and second:
        if first.value < second.value:
            tail.next, first = first, first.next
        else:
            tail.next, second = second, second.next
        tail = tail.next
    tail.next = first or second
    return start.next


def relink(nodes, moves):
    """Set links at random, which makes trees, shared nodes and cycles."""
    for source, side, target in moves:
        node = nodes[source]
        setattr(node, side, None if target is None else nodes[target])


def loose_nodes(count):
    nodes = [Node(key) for key in range(count)]
    nodes[0].left = nodes[1]
    return nodes


def sift_down(heap, root, end):
    child = 2 * root + 1
    if child + 1 < end and heap[child + 1] > heap[child]:
        child += 1
    if child < end and heap[child] > heap[root]:
        heap[root], heap[child] = heap[child], heap[root]
        sift_down(heap, child, end)


def quicksort(items, low, high):
    if low < high:
        pivot, i = items[high], low
        for j in range(low, high):
            if items[j] < pivot:
                items[i], items[j] = items[j], items[i]
                i += 1
        items[i], items[high] = items[high], items[i]
        quicksort(items, low, i - 1)
        quicksort(items, i + 1, high)


def count_routes(rows, columns):
    table = [[1] * columns for _ in range(rows)]
    for i in range(1, rows):
        for j in range(1, columns):
            table[i][j] = table[i - 1][j] + table[i][j - 1]
    return table[-1][-1]


def flood(grid, row, column):
    if 0 <= row < len(grid) and 0 <= column < len(grid[0]) and grid[row][column] == 0:
        grid[row][column] = 1
        for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            flood(grid, row + down, column + across)


def visit(graph, town, seen, depth=0):
    seen.add(town)
    for other in graph[town]:
        if other not in seen:
            visit(graph, other, seen, depth + 1)


def shortest(graph, start):
    distance, waiting = {start: 0}, [(0, start)]
    while waiting:
        so_far, town = heapq.heappop(waiting)
        for other, length in graph[town]:
            if so_far + length < distance.get(other, 999):
                distance[other] = so_far + length
                heapq.heappush(waiting, (so_far + length, other))
    return distance


CITIES = {
    "London": ["Paris", "Amsterdam"],
    "Paris": ["London", "Madrid", "Zurich", "Amsterdam"],
    "Amsterdam": ["London", "Paris", "Berlin"],
    "Berlin": ["Amsterdam", "Warsaw", "Vienna"],
    "Madrid": ["Paris"],
    "Zurich": ["Paris", "Vienna", "Rome"],
    "Vienna": ["Berlin", "Zurich", "Warsaw"],
    "Warsaw": ["Berlin", "Vienna"],
    "Rome": ["Zurich"],
}
ROADS = {
    "A": [("B", 4), ("C", 1)],
    "B": [("D", 1), ("A", 7)],
    "C": [("B", 2), ("D", 5), ("A", 1)],
    "D": [("E", 3)],
    "E": [],
}
