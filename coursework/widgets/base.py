"""The base class of the explorers.

An explorer's scene is a list of parts (notes, code, tables and pictures), which is written as HTML
below its controls. A still is the same scene in a form that needs no kernel.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from html import escape
from importlib.resources import files
from typing import Any, Literal, NamedTuple

import ipywidgets
from IPython.display import display

from coursework.pictures import Picture
from coursework.pictures.boards import Square
from coursework.support import CourseworkError, clipped
from coursework.widgets.controls import Slider, Squares

MAX_ENTRY = 600
MIN_SCALE = 0.7  # a picture that still does not fit scrolls, so that it can be read
SIGNS = {"plain": "", "good": "✓ ", "bad": "✗ "}
# Inline, because an untrusted notebook drops a still's style sheet.
CELL = 'style="text-align:left;vertical-align:baseline;white-space:pre-wrap"'
STYLE = files(__package__).joinpath("explorer.css").read_text(encoding="utf-8")
STILL_STYLE = files(__package__).joinpath("still.css").read_text(encoding="utf-8")
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STILL_ADVICE = "To use it, run the notebook as far as this cell."


class Note(NamedTuple):
    """A sentence for the student. Any further lines, such as a caret's, keep their columns."""

    text: str
    tone: Literal["plain", "good", "bad"] = "plain"


class Code(NamedTuple):
    """Python for the student to copy, which is therefore never cut short."""

    source: str


Table = Mapping[str, object]
Part = Note | Code | Table | Picture
Action = Callable[[], Note | None]


def _note_of(error: Exception) -> Note:
    """Return a note that shows the message of `error` as a failure."""
    if isinstance(error, CourseworkError):
        return Note(str(error), "bad")
    return Note(f"{type(error).__name__}: {error}", "bad")


def as_html(parts: Iterable[Part], *, still: bool = False) -> str:
    """Return `parts` as HTML. With `still`, pictures are images, which any notebook shows."""
    return "".join(_part_html(part, still) for part in parts)


def _part_html(part: Part, still: bool) -> str:
    """Return the HTML of a picture, code, note or table `part`. With `still`, a picture is an
    image.
    """
    match part:
        case Picture():
            room = f'style="min-width:{MIN_SCALE * part.width:.0f}px"'
            drawing = part.img if still else f"<div {room}>{part.svg}</div>"
            return f'<div class="cw-picture">{drawing}</div>'
        case Code(source):
            return f'<pre class="cw-code">{escape(source)}</pre>'
        case Note(text, tone):
            sentence, _, rest = text.partition("\n")
            lines = f"<pre>{_text(rest)}</pre>" if rest else ""
            return f'<div class="cw-note cw-{tone}">{SIGNS[tone]}{_text(sentence)}{lines}</div>'
        case _:
            rows = (
                f'<tr><th scope="row" {CELL}>{_text(name)}</th><td {CELL}>{_text(value)}</td></tr>'
                for name, value in part.items()
            )
            return f'<table class="cw-table">{"".join(rows)}</table>'


def _text(value: object) -> str:
    """Return `value` as text that is safe in HTML, cut short if it is long."""
    return escape(clipped(str(value), MAX_ENTRY))


