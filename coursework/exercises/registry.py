"""Finding lessons, exercises and quizzes: the course's, and those that an instructor registers.

The course is a plug-in. Each module `lesson*` of the package named by COURSE sets `LESSON`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Generic, Protocol, TypeVar

from coursework.exercises.definition import COURSE, Exercise, QuietError
from coursework.support import InputError, InputTypeError, normalise, quoted, require_int


class Named(Protocol):
    """An exercise or a quiz."""

    @property
    def name(self) -> str:
        """Return the name by which the exercise or quiz is found."""
        ...


@dataclass(frozen=True)
class Lesson:
    """The exercises and quizzes of one notebook, in order."""

    number: int
    exercises: Sequence[Exercise] = ()
    quizzes: Sequence[Named] = ()
    families: Sequence[Callable[[Random], Named]] = ()  # each draws a quiz, for `practice`

    def __post_init__(self) -> None:
        require_int(self.number, "A lesson's number", minimum=1)
        if not all(isinstance(exercise, Exercise) for exercise in self.exercises):
            raise InputTypeError(f"Lesson {self.number} lists something that is not an exercise.")


class NameTypeError(QuietError, InputTypeError):
    """Something else where a name belongs."""


Item = TypeVar("Item", bound=Named)
Registered = TypeVar("Registered", bound=Exercise | Lesson)


class Registry(Generic[Item]):
    """One kind of thing, by name. The course's lessons load only as far as a search reaches."""

    def __init__(
        self, kind: str, items_of: Callable[[Lesson], Iterable[Item]], use: str, advice: str
    ):
        self.own: dict[str, Item] = {}
        self._kind = kind
        self._items_of = items_of
        self._use = use
        self._advice = advice  # for a name that is like no other

    def add(self, item: Item) -> None:
        """Register `item` in place of any earlier one of its name. Refuse a name that the course
        uses.
        """
        key = name_key(item.name)
        if any(other is not item and name_key(other.name) == key for other in self._bundled()):
            raise InputError(
                f"A lesson's {self._kind} is already called {item.name!r}. Choose another name."
            )
        self.own[key] = item

    def find(self, name: str) -> Item:
        """Return the item called `name`, or raise an error that suggests a similar name."""
        if not isinstance(name, str):
            use = self._use.format(name="its-name")
            raise NameTypeError(f"The {self._kind}'s name comes first, in quotes, as in {use}.")
        key = name_key(name)
        if found := self._lookup(key):
            return found
        for other in (EXERCISES, QUIZZES):
            if other._lookup(key):
                use = other._use.format(name=name)
                raise QuietError(f"{name!r} is no {self._kind}. Use it as in {use}.")
        seen = {name_key(item.name): item for item in self._bundled()} | self.own
        close = get_close_matches(key[:100], seen, n=1)
        advice = f"Did you mean {seen[close[0]].name!r}?" if close else self._advice
        raise QuietError(f"There is no {self._kind} called {quoted(name)}. {advice}")

    def _lookup(self, key: str) -> Item | None:
        """Return the instructor's or the course's item whose normalised name is `key`, or None."""
        matches = (item for item in self._bundled(key) if name_key(item.name) == key)
        return self.own.get(key) or next(matches, None)

    def _bundled(self, sought: str = "") -> Iterator[Item]:
        """Yield the course's own items, first those of lessons whose text has the name `sought`."""
        return (item for lesson in _course_lessons(sought) for item in self._items_of(lesson))


EXERCISES = Registry[Exercise](
    "exercise",
    lambda each: each.exercises,
    'check("{name}", your_answer)',
    "progress() lists them all.",
)
QUIZZES = Registry[Named](
    "quiz",
    lambda each: each.quizzes,
    'quiz("{name}", "your answer")',
    "Copy its name from the lesson.",
)
_own_lessons: dict[int, Lesson] = {}


def lessons() -> dict[int, tuple[Exercise, ...]]:
    """Return each lesson's number, with its exercises in order.

    >>> lessons()[1][0]
    <PredictTrace 'there-and-back'>
    """
    return {number: tuple(lesson.exercises) for number, lesson in _all_lessons().items()}


def find_lesson(number: int) -> Lesson:
    """Return the lesson with this `number`, or raise an error that lists the lessons."""
    known = _all_lessons()
    for lesson in known.values():
        if str(lesson.number) == str(number).lstrip("0"):
            return lesson
    numbers = ", ".join(map(str, known))
    raise QuietError(f"There is no lesson {quoted(number)}. The lessons are {numbers}.")


def find(exercise: str | Exercise) -> Exercise:
    """Return the exercise named `exercise`, in any letter case and with `_` or `-`.

    >>> find("Count_Queens")
    <WriteFunction 'count-queens'>
    """
    return exercise if isinstance(exercise, Exercise) else EXERCISES.find(exercise)


def register(own: Registered) -> Registered:
    """Let the instructor's exercise or lesson `own` be found, and return it. Doing so again
    replaces it.
    """
    if isinstance(own, Lesson):
        _add_lesson(own)
    elif isinstance(own, Exercise):
        EXERCISES.add(own)
    else:
        raise InputTypeError(f"register takes an exercise or a lesson, not {quoted(own)}.")
    return own


def name_key(name: str) -> str:
    """Return `name` in the spelling by which names are compared."""
    return "-".join(normalise(name).lower().replace("_", " ").split())


def _add_lesson(lesson: Lesson) -> None:
    """Register an instructor's `lesson` with its exercises and quizzes. Refuse a number the course
    uses.
    """
    if any(other.number == lesson.number for other in _course_lessons()):
        raise InputError(f"The course has a lesson {lesson.number}. Choose another number.")
    for exercise in lesson.exercises:
        EXERCISES.add(exercise)
    for quiz in lesson.quizzes:
        QUIZZES.add(quiz)
    _own_lessons[lesson.number] = lesson


def _all_lessons() -> dict[int, Lesson]:
    """Return the course's lessons and the instructor's own, by number and in order."""
    known = {lesson.number: lesson for lesson in _course_lessons()} | _own_lessons
    return dict(sorted(known.items()))


def _course_lessons(sought: str = "") -> Iterator[Lesson]:
    """Yield the course's lessons, first those whose text has the name `sought`."""
    folders = import_module(COURSE).__path__
    paths = sorted(path for folder in folders for path in Path(folder).glob("lesson*.py"))
    if sought:
        paths.sort(key=lambda path: f'"{sought}"' not in path.read_text("utf-8"))
    return (import_module(f"{COURSE}.{path.stem}").LESSON for path in paths)
