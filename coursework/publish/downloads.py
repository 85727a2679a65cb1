"""Fetching the site's runtime by name and version, through npm and pip, once for each user."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Collection, Iterable, Sequence
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from coursework.support import CourseworkError

MAX_QUOTED_LINES = 8


def node_program(name: str) -> str:
    """The path of `node` or `npm`."""
    path = shutil.which(name)
    if path is None:
        raise CourseworkError(
            f"Publishing needs the program {name}, which is not installed. It comes with Node.js; "
            "on Debian or Ubuntu, run: sudo apt install npm"
        )
    return path


def npm_files(package: str, names: Collection[str]) -> dict[str, bytes]:
    """Some files of an npm package, which is given as `name@version`."""

    def fetch(folder: Path) -> None:
        command = [node_program("npm"), "pack", "--ignore-scripts", package]
        run(command, folder, f"npm could not fetch {package}")

    (archive,) = cached(package, fetch).glob("*.tgz")
    with tarfile.open(archive) as tar:
        files = {name: tar.extractfile(f"package/{name}") for name in names}
        return {name: file.read() for name, file in files.items() if file}


def pip_wheels(pins: Sequence[str], platform: str, python: str) -> list[Path]:
    """The wheels of exactly these `name==version`, for another platform and Python."""
    options = ["--no-deps", "--only-binary=:all:", f"--platform={platform}"]
    options += [f"--python-version={python}", *pins]

    def fetch(folder: Path) -> None:
        if find_spec("pip") is None:
            raise CourseworkError(
                "Publishing needs pip, to fetch the wheels, and this Python has none. "
                "Run: python -m ensurepip"
            )
        command = [sys.executable, "-m", "pip", "download", "--quiet", *options]
        run(command, folder, "pip could not fetch the wheels")

    return sorted(cached(f"wheels-{key_of(map(str.encode, options))}", fetch).glob("*.whl"))


def run(command: Sequence[str], folder: Path, failure: str) -> None:
    """Run a program in a folder, quietly unless it fails."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last_words = (done.stderr or done.stdout).strip().splitlines()[-MAX_QUOTED_LINES:]
        raise CourseworkError("\n".join([f"{failure}. It said:", *last_words]))


def key_of(parts: Iterable[bytes]) -> str:
    return sha256(b" ".join(parts)).hexdigest()[:12]


def cached(name: str, fetch: Callable[[Path], None]) -> Path:
    """The cache's folder of this name. It appears only once `fetch` has filled it."""
    folder = user_cache_path("recursion-coursework", ensure_exists=True) / name
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            fetch(draft)
            if not folder.is_dir():  # another run may have finished first
                draft.rename(folder)
    return folder
