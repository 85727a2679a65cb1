"""A lesson joins the course by its module alone, or by being registered."""

import subprocess
import sys
from dataclasses import replace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coursework import CourseworkError, check, course, progress, quiz
from coursework.exercises import Lesson, find, lessons, register, registry, run_cell
from coursework.kit.notebooks import write_tasks

MODULE = """
from coursework.exercises import Lesson, Quiz, WriteFunction

TRIANGLE = WriteFunction(
    name="triangle",
    task="Return 1 + 2 + ... + n.",
    starter="def triangle(n): ...",
    oracle=lambda n: n * (n + 1) // 2,
    inputs=range(6),
)
LESSON = Lesson(90, [TRIANGLE], [Quiz("fourth", "And for 4?", key=10, explanation="6 + 4.")])
"""


def triangle(n):
    return n + triangle(n - 1) if n else 0


@pytest.fixture(autouse=True)
def nothing_registered(monkeypatch):
    monkeypatch.setattr(registry.EXERCISES, "own", {})
    monkeypatch.setattr(registry.QUIZZES, "own", {})
    monkeypatch.setattr(registry, "_own_lessons", {})


@pytest.fixture(params=["module", "registered"])
def new_lesson(request, tmp_path, monkeypatch):
    assert 90 not in lessons()
    if request.param == "module":
        (tmp_path / "lesson90.py").write_text(MODULE)
        monkeypatch.setattr(course, "__path__", [*course.__path__, str(tmp_path)])
    else:
        register(run_cell(MODULE)["LESSON"])
    yield
    sys.modules.pop("coursework.course.lesson90", None)


def test_a_new_lesson_is_checked_asked_and_counted(new_lesson):
    assert check("triangle", triangle).passed
    assert quiz("fourth", "10").correct
    assert progress().groups["Lesson 90"] == progress(90).groups["Lesson 90"] == {"triangle": True}
    with pytest.raises(CourseworkError, match="no lesson 89"):
        progress(89)


def test_its_task_is_written_into_its_notebook(new_lesson):
    task = new_markdown_cell(
        "### Sums (warm-up)\n\nOld words.", metadata={"tags": ["task:triangle"]}
    )
    notebook = new_notebook(cells=[task, new_markdown_cell("An aside."), new_code_cell()])
    assert write_tasks(notebook) == ["triangle"]
    nbformat.validate(notebook)
    assert [cell.source for cell in notebook.cells] == [
        "### Sums (core)\n\nReturn 1 + 2 + ... + n.",
        "An aside.",
        "def triangle(n): ...",
    ]


def test_finding_a_name_loads_only_its_own_lesson():
    script = "import sys, coursework; coursework.exercises.find('Cut_Rod'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in loaded if ".lesson" in name] == ["coursework.course.lesson13"]


def test_the_courses_own_cannot_be_replaced():
    with pytest.raises(CourseworkError, match="another number"):
        register(Lesson(1))
    with pytest.raises(CourseworkError, match="another name"):
        register(Lesson(90, [replace(find("reverse"), name="Hanoi")]))
    assert 90 not in lessons()
