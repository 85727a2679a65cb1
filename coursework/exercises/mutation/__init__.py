"""Small edits to code: the slips that people make, and so also their cures.

The search for a repair tries them on a wrong answer, and the audit tries them on a right one. Most
are rows of the tables in `rules`.

>>> listing = Listing("def down(n): return n if n < 0 else down(n - 1)")
>>> edit = next(edit for edit in edits(listing) if edit.kind == "comparison")
>>> listing.difference(edit)
('return n if n < 0 else down(n - 1)', 'return n if n <= 0 else down(n - 1)')
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from coursework.exercises.mutation.context import CHOICES, expression_roles, statement_roles
from coursework.exercises.mutation.expressions import options
from coursework.exercises.mutation.listing import Code, Edit, Listing
from coursework.exercises.mutation.patterns import alternatives, fit, rewritten
from coursework.exercises.mutation.rules import ASSUMPTIONS, EXPRESSION_RULES, STATEMENT_RULES, Rule
from coursework.exercises.mutation.state import state_edits
from coursework.exercises.mutation.statements import statement_edits

__all__ = ["Edit", "Listing", "assumptions", "edits"]

MAX_REPEATS = 6
MAX_REPEATED_COST = 5.2  # a rarer slip is not looked for in several places at once
REPEAT_COST = 1.0


def edits(listing: Listing) -> list[Edit]:
    """Return every small edit to `listing`, the likeliest slips first. A few may not compile."""
    single = [edit for node in listing.expressions for edit in _expression_edits(listing, node)]
    for statement in (each for block in listing.blocks for each in block):
        single += _by_rules(listing, statement, statement_roles(listing, statement))
    single += [*statement_edits(listing), *state_edits(listing)]
    distinct: dict[object, Edit] = {}
    for edit in sorted([*single, *_repeated(listing, single)], key=lambda edit: edit.cost):
        distinct.setdefault(edit.splices, edit)
    return list(distinct.values())


def assumptions(listing: Listing) -> Iterator[Edit]:
    """Yield the edits that assume something of the values, such as that 999999 is a bound."""
    for node in listing.expressions:
        for new in rewritten(listing, node, ASSUMPTIONS):
            yield Edit("value", 1, node, (listing.instead(node, new),))


def _expression_edits(listing: Listing, node: ast.expr) -> Iterator[Edit]:
    """Yield every edit that replaces the expression `node` of `listing`."""
    old, seen = listing.code(node), Counter[object]()
    for kind, cost, new in options(listing, node):
        seen[kind, cost] += 1
        if _is_change(listing, node, new):
            recipe = type(node), kind, cost, seen[kind, cost]
            yield Edit(kind, cost, node, listing.around(node, new), old, recipe)
    yield from _by_rules(listing, node, expression_roles(listing, node))


def _by_rules(listing: Listing, node: Code, roles: dict[str, bool]) -> Iterator[Edit]:
    """Yield the edits to `node` of `listing` from each rule that fits it, and whose role is true in
    `roles`.
    """
    form: type = type(node)
    for role, (kind, cost, pattern, *templates) in _rules_for(form):
        if not roles[role] or not (match := fit(listing, pattern, node)):
            continue
        # A card speaks of an expression itself; for a statement, of its hole `P` or its value.
        part = match.holes.get("P", getattr(node, "value", None) or node)
        subject = listing.code(node if isinstance(node, ast.expr) else part)
        for template in templates:
            for choice, new in enumerate(match.fill(template, CHOICES)):
                if _is_change(listing, node, new):
                    recipe = None if new == "pass" else (form, kind, cost, template, choice)
                    yield Edit(kind, cost, node, listing.around(node, new), subject, recipe)


def _is_change(listing: Listing, node: Code, new: str) -> bool:
    """Tell whether `new` differs from the code of `node`, and does not just leave `x = x`."""
    old = listing.code(node)
    return new != old and listing.lines[node.lineno - 1].strip() != f"{new} = {old}"


@cache
def _rules_for(kind: type) -> list[tuple[str, Rule]]:
    """Return the rules that could fit a node of the class `kind`, each with its role."""
    table = EXPRESSION_RULES if issubclass(kind, ast.expr) else STATEMENT_RULES
    return [(role, rule) for role in table for rule in table[role] if alternatives(rule[2], kind)]


def _repeated(listing: Listing, single: list[Edit]) -> Iterator[Edit]:
    """Yield edits that make one of the `single` edits in several places, as slips often are."""
    groups: dict[object, dict[ast.AST, Edit]] = defaultdict(dict)
    for edit in single:
        if edit.recipe and edit.cost < MAX_REPEATED_COST:
            places: list[object] = [listing.recurses(edit.node) or None]
            if isinstance(edit.node, ast.expr):
                places += [listing.code(edit.node), (edit.line,)]
            for place in places:
                groups[edit.recipe, place].setdefault(edit.node, edit)
    for group in (group for group in groups.values() if 1 < len(group) <= MAX_REPEATS):
        first, *others = sorted(group.values(), key=lambda edit: edit.splices)
        if first.fits_with(*others):
            splices = tuple(splice for edit in (first, *others) for splice in edit.splices)
            yield replace(
                first, splices=splices, cost=first.cost + REPEAT_COST, parts=(first, *others)
            )
