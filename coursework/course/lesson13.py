"""Lesson 13. Remembering answers."""

from collections import Counter
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import product
from math import comb
from random import Random
from typing import Any

from coursework import pictures
from coursework.exercises import (
    FixBug,
    Lesson,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    all_strings,
)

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


def _payable_amounts(limit: int, coins: Sequence[int]) -> set[int]:
    amounts = {0}
    for coin in coins:
        amounts = {more for amount in amounts for more in range(amount, limit + 1, coin)}
    return amounts


def _greedy_can_pay(amount: int, coins: Sequence[int]) -> bool:
    return _first_fit_can_pay(amount, sorted(coins, reverse=True))


def _first_fit_can_pay(amount: int, coins: Sequence[int]) -> bool:
    for coin in coins:
        amount %= coin
    return amount == 0


def _random_payment(random: Random) -> tuple[int, tuple[int, ...]]:
    """Return an amount and some even coins, so that an odd amount needs the whole search."""
    return random.randint(90, 120), tuple(random.sample(range(4, 15, 2), 3))


def _is_payment(amount: int, coins: Sequence[int]) -> bool:
    return 0 <= amount <= 120 and len(coins) > 0 and min(coins) > 0


def _pay_table_by_calls(amount: int, coins: Sequence[int]) -> list[bool]:
    """Return which totals up to `amount` can be paid, by adding one kind of coin at a time."""
    if not coins:
        return [total == 0 for total in range(amount + 1)]
    others = _pay_table_by_calls(amount, coins[1:])
    return [any(others[total :: -coins[0]]) for total in range(amount + 1)]


def _open_routes(town: Sequence[str], row: int, column: int) -> int:
    if min(row, column) < 0 or town[row][column] == "#":
        return 0
    if row == column == 0:
        return 1
    return _open_routes(town, row - 1, column) + _open_routes(town, row, column - 1)


def _route_table_by_calls(town: Sequence[str]) -> list[list[int]]:
    columns = range(len(town[0]))
    return [[_open_routes(town, row, column) for column in columns] for row in range(len(town))]


def _route_table_with_edges_of_one(town: Sequence[str]) -> list[list[int]]:
    table = [[int(square == ".") for square in row] for row in town]
    for row, column in product(range(1, len(town)), range(1, len(town[0]))):
        table[row][column] *= table[row - 1][column] + table[row][column - 1]
    return table


def _random_town(random: Random) -> list[str]:
    columns = random.randint(3, 5)
    rows = ["".join(random.choices(".....#", k=columns)) for _ in range(random.randint(3, 5))]
    return ["." + rows[0][1:], *rows[1:]]


def _is_town(town: Sequence[str]) -> bool:
    return len(set(map(len, town))) == 1 and town[0][0] == "." and set("".join(town)) <= set(".#")


def _choices_with_key(numbers: Sequence[int], target: int, key: Callable[..., object]) -> int:
    """Return what `choices` gives if its memo is keyed by `key(numbers, target)`."""
    memo: dict[object, int] = {}

    def count(rest: Sequence[int], left: int) -> int:
        if not rest:
            return int(left == 0)
        if key(rest, left) not in memo:
            memo[key(rest, left)] = count(rest[1:], left) + count(rest[1:], left - rest[0])
        return memo[key(rest, left)]

    return count(numbers, target)


def _greedy_haul(values: Sequence[int]) -> int:
    if not values:
        return 0
    at = values.index(max(values))
    return values[at] + _greedy_haul(values[: max(at - 1, 0)]) + _greedy_haul(values[at + 2 :])


def _first_matches(a: str, b: str) -> int:
    count = 0
    for letter in a:
        if letter in b:
            count, b = count + 1, b.partition(letter)[2]
    return count


def _greedy_cuts(prices: Sequence[int], length: int) -> list[int]:
    pieces: list[int] = []
    while left := length - sum(pieces):
        pieces.append(max(range(1, min(left + 1, len(prices))), key=lambda k: prices[k] / k))
    return pieces


