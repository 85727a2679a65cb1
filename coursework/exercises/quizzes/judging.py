"""Whether an answer to a quiz is right, and why."""

import re
from numbers import Rational

from coursework.exercises.quizzes.asking import Reply
from coursework.exercises.quizzes.definition import Option, Quiz
from coursework.exercises.quizzes.meaning import Reader
from coursework.support import CourseworkError, InputError, quoted

LONGEST_ECHO = 200
_LETTER = re.compile(r"\(?([a-z])[.)]?")


def judge(quiz: Quiz, answer: object) -> Reply:
    """The reply to an answer. One that cannot be read gets advice, not a traceback."""
    echo = answer if isinstance(answer, str) and 0 < len(answer) <= LONGEST_ECHO else quoted(answer)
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
