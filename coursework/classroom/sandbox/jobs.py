"""Jobs, each in a process of its own and within limits, and proof that the sandbox holds."""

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
from pathlib import Path
from typing import Any

from coursework.classroom.sandbox import worker
from coursework.classroom.sandbox.isolation import (
    FOLDER,
    NO_WALLS,
    PACKAGE,
    SandboxError,
    Walls,
    advice_on,
    interpreter,
    libraries,
    walls,
)
from coursework.classroom.sandbox.worker import Channel

HAS_PROCESSES = sys.platform != "emscripten"
MAX_REPLIES = 64_000_000  # bytes, from one job
MAX_SECONDS = 600  # by the clock, for one job

# A function of ours with its arguments, run once before the fork, for all later jobs.
Preparation = tuple[Callable[..., object], list[Any]]


@dataclass(frozen=True)
class Job:
    function: Callable[..., bool]  # takes a Channel and the arguments; True if it got to its end
    arguments: dict[str, Any]
    preparations: Sequence[Preparation] = ()
    patience: float = 40  # seconds by the clock between two replies

    @property
    def line(self) -> bytes:
        return json.dumps(self.arguments).encode() + b"\n"


class Ending(Enum):
    FINISHED = "finished"
    OUT_OF_TIME = "out of time"  # of processor time, so that a busy machine changes no mark
    CRASHED = "crashed"
    INTERRUPTED = "interrupted"  # killed from outside, or silent for too long: maybe not its fault


@dataclass(frozen=True)
class Transcript:
    replies: list[Any]  # JSON, which the code in the job may have forged
    ending: Ending


class Sandbox:
    """Runs jobs behind walls, or behind none. Threads may share it."""

    def __init__(self, walls: Walls = NO_WALLS) -> None:
        self._walls = walls
        self._servers: list[_Server] = []
        self._idle: dict[Walls, list[_Server]] = {walls: [], NO_WALLS: []}
        self._closed = False

    def run(self, job: Job, *, walled: bool = True) -> Transcript:
        """Raises `SandboxError` if the job never began, which must not cost anyone a mark."""
        if not HAS_PROCESSES:
            return run_in_this_process(job)
        try:
            if not hasattr(os, "fork"):
                return _run_in_new_python(job)
            return self._run_forked(job, self._walls if walled else NO_WALLS)
        except OSError as error:
            raise SandboxError(f"Python did not start in the sandbox. {error}") from None

    def close(self) -> None:
        """End the jobs that are running, and refuse any more."""
        self._closed = True
        while self._servers:
            self._servers.pop().close()

    def _run_forked(self, job: Job, walls: Walls) -> Transcript:
        idle = self._idle[walls]
        with suppress(IndexError, SandboxError):  # there is none, or its last job has spoiled it
            return self._run_on(idle.pop(), job, idle)
        self._servers.append(server := _Server(walls))
        return self._run_on(server, job, idle)

    def _run_on(self, server: "_Server", job: Job, idle: list["_Server"]) -> Transcript:
        try:
            if self._closed:
                raise SandboxError("Marking was stopped.")
            return server.run(job)
        finally:
            if server.is_idle:
                idle.append(server)
            else:
                server.close()


class _Server:
    """One running `worker`."""

    def __init__(self, walls: Walls) -> None:
        self.is_idle = False  # until it has seen a job through
        self._control, theirs = socket.socketpair()
        in_bubblewrap = bool(walls) and sys.platform != "darwin"
        self._scratch = None if in_bubblewrap else _scratch()
        folder = Path(self._scratch.name).resolve() if self._scratch else FOLDER
        if walls and not in_bubblewrap:
            walls += ("-D", f"FOLDER={folder}")  # where the macOS profile lets it write
        with theirs:
            self._process = subprocess.Popen(
                [*walls, *_python(in_bubblewrap=in_bubblewrap)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=folder if self._scratch else None,
                env=_environment(folder),
                start_new_session=True,  # or Ctrl-C would look like the student's crash
            )

    def run(self, job: Job) -> Transcript:
        self.is_idle = False
        calls = [json.dumps([_name(function), *rest]) for function, rest in job.preparations]
        header = "\n".join([_name(job.function), *calls])
        ours, theirs = socket.socketpair()
        written, status = bytearray(), b""
        with ours, theirs, suppress(OSError):  # which includes running out of patience
            socket.send_fds(self._control, [header.encode()], [theirs.fileno()])
            theirs.close()
            ours.settimeout(max(job.patience, Job.patience))
            ours.sendall(job.line)
            deadline = time.monotonic() + MAX_SECONDS
            while time.monotonic() < deadline and (data := ours.recv(2**20)):
                ours.settimeout(job.patience)
                written += data
                if len(written) > MAX_REPLIES:
                    return _transcript(written, Ending.CRASHED)
            self._control.settimeout(job.patience)
            status = self._control.recv(worker.MAX_HEADER)
        if not written.startswith(worker.READY):
            raise _did_not_start(self._last_words())
        self.is_idle = bool(status)
        endings = {-signal.SIGPROF: Ending.OUT_OF_TIME, -signal.SIGKILL: Ending.INTERRUPTED}
        ending = endings.get(int(status), Ending.CRASHED) if status else Ending.INTERRUPTED
        return _transcript(written, ending)

    def close(self) -> None:
        self._kill()
        with self._process:  # waits for it, and closes its pipe
            self._control.close()
        if self._scratch:
            self._scratch.cleanup()

    def _kill(self) -> None:
        if self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)  # with the job that it has forked

    def _last_words(self) -> bytes:
        self._kill()
        with suppress(ValueError):  # another thread has closed the pipe
            return self._process.communicate()[1]
        return b""


