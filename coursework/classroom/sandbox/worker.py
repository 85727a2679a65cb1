"""The script that runs in the sandbox: a fork server, with a fresh process for each job.

Starting Python and IPython takes far longer than a notebook does, so the server starts once. It
never reads a job or a reply: it only hands each child the socket that carries them. So nothing of
one student's is in the memory that the next one inherits.

It is started by its path, and imports nothing of ours before it is told where the package is.
"""

import ctypes
import errno
import faulthandler
import gc
import json
import os
import shutil
import signal
import site
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, NoReturn

READY, DONE = b"ready\n", b"done\n"
MAX_HEADER = 2**16
MAX_FOLDER = 32 * 2**20
MAX_FILES = 2_000
MAX_OPEN_FILES = 64

# All that a job may ask of Linux. Nothing here starts a process or a thread, signals or inspects
# another, or makes anything that would outlast the job outside its folder. Unlike RLIMIT_NPROC,
# this binds root too.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek _llseek open openat close dup dup2 dup3 fcntl
    fcntl64 ioctl pipe pipe2 stat stat64 lstat lstat64 fstat fstat64 newfstatat fstatat64 statx
    access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir
    mkdirat rmdir unlink unlinkat rename renameat renameat2 chmod fchmod fchmodat umask utimensat
    ftruncate ftruncate64 fsync fdatasync flock brk mmap mmap2 munmap mremap mprotect madvise
    rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack alarm setitimer getitimer futex
    restart_syscall poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    socketpair getsockname sendto recvfrom nanosleep clock_nanosleep clock_gettime clock_gettime64
    clock_getres gettimeofday time times getrusage getrlimit ugetrlimit setrlimit getrandom uname
    sysinfo getpid getppid gettid getuid geteuid getgid getegid sched_getaffinity sched_yield exit
    exit_group
"""
ALLOW, REFUSE, EQUALS = 0x7FFF0000, 0x00050000 | errno.EPERM, 4  # from seccomp.h


@dataclass(frozen=True)
class Channel:
    """Carries a job's replies out of the sandbox. Whatever the job prints goes nowhere."""

    stream: IO[bytes]
    is_timed: bool = True  # nothing can stop a job that shares its caller's process

    def write(self, line: bytes) -> None:
        """Write the bytes `line` to the stream, and flush it."""
        self.stream.write(line)
        self.stream.flush()

    def send(self, reply: object) -> None:
        """Write `reply` as one line of JSON."""
        self.write(json.dumps(reply).encode() + b"\n")

    def allow(self, seconds: int) -> None:
        """End the job unless it asks again within `seconds` of processor time."""
        if not self.is_timed:
            return
        if sys.platform == "win32":
            faulthandler.dump_traceback_later(seconds, exit=True, file=2)
        else:
            signal.setitimer(signal.ITIMER_PROF, seconds)


def do_job(function: Callable[..., bool], line: bytes, channel: Channel) -> None:
    """Call `function` with `channel`, and with the arguments in `line`, which is JSON."""
    arguments = json.loads(line)
    channel.write(READY)
    if function(channel, **arguments):
        channel.write(DONE)


def main() -> None:
    """Do one job, or serve many, as the JSON settings in the script's argument say."""
    settings = json.loads(sys.argv.pop())
    sys.path += [settings["package"], *settings["libraries"]]
    # The recorder asks this which code is a library's, and a virtual environment is not active.
    site.getsitepackages = lambda prefixes=None: settings["libraries"]
    source, devnull = os.dup(0), os.open(os.devnull, os.O_RDWR)
    if "function" in settings:  # there is no fork, so this Python is for one job
        streams = os.fdopen(source, "rb"), os.fdopen(os.dup(1), "wb")
        _do_job_and_exit(resolve_name(settings["function"]), *streams, devnull)
    confine = _system_call_filter() if settings["is_isolated"] else lambda: None
    if settings["jail"]:
        _enter_jail(**settings["jail"])
    _serve(socket.socket(fileno=source), devnull, confine, settings["memory"])


