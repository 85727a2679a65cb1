"""Programs that a lecture would step through."""

from functools import cache

SIXTEEN = [38, 27, 43, 3, 9, 82, 10, 55, 61, 14, 70, 26, 91, 5, 47, 33]


def toss(chosen, n, found):
    if n == 0:
        found.append(list(chosen))
        return
    for side in "HT":
        chosen.append(side)
        toss(chosen, n - 1, found)
        chosen.pop()


def merge(left, right):
    merged, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def merge_sort(items):
    if len(items) <= 1:
        return items
    middle = len(items) // 2
    return merge(merge_sort(items[:middle]), merge_sort(items[middle:]))


def cached_fib():
    """With an empty cache of its own."""

    @cache
    def fib(n):
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    return fib
