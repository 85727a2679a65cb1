"""What an instructor writes to make a quiz."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from string import ascii_lowercase
from typing import Any, NamedTuple

from coursework.exercises.quizzes.reader import Reader
from coursework.expressions.syntax import NOTATIONS
from coursework.pictures import Picture
from coursework.support import (
    InputError,
    InputTypeError,
    quoted,
    require_choice,
    require_flag,
    require_text,
)


class Option(NamedTuple):
    """One choice in a multiple-choice quiz, with why it is right or wrong."""

    letter: str
    text: str
    is_right: bool
    explanation: str


@dataclass(frozen=True, eq=False, repr=False)
class Quiz:
    """A question, for `quiz` to ask. In its texts, backticks mark code.

    With `options` (each with its explanation) it is a choice, and `key` is the right option or
    a predicate that tells which are right. Without them the answer is typed, and `key` is that
    answer or a function that computes it; `mistakes` explains likely wrong answers.

    >>> Quiz("powers", "What is `2 ** 11`?", key=lambda: 2**11, explanation="Twice 1,024.")
    <Quiz 'powers'>
    """

    name: str
    question: str
    _: KW_ONLY
    key: object
    options: Mapping[Any, str] = field(default_factory=dict)
    explanation: str = ""
    mistakes: Mapping[Any, str] = field(default_factory=dict)
    notation: str | None = None
    exact: bool = False
    code: str | Callable[..., object] = ""  # a function is shown by its source
    picture: Callable[[], Picture] | None = None

    def __post_init__(self) -> None:
        for name in ("name", "question", "explanation"):
            require_text(getattr(self, name), f"A quiz's {name}")
        require_flag(self.exact, "exact")
        _require_explained(self.options, "options")
        _require_explained(self.mistakes, "mistakes")
        if self.notation is not None:
            notation = require_choice(self.notation, "notation", NOTATIONS)
            object.__setattr__(self, "notation", notation)
        if not (self.picture is None or callable(self.picture)):
            raise InputTypeError("picture is a function, as in picture=lambda: board(4, []).")
        if self.options:
            self._check_choice()
        elif not self.explanation:
            raise InputError(f"Quiz {self.name!r} needs options, or an explanation of its key.")

    def _check_choice(self) -> None:
        """Raise an error unless the quiz has 2 to 26 options, and no settings meant for typed
        answers.
        """
        if not 2 <= len(self.options) <= len(ascii_lowercase):
            raise InputError(f"Quiz {self.name!r} needs from 2 to 26 options.")
        if self.mistakes or self.notation or self.explanation:
            raise InputError(
                f"Quiz {self.name!r} has options, which carry their own explanations. "
                "explanation, mistakes and notation are for typed answers."
            )

    @cached_property
    def choices(self) -> tuple[Option, ...]:
        """Return the options, each marked right or wrong. A typed quiz has none."""
        lettered = zip(ascii_lowercase, self.options.items(), strict=False)
        choices = tuple(
            Option(letter, str(option), self._is_right(option), explanation)
            for letter, (option, explanation) in lettered
        )
        if choices and not any(choice.is_right for choice in choices):
            raise InputError(f"The key of quiz {self.name!r} makes none of its options right.")
        return choices

    @property
    def has_several_right(self) -> bool:
        """Return whether more than one option is right."""
        return sum(option.is_right for option in self.choices) > 1

    def _is_right(self, option: object) -> bool:
        """Return whether `option` equals the key or, if the key is a function, passes it."""
        if callable(self.key):
            return bool(self.key(_without_backticks(option)))
        return _without_backticks(option) == _without_backticks(self.key)

    @cached_property
    def reader(self) -> Reader:
        """Return the `Reader` that holds a typed quiz's key, computed on first use, and reads
        answers.
        """
        key = self.key() if callable(self.key) else self.key
        reader = Reader(key, self.notation, self.exact)
        right = reader.meaning(key)
        for mistake in self.mistakes:
            if reader.meaning(mistake) == right:
                raise InputError(f"Quiz {self.name!r} lists its key among its mistakes.")
        return reader

    @property
    def source(self) -> str:
        """Return the code to show with the question."""
        text = inspect.getsource(self.code) if callable(self.code) else self.code
        return textwrap.dedent(text).strip("\n").rstrip()

    def __repr__(self) -> str:
        return f"<Quiz {self.name!r}>"


def _without_backticks(option: object) -> object:
    """Return `option` without its backticks if it is a string, and otherwise unchanged."""
    return option.replace("`", "") if isinstance(option, str) else option


def _require_explained(answers: object, name: str) -> None:
    """Raise an error about the argument `name` unless `answers` maps each answer to an
    explanation."""
    is_explained = isinstance(answers, Mapping) and all(
        isinstance(explanation, str) and explanation for explanation in answers.values()
    )
    if not is_explained:
        raise InputTypeError(
            f"{name} must be a dict that gives each one its explanation, not {quoted(answers)}."
        )
