"""Small edits to code: the slips that people make, and so also their cures.

The search for a repair tries them on a wrong answer, and the audit tries them on a right one.

>>> listing = Listing("def down(n): return n if n < 0 else down(n - 1)")
>>> edit = next(edit for edit in edits(listing) if edit.kind == "comparison")
>>> listing.difference(edit)
('return n if n < 0 else down(n - 1)', 'return n if n <= 0 else down(n - 1)')
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from coursework.exercises.mutation.compound import compound_edits
from coursework.exercises.mutation.expressions import expression_edits
from coursework.exercises.mutation.listing import Edit, Listing
from coursework.exercises.mutation.state import state_edits
from coursework.exercises.mutation.statements import statement_edits

__all__ = ["Edit", "Listing", "compound_edits", "edits"]

MAX_REPEATS = 6
REPEAT_COST = 1.0


def edits(listing: Listing) -> list[Edit]:
    """Every small edit, each once, the likeliest slips first. A few may not compile."""
    single = [*expression_edits(listing), *statement_edits(listing), *state_edits(listing)]
    distinct: dict[object, Edit] = {}
    for edit in sorted([*single, *_repeated(listing, single)], key=lambda edit: edit.cost):
        distinct.setdefault(edit.splices, edit)
    return list(distinct.values())


def _repeated(listing: Listing, single: list[Edit]) -> Iterator[Edit]:
    """A slip is often made wherever it can be: in both recursive calls, or in every branch."""
    groups: dict[object, dict[ast.AST, Edit]] = defaultdict(dict)
    for edit in single:
        if edit.recipe:
            places: list[object] = [listing.recurses(edit.node) or None]
            if isinstance(edit.node, ast.expr):
                places += [listing.code(edit.node), (edit.line,)]
            for place in places:
                groups[edit.kind, edit.recipe, place].setdefault(edit.node, edit)
    for group in groups.values():
        first, *others = sorted(group.values(), key=lambda edit: edit.splices)
        if 0 < len(others) < MAX_REPEATS and first.fits_with(*others):
            splices = tuple(splice for edit in (first, *others) for splice in edit.splices)
            yield replace(
                first, splices=splices, cost=first.cost + REPEAT_COST, parts=(first, *others)
            )
