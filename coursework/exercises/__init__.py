"""Exercises that say why a recursion is wrong."""

from coursework.exercises.auditor import audit
from coursework.exercises.checker import check, hint
from coursework.exercises.definition import (
    Exercise,
    FixBug,
    PredictTrace,
    WriteFunction,
    WriteGrammar,
    all_strings,
    run_cell,
)
from coursework.exercises.judgement import judge
from coursework.exercises.observer import observe
from coursework.exercises.parsons import OrderLines, order_lines
from coursework.exercises.practising import practice
from coursework.exercises.progress_log import progress
from coursework.exercises.quizzes import Quiz, quiz
from coursework.exercises.registry import Lesson, find, lessons, register
from coursework.exercises.report import DIAGNOSES, Report

__all__ = [
    "DIAGNOSES",
    "Exercise",
    "FixBug",
    "Lesson",
    "OrderLines",
    "PredictTrace",
    "Quiz",
    "Report",
    "WriteFunction",
    "WriteGrammar",
    "all_strings",
    "audit",
    "check",
    "find",
    "hint",
    "judge",
    "lessons",
    "observe",
    "order_lines",
    "practice",
    "progress",
    "quiz",
    "register",
    "run_cell",
]
