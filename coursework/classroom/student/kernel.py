"""Restart and Run All: the job that runs a student's notebook in IPython, and watches its answers.

It is given inputs, and never what they should give. It announces each step (a cell, a statement of
one, or the watching of an answer) before taking it. So if a step never ends, or ends Python, the
examiner knows which, and runs the notebook again without it.
"""

import base64
import builtins
import random
import re
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any, TypedDict

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import coursework
from coursework import classroom, exercises
from coursework.classroom.sandbox.jobs import Channel, Job, Preparation, run_in_this_process
from coursework.exercises import Report, WriteFunction, observe
from coursework.exercises.observer import replay
from coursework.exercises.values import Json
from coursework.tracing import describe_error

END = -1  # a moment: the others are the calls of a question's `check`, counted from 0
MAX_CHECKS = 20  # of one question
SAMPLE = "def size(n):\n    return 1 + size(n - 1) if n else 0"


class Enquiry(TypedDict):
    """What to find out about the answer to one question."""

    name: str  # that the answer bears
    request: Json
    seconds: int
    moment: int | None  # None for every check or, if there is none, the end
    replay: Json  # the arguments of `replay`, if the player's frames are wanted


def run_notebook(
    channel: Channel,
    cells: list[tuple[int, str]],
    files: dict[str, str],
    enquiries: dict[str, Enquiry],
    skipped: list[str],
    seconds: int,
) -> bool:
    """Replies ["step", step], ["seen", question, moment, what] and ["error", cell, kind, text]."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(base64.b64decode(content))
    session = _Session(channel, enquiries, set(skipped), seconds)
    with _fresh_shell(session) as shell:
        for number, source in cells:
            session.run_cell(shell, number, source)
            if session.is_out_of_memory:
                return False  # what filled it would make every later cell fail
        session.watch_the_end(shell.user_ns)
    return True


class _Session:
    def __init__(
        self, channel: Channel, enquiries: dict[str, Enquiry], skipped: set[str], seconds: int
    ) -> None:
        self.is_out_of_memory = False
        self._channel, self._probes, self._skipped = channel, enquiries, skipped
        self._seconds = seconds
        self._cell = self._statement = 0
        self._checks: Counter[str] = Counter()

    def run_cell(self, shell: InteractiveShell, number: int, source: str) -> None:
        self._cell, self._statement = number, 0
        if self._announce(self._place, self._seconds):
            # As one statement, a timed cell would be lost whole if any of it ran too long.
            untimed = re.sub(r"\A\s*%%time[ \t]*\n", "\n", source)
            result = shell.run_cell(untimed, store_history=True)
            if error := result.error_before_exec or result.error_in_exec:
                self.report(error)
            invalidate_caches()  # the cell may have written a module
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")

    def next_statement(self) -> bool:
        self._statement += 1
        return not self.is_out_of_memory and self._announce(self._place, self._seconds)

    def report(self, error: BaseException) -> None:
        self.is_out_of_memory |= isinstance(error, MemoryError)
        if isinstance(error, SyntaxError):
            reply = ["syntax", f"{error.msg}, on line {error.lineno or 1}"]
        else:
            causes = (error, error.__cause__)  # `%run` wraps the error of a missing file
            is_absent = any(isinstance(each, ImportError | OSError) for each in causes)
            lacking = is_absent or _is_refusal(error)
            reply = ["lacking" if lacking else "raised", describe_error(error)]
        self._channel.send(["error", self._cell, *reply])

    def check(self, exercise: object, answer: object) -> Report:
        """Stands in for `check`. It always passes, so that no `assert` on it ends a cell."""
        if isinstance(exercise, str) and exercise in self._probes:
            moment = self._checks[exercise]
            self._checks[exercise] += 1
            if moment < MAX_CHECKS and self._probes[exercise]["moment"] in (None, moment):
                self._watch(exercise, moment, answer)
                self._announce(self._place, self._seconds)
        return Report(str(exercise), None, "")

    def watch_the_end(self, namespace: dict[str, Any]) -> None:
        for question, enquiry in self._probes.items():
            is_unchecked = enquiry["moment"] is None and not self._checks[question]
            if (is_unchecked or enquiry["moment"] == END) and enquiry["name"] in namespace:
                self._watch(question, END, namespace[enquiry["name"]])

    def _watch(self, question: str, moment: int, answer: Any) -> None:
        enquiry = self._probes[question]
        if self._announce(f"{question} {moment}", enquiry["seconds"]):
            random.seed(0)
            seen = {"observation": observe(enquiry["request"], answer)}
            if enquiry["replay"] and callable(answer):
                seen["frames"] = replay(answer, **enquiry["replay"]).to_json()
            self._channel.send(["seen", question, moment, seen])

    @property
    def _place(self) -> str:
        return f"{self._cell}.{self._statement}"

    def _announce(self, step: str, seconds: int) -> bool:
        """Whether to take the step."""
        if step in self._skipped:
            return False
        self._channel.send(["step", step])
        self._channel.allow(seconds)
        return True


class _Shell(InteractiveShell):
    """IPython with no screen and no terminal."""

    session: _Session

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement, and say whether to give up on its cell."""
        if not self.session.next_statement():
            return False
        failed = await super().run_code(code_obj, result, async_=async_)  # type: ignore[no-untyped-call]
        if failed and result and _is_refusal(result.error_in_exec):
            # It would have worked for the student, so the rest of the cell would have run.
            self.session.report(result.error_in_exec)
            failed, result.error_in_exec = False, None
        return bool(failed)

    def _ignore(self, *arguments: Any, **options: Any) -> None:
        pass

    showtraceback = showsyntaxerror = showindentationerror = _ignore
    _format_exception_for_storage = _ignore  # which would take longer than the cell did
    enable_gui = ask_exit = system = _ignore

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        self.session.report(PermissionError("A shell command gives no output here"))
        return [] if split else ""


