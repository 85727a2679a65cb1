"""Lesson 14. Recursive pictures."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product
from random import Random

from coursework import pictures
from coursework.exercises import FixBug, Lesson, OrderLines, PredictTrace, Quiz, WriteFunction, find
from coursework.pictures import Picture, Turtle
from coursework.support import InputError

Grid = list[list[str]]
Square = tuple[int, int]

SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))
CORNERS = ((-1, -1), (-1, 1), (1, 1), (1, -1))

# Islands that bend upwards or leftwards, and rows that hold several.
_TRICKY_MAPS = ("#.# ###", "## .# ##", "#.# .##", ".#.# ###. ....", "#.#.. #.#.#", ".####. .##.##")


def goal(name: str, examples: Iterable[tuple[float, ...]]) -> Picture:
    """Draw what the exercise `name` asks for. Each example is the arguments after the turtle."""
    exercise = find(name)
    if not isinstance(exercise, WriteFunction) or not isinstance(exercise.cases()[0][0], Turtle):
        raise InputError(f"The exercise {name!r} is not a drawing.")
    drawings = []
    for arguments in examples:
        call = f"{exercise.answer_name}(turtle, {', '.join(map(str, arguments))})"
        turtle = exercise.expected((Turtle(), *arguments))
        drawings.append(pictures.captioned(turtle.picture(), call))
    return pictures.beside(*drawings)


def _rewritten(text: str, rules: dict[str, str], rounds: int) -> str:
    for _ in range(rounds):
        text = "".join(rules.get(symbol, symbol) for symbol in text)
    return text


def _obey(turtle: Turtle, symbols: str, step: float) -> None:
    """Move `turtle` by `symbols`: F draws, f jumps, and + and - are quarter turns."""
    for symbol in symbols:
        if symbol in "+-":
            turtle.left(90 if symbol == "+" else -90)
            continue
        if symbol == "f":
            turtle.penup()
        turtle.forward(step)
        turtle.pendown()


def _spiral(turtle: Turtle, length: float, turn: str = "+") -> None:
    while length > 0:
        _obey(turtle, "F" + turn, length)
        length -= 10


def _spiral_outwards(turtle: Turtle, length: float) -> None:
    if length > 0:
        _spiral_outwards(turtle, length - 10)
        _obey(turtle, "F+", length)


def _battlement(turtle: Turtle, length: float, depth: int, rule: str = "F+F-F-F+F") -> None:
    _obey(turtle, _rewritten("F", {"F": rule}, depth), length / 3**depth)


def _battlement_with_straight_ends(turtle: Turtle, length: float, depth: int) -> None:
    turtle.forward(length / 3 if depth else length)
    if depth > 0:
        for turn in (90, -90, -90):
            turtle.left(turn)
            _battlement_with_straight_ends(turtle, length / 3, depth - 1)
        _obey(turtle, "+F", length / 3)


def _rounded_down(draw: Callable[[Turtle, float, int], None]) -> Callable[..., None]:
    """Return a version of `draw` that divides each length by 3 with `//`."""
    return lambda turtle, length, depth: draw(
        turtle, length // 3**depth * 3**depth if depth else length, depth
    )


def _cantor(turtle: Turtle, length: float, depth: int) -> None:
    _obey(turtle, _rewritten("F", {"F": "FfF", "f": "fff"}, depth), length / 3**depth)


def _twig(turtle: Turtle, length: float, depth: int) -> None:
    """Draw the twig by walking `turtle` out to each tip in turn, and back."""
    for turns in product((90, 0, -90), repeat=depth - 1) if depth else ():
        route = [(turn, length / 2**level) for level, turn in enumerate((0, *turns))]
        for turn, distance in route:
            turtle.left(turn)
            turtle.forward(distance)
        for turn, distance in reversed(route):
            turtle.backward(distance)
            turtle.right(turn)


def _twig_ending(turtle: Turtle, length: float, depth: int, *, back: int, turn: int) -> None:
    """Draw the faulty twig, but end by moving `back` times the length and turning by `turn`."""
    if depth > 0:
        _obey(turtle, "F+", length)
        for _ in range(3):
            _twig_ending(turtle, length / 2, depth - 1, back=back, turn=turn)
            turtle.right(90)
        turtle.forward(back * length)
        turtle.left(turn)


def _bubbles(turtle: Turtle, radius: float, depth: int, distance: float = 1) -> None:
    """Draw the circles level by level. A copy's centre is `distance` radii from its parent's."""
    centres = [0.0]
    for _ in range(depth + 1):
        for x in centres:
            turtle.penup()
            turtle.goto(x, -radius)
            turtle.pendown()
            turtle.circle(radius)
        centres = [x + side * distance * radius for x in centres for side in (-1, 1)]
        radius /= 2


def _dragon_with_swapped_half(turtle: Turtle, step: float, depth: int) -> None:
    symbols = "F"
    for _ in range(depth):
        symbols += "+" + symbols.translate(str.maketrans("+-", "-+"))
    _obey(turtle, symbols, step)


def _dragon(turtle: Turtle, step: float, depth: int) -> None:
    """Draw the dragon curve. The binary digit above a corner's lowest 1 gives its turn."""
    turns = ("-" if corner & (corner & -corner) << 1 else "+" for corner in range(1, 2**depth))
    _obey(turtle, "F" + "".join(f"{turn}F" for turn in turns), step)


