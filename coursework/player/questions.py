"""Questions that a run asks about itself: what is returned, to whom, called, printed or undone.

Each key is read from the frames. The wrong options follow the usual misconceptions: the base
case's value is the final answer, all calls share one `n`, and nothing runs after the call.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from coursework.player.frames import NOTHING, Action, Frames

MAX_STEPS = 3_000  # nobody steps further by hand
MAX_OPTIONS = 4
# The kinds, in the order in which a player picks them. Students misread returns most.
TURNS = ("returns", "undo", "printed", "caller", "returns", "call", "printed", "returns", "call")
PURE = ("abs", "all", "any", "int", "len", "list", "max", "min", "sorted", "str", "sum", "tuple")
OWN_VARIABLES = "Each call has its own variables, and keeps them while it waits."
CONTINUES = "When a call returns, its caller continues from where it was waiting."

Choice = tuple[str, str]  # an option, and why it is right or wrong; backticks mark code


class Question(NamedTuple):
    """A question to ask at step `at`, whose answer the run shows at step `until`."""

    kind: str
    at: int
    until: int
    context: str  # what has just happened
    prompt: str
    key: str
    options: dict[str, str]  # each with its explanation


@dataclass(eq=False)
class _Call:
    """One call of the run, with the steps at which it starts and ends, and its result as text."""

    index: int
    label: str
    parent: "_Call | None"
    start: int
    called_from: int
    children: list["_Call"] = field(default_factory=list)
    end: int | None = None  # the step at which it returns, if it does
    line: int = 0  # the line that returns
    result: str = ""

    @property
    def last_descendant(self) -> "_Call":
        """Return the call reached by following last children down from this one, which may be
        itself.
        """
        return self.children[-1].last_descendant if self.children else self

    def last_return(self, step: int) -> "_Call | None":
        """Return the child that came back most recently before `step`, if any."""
        finished = [child for child in self.children if child.end is not None and child.end < step]
        return finished[-1] if finished else None


class _Event(NamedTuple):
    """A statement that prints `text`, or that changes an object's text to `text`."""

    at: int
    call: _Call
    line: int
    text: str


def choose_questions(frames: Frames, count: int) -> list[Question]:
    """Return up to `count` questions of mixed kinds about `frames`, in the order of the run."""
    candidates = [one for one in all_questions(frames) if one.at >= frames.start]
    chosen: list[Question] = []
    for kind in TURNS * 2:
        fitting = [one for one in candidates if one.kind == kind and _is_apart(one, chosen)]
        if fitting and len(chosen) < count:
            chosen.append(max(fitting, key=lambda one: len(one.options)))
    return sorted(chosen, key=lambda one: one.at)


def _is_apart(question: Question, others: list[Question]) -> bool:
    """Return whether `question` has a new answer, and overlaps none of the `others` in time."""
    return all(
        (question.until <= other.at or other.until <= question.at)
        and (question.kind, question.key) != (other.kind, other.key)
        for other in others
    )


def all_questions(frames: Frames) -> list[Question]:
    """Return every question about `frames` whose answer can be shown in full."""
    run = _Run(frames)
    found = [*run.returns(), *run.callers(), *run.next_calls(), *run.prints(), *run.undos()]
    return [one for one in found if len(one.options) > 1 and "…" not in one.key]


def with_options(right: Choice, wrong: Iterable[Choice], random: Random) -> dict[str, str]:
    """Return the `right` option and the first `wrong` ones that differ from it, shuffled."""
    options = dict([right])
    for text, explanation in wrong:
        if len(options) < MAX_OPTIONS:
            options.setdefault(text, explanation)
    return dict(random.sample(list(options.items()), len(options)))


def _question(
    kind: str, child: _Call, until: int, prompt: str, right: Choice, wrong: Iterable[Choice]
) -> Question:
    """Return a question of this `kind` to ask just as `child` has returned, with `prompt` and the
    options `right` and `wrong`. The run shows its answer at step `until`.
    """
    assert child.parent is not None and child.end is not None
    value = "" if child.result == "None" else f" `{child.result}`"
    # The caller's label would show the very list that an undo restores.
    caller = "its caller" if kind == "undo" else f"`{child.parent.label}`"
    context = f"`{child.label}` has just returned{value} to {caller}."
    options = with_options(right, wrong, Random(f"{context} {prompt}"))
    return Question(kind, child.end, until, context, prompt, right[0], options)


