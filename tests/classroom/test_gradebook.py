"""nbgrader's gradebook, buttons and exchange, on the same course folder."""

import json
import os
from contextlib import contextmanager

import pytest
from alembic.script import ScriptDirectory
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.validator import Validator
from sqlalchemy import Engine, event, text
from traitlets.config.loader import PyFileConfigLoader

from coursework.classroom import pipeline
from coursework.classroom.pipeline import course_sandbox
from coursework.classroom.sandbox import jobs
from tests.classroom.sums import TOTAL, feedback, marks, solved

pytestmark = [pytest.mark.sandbox, pytest.mark.usefixtures("warm_sandbox")]

GRADE = ("class", "grade", "sums")


@contextmanager
def gradebook(course):
    with Gradebook(f"sqlite:///{course.root / 'gradebook.db'}") as book:
        yield book
        book.db.commit()


def grade_by_hand(course, cell, score):
    """What Formgrader does when a mark is typed, or Resolve is pressed."""
    with gradebook(course) as book:
        grade = book.find_grade(cell, "sums", "sums", "ada")
        grade.manual_score, grade.needs_manual_grade = score, False


@pytest.fixture
def buttons(course, tmp_path):
    """What Formgrader's buttons call."""
    config = PyFileConfigLoader("nbgrader_config.py", path=str(course.root)).load_config()
    config.Exchange.root = str(tmp_path / "exchange")
    config.Exchange.cache = str(tmp_path / "cache")
    (tmp_path / "exchange").mkdir()
    return NbGraderAPI(config=config)


def test_manual_marks_are_kept_and_flagged_when_the_answer_changes(course, inbox, run):
    solved(course, "ada").answer("total", "def total(x): return 0").save(inbox / "ada.ipynb")
    run(*GRADE, inbox)
    grade_by_hand(course, "total", 0.5)
    grade_by_hand(course, "stairs", 2)
    with gradebook(course) as book:
        book.find_comment("total-answer", "sums", "sums", "ada").manual_comment = "<i>Nearly</i>"
    run(*GRADE, inbox)
    assert list(marks(course)["ada"].values()) == ["ada", "2.5", "5", "ok", "0.5", "2"]

    solved(course, "ada").save(inbox / "ada.ipynb")
    assert "total: 0 -> 2 (the manual mark still counts)" in run(*GRADE, inbox)
    run(*GRADE)
    assert marks(course)["ada"]["status"] == "total changed after a manual mark"
    assert marks(course)["ada"]["total"] == "0.5"
    assert "&lt;i&gt;Nearly" in feedback(course, "ada")

    grade_by_hand(course, "total", None)
    run(*GRADE)
    assert list(marks(course)["ada"].values()) == ["ada", "4", "5", "ok", "2", "2"]


def test_a_comment_on_an_earlier_answer_is_pointed_out_until_it_is_edited(course, inbox, run):
    def comment(text):
        with gradebook(course) as book:
            book.find_comment("total-answer", "sums", "sums", "ada").manual_comment = text

    solved(course, "ada").answer("total", "def total(x): return 0").save(inbox / "ada.ipynb")
    run(*GRADE, inbox)
    comment("Try again.")
    solved(course, "ada").save(inbox / "ada.ipynb")
    for source in ([inbox], []):
        assert "The comment on total was written for an earlier answer" in run(*GRADE, *source)
        assert list(marks(course)["ada"].values())[:4] == ["ada", "5", "5", "ok"]
    comment("Good.")
    assert "earlier answer" not in run(*GRADE)


def test_a_new_gradebook_needs_none_of_nbgraders_migrations(course):
    with gradebook(course) as book:
        (version,) = book.db.scalars(text("SELECT version_num FROM alembic_version"))
    assert not ScriptDirectory(ALEMBIC_DIR).get_revision(version).nextrev


def test_the_gradebook_is_read_in_as_many_queries_whatever_the_class(course, inbox, run):
    def queries(*students):
        for student in students:
            (inbox / f"{student}.ipynb").write_text("damaged")
        run(*GRADE, inbox)
        seen = []

        def note(connection, cursor, statement, *_):
            seen.append(statement)

        event.listen(Engine, "before_cursor_execute", note)
        run(*GRADE)
        event.remove(Engine, "before_cursor_execute", note)
        return len(seen)

    assert 0 < queries("ada") == queries("bob", "cy", "di")


