"""Fetching the site's runtime by name and version, through npm and pip, once for each user."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Collection, Sequence
from hashlib import sha256
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from platformdirs import user_cache_path

from coursework.support import CourseworkError, write_file

MAX_QUOTED_LINES = 8
CHECKSUM_BYTES = sha256().digest_size


def node_program(name: str) -> str:
    """Return the path of the program `name`, which is `node` or `npm`."""
    path = shutil.which(name)
    if path is None:
        raise CourseworkError(
            f"Publishing needs the program {name}, which is not installed. It comes with Node.js; "
            "on Debian or Ubuntu, run: sudo apt install npm"
        )
    return path


def npm_files(package: str, names: Collection[str]) -> dict[str, bytes]:
    """Return the files with these `names` in an npm `package`, given as `name@version`."""

    def fetch(folder: Path) -> None:
        command = [node_program("npm"), "pack", "--ignore-scripts", package]
        run(command, folder, f"npm could not fetch {package}")

    (archive,) = cached(package.rpartition("@")[0], [package.encode()], fetch).values()
    with tarfile.open(fileobj=BytesIO(archive)) as tar:
        files = {name: tar.extractfile(f"package/{name}") for name in names}
        return {name: file.read() for name, file in files.items() if file}


def pip_wheels(entry: str, pins: Sequence[str], platform: str, python: str) -> dict[str, bytes]:
    """Return the wheels of `pins` for a `platform` and `python`, cached under `entry`."""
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

    return cached(entry, [option.encode() for option in options], fetch)


def run(command: Sequence[str], folder: Path, failure: str) -> None:
    """Run `command` in `folder`. If it fails, raise an error that begins with `failure`."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last_lines = (done.stderr or done.stdout).strip().splitlines()[-MAX_QUOTED_LINES:]
        raise CourseworkError("\n".join([f"{failure}. It said:", *last_lines]))


def cached(entry: str, inputs: Sequence[bytes], fetch: Callable[[Path], None]) -> dict[str, bytes]:
    """Return the files that `fetch` puts in a folder, reusing them while `inputs` are the same.

    An `entry` is one file: an archive, after a checksum of the archive and the inputs. So an entry
    that is out of date or damaged is noticed, and replaced.
    """
    path = user_cache_path("recursion-coursework") / f"{entry}.cache"
    stored = path.read_bytes() if path.exists() else b""
    archive = stored[CHECKSUM_BYTES:]
    if stored[:CHECKSUM_BYTES] != _checksum(*inputs, archive):
        with tempfile.TemporaryDirectory() as fetched, tempfile.TemporaryDirectory() as packed:
            fetch(Path(fetched))
            archive = Path(shutil.make_archive(f"{packed}/files", "zip", fetched)).read_bytes()
        write_file(path, _checksum(*inputs, archive) + archive)
    with ZipFile(BytesIO(archive)) as files:
        return {name: files.read(name) for name in files.namelist()}


def _checksum(*parts: bytes) -> bytes:
    """Return one SHA-256 digest of all the `parts`, in order."""
    return sha256(b"".join(sha256(part).digest() for part in parts)).digest()
