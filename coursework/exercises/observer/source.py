"""An answer's source, gathered from its cells into one `Listing` that maps back to their lines."""

import ast
import linecache
import symtable
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import CodeType
from typing import Any

from coursework.exercises.mutation.listing import Code, Listing, assigned
from coursework.exercises.observer.notes import Lines
from coursework.exercises.observer.state import Dependencies
from coursework.exercises.report import quote_line
from coursework.support.syntax import parsed
from coursework.tracing import is_generated

Location = tuple[str, int]  # a file or cell, and a line of it
ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.ClassDef)


class Source:
    """The definitions that `answer` needs: its functions, classes and global variables.

    A function whose text cannot be found is left out, and its name is then among `free_names`.
    """

    def __init__(self, answer: object) -> None:
        self.variables: dict[str, Any] = {}  # the present values of the names that it can see
        self._cells: dict[str, ast.Module] = {}
        self._files: dict[ast.stmt, str] = {}  # the statements taken, and where each is from
        self._take_functions(answer)
        sought: set[str] = set()
        while missing := self.free_names() - sought:
            sought |= missing
            for name in sorted(missing & self.variables.keys()):
                self._take_functions(self.variables[name])
                self._take_assignment(name)
        for filename, cell in self._cells.items():
            defined = self.defined_names()
            self._files |= {each: filename for each in cell.body if _amends(each, defined)}
        self.listing = Listing(self._module())
        self._originals: dict[Code, tuple[Code, str]] = {
            node: (original, self._files[top])
            for copy, top in zip(self.listing.tree.body, self.listing.original.body, strict=True)
            for node, original in zip(_code_nodes(copy), _code_nodes(top), strict=True)
        }
        statements = (node for node in self._originals if isinstance(node, ast.stmt))
        self.quote = cache(self._quote)  # the search asks for each edit
        self.statements = {self.location(node): node for node in statements}  # the last in a line

    def original(self, node: Code) -> Code:
        """Return the node of the student's own text that `node`, of the listing, was made from."""
        return self._originals[node][0]

    def location(self, node: Code) -> Location:
        """Return where `node`, of the listing, starts in the student's own text."""
        return self._originals[node][1], self.original(node).lineno

    def _quote(self, node: Code) -> Lines | None:
        """Return the student's line on which `node` starts, after a few from its function."""
        function = None if isinstance(node, ast.FunctionDef) else self.listing.function_of(node)
        return quote_line(*self.location(node), first=self.original(function or node).lineno)

    def defined_names(self) -> set[str]:
        """Return the global names to which the source gives a value."""
        return {name for statement in self._module().body for name in _names_bound(statement)}

    def cell_of(self, name: str) -> str:
        """Return the file or cell that defines `name`, which is one of the `defined_names`."""
        return next(self._files[top] for top in self._module().body if name in _names_bound(top))

    def free_names(self) -> set[str]:
        """Return the global names that the source reads and does not define."""
        with suppress(SyntaxError):  # `nonlocal`, for a variable of a function that has returned
            table = symtable.symtable(ast.unparse(self._module()), "<answer>", "exec")
            return set(_global_names(table)) - self.defined_names()
        return set()

    def _take_functions(self, value: object) -> None:
        """Add the definition of each function of the student's that `value` leads to."""
        for function in Dependencies(value).functions:
            code, namespace = function.__code__, function.__globals__
            if is_generated(code, str(namespace.get("__name__"))):
                continue
            closure = zip(code.co_freevars, function.__closure__ or (), strict=True)
            with suppress(ValueError):  # an empty cell
                self.variables |= {name: cell.cell_contents for name, cell in closure}
            self.variables = namespace | self.variables
            if code.co_filename not in self._cells:
                text = "".join(linecache.getlines(code.co_filename, namespace))
                self._cells[code.co_filename] = parsed(text)
            if statement := next(_definitions(self._cells[code.co_filename], code), None):
                self._files[statement] = code.co_filename

    def _take_assignment(self, name: str) -> None:
        """Add the first statement of the cells that assigns to `name`, if there is one."""
        for filename, cell in self._cells.items():
            for statement in cell.body:
                if isinstance(statement, ASSIGNMENTS) and name in _names_bound(statement):
                    self._files[statement] = filename
                    return

    def _module(self) -> ast.Module:
        """Return the statements in the order of their cells, with a helper's cell first."""
        inner = {node for top in self._files for node in ast.walk(top) if node is not top}
        order = list(self._cells)[::-1]
        outermost = [statement for statement in self._files if statement not in inner]
        outermost.sort(key=lambda top: (order.index(self._files[top]), top.lineno, top.col_offset))
        return ast.Module(outermost, [])


def _definitions(cell: ast.Module, code: CodeType) -> Iterator[ast.stmt]:
    """Yield the `def` that made `code`; for a method its class, and for a lambda its statement."""
    for holder in ast.walk(cell):
        for node in (each for each in ast.iter_child_nodes(holder) if isinstance(each, ast.stmt)):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                lines = [node.lineno, *(each.lineno for each in node.decorator_list)]
            elif isinstance(node, ast.Assign | ast.Return) and code.co_name == "<lambda>":
                lines = [each.lineno for each in ast.walk(node) if isinstance(each, ast.Lambda)]
            else:
                continue
            if code.co_firstlineno in lines:
                yield holder if isinstance(holder, ast.ClassDef) else node


def _amends(statement: ast.stmt, names: set[str]) -> bool:
    """Tell whether `statement` adds to one of `names`, as `memo[0] = 1` or `f = cache(f)` does."""
    match statement:
        case ast.Assign([ast.Attribute(ast.Name(name)) | ast.Subscript(ast.Name(name))]):
            return name in names
        case ast.Assign([ast.Name(name)], ast.Call(_, [ast.Name(wrapped)])):
            return name == wrapped and name in names
    return False


def _code_nodes(node: ast.AST) -> Iterator[Code]:
    """Yield every statement and expression of `node` in preorder, but none inside an f-string."""
    if isinstance(node, Code):
        yield node
    if not isinstance(node, ast.JoinedStr):  # whose parts may be joined up when it is written out
        for child in ast.iter_child_nodes(node):
            yield from _code_nodes(child)


def _names_bound(statement: ast.stmt) -> list[str]:
    """Return the names that `statement` defines or assigns to."""
    is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
    return [statement.name] if is_definition else [*assigned(statement)]  # type: ignore[attr-defined]


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    """Yield the global names that are used in the scope of `table`, or in a scope inside it."""
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_names(child)
