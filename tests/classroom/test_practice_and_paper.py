import csv
import json
import re

import nbformat
from bs4 import BeautifulSoup

from coursework import check, hint, progress
from coursework.classroom.outputs.written import introduction
from coursework.classroom.release import MARKER
from coursework.support import write_file

ROSTER = "Name,ID\nAda Lovelace,s1\nGrace Hopper,s2\nLi Wei,s3\nAlan Turing,s4\n"


def reverse(text):
    return reverse(text[1:]) + text[0] if text else ""


def endless(text):
    return endless(text)


def hand_in(monkeypatch, folder, student_id, *answers):
    """The file of a student who checks these answers to `reverse`. None asks for a hint."""
    folder.mkdir(exist_ok=True)
    with monkeypatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("COURSEWORK_PROGRESS")
        for answer in answers:
            check("reverse", answer) if answer else hint("reverse", 2)
        progress().hand_in(student_id)
    return (folder / f"progress-{student_id}.json").read_bytes()


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def under(report, heading):
    """The words between a heading and the next."""
    first = next(each for each in report.select("h2") if each.text.startswith(heading))
    rest = "".join(map(str, first.next_siblings)).partition("<h2")[0]
    return " ".join(BeautifulSoup(rest, "html.parser").stripped_strings)


def test_the_page_says_who_is_stuck_on_what(course, inbox, run, tmp_path, monkeypatch):
    def loop(text):
        return text[::-1]

    early = hand_in(monkeypatch, tmp_path / "ada", "s1", endless)
    files = {
        "lovelaceada_11_1_progress-s1.json": early,  # its check is in her second file too
        "lovelaceada_11_2_progress-s1.json": hand_in(
            monkeypatch, tmp_path / "ada", "s1", loop, None, endless
        ),
        "hoppergrace_12_3_progress-s2.json": hand_in(
            monkeypatch, tmp_path / "grace", "s2", endless, reverse, endless
        ),
        "weili_13_4_progress-s3.json": b"[[[",
    }
    for name, content in files.items():
        write_file(inbox / name, content)
    write_file(tmp_path / "roster.csv", ROSTER)
    run("class", "practice", inbox, "--roster", tmp_path / "roster.csv")
    rows = list(csv.reader(course.grades("practice.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:7] for row in rows[1:]] == [
        ["Ada Lovelace", "s1", "reverse", "no", "3", "2", "It never stops"],
        ["Alan Turing", "s4", "", "no", "0", "0", ""],
        ["Grace Hopper", "s2", "reverse", "yes", "2", "0", "It never stops"],
        ["Li Wei", "s3", "", "no", "0", "0", ""],
    ]
    report = page(course.grades("practice.html"))
    assert "reverse It never stops 1 Ada Lovelace 2" in under(report, "What to teach again")
    assert "1. Thinking recursively" in under(report, "What to teach again")
    assert "It never stops reverse 2 Ada Lovelace; Grace Hopper" in under(report, "The commonest")
    assert "Ada" in under(report, "Who is stuck") and "Grace" not in under(report, "Who is stuck")
    idle = under(report, "Who has not started")
    assert "Alan Turing s4 handed in nothing" in idle and "not written by progress()" in idle
    assert not list(course.root.glob("submitted/*"))


def test_a_forged_record_stays_text(course, inbox, run):
    event = {"passed": False, "diagnosis": "<b>", "hint": 0, "time": "=2+2"}
    events = [event | {"exercise": name} for name in ["=<script>x</script>"] * 3] + [7, {}]
    record = {"kind": "coursework progress", "student_id": "@x", "events": events}
    write_file(inbox / "eve.json", json.dumps(record))
    run("class", "practice", inbox)
    report = page(course.grades("practice.html"))
    assert "=<script>x</script>" in under(report, "Who is stuck") and not report.select("script")
    assert not re.search("(^|,)[=@]", course.grades("practice.csv").read_text("utf-8-sig"), re.M)


EXAM = """
from coursework.classroom import Question
from coursework.exercises import PredictTrace, Quiz, WriteFunction

def doubling(n):
    code = "def f(n):\\n    return 2 * f(n - 1) if n else 1"
    return PredictTrace(name="p", task="What is it?", code=code, call=f"f({n})", starter="p = ...")

SUM = WriteFunction(
    name="sum", task="Add 1 to n.", starter="def add(n): ...",
    oracle=lambda n: n * (n + 1) // 2, inputs=range(5),
)
QUESTIONS = [
    Question(doubling, points=1, variants=range(7, 12)),
    Question(Quiz("q", "Pick 2.", options={1: "No.", 2: "Yes."}, key=2), points=2),
    Question(SUM, points=3, model_answer="def add(n):\\n    return n + add(n - 1) if n else 0"),
]
"""


def test_papers_differ_and_only_the_key_has_answers(course, run):
    course.questions("exam").write_text(EXAM, encoding="utf-8")
    settings = {"grade": True, "solution": True, "points": 4, "grade_id": "why"}
    settings |= {"locked": False, "schema_version": 3, "task": False}
    answer = nbformat.v4.new_markdown_cell("It is the floor.", metadata={"nbgrader": settings})
    texts = ["# Exam\n\nA *tree* is None or a Node.", MARKER, "Why have a base case?"]
    cells = [*map(nbformat.v4.new_markdown_cell, texts), answer]
    write_file(course.source("exam"), nbformat.writes(nbformat.v4.new_notebook(cells=cells)))
    assert "class release exam" in run("class", "paper", "exam", status=1)
    run("class", "release", "exam")
    run("class", "paper", "exam", "--versions", 3)
    papers, keys = (page(course.root / "papers" / name) for name in ("exam.html", "exam-key.html"))
    arguments = [int(re.search(r"f\((\d+)\)", each.text)[1]) for each in papers.select("section")]
    assert len(set(arguments)) == 3
    for n, key in zip(arguments, keys.select("section"), strict=True):
        power, letter, code, words = (each.text.strip() for each in key.select(".good"))
        assert (power, letter, words) == (str(2**n), "b", "It is the floor.")
        assert "add(n - 1)" in code
    assert "Why have a base case?" in papers.text and "4 points" in papers.text
    for words in ("A tree is None or a Node.", "Use recursion.", "Total: 10"):
        assert papers.text.count(words) == 3
    assert not any(secret in str(papers) for secret in ("add(n - 1)", "the floor", "_answer"))


def test_a_written_question_that_comes_first_is_no_part_of_the_introduction():
    cell = nbformat.v4.new_markdown_cell
    answer = cell("YOUR ANSWER HERE", metadata={"nbgrader": {"solution": True, "points": 1}})
    cells = [cell("# Exam\n\nYou have an hour."), cell("## Why?"), answer, cell(id="opening")]
    assert introduction({"cells": cells}) == "You have an hour."
