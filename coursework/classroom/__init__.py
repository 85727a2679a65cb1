"""Assignments and marking, on nbgrader.

The commands are the way in: see `coursework class --help`. A questions file needs only
`Question` and `Group`, and a released notebook only `begin`.
"""

from coursework.classroom.student.handout import begin
from coursework.classroom.student.questions import Group, Question

__all__ = ["Group", "Question", "begin"]
