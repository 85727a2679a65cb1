"""Sends nbgrader's commands and Formgrader's buttons along the same route as our own commands.

nbgrader converts a notebook by passing it through preprocessors. Ours put the whole of their
work in the place of nbgrader's, so no student's code ever reaches a kernel.
"""

import json
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbconvert.preprocessors import Preprocessor

from coursework.classroom.assignment import load_assignment
from coursework.classroom.course import Course, open_course
from coursework.classroom.gradebook import as_node
from coursework.classroom.marking import Options, mark
from coursework.classroom.release import Json, release


def configure(config: Any) -> None:
    """For a course's nbgrader_config.py."""
    config.GenerateAssignment.preprocessors = [f"{__name__}.Release"]
    config.Autograde.sanitize_preprocessors = [f"{__name__}.Mark"]
    config.Autograde.autograde_preprocessors = []
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.exporter_class = f"{__name__}.Feedback"


def _course() -> Course:
    return open_course(Path.cwd())  # nbgrader works in the course's root


def _mark_one(resources: Json, log: Any) -> tuple[str, str]:
    """Mark the submission that nbgrader is converting, and give its assignment and student."""
    name, key = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
    published = mark(_course(), name, Options(student=key), log.warning).published
    for move in published.moves:
        log.warning("Moved: %s", move)
    for row in published.rows:
        if row.key == key and row.status != "ok":
            log.warning("Flagged: %s", row.status)
    return name, key


class Release(Preprocessor):
    enabled = True

    def preprocess(self, notebook: Any, resources: Json) -> tuple[Any, Json]:
        assignment = load_assignment(_course(), resources["nbgrader"]["assignment"])
        return as_node(release(_course(), assignment)), resources


class Mark(Preprocessor):
    enabled = True

    def preprocess(self, notebook: Any, resources: Json) -> tuple[Any, Json]:
        path = _course().autograded(*_mark_one(resources, self.log))
        return as_node(json.loads(path.read_bytes())), resources


class Feedback(Exporter):
    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Json]:
        path = _course().feedback(*_mark_one(resources, self.log))
        return path.read_text(encoding="utf-8"), {**resources, "output_extension": ".html"}
