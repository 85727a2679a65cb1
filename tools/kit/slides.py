"""A lesson as one page of slides.

Here the lesson is cut into beats: the blocks that belong together. Only a browser knows how large
they are, so templates/slides.js shares each beat out among as many slides as it needs.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup
from nbformat import NotebookNode as Cell

from coursework.widgets.base import STILL_ADVICE
from tools.kit import markup
from tools.kit.lesson import (
    Part,
    Prediction,
    Task,
    is_answer,
    parts_of,
    read,
    statements,
    title_of,
    unfolded,
)

MAX_LISTING_LINES = 16  # a longer cell is cut between its statements
PLAYER, STILL = 'class="coursework-player', 'class="cw-still"'
SET_UP = re.compile(r"from coursework import [(\s\w,]*\bquiz\b")
NEXT_LESSON = re.compile(r"\A[^#\n]*\.ipynb\)[^\n]*\Z")
OPTIONAL = "Optional: "
SLIDE_ADVICE = "To use it, switch to the notebook."
QUIZ = markup.TEMPLATES.get_template("quiz.html").module


class Block(NamedTuple):
    kind: str  # text, code, printed, picture, player or key
    html: Markup


@dataclass
class Beat:
    heading: Markup
    role: str  # title, lesson, question, answer or exercise
    blocks: list[Block] = field(default_factory=list)


def write_slides(lesson: Path, folder: Path) -> Path:
    notebook = read(lesson)
    beats = _beats(list(parts_of(notebook)))
    return markup.write_page("slides.html", lesson, folder, title=title_of(notebook), beats=beats)


def _beats(parts: list[Part]) -> list[Beat]:
    beats, key = [Beat(Markup(), "title")], None
    heading = Markup()
    for at, part in enumerate(parts):
        # Text between a quiz and its worked answer is still part of the question.
        if key and (is_answer(part) or not _leads_to_answer(parts[at:])):
            beats.append(key)
            key = None
        if isinstance(part, Task):
            beats.append(_exercise(part))
        elif isinstance(part, Prediction):
            beats.append(Beat(heading, "question", _question(part)))
            key = Beat(heading, "answer", [Block("key", QUIZ.key(part.quiz))])
        elif _is_text(part):
            if isinstance(parts[at - 1], Task) and NEXT_LESSON.search(part.source):
                continue
            heading = _add_text(beats, heading, part, _introduces(parts[at : at + 2]))
        elif blocks := list(_code(part)):
            role = _role(part)
            if role != beats[-1].role or any(block.kind != "text" for block in beats[-1].blocks):
                beats.append(Beat(heading, role))
            beats[-1].blocks += blocks
    return [beat for beat in [*beats, key] if beat and beat.blocks]


def _role(cell: Cell) -> str:
    return "answer" if is_answer(cell) else "lesson"


def _is_text(part: Part) -> bool:
    return isinstance(part, Cell) and part.cell_type == "markdown"


def _leads_to_answer(parts: list[Part]) -> bool:
    for part in parts:
        if is_answer(part) or not isinstance(part, Cell) or part.source.startswith("##"):
            return is_answer(part)
    return False


def _introduces(pair: list[Part]) -> bool:
    """Whether a cell is the text that leads into a code cell or a quiz."""
    first, last = pair[0], pair[-1]
    is_code = isinstance(last, Prediction) or (isinstance(last, Cell) and not _is_text(last))
    return _is_text(first) and is_code and is_answer(first) == is_answer(last)


def _add_text(beats: list[Beat], heading: Markup, cell: Cell, introduces: bool) -> Markup:
    """Add text to the last beat, or start one. Returns the heading that now holds."""
    role = _role(cell) if heading else "title"
    blocks = _text(markup.prose(unfolded(cell)))
    # Between two pieces of code, the first paragraph looks back and the others look ahead.
    follows_code = any(block.kind != "text" for block in beats[-1].blocks[-1:])
    looks_back = follows_code and len(blocks) > 1 and blocks[1].html.startswith("<p>")
    for at, block in enumerate(blocks):
        if found := re.fullmatch(r"(?s)<h(\d)>(.*)</h\d>", block.html):
            is_in_optional = found[1] == "3" and heading.startswith(OPTIONAL)
            heading, introduces = Markup(OPTIONAL * is_in_optional + found[2]), False
            beats.append(Beat(heading, role))
            continue
        if role != beats[-1].role or (introduces and at == looks_back):
            beats.append(Beat(heading, role))
        beats[-1].blocks.append(block)
    return heading


def _text(elements: list[Markup]) -> list[Block]:
    kinds = {"<pre": "code", "<img": "picture"}
    return [Block(kinds.get(each[:4], "text"), each) for each in elements]


def _question(prediction: Prediction) -> list[Block]:
    asked = prediction.quiz
    blocks = [Block("code", markup.listing(prediction.code))] if prediction.code else []
    blocks += [Block("picture", Markup(asked.picture().img))] if asked.picture else []
    return [*blocks, Block("text", QUIZ.question(asked))]


def _exercise(task: Task) -> Beat:
    heading, *body = markup.elements(task.heading.source)
    starter = [markup.listing(task.starter.source)] if "\n" in task.starter.source else []
    blocks = _text([*body, *markup.notes(task.notes), *starter])
    return Beat(Markup(heading[len("<h3>") : -len("</h3>")]), "exercise", blocks)


def _code(cell: Cell) -> Iterator[Block]:
    if re.fullmatch(r"progress\(.*\)", cell.source):  # one student's, not a class's
        return
    rich = markup.rich_outputs(cell)
    shown = "".join(rich)
    is_repeated = is_answer(cell) and PLAYER in shown  # by the question, and in the player
    for code in [] if is_repeated else _listings(_taught(unfolded(cell), shown)):
        yield Block("code", markup.listing(code))
    for output in cell.outputs:
        data = output.get("data", {"text/plain": output.get("text", "")})
        if html := data.get("text/html"):
            html = Markup(html.replace(STILL_ADVICE, SLIDE_ADVICE))
            yield Block("player" if PLAYER in html else "picture", html)
        elif text := data["text/plain"].rstrip():
            yield Block("printed", Markup("<pre>\n{}</pre>").format(text))


def _taught(source: str, shown: str) -> list[str]:
    """A cell's statements, without those that only set up, draw or start a player."""
    found = list(statements(source))
    if STILL in shown or SET_UP.search(source):
        return []
    if PLAYER in shown or "growth_plot" in source:
        functions = {each.name for each, _ in found if isinstance(each, ast.FunctionDef)}
        return [text for statement, text in found if _is_recursive(statement, functions)]
    if shown:
        found = [each for each in found if "pictures." not in each[1]]
        if all(_is_data(statement) for statement, _ in found):
            return []
    return [text for _, text in found]


def _is_recursive(statement: ast.stmt, functions: set[str]) -> bool:
    """Whether it defines a function that calls itself, or another of its cell's."""
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    return isinstance(statement, ast.FunctionDef) and bool(names & functions)


def _is_data(statement: ast.stmt) -> bool:
    """Whether it only names a literal, which the picture then shows."""
    return isinstance(statement, ast.Assign) and not any(
        isinstance(node, ast.Name | ast.Call) for node in ast.walk(statement.value)
    )


def _listings(texts: list[str]) -> list[str]:
    listings: list[str] = []
    for text in texts:
        text = re.sub(r"^\n+", "\n", text)
        if listings and (listings[-1] + text).count("\n") <= MAX_LISTING_LINES:
            listings[-1] += text
        else:
            listings.append(text)
    return listings
