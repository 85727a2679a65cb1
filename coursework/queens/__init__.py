"""Queens on an n × n board, none attacking another: the classic backtracking problem."""

from coursework.queens.board import Board
from coursework.queens.counting import count, level_sizes
from coursework.queens.formula import construct
from coursework.queens.masks import count_from
from coursework.queens.placement import Placement, Placements
from coursework.queens.replay import Move, moves
from coursework.queens.rules import attacked_squares, attacks, is_solution, picture
from coursework.queens.search import solutions, solve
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
    "is_solution",
    "level_sizes",
    "moves",
    "picture",
    "solutions",
    "solve",
    "symmetries",
    "view",
]
