"""The edits that reach beyond one statement: a line misplaced, or a missing exit, guard or case."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, pairwise, product

from coursework.exercises.mutation.context import (
    PLAIN_VALUES,
    changing_variables,
    finishing_tests,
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
    parameters,
)
from coursework.exercises.mutation.patterns import rewritten

BRANCHES = (ast.If, ast.For, ast.While)


def statement_edits(listing: Listing) -> Iterator[Edit]:
    """Yield the edits to `listing` that add or move a statement, or change when a block runs."""
    for block in listing.blocks:
        for statement in block:
            for rule in (
                _branches,
                _missing_totals,
                _missing_guards,
                _lost_values,
                _missing_leftovers,
            ):
                yield from rule(listing, statement)
        for first, second in pairwise(block):
            yield from _moves_in(listing, first, second)
        for block_rule in (_moves_up, _moves_out, _missing_returns):
            yield from block_rule(listing, block)
    for function in listing.functions:
        yield from _missing_base_cases(listing, function)


def _branches(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """Yield edits that swap `if`, `elif` and `while` in `statement`, or make its loop move on."""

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
    """Return `statement`, followed by each `elif` that it has."""
    if isinstance(statement, ast.If) and statement.orelse and listing.is_elif(statement.orelse[0]):
        return [statement, *_chain(listing, statement.orelse[0])]
    return [statement]


def _missing_totals(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """Yield edits that add up a loop's results, where `statement` returns the first of them."""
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
    """Yield edits that guard `statement` against an empty list, or against dividing by zero."""
    head = statement.test if isinstance(statement, ast.If) else statement
    if hasattr(head, "body"):
        return
    taken_from = re.findall(r"(?<![.\w])(\w+)(?:\.pop\(|\[-)", listing.code(head))
    risks = dict.fromkeys(divisors(head), "zero") | dict.fromkeys(taken_from, "empty")
    in_loop = listing.loop_of(statement) is not None
    failures = [
        each for each in plain_values(listing, statement) if each in ("False", "None", "0", "-1")
    ]
    for name, kind in risks.items():
        is_base_case = name in parameters(listing.function_of(statement)) and not in_loop
        for action in ["continue"] * in_loop + [f"return {each}" for each in failures]:
            splices = (listing.before(statement, f"if not {name}:\n    {action}"),)
            yield Edit(kind, 5.2 if is_base_case else 3.5, statement, splices, name)


