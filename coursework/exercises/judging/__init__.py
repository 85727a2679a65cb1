"""The half of a check that has the oracle. It reads observations, and runs no student's code."""

from coursework.exercises.judging.verdict import judge

__all__ = ["judge"]
