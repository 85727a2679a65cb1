"""More backtracking."""

from coursework import queens, tictactoe
from coursework.exercises.cells import run_cell
from coursework.exercises.quizzes.definition import Quiz

_KEEPING = """\
chosen = ["H", "T"]
kept = [chosen, chosen.copy()]
chosen.pop()
"""

_GROWTH = {
    "About a tenth more": 1.1,
    "About twice as many": 2,
    "About five times as many": 5,
    "About eleven times as many": 11,
}

_OUTCOMES = {1: "X wins", 0: "A draw", -1: "O wins"}


def _is_nearest_growth(option: str) -> bool:
    factor = sum(queens.level_sizes(11)) / sum(queens.level_sizes(10))
    return option == min(_GROWTH, key=lambda other: abs(_GROWTH[other] - factor))


QUIZZES = [
    Quiz(
        "keeping-a-list",
        "Why does `toss` store a copy? Work out what `kept` is after these three lines.",
        code=_KEEPING,
        options={
            "`[['H', 'T'], ['H', 'T']]`": "Putting a list inside another does not copy it. The "
            "first item of `kept` is `chosen` itself.",
            "`[['H'], ['H', 'T']]`": "The first item is the very list that `pop` changes. Only "
            "the copy is safe from a later undo.",
            "`[['H'], ['H']]`": "The copy is a separate list, made before the `pop`, so it keeps "
            "both sides.",
        },
        key=lambda kept: kept == repr(run_cell(_KEEPING)["kept"]),
    ),
    Quiz(
        "queens-families",
        "Eight queens have 92 solutions, and 92 is not a multiple of 8. In fact just one family "
        "has fewer than eight members. How many families are there?",
        key=lambda: len(queens.fundamental(8)),
        explanation="Eleven families have 8 members, and one has 4: 11 × 8 + 4 = 92.",
        mistakes={
            11: "Eleven full families hold 88 solutions. What about those left over?",
            23: "That would be families of 4. Mirror images belong to the family too.",
            46: "That pairs each solution with one mirror image. Turning gives more.",
        },
    ),
    Quiz(
        "queens-growth",
        "Compared with the whole search for 10 queens, how many calls does the one for 11 make?",
        options={
            "About a tenth more": "The board is a tenth wider, but the tree gains a whole level, "
            "and every level above it has more branches.",
            "About twice as many": "That is how the Towers of Hanoi grow. Here a call often has "
            "more than two choices.",
            "About five times as many": "And the factor itself creeps up as the board grows.",
            "About eleven times as many": "That is how the number of orderings grows. Pruning "
            "does better.",
        },
        key=_is_nearest_growth,
    ),
    Quiz(
        "perfect-play",
        "X goes first, and wins just over half of all the possible games. What is the result if "
        "both players are perfect?",
        options={
            "X wins": "Those wins all need a mistake by O. Minimax does not count games: one good "
            "reply to each move is enough for O.",
            "O wins": "O wins only if X makes a mistake.",
            "A draw": "Whatever X tries, O has a reply that holds, and the same is true the other "
            "way round. The empty board has the value 0.",
        },
        key=lambda outcome: outcome == _OUTCOMES[tictactoe.minimax()],
    ),
]
