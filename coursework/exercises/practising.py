"""Endless practice: each call draws a fresh quiz from one of a lesson's families of questions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import count
from random import Random
from typing import cast

from coursework.exercises.definition import COURSE, QuietError
from coursework.exercises.quizzes import OpenQuiz, Quiz, register_quiz
from coursework.exercises.registry import find_lesson
from coursework.support import require_int

Family = Callable[[Random], Quiz]

# Seeds in a row take the families in turn. The start is random, and is not drawn from the shared
# generator, which a lesson may have seeded.
_seeds = count(Random().randrange(100_000))


def families(lesson: int) -> Sequence[Family]:
    """Return the families of questions on the lesson with this number."""
    found = find_lesson(lesson)
    bundled = import_module(f"{COURSE}.families").BY_LESSON
    if not (found.families or found.number in bundled):
        raise QuietError(f"Lesson {found.number} has no practice questions.")
    return cast(Sequence[Family], found.families or bundled[found.number])


def practice(lesson: int, seed: int | None = None) -> OpenQuiz:
    """Return a fresh question on `lesson`. A given `seed` always gives the same question.

    >>> practice(1, seed=7).quiz
    <Quiz 'practice-1-7'>
    """
    seed = next(_seeds) if seed is None else require_int(seed, "seed", minimum=0)
    known = families(lesson)
    name = f"practice-{find_lesson(lesson).number}-{seed}"
    quiz = replace(known[seed % len(known)](Random(name)), name=name)
    return OpenQuiz(register_quiz(quiz))
