"""Edits within a line: operators, bounds, constants, names, arguments and missing calls."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterator
from copy import copy
from itertools import combinations
from typing import Any

from coursework.exercises.mutation.listing import Edit, Listing, callee, parameters

Option = tuple[str, float, str]  # a kind of edit, its cost, and the new expression

ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
OPPOSITES = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
ARITHMETIC: dict[type[ast.operator], tuple[str, ...]] = {  # what each is mistaken for
    ast.Add: ("-", "*", "|"),
    ast.Sub: ("+", "//"),
    ast.Mult: ("+", "//"),
    ast.Div: ("//", "%", "*"),
    ast.FloorDiv: ("%", "-", "/", "*"),
    ast.Mod: ("//",),
    ast.Pow: ("*",),
    ast.BitXor: ("**",),
    ast.BitOr: ("&", "+"),
    ast.BitAnd: ("|",),
    ast.LShift: (">>",),
    ast.RShift: ("<<",),
}
LOOK_ALIKES = (
    ("min", "max"),
    ("any", "all", "sum"),
    ("sum", "max", "len"),
    ("int", "str"),
    ("list", "tuple", "set", "sorted"),
    ("append", "extend", "add"),
    ("add", "update"),
    ("pop", "popleft"),
    ("startswith", "endswith"),
    ("lstrip", "strip", "removeprefix"),
    ("rstrip", "strip", "removesuffix"),
    ("find", "rfind"),
    ("index", "rindex"),
    ("isalpha", "isalnum", "isdigit", "islower", "isupper", "isidentifier"),
    ("keys", "values", "items"),
)
SIDES = {"left": "right", "right": "left"}  # of a node, or of a turtle
REVERSALS = SIDES | {"forward": "backward", "backward": "forward"}
REVERSALS |= {"penup": "pendown", "pendown": "penup"}
ANGLES = (90, 180, 60, 120, 45)
MAX_REPEATED_COST = 5.2  # a rarer slip is not looked for in several places at once
PLAIN_VALUES = ("0", "1", "-1", "True", "False", "None", "''", "[]")
SINGLETONS = ("[[]]", "['']", "[None]", "[()]")  # one way of choosing nothing


def expression_edits(listing: Listing) -> Iterator[Edit]:
    """The edits that put one expression in place of another."""
    for node in _expressions(listing.tree):
        old = listing.code(node)
        seen: Counter[str] = Counter()
        for kind, cost, new in (option for rule in RULES for option in rule(listing, node)):
            family = f"{type(node).__name__} {kind} {cost}"
            seen[family] += 1
            if new != old and listing.lines[node.lineno - 1].strip() != f"{new} = {old}":
                recipe = f"{family} {seen[family]}" if cost < MAX_REPEATED_COST else ""
                yield Edit(kind, cost, node, listing.around(node, new), old, recipe)


def _expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Those whose values matter, so not what is printed, raised or only an annotation."""
    if callee(node) == "print" or isinstance(node, ast.Raise | ast.arg | ast.pattern):
        return
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Slice | ast.Starred):
        yield node
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            is_name_called = isinstance(node, ast.Call) and child is node.func
            if is_name_called and isinstance(child, ast.Attribute):
                yield from _expressions(child.value)
            elif not is_name_called and child is not getattr(node, "returns", None):
                yield from _expressions(child)


def changed(node: ast.AST, **fields: Any) -> str:
    """The node's text, with other values in some of its fields."""
    node = copy(node)
    vars(node).update(fields)
    return ast.unparse(node)


def _with_item(node: ast.AST, field: str, at: int, *items: Any) -> str:
    old = getattr(node, field)
    return changed(node, **{field: [*old[:at], *items, *old[at + 1 :]]})


def _swaps(node: ast.AST, field: str) -> Iterator[str]:
    items = getattr(node, field)
    for first, second in combinations(range(min(len(items), 5)), 2):
        swapped = list(items)
        swapped[first], swapped[second] = items[second], items[first]
        yield changed(node, **{field: swapped})


