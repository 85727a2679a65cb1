"""What every topic needs, written once."""

from coursework.support.arguments import (
    require_choice,
    require_flag,
    require_int,
    require_ints,
    require_text,
)
from coursework.support.compiler import compiled, has_numba
from coursework.support.errors import (
    CourseworkError,
    DivisionByZeroError,
    InputError,
    InputTypeError,
    LimitError,
    TextError,
    quoted,
)
from coursework.support.files import notebooks_folder
from coursework.support.recursion import deep_recursion
from coursework.support.text import normalise
from coursework.support.waiting import with_progress

__all__ = [
    "CourseworkError",
    "DivisionByZeroError",
    "InputError",
    "InputTypeError",
    "LimitError",
    "TextError",
    "compiled",
    "deep_recursion",
    "has_numba",
    "normalise",
    "notebooks_folder",
    "quoted",
    "require_choice",
    "require_flag",
    "require_int",
    "require_ints",
    "require_text",
    "with_progress",
]
