import copy

import pytest

from coursework import queens, trace
from coursework.support import InputError, InputTypeError, LimitError


def test_the_first_solution_takes_the_published_work():
    class CountingBoard(queens.Board):
        tests = 0

        def is_under_attack(self, row, column):
            self.tests += 1
            return super().is_under_attack(row, column)

    board = CountingBoard(8)
    assert board.place_queens()
    assert (board.placement, board.tests) == ((1, 5, 8, 6, 3, 7, 2, 4), 876)
    assert sum(move.kind == "place" for move in queens.moves(8)) == 113


def test_the_first_dead_end_comes_after_five_queens():
    moves = queens.moves(8)
    assert moves[4].placement == (1, 3, 5, 2, 4, 0, 0, 0)
    assert moves[5] == ("backtrack", 4, 5, (1, 3, 5, 2, 0, 0, 0, 0))


@pytest.mark.parametrize("n", range(1, 8))
def test_replaying_the_moves_ends_where_the_search_does(n):
    rows = [0] * n
    for kind, row, column, placement in queens.moves(n):
        assert rows[column - 1] == (0 if kind == "place" else row)
        rows[column - 1] = row if kind == "place" else 0
        assert tuple(rows) == placement
    assert tuple(rows) == (queens.solve(n) or (0,) * n)


def test_a_failed_search_leaves_the_board_as_it_was():
    board = queens.Board(4)
    board.set_queen(1, 1)
    assert not board.place_queens()
    assert board.queens == [(1, 1)]
    board.clear()
    assert board.place_queens() and board.place_queens()
    assert board.placement == (2, 4, 1, 3)


def test_squares_are_row_then_column(capsys):
    board = queens.Board(3)
    board.set_queen(1, 2)
    board.set_queen(1, 2)
    board.display()
    assert capsys.readouterr().out == ". Q .\n. . .\n. . .\n"
    assert board.is_under_attack(2, 3) and not board.is_under_attack(3, 3)
    assert not board.is_under_attack(1, 2)
    board.set_queen(3, 2)
    assert board.attacks() == (((1, 2), (3, 2)),)
    board.remove_queen(1, 2)
    assert board.queens == [(3, 2)] and board.index(3) == 2


def test_squares_off_the_board_are_refused():
    with pytest.raises(InputError, match="row must be at least 1, not 0"):
        queens.Board().set_queen(0, 1)
    with pytest.raises(InputError, match="column must be at most 8, not 9"):
        queens.Board().is_under_attack(1, 9)
    with pytest.raises(LimitError, match=r"queens\.solve"):
        queens.Board(21)


def test_the_column_to_start_from_is_checked():
    with pytest.raises(InputTypeError, match="column must be a whole number"):
        queens.Board(4).place_queens("1")
    with pytest.raises(InputError, match="column must be at most 5, not 8"):
        queens.Board(4).place_queens(column=8)
    assert queens.Board(4).place_queens(5) and queens.Board(0).place_queens()


def test_an_interrupted_search_leaves_the_board_as_it_was():
    class InterruptedBoard(queens.Board):
        def remove_queen(self, row, column):
            raise KeyboardInterrupt

    board = InterruptedBoard(8)
    board.set_queen(1, 1)
    with pytest.raises(KeyboardInterrupt):
        board.place_queens()
    assert board.queens == [(1, 1)]
    with pytest.raises(InputTypeError):  # so the next call counts as a new search
        board.place_queens(None)


def test_a_copy_has_queens_of_its_own():
    board = queens.Board(4)
    board.set_queen(2, 1)
    other = copy.copy(board)
    assert other.place_queens()
    assert (board.placement, other.placement) == ((2, 0, 0, 0), (2, 4, 1, 3))


def test_a_trace_shows_the_recursion_and_nothing_around_it():
    run = trace(queens.Board(4).place_queens)
    assert [call.name for call in run.calls] == ["place_queens"] * 9
    assert max(call.depth for call in run.calls) == 4
