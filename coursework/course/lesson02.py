"""Lesson 2. Eight queens."""

from collections.abc import Callable, Sequence
from itertools import combinations, permutations, product
from math import factorial
from random import Random

from coursework import queens
from coursework.exercises import FixBug, Lesson, OrderLines, PredictTrace, Quiz, WriteFunction

Rows = tuple[int, ...]


def peaceful(rows: Sequence[int]) -> bool:
    pairs = combinations(enumerate(rows), 2)
    return all(abs(row - other) not in (0, b - a) for (a, row), (b, other) in pairs)


def placements(n: int, columns: int) -> list[Rows]:
    return [rows for rows in permutations(range(1, n + 1), columns) if peaceful(rows)]


def unattacked(rows: list[int], row: int) -> bool:
    return all(abs(row - other) not in (0, len(rows) - at) for at, other in enumerate(rows))


def random_square(random: Random) -> tuple[list[int], int]:
    rows = random.sample(range(1, 13), random.randint(4, 7))
    return rows, random.randint(1, 12)


def objection_to_placement(rows: Sequence[int], n: int) -> str | None:
    if len(rows) != n or not set(rows) <= set(range(1, n + 1)):
        return f"A placement lists one row from 1 to {n} for each column."
    return None if peaceful(rows) else "Two of those queens attack each other."


def can_be_completed(rows: list[int], n: int) -> bool:
    return any(peaceful([*rows, *rest]) for rest in permutations(set(range(1, n + 1)) - set(rows)))


def count_boards(n: int, is_allowed: Callable[[list[int], int], bool]) -> int:
    """Count the full boards on which each queen's row `is_allowed` after the rows before it."""
    boards: list[list[int]] = [[]]
    for _ in range(n):
        boards = [[*rows, row] for rows in boards for row in range(n) if is_allowed(rows, row)]
    return len(boards)


def safe_on_slope(rows: list[int], row: int, slope: int = 1) -> bool:
    """Return whether `row` is safe from `rows` along its row and along one of its diagonals."""
    return all(row - other not in (0, slope * (len(rows) - at)) for at, other in enumerate(rows))


def safe_from_nearest(rows: list[int], row: int) -> bool:
    """Return whether `row` is unused, and is off the diagonals of the last queen in `rows`."""
    return row not in rows and all(abs(row - other) != 1 for other in rows[-1:])