def _by_depth(length: int, max_depth: int) -> list[tuple[Turtle, float, int]]:
    """Return inputs with `length` at every depth, and then with lengths that divide badly."""
    sizes = [
        *((length, depth) for depth in range(max_depth + 1)),
        (101, 1),
        (101, 2),
        (3, 2),
        (40.5, 2),
    ]
    return [(Turtle(), *size) for size in sizes]


def _is_drawable(turtle: Turtle, length: float, depth: int) -> bool:
    return vars(turtle) == vars(Turtle()) and 0 < length <= 500 and 0 <= depth <= 5


def _squares(grid: Grid) -> list[Square]:
    return list(product(range(len(grid)), range(len(grid[0]))))


def _regions(grid: Grid, symbol: str, moves: Sequence[Square] = SIDES) -> list[set[Square]]:
    """Return the regions of `symbol` in `grid`, whose squares are joined by `moves`."""
    regions: list[set[Square]] = []
    for row, column in _squares(grid):
        if grid[row][column] == symbol:
            near = {(row + down, column + across) for down, across in moves}
            touching = [region for region in regions if region & near]
            regions = [region for region in regions if region not in touching]
            regions.append({(row, column)}.union(*touching))
    return regions


def _region_size(grid: Grid, row: int, column: int) -> int:
    return sum(len(each) for each in _regions(grid, ".") if (row, column) in each)


def _wrapping_fill(grid: Grid, row: int, column: int, symbol: str = ".") -> int:
    """Paint the region of `symbol` at a square, negative indices included. Return its size."""
    inside = -len(grid) <= row < len(grid) and -len(grid[0]) <= column < len(grid[0])
    if not inside or grid[row][column] != symbol:
        return 0
    grid[row][column] = "o"
    return 1 + sum(_wrapping_fill(grid, row + r, column + c, symbol) for r, c in SIDES)


def _islands_going_right_and_down(grid: Grid) -> int:
    """Return the number of land squares that have no land above them or to their left."""
    land = set().union(*_regions(grid, "#"))
    return sum(not land & {(row - 1, column), (row, column - 1)} for row, column in land)


def _random_click(random: Random) -> tuple[Grid, int, int]:
    grid = _random_map(random)
    row, column = random.randrange(len(grid)), random.randrange(len(grid[0]))
    grid[row][column] = "."
    return grid, row, column


def _maps(rows: int, columns: int) -> list[Grid]:
    lines = list(product(".#", repeat=columns))
    return [list(map(list, grid)) for grid in product(lines, repeat=rows)]


def _random_map(random: Random) -> Grid:
    columns = random.randint(3, 6)
    return [random.choices(".#", k=columns) for _ in range(random.randint(3, 6))]


def _is_map(grid: Grid) -> bool:
    is_rectangle = len(set(map(len, grid))) == 1 and bool(grid[0])
    return is_rectangle and all(square in (".", "#") for row in grid for square in row)


_ROUNDED = "`//` rounds each length down, so the picture is too short. Divide with `/`."
_WRAPS = "An index of -1 means the last item, so opposite edges are joined. Test for index < 0."

