"""Try a recognizer on a string, and see the calls that decide it."""

from collections.abc import Callable, Iterator

import ipywidgets

from coursework import pictures, recognizers
from coursework.support import InputTypeError, quoted, require_text
from coursework.tracing import Recorder
from coursework.tracing.calls import Call
from coursework.widgets.explorer import Explorer
from coursework.widgets.scene import Note, Part

Recognizer = Callable[[str], object]

COURSE_RECOGNIZERS = [name for name in recognizers.__all__ if name.startswith("is_")]
MOST_STEPS = 5_000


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
        choice = ipywidgets.Dropdown(options=options, value=recognizer, description="Recognizer")
        self.recognizer = self.watch(choice)
        self.text = self.watch(ipywidgets.Text(require_text(text, "text"), description="String"))
        super().__init__([self.recognizer, self.text])

    def scene(self) -> Iterator[Part]:
        text = self.text.value
        run = Recorder(max_steps=MOST_STEPS, lines=False).trace(self.recognizer.value, text)
        if run.error is not None:
            yield Note(f"No answer. {run.summary}.\n{run.error}", "bad")
        elif run.result is None:
            yield Note("It returned None, not True or False. Is a return missing?", "bad")
        elif run.result:
            yield Note(f"{quoted(text)} is accepted.", "good")
        else:
            yield Note(f"{quoted(text)} is rejected.", "bad")
        if text:
            yield pictures.cells(text)
        yield pictures.labelled_tree(
            run.calls[0] if run.calls else None,
            children=lambda call: call.children,
            label=_label,
        )


def _label(call: Call) -> str:
    """The call and its answer. The string is left out where indices say which part is meant."""
    indices = [str(value) for value in call.values.values() if type(value) is int]
    strings = [quoted(value) for value in call.values.values() if isinstance(value, str)]
    answer = f" → {quoted(call.result)}" if call.returned else ""
    return f"{call.name}({', '.join(indices or strings)}){answer}"
