"""Tic-tac-toe: a game small enough for recursion to play it perfectly."""

from coursework.tictactoe.position import Games, Position, count_games, positions
from coursework.tictactoe.strategy import best_move, minimax, move_values

__all__ = ["Games", "Position", "best_move", "count_games", "minimax", "move_values", "positions"]