def _enter_jail(root: str, user: int) -> None:
    """Make `root` all that this process can see, and become `user`, in a new home folder."""
    os.chroot(root)
    Path.home().mkdir(0o700)
    os.chown(Path.home(), user, user)
    os.chdir(Path.home())
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _serve(control: socket.socket, devnull: int, confine: Callable[[], None], memory: int) -> None:
    """Fork for each job that `control` brings, and answer with the child's exit status.

    Each child is limited to `memory` bytes, calls `confine`, and sends its output to `devnull`.
    """
    folder = Path.cwd()
    gc.set_threshold(10_000)  # a recording is many small objects, which all stay in use
    while (message := socket.recv_fds(control, MAX_HEADER, 1))[0]:
        name, *preparations = message[0].decode().splitlines()
        function = resolve_name(name)
        for preparation in preparations:
            _prepare(preparation)
        _empty(folder)
        with socket.socket(fileno=message[1][0]) as channel:
            if (child := os.fork()) == 0:
                control.close()
                _limit(AS=memory, FSIZE=MAX_FOLDER, NOFILE=MAX_OPEN_FILES, NPROC=0, CORE=0)
                confine()
                _do_job_and_exit(function, channel.makefile("rb"), channel.makefile("wb"), devnull)
        control.sendall(str(_wait(child, folder)).encode())
        _empty(folder)  # now, since a preparation may read settings from it


@cache
def _prepare(call: str) -> None:
    """Make `call`, which is a function's name and its arguments as JSON, the first time only."""
    name, *arguments = json.loads(call)
    resolve_name(name)(*arguments)
    gc.freeze()  # or each child's collector would touch, and so copy, every page


def _empty(folder: Path) -> None:
    """Delete all in `folder`. If that fails, the server ends, and the next has a new folder."""
    folder.chmod(0o700)
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _do_job_and_exit(
    function: Callable[..., bool], source: IO[bytes], sink: IO[bytes], devnull: int
) -> NoReturn:
    """Call `function` with the arguments in `source`, and exit. Replies go to `sink`, and the
    standard streams to `devnull`.
    """
    try:
        for stream in (0, 1, 2):
            os.dup2(devnull, stream)
        do_job(function, source.readline(), Channel(sink))
    finally:
        os._exit(0)


def _wait(child: int, folder: Path) -> int:
    """Return the exit status of `child`, which is made to crash if it overfills `folder`."""
    is_overfull = False

    def watch(*_: object) -> None:
        nonlocal is_overfull
        if is_overfull := _is_overfull(folder):
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
        signal.setitimer(signal.ITIMER_REAL, 0 if is_overfull else 0.02)

    signal.signal(signal.SIGALRM, watch)
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    return 1 if is_overfull else status


def _is_overfull(folder: Path) -> bool:
    """Return whether `folder` holds too many bytes or files, or hides some from being counted."""
    if folder.is_mount():  # it is in memory, where even a deleted file counts while it is open
        disk = os.statvfs(folder)
        size = (disk.f_blocks - disk.f_bfree) * disk.f_frsize
        return size > MAX_FOLDER or disk.f_files - disk.f_ffree > MAX_FILES
    try:
        paths = list(islice(_paths_below(folder), MAX_FILES + 1))
        return len(paths) > MAX_FILES or sum(path.lstat().st_size for path in paths) > MAX_FOLDER
    except OSError as error:  # a file may well be deleted while the rest are counted
        return not isinstance(error, FileNotFoundError | NotADirectoryError)


def _paths_below(folder: Path) -> Iterator[Path]:
    """Yield every path below `folder`. Unlike `rglob`, raise an error at one that is locked."""
    for path in (paths := list(folder.iterdir())):
        yield path
        paths += path.iterdir() if path.is_dir() else []


def _limit(**limits: int) -> None:
    """Set each of this process's resource limits, which are named without their `RLIMIT_`."""
    import resource

    for name, limit in limits.items():
        with suppress(ValueError):  # macOS refuses a cap on memory
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))


def _system_call_filter() -> Callable[[], None]:
    """Return a function that confines the process which calls it to SYSTEM_CALLS, for good."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(REFUSE))

    def allow(name: str, *condition: object) -> None:
        # A call that this kind of processor lacks is ignored.
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        seccomp.seccomp_rule_add_array(rules, ALLOW, number, len(condition), *condition or [None])

    for name in SYSTEM_CALLS.split():
        allow(name)
    allow("prlimit64", ctypes.byref(_Comparison(0, EQUALS, 0)))  # only its own limits

    def confine() -> None:
        if error := seccomp.seccomp_load(rules):
            raise OSError(-error, "The filter of system calls could not be loaded")

    return confine


class _Comparison(ctypes.Structure):
    """libseccomp's `scmp_arg_cmp`: a condition on an argument of a system call."""

    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("value", ctypes.c_uint64),
        ("mask", ctypes.c_uint64),
    )


if __name__ == "__main__":
    main()
