"""Restart and Run All: the job that runs a student's notebook in IPython, and watches its answers.

It is given inputs, and never what they should give. It announces each step (a cell, a statement of
one, or the watching of an answer) before taking it. So if a step never ends, or ends Python, the
runner knows which, and runs the notebook again without it.
"""

import base64
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TypedDict

from coursework.classroom.sandbox.jobs import Job, Preparation, run_in_this_process
from coursework.classroom.sandbox.worker import Channel
from coursework.exercises import Report, WriteFunction, observe
from coursework.exercises.observer import replay
from coursework.exercises.values import Json
from coursework.tracing import format_error

END = 0  # a moment: the others are the calls of a question's `check`, counted from 1
MAX_CHECKS = 20  # of one question
SAMPLE = "def size(n):\n    return 1 + size(n - 1) if n else 0"


class Watch(TypedDict):
    """What to find out about the answer to one question."""

    name: str  # that the answer bears
    request: Json  # for `observe`; or else {"replay": its arguments}, for the player's frames
    seconds: int
    moments: list[int]  # at which to watch it


def run_notebook(
    channel: Channel,
    cells: list[tuple[int, str]],
    files: dict[str, str],
    watches: dict[str, Watch],
    skipped: list[str],
    seconds: int,
) -> bool:
    """Run the numbered `cells` beside the `files`, with `seconds` for each step not `skipped`.

    The replies are ["step", step], ["seen", question, moment, what], ["error", cell, kind, text].
    They go to `channel`. `watches` says what to find out about each question's answer.
    """
    from coursework.classroom.student.shell import fresh_shell  # only a job needs IPython

    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(base64.b64decode(content))
    watcher = _Watcher(channel, watches, skipped, seconds)
    with fresh_shell(watcher.check) as shell:
        shell.next_statement, shell.report = watcher.next_statement, watcher.report
        random.seed(0)
        for number, source in cells:
            watcher.cell, watcher.statement = number, -1  # statement 0 is reading the cell
            if watcher.next_statement():
                shell.run_source(source)
            if watcher.is_out_of_memory:
                return False  # what filled it would make every later cell fail
        for question, watch in watches.items():
            if watch["name"] in shell.user_ns:
                watcher.watch(question, END, shell.user_ns[watch["name"]])
    return True


@dataclass
class _Watcher:
    """Follows one run of a notebook, and sends its replies."""

    channel: Channel
    watches: dict[str, Watch]
    skipped: list[str]
    seconds: int
    cell: int = 0
    statement: int = 0
    is_out_of_memory: bool = False
    checks: Counter[str] = field(default_factory=Counter)

    def next_statement(self) -> bool:
        """Announce the cell's next statement, and return whether to run it."""
        self.statement += 1
        return not self.is_out_of_memory and self._announce(self._step(), self.seconds)

    def report(self, error: BaseException, is_lacking: bool) -> None:
        """Send `error`, which `is_lacking` if it may come of something that the sandbox lacks."""
        self.is_out_of_memory |= isinstance(error, MemoryError)
        kind = "lacking" if is_lacking else "raised"
        text = f"Cell {self.cell} raised `{format_error(error)}`."
        if isinstance(error, SyntaxError):
            kind = "syntax"
            text = f"Python cannot read cell {self.cell}: {error.msg}, on line {error.lineno or 1}."
        self.channel.send(["error", self.cell, kind, text])

    def check(self, exercise: object, answer: object) -> Report:
        """Watch `answer` in the place of checking it. It passes, so no `assert` ends a cell."""
        if isinstance(exercise, str) and exercise in self.watches:
            self.checks[exercise] += 1
            self.watch(exercise, self.checks[exercise], answer)
            self._announce(self._step(), self.seconds)
        return Report(str(exercise), None, "")

    def watch(self, question: str, moment: int, answer: Json) -> None:
        """Send what `answer` does with the request for `question`, if `moment` is wanted."""
        watch = self.watches[question]
        if moment in watch["moments"] and self._announce(f"{question} {moment}", watch["seconds"]):
            random.seed(0)
            frames = watch["request"].get("replay")
            seen = (
                replay(answer, **frames).to_json() if frames else observe(watch["request"], answer)
            )
            self.channel.send(["seen", question, moment, seen])

    def _step(self) -> str:
        """Return the name of the current step, as "CELL.STATEMENT" in numbers."""
        return f"{self.cell}.{self.statement}"

    def _announce(self, step: str, seconds: int) -> bool:
        """Return whether to take `step`. If so, announce it and allow it `seconds`."""
        if step not in self.skipped:
            self.channel.send(["step", step])
            self.channel.allow(seconds)
        return step not in self.skipped


@cache
def preparations(*, plots: bool) -> list[Preparation]:
    """Return what is worth doing once for a class's notebooks, which may draw `plots`."""
    sample = WriteFunction(name="size", task="", starter=SAMPLE, oracle=int, inputs=range(4))
    return [(warm_up, [sample.request()]), *[(import_module, ["matplotlib.pyplot"])] * plots]


def warm_up(request: Json) -> None:
    """Load all that most notebooks need, by putting `request` to a small notebook of our own."""
    from coursework.classroom.student.shell import unused_shell

    frames = {"replay": {"inputs": request["inputs"], "max_steps": request["max_steps"]}}
    watches = {
        "verdict": Watch(name="size", request=request, seconds=1, moments=[END]),
        "player": Watch(name="size", request=frames, seconds=1, moments=[END]),
    }
    cells = list(enumerate([SAMPLE, "%time display(size(2))\nsize(1)", "size()"]))
    notebook = {"cells": cells, "files": {}, "watches": watches, "skipped": [], "seconds": 1}
    run_in_this_process(Job(run_notebook, notebook))
    unused_shell()
