# %% order-link-total
def link_total(link):
    if link is None:
        return 0
    rest = link_total(link.next)
    return link.value + rest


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


# %% follow-the-links
relink_returns = "CAT"


# %% value-at
def value_at(link, index):
    if index == 0:
        return link.value
    return value_at(link.next, index - 1)


# %% reverse-links
def reverse_links(link, done=None):
    if link is None:
        return done
    rest = link.next
    link.next = done
    return reverse_links(rest, link)


# %% right-to-left
visit_prints = [2, 7, 4, 6, 9, 1]


# %% leaf-paths
def leaf_paths(node):
    if node is None:
        return []
    if node.left is None and node.right is None:
        return [[node.value]]
    below = leaf_paths(node.left) + leaf_paths(node.right)
    return [[node.value] + path for path in below]
