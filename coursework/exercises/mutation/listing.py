"""Code laid out for editing, an edit to it, and what can be told of it without running it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise, takewhile
from textwrap import dedent

from coursework.support import transitive_closure
from coursework.support.syntax import own_nodes

Splice = tuple[int, int, str]  # the text between two offsets, and what takes its place
Code = ast.expr | ast.stmt
Function = ast.FunctionDef | ast.Lambda

EXITS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
DECLARATIONS = (ast.Global, ast.Nonlocal, ast.FunctionDef, ast.ClassDef, ast.Pass)
COLLECTIONS = (ast.List, ast.Tuple, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp)
ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp)
MAKERS = ("list", "set", "dict", "tuple", "str", "sorted", "deque", "range", "join", "copy")


@dataclass(frozen=True, eq=False)
class Edit:
    """One small change to a listing."""

    kind: str  # the slip that it makes or cures, such as "comparison" or "undo"
    cost: float  # from 1, for the commonest slips, to about 9
    node: Code  # where the slip is
    splices: tuple[Splice, ...]
    subject: str = ""  # the code to name when speaking of it
    recipe: object = None  # the same for edits that do the same thing in different places
    parts: tuple["Edit", ...] = ()  # those of them that this one makes together

    @property
    def line(self) -> int:
        """Return the number of the listing's line that is at fault, from 1."""
        return self.node.lineno

    def fits_with(self, *others: "Edit") -> bool:
        """Tell whether this edit and the `others` can all be made, with no overlap."""
        splices = sorted(splice for edit in (self, *others) for splice in edit.splices)
        return all(first[1] <= second[0] for first, second in pairwise(splices))


