"""A course with a small assignment of an instructor's own, made once and copied for each test."""

import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest

from coursework.classroom import pipeline
from coursework.classroom.assignment import load_assignment
from coursework.classroom.course import Course, create_course
from coursework.classroom.pipeline import course_sandbox
from coursework.classroom.release import release
from coursework.classroom.student import verify
from coursework.cli import main
from tests.classroom.sums import QUESTIONS


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("released"))
    (course.root / "secret.txt").write_text("the same in every test run", encoding="utf-8")
    course.questions("sums").write_text(QUESTIONS, encoding="utf-8")
    release(course, load_assignment(course, "sums"))
    return course


@pytest.fixture
def course(released, tmp_path, monkeypatch):
    root = tmp_path.resolve() / "my coursé"
    shutil.copytree(released.root, root)
    monkeypatch.chdir(root)
    return Course(root)


@pytest.fixture(scope="session")
def sandbox(released):
    """One for all the tests that can share it, since starting one takes a second."""
    with closing(course_sandbox(released)) as sandbox:
        yield sandbox


@pytest.fixture
def warm_sandbox(sandbox, monkeypatch):
    """Lends that one to `grade` and `verify`, in the place of a new one for each command."""
    borrowed = SimpleNamespace(run=lambda job: sandbox.run(job), close=lambda: None)
    monkeypatch.setattr(pipeline, "course_sandbox", lambda *_: borrowed)
    monkeypatch.setattr(verify, "proven_sandbox", lambda *_, **__: borrowed)


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def run(capsys):
    """Runs a `coursework` command that must end with `status`, and gives all that it printed."""

    def run(*words, status=0):
        found = main(list(map(str, words)))
        printed = "".join(capsys.readouterr())
        assert found == status, printed
        return printed

    return run
