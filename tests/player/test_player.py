import base64
import json
import re
from html import unescape
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import CourseworkError, pictures, queens, tictactoe, trace
from coursework.player import Player, read_frames
from coursework.player.call_tree import COMFORTABLE_WIDTH, CallTree, call_trees
from coursework.player.frames import difference, rebuilt
from coursework.player.html import coloured
from tests.pictures import structures
from tests.player import examples
from tests.tracing import programs

MARKUP = "</script><b><!--"
QUEENS = trace(programs.count_queens, 4, []).frames(view=queens.view("rows"))
REVERSAL = trace(structures.reverse, structures.chain([1, 2])).frames()


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append(tag)
    parser.feed(html)
    return found


def changed(**fields):
    return json.dumps(json.loads(QUEENS.to_json()) | fields)


@given(st.lists(st.integers(0, 5)), st.lists(st.integers(0, 5)))
def test_a_difference_rebuilds_the_picture(base, items):
    assert rebuilt(base, difference(base, items)) == items


@given(st.lists(st.text(st.characters(exclude_characters="\n"))))
def test_colouring_keeps_every_character(lines):
    assert ["".join(text for _, text in line) for line in coloured(lines)] == lines


def test_a_keyword_inside_a_long_string_is_not_coloured_as_one():
    lines = ["def f():", '    """', "    if not, return 1", '    """', "    return 1"]
    kinds = [{kind for kind, text in line if text.strip()} for line in coloured(lines)]
    assert kinds[1:] == [{"string"}] * 3 + [{"keyword", "number"}]


def test_frames_survive_json():
    assert read_frames(QUEENS.to_json()) == QUEENS
    assert Player.from_json(QUEENS.to_json()).html == Player(QUEENS).html


def test_json_in_format_1_opens_whole():
    text = (Path(__file__).parent / "data" / "format-1.json").read_text(encoding="utf-8")
    saved, opened = json.loads(text), json.loads(read_frames(text).to_json())
    for name in ("calls", "moves", "pictures"):
        old = saved.pop(name)
        assert [new[: len(record)] for record, new in zip(old, opened[name], strict=True)] == old
    assert saved.items() <= opened.items()


def test_every_kind_of_picture_passes_as_safe():
    drawn = pictures.beside(
        pictures.board(4, [(1, 1), (2, 2)], focus=(3, 3), attacks=[((1, 1), (2, 2))]),
        pictures.cells(MARKUP, cursors={"at": 1}, span=(1, 3), title="url"),
        pictures.captioned(pictures.stack([1, 2], "stack"), MARKUP),
        pictures.pegs({"A": [2, 1]}),
        pictures.objects({MARKUP: structures.search_tree([2, 1]), "rows": [[MARKUP], {1: {}}]}),
        pictures.Turtle().picture(),
        pictures.grid(["XO"], marks={(1, 1): "bad"}),
        pictures.labelled_tree(1, children=lambda k: [2, 3] * (k == 1), label=str),
    )
    frames = trace(programs.fib, 1).frames(view=lambda variables: drawn)
    assert read_frames(frames.to_json()).markup == frames.markup


def test_recorded_text_adds_no_elements():
    def echo(text):
        print(text)
        raise ValueError(text)

    view = pictures.text_view("text")
    assert tags(trace(echo, MARKUP).show(view).html) == tags(trace(echo, "plain").show(view).html)


def test_text_in_json_adds_no_elements():
    frames = trace(programs.factorial, 1).frames()
    frames.texts = [MARKUP] * len(frames.texts)
    frames.sources = [[MARKUP, [MARKUP], [MARKUP]]]
    frames.title = frames.summary = frames.notice = MARKUP
    html = Player.from_json(frames.to_json()).html
    assert set(tags(html)) <= {"div", "script", "img", "p", "code", "br", "pre", "em"}
    assert tags(html).count("script") == 2
    assert "<b>" not in json.loads(re.search(r'json">(.*?)</script>', html)[1])["trees"][0]["svg"]


