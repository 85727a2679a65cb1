"""Eight queens."""

from coursework import queens
from coursework.exercises.quizzes.definition import Quiz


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


QUIZZES = [
    Quiz(
        "first-dead-end",
        "The first three queens go on rows 1, 3 and 5. Carry on, always taking the first safe "
        "square from the top. Which column is the first to have none?",
        picture=lambda: queens.picture([1, 3, 5], 8),
        options={
            4: "Column 4 has safe squares. The first is on row 2.",
            5: "After a queen on row 2 of column 4, row 4 of column 5 is still safe.",
            6: "The next two queens go on rows 2 and 4. Then all of column 6 is under attack.",
            8: "The search is stuck before it gets so far. Each new queen attacks up to three "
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
            "About 10,000": "Pruning does better than that. One clash between the first two "
            "queens rules out 720 orderings.",
            "About 40,000": "Finding every solution does not mean visiting every ordering. Most "
            "are ruled out by their first few queens.",
            "About 100,000": "That is the size of the tree if diagonals are not checked until the "
            "board is full.",
        },
        key=lambda estimate: _is_near(estimate, sum(queens.level_sizes(8))),
    ),
]
