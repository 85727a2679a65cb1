"""The two ways to show a student's code nothing but Python and its libraries.

Bubblewrap needs no rights, but it needs namespaces, which a container does not allow. There the
marker is root, so it builds a chroot jail: a folder that holds only what the code may see. That
does not depend on the owners and modes of the course's files, which a shared folder may not keep.
"""

import os
import shutil
import site
import stat
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from coursework.support import CourseworkError, notebooks_folder

PACKAGE = Path(__file__).resolve().parents[2]
LESSONS = PACKAGE / "course"
SYSTEM = ("/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
FOLDER = Path("/notebook")  # the one place to write, which bubblewrap keeps in memory

# The system's shared libraries that the standard library and the usual wheels load.
SHARED_LIBRARIES = "bz2 crypto dl expat ffi gcc_s gomp lzma pthread rt sqlite3 ssl stdc++ uuid z"
# Folders with nothing to import. Where `site-packages` is in use, it is added in its own right.
NOT_IMPORTED = {"site-packages", "static", "test", "tests"}

APPARMOR_SETTING = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR_ADVICE = """
This system lets a program use namespaces only if AppArmor has a profile for it, as Ubuntu 24.04 \
does. To allow bubblewrap, and nothing else:

  echo 'abi <abi/4.0>, profile bwrap {path} flags=(unconfined) {{ userns, }}' | sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap

Or, for all programs until the next restart: \
sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"""  # noqa: E501
NO_BUBBLEWRAP = (
    "bwrap is not installed. On Linux and WSL, install the package bubblewrap. "
    "On macOS and Windows, mark in a container: see docs/containers.md."
)


class SandboxError(CourseworkError):
    """The sandbox is missing, or does not isolate the code."""


def advice_on(complaint: str) -> str:
    """Return the cure for `complaint`, if it is a known reason that a sandbox does not start."""
    if "libseccomp" in complaint:
        return "\nInstall the package libseccomp2."
    is_restricted = APPARMOR_SETTING.is_file() and APPARMOR_SETTING.read_bytes().strip() == b"1"
    advice = APPARMOR_ADVICE.format(path=os.path.realpath(shutil.which("bwrap") or "bwrap"))
    return advice if "bwrap:" in complaint and is_restricted else ""


def interpreter() -> Path:
    """Return the path of Python itself, and not of a virtual environment's launcher."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def libraries() -> list[Path]:
    """Return the folders of installed packages."""
    own = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    folders = map(Path, site.getsitepackages() + own)
    return [folder.resolve() for folder in folders if folder.is_dir()]


def _hidden(private: Sequence[Path]) -> list[Path]:
    """Return the `private` paths, and the folders with the lessons' and assignments' oracles."""
    oracles = {LESSONS: "*.py", notebooks_folder(): "*"}  # the students' edition has no assignments
    for folder, pattern in oracles.items():
        # They are hidden by path, so oracles that had moved would be left in view.
        if not any(folder.glob(pattern)):
            raise SandboxError(
                f"The oracles to hide are not in {folder}. Install coursework again."
            )
    return [path.resolve() for path in (*private, *oracles) if path.exists()]


def bubblewrap_command(private: Sequence[Path]) -> list[str]:
    """Return the words that run a program in bubblewrap, with the `private` paths hidden."""
    # Of a clone, only the package is shown: the model answers are beside it.
    shown = [*map(Path, SYSTEM), Path(sys.base_prefix).resolve(), interpreter(), PACKAGE]
    shown += libraries()
    covered = [path for path in _hidden(private) if any(map(path.is_relative_to, shown))]
    if not (program := shutil.which("bwrap")):
        raise SandboxError(NO_BUBBLEWRAP)
    words = [program, "--unshare-all", "--die-with-parent", "--new-session", "--as-pid-1"]
    # Outer folders come first, so that a Python inside the course folder still shows.
    for path in sorted({*shown, *covered}):
        if path not in covered:
            words += ["--ro-bind-try", str(path), str(path)]
        elif path.is_file():
            words += ["--ro-bind", "/dev/null", str(path)]
        else:
            words += ["--tmpfs", str(path)]
    words += ["--cap-drop", "ALL", "--dev", "/dev", "--tmpfs", str(FOLDER), "--chdir", str(FOLDER)]
    if not any(path.is_relative_to("/tmp") for path in shown):
        words += ["--symlink", str(FOLDER), "/tmp"]
    # With nowhere else to write, nothing can fill the memory or be left for the next student.
    for writable in (*sorted(set(map(str, covered))), "/dev", "/"):
        words += ["--remount-ro", writable]
    return words


def build_jail(private: Sequence[Path]) -> tempfile.TemporaryDirectory[str]:
    """Return a new folder with Python's files at their usual paths, but for the `private` ones."""
    jail = tempfile.TemporaryDirectory(prefix="coursework-jail-")
    # The root is one level down, where no other user of the machine can reach it.
    root = f"{jail.name}/root"
    for path in dict.fromkeys(_python_files(set(map(str, _hidden(private))))):
        _add_to_jail(path, Path(root + path))
    Path(root, "dev").mkdir()
    with suppress(OSError):  # some containers allow no devices
        os.mknod(f"{root}/dev/null", stat.S_IFCHR, os.makedev(1, 3))
        Path(root, "dev/null").chmod(0o666)
    for folder, _, _ in os.walk(root):
        Path(folder).chmod(0o755)  # whatever the umask is
    return jail


def _python_files(hidden: set[str]) -> Iterator[str]:
    """Yield the path of each file that importing a module may need, unless it is in `hidden`."""
    for top in (Path(sysconfig.get_path("stdlib")).resolve(), *libraries(), PACKAGE):
        for folder, inner, names in os.walk(top):
            inner[:] = [
                name for name in {*inner} - NOT_IMPORTED if f"{folder}/{name}" not in hidden
            ]
            yield from {f"{folder}/{name}" for name in names} - hidden
    yield from map(str, Path(sys.base_prefix, "lib").resolve().glob("*.so*"))  # as conda has them
    for name in SHARED_LIBRARIES.split():
        for folder in (f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}", "/usr/lib64"):
            yield from map(str, Path(folder).glob(f"lib{name}.so.*"))


def _add_to_jail(path: str, target: Path) -> None:
    """Make `target` a file that everyone can read and only root can change, the same as `path`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    source = Path(path).resolve() if Path(path).is_symlink() else Path(path)
    with suppress(OSError):  # a hard link is quicker, but cannot cross file systems
        if source.stat().st_mode & 0o026 == 0o004:
            target.hardlink_to(source)
    if not target.exists() and source.is_file():
        shutil.copy2(source, target)
        target.chmod(0o644)
