"""What is known of a function before it runs: its statements, its names and its listing."""

import ast
import dis
import inspect
import linecache
import sys
import textwrap
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import inf
from types import CodeType
from typing import Any

from coursework.pictures.origins import Origin, origin_of_file
from coursework.support.syntax import parsed

StatementNode = ast.stmt | ast.ExceptHandler | ast.match_case
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
MAX_LINES = 300
HAS_SILENT_JUMPS = sys.version_info < (3, 12)  # there, `while True: pass` reports no lines
CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
STORES = ("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "DELETE_ATTR", "DELETE_SUBSCR")
BINDINGS = ("STORE_FAST", "STORE_DEREF", "DELETE_FAST", "DELETE_DEREF")
VARIABLE_ACCESSES = ("LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL", "STORE_FAST_LOAD_FAST")


@dataclass(slots=True, eq=False)
class Statement:
    """One statement without the block that it governs, or several that share a line.

    Versions of Python disagree on the lines that they report within a statement, so the
    recorder works in whole statements.
    """

    line: int  # its first, in the file or cell
    node: StatementNode | None = None  # None in a lambda, or without source
    names: list[str] = field(default_factory=list)  # the variables that it reads
    calls: int = 0
    writes: int = 0  # its calls, and its stores into objects: each might change an object
    store_depth: float = inf  # how many links from a variable lies the object that it stores into
    binds: bool = False  # whether it may assign to a variable
    binds_before_call: bool = False
    is_one_line_loop: bool = False
    returns: bool = False


class Routine:
    """One function. Lines are numbered as in its file or cell."""

    def __init__(self, code: CodeType, source: tuple[str, ...]) -> None:
        self.code = code
        self.name = code.co_name.strip("<>")
        is_constructor = self.name == "__init__"
        self.called_as = code.co_qualname.split(".")[-2:][0] if is_constructor else self.name
        self.parameters = _parameters(code)
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        self.free_names = code.co_freevars
        # Whether a new frame's variables are just the parameters, in the order of the `def`.
        self.has_simple_parameters = not self.free_names and not any(self.parameters.values())
        self.own_names = {*code.co_varnames, *code.co_cellvars}
        self.variable_names = sorted({*self.own_names, *self.free_names})
        self._source = source  # empty if it cannot be found
        self.definition = _definition(source, code)
        self.heading = self.definition.lineno if self.definition else code.co_firstlineno
        self.statements: dict[int, Statement] = {0: Statement(0)}  # by each of their lines
        # By the offset of each call: how many of its statement's writes come first, and the callee.
        self.call_sites: dict[int, tuple[int, str]] = {}
        nodes = list(ast.walk(self.definition)) if self.definition else []
        instructions = list(dis.get_instructions(code))
        self._read_syntax(nodes)
        self._read_statements(instructions, nodes)
        self._read_scopes(instructions)
        listing = self._listing()
        self.lines = tuple(listing.values())
        first = code.co_firstlineno
        # The player numbers a function's lines from 1.
        self.shown_lines = {n: max(n - first + 1, 0) for n in [self.heading, *self.statements]}
        self.shown_lines |= {line: place for place, line in enumerate(listing, start=1)}

    def _read_syntax(self, nodes: list[ast.AST]) -> None:
        """Map each line to its statement, and note any `with`, `finally` and comprehension
        variables among the function's syntax `nodes`.
        """
        for node in _statements_in(self.definition) if self.definition else ():
            first, last = _head_lines(node)
            statement = self.statements.get(first) or Statement(first, node)
            self.statements = dict.fromkeys(range(first, last + 1), statement) | self.statements
            statement.store_depth = _store_depth(node) if statement.node is node else inf
            statement.returns |= isinstance(node, ast.Return)
            if isinstance(node, ast.For | ast.While) and node.body[0].lineno == first:
                has_comprehension = any(isinstance(n, COMPREHENSIONS) for n in ast.walk(node))
                statement.is_one_line_loop = not has_comprehension
        # Whether more lines may run after a `return`, for a `with` or a `finally`.
        self.tidies_up = any(type(n) is ast.With or getattr(n, "finalbody", ()) for n in nodes)
        # Since Python 3.12, a comprehension's variables are among the frame's while it runs.
        targets = [node.target for node in nodes if isinstance(node, ast.comprehension)]
        inner = {name for target in targets for name in names_in(target)}
        self.steady_names = [name for name in self.variable_names if name not in inner]

    def _read_statements(self, instructions: list[dis.Instruction], nodes: list[ast.AST]) -> None:
        """Note each statement's variables, calls and stores from the bytecode `instructions`. The
        syntax `nodes` give the names of the functions called.
        """
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        callees = {(call.end_lineno, call.end_col_offset): _last_name(call.func) for call in calls}
        ends = [step.offset for step in instructions[1:]] + [len(self.code.co_code)]
        for step, end in zip(instructions, ends, strict=True):
            line, end_line, _, end_column = step.positions or dis.Positions()
            statement = self.statements.setdefault(line or 0, Statement(line or 0))
            if step.opname.startswith(VARIABLE_ACCESSES):
                names = step.argval if type(step.argval) is tuple else [step.argval]
                statement.names = sorted({*statement.names, *names})
            if step.opname in CALLS:
                site = statement.writes, callees.get((end_line, end_column), "")
                self.call_sites |= dict.fromkeys(range(step.offset, end), site)
                statement.binds_before_call = statement.binds
                statement.calls += 1
            is_in_place = step.opname == "BINARY_OP" and step.argrepr.endswith("=")
            statement.writes += is_in_place or step.opname in CALLS or step.opname in STORES
            statement.binds |= step.opname.startswith(BINDINGS)
        # An inner function may rebind a cell, and the end of a handler has no line of its own.
        if self.code.co_cellvars or self.free_names or self.statements[0].binds:
            for statement in self.statements.values():
                statement.binds = True

    def _read_scopes(self, own: list[dis.Instruction]) -> None:
        """Note which outer variables the function uses or rebinds, and where its `own` instructions
        start, return and yield.
        """
        every = [step for code in nested_codes(self.code) for step in dis.get_instructions(code)]
        is_courses = origin_of_file(self.code.co_filename) is Origin.COURSE  # which are constants
        self.global_names = [] if is_courses else sorted(global_names(self.code))
        nonlocals = _operands(own, "STORE_DEREF", "DELETE_DEREF").intersection(self.free_names)
        self.rebinds_outer = bool(nonlocals or _operands(every, "STORE_GLOBAL", "DELETE_GLOBAL"))
        # The variables that its inner functions rebind, with `nonlocal`.
        rebound = _operands(every[len(own) :], "STORE_DEREF", "DELETE_DEREF")
        self.shared_names = sorted(rebound.intersection(self.code.co_cellvars))
        self.entry = min(_offsets(own, "RESUME"))
        self.returns = _offsets(own, "RETURN_VALUE", "RETURN_CONST")
        self.yields = _offsets(own, "YIELD_VALUE", "RESUME")  # 3.13 reports the one after it
        jumps = (step for step in own if step.opname == "JUMP_BACKWARD" and HAS_SILENT_JUMPS)
        self.silent_jumps = {jump.offset for jump in jumps if jump.argval == jump.offset}

    def shown_line(self, line: int) -> int:
        """Return the number that the player gives to `line` of the file or cell."""
        return self.shown_lines.get(line, 0)

    def text_of(self, node: ast.expr) -> str:
        """Return the expression `node` as it was typed, or "" if it takes several lines."""
        if node.lineno != node.end_lineno:
            return ""
        line = self._source[node.lineno - self.code.co_firstlineno]
        return line.encode()[node.col_offset : node.end_col_offset].decode()

    def _listing(self) -> dict[int, str]:
        """Return the lines to show, without the margin, `@taught` or most of a long docstring."""
        unindented = textwrap.dedent("\n".join(self._source)).split("\n") if self._source else []
        lines = dict(enumerate(unindented[:MAX_LINES], start=self.code.co_firstlineno))
        definition = self.definition
        if definition is None:
            return lines
        for decorator in definition.decorator_list:
            if self.text_of(decorator).startswith("taught("):
                del lines[decorator.lineno]
        docstring = definition.body[0]
        first, last = docstring.lineno, docstring.end_lineno or 0
        if ast.get_docstring(definition) and last in lines:
            has_words = [n for n in range(first, last) if any(map(str.isalnum, lines[n]))]
            gaps = (n for n in range(min(has_words, default=last), last) if not lines[n].strip())
            if gap := next(gaps, 0):  # the first paragraph is enough
                lines[gap - 1] += lines[last][-3:]
                lines = {n: text for n, text in lines.items() if not gap <= n <= last}
        return lines


def routine_of(code: CodeType, namespace: dict[str, Any]) -> Routine:
    """Return the `Routine` for `code`, whose global variables are `namespace`."""
    rest = linecache.getlines(code.co_filename, namespace)[code.co_firstlineno - 1 :]
    return _cached_routine(code, code.co_filename, "".join(rest))


@lru_cache(maxsize=512)
def _cached_routine(code: CodeType, filename: str, rest_of_file: str) -> Routine:
    """Return the `Routine` for `code`. `filename` tells equal code in different files apart.

    `rest_of_file` is the source from the function's first line on.
    """
    lines = [line + "\n" for line in rest_of_file.split("\n")]
    try:
        block = inspect.getblock(lines) if rest_of_file else []
    except (tokenize.TokenError, SyntaxError):  # the file has changed since it was loaded
        block = []
    return Routine(code, tuple(line.rstrip() for line in block))


def _definition(lines: tuple[str, ...], code: CodeType) -> ast.FunctionDef | None:
    """Return the syntax tree of the `def` in `lines`; None for a lambda, or without source."""
    source = "\n".join(lines)
    is_indented = source[:1].isspace()
    module = parsed("if True:\n" + source if is_indented else source)
    ast.increment_lineno(module, code.co_firstlineno - 1 - is_indented)
    functions = (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef))
    return next((node for node in functions if node.name == code.co_name), None)


