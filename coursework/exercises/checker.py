"""Checking an answer in the student's own kernel."""

from dataclasses import replace
from typing import Any

from coursework.exercises.definition import Exercise
from coursework.exercises.judgement import judge
from coursework.exercises.observer import observe, replay
from coursework.exercises.progress_log import record
from coursework.exercises.registry import find
from coursework.exercises.report import Report
from coursework.player import Player


def check(exercise: str | Exercise, answer: Any) -> Report:
    """Try a function, a grammar or a prediction, and say what is wrong with it, if anything.

    >>> check("palindrome", lambda text: text == text[::-1]).diagnosis
    'not-recursive'
    """
    found = find(exercise)
    request = found.request()
    report = judge(found, request, observe(request, answer))
    if report.diagnosis == "not-attempted":
        return report
    if report.replay is not None:
        report = replace(report, exhibit=Player(replay(answer, **report.replay)).html)
    if not record(found.name, report.passed) and report.passed:
        note = "The pass could not be saved in this folder, so `progress()` will not show it."
        report = replace(report, message=f"{report.message} {note}")
    return report
