from itertools import pairwise, product

import pytest

from coursework.tuples import BinaryGrayCode


@pytest.mark.parametrize("n", [1, 2, 5, 12])
def test_a_gray_code_changes_one_bit_at_a_time_and_comes_full_circle(n):
    code = list(BinaryGrayCode(n))
    assert sorted(code) == list(product((0, 1), repeat=n))
    for before, after in pairwise([*code, code[0]]):
        assert sum(old != new for old, new in zip(before, after, strict=True)) == 1