class Listing:
    """Source in one standard layout: a statement to a line, and no comments or docstrings."""

    def __init__(self, source: str | ast.Module) -> None:
        self.original = ast.parse(source) if isinstance(source, str) else source
        _drop_docstrings(self.original)
        self.text = ast.unparse(self.original) + "\n"
        self.lines = self.text.split("\n")
        self.tree = ast.parse(self.text)
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parents: dict[ast.AST, ast.AST] = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }
        self.functions = [node for node in self.parents if isinstance(node, ast.FunctionDef)]
        self.expressions = [*_expressions(self.tree)]
        self.grids = set(re.findall(r"(\w+)\[[^][]*\]\[", self.text))  # variables indexed twice
        self.numbers = {*map(_used_as_number, self.parents)}
        self.collections = {*map(_used_as_collection, self.parents)}
        # The edits ask each of these thousands of times.
        self.span, self.recurses = cache(self._span), cache(self._recurses)
        self._nodes_in, self._variables_in = cache(_code_in), cache(self._variables)

    def apply(self, *edits: Edit) -> str:
        """Return the listing's text with `edits` made."""
        text = self.text
        for start, end, new in sorted((s for edit in edits for s in edit.splices), reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def difference(self, edit: Edit) -> tuple[str, str]:
        """Return the lines from the faulty one to the last that `edit` changes, old and new."""
        before, after = self.text.splitlines(), _tidied(self.apply(edit)).splitlines()
        same_start = _shared_start(before[: edit.line - 1], after)
        rests = [before[edit.line :][::-1], after[same_start:][::-1]]
        same_end = min(_shared_start(*rests), len(before) - same_start)
        old, new = (lines[same_start : len(lines) - same_end] for lines in (before, after))
        if [*map(str.strip, old)] == [*map(str.strip, new)]:  # only the line above shows the change
            old, new = [before[same_start - 1], *old], [before[same_start - 1], *new]
        both = dedent("\n".join([*old, *new])).split("\n")
        return "\n".join(both[: len(old)]), "\n".join(both[len(old) :]) or "pass"

    # Text

    def _span(self, node: Code) -> tuple[int, int]:
        """Return the offsets in the text at which `node` starts and ends."""
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno or 0, node.end_col_offset or 0)

    def _offset(self, number: int, column: int) -> int:
        """Return the offset in the text of `column`, in bytes, of the line `number`."""
        return self._starts[number - 1] + len(self.lines[number - 1].encode()[:column].decode())

    def code(self, node: Code) -> str:
        """Return the text of `node`."""
        start, end = self.span(node)
        return self.text[start:end]

    def operand(self, node: ast.expr) -> str:
        """Return the text of `node`, in brackets unless it is safe without them."""
        return self.code(node) if isinstance(node, ATOMS) else f"({self.code(node)})"

    def instead(self, node: Code, new: str) -> Splice:
        """Return the splice that replaces `node` by `new`, indented to match."""
        if isinstance(node, ast.expr):
            return (*self.span(node), f"({new})")
        return (*self.span(node), new.replace("\n", "\n" + " " * node.col_offset))

    def around(self, node: Code, new: str) -> tuple[Splice, ...]:
        """Return splices that replace `node` by `new`, but leave alone any text that stays."""
        if isinstance(node, ast.stmt):
            above, kept, below = f"\n{new}\n".partition(f"\n{self.block_text(node)}\n")
            if kept and (above or below):
                return (self.before(node, above[1:]) if above else self.after(node, below[:-1]),)
        else:
            opening, kept, closing = f"({new})".partition(self.code(node))
            if kept and not opening[-1].isalnum() and not closing[0].isalnum():
                start, end = self.span(node)
                return (start, start, opening), (end, end, closing)
        return (self.instead(node, new),)

    def extended(self, call: ast.Call, argument: str) -> Splice:
        """Return the splice that adds `argument` to `call`, which has some already."""
        end = self.span(call)[1] - 1
        return end, end, f", {argument}"

    def before(self, statement: ast.stmt, new: str) -> Splice:
        """Return the splice that puts the lines `new` above `statement`."""
        decorators = getattr(statement, "decorator_list", [])
        start = self._starts[min(node.lineno for node in (statement, *decorators)) - 1]
        return start, start, _indented(new, statement.col_offset)

    def after(self, statement: ast.stmt, new: str) -> Splice:
        """Return the splice that puts the lines `new` below `statement` and its block."""
        end = self._starts[statement.end_lineno or 0]
        return end, end, _indented(new, statement.col_offset)

    def block_text(self, statement: ast.stmt) -> str:
        """Return the text of `statement` and its block, without their indentation."""
        return self.code(statement).replace("\n" + " " * statement.col_offset, "\n")

    def moved(
        self, kind: str, cost: float, statement: ast.stmt, to: Splice, subject: str = ""
    ) -> Edit:
        """Return the edit that removes `statement`, which the splice `to` puts elsewhere.

        `kind`, `cost` and `subject` become the edit's fields of those names.
        """
        return Edit(kind, cost, statement, (to, self.instead(statement, "pass")), subject)

    # Structure

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that contain `node`, innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement_of(self, node: Code) -> ast.stmt:
        """Return `node` if it is a statement, or else the statement that contains it."""
        return next(each for each in (node, *self.ancestors(node)) if isinstance(each, ast.stmt))

    def function_of(self, node: ast.AST) -> Function | None:
        """Return the innermost function that contains `node`, or None."""
        return next((each for each in self.ancestors(node) if isinstance(each, Function)), None)

    def loop_of(self, node: ast.AST) -> ast.For | ast.While | None:
        """Return the innermost loop that contains `node` within its function, or None."""
        for each in self.ancestors(node):
            if isinstance(each, ast.For | ast.While | Function):
                return None if isinstance(each, Function) else each
        return None

    def function_named(self, name: str | None) -> ast.FunctionDef | None:
        """Return the listing's function or method called `name`, or None."""
        return next((each for each in self.functions if each.name == name), None)

    @cached_property
    def blocks(self) -> list[list[ast.stmt]]:
        """Return each block of statements within a function. An `elif` is part of its `if`."""
        runs = (getattr(node, field, None) for node in self.parents for field in ("body", "orelse"))
        blocks = (run for run in runs if run and isinstance(run, list))
        return [run for run in blocks if self.function_of(run[0]) and not self.is_elif(run[0])]

    def following(self, statement: ast.stmt) -> list[ast.stmt]:
        """Return the statements that come after `statement` in its block."""
        block = next(block for block in self.blocks if statement in block)
        return block[block.index(statement) + 1 :]

    def first_step(self, function: ast.FunctionDef) -> ast.stmt:
        """Return the statement of `function` above which a base case would go.

        It comes after any that only declare, print, or fill in a default of `None`.
        """
        for each in function.body:
            is_default = "None" in self.code(each) and assigned(each).keys() & parameters(function)
            if not (is_default or isinstance(each, DECLARATIONS) or is_print(each)):
                return each
        return function.body[-1]

    def is_elif(self, statement: ast.stmt) -> bool:
        """Tell whether `statement` is an `if` that is written as `elif`."""
        return self.lines[statement.lineno - 1].lstrip().startswith("elif ")

    def beside(self, node: ast.AST) -> list[Code]:
        """Return all the statements and expressions of the function that contains `node`."""
        function = self.function_of(node)
        return self._nodes_in(function) if function else []

    def is_in_generator(self, node: ast.AST) -> bool:
        """Tell whether the function that contains `node` has a `yield`."""
        return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in self.beside(node))

    def variables(self, node: ast.AST) -> list[str]:
        """Return the names of the variables that code at `node` can see, innermost first."""
        return self._variables_in(self.function_of(node))

    def _variables(self, function: Function | None) -> list[str]:
        """Return the parameters and variables of `function`, and then those of the scopes around
        it. None stands for the module.
        """
        own = [*parameters(function), *assigned(function or self.tree)]
        return [*dict.fromkeys([*own, *(self.variables(function) if function else [])])]

    @cached_property
    def recursive(self) -> set[str]:
        """Return the names of the functions whose code leads back to themselves."""
        calls = defaultdict[str, set[str]](set)
        for node in self.parents:
            if (name := callee(node)) and (function := self.function_of(node)):
                calls[self.name_of(function)].add(name)
        return {name for name, reached in transitive_closure(calls).items() if name in reached}

    def name_of(self, function: Function) -> str:
        """Return the name of `function`. A lambda has its variable's, or its outer function's."""
        match function, self.parents[function]:
            case (ast.FunctionDef(name), _) | (_, ast.Assign([ast.Name(name)])):
                return name
        outer = self.function_of(function)
        return self.name_of(outer) if outer else ""

    def _recurses(self, code: ast.AST) -> bool:
        """Tell whether `code` has a call of a recursive function."""
        return any(callee(node) in self.recursive for node in own_nodes(code))

    # Guesses at types, which spare the edits that could only raise an error

    def may_be_number(self, value: ast.AST | str) -> bool:
        """Tell whether `value`, a node or a variable's name, could hold a number."""
        match value:
            case str(name) | ast.Name(name):
                return name in self.numbers or name not in self.collections
            case ast.BinOp(left, _, right):
                return self.may_be_number(left) and self.may_be_number(right)
            case ast.Constant(constant):
                return type(constant) is int
            case ast.Call() | ast.Subscript() | ast.Attribute() | ast.UnaryOp(ast.USub()):
                return not _makes_collection(value)
        return False

    def may_be_collection(self, value: ast.AST | str) -> bool:
        """Tell whether `value`, a node or a variable's name, could hold a string or a list."""
        match value:
            case str(name) | ast.Name(name):
                return name in self.collections or name not in self.numbers
            case ast.BinOp(left, ast.Add(), right):
                return self.may_be_collection(left) and self.may_be_collection(right)
            case ast.Call() | ast.Subscript() | ast.Attribute():
                return callee(value) not in ("len", "abs", "int")
        return isinstance(value, ast.AST) and _makes_collection(value)


