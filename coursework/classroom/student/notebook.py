"""What can be read in a student's notebook without running it.

Neither its outputs, nor where an answer seems to be, ever earn a mark. They only raise doubts, and
choose the cells that a person is shown.
"""

import ast
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coursework.classroom.student.questions import PosedQuestion
from coursework.support import InputError

Json = dict[str, Any]

MAX_BYTES = 25_000_000
MAX_CELLS = 2_000
MAX_CHARACTERS = 1_000_000
ALL_WRITTEN = "written"  # the edition of a release with no checks

SETUP_CALL = re.compile(r'^check, hint, task = begin\(\s*"([\w-]+)",\s*"([\w-]*)"', re.MULTILINE)
READY = "Ready to hand in"  # what a check says where only the marker can judge
SAVED_CHECK = re.compile(rf"^(✓ Passed|{READY}) · ([\w-]+)", re.MULTILINE)
ID_NAME = "STUDENT_ID"
MAX_ID = 100
ID_LINE = re.compile(rf"^[ \t]*({ID_NAME}\b.{{0,{2 * MAX_ID}}}$)", re.MULTILINE)
BINDING = re.compile(
    r"^(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*(?::[^=\n]{1,80})?=(?!=)|^(?:from \S+ )?import (.+)",
    re.MULTILINE,
)
SETS_ANY_NAME = re.compile(r"^(?:from \S+ import \*|%run )", re.MULTILINE)


class UnreadableError(InputError):
    """A submission that cannot be marked at all. The message is the reason."""


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, counting cells of every kind
    is_code: bool
    source: str
    grade_id: str  # nbgrader's name for the cell, if it has one
    id: str = ""  # Jupyter's

    @cached_property
    def names(self) -> set[str]:
        """Those that it seems to set, even if Python cannot read it.

        >>> sorted(Cell(1, True, "import math\\nsize = 2\\ndef f(:", "").names)
        ['f', 'math', 'size']
        """
        return _words(" ".join(map("".join, BINDING.findall(self.source))))


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...] = ()
    assignment: str = ""  # what the release called itself, unless that was lost
    edition: str = ""
    passed: frozenset[str] = frozenset()  # the questions for which a saved output says so
    ready: frozenset[str] = frozenset()  # those for which one says READY
    python: tuple[int, ...] = ()  # the version that last ran it

    @property
    def is_all_written(self) -> bool:
        """Whether it is a release in which a person marks every question."""
        return self.edition == ALL_WRITTEN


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
    calls = (call.groups() for cell in cells if (call := SETUP_CALL.search(cell.source)))
    label = [_text(document, "metadata", "coursework", key) for key in ("assignment", "edition")]
    assignment, edition = next(calls, label)
    saved = [found for text in _outputs(document) for found in SAVED_CHECK.findall(text)]
    passed = frozenset(name for heading, name in saved if heading != READY)
    ready = frozenset(name for heading, name in saved if heading == READY)
    version = re.findall(r"\d{1,3}", _text(document, "metadata", "language_info", "version"))
    return Notebook(cells, assignment, edition, passed, ready, tuple(map(int, version[:2])))


def _outputs(document: Json) -> Iterator[str]:
    for cell in document["cells"]:
        match cell:
            case {"outputs": list(outputs)}:
                yield from (
                    _text(each, "data", "text/plain") or _text(each, "text") for each in outputs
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
    return Cell(number, _text(cell, "cell_type") == "code", source, grade_id, _text(cell, "id"))


def _text(value: object, *keys: str) -> str:
    """The text under the keys, which a notebook may split into lines, or "" if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode("utf-8", "replace").decode()  # JSON can hold half a surrogate pair


@dataclass(frozen=True)
class Answer:
    program: str = ""  # the text of those cells
    cells: tuple[int, ...] = ()
    defining: tuple[int, ...] = ()  # those that should set the answer, and not just its helpers


def answer_in(notebook: Notebook, question: PosedQuestion) -> Answer:
    """The answer's own cell, and those that set a name which it, or its check, mentions."""
    code = [cell for cell in notebook.cells if cell.is_code and not SETUP_CALL.search(cell.source)]
    checked = re.compile(rf"""\bcheck\(\s*["']{re.escape(question.name)}["'](.*)""")
    names = {question.answer_name}
    names.update(*(_words(rest) for cell in code for rest in checked.findall(cell.source)))
    chosen = {cell for cell in notebook.cells if cell.grade_id == answer_id(question.name)}
    chosen.update(cell for cell in code if names & cell.names or SETS_ANY_NAME.search(cell.source))
    defining = tuple(sorted(cell.number for cell in chosen))
    for _ in range(3):  # helpers of helpers are far enough
        chosen.update(cell for cell in code if names & cell.names)
        names.update(*(_words(cell.source) for cell in chosen))
    cells = sorted((cell for cell in chosen if cell.source.strip()), key=lambda cell: cell.number)
    program = "\n\n".join(cell.source.strip("\n") for cell in cells)
    return Answer(program and program + "\n", tuple(cell.number for cell in cells), defining)


def written_answer(notebook: Notebook, release: Notebook, grade_id: str) -> list[Cell]:
    """A written question's own cell, and those of its kind that the student put beside it."""
    keys = [(key, cell.number) for cell in release.cells for key in _keys(cell)]
    times = Counter(key for key, _ in keys)
    numbers = {key: number for key, number in keys if times[key] == 1}
    blank = next((cell for cell in release.cells if cell.grade_id == grade_id), None)
    if blank is None:
        return []
    found, last_released = [], 0
    for cell in notebook.cells:
        number = next((numbers[key] for key in _keys(cell) if key in numbers), 0)
        last_released = number or last_released
        is_beside = last_released in (blank.number - 1, blank.number)
        if number == blank.number or (not number and is_beside and cell.is_code == blank.is_code):
            found.append(cell)
    return [
        cell for cell in found if cell.source.strip() not in ("", blank.source.strip())
    ] or found


def _keys(cell: Cell) -> list[tuple[int, str]]:
    """What a released cell is known by, the surest first. Some editors drop all but its text."""
    return [key for key in enumerate([cell.grade_id, cell.id, cell.source.strip()]) if key[1]]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def typed_id(notebook: Notebook) -> str:
    """The last id that is not blank, as `plain_id` spells it."""
    typed = [plain_id(value) for cell in notebook.cells if cell.is_code for value in _ids(cell)]
    return next(filter(None, reversed(typed)), "")


def _ids(cell: Cell) -> Iterator[object]:
    for line in ID_LINE.findall(cell.source):
        with suppress(SyntaxError, ValueError):
            match ast.parse(line).body[0]:
                case (
                    ast.Assign(value=ast.Constant() as typed)
                    | ast.AnnAssign(value=ast.Constant() as typed)
                ):
                    yield typed.value or ""


def id_typed_in(read: Callable[[], bytes]) -> str:
    """The id in the file that `read` gives, or "" if it has none or is no notebook."""
    try:
        return typed_id(read_notebook(read()))
    except UnreadableError:
        return ""


def plain_id(typed: object) -> str:
    """An id without its case, its spaces, or the leading zeros that a spreadsheet would drop.

    >>> plain_id(" S1234 567\\u200b"), plain_id(42), plain_id("0042")
    ('s1234567', '42', '42')
    """
    text = unicodedata.normalize("NFKC", str(typed)[:MAX_ID]).casefold()
    text = "".join(letter for letter in text if letter.isprintable() and not letter.isspace())
    return str(int(text)) if text.isdecimal() else text
