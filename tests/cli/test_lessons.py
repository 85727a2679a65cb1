import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from coursework import CourseworkError
from coursework.cli.lessons import RECORD, update_lessons

NAME = "01-first.ipynb"


class Student:
    """A student's folder, and the releases that reach it."""

    def __init__(self, root):
        self.source, self.folder = root / "release", root / "my café [1]"
        self.source.mkdir()

    def upgrade(self, text):
        output = new_output("stream", text="saved output")
        cell = new_code_cell(text, outputs=[output], execution_count=1)
        nbformat.write(new_notebook(cells=[cell]), self.source / NAME)
        return update_lessons(self.source, self.folder)

    def read(self, name=NAME):
        return nbformat.read(self.folder / name, as_version=4)

    def edit(self, text, name=NAME):
        nbformat.write(new_notebook(cells=[new_code_cell(text)]), self.folder / name)

    def files(self):
        paths = self.folder.glob("*.ipynb")
        return {path.name: self.read(path.name).cells[0].source for path in paths}


@pytest.fixture
def student(tmp_path):
    student = Student(tmp_path)
    student.upgrade("version 1 → ♛")
    return student


def test_a_lesson_arrives_without_its_outputs(student):
    (cell,) = student.read().cells
    assert (cell.source, cell.outputs, cell.execution_count) == ("version 1 → ♛", [], None)


def test_an_untouched_lesson_is_replaced(student):
    assert student.upgrade("version 2") == [f"Updated {NAME}"]
    assert student.files() == {NAME: "version 2"}


def test_running_a_lesson_is_not_editing_it(student):
    notebook = student.read()
    notebook.cells[0].outputs = [new_output("stream", text="mine")]
    notebook.cells.append(new_code_cell(""))
    nbformat.write(notebook, student.folder / NAME)
    assert student.upgrade("version 1 → ♛") == []
    assert student.read().cells[0].outputs[0].text == "mine"
    student.upgrade("version 2")
    assert student.files() == {NAME: "version 2"}


def test_an_edited_lesson_gets_no_copy_until_there_is_a_new_version(student):
    student.edit("mine")
    assert student.upgrade("version 1 → ♛") == []
    student.upgrade("version 2")
    student.upgrade("version 3")
    assert student.files() == {NAME: "mine", "01-first-new.ipynb": "version 3"}


def test_an_edited_copy_is_kept_too(student):
    student.edit("mine")
    student.upgrade("version 2")
    student.edit("also mine", "01-first-new.ipynb")
    student.upgrade("version 3")
    assert student.files() == {
        NAME: "mine",
        "01-first-new.ipynb": "also mine",
        "01-first-new-2.ipynb": "version 3",
    }


def test_a_deleted_lesson_comes_back_but_a_deleted_copy_does_not(student):
    student.edit("mine")
    student.upgrade("version 2")
    (student.folder / "01-first-new.ipynb").unlink()
    assert student.upgrade("version 2") == []
    (student.folder / NAME).unlink()
    student.upgrade("version 2")
    assert student.files() == {NAME: "version 2"}


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"cells": [1]}', b"\xff\xfe{"])
def test_damaged_files_lose_nothing(student, damage):
    (student.folder / NAME).write_bytes(damage)
    (student.folder / RECORD).write_bytes(damage)
    student.upgrade("version 2")
    assert (student.folder / NAME).read_bytes() == damage
    assert student.read("01-first-new.ipynb").cells[0].source == "version 2"


def test_a_file_is_no_folder(student):
    with pytest.raises(CourseworkError, match="is a file"):
        update_lessons(student.source, student.folder / NAME)
