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
from coursework.classroom.student.results import Result
from coursework.classroom.student.tabling import from_table, to_table
from coursework.classroom.student.verdicts import Verdict, stopped, verdict_on
from coursework.exercises import Exercise
from coursework.exercises.values import Json

UNREPEATABLE = "It failed in marking, but not in the same way when it was tried again."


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
    verdicts |= {name: _to_show(failed[name], second) for name, second in again.items()}
    return {name: result or verdicts[name].result for name, result in results.items()}


def _to_show(first: Verdict, second: Verdict) -> Verdict:
    """The first run decides the mark. The second may only explain it."""
    if not second.is_telling:
        return Verdict(Result(first.result.outcome, UNREPEATABLE, first.result.call))
    if second.failing != first.failing:
        return Verdict(replace(second.result, player=""))
    return second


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
    replay = None
    if earlier:
        shown = [*attempt.visible, earlier.failing]
        request["inputs"] = [case for case in request["inputs"] if case in shown]
        if earlier.replay:
            inputs = [case for case in earlier.replay["inputs"] if case in shown]
            replay = earlier.replay | {"inputs": inputs}
    arguments = {"program": attempt.answer.program, "name": exercise.answer_name}
    return Job(arguments | {"request": request, "replay": replay}, attempt.seconds)


def _judged(sandbox: Sandbox, attempt: Attempt, job: Job, reply: Json) -> Verdict:
    if isinstance(reply, Stopped):
        return stopped(reply, attempt.seconds)
    evidence = {"table": attempt.table, "request": job.arguments["request"], "reply": reply}
    if attempt.table["kind"] != "grammar":
        return Verdict.from_json(verdict_on(**evidence))
    # A grammar is only text, but searching it can take any amount of time and memory.
    (verdict,) = sandbox.run(verdict_on, [Job(evidence, attempt.seconds)], walled=False)
    if isinstance(verdict, Stopped):
        return stopped(verdict, attempt.seconds)
    return Verdict.from_json(verdict)
