from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coursework import trace
from coursework.tracing import format_value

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
    assert format_value(value, 10_000) == repr(value)
    assert len(format_value(value, width)) <= width


@given(DATA, DATA)
def test_recorded_values_are_the_same_just_when_the_real_ones_were(first, second):
    def swap(box):
        box[0] = second

    call = trace(swap, [first]).calls[0]
    assert repr([call.values["box"], call.exit_values["box"]]) == repr([[first], [second]])
    assert bool(call.changed_arguments) == (repr(first) != repr(second))


def test_nothing_varies_from_run_to_run():
    @dataclass
    class Seen:
        letters: set

    assert format_value(Seen({"c", "a", "b"})) == "Seen(letters={'a', 'b', 'c'})"
    assert format_value([object(), iter([]), Fraction(1, 2)]) == (
        "[<object object>, <list_iterator object>, 1/2]"
    )


def test_an_array_reads_like_the_lists_that_make_it():
    assert format_value(np.eye(2, dtype=bool)) == "array([[True, False], [False, True]])"
    assert format_value(np.arange(100), 16) == "array([0, 1, 2,…"


def test_huge_and_cyclic_values():
    cycle = []
    cycle += [cycle, cycle]
    assert format_value(cycle, 8) == "[..., .…"
    assert format_value(10**5000) == "about 10**5000"
    assert format_value(trace(lambda: [7] * 10**5).calls[0].result).endswith("7, … 100,000 items]")


def test_a_broken_repr_does_no_harm():
    class Fails:
        def __repr__(self):
            return self.missing

    class Hangs:
        def __repr__(self):
            while self:
                pass

    assert format_value([Fails(), Hangs()]) == "[Fails(…), Hangs(…)]"