def _raw(text: str) -> ast.expr:
    """A node that is written out as this text."""
    return ast.Name(text)


def _comparisons(listing: Listing, node: ast.expr) -> Iterator[Option]:
    if not isinstance(node, ast.Compare):
        return
    for at, old in enumerate(node.ops):
        others = ORDERS if type(old) in ORDERS else (OPPOSITES[type(old)], ast.Eq)
        is_text = isinstance(getattr(node.comparators[at], "value", None), str)
        for new in others:
            yield (
                "comparison",
                6 if is_text and new not in (ast.Eq, ast.NotEq) else 2,
                _with_item(node, "ops", at, new()),
            )
    left, right = listing.operand(node.left), listing.operand(node.comparators[-1])
    match node:
        case ast.Compare(_, [ast.Lt() | ast.LtE()]):
            yield "missing-test", 3, f"0 <= {listing.code(node)}"
        case ast.Compare(_, [ast.Gt() | ast.GtE()]):
            yield "missing-test", 3, f"{listing.code(node)} or {left} < 0"
        case ast.Compare(_, [ast.Eq() | ast.NotEq() as sign], [ast.BinOp() | ast.Name()]):
            yield "missing-step", 4, f"abs({left}) {ORDERS[type(sign)]} abs({right})"
    yield from _companions(listing, node)
    if isinstance(node.comparators[-1], ast.Constant) and listing.may_be_number(node.left):
        for bound in ("== 0", "<= 0", "< 0", "<= 1", "> 0", "< 10"):
            yield "comparison", 4, f"{left} {bound}"


