"""Pictures of an expression, and views of one for the player."""

from collections.abc import Mapping
from typing import Any

from coursework.expressions.arithmetic import displayable
from coursework.expressions.syntax import ExpressionNode
from coursework.pictures import Picture, View, above, beside, cells, labelled_tree, stack
from coursework.support import InputTypeError, quoted, require_text

Variables = Mapping[str, Any]

MAX_NODES_SEARCHED = 500  # a search at every step of a larger tree would be slow


def tree_picture(root: ExpressionNode, current: ExpressionNode | None = None) -> Picture:
    """Draw the tree `root`. If `current` is given, mark it and fade all but its subtree."""
    inside = set() if current is None or current is root else set(map(id, current.nodes()))

    def mark(node: ExpressionNode) -> str | None:
        if node is current:
            return "focus"
        return "faint" if inside and id(node) not in inside else None

    return labelled_tree(
        root,
        children=lambda node: () if node.is_leaf else (node.left, node.right),
        label=lambda node: node.symbol,
        mark=mark,
    )


def view(node: str = "node", root: ExpressionNode | None = None) -> View:
    """Return a view that marks the subtree in the variable named `node` within the tree `root`.

    >>> from coursework.expressions import parse
    >>> e = parse("a * (b + c)")
    >>> view("part", root=e)({"part": e.right})
    <Picture: A tree: * (a, + (b, c)).>
    """
    require_text(node, "The name of the variable")
    if root is not None and not isinstance(root, ExpressionNode):
        raise InputTypeError(f"root must be an expression from parse(), not {quoted(root)}.")

    def draw(variables: Variables) -> Picture | None:
        current = variables.get(node)
        if not isinstance(current, ExpressionNode):
            return None if root is None else tree_picture(root)
        # Where no root is given, a caller may still hold one under another name.
        known = (tree for tree in (root, *variables.values()) if isinstance(tree, ExpressionNode))
        wholes = (tree for tree in known if _contains(tree, current))
        return tree_picture(max(wholes, key=lambda tree: tree.size, default=current), current)

    return draw


def _contains(tree: ExpressionNode, node: ExpressionNode) -> bool:
    """Return whether `node` itself, and not just an equal one, is in `tree`."""
    return tree.size <= MAX_NODES_SEARCHED and any(other is node for other in tree.nodes())


def whole_view(variables: Variables) -> Picture:
    """Draw the tree in `variables["self"]`."""
    return tree_picture(variables["self"])


def writing_view(variables: Variables) -> Picture | None:
    """Draw the tree at `node` in `variables`, above the tokens `written` so far."""
    tree = view("node")(variables)
    written = [token.strip() for token in variables["written"]]
    return tree and above(tree, cells(written, title="written"))


def tokens_view(variables: Variables) -> Picture:
    """Draw the `tokens` in `variables`, with a cursor at `index`."""
    return _tape(variables["tokens"], "index", variables.get("index"))


def tree_stack_view(variables: Variables) -> Picture:
    """Draw the `tokens` in `variables`, beside the stack of trees in `operands`."""
    operands = variables.get("operands", [])
    labels = [tree if tree.size <= MAX_NODES_SEARCHED else "…" for tree in operands]
    return beside(tokens_view(variables), stack(labels, "operands"))


def value_stack_view(variables: Variables) -> Picture:
    """Draw the `tree` in `variables` as postfix, beside the stack of values in `operands`."""
    tree = variables["tree"]
    operands = stack([displayable(value) for value in variables.get("operands", [])], "operands")
    if tree.size > MAX_NODES_SEARCHED:
        return operands
    nodes = tree.nodes()
    places = [at for at, node in enumerate(nodes) if node is variables.get("node")]
    return beside(_tape([node.symbol for node in nodes], "node", *places[:1]), operands)


def _tape(tokens: list[str], cursor: str, at: int | None = None) -> Picture:
    """Draw `tokens`, faint before index `at`, where the cursor named `cursor` points."""
    return (
        cells(tokens) if at is None else cells(tokens, cursors={cursor: at}, span=(at, len(tokens)))
    )
