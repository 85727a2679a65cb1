"""Assignments and marking, on nbgrader.

The commands are the way in: see `coursework class --help`. A questions file needs only
`Question` and `Group`, and a released notebook only `begin` and `verify`.
"""

from coursework.classroom.student.handout import begin
from coursework.classroom.student.questions import Group, Question

__all__ = ["Group", "Question", "begin", "verify"]


def verify(name: str) -> object:
    """What the marker will make of a saved notebook, given its assignment's or its file's name."""
    from coursework.classroom.student.verify import verify_saved  # which loads IPython

    return verify_saved(name)
