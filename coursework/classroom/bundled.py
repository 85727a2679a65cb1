"""Taking up corrections to the assignments that come with the package."""

from pathlib import Path

from coursework.classroom.assignment import Assignment, load_assignment
from coursework.classroom.course import (
    Course,
    bundled_files,
    copy_bundled,
    digest,
    read_stored,
    text_digest,
)
from coursework.support import InputError, write_file

# Format 1 did not note what it had copied. These are the files of the one release that wrote it.
FORMAT_1_COPIES = {
    "backtracking.ipynb": "653f826cd9aa9afa",
    "backtracking.py": "ba35e6bdb222af2c",
    "expressions.ipynb": "c1c26cbcdbbd8dba",
    "expressions.py": "2f69d59ad51b8f42",
    "languages.ipynb": "e453b6b36fea66cb",
    "languages.py": "2cb92bd4acdd236c",
    "trees.ipynb": "08b40eef0383b853",
    "trees.py": "0d7a7096128595a0",
}


def corrections(course: Course, name: str) -> dict[Path, Path]:
    """Map each unedited file of the assignment `name` to the package's, where that has changed."""
    copied = FORMAT_1_COPIES | read_stored(course.root / "course.json").get("copied", {})
    return {
        copy: original
        for copy, original in bundled_files(course, name).items()
        if copy.exists() and text_digest(original) != text_digest(copy) == copied.get(copy.name)
    }


def update(course: Course, name: str) -> list[Path]:
    """Take up the corrections to `name`, keeping the old files. Return the paths replaced."""
    present, corrected = load_assignment(course, name), corrections(course, name)
    new = load_assignment(course, name, corrected.get(course.questions(name)))
    if course.release(name).exists() and _outline(new) != _outline(present):
        raise InputError(
            f"The new {name} has other questions, points or variants than the one that you "
            "released, so it could not mark this class's notebooks. Nothing was changed."
        )
    for copy in corrected:
        data = copy.read_bytes()
        write_file(course.marks(name, "earlier", f"{digest(data)[:6]}-{copy.name}"), data)
    copy_bundled(course, corrected)
    return list(corrected)


def _outline(assignment: Assignment) -> object:
    """Return what a correction must keep of `assignment`, to mark the notebooks of its release."""
    return [
        (each.name, each.answer_name, each.points, each.variants) for each in assignment.questions
    ]
