"""All tuples of digits, in counting order or in Gray code order."""

from coursework.tuples.gray_code import BinaryGrayCode
from coursework.tuples.mixed_radix import MixedRadixTuples

__all__ = ["BinaryGrayCode", "MixedRadixTuples"]
