"""The calls that are written into edited code, so that a trial can keep it within bounds.

>>> print(guarded("def f(n):\\n    return f(n - 1) + [n]").strip())
def f(n):
    __step__()
    return __made__(f(n - 1) + __made__([n]), False)
"""

import ast
import re
from functools import lru_cache

STEP = ast.Call(ast.Name("__step__"), [], [])
# With these, a number decides the size of the result, so it is too late to look afterwards.
AMPLIFIERS = {ast.Mult: "__times__", ast.Pow: "__power__", ast.LShift: "__shift__"}
SHRINKING = (ast.Sub, ast.FloorDiv, ast.RShift, ast.BitAnd)
INERT = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.List, ast.Tuple)  # or they would have a guard
BARE_HEADER = re.compile(r"@|(else|try|finally|except|case)\b.*:$")


def guarded(source: str) -> str:
    """Return `source`, a `Listing`'s text, with the guards written into it."""
    own = frozenset(re.findall(r"def (\w+)", source))
    return "\n".join(_guarded_line(line, own) for line in source.split("\n"))


@lru_cache(maxsize=4096)  # an edit leaves most lines as they were
def _guarded_line(line: str, own: frozenset[str]) -> str:
    """Return one `line` of code with the guards written in. `own` names the program's own
    functions.
    """
    code = line.lstrip()
    if not code or BARE_HEADER.match(code):
        return f"{line}\n"
    margin, word = line.removesuffix(code), code.partition(" ")[0]
    step = f"{margin}    __step__()" if word in ("def", "for", "while") else ""
    # To be parsed alone, a header needs a body, and an `elif` needs an `if` above it.
    body = "" if not code.endswith(":") else "\n case _: pass" if word == "match" else " pass"
    tree = ast.parse(f"if _: pass\n{code}{body}")
    _Guard(own).visit(tree)
    code = next(filter(None, ast.unparse(tree).split("\n")[2:]))
    return f"{margin}{code}\n{step}"


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    """Return the syntax tree of a call of the function `name` with `arguments`."""
    return ast.Call(ast.Name(name), [*arguments], [])


def _bare(node: ast.expr, kind: type = ast.expr) -> ast.expr:
    """Return `node` without its outermost guard, if what that guards is of this `kind`."""
    match node:
        case ast.Call(ast.Name("__made__"), [value, *_]) if isinstance(value, kind):
            return value
    return node


def _is_small(node: ast.expr) -> bool:
    """Return whether `node` is a whole-number constant from 0 to 99."""
    return isinstance(node, ast.Constant) and node.value in range(100)


def _adjust_parts(node: ast.AST) -> None:
    """Add or remove the guards on the parts of `node`, according to what it does with them."""
    match node:
        # A value that grows in place is not made anew, so what goes into it is weighed.
        case ast.AugAssign(value=value) | ast.Assign([ast.Subscript(_, ast.Slice())], value):
            node.value = _call("__made__", _bare(value))
        case ast.Call(ast.Attribute(_, "append" | "extend" | "extendleft"), [value]):
            node.args = [_call("__made__", _bare(value))]
        # A tuple that is unpacked or compared at once is not kept, and so cannot grow.
        case ast.Assign([ast.Tuple()], value):
            node.value = _bare(value, ast.Tuple)
        case ast.Compare(left):
            node.left = _bare(left, ast.Tuple)
        case ast.FormattedValue(format_spec=ast.Call(_, [text])):
            node.format_spec = text  # which only looks like an f-string


class _Guard(ast.NodeTransformer):
    """Adds a call of `__step__` to each round, and one of `__made__` round each new value."""

    def __init__(self, own: frozenset[str]) -> None:
        self._own = own  # the code's own functions, whose results have been weighed already

    def visit(self, node: ast.AST) -> ast.AST:
        """Return the syntax tree `node` with guards added that count steps and check new values'
        sizes.
        """
        if not node._fields or isinstance(node, ast.Name | ast.Constant):
            return node
        self.generic_visit(node)
        match node:
            case ast.comprehension():
                node.ifs.insert(0, STEP)
            case ast.Lambda(_, body):
                node.body = ast.BoolOp(ast.And(), [STEP, body])
            case ast.AugAssign(target, sign, value) if type(sign) in AMPLIFIERS:
                product = self._weighed(ast.BinOp(target, sign, value))
                return ast.Assign([target], product, lineno=1)
        _adjust_parts(node)
        return self._weighed(node) if isinstance(node, ast.expr) else node

    def _weighed(self, node: ast.expr) -> ast.expr:
        """Return `node` inside a call of `__made__` if it may make a large value, or else
        unchanged.
        """
        match node:
            case ast.BinOp(left, ast.Mult(), right) if _is_small(left) or _is_small(right):
                is_new = True
            case ast.BinOp(left, sign, right) if type(sign) in AMPLIFIERS:
                return _call("__made__", _call(AMPLIFIERS[type(sign)], left, right))
            case ast.BinOp(_, ast.Add(), ast.Constant()):
                is_new = False  # common, and no way to grow quickly
            case ast.BinOp(left, ast.Add(), right):
                # A sum is as long as its terms, so it is measured for them, and it is no deeper.
                node.left, node.right = _bare(left, ast.BinOp), _bare(right, ast.BinOp)
                return _call("__made__", node, ast.Constant(False))
            case ast.BinOp(op=sign):
                is_new = not isinstance(sign, SHRINKING)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                is_new = name not in self._own and name not in ("len", "append")
            case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
                is_new = not all(isinstance(item, INERT) for item in items)
            case _:
                is_new = isinstance(node, ast.Call | ast.ListComp | ast.JoinedStr)
        return _call("__made__", node) if is_new else node
