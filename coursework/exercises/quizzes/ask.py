"""Asking a quiz, and saying whether an answer is right and why."""

import re
from numbers import Rational
from typing import cast

from coursework.exercises.quizzes.cards import Question, Reply
from coursework.exercises.quizzes.definition import Option, Quiz
from coursework.exercises.quizzes.reader import Reader
from coursework.exercises.registry import QUIZZES, find_lesson
from coursework.support import CourseworkError, InputError, InputTypeError, quoted, require_text

MAX_ECHO = 200
_LETTER = re.compile(r"\(?([a-z])[.)]?")


def quiz(name: str | Quiz, answer: object = ..., *more: object) -> Question | Reply:
    """Ask a question or, given an answer, say whether it is right and why.

    >>> quiz("review-prefix-value", "48/2").correct
    False
    """
    if isinstance(name, Quiz):
        asked = register_quiz(name)
    else:
        asked = cast(Quiz, QUIZZES.find(require_text(name, "A quiz's name", limit=200)))
    if more:  # Python takes an unquoted 1,641 or 2, 4, 1, 3 as several arguments
        answer = ", ".join(map(str, (answer, *more)))
    return Question(asked) if answer is ... else _reply(asked, answer)


def lesson_quizzes(lesson: int) -> tuple[Quiz, ...]:
    """The quizzes of one lesson.

    >>> lesson_quizzes(10)[0]
    <Quiz 'review-guessing'>
    """
    return cast(tuple[Quiz, ...], tuple(find_lesson(lesson).quizzes))


def register_quiz(own: Quiz) -> Quiz:
    """Let `quiz` find an instructor's quiz by name. Doing so again replaces it."""
    if not isinstance(own, Quiz):
        raise InputTypeError(f"register_quiz takes a Quiz, not {quoted(own)}.")
    QUIZZES.add(own)
    return own


def _reply(quiz: Quiz, answer: object) -> Reply:
    """The reply to an answer. One that cannot be read gets advice, not a traceback."""
    echo = answer if isinstance(answer, str) and 0 < len(answer) <= MAX_ECHO else quoted(answer)
    # The key is found outside the `try`, so that a fault in it is not laid on the student.
    choices = quiz.choices
    reader = None if choices else quiz.reader
    try:
        if reader is None:
            option = _chosen(choices, answer)
            named = f"({option.letter}) {option.text.replace('`', '')}"
            return Reply(quiz, named, option.is_right, option.explanation)
        meaning = reader.meaning(answer)
    except CourseworkError as error:
        return Reply(quiz, echo, None, str(error))
    if meaning == reader.meaning(reader.key):
        return Reply(quiz, echo, True, quiz.explanation)
    foreseen = (why for slip, why in quiz.mistakes.items() if reader.meaning(slip) == meaning)
    return Reply(quiz, echo, False, next(foreseen, "Work it through once more, and try again."))


def _chosen(choices: tuple[Option, ...], answer: object) -> Option:
    """The option that the answer names, by its letter or by its text."""
    advice = f"Give the letter of one option, from a to {choices[-1].letter}, in quotes."
    if not isinstance(answer, str | Rational):
        raise InputError(advice)
    letter = _LETTER.fullmatch(str(Reader("").meaning(answer)))
    for option in choices:
        if letter and letter[1] == option.letter:
            return option
    for reader in (Reader("", exact=True), Reader("")):
        said = reader.meaning(answer)
        for option in choices:
            if reader.meaning(option.text.replace("`", "")) == said:
                return option
    raise InputError(advice)
