"""Writing wheels. The students' is made from the installed package, so it needs no clone."""

import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Mapping
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, metadata
from pathlib import Path

import coursework
from coursework.support import CourseworkError, visible_files

DISTRIBUTION = "recursion-coursework"
PACKAGE = Path(coursework.__file__).parent
FIELDS = ("Summary", "License-Expression", "Requires-Python", "Provides-Extra", "Requires-Dist")
WHEEL = "Wheel-Version: 1.0\nGenerator: coursework\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
ENTRY_POINTS = "[console_scripts]\ncoursework = coursework.cli:main\n"


def write_students_wheel(lessons: Mapping[str, bytes], folder: Path) -> Path:
    """Write a wheel with `lessons` and no assignments into `folder`, and return its path."""
    files = {f"coursework/notebooks/{name}": content for name, content in lessons.items()}
    for name, path in visible_files(PACKAGE).items():
        if not name.startswith("notebooks/"):
            files[f"coursework/{name}"] = path.read_bytes()
    try:
        installed = metadata(DISTRIBUTION)
    except PackageNotFoundError:
        raise CourseworkError(
            f"The course is not installed as {DISTRIBUTION}. In its folder, run: "
            "pip uninstall coursework, and then: pip install '.[publish]'"
        ) from None
    fields = [f"{name}: {value}" for name in FIELDS for value in installed.get_all(name, [])]
    return write_wheel(folder, DISTRIBUTION, coursework.__version__, files, fields, ENTRY_POINTS)


def write_wheel(
    folder: Path,
    name: str,
    version: str,
    files: Mapping[str, bytes],
    fields: Iterable[str] = (),
    entry_points: str = "",
) -> Path:
    """Write a pure-Python wheel of `files` into `folder`, reproducibly, and return its path.

    It is release `version` of `name`. `fields` are more lines of metadata, and `entry_points` is
    the text of entry_points.txt.
    """
    stem = f"{name.replace('-', '_')}-{version}"
    header = ["Metadata-Version: 2.4", f"Name: {name}", f"Version: {version}", *fields, ""]
    about = {"METADATA": "\n".join(header), "WHEEL": WHEEL, "entry_points.txt": entry_points}
    members = dict(sorted(files.items()))
    members |= {f"{stem}.dist-info/{file}": text.encode() for file, text in about.items()}
    record = f"{stem}.dist-info/RECORD"
    rows = [_record_row(member, content) for member, content in members.items()]
    members[record] = "\n".join([*rows, f"{record},,\n"]).encode()
    path = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for member, content in members.items():
            entry = zipfile.ZipInfo(member)
            entry.external_attr = 0o100644 << 16  # an ordinary file that anyone may read
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def _record_row(member: str, content: bytes) -> str:
    """Return the line of a wheel's RECORD for the file `member`: the hash and size of `content`."""
    digest = urlsafe_b64encode(sha256(content).digest()).rstrip(b"=").decode()
    return f'"{member}",sha256={digest},{len(content)}'
