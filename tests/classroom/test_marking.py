"""`coursework class grade`, from submissions to marks and feedback."""

import base64
import html
import json
import re
import shutil
import zlib

import pytest

from coursework.classroom import pipeline, submissions
from coursework.classroom.assignment import load_assignment
from coursework.classroom.pipeline import course_sandbox
from coursework.classroom.sandbox.jobs import Sandbox
from tests.classroom.papers import COSTLY_FAULTS, HARMLESS_FAULTS, Paper
from tests.classroom.sums import TOTAL, feedback, marks, solved

pytestmark = [pytest.mark.sandbox, pytest.mark.usefixtures("warm_sandbox")]

GRADE = ("class", "grade", "sums")


def outcomes(course, key):
    record = json.loads(course.marks("sums", f"{key}.json").read_bytes())
    return {name: result["outcome"] for name, result in record["results"].items()}


def test_a_fault_costs_its_question_and_nothing_else(course, inbox, run):
    spoilers = {fault: spoil for fault, (spoil, _) in COSTLY_FAULTS.items()} | HARMLESS_FAULTS
    for fault, spoil in spoilers.items():
        paper = solved(course, fault.replace(" ", ""))
        spoil(paper, "total")
        paper.save(inbox / f"{fault}.ipynb")
    run(*GRADE, inbox)
    expected = {fault: outcome for fault, (_, outcome) in COSTLY_FAULTS.items()}
    expected |= dict.fromkeys(HARMLESS_FAULTS, "passed")
    assert {fault: outcomes(course, fault)["total"] for fault in spoilers} == expected
    for fault, row in marks(course).items():
        total = 2 if fault in HARMLESS_FAULTS else 0
        assert list(row.values()) == [fault, str(total + 3), "5", "ok", str(total), "3"]
    assert "giving" not in feedback(course, "endless loop")


def test_work_that_the_recorder_cannot_see_is_stopped_by_the_clock(course, inbox, run):
    endless = "def total(numbers):\n    return sum(range(10**15))"
    solved(course, "s1").answer("total", endless).save(inbox / "ada.ipynb")
    run(*GRADE, inbox)
    assert outcomes(course, "ada") == {"total": "too-slow", "stairs": "passed"}


def test_what_cannot_be_marked_has_a_reason_and_no_score(course, inbox, run):
    (inbox / "empty.ipynb").touch()
    (inbox / "essay.pdf").write_bytes(b"%PDF")
    (inbox / "cut.ipynb").write_bytes(solved(course, "s1").data()[:-20])
    (inbox / "other.ipynb").write_bytes(solved(course, "s2").data().replace(b"sums", b"trees"))
    (inbox / "lesson.ipynb").write_text('{"cells": [{"cell_type": "code", "source": "x = 1"}]}')
    Paper(course, "sums", "s3").save(inbox / "untouched.ipynb")
    run(*GRADE, inbox)
    assert {name: (row["score"], row["status"]) for name, row in marks(course).items()} == {
        "cut": ("", "not a notebook: the file is damaged, or of another kind"),
        "empty": ("", "not a notebook: the file is empty"),
        "essay": ("", "not a notebook: essay.pdf"),
        "lesson": ("", "wrong assignment: it has nothing of sums"),
        "other": ("", "wrong assignment: it is 'trees'"),
        "untouched": ("0", "ok"),
    }
    assert "essay.pdf" in feedback(course, "essay")


def test_each_version_is_marked_and_only_a_disagreement_is_flagged(course, inbox, run):
    right, wrong = solved(course, "s1"), solved(course, "s1").answer("total", "total = len")
    right.save(inbox / "Ada_1_assignsubmission_file" / "hw.ipynb")
    wrong.save(inbox / "Ada_1_assignsubmission_file" / "hw_old.ipynb")
    solved(course, "s2").save(inbox / "Bob_2_assignsubmission_file" / "hw.ipynb")
    shutil.copy(course.release("sums"), inbox / "Bob_2_assignsubmission_file" / "sums.ipynb")
    run(*GRADE, inbox)
    assert (marks(course)["Bob"]["score"], marks(course)["Bob"]["status"]) == ("5", "ok")
    listed = re.findall(r"/(\w+).ipynb earns (\d) \((.*?)\)", marks(course)["Ada"]["status"])
    assert [each[:2] for each in listed] == [("hw", "5"), ("hw_old", "3")]
    for source in (listed[1][2], inbox):
        run(*GRADE, source)
        assert (marks(course)["Ada"]["score"], marks(course)["Ada"]["status"]) == ("3", "ok")

    (inbox / "Bob_2_assignsubmission_file" / "hw.ipynb").write_text("damaged")
    (inbox / "Bob_2_assignsubmission_file" / "sums.ipynb").unlink()
    assert "Marked 0" in run(*GRADE, inbox)
    assert marks(course)["Bob"]["status"].startswith("another file cannot be marked")
    run(*GRADE, course.submitted("sums", "Bob"))
    assert (marks(course)["Bob"]["score"], marks(course)["Bob"]["status"]) == ("5", "ok")