EXERCISES = (
    OrderLines(
        name="order-shared-row",
        level="warm-up",
        task="""Build `shares_row(rows)`, which says whether two queens of a placement are on the
            same row. `shares_row([2, 4, 2])` is `True`, and `shares_row([2, 4, 1])` is `False`.""",
        starter="def shares_row(rows):\n    ...",
        lines=(
            "if not rows:",
            "if rows[0] in rows[1:]:",
            "return False",
            "return True",
            "return shares_row(rows[1:])",
        ),
        distractors=("if rows[0] in rows:",),
        oracle=lambda rows: len(set(rows)) < len(rows),
        inputs=[list(rows) for columns in range(4) for rows in product((1, 2, 3), repeat=columns)],
        random_input=lambda random: random.choices(range(1, 21), k=6),
        precondition=lambda rows: all(row >= 1 for row in rows),
        hints=(
            "Test for the empty list before you look at `rows[0]`.",
            "Compare the first queen with the others. Then trust the call with the others.",
        ),
    ),
    WriteFunction(
        name="safe-square",
        task="""`rows` lists the row of the queen in each column so far. Write
            `safe_square(rows, row)`, which says whether none of them attacks that row of the next
            column. Use recursion, and not a loop. `safe_square([1, 3], 5)` is `True`, and
            `safe_square([1, 3], 2)` is `False`.""",
        starter="def safe_square(rows, row):\n    ...",
        oracle=unattacked,
        inputs=[
            (list(rows), row)
            for columns in range(4)
            for rows in permutations(range(1, 5), columns)
            for row in range(1, 5)
        ],
        random_input=random_square,
        random_count=24,
        precondition=lambda rows, row: min([row, *rows]) >= 1,
        pitfalls={
            "Only the diagonal that goes down is tested. A queen also attacks upwards.": (
                safe_on_slope
            ),
            "Only the diagonal that goes up is tested. A queen also attacks downwards.": (
                lambda rows, row: safe_on_slope(rows, row, -1)
            ),
            "Only the last queen's diagonals are tested. The earlier queens have diagonals too.": (
                safe_from_nearest
            ),
            "Every queen is treated as if she were one column away. Most are further away.": (
                lambda rows, row: all(abs(row - other) > 1 for other in rows)
            ),
            "Only rows are tested. A queen also attacks along her diagonals.": (
                lambda rows, row: row not in rows
            ),
        },
        hints=(
            "With no queens on the board, every square is safe.",
            "The first queen is `len(rows)` columns away. Which three rows does it attack there?",
            "If the first queen does not attack, the question is the same for `rows[1:]`.",
        ),
    ),
    FixBug(
        name="fix-give-up",
        task="""`rows` lists some safe queens on an n×n board, one in each of the first columns.
            `can_finish(rows, n)` should say whether the other columns can be filled. But
            `can_finish([], 4)` gives `False`. `is_clear` is right. Find the bug and fix it.""",
        starter="""
            def is_clear(rows, row):
                for column in range(len(rows)):
                    down = abs(row - rows[column])
                    across = len(rows) - column
                    if down == 0 or down == across:
                        return False
                return True


            def can_finish(rows, n):
                if len(rows) == n:
                    return True
                for row in range(1, n + 1):
                    if is_clear(rows, row):
                        return can_finish(rows + [row], n)
                return False
        """,
        oracle=can_be_completed,
        inputs=[
            (list(rows), n)
            for n in range(1, 7)
            for columns in range(min(n, 2) + 1)
            for rows in placements(n, columns)
        ],
        precondition=lambda rows, n: (
            1 <= n <= 7 and set(rows) <= set(range(1, n + 1)) and peaceful(rows)
        ),
        hints=(
            "Step through `trace(can_finish, [], 4)`. How many rows does each call try?",
            "Compare it with `fill`. What should the loop do when the call returns `False`?",
        ),
    ),
    PredictTrace(
        name="three-queens",
        level="warm-up",
        task="""Three queens do not fit on a 3×3 board. How many calls of `search` does
            `search([], 3)` make to discover that, counting the first?""",
        code="""
            def search(rows, n):
                attacked = []
                for away, other in enumerate(reversed(rows), 1):
                    attacked += [other - away, other, other + away]
                for row in range(1, n + 1):
                    if row not in attacked:
                        search([*rows, row], n)
        """,
        call="search([], 3)",
        ask="calls",
        starter="three_queens_calls = ...",
        hints=(
            "The `if` asks whether the square is safe, so each queen placed makes one call.",
            "Draw the board. For each first queen, how many safe squares has column 2? Column 3?",
        ),
    ),
    FixBug(
        name="fix-queens",
        task="""`all_placements(n)` should list every way to place `n` queens, but it finds none
            for `n = 4`, where there are two. Find the bug and fix it.""",
        starter="""
            def is_free(rows, row):
                for away, other in enumerate(reversed(rows), 1):
                    if row in (other - away, other, other + away):
                        return False
                return True


            def extend(rows, n, found):
                if len(rows) == n:
                    found.append(tuple(rows))
                    return
                for row in range(1, n + 1):
                    if is_free(rows, row):
                        rows.append(row)
                        extend(rows, n, found)


            def all_placements(n):
                found = []
                extend([], n, found)
                return found
        """,
        oracle=lambda n: placements(n, n),
        inputs=range(1, 7),
        any_order=True,
        backtracking=True,
        precondition=lambda n: n >= 1,
        hints=(
            "Step through `trace(all_placements, 4)`, and watch `rows` at the first dead end.",
            "All the calls share one list. What must happen before the next row is tried?",
        ),
    ),
    WriteFunction(
        name="count-queens",
        task="""Write `count_queens(n)`, which returns the number of ways to place `n >= 1` queens
            on an n×n board so that none attacks another. Backtrack as soon as a queen is
            attacked. `count_queens(4)` is `2`.""",
        starter="def count_queens(n):\n    ...",
        oracle=lambda n: len(placements(n, n)),
        inputs=range(1, 7),
        speed_advice="Stop working on a placement as soon as its newest queen is attacked.",
        # Pruning takes at most 1,047 calls for six queens. Every board takes 3,906 for five.
        max_calls=3_000,
        max_steps=300_000,
        backtracking=True,
        precondition=lambda n: n >= 1,
        pitfalls={
            "This counts every ordering of the rows, even with queens on one diagonal.": factorial,
            "These are the counts when only one of a queen's two diagonals is tested.": (
                lambda n: count_boards(n, safe_on_slope)
            ),
            "These are the counts when only the last queen's diagonals are tested.": (
                lambda n: count_boards(n, safe_from_nearest)
            ),
        },
        hints=(
            "Write a helper that counts the ways to finish a board, given the rows so far.",
            "A full board is one solution. A column with no safe square gives none.",
            "For each safe row in the next column, add the count for the board with that queen.",
        ),
    ),
    WriteFunction(
        name="place-queens",
        task="""Write `place_queens(n)`, which returns any one solution for `n >= 1` queens, or
            `None` if there is none. A solution lists the row of the queen in each column, from 1:
            `place_queens(4)` might be `[2, 4, 1, 3]`.""",
        starter="def place_queens(n):\n    ...",
        oracle=lambda n: next(map(list, placements(n, n)), None),
        inputs=range(1, 8),
        objection=objection_to_placement,
        max_steps=200_000,
        backtracking=True,
        precondition=lambda n: n >= 1,
        hints=(
            "Let a helper take the rows so far, and return a full placement or `None`.",
            "If a call finds a placement, return it at once. If not, try the next row.",
            "Return `None` only after the loop, when every row has failed.",
        ),
    ),
    WriteFunction(
        name="search-levels",
        level="challenge",
        task="""Write `search_levels(n)`, which measures the search tree for `n >= 1` queens.
            Entry `k` of its result is the number of ways to place `k` safe queens in the first `k`
            columns, from `k = 0` to `n`. `search_levels(4)` is `[1, 4, 6, 4, 2]`.""",
        starter="def search_levels(n):\n    ...",
        oracle=lambda n: [len(placements(n, columns)) for columns in range(n + 1)],
        inputs=range(1, 7),
        max_steps=200_000,
        backtracking=True,
        precondition=lambda n: n >= 1,
        pitfalls={
            "This counts every square that is tried. Only the safe squares belong to the tree.": (
                lambda n: [1] + [n * len(placements(n, columns)) for columns in range(n)]
            ),
        },
        hints=(
            "Start from your `count_queens`. Each call of its helper is one node of the tree.",
            "Keep a list of `n + 1` counters. Which of them does a call belong to?",
        ),
    ),
)


