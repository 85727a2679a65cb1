"""Cures that take several changes at once, since none of the changes helps alone.

Only the search for a repair tries them. Made to a right answer, they would not be slips.
"""

import ast
from collections.abc import Iterator, Sequence
from itertools import product

from coursework.exercises.mutation.expressions import changed, divisors
from coursework.exercises.mutation.listing import (
    INDENT,
    Edit,
    Listing,
    callee,
    own_nodes,
    parameters,
)

MAX_WIDENINGS = 8


def compound_edits(listing: Listing, small: Sequence[Edit]) -> Iterator[Edit]:
    """The edits, some of which are built on the listing's `small` ones."""
    for function in listing.functions:
        yield from _wide_guards(listing, function, small)
        yield from _missing_pairings(listing, function)
        yield from _missing_sizes(listing, function)
        yield from _early_starts(listing, function)
        if function.name in listing.recursive:
            yield from _late_entries(listing, function)
            yield from _changes_in_place(listing, function)
            yield from _inherited_settings(listing, function)
            yield from _missing_directions(listing, function, small)


def _calls_of(function: ast.FunctionDef, code: ast.AST) -> list[ast.Call]:
    calls = (node for node in own_nodes(code) if isinstance(node, ast.Call))
    return [call for call in calls if callee(call) == function.name]


def _wide_guards(
    listing: Listing, function: ast.FunctionDef, small: Sequence[Edit]
) -> Iterator[Edit]:
    """A test against dividing by zero also skips the work that has no division."""
    narrow = [edit for edit in small if edit.kind == "zero" and isinstance(edit.node, ast.expr)]
    for guard, edit in product(own_nodes(function), narrow):
        if isinstance(guard, ast.If) and guard.lineno < edit.line:
            tested = {*map(ast.unparse, ast.walk(guard.test))}
            if tested.intersection(map(listing.code, divisors(edit.node))):
                always = guard in listing.ancestors(edit.node)
                splices = (listing.instead(guard.test, str(always)), *edit.splices)
                yield Edit("wide-guard", 3, guard, splices, listing.code(guard.test))


