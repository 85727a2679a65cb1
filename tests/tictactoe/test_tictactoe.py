import pickle
from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest

from coursework import tictactoe, trace
from coursework.support import InputError, InputTypeError
from coursework.tictactoe import Position

# Three squares are in a line exactly when their numbers in a magic square add up to 15.
MAGIC = (2, 7, 6, 9, 5, 1, 4, 3, 8)


def has_won(cells, player):
    numbers = [number for number, cell in zip(MAGIC, cells, strict=True) if cell == player]
    return any(sum(three) == 15 for three in combinations(numbers, 3))


@cache
def negamax(cells, player, opponent):
    if has_won(cells, opponent):
        return -1
    replies = [cells[:i] + player + cells[i + 1 :] for i in range(9) if cells[i] == "."]
    return max((-negamax(reply, opponent, player) for reply in replies), default=0)


def true_value(position):
    cells = position.cells
    return negamax(cells, "X", "O") if position.player == "X" else -negamax(cells, "O", "X")


def test_published_counts():
    games = tictactoe.count_games()
    assert (games, games.total) == ((131_184, 77_904, 46_080), 255_168)
    assert len(set(tictactoe.positions())) == len(tictactoe.positions()) == 5478
    endings = Counter(position.winner for position in tictactoe.positions() if position.is_over)
    assert endings == {"X": 626, "O": 316, None: 16}


def test_exactly_the_positions_that_can_arise_are_accepted():
    accepted = set()
    for cells in product("XO.", repeat=9):
        try:
            accepted.add(Position("".join(cells)))
        except InputError:
            continue
    assert accepted == set(tictactoe.positions())


def test_values_agree_with_an_independent_search():
    for position in tictactoe.positions()[::11]:
        assert tictactoe.minimax(position) == true_value(position)
        expected = {square: true_value(position.play(square)) for square in position.moves}
        assert tictactoe.move_values(position) == expected


def test_the_best_move_keeps_the_value_and_wins_at_once_if_it_can():
    for position in tictactoe.positions()[::7]:
        if not position.is_over:
            after = position.play(tictactoe.best_move(position))
            assert true_value(after) == true_value(position)
            assert bool(after.winner) == any(child.winner for child in position.children())


def test_a_lost_player_still_blocks():
    assert tictactoe.minimax("XO. .X. ...") == 1
    assert tictactoe.best_move("XO. .X. ...") == 9


def test_a_position_is_an_immutable_value():
    start = Position()
    assert start.play(5) == Position("... .X. ...") and start == Position()
    assert pickle.loads(pickle.dumps(start.play(1))) == start.play(1)
    with pytest.raises(AttributeError):
        start.cells = "XXXXXXXXX"


@pytest.mark.parametrize(
    "text", ["XO..X....", "xo-/-x-/---", "X O _\r\n_ X _\r\n_ _ _\n", "X0. .X. …"]
)
def test_positions_as_people_type_them(text):
    assert repr(Position(text)) == "Position('XO. .X. ...')"
    assert Position(str(Position(text))) == Position(text)


def test_the_picture_shows_marks_and_notes():
    position = Position("XOX OOX ...")
    assert "X O X; O O X; blank blank blank" in position._repr_mimebundle_()["text/html"]
    assert "(-1) (0) (1)" in position.picture(tictactoe.move_values(position)).alt


def test_a_trace_shows_the_recursion_every_time():
    runs = [trace(tictactoe.minimax, "XOX OOX ...") for _ in range(2)]
    one_for_each_position = len(tictactoe.positions("XOX OOX ..."))
    assert [len(run.calls) for run in runs] == [1 + one_for_each_position] * 2


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Position("XO"), InputError, "9 squares"),
        (lambda: Position("XQ. ... ..."), InputError, "X, O or a dot"),
        (lambda: Position("O.. ... ..."), InputError, "X moves first"),
        (lambda: Position("XXX OO. O.."), InputError, "after X had won"),
        (lambda: Position().play(0), InputError, "at least 1"),
        (lambda: Position().play(1).play(1), InputError, "taken"),
        (lambda: Position("XXX OO. ...").play(9), InputError, "over"),
        (lambda: tictactoe.best_move("XXX OO. ..."), InputError, "over"),
        (lambda: tictactoe.minimax(5), InputTypeError, "position"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("notes", ["win", [1], {"a": 1}, {0: "x"}, {10: "x"}])
def test_notes_must_name_squares(notes):
    with pytest.raises((InputError, InputTypeError), match="square"):
        Position().picture(notes)