def _statements_in(parent: ast.AST) -> Iterator[StatementNode]:
    """Yield the statements of `parent` in order, but not those of inner functions and classes."""
    for child in ast.iter_child_nodes(parent):
        if isinstance(child, StatementNode):
            yield child
            if not isinstance(child, DEFINITIONS):
                yield from _statements_in(child)


def _head_lines(node: StatementNode) -> tuple[int, int]:
    """Return the first and last lines of the statement `node`, without its block."""
    if isinstance(node, ast.match_case):
        last_part = node.guard or node.pattern
        return node.pattern.lineno, last_part.end_lineno or last_part.lineno
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    if isinstance(node, DEFINITIONS) or not (hasattr(node, "body") or type(node) is ast.Match):
        return first, node.end_lineno or first
    parts = [part for part in ast.iter_child_nodes(node) if not isinstance(part, StatementNode)]
    ends = [getattr(inner, "end_lineno", 0) for part in parts for inner in ast.walk(part)]
    return first, max([first, *ends])


def _store_depth(node: ast.AST) -> float:
    """Return how many links from a variable the assignment `node` reaches; infinity if unknown.

    >>> [_store_depth(ast.parse(code).body[0]) for code in ("a.b = 1", "a[i][j] += 1", "f().b = 1")]
    [0, 2, inf]
    """
    match node:
        case ast.Assign([ast.Attribute(owner) | ast.Subscript(owner)]):
            return _store_depth(owner)
        case ast.AugAssign(target):  # it may change the target's own value, in place
            return _store_depth(target)
        case ast.Attribute(owner) | ast.Subscript(owner):
            return _store_depth(owner) + 1
    return 0 if isinstance(node, ast.Name) else inf


