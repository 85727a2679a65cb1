"""Pictures of square grids: the chessboard, and any table of symbols."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from coursework.pictures.svg import GREY, RED, SMALL, Picture, box, line, outline, text_width, words
from coursework.support import InputError, quoted, require_int

Square = tuple[int, int]  # (row, column), from 1

MAX_BOARD_SIZE = 100
RULER = 18  # room for the row and column numbers
QUEEN = "♛\ufe0e"  # the suffix asks for the plain glyph, not an emoji


def board(
    n: int,
    queens: Iterable[Square],
    *,
    attacked: Iterable[Square] = (),
    focus: Square | None = None,
    attacks: Iterable[tuple[Square, Square]] = (),
    small: bool = False,
) -> Picture:
    """Draw `queens` on an `n` by `n` board, with crosses on `attacked` and lines for `attacks`.

    A `small` board is for a gallery of several.
    The square `focus` is outlined.

    >>> board(4, [(2, 1), (4, 2)])
    <Picture: A board, 4 by 4, with queens at (row, column) (2, 1), (4, 2).>
    """
    n = require_int(n, "The size of a drawn board", minimum=0, limit=MAX_BOARD_SIZE)
    widest_square, widest_board = (18, 240) if small else (32, 480)
    side = max(5, min(widest_square, widest_board // max(n, 1)))
    placed = sorted(queens, key=lambda square: square[::-1])
    for square in placed:
        if not 1 <= min(square) <= max(square) <= n:
            raise InputError(
                f"{quoted(square)} is off the board. Rows and columns go from 1 to {n}."
            )
    parts = [_empty_board(n, side)]
    parts += [_cross(square, side) for square in sorted(set(attacked) - set(placed))]
    if focus is not None:
        x, y = _centre(focus, side)
        parts.append(box(x - side / 2, y - side / 2, side, side, outline("focus")))
    ray = f'stroke="{RED}" stroke-width="3" stroke-opacity=".7"'
    parts += [line(*_centre(one, side), *_centre(other, side), ray) for one, other in attacks]
    parts += [_queen((row, column), side) for row, column in placed]
    size = RULER + n * side
    return Picture(size, size, tuple(parts), _board_alt(n, placed))


def _centre(square: Square, side: int) -> tuple[float, float]:
    """Return the (x, y) of the middle of `square`, on a board whose squares are `side` pixels
    wide."""
    return RULER + (square[1] - 0.5) * side, RULER + (square[0] - 0.5) * side


# A player draws thousands of boards from the same few parts, so each part is made once.
@lru_cache(maxsize=1024)
def _cross(square: Square, side: int) -> str:
    """Return the SVG of a red cross on `square`, where squares are `side` pixels wide."""
    return words(*_centre(square, side), "×", f'fill="{RED}"')


@lru_cache(maxsize=1024)
def _queen(square: Square, side: int) -> str:
    """Return the SVG of a queen on `square`, where squares are `side` pixels wide."""
    return words(*_centre(square, side), QUEEN, f'font-size="{side * 0.85:g}"')


@lru_cache
def _empty_board(n: int, side: int) -> str:
    """Return the SVG of a numbered n × n chessboard, whose squares are `side` pixels wide."""
    return _chequers(n, side) + "".join(_rulers(range(1, n + 1), range(1, n + 1), side))


def _chequers(n: int, side: int) -> str:
    """Return the SVG of the shading and frame of an n × n board, with squares `side` pixels
    wide."""
    # One thick dashed line draws all the dark squares of a row.
    rows = "".join(
        f"M{RULER + side * (1 - row % 2)} {RULER + (row + 0.5) * side:g}H{RULER + n * side}"
        for row in range(n)
    )
    dashes = f'stroke="{GREY}" stroke-opacity=".28" stroke-width="{side}" stroke-dasharray="{side}"'
    frame = box(RULER, RULER, n * side, n * side, f'fill="none" stroke="{GREY}"')
    return f'<path d="{rows}" {dashes}/>{frame}'


def _rulers(rows: Iterable[object], columns: Iterable[object], side: float) -> Iterator[str]:
    """Yield the SVG of the labels `columns` above a grid and `rows` to its left. If squares are
    under 16 pixels a `side`, only every tenth is shown.
    """
    step = 1 if side >= 16 else 10
    for column, label in list(enumerate(columns, start=1))[step - 1 :: step]:
        yield words(RULER + (column - 0.5) * side, 8, str(label), SMALL)
    for row, label in list(enumerate(rows, start=1))[step - 1 :: step]:
        yield words(7, RULER + (row - 0.5) * side, str(label), SMALL)


def _board_alt(n: int, queens: list[Square]) -> str:
    """Return a sentence that describes an n × n board with `queens`, for a screen reader."""
    if not queens:
        return f"An empty {n} by {n} board."
    return f"A board, {n} by {n}, with queens at (row, column) {', '.join(map(str, queens))}."


def grid(
    rows: Sequence[Sequence[object]],
    marks: Mapping[Square, str] | None = None,
    headings: tuple[Iterable[object], Iterable[object]] | None = None,
) -> Picture:
    """Draw `rows` of symbols, such as a maze or a game. `marks` maps squares to their marks.

    `headings` are short labels for the rows and for the columns, in place of their numbers.

    >>> grid(["XO", " X"], marks={(1, 1): "good"})
    <Picture: A grid with rows: X O; blank X.>
    """
    table = [[str(entry).strip() for entry in row] for row in rows]
    marks = marks or {}
    side = max([32.0, *(text_width(entry) + 14 for row in table for entry in row)])
    columns = max(map(len, table), default=0)
    numbers = range(1, len(table) + 1), range(1, columns + 1) if columns > 1 else ()
    parts = list(_rulers(*(headings or numbers), side))
    for row, entries in enumerate(table, start=1):
        for column, entry in enumerate(entries, start=1):
            x, y = RULER + (column - 1) * side, RULER + (row - 1) * side
            parts.append(
                box(x + 1, y + 1, side - 2, side - 2, outline(marks.get((row, column))), 3)
            )
            parts.append(words(x + side / 2, y + side / 2, entry))
    spoken = "; ".join(" ".join(entry or "blank" for entry in row) for row in table)
    width, height = RULER + columns * side, RULER + len(table) * side
    return Picture(width, height, tuple(parts), f"A grid with rows: {spoken}.")
