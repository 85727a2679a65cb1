"""What can be read in a student's notebook without running it.

A prediction or a quiz is marked by what is typed for it. Apart from that, nothing here earns a
mark: saved outputs, and where an answer seems to be, only raise doubts and choose what is shown.
"""

import ast
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from textwrap import indent
from typing import Any

from coursework.classroom.student.questions import PosedQuestion
from coursework.support import InputError

Json = dict[str, Any]

MAX_BYTES = 25_000_000
MAX_CELLS = 2_000
MAX_CHARACTERS = 1_000_000
MAX_TYPED = 2_000  # characters of a prediction
ALL_WRITTEN = "written"  # the edition of a release with no checks

SETUP_CALL = re.compile(r'^check, hint, task = begin\(\s*"([\w-]+)",\s*"([\w-]*)"', re.MULTILINE)
READY = "Ready to hand in"  # what a check says where only the marker can judge
SAVED_CHECK = re.compile(rf"^(✓ Passed|{READY}) · ([\w-]+)", re.MULTILINE)
ID_NAME = "STUDENT_ID"
MAX_ID = 100
ID_LINE = re.compile(rf"^[ \t]*{ID_NAME}\b[^=\n]{{0,80}}=(.{{0,{2 * MAX_ID}}})$", re.MULTILINE)
BINDING = re.compile(
    r"^(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*(?::[^=\n]{1,80})?=(?!=)|^(?:from \S+ )?import (.+)",
    re.MULTILINE,
)
SETS_ANY_NAME = re.compile(r"^(?:from \S+ import \*|%run )", re.MULTILINE)


class UnreadableError(InputError):
    """A submission that cannot be marked at all. The message is the reason."""


@dataclass(frozen=True)
class Cell:
    """A cell of a student's notebook: its position, its kind, its text and its ids."""

    number: int  # from 1, counting cells of every kind
    is_code: bool
    source: str
    grade_id: str  # nbgrader's name for the cell, if it has one
    id: str = ""  # Jupyter's

    @cached_property
    def names(self) -> set[str]:
        """Return the names that the cell seems to set, even if Python cannot read it.

        >>> sorted(Cell(1, True, "import math\\nsize = 2\\ndef f(:", "").names)
        ['f', 'math', 'size']
        """
        return _words(" ".join(map("".join, BINDING.findall(self.source))))


@dataclass(frozen=True)
class Notebook:
    """What is read from a student's notebook: its cells, its release, and its saved verdicts."""

    cells: tuple[Cell, ...] = ()
    assignment: str = ""  # what the release called itself, unless that was lost
    edition: str = ""
    passed: frozenset[str] = frozenset()  # the questions for which a saved output says so
    ready: frozenset[str] = frozenset()  # those for which one says READY
    python: tuple[int, ...] = ()  # the version that last ran it


def answer_id(question: str) -> str:
    """Return nbgrader's name for the cell with the answer to `question`."""
    return f"{question}-answer"


def read_notebook(data: bytes) -> Notebook:
    """Read the bytes of a notebook file, or raise `UnreadableError` with the reason.

    >>> read_notebook(b"%PDF-1.7")
    Traceback (most recent call last):
    coursework.classroom.student.notebook.UnreadableError: not a notebook: ...
    """
    document = _document(data)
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
    """Yield the plain text of each output that is saved in `document`."""
    for cell in document["cells"]:
        match cell:
            case {"outputs": list(outputs)}:
                yield from (
                    _text(each, "data", "text/plain") or _text(each, "text") for each in outputs
                )


def _document(data: bytes) -> Json:
    """Return the JSON in `data`, if it has a list of cells and is within the limits."""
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
    if len(document["cells"]) > MAX_CELLS:
        raise UnreadableError(f"too large: the notebook has over {MAX_CELLS:,} cells")
    return document


def _cell(number: int, cell: object) -> Cell:
    """Return the cell with this `number`, from its untrusted JSON."""
    source = re.sub(r"\r\n?", "\n", _text(cell, "source"))
    grade_id = _text(cell, "metadata", "nbgrader", "grade_id")
    return Cell(number, _text(cell, "cell_type") == "code", source, grade_id, _text(cell, "id"))


