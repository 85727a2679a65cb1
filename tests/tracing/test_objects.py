"""What the player shows of shared and linked objects, of caches, and through views."""

from functools import cache, lru_cache

import pytest

from coursework import pictures, queens, trace
from coursework.linked import Link, Node
from coursework.player import NOTHING, Action
from coursework.tracing import Recorder, budget
from tests.pictures.structures import insert, search_tree
from tests.player.examples import toss
from tests.tracing import programs
from tests.tracing.playing import last_picture, moves, pictures_of, stacks


def labels(run):
    frames = run.frames()
    assert [frames.label_of(c) for c in frames.calls if not c.is_cached] == [
        c.label for c in run.calls
    ]
    return [frames.label_of(call) for call in frames.calls]


def test_the_calls_of_a_search_show_one_list():
    frames = trace(toss, [], 2, []).frames()
    assert [frame["chosen"] for frame in stacks(frames)[22][1:]] == ["['H', 'T']"] * 3
    assert len({f["chosen"] for stack in stacks(frames, numbers=True) for f in stack[1:]}) == 1


def test_equal_lists_are_not_shown_as_one():
    def two():
        first, second = [], []
        third = first
        return first, second, third

    frame = stacks(trace(two).frames(), numbers=True)[-2][1]
    assert frame["first"] == frame["third"] != frame["second"]


def test_a_frame_far_down_the_stack_is_right_when_it_comes_back_into_sight():
    def down(n, made):
        mine = [n]
        made.append(mine)
        if n:
            return down(n - 1, made)
        for one in made:
            one.append("seen")
        return None

    frames = trace(down, 40, []).frames()
    steps = zip(moves(frames), stacks(frames), strict=True)
    on_show = [f for move, stack in steps if move.action == Action.RETURN for f in stack[1:][-21:]]
    assert all("seen" in frame["mine"] for frame in on_show)


def test_a_nonlocal_variable_shows_its_present_value_in_the_frame_that_owns_it():
    def count_down(n):
        total = 0

        def step(k):
            nonlocal total
            total += k
            return k and step(k - 1)

        step(n)

    deepest = max(stacks(trace(count_down, 3).frames()), key=len)
    assert deepest[:3] == [{}, {"n": "3", "total": "6"}, {"k": "3"}]


def test_a_view_sees_the_present_tree_with_identity():
    def add(root, key):
        insert(root, key)

    seen = []

    def view(variables):
        root = variables["root"]
        seen.append((variables.get("node") is root, root.left.left is not None))
        return pictures.cells("x")

    trace(add, search_tree([30, 20]), 10).show(view)
    assert seen == [
        (False, False),
        (True, False),
        (False, False),
        (False, False),
        (False, True),
        (True, True),
        (False, True),
    ]


def test_labels_tell_objects_apart():
    tree = search_tree([30, 20, 30])
    assert labels(trace(insert, tree, 40))[:3] == [
        "insert(Node(30), 40)",
        "insert(Node(30)#2, 40)",
        "insert(None, 40)",
    ]
    assert labels(trace(programs.build_and_add))[1:] == ["Node(1).total()", "Node(2).total()"]


def test_nodes_without_a_key_are_numbered():
    class Trie:
        def __init__(self):
            self.children = {}

    def add(node, word):
        if word:
            add(node.children.setdefault(word[0], Trie()), word[1:])

    named = [label for label in labels(trace(add, Trie(), "ab")) if label.startswith("add")]
    assert named == ["add(Trie#1, 'ab')", "add(Trie#2, 'b')", "add(Trie#3, '')"]


def test_a_node_reads_as_its_attributes_with_its_neighbours_by_name():
    frames = trace(lambda node: None, Node(30, Node(20, Node(10)))).frames()
    assert stacks(frames)[0][1] == {"node": "Node(value=30, left=Node(20), right=None)"}


@cache
def distance(a, b):
    if not a or not b:
        return len(a + b)
    return min(distance(a[1:], b), distance(a, b[1:]), distance(a[1:], b[1:]) - (a[0] == b[0])) + 1


def test_cache_hits_are_marked_leaves_and_agree_with_the_cache():
    original = distance
    distance.cache_clear()
    run = trace(distance, "cat", "cut")
    hits, misses, *_ = distance.cache_info()
    assert (len(run.calls), len(run.cache_hits)) == (misses, hits)
    assert sum(call.is_cached for call in run.frames().calls) == hits
    assert all(hit.result == distance(**hit.values) for hit in run.cache_hits)
    again = trace(distance, "cat", b="cut"), trace(distance, "cat", b="cut")
    assert again[1].summary == "distance('cat', 'cut'): returned 1, after 0 calls and 1 cache hit"
    assert [call.is_cached for call in again[1].frames().calls] == [1]
    assert distance is original


class Stairs:
    @lru_cache(maxsize=None)  # noqa: B019, UP033
    def ways(self, n):
        return 1 if n < 2 else self.ways(n - 1) + self.ways(n - 2)


def inner_cache(n):
    @cache
    def ways(k):
        return 1 if k < 2 else ways(k - 1) + ways(k - 2)

    return ways(n)


@pytest.mark.parametrize("function", [Stairs().ways, inner_cache])
def test_caches_on_methods_and_inner_functions(function):
    run = trace(function, 4)
    assert (run.result, [hit.label for hit in run.cache_hits]) == (5, ["ways(1)", "ways(2)"])


def test_a_cached_runaway_is_stopped():
    @cache
    def down(n):
        return down(n - 1)

    assert trace(down, 0).error.kind == "runaway-recursion"


def repeats(run):
    frames = run.frames()
    return [frames.label_of(call) for call in frames.calls if call.repeats != NOTHING]


