"""Running a notebook in the sandbox until it gets to its end.

`kernel.run_notebook` announces each step before it takes it. When a run dies, its last step is
left out, and the notebook is run again.
"""

import base64
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from coursework.classroom.sandbox.isolation import SandboxError
from coursework.classroom.sandbox.jobs import Ending, Job, Sandbox
from coursework.classroom.student import kernel
from coursework.classroom.student.notebook import SETS_ANY_NAME, SETUP_CALL, Cell, Notebook
from coursework.classroom.student.verdicts import MAX_TEXT, Scheme
from coursework.exercises.values import Json

MAX_STATEMENT_SECONDS = 10  # of processor time
MAX_NOTEBOOK_SECONDS = 900  # by the clock, for all of its runs
MAX_RESTARTS = 100
TIMEOUT_FACTOR = 4  # seconds by the clock for each one of processor time

TABLES = re.compile(r'"[\w+/=]{200,}"')  # in the set-up cell: no use in marking, and slow to read
STOPS = {
    Ending.OUT_OF_TIME: ("stopped", "ran too long"),
    Ending.CRASHED: ("stopped", "ended Python, or filled its memory or its folder"),
    Ending.INTERRUPTED: ("lacking", "was killed or stood still"),
}


@dataclass(frozen=True)
class CellError:
    """An error that a cell met while the notebook ran."""

    cell: Cell
    kind: str  # "syntax", "raised", "stopped", or "lacking": maybe only for want of something here
    text: str

    def explains(self, names: set[str]) -> bool:
        """Return whether this error may be why one of `names` was never defined."""
        lacks_module = self.kind == "lacking" and SETS_ANY_NAME.search(self.cell.source)
        return bool(lacks_module or names & self.cell.names)


@dataclass
class Findings:
    """What a run showed: each question's observation at each moment, and the cells' errors."""

    seen: dict[str, dict[int, Json | Ending]] = field(default_factory=lambda: defaultdict(dict))
    errors: list[CellError] = field(default_factory=list)


class NotebookRunner:
    """Runs one notebook as often as it is asked to, and remembers the statements to leave out."""

    def __init__(self, sandbox: Sandbox, notebook: Notebook, files: Mapping[str, bytes]) -> None:
        self.sandbox, self.notebook = sandbox, notebook
        self._cells = {cell.number: cell for cell in notebook.cells if cell.is_code}
        self._sources = [
            (
                number,
                TABLES.sub('""', cell.source) if SETUP_CALL.search(cell.source) else cell.source,
            )
            for number, cell in self._cells.items()
        ]
        code = "\n".join(source for _, source in self._sources)
        self._preparations = kernel.preparations(plots="plot" in code)
        self._files = {name: base64.b64encode(data).decode() for name, data in files.items()}
        self._left_out: dict[str, CellError] = {}
        self._restarts = 0
        self._deadline = time.monotonic() + MAX_NOTEBOOK_SECONDS

    def run(self, requests: Mapping[Scheme, Json], moments: Iterable[int]) -> Findings:
        """Run the notebook, and put each question's request to its answer at the `moments`."""
        watches = {
            scheme.question.name: kernel.Watch(
                name=scheme.question.answer_name,
                request=request,
                seconds=scheme.question.seconds,
                moments=list(moments),
            )
            for scheme, request in requests.items()
        }
        findings, suspects = Findings(), set[str]()
        while self._restarts <= MAX_RESTARTS and time.monotonic() < self._deadline:
            transcript = self.sandbox.run(self._job(watches, findings))
            step = self._read(transcript.replies, findings)
            if transcript.ending is Ending.FINISHED:
                return Findings(findings.seen, [*findings.errors, *self._left_out.values()])
            self._restarts += 1
            # It may have been the machine, unless it happens at the same step again.
            if transcript.ending is Ending.OUT_OF_TIME or step in suspects:
                self._leave_out(step, transcript.ending, findings)
            suspects.add(step)
        raise SandboxError("The notebook crashed too often, or took too long in all.")

    def _job(self, watches: Mapping[str, kernel.Watch], findings: Findings) -> Job:
        """Return the job that runs the notebook, without the steps that `findings` has already.

        `watches` says what to find out about each question's answer.
        """
        watched = [f"{name} {moment}" for name, seen in findings.seen.items() for moment in seen]
        arguments = {
            "cells": self._sources,
            "files": self._files,
            "watches": watches,
            "skipped": [*self._left_out, *watched],
            "seconds": MAX_STATEMENT_SECONDS,
        }
        seconds = max(MAX_STATEMENT_SECONDS, *(watch["seconds"] for watch in watches.values()))
        return Job(kernel.run_notebook, arguments, self._preparations, TIMEOUT_FACTOR * seconds)

    def _leave_out(self, step: str, ending: Ending, findings: Findings) -> None:
        """Skip `step` from now on, and note in `findings` the `ending` that it came to."""
        statement = re.fullmatch(r"(\d{1,9})\.\d+", step)
        if statement and (cell := self._cells.get(int(statement[1]))):
            kind, what = STOPS[ending]
            text = f"A statement of cell {cell.number} {what}, so it was left out."
            self._left_out[step] = CellError(cell, kind, text)
        elif watching := re.fullmatch(r"(\S+) (\d{1,9})", step):
            findings.seen[watching[1]].setdefault(int(watching[2]), ending)

    def _read(self, replies: list[Json], findings: Findings) -> str:
        """Add a run's `replies` to `findings`, and return the last step that the run began."""
        last, findings.errors = "", []
        for reply in replies:
            match reply:
                case ["step", str(step)]:
                    last = step
                case ["seen", str(name), int(moment), seen] if 0 <= moment <= kernel.MAX_CHECKS:
                    findings.seen[name][moment] = seen
                case ["error", int(number), str(kind), str(text)] if number in self._cells:
                    findings.errors.append(CellError(self._cells[number], kind, text[:MAX_TEXT]))
        return last
