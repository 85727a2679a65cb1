"""What users stored with release 0.1.0 still opens, and the names that it showed still work.

That release wrote all of `format1.zip`: a marked course folder with manual marks and a comment, a
notebook that has yet to be handed in, and a student's folder with one edited lesson.
`names.txt` lists the names in its docs, lessons and assignments. Neither file may be made again.
"""

import csv
import json
import pkgutil
import shutil
from pathlib import Path

import pytest

from coursework import progress
from coursework.classroom.bundled import FORMAT_1_COPIES, update
from coursework.classroom.course import Course, bundled_files, text_digest
from coursework.cli import main
from coursework.cli.lessons import update_lessons
from coursework.support import notebooks_folder

HERE = Path(__file__).parent
EDITED = "01-thinking-recursively.ipynb"


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(HERE / "format1.zip", tmp_path)
    return tmp_path


def marks(assignment, *columns):
    with Path("grades", f"{assignment}.csv").open(encoding="utf-8-sig", newline="") as file:
        return sorted(tuple(row[column] for column in columns) for row in csv.DictReader(file))


def sources(path):
    return ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]


@pytest.mark.sandbox
def test_a_course_folder_keeps_its_manual_marks_and_comments(stored, monkeypatch):
    monkeypatch.chdir(stored / "course")
    shutil.rmtree("feedback")
    shutil.rmtree("grades")
    assert main(["class", "grade", "sums"]) == 0
    assert marks("sums", "score", "total", "stairs", "essay", "status") == [
        ("", "", "", "", "missing"),
        ("5.5", "0.5", "3", "2", "ok"),
        ("8", "2", "3", "3", "ok"),
    ]
    feedback = Path("feedback", "núñezjosé", "sums", "sums.html").read_text(encoding="utf-8")
    assert "Nearly: add the first number." in feedback


@pytest.mark.sandbox
def test_a_released_assignment_is_marked_as_before(stored, monkeypatch):
    monkeypatch.chdir(stored / "course")
    assert (
        main(["class", "grade", "backtracking", str(stored / "late" / "Grace Hopper.ipynb")]) == 0
    )
    assert marks("backtracking", "score", "colourings", "status") == [
        ("17", "0", "ok"),
        ("20", "3", "ok"),
        ("20", "3", "ok"),
    ]


@pytest.mark.sandbox
def test_an_answer_that_changes_in_the_first_run_is_still_noticed(stored, monkeypatch):
    monkeypatch.chdir(stored / "course")
    notebook = Path("submitted", "núñezjosé", "sums", "sums.ipynb").read_bytes()
    later = stored / "José Núñez.ipynb"
    later.write_bytes(notebook.replace(b"def total(", b"def  total("))
    assert main(["class", "grade", "sums", str(later)]) == 0
    assert ("0.5", "total changed after a manual mark") in marks("sums", "total", "status")


def test_the_releases_assignments_are_known_to_be_unedited(stored):
    course = Course(stored / "course")
    names = set(course.assignments()) - {"sums"}
    copies = [*map(course.questions, names), *map(course.source, names)]
    assert {copy.name: text_digest(copy) for copy in copies} == FORMAT_1_COPIES


@pytest.mark.parametrize("name", ["backtracking", "expressions", "languages", "trees"])
def test_a_class_that_has_the_old_release_can_take_up_the_corrections(stored, name):
    course = Course(stored / "course")
    course.release(name).parent.mkdir(exist_ok=True)
    course.release(name).touch()
    update(course, name)
    for copy, original in bundled_files(course, name).items():
        assert text_digest(copy) == text_digest(original)


def test_a_released_assignment_can_be_verified(stored, capsys):
    assert main(["verify", str(stored / "late" / "Grace Hopper.ipynb")]) == 0
    assert "count-spellings" in capsys.readouterr().out


def test_a_students_work_is_kept_and_the_other_lessons_are_renewed(stored):
    folder = stored / "student"
    work = (folder / EDITED).read_bytes()
    update_lessons(notebooks_folder(), folder)
    assert (folder / EDITED).read_bytes() == work
    for lesson in notebooks_folder().glob("*.ipynb"):
        if lesson.name != EDITED:
            assert sources(folder / lesson.name) == sources(lesson)


def test_a_students_progress_is_kept(stored, monkeypatch):
    monkeypatch.setenv("COURSEWORK_PROGRESS", str(stored / "student" / ".coursework-progress"))
    shown = repr(progress(1))
    assert "✓ digit-sum" in shown
    assert "✗ reverse" in shown


def test_every_released_name_is_where_it_was():
    for name in (HERE / "names.txt").read_text(encoding="utf-8").split():
        pkgutil.resolve_name(f"coursework.{name}")