EXERCISES = (
    OrderLines(
        name="order-staircase",
        level="warm-up",
        task="""Build `staircase(turtle, size, steps)`, which draws that many steps. Each step goes
            right by `size`, and then up by `size`.""",
        starter="def staircase(turtle, size, steps):\n    ...",
        lines=(
            "if steps > 0:",
            "staircase(turtle, size, steps - 1)",
            "turtle.forward(size)",
            "turtle.forward(size)",
            "turtle.left(90)",
            "turtle.right(90)",
        ),
        distractors=("staircase(turtle, size, steps)",),
        oracle=lambda turtle, size, steps: _obey(turtle, "F+F-" * steps, size),
        inputs=_by_depth(30, 4),
        in_place=True,
        precondition=_is_drawable,
        pitfalls={
            "The stairs go down. The first turn must be a left turn.": (
                lambda turtle, size, steps: _obey(turtle, "F-F+" * steps, size)
            ),
        },
        hints=(
            "Draw one whole step, and then make the call for the other steps.",
            "The turtle must face right again before the call.",
        ),
    ),
    WriteFunction(
        name="spiral",
        level="warm-up",
        task="""Write `spiral(turtle, length)`, which draws a square spiral. Its first side is
            `length` long. After each side it turns left by 90 degrees, and the next side is 10
            shorter. A length of 0 or less draws nothing.""",
        starter="def spiral(turtle, length):\n    ...",
        oracle=_spiral,
        inputs=[(Turtle(), length) for length in (0, 10, 20, 30, 40, 1, 25, -5, 52, 32.5, 120)],
        random_input=lambda random: (Turtle(), random.randint(60, 200)),
        random_count=3,
        in_place=True,
        precondition=lambda turtle, length: _is_drawable(turtle, max(length, 1), 0),
        pitfalls={
            "The shortest side is drawn first. Draw the side before you make the call.": (
                _spiral_outwards
            ),
            "The spiral turns right. The task asks for left turns.": partial(_spiral, turn="-"),
        },
        hints=(
            "After one side and one turn, what is left to draw is a smaller spiral.",
            "The length may not be a multiple of 10. So the base case must catch negative "
            "lengths too.",
        ),
    ),
    WriteFunction(
        name="battlement",
        level="warm-up",
        task="""Write `battlement(turtle, length, depth)`. It is like the Koch curve, but the
            middle third of each line is replaced by three sides of a square, on the turtle's
            left. At depth 0 it is one line of the given length.""",
        starter="def battlement(turtle, length, depth):\n    ...",
        oracle=_battlement,
        inputs=_by_depth(162, 3),
        random_input=lambda random: (Turtle(), random.randint(170, 400), 2),
        random_count=2,
        in_place=True,
        precondition=_is_drawable,
        pitfalls={
            _ROUNDED: _rounded_down(_battlement),
            "The first and last lines stay straight. All five lines must become calls.": (
                _battlement_with_straight_ends
            ),
            "The squares are on the turtle's right. Make the first turn a left turn.": partial(
                _battlement, rule="F-F+F+F-F"
            ),
        },
        hints=(
            "Walk along the picture for depth 1. How many lines are there, and which way do you "
            "turn between them?",
            "Replace each of the five lines by a call, with a third of the length. Divide with "
            "`/`, since `//` would round it down.",
        ),
    ),
    FixBug(
        name="fix-twig",
        task="""`twig(turtle, length, depth)` should draw a small tree: a line with three half-size
            copies at its end, to the left, ahead and to the right. Depth 1 looks right, but
            depth 2 does not. Find the bug and fix it.""",
        starter="""
            def twig(turtle, length, depth):
                if depth == 0:
                    return
                turtle.forward(length)
                turtle.left(90)
                for branch in range(3):
                    twig(turtle, length / 2, depth - 1)
                    turtle.right(90)
                turtle.forward(length)
        """,
        oracle=_twig,
        inputs=[*_by_depth(80, 3), (Turtle(), 3, 3)],
        random_input=lambda random: (Turtle(), random.randint(110, 200), 2),
        random_count=2,
        in_place=True,
        precondition=_is_drawable,
        pitfalls={
            "After the loop the turtle faces the start, so `backward` moves it further away.": (
                partial(_twig_ending, back=-1, turn=0)
            ),
            "The turtle turns round too early. It must walk back first, and then turn round.": (
                partial(_twig_ending, back=-1, turn=180)
            ),
        },
        hints=(
            "What does the loop expect of each call: where should the turtle be, facing which way?",
            "Add up the turns that one call makes. Does the turtle face the same way afterwards?",
        ),
    ),
    WriteFunction(
        name="bubbles",
        task="""Write `bubbles(turtle, radius, depth, x=0)`. At depth 0 it draws one circle with its
            centre at (`x`, 0). At a larger depth it also draws two half-size copies of the picture,
            with their centres on that circle: one on the left, and one on the right.""",
        starter="def bubbles(turtle, radius, depth, x=0):\n    ...",
        oracle=_bubbles,
        inputs=[(Turtle(), *size) for size in ((40, 0), (40, 1), (40, 2), (3, 2), (20.9, 2))],
        in_place=True,
        precondition=lambda turtle, radius, depth: (
            _is_drawable(turtle, radius, depth) and radius <= 100 and depth <= 2
        ),
        pitfalls={
            "The smaller circles are inside the large one. Their centres must be a whole radius "
            "away from `x`.": partial(_bubbles, distance=0.5),
        },
        hints=(
            "Start from `rings`. The circle itself is drawn in the same way.",
            "The leftmost point of the circle is at `x - radius`. That is the centre of one copy.",
        ),
    ),
    PredictTrace(
        name="rule-rounds",
        level="warm-up",
        task="""The rules are X → XY and Y → XX. What string does `rewrite("Y", 3)` return? Write
            one round on each line of your paper.""",
        code="""
            def rewrite(text, depth):
                if depth == 0:
                    return text
                rules = {"X": "XY", "Y": "XX"}
                result = ""
                for symbol in text:
                    result += rewrite(rules[symbol], depth - 1)
                return result
        """,
        call='rewrite("Y", 3)',
        starter="rewrite_returns = ...",
        hints=(
            "The first round gives XX. The second round replaces both of those symbols.",
            "Each round doubles the length, so the answer has eight letters. Put it in quotes.",
        ),
    ),
    WriteFunction(
        name="region-size",
        task="""Write `region_size(grid, row, column)`, which returns the number of squares that
            `fill` would paint from this square. For example,
            `region_size([[".", "."], ["#", "."]], 0, 0)` is `3`. A wall gives 0. You may change
            the grid.""",
        starter="def region_size(grid, row, column):\n    ...",
        oracle=_region_size,
        inputs=[
            (grid, row, column)
            for rows, columns in ((1, 1), (1, 3), (3, 1), (2, 2))
            for grid in _maps(rows, columns)
            for row, column in ((0, 0), (rows - 1, columns - 1))
        ],
        random_input=_random_click,
        precondition=lambda grid, row, column: (
            _is_map(grid) and 0 <= row < len(grid) and 0 <= column < len(grid[0])
        ),
        pitfalls={_WRAPS: _wrapping_fill},
        hints=(
            "Start from `fill`. What should a call return when it paints nothing?",
            "A call that paints its square returns 1, plus the results of its four calls.",
        ),
    ),
    WriteFunction(
        name="cantor",
        task="""Write `cantor(turtle, length, depth)`. At depth 0 it draws one line of the given
            length. Each further round removes the middle third of every line. After
            `turtle.penup()` the turtle moves without drawing, until `turtle.pendown()`.""",
        starter="def cantor(turtle, length, depth):\n    ...",
        oracle=_cantor,
        inputs=_by_depth(162, 4),
        random_input=lambda random: (Turtle(), random.randint(170, 400), 3),
        random_count=2,
        in_place=True,
        precondition=_is_drawable,
        pitfalls={
            _ROUNDED: _rounded_down(_cantor),
            "Nothing is drawn after the first gap. Call `turtle.pendown()` after each gap.": (
                lambda turtle, length, depth: turtle.forward(length / 3**depth)
            ),
        },
        hints=(
            "The picture is a smaller copy, a gap, and another smaller copy.",
            "Make a promise: each call ends `length` further on, with the pen down.",
        ),
    ),
    WriteFunction(
        name="islands",
        task="""A map is a grid like the one that we filled, with `"#"` for land and `"."` for
            sea. Squares of land belong to one island if they share a side. Write
            `islands(grid)`, which returns the number of islands. For example,
            `islands([["#", "."], [".", "#"]])` is `2`. You may change the grid.""",
        starter="def islands(grid):\n    ...",
        oracle=lambda grid: len(_regions(grid, "#")),
        inputs=[
            *(grid for size in ((1, 1), (1, 2), (1, 3), (3, 1), (2, 2)) for grid in _maps(*size)),
            *([list(row) for row in rows.split()] for rows in _TRICKY_MAPS),
        ],
        random_input=_random_map,
        precondition=_is_map,
        pitfalls={
            _WRAPS: lambda grid: sum(_wrapping_fill(grid, *at, "#") > 0 for at in _squares(grid)),
            "Squares that touch only at a corner are not joined. Spread in four directions.": (
                lambda grid: len(_regions(grid, "#", SIDES + CORNERS))
            ),
            "An island can also bend up or to the left. Spread in all four directions.": (
                _islands_going_right_and_down
            ),
        },
        hints=(
            "Write a helper that removes one whole island, by turning its land into sea.",
            "Loop over all the squares. Each time that you meet land, it is a new island.",
            "An index of -1 does not raise an error: it means the last item. Test both edges.",
        ),
    ),
    WriteFunction(
        name="dragon",
        level="challenge",
        task="""Fold a strip of paper in half `depth` times, and open each fold to 90 degrees.
            Write `dragon(turtle, step, depth)`, which draws the result with lines of length
            `step`. Write L for a left turn and R for a right turn.
            Depth 0 is one line. Depth 1 has the turn L, depth 2 has L L R, and depth 3
            has L L R L L R R. Each depth has the turns of the one before, then L, then those
            turns again, in reverse order and with L and R swapped.""",
        starter="def dragon(turtle, step, depth):\n    ...",
        oracle=_dragon,
        inputs=_by_depth(24, 5),
        random_input=lambda random: (Turtle(), random.randint(8, 20), 5),
        random_count=2,
        in_place=True,
        precondition=_is_drawable,
        pitfalls={
            "The second half has L and R swapped, but its turns must also be in reverse order.": (
                _dragon_with_swapped_half
            ),
            "Every turn is a left turn. The middle turn of the second half must be a right turn.": (
                lambda turtle, step, depth: _obey(turtle, "F+" * 2**depth, step)
            ),
        },
        hints=(
            "Compare the two halves of L L R L L R R, on either side of the middle L. They "
            "differ in only one turn. Which?",
            "Give the function one more parameter, for the turn in the middle, with a default.",
            "Whatever its own middle turn is, a curve's first half has L in the middle, and its "
            "second half has R.",
        ),
    ),
)


