"""Exercises that say why a recursion is wrong.

Each name loads on first use, so a marking sandbox that only observes loads no oracle or quiz.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coursework.exercises.auditor import audit
    from coursework.exercises.checker import check, hint
    from coursework.exercises.definition import (
        Exercise,
        FixBug,
        PredictTrace,
        WriteFunction,
        WriteGrammar,
        all_strings,
        run_cell,
    )
    from coursework.exercises.judgement import judge
    from coursework.exercises.observer import observe
    from coursework.exercises.progress_log import progress
    from coursework.exercises.quizzes import Quiz, quiz
    from coursework.exercises.registry import Lesson, find, lessons, register
    from coursework.exercises.report import DIAGNOSES, Report

__all__ = [
    "DIAGNOSES",
    "Exercise",
    "FixBug",
    "Lesson",
    "PredictTrace",
    "Quiz",
    "Report",
    "WriteFunction",
    "WriteGrammar",
    "all_strings",
    "audit",
    "check",
    "find",
    "hint",
    "judge",
    "lessons",
    "observe",
    "progress",
    "quiz",
    "register",
    "run_cell",
]

_HOMES = {
    "auditor": ("audit",),
    "registry": ("Lesson", "find", "lessons", "register"),
    "checker": ("check", "hint"),
    "definition": (
        "Exercise",
        "FixBug",
        "PredictTrace",
        "WriteFunction",
        "WriteGrammar",
        "all_strings",
        "run_cell",
    ),
    "judgement": ("judge",),
    "observer": ("observe",),
    "progress_log": ("progress",),
    "quizzes": ("Quiz", "quiz"),
    "report": ("DIAGNOSES", "Report"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
