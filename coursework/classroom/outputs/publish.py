"""Entering the results in the gradebook, and writing out what the gradebook then says."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from coursework.classroom.assignment import Assignment, files_beside
from coursework.classroom.course import Course
from coursework.classroom.gradebook import Book, open_book
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.roster import Roster
from coursework.classroom.marks import Row, Work, marks_table, write_grades
from coursework.classroom.outputs.autograded import autograded
from coursework.classroom.outputs.pages import class_report, feedback_page
from coursework.classroom.outputs.written import written_questions
from coursework.classroom.release import attach_figures, draft, graded_cells
from coursework.classroom.student.tables import task_of
from coursework.classroom.submissions import Submission
from coursework.support import write_file

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")  # for nbgrader's release_feedback


def publish(
    course: Course,
    assignment: Assignment,
    submissions: Sequence[Submission],
    marked: Sequence[Submission],
    roster: Roster,
    warn: Callable[[str], None],
) -> tuple[list[Row], list[str]]:
    """Write the table and report for all `submissions`, and the feedback for those just `marked`.

    Return each student's row, and a line for each automatic mark that has moved.
    Members of `roster` with no submission get a row too. `warn` is told of an edited table.
    """
    name, notebook = assignment.name, draft(course, assignment)
    attach_figures(notebook, files_beside(course.source(name)))
    written = written_questions(json.loads(course.release(name).read_bytes()))
    with open_book(course, name, graded_cells(notebook)) as book:
        moves = [move for submission in marked for move in book.enter(submission)]
        book.commit()
        rows = [_row(book, submission, written) for submission in submissions]
        rows = _labelled(rows + _missing(book, roster, submissions))
    by_key = {row.key: row for row in rows}
    for submission in marked:
        key = submission.record.key
        submission.archive.save(submission.record)
        shown, page = course.autograded(name, key), course.feedback(name, key)
        write_file(shown, json.dumps(autograded(notebook, submission, by_key[key])))
        write_file(page, feedback_page(name, by_key[key]))
        for path in map(course.submitted(name, key).with_name, EXCHANGE_FILES):
            for beside in [shown, page] * path.is_file():
                write_file(beside.with_name(path.name), path.read_bytes())
    write_file(course.grades(f"{name}.html"), class_report(name, rows, moves))
    write_grades(course, f"{name}.csv", marks_table(list(book.points), rows), warn)
    return rows, moves


def _row(book: Book, submission: Submission, written: dict[str, Work]) -> Row:
    """Return the marks in `book` for `submission`, with its answers and flags.

    `written` holds the assignment's written questions, by name.
    """
    record, person = submission.record, submission.person
    marks = book.marks(record.key, record.changed)
    row = Row(
        submission.name,
        record.sender,
        marks,
        flags=submission.flags([name for name, mark in marks.items() if not mark.by_hand]),
        key=record.key,
        is_current=record.entered == submission.fingerprint,
        members=person.members,
        ids={each for member in person.members for each in member.ids} or {*person.typed_ids},
        roster_id=person.roster_id,
        penalty=book.penalty(record.key),
        results=record.results,
        work=dict(_work(submission, written)),
    )
    return replace(
        row, reviews=tuple(_reviews(row, submission)), note=" ".join(_notes(row, submission))
    )


def _work(submission: Submission, written: dict[str, Work]) -> Iterator[tuple[str, Work]]:
    """Yield each question's name, with its task and the answer in `submission`.

    The automatic questions come first, and then those in `written`.
    """
    for name, answer in submission.answers.items():
        exercise = submission.exercises.get(name)
        yield name, Work(name, task_of(exercise) if exercise else "", answer.program)
    for name, question in written.items():
        is_shown = question.answer is not None and not submission.file.problem
        yield name, replace(question, answer=submission.answer_text(name) if is_shown else None)


def _notes(row: Row, submission: Submission) -> Iterator[str]:
    """Yield remarks on the `submission` behind `row` that leave its mark standing, such as
    lateness.
    """
    if others := [each.file.path for each in submission.versions if each.file != submission.file]:
        yield f"The marks are for {submission.file.path}, and not {', '.join(others)}."
    if submission.file.is_late:
        yield "Handed in late."
    for name in submission.record.old_comments:
        yield f"The comment on {row.title(name)} was written for an earlier answer."


def _reviews(row: Row, submission: Submission) -> Iterator[str]:
    """Yield what the instructor must look at in `submission` before the mark in `row` is final."""
    for name in submission.record.changed:
        yield f"{row.title(name)} changed after a manual mark"
    waiting = [
        name for name, mark in row.marks.items() if mark.score is None and name not in row.results
    ]
    if not row.is_current:
        yield "not marked in its present form"
    elif differences := submission.record.disagreement:
        yield f"versions differ: {differences}. Give the one that counts alone"
    elif waiting:
        yield f"to be marked by hand: {', '.join(map(row.title, waiting))}"
    for name, mark in row.marks.items():
        if row.is_in_doubt(name):
            yield f"doubtful: {name}, as {row.results[name].doubt}"
        if (given := round((mark.score or 0) - mark.extra_credit, 6)) > mark.points:
            yield f"above its points: {row.title(name)} has {given:g} out of {mark.points:g}"


def _labelled(rows: list[Row]) -> list[Row]:
    """Return `rows`, with namesakes and anonymous students told apart by their platform's id."""
    times = Counter(row.label for row in rows)
    return [
        replace(row, label=f"{row.label} ({row.sender.platform_id or row.roster_id or row.key})")
        if times[row.label] > 1 or row.sender.is_anonymous
        else row
        for row in rows
    ]


def _missing(book: Book, roster: Roster, submissions: Sequence[Submission]) -> list[Row]:
    """Return a row, with no marks in `book`, for each member of `roster` who has none of
    `submissions`.
    """
    present = {member for each in submissions for member in each.person.members}
    usual = roster.id_column({typed for each in submissions for typed in each.person.typed_ids})
    return [
        Row(
            each.name,
            Sender(each.name),
            book.marks(""),
            ("missing",),
            roster_id=each.written_id(usual),
        )
        for each in roster.members
        if each not in present
    ]
