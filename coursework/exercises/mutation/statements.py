"""Edits to whole statements: a missing `return` or base case, and a line too many or misplaced."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from coursework.exercises.mutation.expressions import (
    ARITHMETIC,
    PLAIN_VALUES,
    Option,
    divisors,
    mirrored,
    plain_values,
    simple_tests,
    simple_values,
)
from coursework.exercises.mutation.listing import (
    INDENT,
    Edit,
    Listing,
    assigned,
    callee,
    own_nodes,
    parameters,
)

EXITS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
DECLARATIONS = (ast.Global, ast.Nonlocal, ast.FunctionDef, ast.ClassDef, ast.Pass)
# Ways to hand on the result of one choice, if it worked, and otherwise to go on to the next.
IF_IT_WORKS = (
    "outcome = {}\nif outcome:\n    return outcome",
    "outcome = {}\nif outcome is not None:\n    return outcome",
    "if not {}:\n    return False",
)


def statement_edits(listing: Listing) -> Iterator[Edit]:
    """The edits that replace, add, remove or move a statement."""
    for block in listing.blocks():
        for statement in block:
            yield from _replacements(listing, statement)
            yield from _missing_checks(listing, statement)
            yield from _missing_totals(listing, statement)
            yield from _missing_halves(listing, statement)
            yield from _missing_progress(listing, statement)
            yield from _missing_guards(listing, statement)
        yield from _moves(listing, block)
        yield from _missing_exits(listing, block)
        yield from _missing_swaps(listing, block)
        yield from _missing_turns(listing, block)
    for function in listing.functions:
        yield from _missing_base_cases(listing, function)
    for node in listing.parents:
        if isinstance(node, ast.If) and listing.is_elif(node):
            start, _ = listing.span(node)
            yield Edit("branch", 3.5, node, ((start, start + len("el"), ""),))


def _replacements(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    value = getattr(statement, "value", None)
    subject = listing.code(value) if value else ""
    for rule in (_unused_values, _returns, _assignments, _removals):
        for kind, cost, new in rule(listing, statement):
            recipe = "" if kind == "extra-line" else new.replace(subject or new, "…")
            yield Edit(kind, cost, statement, (listing.instead(statement, new),), subject, recipe)
    if listing.recurses(statement) and isinstance(statement, ast.If | ast.Expr | ast.AugAssign):
        mirror = mirrored(statement)
        if mirror != ast.unparse(statement):
            splices = (listing.after(statement, mirror),)
            yield Edit("missing-choice", 5, statement, splices, recipe="mirror")


def _unused_values(listing: Listing, statement: ast.stmt) -> Iterator[Option]:
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), arguments)):
            for shown in (node for argument in arguments for node in _printed(argument)):
                yield "print", 2, f"return {ast.unparse(shown)}"
        case ast.Expr(ast.Yield(value)) if value:
            yield "yield-from", 1.5, f"yield from {listing.operand(value)}"
        case ast.Expr(ast.YieldFrom(value)):
            yield "nesting", 3, f"yield {listing.operand(value)}"
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            yield from _uses_of(listing, value)


def _uses_of(listing: Listing, value: ast.expr) -> Iterator[Option]:
    text = listing.operand(value)
    own = [function.name for function in listing.functions]
    if isinstance(value, ast.Call) and callee(value) not in own:
        if isinstance(value.func, ast.Attribute):  # as if a string could be changed
            yield "dropped", 4, f"{listing.code(value.func.value)} = {text}"
        if isinstance(value.func, ast.Name) or callee(value) in ("join", "get"):
            yield "dropped", 1.5, f"return {text}"
        return
    if _is_in_generator(listing, value):
        yield "yield-from", 1, f"yield from {text}"
    yield "dropped", 1, f"return {text}"
    yield from (("dropped", 1.5, form.format(text)) for form in IF_IT_WORKS)
    for name in listing.variables(value):
        yield from (("dropped", 2, f"{name} {sign} {text}") for sign in ("+=", "="))
    for part in getattr(value, "args", ()):
        if isinstance(part, ast.Attribute):  # a subtree is rebuilt, but not linked in
            yield "dropped", 1.8, f"{listing.code(part)} = {text}"


def _printed(argument: ast.expr) -> list[ast.expr]:
    if isinstance(argument, ast.JoinedStr):
        return [part.value for part in argument.values if isinstance(part, ast.FormattedValue)]
    return [argument]


def _is_in_generator(listing: Listing, node: ast.AST) -> bool:
    function = listing.function_of(node)
    nodes = own_nodes(function) if function else ()
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in nodes)


def _returns(listing: Listing, statement: ast.stmt) -> Iterator[Option]:
    if isinstance(statement, EXITS) and listing.loop_of(statement):
        yield from (("early-exit", 3, other) for other in ("continue", "break"))
    if not isinstance(statement, ast.Return):
        return
    if statement.value is None:
        values = [*simple_values(listing, statement), *listing.variables(statement)]
        yield from (("no-value", 2.5, f"return {value}") for value in values)
        return
    text = listing.operand(statement.value)
    if _is_in_generator(listing, statement):
        yield from (("yield", 1.5, f"{word} {text}\nreturn") for word in ("yield", "yield from"))
    elif listing.recurses(statement):
        yield from (("first-choice", 2.5, form.format(text)) for form in IF_IT_WORKS)
        yield "first-choice", 3, text
        for name in listing.variables(statement) if listing.loop_of(statement) else ():
            yield "first-choice", 3, f"{name} += {text}"


def _missing_totals(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """A loop that returns its first choice's result adds them all up instead."""
    loop = listing.loop_of(statement)
    if (
        loop
        and isinstance(statement, ast.Return)
        and statement.value
        and listing.recurses(statement)
    ):
        for nothing in ("0", "[]"):
            splices = (
                listing.before(loop, f"outcome = {nothing}"),
                listing.instead(statement, f"outcome += {listing.code(statement.value)}"),
                listing.after(loop, "return outcome"),
            )
            yield Edit("first-choice", 3.2, statement, splices)


