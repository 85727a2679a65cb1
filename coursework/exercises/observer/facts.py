"""What one run shows to be wrong with an answer, with no oracle and no experiment.

Each rule yields findings that hold of the run, whether or not its result turns out to be right.
The judge shows the first of them for the first input that fails.
"""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches

from coursework.exercises.mutation.listing import Code, callee, is_print
from coursework.exercises.observer.notes import Fault, Finding
from coursework.exercises.observer.runs import label_of, lines_run, location_in, result_of
from coursework.exercises.observer.slips import (
    always_recurses,
    find_slips,
    lacks_base_case,
    missing_undos,
)
from coursework.exercises.observer.source import Source
from coursework.exercises.values import Json, encode
from coursework.support.syntax import own_nodes
from coursework.tracing import Call, Stop, TracedRun, format_error, format_value

CALLS_QUOTED = 3
MAX_CALLS_READ = 400
LINKS = ("next", "left", "right", "value")  # the attributes of the course's nodes
EMPTY: tuple[Json, ...] = (None, 0, "", [], {"tuple": []}, {"set": []})  # as results are encoded
RUNNING_OUT = (IndexError, ValueError, ZeroDivisionError, Stop)  # how a recursion may overshoot
WRONG_ARGUMENTS = re.compile(r"missing \d+ required positional|takes .* positional arguments? but")
PRINTS = "`print` shows a value to you, but the caller never receives it. Use `return` for that."


