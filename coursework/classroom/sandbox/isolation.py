"""The command that starts Python with no network, and nothing in view but Python itself."""

import json
import shutil
import site
import sys
from collections.abc import Sequence
from pathlib import Path

from coursework.support import CourseworkError, notebooks_folder

PACKAGE = Path(__file__).resolve().parents[2]
LESSONS = PACKAGE / "course"
SYSTEM = ("/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
MACOS_SYSTEM = ("/usr/lib", "/usr/share", "/System", "/opt/homebrew", "/private/var/db/dyld")
FOLDER = Path("/notebook")  # the one place to write, which bubblewrap keeps in memory
APPARMOR_SETTING = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR_ADVICE = """
This system lets a program use namespaces only if AppArmor has a profile for it, as Ubuntu 24.04 \
does. To allow bubblewrap, and nothing else:

  echo 'abi <abi/4.0>, profile bwrap {path} flags=(unconfined) {{ userns, }}' | sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap

Or, for all programs until the next restart: \
sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"""  # noqa: E501


class SandboxError(CourseworkError):
    """The sandbox is missing, or does not hold."""


Walls = tuple[str, ...]  # a program that isolates another, with its options
NO_WALLS: Walls = ()


def advice_on(complaint: str) -> str:
    """The cure for a known reason that the sandbox does not start."""
    if "libseccomp" in complaint:
        return "\nInstall the package libseccomp2."
    is_restricted = APPARMOR_SETTING.is_file() and APPARMOR_SETTING.read_bytes().strip() == b"1"
    if "bwrap:" in complaint and is_restricted:
        return APPARMOR_ADVICE.format(
            path=Path(shutil.which("bwrap") or "/usr/bin/bwrap").resolve()
        )
    return ""


def interpreter() -> Path:
    # On Windows, the python.exe of a virtual environment only starts another process.
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def libraries() -> list[Path]:
    """The folders of installed packages."""
    folders = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        folders.append(site.getusersitepackages())
    return [Path(folder).resolve() for folder in folders if Path(folder).is_dir()]


def walls(private: Sequence[Path]) -> Walls:
    """This system's walls. The `private` paths stay hidden wherever they are."""
    # Of a clone, only the package is shown: the model answers are beside it.
    shown = [Path(sys.base_prefix).resolve(), interpreter(), *libraries(), PACKAGE]
    hidden = [path.resolve() for path in private if path.exists()] + _oracles()
    program = "sandbox-exec" if sys.platform == "darwin" else "bwrap"
    path = shutil.which(program)
    if path is None:
        raise SandboxError(
            f"{program} is not installed. On Linux and WSL, install the package bubblewrap."
        )
    if program == "bwrap":
        return (path, *_bubblewrap_options([*map(Path, SYSTEM), *shown], hidden))
    return (path, "-p", _macos_profile([*map(Path, MACOS_SYSTEM), *shown], hidden))


def _oracles() -> list[Path]:
    """The folders that hold the lessons' and the assignments' oracles."""
    folders = {LESSONS: "*.py", notebooks_folder(): "*"}  # the students' edition has no assignments
    for folder, pattern in folders.items():
        # They are hidden by path, so oracles that had moved would be left in view.
        if not any(folder.glob(pattern)):
            raise SandboxError(
                f"The oracles to hide are not in {folder}. Install coursework again."
            )
    return [folder.resolve() for folder in folders]


def _bubblewrap_options(shown: list[Path], hidden: list[Path]) -> list[str]:
    options = ["--unshare-all", "--die-with-parent", "--new-session", "--as-pid-1"]
    options += ["--cap-drop", "ALL"]
    covered = [folder for folder in hidden if any(map(folder.is_relative_to, shown))]
    # Outer folders come first, so that a Python inside the course folder still shows.
    for folder in sorted({*shown, *covered}):
        if folder in covered and folder.is_file():
            options += ["--ro-bind", "/dev/null", str(folder)]
        elif folder in covered:
            options += ["--tmpfs", str(folder)]
        else:
            options += ["--ro-bind-try", str(folder), str(folder)]
    options += ["--dev", "/dev", "--tmpfs", str(FOLDER), "--chdir", str(FOLDER)]
    if not any(folder.is_relative_to("/tmp") for folder in shown):
        options += ["--symlink", str(FOLDER), "/tmp"]
    # With nowhere else to write, nothing can fill the memory or be left for the next student.
    for writable in (*sorted(set(map(str, covered))), "/dev", "/"):
        options += ["--remount-ro", writable]
    return options


def _macos_profile(shown: list[Path], hidden: list[Path]) -> str:
    def reading(verdict: str, folder: Path) -> str:
        return f"({verdict} file-read* (subpath {json.dumps(str(folder), ensure_ascii=False)}))"

    rules = [
        "(version 1)",
        "(deny default)",
        "(allow process-exec sysctl-read file-read-metadata file-map-executable)",
        '(allow file-read* (literal "/") (literal "/dev/urandom") (literal "/dev/null"))',
        '(allow file-write-data (literal "/dev/null"))',
    ]
    # A later rule overrides an earlier one, so again the outer folders come first.
    for folder in sorted({*shown, *hidden}):
        rules.append(reading("deny" if folder in hidden else "allow", folder))
    rules.append('(allow file-read* file-write* (subpath (param "FOLDER")))')
    return "\n".join(rules)
