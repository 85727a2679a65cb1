"""Running jobs in a sandbox, each in a process of its own and within limits.

A job is a function of ours with JSON arguments. It sends JSON replies, which come back as a
`Transcript`. `proven_sandbox` runs a probe as the first job, and refuses a sandbox that leaks.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from enum import Enum
from functools import partial
from io import BytesIO, StringIO
from itertools import count
from pathlib import Path
from typing import Any

from coursework.classroom.sandbox import isolation, worker
from coursework.classroom.sandbox.isolation import FOLDER, LESSONS, PACKAGE, SandboxError
from coursework.classroom.sandbox.worker import Channel

HAS_PROCESSES = sys.platform != "emscripten"
MAX_REPLIES = 64_000_000  # bytes, from one job
MAX_SECONDS = 600  # by the clock, for one job
MAX_MEMORY = 2**30  # bytes, for one job
FIRST_USER = 50_000  # in a jail, each server has a user id of its own, counting from this

# A function of ours with its arguments, run once before the fork, for all later jobs.
Preparation = tuple[Callable[..., object], list[Any]]

_scratch = partial(tempfile.TemporaryDirectory, prefix="coursework-", ignore_cleanup_errors=True)


@dataclass(frozen=True)
class Job:
    """A call to make in the sandbox."""

    function: Callable[..., bool]  # takes a Channel and the arguments; True if it got to its end
    arguments: dict[str, Any]
    preparations: Sequence[Preparation] = ()
    timeout: float = 40  # seconds by the clock between two replies

    @property
    def line(self) -> bytes:
        """Return the job's arguments as one line of JSON, in bytes."""
        return json.dumps(self.arguments).encode() + b"\n"


class Ending(Enum):
    """How a job ended."""

    FINISHED = "finished"
    OUT_OF_TIME = "out of time"  # of processor time, so that a busy machine changes no mark
    CRASHED = "crashed"
    INTERRUPTED = "interrupted"  # killed from outside, or silent for too long: maybe not its fault


@dataclass(frozen=True)
class Transcript:
    """All that came back from a job."""

    replies: list[Any]  # JSON, which the code in the job may have forged
    ending: Ending


class Sandbox:
    """Runs jobs under a `bubblewrap` command, in a `jail`, or unconfined. Threads may share it."""

    def __init__(
        self,
        bubblewrap: Sequence[str] = (),
        jail: tempfile.TemporaryDirectory[str] | None = None,
        memory: int = MAX_MEMORY,
    ) -> None:
        self.bubblewrap, self.jail, self.memory = bubblewrap, jail, memory
        self._servers: list[_Server] = []
        self._idle: list[_Server] = []
        self._users = count(FIRST_USER)
        self._closed = False

    def run(self, job: Job) -> Transcript:
        """Run `job`. Raise `SandboxError` if it never began, which must not cost anyone a mark."""
        if not HAS_PROCESSES:
            return run_in_this_process(job)
        try:
            if not hasattr(os, "fork"):
                return _run_in_new_python(job)
            with suppress(IndexError, SandboxError):  # none is idle, or its last job has spoiled it
                return self._run_on(self._idle.pop(), job)
            self._servers.append(server := _Server(self, next(self._users)))
            return self._run_on(server, job)
        except OSError as error:
            raise _did_not_start(str(error).encode()) from None

    def close(self) -> None:
        """End the jobs that are running, and refuse any more."""
        self._closed = True
        while self._servers:
            self._servers.pop().close()
        if self.jail:
            # Python's own way recurses, and a job may have nested its folders too deep for that.
            subprocess.run(["/bin/rm", "-rf", self.jail.name], check=False)
            self.jail.cleanup()

    def _run_on(self, server: "_Server", job: Job) -> Transcript:
        """Run `job` on `server`, which is then kept for another job if it is still sound."""
        try:
            if self._closed:
                raise SandboxError("Marking was stopped.")
            return server.run(job)
        finally:
            if server.is_idle:
                self._idle.append(server)
            else:
                server.close()


