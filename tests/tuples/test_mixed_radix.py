"""Mixed-radix tuples, and what the Gray code shares with them."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework.support import InputError, InputTypeError, LimitError
from coursework.tuples import BinaryGrayCode, MixedRadixTuples


def spelled(tuples):
    return " ".join("".join(map(str, digits)) for digits in tuples)


def test_the_published_orders():
    assert spelled(MixedRadixTuples([2, 4, 3])).startswith("000 100 010 110 020 ")
    assert spelled(BinaryGrayCode(3)) == "000 100 110 010 011 111 101 001"


@given(st.lists(st.integers(1, 6), max_size=6))
def test_mixed_radix_is_a_product_read_backwards(radices):
    expected = [digits[::-1] for digits in product(*map(range, reversed(radices)))]
    assert list(MixedRadixTuples(radices)) == expected


def test_radices_may_be_any_sequence_of_integers():
    for radices in (range(2, 4), iter([2, 3]), np.array([2, 3], np.int8)):
        assert repr(MixedRadixTuples(radices)) == "MixedRadixTuples([2, 3])"


@pytest.mark.parametrize(("radix", "dtype"), [(128, "int8"), (129, "int16"), (10**18, "int64")])
def test_batches_use_the_smallest_type_that_fits(radix, dtype):
    (batch,) = MixedRadixTuples([radix], rank=radix).batches()
    assert (batch.dtype, batch.tolist()) == (dtype, [[radix - 1]])


@pytest.mark.parametrize(
    ("radices", "error", "message"),
    [
        (4, InputTypeError, "sequence of whole numbers"),
        ("243", InputTypeError, "sequence of whole numbers"),
        ([2, 1.5], InputTypeError, "1.5"),
        ([2, 0], InputError, "at least 1, not 0"),
        ([10**19], LimitError, "past the limit"),
        (range(1, 10**12), LimitError, "5,000"),
    ],
)
def test_bad_radices(radices, error, message):
    with pytest.raises(error, match=message):
        MixedRadixTuples(radices)


@pytest.mark.parametrize("items", [MixedRadixTuples([2, 2]), BinaryGrayCode(2)], ids=repr)
@pytest.mark.parametrize(
    ("digits", "message"),
    [((0,), "2 in all"), ((0, 2), "Place 2 holds 2"), ((-1, 0), "from 0 to 1")],
)
def test_a_stranger_has_no_rank(items, digits, message):
    with pytest.raises(InputError, match=message):
        items.rank(digits)
