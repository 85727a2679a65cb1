"""What runs in the browser before the first cell, so that the same notebooks work there."""

import concurrent.futures
import os
import sys
import sysconfig
import zipfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future
from hashlib import sha256
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from typing import Any
from urllib.parse import urljoin

Wheel = tuple[str, str]  # its address, and its SHA-256

MAX_WRITES = 20_000  # `print(x)` writes twice: the text, and then the end of the line
MAX_WAIT_SECONDS = 120  # for one wheel
MAX_OUTSIDE_WAIT_SECONDS = 30  # a firewall may never answer, and a plot can do without


def start(on_import: Mapping[str, Sequence[Wheel]], guard_the_stack: Callable[[], None]) -> None:
    """Fit the kernel to the course.

    `on_import` has the wheels that each large module needs. `guard_the_stack` is called before
    each cell, and makes deep recursion through C raise an error.
    """
    shell = import_module("IPython").get_ipython()
    shell.Completer.use_jedi = False
    sys.meta_path.append(WheelFinder(on_import, _download, sysconfig.get_path("purelib")))
    concurrent.futures.ThreadPoolExecutor = SerialExecutor  # type: ignore[misc, assignment]
    limit = OutputLimit()
    stream = import_module("pyodide_kernel.display").LiteStream
    stream.write = limit.guarding(stream.write)
    shell.events.register("pre_execute", limit.reset)
    shell.events.register("pre_execute", guard_the_stack)
    shell.starting_dir = ""

    def note_the_folder() -> None:  # the kernel starts before it is given to a notebook
        shell.starting_dir = shell.starting_dir or os.getcwd()  # noqa: PTH109

    shell.events.register("pre_execute", note_the_folder)


class SerialExecutor(Executor):
    """Run each job as it is submitted, in place of a pool of threads, which Pyodide lacks.

    >>> with SerialExecutor(max_workers=4) as pool:
    ...     list(pool.map(abs, [-1, 2]))
    [1, 2]
    """

    def __init__(self, max_workers: int | None = None, thread_name_prefix: str = "") -> None:
        pass

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Call `function(*args, **kwargs)` now, and return a future that holds its result or
        error."""
        future: Future[Any] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class WheelFinder:
    """Install a module's wheels when it is first imported, even from inside a function.

    Pyodide's own loader looks only at the imports that are written in a cell.
    """

    def __init__(
        self, wheels: Mapping[str, Sequence[Wheel]], download: Callable[[str], bytes], folder: str
    ) -> None:
        self._wheels, self._download, self._folder = wheels, download, folder
        self._failures: dict[str, str] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Download and unpack the wheels for the module `name`, and return its import spec. Return
        None if no wheels are listed for `name`. `path` and `target` are unused.
        """
        if name not in self._wheels:
            return None
        if name in self._failures:
            raise ModuleNotFoundError(self._failures[name], name=name)
        try:
            contents = [self._fetch(*wheel) for wheel in self._wheels[name]]
        except OSError as error:
            self._failures[name] = (
                f"{name} could not be loaded: {error} Restart the kernel to try again."
            )
            raise ModuleNotFoundError(self._failures[name], name=name) from None
        for content in contents:
            zipfile.ZipFile(BytesIO(content)).extractall(self._folder)
        invalidate_caches()
        return PathFinder.find_spec(name, [self._folder])

    def _fetch(self, address: str, digest: str) -> bytes:
        """Return the file at `address`, or raise an error unless its SHA-256 is `digest`."""
        content = self._download(address)
        if sha256(content).hexdigest() != digest:
            raise OSError(f"{address} is not the file that was expected.")
        return content


def _download(address: str) -> bytes:
    """Return the file at `address`. The request blocks, since an import cannot await."""
    js, pyodide = import_module("js"), import_module("pyodide_js")
    url = urljoin(urljoin(js.location.href, pyodide.lockfileBaseUrl), address)
    request = js.XMLHttpRequest.new()
    request.open("GET", url, False)
    request.responseType = "arraybuffer"
    request.timeout = 1000 * (MAX_OUTSIDE_WAIT_SECONDS if url == address else MAX_WAIT_SECONDS)
    try:
        request.send()
    except import_module("pyodide.ffi").JsException:
        raise OSError(f"{url} could not be reached.") from None
    if request.status != 200:
        raise OSError(f"{url} answered with status {request.status}.")
    return bytes(request.response.to_bytes())


class TooMuchOutput(KeyboardInterrupt):
    """An interrupt, so that a loop's `except Exception` does not swallow it."""

    def _render_traceback_(self) -> list[str]:
        """Return the message that IPython shows in place of a traceback."""
        return [
            f"This cell was stopped after it printed {MAX_WRITES // 2:,} times or so, "
            "since more would freeze the page. Does its loop end?"
        ]


class OutputLimit:
    """Stop an endless loop that prints, which would leave the page too busy to offer a way out."""

    def __init__(self) -> None:
        self._writes = 0

    def reset(self) -> None:
        """Set the count of writes to the output back to 0."""
        self._writes = 0

    def guarding(self, write: Callable[[Any, str], None]) -> Callable[[Any, str], None]:
        """Return a stream's `write` method, made to raise after too many calls in one cell."""

        def guarded(stream: Any, text: str) -> None:
            self._writes += 1
            if self._writes > MAX_WRITES:
                self.reset()  # IPython may need to write, to report this
                raise TooMuchOutput
            write(stream, text)

        return guarded