def _missing_pairings(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Some of the ways to pair two sets of values are listed, and not all."""
    for node in own_nodes(function):
        if isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Call):
            field = "args" if isinstance(node, ast.Call) else "elts"
            items = getattr(node, field)
            if len(items) < 2 or not all(isinstance(item, ast.BinOp) for item in items):
                continue
            pairs = (ast.BinOp(a.left, a.op, b.right) for a, b in product(items, items))
            every = {ast.unparse(pair): pair for pair in (*items, *pairs)}
            if len(every) > len(items) and callee(node) in (None, "max", "min"):
                new = changed(node, **{field: [*every.values()]})
                yield Edit("missing-choice", 4, node, (listing.instead(node, new),))


def _missing_sizes(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """A fixed amount stands where the size of a part, or of what is left of it, belongs."""
    for node in own_nodes(function):
        names = listing.variables(node) if isinstance(node, ast.expr | ast.stmt) else []
        sizes = [f"len({name})" for name in names if listing.may_be_collection(name)]
        match node:
            case ast.AugAssign(_, ast.Add(), ast.Constant(1) as amount):
                reads = (each for each in own_nodes(function) if isinstance(each, ast.Subscript))
                options = [
                    f"len({listing.code(read.value)}) - {read.slice.id}"
                    for read in reads
                    if isinstance(read.slice, ast.Name)
                ]
            case ast.BinOp(start, ast.Add(), ast.Constant(2)):
                amount = node  # type: ignore[assignment]
                options = [f"{listing.code(start)} + 1 + {size}" for size in sizes]
            case _:
                continue
        for new in dict.fromkeys(options):
            splices = (listing.instead(amount, new),)
            yield Edit("number", 4.5, amount, splices, listing.code(amount))


def _early_starts(listing: Listing, helper: ast.FunctionDef) -> Iterator[Edit]:
    """A helper starts before the first item, though that item is not treated as the rest are."""
    for outer in (each for each in listing.functions if each is not helper):
        for call, items in product(_calls_of(helper, outer), parameters(outer)):
            texts = [listing.code(argument) for argument in call.args]
            if "0" in texts and "''" in texts:
                texts[texts.index("0")], texts[texts.index("''")] = "1", f"{items}[0]"
                new = changed(call, args=[*map(ast.Name, texts)])
                yield Edit("start", 4, call, (listing.instead(call, new),), listing.code(call))


def _late_entries(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """An entry needs the calls' results, but its place is before the entries that they make."""
    first = next(filter(listing.recurses, function.body), None)
    late: list[tuple[ast.expr, str, str]] = []
    for node in own_nodes(function):
        match node:
            case ast.Call(ast.Attribute(whole, "append"), [item]):
                if first and node.lineno >= first.lineno:
                    late.append((node, listing.code(whole), listing.code(item)))
    if first and late:
        splices = [listing.before(first, f"place = len({late[0][1]})")]
        splices += [listing.instead(at, f"{to}.insert(place, {item})") for at, to, item in late]
        edit = Edit("late-entry", 4.5, late[0][0], tuple(splices), late[0][1])
        if edit.fits_with():
            yield edit


def _changes_in_place(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """A list is changed that belongs to the caller, or that a cache has kept."""
    results: set[str] = set()
    for node in own_nodes(function):
        match node:
            case ast.Assign([ast.Name(name)], value) if callee(value) == function.name:
                results.add(name)
                continue
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [item])) if (
                name in results
            ):
                new = f"{name} = {name} + [{listing.code(item)}]"
            case ast.Assign(
                [ast.Name(taken)], ast.Call(ast.Attribute(ast.Name(name), "pop"), at)
            ) if name in parameters(function):
                forms = {"": f"{name}[-1], {name}[:-1]", "0": f"{name}[0], {name}[1:]"}
                if (form := forms.get("".join(map(listing.code, at)))) is None:
                    continue
                new = f"{taken}, {name} = {form}"
            case _:
                continue
        yield Edit("in-place", 1.2, node, (listing.instead(node, new),), name)


def _inherited_settings(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Each call builds on its caller's value of a parameter, and should start from the default."""
    calls = _calls_of(function, function)
    for name, default in zip(
        parameters(function)[::-1], function.args.defaults[::-1], strict=False
    ):
        parts = (node for call in calls for node in ast.walk(call))
        uses = [*dict.fromkeys(n for n in parts if isinstance(n, ast.Name) and n.id == name)]
        if len(uses) > 1:
            splices = tuple(listing.instead(use, listing.code(default)) for use in uses)
            yield Edit("inherited", 4.5, uses[0], splices, name)


def _missing_directions(
    listing: Listing, function: ast.FunctionDef, small: Sequence[Edit]
) -> Iterator[Edit]:
    """A search of a grid that only goes onward needs a memory too, once it may turn back."""
    moving = {
        name: None
        for call in _calls_of(function, function)
        for name, argument in zip(parameters(function), call.args, strict=False)
        if listing.code(argument) != name and listing.may_be_number(argument)
    }
    if len(moving) != 2 or not listing.grids:
        return
    choices = [edit for edit in small if edit.kind == "missing-choice"]
    for edit in choices[:MAX_WIDENINGS]:
        wider = Listing(listing.apply(edit))
        text = _with_memory(wider, wider.functions[listing.functions.index(function)], *moving)
        yield Edit("missing-choice", 5, edit.node, ((0, len(listing.text), text),))


def _with_memory(listing: Listing, function: ast.FunctionDef, row: str, column: str) -> str:
    """The source, with the function refusing a square that is on its path or off the grid."""
    square = f"({row}, {column})"
    refusal = f"if {square} in been or min{square} < 0:\n{INDENT}return None"
    end = listing.text.index("):\n", listing.span(function)[0])
    splices = [(end, end, ", been=()"), listing.before(function.body[0], refusal)]
    for call in _calls_of(function, function):
        end = listing.span(call)[1] - 1
        splices.append((end, end, f", been=(*been, {square})"))
    return listing.apply(Edit("revisit", 0, function, tuple(splices)))