class Facts:
    """The rules, for the answer whose source is `source`."""

    def __init__(self, source: Source, request: dict[str, Json]) -> None:
        self.source = source
        self._listing = listing = source.listing
        self._in_place, self._seeks_one = request["in_place"], request["seeks_one"]
        # A search for one solution may rightly keep its marks on the places that it has tried.
        adders = "X.append(A)" if self._seeks_one else "X.append(A); X.add(A)"
        undos = missing_undos(listing, adders) if request["backtracking"] else ()
        self.slips = [*find_slips(listing), *undos]
        self._endless = [each for each in listing.functions if always_recurses(each)]
        self.mutable_defaults = [
            source.quote(default)
            for function in listing.functions
            for default in function.args.defaults
            if isinstance(default, ast.List | ast.Dict | ast.Set) or callee(default) == "set"
        ]
        self._baseless = [each for each in listing.functions if lacks_base_case(listing, each)]

    def first_in(self, run: TracedRun) -> Finding | None:
        """Return the most telling fact about `run`, if there is one."""
        rules = (
            self._unusable,
            self._wrong_names,
            self._no_base_case,
            self._executed_slips,
            self._dropped_results,
            self._missing_return,
            self._unchanged_argument,
        )
        return next((finding for rule in rules for finding in rule(run)), None)

    def _certain(self, code: str, message: str, node: Code | None, call: Call | None) -> Finding:
        """Return a finding of strength "certain", with diagnosis `code` and `message`, that points
        at the line of `node` and at `call`.
        """
        lines = self.source.quote(node) if node else None
        return Finding(code, message, lines, call.index if call else None, "certain")

    def _unusable(self, run: TracedRun) -> Iterator[Finding]:
        """Yield a finding if `run` shows that the function does not take the exercise's inputs."""
        error, call = run.error, _call_at_fault(run)
        if isinstance(error, TypeError) and not run.calls:
            function = self._listing.function_named(getattr(run.function, "__name__", None))
            advice = "Keep the parameters that the task gives. Any extra ones need default values."
            message = f"The call could not start (`{format_error(error)}`). {advice}"
            yield self._certain("raises", message, function, None)
        elif isinstance(error, Stop) and error.kind in ("input", "exit"):
            nodes = (node for node in self._listing.expressions if callee(node) == error.kind)
            yield self._certain("raises", error.message, next(nodes, None), call)
        elif isinstance(error, AttributeError) and error.name in LINKS and run.calls:
            given = list(run.calls[0].values.values())
            if (
                call is run.calls[0]
                and type(error.obj) in (str, int, list)
                and given[:1] == [error.obj]
            ):
                kind = type(error.obj).__name__
                message = (
                    f"This function reads `.{error.name}`, as one for linked nodes would, but "
                    f"this exercise gives it a `{kind}`. Is it the answer to another exercise?"
                )
                yield self._certain("not-attempted", message, None, None)

    def _wrong_names(self, run: TracedRun) -> Iterator[Finding]:
        """Yield a finding if `run` fails on a name that is undefined, or hides a built-in."""
        error, call = run.error, _call_at_fault(run)
        if call is None or not (node := _last_statement(self.source, call)):
            return
        if isinstance(error, UnboundLocalError):
            name = str(error).partition("'")[2].partition("'")[0]
            outer = self._listing.variables(self._listing.function_of(node) or node)
            reason = "No line that assigns to it has run in this call."
            if name in outer or name in self.source.variables:
                reason = f"Assigning to `{name}` makes it a new variable of this call."
            message = f"`{name}` has no value yet when this line reads it. {reason}"
            yield self._certain("raises", message, node, call)
        elif isinstance(error, NameError) and error.name:
            known = [*self._listing.variables(node), *self.source.defined_names(), "True", "False"]
            close = get_close_matches(error.name, sorted({*known} - {error.name}), 1, 0.75)
            advice = (
                f"Did you mean `{close[0]}`?"
                if close
                else "Check how it is spelt, and that it is imported or given a value first."
            )
            message = f"The name `{error.name}` is not defined here. {advice}"
            yield self._certain("raises", message, node, call)
        elif isinstance(error, TypeError) and WRONG_ARGUMENTS.search(str(error)):
            problem = str(error).rpartition("<locals>.")[2]
            message = f"A call here does not match the function's parameters: `{problem}`."
            yield self._certain("raises", message, node, call)
        elif isinstance(error, TypeError):
            yield from self._hidden_functions(str(error), node, call)

    def _hidden_functions(self, error: str, node: ast.stmt, call: Call) -> Iterator[Finding]:
        """Yield a finding if the message `error`, from the statement `node` in `call`, comes of a
        variable that hides a function.
        """
        listing = self._listing
        for use in own_nodes(node, ast.stmt):
            if isinstance(use, ast.Call) and ("not callable" in error or "isinstance()" in error):
                named = use.args[-1] if error.startswith("isinstance") and use.args else use.func
                name = getattr(named, "id", "")
                is_function = name in vars(builtins) or listing.function_named(name)
                is_local = name in listing.variables(node)
                if is_function and (is_local or not callable(self.source.variables.get(name, len))):
                    stores = (
                        each
                        for each in listing.parents
                        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
                    )
                    store = next((each for each in stores if each.id == name), node)
                    message = (
                        f"`{name}` is used as a variable, which hides the function `{name}`. So "
                        f"`{listing.code(use)}` fails. Give the variable another name."
                    )
                    if listing.function_of(store) is None or not is_local:
                        message += f" Then run `del {name}`, or restart the kernel."
                    yield self._certain("raises", message, store, call)

    def _no_base_case(self, run: TracedRun) -> Iterator[Finding]:
        """Yield a finding for a function that is called in `run`, and has no way to end its
        recursion.
        """
        is_empty = encode(run.result) in EMPTY and run.result is not False and not self._in_place
        found_nothing = isinstance(run.error, RUNNING_OUT) if run.error else is_empty
        for function in self._endless * bool(run.error) + self._baseless * found_nothing:
            name, lines = function.name, self.source.quote(self._listing.first_step(function))
            if function in self._endless:
                reason = f" that ends the call: every path through it calls `{name}` again"
            else:
                reason = ": no branch of it answers a finished problem directly"
            if any(call.name == name for call in run.calls):
                message = f"`{name}` has no base case{reason}. One belongs near this line."
                yield Finding("wrong-base-case", message, lines, strength="slip")

    def _executed_slips(self, run: TracedRun) -> Iterator[Finding]:
        """Yield a finding for each slip in the source whose line `run` executes."""
        executed = lines_run(run) if self.slips else {}
        for node, code, message in self.slips:
            if call := executed.get(self.source.location(self._listing.statement_of(node))):
                yield Finding(code, message, self.source.quote(node), call.index, "slip")

    def _dropped_results(self, run: TracedRun) -> Iterator[Finding]:
        """Yield a finding for a call in `run` whose result is ignored, if its function changes
        nothing.
        """
        calls = [] if self._in_place else run.calls[:MAX_CALLS_READ]
        for call in calls[1:]:
            if call.returned and not self._is_result_used(call) and result_of(call) is not None:
                if any(each.changed_variables for each in calls if each.name == call.name):
                    return  # it may be called for its effect
                value = format_value(result_of(call), as_typed=True)
                message = f"`{label_of(call)}` returns `{value}` to this line, but nothing uses it."
                node, caller = _calling_statement(self.source, call), call.parent or call
                lines = self.source.quote(node) if node else None
                yield Finding("result-dropped", message, lines, caller.index, "slip")

    def _missing_return(self, run: TracedRun) -> Iterator[Finding]:
        """Yield a finding if the result or the error of `run` comes from a missing `return`."""
        call = _call_at_fault(run) if "NoneType" in str(run.error) else None
        if run.error is None and run.result is None and not self._in_place and run.calls:
            call = run.calls[0]
        while call and not (call.returned and self._ends_without_value(call)):
            used = (
                each for each in call.children[::-1] if each.returned and result_of(each) is None
            )
            call = next(filter(self._is_result_used, used), None)
        if not call or not (node := _last_statement(self.source, call)):
            return
        code = self._listing.beside(node)
        can_return = any(isinstance(each, ast.Return) and each.value for each in code)
        prints = [each for each in code if is_print(each)]
        if is_print(node) or (prints and run.output and not can_return):
            lines = self.source.quote(node if is_print(node) else prints[-1])
            yield Finding("prints-instead", PRINTS, lines, call.index, "slip")
        elif not (self._seeks_one and can_return):  # a search may mean `None` as "no solution"
            message = f"`{label_of(call)}` ends here without returning a value, so it gives `None`."
            yield Finding("result-dropped", message, self.source.quote(node), call.index)

    def _unchanged_argument(self, run: TracedRun) -> Iterator[Finding]:
        """Yield a finding if `run` was to work in place, but returns a value and changes no
        argument.
        """
        for call in run.calls[:1] if self._in_place and run.error is None else ():
            node = _last_statement(self.source, call)
            if node and call.result is not None and not call.changed_arguments:
                message = "This returns a value, but the task is judged by the first argument."
                yield Finding("wrong-step", message, self.source.quote(node), call.index)

    def _ends_without_value(self, call: Call) -> bool:
        """Return whether `call` ended at anything other than a `return` with a value."""
        node = _last_statement(self.source, call)
        return not (isinstance(node, ast.Return) and node.value)

    def _is_result_used(self, call: Call) -> bool:
        """Return False if `call` was a whole statement of its caller, so that its result was
        dropped.
        """
        node = _calling_statement(self.source, call)
        return not isinstance(node, ast.Expr) or callee(node.value) != call.name


