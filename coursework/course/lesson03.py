"""Lesson 3. More backtracking."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise, permutations, product
from math import factorial
from random import Random

from coursework import queens, tictactoe
from coursework.exercises import (
    FixBug,
    Lesson,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    run_cell,
)

Square = tuple[int, int]
Takes = Sequence[int]

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]  # down, right, up, left
DIFFERENT_ITEMS = [
    *(list(range(1, n + 1)) for n in range(5)),
    [0, -1],
    ["to", "be", ""],
    [10**19, 7],
    [2.5, 0.5],
]


def are_different(items: list[object]) -> bool:
    return len(set(items)) == len(items) and len(set(map(type, items))) <= 1


def all_subsets(items: list[int]) -> list[list[int]]:
    return [list(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size)]


def stairs_by_height(n: int) -> list[list[int]]:
    climbs = (steps for count in range(n + 1) for steps in product((1, 2), repeat=count))
    return [list(steps) for steps in climbs if sum(steps) == n]


def open_squares(maze: list[str]) -> set[Square]:
    squares = product(range(len(maze)), range(len(maze[0])))
    return {(row, column) for row, column in squares if maze[row][column] == "."}


def shortest_route(maze: list[str], steps: Sequence[Square] = STEPS) -> list[Square] | None:
    unseen = open_squares(maze) - {(0, 0)}
    routes = [[(0, 0)]]
    for route in routes:  # breadth first: the list grows as it is read
        row, column = route[-1]
        if (row, column) == (len(maze) - 1, len(maze[0]) - 1):
            return route
        near = {(row + down, column + across) for down, across in steps}
        routes += [[*route, square] for square in sorted(near & unseen)]
        unseen -= near
    return None


def objection_to_route(route: Sequence[Square], maze: list[str]) -> str | None:
    goal = (len(maze) - 1, len(maze[0]) - 1)
    if not route or (route[0], route[-1]) != ((0, 0), goal):
        return f"A route starts at (0, 0) and ends at {goal}."
    for here, there in pairwise(route):
        if there not in open_squares(maze):
            return f"{there} is not an open square."
        if abs(here[0] - there[0]) + abs(here[1] - there[1]) != 1:
            return f"The route jumps from {here} to {there}."
    return None if len(set(route)) == len(route) else "The route visits a square twice."


def is_maze(maze: list[str]) -> bool:
    is_oblong = len(set(map(len, maze))) == 1 and set("".join(maze)) <= set(".#")
    return is_oblong and maze[0][0] == maze[-1][-1] == "."


def all_mazes(height: int, width: int) -> list[list[str]]:
    floors = ("." + "".join(inner) + "." for inner in product(".#", repeat=height * width - 2))
    return [[floor[at : at + width] for at in range(0, len(floor), width)] for floor in floors]


def random_maze(random: Random) -> list[str]:
    floor = "." + "".join(random.choices("..#", k=23)) + "."
    return [floor[at : at + 5] for at in range(0, 25, 5)]


# The only ways through these go up, and go left.
WINDING_MAZES = [[".#...", ".#.#.", "...#."], ["...", "##.", "...", ".##", "..."]]


def random_pile(random: Random) -> tuple[int, tuple[int, ...]]:
    return random.randint(9, 13), tuple(random.sample(range(1, 7), 3))


def wins_by_table(stones: int, takes: Takes, tried: Callable[[list[int]], Takes] = list) -> bool:
    """Return whether `stones` is a win, if players consider only the `tried` legal moves."""
    wins: list[bool] = []
    for left in range(stones + 1):
        legal = [take for take in takes if take <= left]
        wins.append(any(not wins[left - take] for take in tried(legal)))
    return wins[stones]


def runs_of(items: list[int]) -> list[list[int]]:
    return [[], *(items[first:end] for first, end in combinations(range(len(items) + 1), 2))]


def picks_with_repeats(numbers: list[int], target: int) -> int:
    ways = [1] + [0] * target
    for number in numbers:
        for total in range(number, target + 1):
            ways[total] += ways[total - number]
    return ways[target]


EXERCISES = (
    PredictTrace(
        name="choose-explore-undo",
        level="warm-up",
        task="What does `spell([], 2)` print? Give the words in order, as a list of strings.",
        code="""
            def spell(letters, n):
                if len(letters) < n:
                    for letter in "ab":
                        letters.append(letter)
                        spell(letters, n)
                        print("".join(letters))
                        letters.pop()
        """,
        call="spell([], 2)",
        ask="printed",
        starter="spell_prints = ...",
        hints=(
            "The `print` comes after the call, so a word is printed after the longer words that "
            "start with it.",
            "There are six words: two of one letter, and four of two.",
        ),
    ),
    OrderLines(
        name="order-words",
        task="""Build `all_words(letters, n, chosen)`. It lists the words of length `n` that start
            with the list `chosen` and continue with any of the `letters`.
            `all_words("ab", 2, [])` is `["aa", "ab", "ba", "bb"]`.""",
        starter="def all_words(letters, n, chosen):\n    ...",
        lines=(
            "chosen.append(letter)",
            "chosen.pop()",
            "for letter in letters:",
            "found += all_words(letters, n, chosen)",
            "found = []",
            "if len(chosen) == n:",
            'return ["".join(chosen)]',
            "return found",
        ),
        distractors=("chosen.clear()",),
        oracle=lambda letters, n, chosen: [
            "".join([*chosen, *rest]) for rest in product(letters, repeat=n - len(chosen))
        ],
        inputs=[
            *((letters, n, []) for n in range(4) for letters in ("ab", "X", "", "cab")),
            ("01", 3, ["z"]),
            ("ab", 2, ["b", "a"]),
        ],
        backtracking=True,
        precondition=lambda letters, n, chosen: len(chosen) <= n <= 4 and len(letters) <= 4,
        hints=(
            "The base case comes first. Then make an empty list for the results.",
            "Three lines belong inside the loop: choose, explore and undo.",
        ),
    ),
    FixBug(
        name="fix-stairs",
        task="""`climbs(n)` should list every way to climb `n` stairs, one or two at a time. It
            finds the right number of ways, but they are all empty. Find the bug and fix it.""",
        starter="""
            def climb(left, steps, found):
                if left == 0:
                    found.append(steps)
                for step in (1, 2):
                    if step <= left:
                        steps.append(step)
                        climb(left - step, steps, found)
                        steps.pop()


            def climbs(n):
                found = []
                climb(n, [], found)
                return found
        """,
        oracle=stairs_by_height,
        inputs=range(9),
        any_order=True,
        backtracking=True,
        precondition=lambda n: n >= 0,
        hints=(
            "Step through `trace(climbs, 2)`, and watch `found` when `steps.pop()` runs.",
            "How many different lists of steps does this code ever make?",
        ),
    ),
    PredictTrace(
        name="forgotten-undo",
        level="warm-up",
        task="""This search never undoes a choice. What does `careless([], 2)` print? Give the
            words in order, as a list of strings.""",
        code="""
            def careless(chosen, n):
                if len(chosen) >= n:
                    print("".join(chosen))
                    return
                for side in "HT":
                    chosen.append(side)
                    careless(chosen, n)
        """,
        call="careless([], 2)",
        ask="printed",
        starter="careless_prints = ...",
        hints=(
            "There is only one list, and it never gets shorter. Write it down after each `append`.",
            "Only two calls reach the loop, and each of them appends both `H` and `T`.",
        ),
    ),
    WriteFunction(
        name="count-picks",
        task="""You have some cards, and each shows a positive whole number. Write
            `count_picks(numbers, target)`, which counts the ways to pick cards that add up to
            `target >= 0`. You may pick each card at most once, and the order does not matter.
            `count_picks([1, 2, 3], 3)` is `2`, for 1 + 2 and for 3.
            `count_picks([], 0)` is `1`.""",
        starter="def count_picks(numbers, target):\n    ...",
        oracle=lambda numbers, target: [*map(sum, all_subsets(numbers))].count(target),
        inputs=[
            *product([[], [1], [2, 1], [2, 2], [1, 2, 3], [5, 1, 3, 2]], range(7)),
            ([40, 7, 33], 40),
        ],
        random_input=lambda random: (random.choices(range(1, 9), k=6), random.randint(6, 18)),
        random_count=6,
        precondition=lambda numbers, target: 0 <= target <= 99 and min(numbers, default=1) >= 1,
        pitfalls={
            "This lets a card be picked more than once.": picks_with_repeats,
            "This counts 1 + 2 and 2 + 1 as two ways. The order does not matter.": (
                lambda numbers, target: sum(
                    factorial(len(cards)) for cards in all_subsets(numbers) if sum(cards) == target
                )
            ),
            "This counts only cards that are next to each other in the list.": (
                lambda numbers, target: [*map(sum, runs_of(numbers))].count(target)
            ),
            "This says only whether there is a way. It should count all the ways.": (
                lambda numbers, target: int(target in map(sum, all_subsets(numbers)))
            ),
        },
        hints=(
            "The first card gives you two options: pick it, or leave it.",
            "If you pick it, the other cards must make `target - numbers[0]`. Add the two counts.",
            "With no cards left, there is one way if the target is 0, and no way if it is not.",
        ),
    ),
    WriteFunction(
        name="subsets",
        task="""Write `subsets(items)`, which returns a list of all the subsets of a list of
            different items, in any order. `subsets([1, 2])` might be `[[], [1], [2], [1, 2]]`.""",
        starter="def subsets(items):\n    ...",
        oracle=all_subsets,
        inputs=DIFFERENT_ITEMS,
        random_input=lambda random: random.sample(range(20), random.randint(4, 7)),
        random_count=4,
        any_order=True,
        canonical=lambda subsets: [sorted(subset) for subset in subsets],
        shortcuts=("itertools.combinations",),
        backtracking=True,
        precondition=are_different,
        pitfalls={
            "This finds only items that are next to each other. A subset may skip items.": runs_of,
        },
        hints=(
            "The empty list has one subset, not none.",
            "Each subset either has the first item, or does not have it.",
            "Take the subsets of `items[1:]` twice: as they are, and with `items[0]` added.",
        ),
    ),
    WriteFunction(
        name="permutations",
        task="""Write `permutations(items)`, which returns a list of all the orderings of a list
            of different items, in any order. `permutations([1, 2])` is `[[1, 2], [2, 1]]`.""",
        starter="def permutations(items):\n    ...",
        oracle=lambda items: [list(ordering) for ordering in permutations(items)],
        inputs=DIFFERENT_ITEMS,
        random_input=lambda random: random.sample(range(20), random.randint(3, 5)),
        random_count=4,
        any_order=True,
        shortcuts=("itertools.permutations",),
        backtracking=True,
        precondition=are_different,
        pitfalls={
            "This only moves items from the front to the back. Other orderings are missing.": (
                lambda items: [items[at:] + items[:at] for at in range(len(items) or 1)]
            ),
        },
        hints=(
            "There is exactly one way to arrange no items.",
            "Choose each item in turn to go first, and arrange the others by recursion.",
            "If the calls share one list, store a copy of it, and undo each choice after its call.",
        ),
    ),
    WriteFunction(
        name="maze",
        task="""A maze is a list of strings, with `.` for floor and `#` for wall. Write
            `find_route(maze)`, which returns any route from the top left square to the bottom
            right, or `None` if there is none. Both corners are floor. A route moves up, down, left
            or right, visits no square twice, and is a list of `(row, column)` indices:
            `find_route([".#", ".."])` is `[(0, 0), (1, 0), (1, 1)]`.""",
        starter="def find_route(maze):\n    ...",
        oracle=shortest_route,
        inputs=[
            ["."],
            *(
                maze
                for size in [(1, 2), (2, 1), (2, 2), (2, 3), (3, 3)]
                for maze in all_mazes(*size)
            ),
            *WINDING_MAZES,
        ],
        random_input=random_maze,
        objection=objection_to_route,
        backtracking=True,
        precondition=is_maze,
        pitfalls={
            "A search that goes only down and right misses routes that must go up or left.": (
                lambda maze: shortest_route(maze, STEPS[:2])
            ),
        },
        hints=(
            "Let a helper take a square and the route so far, and try the four neighbours.",
            "Do not enter walls, visited squares or squares off the board. Python allows index "
            "-1, so test for it yourself.",
            "If no neighbour leads to the goal, take the square off the route and report failure.",
        ),
    ),
    WriteFunction(
        name="take-away",
        level="challenge",
        task="""Two players take turns to remove stones from a pile, and the tuple `takes` says how
            many a move may remove. A player who cannot move loses. Write `can_win(stones, takes)`,
            which says whether the player about to move can be sure to win. `can_win(3, (1, 2))` is
            `False`, and `can_win(4, (1, 2))` is `True`.""",
        starter="def can_win(stones, takes):\n    ...",
        oracle=wins_by_table,
        inputs=[
            (stones, takes)
            for stones in range(9)
            for takes in [(1,), (1, 2), (2, 3), (1, 3, 4), (2, 1), (5, 2, 4)]
        ],
        random_input=random_pile,
        random_count=6,
        precondition=lambda stones, takes: stones >= 0 and min(takes) >= 1,
        pitfalls={
            "Taking as many stones as possible is not always the best move.": (
                lambda stones, takes: wins_by_table(stones, takes, lambda legal: sorted(legal)[-1:])
            ),
            "Only the first legal move is tried. A later move may be the one that wins.": (
                lambda stones, takes: wins_by_table(stones, takes, lambda legal: legal[:1])
            ),
        },
        hints=(
            "This is minimax: after your move, your opponent faces the same question.",
            "You can win if at least one legal move leaves a pile from which they cannot.",
        ),
    ),
)


_KEEPING = """\
chosen = ["H", "T"]
kept = [chosen, chosen.copy()]
chosen.pop()
"""

_GROWTH = {
    "About a tenth more": 1.1,
    "About twice as many": 2,
    "About five times as many": 5,
    "About eleven times as many": 11,
}

_OUTCOMES = {1: "X wins", 0: "A draw", -1: "O wins"}


def _is_nearest_growth(option: str) -> bool:
    factor = sum(queens.level_sizes(11)) / sum(queens.level_sizes(10))
    return option == min(_GROWTH, key=lambda other: abs(_GROWTH[other] - factor))


QUIZZES = (
    Quiz(
        "keeping-a-list",
        "Why does `toss` store a copy? Work out what `kept` is after these three lines.",
        code=_KEEPING,
        options={
            "`[['H', 'T'], ['H', 'T']]`": "Putting a list inside another does not copy it. The "
            "first item of `kept` is `chosen` itself.",
            "`[['H'], ['H', 'T']]`": "The first item is the same list that `pop` changes. Only "
            "the copy is safe from a later undo.",
            "`[['H'], ['H']]`": "The copy is a separate list, made before the `pop`, so it keeps "
            "both sides.",
        },
        key=lambda kept: kept == repr(run_cell(_KEEPING)["kept"]),
    ),
    Quiz(
        "maze-undo",
        "Suppose that you delete the line marked `undo` from `count_routes`. What happens on "
        "this maze?",
        options={
            "It never stops": "That happens without the `choose` line. With no marks, it would go "
            "forwards and backwards between two squares.",
            "It counts too many routes": "A mark can only block a square, so extra marks cannot "
            "add a route.",
            "It counts too few routes": "One route's marks stay on the floor, and block every "
            "later route that needs those squares.",
            "It gives the same count": "That would be true if routes never met again after they "
            "divide. Here they do meet.",
        },
        key="It counts too few routes",
    ),
    Quiz(
        "sudoku-first-guess",
        "Which digit does `solve(new_grid())` write first, in the top left square?",
        options={
            "1": "There is a 1 in that row already, so `options` leaves it out.",
            "2": "The options are 2, 3 and 4, and the loop takes them in order. Nothing in the "
            "square's own row, column or box forbids 2.",
            "3": "That is the right digit in the end. The search cannot know that until a smaller "
            "digit has failed.",
            "4": "It is one of the options, but the loop tries the smallest first.",
        },
        key="2",
    ),
    Quiz(
        "queens-families",
        "Eight queens have 92 solutions, and 92 is not a multiple of 8. In fact just one family "
        "has fewer than eight members. How many families are there?",
        key=lambda: len(queens.fundamental(8)),
        explanation="Eleven families have 8 members, and one has 4: 11 × 8 + 4 = 92.",
        mistakes={
            11: "Eleven full families hold 88 solutions. What about those left over?",
            23: "That would be families of 4. Mirror images belong to the family too.",
            46: "That pairs each solution with one mirror image. Turning gives more.",
        },
    ),
    Quiz(
        "queens-growth",
        "Compared with the whole search for 10 queens, how many calls does the one for 11 make?",
        options={
            "About a tenth more": "The board is a tenth wider, but the tree gains a whole level, "
            "and every level above it has more branches.",
            "About twice as many": "That is how the Towers of Hanoi grow. Here a call often has "
            "more than two choices.",
            "About five times as many": "And the factor itself slowly increases as the board "
            "grows.",
            "About eleven times as many": "That is how the number of orderings grows. Pruning "
            "does better.",
        },
        key=_is_nearest_growth,
    ),
    Quiz(
        "perfect-play",
        "X goes first, and wins just over half of all the possible games. What is the result if "
        "both players are perfect?",
        options={
            "X wins": "Those wins all need a mistake by O. Minimax does not count games: one good "
            "reply to each move is enough for O.",
            "O wins": "O wins only if X makes a mistake.",
            "A draw": "Whatever X tries, O has a reply that does not lose, and the same is true "
            "for X. The empty board has the value 0.",
        },
        key=lambda outcome: outcome == _OUTCOMES[tictactoe.minimax()],
    ),
)

LESSON = Lesson(3, EXERCISES, QUIZZES)
