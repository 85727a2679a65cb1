"""The questions that a person marks: what each is called, and what it asks."""

import re
from collections.abc import Sequence

from coursework.classroom.marks import Work
from coursework.classroom.student.notebook import Json

GENERATED_ID = re.compile(r"cell-[0-9a-f]+")  # what nbgrader calls a cell that was given no name
HEADING = re.compile(r"#+ +(.+?)[ #]*$", re.MULTILINE)


def written_questions(release: Json) -> dict[str, Work]:
    """They are read from the release, since the source has the solutions and mark schemes."""
    found: dict[str, Work] = {}
    cells = release["cells"]
    for at, cell in enumerate(cells):
        settings = cell["metadata"].get("nbgrader", {})
        is_task = bool(settings.get("task"))
        if is_task or (settings.get("grade") and settings.get("solution")):
            name = settings["grade_id"]
            task = _text(cell) if is_task else _text_above(cells[:at])
            title = name
            if GENERATED_ID.fullmatch(name):
                title = f"Written question {len(found) + 1}"
                if heading := HEADING.match(task):
                    title, task = heading[1], task[heading.end() :].strip()
            answer = None if is_task else ""  # nbgrader's tasks have no cell for one
            found[name] = Work(title, task, answer, cell["cell_type"] == "code")
    return found


def _text_above(cells: Sequence[Json]) -> str:
    """The Markdown at the end of these cells, back to a heading or to another question."""
    texts: list[str] = []
    for cell in reversed(cells):
        settings = cell["metadata"].get("nbgrader", {})
        if cell["cell_type"] != "markdown" or settings.get("solution") or settings.get("task"):
            break
        texts.insert(0, _text(cell))
        if HEADING.match(texts[0]):
            break
    return "\n\n".join(texts)


def _text(cell: Json) -> str:
    """A cell's Markdown, with its figures inside it."""
    text = "".join(cell["source"]).strip()
    for name, figure in cell.get("attachments", {}).items():
        for kind, data in figure.items():
            text = text.replace(f"attachment:{name}", f"data:{kind};base64,{''.join(data)}")
    return text