def _memberships(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Being equal to something, being in it and starting it are mistaken for one another."""
    match node:
        case ast.Compare(item, [ast.Eq() | ast.NotEq()], [whole]) if listing.may_be_collection(
            whole
        ):
            for word in ("in", "not in"):
                yield "comparison", 3, f"{listing.operand(item)} {word} {listing.operand(whole)}"
        case ast.Compare(item, [ast.In()], [whole]):
            for method in ("startswith", "endswith"):
                yield "test", 4, f"{listing.operand(whole)}.{method}({listing.code(item)})"


def _companions(listing: Listing, node: ast.Compare) -> Iterator[Option]:
    """Another test of the same things: their distance, their equality, or the next item."""
    first, sign, second = node.left, node.ops[0], node.comparators[0]
    if not isinstance(sign, ast.Eq | ast.NotEq):
        return
    text, left, right = listing.code(node), listing.operand(first), listing.operand(second)
    symbol, word = ("==", "or") if isinstance(sign, ast.Eq) else ("!=", "and")
    if mirrored(node) != text:
        yield "missing-test", 4.5, f"{text} {word} {mirrored(node)}"
    for side in (first, second):
        match side:
            case ast.Call(ast.Name("abs"), [ast.BinOp(_, ast.Sub()) as gap]):
                yield "missing-test", 4.5, f"{text} {word} {listing.code(gap)} {symbol} 0"
            case ast.Subscript(whole, index) if isinstance(second, ast.Constant):
                for step in "+-":
                    item = f"{listing.operand(whole)}[{listing.operand(index)} {step} 1]"
                    both = "and" if word == "or" else "or"
                    yield "missing-test", 5, f"{text} {both} {item} {symbol} {right}"
    is_fixed = isinstance(second, ast.Constant) or callee(first) == "len"
    if listing.may_be_number(first) and listing.may_be_number(second) and not is_fixed:
        names = listing.variables(node)[:7]
        sizes = [name if listing.may_be_number(name) else f"len({name})" for name in names]
        for distance in (*sizes, *map(" - ".join, combinations(sizes, 2))):
            test = f"abs({left} - {right}) {symbol} abs({distance})"
            yield "missing-test", 5.5, f"{text} {word} {test}"


def _operators(listing: Listing, node: ast.expr) -> Iterator[Option]:
    match node:
        case ast.BinOp(first, sign, second):
            left, right = listing.operand(first), listing.operand(second)
            for rank, symbol in enumerate(ARITHMETIC.get(type(sign), ())):
                yield "operator", 2 + min(rank, 1), f"{left} {symbol} {right}"
            yield "order", 2.5, changed(node, left=second, right=first)
            for kept, lost in ((left, second), (right, first)):
                is_offset = isinstance(lost, ast.Constant) and type(lost.value) is int
                yield ("number", 1.9, kept) if is_offset else ("extra-part", 3, kept)
            if isinstance(sign, ast.Div):
                yield "inexact", 3, f"__import__('fractions').Fraction({left}) / {right}"
            if isinstance(sign, ast.Add):
                yield from (("operator", 4, f"{pick}({left}, {right})") for pick in ("max", "min"))
            yield from _regroupings(node)
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            kind = "negation" if isinstance(node.op, ast.Not) else "number"
            yield kind, 2.5, listing.code(operand)
        case ast.BoolOp(sign, values):
            yield "logic", 2, changed(node, op=ast.Or() if isinstance(sign, ast.And) else ast.And())
            yield "logic", 4, " + ".join(map(listing.operand, values))
            yield from (("order", 3.5, swapped) for swapped in _swaps(node, "values"))
            for at in range(len(values)):
                yield "extra-part", 3.5, _with_item(node, "values", at)
            yield from _regroupings(node)
        case ast.IfExp(_, body, orelse):
            yield "order", 3, changed(node, body=orelse, orelse=body)


def _regroupings(node: ast.BinOp | ast.BoolOp) -> Iterator[Option]:
    """Brackets in another place, or the terms of a longer sum in another order."""
    match node:
        case ast.BinOp(ast.BinOp(a, inner, b), outer, c):
            yield "brackets", 3.5, ast.unparse(ast.BinOp(a, inner, ast.BinOp(b, outer, c)))
            larger = ast.Call(_raw("max"), [b, c], [])
            yield "operator", 4, ast.unparse(ast.BinOp(a, inner, larger))
            for x, y, z in ((a, c, b), (c, b, a), (b, c, a)):
                yield "order", 3.5, ast.unparse(ast.BinOp(ast.BinOp(x, inner, y), outer, z))
    match node:
        case ast.BinOp(a, outer, ast.BinOp(b, inner, c)):
            yield "brackets", 3.5, ast.unparse(ast.BinOp(ast.BinOp(a, outer, b), inner, c))
        case ast.BoolOp(ast.Or(), [*firsts, ast.BoolOp(ast.And(), [b, *rest])]):
            either = ast.BoolOp(ast.Or(), [*firsts, b])
            yield "brackets", 3.5, ast.unparse(ast.BoolOp(ast.And(), [either, *rest]))
        case ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [*firsts, b]), *rest]):
            either = ast.BoolOp(ast.Or(), [b, *rest])
            yield "brackets", 3.5, ast.unparse(ast.BoolOp(ast.And(), [*firsts, either]))


def _constants(listing: Listing, node: ast.expr) -> Iterator[Option]:
    holder = next(each for each in listing.ancestors(node) if not isinstance(each, ast.Tuple))
    is_value = isinstance(holder, ast.Return | ast.Assign | ast.IfExp | ast.Yield | ast.Dict)
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int(size))):
            kind = "value" if is_value else "number"
            yield from ((kind, 2, str(step - size)) for step in (1, -1))
        case ast.Constant(bool(truth)):
            yield from (("value", 2, str(not truth)), ("value", 2.5, "None"))
        case ast.Constant(int(number)) if not isinstance(holder, ast.UnaryOp):
            kind = "value" if is_value else "number"
            yield from ((kind, 2 + (other < 0), str(other)) for other in (number + 1, number - 1))
            yield from ((kind, 3.5, str(other)) for other in (0, 1, -1, 2, 10, -number))
            if is_value:
                yield from (("value", 4, f"float('{sign}inf')") for sign in "-+")
        case ast.Constant(str(text)):
            yield from (("text", 4, repr(other)) for other in _other_texts(listing, text))
        case ast.Compare() if is_value:
            yield from (("value", 2.8, truth) for truth in ("True", "False"))
        case ast.List([]) | ast.Tuple([]):
            yield from (("value", 2.5, other) for other in SINGLETONS)
        case ast.List([item]) | ast.Set([item]) | ast.Tuple([item]) if not _is_starred(item):
            yield "nesting", 3, listing.code(item)
    if is_value and not isinstance(node, ast.Name) and not listing.recurses(node):
        yield from _other_values(listing, node)


def _other_values(listing: Listing, node: ast.expr) -> Iterator[Option]:
    cost = 4 if isinstance(node, ast.Constant | ast.List | ast.UnaryOp) else 5.5
    is_truth = isinstance(getattr(node, "value", None), bool)
    for other in simple_values(listing, node):
        if other in (*PLAIN_VALUES, *SINGLETONS):
            yield "value", cost, other
        else:  # a number or a list that happens to serve as a verdict is no cure to teach
            is_pun = is_truth and not other.startswith("not ")
            yield "sometimes", cost + 3 * is_pun, other


def _is_starred(node: ast.AST) -> bool:
    return isinstance(node, ast.Starred)


def plain_values(listing: Listing) -> list[str]:
    """`True` and `1` are equal, so the one that suits the code is put first."""
    is_logical = any(word in listing.text for word in ("True", "False", " and "))
    return sorted(PLAIN_VALUES, key=lambda value: value.isalpha() != is_logical)


def simple_values(listing: Listing, place: ast.AST) -> Iterator[str]:
    """What a base case might return."""
    yield from (*plain_values(listing), *SINGLETONS)
    function = listing.function_of(place)
    for name in parameters(function) if function else ():
        yield from (name, f"[{name}]")
        if listing.may_be_number(name):
            yield f"int({name} == 0)"
        if listing.may_be_collection(name):
            yield from (f"not {name}", f"{name}[0]")


def _other_texts(listing: Listing, text: str) -> list[str]:
    constants = (node for node in _expressions(listing.tree) if isinstance(node, ast.Constant))
    used = [node.value for node in constants if isinstance(node.value, str)]
    shorter = [text[:at] + text[at + 1 :] for at in range(min(len(text), 6))]
    longer = [text + sign for sign in "+-*/_0" if len(text) > 1 and sign not in text]
    return [*dict.fromkeys([*used[:8], "", text * 2, text.swapcase(), *shorter, *longer])]


def _names(listing: Listing, node: ast.expr) -> Iterator[Option]:
    match node:
        case ast.Name(name):
            kind, cost = "name", 3.0
        case ast.Constant(int()) | ast.Subscript() | ast.BinOp() | ast.Call(ast.Name("len")):
            name, kind, cost = "", "expression", 5.5
        case ast.Attribute(holder, name):
            attributes = (each for each in listing.parents if isinstance(each, ast.Attribute))
            for other in dict.fromkeys(
                [SIDES.get(name, name), *(each.attr for each in attributes)]
            ):
                yield "name", 3.5, f"{listing.operand(holder)}.{other}"
            return
        case _:
            return
    is_number, is_collection = listing.may_be_number(node), listing.may_be_collection(node)
    for other in listing.variables(node):
        if (is_number and listing.may_be_number(other)) or (
            is_collection and listing.may_be_collection(other)
        ):
            yield kind, cost, other
        if is_number and not listing.may_be_number(other):
            yield "expression", 5.5, f"len({other})"
            if other in listing.grids:
                yield from (("expression", 4.5, f"len({other}{row})") for row in ("", "[0]"))
    if name and is_number:
        yield from (("expression", 5, other) for other in ("0", "1"))


def _borrowings(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Code from elsewhere in the function: the right expression is often there already."""
    function = listing.function_of(node)
    if function is None or isinstance(listing.parents[node], ast.Expr):
        return
    for other in listing.phrases(function):
        is_alike = type(other) is type(node) and callee(other) == callee(node)
        if isinstance(other, ast.Compare) and isinstance(node, ast.Compare):
            for word in ("and", "or"):
                yield "missing-test", 6, f"{listing.code(node)} {word} {listing.code(other)}"
        if is_alike:
            yield "expression", 4.8, listing.code(other)
        elif isinstance(node, ast.Name) and isinstance(other, ast.BinOp | ast.Subscript):
            yield "expression", 7, listing.code(other)


def _slices(listing: Listing, node: ast.expr) -> Iterator[Option]:
    match node:
        case ast.Subscript(whole, ast.Slice(lower, upper, step) as part):
            text = listing.operand(whole)
            slices = [
                changed(part, lower=None if lower else _raw("1")),
                changed(part, upper=None if upper else _raw("-1")),
                changed(part, step=None if step else _raw("-1")),
                changed(part, lower=upper, upper=lower),
                *(listing.code(bound) for bound in (lower, upper) if bound),
            ]
            yield from (("slice", 2.5, f"{text}[{other}]") for other in slices)
            yield from (("slice", 4, f"{text}[{other}]") for other in ("1:", ":-1", "1:-1"))
            if lower and upper is None:
                yield "slice", 4.5, f"{text}[:{listing.operand(lower)} - 1] + {listing.code(node)}"
            if upper and lower is None:
                yield "slice", 4.5, f"{listing.code(node)} + {text}[{listing.operand(upper)} + 1:]"
        case ast.Subscript(whole, index):
            text, at = listing.operand(whole), listing.operand(index)
            for other in (f"{at}:", f":{at}", f"{at}:{at} + 1", f"-1 - {at}"):
                yield "slice", 4, f"{text}[{other}]"
            yield "extra-part", 4, text
            yield "not-taken", 4.5, f"{text}.pop({at})"
            if isinstance(whole, ast.Subscript):
                outer = listing.operand(whole.value)
                yield "order", 3, f"{outer}[{at}][{ast.unparse(whole.slice)}]"


def _calls(listing: Listing, node: ast.expr) -> Iterator[Option]:
    if not isinstance(node, ast.Call) or (name := callee(node)) is None:
        return
    yield from (("argument-order", 2.5, swapped) for swapped in _swaps(node, "args"))
    own = [function.name for function in listing.functions if not function.name.startswith("__")]
    is_own = name in own or (isinstance(node.func, ast.Name) and not hasattr(builtins, name))
    groups = [own] if is_own else [group for group in LOOK_ALIKES if name in group]
    for other in (other for group in groups for other in group):
        function = changed(node.func, id=other, attr=other)
        kind = (
            "nesting" if {name, other} in ({"append", "extend"}, {"add", "update"}) else "function"
        )
        yield kind, 3, changed(node, func=_raw(function))
    for at, argument in enumerate(node.args):
        yield "arguments", 4, _with_item(node, "args", at)
        if len(node.args) == 1 and name not in own and not _is_starred(argument):
            yield "extra-part", 3, listing.code(argument)
    if isinstance(node.func, ast.Attribute):
        yield "extra-part", 3, listing.code(node.func.value)
    if name in own:
        for other in listing.variables(node):
            yield "arguments", 3.5, changed(node, args=[*node.args, _raw(other)])
    yield from _ranges(listing, node)
    yield from _methods(listing, node)
    yield from _directions(node)


def _directions(node: ast.Call) -> Iterator[Option]:
    """A turtle goes the other way, or turns by another angle."""
    if isinstance(node.func, ast.Attribute) and node.func.attr in REVERSALS:
        opposite = changed(node.func, attr=REVERSALS[node.func.attr])
        yield "direction", 2.2, changed(node, func=_raw(opposite))
        for angle in ANGLES if node.func.attr in SIDES else ():
            yield "angle", 3.2, changed(node, args=[ast.Constant(angle)])


def _ranges(listing: Listing, node: ast.Call) -> Iterator[Option]:
    texts = [listing.operand(argument) for argument in node.args]
    match node.func, texts:
        case ast.Name("range"), [stop]:
            ranges = (f"1, {stop}", f"1, {stop} + 1", f"{stop} - 1, -1, -1")
            yield from (("range", 2.5, f"range({other})") for other in ranges)
            for name in filter(listing.may_be_number, listing.variables(node)):
                yield "range", 4.5, f"range({name}, {stop})"
        case ast.Name("range"), [start, stop]:
            for shift in "+-":
                yield "range", 3, f"range({start} {shift} 1, {stop} {shift} 1)"
        case ast.Name("zip"), [first, second]:
            yield "function", 3.5, f"[(a, b) for a in {first} for b in {second}]"
        case ast.Name("enumerate"), [items]:
            yield "number", 3, f"enumerate({items}, 1)"


def _methods(listing: Listing, node: ast.Call) -> Iterator[Option]:
    is_used = not isinstance(listing.parents[node], ast.Expr)
    match node.func, [listing.operand(argument) for argument in node.args]:
        case ast.Attribute(holder, "pop"), []:
            yield "arguments", 3, f"{listing.operand(holder)}.pop(0)"
        case ast.Attribute(holder, "append"), [item] if is_used:
            yield "gives-none", 1.5, f"{listing.operand(holder)} + [{item}]"
        case ast.Attribute(holder, "extend"), [items] if is_used:
            yield "gives-none", 1.5, f"{listing.operand(holder)} + {items}"
        case ast.Attribute(holder, "reverse" | "sort" as method), [] if is_used:
            form = "sorted({})" if method == "sort" else "{}[::-1]"
            yield "gives-none", 1.5, form.format(listing.operand(holder))
        case ast.Attribute(holder, "append"), [item]:
            yield "order", 4, f"{listing.operand(holder)}.insert(0, {item})"
        case ast.Attribute(holder, "insert"), [_, item]:
            yield "order", 4, f"{listing.operand(holder)}.append({item})"
        case ast.Attribute(holder, "replace"), [old, new]:
            yield "extra-part", 3, f"{listing.operand(holder)}.replace({old}, {new}, 1)"
        case ast.Attribute(holder, "isalpha" | "isalnum"), []:
            yield "missing-test", 4, f"{listing.code(node)} or {listing.operand(holder)} == '_'"


def _displays(listing: Listing, node: ast.expr) -> Iterator[Option]:
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items) if len(items) > 1:
            yield from (("order", 3, swapped) for swapped in _swaps(node, "elts"))
            for at, item in enumerate(items[:5]):
                for divisor in divisors(item):
                    guarded = _raw(
                        f"*([{listing.code(item)}] if {listing.operand(divisor)} else [])"
                    )
                    yield "zero", 3.5, _with_item(node, "elts", at, guarded)
                yield "extra-part", 4.5, _with_item(node, "elts", at)
        case ast.Dict():
            yield from (("order", 4, swapped) for swapped in _swaps(node, "values"))
        case ast.JoinedStr(parts):
            yield from (("order", 3, swapped) for swapped in _swaps(node, "values"))
            yield from (("text", 4, _with_item(node, "values", at)) for at in range(len(parts)))
        case ast.ListComp(_, [_, _]) | ast.GeneratorExp(_, [_, _]):
            yield from (("order", 4, swapped) for swapped in _swaps(node, "generators"))


