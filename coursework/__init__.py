"""A hands-on course on recursion as a problem-solving technique."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coursework.support import CourseworkError

if TYPE_CHECKING:
    from coursework.exercises import check, hint, progress, quiz
    from coursework.tracing import trace

__all__ = ["CourseworkError", "check", "hint", "progress", "quiz", "trace"]


def __getattr__(name: str) -> Any:
    """Load a tool on first use, so that importing one topic does not import them all."""
    if name not in __all__:
        raise AttributeError(f"module 'coursework' has no attribute {name!r}")
    home = "tracing" if name == "trace" else "exercises"
    return getattr(import_module(f"coursework.{home}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