@pytest.mark.parametrize(
    "markup",
    [
        "<script>1</script>",
        '<rect onclick="f()"/>',
        '<rect style="position:fixed"/>',
        '<rect fill="URL(#a)"/>',
        '<image href="a.png"/>',
        "<foreignObject>",
        "</svg>",
        '<rect x="1"',
        "<!--",
    ],
)
def test_a_picture_may_hold_only_shapes(markup):
    with pytest.raises(CourseworkError, match="more than shapes"):
        read_frames(changed(markup=[markup, *QUEENS.markup[1:]]))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[" * 100_000,
        changed(extra=1),
        changed(format=4),
        changed(folded=[[0, -2, 0, [], []]]),
        changed(fans=[[0, 1, 1, 1, []]], folded=[[0, -2, 0, [], [-3]]]),
        changed(scenes=[[1, 1, [10**6, 0, 0, 0, 1, -1, -1, 0], []]]),
        changed(scenes=[[1, 1, [0, 0, 0], []]]),
        changed(showings=[[0, 10**6]]),
        changed(tags=[[-1, MARKUP, 1]]),
        changed(start=10**6),
        changed(start="0"),
        changed(steps=[]),
        changed(texts=[]),
        changed(texts=["long" * 1_000] * len(QUEENS.texts)),
        changed(panels=[MARKUP]),
        changed(calls=[[0, 0, -1, [0, 0]]]),
        changed(pictures=[[MARKUP, 1, -1, [], []]]),
        changed(pictures=[[1, 1, -1, [[0, 5]], []]]),
    ],
    ids=lambda text: str(len(text)),
)
def test_malformed_json_is_refused(text):
    with pytest.raises(CourseworkError, match="not a recording"):
        read_frames(text)


@given(st.data())
def test_any_changed_number_is_refused_or_shown(data):
    text = data.draw(st.sampled_from([QUEENS, REVERSAL])).to_json()
    number = data.draw(st.sampled_from(list(re.finditer(r"(?<=[\[,])-?\d+(?=[\],])", text))))
    text = text[: number.start()] + str(data.draw(st.integers(-2, 400))) + text[number.end() :]
    try:
        html = Player.from_json(text).html
    except CourseworkError:
        return
    assert tags(html).count("script") == 2


def test_the_still_shows_the_board_and_the_whole_tree():
    html = Player(QUEENS).html
    board, tree = (base64.b64decode(data) for data in re.findall(r'svg\+xml;base64,(.*?)"', html))
    assert "♛" in "".join(ElementTree.fromstring(board).itertext())
    assert {"[2, 4, 1, 3]", "→ 2"} <= set(ElementTree.fromstring(tree).itertext())


def test_the_still_shows_the_first_lines_printed_as_text():
    def shout(n):
        if n:
            print(MARKUP, n)
            shout(n - 1)

    html = Player(trace(shout, 20).frames()).html
    printed = unescape(re.search("It printed:</p><pre>(.*?)</pre>", html, re.DOTALL)[1])
    assert printed.splitlines() == [*(f"{MARKUP} {n}" for n in range(20, 6, -1)), "…"]
    assert "b" not in tags(html)
    assert "It printed" not in Player(QUEENS).html


def test_labels_shorten_before_the_tree_folds():
    def drawing(*call):
        return CallTree(trace(*call).frames()).drawing()

    assert "fib(4)" in drawing(programs.fib, 4).picture.svg
    assert drawing(programs.count_queens, 4, []).caption == ("labels read count_queens(rows)")
    assert drawing(programs.fib, 12) is None


def test_a_tree_of_slices_keeps_both_ends_in_its_labels():
    def sort(items, low, high):
        if high - low > 1:
            sort(items, low, (low + high) // 2)
            sort(items, (low + high) // 2, high)

    (tree,) = call_trees(trace(sort, examples.SIXTEEN, 0, 16).frames())
    assert "sort(low, high)" in tree.caption
    assert all(f">{low},{low + 1}<" in tree.picture.svg for low in range(16))


def test_the_objects_panel_opens_by_itself_only_for_linked_objects():
    def opened(frames):
        return json.loads(re.search(r'json">(.*?)</script>', Player(frames).html)[1])["panels"]

    assert "objects" in opened(REVERSAL)
    assert "objects" not in opened(trace(examples.toss, [], 2, []).frames())


def test_half_a_surrogate_pair_can_be_saved():
    def fail():
        raise ValueError("\ud800")

    assert b"ValueError" in trace(fail).show().html.encode()


def test_boxes_drop_the_name_of_a_class_to_fit():
    def explore(position):
        for square in position.moves:
            explore(position.play(square))

    drawing = CallTree(trace(explore, tictactoe.Position("XOX OOX ...")).frames()).drawing()
    assert drawing.picture.width <= COMFORTABLE_WIDTH
    assert "XOX OOX X.." in drawing.picture.alt
    assert "Position" not in drawing.picture.alt
