"""Sends nbgrader's commands and Formgrader's buttons along the same route as our own commands.

nbgrader converts a notebook by passing it through preprocessors. Ours put the whole of their
work in the place of nbgrader's, so no student's code ever reaches a kernel.
"""

import json
from contextlib import closing
from functools import cached_property
from pathlib import Path
from textwrap import fill
from typing import Any

from nbconvert.exporters import Exporter
from nbconvert.preprocessors import Preprocessor
from nbgrader.utils import is_grade, is_solution
from nbgrader.validator import Validator

from coursework.classroom.assignment import files_beside, load_assignment
from coursework.classroom.course import Course, open_course
from coursework.classroom.gradebook import as_node
from coursework.classroom.marks import Row
from coursework.classroom.outputs.pages import feedback_page
from coursework.classroom.pipeline import Marking, course_sandbox
from coursework.classroom.release import graded_cell, release
from coursework.classroom.student.notebook import Json, Notebook, read_notebook
from coursework.classroom.student.results import GOOD
from coursework.classroom.student.verify import verify_in
from coursework.support import CourseworkError, InputError


def configure(config: Any) -> None:
    """Set nbgrader's `config` to use the classes below. Each nbgrader_config.py calls this."""
    config.GenerateAssignment.preprocessors = [f"{__name__}.Release"]
    config.Autograde.sanitize_preprocessors = [f"{__name__}.Autograder"]
    config.Autograde.autograde_preprocessors = []
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.exporter_class = f"{__name__}.Feedback"
    Validator.preprocessors = [Validate]  # nbgrader has no setting for these


def _course() -> Course:
    """Return the course that the current folder is in."""
    return open_course(Path.cwd())  # nbgrader works in the course's root


def _whose(resources: Json) -> tuple[str, str]:
    """Return the assignment and the student that nbgrader's `resources` are for."""
    return resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]


class Release(Preprocessor):
    """nbgrader's Generate step, which runs `coursework class release`."""

    enabled = True

    def preprocess(self, notebook: Any, resources: Json) -> tuple[Any, Json]:
        """Release the assignment that `resources` names. Return the students' notebook in place of
        `notebook`, and `resources`.
        """
        name, _ = _whose(resources)
        assignment = load_assignment(_course(), name)
        return as_node(release(_course(), assignment, self.log.warning)), resources


class Autograder(Preprocessor):
    """nbgrader's Autograde step, which marks one student in the sandbox."""

    enabled = True

    def preprocess(self, notebook: Any, resources: Json) -> tuple[Any, Json]:
        """Mark the student that `resources` names, and log any flags. Return the marked notebook in
        place of `notebook`, and `resources`.
        """
        name, key = _whose(resources)
        marking = Marking(_course(), name, self.log.warning)
        marking.grade(student=key)
        published = marking.publish(key)
        # nbgrader has copied the source's files here, and would copy them on into feedback/.
        for path in files_beside(_course().source(name)).keys() - marking.assignment.files:
            (_course().autograded(name, key).parent / path).unlink(missing_ok=True)
        for move in published.moves:
            self.log.warning("Moved: %s", move)
        for row in published.rows:
            if row.key == key and row.status != "ok":
                self.log.warning("Flagged: %s", row.status)
        return as_node(json.loads(_course().autograded(name, key).read_bytes())), resources


class Validate(Preprocessor):
    """nbgrader's Validate step: the course's visible checks, in the sandbox."""

    enabled = True

    def preprocess(self, notebook: Any, resources: Json) -> tuple[Any, Json]:
        """Run the visible checks on `notebook`. Return a notebook with a graded cell for each
        check, which holds an error if the check failed, and `resources`.
        """
        # An error would leave nbgrader's NBGRADER_VALIDATING set for every later kernel.
        try:
            outcomes = self._outcomes(read_notebook(json.dumps(notebook).encode()))
        except (CourseworkError, OSError) as error:
            outcomes = {"The whole notebook": ["It was not run.", str(error)]}
        cells = [cell for cell in notebook.cells if is_grade(cell) and is_solution(cell)]  # written
        for at, (title, lines) in enumerate(outcomes.items()):
            traceback = [fill(line, 90) for text in lines for line in text.splitlines()]
            outputs = [{"output_type": "error", "traceback": traceback}] if lines else []
            cells.append(graded_cell(f"check-{at}", title, f"check-{at}", 1) | {"outputs": outputs})
        return as_node({**notebook, "cells": cells}), resources

    def _outcomes(self, notebook: Notebook) -> dict[str, list[str]]:
        """Return what is wrong with each question's answer in `notebook`."""
        course = open_course(Path(self.config.CourseDirectory.root))
        if notebook.assignment not in course.assignments():
            raise InputError("It is not a release of one of this course's assignments.")
        assignment = load_assignment(course, notebook.assignment)
        with closing(course_sandbox(course)) as sandbox:
            verified = verify_in(sandbox, notebook, assignment.questions, assignment.files)
        return {
            question.name: [] if result.outcome in GOOD else [result.heading, *result.remarks]
            for question, result in verified.questions
        }


class Feedback(Exporter):
    """nbgrader's Generate Feedback step. One serves a class, so the marks are read only once."""

    file_extension = ".html"

    @cached_property
    def _rows(self) -> dict[str, dict[str, Row]]:
        """Return this exporter's cache of marks, by assignment and student, which starts empty."""
        return {}

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Json]:
        """Return the feedback page of the student whom `resources` names.

        `filename` is ignored. The page comes with `resources`, as nbgrader expects.
        """
        name, key = _whose(resources)
        if name not in self._rows:
            rows = Marking(_course(), name, self.log.warning).publish().rows
            self._rows[name] = {row.key: row for row in rows if row.is_current}
        if key not in self._rows[name]:
            raise InputError(f"The marks of {key} are out of date. Mark {name} again first.")
        page = feedback_page(name, self._rows[name][key])
        return page, {**resources, "output_extension": ".html"}
