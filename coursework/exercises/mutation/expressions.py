"""Edits to expressions that a pattern cannot describe: to constants, calls and lists of parts."""

import ast
import builtins
from collections.abc import Iterator
from copy import copy
from itertools import combinations, product
from typing import Any

from coursework.exercises.mutation.context import (
    PLAIN_VALUES,
    SIDES,
    SINGLETONS,
    mirrored,
    simple_values,
)
from coursework.exercises.mutation.listing import Listing, callee, divisors

Option = tuple[str, float, str]  # a kind of edit, its cost, and the new expression

ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
OPPOSITES = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
LOOK_ALIKES = {  # functions and methods, under the kind and the cost of mixing them up
    ("direction", 2.2): ("left right", "forward backward", "penup pendown"),
    ("nesting", 3): ("append extend", "add update"),
    ("function", 3): (
        *("min max", "any all sum", "sum max len", "int str", "list tuple set sorted"),
        *("append extend add", "pop popleft", "keys values items", "find rfind", "index rindex"),
        *("startswith endswith", "lstrip strip removeprefix", "rstrip strip removesuffix"),
        "isalpha isalnum isdigit islower isupper isidentifier",
    ),
}
# A node's list of parts; the kind and cost of swapping two of them; and those of dropping one.
PARTS: dict[type, tuple[str, tuple[str, float], tuple[str, float] | None]] = {
    ast.Call: ("args", ("argument-order", 2.5), ("arguments", 4)),
    ast.BoolOp: ("values", ("order", 3.5), ("extra-part", 3.5)),
    ast.JoinedStr: ("values", ("order", 3), ("text", 4)),
    ast.Dict: ("values", ("order", 4), None),
    **dict.fromkeys((ast.Tuple, ast.List, ast.Set), ("elts", ("order", 3), ("extra-part", 4.5))),
    **dict.fromkeys((ast.ListComp, ast.GeneratorExp), ("generators", ("order", 4), None)),
}
MAX_PARTS = 5


