"""Programs whose changes are hard to see, each with the value that Python holds."""

import operator
from collections import ChainMap, UserList
from functools import reduce
from io import StringIO
from itertools import count

import numpy as np
import pytest

from coursework import CourseworkError, pictures, trace, tracing
from coursework.pictures import Turtle
from coursework.player import Action
from tests.tracing import programs
from tests.tracing.playing import last_picture, moves, pictures_of, stacks


def texts_of(run, name):
    """Return the texts that the top frame shows for `name`, without immediate repeats."""
    texts = [stack[-1].get(name) for stack in stacks(run.frames())[:-1]]
    return [text for text, before in zip(texts, [None, *texts], strict=False) if text != before]


def test_a_list_that_c_code_fills():
    def flatten(rows):
        out = []
        reduce(operator.iconcat, rows, out)
        return out

    assert "returned [1, 2, 3]" in trace(flatten, [[1], [2, 3]]).summary


class Stack(list):
    push = list.append


@pytest.mark.parametrize("items", [UserList(), Stack()])
def test_lists_of_other_classes(items):
    def fill(items):
        for k in range(2):
            items.push(k) if isinstance(items, Stack) else items.append(k)

    assert texts_of(trace(fill, items), "items") == ["[]", "[0]", "[0, 1]"]


def test_a_chain_map():
    def bind(scope):
        scope["x"] = 1

    assert texts_of(trace(bind, ChainMap()), "scope") == ["ChainMap({})", "ChainMap({'x': 1})"]


def test_an_item_that_moves_between_neighbouring_lists():
    def shift(rows):
        rows[21].append(rows[20].pop(0))
        rows[20].append(rows[21].pop(0))

    rows = [[k, -k] for k in range(40)]
    seen = [repr(state.variables["rows"][20:22]) for state in trace(shift, rows).states()]
    assert seen[2:] == ["[[-20], [21, -21, 20]]", "[[-20, 21], [-21, 20]]"]


def test_class_attributes_are_listed_with_the_globals():
    class Search:
        seen = []  # noqa: RUF012
        calls = 0
        LIMIT = 2

        def visit(self, n):
            Search.calls += 1
            self.seen.append(n)
            if n < self.LIMIT:
                self.visit(n + 1)

    run = trace(Search().visit, 1)
    shown = [stack[0] for stack in stacks(run.frames())]
    assert shown[0] == {"Search.seen": "[]", "Search.calls": "0"}
    assert shown[-1] == {"Search.seen": "[1, 2]", "Search.calls": "2"}
    assert run.calls[1].changed_variables == ("Search.seen", "Search.calls")
    assert pictures_of(run.frames(pictures.text_view("Search.seen")))[1] == pictures.cells([1]).alt


def test_a_view_reads_a_class_attribute_through_an_instance_as_it_was():
    class Search:
        seen = []  # noqa: RUF012
        calls = 0

        def visit(self, n):
            Search.calls += 1
            self.seen.append(n)

    def view(variables):
        return pictures.cells([variables["self"].calls, *variables["self"].seen])

    final = Search.seen
    assert pictures_of(trace(Search().visit, 7).frames(view)) == ["0.", "1.", "1 7."]
    assert (Search.calls, Search.seen) == (1, [7]) and Search.seen is final


def test_a_numpy_table():
    def fill(table):
        table[1, 0] = 7

    assert texts_of(trace(fill, np.zeros((2, 2), int)), "table") == [
        "array([[0, 0], [0, 0]])",
        "array([[0, 0], [7, 0]])",
    ]


def test_a_librarys_changing_object_shows_no_value_from_the_end_of_the_run():
    def use(numbers, keys, file):
        return next(numbers)

    shown = stacks(trace(use, count(5), {}.keys(), StringIO()).frames())[0][1]
    assert shown == {
        "numbers": "<count object>",
        "keys": "<dict_keys object>",
        "file": "<StringIO object>",
    }


class Artist:
    def __init__(self):
        self.pen = Turtle()

    def draw(self, n):
        if n:
            self.pen.forward(10)
            self.draw(n - 1)


def test_a_turtle_in_an_attribute_is_drawn():
    artist = Artist()
    seen = pictures_of(trace(artist.draw, 2).frames())
    assert (len(seen), seen[-1]) == (3, artist.pen.picture().alt)


def test_two_turtles_share_one_drawing():
    def race():
        Artist().draw(1)
        Artist().draw(2)

    drawing = last_picture(trace(race).frames())
    assert "1 line drawn" in drawing and "2 lines drawn" in drawing


def test_opening_where_a_call_last_runs_a_line():
    run = trace(programs.count_queens, 4, [])
    undo = programs.count_queens.__code__.co_firstlineno + 10
    frames = run.frames(at=0, line=undo)
    move = moves(frames)[frames.start]
    assert frames.sources[0].lines[move.line - 1].strip() == "rows.pop()"
    assert not any(later.action == Action.CALL for later in moves(frames)[frames.start :])
    assert run.frames(at=3, line=1).start == run.frames(at=3).start


def test_a_cache_hit_counts_as_recursion():
    programs.cached_fib.cache_clear()
    programs.cached_fib(4)
    assert trace(programs.cached_fib, 5).recursive == {"cached_fib"}
    assert trace(programs.is_even, 0).recursive == set()


def test_saving_a_player(tmp_path):
    run = trace(programs.fib, 4)
    run.save(tmp_path / "fib.html", at=2, panels=["code"])
    saved = (tmp_path / "fib.html").read_text(encoding="utf-8")
    assert saved == run.show(at=2, panels=["code"]).page()
    with pytest.raises(CourseworkError, match=r"run\.html"):
        run.save(tmp_path / "lesson.ipynb")


def test_every_exported_name_exists():
    assert all(hasattr(tracing, name) for name in tracing.__all__)
