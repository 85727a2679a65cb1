"""Running edited code, thousands of times a second, in a namespace of its own.

The recorder would take ten times as long, so the code keeps its own account, through the calls that
`guards` writes into it. A call or a round of a loop is a step. Each value that it makes is weighed,
so none can grow past a limit unseen. No handler can undo a stop, since the next step raises it
again, and no stop reads a clock.
"""

import itertools
import re
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from types import CodeType
from typing import Any, NoReturn

from coursework.exercises.repair.guards import guarded
from coursework.exercises.repair.namespace import LENGTHS, MAX_LENGTH, Stopped, private_namespace
from coursework.support import deep_recursion

FILENAME = "<trial>"
MAX_FRAMES = 800  # a call that is made from a comprehension takes two
STEPS_PER_LOOK = 8  # at the depth of the calls
MAX_SETUP_STEPS = 20_000
# The items at all levels. A list that holds its own past, as `a + [a]` does, is small in memory,
# but doubles at each level when it is compared or written out.
MAX_WEIGHT = 200_000
ITEMS_PER_STEP = 100  # so the limit on steps also bounds all the memory that a run takes
ITEMS_PER_CHARGE = 16
FRACTION_CHARGE = 7  # since fractions are worked out in Python
EVAL_STEPS = 30
ARITHMETIC = re.compile(r"(?:[-+*/().,\d\s]|\b(?:Fraction|F)\b)*")
LAZY = {kind for kind in vars(itertools).values() if isinstance(kind, type)}  # some never end
NESTED = {list, tuple}
SMALL = 2**30  # most values are such numbers, and need no more than a glance


class Trial:
    """A program, ready to run on one input after another.

    >>> trial = Trial("def down(n):\\n    return n if n == 0 else down(n - 2)", "down")
    >>> trial.run([6], max_steps=100), trial.steps
    (0, 4)
    """

    def __init__(self, source: str, name: str, given: Mapping[str, Any] | None = None) -> None:
        """Load `source`, a `Listing`'s text, to call its function `name`, with globals `given`."""
        self._name = name
        self._allow(MAX_SETUP_STEPS, MAX_FRAMES)
        hooks = {"__step__": self._step, "__made__": self._made, "eval": self._eval}
        self.namespace = private_namespace(given or {}, hooks)
        exec(_compiled(source), self.namespace)

    def run(self, arguments: Sequence[Any], max_steps: int, max_frames: int = MAX_FRAMES) -> Any:
        """Return the result for `arguments`, or a list of what is yielded, or raise `Stopped`.

        The run is stopped if it takes over `max_steps`, or goes over `max_frames` deep.
        """
        self._allow(max_steps, max_frames)
        with deep_recursion(max_frames + 4 * STEPS_PER_LOOK):
            result = self.namespace[self._name](*arguments)
            if isinstance(result, Iterator):
                result = list(itertools.islice(result, MAX_WEIGHT))
        if self.steps > self._limit:  # the code has caught the stop
            raise Stopped
        return result

    def _allow(self, max_steps: int, max_frames: int) -> None:
        """Reset the counts for a new run, which may take `max_steps` and go `max_frames` deep."""
        self.steps = 0  # of the latest run
        self.charge = 0  # for its other work, in steps that would take as long
        self._limit, self._max_frames, self._next_look = max_steps, max_frames, 0
        self._weights: dict[int, tuple[int, object]] = {}  # by id, with what keeps the id in use

    def _step(self) -> bool:
        """Count one step, and return True. Raise `Stopped` if the run is too long or too deep."""
        self.steps += 1
        if self.steps > self._next_look:
            if self.steps > self._limit or _is_deeper_than(self._max_frames):
                self._stop()
            self._next_look = min(self.steps + STEPS_PER_LOOK, self._limit)
        return True

    def _stop(self) -> NoReturn:
        """Raise `Stopped`, and make every later step of this run raise it too."""
        self._limit = self._next_look = -1
        raise Stopped

    def _made(self, value: Any, may_nest: bool = True) -> Any:
        """Return `value`, after charging steps for its size. Stop the run if it is too large.

        If `may_nest`, the lists and tuples inside `value` count towards its size.
        """
        kind = type(value)
        if kind is int and -SMALL < value < SMALL:
            return value
        if kind not in LENGTHS:
            return (item for item in value if self._step()) if kind in LAZY else value
        length = LENGTHS[kind](value)
        if length >= ITEMS_PER_CHARGE:
            self.steps += min(length, MAX_LENGTH) // ITEMS_PER_STEP
            self.charge += min(length, MAX_LENGTH) // ITEMS_PER_CHARGE
        if length > MAX_LENGTH or (
            may_nest and kind in NESTED and self._weight(value) > MAX_WEIGHT
        ):
            self._stop()
        if kind is Fraction:
            self.charge += FRACTION_CHARGE
        return value

    def _weight(self, items: Sequence[Any]) -> int:
        """Count `items` at all levels, looking into each inner list or tuple only once."""
        self.charge += 1
        weight, known = len(items), self._weights
        for item in items:
            if type(item) in NESTED:
                if id(item) not in known:
                    known[id(item)] = 0, item  # in case it holds itself
                    known[id(item)] = self._weight(item), item
                weight += known[id(item)][0]
        return weight

    def _eval(self, text: str, *names: dict[str, Any]) -> Any:
        """Evaluate `text` only if it is arithmetic, since an edit may have made it anything."""
        self.steps += EVAL_STEPS
        if not ARITHMETIC.fullmatch(text) or "**" in text:
            self._stop()
        with warnings.catch_warnings(action="ignore"):
            return eval(text, *names or [self.namespace])


@lru_cache(maxsize=8)
def _compiled(source: str) -> CodeType:
    """Return `source` compiled, with the guards written in."""
    with warnings.catch_warnings(action="ignore"):
        return compile(guarded(source), FILENAME, "exec", dont_inherit=True)


def _is_deeper_than(frames: int) -> bool:
    """Tell whether the trial's own code is more than `frames` frames deep."""
    try:
        return sys._getframe(frames).f_code.co_filename == FILENAME
    except ValueError:
        return False