def options(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Yield (kind, cost, code) for each expression that could replace `node` in `listing`."""
    for rule in (_signs, _constants, _values, _callees, _parts, _missing_parts):
        yield from rule(listing, node)


def _changed(node: ast.AST, **fields: Any) -> str:
    """Return the code of `node` with new values for its `fields`. A `Name` may hold any text."""
    node = copy(node)
    vars(node).update(fields)
    return ast.unparse(node)


def _with_item(node: ast.AST, field: str, at: int, *items: Any) -> str:
    """Return the text of `node` with `items` in place of item `at` of its list `field`."""
    old = getattr(node, field)
    return _changed(node, **{field: [*old[:at], *items, *old[at + 1 :]]})


def _signs(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Yield `node` with another comparison, logical operator or attribute."""
    match node:
        case ast.Compare(_, signs, rights):
            for at, (old, right) in enumerate(zip(signs, rights, strict=True)):
                is_text = isinstance(getattr(right, "value", None), str)
                for new in ORDERS if type(old) in ORDERS else (OPPOSITES[type(old)], ast.Eq):
                    cost = 6 if is_text and new not in (ast.Eq, ast.NotEq, *OPPOSITES) else 2
                    yield "comparison", cost, _with_item(node, "ops", at, new())
        case ast.BoolOp(sign, values):
            yield (
                "logic",
                2,
                _changed(node, op=ast.Or() if isinstance(sign, ast.And) else ast.And()),
            )
            yield "operator", 4, " + ".join(map(listing.operand, values))
        case ast.Attribute(_, name):
            used = (each.attr for each in listing.parents if isinstance(each, ast.Attribute))
            for other in dict.fromkeys([SIDES.get(name, name), *used]):
                yield "name", 3.5, _changed(node, attr=other)


def _is_value(listing: Listing, node: ast.expr) -> bool:
    """Return whether `node` is a result or is stored, and is not part of a calculation."""
    holder = next(each for each in listing.ancestors(node) if not isinstance(each, ast.Tuple))
    return isinstance(holder, ast.Return | ast.Assign | ast.IfExp | ast.Yield | ast.Dict)


def _constants(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Yield numbers or strings close to `node`, if it is one."""
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int(size))):
            kind = "value" if _is_value(listing, node) else "number"
            yield from ((kind, 2, str(step - size)) for step in (1, -1))
        case ast.Constant(bool()):
            pass
        case ast.Constant(int(number)) if not isinstance(listing.parents[node], ast.UnaryOp):
            kind = "value" if _is_value(listing, node) else "number"
            yield from ((kind, 2 + (other < 0), str(other)) for other in (number + 1, number - 1))
            yield from ((kind, 3.5, str(other)) for other in (0, 1, -1, 2, 10))
            yield from (("value", 4, f"float('{sign}inf')") for sign in "-+" if kind == "value")
        case ast.Constant(str(text)):
            constants = (each for each in listing.expressions if isinstance(each, ast.Constant))
            used = [each.value for each in constants if isinstance(each.value, str)]
            shorter = [text[:at] + text[at + 1 :] for at in range(min(len(text), 6))]
            longer = [text + sign for sign in "+-*/_0" if len(text) > 1 and sign not in text]
            others = [*used[:8], "", text * 2, text.swapcase(), *shorter, *longer]
            yield from (("text", 4, repr(other)) for other in dict.fromkeys(others))


def _values(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Yield replacements for `node` from the values that a base case might return."""
    if isinstance(node, ast.Name) or not _is_value(listing, node):
        return
    if isinstance(node, ast.Compare):
        yield from (("value", 2.8, truth) for truth in ("True", "False"))
    cost = 4 if isinstance(node, ast.Constant | ast.List | ast.UnaryOp) else 5.5
    is_truth = isinstance(getattr(node, "value", None), bool)
    is_computed = cost > 4 and isinstance(listing.statement_of(node), ast.Assign)
    for other in () if listing.recurses(node) or is_computed else simple_values(listing, node):
        if other in (*PLAIN_VALUES, *SINGLETONS):
            yield "value", cost, other
        else:  # a number or a list that happens to serve as a verdict is no cure to teach
            is_pun = is_truth and not other.startswith("not ")
            yield "sometimes", cost + 3 * is_pun, other


def _callees(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Yield replacements for the call `node`: with another function, none, or one more argument."""
    if not isinstance(node, ast.Call) or (name := callee(node)) is None:
        return
    own = [function.name for function in listing.functions if not function.name.startswith("__")]
    is_own = name in own or (isinstance(node.func, ast.Name) and not hasattr(builtins, name))
    families = {("function", 3): (" ".join([name, *own]),)} if is_own else LOOK_ALIKES
    for (kind, cost), groups in families.items():
        for other in (each for group in map(str.split, groups) if name in group for each in group):
            yield (
                kind,
                cost,
                _changed(node, func=ast.Name(_changed(node.func, id=other, attr=other))),
            )
    if name in own:
        for other in listing.variables(node):
            yield "arguments", 3.5, _changed(node, args=[*node.args, ast.Name(other)])
    elif len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
        yield "extra-part", 3, listing.code(node.args[0])
    if isinstance(node.func, ast.Attribute):
        yield "extra-part", 3, listing.code(node.func.value)


def _parts(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Yield replacements for `node` in which two parts change places or one is left out, always or
    when it would divide by zero.
    """
    if type(node) not in PARTS or (isinstance(node, ast.Call) and not callee(node)):
        return
    field, swap, drop = PARTS[type(node)]
    parts = getattr(node, field)
    for first, second in combinations(range(min(len(parts), MAX_PARTS)), 2):
        swapped = list(parts)
        swapped[first], swapped[second] = parts[second], parts[first]
        yield *swap, _changed(node, **{field: swapped})
    if drop and (len(parts) > 1 or field != "elts"):
        yield from ((*drop, _with_item(node, field, at)) for at in range(len(parts)))
    for at, part in enumerate(parts if field == "elts" and len(parts) > 1 else ()):
        for divisor in divisors(part):
            guarded = ast.Name(f"*([{listing.code(part)}] if {divisor} else [])")
            yield "zero", 3.5, _with_item(node, field, at, guarded)


def _missing_parts(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Yield replacements for `node` with more choices or tests: mirror images of its own, other
    signs, or other pairings.
    """
    is_list = isinstance(node, ast.Tuple | ast.List | ast.Set | ast.BoolOp)
    if not is_list and callee(node) not in ("max", "min"):
        return
    field = PARTS[type(node)][0]
    parts = getattr(node, field)
    if len(parts) < 2:
        return
    mirrors = [mirrored(part) for part in parts if is_list and not isinstance(part, ast.Starred)]
    extras = [mirrors, *([mirror] for mirror in mirrors)]
    if all(isinstance(part, ast.Constant) for part in parts):
        extras += [[repr(sign)] for sign in ("", "+", "-", "*", "/")]
    if all(isinstance(part, ast.BinOp) for part in parts):
        pairs = (ast.BinOp(a.left, a.op, b.right) for a, b in product(parts, parts))
        extras.append([*dict.fromkeys(map(ast.unparse, pairs))])
    is_test = isinstance(node, ast.BoolOp) and not listing.recurses(node)
    kind, known = "missing-test" if is_test else "missing-choice", {*map(ast.unparse, parts)}
    for more in extras:
        if new := [ast.Name(f"({text})") for text in more if text not in known]:
            yield kind, 4, _changed(node, **{field: [*parts, *new]})