QUIZZES = (
    Quiz(
        "koch-length",
        "How many pixels does the turtle walk in `koch(turtle, 81, 3)`?",
        options={
            81: "That is how far apart the ends are. The curve between them is longer.",
            108: "That is the walk at depth 1. Each later round adds more.",
            162: "The first round adds 27. But the curve is then longer, so the next adds more.",
            192: "Each round turns three thirds into four, so the walk goes 81, 108, 144, 192.",
        },
        key=lambda pixels: pixels * 3**3 == 81 * _rewritten("F", {"F": "F+F--F+F"}, 3).count("F"),
    ),
    Quiz(
        "tree-without-return",
        "Suppose that we delete the line `turtle.backward(length)`. What is drawn at depth 3?",
        options={
            "The same tree": "The line draws nothing new, but it moves the turtle. The caller "
            "needs that move.",
            "Only the left half of the tree": "Both calls still run, so there are still seven "
            "lines. The question is where they start.",
            "One bent path, with no branches": "The turtle only ever goes forward, so each line "
            "starts where the last one ended.",
            "Nothing, because it never stops": "The depth still counts down to 0.",
        },
        key="One bent path, with no branches",
    ),
    Quiz(
        "three-rounds",
        "The rules are A → AB and B → A. Start from A. What is the string after three rounds?",
        key=lambda: _rewritten("A", {"A": "AB", "B": "A"}, 3),
        explanation="The rounds give AB, then AB + A, and then AB + A + AB.",
        mistakes={
            "ABA": "That is after two rounds. Do one more.",
            "ABBB": "Each B has a rule too. A round replaces every symbol.",
            "ABAABABA": "That is after four rounds. The first round gives AB.",
        },
    ),
    Quiz(
        "paint-last",
        'Suppose that we move `grid[row][column] = "o"` after the four calls. What happens when '
        "we fill a region of two blank squares?",
        options={
            "Both are painted, in the opposite order": "A square would be painted only once its "
            "calls had returned. Do they return?",
            "Only the first is painted": "Its neighbour is blank, so the call there continues.",
            "The calls never end, until Python raises an error": "The first square calls the "
            "second. That one finds the first still blank, and calls it again.",
        },
        key="The calls never end, until Python raises an error",
    ),
)

LESSON = Lesson(14, EXERCISES, QUIZZES)