def _last_statement(source: Source, call: Call) -> ast.stmt | None:
    """Return the statement of `source` at which `call` ended, or None if that is unknown."""
    return source.statements.get(location_in(call, call.last_line))


def _calling_statement(source: Source, call: Call) -> ast.stmt | None:
    """Return the statement of `source` that made `call`, or None if that is unknown."""
    return source.statements.get(location_in(call.parent or call, call.called_from))


def _call_at_fault(run: TracedRun) -> Call | None:
    """Return the call that raised the error of `run`, or in which it was stopped."""
    if not isinstance(stop := run.error, Stop):
        return next((call for call in reversed(run.calls) if stop and call.error is stop), None)
    if stop.kind == "runaway-recursion" and run.calls:
        return stop.repeated or run.calls[0]  # the way down says more than the 400th call does
    return stop.call


def note_fault(run: TracedRun, source: Source) -> Fault:
    """Return a note on the exception or the stop that ended `run`."""
    error, call = run.error, _call_at_fault(run)
    assert error is not None
    node = _last_statement(source, call) if call else None
    if isinstance(error, Stop):
        message, advice = _describe_stop(error)
        node = _endless_line(source, error)
    else:
        message = f"{f'`{label_of(call)}`' if call else 'The call'} raised `{format_error(error)}`."
        advice = "The cause may be on this line, or in the values that reach it." if node else ""
    return {
        "kind": error.kind if isinstance(error, Stop) else type(error).__name__,
        "is_stop": isinstance(error, Stop),
        "message": message,
        "advice": advice,
        "call": call.index if call else None,
        "lines": source.quote(node) if node else None,
    }


def _endless_line(source: Source, stop: Stop) -> ast.stmt | None:
    """Return the loop or the call that repeats before `stop`, or the test that never holds."""
    node = stop.call and _last_statement(source, stop.call)
    if stop.repeated or not node:
        return _calling_statement(source, stop.repeated) if stop.repeated else None
    if stop.kind == "endless-loop":
        outward = (node, *source.listing.ancestors(node))
        return next((each for each in outward if isinstance(each, ast.While)), None)
    function = source.listing.function_of(node)
    first = isinstance(function, ast.FunctionDef) and source.listing.first_step(function)
    return first if isinstance(first, ast.If) and stop.kind == "runaway-recursion" else None


def _describe_stop(stop: Stop) -> tuple[str, str]:
    """Return what happened to a run that met `stop`, and a question to ask about it."""
    if stop.repeated and stop.is_cycle:
        return (
            f"`{label_of(stop.repeated)}` is given an object that a waiting call was given "
            "already: the links go round in a cycle.",
            "Should it remember where it has been, or is one of the links wrong?",
        )
    if stop.repeated:
        return (
            f"`{label_of(stop.repeated)}` leads to the very same call again.",
            "Does this call get a smaller problem, and is there a base case for it?",
        )
    if stop.kind == "runaway-recursion" and stop.call:
        path = [stop.call]
        while path[-1].parent:
            path.append(path[-1].parent)
        first = [call for call in reversed(path) if call.name == stop.call.name][:CALLS_QUOTED]
        return (
            f"The calls go {', '.join(f'`{label_of(call)}`' for call in first)} and on.",
            "They meet no base case. Is one missing, or do the arguments step past it?",
        )
    if stop.kind in ("too-many-steps", "too-slow"):
        return (
            "It was still working long after a right answer would have finished.",
            "Does every loop end? One that adds to the list it runs over does not.",
        )
    return "", stop.message