def test_formgrader_has_each_name_and_keeps_one_that_was_typed(course, inbox, run, tmp_path):
    def names():
        with gradebook(course) as book:
            return {each.id: (each.last_name, each.first_name) for each in book.students}

    for student_id, name in enumerate(["Ada Lovelace", "nunezjose", "s3"], start=1):
        solved(course, f"s{student_id}").save(inbox / f"{name}.ipynb")
    run(*GRADE, inbox)
    assert names()["nunezjose"] == ("nunezjose", "")
    with gradebook(course) as book:
        book.update_or_create_student("s3", last_name="Hopper", first_name="Admiral")
    roster = 'id,name\ns1,Ada Lovelace\ns2,"Núñez, José"\ns3,Grace Hopper'
    (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
    run(*GRADE, "--roster", tmp_path / "roster.csv")
    assert names() == {
        "Ada Lovelace": ("Lovelace", "Ada"),
        "nunezjose": ("Núñez", "José"),
        "s3": ("Hopper", "Admiral"),
    }


def test_a_sheet_takes_a_doubtful_mark_only_once_a_person_has_settled_it(
    course, inbox, run, tmp_path
):
    solved(course, "s9").save(inbox / "ada.ipynb")
    sheet = tmp_path / "canvas.csv"
    sheet.write_text(
        "Student,ID,SIS Login ID,Section,Sums (1)\nPoints Possible,,,,5\nAda,7,S01,A,\n"
    )
    printed = run(*GRADE, inbox, "--roster", sheet, "--sheet", sheet)
    assert "0 of 1 lines filled in the column 'Sums (1)'; 1 left out as flagged" in printed
    sheet.unlink()
    grade_by_hand(course, "stairs", 2.5)
    run(*GRADE)
    assert course.grades("sums-canvas.csv").read_bytes().endswith(b",A,4.5\r\n")
    assert list(marks(course)["Ada"].values())[3:] == ["ok", "2", "2.5", "S01", "ada"]


def test_a_withdrawn_student_leaves_every_output_and_nothing_is_lost(course, inbox, run):
    for name in ("ada", "bob"):
        solved(course, name).save(inbox / f"{name}.ipynb")
    run(*GRADE, inbox)
    grade_by_hand(course, "total", 0.5)
    assert "No submission" in run("class", "withdraw", "sums", "cy", status=1)
    run("class", "withdraw", "sums", "Ada")
    assert list(marks(course)) == ["bob"]
    assert not course.feedback("sums", "ada").exists()
    with gradebook(course) as book:
        assert [each.student_id for each in book.assignment_submissions("sums")] == ["bob"]
    kept = course.withdrawn("sums") / "ada"
    assert (kept / "submitted/sums.ipynb").read_bytes() == (inbox / "ada.ipynb").read_bytes()
    assert json.loads((kept / "withdrawn.json").read_bytes())["marks"]["total"]["score"] == 0.5

    assert "ada: left out, as withdrawn" in run(*GRADE, inbox)
    run("class", "withdraw", "sums", "bob")
    assert not marks(course)
    run(*GRADE, inbox / "ada.ipynb")
    assert marks(course)["ada"]["score"] == "5"


def test_a_namesake_is_withdrawn_by_the_name_that_the_table_has(course, inbox, run, tmp_path):
    (tmp_path / "roster.csv").write_text("name,id\nLi Wei,s1\nLi Wei,s2\n", encoding="utf-8")
    for number in (1, 2):
        solved(course, f"s{number}").save(inbox / f"weili_1{number}_50{number}_sums.ipynb")
    run(*GRADE, inbox, "--roster", tmp_path / "roster.csv")
    assert list(marks(course)) == ["Li Wei (11)", "Li Wei (12)"]
    run("class", "withdraw", "sums", "Li Wei (12)")
    assert [row["student_id"] for row in marks(course).values() if row["score"]] == ["s1"]


def test_releasing_again_keeps_manual_marks(course, inbox, run, buttons):
    solved(course, "ada").save(inbox / "ada.ipynb")
    run(*GRADE, inbox)
    grade_by_hand(course, "total", 0.5)
    run("class", "release", "sums")
    assert buttons.generate_assignment("sums")["success"]
    assert buttons.autograde("sums", "ada")["success"]
    assert list(marks(course)["ada"].values()) == ["ada", "3.5", "5", "ok", "0.5", "3"]


def test_a_written_question_is_released_blank_and_marked_by_hand(course, inbox, run):
    source = json.loads(course.source("sums").read_bytes())
    settings = {"grade": True, "solution": True, "locked": False, "points": 4, "schema_version": 3}
    metadata = {"nbgrader": {"grade_id": "essay", **settings}}
    source["cells"].append({"cell_type": "markdown", "metadata": metadata, "source": "Induction."})
    course.source("sums").write_text(json.dumps(source))
    solved(course, "ada").save(inbox / "ada.ipynb")
    assert "has changed since its release" in run(*GRADE, inbox, status=1)
    run("class", "release", "sums")
    assert b"Induction" not in course.release("sums").read_bytes()

    paper = solved(course, "ada")
    paper.cell("essay")["source"] = "It <b>shrinks</b>."
    paper.save(inbox / "ada.ipynb")
    assert "to be marked by hand: essay" in run(*GRADE, inbox)
    cells = json.loads(course.autograded("sums", "ada").read_bytes())["cells"]
    assert [cell["cell_type"] for cell in cells if "shrinks" in cell["source"]] == ["markdown"]
    grade_by_hand(course, "essay", 3)
    run(*GRADE)
    assert list(marks(course)["ada"].values()) == ["ada", "8", "9", "ok", "2", "3", "3"]
    assert "It &lt;b&gt;shrinks" in feedback(course, "ada")
    assert "Induction" not in feedback(course, "ada")

    course.source("sums").write_text(json.dumps(source).replace('"points": 4', '"points": 2'))
    run("class", "release", "sums")
    assert "ada: above its points: essay has 3 out of 2" in run(*GRADE)


def test_questions_cannot_be_added_once_there_are_marks(course, inbox, run):
    solved(course, "ada").save(inbox / "ada.ipynb")
    run(*GRADE, inbox)
    released = course.release("sums").read_bytes()
    questions = course.questions("sums")
    questions.write_text(questions.read_text().replace('"total"', '"renamed"'))
    assert "there are submissions" in run("class", "release", "sums", status=1)
    assert course.release("sums").read_bytes() == released


def test_generate_gives_the_same_release_and_nothing_more(course, buttons):
    course.source("sums").with_name("solutions.py").write_text(TOTAL)
    released = json.loads(course.release("sums").read_bytes())
    result = buttons.generate_assignment("sums")
    assert result["success"], result
    (path,) = course.release("sums").parent.iterdir()
    sources = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    assert sources == [cell["source"] for cell in released["cells"]]


def test_autograde_takes_the_same_route(course, buttons, tmp_path, monkeypatch):
    trespass = f"open({str(tmp_path / 'trespass')!r}, 'w')"
    paper = solved(course, "ada").add(trespass)
    paper.answer("total", TOTAL.replace("else 0", f"else {trespass} and 0"))
    paper.save(course.submitted("sums", "ada"))
    course.source("sums").with_name("solutions.py").write_text(TOTAL)
    result = buttons.autograde("sums", "ada")
    assert result["success"], result
    assert not (tmp_path / "trespass").exists()
    assert buttons.get_submission("sums", "ada")["score"] == 3
    assert marks(course)["ada"]["score"] == "3"

    page = feedback(course, "ada")
    result = buttons.generate_feedback("sums", "ada")
    assert result["success"], result
    assert feedback(course, "ada") == page
    assert not list(course.root.glob("feedback/**/*.py"))

    monkeypatch.setattr(pipeline, "course_sandbox", course_sandbox)  # a new one, as it is in use
    monkeypatch.setattr(jobs, "leaks", lambda *_: ["read the course"])
    assert "cannot be isolated" in buttons.autograde("sums", "ada")["log"]


def test_validate_tells_the_truth_from_inside_the_sandbox(course, buttons, tmp_path):
    def failures(path):
        found = Validator(config=buttons.config).validate(str(path))
        return [failure["raw_error"].splitlines()[0] for failure in found.get("failed", [])]

    assert failures(course.release("sums")) == ["Not attempted", "Not marked"]
    trespass = f"open({str(tmp_path / 'trespass')!r}, 'w')"
    paper = solved(course, "ada").add(trespass)
    paper.cells.remove(paper.cell("total"))
    assert failures(paper.save(course.submitted("sums", "ada"))) == []
    assert failures(paper.answer("total", "").save(course.submitted("sums", "ada"))) != []
    (tmp_path / "other.ipynb").write_bytes(paper.data().replace(b"sums", b"mine"))
    assert failures(tmp_path / "other.ipynb") == ["It was not run."]
    assert "NBGRADER_VALIDATING" not in os.environ
    assert not (tmp_path / "trespass").exists()


def test_work_goes_out_and_comes_back_through_the_exchange(course, buttons, run, tmp_path):
    def as_student(command):
        app = getattr(buttons.exchange, command)(
            coursedir=buttons.coursedir, authenticator=buttons.authenticator, config=buttons.config
        )
        app.assignment_dir, app.coursedir.assignment_id = str(tmp_path), "sums"
        app.start()

    assert buttons.release_assignment("sums")["success"]
    as_student("FetchAssignment")
    solved(course, "s1").save(tmp_path / "sums" / "sums.ipynb")
    as_student("Submit")
    assert buttons.collect("sums")["success"]
    with gradebook(course) as book:
        book.update_or_create_assignment("sums", duedate="2000-01-01")
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')

    run(*GRADE)
    ((key, row),) = marks(course).items()
    assert [row[name] for name in ("score", "total", "stairs", "late_penalty")] == [
        "0",
        "2",
        "3",
        "5",
    ]
    assert buttons.get_submission("sums", key)["autograded"]
    assert buttons.release_feedback("sums")["success"]
    as_student("FetchFeedback")
    (page,) = (tmp_path / "sums" / "feedback").rglob("*.html")
    assert "Handed in late" in page.read_text(encoding="utf-8")
