"""Checking an answer in the student's own kernel."""

from dataclasses import replace
from typing import Any

from coursework.exercises.catalogue import find
from coursework.exercises.data import Json, encode
from coursework.exercises.definition import Exercise, Request, WriteFunction
from coursework.exercises.judging import judge
from coursework.exercises.observing import observe, replay
from coursework.exercises.record import record
from coursework.exercises.report import Report
from coursework.player import Player

STOPPED_STEPS = 5_000  # enough to see where a run that had to be stopped was going


def check(exercise: str | Exercise, answer: Any) -> Report:
    """Try a function, a grammar or a prediction, and say what is wrong with it, if anything.

    >>> check("palindrome", lambda text: text == text[::-1]).diagnosis
    'not-recursive'
    """
    found = find(exercise)
    request = found.request()
    observation = observe(request, answer)
    report = judge(found, request, observation)
    if report.diagnosis == "not-attempted":
        return report
    if isinstance(found, WriteFunction) and report.failing_input is not None:
        report = replace(report, exhibit=_player(answer, request, observation, report))
    if not record(found.name, report.passed) and report.passed:
        note = "The pass could not be saved in this folder, so `progress()` will not show it."
        report = replace(report, message=f"{report.message} {note}")
    return report


def _player(answer: Any, request: Request, observation: Json, report: Report) -> str:
    inputs, runs = request["inputs"], observation["runs"]
    position = inputs.index(encode(list(report.failing_input or ())))
    fault = runs[position]["fault"]
    was_stopped = fault is not None and fault["is_stop"]
    keeps_state = not was_stopped and any("alone" in run for run in runs)
    replayed = inputs[0 if keeps_state else position : position + 1]
    steps = STOPPED_STEPS if was_stopped else request["max_steps"]
    return Player(replay(answer, replayed, steps, report.focus)).html