class _Run:
    """The calls, the printing and the changes to lists in the first steps of some frames."""

    def __init__(self, frames: Frames) -> None:
        self.frames = frames
        self.calls: list[_Call] = []
        self.printed: list[_Event] = []
        self.changes: dict[int, list[_Event]] = {}  # by the object's number
        running: _Call | None = None
        for at, step in enumerate(frames.steps[:MAX_STEPS]):
            move = frames.moves[step]
            if move.action == Action.CALL:
                running = self._start_call(at, running, called_from=move.value)
            # A generator's pauses would make "has just returned" untrue, so questions end there.
            if running is None or move.action in (Action.YIELD, Action.RAISE, Action.END):
                break
            if move.printed != NOTHING and (text := frames.texts[move.printed].strip()):
                self.printed.append(_Event(at, running, move.line, text))
            for number, index in zip(move.objects[::2], move.objects[1::2], strict=True):
                change = _Event(at, running, move.line, frames.texts[index])
                self.changes.setdefault(number, []).append(change)
            if move.action == Action.RETURN:
                running.end, running.line, running.result = at, move.line, frames.texts[move.value]
                running = running.parent

    def _start_call(self, at: int, parent: _Call | None, called_from: int) -> _Call:
        """Record and return the next call, which `parent` makes at step `at` from line
        `called_from`.
        """
        index = len(self.calls)
        call = _Call(index, self.frames.label_of(self.frames.calls[index]), parent, at, called_from)
        self.calls.append(call)
        if parent is not None:
            parent.children.append(call)
        return call

    def _code(self, call: _Call, line: int) -> str:
        """Return line number `line` of the function of `call`, without margin or comment, or ""."""
        lines = self.frames.sources[self.frames.calls[call.index].source].lines
        return lines[line - 1].strip().partition("  #")[0] if 0 < line <= len(lines) else ""

    def returns(self) -> Iterator[Question]:
        """Ask what a call returns, once the last of its own calls has come back."""
        for call in self.calls:
            is_new = self.frames.calls[call.index].repeats == NOTHING
            if call.end is not None and call.children and is_new and call.result != "None":
                why = f"`{call.label}` ends with `{self._code(call, call.line)}`."
                prompt = f"What does `{call.label}` return?"
                right = f"`{call.result}`", why
                wrong = self._wrong_results(call, why)
                yield _question("returns", call.children[-1], call.end, prompt, right, wrong)

    def _wrong_results(self, call: _Call, why: str) -> Iterator[Choice]:
        """Yield likely wrong answers to what `call` returns, each with an explanation. `why`
        explains the right answer.
        """
        child, deepest = call.children[-1], call.last_descendant
        yield f"`{child.result}`", f"That is what `{child.label}` returned. But {why}"
        only = f"`{deepest.label}` returned that, but only to its own caller."
        yield f"`{deepest.result}`", f"{only} It is not the answer of every call. {why}"
        shared = self._evaluate_return(call, arguments_of=deepest)
        if shared is not None and self._evaluate_return(call, arguments_of=call) == call.result:
            yield f"`{shared}`", f"That uses the arguments of `{deepest.label}`. {OWN_VARIABLES}"
        if call.parent is not None and call.parent.end is not None:
            yield f"`{call.parent.result}`", f"A call solves only its own, smaller problem. {why}"
        if call.result in ("True", "False"):
            yield f"`{call.result == 'False'}`", why
        yield "`None`", f"A call gives `None` if it ends without a value. But {why}"

    def _evaluate_return(self, call: _Call, arguments_of: _Call) -> str | None:
        """Return what the last line of `call` would give with the arguments of the call
        `arguments_of`.

        The calls on that line give what they gave in the run. None means that it cannot be told.
        """
        record = self.frames.calls[arguments_of.index]
        name, parameters, _ = self.frames.sources[record.source]
        results = (child.result for child in call.children if child.called_from == call.line)
        names: dict[str, object] = {"__builtins__": {pure: vars(builtins)[pure] for pure in PURE}}
        names[name] = lambda *_, **__: ast.literal_eval(next(results))
        try:
            values = map(ast.literal_eval, self.frames.arguments_of(record))
            names |= zip(parameters, values, strict=True)
            return repr(eval(self._code(call, call.line).removeprefix("return"), names))
        except Exception:  # it uses other names, or objects, or does not work for these arguments
            return None

    def callers(self) -> Iterator[Question]:
        """Ask which call continues when a call at least two levels down ends."""
        # The stack is hidden meanwhile, so the label must be enough to tell which call is meant.
        firsts = {call.label: call for call in reversed(self.calls)}
        for call in reversed(firsts.values()):
            if call.parent and call.parent.parent and call.end and not call.children:
                first = self.calls[0]
                why = f"`{call.parent.label}` made the call, and has been waiting for it."
                wrong = [
                    ("No call: the run is over", f"A `return` ends only its own call. {why}"),
                    (f"`{first.label}`", f"A call goes back one level, and not to the top. {why}"),
                    (f"`{call.label}`", f"That call is over. {why}"),
                ]
                key, prompt = f"`{call.parent.label}`", "Which call continues when it ends?"
                options = with_options((key, why), wrong, Random(call.label))
                context = f"`{call.label}` has just started."
                yield Question("caller", call.start, call.end, context, prompt, key, options)

    def next_calls(self) -> Iterator[Question]:
        """Ask which call starts next, after one has returned."""
        for call in self.calls:
            if call.parent is not None and (child := call.parent.last_return(call.start)):
                code = self._code(call.parent, call.called_from)
                why = f"`{call.parent.label}` continues, and makes a call in `{code}`."
                wrong = [("No more calls start", f"{CONTINUES} {why}")]
                over = (child, child.last_descendant)
                wrong += [(f"`{one.label}`", f"That call is over. {why}") for one in over]
                later = self.calls[call.index + 1 :][:MAX_OPTIONS]
                wrong += [(f"`{one.label}`", f"Another call starts first. {why}") for one in later]
                right = f"`{call.label}`", why
                yield _question("call", child, call.start, "Which call starts next?", right, wrong)

    def prints(self) -> Iterator[Question]:
        """Ask what is printed next, where a call prints after one of its own calls."""
        for place, (at, call, line, text) in enumerate(self.printed):
            child, earlier = call.last_return(at), self.printed[:place]
            if child is None or "\n" in text or (earlier and earlier[-1].at > (child.end or 0)):
                continue
            why = f"`{call.label}` continues, and runs `{self._code(call, line)}`."
            wrong = [("Nothing more is printed", f"{CONTINUES} {why}")]
            for other in earlier[-1:]:
                shared = f"That was printed by `{other.call.label}`. {OWN_VARIABLES}"
                wrong.append((f"`{other.text}`", f"{shared} {why}"))
            for other in [*self.printed[place + 1 :][:2], *earlier[:1]]:
                wrong.append((f"`{other.text}`", f"That is printed at another time. {why}"))
            yield _question(
                "printed", child, at, "What is printed next?", (f"`{text}`", why), wrong
            )

    def undos(self) -> Iterator[Question]:
        """Ask what a list holds once a call has put it back as it was."""
        for history in self.changes.values():
            for place, (at, call, line, text) in enumerate(history[1:], 1):
                child, before = call.last_return(at), history[place - 1]
                is_undo = text != before.text and text in (one.text for one in history[:place])
                if child is None or not is_undo or before.at > (child.end or 0):
                    continue
                code = self._code(call, line)
                why = f"`{code}` takes back only the latest choice."
                wrong = [(f"`{before.text}`", f"The calls share one object, and it changes. {why}")]
                wrong += [(f"`{one.text}`", why) for one in (history[0], *history[place:][:6])]
                prompt = f"What does `{before.text}` become after `{code}`?"
                if code and text[0] in "[{":
                    yield _question("undo", child, at, prompt, (f"`{text}`", why), wrong)
