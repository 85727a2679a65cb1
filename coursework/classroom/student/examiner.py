"""Marking one student's answers: each is observed inside the sandbox, and judged outside.

A student's code can put anything that it sees into an error message or a result. So an answer
that fails on the hidden inputs is run again with only one of them, and the feedback comes from
that second run alone.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from coursework.classroom.sandbox.answer import run_answer
from coursework.classroom.sandbox.jobs import Job, Sandbox, Stopped
from coursework.classroom.student.answers import Answer
from coursework.classroom.student.questions import from_table, to_table
from coursework.classroom.student.results import PASSED, Result
from coursework.exercises import Exercise, WriteFunction, judge
from coursework.exercises.judgement.compare import shown
from coursework.exercises.observer.functions import CALLS_KEPT
from coursework.exercises.values import Json, encode
from coursework.player import Player
from coursework.support import CourseworkError

MAX_TEXT = 1_000
CRASHED = "Python ended before the check was done, by a crash, an exit or a lack of memory."
UNREPEATABLE = "It failed in marking, but not in the same way when it was tried again."


@dataclass(frozen=True)
class Ruling:
    result: Result
    failing: Json = None  # the input, in the form that a request has it
    replay: Json = None  # what to record for the player
    is_telling: bool = False  # whether the result may repeat what the student's code has seen

    @classmethod
    def from_json(cls, data: Json) -> "Ruling":
        return cls(**data | {"result": Result(**data["result"])})


def stopped(how: Stopped, seconds: int) -> Ruling:
    if how is Stopped.OUT_OF_TIME:
        return Ruling(Result("too-slow", f"It was stopped at the limit of {seconds} seconds."))
    return Ruling(Result("crashes", CRASHED))


def verdict_on(table: Json, request: Json, reply: Json) -> Json:
    """The `Ruling`, as JSON."""
    try:
        return asdict(_verdict(from_table(table), request, reply))
    except Exception:  # the student's code has written to the reply
        return asdict(Ruling(Result("crashes", "The code interfered with the check.")))


def _verdict(exercise: Exercise, request: Json, reply: Json) -> Ruling:
    if "error" in reply:
        message = f"Setting up the answer raised `{str(reply['error'])[:MAX_TEXT]}`."
        return Ruling(Result("raises", message), is_telling=True)
    observation = reply["observation"]
    if sum(len(run["calls"]) for run in observation.get("runs", [])) > CALLS_KEPT:
        raise ValueError("No true observation has so many calls.")
    report = judge(exercise, request, observation)
    if report.diagnosis == "not-attempted":
        message = f"`{exercise.answer_name}` is untouched, or is not a {exercise.kind}."
        return Ruling(Result(report.diagnosis, message))
    # The report's remark, and its row of what was expected, would give the answer away.
    result = Result(report.diagnosis or PASSED, report.message[:MAX_TEXT])
    if report.failing_input is None:
        return Ruling(result, is_telling=not report.passed)
    if not isinstance(exercise, WriteFunction):
        (word,) = report.failing_input
        return Ruling(replace(result, call=repr(word), player=report.exhibit), word, None, True)
    result = replace(
        result,
        call=f"{exercise.answer_name}({', '.join(map(shown, report.failing_input))})",
        gave=dict(report.details)["Yours"][:MAX_TEXT],
        player=_player(reply.get("frames")),
    )
    return Ruling(result, encode(list(report.failing_input)), report.replay, True)


def _player(frames: Json) -> str:
    try:
        return Player.from_json(frames).html if frames else ""
    except CourseworkError:  # too big to show, or forged
        return ""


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


def _to_show(first: Ruling, second: Ruling) -> Ruling:
    """The first run decides the mark. The second may only explain it."""
    if not second.is_telling:
        return Ruling(Result(first.result.outcome, UNREPEATABLE, first.result.call))
    if second.failing != first.failing:
        return Ruling(replace(second.result, player=""))
    return second


def _without_running(attempt: Attempt) -> Result | None:
    if attempt.answer.error:
        return Result("syntax-error", attempt.answer.error)
    if not attempt.answer.program:
        name = from_table(attempt.table).answer_name
        return Result("not-attempted", f"No code cell defines `{name}`.")
    return None


def _verdicts(
    sandbox: Sandbox, attempts: Mapping[str, Attempt], earlier: Mapping[str, Ruling]
) -> dict[str, Ruling]:
    jobs = {name: _job(attempt, earlier.get(name)) for name, attempt in attempts.items()}
    replies = sandbox.run(run_answer, list(jobs.values()))
    return {
        name: _judged(sandbox, attempts[name], job, reply)
        for (name, job), reply in zip(jobs.items(), replies, strict=True)
    }


def _job(attempt: Attempt, earlier: Ruling | None) -> Job:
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


def _judged(sandbox: Sandbox, attempt: Attempt, job: Job, reply: Json) -> Ruling:
    if isinstance(reply, Stopped):
        return stopped(reply, attempt.seconds)
    evidence = {"table": attempt.table, "request": job.arguments["request"], "reply": reply}
    if attempt.table["kind"] != "grammar":
        return Ruling.from_json(verdict_on(**evidence))
    # A grammar is only text, but searching it can take any amount of time and memory.
    (verdict,) = sandbox.run(verdict_on, [Job(evidence, attempt.seconds)], walled=False)
    if isinstance(verdict, Stopped):
        return stopped(verdict, attempt.seconds)
    return Ruling.from_json(verdict)
