"""`coursework copy`, and an instructor's own lessons."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from coursework.classroom.assignment import load_assignment
from coursework.classroom.course import create_course
from coursework.classroom.release import release
from coursework.cli import main
from coursework.cli.lessons import RECORD, lessons_in
from coursework.exercises import Report
from coursework.support import added_modules, notebooks_folder, write_file
from tests.classroom.sums import QUESTIONS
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
    given, left = copy().splitlines()[:2]
    assert NAME in given
    assert "helpers/limits.py" in given
    assert left.endswith("uses them: answers.py, marks.csv")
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
            "There is already a 00-",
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


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell("def f():\n    ### BEGIN SOLUTION\n    return 42\n    ### END SOLUTION"),
        new_markdown_cell("Why?\n\n=== BEGIN MARK SCHEME ===\n42\n=== END MARK SCHEME ==="),
        new_markdown_cell("BEGIN SOLUTION\n42\nEND SOLUTION"),
        new_markdown_cell("42", metadata={"nbgrader": {"solution": True, "grade_id": "why"}}),
    ],
)
def test_what_nbgrader_would_take_out_is_refused(copy, own, cell):
    nbformat.write(new_notebook(cells=[cell]), own / "essay.ipynb")
    assert "essay.ipynb holds graded questions" in copy(status=1)


def test_a_released_assignment_may_be_added(copy, own, tmp_path):
    course = create_course(tmp_path / "class")
    course.questions("sums").write_text(QUESTIONS, encoding="utf-8")
    release(course, load_assignment(course, "sums"))
    shutil.copy(course.release("sums"), own)
    assert "Added sums.ipynb" in copy()


@pytest.mark.parametrize("trace", ["an answer", "a saved pass"])
def test_a_solved_copy_of_a_release_stays_behind(copy, own, folder, tmp_path, trace):
    course = create_course(tmp_path / "class")
    course.questions("sums").write_text(QUESTIONS, encoding="utf-8")
    release(course, load_assignment(course, "sums"))
    notebook = nbformat.read(course.release("sums"), as_version=4)
    cell = next(each for each in notebook.cells if each.id == "answer-1")
    if trace == "an answer":
        cell.source = cell.source.replace("...", "return 0")
    else:
        card = Report("total", None, "Right.").text()
        cell.outputs = [new_output("execute_result", {"text/plain": card})]
    nbformat.write(notebook, own / "sums.ipynb")
    assert "Left out sums.ipynb, as it is an assignment with answers" in copy()
    assert not (folder / "sums.ipynb").exists()


def test_a_course_folder_is_brought_up_to_date_from_inside(folder, monkeypatch):
    write_file(folder / RECORD, "")
    monkeypatch.chdir(folder)
    assert main(["copy"]) == 0
    assert lessons_in(folder)
    assert not (folder / "recursion-course").exists()


@pytest.mark.parametrize(
    ("name", "is_given"),
    [
        ("answers", False),
        ("Mazes SOLUTIONS", False),
        ("mazesSolution", False),
        ("week3_answer_key", False),
        ("40-mazes-solved", False),
        ("40-mazes (teacher)", False),
        ("02-solutions", False),
        ("41-counting-solutions", True),
        ("monkey-puzzles", True),
    ],
)
def test_a_notebook_that_is_named_as_answers_stays_behind(copy, own, folder, name, is_given):
    cells = [new_code_cell("import answers")]
    nbformat.write(new_notebook(cells=cells), own / f"{name}.ipynb")
    assert (f"Left out {name}.ipynb, as its name" in copy()) != is_given
    assert (folder / f"{name}.ipynb").exists() == (folder / "answers.py").exists() == is_given


@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize(
    ("exercise", "is_given"), [("my-triangle", False), ("reverse", False), ("a-demo", True)]
)
def test_a_notebook_that_has_passed_anothers_exercise_stays_behind(
    copy, own, folder, exercise, is_given, escaped
):
    card = new_output("execute_result", {"text/plain": Report(exercise, None, "Right.").text()})
    notebook = new_notebook(cells=[new_code_cell(f'check("{exercise}", f)', outputs=[card])])
    write_file(own / "mine.ipynb", json.dumps(notebook, ensure_ascii=escaped))
    assert (f"Left out mine.ipynb, as it has a pass for {exercise}" in copy()) != is_given
    assert (folder / "mine.ipynb").exists() == is_given


def test_a_module_that_has_gone_is_no_longer_imported(copy, folder):
    copy()
    main(["copy", str(folder)])
    assert added_modules(folder) == ["mazes"]
    (folder / "mazes.py").unlink()
    main(["copy", str(folder)])
    assert added_modules(folder) == []
