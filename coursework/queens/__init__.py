"""Queens on an n × n board, none attacking another: the classic backtracking problem.

There are three searches to read. Each does a job that the others do not.

- `queens.Board.place_queens` finds one solution, by plain backtracking on a board.
- `queens.search.extensions` yields every solution in the same order, with forward checking.
- `queens.count_from` only counts, and so needs nothing but three bit masks.

Large boards need the tuned searches in `_fast`, whose docstring says what each is for.
"""

from coursework.queens.board import Board, Move, moves
from coursework.queens.placement import (
    Placement,
    Placements,
    attacked_squares,
    attacks,
    construct,
    in_line,
    is_solution,
    picture,
)
from coursework.queens.search import count, count_from, level_sizes, solutions, solve
from coursework.queens.symmetry import fundamental, symmetries
from coursework.queens.views import view

__all__ = [
    "Board",
    "Move",
    "Placement",
    "Placements",
    "attacked_squares",
    "attacks",
    "construct",
    "count",
    "count_from",
    "fundamental",
    "in_line",
    "is_solution",
    "level_sizes",
    "moves",
    "picture",
    "solutions",
    "solve",
    "symmetries",
    "view",
]
