"""Far more inputs for an exercise, and wider ones, bred from its own by small random changes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

from coursework.exercises.definition import Arguments, WriteFunction
from coursework.exercises.values import Json, decode, encode, is_object, parts_of, size_of
from coursework.support import attributes_of

SEEDS = 20
ATTEMPTS = 6_000
MAX_CHANGES = 4
UNUSUAL_SAMPLE = 12
UNUSUAL_VALUES: tuple[Callable[[int], float], ...] = (
    lambda number: number * 10**12,
    lambda number: number * -(10**12),
    lambda number: number - 10**12,
    lambda number: number + 0.5,
)
SPARE_SIZE = 2  # beyond the largest input, since an oracle may be exponential


def wider_inputs(exercise: WriteFunction) -> Iterator[tuple[Arguments, bool]]:
    """Yield new inputs for `exercise`, each with whether the task is known to allow it.

    Without a precondition, they keep to the characters and the range of numbers that it tries.
    """
    seen = {repr(encode(case)) for case in exercise.cases()}

    def is_new(case: Arguments) -> bool:
        key, before = repr(encode(case)), len(seen)
        seen.add(key)
        return len(seen) > before

    drawn = [case for seed in range(SEEDS) for case in exercise.cases(seed) if is_new(case)]
    yield from ((case, True) for case in drawn)
    parents = [*exercise.cases(), *drawn]
    random, is_free = Random(exercise.name), exercise.precondition is not None
    breeders = [_Breeder(column, random, is_free) for column in zip(*parents, strict=False)]
    for _ in range(ATTEMPTS if breeders else 0):
        child = decode(encode(random.choice(parents)), exercise.classes)
        for _ in range(random.randint(1, MAX_CHANGES)):
            at = random.randrange(len(breeders))
            child = (*child[:at], breeders[at].changed(child[at]), *child[at + 1 :])
        fits = all(map(_Breeder.fits, breeders, child))
        if fits and _is_allowed(exercise, child) and is_new(child):
            parents.append(child)
            yield child, is_free


def unusual_inputs(exercise: WriteFunction) -> Iterator[Arguments]:
    """Yield inputs of `exercise` with the integers inside them made huge, negative or fractional.

    An argument that is itself an integer stays as it is, since it usually sets the size.
    """
    cases = exercise.cases()
    for case in cases[:: 1 + len(cases) // UNUSUAL_SAMPLE]:
        for change in UNUSUAL_VALUES:
            data = [
                each if type(each) is int else _mapped(each, change) for each in encode([*case])
            ]
            if _is_allowed(exercise, changed := tuple(decode(data, exercise.classes))):
                yield changed


def _mapped(data: Json, change: Callable[[int], float]) -> Json:
    """Return the encoded value `data`, with `change` applied to each integer in it."""
    if isinstance(data, list):
        return [_mapped(item, change) for item in data]
    if isinstance(data, dict) and "ref" not in data:
        return {key: _mapped(part, change) for key, part in data.items()}
    return encode(change(data)) if type(data) is int else data


def _is_allowed(exercise: WriteFunction, case: Arguments) -> bool:
    """Return whether `exercise` has no precondition, or the input `case` meets it without an
    error."""
    with suppress(Exception):  # a precondition need not foresee every shape
        return exercise.precondition is None or bool(exercise.precondition(*case))
    return False


class _Breeder:
    """Changes one argument, with parts taken from the values that it is known to have."""

    def __init__(self, known: tuple[Any, ...], random: Random, is_free: bool) -> None:
        self.random = random
        self.is_free = is_free  # whether a precondition will weed out what goes too far
        self.parts = [part for value in known for part in parts_of(value)]
        self.items_known = [item for value in known if type(value) is list for item in value]
        self.numbers = sorted({part for part in self.parts if type(part) is int}) or [0]
        texts = (part for part in self.parts if isinstance(part, str))
        self.letters = sorted({letter for text in texts for letter in text}) or ["a"]
        self.max_size = max(map(size_of, known)) + SPARE_SIZE * (type(known[0]) is not int)

    def fits(self, value: Any) -> bool:
        """Return whether `value` is small enough and, unless the breeder is free, has no integer
        below those known.
        """
        numbers = (part for part in parts_of(value) if type(part) is int)
        is_in_range = self.is_free or all(number >= self.numbers[0] for number in numbers)
        return is_in_range and size_of(value) <= self.max_size

    def changed(self, value: Any) -> Any:
        """Return `value` with one small random change."""
        if type(value) is int:
            return self.number(value)
        if isinstance(value, str):
            return "".join(self.items(list(value), self.letter()))
        if isinstance(value, list | tuple) and value and self.random.random() < 0.6:
            at = self.random.randrange(len(value))
            return type(value)([*value[:at], self.changed(value[at]), *value[at + 1 :]])
        if isinstance(value, list) or (isinstance(value, tuple) and self.is_free):
            sibling = self.random.choice(value or self.items_known or [0])
            return type(value)(self.items(list(value), self.like(sibling)))
        if is_object(value):
            return self.with_other_number(value)
        return self.like(value)

    def number(self, value: int) -> int:
        """Return a random integer to replace `value`: a nearby, known, doubled, halved or negated
        one.
        """
        anywhere = self.random.randint(self.numbers[0], self.numbers[-1])
        nearby = value + self.random.choice([-2, -1, 1, 2])
        known = self.random.choice(self.numbers)
        return self.random.choice([anywhere, nearby, nearby, known, 2 * value, value // 2, -value])

    def letter(self) -> str:
        """Return a random character from the known inputs or, if the breeder is free, sometimes
        another.
        """
        known = self.random.choice(self.letters)
        if not self.is_free:
            return known
        neighbour = chr(max(32, ord(known) + self.random.choice([-1, 1])))
        return self.random.choice([known, known, neighbour, chr(self.random.randrange(32, 127))])

    def like(self, value: Any) -> Any:
        """Return a part of a known input that could replace `value`. Any part may replace None."""
        others = self.random.choices(self.parts, k=10)
        fitting = (each for each in others if value is None or type(each) is type(value))
        return decode(encode(next(fitting, value)))

    def items(self, items: list[Any], new: Any) -> list[Any]:
        """Return `items` with a random stretch dropped, shortened, reversed, doubled or given
        `new`.
        """
        start, end = sorted(self.random.choices(range(len(items) + 1), k=2))
        before, middle, after = items[:start], items[start:end], items[end:]
        choices = [[], [new], [new, *middle], [new, *middle[1:]], middle[1:], middle[::-1]]
        return before + self.random.choice([*choices, 2 * middle]) + after

    def with_other_number(self, value: object) -> object:
        """Change one integer attribute of a random object within `value`, in place. Return
        `value`."""
        node = self.random.choice([part for part in parts_of(value) if is_object(part)])
        numbers = [pair for pair in attributes_of(node).items() if type(pair[1]) is int]
        for name, number in self.random.sample(numbers, min(1, len(numbers))):
            object.__setattr__(node, name, self.number(number))
        return value
