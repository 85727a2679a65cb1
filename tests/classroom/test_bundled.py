"""Corrections to a bundled assignment, after a class has been marked on it."""

import pytest

from coursework.classroom import course as courses
from coursework.classroom.bundled import corrections
from tests.classroom.sums import QUESTIONS, marks, solved


@pytest.fixture
def package(course, tmp_path, monkeypatch):
    """The package's own file for `sums`, from which the course's was copied."""
    path = tmp_path / "package" / "assignments" / "sums.py"
    path.parent.mkdir(parents=True)
    path.write_text(QUESTIONS)
    monkeypatch.setattr(courses, "notebooks_folder", lambda: tmp_path / "package")
    courses.copy_bundled(course, courses.bundled_files(course, "sums"))
    return path


@pytest.mark.sandbox
@pytest.mark.usefixtures("warm_sandbox")
def test_a_correction_is_offered_and_the_marks_that_move_are_listed(
    course, inbox, run, package, warm_sandbox
):
    solved(course, "ada").save(inbox / "ada.ipynb")
    package.write_text(QUESTIONS.replace("oracle=sum", "oracle=len"))
    assert "coursework class update sums" in run("class", "grade", "sums", inbox)
    assert marks(course)["ada"]["total"] == "2"
    assert "Marks that moved (1)\n  ada, total: 2 -> 0\n" in run("class", "update", "sums")
    assert [path.read_text() for path in course.marks("sums", "earlier").iterdir()] == [QUESTIONS]
    assert "Nothing was changed" in run("class", "update", "sums")


def test_the_students_edition_makes_no_course(tmp_path, monkeypatch, run):
    monkeypatch.setattr(courses, "notebooks_folder", lambda: tmp_path)
    assert "students' edition" in run("class", "init", tmp_path / "new", status=1)
    assert not (tmp_path / "new").exists()


def test_an_edited_copy_is_left_alone(course, run, package):
    package.write_text(QUESTIONS + "# corrected")
    course.questions("sums").write_bytes(QUESTIONS.replace("\n", "\r\n").encode())
    assert corrections(course, "sums")
    course.questions("sums").write_text(QUESTIONS + "# mine")
    assert "Nothing was changed" in run("class", "update", "sums")
    assert course.questions("sums").read_text().endswith("# mine")


def test_a_correction_may_not_change_the_variants_that_a_class_has(course, run, package):
    package.write_text(QUESTIONS.replace("9000", "5000"))
    assert "could not mark this class's notebooks" in run("class", "update", "sums", status=1)
    assert course.questions("sums").read_text() == QUESTIONS
