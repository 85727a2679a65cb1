"""Functions as a student might write them. They need nothing but the standard library."""

import contextlib
import itertools
import sys
from dataclasses import dataclass
from functools import cache


def factorial(n):
    if n == 0:
        return 1
    smaller = factorial(n - 1)
    return n * smaller


def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


@cache
def cached_fib(n):
    return n if n < 2 else cached_fib(n - 1) + cached_fib(n - 2)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def subsets(items):
    if not items:
        yield []
        return
    for rest in subsets(items[1:]):
        yield rest
        yield [items[0], *rest]


def first_subset(items):
    found = next(subsets(items))
    subsets(items)  # never started
    return found, any(len(subset) == 1 for subset in subsets(items))


def countdown(n):
    if n:
        yield n
        yield from countdown(n - 1)


def permutations(text):
    if not text:
        return [""]
    return [
        letter + rest
        for at, letter in enumerate(text)
        for rest in permutations(text[:at] + text[at + 1 :])
    ]


def count_queens(n, rows):
    if len(rows) == n:
        return 1
    total = 0
    for row in range(1, n + 1):
        if all(
            row != other and abs(row - other) != len(rows) - at for at, other in enumerate(rows)
        ):
            rows.append(row)
            total += count_queens(n, rows)
            rows.pop()
    return total


def hanoi(n, pegs, source="A", spare="B", target="C"):
    if n > 0:
        hanoi(n - 1, pegs, source, target, spare)
        pegs[target].append(pegs[source].pop())
        print("move", n, "to", target)
        hanoi(n - 1, pegs, spare, source, target)


def palindrome(text):
    def between(first, last):
        if first >= last:
            return True
        return text[first] == text[last] and between(first + 1, last - 1)

    return between(0, len(text) - 1)


def inverse(n):
    return 1 / n if n < 1 else inverse(n - 1)


def careful(n):
    try:
        with contextlib.nullcontext():
            result = inverse(n)
    except ZeroDivisionError:
        result = None
    finally:
        print("done")
    return result


def every_statement(n):
    total, seen = 0, {"b", "a", "c"}
    while True:
        n -= 1
        if n % 2:
            continue
        elif n < 0:  # noqa: RET507
            break
        else:
            pass
    while total < 3 and (
        len(seen) > 0  # a condition over two lines
    ):
        total += sum({k: k for k in range(total + 2)})
    for letter in sorted(seen):
        match letter:
            case "a":
                total += 1
            case _ if total > 100:
                break
    else:
        double = lambda k: 2 * k  # noqa: E731
    for k in range(2): total += double(k)  # fmt: skip  # noqa: E701
    assert total
    return total


@dataclass
class Node:
    value: int
    rest: "Node | None" = None

    def total(self):
        return self.value + (self.rest.total() if self.rest else 0)


class Bag:
    def __init__(self):
        self.items = []

    def fill(self, n):
        if n:
            self.items.append(n)
            self.fill(n - 1)


def build_and_add():
    return Node(1, Node(2)).total()


def repeats(n):
    return repeats(n)


def steps_past(n):
    return 0 if n == 0 else steps_past(n - 2)


def spins():
    count = 0
    while True:
        for _ in range(3):
            count += 1


def spins_on_one_line():
    while True: pass  # fmt: skip  # noqa: E701


def swallows_in_a_loop():
    count = 0
    while True:
        try:
            while True:
                count += 1
        except:  # noqa: E722
            count = 0


def swallows_and_recurses(n):
    try:
        return swallows_and_recurses(n + 1)
    except:  # noqa: E722
        return swallows_and_recurses(n + 1)


def swallows_with_suppress():
    while True:
        with contextlib.suppress(BaseException):
            spins()


def swallows_in_finally():
    while True:
        try:
            spins()
        finally:
            continue  # noqa: B012


def swallows_and_returns():
    try:
        spins()
    except BaseException:
        return "fine"


def floods():
    while True:
        with contextlib.suppress(BaseException):
            print("again and again")


def endless_comprehension():
    return [k for k in itertools.count() if k < 0]


def endless_generator():
    yield from itertools.count()


def doubles(text):
    return doubles(text + text)


def squares():
    n = 3
    while n > 0:
        n *= n


def asks():
    while True:
        with contextlib.suppress(BaseException):
            return input("n? ")


def leaves():
    sys.exit(1)


FINISHING = [
    (factorial, 3),
    (fib, 4),
    (is_even, 3),
    (subsets, [1, 2]),
    (first_subset, [1, 2]),
    (countdown, 2),
    (permutations, "abc"),
    (count_queens, 4, []),
    (palindrome, "level"),
    (inverse, 2),
    (careful, 1),
    (every_statement, 3),
    (build_and_add,),
]

STOPPED = [
    ("runaway-recursion", repeats, 1),
    ("runaway-recursion", steps_past, 3),
    ("runaway-recursion", swallows_and_recurses, 0),
    ("endless-loop", spins),
    ("endless-loop", spins_on_one_line),
    ("endless-loop", swallows_in_a_loop),
    ("endless-loop", swallows_with_suppress),
    ("endless-loop", swallows_in_finally),
    ("endless-loop", swallows_and_returns),
    ("endless-loop", endless_comprehension),
    ("too-many-steps", endless_generator),
    ("too-many-steps", fib, 50),
    ("print-flood", floods),
    ("huge-value", doubles, "ab"),
    ("huge-value", squares),
    ("input", asks),
    ("exit", leaves),
]
