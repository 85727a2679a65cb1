"""Lesson 8. Ranking and unranking."""

from fractions import Fraction
from itertools import pairwise, product
from math import factorial, prod
from random import Random

from coursework import trees, tuples
from coursework.course.lesson07 import Shape, catalan_by_formula
from coursework.exercises import FixBug, Lesson, OrderLines, PredictTrace, Quiz, WriteFunction

SMALL_RADICES: list[list[int]] = [[], [2], [3], [2, 3], [3, 2], [2, 4, 3], [1, 2]]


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
    n = random.randint(10, 24)  # past 18, a float cannot hold the rank
    rank = random.choice([random.randint(1, factorial(n)), factorial(n - 1) * random.randint(1, n)])
    return sorted(random.sample(range(-9, 40), n)), rank


def random_shape_rank(random: Random) -> tuple[int, int]:
    n = random.choice([16, 36])  # at 36, a float cannot hold the rank
    return n, random.randint(1, catalan_by_formula(n))


def shape_by_counting(n: int, rank: int, left_fastest: bool = False) -> Shape:
    """Return the shape of this `rank`: find its subtrees' sizes in preorder, then join them."""
    sizes, waiting = [], [(n, rank - 1)]
    while waiting:
        size, skipped = waiting.pop()
        sizes.append(size)
        for left in range(size):
            lefts, rights = catalan_by_formula(left), catalan_by_formula(size - 1 - left)
            if skipped < lefts * rights:
                ranks = divmod(skipped, lefts)[::-1] if left_fastest else divmod(skipped, rights)
                waiting += [(size - 1 - left, ranks[1]), (left, ranks[0])]
                break
            skipped -= lefts * rights
    built: list[Shape] = []
    for size in reversed(sizes):
        built.append((built.pop(), built.pop()) if size else None)
    return built[0]


def is_setting(radices: list[int], digits: list[int]) -> bool:
    return all(0 <= digit < radix for radix, digit in zip(radices, digits, strict=True))


def bits_by_format(n: int, rank: int) -> str:
    return f"{2**n + rank - 1:b}"[1:]


def random_bits_rank(random: Random) -> tuple[int, int]:
    n = random.choice([9, 30, 70])  # at 70, a float cannot hold the rank
    return n, random.randint(1, 2**n)


def permutation_in_floats(items: list[int], rank: int) -> list[int]:
    unused, ordering = list(items), []
    while unused:
        block = factorial(len(unused) - 1)
        at = int((rank - 1) / block)
        ordering.append(unused.pop(at))
        rank -= at * block
    return ordering


