"""Try a recognizer on a string, and see the calls that decide it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from coursework import pictures, recognizers
from coursework.pictures.tree import MAX_LABEL_LENGTH
from coursework.support import InputTypeError, normalise, quoted, require_text
from coursework.tracing import Call, Recorder
from coursework.widgets.base import Explorer, Note, Part

Recognizer = Callable[[str], object]

COURSE_RECOGNIZERS = [name for name in recognizers.__all__ if name.startswith("is_")]
MAX_STEPS = 5_000
CHAIN_END = 5  # the calls that are drawn at each end of a long chain
ROW_END = 12  # the characters that are drawn at each end of a long string
MIN_STRING = 9  # characters of a string that a label always has room for


class Omission(NamedTuple):
    """The middle of a long chain of calls, drawn as one box."""

    calls: int
    children: list[Call]


class RecognizerTester(Explorer):
    """Run one of the course's recognizers, or your own, on each string that you type."""

    title = "Recognizer tester"

    def __init__(
        self, recognizer: Recognizer = recognizers.is_palindrome, text: str = "RADAR"
    ) -> None:
        if not callable(recognizer):
            raise InputTypeError(f"Give a function without calling it, not {quoted(recognizer)}.")
        options = {name: getattr(recognizers, name) for name in COURSE_RECOGNIZERS}
        if recognizer not in options.values():
            options = {f"your {getattr(recognizer, '__name__', 'function')}": recognizer} | options
        self.recognizer = self.menu("Recognizer", options, recognizer)
        self.text = self.text_box("String", require_text(text, "text"))
        super().__init__([self.recognizer, self.text])

    def scene(self) -> Iterator[Part]:
        """Run the recognizer on the typed string, and yield its verdict, the string and the call
        tree.
        """
        text = self.text.value
        run = Recorder(max_steps=MAX_STEPS, lines=False).trace(self.recognizer.value, text)
        if run.error is not None:
            yield Note(f"No answer. {run.summary}.\n{run.error}", "bad")
        elif run.result is None:
            yield Note("It returned None, not True or False. Is a return missing?", "bad")
        elif not isinstance(run.result, bool):
            yield Note(f"It returned {quoted(run.result)}, not True or False.", "bad")
        elif run.result:
            yield Note(f"{quoted(text)} is accepted.", "good")
        else:
            yield Note(f"{quoted(text)} is rejected.", "bad")
        if indexed := _indexed_string(run.calls, text):
            yield _characters(indexed)
        root: Call | Omission | None = run.calls[0] if run.calls else None
        yield pictures.labelled_tree(root, children=_children, label=_label, note=_note)


def _indexed_string(calls: Sequence[Call], typed: str) -> str:
    """Return the string that `calls` index into: `typed`, perhaps without its spaces."""
    plain = "".join(normalise(typed).split())
    for arguments in map(_shown_arguments, calls):
        if plain in arguments and any(isinstance(each, int) for each in arguments):
            return plain
    return typed


def _characters(text: str) -> pictures.Picture:
    """Return a picture of `text` under its indices, without the middle of a long one."""
    if len(text) <= 2 * ROW_END + 1:
        return pictures.cells(text)
    last = pictures.cells(text[-ROW_END:], first_index=len(text) - ROW_END, title="…")
    return pictures.beside(pictures.cells(text[:ROW_END]), last, gap=10)


def _children(node: Call | Omission) -> Sequence[Call | Omission]:
    """Return the calls that `node` made, with one `Omission` for the middle of a long chain."""
    if isinstance(node, Call) and node.depth == CHAIN_END - 1:
        chain = [node]
        while len(chain[-1].children) == 1:
            chain += chain[-1].children
        if (hidden := len(chain) - 1 - CHAIN_END) > CHAIN_END:
            return [Omission(hidden, [chain[-CHAIN_END]])]
    return node.children


def _label(node: Call | Omission) -> str:
    """Return the call `node` as text, with its strings and then its name shortened to fit."""
    if isinstance(node, Omission):
        return f"{node.calls:,} more calls"
    shown = _shown_arguments(node)
    for width in range(MAX_LABEL_LENGTH, MIN_STRING - 1, -1):
        texts = (repr(_ends(each, width) if isinstance(each, str) else each) for each in shown)
        arguments = f"({', '.join(texts)})"
        if len(node.name + arguments) <= MAX_LABEL_LENGTH:
            break
    return _ends(node.name, max(MAX_LABEL_LENGTH - len(arguments), 3)) + arguments


def _note(node: Call | Omission) -> str:
    """Return the result of `node`, after the length of each string that its label shortens."""
    if isinstance(node, Omission):
        return "⋮"
    label = _label(node)
    strings = (each for each in _shown_arguments(node) if isinstance(each, str))
    lengths = [f"length {len(string):,}" for string in strings if repr(string) not in label]
    answer = f" → {quoted(node.result)}" if node.returned else ""
    return (", ".join(lengths) + answer).strip()


def _shown_arguments(call: Call) -> list[int | str]:
    """Return the indices and strings of `call`, but not a string passed on beside indices."""
    shown = [each for each in call.values.values() if type(each) in (int, str)]
    if call.parent is None or all(isinstance(each, str) for each in shown):
        return shown
    passed_on = {each for each in call.parent.values.values() if isinstance(each, str)}
    return [each for each in shown if each not in passed_on]


def _ends(text: str, width: int) -> str:
    """Return `text` cut to `width` by removing its middle, since a recognizer works at its ends.

    >>> _ends("abcdefghij", 7)
    'abc…hij'
    """
    half = (width - 1) // 2
    return text if len(text) <= width else f"{text[:half]}…{text[-half:]}"
