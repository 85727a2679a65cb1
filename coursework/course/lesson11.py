"""Lesson 11. Divide and conquer."""

from itertools import combinations, pairwise, product
from math import isqrt
from random import Random

from coursework.exercises import FixBug, Lesson, PredictTrace, Quiz, WriteFunction, all_strings


def _lists(values: range, max_length: int) -> list[list[int]]:
    return [list(each) for n in range(max_length + 1) for each in product(values, repeat=n)]


def _random_list(random: Random, length: int, limit: int) -> list[int]:
    return random.choices(range(-limit, limit), k=length)


def _knockout_by_table(players: str) -> str:
    """The winner of every run of players, shortest runs first."""
    winners = {letter: letter for letter in "RPS"}
    for size in range(2, len(players) + 1):
        for start in range(len(players) - size + 1):
            run = players[start : start + size]
            finalists = {winners[run[: size // 2]], winners[run[size // 2 :]]}
            winners[run] = min(finalists) if finalists != {"P", "S"} else "S"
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


EXERCISES = (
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
        task="""In a tournament, each player always shows `"R"`, `"P"` or `"S"`. Rock beats
            scissors, scissors beat paper, and paper beats rock. The players split at
            `len(players) // 2`, each part holds a tournament of its own, and the two winners meet.
            Write `knockout(players)`, which takes a string of one or more letters and returns the
            winning letter. For example, `knockout("RPS")` is `"R"`.""",
        starter="def knockout(players):\n    ...",
        oracle=_knockout_by_table,
        inputs=all_strings("RPS", 4)[1:],
        random_input=lambda random: "".join(random.choices("RPS", k=random.randint(5, 40))),
        precondition=lambda players: players and set(players) <= set("RPS"),
        hints=(
            "Who wins a tournament with only one player?",
            "Trust the call with `players[:middle]`, and again with `players[middle:]`.",
            'The left winner takes the final if `left + right` is `"RS"`, `"SP"` or `"PR"`. If '
            "the two letters are equal, either will do.",
        ),
    ),
    FixBug(
        name="fix-root",
        task="""`root(n, low, high)` should return the square root of `n`, rounded down, given
            that the answer lies from `low` to `high`. It uses binary search. But
            `root(10, 0, 10)` never gives `3`. Find the bug and fix it.""",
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
        speed_advice="Each call should rule out about half of the range.",
        hints=(
            "Work out `middle` when `low` is 3 and `high` is 4. Which call comes next?",
            "The first call keeps `middle`, which may be the answer. So to make the range "
            "shrink, `middle` must be greater than `low`.",
            "Make the division round up.",
        ),
    ),
    WriteFunction(
        name="peak",
        task="""A list of heights rises to a single top and then falls, with no level steps. The
            top may be at either end. Write `peak(heights, low, high)`, which returns the index of
            the top, given that it lies from `low` to `high`. For example,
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
            *(_whole_hill(Random(n), n) for n in range(8, 25)),
        ],
        random_input=lambda random: _whole_hill(random, random.randint(400, 600)),
        random_count=6,
        precondition=_holds_the_top,
        forbidden=("max", "sorted", "sort", "index"),
        growth="log n",
        speed_advice="Look at the middle, and search only one half.",
        hints=(
            "If `low` equals `high`, there is only one place where the top can be.",
            "Compare `heights[middle]` with the height just after it. Is the hill still rising?",
            "If it is rising, the top is after `middle`. If not, `middle` itself may be the top.",
        ),
    ),
    WriteFunction(
        name="kth-smallest",
        task="""Write `kth_smallest(items, k)`, which returns the item that would be at index `k`
            if the list were sorted. For example, `kth_smallest([7, 2, 9, 2], 2)` is `7`. Do not
            use `sorted`, `sort`, `min` or `max`. One partition tells you which side to search.""",
        starter="def kth_smallest(items, k):\n    ...",
        oracle=lambda items, k: sorted(items)[k],
        inputs=[(items, k) for items in _lists(range(1, 7, 2), 3) for k in range(len(items))]
        + [([2, 4, 2], 2)],
        random_input=_random_selection,
        precondition=lambda items, k: 0 <= k < len(items),
        forbidden=("sorted", "sort", "min", "max"),
        hints=(
            "Partition as quicksort does. If three items are smaller than the pivot, at which "
            "index would the pivot be?",
            "Compare `k` with `len(smaller)`. There are three cases, and one needs no call.",
            "When you search the other side, you skip the smaller items and the pivot. Take that "
            "many off `k`.",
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
        inputs=[*_lists(range(3), 3), *(_random_list(Random(n), n, 9) for n in range(4, 17))],
        random_input=lambda random: _random_list(random, random.randint(256, 300), 200),
        random_count=3,
        growth="n log n",
        speed_advice="Count the pairs that cross between the halves while you merge them.",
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
    """Merges finish in the order of their right ends, and the shorter of two comes first."""
    spans = [(end, size) for size in (2, 4, 8) for end in range(size, len(items) + 1, size)]
    end, size = sorted(spans)[2]
    return sorted(items[end - size : end])


def _pivot_comparisons(digits: str) -> int:
    parts = [digits.split()]
    for part in parts:
        if len(part) > 1:
            parts += [[x for x in part if x < part[0]], [x for x in part if x > part[0]]]
    return sum(len(part) - 1 for part in parts if part)


_ORDERS = {
    "`4 2 6 1 3 5 7`": "Every pivot splits its list exactly in half. This is the best case, with "
    "10 items compared.",
    "`3 7 1 5 2 6 4`": "It looks the most jumbled, but its pivots split their lists fairly well.",
    "`1 2 3 4 5 6 7`": "Every pivot is the smallest of its list, so each call gets rid of just "
    "one item. That makes 6 + 5 + 4 + 3 + 2 + 1 = 21 items compared.",
}

QUIZZES = (
    Quiz(
        "looks-for-a-million",
        "Binary search needs at most 10 looks for a thousand items. How many for a million?",
        options={
            11: "One more look copes with twice as many items, not a thousand times as many.",
            20: "Ten looks cut a million items down to under a thousand, and ten more finish.",
            100: "The number of items has been squared. That only doubles the number of halvings.",
            10000: "That would be so if the looks grew in step with the items. But the very "
            "first look rules out half a million.",
        },
        key=lambda looks: looks == (10**6).bit_length(),
    ),
    Quiz(
        "third-merge",
        "In `merge_sort([5, 2, 7, 1, 8, 3, 6, 4])`, what does the third call of `merge` return?",
        options={
            "`[3, 8]`": "That would be so if all the pairs were merged first. But the call for "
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
        "hardest-for-quicksort",
        "On which of these lists does our `quicksort` compare the most items with a pivot?",
        options=_ORDERS,
        key=lambda digits: (
            digits == max((order.strip("`") for order in _ORDERS), key=_pivot_comparisons)
        ),
    ),
)

LESSON = Lesson(11, EXERCISES, QUIZZES)
