"""The instructor's own text in a release: its introduction, and the written questions."""

import re
from collections.abc import Sequence

from coursework.classroom.marks import Work
from coursework.classroom.student.notebook import Json

GENERATED_ID = re.compile(r"cell-[0-9a-f]+")  # what nbgrader calls a cell that was given no name
HEADING = re.compile(r"#+ +(?:\d+[.):] +)?(.+?)[ #]*$", re.MULTILINE)  # its title, with no number


def written_questions(release: Json) -> dict[str, Work]:
    """Return the written questions of `release`, which has none of the source's solutions."""
    found: dict[str, Work] = {}
    for at, cell in enumerate(release["cells"]):
        settings = cell["metadata"].get("nbgrader", {})
        if settings.get("task") or (settings.get("grade") and settings.get("solution")):
            title = settings["grade_id"]
            task = _text(cell) if settings.get("task") else _text_above(release["cells"][:at])
            if GENERATED_ID.fullmatch(title):
                title = f"Written question {len(found) + 1}"
                heading = HEADING.match(task)
                if heading and heading[1] not in (each.title for each in found.values()):
                    title, task = heading[1], task[heading.end() :].strip()
            answer = None if settings.get("task") else ""  # nbgrader's tasks have no cell for one
            found[settings["grade_id"]] = Work(title, task, answer, cell["cell_type"] == "code")
    return found


def introduction(release: Json) -> str:
    """Return the Markdown that `release` has before its first question, less its title."""
    cells = release["cells"]
    end = next(
        at
        for at, cell in enumerate(cells)
        if cell["id"] == "opening" or cell["metadata"].get("nbgrader", {}).get("points")
    )
    text = "\n\n".join(_text(cell) for cell in cells[:end] if cell["cell_type"] == "markdown")
    is_answer = cells[end]["metadata"].get("nbgrader", {}).get("solution")
    question = _text_above(cells[:end]) if is_answer else ""
    return re.sub(r"\A# .*", "", text.removesuffix(question)).strip()


def _text_above(cells: Sequence[Json]) -> str:
    """Return the Markdown at the end of `cells`, back to a heading or to another question."""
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
    """Return the Markdown of `cell`, with its figures inside it."""
    text = "".join(cell["source"]).strip()
    for name, figure in cell.get("attachments", {}).items():
        for kind, data in figure.items():
            text = text.replace(f"attachment:{name}", f"data:{kind};base64,{''.join(data)}")
    return text
