"""An exam with every kind of question, which release 0.2.0 wrote and a student has answered."""

from pathlib import Path

import coursework
from coursework.classroom.student.notebook import read_notebook
from coursework.classroom.student.verify import verify
from coursework.exercises import run_cell

EXAM = Path(__file__).with_name("format2-exam.json")


def test_its_checks_still_coach(monkeypatch):
    for name in ("check", "hint"):  # which the set-up cell replaces
        monkeypatch.setattr(coursework, name, getattr(coursework, name))
    namespace, replies = {}, []
    for cell in read_notebook(EXAM.read_bytes()).cells:
        if cell.id.startswith("check-"):
            replies.append(repr(eval(cell.source, namespace)))
        elif cell.is_code and cell.id != "verify":
            run_cell(cell.source, namespace)
    assert [reply.startswith("Ready to hand in") for reply in replies] == [True, False, True, True]
    assert "times(-1)" in replies[1]


def test_it_can_be_verified():
    outcomes = [result.outcome for _, result in verify(EXAM).questions]
    assert outcomes == ["deferred", "never-stops", "deferred", "deferred"]
