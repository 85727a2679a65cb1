"""Tuples for a `for` loop, a block at a time.

Within a block only the fast places change, in a pattern that `itertools` can repeat. A step of
Python moves the slow places on between blocks. `wanted` is how many tuples may be read.

The items are those of the textbook steps in `tuples.steps`. Arrays are filled in `_fast_batches`,
which is apart because a loop must not wait for NumPy.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, cycle, islice, product, repeat, takewhile
from math import prod
from operator import add, mul

from coursework.tuples.steps import Digits, add_one, flip_one

Blocks = Iterator[Iterable[Digits]]

MAX_CYCLE = 256
MAX_FAST_BITS = 10


def odometer_blocks(digits: Digits, radices: Digits, rank: int, wanted: int) -> Blocks:
    """The tuples from `digits` on, which has this rank.

    A block is one turn of a wheel, while faster wheels cycle and slower ones wait.
    """
    if not radices:
        yield [()]
        return
    wheel = len(periods(radices, up_to=min(wanted, MAX_CYCLE))[: len(radices) - 1])
    fast, radix, slow = radices[:wheel], radices[wheel], radices[wheel + 1 :]
    period, columns = prod(fast), _columns(fast)
    start, *tail = digits[wheel:]

    def turn(start: int) -> Iterator[Digits]:
        shown: Iterable[int] = range(start, radix)
        if period > 1:
            shown = chain.from_iterable(map(repeat, shown, repeat(period)))
        return zip(*map(cycle, columns), shown, *map(repeat, tail), strict=False)

    yield islice(turn(start), (rank - 1) % period, None)
    while add_one(tail, slow):
        yield turn(0)


def periods(radices: Digits, up_to: int) -> list[int]:
    """After how many tuples the first wheel repeats, and the first two, and so on."""
    return list(takewhile(lambda period: period <= up_to, accumulate(radices, mul)))


def _columns(radices: Digits) -> list[Digits]:
    """What each wheel shows, until they all return to 0."""
    last_place_first = product(*map(range, reversed(radices)))
    return list(zip(*last_place_first, strict=True))[::-1]


def gray_blocks(
    bits: Digits, code: Callable[[int], list[Digits]], rank: int, wanted: int
) -> Blocks:
    """The tuples from `bits` on, which has this rank. `code(n)` lists a short code in full.

    Between flips of the slow bits, the fast ones run forwards and backwards by turns.
    """
    places = min(len(bits), wanted.bit_length(), MAX_FAST_BITS)
    flips, start = divmod(rank - 1, 2**places)
    heads = code(places)
    if flips % 2:
        heads = heads[::-1]
    tail = list(bits[places:])
    yield map(add, heads[start:], repeat(tuple(tail)))
    while flip_one(tail):
        heads = heads[::-1]
        yield map(add, heads, repeat(tuple(tail)))
