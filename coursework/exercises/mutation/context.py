"""What the rules may ask about a piece of code: its roles, and what could be written there."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, product

from coursework.exercises.mutation.listing import (
    DECLARATIONS,
    EXITS,
    Code,
    Listing,
    assigned,
    callee,
    is_print,
    parameters,
)
from coursework.exercises.mutation.patterns import Choices, fits_beside
from coursework.support.syntax import own_nodes

SIDES = {"left": "right", "right": "left"}  # of a node, or of a turtle
PLAIN_VALUES = ("0", "1", "-1", "True", "False", "None", "''", "[]")
SINGLETONS = ("[[]]", "['']", "[None]", "[()]")  # one way of choosing nothing
CHANGES = ("append", "extend", "add", "sort", "reverse", "remove", "insert")  # and give `None`
MARKS = "A.add(B); A.append(B); A + [B]; A | {B}"
ASSIGNMENTS = (ast.Assign, ast.AugAssign)


def expression_roles(listing: Listing, node: ast.expr) -> dict[str, bool]:
    """Return, for each role in `EXPRESSION_RULES`, whether the expression `node` has it."""
    parent = listing.parents[node]
    is_operand = not isinstance(parent, ast.Expr) and not isinstance(node, ast.Constant)
    is_whole = is_operand and not isinstance(parent, ast.Subscript | ast.Attribute)
    is_logic = isinstance(node, ast.Compare | ast.BoolOp)
    is_convertible = is_operand and not is_logic and not isinstance(parent, ast.Attribute)
    is_returned, is_call = isinstance(parent, ast.Return), callee(node) in listing.recursive
    is_argument = is_whole and callee(parent) in listing.recursive
    is_result = is_convertible and (is_returned or is_call)
    is_test = node is getattr(parent, "test", None) or node in getattr(parent, "ifs", ())
    is_verdict = is_test or (is_returned and is_logic)
    is_condition = is_verdict or (is_call and is_operand) or isinstance(parent, ast.BoolOp)
    is_object = isinstance(node, ast.Name | ast.Attribute | ast.Call)
    is_alias = isinstance(parent, ast.Assign) and isinstance(node, ast.Name)
    is_passed = isinstance(parent, ast.Call) and node in parent.args
    is_held = isinstance(parent, ast.Assign | ast.Return | ast.Yield | ast.List | ast.Tuple)
    has_pair = is_returned and "return (" in listing.text
    is_index = callee(parent) == "range" or isinstance(parent, ast.Slice | ast.Subscript)
    return {
        "any": True,
        "number": listing.may_be_number(node),
        "operand": is_operand,
        "whole": is_whole,
        "convertible": is_convertible,
        "bound": is_operand and is_index,
        "compared": isinstance(parent, ast.Compare),
        "term": is_convertible and isinstance(parent, ast.BinOp),
        "item": is_convertible and isinstance(parent, ast.Set | ast.List),
        "joined": isinstance(node, ast.BinOp | ast.JoinedStr) and isinstance(parent, ast.Assign),
        "argument": is_argument,
        "result": is_result,
        "kept": is_argument or is_result or (is_operand and isinstance(parent, ASSIGNMENTS)),
        "lone result": is_returned and not isinstance(node, ast.Tuple) and has_pair,
        "condition": is_condition,
        "plain condition": is_condition and isinstance(node, ast.Name | ast.Call),
        "verdict": is_verdict,
        "branch": is_test and isinstance(parent, ast.If),
        "shared": is_object and (is_held or (is_passed and callee(parent) not in ("len", "range"))),
        "stored": is_alias or (is_object and is_passed and callee(parent) in ("append", "add")),
        "looped over": is_object and isinstance(parent, ast.For | ast.comprehension),
    }


def statement_roles(listing: Listing, node: ast.stmt) -> dict[str, bool]:
    """Return, for each role in `STATEMENT_RULES`, whether the statement `node` has it."""
    value = node.value if isinstance(node, ast.Expr) and not is_print(node) else None
    called = listing.function_named(callee(value))
    is_method = not called and isinstance(getattr(value, "func", None), ast.Attribute)
    is_idle = value is None or isinstance(value, ast.Constant | ast.Yield | ast.YieldFrom)
    is_idle = is_idle or bool(called and not re.search(r"(return|yield) ", listing.code(called)))
    is_unused = not is_idle and (not is_method or callee(value) in ("join", "get"))
    in_generator, in_loop = listing.is_in_generator(node), listing.loop_of(node) is not None
    is_last = not listing.following(node)
    ends_branch = is_last and isinstance(listing.parents[node], ast.If)
    ends_branch = ends_branch and not isinstance(node, EXITS)
    is_action = isinstance(node, ast.Expr | ast.For)
    return {
        "any": True,
        "ends in a change": callee(getattr(node, "value", None)) in CHANGES,
        "comparison": isinstance(value, ast.Compare),
        "print": is_print(node),
        "removable": not is_print(node) and not isinstance(node, DECLARATIONS),
        "method call": is_method,
        "change to a result": is_method and _holds_result(listing, node),
        "unused": is_unused,
        "unused in a generator": is_unused and in_generator,
        "in a generator": in_generator,
        "choice": not in_generator and listing.recurses(node),
        "step": listing.recurses(node) and isinstance(node, ast.If | ast.Expr | ast.AugAssign),
        "in a loop": in_loop,
        "end of a branch": ends_branch,
        "end of a branch in a loop": ends_branch and in_loop,
        "action": is_action,
        "last action": is_action and is_last,
    }


def _holds_result(listing: Listing, statement: ast.stmt) -> bool:
    """Tell whether `statement` starts with a variable that is given a recursive call's result."""
    name = listing.code(statement).partition(".")[0]
    return any(each.is_spelt(X=name) for each in fits_beside(listing, "X = R", statement))


