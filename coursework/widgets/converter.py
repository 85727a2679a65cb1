"""One expression in all three notations, with its tree."""

import re
from collections.abc import Iterator

import ipywidgets

from coursework import expressions
from coursework.expressions.arithmetic import Number
from coursework.support import InputError, quoted, require_choice, require_text
from coursework.widgets.explorer import Explorer
from coursework.widgets.scene import Part

NOTATIONS = ("infix", "prefix", "postfix")
NAMED_VALUE = re.compile(r"([^\W\d]\w*)\s*=")


class ExpressionConverter(Explorer):
    """Type an expression in any notation, and see the others, its tree and its value."""

    title = "Expression converter"

    def __init__(
        self, text: str = "A + (B - C) * D", notation: str = "infix", values: str = ""
    ) -> None:
        notation = require_choice(notation, "notation", NOTATIONS)
        choice = ipywidgets.Dropdown(options=NOTATIONS, value=notation, description="Read as")
        given = ipywidgets.Text(
            require_text(values, "values"), description="Values", placeholder="A = 1, B = 5"
        )
        self.text = self.watch(
            ipywidgets.Text(require_text(text, "text"), description="Expression")
        )
        self.notation = self.watch(choice)
        self.values = self.watch(given)
        super().__init__([self.text, self.notation], [self.values])

    def scene(self) -> Iterator[Part]:
        expression = expressions.parse(self.text.value, self.notation.value)
        yield {
            "Infix": expression.infix(),
            "Fully parenthesized": expression.infix(full=True),
            "Prefix": expression.prefix(),
            "Postfix": expression.postfix(),
        }
        yield expression.picture()
        values = _read_values(self.values.value)
        missing = [name for name in expression.names() if name not in values]
        yield {"Value": f"needs {', '.join(missing)}" if missing else expression.evaluate(values)}


def _read_values(text: str) -> dict[str, Number]:
    """The names and numbers in text such as "A = 1, B = -1/2"."""
    before, *pieces = NAMED_VALUE.split(text)
    if before.strip():
        raise InputError(f"Write the values as A = 1, B = 5, not as {quoted(text)}.")
    pairs = zip(pieces[::2], pieces[1::2], strict=True)
    return {name: expressions.parse(value.strip(" ,;")).evaluate() for name, value in pairs}
