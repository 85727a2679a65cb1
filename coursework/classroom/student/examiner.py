"""Marking one notebook: it is run inside the sandbox, and what it did is judged outside.

One run settles every answer that is right when it is checked. Each of the others then has a run to
itself, in which what bears its name at the end is tried. Those runs only tell right from wrong.

A student's code can put anything that it sees into an error message or a result. So a wrong answer
is diagnosed, and recorded for the player, in further runs that have only one of the hidden inputs.
"""

import base64
import re
import sys
import textwrap
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from coursework.classroom.sandbox.isolation import SandboxError
from coursework.classroom.sandbox.jobs import Ending, Job, Sandbox
from coursework.classroom.student import kernel
from coursework.classroom.student.kernel import END, Enquiry
from coursework.classroom.student.notebook import (
    SETUP_CALL,
    Answer,
    Notebook,
    answer_id,
    answer_in,
)
from coursework.classroom.student.results import GOOD, PASSED, UNFINISHED, UNTOUCHED, Result
from coursework.classroom.student.verdicts import MAX_TEXT, UNTRIED, Ruling, Scheme, verdict_on
from coursework.exercises.values import Json
from coursework.player import Player
from coursework.support import CourseworkError

MAX_STATEMENT_SECONDS = 10  # of processor time
MAX_NOTEBOOK_SECONDS = 900  # by the clock, for all of its runs
MAX_RESTARTS = 100
MAX_CHECKS = 20  # of one question
MAX_UNNAMED_FILE = 200_000  # bytes: a larger file is sent only to code that names it
MAX_REASON = 120  # characters of an error, in a status
PATIENCE = 4  # seconds by the clock for each one of processor time

BRIEF = {"brief": True}  # added to a request, it leaves out what only a diagnosis needs
UNREPEATABLE = "it failed, but not when it was tried again"
LACKING = "it needs a package, file or facility that it does not have here"
NO_SUCH_FEATURE = re.compile(r"module '[\w.]+' has no attribute")
STOPS = {
    Ending.OUT_OF_TIME: ("stopped", "ran too long"),
    Ending.CRASHED: ("stopped", "ended Python, or filled its memory or its folder"),
    Ending.INTERRUPTED: ("lacking", "was killed or stood still"),
}


@dataclass(frozen=True)
class CellError:
    cell: int
    kind: str  # "syntax", "raised", "stopped", or "lacking": maybe only for want of something here
    text: str


@dataclass
class Findings:
    """What one run of a notebook showed."""

    seen: dict[str, dict[int, Json | Ending]] = field(default_factory=lambda: defaultdict(dict))
    errors: list[CellError] = field(default_factory=list)


def examine(
    sandbox: Sandbox,
    notebook: Notebook,
    schemes: Mapping[str, Scheme],
    files: Mapping[str, bytes],
    *,
    players: bool = True,
) -> dict[str, Result]:
    """Each question's result, fit to be shown. `files` are put beside the notebook."""
    results: dict[str, Result] = {}
    runner = NotebookRunner(sandbox, notebook, files)
    try:
        enquiries = {
            name: _enquiry(scheme, scheme.request | BRIEF, range(1, MAX_CHECKS + 1))
            for name, scheme in schemes.items()
        }
        first = runner.run(enquiries) if enquiries else Findings()
        for name, scheme in schemes.items():
            results[name] = _Examiner(runner, scheme, players).result(first)
    except SandboxError as error:
        return dict.fromkeys(schemes, Result(UNFINISHED, doubt=str(error).rstrip("."))) | results
    return results


def _enquiry(scheme: Scheme, request: Json, moments: Iterable[int]) -> Enquiry:
    name, seconds = scheme.question.answer_name, scheme.question.seconds
    return Enquiry(name=name, request=request, seconds=seconds, moments=list(moments))


