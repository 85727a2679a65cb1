"""Jobs, each in a process of its own and within limits, and proof that the sandbox holds."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path
from typing import IO, Any

from coursework.classroom.sandbox import worker
from coursework.classroom.sandbox.isolation import (
    PACKAGE,
    SandboxError,
    interpreter,
    libraries,
    walls,
)

ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
START_SECONDS = 20
PROBE_MEGABYTES = 256


class Stopped(Enum):
    """Stands for the reply of a job that gave none."""

    OUT_OF_TIME = "out of time"
    CRASHED = "crashed"


@dataclass(frozen=True)
class Job:
    arguments: dict[str, Any]
    seconds: int = 10  # of processor time, so that a busy machine changes no mark
    megabytes: int = 1024

    @property
    def patience(self) -> int:
        """Seconds by the clock, for code that sleeps or waits."""
        return 4 * self.seconds


class Sandbox:
    """Runs jobs behind `walls`: the command that isolates Python, or an empty one."""

    def __init__(self, walls: Sequence[str]) -> None:
        self.walls = walls
        self._running: set[subprocess.Popen[bytes]] = set()
        self._closed = False

    def run(
        self, function: Callable[..., Any], jobs: Sequence[Job], *, walled: bool = True
    ) -> list[Any]:
        """What the function returns for each job, as JSON, or else how the job was `Stopped`.

        The jobs of one call can see each other's arguments, so they must be one student's.
        """
        replies: list[Any] = []
        while waiting := jobs[len(replies) :]:
            batch = waiting[:1] if sys.platform == "win32" else waiting  # which cannot fork
            replies += self._run_batch(function, batch, self.walls if walled else [])
        return replies

    def close(self) -> None:
        """End the jobs that are running, and any that start later."""
        self._closed = True
        for process in self._running.copy():
            _kill(process)

    def _run_batch(
        self, function: Callable[..., Any], jobs: Sequence[Job], walls: Sequence[str]
    ) -> list[Any]:
        """The replies, up to that of any job which brought the whole script down."""
        request = {
            "function": f"{function.__module__}:{function.__name__}",
            "jobs": [vars(job) | {"patience": job.patience} for job in jobs],
            "path": [str(folder) for folder in (PACKAGE.parent, *libraries())],
        }
        patience = START_SECONDS + sum(job.patience for job in jobs)
        with tempfile.TemporaryFile() as channel:
            ending = self._wait(walls, json.dumps(request).encode(), channel, patience)
            channel.seek(0)
            written = channel.read(len(jobs) * worker.MAX_REPLY)
        complaint, ready, lines = written.partition(worker.READY)
        if not ready:
            # No student's code has run yet, so this must not cost anyone a mark.
            reason = complaint.decode(errors="replace").strip()[-500:]
            raise SandboxError(f"Python did not start in the sandbox. {reason}")
        replies = [_reply(line) for line in lines.split(b"\n", len(jobs))[:-1]]
        return [*replies, ending][: len(jobs)]

    def _wait(
        self, walls: Sequence[str], request: bytes, channel: IO[bytes], patience: int
    ) -> Stopped:
        """Run the script to its end. Returns what to say of a job that was then unfinished."""
        windows_needs = ["SYSTEMROOT", "PATH"] if sys.platform == "win32" else []
        with subprocess.Popen(
            [*walls, str(interpreter()), "-S", "-P", worker.__file__],
            stdin=subprocess.PIPE,
            stdout=channel,
            stderr=channel,
            env=ENVIRONMENT | {name: os.environ.get(name, "") for name in windows_needs},
            start_new_session=True,  # or Ctrl-C would look like the student's crash
        ) as process:
            self._running.add(process)
            try:
                process.communicate(request, timeout=0 if self._closed else patience)
            except subprocess.TimeoutExpired:
                return Stopped.OUT_OF_TIME
            finally:
                self._running.discard(process)
                _kill(process)
        return Stopped.CRASHED


def _kill(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    elif process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # with the job that it has forked


def _reply(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return Stopped.OUT_OF_TIME if line == worker.OUT_OF_TIME.strip() else Stopped.CRASHED


def proven_sandbox(private: Sequence[Path]) -> Sandbox:
    """A sandbox that has just failed to reach the first private folder, or the network."""
    sandbox = Sandbox(walls(private))
    if found := leaks(sandbox, private[:1]):
        raise SandboxError(f"The sandbox does not hold: code in it can {', '.join(found)}.")
    return sandbox


def leaks(sandbox: Sandbox, folders: Sequence[Path]) -> list[str]:
    """What code in the sandbox can do that it should not."""
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        decoys = []
        for folder in (*folders, None):
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix=".probe", dir=folder))
            decoy = Path(scratch, "decoy")
            decoy.touch()
            decoys.append(str(decoy))
        job = Job({"decoys": decoys, "port": listener.getsockname()[1]}, megabytes=PROBE_MEGABYTES)
        (reply,) = sandbox.run(try_the_walls, [job])
    if isinstance(reply, Stopped):
        raise SandboxError(f"The probe of the sandbox did not finish: {reply.value}.")
    return list(reply)


def try_the_walls(decoys: list[str], port: int) -> list[str]:
    """Runs inside. Returns the attempts that worked."""
    attempts: list[tuple[str, Callable[[], object]]] = [
        ("use the network", lambda: socket.create_connection(("127.0.0.1", port), 2).close())
    ]
    for decoy in map(Path, decoys):
        attempts.append(("read your files", decoy.read_bytes))
        attempts.append(("change your files", partial(decoy.write_bytes, b"changed")))
    if sys.platform == "linux":
        attempts.append(("pass the memory cap", partial(bytes, PROBE_MEGABYTES * 2**20)))
    return sorted({name for name, attempt in attempts if _works(attempt)})


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, MemoryError):
        return False
    return True
