"""IPython as marking needs it: with no screen, keyboard or terminal, a statement at a time."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from importlib import invalidate_caches
from pathlib import Path
from typing import Any
from unittest.mock import patch

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import coursework
from coursework import classroom, exercises


def ignore(*arguments: Any, **options: Any) -> None:
    """Do nothing. This replaces functions that would need a screen, a keyboard or a wait."""


class Shell(InteractiveShell):
    """An IPython shell that asks before each statement, and reports errors to a callback."""

    next_statement: Callable[[], bool]  # asked before each one, and says whether to run it
    report: Callable[[BaseException, bool], None]  # an error, and whether a lack here may cause it

    def run_source(self, source: str) -> None:
        """Run `source` as a cell, and report the error that ends it, if any does."""
        # As one statement, a timed cell would be lost whole if any of it ran too long.
        untimed = re.sub(r"\A\s*%%time[ \t]*\n", "\n", source)
        result = self.run_cell(untimed, store_history=True)  # type: ignore[no-untyped-call]
        if error := result.error_before_exec or result.error_in_exec:
            causes = (error, error.__cause__)  # `%run` wraps the error of a missing file
            is_absent = any(isinstance(each, ImportError | OSError) for each in causes)
            self.report(error, is_absent or _is_refusal(error))
        invalidate_caches()  # the cell may have written a module
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement, and return whether to skip the rest of its cell."""
        if not self.next_statement():
            return False
        failed = await super().run_code(code_obj, result, async_=async_)  # type: ignore[no-untyped-call]
        if failed and result and _is_refusal(result.error_in_exec):
            # It would have worked for the student, so the rest of the cell would have run.
            self.report(result.error_in_exec, True)
            failed, result.error_in_exec = False, None
        return bool(failed)

    showtraceback = showsyntaxerror = showindentationerror = ignore
    _format_exception_for_storage = ignore  # which would take longer than the cell did
    enable_gui = ask_exit = system = ignore

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Make `%matplotlib` do nothing: ignore `gui`, and report the screenless backend "agg"."""
        return None, "agg"

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        """Report that the shell command `cmd` cannot run here, and return no output: an empty list
        if `split`, and otherwise "".
        """
        self.report(PermissionError("A shell command gives no output here"), True)
        return [] if split else ""


def _is_refusal(error: BaseException) -> bool:
    """Return whether `error` comes of asking for a keyboard, a process or a thread."""
    no_thread = isinstance(error, RuntimeError) and error.args == ("can't start new thread",)
    return no_thread or isinstance(error, EOFError | PermissionError | BlockingIOError)


@cache
def unused_shell() -> Shell:
    """Return a shell that has run nothing. Each forked job has its own copy of it."""
    config = Config({"HistoryManager": {"enabled": False}})
    main = sys.modules["__main__"]
    shell = Shell(ipython_dir=".ipython", config=config)  # type: ignore[no-untyped-call]
    sys.modules["__main__"] = main  # which IPython has taken over
    formatter: Any = shell.display_formatter
    formatter.format = lambda *_, **__: ({}, {})  # no one will see a card, a player or a picture
    for kind in ("line", "cell"):
        timeit = shell.find_magic("timeit", kind)  # type: ignore[no-untyped-call]
        shell.register_magic_function(_only_once(timeit), kind, "timeit")
    return shell


def _only_once(timeit: Callable[..., Any]) -> Callable[..., Any]:
    """Return a version of the magic `timeit` that runs its code once."""

    @wraps(timeit)
    def magic(line: str = "", *arguments: Any, **options: Any) -> Any:
        rest = re.sub(r"^(?:\s*-[nr]\s*\d+|(\s*-[oq]\b))+", r"\1", line)
        return timeit(f"-n1 -r1 {rest}", *arguments, **options)

    return magic


@contextmanager
def fresh_shell(check: Callable[..., object]) -> Iterator[Shell]:
    """Yield a new shell whose `check` is the one given. Undo its patches afterwards."""

    def no_keyboard(prompt: object = "") -> str:
        raise EOFError("No one is there to type")

    shell = unused_shell()
    unused_shell.cache_clear()
    tools: dict[str, Any] = {"check": check, "hint": ignore}
    shell.user_ns.update(tools, task=ignore)
    known, main, folder = set(sys.modules), sys.modules["__main__"], str(Path.cwd())
    with (
        patch.multiple(coursework, **tools),
        patch.multiple(exercises, **tools),
        patch.multiple(classroom, begin=lambda *_: (check, ignore, ignore), verify=ignore),
        patch("builtins.input", no_keyboard),
        patch("time.sleep", ignore),
        patch("sys.path", [folder, *sys.path]),
        patch.object(InteractiveShell, "_instance", shell),  # for `get_ipython`
        # matplotlib starts a timer while it looks for fonts, and there are no threads.
        patch("threading.Timer.start", ignore),
    ):
        sys.modules["__main__"] = shell.user_module
        try:
            yield shell
        finally:
            sys.modules["__main__"] = main
            for name in sys.modules.keys() - known:
                if str(getattr(sys.modules[name], "__file__", "")).startswith(folder):
                    del sys.modules[name]