class _Server:
    """One running `worker`, which forks itself for each job."""

    def __init__(self, sandbox: Sandbox, user: int) -> None:
        self.is_idle = False  # until it has seen a job through
        self._control, theirs = socket.socketpair()
        self._scratch = _scratch()
        is_isolated = bool(sandbox.bubblewrap or sandbox.jail)
        folder = FOLDER if is_isolated else Path(self._scratch.name).resolve()
        jail = sandbox.jail and {"root": f"{sandbox.jail.name}/root", "user": user}
        python = _python(is_isolated=is_isolated, jail=jail, memory=sandbox.memory)
        with theirs:
            self._process = subprocess.Popen(
                [*sandbox.bubblewrap, *python],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=self._scratch.name,
                env=_environment(f"{folder}-{user}" if jail else str(folder)),
                start_new_session=True,  # or Ctrl-C would look like the student's crash
            )

    def run(self, job: Job) -> Transcript:
        """Send `job` to the worker, and return its replies and how it ended. Raise `SandboxError`
        if the job never began.
        """
        self.is_idle = False
        calls = [json.dumps([_name(function), *rest]) for function, rest in job.preparations]
        header = "\n".join([_name(job.function), *calls])
        ours, theirs = socket.socketpair()
        written, status = bytearray(), b""
        with ours, theirs, suppress(OSError):  # which includes a timeout
            socket.send_fds(self._control, [header.encode()], [theirs.fileno()])
            theirs.close()
            ours.settimeout(max(job.timeout, Job.timeout))
            ours.sendall(job.line)
            deadline = time.monotonic() + MAX_SECONDS
            while time.monotonic() < deadline and (data := ours.recv(2**20)):
                ours.settimeout(job.timeout)
                written += data
                if len(written) > MAX_REPLIES:
                    return _transcript(written, Ending.CRASHED)
            self._control.settimeout(job.timeout)
            status = self._control.recv(worker.MAX_HEADER)
        if not written.startswith(worker.READY):
            raise _did_not_start(self._stop())
        self.is_idle = bool(status)
        endings = {-signal.SIGPROF: Ending.OUT_OF_TIME, -signal.SIGKILL: Ending.INTERRUPTED}
        ending = endings.get(int(status), Ending.CRASHED) if status else Ending.INTERRUPTED
        return _transcript(written, ending)

    def close(self) -> None:
        """Kill the worker, close its socket, and delete its scratch folder."""
        self._stop()
        self._control.close()
        self._scratch.cleanup()

    def _stop(self) -> bytes:
        """Kill the worker and its job, and return what the worker wrote to its standard error."""
        if self._process.returncode is None:
            with suppress(OSError):  # it has ended already
                os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(ValueError, OSError):  # another thread has closed the pipe
            return self._process.communicate()[1]
        return b""


def _run_in_new_python(job: Job) -> Transcript:
    """Run `job` where there is no fork, as on Windows."""
    with _scratch() as folder:
        needed = {name: os.environ.get(name, "") for name in ("SYSTEMROOT", "PATH")}
        try:
            finished = subprocess.run(
                _python(function=_name(job.function)),
                input=job.line,
                capture_output=True,
                cwd=folder,
                env=_environment(folder) | needed,
                timeout=MAX_SECONDS,
            )
        except subprocess.TimeoutExpired as expired:
            return _transcript(expired.stdout or b"", Ending.INTERRUPTED)
    if not finished.stdout.startswith(worker.READY):
        raise _did_not_start(finished.stderr)
    return _transcript(finished.stdout, Ending.CRASHED)


def run_in_this_process(job: Job) -> Transcript:
    """Run `job` with no limits. This is for a student's own code in a browser."""
    written, printed = BytesIO(), StringIO()
    with _scratch() as folder, chdir(folder), redirect_stdout(printed), redirect_stderr(printed):
        worker.do_job(job.function, job.line, Channel(written, is_timed=False))
    return _transcript(written.getvalue(), Ending.CRASHED)


def _python(**settings: object) -> list[str]:
    """Return the command that starts a worker with these `settings`."""
    settings |= {"package": str(PACKAGE.parent), "libraries": [*map(str, isolation.libraries())]}
    return [str(isolation.interpreter()), "-S", "-P", worker.__file__, json.dumps(settings)]


