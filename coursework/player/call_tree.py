"""The call tree: drawn whole where it fits, and otherwise summed up for folding."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from coursework.pictures import Picture, labelled_tree
from coursework.pictures.tree import MAX_LABEL_LENGTH
from coursework.player.frames import NOTHING, CallRecord, Frames, call_text
from coursework.support import clipped

MAX_DRAWN_CALLS = 100
MAX_DRAWN_DEPTH = 20
COMFORTABLE_WIDTH = 720  # pixels; a drawing shrinks a little to fit the panel
MAX_WIDTH = 860  # at its smallest, this fits a notebook in a window 1,000 pixels wide
MAX_OUTCOME_LENGTH = 16
MAX_ARGUMENT_LENGTH = 26
MAX_ROW_LENGTH = 24
SKYLINE_BARS = 200
WRAPPED = re.compile(r"[A-Z]\w*\(([^()]+)\)|<[A-Z]\w+ ([(\[].*)>")


@dataclass(frozen=True)
class Drawing:
    picture: Picture
    caption: str  # says what the boxes leave out


class Folding(NamedTuple):
    skyline: list[tuple[int, int]]
    caption: str
    source: int  # the function whose calls are labelled with just the arguments at `places`
    places: list[int]


class CallTree:
    """The calls of some frames, by index. NOTHING stands for the caller of the first."""

    def __init__(self, frames: Frames) -> None:
        self.frames = frames
        self.children: dict[int, list[int]] = {NOTHING: []}
        self.depths: list[int] = []
        for index, call in enumerate(frames.calls):
            self.children[index] = []
            self.children[call.parent].append(index)
            self.depths.append(0 if call.parent == NOTHING else self.depths[call.parent] + 1)

    def drawing(self) -> Drawing | None:
        """The whole tree, with the fullest labels that fit; None if it has to fold."""
        if not 0 < len(self.depths) <= MAX_DRAWN_CALLS or max(self.depths) >= MAX_DRAWN_DEPTH:
            return None
        for labels, caption in self._labellings():
            drawing = Drawing(self._drawn(labels), caption)
            is_uncut = max(map(len, labels)) <= MAX_LABEL_LENGTH
            if is_uncut and drawing.picture.width <= COMFORTABLE_WIDTH:
                return drawing
        return drawing if drawing.picture.width <= MAX_WIDTH else None

    def folding(self) -> Folding:
        """What the folded tree needs. Its rows are narrow, so long labels keep only what varies."""
        frames = self.frames
        caption = f"{len(frames.calls):,} calls"
        if max(map(len, map(frames.label_of, frames.calls)), default=0) > MAX_ROW_LENGTH:
            main = self._main_source()
            if places := self._telling_arguments(main):
                caption += f"; {self._legend(main, places)}"
                return Folding(self._skyline(), caption, main, places)
        return Folding(self._skyline(), caption, NOTHING, [])

    def _skyline(self) -> list[tuple[int, int]]:
        """The shape of a big tree: the levels that each stretch of its calls covers."""
        count = len(self.depths)
        bars = min(SKYLINE_BARS, count)
        stretches = (self.depths[k * count // bars : (k + 1) * count // bars] for k in range(bars))
        return [(min(stretch), max(stretch) + 1) for stretch in stretches]

    def outline(self, rows: int) -> str:
        """The first calls as indented text."""
        frames = self.frames
        lines = [
            clipped(f"{'  ' * depth}{frames.label_of(call)} {frames.outcome_of(call)}".rstrip(), 76)
            for call, depth in zip(frames.calls[:rows], self.depths, strict=False)
        ]
        if len(frames.calls) > rows:
            lines.append("…")
        return "\n".join(lines)

    def _drawn(self, labels: list[str]) -> Picture:
        frames, roots = self.frames, self.children[NOTHING]
        outcomes = [clipped(frames.outcome_of(call), MAX_OUTCOME_LENGTH) for call in frames.calls]
        return labelled_tree(
            roots[0] if len(roots) == 1 else NOTHING,
            children=self.children.__getitem__,
            label=lambda index: "start" if index == NOTHING else labels[index],
            note=lambda index: "" if index == NOTHING else outcomes[index],
            key=lambda index: index,
        )

    def _labellings(self) -> Iterator[tuple[list[str], str]]:
        """Ways to label the calls, from the fullest to the shortest, each with its caption."""
        frames = self.frames
        yield [frames.label_of(call) for call in frames.calls], ""
        telling = [self._telling_arguments(source) for source in range(len(frames.sources))]
        yield [self._named(call, telling[call.source]) for call in frames.calls], ""
        main = self._main_source()
        for places in (telling[main], telling[main][:2], telling[main][:1]):
            if places:
                labels = [
                    self._bare(call, places) if call.source == main else self._named(call, [])
                    for call in frames.calls
                ]
                yield labels, self._legend(main, places)

    def _main_source(self) -> int:
        """The function that makes the most calls: the recursive one, and not its helper."""
        calls = self.frames.calls
        callers = Counter(calls[call.parent].source for call in calls if call.parent != NOTHING)
        return callers.most_common(1)[0][0] if callers else calls[0].source

    def _legend(self, source: int, places: list[int]) -> str:
        name, parameters, _ = self.frames.sources[source]
        return f"labels read {name}({', '.join(parameters[place] for place in places)})"

    def _telling_arguments(self, source: int) -> list[int]:
        """The places of the arguments that tell a function's calls apart, and are short."""
        frames = self.frames
        rows = [frames.arguments_of(call) for call in frames.calls if call.source == source]
        return [
            place
            for place, column in enumerate(zip(*rows, strict=True))
            if len(set(column)) > 1 and not any(map(_is_long, column))
        ]

    def _named(self, call: CallRecord, places: list[int]) -> str:
        shown: list[str] = []
        for place, argument in enumerate(self.frames.arguments_of(call)):
            if place in places:
                shown.append(argument)
            elif argument and shown[-1:] != ["…"]:
                shown.append("…")
        return call_text(self.frames.sources[call.source].name, shown)

    def _bare(self, call: CallRecord, places: list[int]) -> str:
        return ", ".join(_unwrapped(self.frames.texts[call.arguments[place]]) for place in places)


def _unwrapped(argument: str) -> str:
    """An object without the name of its class, which every box would repeat.

    >>> _unwrapped("Position('XO. ...')"), _unwrapped("<Board (1, 3)>"), _unwrapped("(1, 3)")
    ("'XO. ...'", '(1, 3)', '(1, 3)')
    """
    wrapped = WRAPPED.fullmatch(argument)
    return wrapped[1] or wrapped[2] if wrapped else argument


def _is_long(argument: str) -> bool:
    return len(_unwrapped(argument)) > MAX_ARGUMENT_LENGTH or "…" in argument
