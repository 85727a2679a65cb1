"""A lesson as one page of slides: each has a headline, with its code or picture in view.

A text cell whose metadata has `slide` opens an idea, with that as its headline, and so does a
heading. An idea with nothing of its own to show borrows from its section. The prose becomes the
speaker's notes. Only a browser can measure, so templates/slides.js cuts ideas into slides.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markupsafe import Markup

from coursework.kit import markup
from coursework.kit.lesson import Prediction, Task, definitions, parts_of, statements, title_of
from coursework.kit.notebooks import Cell, Notebook, has_tag, unfolded

PLAYER, ASKS, STILL = 'class="coursework-player', '"questions":[{', 'class="cw-still"'
KINDS = {"<pre": "code", "<table": "table", "(<p>)?<img": "picture", "<[ou]l": "list"}
QUIZ: Any = markup.TEMPLATES.get_template("quiz.html").module


class Block(NamedTuple):
    """A piece of a slide: its kind, such as "code" or "picture", and its HTML."""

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

    @property
    def exhibits(self) -> list[Block]:
        """Return the last few blocks of code or pictures, which another idea may show again."""
        shown = [b for b in self.blocks if b.kind not in ("text", "list") and STILL not in b.html]
        return [] if self.role == "exercise" else [b for b in shown[-3:] if ASKS not in b.html]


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
    ideas = [each for each in ideas if each.blocks or each.notes or each.headline != each.section]
    for at, idea in enumerate(ideas[1:], start=1):
        nearby = [*reversed(ideas[1:at]), *ideas[at + 1 : at + 2]]
        shown = (each.exhibits for each in nearby if each.section == idea.section)
        idea.blocks = idea.blocks or next(filter(None, shown), [])
    return markup.TEMPLATES.get_template("slides.html").render(title=ideas[0].headline, ideas=ideas)


def _open_for(ideas: list[Idea], cell: Cell) -> Idea:
    """Return the idea that shows `cell`: the last of `ideas`, or else a sequel to the last."""
    last, role = ideas[-1], "answer" if has_tag(cell, "answer") else "lesson"
    if last.blocks or last.role not in (role, "lesson"):
        headline = last.headline if last.role == role else last.section or ideas[0].headline
        ideas.append(Idea(role, last.section, headline))
    return ideas[-1]


def _add_text(ideas: list[Idea], cell: Cell) -> None:
    """Add the prose of `cell` to the notes, and its tables, listings and lists to the slides."""
    role, slide = "answer" if has_tag(cell, "answer") else "lesson", cell.metadata.get("slide")
    headline = slide and _words(markup.elements(f"# {slide}")[0])
    for element in markup.elements(unfolded(cell)):
        is_heading = re.match(r"<h\d>", element)
        if len(ideas) == 1 and element.startswith("<h1>"):  # the lesson's title
            ideas[0].blocks += [Block("text", headline)] if headline else []
        elif is_heading or headline:
            section = _words(element) if is_heading else ideas[-1].section
            ideas.append(Idea(role, section, headline or section))
        headline = None
        ideas[-1].notes += [] if is_heading else [element]
        if (block := _block(element)).kind != "text":
            (ideas[0] if len(ideas) == 1 else _open_for(ideas, cell)).blocks.append(block)


def _words(heading: Markup) -> Markup:
    """Return the HTML `heading` without its <h1>, <h2> or similar tags."""
    return Markup(re.sub(r"</?h\d>", "", heading))


def _block(element: Markup) -> Block:
    """Return the HTML `element` as a block. A paragraph that opens with an image is a picture."""
    kinds = (kind for start, kind in KINDS.items() if re.match(start, element))
    return Block(next(kinds, "text"), element)


def _add_prediction(ideas: list[Idea], prediction: Prediction) -> None:
    """Add to `ideas` a slide with the question of `prediction`, and then one with its answer.

    A headline that states something could give the answer away, so only one that asks is kept.
    """
    asked, last = prediction.quiz, ideas[-1]
    shown = [Block("code", markup.listing(prediction.code))] if prediction.code else []
    shown += [Block("picture", Markup(asked.picture().img))] if asked.picture else []
    asks = last.role == "lesson" and last.headline.endswith("?")
    headline = last.headline if asks else last.section or ideas[0].headline
    lead_in = ideas.pop().notes if headline == last.headline and not last.blocks else []
    question, key = Block("text", QUIZ.question(asked)), Block("text", QUIZ.key(asked))
    ideas.append(Idea("question", last.section, headline, [*shown, question], lead_in))
    ideas.append(Idea("answer", last.section, headline, [*shown, key], [QUIZ.mistakes(asked)]))


def _exercise(task: Task, section: Markup) -> Idea:
    """Return the slide that sets `task` within `section`, with its hints as speaker's notes."""
    heading, *body = markup.elements(task.heading.source)
    starter = [markup.listing(task.given_code)] if "\n" in task.given_code else []
    blocks = [_block(each) for each in (*body, *markup.rich_outputs(*task.notes), *starter)]
    notes = markup.elements("\n\n".join(c.source for c in task.notes if c.cell_type == "markdown"))
    notes += [Markup("<p>Hint: {}</p>").format(QUIZ.text(hint)) for hint in task.exercise.hints]
    return Idea("exercise", section, _words(heading), blocks, notes)


def _code_blocks(cell: Cell) -> Iterator[Block]:
    """Yield the code of `cell` that is worth showing, and then its outputs."""
    rich = list(markup.rich_outputs(cell))
    # A slide can end wherever two blank lines part the code.
    pieces = "".join(_taught(unfolded(cell), "".join(rich))).split("\n\n\n")
    yield from (Block("code", markup.listing(code)) for code in pieces if code.strip())
    for output in cell.outputs:
        value = "" if rich else output.get("data", {}).get("text/plain", "")
        error = "{ename}: {evalue}".format_map(output) if "ename" in output else ""
        if text := output.get("text", value or error).rstrip():
            yield Block("printed", Markup("<pre>\n{}</pre>").format(text))
    yield from (Block("player" if PLAYER in html else "picture", html) for html in rich)


def _taught(source: str, shown: str) -> list[str]:
    """Return the statements of `source`, except those that only import, or draw what is `shown`."""
    if STILL in shown or PLAYER in shown:  # a player shows its own code
        return []
    if shown:
        return [f"{text}\n\n\n" for text in definitions(source).values() if "pictures." not in text]
    return [text for text in statements(source) if not re.search(r"(?m)^(import|from) ", text)]
