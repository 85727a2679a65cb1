"""Finding an exercise by name: in the lessons' bank, or among those an instructor registered."""

from difflib import get_close_matches

from coursework.exercises.definition import Exercise
from coursework.support import InputError, InputTypeError, normalise, quoted, require_int

_registered: dict[str, Exercise] = {}


class UnknownNameError(InputError):
    """A name that no exercise or quiz has."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows. The slip is in the name, so our own frames would only hide it."""
        return [str(self)]


def lessons() -> dict[int, tuple[Exercise, ...]]:
    """The bank: each lesson's number, with its exercises in order.

    >>> lessons()[1][1]
    <WriteFunction 'digit-sum'>
    """
    from coursework.exercises.bank import LESSONS  # a marking sandbox hides it

    return dict(LESSONS)


def lesson_exercises(lesson: int) -> tuple[Exercise, ...]:
    """The exercises of one lesson.

    >>> lesson_exercises(5)[1].name
    'palindrome'
    """
    bank = lessons()
    return bank[require_int(lesson, "lesson", minimum=min(bank), maximum=max(bank))]


def register(exercise: Exercise) -> Exercise:
    """Let `check` and `hint` find an instructor's exercise by name. Doing so again replaces it."""
    if not isinstance(exercise, Exercise):
        raise InputTypeError(f"register takes an exercise, not {quoted(exercise)}.")
    if name_key(exercise.name) in _bank():
        raise InputError(f"A lesson has an exercise called {exercise.name!r}. Choose another name.")
    _registered[name_key(exercise.name)] = exercise
    return exercise


def find(exercise: str | Exercise) -> Exercise:
    """The exercise of that name, in any letter case and with `_` or `-`.

    >>> find("Count_Queens")
    <WriteFunction 'count-queens'>
    """
    if isinstance(exercise, Exercise):
        return exercise
    if not isinstance(exercise, str):
        raise InputTypeError(
            'The exercise\'s name comes first, in quotes, as in check("palindrome", my_function).'
        )
    key = name_key(exercise)
    known = _registered if key in _registered else _bank() | _registered
    if key in known:
        return known[key]
    close = get_close_matches(key[:100], known, n=1)
    advice = f"Did you mean {known[close[0]].name!r}?" if close else "progress() lists them all."
    raise UnknownNameError(f"There is no exercise called {quoted(exercise)}. {advice}")


def _bank() -> dict[str, Exercise]:
    return {exercise.name: exercise for lesson in lessons().values() for exercise in lesson}


def name_key(name: str) -> str:
    """The spelling by which names are compared."""
    return "-".join(normalise(name).lower().replace("_", " ").split())
