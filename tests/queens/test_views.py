"""Searches as students write them must all draw the moves that they really make."""

import re

import numpy as np
import pytest

from coursework import pictures, queens, trace
from coursework.player import NOTHING
from coursework.queens import views
from coursework.support import InputError
from tests.queens.oracle import is_peaceful
from tests.tracing.playing import moves, pictures_of


def fits(rows, row):
    return is_peaceful([(r, c) for c, r in enumerate([*rows, row])])


def appending_from_0(n, rows):
    if len(rows) == n:
        return True
    for row in range(n):
        if fits(rows, row):
            rows.append(row)
            if appending_from_0(n, rows):
                return True
            rows.pop()
    return False


def tuples_from_1(n, rows):
    if len(rows) == n:
        return True
    return any(fits(rows, row) and tuples_from_1(n, (*rows, row)) for row in range(1, n + 1))


def never_erasing(rows, col):
    if col == len(rows):
        return True
    for row in range(len(rows)):
        if fits(rows[:col], row):
            rows[col] = row
            if never_erasing(rows, col + 1):
                return True
    return False


def erasing(n, rows, column, first, gap):
    if column == n:
        return True
    for row in range(first, first + n):
        if fits(rows[:column], row):
            rows[column] = row
            if erasing(n, rows, column + 1, first, gap):
                return True
            rows[column] = gap
    return False


def spare_entry(n, rows, column):
    if column > n:
        return True
    for row in range(1, n + 1):
        if fits(rows[1:column], row):
            rows[column] = row
            if spare_entry(n, rows, column + 1):
                return True
            rows[column] = 0
    return False


def dictionary(n, rows, first):
    column = first + len(rows)
    if len(rows) == n:
        return True
    for row in range(first, first + n):
        if fits(list(rows.values()), row) and dictionary(n, {**rows, column: row}, first):
            return True
    return False


def recursing_on_rows(rows, row):
    if row == len(rows):
        return True
    for col in range(len(rows)):
        if is_peaceful([*enumerate(rows[:row]), (row, col)]):
            rows[row] = col
            if recursing_on_rows(rows, row + 1):
                return True
            rows[row] = -1
    return False


def with_a_helper(n):
    rows = [0] * n

    def is_safe(k, row):
        col = 0
        while col < k and abs(rows[col] - row) not in (0, k - col):
            col += 1
        return col == k

    def place(k):
        for row in range(n):
            if is_safe(k, row):
                rows[k] = row
                if k == n - 1 or place(k + 1):
                    return True
        return False

    return place(0)


@pytest.fixture
def drawn(monkeypatch):
    boards = []
    draw = views.drawing

    def note(n, squares, in_hand=None):
        boards.append((n, frozenset(squares)))
        return draw(n, squares)

    monkeypatch.setattr(views, "drawing", note)
    return boards


def boards_of_the_search(n):
    return [(n, frozenset(move.placement.squares)) for move in queens.moves(n)]


def first_sightings(boards):
    return [board for board in dict.fromkeys(boards) if board[1]]


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (appending_from_0, (4, [])),
        (tuples_from_1, (4, ())),
        (never_erasing, ([0] * 4, 0)),
        (never_erasing, ([-1] * 4, 0)),
        (never_erasing, (np.zeros(4, int), 0)),
        (erasing, (4, [0] * 4, 0, 1, 0)),
        (erasing, (4, [0] * 4, 0, 0, 0)),
        (erasing, (4, [None] * 4, 0, 0, None)),
        (erasing, (4, [-1] * 4, 0, 1, -1)),
        (spare_entry, (4, [0] * 5, 1)),
        (with_a_helper, (4,)),
        (dictionary, (4, {}, 0)),
        (dictionary, (4, {}, 1)),
    ],
)
def test_a_students_search_is_drawn_move_for_move(drawn, function, arguments):
    trace(function, *arguments).show(view=queens.view("rows"))
    assert first_sightings(drawn) == first_sightings(boards_of_the_search(4))
    assert all(is_peaceful(squares) for _, squares in drawn)
    assert drawn[-1] == boards_of_the_search(4)[-1] or function in (tuples_from_1, dictionary)


