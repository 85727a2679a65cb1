"""The files in grades/, which an instructor may well edit, and so are never just overwritten."""

from collections.abc import Callable, Sequence
from pathlib import Path

from coursework.classroom.course import Course, digest, read_stored, write_file, write_stored
from coursework.classroom.intake.tables import as_text
from coursework.classroom.outputs.rows import Row, number

COLUMNS = ("student", "score", "max_score", "status")


def marks_table(questions: Sequence[str], rows: Sequence[Row]) -> list[list[str]]:
    table = [[*COLUMNS, *questions]]
    for row in rows:
        summary = [as_text(row.label), number(row.score), number(row.points), as_text(row.status)]
        table.append(summary + [number(row.marks[name].score) for name in questions])
    return table


def write_grades(course: Course, filename: str, data: bytes, warn: Callable[[str], None]) -> Path:
    """Write a file of marks, first setting aside the earlier one if someone has changed it."""
    path = course.grades(filename)
    receipt = course.marks(f"{filename}.json")
    if path.exists():
        present = path.read_bytes()
        written = read_stored(receipt).get("digest") if receipt.exists() else None
        if present != data and digest(present) != written:
            kept = path.with_stem(f"{path.stem}-edited-{digest(present)[:6]}")
            write_file(kept, present)
            warn(f"grades/{filename} had been edited. Your copy is now grades/{kept.name}.")
    write_file(path, data)
    write_stored(receipt, {"digest": digest(data)})
    return path
