"""Restart and Run All: the job that runs a student's notebook in IPython, and watches its answers.

It is given inputs, and never what they should give. It announces each step (a cell, a statement of
one, or the watching of an answer) before taking it. So if a step never ends, or ends Python, the
examiner knows which, and runs the notebook again without it.
"""

import base64
import random
from collections import Counter
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypedDict

from coursework.classroom.sandbox.jobs import Job, Preparation, run_in_this_process
from coursework.classroom.sandbox.worker import Channel
from coursework.exercises import Report, WriteFunction, observe
from coursework.exercises.observer import replay
from coursework.exercises.values import Json
from coursework.tracing import describe_error

END = 0  # a moment: the others are the calls of a question's `check`, counted from 1
SAMPLE = "def size(n):\n    return 1 + size(n - 1) if n else 0"


class Enquiry(TypedDict):
    """What to find out about the answer to one question."""

    name: str  # that the answer bears
    request: Json  # for `observe`; or else {"replay": its arguments}, for the player's frames
    seconds: int
    moments: list[int]  # at which to watch it


def run_notebook(
    channel: Channel,
    cells: list[tuple[int, str]],
    files: dict[str, str],
    enquiries: dict[str, Enquiry],
    skipped: list[str],
    seconds: int,
) -> bool:
    """Replies ["step", step], ["seen", question, moment, what] and ["error", cell, kind, text]."""
    from coursework.classroom.student.shell import fresh_shell  # only a job needs IPython

    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(base64.b64decode(content))
    watcher = _Watcher(channel, enquiries, set(skipped), seconds)
    with fresh_shell(watcher.check) as shell:
        shell.next_statement, shell.report = watcher.next_statement, watcher.report
        random.seed(0)
        for number, source in cells:
            if watcher.next_cell(number):
                shell.run_source(source)
            if watcher.is_out_of_memory:
                return False  # what filled it would make every later cell fail
        watcher.watch_the_end(shell.user_ns)
    return True


class _Watcher:
    """Follows one run of a notebook, and sends word of it."""

    def __init__(
        self, channel: Channel, enquiries: dict[str, Enquiry], skipped: set[str], seconds: int
    ) -> None:
        self.is_out_of_memory = False
        self._channel, self._enquiries, self._skipped = channel, enquiries, skipped
        self._seconds = seconds
        self._cell = self._statement = 0
        self._checks: Counter[str] = Counter()

    def next_cell(self, number: int) -> bool:
        self._cell, self._statement = number, 0
        return self._announce_statement()

    def next_statement(self) -> bool:
        self._statement += 1
        return not self.is_out_of_memory and self._announce_statement()

    def report(self, error: BaseException, is_lacking: bool) -> None:
        self.is_out_of_memory |= isinstance(error, MemoryError)
        if isinstance(error, SyntaxError):
            reply = ["syntax", f"{error.msg}, on line {error.lineno or 1}"]
        else:
            reply = ["lacking" if is_lacking else "raised", describe_error(error)]
        self._channel.send(["error", self._cell, *reply])

    def check(self, exercise: object, answer: object) -> Report:
        """Stands in for `check`. It always passes, so that no `assert` on it ends a cell."""
        if isinstance(exercise, str) and exercise in self._enquiries:
            self._checks[exercise] += 1
            self._watch(exercise, self._checks[exercise], answer)
            self._announce_statement()
        return Report(str(exercise), None, "")

    def watch_the_end(self, namespace: dict[str, Any]) -> None:
        for question, enquiry in self._enquiries.items():
            if enquiry["name"] in namespace:
                self._watch(question, END, namespace[enquiry["name"]])

    def _watch(self, question: str, moment: int, answer: Any) -> None:
        enquiry, step = self._enquiries[question], f"{question} {moment}"
        if moment in enquiry["moments"] and self._announce(step, enquiry["seconds"]):
            self._channel.send(["seen", question, moment, _seen(enquiry["request"], answer)])

    def _announce_statement(self) -> bool:
        return self._announce(f"{self._cell}.{self._statement}", self._seconds)

    def _announce(self, step: str, seconds: int) -> bool:
        """Whether to take the step."""
        if step in self._skipped:
            return False
        self._channel.send(["step", step])
        self._channel.allow(seconds)
        return True


def _seen(request: Json, answer: Any) -> Json:
    random.seed(0)
    if "replay" in request:
        return replay(answer, **request["replay"]).to_json()
    return observe(request, answer)


@cache
def preparations(*, plots: bool) -> list[Preparation]:
    """What is worth doing once for a whole class, before any notebook is run."""
    sample = WriteFunction(name="size", task="", starter=SAMPLE, oracle=int, inputs=range(4))
    return [(warm_up, [sample.request()]), *[(import_module, ["matplotlib.pyplot"])] * plots]


def warm_up(request: Json) -> None:
    """Load all that most notebooks need, by running one of our own."""
    from coursework.classroom.student.shell import spare_shell

    frames = {"replay": {"inputs": request["inputs"], "max_steps": request["max_steps"]}}
    enquiries = {
        "verdict": Enquiry(name="size", request=request, seconds=1, moments=[END]),
        "player": Enquiry(name="size", request=frames, seconds=1, moments=[END]),
    }
    cells = list(enumerate([SAMPLE, "%time display(size(2))\nsize(1)", "size()"]))
    notebook = {"cells": cells, "files": {}, "enquiries": enquiries, "skipped": [], "seconds": 1}
    run_in_this_process(Job(run_notebook, notebook))
    spare_shell()