def names_in(node: ast.AST) -> set[str]:
    """Return the names of the variables that appear in the syntax tree `node`."""
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _last_name(node: ast.expr) -> str:
    """Return the last name in `node`: "insert" for both `insert` and `tree.insert`."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _parameters(code: CodeType) -> dict[str, str]:
    """Return each parameter of `code` with what precedes its value in a call, such as "key="."""
    names, star, double_star = inspect.getargs(code)
    prefixes = dict.fromkeys(names[: code.co_argcount], "") | ({star: "*"} if star else {})
    prefixes |= {name: f"{name}=" for name in names[code.co_argcount :]}
    return prefixes | ({double_star: "**"} if double_star else {})


def _operands(instructions: list[dis.Instruction], *operations: str) -> set[str]:
    """Return the names that those `instructions` whose opname is in `operations` act on."""
    return {step.argval for step in instructions if step.opname in operations}


def _offsets(instructions: list[dis.Instruction], *operations: str) -> set[int]:
    """Return the offsets of those `instructions` whose opname is in `operations`."""
    return {step.offset for step in instructions if step.opname in operations}


def nested_codes(code: CodeType) -> Iterator[CodeType]:
    """Yield `code`, and then the code of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_codes(constant)


def global_names(code: CodeType) -> list[str]:
    """Return the global variables that `code`, or any code inside it, reads or assigns.

    >>> global_names((lambda items: [abs(item) for item in sorted(items)]).__code__)
    ['sorted', 'abs']
    """
    steps = (step for inner in nested_codes(code) for step in dis.get_instructions(inner))
    names = (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"))
    return list(dict.fromkeys(names))


def code_of(function: object) -> CodeType | None:
    """Return the code behind a function, method, cache or partial; None for a built-in."""
    while isinstance(function, partial):
        function = function.func
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    return code if isinstance(code, CodeType) else None


def is_generated(code: CodeType, module: str) -> bool:
    """Tell whether `code`, of the `module` so named, is a dataclass's or named tuple's own."""
    is_known = module.startswith("namedtuple_") or code.co_qualname.startswith("__create_fn__")
    return is_known and code.co_filename == "<string>"