def test_a_copied_answer_fails_and_a_doubtful_id_is_flagged(course, inbox, run, tmp_path):
    solved(course, "s1").save(inbox / "Ada.ipynb")
    solved(course, "s1").type_id("s2").save(inbox / "Bob.ipynb")
    solved(course, "s3").type_id("").save(inbox / "Cy.ipynb")
    solved(course, "s9").save(inbox / "Di.ipynb")
    edition = load_assignment(course, "sums").edition.encode()
    (inbox / "Ed.ipynb").write_bytes(solved(course, "s5").data().replace(edition, b"abc123"))

    def found():
        return {n: (row["stairs"], row["status"].split(":")[0]) for n, row in marks(course).items()}

    run(*GRADE, inbox)
    without_roster = {
        "Ada": ("3", "ok"),
        "Bob": ("0", "ok"),
        "Cy": ("", "blank id"),
        "Di": ("3", "ok"),
        "Ed": ("", "from another class or release"),
    }
    assert found() == without_roster

    roster = tmp_path / "roster.csv"
    roster.write_text("name,id\nAda,s1\nBob,s2\nCy,s3\nDi,s4\nEd,s5\nFay,s6\n")
    for options in (["--roster", roster], []):
        assert "Fay: missing" in run(*GRADE, *options)
        assert found() == without_roster | {
            "Cy": ("3", "blank id, so marked for the roster's 's3'"),
            "Di": ("0", "conflicting id"),
            "Fay": ("", "missing"),
        }


def test_feedback_reveals_one_hidden_input_and_no_answer(course, inbox, run):
    question = load_assignment(course, "sums").questions[0].exercise(0)
    visible = [numbers for (numbers,) in question.cases()]
    seed = course.draw("inputs", "sums", "total")
    hidden = [numbers for (numbers,) in question.cases(seed) if numbers not in visible]
    known = sorted({number for numbers in visible for number in numbers})
    overfitted = TOTAL.replace("numbers[0] +", f"numbers[0] * (numbers[0] in {known}) +")
    nosy = (
        "import sys\ndef total(numbers):\n    frame = sys._getframe()\n"
        "    while 'enquiries' not in frame.f_locals:\n        frame = frame.f_back\n"
        "    raise ValueError(str(frame.f_locals['enquiries']['total']['request']['inputs'][-3:]))"
    )
    path = solved(course, "s1").answer("total", overfitted).save(inbox / "ada.ipynb")
    solved(course, "s2").answer("total", nosy).save(inbox / "eve.ipynb")
    assert "5 of 5 points" in run("verify", path)
    run(*GRADE, inbox)
    assert marks(course)["ada"]["total"] == "0"
    assert "ValueError" in feedback(course, "eve")

    packed = re.search(r"[\w+/=]{200,}", course.release("sums").read_text(encoding="utf-8"))[0]
    pages = [zlib.decompress(base64.b64decode(packed)).decode(), feedback(course, "eve")]
    pages += [feedback(course, "ada")]
    revealed = [sum(str(numbers[0]) in page for numbers in hidden) for page in pages]
    assert (len(hidden), revealed) == (3, [0, 0, 1])
    for secret in (course.secret, seed, *map(sum, hidden)):
        assert not any(str(secret) in page for page in pages)


def test_the_sandbox_is_sent_no_secret_and_no_answer(course, inbox, run, monkeypatch):
    sent, run_job = [], Sandbox.run

    def spy(self, job, **options):
        sent.append(json.dumps(job.arguments))
        return run_job(self, job, **options)

    monkeypatch.setattr(Sandbox, "run", spy)
    solved(course, "s1").save(inbox / "ada.ipynb")
    run(*GRADE, inbox)
    seed = course.draw("inputs", "sums", "total")
    (numbers,) = load_assignment(course, "sums").questions[0].exercise(0).cases(seed)[-1]
    assert str(numbers) in sent[-1]
    assert not any(str(secret) in "".join(sent) for secret in (course.secret, seed, sum(numbers)))


