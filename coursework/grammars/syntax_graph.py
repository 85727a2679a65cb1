"""Syntax graphs, laid out by the railroad-diagrams library."""

from collections.abc import Sequence
from typing import Any

import railroad

from coursework.grammars.analysis import (
    RuleGroup,
    Symbol,
    WrittenBody,
    WrittenRules,
    is_terminal,
    symbols_in,
)
from coursework.grammars.writer import Style, runs, visible
from coursework.pictures import Picture
from coursework.pictures.svg import BLUE, GREEN, GREY, moved, text_width, words
from coursework.support import clipped

Track = Any  # a piece of a railroad diagram; the library's annotations are not published

TITLE_HEIGHT = 24
GAP = 18
PAGE_WIDTH = 720  # rules go side by side while they fit
ROW_WIDTH = 600  # leaves room on the page for the bends and the ends of a track
TRACK_STYLE = f'fill="none" stroke="{GREY}" stroke-width="1.5"'


def syntax_graph(rules: WrittenRules, style: Style, loops: bool) -> Picture:
    """Draw a graph for each of `rules`. With `loops`, left recursion is drawn as a loop.

    `style` is used to write the rules in the picture's description.
    """
    graphs = [_titled(head, _rule(head, bodies, loops)) for head, bodies in rules.items()]
    parts = []
    x = y = width = height = 0.0
    for graph in graphs:
        if x and x + graph.width > PAGE_WIDTH:
            x, y = 0, height + GAP
        parts.append(moved("".join(graph.parts), x, y))
        width, height = max(width, x + graph.width), max(height, y + graph.height)
        x += graph.width + 2 * GAP
    spoken = style.rules(rules).replace("\n", "; ")
    return Picture(width, height, tuple(parts), clipped(f"The syntax graph of {spoken}", 1000))


def _rule(head: Symbol, bodies: Sequence[WrittenBody], loops: bool) -> Track:
    """Return the track for the rule `head`, whose alternatives are `bodies`. With `loops`, <list> =
    a | <list> b is drawn as a, and then a loop of b.
    """
    repeats = [body[1:] for body in bodies if body[:1] == (head,)]
    bases = [body for body in bodies if body[:1] != (head,)]
    recursive_elsewhere = head in symbols_in(bases + repeats)
    if not (loops and bases and repeats and all(repeats)) or recursive_elsewhere:
        return _choice(bodies) if len(bodies) > 1 else _wrapped(bodies[0])
    return railroad.Sequence(_choice(bases), railroad.ZeroOrMore(_choice(repeats), skip=True))


def _choice(bodies: Sequence[WrittenBody]) -> Track:
    """Return a railroad track that branches into the alternatives `bodies`."""
    tracks = [track for run in runs(bodies) for track in _run(run)]
    return railroad.Choice(0, *tracks) if len(tracks) > 1 else tracks[0]


def _run(run: list[WrittenBody]) -> list[Track]:
    """Return the tracks for `run`: one alternative, or a range of them shown by its two ends."""
    if len(run) == 1:
        return [_row(run[0])]
    if len(run[0]) == 1:
        return [railroad.Terminal(f"{run[0][0]} … {run[-1][0]}")]
    return [_row(run[0]), railroad.Comment("  and so on  "), _row(run[-1])]


def _row(body: WrittenBody) -> Track:
    """Return a track through the items of `body` in order, or a bare line if `body` is empty."""
    return railroad.Sequence(*map(_item, body)) if body else railroad.Skip()


def _wrapped(body: WrittenBody) -> Track:
    """Return the track for `body`, a whole rule, in rows that fit the page.

    Inside a choice, the library's rows would touch.
    """
    rows: list[WrittenBody] = [()]
    for item in body:
        if rows[-1] and _row((*rows[-1], item)).width > ROW_WIDTH:
            rows.append(())
        rows[-1] += (item,)
    return railroad.Stack(*map(_row, rows)) if len(rows) > 1 else _row(body)


def _item(item: Symbol | RuleGroup) -> Track:
    """Return the track for `item`: a box for a symbol, or branches and loops for an EBNF group."""
    if not isinstance(item, RuleGroup):
        return railroad.Terminal(visible(item)) if is_terminal(item) else railroad.NonTerminal(item)
    track = _choice(item.bodies)
    if item.mark in ("*", "+"):
        track = railroad.OneOrMore(track)
    return railroad.Optional(track) if item.mark in ("*", "?") else track


def _titled(title: str, track: Track) -> Picture:
    """Draw `track` as a railroad diagram under the heading `title`."""
    diagram = railroad.Diagram(track, type="complex").format(TITLE_HEIGHT, 2, 2, 2)
    (drawing,) = diagram.children
    _paint(drawing)
    parts = [words(0, 8, title, 'text-anchor="start" font-weight="bold"'), f"<g {TRACK_STYLE}>"]
    drawing.writeSvg(parts.append)
    width = max(float(diagram.attrs["width"]), text_width(title))
    return Picture(width, float(diagram.attrs["height"]), (*parts, "</g>"), title)


def _paint(element: Track) -> None:
    """Colour `element` by attributes, since the library's style sheet suits only light pages."""
    element.attrs.pop("class", None)
    if element.name == "text":
        element.attrs |= {"fill": "currentColor", "stroke": "none"}
    elif element.name == "rect":
        colour = GREEN if "rx" in element.attrs else BLUE
        element.attrs |= {"fill": colour, "fill-opacity": ".16", "stroke": colour}
    for child in element.children:
        if isinstance(child, railroad.DiagramItem):
            _paint(child)
