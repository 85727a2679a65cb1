"""Cures that build on a small edit, since neither half helps alone.

Only the search for a repair tries them. Made to a right answer, they would not be slips.
"""

import ast
from collections.abc import Iterator, Sequence

from coursework.exercises.mutation.listing import Edit, Listing, divisors, parameters
from coursework.exercises.mutation.state import own_calls, with_trail
from coursework.support.syntax import own_nodes

MAX_WIDENINGS = 8


def compound_edits(listing: Listing, small: Sequence[Edit]) -> Iterator[Edit]:
    """The cures, given the listing's `small` edits."""
    for edit in small:
        if edit.kind == "zero" and isinstance(edit.node, ast.expr):
            yield from _wide_guards(listing, edit)
    choices = [edit for edit in small if edit.kind == "missing-choice"][:MAX_WIDENINGS]
    for at, function in enumerate(listing.functions):
        if listing.grids and len(square := _moving_parameters(listing, function)) == 2:
            yield from (_turning_back(listing, edit, at, *square) for edit in choices)


def _wide_guards(listing: Listing, narrow: Edit) -> Iterator[Edit]:
    """A test against dividing by zero also skips the work that has no division."""
    for guard in own_nodes(listing.function_of(narrow.node) or narrow.node):
        if isinstance(guard, ast.If) and guard.lineno < narrow.line:
            tested = {*map(ast.unparse, ast.walk(guard.test))}
            if tested.intersection(divisors(narrow.node)):
                always = guard in listing.ancestors(narrow.node)
                splices = (listing.instead(guard.test, str(always)), *narrow.splices)
                yield Edit("wide-guard", 3, guard, splices, listing.code(guard.test))


def _moving_parameters(listing: Listing, function: ast.FunctionDef) -> list[str]:
    """Those for which some recursive call has another number."""
    moving = (
        name
        for call in own_calls(function)
        for name, argument in zip(parameters(function), call.args, strict=False)
        if listing.code(argument) != name and listing.may_be_number(argument)
    )
    return [*dict.fromkeys(moving)]


def _turning_back(listing: Listing, choice: Edit, function: int, row: str, column: str) -> Edit:
    """A search of a grid that gains a direction must refuse its own path, and the grid's edge."""
    wider, square = Listing(listing.apply(choice)), f"({row}, {column})"
    splices = with_trail(wider, wider.functions[function].body[0], square, f" or min{square} < 0")
    text = wider.apply(Edit("revisit", 0, choice.node, splices))
    return Edit("missing-choice", 5, choice.node, ((0, len(listing.text), text),))
