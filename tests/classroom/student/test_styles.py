"""A real kernel, `verify` and the marker agree, however an answer is written."""

import sys

import pytest
from jupyter_client.manager import run_kernel

from coursework.classroom.sandbox.jobs import Sandbox
from coursework.classroom.student.handout import packed_in, unpack
from coursework.classroom.student.notebook import read_notebook
from coursework.classroom.student.verify import verify_in
from tests.classroom.styles import RIGHT, WRONG
from tests.classroom.sums import marks, solved

STYLES = RIGHT | WRONG
FORGET = "[globals().pop(name) for name in globals().keys() - KEPT];"  # quicker than a restart
EXPECTED = {name: name in RIGHT for name in STYLES}


def paper(course, name):
    return solved(course, name).rewrite("total", STYLES[name])


def passes_verify(sandbox, paper):
    notebook = read_notebook(paper.data())
    return verify_in(sandbox, notebook, unpack(packed_in(notebook))[0][:1], {}).passed


def passes_in(kernel, cells):
    shown = []

    def note(message):
        shown.append(message["content"].get("data", {}).get("text/plain", ""))

    for source in cells:
        kernel.execute_interactive(source, allow_stdin=False, stop_on_error=False, output_hook=note)
    return any(text.startswith("✓ Passed · total") for text in shown)


def test_in_a_real_kernel(course):
    assert len(RIGHT) >= 60
    cells = solved(course, "s1").cells
    opening = [cell["source"] for cell in cells if cell["id"] in ("student-id", "setup")]
    with run_kernel(cwd=course.root) as kernel:
        passes_in(kernel, [*opening, "KEPT = {*globals(), 'KEPT'}"])
        found = {name: passes_in(kernel, [FORGET, *cells]) for name, cells in STYLES.items()}
    assert found == EXPECTED


@pytest.mark.sandbox
def test_by_verify(course, sandbox):
    assert {name: passes_verify(sandbox, paper(course, name)) for name in STYLES} == EXPECTED


@pytest.mark.sandbox
def test_by_the_marker(course, inbox, run, warm_sandbox):
    for name in STYLES:
        paper(course, name).save(inbox / f"{name}.ipynb")
    run("class", "grade", "sums", inbox)
    found = {name: (row["score"], row["status"]) for name, row in marks(course).items()}
    assert found == {name: ("5" if name in RIGHT else "3", "ok") for name in STYLES}


def test_verify_needs_no_process_of_its_own(course, monkeypatch):
    """As in a browser, where it must leave the student's own kernel as it found it."""
    import time

    from IPython import get_ipython

    import coursework

    def state():
        return get_ipython(), sys.modules["__main__"], coursework.check, time.sleep, input

    before = state()
    names = ["helper in a module", "display inside", "imported check", "wrong base case"]
    papers = [paper(course, name) for name in names]
    monkeypatch.setattr("coursework.classroom.sandbox.jobs.HAS_PROCESSES", False)
    assert [passes_verify(Sandbox(), each) for each in papers] == [True, True, True, False]
    assert state() == before
    assert "mine" not in sys.modules
    assert not (course.root / "mine.py").exists()