class Explorer:
    """Controls above a scene, which is drawn again after each of them is used.

    A subclass makes its controls, passes them to `__init__`, and says in `scene` what to show.
    """

    title = "Explorer"
    acting = False
    refused = False

    def __init__(self, *rows: list[Any], below: tuple[Any, ...] = ()) -> None:
        heading = ipywidgets.HTML(f"<style>{STYLE}</style><b>{escape(self.title)}</b>")
        self.screen = ipywidgets.HTML()
        self.parts: list[Part] = []
        lines = [ipywidgets.HBox(row).add_class("cw-row") for row in rows]
        self.widget = ipywidgets.VBox([heading, *lines, self.screen, *below])
        self.widget.add_class("cw-explorer")
        self.act()

    def scene(self) -> Iterator[Part]:
        """Yield the parts to show now. If this raises, the error is shown after those parts."""
        raise NotImplementedError

    def still(self) -> str:
        """Return the HTML that is shown in place of the explorer where there is no kernel."""
        return as_html(self.parts, still=True)

    def act(self, action: Action = lambda: None) -> None:
        """Call `action`, and show the note that it returns and then the scene."""
        if self.acting:  # a control that the explorer sets was not used by the student
            return
        self.acting = True
        try:
            self.parts = list(self._outcome(action))
        finally:
            self.acting = False
        self.draw()

    def _outcome(self, action: Action) -> Iterator[Part]:
        """Call `action`, and yield its note and then the scene. Any error becomes a note."""
        # An error in a callback would go to a log that no student reads.
        self.refused = False
        try:
            if note := action():
                yield note
        except Exception as error:
            self.refused = True
            yield _note_of(error)
        try:
            yield from self.scene()
        except KeyboardInterrupt:
            yield Note("The function was stopped before it finished. Does its loop end?", "bad")
        except Exception as error:
            yield _note_of(error)

    def draw(self) -> None:
        """Show the current `parts` below the controls."""
        self.screen.value = f'<div role="status">{as_html(self.parts)}</div>'

    def watch(self, control: Any, action: Action = lambda: None) -> Any:
        """Return `control`, set to call `action` and redraw whenever its value changes."""
        control.observe(lambda _: self.act(action), names="value")
        return control

    def text_box(self, label: str, text: str, placeholder: str = "") -> Any:
        """Return a text box named `label` that holds `text`, and redraws the scene when edited. It
        shows `placeholder` while empty.
        """
        return self.watch(ipywidgets.Text(text, description=label, placeholder=placeholder))

    def menu(
        self, label: str, options: Collection[Any], value: Any, action: Action = lambda: None
    ) -> Any:
        """Return a drop-down named `label` of `options`, set to `value`. A new choice calls
        `action` and redraws the scene.
        """
        return self.watch(
            ipywidgets.Dropdown(options=options, value=value, description=label), action
        )

    def number_box(self, box: Any, read: Callable[[], None]) -> Any:
        """Return the text `box`, set to call `read` and redraw when Enter is pressed."""
        # After an error the box shows its old number. Entering that changes no value, so only
        # the key's own message can clear the error.
        box.on_msg(lambda *_: self.act() if self.refused else None)
        return self.watch(box, read)

    def slider(self, name: str, value: int, low: int, high: int) -> Slider:
        """Return a slider called `name`, from `low` to `high` and set to `value`, that redraws the
        scene when moved.
        """
        slider = Slider(name, value, low, high)
        self.number_box(slider.box, slider.read)  # sliding fills the box, and so acts too
        return slider

    def button(self, label: str, action: Action) -> Any:
        """Return a button named `label` that calls `action` and redraws the scene when clicked."""
        button = ipywidgets.Button(description=label)
        button.on_click(lambda _: self.act(action))
        return button

    def board(self, squares: Squares, play: Callable[[Square], Note | None]) -> Any:
        """Make a click on `squares` call `play`, and return a box in which to type a move."""
        for square, button in squares.buttons.items():
            button.on_click(lambda _, square=square: self.act(lambda: play(square)))
        box = ipywidgets.Text(description="Move", placeholder="row column", continuous_update=False)

        def submit(change: Any) -> None:
            if change.new:
                box.value = ""
                self.act(lambda: play(squares.read(change.new)))

        box.observe(submit, names="value")
        return box.add_class("cw-move")

    def __repr__(self) -> str:
        return f"<Explorer: {self.title}>"

    def _ipython_display_(self) -> None:
        """Display the live widget in a notebook, and a static copy for readers with no kernel."""
        # Two outputs, because a widget without its kernel hides the rest of its own output.
        view = self.widget._repr_mimebundle_()[WIDGET_VIEW]
        display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
        self.display_still()

    def display_still(self) -> None:
        """Add to the cell's output a static copy of the explorer, for readers with no kernel."""
        display(self.still_bundle(), raw=True)

    def still_bundle(self) -> dict[str, str]:
        """Return the HTML and plain text that a notebook shows for the explorer with no kernel."""
        card = (
            f'<div class="cw-still"><style>{STYLE}{STILL_STYLE}</style><b>{escape(self.title)}</b>'
            f"{self.still()}<p><i>This is a still of an explorer. {STILL_ADVICE}</i></p></div>"
        )
        return {"text/html": card, "text/plain": repr(self)}
