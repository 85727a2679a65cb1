"""Lesson 14. Recursive pictures."""

from collections.abc import Iterable
from itertools import product
from random import Random

from coursework import pictures
from coursework.exercises import FixBug, Lesson, Quiz, WriteFunction, find
from coursework.pictures import Picture, Turtle
from coursework.support import InputError

Grid = list[list[str]]

# Islands that bend upwards or leftwards, and rows that hold several.
_TRICKY_MAPS = ("#.# ###", "## .# ##", "#.# .##", ".#.# ###. ....", "#.#.. #.#.#", ".####. .##.##")


def goal(name: str, examples: Iterable[tuple[float, ...]]) -> Picture:
    """What a drawing exercise asks for, given the arguments that follow the turtle."""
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
    """F draws, f jumps, and + and - are quarter turns."""
    for symbol in symbols:
        if symbol in "+-":
            turtle.left(90 if symbol == "+" else -90)
            continue
        if symbol == "f":
            turtle.penup()
        turtle.forward(step)
        turtle.pendown()


def _spiral(turtle: Turtle, length: int) -> None:
    for side in range(length, 0, -10):
        _obey(turtle, "F+", side)


def _battlement(turtle: Turtle, length: float, depth: int) -> None:
    _obey(turtle, _rewritten("F", {"F": "F+F-F-F+F"}, depth), length / 3**depth)


def _cantor(turtle: Turtle, length: float, depth: int) -> None:
    _obey(turtle, _rewritten("F", {"F": "FfF", "f": "fff"}, depth), length / 3**depth)


def _twig(turtle: Turtle, length: float, depth: int) -> None:
    """Out to each tip in turn, and back."""
    for turns in product((90, 0, -90), repeat=depth - 1) if depth else ():
        route = [(turn, length / 2**level) for level, turn in enumerate((0, *turns))]
        for turn, distance in route:
            turtle.left(turn)
            turtle.forward(distance)
        for turn, distance in reversed(route):
            turtle.backward(distance)
            turtle.right(turn)


def _dragon(turtle: Turtle, step: float, depth: int) -> None:
    """The binary digit above a corner's lowest 1 says which way it turns."""
    turns = ("-" if corner & (corner & -corner) << 1 else "+" for corner in range(1, 2**depth))
    _obey(turtle, "F" + "".join(f"{turn}F" for turn in turns), step)


def _by_depth(length: int, max_depth: int) -> list[tuple[Turtle, int, int]]:
    """A length that divides neatly, at every depth; then some that do not."""
    sizes = [*((length, depth) for depth in range(max_depth + 1)), (101, 1), (101, 2), (3, 2)]
    return [(Turtle(), *size) for size in sizes]


def _is_drawable(turtle: Turtle, length: float, depth: int) -> bool:
    return vars(turtle) == vars(Turtle()) and 0 < length <= 500 and 0 <= depth <= 5


def _islands_by_merging(grid: Grid) -> int:
    islands: list[set[tuple[int, int]]] = []
    for row, column in product(range(len(grid)), range(len(grid[0]))):
        if grid[row][column] == "#":
            touching = [each for each in islands if each & {(row - 1, column), (row, column - 1)}]
            islands = [each for each in islands if each not in touching]
            islands.append({(row, column)}.union(*touching))
    return len(islands)


def _maps(rows: int, columns: int) -> list[Grid]:
    lines = list(product(".#", repeat=columns))
    return [list(map(list, grid)) for grid in product(lines, repeat=rows)]


def _random_map(random: Random) -> Grid:
    columns = random.randint(3, 6)
    return [random.choices(".#", k=columns) for _ in range(random.randint(3, 6))]


def _is_map(grid: Grid) -> bool:
    is_rectangle = len(set(map(len, grid))) == 1 and bool(grid[0])
    return is_rectangle and all(square in (".", "#") for row in grid for square in row)


EXERCISES = (
    WriteFunction(
        name="spiral",
        level="warm-up",
        task="""Write `spiral(turtle, length)`, which draws a square spiral. Its first side is
            `length` long. After each side it turns left by 90 degrees, and the next side is 10
            shorter. A length of 0 or less draws nothing.""",
        starter="def spiral(turtle, length):\n    ...",
        oracle=_spiral,
        inputs=[(Turtle(), length) for length in (0, 10, 20, 30, 40, 1, 25, -5, 52, 120)],
        random_input=lambda random: (Turtle(), random.randint(60, 200)),
        random_count=3,
        in_place=True,
        precondition=lambda turtle, length: _is_drawable(turtle, max(length, 1), 0),
        hints=(
            "After one side and one turn, what is left to draw is a smaller spiral.",
            "The length may not be a multiple of 10. Make sure that it cannot step over your "
            "base case.",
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
        hints=(
            "Walk along the picture for depth 1. How many lines are there, and which way do you "
            "turn between them?",
            "Replace each of the five lines by a call, with a third of the length. Divide with "
            "`/`, since `//` would round it down.",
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
        hints=(
            "The picture is a smaller copy, a gap, and another smaller copy.",
            "Make a promise: each call ends `length` further on, with the pen down.",
        ),
    ),
    FixBug(
        name="fix-twig",
        task="""`twig(turtle, length, depth)` should draw a stem with three half-size twigs at its
            tip: to the left, straight on and to the right. Depth 1 looks right, but depth 2 does
            not. Find the bug and fix it.""",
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
        hints=(
            "What does the loop expect of each call: where should the turtle be, facing which way?",
            "Add up the turns that one call makes. Do they cancel out?",
        ),
    ),
    WriteFunction(
        name="islands",
        task="""A map is a grid like the one that we filled, with `"#"` for land and `"."` for
            sea. Squares of land belong to one island if they share a side. Write
            `islands(grid)`, which returns the number of islands. For example,
            `islands([["#", "."], [".", "#"]])` is `2`. You may change the grid.""",
        starter="def islands(grid):\n    ...",
        oracle=_islands_by_merging,
        inputs=[
            *(grid for size in ((1, 1), (1, 2), (1, 3), (3, 1), (2, 2)) for grid in _maps(*size)),
            *([list(row) for row in rows.split()] for rows in _TRICKY_MAPS),
        ],
        random_input=_random_map,
        precondition=_is_map,
        hints=(
            "Write a helper that sinks one whole island, by turning its land into sea.",
            "Loop over all the squares. Each time that you meet land, it is a new island.",
            "An index of -1 does not raise an error: it means the far end. Test both edges.",
        ),
    ),
    WriteFunction(
        name="dragon",
        level="challenge",
        task="""Fold a strip of paper in half `depth` times, and open each fold to a right angle.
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
            81: "That is how far apart the ends are. Every tent is a detour.",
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
            "counts on that.",
            "Only the left half of the tree": "Both calls still run, so there are still seven "
            "lines. The question is where they start.",
            "One crooked path, with no forks": "The turtle only ever goes forward, so each line "
            "starts where the last one ended.",
            "Nothing, because it never stops": "The depth still counts down to 0.",
        },
        key="One crooked path, with no forks",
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
        'Suppose that we move `grid[row][column] = "o"` below the four calls. What happens when '
        "we fill a region of two blank squares?",
        options={
            "Both are painted, in the opposite order": "A square would be painted only once its "
            "calls had returned. Do they return?",
            "Only the first is painted": "Its neighbour is blank, so the call there carries on.",
            "The calls never end, until Python raises an error": "The first square calls the "
            "second. That one finds the first still blank, and calls it again.",
        },
        key="The calls never end, until Python raises an error",
    ),
)

LESSON = Lesson(14, EXERCISES, QUIZZES)
