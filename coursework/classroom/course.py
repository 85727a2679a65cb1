"""The course folder: nbgrader's layout, with our questions, secret and marks beside it."""

import hashlib
import hmac
import json
import re
import secrets
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from coursework.support import InputError, notebooks_folder, quoted, write_file

FORMAT = 3  # of course.json, and the records in marks/

NBGRADER_CONFIG = """\
from pathlib import Path

from coursework.classroom.formgrader import configure

c = get_config()
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "{course_id}"

# Sends nbgrader's Generate, Autograde and Generate Feedback through coursework.
# Without this line, nbgrader would run the students' code outside the sandbox.
configure(c)
"""


@dataclass(frozen=True)
class Course:
    """Where everything in a course folder is."""

    root: Path

    @cached_property
    def secret(self) -> str:
        """Return the text of the course's secret.txt, or raise an error if it is missing or
        empty."""
        path = self.root / "secret.txt"
        secret = path.read_text(encoding="utf-8").strip() if path.is_file() else ""
        if not secret:
            raise InputError(
                f"{path} is missing or empty. Restore it from a backup: "
                "the variants that were released to the class depend on it."
            )
        return secret

    def draw(self, *purpose: object) -> str:
        """Return hex digits that the secret and `purpose` fix, and that reveal neither."""
        return hmac.digest(self.secret.encode(), repr(purpose).encode(), "sha256").hex()

    def assignments(self) -> list[str]:
        """Return the assignments' names. One of written questions needs only a source notebook."""
        sources = (
            path for path in self.root.glob("source/*/*.ipynb") if path == self.source(path.stem)
        )
        return sorted({path.stem for path in (*self.root.glob("questions/*.py"), *sources)})

    def questions(self, name: str) -> Path:
        """Return the path of the Python file with the questions of the assignment `name`."""
        # Not in source/, since nbgrader copies every file there into the release.
        return self.root / "questions" / f"{name}.py"

    def source(self, name: str) -> Path:
        """Return the path of the instructor's source notebook for the assignment `name`."""
        return self.root / "source" / name / f"{name}.ipynb"

    def release(self, name: str) -> Path:
        """Return the path of the notebook that students get for the assignment `name`."""
        return self.root / "release" / name / f"{name}.ipynb"

    def submitted(self, name: str, student: str) -> Path:
        """Return the path of the notebook that `student` handed in for the assignment `name`."""
        return self.root / "submitted" / student / name / f"{name}.ipynb"

    def autograded(self, name: str, student: str) -> Path:
        """Return the path of the marked notebook of `student` for the assignment `name`."""
        return self.root / "autograded" / student / name / f"{name}.ipynb"

    def feedback(self, name: str, student: str) -> Path:
        """Return the path of the feedback page of `student` for the assignment `name`."""
        return self.root / "feedback" / student / name / f"{name}.html"

    def withdrawn(self, name: str) -> Path:
        """Return the folder of the submissions withdrawn from the assignment `name`."""
        return self.root / "withdrawn" / name

    def grades(self, filename: str) -> Path:
        """Return the path of `filename` in grades/, which has what the instructor reads and
        uploads.
        """
        return self.root / "grades" / filename

    def marks(self, *parts: str) -> Path:
        """Return a path in marks/, which has the marker's own records."""
        return self.root.joinpath("marks", *parts)


def open_course(folder: Path) -> Course:
    """Return the course that is in `folder`, or in a folder above it."""
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if (root / "course.json").is_file():
            read_stored(root / "course.json")
            return Course(root)
    raise InputError(
        f"{folder} is not a course folder. Change to yours, "
        "or make one with `coursework class init FOLDER`."
    )


def create_course(folder: Path) -> Course:
    """Make a course in `folder`, with the package's assignments. Files already there are kept."""
    course = Course(folder.resolve())
    bundled = sorted((notebooks_folder() / "assignments").glob("*.py"))
    if not bundled:
        raise InputError(
            "This is the students' edition, which has no assignments. "
            "In a clone of the course, run: pip install '.[classroom]'"
        )
    if re.search(r"[\[\]*?]", str(course.root)):
        raise InputError(
            f"nbgrader cannot work in {course.root}, as the path has one of [ ] * ? in it. "
            "Choose another folder."
        )
    config = course.root / "nbgrader_config.py"
    if config.exists() and "configure(c)" not in config.read_text(encoding="utf-8"):
        raise InputError(f"{course.root} holds another nbgrader course. Choose a new folder.")
    if not (course.root / "course.json").exists():
        _start(course, config)
    for questions in bundled:
        files = bundled_files(course, questions.stem)
        copy_bundled(course, {copy: files[copy] for copy in files if not copy.exists()})
    return course


def _start(course: Course, config: Path) -> None:
    """Give a new `course` its secret, its course.json, and nbgrader's settings in `config`."""
    if not config.exists():
        course_id = re.sub(r"[^\w-]+", "-", course.root.name, flags=re.ASCII)
        write_file(config, NBGRADER_CONFIG.format(course_id=course_id))
    secret = course.root / "secret.txt"
    if not secret.exists():
        secret.touch(mode=0o600)
        secret.write_text(secrets.token_hex(32) + "\n", encoding="utf-8")
    write_stored(course.root / "course.json", {})


def bundled_files(course: Course, name: str) -> dict[Path, Path]:
    """Map the path in `course` of each file of the assignment `name` to the package's original."""
    folder = notebooks_folder() / "assignments"
    copies = (course.questions(name), course.source(name))
    return {copy: folder / copy.name for copy in copies if (folder / copy.name).exists()}


def copy_bundled(course: Course, files: dict[Path, Path]) -> None:
    """Copy the package's `files` to `course`, noting digests that will show any later edit."""
    settings = course.root / "course.json"
    copied = read_stored(settings).get("copied", {})
    for copy, original in files.items():
        write_file(copy, original.read_bytes())
        copied[copy.name] = text_digest(original)
        write_stored(settings, {"copied": copied})


def text_digest(path: Path) -> str:
    """Return a digest of the text in the file at `path`."""
    return digest(path.read_text(encoding="utf-8", errors="replace"))  # whatever its line endings


def write_stored(path: Path, fields: dict[str, Any]) -> None:
    """Write `fields`, which may hold dataclasses, to `path` as JSON with its format's number."""
    write_file(path, json.dumps({"format": FORMAT, **fields}, default=vars) + "\n")


def read_stored(path: Path) -> dict[str, Any]:
    """Return the fields that `write_stored` put in `path`. Refuse an unknown format."""
    try:
        fields = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}). Restore it from a backup.") from None
    if fields.get("format") not in range(1, FORMAT + 1):
        raise InputError(
            f"{path} has format {quoted(fields.get('format'))}, and this version of coursework "
            f"reads up to format {FORMAT}. Upgrade coursework."
        )
    return fields


def digest(*parts: object) -> str:
    """Return a short fingerprint of `parts`, which are plain values.

    >>> digest("a", "b") == digest("ab")
    False
    """
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
