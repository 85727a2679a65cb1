"""The trace function for each new frame: it decides whether the frame is shown."""

import dis
import functools
import inspect
from enum import Enum
from types import CodeType, FrameType
from typing import Any

from coursework.pictures import is_taught
from coursework.pictures.origins import Origin, origin_of_file
from coursework.tracing import stops
from coursework.tracing.limits import TICKS_PER_READING
from coursework.tracing.patches import CACHE_WRAPPER_CODE, unwrap_cache
from coursework.tracing.recording import MAX_CACHE_HITS, Variables
from coursework.tracing.source import Routine, code_of, is_generated, routine_of
from coursework.tracing.tracer import UNKNOWN, FrameTracer, Tracer, tracer_of

COMPREHENSION_NAMES = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
# Calling one of these would shut the kernel down, or close its input.
EXIT_FUNCTIONS = ("ExitAutocall.__call__", "ZMQExitAutocall.__call__", "Quitter.__call__")
RETURN_VALUE = dis.opmap["RETURN_VALUE"]


class Hidden(Enum):
    """Why a frame is not shown."""

    INLINE = "part of a shown function's statement, such as a comprehension"
    COURSE = "the course's code"
    LIBRARY = "a library's code, or the recorder's own"
    CACHE = "the wrapper that reveals a cache's hits"
    IMPORT = "the start of an import"
    EXIT = "exit() or quit()"


INLINE, COURSE, LIBRARY, CACHE, IMPORT, EXIT = Hidden  # quicker than `Hidden.INLINE`


class Dispatcher:
    """Shows the traced function and the student's code; in a course function, what is taught."""

    def __init__(self, tracer: Tracer, function: object) -> None:
        self._tracer = tracer
        self._target = code_of(function)
        filename = self._target.co_filename if self._target else ""
        self._shows_taught = origin_of_file(filename) is Origin.COURSE
        # By id, since a code object is slow to hash. The list keeps each id in use.
        self._roles: dict[int, Routine | Hidden] = {id(CACHE_WRAPPER_CODE): CACHE}
        self._codes: list[CodeType] = []
        self._open_imports = 0

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Return the trace function for the new `frame`. Give this method to `sys.settrace`."""
        role = self._roles.get(id(frame.f_code)) or self._new_role(frame.f_code, frame.f_globals)
        if type(role) is not Routine:
            return self._on_hidden_call(frame, role)
        if role.is_generator:
            if (suspended := tracer_of(frame)) and suspended.tracer is self._tracer:
                suspended.resume()
                return frame.f_trace
            if frame.f_trace is not None or frame.f_lasti != role.entry:
                # It is left from an earlier run, or is being closed before it has started.
                return self._on_hidden_call(frame, INLINE)
        frame_tracer = FrameTracer(self._tracer, role, frame)
        frame_tracer.start()
        return frame_tracer.on_event

    def _on_hidden_call(self, frame: FrameType, role: object) -> Any:
        """Account for a new `frame` that is hidden for the reason `role`, and return its trace
        function, or None.
        """
        tracer = self._tracer
        if role is CACHE:
            return self._on_cached_call(frame)
        if tracer.stack:
            tracer.stack[-1].traced_writes = UNKNOWN
        if role is INLINE:
            return tracer.on_hidden_event
        if role is EXIT:
            tracer.end(stops.stop("exit"), frame)
        if role is IMPORT:
            self._open_imports += 1
            return self._on_import_event
        if self._open_imports:  # stopping half way could leave the module broken for good
            return None
        if role is COURSE and frame.f_back and tracer.is_watched(frame.f_back):
            tracer.library_calls[f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"] = None
        tracer.on_hidden_event(frame, "line", None)
        return None

    def _on_import_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Trace the `frame` of an import only to notice its "return" `event`, which ends the
        import.
        """
        self._open_imports -= event == "return"
        return self._on_import_event

    def _on_cached_call(self, frame: FrameType) -> Any:
        """Trace the `frame` of a cache's wrapper. If the function is not called, it was a hit."""
        tracer, recording = self._tracer, self._tracer.recording
        if len(recording.cache_hits) >= MAX_CACHE_HITS:
            if tracer.steps % TICKS_PER_READING == 0:  # no more hits are wanted, and it is slow
                unwrap_cache(frame.f_locals["cached"])
            return None
        first, frame.f_trace_lines = len(recording.calls), False

        def on_event(frame: FrameType, event: str, result: Any) -> Any:
            has_returned = CACHE_WRAPPER_CODE.co_code[frame.f_lasti] == RETURN_VALUE
            if event == "return" and has_returned and not tracer.is_over:
                local = frame.f_locals
                code = (function := local["cached"].__wrapped__).__code__
                role = self._roles.get(id(code)) or self._new_role(code, function.__globals__)
                for index in range(first, len(recording.calls)):
                    if recording.calls[index].routine is role:
                        return None
                if type(role) is Routine and not role.is_generator:
                    tracer.note_hit(role, _bind(function, local["args"], local["kwargs"]), result)
            return frame.f_trace

        return on_event

    def _new_role(self, code: CodeType, namespace: Variables) -> Routine | Hidden:
        """Decide, remember and return the routine to show for `code`, or the reason to hide it.
        `namespace` holds its globals.
        """
        role = self._roles[id(code)] = self._decide(code, namespace)
        self._codes.append(code)
        if role is INLINE or type(role) is Routine:
            self._tracer.watched_codes.add(id(code))
        return role

    def _decide(self, code: CodeType, namespace: Variables) -> Routine | Hidden:
        """Return the routine to show for `code`, whose globals are `namespace`, or the reason to
        hide it.
        """
        origin = origin_of_file(code.co_filename)
        if is_generated(code, str(namespace.get("__name__"))):
            return LIBRARY
        if code.co_qualname in EXIT_FUNCTIONS:
            return EXIT
        if code.co_name == "_find_and_load" and origin is Origin.LIBRARY:
            return IMPORT
        if origin is Origin.STUDENT or self._is_asked_for(code):
            is_function = code.co_flags & inspect.CO_OPTIMIZED  # not a module or a class body
            is_shown = is_function and code.co_name not in COMPREHENSION_NAMES
            return routine_of(code, namespace) if is_shown else INLINE
        is_recorder = namespace.get("__package__") == __package__
        return COURSE if origin is Origin.COURSE and not is_recorder else LIBRARY

    def _is_asked_for(self, code: CodeType) -> bool:
        """Tell whether `code` is the traced function's, or inside it, or taught along with it."""
        target = self._target
        if code is target or (self._shows_taught and is_taught(code)):
            return True
        if target is None or code.co_filename != target.co_filename or code.co_name == "<lambda>":
            return False
        return code.co_qualname.startswith(f"{target.co_qualname}.<locals>.")


def _bind(function: Any, args: tuple[Any, ...], kwargs: Variables) -> Variables:
    """Return the arguments of `function(*args, **kwargs)` by name."""
    signature = _signature(function)
    if len(args) == function.__code__.co_argcount == len(signature.parameters):
        return dict(zip(signature.parameters, args, strict=True))
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    return bound.arguments


@functools.lru_cache(maxsize=8)
def _signature(function: Any) -> inspect.Signature:
    """Return the signature of `function` itself, and not of any function that it wraps."""
    return inspect.signature(function, follow_wrapped=False)
