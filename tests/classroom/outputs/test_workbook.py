"""`coursework class written`: answers out to several markers, and their marks back in."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell
from nbgrader.api import Gradebook
from openpyxl import load_workbook

from coursework.classroom import pipeline
from coursework.classroom.sandbox.jobs import Sandbox
from tests.classroom.papers import Paper, read_csv
from tests.classroom.sums import TOTAL, marks, solved

ANSWERS = {"ada": '=HYPERLINK("x")', "bob": "It\x07 shrinks.", "cy": "#N/A", "di": "So. " * 9000}
WRITTEN = ("class", "written", "essays")
WHY, HOW = "1 Why does it stop  Explain it", "2 how"


def hand_in(course, folder, student, answer):
    paper = Paper(course, "essays", student)
    paper.cell("cell-0a1b")["source"], paper.cell("how")["source"] = answer, "Like this."
    return paper.save(folder / f"{student}.ipynb")


@pytest.fixture
def exported(course, inbox, run, monkeypatch):
    """The workbook of an assignment with two written questions, which four have handed in."""

    def question(name, heading):
        settings = {"grade": True, "solution": True, "locked": False, "schema_version": 3}
        metadata = {"nbgrader": {"grade_id": name, "points": 4, **settings}}
        return new_markdown_cell(heading), new_markdown_cell("The model.", metadata=metadata)

    monkeypatch.setattr(pipeline, "course_sandbox", lambda *_: Sandbox())  # no code is run
    cells = [
        *question("cell-0a1b", "## Why does it stop? Explain it all"),
        *question("how", "How?"),
    ]
    course.source("essays").parent.mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course.source("essays"))
    run("class", "release", "essays")
    for student, answer in ANSWERS.items():
        hand_in(course, inbox, student, answer)
    run("class", "grade", "essays", inbox)
    assert "grades/essays-written.xlsx" in run(*WRITTEN)
    return course.grades("essays-written.xlsx")


def marked_copy(path, name, title, given):
    """Return a copy of the workbook, in which a marker has sorted a sheet and filled it in."""
    book = load_workbook(path)
    sheet = book[title]
    for at, line in enumerate(list(sheet.values)[:0:-1], start=2):
        for column, value in enumerate(
            [*line[:2], *given.get(line[0], line[2:4]), line[4]], start=1
        ):
            sheet.cell(at, column).value = value
    book.save(path.parent.parent / name)
    return name


def table(course):
    return {row["student"]: [*row.values()][4:] for row in read_csv(course.grades("essays.csv"))}


def test_two_markers_each_mark_a_question(course, exported, run):
    book = load_workbook(exported)
    assert [sheet.title for sheet in book if sheet.sheet_state == "visible"] == [WHY, HOW]
    cells = [line[1] for line in book[WHY].iter_rows(min_row=2)]
    assert [cell.value for cell in cells[:3]] == ['=HYPERLINK("x")', "It  shrinks.", "#N/A"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert cells[3].value.endswith("(Cut short. See submitted/.)")

    why = {"ada": (4, "<b>Good</b>"), "bob": ("2,5", None), "cy": (0, None)}
    first = marked_copy(exported, "first.xlsx", WHY, why)
    second = marked_copy(exported, "second.xlsx", HOW, {"ada": (1, None), "bob": (None, "Hm.")})
    assert "of 3 answers" in run(*WRITTEN, first)
    assert "of 2 answers" in run(*WRITTEN, second)
    assert "of 0 answers.\n\nMarks:" in run(*WRITTEN, first)
    assert table(course) == {"ada": ["4", "1"], "bob": ["2.5", ""], "cy": ["0", ""], "di": ["", ""]}
    rows = read_csv(course.grades("essays.csv"))
    assert (rows[0]["status"], rows[0]["Why does it stop? Explain it all"]) == ("ok", "4")
    assert "&lt;b&gt;Good" in course.feedback("essays", "ada").read_text(encoding="utf-8")

    run(*WRITTEN)
    assert next(load_workbook(exported)[WHY].iter_rows(2, values_only=True))[2:4] == why["ada"]
    assert "of 1 answer." in run(
        *WRITTEN, marked_copy(exported, "third.xlsx", WHY, {"ada": (3, "")})
    )
    assert table(course)["ada"] == ["3", "1"]


def test_nothing_that_has_changed_since_is_overwritten(course, exported, inbox, run):
    given = {"ada": (4, "Good."), "bob": (3, None), "cy": (5, None), "di": ("A", None)}
    copy = marked_copy(exported, "copy.xlsx", HOW, given)
    stale = marked_copy(exported, "stale.xlsx", WHY, {"bob": (1, None), "cy": (1, None)})
    with Gradebook(f"sqlite:///{course.root / 'gradebook.db'}") as book:
        book.find_grade("how", "essays", "essays", "ada").manual_score = 2
        book.db.commit()
    run("class", "grade", "essays", hand_in(course, inbox, "bob", "A new answer."))
    printed = run(*WRITTEN, copy)
    run("class", "withdraw", "essays", "cy")
    printed += run(*WRITTEN, stale)
    for reason in (
        "2 how, ada: '4' clashes with '2', which was given since",
        "2 how, cy: '5' is not a mark from 0 to 4",
        "2 how, di: 'A' is not a mark",
        "bob: the answer has changed since it was exported",
        "cy: no such answer was exported, or it has been withdrawn",
    ):
        assert reason in printed
    assert table(course) == {"ada": ["", "2"], "bob": ["", "3"], "di": ["", ""]}

    shutil.copy(course.grades("essays.csv"), "marks.csv")
    assert "not an Excel workbook" in run(*WRITTEN, "marks.csv", status=1)
    assert "did not come from" in run("class", "written", "sums", copy, status=1)
    assert "no written answers" in run("class", "written", "sums", status=1)


@pytest.mark.sandbox
def test_flags_can_be_cleared_with_no_formgrader(course, inbox, run, warm_sandbox):
    def settle(title, given):
        run("class", "written", "sums")
        exported = course.grades("sums-written.xlsx")
        lines = list(load_workbook(exported)[title].values)[1:]
        run("class", "written", "sums", marked_copy(exported, "copy.xlsx", title, given))
        return {line[0]: line[4] for line in lines}

    solved(course, "s1").answer("total", f"import absent\n{TOTAL}").save(inbox / "ada.ipynb")
    solved(course, "").save(inbox / "bob.ipynb")
    solved(course, "s3").save(inbox / "cy.ipynb")
    (inbox / "di.pdf").write_text("%PDF")
    run("class", "grade", "sums", inbox)
    reasons = settle("1 total", {"ada": (1.5, None), "di": (2, None)})
    assert list(reasons) == ["ada", "bob", "di"]
    assert "needs a package" in reasons["ada"]
    assert "blank id" in settle("2 stairs", {"bob": (3, None), "di": (0, None)})["bob"]
    found = [(row["score"], row["status"]) for row in marks(course).values()]
    assert found == [("4.5", "ok"), ("5", "ok"), ("5", "ok"), ("2", "ok")]

    later = solved(course, "s1").answer("total", f"import gone\n{TOTAL}").save(inbox / "ada.ipynb")
    assert "total changed after a manual mark" in run("class", "grade", "sums", later)
    settle("1 total", {"ada": (1.5, None)})
    assert (marks(course)["ada"]["score"], marks(course)["ada"]["status"]) == ("4.5", "ok")
