"""Assignments and marking, on nbgrader.

The commands are the way in: see `coursework class --help`. A questions file needs only
`Question`, `Group` and `practice_question`, and a release only `begin` and `verify`.
"""

from coursework.classroom.student.handout import begin
from coursework.classroom.student.questions import Group, Question, practice_question

__all__ = ["Group", "Question", "begin", "practice_question", "verify"]


def verify(name: str) -> object:
    """Return what the marker will make of the saved notebook of the assignment or file `name`."""
    from coursework.classroom.student.verify import verify_saved  # which loads IPython

    return verify_saved(name)
