"""Asking a quiz, found by its name in the lessons' bank or given as it is."""

from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module
from itertools import chain

from coursework.exercises.catalogue import UnknownNameError
from coursework.exercises.quizzes.asking import Question, Reply
from coursework.exercises.quizzes.definition import Quiz
from coursework.exercises.quizzes.judging import judge
from coursework.support import InputError, InputTypeError, quoted, require_int, require_text

LESSONS = range(1, 11)

_registered: dict[str, Quiz] = {}


def quiz(name: str | Quiz, answer: object = ..., *more: object) -> Question | Reply:
    """Ask a question or, given an answer, say whether it is right and why.

    >>> quiz("review-prefix-value", "48/2").correct
    False
    """
    asked = register_quiz(name) if isinstance(name, Quiz) else _find(name)
    if more:  # Python takes an unquoted 1,641 or 2, 4, 1, 3 as several arguments
        answer = ", ".join(map(str, (answer, *more)))
    return Question(asked) if answer is ... else judge(asked, answer)


def lesson_quizzes(lesson: int) -> tuple[Quiz, ...]:
    """The quizzes of one lesson.

    >>> lesson_quizzes(10)[0]
    <Quiz 'review-guessing'>
    """
    number = require_int(lesson, "lesson", minimum=LESSONS[0], maximum=LESSONS[-1])
    return tuple(import_module(f"{__package__}.bank.lesson{number:02}").QUIZZES)


def register_quiz(own: Quiz) -> Quiz:
    """Let `quiz` find an instructor's quiz by name. Doing so again replaces it."""
    if not isinstance(own, Quiz):
        raise InputTypeError(f"register_quiz takes a Quiz, not {quoted(own)}.")
    if any(other is not own and _plain(other.name) == _plain(own.name) for other in _bank()):
        raise InputError(f"A lesson has a quiz called {own.name!r}. Choose another name.")
    _registered[_plain(own.name)] = own
    return own


def _bank() -> Iterator[Quiz]:
    """Lesson by lesson, so that an early quiz does not load the later lessons' topics."""
    return chain.from_iterable(map(lesson_quizzes, LESSONS))


def _find(name: str) -> Quiz:
    wanted = _plain(require_text(name, "A quiz's name", limit=200))
    names = {}
    for candidate in chain(_registered.values(), _bank()):
        if _plain(candidate.name) == wanted:
            return candidate
        names[_plain(candidate.name)] = candidate.name
    close = get_close_matches(wanted, names, n=1)
    advice = f"Did you mean {names[close[0]]!r}?" if close else "Copy its name from the lesson."
    raise UnknownNameError(f"There is no quiz called {quoted(name)}. {advice}")


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