def _missing_items(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """One more choice or test: the mirror image of one that is there, or another sign."""
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items) if len(items) > 1:
            field, kind = "elts", "missing-choice"
        case ast.BoolOp(_, items):
            field, kind = "values", "missing-choice" if listing.recurses(node) else "missing-test"
        case _:
            return
    known = {*map(ast.unparse, items)}
    mirrors = [f"({other})" for other in map(mirrored, items) if other not in known]
    extras = [mirrors, *([mirror] for mirror in mirrors)] if mirrors else []
    if all(isinstance(item, ast.Constant) for item in items):
        extras += [[repr(sign)] for sign in ("", "+", "-", "*", "/")]
    for more in extras:
        yield kind, 4, changed(node, **{field: [*items, *map(_raw, more)]})


def divisors(code: ast.AST) -> Iterator[ast.expr]:
    """What the code divides by, apart from constants."""
    for node in ast.walk(code):
        match node:
            case ast.BinOp(_, ast.Div() | ast.FloorDiv() | ast.Mod(), ast.Name() as divisor):
                yield divisor
            case ast.Call(ast.Name("Fraction"), [_, ast.Name() as divisor]):
                yield divisor


def mirrored(code: ast.AST) -> str:
    """The same step in the opposite direction.

    >>> mirrored(ast.parse("go(row + 1, column), (0, -1)"))
    '(go(row - 1, column), (0, 1))'
    """
    tree = ast.parse(ast.unparse(code)) if not _is_starred(code) else code
    for node in ast.walk(tree) if tree is not code else ():
        match node:
            case ast.BinOp(_, ast.Add() | ast.Sub() as sign, ast.Constant(1) | ast.Name()):
                node.op = ast.Sub() if isinstance(sign, ast.Add) else ast.Add()
            case ast.Attribute(_, "left" | "right" as side):
                node.attr = SIDES[side]
            case ast.Tuple(items):
                node.elts = [_negated(item) for item in items]
    return ast.unparse(tree)