def _is_refusal(error: BaseException) -> bool:
    """Whether code has asked for a keyboard, a process or a thread, none of which it has here."""
    no_thread = isinstance(error, RuntimeError) and error.args == ("can't start new thread",)
    return no_thread or isinstance(error, EOFError | PermissionError | BlockingIOError)


@cache
def _spare_shell() -> _Shell:
    """A shell that has run nothing. Each forked job has its own copy of it."""
    config = Config({"HistoryManager": {"enabled": False}})
    with _replaced(sys.modules, __main__=sys.modules["__main__"]):  # which IPython takes over
        shell = _Shell(ipython_dir=".ipython", config=config)  # type: ignore[no-untyped-call]
    shell.display_formatter.active_types = []  # type: ignore[union-attr]
    for kind in ("line", "cell"):
        timeit = shell.find_magic("timeit", kind)  # type: ignore[no-untyped-call]
        shell.register_magic_function(_only_once(timeit), kind, "timeit")
    return shell


def _only_once(timeit: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(timeit)
    def magic(line: str = "", *arguments: Any, **options: Any) -> Any:
        rest = re.sub(r"^(?:\s*-[nr]\s*\d+|(\s*-[oq]\b))+", r"\1", line)
        return timeit(f"-n1 -r1 {rest}", *arguments, **options)

    return magic


@contextmanager
def _fresh_shell(session: _Session) -> Iterator[_Shell]:
    """All is put back afterwards, for where the job has no process of its own."""

    def ignore(*arguments: object, **options: object) -> None:
        pass

    def no_keyboard(prompt: object = "") -> str:
        raise EOFError("No one is there to type")

    shell = _spare_shell()
    _spare_shell.cache_clear()
    shell.session = session
    tools = {"check": session.check, "hint": ignore}
    shell.user_ns.update(tools, task=ignore)
    folder = str(Path.cwd())
    replacements: list[tuple[dict[str, Any], dict[str, Any]]] = [
        (vars(coursework), tools),
        (vars(exercises), tools),
        (vars(classroom), {"begin": lambda *_: (session.check, ignore, ignore), "verify": ignore}),
        (vars(builtins), {"input": no_keyboard}),
        (vars(time), {"sleep": ignore}),
        (vars(sys), {"path": [folder, *sys.path]}),
        (sys.modules, {"__main__": shell.user_module}),
    ]
    with ExitStack() as stack:
        for namespace, values in replacements:
            stack.enter_context(_replaced(namespace, **values))
        stack.callback(setattr, InteractiveShell, "_instance", InteractiveShell._instance)
        InteractiveShell._instance = shell  # type: ignore[assignment]  # for `get_ipython`
        # matplotlib starts a timer while it looks for fonts, and there are no threads.
        stack.callback(setattr, threading.Timer, "start", threading.Timer.start)
        threading.Timer.start = ignore  # type: ignore[method-assign]
        stack.callback(_forget_modules, set(sys.modules), folder)
        random.seed(0)
        yield shell


@contextmanager
def _replaced(namespace: dict[str, Any], /, **values: Any) -> Iterator[None]:
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
            namespace.pop(name, None)
        namespace.update(before)


def _forget_modules(known: set[str], folder: str) -> None:
    for name in sys.modules.keys() - known:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(folder):
            del sys.modules[name]


def preparations(*, plots: bool) -> list[Preparation]:
    """What is worth doing once for a whole class, before any notebook is run."""
    return [(warm_up, [_sample_request()]), *[(import_module, ["matplotlib.pyplot"])] * plots]


@cache
def _sample_request() -> Json:
    return WriteFunction(
        name="size", task="", starter=SAMPLE, oracle=int, inputs=range(4)
    ).request()


def warm_up(request: Json) -> None:
    """Load all that most notebooks need, by running one of our own."""
    frames = {"inputs": request["inputs"], "max_steps": request["max_steps"]}
    enquiry = Enquiry(name="size", request=request, seconds=1, moment=END, replay=frames)
    cells = list(enumerate([SAMPLE, "%time display(size(2))\nsize(1)", "size()"]))
    notebook = {"cells": cells, "files": {}, "skipped": [], "seconds": 1}
    run_in_this_process(Job(run_notebook, notebook | {"enquiries": {"size": enquiry}}))
    _spare_shell()
