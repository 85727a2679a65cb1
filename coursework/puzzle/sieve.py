"""Find every x + y = z (or -, *, /) among three sets of values, without trying every triple.

Any two of x, y and z fix the third. So loop over the two smallest sets, and look the third up.

Nearly every look-up fails, and putting a fraction in lowest terms would cost more than all the
rest. So a sieve comes first: divide the exact numerator by the exact denominator, and look that
float up. One division is rounded correctly, so equal fractions give the very same float, and no
match is lost. Unequal fractions might too, so the few that pass are then checked exactly.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain, product

from coursework.puzzle.arithmetic import APPLY, INVERSE, Value

Match = tuple[Value, Value, Value]
Terms = list[tuple[Value, float, float]]

EXACT_FLOATS = 2**53  # up to here floats hold whole numbers exactly, and multiply them faster


class Pool:
    """A set of values, with the forms of it that the sieve reads."""

    def __init__(self, values: Collection[Value]) -> None:
        self.values = values
        self.size = len(values)

    @cached_property
    def quotients(self) -> set[float]:
        return {top / bottom for top, bottom in self.values}

    @cached_property
    def integers(self) -> Terms:
        return [(value, *value) for value in self.values]

    @cached_property
    def floats(self) -> Terms:
        return [(value, float(value[0]), float(value[1])) for value in self.values]

    @cached_property
    def height(self) -> int:
        """The size of the largest numerator or denominator."""
        return max(map(abs, chain.from_iterable(self.values)))


def matches(xs: Pool, operator: str, ys: Pool, zs: Pool) -> list[Match]:
    """Every (x, y, z) with x `operator` y = z, but for products and quotients that involve zero.

    >>> matches(Pool({(1, 1), (2, 1)}), "/", Pool({(4, 1), (5, 1)}), Pool({(1, 2)}))
    [((2, 1), (4, 1), (1, 2))]
    """
    if not (xs.size and ys.size and zs.size):
        return []
    largest = max(xs.size, ys.size, zs.size)
    if zs.size == largest:
        return list(_look_up(xs, operator, ys, zs))
    if xs.size == largest:
        return [(x, y, z) for z, y, x in _look_up(zs, INVERSE[operator], ys, xs)]
    if operator in "+*":
        return [(x, y, z) for z, x, y in _look_up(zs, INVERSE[operator], xs, ys)]
    return [(x, y, z) for x, z, y in _look_up(xs, operator, zs, ys)]


def _look_up(xs: Pool, operator: str, ys: Pool, zs: Pool) -> Iterator[Match]:
    apply, values, additive = APPLY[operator], zs.values, operator in "+-"
    for x, y in _suspects(xs, operator, ys, zs):
        if additive or (x[0] and y[0]):
            z = apply(x, y)
            if z in values:
                yield x, y, z


def _suspects(xs: Pool, operator: str, ys: Pool, zs: Pool) -> Iterable[tuple[Value, Value]]:
    """The pairs that pass the sieve."""
    try:
        if xs.height * ys.height * 2 < EXACT_FLOATS:
            return _sift(xs.floats, operator, ys.floats, zs.quotients)
        return _sift(xs.integers, operator, ys.integers, zs.quotients)
    except OverflowError:  # a value is past 10**308, so there is no float to look up
        return product(xs.values, ys.values)


def _sift(xs: Terms, operator: str, ys: Terms, zs: set[float]) -> list[tuple[Value, Value]]:
    """The pairs x = a/b and y = c/d whose result, as a float, is among `zs`."""
    if operator == "+":
        return [(x, y) for x, a, b in xs for y, c, d in ys if (a * d + c * b) / (b * d) in zs]
    if operator == "-":
        return [(x, y) for x, a, b in xs for y, c, d in ys if (a * d - c * b) / (b * d) in zs]
    if operator == "*":
        return [(x, y) for x, a, b in xs for y, c, d in ys if a * c / (b * d) in zs]
    return [(x, y) for x, a, b in xs for y, c, d in ys if c and a * d / (b * c) in zs]