def plain_values(listing: Listing, place: Code) -> list[str]:
    """Return the constants that the function round `place` might give as a result.

    `True` equals `1`, so only the one that suits the function's other results is offered.
    """
    returns = (node for node in listing.beside(place) if isinstance(node, ast.Return))
    results = " ".join(map(listing.code, returns))
    is_logical = bool(re.search(r"True|False| and |\bnot |\ball\(|\bany\(|\.is\w+\(", results))
    is_numeric = bool(
        re.search(r"return -?\d| [-+*] \w+\(|\) [-+*] |return (sum|max|min)\(", results)
    )
    totals = (node for node in listing.beside(place) if isinstance(node, ast.AugAssign))
    is_numeric = is_numeric or any(map(listing.recurses, totals))
    unsuited = (
        ("0", "1") if is_logical > is_numeric else ("True", "False") * (is_numeric > is_logical)
    )
    prefers_truth = any(word in listing.text for word in ("True", "False", " and "))
    values = (value for value in PLAIN_VALUES if value not in unsuited)
    return sorted(values, key=lambda value: value.isalpha() != prefers_truth)


def simple_values(listing: Listing, place: Code) -> Iterator[str]:
    """Yield what a base case at `place` might return."""
    yield from (*plain_values(listing, place), *SINGLETONS)
    for name in parameters(listing.function_of(place)):
        yield from (name, f"[{name}]")
        if listing.may_be_number(name):
            yield f"int({name} == 0)"
        if listing.may_be_collection(name):
            yield from (f"not {name}", f"{name}[0]")
    for name in re.findall(r"(\w+)\.(?:pop|append)\(", listing.text)[:1]:
        yield from (f"{name}[:]", f"[{name}[:]]")


def changing_variables(listing: Listing, function: ast.FunctionDef) -> list[str]:
    """Return the variables that differ from one recursive call of `function` to the next."""
    calls = (node for node in own_nodes(function) if callee(node) == function.name)
    pairs = (pair for call in calls for pair in zip(parameters(function), call.args, strict=False))  # type: ignore[attr-defined]
    passed = [name for name, argument in pairs if listing.code(argument) != name]
    changed = re.findall(r"(\w+)(?:\.append\(|\[[^]]*\] = )", listing.code(function))
    return [*dict.fromkeys(passed + changed)]


def finishing_tests(listing: Listing, function: ast.FunctionDef) -> Iterator[str]:
    """Yield tests that a search can go no further in `function`, such as `len(rows) == n`."""

    def sizes(name: str) -> list[str]:
        return [name] * listing.may_be_number(name) + [f"len({name})"] * listing.may_be_collection(
            name
        )

    changing, own = changing_variables(listing, function), assigned(function)
    fixed = [name for name in listing.variables(function.body[0]) if name not in {*changing, *own}]
    for grid, row, column in re.findall(r"(\w+)\[(\w+)]\[(\w+)]", listing.code(function))[:1]:
        yield f"not (0 <= {row} < len({grid}) and 0 <= {column} < len({grid}[0]))"
    numbers = filter(listing.may_be_number, parameters(function))
    yield from (f"{low} >= {high}" for low, high in combinations(numbers, 2) if high in changing)
    for name, limit in product(changing, fixed[:4]):
        yield from (f"{left} == {right}" for left, right in product(sizes(name), sizes(limit)))
        yield from [f"{name} > {limit}"] * (
            listing.may_be_number(name) and limit in listing.numbers
        )


def simple_tests(listing: Listing, place: Code) -> Iterator[str]:
    """Yield what a base case at `place` might ask about the parameters."""
    for name in parameters(listing.function_of(place)):
        yield f"{name} == 0" if name in listing.numbers - listing.collections else f"not {name}"
        if listing.may_be_collection(name):
            yield f"len({name}) == 1"
        if listing.may_be_number(name):
            yield from (f"{name} < 0", f"{name} == 1", f"{name} < 10")
            wholes = (other for other in _collections(listing, place)[:3] if other != name)
            yield from (f"{name} >= len({whole})" for whole in wholes)


