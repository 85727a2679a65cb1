"""Lesson 11. Divide and conquer."""

from functools import reduce
from itertools import combinations, pairwise, product
from math import isqrt
from random import Random
from typing import Any

from coursework.exercises import (
    FixBug,
    Lesson,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    all_strings,
)


def _lists(values: range, max_length: int) -> list[list[int]]:
    return [list(each) for n in range(max_length + 1) for each in product(values, repeat=n)]


def _random_list(random: Random, length: int, limit: int) -> list[int]:
    return random.choices(range(-limit, limit), k=length)


def _winner(left: str, right: str) -> str:
    return "S" if {left, right} == {"P", "S"} else min(left, right)


def _knockout_by_table(players: str) -> str:
    """Return the winner among `players`, from a table of the winners of shorter runs."""
    winners = {letter: letter for letter in "RPS"}
    for size in range(2, len(players) + 1):
        for start in range(len(players) - size + 1):
            run = players[start : start + size]
            winners[run] = _winner(winners[run[: size // 2]], winners[run[size // 2 :]])
    return winners[players]


def _hill(random: Random, length: int, top: int) -> list[int]:
    heights = random.sample(range(-length, 3 * length), length)
    highest = max(heights)
    heights.remove(highest)
    return [*sorted(heights[:top]), highest, *sorted(heights[top:], reverse=True)]


def _whole_hill(random: Random, length: int) -> tuple[list[int], int, int]:
    return _hill(random, length, random.randrange(length)), 0, length - 1


def _holds_the_top(heights: list[int], low: int, high: int) -> bool:
    if not 0 <= low <= high < len(heights):
        return False
    top = heights.index(max(heights))
    slopes = [*pairwise(heights[: top + 1]), *pairwise(heights[top:][::-1])]
    return low <= top <= high and all(lower < higher for lower, higher in slopes)


def _random_selection(random: Random) -> tuple[list[int], int]:
    length = random.randint(6, 40)
    return _random_list(random, length, 20), random.randrange(length)


def _root_without_middle(n: int, low: int, high: int) -> int:
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if middle * middle <= n else (low, middle - 1)
    return low


def _lower_of_last_two(n: int, low: int, high: int) -> int:
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if middle * middle <= n else (low, middle - 1)
    return low


def _towards_higher_end(heights: list[int], low: int, high: int) -> int:
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if heights[low] < heights[high] else (low, middle)
    return low


def _count_one_at_a_time(items: list[int]) -> int:
    """Return the count of a merge sort that adds only 1 when it takes an item from the right."""
    if len(items) <= 1:
        return 0
    left, right = items[: len(items) // 2], items[len(items) // 2 :]
    crossing = sum(item < max(left) for item in right)
    return _count_one_at_a_time(left) + _count_one_at_a_time(right) + crossing


def _guesses_by_loop(secret: int, low: int, high: int) -> int:
    count = 1
    while (middle := (low + high) // 2) != secret:
        low, high = (low, middle - 1) if secret < middle else (middle + 1, high)
        count += 1
    return count


_UNUSUAL_LISTS: tuple[list[Any], ...] = (
    [-5, -2, -9],
    [-1, 4],
    [2, -1],
    [0.5, 0.5, 0.25, 0.75],
    [10**30, 7, 10**31, -(10**30)],
)

EXERCISES = (
    OrderLines(
        name="order-guesses",
        level="warm-up",
        task="""In the guessing game, you always guess the middle of the numbers from `low` to
            `high`. Build `guesses(secret, low, high)`, which counts your guesses, including the
            right one. For example, `guesses(25, 1, 100)` is `2`.""",
        starter="def guesses(secret, low, high):\n    ...",
        lines=(
            "if secret < middle:",
            "if secret == middle:",
            "middle = (low + high) // 2",
            "return 1",
            "return 1 + guesses(secret, low, middle - 1)",
            "return 1 + guesses(secret, middle + 1, high)",
        ),
        distractors=("return 0",),
        oracle=_guesses_by_loop,
        inputs=[
            (secret, low, high)
            for low, high in ((1, 1), (1, 2), (1, 3), (1, 7), (0, 4), (-3, 2), (-1, 0))
            for secret in range(low, high + 1)
        ],
        random_input=lambda random: (random.randint(1, 100), 1, 100),
        random_count=4,
        precondition=lambda secret, low, high: low <= secret <= high,
        pitfalls={
            "The last guess, which is the right one, counts too.": (
                lambda secret, low, high: _guesses_by_loop(secret, low, high) - 1
            ),
        },
        hints=(
            "Compute `middle` first. The base case is a right guess.",
            "If the secret is less than `middle`, the new range ends at `middle - 1`.",
        ),
    ),
    WriteFunction(
        name="halvings",
        level="warm-up",
        task="""Write `halvings(n)`, which counts how many times you must halve `n` to reach 1.
            Round down each time, with `n // 2`. For example, `halvings(13)` is `3`, because
            13 → 6 → 3 → 1. `n` is a whole number, and at least 1.""",
        starter="def halvings(n):\n    ...",
        oracle=lambda n: n.bit_length() - 1,
        inputs=[*range(1, 18), 1023, 1024],
        random_input=lambda random: random.randint(2_000, 10**12),
        random_count=4,
        precondition=lambda n: n >= 1,
        shortcuts=("math.log2", "math.log"),
        pitfalls={
            "This counts one too many. The number 1 needs no halvings.": (int.bit_length),
        },
        hints=(
            "How many halvings does 1 need? That is the base case.",
            "Any larger `n` needs one halving, and then as many as `n // 2` needs.",
        ),
    ),
    PredictTrace(
        name="sum-by-halves",
        level="warm-up",
        task="What does `add_up([3, 1, 4, 2, 6])` print? Give the numbers in order, as a list.",
        code="""
            def add_up(items):
                if len(items) == 1:
                    return items[0]
                middle = len(items) // 2
                total = add_up(items[:middle]) + add_up(items[middle:])
                print(total)
                return total
        """,
        call="add_up([3, 1, 4, 2, 6])",
        ask="printed",
        starter="add_up_prints = ...",
        hints=(
            "Draw the call tree. The first call splits the list into `[3, 1]` and `[4, 2, 6]`.",
            "A call with one item prints nothing. Any other prints after both of its calls.",
        ),
    ),
    WriteFunction(
        name="knockout",
        level="warm-up",
        task="""Each player in a competition is a letter: `"R"` (rock), `"P"` (paper) or `"S"`
            (scissors). R wins against S, S against P, and P against R. Split the players at
            `len(players) // 2`. Find the winner of each part. Those two then play each other.
            Write `knockout(players)`, which takes a string of one or more letters and returns the
            winning letter. For example, `knockout("RPS")` is `"R"`.""",
        starter="def knockout(players):\n    ...",
        oracle=_knockout_by_table,
        inputs=all_strings("RPS", 4)[1:],
        random_input=lambda random: "".join(random.choices("RPS", k=random.randint(5, 40))),
        precondition=lambda players: players and set(players) <= set("RPS"),
        pitfalls={
            "Here the first player meets the winner of all the others. Split in the middle.": (
                lambda players: reduce(_winner, reversed(players))
            ),
            "Here each winner meets the next player in the row. Split in the middle.": (
                lambda players: reduce(_winner, players)
            ),
        },
        hints=(
            "Who wins if there is only one player?",
            "Trust the call with `players[:middle]`, and again with `players[middle:]`.",
            'The left winner wins if `left + right` is `"RS"`, `"SP"` or `"PR"`. If '
            "the two letters are equal, return either one.",
        ),
    ),
    PredictTrace(
        name="work-by-levels",
        level="warm-up",
        task="""A search looks in *both* halves, and each call that splits does 1 unit of work. So
            T(*n*) = 2 T(*n*/2) + 1, and T(1) = 0. Add up the levels. What is `both_halves(32)`?""",
        code="""
            def both_halves(n):
                if n == 1:
                    return 0
                return both_halves(n // 2) + both_halves(n // 2) + 1
        """,
        call="both_halves(32)",
        starter="both_halves_work = ...",
        hints=(
            "Level 0 has one call, of size 32. Level 1 has two calls, and each costs 1.",
            "The levels cost 1, 2, 4, and so on. The calls of size 1 cost nothing.",
        ),
    ),
    FixBug(
        name="fix-tallest",
        task="""`tallest(heights)` returns the largest number in a list that is not empty. Its
            results are right, but it makes three calls where two are enough. So twice as many
            items take three times the work. Make the work O(*n*). Do not use `max` or sorting.""",
        starter="""
            def tallest(heights):
                if len(heights) == 1:
                    return heights[0]
                middle = len(heights) // 2
                if tallest(heights[:middle]) > tallest(heights[middle:]):
                    return tallest(heights[:middle])
                return tallest(heights[middle:])
        """,
        oracle=max,
        inputs=[
            *_lists(range(3), 3)[1:],
            *_UNUSUAL_LISTS,
            *(_random_list(Random(n), n, 50) for n in (4, 5, 8, 9, 10)),
        ],
        random_input=lambda random: _random_list(random, random.randint(256, 280), 1_000),
        random_count=2,
        precondition=len,
        forbidden=("max", "sorted", "sort"),
        growth="n",
        max_steps=15_000,
        speed_advice="Call the function once for each half, and keep both results in variables.",
        hints=(
            "Which call is made a second time, with the same argument?",
            "Store the two results in `left` and `right`. Then compare those variables.",
        ),
    ),
    PredictTrace(
        name="partition-by-hand",
        level="warm-up",
        task="""This is the same partition, for a whole list. Follow it on paper, one swap at a
            time. What list does `partitioned([6, 1, 7, 3, 8, 4])` return?""",
        code="""
            def partitioned(items):
                high = len(items) - 1
                pivot = items[high]
                boundary = 0
                for i in range(high):
                    if items[i] < pivot:
                        items[boundary], items[i] = items[i], items[boundary]
                        boundary += 1
                items[boundary], items[high] = items[high], items[boundary]
                return items
        """,
        call="partitioned([6, 1, 7, 3, 8, 4])",
        starter="partitioned_list = ...",
        hints=(
            "The pivot is 4. Only 1 and 3 are smaller, so the loop makes two swaps.",
            "After the loop the list is `[1, 3, 7, 6, 8, 4]`, and `boundary` is 2.",
        ),
    ),
    FixBug(
        name="fix-root",
        task="""`root(n, low, high)` should return the square root of `n`, rounded down. The
            answer lies between `low` and `high`, both included, and `n` is at most 10⁹. The
            function uses binary search, but `root(10, 0, 10)` never gives `3`. Find the bug and
            fix it.""",
        starter="""
            def root(n, low, high):
                if low == high:
                    return low
                middle = (low + high) // 2
                if middle * middle <= n:
                    return root(n, middle, high)
                return root(n, low, middle - 1)
        """,
        oracle=lambda n, low, high: isqrt(n),
        inputs=[
            *(
                (n, low, high)
                for n in range(18)
                for low, high in ((0, n), (0, isqrt(n)), (isqrt(n), n + 1))
            ),
            (8, 0, 944_609_409),
        ],
        random_input=lambda random: (n := random.randint(10**6, 10**9), 0, n),
        precondition=lambda n, low, high: n >= 0 and 0 <= low <= isqrt(n) <= high,
        shortcuts=("math.isqrt", "math.sqrt"),
        speed_advice="Each call should remove about half of the range.",
        pitfalls={
            "If `middle * middle <= n`, then `middle` may be the answer. Keep it in the range.": (
                _root_without_middle
            ),
            "With two numbers left, this always takes the lower one. The higher may be right.": (
                _lower_of_last_two
            ),
        },
        hints=(
            "Work out `middle` when `low` is 3 and `high` is 4. Which call comes next?",
            "The first call keeps `middle`, which may be the answer. So to make the range "
            "shrink, `middle` must be greater than `low`.",
            "Add 1 before you divide, so that the division rounds up.",
        ),
    ),
    WriteFunction(
        name="peak",
        task="""A list of heights rises to one top and then falls. No two neighbours are equal. The
            top may be at either end. Write `peak(heights, low, high)`, which returns the index of
            the top. That index is at least `low` and at most `high`. For example,
            `peak([1, 4, 9, 7, 2], 0, 4)` is `2`. The work must be O(log *n*).""",
        starter="def peak(heights, low, high):\n    ...",
        oracle=lambda heights, low, high: heights.index(max(heights)),
        inputs=[
            *(
                (_hill(Random(top), n, top), low, high)
                for n in range(1, 6)
                for top in range(n)
                for low, high in product(range(top + 1), range(top, n))
            ),
            ([0.25, 0.5, 0.75, 0.5], 0, 3),
            ([-(10**31), -(10**30), -(10**32)], 0, 2),
            ([10**31, 10**30], 0, 1),
            *(_whole_hill(Random(n), n) for n in range(8, 25)),
        ],
        random_input=lambda random: _whole_hill(random, random.randint(400, 600)),
        random_count=6,
        precondition=_holds_the_top,
        forbidden=("max", "sorted", "sort", "index"),
        growth="log n",
        speed_advice="Look at the middle, and search only one half.",
        pitfalls={
            "This returns the height of the top. The task asks for its index.": (
                lambda heights, low, high: max(heights)
            ),
            "The top can be near the lower end. Compare the middle with its neighbour.": (
                _towards_higher_end
            ),
        },
        hints=(
            "If `low` equals `high`, there is only one place where the top can be.",
            "Compare `heights[middle]` with the height just after it. Is the hill still rising?",
            "If it is rising, the top is after `middle`. If not, `middle` itself may be the top.",
        ),
    ),
    WriteFunction(
        name="kth-smallest",
        task="""Write `kth_smallest(items, k)`, which returns the number that would be at index `k`
            if the list of numbers were sorted. For example, `kth_smallest([7, 2, 9, 2], 2)` is
            `7`. Do not sort the list, and do not use `min` or `max`. One partition tells you which
            side to search.""",
        starter="def kth_smallest(items, k):\n    ...",
        oracle=lambda items, k: sorted(items)[k],
        inputs=[
            (items, k)
            for items in (*_lists(range(1, 7, 2), 3), [2, 4, 2], *_UNUSUAL_LISTS)
            for k in range(len(items))
        ],
        random_input=_random_selection,
        precondition=lambda items, k: 0 <= k < len(items),
        forbidden=("sorted", "sort", "min", "max"),
        pitfalls={
            "This counts `k` from the largest item. Index 0 holds the smallest.": (
                lambda items, k: sorted(items, reverse=True)[k]
            ),
        },
        hints=(
            "Partition as quicksort does, and keep the items that equal the pivot. If three items "
            "are smaller than the pivot, at which index would the pivot be?",
            "Compare `k` with `len(smaller)`. There are three cases, and one needs no call.",
            "When you search the other side, you skip the smaller items and the pivot. Subtract "
            "that many from `k`.",
        ),
    ),
    WriteFunction(
        name="inversions",
        level="challenge",
        task="""An *inversion* is a pair of items in which the earlier is greater than the later.
            `[3, 1, 2, 1]` has four: the 3 with each of the others, and the 2 with the last 1.
            Write `inversions(items)`, which counts them. The work must be O(*n* log *n*), so you
            cannot try every pair.""",
        starter="def inversions(items):\n    ...",
        oracle=lambda items: sum(a > b for a, b in combinations(items, 2)),
        inputs=[
            *_lists(range(3), 3),
            *_UNUSUAL_LISTS,
            *(_random_list(Random(n), n, 9) for n in range(4, 17)),
        ],
        random_input=lambda random: _random_list(random, random.randint(256, 300), 200),
        random_count=3,
        growth="n log n",
        speed_advice="Count the pairs that cross between the halves while you merge them.",
        pitfalls={
            "Two equal items are not an inversion. When the fronts are equal, take the left one.": (
                lambda items: sum(a >= b for a, b in combinations(items, 2))
            ),
            "This counts only neighbours. The two items of an inversion may be far apart.": (
                lambda items: sum(a > b for a, b in pairwise(items))
            ),
            "An item from the right half makes an inversion with every item that is still waiting "
            "in the left half, and not just with one.": _count_one_at_a_time,
        },
        hints=(
            "An inversion lies in the left half, or in the right half, or has one item in each.",
            "Write a helper like `merge_sort` that returns two things: the sorted list, and the "
            "number of inversions.",
            "When the merge takes an item from the right, that item is less than everything "
            "still waiting on the left. How many inversions is that?",
        ),
    ),
)


def _third_merge(items: list[int]) -> list[int]:
    """Return the result of merge sort's third merge on eight `items`."""
    # Merges finish in the order of their right ends, and the shorter of two comes first.
    spans = [(end, size) for size in (2, 4, 8) for end in range(size, len(items) + 1, size)]
    end, size = sorted(spans)[2]
    return sorted(items[end - size : end])


QUIZZES = (
    Quiz(
        "looks-for-a-million",
        "Binary search looks at no more than 10 of a thousand items. How many of a million?",
        options={
            11: "One more step is enough for twice as many items, not a thousand times as many.",
            20: "Ten steps leave fewer than a thousand items, and ten more steps finish.",
            100: "The number of items has been squared. That only doubles the number of halvings.",
            10000: "That would be right if the steps grew as fast as the items. But the first "
            "step alone removes half a million items.",
        },
        key=lambda looks: looks == (10**6).bit_length(),
    ),
    Quiz(
        "third-merge",
        "In `merge_sort([5, 2, 7, 1, 8, 3, 6, 4])`, what does the third call of `merge` return?",
        options={
            "`[3, 8]`": "That would be right if all the pairs were merged first. But the call for "
            "the right half does not start until the left half has returned.",
            "`[1, 2, 5, 7]`": "The first two merges give `[2, 5]` and `[1, 7]`. Their caller "
            "then has both of its halves, and merges them.",
            "`[3, 4, 6, 8]`": "That is the sixth. Merging starts at the bottom of the tree.",
            "`[1, 2, 3, 4, 5, 6, 7, 8]`": "That is the last of seven merges. There is one for "
            "each call that splits its list, not one for each level.",
        },
        key=lambda merged: merged == str(_third_merge([5, 2, 7, 1, 8, 3, 6, 4])),
    ),
    Quiz(
        "one-half-only",
        "A function does n units of work, and then makes just one call, on half of its input. "
        "So T(n) = T(n/2) + n, and T(1) = 0. What is T(64)?",
        key=lambda: sum(2**level for level in range(1, 7)),
        explanation="Each level has one call, so the levels cost 64, 32, 16, 8, 4 and 2.",
        mistakes={
            384: "That is 64 on each of six levels, as in merge sort. Here a level has one call.",
            127: "Nearly. The call of size 1 costs nothing, since T(1) = 0.",
            96: "That is the top two levels. The call of size 32 makes a call of its own.",
            6: "That is the number of levels that do work. Now add up the work of each.",
        },
    ),
    Quiz(
        "simplest-order",
        "A program takes 5n² + 200n + 7 steps. Which is the smallest big-O that describes it?",
        options={
            "O(n)": "200 is the largest number, but n² grows faster than n. From n = 41 on, 5n² "
            "is the largest term.",
            "O(n²)": "Keep the term that grows fastest, and drop the number in front of it.",
            "O(n³)": "The steps do stay below n³ in the end, but a smaller order is enough. The "
            "terms are added, not multiplied.",
        },
        key="O(n²)",
    ),
    Quiz(
        "ten-times-the-items",
        "A sort takes about n² steps. It needs 3 seconds for a list. About how many seconds does "
        "it need for a list that is ten times as long?",
        key=lambda: 3 * 10**2,
        explanation="Ten times n gives 10 × 10 times n². So the time is 100 times as long.",
        mistakes={
            30: "That would be right for a cost of n. Here the factor 10 is squared too.",
            9: "That squares the time. It is the length of the list that is squared.",
            900: "Only the factor 10 is squared. The 3 seconds are then multiplied by the result.",
        },
    ),
)

LESSON = Lesson(11, EXERCISES, QUIZZES)
