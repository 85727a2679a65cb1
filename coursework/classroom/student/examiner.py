"""Marking one notebook: it is run inside the sandbox, and what it did is judged outside.

One run settles every answer that is right when it is checked. Each of the others then has a run to
itself, in which what bears its name at the end is tried. Those runs only tell right from wrong.

A student's code can put anything that it sees into an error message or a result. So a wrong answer
is diagnosed, and recorded for the player, in further runs that have only one of the hidden inputs.
"""

import re
import sys
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from coursework.classroom.sandbox.isolation import SandboxError
from coursework.classroom.sandbox.jobs import Sandbox
from coursework.classroom.student.kernel import END, MAX_CHECKS
from coursework.classroom.student.notebook import Notebook, answer_id, answer_in
from coursework.classroom.student.results import GOOD, PASSED, UNFINISHED, UNTOUCHED, Result
from coursework.classroom.student.runner import CellError, Findings, NotebookRunner
from coursework.classroom.student.verdicts import (
    UNTRIED,
    Scheme,
    Verdict,
    judge_observation,
    judge_typed_answer,
)
from coursework.exercises.values import Json
from coursework.player import Player
from coursework.support import CourseworkError

MAX_REASON = 120  # characters of an error, in a status
BRIEF = {"brief": True}  # added to a request, it leaves out what only a diagnosis needs
UNREPEATABLE = "it failed, but not when it was tried again"
LACKING = "it needs a package, file or facility that it does not have here"
NO_SUCH_FEATURE = re.compile(r"module '[\w.]+' has no attribute")
BREAKS_RULES = ("not-recursive", "uses-library", "forbidden")


def examine(
    sandbox: Sandbox,
    notebook: Notebook,
    schemes: Mapping[str, Scheme],
    files: Mapping[str, bytes],
    *,
    players: bool = True,
) -> dict[str, Result]:
    """Return the result of each question in `schemes`, running `notebook` beside the `files`.

    The notebook runs in `sandbox`. With `players`, a wrong function's result has a player.
    """
    runner = NotebookRunner(sandbox, notebook, files)
    requests = {each: each.request | BRIEF for each in schemes.values() if not each.is_typed}
    results: dict[str, Result] = {}
    try:
        first = runner.run(requests, range(1, MAX_CHECKS + 1)) if requests else Findings()
        for name, scheme in schemes.items():
            results[name] = _Examiner(runner, scheme, players).result(first)
    except SandboxError as error:
        return dict.fromkeys(schemes, Result(UNFINISHED, doubt=str(error).rstrip("."))) | results
    return results


