"""Generated classes, in every layout: each final mark is true, and a clean class has no flag.

A seed gives a class, a layout, and a history of hand-ins, slips, downloads, emails, manual marks
and interruptions. The true marks are worked out here from what the students did. This model shares
no code with the intake.
"""

import os
import re
import time
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random

import pytest
import yaml
from nbgrader.api import Gradebook

from coursework.classroom import pipeline
from coursework.classroom.sandbox.jobs import Sandbox
from coursework.classroom.student.results import Result
from coursework.support import InputError
from tests.classroom.papers import Paper, read_csv
from tests.classroom.sums import TOTAL, solved

NAMES = ["Ada Lovelace", "Grace Hopper", "José Núñez", "Li Wei", "Zoë O'Brien", "Alan Turing"]
START = 1_800_000_000  # the clock, in seconds, as the first student hands in


@dataclass(frozen=True)
class Student:
    number: int
    first: str
    last: str

    @property
    def id(self):
        return f"s{1000 + self.number}"

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def section(self):
        return "AB"[self.number % 3 == 0]

    def canvas(self, serial, file):
        name = re.sub(r"\W", "", self.last + self.first).lower()
        return f"{name}_{'LATE_' * (serial % 5 == 0)}{self.number}_{serial}_{file}"


# The path of a student's file, from the student, a number that grows, and the file's own name.
LAYOUTS = {
    "files": lambda s, n, file: file.replace("sums", f"{s.name}"),
    "ids": lambda s, n, file: file.replace("sums", f"{s.id}"),
    "course names": lambda s, n, file: file.replace("sums", f"CS_101_{s.id}_{s.first}"),
    "folders": lambda s, n, file: f"{s.last}, {s.first}/work/{file}",
    "sections": lambda s, n, file: f"all/{s.section}/" + file.replace("sums", s.name),
    "canvas": lambda s, n, file: s.canvas(n, file),
    "canvas sections": lambda s, n, file: f"{s.section}/{s.canvas(n, file)}",
    "canvas blind": lambda s, n, file: f"anon_x{s.number}Q_{n}_{file}",
    "moodle": lambda s, n, file: f"{s.name}_{s.number}_assignsubmission_file_/{file}",
    "moodle flat": lambda s, n, file: f"{s.name}_{s.number}_assignsubmission_file_{file}",
    "moodle blind": lambda s, n, file: f"Participant_{s.number}_assignsubmission_file/{file}",
    "gradescope": lambda s, n, file: f"assignment_7_export/submission_{900 + s.number}/{file}",
}
# Each sheet's header, a student's line, its column and its maximum.
SHEETS = {
    "canvas": (
        "Student,ID,SIS User ID,Section,Quiz (8),Sums (9)\nPoints Possible,,,,3,50",
        '"{0.last}, {0.first}",{0.number},{0.id},A,1,',
        "Sums (9)",
    ),
    "worksheet": (
        "Identifier,Full name,ID number,Grade,Maximum Grade,Last modified (grade)",
        "Participant {0.number},{0.name},{0.id},,50.00,-",
        "Grade",
    ),
    "gradebook": (
        "First name,Last name,ID number,Quiz (Real),Assignment: Sums (Real)",
        "{0.first},{0.last},{0.id},1,-",
        "Assignment: Sums (Real)",
    ),
}
HARMLESS = ["none", "blank release too", "draft too", "pdf too"]
SLIPS = ["old copy too", "damaged", "pdf", "other's id", "blank id", "wrong id", "first again"]


def read_stated_marks(sandbox, notebook, schemes, files):
    """Stand in for running `notebook`, which states its marks."""
    stated = dict(re.findall(r"# (\w+) earns (\S+)", "\n".join(c.source for c in notebook.cells)))
    return {
        name: Result("wrong-step", credit={"": float(stated[name])})
        if name in stated
        else Result("not-attempted")
        for name in schemes
    }