def _text(value: object, *keys: str) -> str:
    """Return the text at `value[key][key]...`, joined if it is a list of lines, or else ""."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode("utf-8", "replace").decode()  # JSON can hold half a surrogate pair


@dataclass(frozen=True)
class Answer:
    """The cells that make up the answer to a question."""

    program: str = ""  # the text of those cells
    cells: tuple[int, ...] = ()
    defining: tuple[int, ...] = ()  # those that should set the answer, and not just its helpers
    misnamed: str = ""  # the function in its own cell, if no cell has one with the right name


def answer_in(notebook: Notebook, question: PosedQuestion) -> Answer:
    """Find the cells of `notebook` that answer `question`, with the helpers that those use."""
    code = [cell for cell in notebook.cells if cell.is_code and not SETUP_CALL.search(cell.source)]
    own = [cell for cell in notebook.cells if cell.grade_id == answer_id(question.name)]
    checked = {cell: found for cell in code if (found := _checked(question).findall(cell.source))}
    names = _words(" ".join([question.answer_name, *map(" ".join, checked.values())]))
    named = [cell for cell in code if names & cell.names]
    # Another question's cell may set a variable of the same name.
    defining = {*own, *([cell for cell in named if cell in own or not cell.grade_id] or named)}
    # Of the cells that define a helper, the one that counts is the last before the answer is used.
    used_at = max((cell.number for cell in (*checked, *defining)), default=0)
    ranked = sorted(code, key=lambda cell: (cell.number <= used_at, cell.number))
    defined_in = {name: cell for cell in ranked for name in cell.names}
    chosen = {*defining, *(cell for cell in code if SETS_ANY_NAME.search(cell.source))}
    for _ in range(3):  # helpers of helpers are far enough
        used = _words(
            " ".join(cell.source for cell in chosen if cell in defining or not cell.grade_id)
        )
        chosen.update(defined_in[name] for name in used & defined_in.keys())
    cells = sorted((cell for cell in chosen if cell.source.strip()), key=lambda cell: cell.number)
    program = "\n\n".join(cell.source.strip("\n") for cell in cells)
    functions = re.findall(r"^def (\w+)", "\n".join(cell.source for cell in own), re.MULTILINE)
    return Answer(
        program and program + "\n",
        tuple(cell.number for cell in cells),
        tuple(sorted(cell.number for cell in defining)),
        functions[-1] if functions and not named else "",
    )


def _checked(question: PosedQuestion) -> re.Pattern[str]:
    """Return a pattern for a call that checks `question`. Its group is what the call is given."""
    return re.compile(rf"""\bcheck\(\s*["']{re.escape(question.name)}["']\s*,\s*([^#\n]*)\)?""")


def typed_answer(notebook: Notebook, question: PosedQuestion) -> tuple[object, bool]:
    """Return the last answer that is typed for `question`, and whether it is a Python literal.

    Any other answer, such as `b` or `f(3)`, is returned as text, and no answer at all as `...`.
    """
    code = "\n".join(cell.source for cell in notebook.cells if cell.is_code)
    name = question.answer_name
    # A plain assignment is read from after its `=`, and any other change to the name as a whole.
    setting = rf"^{name} *(?::[^=\n]{{1,80}})?=(?!=)|^(?=(?:for |\w+, *)?{name}\b *(?:[^\s=#]))"
    texts = [text.strip().removesuffix(")") for text in _checked(question).findall(code)]
    starts = [found.end() for found in re.finditer(setting, code, re.MULTILINE)]
    texts += [code[start : start + MAX_TYPED] for start in starts[-MAX_CELLS:]]
    answers = (_literal(text[:MAX_TYPED]) for text in reversed(texts) if text != name)
    return next((answer for answer in answers if answer[0] is not ...), (..., True))


def _literal(text: str) -> tuple[object, bool]:
    """Return the literal that `text` begins with and True, or else its first line and False."""
    lines = text.strip(" ").splitlines(keepends=True) or [""]
    for start in accumulate(lines):
        with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(start), True
    return lines[0].partition("#")[0].strip() or ..., False


def written_answer(notebook: Notebook, release: Notebook, grade_id: str) -> list[Cell]:
    """Return the cell `grade_id` of `release` as `notebook` has it, with new cells beside it."""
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
        if number == blank.number or (not number and blank.number - last_released in (0, 1)):
            found.append(cell)
    written = [cell for cell in found if cell.source.strip() not in ("", blank.source.strip())]
    return [_as_kind(cell, blank.is_code) for cell in written] or found


def _as_kind(cell: Cell, is_code: bool) -> Cell:
    """Return `cell` in a form that reads well as code if `is_code`, and otherwise as Markdown."""
    source = indent(cell.source, "# ") if is_code else f"````\n{cell.source}\n````"
    return cell if cell.is_code == is_code else replace(cell, source=source, is_code=is_code)


def _keys(cell: Cell) -> list[tuple[int, str]]:
    """Return the ids and the text of `cell`, by which to find it again. Editors may drop ids."""
    return [key for key in enumerate([cell.grade_id, cell.id, cell.source.strip()]) if key[1]]


def _words(text: str) -> set[str]:
    """Return the set of the words and names in `text`."""
    return set(re.findall(r"\w+", text))


def typed_id(notebook: Notebook) -> str:
    """Return the last id in `notebook` that is not blank, as `plain_id` spells it."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.is_code)
    typed = (_literal(text.partition(";")[0]) for text in reversed(ID_LINE.findall(code)))
    ids = (plain_id(value) for value, is_literal in typed if is_literal and value)
    return next(filter(None, ids), "")


def plain_id(typed: object) -> str:
    """Return the id `typed` without case, spaces, or the leading zeros that spreadsheets drop.

    >>> plain_id(" S1234 567\\u200b"), plain_id(42), plain_id("0042")
    ('s1234567', '42', '42')
    """
    text = unicodedata.normalize("NFKC", str(typed)[:MAX_ID]).casefold()
    text = "".join(letter for letter in text if letter.isprintable() and not letter.isspace())
    return str(int(text)) if text.isdecimal() else text
