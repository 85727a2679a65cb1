"""What a student sees of an expression, at rest and in a trace."""

import re

import pytest

from coursework import expressions, trace
from coursework.expressions import parse
from coursework.pictures.svg import FAINT, outline
from coursework.player.frames import ALT_SEPARATOR, unpacked_picture
from coursework.support import InputTypeError


def lit(picture):
    """The position, in preorder, of each lit node."""
    boxes = [part for part in picture.parts if part.startswith("<rect")]
    return [index for index, box in enumerate(boxes) if outline("focus") in box]


def faint(picture):
    return "".join(re.findall(f"{FAINT}>(.*?)<", picture.svg))


def test_only_the_current_one_of_two_equal_subtrees_is_lit():
    tree = parse("(a + a) * (a + a)")
    picture = expressions.view("part", root=tree)({"part": tree.right})
    assert (lit(picture), faint(picture)) == ([4], "*+aa")
    assert lit(expressions.view()({"node": tree.right.right, "whole": tree})) == [6]


def test_a_trace_shares_the_nodes_so_that_a_view_finds_them_in_the_root():
    def leftmost(node):
        return node if node.is_leaf else leftmost(node.left)

    tree, drawn = parse("(a + b) * c"), []
    view = expressions.view("node", root=tree)
    trace(leftmost, tree).frames(view=lambda variables: drawn.append(view(variables)) or drawn[-1])
    assert {picture.alt for picture in drawn} == {"A tree: * (+ (a, b), c)."}


def test_a_view_waits_for_its_variable():
    assert expressions.view()({"node": None}) is None
    with pytest.raises(InputTypeError, match="root"):
        expressions.view("node", root="a + b")


def test_a_deep_tree_displays_briefly():
    shown = parse("-" * 20_000 + "1")._repr_mimebundle_()
    assert shown["text/plain"] == "<an expression of 40,001 nodes, with - at the root>"
    assert len(shown["text/html"]) < 50_000


def test_evaluation_is_traced_node_by_node():
    run = trace(parse("(3 + 4) * 2").evaluate)
    visited = [call.arguments["node"] for call in run.calls[1:]]
    assert visited == [f"<{text}>" for text in ("(3 + 4) * 2", "3 + 4", 3, 4, 2)]
    assert run.result == 14


TREE = parse("-(3 + 4) * 2")


@pytest.mark.parametrize(
    ("call", "seen"),
    [
        ([TREE.evaluate], "A tree: * (- (0, + (3, 4)), 2)"),
        ([TREE.evaluate_postfix], "from the bottom: -7, 2"),
        ([TREE.prefix], "written: * - 0 +"),
        ([TREE.postfix], "written: 0 3 4 +"),
        ([TREE.infix], "written: - ( 3 + 4 )"),
        ([TREE.infix, True], "written: ( ( - ( 3"),
        ([parse, "3 + 4"], "with index at 2"),
        ([parse, "+34", "prefix"], "+ 3 4, with index at 2"),
        ([parse, "3 4 + 2 *", "postfix"], "from the bottom: 3 + 4, 2"),
    ],
)
def test_each_trace_has_its_pictures(call, seen):
    frames = trace(*call).frames()
    assert not frames.notice
    pieces = (unpacked_picture(frames.pictures, at)[1] for at in range(len(frames.pictures)))
    assert any(seen in ALT_SEPARATOR.join(frames.texts[at] for at in alt) for alt in pieces)
