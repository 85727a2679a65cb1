"""Marking one student's answers: each is observed inside the sandbox, and judged outside.

A student's code can put anything that it sees into an error message or a result. So an answer
that fails on the hidden inputs is run again with only one of them, and the feedback comes from
that second run alone.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from coursework.classroom.sandbox.answering import run_answer
from coursework.classroom.sandbox.running import Job, Sandbox, Stopped
from coursework.classroom.student.answers import Answer
from coursework.classroom.student.results import PASSED, Result
from coursework.classroom.student.tabling import from_table, to_table
from coursework.classroom.student.verdicts import Verdict, stopped, verdict_on
from coursework.exercises import Exercise
from coursework.exercises.data import Json

UNREPEATABLE = "It failed on the marker's inputs, though not when that one was tried again alone."


@dataclass(frozen=True)
class Attempt:
    table: Json  # the exercise, with all the inputs that count
    visible: list[Json]  # those of them that the student's own check tries
    seconds: int
    answer: Answer = field(default_factory=Answer)

    @classmethod
    def at(cls, exercise: Exercise, seconds: int, seed: str | None = None) -> "Attempt":
        """An attempt that has no answer yet. A seed adds the hidden inputs."""
        return cls(to_table(exercise, seed), exercise.request()["inputs"], seconds)


def examine(
    sandbox: Sandbox, attempts: Mapping[str, Attempt], *, explain: bool
) -> dict[str, Result]:
    """Each question's result. With `explain`, a failure is fit to be shown, with the player."""
    results = {name: _without_running(attempt) for name, attempt in attempts.items()}
    runnable = {name: attempt for name, attempt in attempts.items() if results[name] is None}
    verdicts = _verdicts(sandbox, runnable, {})
    failed = {name: verdict for name, verdict in verdicts.items() if explain and verdict.is_telling}
    again = _verdicts(sandbox, {name: attempts[name] for name in failed}, failed)
    for name, verdict in again.items():
        first = failed[name].result
        if verdict.result.outcome == PASSED:
            verdict = replace(verdict, result=Result(first.outcome, UNREPEATABLE, first.call))
        verdicts[name] = verdict
    return {name: result or verdicts[name].result for name, result in results.items()}


def _without_running(attempt: Attempt) -> Result | None:
    if attempt.answer.error:
        return Result("syntax-error", attempt.answer.error)
    if not attempt.answer.program:
        name = from_table(attempt.table).answer_name
        return Result("not-attempted", f"No code cell defines `{name}`.")
    return None


def _verdicts(
    sandbox: Sandbox, attempts: Mapping[str, Attempt], earlier: Mapping[str, Verdict]
) -> dict[str, Verdict]:
    jobs = {name: _job(attempt, earlier.get(name)) for name, attempt in attempts.items()}
    replies = sandbox.run(run_answer, list(jobs.values()))
    return {
        name: _judged(sandbox, attempts[name], job, reply)
        for (name, job), reply in zip(jobs.items(), replies, strict=True)
    }


def _job(attempt: Attempt, earlier: Verdict | None) -> Job:
    exercise = from_table(attempt.table)
    request = exercise.request()
    replay = earlier.failing if earlier else None
    if earlier:
        shown = [*attempt.visible, replay]
        request["inputs"] = [case for case in request["inputs"] if case in shown]
    arguments = {"program": attempt.answer.program, "name": exercise.answer_name}
    return Job(arguments | {"request": request, "replay": replay}, attempt.seconds)


def _judged(sandbox: Sandbox, attempt: Attempt, job: Job, reply: Json) -> Verdict:
    if isinstance(reply, Stopped):
        return stopped(reply, attempt.seconds)
    evidence = {"table": attempt.table, "reply": reply}
    evidence |= {name: job.arguments[name] for name in ("request", "replay")}
    if attempt.table["kind"] != "grammar":
        return Verdict.from_json(verdict_on(**evidence))
    # A grammar is only text, but searching it can take any amount of time and memory.
    (verdict,) = sandbox.run(verdict_on, [Job(evidence, attempt.seconds)], walled=False)
    if isinstance(verdict, Stopped):
        return stopped(verdict, attempt.seconds)
    return Verdict.from_json(verdict)
