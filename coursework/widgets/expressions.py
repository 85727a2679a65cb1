"""One expression in all three notations, with its tree."""

import re
from collections.abc import Iterator
from itertools import product

from coursework import expressions
from coursework.expressions.arithmetic import Number
from coursework.expressions.syntax import NOTATIONS
from coursework.support import InputError, normalise, quoted, require_choice, require_text
from coursework.widgets.base import Explorer, Note, Part
from coursework.widgets.controls import read_number

NAMED_VALUE = re.compile(r"([^\W\d]\w*)\s*=")


class ExpressionConverter(Explorer):
    """Type an expression in any notation, and see the others, its tree and its value."""

    title = "Expression converter"

    def __init__(
        self, text: str = "A + (B - C) * D", notation: str = "infix", values: str = ""
    ) -> None:
        self.text = self.text_box("Expression", require_text(text, "text"))
        self.notation = self.menu(
            "Read as", NOTATIONS, require_choice(notation, "notation", NOTATIONS)
        )
        self.values = self.text_box("Values", require_text(values, "values"), "A = 1, B = 5")
        super().__init__([self.text, self.notation], [self.values])

    def scene(self) -> Iterator[Part]:
        """Yield the typed expression in each notation, its tree, and its value or what that
        needs."""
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
        yield _request(missing, values) if missing else {"Value": expression.evaluate(values)}


def _read_values(text: str) -> dict[str, Number]:
    """Return the numbers, by name, in a `text` such as "A = 1, B = -1/2"."""
    before, *pieces = NAMED_VALUE.split(normalise(text))
    if before.strip(" ,;"):
        raise InputError(f"In Values, write A = 1, B = 5 and so on, not {quoted(text)}.")
    values = {}
    for at in range(len(pieces) - 3, 0, -2):  # in A = B = 1, A takes the value of B
        pieces[at] = pieces[at].strip() or pieces[at + 2]
    for name, typed in zip(pieces[::2], pieces[1::2], strict=True):
        if name in values:
            raise InputError(f"In Values, {name} is given twice. Keep one.")
        values[name] = read_number(typed.strip(" ,;"), f"In Values, {name}")
    return values


def _request(missing: list[str], values: dict[str, Number]) -> Note:
    """Return a note that asks for the names `missing`, and points out any in `values` that differs
    only in case.
    """
    request = f"To see the value, Values needs a number for {', '.join(missing)}."
    for name, given in product(missing, values):
        if name.casefold() == given.casefold():
            return Note(f"{request} It has {given}, which is not the same name as {name}.", "bad")
    return Note(request)