class NotebookRunner:
    """Runs one notebook as often as it is asked to, and remembers the statements to leave out."""

    def __init__(self, sandbox: Sandbox, notebook: Notebook, files: Mapping[str, bytes]) -> None:
        self.sandbox, self.notebook = sandbox, notebook
        self._cells = [
            (cell.number, _without_tables(cell.source)) for cell in notebook.cells if cell.is_code
        ]
        code = "\n".join(source for _, source in self._cells)
        self._preparations = kernel.preparations(plots="plot" in code)
        self._files = {
            name: base64.b64encode(data).decode()
            for name, data in files.items()
            if len(data) < MAX_UNNAMED_FILE or PurePath(name).stem in code
        }
        self._left_out: dict[str, CellError] = {}
        self._restarts = 0
        self._deadline = time.monotonic() + MAX_NOTEBOOK_SECONDS

    def run(self, enquiries: Mapping[str, Enquiry]) -> Findings:
        findings = Findings()
        suspects: set[str] = set()
        while True:
            if self._restarts > MAX_RESTARTS or time.monotonic() > self._deadline:
                raise SandboxError("The notebook crashed too often, or took too long in all.")
            transcript = self.sandbox.run(self._job(enquiries, findings))
            step = _read(transcript.replies, findings)
            if transcript.ending is Ending.FINISHED:
                findings.errors += self._left_out.values()
                return findings
            self._restarts += 1
            # It may have been the machine, unless it happens at the same step again.
            if transcript.ending is Ending.OUT_OF_TIME or step in suspects:
                self._leave_out(step, transcript.ending, findings)
            suspects.add(step)

    def _job(self, enquiries: Mapping[str, Enquiry], findings: Findings) -> Job:
        watched = [f"{name} {moment}" for name, seen in findings.seen.items() for moment in seen]
        arguments = {
            "cells": self._cells,
            "files": self._files,
            "enquiries": enquiries,
            "skipped": [*self._left_out, *watched],
            "seconds": MAX_STATEMENT_SECONDS,
        }
        seconds = max(
            MAX_STATEMENT_SECONDS, *(enquiry["seconds"] for enquiry in enquiries.values())
        )
        return Job(kernel.run_notebook, arguments, self._preparations, PATIENCE * seconds)

    def _leave_out(self, step: str, ending: Ending, findings: Findings) -> None:
        if statement := re.fullmatch(r"(\d{1,9})\.\d+", step):
            kind, what = STOPS[ending]
            text = f"A statement of cell {statement[1]} {what}, so it was left out."
            self._left_out[step] = CellError(int(statement[1]), kind, text)
        elif watching := re.fullmatch(r"(\S+) (\d{1,9})", step):
            findings.seen[watching[1]].setdefault(int(watching[2]), ending)


def _without_tables(source: str) -> str:
    """The results that the set-up cell holds are of no use in marking, and slow to read."""
    return re.sub(r'"[\w+/=]{200,}"', '""', source) if SETUP_CALL.search(source) else source


def _read(replies: list[Json], findings: Findings) -> str:
    """Add the replies to the findings, and give the last step that was begun."""
    last = ""
    findings.errors.clear()
    for reply in replies:
        match reply:
            case ["step", str(step)]:
                last = step
            case ["seen", str(name), int(moment), seen] if END <= moment <= MAX_CHECKS:
                findings.seen[name][moment] = seen
            case ["error", int(cell), "syntax", str(text)]:
                text = f"Python cannot read cell {cell}: {text[:MAX_TEXT]}."
                findings.errors.append(CellError(cell, "syntax", text))
            case ["error", int(cell), "raised" | "lacking" as kind, str(text)]:
                text = f"Cell {cell} raised `{text[:MAX_TEXT]}`."
                findings.errors.append(CellError(cell, kind, text))
    return last


