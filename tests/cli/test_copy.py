"""`coursework copy`, and an instructor's own lessons."""

import shutil
import subprocess
import sys

import pytest

from coursework.cli import main
from coursework.cli.lessons import lessons_in
from coursework.support import notebooks_folder
from tests.cli.own_lessons import FILES, NAME, write_own_lessons


@pytest.fixture
def own(tmp_path):
    return write_own_lessons(tmp_path / "own")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "student"


@pytest.fixture
def copy(own, folder, capsys):
    def copy(status=0):
        assert main(["copy", str(folder), "--add", str(own)]) == status
        return "".join(capsys.readouterr())

    return copy


def test_only_what_the_lessons_use_comes_with_them(copy, folder):
    assert "uses them: answers.py, marks.csv" in copy()
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}
    lessons = {path.name for path in lessons_in(notebooks_folder())}
    assert names == lessons | {NAME, *FILES} - {"answers.py", "marks.csv"}


def test_progress_covers_them_in_any_notebook(copy, folder):
    copy()
    main(["copy", str(folder)])
    command = [sys.executable, "-c", "import coursework; print(coursework.progress())"]
    shown = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert "Lesson 40: ○ my-triangle" in shown.stdout, shown.stderr


def test_a_module_is_upgraded_as_a_lesson_is(copy, own, folder):
    copy()
    (folder / "data" / "walls.txt").write_text("mine")
    (own / "data" / "walls.txt").write_text("five walls")
    (own / "helpers" / "limits.py").write_text("TOP = 13")
    assert "Kept your walls.txt; the new version is walls-new.txt" in copy()
    assert (folder / "data" / "walls.txt").read_text() == "mine"
    assert (folder / "helpers" / "limits.py").read_text() == "TOP = 13"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (shutil.rmtree, "There is no folder"),
        (lambda own: (own / NAME).unlink(), "There is no notebook"),
        (lambda own: (own / NAME).write_text("[]"), "is not a notebook"),
        (
            lambda own: (own / NAME).rename(own / lessons_in(notebooks_folder())[0].name),
            "There is already a 01-",
        ),
        (
            lambda own: shutil.copy(notebooks_folder() / "assignments/trees.py", own / "mazes.py"),
            "holds graded questions",
        ),
    ],
)
def test_a_bad_folder_is_refused_before_anything_is_copied(copy, own, folder, spoil, message):
    spoil(own)
    assert message in copy(status=1)
    assert not folder.exists()


def test_the_instructors_originals_are_not_the_students_folder(own, capsys):
    assert main(["copy", str(own), "--add", str(own)]) == 1
    assert "is where the lessons come from" in capsys.readouterr().err