EXERCISES = (
    OrderLines(
        name="order-next-setting",
        level="warm-up",
        task="""Build `next_setting(radices, digits)`, which turns the first wheel by one. A wheel
            that passes its last digit goes back to 0, and turns the next wheel.
            `next_setting([2, 4, 3], [1, 3, 0])` is `[0, 0, 1]`.""",
        starter="def next_setting(radices, digits):\n    ...",
        lines=(
            "if digits[0] + 1 < radices[0]:",
            "if not digits:",
            "return [0] + next_setting(radices[1:], digits[1:])",
            "return []",
            "return [digits[0] + 1] + digits[1:]",
        ),
        distractors=("if digits[0] < radices[0]:",),
        oracle=lambda radices, digits: tuple_by_division(
            radices, rank_by_place_value(radices, digits) + 1
        ),
        inputs=[
            (radices, digits) for radices in SMALL_RADICES for digits in tuples_in_order(radices)
        ],
        random_input=random_digits,
        random_count=4,
        precondition=is_setting,
        hints=(
            "Test for a lock with no wheels before you look at `digits[0]`.",
            "A wheel of radix 2 shows only 0 or 1. When can it turn without going back to 0?",
        ),
    ),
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
    WriteFunction(
        name="bits-at",
        task="""The strings of two bits, in dictionary order, are `00`, `01`, `10` and `11`. Write
            `bits_at(n, rank)`, which returns the string of `n >= 0` bits with this rank, counting
            from 1. There may be too many strings to list. `bits_at(3, 5)` is `"100"`.""",
        starter="def bits_at(n, rank):\n    ...",
        oracle=bits_by_format,
        inputs=[(n, k + 1) for n in range(5) for k in range(2**n)],
        random_input=random_bits_rank,
        random_count=6,
        speed_advice="Skip a whole block of strings by counting them, without listing any.",
        precondition=lambda n, rank: 0 <= n <= 80 and 1 <= rank <= 2**n,
        pitfalls={
            "Here the first bit changes fastest. In dictionary order, the last bit does.": (
                lambda n, rank: bits_by_format(n, rank)[::-1]
            ),
        },
        hints=(
            "There are two blocks: the strings that start with `0`, and those that start with `1`.",
            "Each block has `2 ** (n - 1)` strings. Is the rank inside the first block?",
            "If it is not, subtract the size of the first block from the rank before the call.",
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
        precondition=is_setting,
        pitfalls={
            "These are the ranks when the last place changes fastest. Here the first place does.": (
                lambda radices, digits: rank_by_place_value(radices[::-1], digits[::-1])
            ),
        },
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
        precondition=lambda n: n >= 0,
        pitfalls={
            "This is the odometer's order, in which several bits can change at once.": (
                lambda n: [bits_by_format(n, k + 1)[::-1] for k in range(2**n)]
            ),
            "This is a Gray code, but its last bit changes fastest. The first bit should.": (
                lambda n: [bits[::-1] for bits in gray_by_xor(n)]
            ),
        },
        hints=(
            "Cover the last bit of each string in `gray_code(2)`. What do you see?",
            "Go through the shorter code forwards, adding `0`, and then backwards, adding `1`.",
        ),
    ),
    WriteFunction(
        name="unrank-permutation",
        task="""Put all the orderings of a sorted list of different `items` in dictionary order.
            Write `unrank_permutation(items, rank)`, which returns the one with this rank, counting
            from 1. There may be too many to list. `unrank_permutation([1, 2, 3], 4)` is
            `[2, 3, 1]`.""",
        starter="def unrank_permutation(items, rank):\n    ...",
        oracle=permutation_by_factorials,
        inputs=[
            *((list(range(1, n + 1)), k + 1) for n in range(5) for k in range(factorial(n))),
            ([10, 20, 30], 4),
            (["a", "be", "c"], 5),
            ([-5, 0, 0.5, 10**19], 20),
        ],
        random_input=random_permutation_rank,
        shortcuts=("itertools.permutations",),
        speed_advice="Skip whole blocks of orderings by counting them, without listing any.",
        precondition=lambda items, rank: (
            items == sorted(set(items)) and 1 <= rank <= factorial(len(items))
        ),
        pitfalls={
            "`/` makes a float, and a float cannot hold a very large rank exactly.": (
                permutation_in_floats
            ),
        },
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
        random_input=random_shape_rank,
        random_count=6,
        speed_advice="Skip whole blocks of shapes by counting them, without listing any.",
        precondition=lambda n, rank: 1 <= rank <= catalan_by_formula(n),
        pitfalls={
            "Here the left subtree changes fastest. In the task's order, the right one does.": (
                lambda n, rank: shape_by_counting(n, rank, left_fastest=True)
            ),
        },
        hints=(
            "`shape_count(k) * shape_count(n - 1 - k)` shapes have `k` nodes on the left.",
            "Subtract the sizes of those blocks from `rank - 1`, until what is left is inside a "
            "block.",
            "Divide what is left by the number of right shapes. The quotient and the remainder "
            "are the two ranks, counted from 0.",
        ),
    ),
)


_PAIRS = 40


def _places_flipped() -> list[int]:
    return [
        place + 1
        for before, after in pairwise(tuples.BinaryGrayCode(3))
        for place in range(3)
        if before[place] != after[place]
    ]


def _is_about_the_calls_made(option: str) -> bool:
    """One call for each character, up to the last "(", and one more for the base case."""
    bits = trees.NestedParentheses(_PAIRS).unrank(10**21)
    calls = trees.parentheses(bits, "A").rindex("(") + 2
    estimate = int(option.removeprefix("About ").replace(",", ""))
    return estimate / 2 < calls < estimate * 2


def _chance_of_growing(tree: trees.Tree, node: int = 1) -> Fraction:
    """Each node picks one size for its left subtree, out of as many as it heads nodes."""
    if node == 0:
        return Fraction(1)
    left, right = tree.left[node - 1], tree.right[node - 1]
    return _chance_of_growing(tree, left) * _chance_of_growing(tree, right) / _size(tree, node)


def _size(tree: trees.Tree, node: int) -> int:
    if node == 0:
        return 0
    return 1 + _size(tree, tree.left[node - 1]) + _size(tree, tree.right[node - 1])


QUIZZES = (
    Quiz(
        "lock-rank",
        "Now go the other way, on a new lock. Its radices are 3, 2 and 4. What is the rank of the "
        "setting `102`?",
        key=lambda: tuples.MixedRadixTuples([3, 2, 4]).rank((1, 0, 2)),
        explanation="The last digit, 2, skips two blocks of 6 settings. The 0 skips none, and the "
        "1 skips one. So 13 settings come before it.",
        mistakes={
            13: "That many settings come before it. Ranks count from 1.",
            18: "That is its rank on the lesson's first lock, which has different radices.",
            11: "That would be its rank if the last wheel turned fastest. Here the first one does.",
        },
    ),
    Quiz(
        "gray-flips",
        "Call the places 1, 2 and 3. Which places does `run_through([0, 0, 0], 3)` flip, in order?",
        key=_places_flipped,
        explanation="The flips for two bits are 1 2 1. They happen once before place 3 flips, and "
        "once after.",
        mistakes={
            "3 2 1 1 2 1 1": "That is the order in which the calls start. Each flips its bit only "
            "when its first recursive call has returned.",
            "1 2 3": "Each call makes two recursive calls. Eight tuples need seven flips.",
        },
    ),
    Quiz(
        "unranking-calls",
        f"How many calls of `nesting_at` find the string of {_PAIRS} pairs that has rank 10²¹?",
        options={
            "About 20": "That is roughly the number of digits in the rank. But each call writes "
            "only one character.",
            "About 80": "Each call writes one character, and there are 80 to write. The size of "
            "the rank makes almost no difference.",
            "About 1,600": "That is 40 × 40, which is nearer the number of answers that `endings` "
            "remembers. `nesting_at` never branches.",
            "About 1,000,000,000": "No string is visited on the way. One subtraction skips a whole "
            "block, however large.",
        },
        key=_is_about_the_calls_made,
    ),
    Quiz(
        "fair-trees",
        "There are five trees with three nodes. What is the chance that `grown(3, random)` gives "
        "the one whose root has two children?",
        options={
            Fraction(1, 6): "That is the chance of each of the other four, which share two sizes "
            "of left subtree between them.",
            Fraction(1, 5): "That would be fair. But it is the sizes of the left subtree that are "
            "equally likely, not the trees.",
            Fraction(1, 3): "The left subtree gets 0, 1 or 2 nodes. One time in three it gets 1, "
            "and only this tree has that.",
            Fraction(1, 2): "The left subtree has three possible sizes, not two.",
        },
        key=lambda chance: chance == _chance_of_growing(trees.Tree([2, 0, 0], [3, 0, 0])),
    ),
)

LESSON = Lesson(8, EXERCISES, QUIZZES)