def _missing_halves(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """One `return` gives a lone value, where another gives a pair."""
    function = listing.function_of(statement)
    if not isinstance(statement, ast.Return) or not statement.value or not function:
        return
    results = [node.value for node in own_nodes(function) if isinstance(node, ast.Return)]
    if not isinstance(statement.value, ast.Tuple) and ast.Tuple in map(type, results):
        text = listing.operand(statement.value)
        for name in listing.variables(statement):
            for second in (name, f"{name} + 1", f"{name}[1:]"):
                splices = listing.around(statement.value, f"{text}, {second}")
                yield Edit("half", 3, statement, splices)


def _assignments(listing: Listing, statement: ast.stmt) -> Iterator[Option]:
    match statement:
        case ast.AugAssign(target, sign, value):
            name, text = listing.code(target), listing.operand(value)
            for symbol in (*ARITHMETIC.get(type(sign), ()), ""):
                yield "update", 3, f"{name} {symbol}= {text}"
            yield "order", 3.5, f"{name} = {text} + {name}"
            yield "in-place", 3, f"{name} = {ast.unparse(ast.BinOp(target, sign, value))}"
            yield "update", 4, f"{name}.append({text})"
        case ast.Assign([ast.Tuple([first, second])], value):
            names = f"{listing.code(second)}, {listing.code(first)}"
            yield "order", 3, f"{names} = {listing.code(value)}"
            for other in listing.variables(statement):
                yield "target", 4, f"{listing.code(first)}, {other} = {listing.code(value)}"
        case ast.Assign([target], value):
            name, text = listing.code(target), listing.operand(value)
            if callee(value) in ("append", "extend", "add", "sort", "reverse", "remove", "insert"):
                yield "gives-none", 1.2, text
            yield from (("rebound", 1.4, new) for new in _in_place(listing, name, value))
            cost = 2 if listing.loop_of(statement) else 4
            for form in ("{} + {}", "{} or {}", "{} and {}", "{} | {}", "max({}, {})"):
                yield "overwritten", cost, f"{name} = {form.format(name, text)}"
            for other in listing.variables(statement) if isinstance(target, ast.Name) else ():
                yield "target", 5, f"{other} = {text}"


def _in_place(listing: Listing, name: str, value: ast.expr) -> Iterator[str]:
    """Changing a list, where the statement only gives its name to a new one."""
    match value:
        case ast.Subscript(whole, ast.Slice()) | ast.BinOp(whole) if listing.code(whole) == name:
            if listing.may_be_collection(whole):
                yield f"{name}[:] = {listing.code(value)}"
        case ast.List([]):
            yield f"{name}.clear()"


def _removals(listing: Listing, statement: ast.stmt) -> Iterator[Option]:
    is_print = isinstance(statement, ast.Expr) and callee(statement.value) == "print"
    if not is_print and not isinstance(statement, DECLARATIONS):
        is_exit = isinstance(statement, EXITS) and listing.loop_of(statement)
        yield "early-exit" if is_exit else "extra-line", 3.8, "pass"
    text = listing.block_text(statement)
    match statement:
        case ast.While():
            yield "branch", 3, "if" + text.removeprefix("while")
        case ast.If(orelse=[]):
            yield "branch", 5, "while" + text.removeprefix("if")
            yield "extra-line", 4.5, "\n".join(map(listing.block_text, statement.body))


def _moves(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """A statement one place later, or just outside or inside its neighbour's block."""
    for first, second in pairwise(block):
        if isinstance(first, DECLARATIONS) or isinstance(second, DECLARATIONS):
            continue
        text, gone = listing.block_text(second), listing.instead(second, "pass")
        yield Edit("too-late", 4, second, (listing.before(first, text), gone))
        inner = first
        while isinstance(inner, ast.If | ast.For | ast.While) and not isinstance(second, ast.If):
            inner = inner.body[-1]
            if not isinstance(inner, EXITS):
                yield Edit("indent", 3, second, (listing.after(inner, text), gone))
        if isinstance(first, ast.Expr | ast.Assign | ast.AugAssign) and isinstance(second, ast.If):
            moved = listing.before(second.body[0], listing.block_text(first))
            yield Edit("too-early", 3.9, first, (moved, listing.instead(first, "pass")))
        if isinstance(first, ast.If) and not first.orelse and isinstance(second, ast.If):
            start, _ = listing.span(second)
            yield Edit("branch", 4, second, ((start, start, "el"),))
    for earlier, statement in ((a, b) for at, a in enumerate(block) for b in block[at + 2 :]):
        if isinstance(statement, ast.If | ast.Expr) and not isinstance(earlier, DECLARATIONS):
            moved = listing.before(earlier, listing.block_text(statement))
            yield Edit("too-late", 5, statement, (moved, listing.instead(statement, "pass")))
    yield from _moves_out(listing, block)


def _moves_out(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    for outer in listing.ancestors(block[0]):
        if not isinstance(outer, ast.If | ast.For | ast.While):
            return
        if not listing.is_elif(outer):
            for statement, place in ((block[-1], listing.after), (block[0], listing.before)):
                is_loop = not isinstance(outer, ast.If)
                kind = "early-exit" if is_loop and isinstance(statement, ast.Return) else "dedent"
                moved = place(outer, listing.block_text(statement))
                cost = 2.5 if is_loop else 3.5
                yield Edit(kind, cost, statement, (moved, listing.instead(statement, "pass")))


def _missing_swaps(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """Two assignments are made at once, since the second reads what the first replaces."""
    for first, second in pairwise(block):
        match first, second:
            case ast.Assign([one], old), ast.Assign([other], new):
                name = listing.code(one)
                if name in map(ast.unparse, ast.walk(new)) and name != listing.code(other):
                    values = f"{listing.operand(old)}, {listing.operand(new)}"
                    both = listing.instead(first, f"{name}, {listing.code(other)} = {values}")
                    splices = both, listing.instead(second, "pass")
                    yield Edit("no-swap", 2, second, splices, name)


def _missing_turns(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """A turtle is left facing the wrong way, or with its pen in the wrong state."""
    turtle = re.search(r"(\w+)\.(?:forward|backward)\(", listing.text)
    if turtle is None:
        return
    moves = ("left(90)", "right(90)", "left(180)", "penup()", "pendown()")
    for statement in (each for each in block if isinstance(each, ast.Expr | ast.For)):
        for move in moves:
            kind, new = "pen" if "pen" in move else "turn", f"{turtle[1]}.{move}"
            yield Edit(f"{kind}-before", 4, statement, (listing.before(statement, new),))
            if statement is block[-1]:
                yield Edit(f"{kind}-after", 4, statement, (listing.after(statement, new),))


def _missing_exits(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    last, holder = block[-1], listing.parents[block[0]]
    if isinstance(last, EXITS):
        return
    if isinstance(holder, ast.If):
        exits = ["return", "return True", *(["break", "continue"] if listing.loop_of(last) else [])]
        for text in exits:
            yield Edit("no-exit", 4, last, (listing.after(last, text),))
    if isinstance(holder, ast.FunctionDef) or (isinstance(holder, ast.If) and assigned(last)):
        for value in [*listing.variables(last), *plain_values(listing)]:
            cost = 2.2 if isinstance(holder, ast.FunctionDef) else 4
            splices = (listing.after(last, f"return {value}"),)
            yield Edit("no-return", cost, _last_branch(listing, last), splices)


def _last_branch(listing: Listing, statement: ast.stmt) -> ast.stmt:
    """The final `elif` of a chain that has no `else`, or else the statement itself."""
    branch = statement
    while isinstance(branch, ast.If) and branch.orelse and listing.is_elif(branch.orelse[0]):
        branch = branch.orelse[0]
    return statement if getattr(branch, "orelse", None) else branch


def _missing_base_cases(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    first = next((each for each in function.body if not isinstance(each, DECLARATIONS)), None)
    if first is None:
        return
    is_recursive = function.name in listing.recursive
    word = "yield {}\n    return" if _is_in_generator(listing, first) else "return {}"
    telling = next((each for each in function.body if not _is_chatter(each)), first)
    for test in simple_tests(listing, first):
        is_plain = test.startswith("not ")
        for value in simple_values(listing, first) if is_recursive or is_plain else ():
            cost = (5 if is_plain else 6) + (not is_recursive) + (value not in PLAIN_VALUES) / 2
            new = f"if {test}:\n{INDENT}{word.format(value)}"
            yield Edit("base-case", cost, telling, (listing.before(first, new),), function.name)


def _is_chatter(statement: ast.stmt) -> bool:
    is_print = isinstance(statement, ast.Expr) and callee(statement.value) == "print"
    return is_print or isinstance(statement, DECLARATIONS)


def _missing_guards(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """An item is taken from what may be empty, or a number divided by what may be 0."""
    head = statement.test if isinstance(statement, ast.If) else statement
    if hasattr(head, "body"):
        return
    risks = {listing.code(divisor): "zero" for divisor in divisors(head)}
    for node in ast.walk(head):
        match node:
            case ast.Attribute(ast.Name(name), "pop") | ast.Subscript(
                ast.Name(name), ast.UnaryOp()
            ):
                risks[name] = "empty"
    function = listing.function_of(statement)
    given = parameters(function) if function else []
    for name, kind in risks.items():
        is_base_case = name in given and not listing.loop_of(statement)
        exits = ["continue"] * bool(listing.loop_of(statement))
        exits += ["return False", "return None", "return -1"]
        for action in exits:
            splices = (listing.before(statement, f"if not {name}:\n{INDENT}{action}"),)
            yield Edit(kind, 5.2 if is_base_case else 3.5, statement, splices, name)


def _missing_progress(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """A position that is read, or that a loop waits for, never moves."""
    match statement:
        case ast.Assign(_, ast.Subscript(_, ast.Name() | ast.Attribute() | ast.Subscript() as at)):
            name = listing.code(at)
            yield Edit("stuck", 4.5, statement, (listing.after(statement, f"{name} += 1"),), name)
        case ast.While(test, [*_, last]):
            for name in (node.id for node in ast.walk(test) if isinstance(node, ast.Name)):
                for step in ("+= 1", "-= 1", f"= {name}[1:]"):
                    splices = (listing.after(last, f"{name} {step}"),)
                    yield Edit("stuck", 4.5, statement, splices, name)


def _missing_checks(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """A choice that is not allowed, or a call's report of failure, goes unnoticed."""
    match statement:
        case ast.Assign([ast.Name(name)], value) if listing.recurses(value):
            for failure in ("-1", "None"):
                for action in (f"return {failure}", "continue")[: 1 + bool(listing.loop_of(value))]:
                    new = f"if {name} == {failure}:\n{INDENT}{action}"
                    yield Edit("unchecked", 4.5, statement, (listing.after(statement, new),), name)
        case ast.For(ast.Name(name), choices, [first, *_]):
            # Signs and letters can be put in order too, but a test of that fits only by luck.
            is_text = any(isinstance(getattr(n, "value", 0), str) for n in ast.walk(choices))
            function = listing.function_of(statement)
            tests = [f"not {name}"]
            for other in listing.variables(statement)[
                : len(parameters(function)) + 4 if function else 0
            ]:
                if listing.may_be_number(other) and not is_text:
                    tests += [f"{name} > {other}", f"{name} < {other}"]
                if listing.may_be_collection(other):
                    tests.append(f"{name} in {other}")
            for test in tests:
                new = f"if {test}:\n{INDENT}continue"
                yield Edit("unfiltered", 5.5, statement, (listing.before(first, new),), name)
