"""Ranking and unranking."""

from itertools import product
from math import factorial, prod
from random import Random

from coursework.exercises.bank.lesson07 import Shape, catalan_by_formula
from coursework.exercises.definition import FixBug, PredictTrace, WriteFunction

SMALL_RADICES: list[list[int]] = [[], [2], [3], [2, 3], [3, 2], [2, 4, 3]]


def tuples_in_order(radices: list[int]) -> list[list[int]]:
    """The first place changes fastest."""
    return [list(digits[::-1]) for digits in product(*map(range, reversed(radices)))]


def place_values(radices: list[int]) -> list[int]:
    return [prod(radices[:place]) for place in range(len(radices))]


def tuple_by_division(radices: list[int], rank: int) -> list[int]:
    places = zip(place_values(radices), radices, strict=True)
    return [(rank - 1) // value % radix for value, radix in places]


def rank_by_place_value(radices: list[int], digits: list[int]) -> int:
    places = zip(place_values(radices), digits, strict=True)
    return 1 + sum(value * digit for value, digit in places)


def random_rank(random: Random) -> tuple[list[int], int]:
    radices = random.choices(range(2, 10), k=random.randint(8, 14))
    return radices, random.randint(1, prod(radices))


def random_digits(random: Random) -> tuple[list[int], list[int]]:
    radices, rank = random_rank(random)
    return radices, tuple_by_division(radices, rank)


def gray_by_xor(n: int) -> list[str]:
    codes = (count ^ (count >> 1) for count in range(2**n))
    return ["".join(str(code >> place & 1) for place in range(n)) for code in codes]


def permutation_by_factorials(items: list[int], rank: int) -> list[int]:
    unused = list(items)
    return [unused.pop((rank - 1) // factorial(k - 1) % k) for k in range(len(items), 0, -1)]


def random_permutation_rank(random: Random) -> tuple[list[int], int]:
    n = random.randint(10, 14)
    return list(range(1, n + 1)), random.randint(1, factorial(n))


def shape_by_counting(n: int, rank: int) -> Shape:
    """Find the size of each subtree in preorder, and then join them up from the last."""
    sizes, waiting = [], [(n, rank - 1)]
    while waiting:
        size, skipped = waiting.pop()
        sizes.append(size)
        for left in range(size):
            rights = catalan_by_formula(size - 1 - left)
            if skipped < catalan_by_formula(left) * rights:
                waiting += [(size - 1 - left, skipped % rights), (left, skipped // rights)]
                break
            skipped -= catalan_by_formula(left) * rights
    built: list[Shape] = []
    for size in reversed(sizes):
        built.append((built.pop(), built.pop()) if size else None)
    return built[0]


EXERCISES = (
    PredictTrace(
        name="odometer",
        level="warm-up",
        task="What list does `odometer(17, [2, 4, 3])` return?",
        code="""
            def odometer(clicks, radices):
                if not radices:
                    return []
                carried, digit = divmod(clicks, radices[0])
                return [digit] + odometer(carried, radices[1:])
        """,
        call="odometer(17, [2, 4, 3])",
        starter="odometer_reading = ...",
        hints=(
            "`divmod(17, 2)` is `(8, 1)`: the quotient and the remainder.",
            "Each call keeps its remainder, and passes its quotient on to the next.",
        ),
    ),
    FixBug(
        name="fix-rank",
        task="""`tuple_rank(radices, digits)` should return the rank of a mixed-radix tuple. Ranks
            count from 1 and the first place changes fastest, so `tuple_rank([2, 3], [0, 0])`
            should be `1`. It is not. Find the bug and fix it.""",
        starter="""
            def tuple_rank(radices, digits):
                if not radices:
                    return 1
                rest = tuple_rank(radices[1:], digits[1:])
                return digits[0] + radices[0] * rest
        """,
        oracle=rank_by_place_value,
        inputs=[
            (radices, digits) for radices in SMALL_RADICES for digits in tuples_in_order(radices)
        ],
        random_input=random_digits,
        hints=(
            "The base case is right: the only tuple with no places has rank 1.",
            "If the rest has rank `r`, how many whole turns has the first place already made?",
        ),
    ),
    WriteFunction(
        name="gray-code",
        task="""Write `gray_code(n)`, which lists the strings of `n >= 0` bits in reflected Gray
            order, with the first bit changing fastest. `gray_code(0)` is `[""]`, and
            `gray_code(2)` is `["00", "10", "11", "01"]`.""",
        starter="def gray_code(n):\n    ...",
        oracle=gray_by_xor,
        inputs=range(9),
        hints=(
            "Cover the last bit of each string in `gray_code(2)`. What do you see?",
            "Go through the shorter code forwards, adding `0`, and then backwards, adding `1`.",
        ),
    ),
    WriteFunction(
        name="unrank-permutation",
        task="""Put all the orderings of the sorted list `items` in dictionary order. Write
            `unrank_permutation(items, rank)`, which returns the one with this rank, counting
            from 1. There may be far too many to list. `unrank_permutation([1, 2, 3], 4)` is
            `[2, 3, 1]`.""",
        starter="def unrank_permutation(items, rank):\n    ...",
        oracle=permutation_by_factorials,
        inputs=[(list(range(1, n + 1)), k + 1) for n in range(5) for k in range(factorial(n))],
        random_input=random_permutation_rank,
        shortcuts=("itertools.permutations",),
        speed_advice="Skip whole blocks of orderings by counting them, without listing any.",
        hints=(
            "How many orderings start with each item? `math.factorial` may help.",
            "Divide `rank - 1` by that number. The quotient says which item comes first.",
            "The remainder, plus 1, is the rank among the orderings of the other items.",
        ),
    ),
    WriteFunction(
        name="unrank-shape",
        level="challenge",
        task="""A shape is `None` or a pair `(left, right)`. Put the shapes with `n` nodes in order
            of the size of `left`, then the rank of `left`, then the rank of `right`. Write
            `unrank_shape(n, rank)`, which returns the one with this rank, counting from 1, without
            listing the others. `unrank_shape(3, 3)` is `((None, None), (None, None))`.""",
        starter="""
            from math import comb


            def shape_count(n):
                return comb(2 * n, n) // (n + 1)


            def unrank_shape(n, rank):
                ...
        """,
        oracle=shape_by_counting,
        inputs=[(n, k + 1) for n in range(6) for k in range(catalan_by_formula(n))],
        random_input=lambda random: (16, random.randint(1, catalan_by_formula(16))),
        random_count=6,
        speed_advice="Skip whole blocks of shapes by counting them, without listing any.",
        hints=(
            "`shape_count(k) * shape_count(n - 1 - k)` shapes have `k` nodes on the left.",
            "Take those blocks from `rank - 1` until what is left falls inside one.",
            "Divide what is left by the number of right shapes. That gives both ranks, less 1.",
        ),
    ),
)
