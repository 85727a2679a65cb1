"""Whatever an instructor does, each student ends with the mark of their latest markable notebook.

A seed gives a history of downloads, emails, slips, manual marks and interruptions. What should come
of it is worked out here from what the students did, with no knowledge of the course folder.
"""

import os
import re
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import pytest
from nbgrader.api import Gradebook

from coursework.classroom import batch, pipeline
from coursework.classroom.assignment import load_assignment
from coursework.classroom.sandbox.jobs import Sandbox
from coursework.classroom.student.results import Result
from coursework.support import InputError
from tests.classroom.papers import Paper, read_csv

SEEDS = range(int(os.environ.get("HISTORIES", 4)))
STEPS = 14
CLASS = {"s1": ("Ada", "Lovelace"), "s2": ("Grace", "Hopper"), "s3": ("Alan", "Turing")}
SHEET = "Student,ID,SIS User ID,Section,Sums (9)\nPoints Possible,,,,5\n" + "".join(
    f'"{last}, {first}",1{student[1]},{student},A,\n' for student, (first, last) in CLASS.items()
)


def examine(sandbox, notebook, schemes, files):
    """In place of running it: each notebook states a score that no other has."""
    if not schemes:
        return {}
    score = re.search(r"# earns (\S+)", "".join(cell.source for cell in notebook.cells))[1]
    return {"total": Result("wrong-step", credit={"": float(score)}), "stairs": Result("passed")}


class History:
    def __init__(self, course, folder, random, patch):
        self.course, self.folder, self.random, self.patch = course, folder, random, patch
        self.assignment = load_assignment(course, "sums")
        self.serial = count(1)
        self.is_canvas = random.random() < 0.5
        self.uploads, self.downloads = {}, []
        self.latest, self.by_hand = {}, {}
        (folder / "sheet.csv").write_text(SHEET)
        self.roster = folder / "sheet.csv" if random.random() < 0.5 else None

    def notebook(self, student):
        score = next(self.serial) / 100
        paper = Paper(self.course, "sums", student, self.assignment)
        return score, paper.answer("total", f"# earns {score} ").data()

    def upload(self, student, *, is_markable):
        score, data = self.notebook(student)
        ending = ".ipynb"
        if not is_markable:
            slips = [(".pdf", b"%PDF"), (".ipynb", data[:-9]), (".ipynb", b"")]
            slips += [(".ipynb", data.replace(b"sums", b"trees"))] * (student == "s1")
            score, (ending, data) = None, self.random.choice(slips)
        first, last = CLASS[student]
        canvas = f"{last}{first}_1{student[1]}_{next(self.serial)}_sums".lower()
        moodle = f"{first} {last}_1{student[1]}_assignsubmission_file/sums"
        self.uploads[student] = (canvas if self.is_canvas else moodle) + ending, data
        if is_markable:
            self.latest[student] = score

    def zipped(self, files):
        path = self.folder / f"{next(self.serial)}.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files:
                archive.writestr(name, data)
        return path

    def download(self):
        sure = self.random.choice(list(CLASS))
        for student in CLASS:
            if student == sure or student not in self.uploads or self.random.random() < 0.6:
                self.upload(student, is_markable=student == sure or self.random.random() < 0.4)
        self.downloads.append(self.zipped(self.uploads.values()))
        self.grade(self.downloads[-1])

    def old_download(self):
        self.grade(self.random.choice(self.downloads))

    def wrong_download(self):
        files = [(name, data.replace(b"sums", b"trees")) for name, data in self.uploads.values()]
        with suppress(InputError):
            self.grade(self.zipped(files))

    def email(self):
        student = self.random.choice(list(CLASS))
        first, last = CLASS[student]
        names = [f"{first} {last}", f"{last}, {first} (1)", f"{first}_{last}_sums_final".lower()]
        names += [student, "sums", f"{first}_sums"] * bool(self.roster)
        path = self.folder / f"{self.random.choice(names)}.ipynb"
        self.latest[student], data = self.notebook(student)
        path.write_bytes(data)
        self.grade(path)

    def manual_mark(self):
        student = self.random.choice(list(self.latest))
        self.by_hand[student] = self.random.choice([0, 1, 2.5])
        with Gradebook(f"sqlite:///{self.course.root / 'gradebook.db'}") as book:
            (key,) = [each.id for each in book.students if self.is_of(student, each.id)]
            book.find_grade("stairs", "sums", "sums", key).manual_score = self.by_hand[student]
            book.db.commit()
        self.grade(None)

    def is_of(self, student, name):
        return CLASS[student][1].lower() in name.lower()

    def grade(self, source):
        options = pipeline.Options(source, self.roster, self.folder / "sheet.csv", jobs=1)
        if self.random.random() < 0.4:
            self.interrupt(options, after=self.random.randrange(16))
        pipeline.mark(self.course, "sums", options, lambda warning: None)

    def interrupt(self, options, after):
        """Press Ctrl-C just before one of the files is written."""
        writes, replace = count(), Path.replace

        def stopping(path, target):
            if next(writes) == after:
                raise KeyboardInterrupt
            return replace(path, target)

        with self.patch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(Path, "replace", stopping)
            pipeline.mark(self.course, "sums", options, lambda warning: None)

    def check(self):
        rows = read_csv(self.course.grades("sums.csv"))
        lines = read_csv(self.course.grades("sums-canvas.csv"))[1:]
        assert len(rows) == len(CLASS)
        for student, line in zip(CLASS, lines, strict=True):
            (row,) = [row for row in rows if self.is_of(student, row["student"])]
            total = ""
            if student in self.latest:
                total = f"{self.latest[student] + self.by_hand.get(student, 3):g}"
            assert (row["score"], line["Sums (9)"]) == (total, total), row


@pytest.mark.parametrize("seed", SEEDS)
def test_everyone_has_the_mark_of_their_latest_markable_notebook(
    course, tmp_path, monkeypatch, seed
):
    monkeypatch.setattr(batch, "examine", examine)
    monkeypatch.setattr(pipeline, "course_sandbox", lambda *_: Sandbox())
    random = Random(seed)
    history = History(course, tmp_path, random, monkeypatch)
    monkeypatch.setattr(pipeline, "load_assignment", lambda *_: history.assignment)
    events = [
        history.download,
        history.old_download,
        history.wrong_download,
        history.email,
        history.manual_mark,
    ]
    for event in [history.download, *random.choices(events, k=STEPS)]:
        event()
        history.check()