class _Examiner:
    """The marking of one question."""

    def __init__(self, runner: NotebookRunner, scheme: Scheme, players: bool) -> None:
        self._runner, self._scheme, self._players = runner, scheme, players
        self._question, self._notebook = scheme.question, runner.notebook

    def result(self, first: Findings) -> Result:
        rulings: dict[int, Ruling] = {}
        for moment, ruling in self._rulings(first.seen[self._question.name]):
            if ruling.outcome in GOOD and not ruling.result.doubt:
                return ruling.result
            rulings[moment] = ruling
        for outcome in (PASSED, UNFINISHED):
            for ruling in rulings.values():
                if ruling.outcome == outcome:
                    return ruling.result
        attempts = [moment for moment in rulings if rulings[moment].outcome != UNTOUCHED]
        moment = max(attempts, key=lambda at: (*self._progress(rulings[at]), at), default=END)
        result = self._explained(moment, rulings[moment], has_errors=bool(first.errors))
        if attempts and result.outcome not in ("not-recursive", "uses-library"):
            result = self._with_partial_credit(result, {moment, END}.intersection(attempts))
        return result

    def _progress(self, failure: Ruling) -> tuple[bool, int]:
        """How far an attempt got. A helper may be missing at the check, or reused by the end."""
        inputs = self._scheme.inputs
        position = inputs.index(failure.failing) if failure.failing in inputs else 0
        return failure.result.gave != "NameError", position

    def _rulings(self, seen: dict[int, Json | Ending]) -> Iterator[tuple[int, Ruling]]:
        request = self._scheme.request
        if request["kind"] == "prediction":
            # Only one value may count, or a student could check every option in turn.
            last, _ = self._try(request, END)
            if last.outcome == UNTOUCHED and seen:
                yield max(seen), self._judged(request, seen[max(seen)])
            yield END, last
            return
        failing = None
        for moment, what in seen.items():
            yield moment, (ruling := self._judged(request, what))
            failing = ruling.failing
        yield END, self._at_the_end(failing)

    def _at_the_end(self, suspect: Json) -> Ruling:
        """Most answers still fail on the same input, and then the later inputs need not be run."""
        inputs = self._scheme.inputs
        if suspect in inputs:
            request = self._scheme.request_for(inputs[: inputs.index(suspect) + 1])
            ruling, _ = self._try(request | BRIEF, END)
            if ruling.failing == suspect and not ruling.slow:
                return ruling
        return self._try(self._scheme.request | BRIEF, END)[0]

    def _try(self, request: Json, moment: int) -> tuple[Ruling, list[CellError]]:
        seen, errors = self._watch_alone(request, moment)
        if seen is not None:
            return self._judged(request, seen), errors
        missing = f"Nothing is called `{self._question.answer_name}` once the notebook has run."
        return Ruling(Result(UNTOUCHED, missing)), errors

    def _watch_alone(self, request: Json, moment: int) -> tuple[Json | Ending, list[CellError]]:
        """What is seen at one moment, if anything, in a run where no other answer is watched."""
        name = self._question.name
        findings = self._runner.run({name: _enquiry(self._scheme, request, [moment])})
        return findings.seen[name].get(moment), findings.errors

    def _judged(self, request: Json, seen: Json | Ending) -> Ruling:
        return verdict_on(self._runner.sandbox, self._scheme, request, seen)

    def _explained(self, moment: int, failure: Ruling, has_errors: bool) -> Result:
        """The first ruling decides the mark. A run on fewer inputs may only explain it."""
        again, errors = failure, list[CellError]()
        if failure.outcome != UNTOUCHED or has_errors:
            request = self._scheme.request_for([*self._scheme.visible, failure.failing])
            again, errors = self._try(request, moment)
            errors = _errors_behind(failure, answer_in(self._notebook, self._question), errors)
        if again.outcome == UNFINISHED:
            return again.result
        if failure.is_telling and not again.is_telling:
            return Result(failure.outcome, call=failure.result.call, doubt=UNREPEATABLE)
        result = self._with_player(again, moment) if failure.is_telling else failure.result
        result = _with_cell_error(result, errors)
        doubt = (
            self._contradiction(failure, again) or result.doubt or self._doubt_of(result, errors)
        )
        return replace(result, doubt=doubt)

    def _contradiction(self, failure: Ruling, again: Ruling) -> str:
        """Why the student had reason to expect the marks."""
        if again.outcome in GOOD:
            speed_counts = self._scheme.request.get("speed_counts")
            return UNTRIED if failure.outcome == "too-slow" and not speed_counts else ""
        fails_visibly = again.failing in (None, *self._scheme.visible)
        if fails_visibly and self._question.name in self._notebook.passed:
            return "its saved output says Passed, but it fails the same inputs here"
        return ""

    def _doubt_of(self, result: Result, errors: list[CellError]) -> str:
        """Why the failure may not be the answer's own."""
        notebook, question = self._notebook, self._question
        for cell in notebook.cells:
            defines = question.answer_name in cell.names and result.outcome == UNTOUCHED
            is_own = cell.grade_id == answer_id(question.name) and cell.source.strip()
            if not cell.is_code and (defines or is_own):
                return f"the answer is in cell {cell.number}, which is not a code cell"
        if notebook.python > sys.version_info[:2] and _may_need_a_newer_python(result):
            return "it was written for Python {}.{}, which is newer".format(*notebook.python)
        did_not_run = result.outcome in (UNTOUCHED, "syntax-error", "raises")
        if did_not_run and question.name in notebook.ready:
            return "its saved output says that it ran, but here it does not"
        lacking = [error.text for error in errors if error.kind == "lacking"]
        if lacking and result.outcome in (UNTOUCHED, "raises"):
            return f"{LACKING} ({textwrap.shorten(lacking[0].rstrip('.'), MAX_REASON)})"
        return LACKING if result.gave in ("ImportError", "ModuleNotFoundError") else ""

    def _with_player(self, failure: Ruling, moment: int) -> Result:
        """Only a function that fails on an input has a run to replay."""
        if self._players and failure.replay:
            frames, _ = self._watch_alone({"replay": failure.replay}, moment)
            with suppress(CourseworkError):  # they may be missing, too big to show, or forged
                return replace(failure.result, player=Player.from_json(str(frames)).html)
        return failure.result

    def _with_partial_credit(self, result: Result, moments: set[int]) -> Result:
        """Each group has a run of its own, since a run ends at the first input that never stops."""
        points = {group.name: group.points for group in self._question.groups}
        credits = []
        for moment in sorted(moments):
            earned = {}
            for name, inputs in self._scheme.groups.items():
                ruling, _ = self._try(self._scheme.request_for(inputs) | BRIEF, moment)
                if ruling.outcome == UNFINISHED:
                    return ruling.result
                # A few inputs may well be too few to show the recursion.
                is_right = ruling.failing is None and not ruling.slow
                if is_right and ruling.outcome in (PASSED, "not-recursive"):
                    earned[name] = points[name]
            credits.append(earned)
        return replace(result, credit=max(credits, key=lambda earned: sum(earned.values())))


def _errors_behind(failure: Ruling, answer: Answer, errors: list[CellError]) -> list[CellError]:
    """Those that could explain the failure. What seems a helper's cell may only share a name."""
    own = [error for error in errors if error.cell in answer.defining]
    if failure.outcome == UNTOUCHED and not any("NameError" in error.text for error in own):
        return own
    return own + [error for error in errors if error.cell in answer.cells and error not in own]


def _may_need_a_newer_python(result: Result) -> bool:
    return result.outcome == "syntax-error" or bool(NO_SUCH_FEATURE.search(result.message))


def _with_cell_error(result: Result, errors: list[CellError]) -> Result:
    """A cell that did not get to its end is the likeliest reason for a missing name."""
    if errors and result.outcome == UNTOUCHED:
        outcome = {"syntax": "syntax-error", "stopped": "crashes"}.get(errors[0].kind, "raises")
        return Result(outcome, errors[0].text)
    if errors and result.gave == "NameError":
        outcome = "syntax-error" if errors[0].kind == "syntax" else result.outcome
        return replace(result, outcome=outcome, message=f"{result.message} {errors[0].text}")
    return result