def callee(node: ast.AST | None) -> str | None:
    """Return the name of the function or method that `node` calls, or None if it is no call."""
    match node:
        case ast.Call(ast.Name(name)) | ast.Call(ast.Attribute(attr=name)):
            return name
    return None


def is_print(statement: ast.AST) -> bool:
    """Tell whether `statement` is a call of `print`."""
    return isinstance(statement, ast.Expr) and callee(statement.value) == "print"


def divisors(code: ast.AST) -> Iterator[str]:
    """Yield the names of the variables that `code` divides by."""
    for node in ast.walk(code):
        match node:
            case ast.BinOp(_, ast.Div() | ast.FloorDiv() | ast.Mod(), ast.Name(name)):
                yield name
            case ast.Call(ast.Name("Fraction"), [_, ast.Name(name)]):
                yield name


def parameters(function: Function | None) -> list[str]:
    """Return the names of the parameters of `function`, apart from `self`."""
    return [each.arg for each in function.args.args if each.arg != "self"] if function else []


def assigned(code: ast.AST) -> dict[str, ast.Name]:
    """Return the variables that `code` assigns to, each with the first node that does so."""
    stores: dict[str, ast.Name] = {}
    for node in own_nodes(code):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            stores.setdefault(node.id, node)
    return stores


def _code_in(function: Function) -> list[Code]:
    """Return the nodes of `function`, without those in f-strings, which may lack positions."""
    nodes = [node for node in own_nodes(function) if isinstance(node, Code)]
    texts = (node for node in nodes if isinstance(node, ast.JoinedStr))
    hidden = {part for text in texts for part in ast.walk(text) if part is not text}
    return [node for node in nodes if node not in hidden]


