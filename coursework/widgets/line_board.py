"""The board of a Parsons problem: lines of code to put in order and indent.

Its script only moves lines. It writes their arrangement into a hidden text box, from which Python
builds the function and judges it.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from html import escape
from importlib.resources import files

import ipywidgets

from coursework.player.html import RUN_SCRIPT
from coursework.widgets.base import Code, Explorer, Part, as_html

SCRIPT = files(__package__).joinpath("line_board.js").read_text(encoding="utf-8")
MARKUP = files(__package__).joinpath("line_board.html").read_text(encoding="utf-8")

Arrangement = list[tuple[int, int]]  # for each line in use, its index and its level of indentation


class LineBoard(Explorer):
    """Shows `lines` under a fixed `header`. Check calls `judge` with the code that they make.

    `judge` and `hint` return HTML to show. `arrangement` is kept up to date as the lines move.
    """

    def __init__(
        self,
        title: str,
        header: str,
        lines: Sequence[str],
        judge: Callable[[str], str],
        hint: Callable[[], str],
        arrangement: Arrangement,
    ) -> None:
        self.title, self.header, self.lines = title, header, lines
        self.judge, self.hint, self.arrangement = judge, hint, arrangement
        data = escape(json.dumps({"header": header, "lines": lines, "arrangement": arrangement}))
        script = f"<script>{SCRIPT}</script>{RUN_SCRIPT}"
        board = ipywidgets.HTML(
            f'<div data-board="{data}"><template>{MARKUP}</template>{script}</div>'
        )
        self.messages = self.watch(ipywidgets.Text(layout={"display": "none"}), self._receive)
        self.hints, self.verdict = ipywidgets.HTML(), ipywidgets.HTML()
        super().__init__(below=(board, self.messages, self.hints, self.verdict))

    @property
    def source(self) -> str:
        """Return the code that the lines make, as they are now arranged."""
        body = ("    " * level + self.lines[index] for index, level in self.arrangement)
        return "\n".join([self.header, *body])

    def _receive(self) -> None:
        """Store the arrangement sent by the browser, and show a hint or a verdict if one was asked
        for.
        """
        message = json.loads(self.messages.value)
        self.arrangement[:] = message["arrangement"]
        if message["button"] == "hint":
            self.hints.value = self.hint()
        else:  # a verdict goes as soon as a line moves
            self.verdict.value = self.judge(self.source) if message["button"] else ""

    def scene(self) -> Iterator[Part]:
        """Yield nothing, since the board's script draws the lines."""
        yield from ()

    def still(self) -> str:
        """Return static HTML of the header and the lines to arrange, for readers with no kernel."""
        return as_html([Code(self.header), Code("\n".join(self.lines))], still=True)
