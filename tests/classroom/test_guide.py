"""The marking guide, followed command by command."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from coursework.classroom.course import Course
from tests.classroom.papers import Paper, read_csv

GUIDE = (Path(__file__).parents[2] / "docs" / "marking.md").read_text(encoding="utf-8")
CANVAS = 'Student,ID,Section,Backtracking (7)\nPoints Possible,,,10\n"Lovelace, Ada",11,A,\n'


def block(language):
    return re.search(f"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


def hand_in(course, home):
    """What the guide leaves to the students and the platform."""
    ada = Paper(course, "backtracking", "s1815").solve()
    jose = Paper(course, "backtracking", "s1902").solve().answer("colourings", "")
    with zipfile.ZipFile(home / "submissions.zip", "w") as archive:
        archive.writestr("lovelaceada_11_501_backtracking.ipynb", ada.data())
        archive.writestr("núñezjosé_LATE_12_502_backtracking-1.ipynb", jose.data())
    ada.save(home / "backtracking.ipynb")
    (home / "roster.csv").write_text(block("text"), encoding="utf-8")
    (home / "canvas.csv").write_text(CANVAS, encoding="utf-8")
    course.questions("warm-up").write_text(block("python"), encoding="utf-8")


@pytest.mark.sandbox
def test_the_guide_leads_from_nothing_to_marks(tmp_path, monkeypatch, run):
    course = Course(tmp_path / "recursion-101")
    programs = {"coursework": run, "cd": monkeypatch.chdir, "cp": shutil.copy}
    monkeypatch.chdir(tmp_path)
    for command in re.findall(r"^\$ (.*)", GUIDE, re.MULTILINE):
        if "submissions.zip" in command:
            hand_in(course, tmp_path)
        program, *words = shlex.split(command)
        programs[program](*words)

    def summary(course):
        return [tuple(row.values())[:4] for row in read_csv(course.grades("backtracking.csv"))]

    assert summary(Course(tmp_path / "trial-course")) == [
        ("trial", "0", "20", "blank id: the questions that vary were not marked")
    ]
    assert summary(course) == [
        ("Ada Lovelace", "20", "20", "ok"),
        ("José Núñez", "17", "20", "ok"),
        ("Grace Hopper", "", "20", "missing"),
    ]
    assert read_csv(course.grades("backtracking-canvas.csv"))[1]["Backtracking (7)"] == "10"
    assert course.feedback("backtracking", "núñezjosé").exists()
    assert course.grades("backtracking.html").exists()
    assert course.release("warm-up").exists()