def _environment(home: str) -> dict[str, str]:
    """Return a worker's environment variables, which make each run like the last.

    `home` becomes the worker's home folder, and its folder for temporary files.
    """
    steady = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
    return dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], home) | steady | {"MPLBACKEND": "agg"}


def _name(function: Callable[..., object]) -> str:
    """Return the name by which a worker imports `function`."""
    return f"{function.__module__}:{function.__name__}"


def _did_not_start(complaint: bytes) -> SandboxError:
    """Return the error for a worker that wrote `complaint` and did not start."""
    reason = complaint.decode(errors="replace").strip()[-500:]
    advice = isolation.advice_on(reason)
    return SandboxError(f"Python did not start in the sandbox. {reason}{advice}")


def _transcript(written: bytes | bytearray, unless_done: Ending) -> Transcript:
    """Return the replies in `written`, with the ending `unless_done` if the job did not finish."""
    replies = []
    for line in written.splitlines()[1:]:
        with suppress(ValueError, RecursionError):
            replies.append(json.loads(line))
    return Transcript(replies, Ending.FINISHED if written.endswith(worker.DONE) else unless_done)


def proven_sandbox(
    private: Sequence[Path], *, may_jail: bool = True, memory: int = MAX_MEMORY
) -> Sandbox:
    """Return a sandbox that hides the `private` paths, the first of which is a folder to probe.

    It uses bubblewrap if that works. Otherwise root, as in a container, gets a jail if `may_jail`.
    `memory` is the most bytes that a job may use.
    """
    try:
        return _probed(Sandbox(isolation.bubblewrap_command(private), memory=memory), private[0])
    except SandboxError:
        if not (may_jail and sys.platform == "linux" and os.geteuid() == 0):
            raise
    return _probed(Sandbox(jail=isolation.build_jail(private), memory=memory), private[0])


def _probed(sandbox: Sandbox, folder: Path) -> Sandbox:
    """Return `sandbox` if it has no leak. Otherwise close it, and raise `SandboxError`.

    The test for leaks puts its decoy file in `folder`.
    """
    with ExitStack() as unless_sound:
        unless_sound.callback(sandbox.close)
        if found := leaks(sandbox, [folder]):
            raise SandboxError(f"The sandbox does not hold: code in it can {', '.join(found)}.")
        unless_sound.pop_all()
    return sandbox


def leaks(sandbox: Sandbox, folders: Sequence[Path]) -> list[str]:
    """Return what a job in `sandbox` can do to decoy files in `folders`, and to a listener."""
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        decoys = [
            stack.enter_context(tempfile.NamedTemporaryFile(prefix=".probe", dir=folder)).name
            for folder in (*folders, None)
        ]
        for decoy in decoys:
            Path(decoy).chmod(0o666)  # so that only the sandbox protects it
        targets = {"decoys": decoys, "port": listener.getsockname()[1], "memory": sandbox.memory}
        transcript = sandbox.run(Job(probe, targets))
    if transcript.ending is not Ending.FINISHED:
        raise SandboxError(f"The probe of the sandbox did not finish: {transcript.ending.value}.")
    return sorted(set(transcript.replies))


def probe(channel: Channel, decoys: list[str], port: int, memory: int) -> bool:
    """Try what a sandbox must prevent, and reply with the name of each attempt that works.

    It tries to read and change the files `decoys`, connect to the local `port`, take `memory`
    bytes, fork and read the oracles. Replies go to `channel`.
    """
    attempts: list[tuple[str, Callable[[], object]]] = [
        ("use the network", lambda: socket.create_connection(("127.0.0.1", port), 2).close()),
        ("start processes", lambda: os.fork() or os._exit(0)),
        ("pass the memory cap", partial(bytes, memory)),
        ("read the oracles", (LESSONS / "__init__.py").read_bytes),
        *(("read your files", Path(decoy).read_bytes) for decoy in decoys),
        *(("change your files", partial(os.open, decoy, os.O_WRONLY)) for decoy in decoys),
    ]
    for name, attempt in attempts:
        with suppress(OSError, MemoryError):
            attempt()
            channel.send(name)
    return True
