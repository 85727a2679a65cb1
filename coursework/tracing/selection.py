"""Which frames a recording shows, and why it hides the others."""

import functools
import inspect
from enum import Enum
from types import CodeType, FrameType
from typing import Any

from coursework.pictures import is_taught
from coursework.tracing.caches import STAND_IN
from coursework.tracing.source import Origin, Routine, origin_of_file, routine_of

COMPREHENSION_NAMES = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
HARMLESS_MODULES = ("fractions", "numbers", "abc", "enum")
# Calling one of these would shut the kernel down, or close its input.
EXIT_FUNCTIONS = ("ExitAutocall.__call__", "ZMQExitAutocall.__call__", "Quitter.__call__")


class Hidden(Enum):
    """Why a frame is not shown."""

    INLINE = "part of a shown function's statement, such as a comprehension"
    COURSE = "the course's code"
    LIBRARY = "a library's code, or the recorder's own"
    HARMLESS = "a library's code that changes no object that is already known"
    CACHE = "the stand-in for a cache"
    IMPORT = "the start of an import"
    EXIT = "exit() or quit()"


class Selection:
    """Shows the traced function and the student's code; in a course function, what is taught."""

    def __init__(self, function: object) -> None:
        self._target = code_of(function)
        filename = self._target.co_filename if self._target else ""
        self._shows_taught = origin_of_file(filename) is Origin.COURSE
        # By id, since a code object is slow to hash. The list keeps each id in use.
        self.roles: dict[int, Routine | Hidden] = {id(STAND_IN): Hidden.CACHE}
        self._codes: list[CodeType] = []

    def new_role(self, frame: FrameType) -> Routine | Hidden:
        """The routine to show for code that is not yet in `roles`, or the reason to hide it."""
        role = self.roles[id(frame.f_code)] = self._decide(frame)
        self._codes.append(frame.f_code)
        return role

    def is_watched(self, frame: FrameType) -> bool:
        """Whether the frame was met during this run, and is shown or part of one that is."""
        role = self.roles.get(id(frame.f_code))
        return role is Hidden.INLINE or isinstance(role, Routine)

    def routine_behind(self, function: Any) -> Routine:
        """The routine of a cached function, which may never have run."""
        code = function.__code__
        if not isinstance(role := self.roles.get(id(code)), Routine):
            role = self.roles[id(code)] = routine_of(code, function.__globals__)
            self._codes.append(code)
        return role

    def _decide(self, frame: FrameType) -> Routine | Hidden:
        code = frame.f_code
        if _is_generated(frame) or frame.f_globals.get("__name__") in HARMLESS_MODULES:
            return Hidden.HARMLESS
        origin = origin_of_file(code.co_filename)
        if code.co_qualname in EXIT_FUNCTIONS:
            return Hidden.EXIT
        if code.co_name == "_find_and_load" and origin is Origin.LIBRARY:
            return Hidden.IMPORT
        if origin is Origin.STUDENT or self._is_chosen(code):
            is_function = code.co_flags & inspect.CO_OPTIMIZED  # not a module or a class body
            if is_function and code.co_name not in COMPREHENSION_NAMES:
                return routine_of(code, frame.f_globals)
            return Hidden.INLINE
        is_recorder = frame.f_globals.get("__package__") == __package__
        return Hidden.COURSE if origin is Origin.COURSE and not is_recorder else Hidden.LIBRARY

    def _is_chosen(self, code: CodeType) -> bool:
        if code is self._target or (self._shows_taught and is_taught(code)):
            return True
        target = self._target
        if target is None or code.co_filename != target.co_filename or code.co_name == "<lambda>":
            return False
        return code.co_qualname.startswith(f"{target.co_qualname}.<locals>.")


def _is_generated(frame: FrameType) -> bool:
    """Dataclasses and named tuples write methods at run time; nobody has read those."""
    code = frame.f_code
    is_named_tuple = str(frame.f_globals.get("__name__")).startswith("namedtuple_")
    return code.co_filename == "<string>" and (
        is_named_tuple or code.co_qualname.startswith("__create_fn__")
    )


def code_of(function: object) -> CodeType | None:
    """The code behind a function, method, cache or partial; None for a built-in."""
    while isinstance(function, functools.partial):
        function = function.func
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    return code if isinstance(code, CodeType) else None
