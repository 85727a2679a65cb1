"""Lesson 13. Remembering answers."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import comb
from random import Random
from typing import Any

from coursework import pictures
from coursework.exercises import FixBug, Lesson, PredictTrace, Quiz, WriteFunction, all_strings

REMEMBER = "Remember each answer, so that no subproblem is solved twice."


def _tuples(values: Sequence[int], max_length: int) -> list[tuple[int, ...]]:
    return [each for n in range(max_length + 1) for each in product(values, repeat=n)]


def _choices_by_total(numbers: Sequence[int]) -> Counter[int]:
    ways = Counter([0])
    for number in numbers:
        ways += Counter({total + number: count for total, count in ways.items()})
    return ways


def _haul_by_loop(values: Sequence[int]) -> int:
    before, best = 0, 0
    for value in values:
        before, best = best, max(best, before + value)
    return best


def _common_by_rows(a: str, b: str) -> int:
    row = [0] * (len(b) + 1)
    for letter in a:
        above, row = row, [0]
        for j, other in enumerate(b):
            row.append(above[j] + 1 if letter == other else max(above[j + 1], row[j]))
    return row[-1]


def _random_word(random: Random) -> str:
    return "".join(random.choices("ABCDEF", k=random.randint(18, 22)))


def _worth(pieces: Sequence[int], prices: Sequence[int]) -> int:
    return sum(prices[piece] for piece in pieces)


def _cuts_by_table(prices: Sequence[int], length: int) -> list[int]:
    table: list[list[int]] = [[]]
    for total in range(1, length + 1):
        options = [[k, *table[total - k]] for k in range(1, min(total + 1, len(prices)))]
        table.append(max(options, key=lambda pieces: _worth(pieces, prices)))
    return table[length]


def _fault_in_cuts(pieces: Any, prices: Sequence[int], length: int) -> str | None:
    if not isinstance(pieces, tuple):
        return "The result should be a list of the lengths of the pieces."
    if strangers := [piece for piece in pieces if piece not in range(1, len(prices))]:
        return f"A piece of length {strangers[0]} cannot be sold."
    if sum(pieces) != length:
        return f"The pieces add up to {sum(pieces)}, and not to {length}."
    worth, best = _worth(pieces, prices), _worth(_cuts_by_table(prices, length), prices)
    return None if worth == best else f"These pieces earn {worth}, but {best} is possible."


def _random_rod(random: Random) -> tuple[tuple[int, ...], int]:
    prices = (0, *(5 * k + random.randint(-4, 3) for k in range(1, random.randint(5, 8))))
    return prices, random.randint(30, 45)


EXERCISES = (
    PredictTrace(
        name="memo-order",
        level="warm-up",
        task="What does `hops(6, {})` print? Give the numbers in order, as a list.",
        code="""
            def hops(n, memo):
                if n <= 0:
                    return 1
                if n not in memo:
                    print(n)
                    memo[n] = hops(n - 2, memo) + hops(n - 3, memo)
                return memo[n]
        """,
        call="hops(6, {})",
        ask="printed",
        starter="hops_prints = ...",
        hints=(
            "A call prints on the way down, and only if its `n` is positive and not in the memo.",
            "`hops(4, memo)` finishes before `hops(3, memo)` starts. What is in the memo by then?",
        ),
    ),
    WriteFunction(
        name="routes",
        level="warm-up",
        task="""A town's streets form a grid. Write `routes(east, north)`, which counts the ways
            to reach the corner that is `east` blocks east and `north` blocks north, going only east
            or north. `routes(2, 1)` is `3`: EEN, ENE and NEE. Standing still counts as one
            route. Each distance may be up to 20.""",
        starter="def routes(east, north):\n    ...",
        oracle=lambda east, north: comb(east + north, east),
        inputs=sorted(product(range(5), repeat=2), key=sum),
        random_input=lambda random: (random.randint(14, 20), random.randint(14, 20)),
        random_count=4,
        precondition=lambda east, north: min(east, north) >= 0,
        shortcuts=("math.comb", "math.factorial"),
        speed_advice=REMEMBER,
        hints=(
            "If either distance is 0, how many routes are there?",
            "Otherwise the first block is east or north. Each leaves a smaller problem.",
            "When that works for small distances, put `@cache` above it.",
        ),
    ),
    FixBug(
        name="fix-memo-key",
        task="""`choices(numbers, target)` should count the ways to choose some of the numbers so
            that they add up to `target`. For example, `choices([1, 2, 3], 3)` is `2`: 1 + 2,
            or the 3 alone. It was right until someone added the memo. Fix it, and keep it
            fast.""",
        starter="""
            def choices(numbers, target, memo=None):
                if memo is None:  # the first call makes the memo
                    memo = {}
                if not numbers:
                    return 1 if target == 0 else 0
                key = target
                if key not in memo:
                    skip = choices(numbers[1:], target, memo)
                    take = choices(numbers[1:], target - numbers[0], memo)
                    memo[key] = skip + take
                return memo[key]
        """,
        oracle=lambda numbers, target: _choices_by_total(numbers)[target],
        inputs=[(list(numbers), target) for numbers in _tuples((1, 2), 3) for target in range(5)],
        random_input=lambda random: (random.choices(range(1, 5), k=22), random.randint(22, 30)),
        random_count=3,
        precondition=lambda numbers, target: all(number > 0 for number in numbers),
        speed_advice=REMEMBER,
        hints=(
            "Can two calls have the same `target`, and yet different right answers?",
            "The key must say which numbers are left, too. A key can be a pair, but not a list.",
            "The numbers left are always the end of the first list, so their length is enough.",
        ),
    ),
    WriteFunction(
        name="best-haul",
        task="""Prizes stand in a row, and you may take any of them, but never two neighbours.
            Write `best_haul(values)`, which returns the largest total that you can take. For
            example, `best_haul((4, 5, 4, 1))` is `8`. `values` is a tuple of up to 60 positive
            numbers. You can slice a tuple like a list, and the empty one is `()`.""",
        starter="def best_haul(values):\n    ...",
        oracle=_haul_by_loop,
        inputs=[(values,) for values in (*_tuples((1, 3, 4), 3), (4, 5, 4, 1), (5, 1, 1, 5))],
        random_input=lambda random: (
            tuple(random.choices(range(1, 30), k=random.randint(40, 60))),
        ),
        random_count=6,
        precondition=lambda values: all(value > 0 for value in values),
        speed_advice=REMEMBER,
        hints=(
            "Either you take the first prize or you do not. Try both, and keep the better.",
            "If you take it, which prizes are left to choose from? And if you do not?",
            "Slices of a tuple are tuples, so `@cache` can use them as keys.",
        ),
    ),
    WriteFunction(
        name="common-length",
        task="""Cross out letters from two words until what is left is the same in both. The most
            that you can keep is their *longest common subsequence*. For PLANET and PAINT it is
            PANT. Write `common_length(a, b)`, which returns its length, for words of up to 22
            letters.""",
        starter="def common_length(a, b):\n    ...",
        oracle=_common_by_rows,
        inputs=[
            *sorted(product(all_strings("AB", 2), repeat=2), key=lambda pair: len("".join(pair))),
            ("ABC", "BCA"),
            ("BCA", "ABC"),
            ("ABC", "AC"),
            ("PLANET", "PAINT"),
        ],
        random_input=lambda random: (_random_word(random), _random_word(random)),
        random_count=5,
        speed_advice=REMEMBER,
        hints=(
            "Look at the last letters, as `distance` does. What if a word is empty?",
            "If the last letters are equal, keep that letter, and drop it from both words.",
            "If they differ, at least one must be crossed out. Try each, and keep the better.",
        ),
    ),
    WriteFunction(
        name="cut-rod",
        level="challenge",
        task="""With `prices = (0, 1, 5, 8)`, pieces of rod of lengths 1, 2 and 3 sell for 1, 5 and
            8. In general, length `k` sells for `prices[k]`, and every piece must have a price.
            Write `cut_rod(prices, length)`, which cuts up a whole rod to earn the
            most, and returns the list of the pieces' lengths. For example,
            `cut_rod((0, 1, 5, 8), 4)` is `[2, 2]`, which earns 10. Any best list will do. The
            length may be from 0 to 45.""",
        starter="def cut_rod(prices, length):\n    ...",
        oracle=_cuts_by_table,
        objection=_fault_in_cuts,
        inputs=[
            (prices, length)
            for length in range(8)
            for prices in ((0, 1), (0, 1, 5, 8), (0, 3, 5, 7), (0, 1, 1, 6, 7), (0, 2, 3, 7))
        ]
        + [((0, 3, 10, 7), 2), ((0, 7, 6, 12, 26, 21), 6)],
        random_input=_random_rod,
        random_count=6,
        precondition=lambda prices, length: (
            length >= 0 and len(prices) > 1 and prices[0] == 0 and min(prices[1:]) > 0
        ),
        speed_advice=REMEMBER,
        hints=(
            "First write a helper, with `@cache`, that returns only the most that a rod can earn.",
            "The helper tries each length of first piece that has a price and fits in the rod.",
            "Then walk back, as `coins_for` does. Find a first piece whose price, plus the best "
            "for the rest, equals the best for the whole.",
        ),
    ),
)


def _times_called(n: int, smaller: int) -> int:
    calls = Counter([n])
    for each in range(n, 1, -1):
        calls.update({each - 1: calls[each], each - 2: calls[each]})
    return calls[smaller]


def _change_table(amount: int, coins: Sequence[int]) -> list[int]:
    table = [0]
    for total in range(1, amount + 1):
        table.append(1 + min(table[total - coin] for coin in coins if coin <= total))
    return table


def _edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, letter in enumerate(a, 1):
        above, row = row, [i]
        for j, other in enumerate(b):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (letter != other)))
    return row[-1]


QUIZZES = (
    Quiz(
        "fib-repeats",
        "While `fib(7)` runs, how many times is `fib(2)` called?",
        options={
            2: "`fib(4)` alone calls it twice, and `fib(4)` is itself called several times.",
            5: "The repeats do not go up by one at each level. Every call of `fib(3)` and every "
            "call of `fib(4)` makes one.",
            8: "It is called once by each of the five calls of `fib(3)`, and once by each of the "
            "three calls of `fib(4)`.",
            32: "The count would double at each level if both calls were on `n - 1`. The call "
            "on `n - 2` is a smaller job.",
        },
        key=lambda times: times == _times_called(7, 2),
    ),
    Quiz(
        "calls-with-a-memo",
        "`fib(30)` makes 2,692,537 calls. How many does `memo_fib(30, {})` make, counting itself?",
        options={
            "31": "There are that many different calls. But looking up an answer takes a call too.",
            "59": "Each `n` from 2 to 30 is worked out once, and makes two calls. That is 58, "
            "and the first call is the 59th.",
            "900": "That would be so if each `n` needed all the smaller ones. It needs only two.",
            "1,346,269": "The memo saves far more than half. It cuts off a subtree at every level.",
        },
        key=lambda calls: calls == str(1 + 2 * len(range(2, 31))),
    ),
    Quiz(
        "next-table-entry",
        "This is the table so far for coins worth 1, 5 and 7. What is entry 10?",
        picture=lambda: pictures.cells(_change_table(9, (1, 5, 7))),
        key=lambda: _change_table(10, (1, 5, 7))[10],
        explanation="A first coin of 1, 5 or 7 leads to entry 9, 5 or 3. The least of those is "
        "the 1 in entry 5. Add one for the first coin.",
        mistakes={
            4: "That is what a first coin of 1 or of 7 gives. Try the 5 as well.",
            1: "That is the best entry to come from. The first coin counts too.",
        },
    ),
    Quiz(
        "strain-to-trails",
        "What is the edit distance from STRAIN to TRAILS?",
        key=lambda: _edit_distance("STRAIN", "TRAILS"),
        explanation="Delete the S, replace N by L, and insert an S at the end.",
        mistakes={
            6: "That replaces every letter. Deleting one letter would bring four into line.",
            4: "Deleting N and inserting L can be done as one edit: a replacement.",
            2: "Moving the S is not one edit. It takes a deletion and an insertion.",
        },
    ),
)

LESSON = Lesson(13, EXERCISES, QUIZZES)
