# %% order-next-setting
def next_setting(radices, digits):
    if not digits:
        return []
    if digits[0] + 1 < radices[0]:
        return [digits[0] + 1] + digits[1:]
    return [0] + next_setting(radices[1:], digits[1:])


# %% odometer
odometer_reading = [1, 0, 2]


# %% bits-at
def bits_at(n, rank):
    if n == 0:
        return ""
    block = 2 ** (n - 1)
    if rank <= block:
        return "0" + bits_at(n - 1, rank)
    return "1" + bits_at(n - 1, rank - block)


# %% fix-rank
def tuple_rank(radices, digits):
    if not radices:
        return 1
    return 1 + digits[0] + radices[0] * (tuple_rank(radices[1:], digits[1:]) - 1)


# %% gray-code
def gray_code(n):
    if n == 0:
        return [""]
    shorter = gray_code(n - 1)
    return [bits + "0" for bits in shorter] + [bits + "1" for bits in reversed(shorter)]


# %% unrank-permutation
from math import factorial


def unrank_permutation(items, rank):
    if not items:
        return []
    at, skipped = divmod(rank - 1, factorial(len(items) - 1))
    return [items[at], *unrank_permutation(items[:at] + items[at + 1 :], skipped + 1)]


# %% unrank-shape
from math import comb


def shape_count(n):
    return comb(2 * n, n) // (n + 1)


def unrank_shape(n, rank):
    skipped = rank - 1
    for size in range(n):
        rights = shape_count(n - 1 - size)
        if skipped < shape_count(size) * rights:
            left, right = divmod(skipped, rights)
            return unrank_shape(size, left + 1), unrank_shape(n - 1 - size, right + 1)
        skipped -= shape_count(size) * rights
    return None
