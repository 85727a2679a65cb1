"""Asking a quiz: the question as the student sees it, and the reply to an answer.

Answers are folded in <details> elements, which need no script and no kernel, work from the
keyboard and with a screen reader, and survive in an untrusted notebook.
"""

import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from numbers import Rational
from typing import cast

from coursework.exercises.cards import AMBER, BLUE, GREEN, GREY, Card, card, code, inline, paragraph
from coursework.exercises.quizzes.definition import Option, Quiz
from coursework.exercises.quizzes.reader import Reader
from coursework.exercises.registry import QUIZZES, find_lesson
from coursework.support import CourseworkError, InputError, InputTypeError, quoted

MAX_ECHO = 200
TRY_AGAIN = "Work it through once more, and try again."
_LETTER = re.compile(r"\(?([a-z])[.)]?")
_FOLD = f"border:1px solid rgba({GREY},0.45);border-radius:6px;margin:6px 0 0;padding:0"
_SUMMARY = "display:block;cursor:pointer;padding:2px 10px 6px;margin:0;font-weight:normal"
_BLOCK = (
    f"background-color:rgba({GREY},0.14);color:inherit;border:none;border-radius:4px;"
    "margin:8px 0;padding:8px 10px;overflow-x:auto;white-space:pre;line-height:1.35"
)
# JupyterLab would take a plain Enter to mean "edit this cell".
_KEEP_ENTER = "if(event.key=='Enter'&amp;&amp;!event.shiftKey)event.stopPropagation()"


@dataclass(frozen=True, repr=False)
class OpenQuiz(Card):
    """A quiz that waits for its answer. Its plain form gives nothing away."""

    quiz: Quiz

    def text(self) -> str:
        """Return the question, its options and how to answer it, as plain text."""
        lines = [f"Quiz {self.quiz.name}: {self.quiz.question}"]
        if self.quiz.source:
            lines += ["", textwrap.indent(self.quiz.source, "    "), ""]
        if self.quiz.picture:
            lines.append(self.quiz.picture().alt)
        lines += [f"  ({option.letter}) {option.text}" for option in self.quiz.choices]
        lines += ["More than one is right."] * self.quiz.has_several_right
        wanted = "its letter" if self.quiz.options else self.quiz.reader.wanted
        return "\n".join([*lines, f"Answer with {self._call()}, giving {wanted}."])

    def html(self) -> str:
        """Return the question as a card of HTML, with its answer folded away."""
        answers = self._options() if self.quiz.options else self._typed()
        return card(BLUE, "Quiz", self.quiz.name, _asked(self.quiz) + answers)

    def _call(self) -> str:
        """Return the code that a student runs to answer this quiz."""
        return f'quiz("{self.quiz.name}", "your answer")'

    def _options(self) -> str:
        """Return the HTML of the options, each of which opens to show its verdict, and how to use
        them.
        """
        several = self.quiz.has_several_right
        advice = "More than one is right. Open each" if several else "Decide, then open the one"
        folds = "".join(map(_option, self.quiz.choices))
        return folds + _aside(f"{advice} that you choose.")

    def _typed(self) -> str:
        """Return the HTML that says how to give a typed answer, above the folded key."""
        by_eye = f"Write down {self.quiz.reader.wanted}, then open the answer and compare."
        by_python = f"Or run {code(self._call())} to have it judged."
        advice = f'{by_eye} <span class="cw-needs-kernel">{by_python}</span>'
        return _aside(advice) + _folded_key(self.quiz)


@dataclass(frozen=True, repr=False)
class Reply(Card):
    """The verdict on an answer. `correct` is None for one that could not be read."""

    quiz: Quiz
    answer: str
    correct: bool | None
    explanation: str

    def __bool__(self) -> bool:
        return bool(self.correct)

    def text(self) -> str:
        """Return the verdict, the answer and the explanation as plain text."""
        return f"{self._heading()}: {self.answer}\n{self.explanation}"

    def html(self) -> str:
        """Return the question, the answer, the verdict and the explanation as a card of HTML."""
        body = (
            _asked(self.quiz) + f'<div style="margin-top:8px">You said {code(self.answer)}.</div>'
        )
        has_caret = self.correct is None and "\n" in self.explanation
        body += _block(self.explanation) if has_caret else paragraph(self.explanation)
        if not (self.correct or self.quiz.options):
            body += _folded_key(self.quiz)
        return card(GREEN if self.correct else AMBER, self._heading(), self.quiz.name, body)

    def _heading(self) -> str:
        """Return a heading that says whether the answer was right, wrong or unreadable."""
        return "? Could not read that" if self.correct is None else _verdict(self.correct)


def _verdict(is_right: bool) -> str:
    """Return "✓ Right" if `is_right`, and otherwise "✗ Not quite"."""
    return "✓ Right" if is_right else "✗ Not quite"