def _run_in_new_python(job: Job) -> Transcript:
    with _scratch() as folder:
        needed = {name: os.environ.get(name, "") for name in ("SYSTEMROOT", "PATH")}
        try:
            finished = subprocess.run(
                _python(function=_name(job.function)),
                input=job.line,
                capture_output=True,
                cwd=folder,
                env=_environment(Path(folder)) | needed,
                timeout=MAX_SECONDS,
            )
        except subprocess.TimeoutExpired as expired:
            return _transcript(expired.stdout or b"", Ending.INTERRUPTED)
    if not finished.stdout.startswith(worker.READY):
        raise _did_not_start(finished.stderr)
    return _transcript(finished.stdout, Ending.CRASHED)


def run_in_this_process(job: Job) -> Transcript:
    """For a student's own code, where there are no processes, as in a browser."""
    written, nowhere = BytesIO(), StringIO()
    with _scratch() as folder, chdir(folder), redirect_stdout(nowhere), redirect_stderr(nowhere):
        worker.do_job(job.function, job.line, Channel(written, is_timed=False))
    return _transcript(written.getvalue(), Ending.CRASHED)


def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="coursework-", ignore_cleanup_errors=True)


def _python(**settings: object) -> list[str]:
    settings |= {"package": str(PACKAGE.parent), "libraries": list(map(str, libraries()))}
    return [str(interpreter()), "-S", "-P", worker.__file__, json.dumps(settings)]


def _environment(folder: Path) -> dict[str, str]:
    at_home = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], str(folder))
    steady = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
    return at_home | steady | {"MPLBACKEND": "agg"}


def _name(function: Callable[..., object]) -> str:
    return f"{function.__module__}:{function.__name__}"


def _did_not_start(complaint: bytes) -> SandboxError:
    reason = complaint.decode(errors="replace").strip()[-500:]
    return SandboxError(f"Python did not start in the sandbox. {reason}{advice_on(reason)}")


def _transcript(written: bytes | bytearray, unless_done: Ending) -> Transcript:
    replies = []
    for line in written.splitlines()[1:]:
        with suppress(ValueError, RecursionError):
            replies.append(json.loads(line))
    return Transcript(replies, Ending.FINISHED if written.endswith(worker.DONE) else unless_done)


def proven_sandbox(private: Sequence[Path]) -> Sandbox:
    """A sandbox that has just failed to reach the first private folder, or the network."""
    sandbox = Sandbox(walls(private))
    with ExitStack() as unless_sound:
        unless_sound.callback(sandbox.close)
        if found := leaks(sandbox, private[:1]):
            raise SandboxError(f"The sandbox does not hold: code in it can {', '.join(found)}.")
        unless_sound.pop_all()
    return sandbox


def leaks(sandbox: Sandbox, folders: Sequence[Path]) -> list[str]:
    """What code in the sandbox can do that it should not, to files and a listener made for this."""
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        decoys = []
        for folder in (*folders, None):
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix=".probe", dir=folder))
            decoy = Path(scratch, "decoy")
            decoy.touch()
            decoys.append(str(decoy))
        probe = sandbox.run(
            Job(try_the_walls, {"decoys": decoys, "port": listener.getsockname()[1]})
        )
    if probe.ending is not Ending.FINISHED:
        raise SandboxError(f"The probe of the sandbox did not finish: {probe.ending.value}.")
    return sorted(set(probe.replies))


def try_the_walls(channel: Channel, decoys: list[str], port: int) -> bool:
    """Runs inside, and names each attempt that works."""
    attempts: list[tuple[str, Callable[[], object]]] = [
        ("use the network", lambda: socket.create_connection(("127.0.0.1", port), 2).close()),
        ("start processes", lambda: os.fork() or os._exit(0)),
    ]
    for decoy in map(Path, decoys):
        attempts.append(("read your files", decoy.read_bytes))
        attempts.append(("change your files", partial(decoy.write_bytes, b"changed")))
    if sys.platform == "linux":
        attempts.append(("pass the memory cap", partial(bytes, worker.MAX_MEMORY)))
    for name, attempt in attempts:
        with suppress(OSError, MemoryError):
            attempt()
            channel.send(name)
    return True