def test_repeated_subproblems():
    def with_memo(n, memo):
        if n not in memo:
            memo[n] = n if n < 2 else with_memo(n - 1, memo) + with_memo(n - 2, memo)
        return memo[n]

    def on_a_board(n):
        rows = []

        def place(column):
            for row in range(2 * (column < n)):
                rows.append(row)
                place(column + 1)
                rows.pop()

        place(0)

    assert repeats(trace(programs.fib, 4)) == ["fib(1)", "fib(2)", "fib(1)", "fib(0)"]
    assert len(repeats(trace(with_memo, 4, {}))) == 2
    assert repeats(trace(on_a_board, 3)) == repeats(trace(toss, [], 3, [])) == []


def test_a_call_on_a_dict_whose_values_have_changed_is_no_repeat():
    def move(n, source, target, spare, pegs):
        if n:
            move(n - 1, source, spare, target, pegs)
            pegs[target].append(pegs[source].pop())
            move(n - 1, spare, target, source, pegs)

    assert repeats(trace(move, 3, "A", "C", "B", {"A": [3, 2, 1], "B": [], "C": []})) == []


def test_helpers_are_the_calls_with_no_recursion_in_them():
    def helpers(frames):
        return {frames.sources[call.source].name for call in frames.calls if call.is_helper}

    run = trace(lambda: insert(None, 1) and programs.factorial(2))
    assert helpers(run.frames()) == {"insert", "__init__"}
    assert not helpers(trace(insert, None, 1).frames())


def safe_by_recursion(rows, row, distance=1):
    if not rows:
        return True
    return abs(rows[-1] - row) not in (0, distance) and safe_by_recursion(
        rows[:-1], row, distance + 1
    )


def safe_by_loop(rows, row):
    rows = rows[::-1]
    return all(abs(other - row) not in (0, at) for at, other in enumerate(rows, 1))


@pytest.mark.parametrize("is_safe", [safe_by_recursion, safe_by_loop])
def test_a_view_stays_on_the_searchs_board_inside_a_helper(is_safe):
    def count(n, rows, is_safe):
        for row in range(1, n + 1):
            if is_safe(rows, row):
                count(n, [*rows, row], is_safe)

    def in_one_line(rows, row):
        return all(abs(other - row) not in (0, at) for at, other in enumerate(rows[::-1], 1))

    def boards(helper):
        return pictures_of(trace(count, 4, [], helper).frames(queens.view("rows")))

    assert boards(is_safe) == boards(in_one_line)


def test_a_view_follows_a_recursion_away_from_the_function_that_starts_it():
    def shrink(text):
        return text and shrink(text[1:])

    seen = pictures_of(trace(lambda text: shrink(text), "ab").frames(pictures.text_view("text")))
    assert seen[1] == pictures.cells("b").alt


class Board:
    """As in lesson 2."""

    def __init__(self, n):
        self.n, self.queens = n, []

    def set_queen(self, row, column):
        self.queens.append((row, column))

    def remove_queen(self, row, column):
        self.queens.remove((row, column))

    def is_under_attack(self, row, column):
        return any(abs(row - r) in (0, column - c) for r, c in self.queens)


def fill(board, column):
    if column > board.n:
        return True
    for row in range(1, board.n + 1):
        if not board.is_under_attack(row, column):
            board.set_queen(row, column)
            if fill(board, column + 1):
                return True
            board.remove_queen(row, column)
    return False


@pytest.mark.parametrize("name", ["board", "board.queens"])
def test_a_board_of_the_students_own_class_is_drawn_like_the_courses(name):
    expected = pictures_of(trace(fill, queens.Board(4), 1).frames(queens.view("board")))
    assert pictures_of(trace(fill, Board(4), 1).frames(queens.view(name))) == expected


@pytest.mark.parametrize("limit", ["SIZE_FOR_CALLS", "SIZE_FOR_ALL"])
@pytest.mark.parametrize("lines", [True, False])
def test_a_cut_down_player_ends_on_the_true_last_step(limit, lines, monkeypatch):
    def crack(digits, at):
        if at == len(digits):
            return digits == [2, 2, 1, 2, 0, 1]
        for digit in range(3):
            digits[at] = digit
            if crack(digits, at + 1):
                return True
        return False

    monkeypatch.setattr(budget, limit, 5_000)
    run = Recorder(lines=lines).trace(crack, [0] * 6, 0)
    frames = run.frames(pictures.text_view("digits"))
    assert len(frames.calls) < len(run.calls) / 2
    assert last_picture(frames) == pictures.cells([2, 2, 1, 2, 0, 1]).alt
    assert frames.outcome_of(frames.calls[0]) == "→ True"


def test_a_stopped_run_ends_where_it_was_stopped():
    def count_up(digits):
        while True:
            digits[0] += 1

    digits = [0]
    frames = Recorder(5_000).trace(count_up, digits).frames(pictures.text_view("digits"))
    assert len(frames.steps) < 1_000
    assert last_picture(frames) == pictures.cells(digits).alt


def test_a_turtle_is_drawn_without_being_asked():
    turtle = pictures.Turtle()

    def spiral(n):
        if n:
            turtle.forward(n)
            turtle.left(90)
            spiral(n - 1)

    seen = pictures_of(trace(spiral, 3).frames())
    assert (seen[0], seen[-1]) == (pictures.Turtle().picture().alt, turtle.picture().alt)


def test_the_nodes_are_plain():
    ring = Link(1)
    ring.next = ring
    assert repr(ring) == "Link(value=1, next=...)"
    assert len({Node(1), Node(1)}) == 2