def _asked(quiz: Quiz) -> str:
    """Return the HTML of the question of `quiz`, with any code and picture."""
    source = _block(quiz.source) if quiz.source else ""
    picture = f'<div style="margin:8px 0">{quiz.picture().img}</div>' if quiz.picture else ""
    return paragraph(quiz.question) + source + picture


def _option(option: Option) -> str:
    """Return the HTML of `option`, which opens to show whether it is right, and why."""
    explained = f"<b>{_verdict(option.is_right)}</b>{paragraph(option.explanation)}"
    colour = GREEN if option.is_right else AMBER
    return _fold(paragraph(f"({option.letter}) {option.text}"), explained, colour)


def _folded_key(quiz: Quiz) -> str:
    """Return a "Show the answer" fold with the key of `quiz`, its explanation and common
    mistakes."""
    reader = quiz.reader
    explained = f"<b>{code(reader.written())}</b>{paragraph(reader.leeway)}"
    explained += paragraph(quiz.explanation)
    for mistake, why in quiz.mistakes.items():
        explained += _aside(f"If you said {code(written_mistake(mistake))}: {inline(why)}")
    return _fold(paragraph("Show the answer"), explained, GREEN)


def written_mistake(mistake: object) -> str:
    """Return the wrong answer `mistake` as a student would type it."""
    return ", ".join(map(str, mistake)) if isinstance(mistake, tuple) else str(mistake) or '""'


def _fold(summary: str, hidden: str, colour: str) -> str:
    """Return an HTML <details> that shows `summary`, and opens to show `hidden` tinted with
    `colour`.
    """
    return (
        f'<details style="{_FOLD}">'
        f'<summary style="{_SUMMARY}" onkeydown="{_KEEP_ENTER}">{summary}</summary>'
        f'<div style="background-color:rgba({colour},0.18);padding:6px 10px">{hidden}</div>'
        "</details>"
    )


def _block(text: str) -> str:
    """Return `text` as a preformatted block of HTML."""
    return f'<pre style="{_BLOCK}">{escape(text)}</pre>'


def _aside(markup: str) -> str:
    """Return the HTML `markup` in a slightly faded block of its own."""
    return f'<div style="margin-top:8px;opacity:0.8">{markup}</div>'


def quiz(name: str | Quiz, answer: object = ..., *more: object) -> OpenQuiz | Reply:
    """Ask the quiz `name` or, given an `answer` (with any `more` items), say whether it is right
    and why.

    >>> quiz("review-prefix-value", "48/2").correct
    False
    """
    asked = register_quiz(name) if isinstance(name, Quiz) else cast(Quiz, QUIZZES.find(name))
    if more:  # Python takes an unquoted 1,641 or 2, 4, 1, 3 as several arguments
        answer = ", ".join(map(str, (answer, *more)))
    return OpenQuiz(asked) if answer is ... else reply_to(asked, answer)


def lesson_quizzes(lesson: int) -> tuple[Quiz, ...]:
    """Return the quizzes of the lesson with the number `lesson`.

    >>> lesson_quizzes(10)[0]
    <Quiz 'review-returns'>
    """
    return cast(tuple[Quiz, ...], tuple(find_lesson(lesson).quizzes))


def register_quiz(own: Quiz) -> Quiz:
    """Let `quiz` find the instructor's quiz `own` by name, and return it. Doing so again replaces
    it.
    """
    if not isinstance(own, Quiz):
        raise InputTypeError(f"register_quiz takes a Quiz, not {quoted(own)}.")
    QUIZZES.add(own)
    return own


def reply_to(quiz: Quiz, answer: object) -> Reply:
    """Return the verdict on `answer` to `quiz`. An unreadable answer gets advice, not a
    traceback.
    """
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
    if reader.is_key(meaning):
        return Reply(quiz, echo, True, quiz.explanation)
    foreseen = (why for slip, why in quiz.mistakes.items() if reader.meaning(slip) == meaning)
    return Reply(quiz, echo, False, next(foreseen, TRY_AGAIN))


def _chosen(choices: tuple[Option, ...], answer: object) -> Option:
    """Return the one of `choices` that `answer` names, by its letter or by its text."""
    advice = f"Give the letter of one option, from a to {choices[-1].letter}, in quotes."
    if not isinstance(answer, str | Rational | float):
        raise InputError(advice)
    letter = _LETTER.fullmatch(str(Reader("").meaning(str(answer))))
    for option in choices:
        if letter and letter[1] == option.letter:
            return option
    # As written, as words, as a number, and as the digits of a list run together.
    for reader in (Reader("", exact=True), Reader(""), Reader(0), Reader([0, 0])):
        for option in choices:
            with suppress(CourseworkError):
                if reader.meaning(option.text.replace("`", "")) == reader.meaning(answer):
                    return option
    raise InputError(advice)