def test_feedback_has_the_diagnosis_and_the_report_counts_it(course, inbox, run):
    for name in ("ada", "bob"):
        wrong = TOTAL.replace("else 0", "else 1")
        solved(course, name).answer("total", wrong).save(inbox / f"{name}.ipynb")
    solved(course, "cy").save(inbox / "cy.ipynb")
    run(*GRADE, inbox)
    page = feedback(course, "ada")
    assert "Wrong base case" in page
    assert "It fails on total([]), giving 1." in re.sub("<[^>]+>", "", page)
    assert page.count('<div class="coursework-player') == 1
    report = course.grades("sums.html").read_text(encoding="utf-8")
    text = " ".join(html.unescape(re.sub("<[^>]+>", " ", report)).split())
    assert "median is 3 and their mean 3.67, out of 5" in text
    assert "1. total 33% 1 of 3 2. stairs 100% 3 of 3" in text
    assert "total Wrong base case total([]) 2 ada; bob" in text


def test_the_table_opens_in_a_spreadsheet_as_text(course, inbox, run, tmp_path):
    names = ["=1+1", "@x", "Núñez, Zoë", "x[1]"]
    for count, name in enumerate(names):
        solved(course, f"s{count}").save(inbox / f"{name}.ipynb")
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        "Student,ID,Section,Sums (1)\nPoints Possible,,,5\nZoë Núñez,7,A,\n", encoding="utf-8"
    )
    run(*GRADE, inbox, "--sheet", sheet)
    data = course.grades("sums.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfstudent,score,max_score,status,total,stairs\r\n")
    assert list(marks(course)) == ["'=1+1", "'@x", "Núñez, Zoë", "x[1]"]
    assert {row["score"] for row in marks(course).values()} == {"5"}
    assert course.grades("sums-canvas.csv").read_bytes().endswith(b",7,A,5\r\n")


def test_only_what_has_changed_is_marked_again(course, inbox, run, monkeypatch):
    for name in ("ada", "bob"):
        solved(course, name).save(inbox / f"{name}.ipynb")
    assert "Marked 2, and skipped 0" in run(*GRADE, inbox)
    assert "Marked 0, and skipped 2" in run(*GRADE, inbox)

    solved(course, "bob").answer("total", "").save(inbox / "bob.ipynb")
    printed = run(*GRADE, inbox)
    assert "Marked 1, and skipped 1" in printed
    assert "Marks that moved (1)\n  bob, total: 2 -> 0\n" in printed

    questions = course.questions("sums")
    questions.write_text(questions.read_text().replace("oracle=sum", "oracle=len"))
    assert "ada, total: 2 -> 0" in run(*GRADE, "--student", "ADA")
    assert marks(course)["bob"]["status"] == "not marked in its present form"
    assert "Marked 1, and skipped 1" in run(*GRADE)

    monkeypatch.setattr(submissions, "package_version", lambda: "a later one")
    printed = run(*GRADE)
    assert "Marked 2, and skipped 0" in printed
    assert "moved" not in printed


def test_one_student_is_found_by_any_name_or_id_of_theirs(course, inbox, run, tmp_path):
    solved(course, "42").save(inbox / "lovelaceada_11_501_sums.ipynb")
    solved(course, "").save(inbox / "bob.ipynb")
    (tmp_path / "roster.csv").write_text("id,name\n42,Ada Lovelace")
    run(*GRADE, inbox, "--roster", tmp_path / "roster.csv")
    for student in ("Ada Lovelace", "Lovelace, Ada", "lovelaceada (11)", "0042"):
        assert "Marked 0, and skipped 1" in run(*GRADE, "--student", student)
    assert "No submission" in run(*GRADE, "--student", " ", status=1)


def test_an_interrupted_run_goes_on_where_it_stopped(course, inbox, run, monkeypatch):
    for name in ("ada", "bob", "cy"):
        solved(course, name).save(inbox / f"{name}.ipynb")

    def interrupted(items, total, label):
        yield next(items)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "course_sandbox", course_sandbox)  # which it must close
        patch.setattr(pipeline, "with_progress", interrupted)
        assert "Run the same command again" in run(*GRADE, inbox, status=130)
    assert "Marked 2, and skipped 1" in run(*GRADE, inbox)
    assert [row["score"] for row in marks(course).values()] == ["5"] * 3


def test_an_edited_table_of_marks_is_set_aside(course, inbox, run):
    solved(course, "ada").save(inbox / "ada.ipynb")
    run(*GRADE, inbox)
    course.grades("sums.csv").write_text("my own marks")
    assert "had been edited" in run(*GRADE)
    (kept,) = course.grades("").glob("sums-edited-*.csv")
    assert kept.read_text() == "my own marks"
    assert "had been edited" not in run(*GRADE)


def test_a_broken_oracle_stops_the_run_and_zeroes_no_one(course, inbox, run):
    solved(course, "ada").save(inbox / "ada.ipynb")
    questions = course.questions("sums")
    questions.write_text(questions.read_text().replace("oracle=sum", "oracle=max"))
    assert "its oracle fails on ([],)" in run(*GRADE, inbox, status=1)
    assert not course.grades("sums.csv").exists()
