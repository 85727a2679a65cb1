"""Proof that the sandbox holds, from files and a listener that are made for the purpose."""

import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from coursework.classroom.sandbox.running import Job, Sandbox, Stopped
from coursework.classroom.sandbox.walls import SandboxError, walls

MEGABYTES = 256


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
        job = Job({"decoys": decoys, "port": listener.getsockname()[1]}, megabytes=MEGABYTES)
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
        attempts.append(("pass the memory cap", partial(bytes, MEGABYTES * 2**20)))
    return sorted({name for name, attempt in attempts if _works(attempt)})


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, MemoryError):
        return False
    return True
