"""Reading a notebook that a student has handed in. Outputs are never read."""

import json
import re
from dataclasses import dataclass
from typing import Any

from coursework.support import InputError

Json = dict[str, Any]

MAX_BYTES = 25_000_000
MAX_CELLS = 2_000
MAX_CHARACTERS = 1_000_000

SETUP_CALL = re.compile(r'^check, hint, task = begin\(\s*"([\w-]+)",\s*"([\w-]*)"', re.MULTILINE)


class UnreadableError(InputError):
    """A submission that cannot be marked at all. The message is the reason."""


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, counting cells of every kind
    is_code: bool
    source: str
    grade_id: str  # nbgrader's name for the cell, if it has one


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    assignment: str  # what the release called itself, or "" if that was lost
    edition: str


def answer_id(question: str) -> str:
    """nbgrader's name for the cell with a question's answer, which its comment belongs to."""
    return f"{question}-answer"


def read_notebook(data: bytes) -> Notebook:
    """The cells of a notebook file.

    >>> read_notebook(b"%PDF-1.7")
    Traceback (most recent call last):
    coursework.classroom.student.notebook.UnreadableError: not a notebook: ...
    """
    document = _document(data)
    if len(document["cells"]) > MAX_CELLS:
        raise UnreadableError(f"too large: the notebook has over {MAX_CELLS:,} cells")
    cells = tuple(_cell(number, cell) for number, cell in enumerate(document["cells"], start=1))
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CHARACTERS:
        raise UnreadableError(f"too large: the code has over {MAX_CHARACTERS:,} characters")
    # Some editors drop the metadata, and some students the set-up cell, so both carry the label.
    for cell in cells:
        if call := SETUP_CALL.search(cell.source):
            return Notebook(cells, call[1], call[2])
    label = ("metadata", "coursework")
    return Notebook(
        cells, _text(document, *label, "assignment"), _text(document, *label, "edition")
    )


def _document(data: bytes) -> Json:
    if len(data) > MAX_BYTES:
        raise UnreadableError(f"too large: the file is over {MAX_BYTES // 10**6} MB")
    if not data.strip():
        raise UnreadableError("not a notebook: the file is empty")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        raise UnreadableError("not a notebook: the file is damaged, or of another kind") from None
    if not isinstance(document, dict) or not isinstance(document.get("cells"), list):
        raise UnreadableError("not a notebook: the file has no cells")
    return document


def _cell(number: int, cell: object) -> Cell:
    source = re.sub(r"\r\n?", "\n", _text(cell, "source"))
    grade_id = _text(cell, "metadata", "nbgrader", "grade_id")
    return Cell(number, _text(cell, "cell_type") == "code", source, grade_id)


def _text(value: object, *keys: str) -> str:
    """The text under the keys, which a notebook may split into lines, or "" if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode("utf-8", "replace").decode()  # JSON can hold half a surrogate pair
