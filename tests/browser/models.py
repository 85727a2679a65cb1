"""What each explorer should show, worked out by brute force and without the package."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from operator import add, mul, sub, truediv

OPERATIONS = {"+": add, "-": sub, "*": mul, "/": truediv}
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def squares(n):
    return list(product(range(1, n + 1), repeat=2))


def attacks(one, other):
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    return one != other and (down == across or 0 in (down, across))


def is_peaceful(queens):
    return not any(attacks(*pair) for pair in combinations(queens, 2))


def chessboard(n, queens):
    """The piece on each square, and the square's accessible name."""
    pieces, names = [], []
    for square in squares(n):
        is_attacked = any(attacks(square, queen) for queen in queens)
        faces = [("♛", "queen"), ("♛", "queen under attack")]
        piece, name = (faces if square in queens else [("", "safe"), ("×", "attacked")])[
            is_attacked
        ]
        pieces.append(piece)
        names.append(f"Row {square[0]}, column {square[1]}: {name}")
    return pieces, names


def can_complete(n, queens):
    boards = ({*zip(rows, range(1, n + 1), strict=True)} for rows in permutations(range(1, n + 1)))
    return any(queens <= board and is_peaceful(board) for board in boards)


def search(n):
    """The queens on the board at the start, and after each move, up to the first solution."""
    boards = [[]]

    def extend(queens):
        for row in range(1, n + 1):
            more = [*queens, (row, len(queens) + 1)]
            if is_peaceful(more):
                boards.append(more)
                if len(more) == n or extend(more):
                    return True
                boards.append(queens)
        return False

    extend([])
    return boards


def winner(board):
    return next((board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != "."), None)


def turn(board):
    return "X" if board.count("X") == board.count("O") else "O"


def played(board, index):
    return board[:index] + turn(board) + board[index + 1 :]


@cache
def scores(board):
    """For each move, 1 if it wins for its player, 0 if it draws, and -1 if it loses."""
    after = {k: played(board, k) for k in range(9) if board[k] == "." and not winner(board)}
    return {
        k: 1 if winner(then) else -max(scores(then).values(), default=0)
        for k, then in after.items()
    }


@cache
def forests(n):
    """Every forest of n nodes. A node is the tuple of its children."""
    splits = (product(forests(inside), forests(n - 1 - inside)) for inside in range(n))
    return [(first, *rest) for split in splits for first, rest in split] if n else [()]


def written(forest):
    return "".join(f"({written(node)})" for node in forest)


def formats(text):
    """Each of Knuth's formats for these nested parentheses, from its definition."""
    opens = [at for at, sign in enumerate(text) if sign == "("]
    depth = [2 * text[:at].count("(") - at for at in range(len(text) + 1)]
    close = {at: depth.index(depth[at], at + 1) - 1 for at in opens}
    number = {at: k for k, at in enumerate(opens, start=1)}
    inside = [[other for other in opens if at < other < close[at]] for at in opens]
    return {
        "L": [number.get(at + 1, 0) for at in opens],
        "R": [number.get(close[at] + 1, 0) for at in opens],
        "A": ["()".index(sign) for sign in text],
        "C": [depth[at] for at in opens],
        "D": [len(run) for run in text.split("(")[1:]],
        "E": [
            sum(depth[other] == depth[at] + 1 for other in below)
            for at, below in zip(opens, inside, strict=True)
        ],
        "P": [number[at] for at in sorted(opens, key=close.get)],
        "S": [len(below) for below in inside],
        "Z": [at + 1 for at in opens],
    }


@cache
def gallery(n):
    """Algorithm B's order, which is decreasing colexicographic order of format S."""
    texts = map(written, forests(n))
    return sorted(texts, key=lambda text: formats(text)["S"][::-1], reverse=True)


def random_expression(random, operators):
    if operators == 0:
        return random.choice("ABC")
    left = random.randrange(operators)
    operands = (random_expression(random, size) for size in (left, operators - 1 - left))
    return (random.choice("+-*"), *operands)


def spelled(tree, notation):
    if isinstance(tree, str):
        return tree
    form = {"infix": "({1} {0} {2})", "prefix": "{0} {1} {2}", "postfix": "{1} {2} {0}"}[notation]
    return form.format(tree[0], spelled(tree[1], notation), spelled(tree[2], notation))


def value(tree, values):
    if isinstance(tree, str):
        return Fraction(values[tree])
    return OPERATIONS[tree[0]](value(tree[1], values), value(tree[2], values))


def sums(digits, target, operators, *, join, minus):
    """The century puzzle's solutions without parentheses or division, by trying every one."""
    gaps = [f" {operator} " for operator in operators] + [""] * join
    texts = (
        sign + "".join(map(add, digits, [*chosen, ""]))
        for sign in ["", "-"][: 1 + minus]
        for chosen in product(gaps, repeat=len(digits) - 1)
    )
    return {f"{text} = {target}" for text in texts if eval(text) == target}
