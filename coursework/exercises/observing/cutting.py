"""Running an answer with its recursive calls cut off, to see whether it needs them.

While a function runs, its code is swapped for a stand-in that returns a constant. The running
call keeps the real code, so only the calls that it makes to itself are affected.
"""

import inspect
import sys
from collections.abc import Iterator
from functools import cache
from types import CodeType, FrameType, FunctionType
from typing import Any

from coursework.exercises.observing.survey import Survey, is_students

CONSTANTS = ("None", "True", "False", "''", "[]")  # True and False serve as 1 and 0 too


class _OverrunError(Exception):
    """With its calls cut off, the answer has gone on for far longer than it did with them."""


class Cut:
    """Within this block, every recursive call of a student's function returns `constant`."""

    def __init__(self, survey: Survey, constant: str, most_calls: int) -> None:
        self._known = survey.functions
        self._constant = constant
        self._calls_left = most_calls  # rounds of generator expressions count, though not steps
        self._running: dict[CodeType, list[FunctionType]] = {}
        self.is_complete = True  # false if some recursive call got through, or the run overran

    def __enter__(self) -> "Cut":
        self._earlier = sys.getprofile()
        sys.setprofile(self._notice)
        return self

    def __exit__(self, *_: object) -> None:
        sys.setprofile(self._earlier)
        for code in list(self._running):
            self._mend(code)

    def _notice(self, frame: FrameType, event: str, _: Any) -> None:
        code = frame.f_code
        self._calls_left -= event == "call"
        if self._calls_left < 0 and is_students(code):
            self.is_complete = False
            raise _OverrunError
        if event == "return":
            self._mend(code)
        elif event == "call" and code in self._running:
            self.is_complete = False
        elif event == "call" and is_students(code) and code.co_flags & inspect.CO_NEWLOCALS:
            self._running[code] = [
                function for function in self._functions_near(frame) if function.__code__ is code
            ]
            for function in self._running[code]:
                function.__code__ = _stand_in(code, self._constant)

    def _mend(self, code: CodeType) -> None:
        for function in self._running.pop(code, ()):
            function.__code__ = code

    def _functions_near(self, frame: FrameType) -> Iterator[FunctionType]:
        """A frame does not know its function, but an inner one has itself among its variables."""
        yield from self._known
        if frame.f_code.co_freevars:
            for value in frame.f_locals.values():
                function = inspect.unwrap(value) if callable(value) else None
                if isinstance(function, FunctionType):
                    yield function


@cache
def _compiled(free_variables: int, body: str) -> CodeType:
    names = "".join(f"free{number}, " for number in range(free_variables))
    source = f"def outer({names}):\n def stand_in(*_, **__):\n  [{names}]\n  {body}"
    outer = _inner_code(compile(source, __file__, "exec"))
    return _inner_code(outer)


def _inner_code(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))


def _stand_in(code: CodeType, constant: str) -> CodeType:
    """Python lets code replace code only if it is of the same kind, with as many free variables."""
    is_generator = code.co_flags & inspect.CO_GENERATOR
    return _compiled(
        len(code.co_freevars), "yield from ()" if is_generator else f"return {constant}"
    )
