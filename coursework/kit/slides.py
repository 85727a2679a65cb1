"""A lesson as one page of slides: each has a headline, with its code or picture in view.

A text cell whose metadata has `slide` opens an idea, with that as its headline, and so does a
heading. The prose becomes the speaker's notes. Only a browser knows how large things are, so
templates/slides.js gives each idea as many slides as it needs.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markupsafe import Markup

from coursework.kit import markup
from coursework.kit.lesson import Prediction, Task, parts_of, statements, title_of
from coursework.kit.notebooks import Cell, Notebook, has_tag, unfolded
from coursework.widgets.base import STILL_ADVICE

MAX_LISTING_LINES = 14  # a longer cell is cut between its statements
PLAYER, STILL = 'class="coursework-player', 'class="cw-still"'
KINDS = {"<pre": "code", "<img": "picture", "<tab": "table", "<ul>": "list", "<ol>": "list"}
SLIDE_ADVICE = "To use it, switch to the notebook."
QUIZ: Any = markup.TEMPLATES.get_template("quiz.html").module


class Block(NamedTuple):
    kind: str  # text, list, table, code, printed, picture or player
    html: Markup


@dataclass
class Idea:
    """What belongs on one slide, if it fits."""

    role: str  # title, lesson, question, answer or exercise
    section: Markup
    headline: Markup
    blocks: list[Block] = field(default_factory=list)
    notes: list[Markup] = field(default_factory=list)


def slides(notebook: Notebook) -> str:
    """Return the HTML page of slides for `notebook`, which has been run."""
    ideas = [Idea("title", Markup(), Markup.escape(title_of(notebook)))]
    for part in parts_of(notebook):
        if isinstance(part, Task):
            ideas.append(_exercise(part, ideas[-1].section))
        elif isinstance(part, Prediction):
            _add_prediction(ideas, part)
        elif part.cell_type == "markdown":
            _add_text(ideas, part)
        elif blocks := list(_code_blocks(part)):
            _open_for(ideas, part).blocks += blocks
    shown = [idea for idea in ideas if idea.blocks or idea.notes]
    return markup.TEMPLATES.get_template("slides.html").render(title=ideas[0].headline, ideas=shown)


def _open_for(ideas: list[Idea], cell: Cell) -> Idea:
    """Return the idea that shows `cell`: the last of `ideas`, or else a sequel to the last."""
    last, role = ideas[-1], "answer" if has_tag(cell, "answer") else "lesson"
    if last.blocks or last.role != role:
        taught = (idea.headline for idea in reversed(ideas) if idea.role != "exercise")
        ideas.append(Idea(role, last.section, next(taught)))
    return ideas[-1]


def _add_text(ideas: list[Idea], cell: Cell) -> None:
    """Add the prose of `cell` to the notes, and its tables, listings and lists to the slides."""
    role, headline = "answer" if has_tag(cell, "answer") else "lesson", cell.metadata.get("slide")
    for element in markup.prose(unfolded(cell)):
        heading = re.fullmatch(r"(?s)<h([1-6])>(.*)</h\d>", element)
        if heading and heading[1] == "1":
            headline = None  # the title slide has its own
        elif heading or headline:
            section = Markup(heading[2]) if heading else ideas[-1].section
            words = markup.elements(headline)[0][len("<p>") : -len("</p>")] if headline else section
            ideas.append(Idea(role, section, words))
            headline = None
        if not heading:
            ideas[-1].notes.append(element)
        if kind := KINDS.get(element[:4]):
            idea = ideas[-1] if ideas[-1].role == "title" else _open_for(ideas, cell)
            idea.blocks.append(Block(kind, element))


def _add_prediction(ideas: list[Idea], prediction: Prediction) -> None:
    """Add the question and then its answer. A lead-in with nothing to show joins the question."""
    asked, last = prediction.quiz, ideas[-1]
    blocks = [Block("code", markup.listing(prediction.code))] if prediction.code else []
    blocks += [Block("picture", Markup(asked.picture().img))] if asked.picture else []
    blocks.append(Block("text", QUIZ.question(asked)))
    lead_in = ideas.pop().notes if last.role == "lesson" and not last.blocks else []
    headline = last.section if last.role in ("exercise", "answer") else last.headline
    key = [Block("text", QUIZ.key(asked))]
    ideas.append(Idea("question", last.section, headline, blocks, lead_in))
    ideas.append(Idea("answer", last.section, headline, key, [QUIZ.mistakes(asked)]))


def _exercise(task: Task, section: Markup) -> Idea:
    heading, *body = markup.elements(task.heading.source)
    starter = [markup.listing(task.given_code)] if "\n" in task.given_code else []
    pictures = [each for cell in task.notes for each in markup.rich_outputs(cell)]
    blocks = [Block(KINDS.get(each[:4], "text"), each) for each in (*body, *pictures, *starter)]
    notes = markup.notes([cell for cell in task.notes if cell.cell_type == "markdown"])
    notes += [Markup("<p>Hint: {}</p>").format(QUIZ.text(hint)) for hint in task.exercise.hints]
    return Idea("exercise", section, Markup(re.sub(r"</?h\d>", "", heading)), blocks, notes)


def _code_blocks(cell: Cell) -> Iterator[Block]:
    """Yield the code of `cell` that is worth showing, and then its outputs."""
    rich = markup.rich_outputs(cell)
    for code in _listings(_taught(unfolded(cell), "".join(rich))):
        yield Block("code", markup.listing(code))
    for output in cell.outputs:
        plain = output.get("text") or output.get("data", {}).get("text/plain", "")
        if plain.strip() and len(output.get("data", {})) <= 1:
            yield Block("printed", Markup("<pre>\n{}</pre>").format(plain.rstrip()))
    for html in rich:
        kind = "player" if PLAYER in html else "picture"
        yield Block(kind, Markup(str(html).replace(STILL_ADVICE, SLIDE_ADVICE)))


def _taught(source: str, shown: str) -> list[str]:
    """Return the statements of `source`, except those that only import, or make what is `shown`."""
    found = [each for each in statements(source) if not _is_import(each[0])]
    if STILL in shown or PLAYER in shown:  # a player shows its own code
        return []
    if shown:
        return [text for statement, text in found if isinstance(statement, ast.FunctionDef)]
    return [text for _, text in found]


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and str(statement.module).startswith("coursework")


def _listings(texts: list[str]) -> list[str]:
    """Return the statements in `texts`, joined into listings that each fit a slide."""
    listings: list[str] = []
    for text in (re.sub(r"^\n+", "\n", text) for text in texts):
        if listings and (listings[-1] + text).count("\n") <= MAX_LISTING_LINES:
            listings[-1] += text
        else:
            listings.append(text)
    return listings