def mirrored(code: Code) -> str:
    """Return `code` with each step that it takes turned in the opposite direction.

    >>> mirrored(ast.parse("go(row + 1, column), (0, -1)").body[0])
    '(go(row - 1, column), (0, 1))'
    """
    tree = ast.parse(ast.unparse(code))
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(_, ast.Add() | ast.Sub() as sign, ast.Constant(1) | ast.Name()):
                node.op = ast.Sub() if isinstance(sign, ast.Add) else ast.Add()
            case ast.Attribute(_, "left" | "right" as side):
                node.attr = SIDES[side]
            case ast.Tuple(items):
                node.elts = [_negated(item) for item in items]
    return ast.unparse(tree)


def _negated(node: ast.expr) -> ast.expr:
    """Return `node` with its sign flipped if it is a nonzero integer literal, and otherwise
    unchanged.
    """
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int()) as number):
            return number
        case ast.Constant(int(size)) if size:
            return ast.UnaryOp(ast.USub(), node)
    return node


def _numbers(listing: Listing, place: Code) -> list[str]:
    """Return the variables visible at `place` in `listing` that could hold a number."""
    return [*filter(listing.may_be_number, listing.variables(place))]


def _collections(listing: Listing, place: Code) -> list[str]:
    """Return the variables visible at `place` in `listing` that could hold a string or a list."""
    return [*filter(listing.may_be_collection, listing.variables(place))]


def _alike(listing: Listing, node: ast.expr) -> Iterator[str]:
    """Yield the variables that could hold the same type of value as `node`."""
    tests = [test for test in (listing.may_be_number, listing.may_be_collection) if test(node)]
    return (name for name in listing.variables(node) if any(test(name) for test in tests))


def _distances(listing: Listing, node: ast.expr) -> list[str]:
    """Return code for the size of each variable visible at `node`, and for their differences in
    pairs.
    """
    names = listing.variables(node)[:7]
    sizes = [name if listing.may_be_number(name) else f"len({name})" for name in names]
    return [*sizes, *map(" - ".join, combinations(sizes, 2))]


def _solved(listing: Listing, node: ast.expr) -> Iterator[str]:
    """Yield the recursive calls for which the expression `node` could be the smaller problem."""
    function = listing.function_of(node)
    if isinstance(function, ast.FunctionDef) and not listing.recurses(node):
        names, text = parameters(function), listing.code(node)
        used = re.findall(r"\w+", text)
        for name in (name for name in names if name in used or len(names) == 1):
            yield f"{function.name}({', '.join(text if each == name else each for each in names)})"


def _marks(listing: Listing, place: Code, test: str, flag: str) -> Iterator[str]:
    """Yield code that tests each mark left by the function around `place`: by the template `test`
    for a mark like `seen.add(x)`, and by `flag` for one like `seen[x] = True`.
    """
    for pattern, template in ((MARKS, test), ("A[B] = True", flag)):
        for mark in fits_beside(listing, pattern, place):
            yield from mark.fill(template)


def _printed(listing: Listing, statement: ast.Expr) -> Iterator[str]:
    """Yield the code of each value that the `print` call in `statement` shows, even in an
    f-string."""
    for argument in getattr(statement.value, "args", ()):
        parts = [each.value for each in ast.walk(argument) if isinstance(each, ast.FormattedValue)]
        yield from map(ast.unparse, parts or [argument])


def _fields(listing: Listing, statement: ast.Expr) -> list[str]:
    """Return the code of each argument like `node.value` of the call in `statement`."""
    arguments = getattr(statement.value, "args", ())
    return [listing.code(each) for each in arguments if isinstance(each, ast.Attribute)]


def _right_side(listing: Listing, node: ast.Compare | ast.Assign | ast.Expr) -> list[str]:
    """Return, in a list, the code on the right of the comparison or assignment `node`."""
    value = node if isinstance(node, ast.Compare) else node.value
    is_test = isinstance(value, ast.Compare) and not isinstance(node, ast.Assign)
    return [listing.code(value.comparators[-1] if is_test else value)]  # type: ignore[attr-defined]


CHOICES: Choices = {
    "VARIABLE": Listing.variables,
    "NUMBER": _numbers,
    "COLLECTION": _collections,
    "GRID": lambda listing, node: [
        name for name in listing.variables(node) if name in listing.grids
    ],
    "TURTLE": lambda listing, _: re.findall(r"(\w+)\.(?:forward|backward)\(", listing.text)[:1],
    "ALIKE": _alike,
    "DISTANCE": _distances,
    "REMAINING": lambda listing, node: [
        text
        for each in fits_beside(listing, "X < len(Y)", node)
        for text in each.fill("len(Y) - X")
    ],
    "ANGLE": lambda *_: ("90", "180", "60", "120", "45"),
    "VALUE": simple_values,
    "TEST": simple_tests,
    "SEEN": lambda listing, node: _marks(listing, node, "B in A", "A[B]"),
    "UNSEEN": lambda listing, node: _marks(listing, node, "B not in A", "not A[B]"),
    "SOLVED": _solved,
    "MIRROR": lambda _, node: {mirrored(node)} - {ast.unparse(node)},
    "PRINTED": _printed,
    "LEFT": lambda listing, node: [listing.code(node.value.left)],
    "RIGHT": _right_side,
    "HOLDER": lambda listing, node: [listing.code(node.value.func.value)],
    "FIELD": _fields,
}
