from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coursework.tracing import describe
from coursework.tracing.snapshots import Camera, same

DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.lists(inner, max_size=4).map(tuple)
        | st.dictionaries(st.text(max_size=2), inner, max_size=3)
    ),
    max_leaves=12,
)


@given(DATA, st.integers(5, 200))
def test_plain_data_reads_as_its_repr(value, width):
    assert describe(value, 10_000) == repr(value)
    assert len(describe(value, width)) <= width


@given(DATA, DATA)
def test_snapshots_are_the_same_just_when_the_values_are(first, second):
    camera = Camera()
    one, other = camera.snapshot_of(first), camera.snapshot_of(second)
    assert (repr(one), repr(other)) == (repr(first), repr(second))
    assert same(one, other) == (repr(first) == repr(second))


def test_a_grid_is_copied_afresh_only_when_it_changes():
    camera, grid = Camera(), [[0, 0], [0, 0]]
    before, again = camera.snapshot_of(grid), camera.snapshot_of(grid)
    grid[1][0] = False
    assert again is before
    assert repr([before, camera.snapshot_of(grid)]) == "[[[0, 0], [0, 0]], [[0, 0], [False, 0]]]"


def test_nothing_varies_from_run_to_run():
    @dataclass
    class Seen:
        letters: set

    assert describe(Seen({"c", "a", "b"})) == "Seen(letters={'a', 'b', 'c'})"
    assert describe([object(), iter([]), Fraction(1, 2)]) == (
        "[<object object>, <list_iterator object>, 1/2]"
    )


def test_an_array_reads_like_the_lists_that_make_it():
    assert describe(np.eye(2, dtype=bool)) == "array([[True, False], [False, True]])"
    assert describe(np.arange(100), 16) == "array([0, 1, 2,…"


def test_huge_and_cyclic_values():
    cycle = []
    cycle += [cycle, cycle]
    assert describe(cycle, 8) == "[[[[[[[…"
    assert describe(10**5000) == "about 10**5000"
    assert describe(Camera().snapshot_of([7] * 10**5)).endswith("7, … 100,000 items]")


def test_a_broken_repr_does_no_harm():
    class Fails:
        def __repr__(self):
            return self.missing

    class Hangs:
        def __repr__(self):
            while self:
                pass

    assert describe([Fails(), Hangs()]) == "[Fails(…), Hangs(…)]"
