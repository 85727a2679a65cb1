"""All of marking but the running of notebooks: `python -m benchmarks.large_class [SIZE ...]`.

Processor time for a Canvas download, with its gradebook as the roster and the sheet. The results
are made up: one answer in seven fails, and has a player for its feedback.
"""

import sys
import tempfile
import time
import zipfile
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

from coursework.classroom import pipeline
from coursework.classroom.assignment import load_assignment
from coursework.classroom.course import create_course
from coursework.classroom.pipeline import Marking
from coursework.classroom.release import release
from coursework.classroom.student.results import Result
from tests.classroom.papers import Paper

NAME = "backtracking"
RESULTS = [Result("passed")] * 6 + [Result("wrong-step", "Wrong.", "f(1)", "2", "x" * 30_000)]


def make_up_results(course, assignment, due, *_):
    chance = Random(0)
    for each in due:
        each.save_results([{name: chance.choice(RESULTS) for name in each.exercises}])


def hand_in(course, size, folder):
    assignment = load_assignment(course, NAME)
    release(course, assignment, lambda _: None)
    lines = ["Student,ID,SIS User ID,Section,Backtracking (9)", "Points Possible,,,,20"]
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, size + 1):
            paper = Paper(course, NAME, f"s{number}", assignment).solve()
            archive.writestr(f"last{number}ada_{number}_{number}_{NAME}.ipynb", paper.data())
            lines.append(f'"Last{number}, Ada",{number},s{number},A,')
    (folder / "canvas.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder / "class.zip", folder / "canvas.csv"


def measure(size, folder):
    course = create_course(folder / "course")
    download, sheet = hand_in(course, size, folder)
    jobs = {
        "first": (partial(Marking.grade, source=download, roster=sheet, sheet=sheet), None),
        "again": (partial(Marking.grade, source=download), None),
        "one student": (partial(Marking.grade, student="s1"), "s1"),
        "withdraw": (partial(Marking.withdraw, student="s2"), None),
    }
    for label, (job, student) in jobs.items():
        start = time.process_time()
        marking = Marking(course, NAME, print)
        job(marking)
        marking.publish(student)
        print(f"{size:,} students, {label}: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [100, 1000]):
        with (
            tempfile.TemporaryDirectory() as scratch,
            patch.object(pipeline, "mark_all", make_up_results),
        ):
            measure(size, Path(scratch))
