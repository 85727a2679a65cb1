"""Exercises that say why a recursion is wrong. The bank is loaded only when a name is looked up."""

from coursework.exercises.catalogue import find, lesson_exercises, lessons, register
from coursework.exercises.cells import run_cell
from coursework.exercises.checking import check
from coursework.exercises.definition import (
    Exercise,
    FixBug,
    PredictTrace,
    WriteFunction,
    WriteGrammar,
    all_strings,
)
from coursework.exercises.hints import hint
from coursework.exercises.judging import judge
from coursework.exercises.observing import observe
from coursework.exercises.overview import progress
from coursework.exercises.report import DIAGNOSES, Report

__all__ = [
    "DIAGNOSES",
    "Exercise",
    "FixBug",
    "PredictTrace",
    "Report",
    "WriteFunction",
    "WriteGrammar",
    "all_strings",
    "check",
    "find",
    "hint",
    "judge",
    "lesson_exercises",
    "lessons",
    "observe",
    "progress",
    "register",
    "run_cell",
]
