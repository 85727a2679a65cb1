"""The edits that reach beyond one statement: a line misplaced, or a missing exit, guard or case."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from coursework.exercises.mutation.context import (
    PLAIN_VALUES,
    plain_values,
    simple_tests,
    simple_values,
)
from coursework.exercises.mutation.listing import (
    DECLARATIONS,
    EXITS,
    Edit,
    Listing,
    assigned,
    divisors,
    is_print,
    parameters,
)

BRANCHES = (ast.If, ast.For, ast.While)


def statement_edits(listing: Listing) -> Iterator[Edit]:
    """The edits that add or move a statement, or change when a block runs."""
    for block in listing.blocks:
        for statement in block:
            for rule in (_branches, _missing_totals, _missing_guards):
                yield from rule(listing, statement)
        for first, second in pairwise(block):
            yield from _missing_swaps(listing, first, second)
            yield from _moves_in(listing, first, second)
        for block_rule in (_moves_up, _moves_out, _missing_returns):
            yield from block_rule(listing, block)
    for function in listing.functions:
        yield from _missing_base_cases(listing, function)


def _branches(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """`if`, `elif` and `while` are mistaken for one another, or a loop never moves on."""

    def headed(node: ast.stmt, old: str, new: str, cost: float) -> Edit:
        start, _ = listing.span(node)
        return Edit("branch", cost, node, ((start, start + len(old), new),))

    match statement:
        case ast.While(test, [*_, last]):
            yield headed(statement, "while", "if", 3)
            for name in (node.id for node in ast.walk(test) if isinstance(node, ast.Name)):
                cost = 4.5 if name in assigned(statement) else 2.5
                for step in ("+= 1", "-= 1", f"= {name}[1:]"):
                    splices = (listing.after(last, f"{name} {step}"),)
                    yield Edit("stuck", cost, statement, splices, name)
        case ast.If(_, body, []):
            yield headed(statement, "if", "while", 5)
            always = "\n".join(map(listing.block_text, body))
            yield Edit("extra-line", 4.5, statement, (listing.instead(statement, always),))
            for later in listing.following(statement)[:1]:
                if isinstance(later, ast.If):
                    yield headed(later, "", "el", 4)
    yield from (headed(branch, "el", "", 3.5) for branch in _chain(listing, statement)[1:])


def _chain(listing: Listing, statement: ast.stmt) -> list[ast.stmt]:
    """The statement, and each `elif` that it has."""
    if isinstance(statement, ast.If) and statement.orelse and listing.is_elif(statement.orelse[0]):
        return [statement, *_chain(listing, statement.orelse[0])]
    return [statement]


def _missing_totals(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """A loop that returns its first choice's result adds them all up instead."""
    match statement, listing.loop_of(statement):
        case ast.Return(ast.expr() as value), ast.stmt() as loop if listing.recurses(value):
            for nothing in ("0", "[]"):
                splices = (
                    listing.before(loop, f"outcome = {nothing}"),
                    listing.instead(statement, f"outcome += {listing.code(value)}"),
                    listing.after(loop, "return outcome"),
                )
                yield Edit("first-choice", 3.2, statement, splices)


def _missing_guards(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """An item is taken from what may be empty, or a number divided by what may be 0."""
    head = statement.test if isinstance(statement, ast.If) else statement
    if hasattr(head, "body"):
        return
    taken_from = re.findall(r"(?<![.\w])(\w+)(?:\.pop\(|\[-)", listing.code(head))
    risks = dict.fromkeys(divisors(head), "zero") | dict.fromkeys(taken_from, "empty")
    in_loop = listing.loop_of(statement) is not None
    for name, kind in risks.items():
        is_base_case = name in parameters(listing.function_of(statement)) and not in_loop
        for action in ["continue"] * in_loop + ["return False", "return None", "return -1"]:
            splices = (listing.before(statement, f"if not {name}:\n    {action}"),)
            yield Edit(kind, 5.2 if is_base_case else 3.5, statement, splices, name)


def _missing_swaps(listing: Listing, first: ast.stmt, second: ast.stmt) -> Iterator[Edit]:
    """Two assignments are made at once, since the second reads what the first replaces."""
    match first, second:
        case ast.Assign([one], old), ast.Assign([other], new):
            name = listing.code(one)
            if name in map(ast.unparse, ast.walk(new)) and name != listing.code(other):
                values = f"{listing.operand(old)}, {listing.operand(new)}"
                both = listing.instead(first, f"{name}, {listing.code(other)} = {values}")
                yield Edit("no-swap", 2, second, (both, listing.instead(second, "pass")), name)


def _moves_up(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """A statement comes earlier in its block."""
    for (early, first), (late, second) in combinations(enumerate(block), 2):
        is_next, may_jump = late == early + 1, isinstance(second, ast.If | ast.Expr)
        if (is_next or may_jump) and not any(isinstance(s, DECLARATIONS) for s in (first, second)):
            above = listing.before(first, listing.block_text(second))
            yield listing.moved("too-late", 4 if is_next else 5, second, above)


def _moves_in(listing: Listing, first: ast.stmt, second: ast.stmt) -> Iterator[Edit]:
    """One of two neighbours goes just inside the other's block."""
    if isinstance(first, ast.Expr | ast.Assign | ast.AugAssign) and isinstance(second, ast.If):
        inside = listing.before(second.body[0], listing.block_text(first))
        yield listing.moved("too-early", 3.9, first, inside)
    while isinstance(first, BRANCHES) and not isinstance(second, (ast.If, *DECLARATIONS)):
        first = first.body[-1]
        if not isinstance(first, EXITS):
            inside = listing.after(first, listing.block_text(second))
            yield listing.moved("indent", 3, second, inside)


def _moves_out(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """The first or the last statement of a block stands outside it."""
    for outer in listing.ancestors(block[0]):
        if not isinstance(outer, BRANCHES):
            return
        is_loop = not isinstance(outer, ast.If)
        for statement, place in ((block[-1], listing.after), (block[0], listing.before)):
            kind = "early-exit" if is_loop and isinstance(statement, ast.Return) else "dedent"
            if not listing.is_elif(outer):
                outside = place(outer, listing.block_text(statement))
                yield listing.moved(kind, 2.5 if is_loop else 3.5, statement, outside)


def _missing_returns(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    last, holder = block[-1], listing.parents[block[0]]
    ends_function = isinstance(holder, ast.FunctionDef)
    ends_branch = isinstance(holder, ast.If) and assigned(last)
    if (ends_function or ends_branch) and not isinstance(last, EXITS):
        branch = _chain(listing, last)[-1]
        blamed = last if getattr(branch, "orelse", None) else branch  # where no `else` follows
        for value in [*listing.variables(last), *plain_values(listing)]:
            splices = (listing.after(last, f"return {value}"),)
            yield Edit("no-return", 2.2 if ends_function else 4, blamed, splices)


def _missing_base_cases(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    body = [each for each in function.body if not isinstance(each, DECLARATIONS)]
    if not body:
        return
    first, is_recursive = body[0], function.name in listing.recursive
    ending = "yield {}\n    return" if listing.is_in_generator(first) else "return {}"
    blamed = next((each for each in body if not is_print(each)), first)
    for test in simple_tests(listing, first):
        is_plain = test.startswith("not ")
        for value in simple_values(listing, first) if is_recursive or is_plain else ():
            cost = (5 if is_plain else 6) + (not is_recursive) + (value not in PLAIN_VALUES) / 2
            splices = (listing.before(first, f"if {test}:\n    {ending.format(value)}"),)
            yield Edit("base-case", cost, blamed, splices, function.name)
