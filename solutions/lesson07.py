# %% order-empty
def count_empty(shape):
    if shape is None:
        return 1
    left, right = shape
    return count_empty(left) + count_empty(right)


# %% height
def height(shape):
    if shape is None:
        return 0
    left, right = shape
    return 1 + max(height(left), height(right))


# %% catalan
def catalan(n):
    if n == 0:
        return 1
    return sum(catalan(left) * catalan(n - 1 - left) for left in range(n))


# %% subtree-size
def subtree_size(left, right, node):
    if node == 0:
        return 0
    on_left = subtree_size(left, right, left[node - 1])
    on_right = subtree_size(left, right, right[node - 1])
    return 1 + on_left + on_right


# %% parentheses-of-a-shape
shape_as_parentheses = "(()())()"


# %% all-shapes
def all_shapes(n):
    if n == 0:
        return [None]
    shapes = []
    for size in range(n):
        for left in all_shapes(size):
            for right in all_shapes(n - 1 - size):
                shapes.append((left, right))
    return shapes


# %% fix-slow-count
known = {0: 1}


def count_shapes(n):
    if n not in known:
        known[n] = sum(count_shapes(left) * count_shapes(n - 1 - left) for left in range(n))
    return known[n]


# %% links
def links(shape):
    lefts, rights = [], []

    def add(subtree):
        if subtree is None:
            return 0
        lefts.append(0)
        rights.append(0)
        number = len(lefts)
        lefts[number - 1] = add(subtree[0])
        rights[number - 1] = add(subtree[1])
        return number

    add(shape)
    return lefts, rights