def _first_dead_end() -> int:
    first_undone = next(move for move in queens.moves(8) if move.kind == "backtrack")
    return first_undone.column + 1


def _second_guess() -> str:
    """Where the first queen to be placed after a dead end goes, on the small board."""
    moves = queens.moves(4)
    dead_end = [move.kind for move in moves].index("backtrack")
    move = next(move for move in moves[dead_end:] if move.kind == "place")
    return f"Row {move.row} of column {move.column}"


def _is_near(estimate: str, count: int) -> bool:
    """Whether an option such as "About 2,000" is within a factor of two."""
    number = int(estimate.removeprefix("About ").replace(",", ""))
    return count / 2 < number < count * 2


def _queens_placed() -> int:
    return sum(move.kind == "place" for move in queens.moves(8))


QUIZZES = (
    Quiz(
        "first-dead-end",
        "The first three queens go on rows 1, 3 and 5. Continue, and always take the first safe "
        "square from the top. Which column is the first to have none?",
        picture=lambda: queens.picture([1, 3, 5], 8),
        options={
            4: "Column 4 has safe squares. The first is on row 2.",
            5: "After a queen on row 2 of column 4, row 4 of column 5 is still safe.",
            6: "The next two queens go on rows 2 and 4. Then all of column 6 is under attack.",
            8: "The search reaches a dead end before that. Each new queen attacks up to three "
            "squares of every later column.",
        },
        key=lambda column: column == _first_dead_end(),
    ),
    Quiz(
        "after-a-dead-end",
        "On this board `fill(board, 3)` finds no safe square, and returns `False`. Where is the "
        "next queen put down?",
        picture=lambda: queens.picture([1, 3], 4),
        options={
            "Row 2 of column 1": "The first queen moves only when column 2 has nothing left to "
            "try. `False` goes back by one call, not to the start.",
            "Row 3 of column 2": "She is taken off that square, but the loop does not start "
            "again. The waiting call remembers its own `row`.",
            "Row 2 of column 4": "That square is safe, but every column needs a queen, so the "
            "search never skips one.",
            "Row 4 of column 2": "The call for column 2 was waiting with `row` at 3. It removes "
            "its queen, and its loop moves on to row 4.",
        },
        key=lambda square: square == _second_guess(),
    ),
    Quiz(
        "queens-placed",
        "How many times does `fill` put a queen down before it has its first solution for eight?",
        options={
            "About 10": "That would be almost no wrong guesses. But the solution starts 1, 5, so "
            "everything that starts 1, 3 or 1, 4 had to fail first.",
            "About 100": "Most of them are taken back, but each dead end is found so early that "
            "little work is lost.",
            "About 1,000": "That is nearer the number of squares tested. Most of those are under "
            "attack, and get no queen.",
            "About 20,000": "That is half of all the orderings. The search drops a bad start "
            "without trying any of its endings.",
        },
        key=lambda estimate: _is_near(estimate, _queens_placed()),
    ),
    Quiz(
        "whole-search",
        "There are 40,320 orderings of eight rows. How many calls does `show_all([], 8)` make to "
        "find every solution?",
        options={
            "About 2,000": "Only safe boards get a call, and few boards stay safe for long.",
            "About 10,000": "Pruning does better than that. One attack between the first two "
            "queens removes 720 orderings.",
            "About 40,000": "Finding every solution does not mean visiting every ordering. Most "
            "are pruned after their first few queens.",
            "About 100,000": "That is the size of the tree if diagonals are not checked until the "
            "board is full.",
        },
        key=lambda estimate: _is_near(estimate, sum(queens.level_sizes(8))),
    ),
)

LESSON = Lesson(2, EXERCISES, QUIZZES)