def test_a_search_by_rows_is_drawn_by_rows(drawn):
    trace(recursing_on_rows, [-1] * 4, 0).show(view=queens.view("rows"))
    swapped = [(n, frozenset((c, r) for r, c in squares)) for n, squares in drawn]
    assert first_sightings(swapped) == first_sightings(boards_of_the_search(4))


@pytest.mark.parametrize(
    "board",
    [
        [[0, 0, 0], [1, 0, 0], [0, 0, 1]],
        np.array([[0, 0, 0], [1, 0, 0], [0, 0, 1]], bool),
        ["...", "Q..", "..Q"],
        [list("   "), list("Q  "), list("  Q")],
        [(2, 1), (3, 3)],
        {(1, 0), (2, 2)},
        {1: 2, 2: None, 3: 3},
        (2, 0, 3),
        [1, None, 2],
    ],
)
def test_every_form_of_one_board(drawn, board):
    first = 0 if isinstance(board, list) and board[0] == 1 else None
    queens.view("board", first=first)({"board": board, "n": 3})
    assert drawn == [(3, {(2, 1), (3, 3)})]


def by_rows_with_len(n, cols):
    if len(cols) == n:
        return True
    return any(fits(cols, col) and by_rows_with_len(n, [*cols, col]) for col in range(n))


def by_rows_in_a_dict(n, placed):
    row = len(placed)
    for col in range(n):
        if fits(list(placed.values()), col):
            placed[row] = col
            if row == n - 1 or by_rows_in_a_dict(n, placed):
                return True
            del placed[row]
    return False


@pytest.mark.parametrize(
    ("call", "view"),
    [
        ((by_rows_with_len, 4, []), {"name": "cols"}),
        ((by_rows_in_a_dict, 4, {}), {"name": "placed"}),
        ((appending_from_0, 4, []), {"name": "rows", "by": "row"}),
    ],
)
def test_other_searches_by_rows_are_drawn_by_rows(drawn, call, view):
    trace(*call).show(view=queens.view(**view))
    swapped = [(n, frozenset((c, r) for r, c in squares)) for n, squares in drawn]
    assert first_sightings(swapped) == first_sightings(boards_of_the_search(4))


def test_the_option_overrules_the_names():
    view = queens.view("cols", by="column")
    assert view({"cols": [2, 4], "n": 4}) == queens.view("rows")({"rows": [2, 4], "n": 4})
    with pytest.raises(InputError, match="by"):
        queens.view("rows", by="diagonal")


def test_a_queen_on_row_0_comes_and_goes_with_her_own_statements():
    frames = trace(erasing, 4, [0] * 4, 0, 0, 0).frames(view=queens.view("rows"))
    lines = next(source.lines for source in frames.sources if source.name == "erasing")
    pictures, count, seen = iter(pictures_of(frames)), 0, set()
    for move in moves(frames):
        if move.picture != NOTHING:
            before, count = count, len(re.findall(r"\(\d", next(pictures)))
            seen |= {(lines[move.line - 1].strip(), count - before)} if count or before else set()
    assert seen == {("rows[column] = row", 1), ("rows[column] = gap", -1)}


def test_a_board_and_an_attribute_are_drawn():
    board = queens.Board(4)
    board.set_queen(2, 1)
    assert queens.view("b")({"b": board}) == board.picture()
    assert queens.view("b.placement")({"b": board}) == board.picture()


def test_what_is_no_board_draws_nothing():
    for variables in ({}, {"rows": "text"}, {"rows": [1.5]}, {"rows": [1], "n": 10**6}):
        assert queens.view("rows")(variables) is None
    with pytest.raises(InputError, match="variable's name"):
        queens.view("rows[0]")


def test_the_taught_searches_trace_as_the_slides_count_them():
    assert len(trace(queens.solve, 8).calls) == 1 + 1 + 113
    assert len(trace(queens.count, 8).calls) == 1 + 2057


@pytest.mark.parametrize(
    ("variables", "focus"),
    [
        ({"row": 2, "column": 3}, (2, 3)),
        ({"row": 2, "col": 3}, (2, 3)),
        ({"column": 3}, None),
        ({"row": 2, "column": 5}, None),
    ],
)
def test_a_board_shows_the_square_being_tried(variables, focus):
    drawn = queens.view("board")({"board": queens.Board(4), **variables})
    assert drawn == pictures.board(4, [], focus=focus)
