"""Mark generated submissions, check every mark, and race one plain `nbgrader autograde`.

    python -m benchmarks.marking [--size 100]

A fifth of the submissions are faulty. The rest are sound, though one answer in eight is wrong.
Both markers get the same sound notebooks. nbgrader runs only their visible checks, and only as far
as the verdict: it is spared the search for a repair, the player and the `verify` cell.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from coursework.classroom.assignment import load_assignment
from coursework.classroom.course import Course
from tests.classroom.papers import COSTLY_FAULTS, HARMLESS_FAULTS, Paper, read_csv

NAME = "backtracking"
TARGET = "4x, 8x"
SLIPS = {
    "spaced-words": (' and not word.endswith("1")', ""),
    "fix-rising": ("kept.pop()", "pass"),
    "frog-routes": ("if hop != last:", "if hop:"),
    "colourings": ("return 1", "return 0"),
    "best-load": ("first <= room", "first < room"),
    "count-spellings": ("used.remove((row, column))", "pass"),
}
UNMARKABLE = {"no notebook": "not a notebook", "wrong assignment": "wrong assignment"}
FAULTS = [*UNMARKABLE, *COSTLY_FAULTS, *HARMLESS_FAULTS]
VERDICT_ONLY = """
from coursework import exercises

def verdict(exercise, answer):
    request = exercise.request() | {"brief": True}
    return exercises.judge(exercise, request, exercises.observe(request, answer))

exercises.check = verdict
"""


def run(folder, program, *arguments):
    """The seconds that a command takes."""
    start = time.perf_counter()
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    # As in an activated environment: plain nbgrader looks for alembic and python on the PATH.
    activated = os.environ | {"PATH": f"{command[0].parent}{os.pathsep}{os.environ['PATH']}"}
    finished = subprocess.run(command, cwd=folder, env=activated, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stdout + finished.stderr)
    return time.perf_counter() - start


def new_course(folder, secret=None):
    run(folder.parent, "coursework", "class", "init", folder)
    if secret:
        (folder / "secret.txt").write_text(secret, encoding="utf-8")
    run(folder, "coursework", "class", "release", NAME)
    return Course(folder)


def generate(course, size, folder):
    """Save the submissions. Returns each student's right marks, or why they can have none."""
    chance = random.Random(size)
    assignment = load_assignment(course, NAME)
    wanted = {}
    for count in range(size):
        student = f"student{count:03}"
        paper = Paper(course, NAME, student, assignment).solve()
        marks = {name: question.points for name, question in paper.questions.items()}
        if count % 5 == 4:
            fault = FAULTS[count // 5 % len(FAULTS)]
            wanted[student] = spoil(paper, marks, fault, chance.choice(list(marks)))
            path = paper.save(folder / "all" / f"{student}.ipynb")
            if fault == "no notebook":
                path.write_bytes(b"%PDF-1.7")
            continue
        for question in [name for name in marks if chance.random() < 1 / 8]:
            paper.answer(question, paper.answer_cell(question)["source"].replace(*SLIPS[question]))
            marks[question] = 0
        wanted[student] = marks
        for group in ("all", "sound"):
            paper.save(folder / group / f"{student}.ipynb")
    return wanted


def spoil(paper, marks, fault, question):
    if fault in COSTLY_FAULTS:
        COSTLY_FAULTS[fault][0](paper, question)
        return marks | {question: 0}
    if fault in HARMLESS_FAULTS:
        HARMLESS_FAULTS[fault](paper, question)
        return marks
    paper.notebook = json.loads(json.dumps(paper.notebook).replace(NAME, "trees"))
    return UNMARKABLE[fault]


def mistakes(course, wanted, students):
    rows = {row["student"]: row for row in read_csv(course.grades(f"{NAME}.csv"))}
    return [student for student in students if not is_right(rows.get(student), wanted[student])]


def is_right(row, wanted):
    if row is None or isinstance(wanted, str):
        return row is not None and row["score"] == "" and row["status"].startswith(wanted)
    marks = {**wanted, "score": sum(wanted.values())}
    return row["status"] == "ok" and all(row[name] == str(mark) for name, mark in marks.items())


def for_nbgrader(path):
    """The notebook, doing no more than a mark needs. A check that fails must raise."""
    notebook = json.loads(path.read_bytes())
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] != "verify"]
    for cell in notebook["cells"]:
        if cell["id"] == "setup":
            cell["source"] = "".join(cell["source"]) + VERDICT_ONLY
        elif cell["id"].startswith("check-"):
            cell["source"] = f"assert {''.join(cell['source'])}.passed"
    return json.dumps(notebook).encode()


def plain_nbgrader(course, folder, sound):
    """The seconds for one batch in a course with no settings, and the scores that it gives."""
    plain = Course(folder)
    copies = {plain.submitted(NAME, path.stem): path for path in sound.iterdir()}
    for path, original in {plain.source(NAME): course.release(NAME), **copies}.items():
        path.parent.mkdir(parents=True)
        path.write_bytes(for_nbgrader(original))
    run(folder, "nbgrader", "generate_assignment", NAME)
    seconds = run(folder, "nbgrader", "autograde", NAME)
    run(folder, "nbgrader", "export")
    return seconds, {
        row["student_id"]: float(row["score"]) for row in read_csv(folder / "grades.csv")
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=100, help="how many submissions")
    size = parser.parse_args().size
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        course = new_course(folder / "whole")
        wanted = generate(course, size, folder)
        whole = run(course.root, "coursework", "class", "grade", NAME, folder / "all")
        wrong = mistakes(course, wanted, wanted)

        sound = sorted(path.stem for path in (folder / "sound").iterdir())
        course = new_course(folder / "timed", course.secret)
        ours = run(course.root, "coursework", "class", "grade", NAME, folder / "sound")
        wrong += mistakes(course, wanted, sound)
        again = run(course.root, "coursework", "class", "grade", NAME)
        theirs, scores = plain_nbgrader(course, folder / "plain", folder / "sound")
        totals = {student: sum(wanted[student].values()) for student in sound}
        wrong += [f"{each} (by nbgrader)" for each in sound if scores[each] != totals[each]]

    print("| Job | nbgrader | Ours | Must, aim |\n| --- | --- | --- | --- |")
    race = f"{theirs:.1f} s | {ours:.1f} s, **{theirs / ours:.1f}x** | {TARGET}"
    print(f"| Mark {len(sound)} sound submissions | {race} |")
    print(f"| The same again, with nothing new | | {again:.1f} s | |")
    print(f"| Mark {size}, {size // 5} of them faulty | | {whole:.1f} s | |")
    if wrong:
        sys.exit(f"Marked wrongly: {', '.join(wrong)}")
    print("\nEvery mark was right.")


if __name__ == "__main__":
    main()
