"""The half of a check that runs a student's code. It knows no oracle and no expected value."""

from coursework.exercises.observing.observer import observe
from coursework.exercises.observing.replaying import replay

__all__ = ["observe", "replay"]