_PAYMENTS = [
    (amount, coins) for amount in range(10) for coins in ((2,), (3, 5), (4, 3), (7, 2, 1000))
] + [(1, (1,)), (3, (5, 1))]
_GREEDY_FAILS = "The largest coin is not always a good first coin. Try every coin that fits."

EXERCISES = (
    PredictTrace(
        name="repeat-calls",
        level="warm-up",
        task="""Draw the call tree of `jumps(6)`, and mark the subproblems that appear more than
            once. What is the total number of calls, including the first?""",
        code="""
            def jumps(n):
                if n <= 2:
                    return 1
                return jumps(n - 1) + jumps(n - 3)
        """,
        call="jumps(6)",
        ask="calls",
        starter="jumps_calls = ...",
        hints=(
            "`jumps(6)` calls `jumps(5)` and `jumps(3)`. A call with 2 or less makes no calls.",
            "`jumps(3)` takes three calls, counting itself. It appears twice in the tree.",
        ),
    ),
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
    OrderLines(
        name="order-tilings",
        level="warm-up",
        task="""A path of length `n` is covered with tiles of length 1 and length 2. Length 3 has
            three tilings: 1 + 1 + 1, 1 + 2 and 2 + 1. Build `tilings(n, memo)`, which counts the
            tilings and uses its memo. For example, `tilings(3, {})` is `3`.""",
        starter="def tilings(n, memo):\n    ...",
        lines=(
            "count = tilings(n - 1, memo) + tilings(n - 2, memo)",
            "if n <= 1:",
            "if n in memo:",
            "memo[n] = count",
            "return 1",
            "return count",
            "return memo[n]",
        ),
        distractors=("memo = {}",),
        oracle=lambda n, memo: sum(comb(n - twos, twos) for twos in range(n // 2 + 1)),
        inputs=[(n, {}) for n in range(8)],
        random_input=lambda random: (random.randint(30, 60), {}),
        random_count=2,
        precondition=lambda n, memo: 0 <= n <= 60 and not memo,
        speed_advice=REMEMBER,
        hints=(
            "Look in the memo before you make the calls.",
            "Store the count before you return it. All the calls must share one memo.",
        ),
    ),
    WriteFunction(
        name="routes",
        level="warm-up",
        task="""You must walk `east` steps east (E) and `north` steps north (N), in any order.
            Write `routes(east, north)`, which counts the different routes. `routes(2, 1)` is `3`:
            EEN, ENE and NEE. `routes(0, 0)` is `1`. Each distance may be up to 20, so use `@cache`
            to remember the answers.""",
        starter="def routes(east, north):\n    ...",
        oracle=lambda east, north: comb(east + north, east),
        inputs=sorted(product(range(5), repeat=2), key=sum),
        random_input=lambda random: (random.randint(14, 20), random.randint(14, 20)),
        random_count=4,
        precondition=lambda east, north: min(east, north) >= 0,
        shortcuts=("math.comb", "math.factorial"),
        speed_advice=REMEMBER,
        pitfalls={
            "When one distance is 0, there is still one route: a straight line.": (
                lambda east, north: 0
            ),
        },
        hints=(
            "If either distance is 0, how many routes are there?",
            "Otherwise the first step is east or north. Each leaves a smaller problem.",
            "When that works for small distances, put `@cache` above it.",
        ),
    ),
    WriteFunction(
        name="can-pay",
        task="""Write `can_pay(amount, coins)`, which says whether the coins can make exactly that
            amount. `coins` is a tuple, and you may use each coin many times. For example,
            `can_pay(9, (3, 5))` is `True`, and `can_pay(7, (3, 5))` is `False`. The amount may be
            from 0 to 120, so remember the answers.""",
        starter="def can_pay(amount, coins):\n    ...",
        oracle=lambda amount, coins: amount in _payable_amounts(amount, coins),
        inputs=[*_PAYMENTS, (119, (2, 4, 6))],
        random_input=_random_payment,
        random_count=4,
        precondition=_is_payment,
        speed_advice=REMEMBER,
        pitfalls={
            _GREEDY_FAILS: _greedy_can_pay,
            "Only the first coin that fits is tried. Return `False` only after the whole loop.": (
                _first_fit_can_pay
            ),
        },
        hints=(
            "An amount of 0 can always be paid, with no coins.",
            "Try each coin that fits as the first coin. If the rest can be paid, return `True`.",
            "Return `False` after the loop. Then put `@cache` above the function.",
        ),
    ),
    WriteFunction(
        name="pay-table",
        task="""Now answer the same question bottom-up, with loops and no recursion. Write
            `pay_table(amount, coins)`, which returns a list with an entry for each total from 0 to
            `amount`. An entry is `True` if the coins can make that total. For example,
            `pay_table(5, (2, 5))` is `[True, False, True, False, True, True]`.""",
        starter="def pay_table(amount, coins):\n    ...",
        oracle=_pay_table_by_calls,
        inputs=_PAYMENTS,
        random_input=lambda random: (random.randint(12, 30), tuple(random.sample(range(3, 12), 3))),
        random_count=4,
        precondition=_is_payment,
        recursive=False,
        forbidden=("recursion",),
        pitfalls={
            _GREEDY_FAILS: lambda amount, coins: [
                _greedy_can_pay(total, coins) for total in range(amount + 1)
            ],
            "The last entry is missing. The totals run from 0 to `amount`, both included.": (
                lambda amount, coins: _pay_table_by_calls(max(amount - 1, 0), coins)
            ),
        },
        hints=(
            "Start with `table = [True]`, for the total 0. Then add one entry for each total.",
            "Where `can_pay` makes a call, read `table[total - coin]`. Test first that the coin "
            "fits: a negative index reads from the end of the list.",
        ),
    ),
    WriteFunction(
        name="route-table",
        task="""A town is a list of strings, with `.` for an open square and `#` for a closed one.
            You start at the top left, which is open, and move only right or down. Write
            `route_table(town)`, which returns a table of the number of routes to each square. Use
            loops and no recursion. For example, `route_table(["...", "..#"])` is
            `[[1, 1, 1], [1, 2, 0]]`.""",
        starter="def route_table(town):\n    ...",
        oracle=_route_table_by_calls,
        inputs=[
            rows.split()
            for rows in (
                *(".", "..", ". .", ".#.", ". # .", ".. ..", ".# ..", ".. #."),
                *("... .#. ...", "... #.. ... ..."),
            )
        ],
        random_input=_random_town,
        random_count=8,
        precondition=_is_town,
        recursive=False,
        forbidden=("recursion",),
        pitfalls={
            "A square in the top row or the left column does not always have one route. A closed "
            "square may stand before it.": _route_table_with_edges_of_one,
            "Closed squares are ignored. No route reaches a closed square, so its entry is 0.": (
                lambda town: _route_table_by_calls([row.replace("#", ".") for row in town])
            ),
        },
        hints=(
            "Fill the table row by row, as `distance_table` does. A closed square gets 0, and the "
            "top left square gets 1.",
            "Any other square gets the entry above it plus the entry to its left.",
            "The top row has no entry above it, and the left column has none to its left.",
        ),
    ),
    FixBug(
        name="fix-memo-key",
        task="""`choices(numbers, target)` should count the ways to choose some of the numbers so
            that they add up to `target`. For example, `choices([1, 2, 3], 3)` is `2`: 1 + 2,
            or the 3 alone. The function was right before the memo was added. Fix it, and keep it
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
        pitfalls={
            "The first number does not say which numbers are left, because numbers may repeat.": (
                partial(_choices_with_key, key=lambda rest, left: (rest[0], left))
            ),
            "The key says which numbers are left, but the answer depends on the target too.": (
                partial(_choices_with_key, key=lambda rest, left: len(rest))
            ),
        },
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
            whole numbers. You can slice a tuple like a list, and the empty one is `()`.""",
        starter="def best_haul(values):\n    ...",
        oracle=_haul_by_loop,
        inputs=[
            (values,)
            for values in (*_tuples((1, 3, 4), 3), (4, 5, 4, 1), (5, 1, 1, 5), (2, 10**20, 3, 1))
        ],
        random_input=lambda random: (
            tuple(random.choices(range(1, 30), k=random.randint(40, 60))),
        ),
        random_count=6,
        precondition=lambda values: all(value > 0 for value in values),
        speed_advice=REMEMBER,
        pitfalls={
            "Taking the largest prize first can lose: its two neighbours may be worth more.": (
                _greedy_haul
            ),
            "Taking every second prize can lose. It is sometimes best to skip two in a row.": (
                lambda values: max(sum(values[::2]), sum(values[1::2]))
            ),
        },
        hints=(
            "Either you take the first prize or you do not. Try both, and keep the better.",
            "If you take it, which prizes are left to choose from? And if you do not?",
            "Slices of a tuple are tuples, so `@cache` can use them as keys.",
        ),
    ),
    WriteFunction(
        name="common-length",
        task="""Remove letters from two words until both are the same string. The longest
            such string is their *longest common subsequence*. For PLANET and PAINT it is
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
            ("zoology", "ozone"),
        ],
        random_input=lambda random: (_random_word(random), _random_word(random)),
        random_count=5,
        speed_advice=REMEMBER,
        pitfalls={
            "Keeping the first match can lose. It may be better to remove that letter.": (
                _first_matches
            ),
            "This finds the longest run of neighbouring letters. The letters may have gaps.": (
                lambda a, b: SequenceMatcher(None, a, b).find_longest_match().size
            ),
            "This counts the letters that the words share. They must also be in the same order.": (
                lambda a, b: (Counter(a) & Counter(b)).total()
            ),
        },
        hints=(
            "Look at the last letters, as `distance` does. What if a word is empty?",
            "If the last letters are equal, keep that letter, and drop it from both words.",
            "If they differ, at least one must be removed. Try each, and keep the better.",
        ),
    ),
    WriteFunction(
        name="cut-rod",
        level="challenge",
        task="""With `prices = (0, 1, 5, 8)`, pieces of a metal rod with lengths 1, 2 and 3 sell
            for 1, 5 and 8. Length `k` sells for `prices[k]`, and every piece must have a price.
            Write `cut_rod(prices, length)`, which cuts up a whole rod to earn the
            most, and returns the list of the pieces' lengths. For example,
            `cut_rod((0, 1, 5, 8), 4)` is `[2, 2]`, which earns 10. Any best list is accepted. The
            length may be from 0 to 45.""",
        starter="def cut_rod(prices, length):\n    ...",
        oracle=_cuts_by_table,
        objection=_fault_in_cuts,
        inputs=[
            (prices, length)
            for length in range(8)
            for prices in ((0, 1), (0, 1, 5, 8), (0, 3, 5, 7), (0, 1, 1, 6, 7), (0, 2, 3, 7))
        ]
        + [((0, 3, 10, 7), 2), ((0, 7, 6, 12, 26, 21), 6), ((0, 10**9, 3 * 10**9), 5)],
        random_input=_random_rod,
        random_count=6,
        precondition=lambda prices, length: (
            length >= 0 and len(prices) > 1 and prices[0] == 0 and min(prices[1:]) > 0
        ),
        speed_advice=REMEMBER,
        pitfalls={
            "The piece with the best price for its length can leave a poor rest. Try every first "
            "piece.": _greedy_cuts,
            "This returns the money. The task asks for the list of the pieces' lengths.": (
                lambda prices, length: _worth(_cuts_by_table(prices, length), prices)
            ),
        },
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
            "900": "That would be right if each `n` needed all the smaller ones. It needs two.",
            "1,346,269": "The memo saves far more than half. It removes a subtree at every level.",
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
            1: "That is the smallest of the three earlier entries. Add 1 for the first coin.",
        },
    ),
    Quiz(
        "strain-to-trails",
        "What is the edit distance from STRAIN to TRAILS?",
        key=lambda: _edit_distance("STRAIN", "TRAILS"),
        explanation="Delete the S, replace N by L, and insert an S at the end.",
        mistakes={
            6: "That replaces every letter. After one deletion, four letters match.",
            4: "Deleting N and inserting L can be done as one edit: a replacement.",
            2: "Moving the S is not one edit. It takes a deletion and an insertion.",
        },
    ),
)

LESSON = Lesson(13, EXERCISES, QUIZZES)
