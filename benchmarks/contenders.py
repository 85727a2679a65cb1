"""The Python side of each race. `python -m benchmarks.contenders NAME ARGUMENTS` runs one.

A contender imports and prepares what it needs, and gives back the call to be timed. That call's
result is the answer which both sides must agree on.
"""

import random
import sys
import time
import zlib
from collections import Counter
from fractions import Fraction
from itertools import product


def count_queens(n, workers):
    from coursework import queens

    return lambda: queens.count(n, workers=workers)


def count_solutions(last, target, decimal_point=0):
    from coursework import puzzle

    return lambda: puzzle.count(range(1, last + 1), target, decimal_point=bool(decimal_point))


def write_solutions(last, target):
    from coursework import puzzle

    return lambda: len([str(found) for found in puzzle.solutions(range(1, last + 1), target)])


def reachable_values(last):
    from coursework import puzzle

    return lambda: len(puzzle.reachable(range(1, last + 1), prune=False))


def plain_reachable_values(last):
    return lambda: len(_plain_table(1, last + 1, {}))


def _plain_table(start, stop, known):
    """The dynamic programming that a student would write: a Counter of Fractions for each run."""
    if (start, stop) not in known:
        ways = known[start, stop] = Counter([Fraction(start)] if stop == start + 1 else [])
        for middle in range(start + 1, stop):
            lefts, rights = _plain_table(start, middle, known), _plain_table(middle, stop, known)
            for (x, x_ways), (y, y_ways) in product(lefts.items(), rights.items()):
                for value in [x + y, x - y, x * y] + ([x / y] if y else []):
                    ways[value] += x_ways * y_ways
    return known[start, stop]


def tree_batches(n):
    from coursework import trees

    return lambda: sum(len(batch) for batch in trees.BinaryTrees(n).batches())


def tree_loop(n):
    from coursework import trees

    return lambda: _count_in_a_loop(trees.BinaryTrees(n))


def pair_loop(n):
    from coursework import trees

    return lambda: _count_in_a_loop(trees.BinaryTrees(n).pairs())


def plain_tree_loop(n):
    return lambda: _count_in_a_loop(_plain_algorithm_b(n))


def _count_in_a_loop(shapes):
    total = 0
    for _left, _right in shapes:
        total += 1
    return total


def _plain_algorithm_b(n):
    """The generator that a student would write from Knuth's description."""
    left, right = [0, *range(2, n + 1), 0, 1], [0] * (n + 2)
    while True:
        yield tuple(left[1 : n + 1]), tuple(right[1 : n + 1])
        j = 1
        while not left[j]:
            right[j], left[j] = 0, j + 1
            j += 1
        if j > n:
            return
        y, k = left[j], 0
        while right[y]:
            k, y = y, right[y]
        if k:
            right[k] = 0
        else:
            left[j] = 0
        right[y], right[j] = right[j], y


LARK_INFIX = r"""
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: atom | product "*" atom -> multiply | product "/" atom -> divide
?atom: NUMBER | CNAME | "-" atom -> negate | "(" sum ")"
%import common (CNAME, NUMBER, WS)
%ignore WS
"""
OPERANDS = ["a", "b", "x", "7", "12", "365", "2.5", "rate"]
SYMBOLS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}


def parse_infix(length):
    from coursework import expressions

    text = _random_infix(length, random.Random(1))
    return lambda: expressions.parse(text)


def lark_infix(length):
    from lark import Lark

    text = _random_infix(length, random.Random(1))
    parser = Lark(LARK_INFIX, start="sum", parser="lalr")
    return lambda: parser.parse(text)


def _random_infix(length, source):
    """An expression of exactly this many characters."""
    if length < 5:
        return source.choice([word for word in OPERANDS if len(word) == length])
    if source.random() < 0.25:
        return f"({_random_infix(length - 2, source)})"
    split = source.randint(1, length - 4)
    left, right = _random_infix(split, source), _random_infix(length - 3 - split, source)
    return f"{left} {source.choice('+-*/')} {right}"


def _answer(result):
    """A count as it is, and either parser's tree as a checksum of its prefix form."""
    if isinstance(result, int):
        return result
    prefix = result.prefix() if hasattr(result, "prefix") else _lark_prefix(result)
    return zlib.crc32(prefix.encode())


def _lark_prefix(tree):
    if isinstance(tree, str):
        return tree
    return " ".join([SYMBOLS[tree.data], *map(_lark_prefix, tree.children)])


def _timed(call):
    start = time.perf_counter()
    result = call()
    seconds = time.perf_counter() - start
    return _answer(result), seconds


if __name__ == "__main__":
    call = globals()[sys.argv[1]](*map(int, sys.argv[2:]))
    (answer, first), (again, second) = _timed(call), _timed(call)
    assert answer == again
    print(answer, first, second)
