"""The century puzzle: put operators between the digits 1 to 9, in order, to make 100."""

from coursework.puzzle.api import count, judge, reachable, solutions
from coursework.puzzle.attempts import Verdict
from coursework.puzzle.values import Reachable

__all__ = ["Reachable", "Verdict", "count", "judge", "reachable", "solutions"]
