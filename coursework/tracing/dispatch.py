"""The hook for each new frame: whether it is shown, and what to note of it if it is not."""

import dis
import functools
import inspect
from enum import Enum
from types import CodeType, FrameType
from typing import Any

from coursework.pictures import is_taught
from coursework.tracing import stops
from coursework.tracing.calls import MAX_CACHE_HITS, Variables
from coursework.tracing.hooks import CallTracer, Tracer, tracer_of
from coursework.tracing.limits import TICKS_PER_READING
from coursework.tracing.source import Origin, Routine, code_of, origin_of_file, routine_of
from coursework.tracing.stand_ins import CACHE_STAND_IN, restore_cache

COMPREHENSION_NAMES = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
HARMLESS_MODULES = ("fractions", "numbers", "abc", "enum")
# Calling one of these would shut the kernel down, or close its input.
EXIT_FUNCTIONS = ("ExitAutocall.__call__", "ZMQExitAutocall.__call__", "Quitter.__call__")
RETURN_VALUE = dis.opmap["RETURN_VALUE"]


class Hidden(Enum):
    """Why a frame is not shown."""

    INLINE = "part of a shown function's statement, such as a comprehension"
    COURSE = "the course's code"
    LIBRARY = "a library's code, or the recorder's own"
    HARMLESS = "a library's code that changes no object that is already known"
    CACHE = "the stand-in for a cache"
    IMPORT = "the start of an import"
    EXIT = "exit() or quit()"


INLINE, COURSE, LIBRARY, HARMLESS, CACHE, IMPORT, EXIT = Hidden  # quicker than `Hidden.INLINE`


class Dispatcher:
    """Shows the traced function and the student's code; in a course function, what is taught."""

    def __init__(self, run: Tracer, function: object) -> None:
        self._run = run
        self._target = code_of(function)
        filename = self._target.co_filename if self._target else ""
        self._shows_taught = origin_of_file(filename) is Origin.COURSE
        # By id, since a code object is slow to hash. The list keeps each id in use.
        self._roles: dict[int, Routine | Hidden] = {id(CACHE_STAND_IN): CACHE}
        self._codes: list[CodeType] = []
        self._imports = 0  # those under way

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """The function for `sys.settrace`."""
        role = self._roles.get(id(frame.f_code)) or self._new_role(frame.f_code, frame.f_globals)
        if type(role) is not Routine:
            return self._on_hidden_call(frame, role)
        if role.is_generator:
            suspended = frame.f_trace
            if (tracer := tracer_of(frame)) and tracer.run is self._run:
                tracer.resume()
                return suspended
            if suspended is not None or frame.f_lasti != role.entry:
                self._run.suspect_all()
                return self._run.on_hidden_event  # left from an earlier run, or closed unstarted
        return CallTracer(self._run, role, frame).on_event

    def _on_hidden_call(self, frame: FrameType, role: object) -> Any:
        run = self._run
        if role is INLINE:  # by far the commonest: each round of a generator expression
            if run.stack and (top := run.stack[-1]).suspects is not None:
                is_its_own = top.routine.starts.get(frame.f_code.co_firstlineno) == top.effects.line
                top.suspects = top.suspects if is_its_own else None
            return run.on_hidden_event
        if role is CACHE:
            return self._on_cached_call(frame)
        if role is EXIT:
            run.end(stops.stop("exit"), frame)
        if role is not HARMLESS:
            run.suspect_all()
        if role is IMPORT:
            self._imports += 1
            return self._on_import_event
        if self._imports:  # stopping half way could leave the module broken for good
            return None
        if role is COURSE and frame.f_back and run.is_watched(frame.f_back):
            run.library_calls[f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"] += 1
        run.on_hidden_event(frame, "line", None)
        return None

    def _on_import_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        self._imports -= event == "return"
        return self._on_import_event

    def _on_cached_call(self, frame: FrameType) -> Any:
        """If a cache's stand-in returns without calling the function, it was a hit."""
        run, calls = self._run, self._run.calls
        if len(run.recording.cache_hits) >= MAX_CACHE_HITS:
            if run.steps % TICKS_PER_READING == 0:  # no more hits are wanted, and it is slow
                restore_cache(frame.f_locals["cached"])
            return None
        first, frame.f_trace_lines = len(calls), False

        def on_event(frame: FrameType, event: str, result: Any) -> Any:
            has_returned = CACHE_STAND_IN.co_code[frame.f_lasti] == RETURN_VALUE
            if event == "return" and has_returned and not run.is_over:
                local = frame.f_locals
                code = (function := local["cached"].__wrapped__).__code__
                role = self._roles.get(id(code)) or self._new_role(code, function.__globals__)
                for index in range(first, len(calls)):
                    if calls[index].routine is role:
                        return None
                if type(role) is Routine and not role.is_generator:
                    run.note_hit(role, _bind(function, local["args"], local["kwargs"]), result)
            return on_event

        return on_event

    def _new_role(self, code: CodeType, namespace: Variables) -> Routine | Hidden:
        role = self._roles[id(code)] = self._decide(code, namespace)
        self._codes.append(code)
        if role is INLINE or type(role) is Routine:
            self._run.watched_codes.add(id(code))
        return role

    def _decide(self, code: CodeType, namespace: Variables) -> Routine | Hidden:
        """The routine to show, or the reason to hide it."""
        module, origin = str(namespace.get("__name__")), origin_of_file(code.co_filename)
        if is_generated(code, module) or module in HARMLESS_MODULES:
            return HARMLESS
        if code.co_qualname in EXIT_FUNCTIONS:
            return EXIT
        if code.co_name == "_find_and_load" and origin is Origin.LIBRARY:
            return IMPORT
        if origin is Origin.STUDENT or self._is_chosen(code):
            is_function = code.co_flags & inspect.CO_OPTIMIZED  # not a module or a class body
            if is_function and code.co_name not in COMPREHENSION_NAMES:
                return routine_of(code, namespace)
            return INLINE
        is_recorder = namespace.get("__package__") == __package__
        return COURSE if origin is Origin.COURSE and not is_recorder else LIBRARY

    def _is_chosen(self, code: CodeType) -> bool:
        if code is self._target or (self._shows_taught and is_taught(code)):
            return True
        target = self._target
        if target is None or code.co_filename != target.co_filename or code.co_name == "<lambda>":
            return False
        return code.co_qualname.startswith(f"{target.co_qualname}.<locals>.")


def is_generated(code: CodeType, module: str) -> bool:
    """Dataclasses and named tuples write methods at run time; nobody has read those."""
    is_known = module.startswith("namedtuple_") or code.co_qualname.startswith("__create_fn__")
    return is_known and code.co_filename == "<string>"


def _bind(function: Any, args: tuple[Any, ...], kwargs: Variables) -> Variables:
    """The arguments of a call, by name."""
    code, signature = function.__code__, _signature(function)
    if len(args) == code.co_argcount == len(signature.parameters):
        return dict(zip(signature.parameters, args, strict=True))
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    return bound.arguments


@functools.lru_cache(maxsize=8)
def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)