class Term:
    """One class's history. `truth` has the mark of each student's latest work that was given."""

    def __init__(self, course, folder, seed, *, is_clean, is_real=False):
        self.course, self.folder, self.is_clean, self.is_real = course, folder, is_clean, is_real
        self.random, self.clock = Random(seed), count(1)
        self.layout = list(LAYOUTS)[seed % len(LAYOUTS)]
        names = self.random.sample(NAMES, 4)
        if self.layout.startswith(("canvas", "moodle", "gradescope", "ids")):
            names[0] = self.random.choice(names[:2])  # namesakes, half the time
        self.students = [Student(11 + at, *name.split()) for at, name in enumerate(names)]
        self.absent = Student(99, "Edsger", "Dijkstra")
        self.first, self.on_platform, self.truth, self.by_hand = {}, {}, {}, {}
        self.downloads = []
        self.options = self.class_lists()

    def class_lists(self):
        kinds = ["gradebook", "worksheet" if "moodle" in self.layout else "canvas"]
        self.sheet = self.random.choice(kinds)
        header, line, _ = SHEETS[self.sheet]
        everyone = [*self.students, self.absent]
        sheet, roster = self.folder / "sheet.csv", self.folder / "roster.csv"
        sheet.write_text("\n".join([header, *map(line.format, everyone)]), encoding="utf-8")
        lines = [f"{each.name},{each.id}" for each in everyone]
        roster.write_text("\n".join(["name,id", *lines]), encoding="utf-8")
        roster = self.random.choice([None, roster, sheet])
        print(self.layout, self.sheet, roster and roster.name)  # shown if the test fails
        return {"roster": roster, "sheet": sheet, "out_of": 50, "jobs": 1}

    def notebook(self, student, typed=None):
        """Return a new version of the student's work, its mark, and a draft of it."""
        paper = solved(self.course, student.id if typed is None else typed)
        paper.add(f"# by {student.id}, version {next(self.clock)}")
        if self.is_real:
            total = self.random.choice([0, 2])
            paper.answer("total", TOTAL if total else TOTAL.replace("else 0", "else 1"))
        else:
            total = next(self.clock) / 100
            paper.answer("total", f"# total earns {total}").answer("stairs", "# stairs earns 3")
        data = paper.data()
        return data, total + 3, paper.answer("stairs", paper.questions["stairs"].starter).data()

    def hand_in(self, student):
        slip = self.random.choice(HARMLESS if self.is_clean else HARMLESS + SLIPS)
        if slip == "other's id" and "blind" in self.layout:  # where nothing could show it
            slip = "wrong id"
        others = [each.id for each in (*self.students, self.absent) if each.name != student.name]
        typed = {"other's id": self.random.choice(others), "blank id": "", "wrong id": "s7"}
        old = self.notebook(student)[0]
        data, mark, draft = self.notebook(student, typed.get(slip))
        self.first.setdefault(student, (data, mark))
        if slip == "first again":
            data, mark = self.first[student]
        extra = self.random.choice(["sums_old.ipynb", "sums (1).ipynb", "sums-checkpoint.ipynb"])
        files = {"sums.ipynb": data} | {
            "blank release too": {extra: self.course.release("sums").read_bytes()},
            "draft too": {extra: draft},
            "pdf too": {"sums.pdf": b"%PDF"},
            "old copy too": {extra: old},
        }.get(slip, {})
        if slip in ("damaged", "pdf"):
            files, mark = {"sums.pdf" if slip == "pdf" else "sums.ipynb": data[:-9]}, None
        names = self.random.sample(list(files), len(files))
        paths = {
            LAYOUTS[self.layout](student, next(self.clock), each): files[each] for each in names
        }
        self.on_platform[student] = next(self.clock), mark, paths
        print(student, slip, mark)

    def make_download(self):
        """Let some students hand in, and save what the platform then has."""
        for student in self.students:
            if student not in self.on_platform or self.random.random() < 0.5:
                self.hand_in(student)
        files = {
            path: data for *_, paths in self.on_platform.values() for path, data in paths.items()
        }
        if self.layout == "gradescope":
            files["assignment_7_export/submission_metadata.yml"] = self.gradescope_list()
        source = self.save(files)
        self.downloads.append((source, dict(self.on_platform)))
        print(f"made {source.name}")

    def gradescope_list(self):
        def user(each):
            return {":name": each.name, ":sid": each.id, ":email": f"{each.id}@example.org"}

        listed = {f"submission_{900 + s.number}": {":submitters": [user(s)]} for s in self.students}
        return yaml.safe_dump(listed).encode()

    def save(self, files):
        """Write `files` as a zip or a folder, in which all have the present date."""
        now = START + 60 * next(self.clock)
        source = self.folder / f"download {now}"
        if self.random.random() < 0.3:
            for name, data in files.items():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_bytes(data)
                os.utime(source / name, (now, now))
            return source
        with zipfile.ZipFile(source.with_suffix(".zip"), "w") as archive:
            for name, data in files.items():
                archive.writestr(zipfile.ZipInfo(name, time.localtime(now)[:6]), data)
        return source.with_suffix(".zip")

    def give(self, source, hand_ins):
        try:
            self.grade(source)
        except InputError as error:
            assert "has no notebooks" in str(error)
            return
        for student, (when, mark, _) in hand_ins.items():
            self.truth[student] = max(
                self.truth.get(student, (0,)), (when, mark), key=lambda t: t[0]
            )

    def new_download(self):
        self.make_download()
        self.give(*self.downloads[-1])

    def any_download(self):
        """Give an earlier download, again or for the first time."""
        self.give(*self.random.choice(self.downloads))

    def wrong_download(self):
        other = Paper(self.course, "sums", "s1").data().replace(b"sums", b"trees")
        with pytest.raises(InputError, match="is not sums"):
            self.grade(self.save({f"{each.id}.ipynb": other for each in self.students}))

    def email(self):
        if "blind" in self.layout and not self.is_clean:  # a slip in an id leaves nothing to match
            return
        student = self.random.choice(self.students)
        names = [student.name, f"{student.last}_{student.first}_sums_final", student.id, "sums"]
        if self.is_clean and self.layout == "course names":  # CS_101_Ada may be another Ada
            names = names[2:]
        path = self.folder / f"{self.random.choice(names)}.ipynb"
        data, mark, _ = self.notebook(student)
        path.write_bytes(data)
        self.first.pop(student, None)  # to upload that again would look like doing nothing
        self.give(path, {student: (next(self.clock), mark, None)})

    def manual_mark(self):
        rows = [row for row in self.grade(None) if row.is_final]
        for row in self.random.sample(rows, min(1, len(rows))):
            self.by_hand[row.key] = self.random.choice([0, 1, 2.5])
            with Gradebook(f"sqlite:///{self.course.root / 'gradebook.db'}") as book:
                grade = book.find_grade("stairs", "sums", "sums", row.key)
                grade.manual_score = self.by_hand[row.key]
                book.db.commit()
        self.grade(None)

    def grade(self, source):
        print(f"gave {source and source.name}")
        if self.random.random() < 0.2:
            self.interrupt(source, after=self.random.randrange(30))
        return self.run(source)

    def run(self, source):
        marking = pipeline.Marking(self.course, "sums", lambda warning: None)
        marking.grade(source, **self.options)
        self.rows = marking.publish().rows
        return self.rows

    def interrupt(self, source, after):
        """Press Ctrl-C just before one of the files is written."""
        writes, replace = count(), Path.replace

        def stopping(path, target):
            if next(writes) == after:
                raise KeyboardInterrupt
            return replace(path, target)

        with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(Path, "replace", stopping)
            self.run(source)

    def check(self):
        """Compare the table and the sheet with the truth. Return how many marks are final."""
        final, table = {}, read_csv(self.course.grades("sums.csv"))
        print(*([*line.values()][:4] for line in table), sep="\n")
        for row, line in zip(self.rows, table, strict=True):
            if line["status"] == "ok":
                student = self.author_of(row.key)
                mark = self.truth[student][1]
                assert mark is not None
                mark += self.by_hand.get(row.key, 3) - 3
                assert (student.id not in final, float(line["score"])) == (
                    True,
                    pytest.approx(mark),
                )
                others = [each for each in self.students if each.last != student.last]
                assert not any(each.last in line["student"] for each in others)
                final[student.id] = mark
        platform = "canvas" if self.sheet == "canvas" else "moodle"
        lines = read_csv(self.course.grades(f"sums-{platform}.csv"))[platform == "canvas" :]
        filled = {
            line.get("SIS User ID") or line["ID number"]: float(line[SHEETS[self.sheet][2]]) / 10
            for line in lines
        }
        assert filled == pytest.approx({each: final.get(each) for each in filled})
        if self.is_clean:
            assert {line["status"] for line in table} <= {"ok", "missing"}
            assert len(filled) == len(self.students)
        return len(final)

    def author_of(self, key):
        notebook = self.course.submitted("sums", key).read_text(encoding="utf-8")
        return next(each for each in self.students if f"# by {each.id}," in notebook)

    def live(self, steps):
        """Go through a history of this many `steps`, and check the marks after each."""
        events = [self.new_download, self.any_download, self.wrong_download]
        if not self.is_clean:
            events += [self.make_download, self.any_download, self.email, self.manual_mark]
        while not self.truth:
            self.new_download()
        finals = self.check()
        for event in [*self.random.choices(events, k=steps), self.email]:
            event()
            finals += self.check()
        return finals


