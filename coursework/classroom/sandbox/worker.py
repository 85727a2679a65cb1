"""The script that runs in the sandbox: it does each job within its limits, and replies in a line.

It is started by its path, and imports nothing of ours before it is told where the package is.
Starting Python takes longer than most jobs do, so it starts once and forks for each.
"""

import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import IO, Any, NoReturn

READY = b"ready\n"
OUT_OF_TIME = b"out of time\n"
MAX_REPLY = 16_000_000


def main() -> None:
    request = json.load(sys.stdin.buffer)
    sys.path += request["path"]
    module, _, name = request["function"].partition(":")
    function = getattr(import_module(module), name)
    # The replies have a channel of their own. Whatever the student prints goes nowhere.
    with os.fdopen(os.dup(1), "wb") as channel:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        channel.write(READY)
        channel.flush()
        if sys.platform == "win32":
            _reply(channel, function, request["jobs"][0])
        else:
            _limit(FSIZE=(len(request["jobs"]) + 1) * MAX_REPLY, CORE=0)
            for job in request["jobs"]:
                channel.write(_forked(channel, function, job))
                channel.flush()


def _reply(channel: IO[bytes], function: Callable[..., Any], job: Any) -> NoReturn:
    try:
        channel.write(json.dumps(function(**job["arguments"])).encode() + b"\n")
        channel.flush()
    finally:
        os._exit(0)  # without waiting for any thread that the student's code began


def _forked(channel: IO[bytes], function: Callable[..., Any], job: Any) -> bytes:
    """The line that a child process replies with, which is empty if it dies first."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        channel.close()
        _limit(CPU=job["seconds"], AS=job["megabytes"] * 2**20, NPROC=0)
        signal.alarm(job["patience"])
        with os.fdopen(writing, "wb") as pipe:
            _reply(pipe, function, job)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        line = pipe.readline(MAX_REPLY)
    os.kill(child, signal.SIGKILL)
    _, status = os.waitpid(child, 0)
    if os.waitstatus_to_exitcode(status) in (-signal.SIGXCPU, -signal.SIGALRM):
        return OUT_OF_TIME
    return line if line.endswith(b"\n") else b"\n"


def _limit(**limits: int) -> None:
    import resource

    for name, limit in limits.items():
        # The soft limit on time sends a signal that says why. The hard one cannot be ignored.
        hard = limit + 1 if name == "CPU" else limit
        with suppress(ValueError):  # macOS refuses a cap on memory
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, hard))


if __name__ == "__main__":
    main()
