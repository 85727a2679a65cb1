import pickle
import subprocess
import sys
import traceback

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import support
from coursework.support import compiler, runtime


@pytest.mark.parametrize("value", [True, 2.0, "2", None, [2], np.float64(2)])
def test_only_integers_are_integers(value):
    with pytest.raises(TypeError, match="n must be a whole number"):
        support.require_int(value, "n")


def test_numpy_integers_become_plain_ones():
    values = (support.require_int(np.uint8(3), "n"), *support.require_ints(np.arange(2), "rows"))
    assert [(type(value), value) for value in values] == [(int, 3), (int, 0), (int, 1)]


def test_a_limit_refuses_without_reading_or_printing_everything():
    with pytest.raises(support.LimitError):
        support.require_ints(range(10**18), "numbers", limit=13)
    with pytest.raises(support.LimitError, match=r"about 10\*\*9000"):
        support.require_int(10**9000, "n", limit=5)


@given(st.text(" a\r\n\t–×“\u00a0"))
def test_normalising_keeps_positions(text):
    plain = support.normalise(text)
    assert plain.isascii()
    assert [k for k, c in enumerate(plain) if c == "a"] == [
        k for k, c in enumerate(text) if c == "a"
    ]


def test_a_caret_points_into_a_long_line_and_survives_pickling():
    error = support.TextError("No.", "first\n" + "a" * 999 + "!" + "b" * 999, 1005)
    _, line, caret = str(pickle.loads(pickle.dumps(error))).splitlines()
    assert line[caret.index("^")] == "!"
    assert len(line) < 80


def fail_at(depth):
    if depth == 0:
        raise support.InputError("bottom")
    fail_at(depth - 1)


def test_deep_recursion_restores_the_limit_and_shortens_the_traceback():
    limit = sys.getrecursionlimit()
    with pytest.raises(support.InputError) as caught, support.deep_recursion(10_000):
        with support.deep_recursion(10):
            pass
        fail_at(10_000)
    assert sys.getrecursionlimit() == limit
    assert len(traceback.extract_tb(caught.tb)) < 5


def test_an_array_is_read_as_a_list_would_be():
    numbers = support.require_ints(np.array([1, 200], np.uint8), "rows", limit=2)
    assert numbers == (1, 200) and set(map(type, numbers)) == {int}
    with pytest.raises(support.LimitError):
        support.require_ints(np.broadcast_to(1, 10**12), "rows", limit=2)
    for wrong in (np.ones(2), np.ones(2, bool), np.ones((2, 2), int)):
        with pytest.raises(support.InputTypeError, match="Each entry of rows"):
            support.require_ints(wrong, "rows")


def test_without_numba_a_function_runs_as_it_is(monkeypatch):
    monkeypatch.setattr(compiler, "has_numba", lambda: False)
    assert support.compiled(fail_at) is fail_at


def test_a_function_compiles_where_nothing_can_be_cached():
    pytest.importorskip("numba")
    namespace = {}
    exec("def double(n): return 2 * n", namespace)
    assert support.compiled(namespace["double"])(21) == 42


def test_importing_the_topics_loads_no_heavy_library():
    program = (
        "import sys; from coursework import "
        "expressions, grammars, puzzle, queens, recognizers, tictactoe, trees, tuples, trace;"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "numba", "matplotlib", "ipywidgets", "lark", "IPython"} & set(loaded)


def test_slots_come_in_the_order_that_they_were_declared():
    class Keyed:
        __slots__ = ("key",)

    class Fork(Keyed):
        __slots__ = ("lo", "hi", "empty")  # noqa: RUF023

    node = Fork()
    node.hi, node.key, node.lo = 3, 2, 1
    assert list(runtime.attributes_of(node).items()) == [("key", 2), ("lo", 1), ("hi", 3)]


@given(st.dictionaries(st.integers(0, 6), st.lists(st.integers(0, 7))))
def test_the_closure_holds_the_end_of_every_path(edges):
    for start, reached in support.transitive_closure(edges).items():
        level, ends = {start}, set()
        for _ in edges:
            level = {end for node in level for end in edges.get(node, ())}
            ends |= level
        assert reached == ends


def test_only_the_cores_that_the_process_may_use_are_counted(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {3, 4}, raising=False)
    assert support.usable_cores() == 2
    monkeypatch.delattr("os.sched_getaffinity")
    assert support.usable_cores() == 64