@pytest.fixture
def stated_marks(course, monkeypatch):
    assignment = pipeline.load_released(course, "sums")
    monkeypatch.setattr(pipeline, "examine", read_stated_marks)
    monkeypatch.setattr(pipeline, "course_sandbox", lambda *_: Sandbox())
    monkeypatch.setattr(pipeline, "load_released", lambda *_: assignment)


def seeds(quick, thorough):
    slow = [pytest.param(seed, marks=pytest.mark.audit) for seed in thorough if seed not in quick]
    return pytest.mark.parametrize("seed", [*quick, *slow])


SWEEP = range(int(os.environ.get("GENERATED_CLASSES", 48)))


@seeds(range(len(LAYOUTS)), SWEEP)
def test_a_clean_class_has_no_flag(course, tmp_path, stated_marks, seed):
    assert Term(course, tmp_path, seed, is_clean=True).live(steps=1) == 3 * 4


@seeds([0, 4, 5, 8, 11], SWEEP)
def test_whatever_the_slips_each_final_mark_is_true(course, tmp_path, stated_marks, seed):
    Term(course, tmp_path, seed, is_clean=False).live(steps=7)


@pytest.mark.sandbox
@pytest.mark.usefixtures("warm_sandbox")
@pytest.mark.parametrize("is_clean", [True, False])
@seeds([8], range(4, 12))
def test_with_notebooks_that_are_really_run(course, tmp_path, seed, is_clean):
    Term(course, tmp_path, seed, is_clean=is_clean, is_real=True).live(steps=1)
