# %% order-smallest
def smallest_value(node):
    if node.left is None:
        return node.value
    return smallest_value(node.left)


# %% insert-repeats
from coursework.linked import Node


def insert_again(node, value):
    if node is None:
        return Node(value)
    if value < node.value:
        node.left = insert_again(node.left, value)
    else:
        node.right = insert_again(node.right, value)
    return node


# %% delete-by-hand
after_removal_returns = [8, 5, 3]


# %% rotate-left
def rotate_left(node):
    top = node.right
    node.right = top.left
    top.left = node
    return top


# %% sift-up
def sift_up(heap, index):
    parent = (index - 1) // 2
    if index > 0 and heap[index] < heap[parent]:
        heap[index], heap[parent] = heap[parent], heap[index]
        sift_up(heap, parent)


# %% can-reach
def leads_to(graph, vertex, goal, seen):
    if vertex == goal:
        return True
    seen.append(vertex)
    for neighbour in graph[vertex]:
        if neighbour not in seen and leads_to(graph, neighbour, goal, seen):
            return True
    return False


def can_reach(graph, start, goal):
    return leads_to(graph, start, goal, [])


# %% largest-component
def add_component(graph, vertex, seen):
    seen.append(vertex)
    for neighbour in graph[vertex]:
        if neighbour not in seen:
            add_component(graph, neighbour, seen)


def largest_component(graph):
    seen = []
    largest = 0
    for vertex in graph:
        if vertex not in seen:
            before = len(seen)
            add_component(graph, vertex, seen)
            largest = max(largest, len(seen) - before)
    return largest


# %% fix-cycle
def returns_to_path(graph, vertex, path):
    if vertex in path:
        return True
    path.append(vertex)
    for neighbour in graph[vertex]:
        if returns_to_path(graph, neighbour, path):
            return True
    path.pop()
    return False


def contains_cycle(graph):
    for vertex in graph:
        if returns_to_path(graph, vertex, []):
            return True
    return False


# %% finish-order
finish_prints = ["D", "B", "E", "C", "A"]


# %% terms-needed
def terms_for(needs, course, memo):
    if course not in memo:
        slowest = 0
        for earlier in needs[course]:
            slowest = max(slowest, terms_for(needs, earlier, memo))
        memo[course] = 1 + slowest
    return memo[course]


def terms_needed(needs, course):
    return terms_for(needs, course, {})


# %% is-search-tree
def lies_between(node, low, high):
    if node is None:
        return True
    if not low < node.value < high:
        return False
    return lies_between(node.left, low, node.value) and lies_between(node.right, node.value, high)


def is_search_tree(node):
    return lies_between(node, -float("inf"), float("inf"))