def _lost_values(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """Yield an edit that saves a value before `statement` replaces it, for the lines below."""
    if not isinstance(statement, ast.Assign):
        return
    name = listing.code(statement.targets[0])
    later = (node for each in listing.following(statement)[:3] for node in ast.walk(each))
    reads = [node for node in later if node in listing.expressions and listing.code(node) == name]
    if reads and (name in listing.variables(statement) or not name.isidentifier()):
        splices = [listing.instead(node, "saved") for node in reads]
        splices.append(listing.before(statement, f"saved = {name}"))
        blamed = listing.statement_of(reads[0])
        yield Edit("lost-value", 4 if name.isidentifier() else 2, blamed, (*splices,), name)


def _moves_up(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """Yield edits that move a statement of `block` further up."""
    for (early, first), (late, second) in combinations(enumerate(block), 2):
        is_next, may_jump = late == early + 1, isinstance(second, ast.If | ast.Expr)
        if (is_next or may_jump) and not any(isinstance(s, DECLARATIONS) for s in (first, second)):
            above = listing.before(first, listing.block_text(second))
            yield listing.moved("too-late", 4 if is_next else 5, second, above)


def _moves_in(listing: Listing, first: ast.stmt, second: ast.stmt) -> Iterator[Edit]:
    """Yield edits that move one of the neighbours `first` and `second` into the other's block."""
    if isinstance(first, ast.Expr | ast.Assign | ast.AugAssign) and isinstance(second, ast.If):
        inside = listing.before(second.body[0], listing.block_text(first))
        yield listing.moved("too-early", 3.9, first, inside)
    while isinstance(first, BRANCHES) and not isinstance(second, (ast.If, *DECLARATIONS)):
        first = first.body[-1]
        if not isinstance(first, EXITS):
            inside = listing.after(first, listing.block_text(second))
            yield listing.moved("indent", 3, second, inside)


def _moves_out(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """Yield edits that move the first or the last statement of `block` outside it."""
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
    """Yield edits that add a `return` at the end of `block`, where it has none."""
    last, holder = block[-1], listing.parents[block[0]]
    ends_function = isinstance(holder, ast.FunctionDef)
    ends_branch = isinstance(holder, ast.If) and assigned(last)
    if (ends_function or ends_branch) and not isinstance(last, EXITS):
        branch = _chain(listing, last)[-1]
        blamed = last if getattr(branch, "orelse", None) else branch  # where no `else` follows
        sizes = (f"len({name})" for name in listing.variables(last) if name in listing.collections)
        for value in [*listing.variables(last), *plain_values(listing, last), *sizes]:
            splices = (listing.after(last, f"return {value}"),)
            yield Edit("no-return", 2.2 if ends_function else 4, blamed, splices)


def _missing_leftovers(listing: Listing, statement: ast.stmt) -> Iterator[Edit]:
    """Yield edits that add what the merging loop `statement` leaves when one of its lists runs
    out.
    """
    forms = {
        "A < len(B) and C < len(D)": ["B[A:] + D[C:]", "B[A:]", "D[C:]"],
        "X and Y; len(X) > 0 and len(Y) > 0": ["X + Y", "X", "Y"],
    }
    if isinstance(statement, ast.While):
        for merged in re.findall(r"(\w+)\.append\(", listing.code(statement))[:1]:
            for rest in rewritten(listing, statement.test, forms):
                splices = (listing.after(statement, f"{merged} += {rest}"),)
                yield Edit("leftovers", 2.5, statement, splices, merged)


def _missing_base_cases(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Yield edits that give `function` a base case."""
    first, is_recursive = listing.first_step(function), function.name in listing.recursive
    ending = "yield {}\n    return" if listing.is_in_generator(first) else "return {}"
    values = [*simple_values(listing, first)]
    actions = [(ending.format(value), (value not in PLAIN_VALUES) / 2) for value in values]
    if "return " not in listing.code(function):
        actions.insert(0, ("return", 0))
    tests = {
        test: 5.0 if re.match(r"not |\w+ == 0", test) else 6
        for test in simple_tests(listing, first)
    }
    if is_recursive:
        tests |= dict.fromkeys(finishing_tests(listing, function), 5.3)
        actions += [(f"{report}\n    return", 0.3) for report in _reports(listing, function)]
    for (test, cost), (action, extra) in product(tests.items(), actions):
        if is_recursive or cost == 5:
            splices = (listing.before(first, f"if {test}:\n    {action}"),)
            cost_in_all = cost + extra + (not is_recursive)
            yield Edit("base-case", cost_in_all, first, splices, function.name)


def _reports(listing: Listing, function: ast.FunctionDef) -> Iterator[str]:
    """Yield statements by which a base case of `function`, which returns nothing, might report a
    solution.
    """
    text, names = listing.code(function), listing.variables(function.body[0])
    if "return " in text or "yield " in text:
        return
    changing = changing_variables(listing, function)
    for store in (
        name for name in names if name not in changing and listing.may_be_collection(name)
    ):
        for solution in filter(listing.may_be_collection, changing):
            yield f"{store}.append({solution}[:])"
        yield f"{store}[0] += 1"
    yield from (f"{name} += 1" for name in re.findall(r"(?:nonlocal|global) (\w+)", text))
    yield from (
        f"{name}.forward({parameters(function)[1]})"
        for name in re.findall(r"(\w+)\.left\(", text)[:1]
        if parameters(function)[1:]
    )
