"""The century puzzle: put operators between the digits 1 to 9, in order, to make 100."""

from coursework.puzzle.attempts import Verdict
from coursework.puzzle.reach import Reachable
from coursework.puzzle.solving import count, judge, reachable, solutions

__all__ = ["Reachable", "Verdict", "count", "judge", "reachable", "solutions"]
