"""A hands-on course on recursion as a problem-solving technique."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from coursework.support import CourseworkError

if TYPE_CHECKING:
    from coursework.exercises import check, hint, order_lines, practice, progress, quiz
    from coursework.tracing import trace

__version__ = "0.3.0"
__all__ = [
    "CourseworkError",
    "check",
    "hint",
    "order_lines",
    "practice",
    "progress",
    "quiz",
    "trace",
]


def __getattr__(name: str) -> Any:
    """Load the tool or topic `name` on first use, so that importing one topic does not import
    all.
    """
    if name in __all__:
        home = "tracing" if name == "trace" else "exercises"
        return getattr(import_module(f"coursework.{home}"), name)
    if name.isalpha() and find_spec(f"coursework.{name}"):
        return import_module(f"coursework.{name}")
    raise AttributeError(f"module 'coursework' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
