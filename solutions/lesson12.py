# %% shared-tail
double_both_returns = [2, 12, 10]


# %% count-leaves
def count_leaves(node):
    if node is None:
        return 0
    if node.left is None and node.right is None:
        return 1
    return count_leaves(node.left) + count_leaves(node.right)


# %% without
from coursework.linked import Link


def without(link, value):
    if link is None:
        return None
    rest = without(link.next, value)
    if link.value == value:
        return rest
    return Link(link.value, rest)


# %% fix-mirror
def mirror(node):
    if node is not None:
        node.left, node.right = node.right, node.left
        mirror(node.left)
        mirror(node.right)


# %% flatten
def flatten(nested):
    numbers = []
    for item in nested:
        if isinstance(item, list):
            numbers += flatten(item)
        else:
            numbers.append(item)
    return numbers


# %% is-search-tree
def lies_between(node, low, high):
    if node is None:
        return True
    if not low < node.value < high:
        return False
    return lies_between(node.left, low, node.value) and lies_between(node.right, node.value, high)


def is_search_tree(node):
    return lies_between(node, -float("inf"), float("inf"))
