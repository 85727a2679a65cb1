"""Controls for any function: move a slider, and see its result again."""

from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import ipywidgets
from IPython.core.formatters import DisplayFormatter

from coursework.support import InputTypeError, quoted
from coursework.widgets.base import Explorer, Part, as_html
from coursework.widgets.controls import Slider


class FunctionExplorer(Explorer):
    """A control for each argument of a function, over what the function gives."""

    def __init__(self, function: Callable[..., object], choices: dict[str, object]) -> None:
        self.function = function
        self.title = f"Explore {getattr(function, '__name__', 'a function')}"
        self.controls = {name: self._control(name, choices[name]) for name in choices}
        self.result = ipywidgets.HTML()
        row = [each.widget if isinstance(each, Slider) else each for each in self.controls.values()]
        super().__init__(row, below=(self.result,))

    def _control(self, name: str, choice: object) -> Any:
        """Return a control for the argument `name`: a slider, text box, menu or tick box, as
        `choice` is a tuple, a string, a list or a bool.
        """
        match choice:
            case tuple((int(low), int(high), *start)) if len(start) <= 1 and low <= high:
                return self.slider(name, start[0] if start else low, low, high)
            case str():
                return self.text_box(name, choice)
            case list([_, *_]):
                return self.watch(ipywidgets.Dropdown(options=choice, description=name))
            case bool():
                return self.watch(ipywidgets.Checkbox(choice, description=name, indent=False))
        raise InputTypeError(
            f"{name}={quoted(choice)} makes no control. Give (lowest, highest) for a slider, a "
            "string for a text box, a list for a menu, or True or False for a tick box."
        )

    def scene(self) -> Iterator[Part]:
        """Call the function with the controls' values, and yield what it printed and returned."""
        arguments = {name: control.value for name, control in self.controls.items()}
        try:
            with self.result.hold_sync(), redirect_stdout(StringIO()) as printed:
                self.result.value = ""  # so that no old picture stands beside an error
                value = self.function(**arguments)
                forms, _ = DisplayFormatter().format(value)
                self.result.value = forms.get("text/html", "")
        finally:  # what was printed before an error helps to find it
            if printed.getvalue():
                yield {"Printed": printed.getvalue()}
        if value is not None and not self.result.value:
            yield {"Result": forms.get("text/plain") or quoted(value)}

    def still(self) -> str:
        """Return static HTML of the controls' values and the function's latest result."""
        values = {name: control.value for name, control in self.controls.items()}
        return as_html([values, *self.parts], still=True) + str(self.result.value)


def explore(function: Callable[..., object], /, **choices: object) -> FunctionExplorer:
    """Return an explorer that calls `function` again whenever one of its controls changes.

    `n=(1, 8)` makes a slider, and `n=(1, 8, 3)` one that starts at 3. A string makes a text box,
    a list a menu, and True or False a tick box.

    >>> explore(pow, base=[2, 3], exp=(0, 10, 5)).parts
    [{'Result': '32'}]
    """
    if not callable(function):
        raise InputTypeError(f"Give a function without calling it, not {quoted(function)}.")
    return FunctionExplorer(function, choices)