class _Examiner:
    """The marking of one question. A `moment` is the number of a call of its check, or `END`."""

    def __init__(self, runner: NotebookRunner, scheme: Scheme, players: bool) -> None:
        self._runner, self._scheme, self._players = runner, scheme, players
        self._question, self._notebook = scheme.question, runner.notebook

    def result(self, first: Findings) -> Result:
        """Return the best of the answer's results, given the `first` run of the notebook."""
        if self._scheme.is_typed:
            result = judge_typed_answer(self._scheme, self._notebook)
            return replace(result, doubt=result.doubt or self._doubt_of(result, []))
        verdicts: dict[int, Verdict] = {}
        failing = None
        for moment, seen in first.seen[self._question.name].items():
            verdict = judge_observation(
                self._runner.sandbox, self._scheme, self._scheme.request, seen
            )
            if verdict.outcome in GOOD and not verdict.result.doubt:
                return verdict.result
            verdicts[moment], failing = verdict, verdict.failing
        verdicts[END] = self._at_the_end(failing)
        moment = max(verdicts, key=lambda at: (*self._progress(verdicts[at]), at))
        if verdicts[moment].outcome in (*GOOD, UNFINISHED):
            return verdicts[moment].result
        result = self._explained(moment, verdicts[moment], has_errors=bool(first.errors))
        attempts = {at: verdicts[at] for at in (moment, END) if verdicts[at].outcome != UNTOUCHED}
        if not (attempts and self._scheme.groups) or result.outcome in BREAKS_RULES:
            return result
        credited = [self._with_credit(result, *attempt) for attempt in attempts.items()]
        return max(credited, key=lambda each: (bool(each.doubt), sum(each.credit.values())))

    def _progress(self, verdict: Verdict) -> tuple[int, ...]:
        """Return a sort key for `verdict`, which is greater the further its attempt got."""
        inputs, result = self._scheme.inputs, verdict.result
        return (
            result.outcome in GOOD and 2 - bool(result.doubt),
            result.outcome == UNFINISHED,
            result.outcome != UNTOUCHED,
            result.gave != "NameError",  # a helper may be missing at the check, or gone by the end
            inputs.index(verdict.failing) if verdict.failing in inputs else -1,
        )

    def _at_the_end(self, suspect: Json) -> Verdict:
        """Judge the answer as it is when the notebook ends. `suspect` is an input that it failed.

        The inputs up to that one are tried first, since a wrong answer may hang on a later one.
        """
        inputs = self._scheme.inputs
        early = inputs[: inputs.index(suspect) + 1] if suspect in inputs else self._scheme.small
        verdict, _ = self._try(self._scheme.request_for(early) | BRIEF, END)
        if verdict.failing is not None or verdict.outcome in (UNTOUCHED, UNFINISHED):
            return verdict
        return self._try(self._scheme.request | BRIEF, END)[0]

    def _try(self, request: Json, moment: int) -> tuple[Verdict, list[CellError]]:
        """Judge the answer at `moment` on `request`, in a run that watches no other answer."""
        findings = self._runner.run({self._scheme: request}, [moment])
        seen = findings.seen[self._question.name].get(moment)
        return judge_observation(self._runner.sandbox, self._scheme, request, seen), findings.errors

    def _explained(self, moment: int, failure: Verdict, has_errors: bool) -> Result:
        """Return the result to show for `failure`, from a run with one hidden input at most.

        The answer is tried as it is at the check `moment`. `has_errors` says that some cell failed.
        """
        scheme, again, errors = self._scheme, failure, list[CellError]()
        if failure.outcome != UNTOUCHED or has_errors:
            shown = scheme.small if failure.failing in scheme.small else scheme.visible
            again, errors = self._try(scheme.request_for([*shown, failure.failing]), moment)
        if again.outcome == UNFINISHED:
            return again.result
        if failure.may_leak and not again.may_leak:
            return Result(failure.outcome, call=failure.result.call, doubt=UNREPEATABLE)
        result = self._with_player(again, moment) if failure.may_leak else failure.result
        result, errors = self._with_cause(result, errors)
        doubt = self._contradiction(failure, again) or result.doubt
        return replace(result, doubt=doubt or self._doubt_of(result, errors))

    def _with_player(self, failure: Verdict, moment: int) -> Result:
        """Return the result of `failure`, with a player if it is a function's on some input.

        The player records the answer as it is at the check `moment`.
        """
        if self._players and failure.replay:
            findings = self._runner.run({self._scheme: {"replay": failure.replay}}, [moment])
            frames = findings.seen[self._question.name].get(moment)
            with suppress(CourseworkError):  # they may be missing, too big to show, or forged
                return replace(failure.result, player=Player.from_json(str(frames)).html)
        return failure.result

    def _with_cause(
        self, result: Result, errors: list[CellError]
    ) -> tuple[Result, list[CellError]]:
        """Add to `result` why a name is missing, and return it with the `errors` that may matter.

        An error is named as the cause only if its cell would have defined the missing name.
        """
        answer = answer_in(self._notebook, self._question)
        related = [error for error in errors if error.cell.number in answer.cells]
        if result.gave == "NameError":
            names = set(re.findall(r"[`'](\w+)[`']", result.message))
            for error in (each for each in related if each.explains(names)):
                outcome = "syntax-error" if error.kind == "syntax" else result.outcome
                message = f"{result.message} {error.text}"
                return replace(result, outcome=outcome, message=message), related
        if result.outcome != UNTOUCHED:
            return result, related
        name = self._question.answer_name
        causes = [
            each for each in related if each.cell.number in answer.defining or each.explains(set())
        ]
        if causes:
            outcome = {"syntax": "syntax-error", "stopped": "crashes"}.get(causes[0].kind, "raises")
            text = causes[0].text
            return Result(outcome, text), related if "NameError" in text else causes
        if answer.misnamed:
            message = f"The question asks for `{name}`, but its cell defines `{answer.misnamed}`."
            return Result("misnamed", message), []
        return result, []

    def _contradiction(self, failure: Verdict, again: Verdict) -> str:
        """Return a doubt if a second run, or a saved output, contradicts `failure`, or else "".

        `again` is the verdict on that second run.
        """
        if again.outcome in GOOD:
            speed_counts = self._scheme.request.get("speed_counts")
            return UNTRIED if failure.outcome == "too-slow" and not speed_counts else ""
        fails_visibly = again.failing in (None, *self._scheme.visible)
        if fails_visibly and self._question.name in self._notebook.passed:
            return "its saved output says Passed, but it fails the same inputs here"
        return ""

    def _doubt_of(self, result: Result, errors: list[CellError]) -> str:
        """Return why the failure in `result` may be no fault of the answer, or else "".

        `errors` are those that the notebook's cells raised.
        """
        notebook, question = self._notebook, self._question
        for cell in notebook.cells:
            defines = question.answer_name in cell.names and result.outcome == UNTOUCHED
            is_own = cell.grade_id == answer_id(question.name) and cell.source.strip()
            if not cell.is_code and (defines or is_own) and result.outcome not in GOOD:
                return f"the answer is in cell {cell.number}, which is not a code cell"
        may_be_new = result.outcome == "syntax-error" or NO_SUCH_FEATURE.search(result.message)
        if may_be_new and notebook.python > sys.version_info[:2]:
            return "it was written for Python {}.{}, which is newer".format(*notebook.python)
        if (
            result.outcome in (UNTOUCHED, "syntax-error", "raises")
            and question.name in notebook.ready
        ):
            return "its saved output says that it ran, but here it does not"
        lacking = [error.text for error in errors if error.kind == "lacking"]
        if lacking and result.outcome == "raises":
            return f"{LACKING} ({textwrap.shorten(lacking[0].rstrip('.'), MAX_REASON)})"
        return LACKING if result.gave in ("ImportError", "ModuleNotFoundError") else ""

    def _with_credit(self, result: Result, moment: int, failure: Verdict) -> Result:
        """Add to `result` the points of each group whose inputs were all run, and all right.

        Each group has a run of its own, since a run ends at the first input that never stops.
        The answer is tried as it is at the check `moment`.
        """
        credit, keeps_rules, doubt = {}, failure.keeps_rules, result.doubt
        for group, inputs in self._scheme.groups.items():
            request = self._scheme.request_for(inputs) | BRIEF | {"small": len(inputs)}
            verdict, _ = self._try(request, moment)
            if verdict.outcome == UNFINISHED:
                return verdict.result
            # One group's inputs may well be too small to show the recursion.
            keeps_rules |= verdict.keeps_rules
            doubt = doubt or verdict.result.doubt
            if len(verdict.right) == len(inputs) and verdict.outcome in (PASSED, "not-recursive"):
                credit[group.name] = group.points
        return replace(result, credit=credit if keeps_rules else {}, doubt=doubt)