def _expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the expressions in `node` worth editing: not what is printed, raised or called."""
    if callee(node) == "print" or isinstance(node, ast.Raise | ast.arg | ast.pattern):
        return
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Slice | ast.Starred):
        yield node
    for child in () if isinstance(node, ast.JoinedStr) else ast.iter_child_nodes(node):
        if child is getattr(node, "func", None):
            yield from _expressions(child.value) if isinstance(child, ast.Attribute) else ()
        elif child is not getattr(node, "returns", None):
            yield from _expressions(child)


def _used_as_number(node: ast.AST) -> str | None:
    """Return the name of the variable that `node` treats as a number, as in `n - 1`, or None."""
    match node:
        case (
            ast.BinOp(ast.Name(name), _, ast.Constant(int()))
            | ast.Compare(ast.Name(name), _, [ast.Constant(int())])
            | ast.Assign([ast.Name(name)], ast.Constant(int()) | ast.Call(ast.Name("len")))
            | ast.For(ast.Name(name), ast.Call(ast.Name("range")))
            | ast.comprehension(ast.Name(name), ast.Call(ast.Name("range")))
            | ast.Call(ast.Name("range"), [*_, ast.Name(name)])
        ):
            return name
    return None


def _used_as_collection(node: ast.AST) -> str | None:
    """Return the name of the variable that `node` treats as a collection, as in `len(items)`, or
    None.
    """
    match node:
        case (
            ast.Subscript(ast.Name(name))
            | ast.Attribute(ast.Name(name))
            | ast.Starred(ast.Name(name))
            | ast.BinOp(ast.Name(name), ast.Add(), ast.List() | ast.Tuple())
            | ast.For(iter=ast.Name(name))
            | ast.comprehension(iter=ast.Name(name))
            | ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Name(name)])
            | ast.Call(ast.Name("len" | "enumerate" | "list"), [ast.Name(name), *_])
        ):
            return name
        case ast.Assign([ast.Name(name)], value) if _makes_collection(value):
            return name
    return None


def _makes_collection(node: ast.AST) -> bool:
    """Return whether the expression `node` plainly makes a string, a list or another collection."""
    match node:
        case ast.Constant(str()) | ast.JoinedStr() | ast.Subscript(slice=ast.Slice()):
            return True
        case ast.BinOp(left, _, right):
            return _makes_collection(left) or _makes_collection(right)
    return isinstance(node, COLLECTIONS) or callee(node) in MAKERS


def _indented(lines: str, margin: int) -> str:
    """Return `lines` with `margin` spaces before each line, and a line break after it."""
    return "".join(f"{' ' * margin}{line}\n" for line in lines.split("\n"))


def _drop_docstrings(tree: ast.Module) -> None:
    """Remove every docstring from `tree` in place, leaving `pass` in a body that becomes empty."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            while ast.get_docstring(node, clean=False) is not None:
                docstring = node.body.pop(0)
                node.body = node.body or [ast.copy_location(ast.Pass(), docstring)]


def _shared_start(first: list[str], second: list[str]) -> int:
    """Return how many strings at the start of `first` and `second` are the same."""
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def _operands(node: ast.expr, sign: ast.boolop) -> list[ast.expr]:
    """Return the operands of `node` if it is an `and` or `or` of the type of `sign`, or else
    [node].
    """
    return node.values if isinstance(node, ast.BoolOp) and type(node.op) is type(sign) else [node]


def _tidied(source: str) -> str:
    """Return `source` without the brackets and `pass` statements that edits leave."""
    tree = ast.parse(source)
    for node in reversed(list(ast.walk(tree))):
        if isinstance(node, ast.BoolOp):
            node.values = [part for value in node.values for part in _operands(value, node.op)]
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                kept = [each for each in block if not isinstance(each, ast.Pass)]
                setattr(node, field, kept or (block[:1] if field == "body" else []))
    return ast.unparse(tree)