def _negated(node: ast.expr) -> ast.expr:
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int()) as number):
            return number
        case ast.Constant(int(size)) if size:
            return ast.UnaryOp(ast.USub(), node)
    return node


def _missing_steps(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """Something more done to a value."""
    parent, text = listing.parents[node], listing.operand(node)
    if isinstance(parent, ast.Expr) or isinstance(node, ast.Constant):
        return
    is_argument = callee(parent) in listing.recursive
    is_result = isinstance(parent, ast.Return) or callee(node) in listing.recursive
    if listing.may_be_number(node):
        yield from _missing_arithmetic(listing, node, is_argument or is_result)
    if listing.may_be_collection(node) and not isinstance(parent, ast.Subscript | ast.Attribute):
        cost = 3.5 if is_argument else 5
        yield from (("missing-step", cost, f"{text}[{part}]") for part in ("1:", ":-1", "1:-1"))
        yield from (("missing-step", 5, form.format(text)) for form in ("{}[::-1]", "{}[0]"))
        if is_result:
            forms = ("len({})", "{}[1]", "''.join({})", "'(' + {} + ')'", "{} or None", "max({})")
            yield from (("missing-step", 5, form.format(text)) for form in forms)
            yield "missing-step", 5.5, f"[item + 1 for item in {text}]"
            for other in filter(listing.may_be_collection, listing.variables(node)):
                yield from (
                    ("missing-part", 5.5, f"{a} + {b}") for a, b in ((text, other), (other, text))
                )
    if _joins_three(node) and not is_result and not isinstance(parent, ast.BinOp):
        yield "missing-step", 4.5, f"'(' + {text} + ')'"
    if not isinstance(node, ast.Compare | ast.BoolOp) and not isinstance(parent, ast.Attribute):
        yield "nesting", 3.5 if is_result or isinstance(parent, ast.BinOp) else 4.5, f"[{text}]"
        for function in ("int", "str", "list", "tuple"):
            yield "type", 4.5, f"{function}({text})"
        if is_result or isinstance(parent, ast.Set | ast.List):
            yield "inexact", 5, f"__import__('fractions').Fraction({text})"
        yield from _missing_calls(listing, node)


def _joins_three(node: ast.expr) -> bool:
    """As text is made from two operands and their operator."""
    match node:
        case ast.BinOp(ast.BinOp(_, ast.Add()), ast.Add()) | ast.JoinedStr([_, _, _, *_]):
            return True
    return False


def _missing_arithmetic(listing: Listing, node: ast.expr, is_handed_on: bool) -> Iterator[Option]:
    parent, text = listing.parents[node], listing.operand(node)
    is_bound = callee(parent) == "range" or isinstance(parent, ast.Slice | ast.Subscript)
    yield from (("off-by-one", 2.8 if is_bound else 3.2, f"{text} {sign} 1") for sign in "+-")
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield "missing-step", 3.5 if isinstance(parent, ast.Compare) else 6, f"abs{text}"
    if is_handed_on:
        yield from (("missing-step", 5, form.format(text)) for form in ("-{}", "{} // 2"))
    if is_handed_on or isinstance(parent, ast.Assign | ast.AugAssign):
        for other in filter(listing.may_be_number, listing.variables(node)):
            yield from (("missing-step", 6, f"{text} {sign} {other}") for sign in "%+-*")


def _missing_calls(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """A smaller problem that is used as though it were its own answer."""
    function = listing.function_of(node)
    if isinstance(function, ast.FunctionDef) and not listing.recurses(node):
        names = parameters(function)
        used = [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
        for name in (name for name in names if name in used or len(names) == 1):
            arguments = (listing.code(node) if other == name else other for other in names)
            yield "missing-call", 4.5, f"{function.name}({', '.join(arguments)})"


def _tests(listing: Listing, node: ast.expr) -> Iterator[Option]:
    """A condition turned round, or with one more part."""
    parent, text = listing.parents[node], listing.operand(node)
    is_test = node is getattr(parent, "test", None) or node in getattr(parent, "ifs", ())
    is_verdict = isinstance(parent, ast.Return) and isinstance(node, ast.BoolOp | ast.Compare)
    is_asked = callee(node) in listing.recursive and not isinstance(parent, ast.Expr)
    if is_test or is_verdict or is_asked or isinstance(parent, ast.BoolOp):
        yield "negation", 3, f"not {text}"
        if isinstance(node, ast.Name | ast.Call):
            yield "truthiness", 3, f"{text} is not None"
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield "truthiness", 3, f"{listing.operand(node.operand)} is None"
    if is_test or is_verdict:
        for test in simple_tests(listing, node):
            yield "missing-test", 6.5, f"{test} or {text}"
            yield "missing-test", 6.5, f"not ({test}) and {text}"
            yield "missing-test", 7, f"{text} and {test}"
            yield "test", 7, test


def simple_tests(listing: Listing, place: ast.AST) -> Iterator[str]:
    """What a base case might ask about the parameters."""
    function = listing.function_of(place)
    names = parameters(function) if function else []
    outer = listing.variables(function) if function else []
    for name in names:
        yield f"not {name}"
        if listing.may_be_collection(name):
            yield f"len({name}) == 1"
        if listing.may_be_number(name):
            yield from (f"{name} < 0", f"{name} == 1", f"{name} < 10")
        for other in (other for other in dict.fromkeys([*names, *outer][:6]) if other != name):
            sizes = [
                each if listing.may_be_number(each) else f"len({each})" for each in (name, other)
            ]
            if name in sizes or other in sizes:
                yield " >= ".join(sizes)


RULES = (
    _comparisons,
    _memberships,
    _operators,
    _constants,
    _names,
    _borrowings,
    _slices,
    _calls,
    _displays,
    _missing_items,
    _missing_steps,
    _tests,
)
