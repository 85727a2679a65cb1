"""The call tree: drawn whole where it fits, and otherwise summed up for folding."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from coursework.pictures import Picture, labelled_tree
from coursework.pictures.tree import MAX_LABEL_LENGTH
from coursework.player.frames import NOTHING, CallRecord, Frames, call_text
from coursework.support import clipped

MAX_DRAWN_CALLS = 100
MAX_DRAWN_DEPTH = 20
COMFORTABLE_WIDTH = 720  # pixels; a drawing shrinks a little to fit the panel
MAX_WIDTH = 1_300  # at its smallest, this fits a notebook in a window 1,200 pixels wide
MAX_OUTCOME_LENGTH = 16
MAX_ARGUMENT_LENGTH = 26
MAX_TERSE_LENGTH = 64
MAX_ROW_LENGTH = 24
SAMPLED_CALLS = 500  # enough to judge which arguments vary in a big tree
SKYLINE_BARS = 200
WRAPPED = re.compile(r"[A-Z]\w*\(([^()]+)\)|<[A-Z]\w+ ([(\[].*)>")
FLAT_LIST = re.compile(r"\[([^\[\]() ]+(?:, [^\[\]() ]+)*)\]")


class Drawing(NamedTuple):
    """A tree of boxes."""

    picture: Picture
    caption: str  # says what the boxes leave out
    has_helpers: bool

    @property
    def data(self) -> dict[str, object]:
        """Return the tree's SVG and caption as a dict for the player's script."""
        return {"svg": self.picture.svg, "caption": self.caption, "hasHelpers": self.has_helpers}


class Outline(NamedTuple):
    """A tree too big to draw: rows, with only the path to the running call unfolded."""

    skyline: list[tuple[int, int]]
    caption: str
    source: int  # the function whose calls are labelled with just the arguments at `places`
    places: list[int]

    @property
    def data(self) -> dict[str, object]:
        """Return the outline's fields as a dict for the player's script."""
        return self._asdict() | {"hasHelpers": True}


class Labelling(NamedTuple):
    """One way to label a call tree: each call's text by its index, and a caption to explain
    them."""

    labels: dict[int, str]
    caption: str = ""
    is_terse: bool = False  # lists have lost their punctuation, and outcomes their arrows

    @property
    def longest(self) -> int:
        """Return the most characters that a label may have before it is cut short."""
        return MAX_TERSE_LENGTH if self.is_terse else MAX_LABEL_LENGTH


def call_trees(frames: Frames) -> list[Drawing | Outline]:
    """Return the call tree to show first, and then any other with helpers folded or unfolded."""
    whole = CallTree(frames)
    drawing = whole.drawing()
    full = drawing or whole.outline()
    has_helpers = any(map(attrgetter("is_helper"), frames.calls))
    folded = CallTree(frames, has_helpers=False).drawing() if has_helpers else None
    if folded is None:
        return [full]
    is_small = drawing and drawing.picture.width <= COMFORTABLE_WIDTH
    return [full, folded] if is_small else [folded, full]


def first_calls(frames: Frames, rows: int) -> str:
    """Return the first `rows` calls of `frames` as indented text."""
    depths, lines = {NOTHING: -1}, []
    for index, call in enumerate(frames.calls[:rows]):
        depths[index] = depths[call.parent] + 1
        line = f"{'  ' * depths[index]}{frames.label_of(call)} {frames.outcome_of(call)}"
        lines.append(clipped(line.rstrip(), 76))
    return "\n".join(lines + ["…"] * (len(frames.calls) > rows))


class CallTree:
    """The tree of the calls in `frames`, by index. NOTHING stands for the first call's caller."""

    def __init__(self, frames: Frames, *, has_helpers: bool = True) -> None:
        self.frames, self.has_helpers = frames, has_helpers
        self.depths = depths = {NOTHING: -1}
        for index, call in enumerate(frames.calls):
            parent = call.parent
            if has_helpers or parent == NOTHING or (parent in depths and not call.is_helper):
                depths[index] = depths[parent] + 1
                if not has_helpers and len(depths) > MAX_DRAWN_CALLS + 1:
                    break  # such a tree is only ever drawn, and this one is too big
        del depths[NOTHING]

    def drawing(self) -> Drawing | None:
        """Draw the whole tree with the fullest labels that fit, or return None if it is too big."""
        depths = self.depths.values()
        if not 0 < len(depths) <= MAX_DRAWN_CALLS or max(depths) >= MAX_DRAWN_DEPTH:
            return None
        tried: list[tuple[bool, float, int, Drawing]] = []
        for labelling in self._labellings():
            drawing = Drawing(self._drawn(labelling), labelling.caption, self.has_helpers)
            is_cut = max(map(len, labelling.labels.values())) > labelling.longest
            if not is_cut and drawing.picture.width <= COMFORTABLE_WIDTH:
                return drawing
            if drawing.picture.width <= MAX_WIDTH:
                tried.append((is_cut, drawing.picture.width, len(tried), drawing))
        return min(tried)[-1] if tried else None

    def outline(self) -> Outline:
        """Return the tree as an outline, whose long labels keep only the arguments that vary."""
        frames = self.frames
        caption = f"{len(frames.calls):,} calls"
        if any(len(frames.label_of(call)) > MAX_ROW_LENGTH for call in self._sample.values()):
            main = self._main_source()
            if places := self._telling_arguments(main, MAX_ARGUMENT_LENGTH):
                caption += f"; {self._legend(main, places)}"
                return Outline(self._skyline(), caption, main, places)
        return Outline(self._skyline(), caption, NOTHING, [])

    @cached_property
    def _sample(self) -> dict[int, CallRecord]:
        """Return every call of a small tree, or evenly spread calls of a big one, by index."""
        indices = list(self.depths)[:: len(self.depths) // SAMPLED_CALLS | 1]
        return {index: self.frames.calls[index] for index in indices}

    def _skyline(self) -> list[tuple[int, int]]:
        """Return the tree in miniature: the range of depths in each stretch of its calls."""
        depths, count = list(self.depths.values()), len(self.depths)
        bars = min(SKYLINE_BARS, count)
        stretches = (depths[k * count // bars : (k + 1) * count // bars] for k in range(bars))
        return [(min(stretch), max(stretch) + 1) for stretch in stretches]

    def _drawn(self, labelling: Labelling) -> Picture:
        """Draw the tree with the labels of `labelling`, and each call's outcome under its label."""
        children: dict[int, list[int]] = {index: [] for index in [NOTHING, *self.depths]}
        notes, marks = {}, {}
        for index, call in self._sample.items():
            children[call.parent].append(index)
            notes[index], marks[index] = self._note(call, labelling.is_terse), _mark(call)
        return labelled_tree(
            children[NOTHING][0] if len(children[NOTHING]) == 1 else NOTHING,
            children=children.__getitem__,
            label=lambda index: labelling.labels.get(index, "start"),
            note=lambda index: notes.get(index, ""),
            mark=marks.get,
            key=lambda index: index,
            label_length=labelling.longest,
        )

    def _note(self, call: CallRecord, is_terse: bool) -> str:
        """Return the outcome of `call` as short text for its box, without the arrow if
        `is_terse`."""
        outcome = self.frames.outcome_of(call)
        if not is_terse:
            return clipped(outcome, MAX_OUTCOME_LENGTH)
        result = outcome.removeprefix("→ ")
        return "✓" if result == "None" else clipped(_terse(result), MAX_TERSE_LENGTH)

    def _labellings(self) -> Iterator[Labelling]:
        """Yield ways to label the calls that tell them apart, from the fullest to the shortest."""
        calls, main = self._sample, self._main_source()
        yield Labelling({index: self.frames.label_of(call) for index, call in calls.items()})
        sources = {call.source for call in calls.values()}
        telling = {one: self._telling_arguments(one, MAX_ARGUMENT_LENGTH) for one in sources}
        named = {index: self._named(call, telling[call.source]) for index, call in calls.items()}
        places = telling[main] or self._telling_arguments(main, 2 * MAX_TERSE_LENGTH)
        if telling[main] or not places:
            yield Labelling(named)
        choices = [places[:count] for count in range(len(places), 0, -1)]
        choices = [
            one for one in choices if self._variety(main, one) == self._variety(main, places)
        ]
        plain = [place for place in places if not self._is_container(main, place)]
        plain_choices = (
            [plain] if plain not in ([], places) and self._tells_apart(main, plain) else []
        )
        for is_terse in (False, True):
            for choice in choices + plain_choices:
                labels = {
                    index: self._bare(call, choice, is_terse)
                    if call.source == main
                    else named[index]
                    for index, call in calls.items()
                }
                caption = self._legend(main, choice) + ", with the result below" * is_terse
                yield Labelling(labels, caption, is_terse)

    def _arguments(self, source: int, places: Sequence[int]) -> dict[int, tuple[str, ...]]:
        """Return the texts of the arguments at `places`, for each call of the function `source`."""
        return {
            index: (*[self.frames.texts[call.arguments[place]] for place in places],)
            for index, call in self._sample.items()
            if call.source == source
        }

    def _is_container(self, source: int, place: int) -> bool:
        """Return whether argument `place` of the function `source` is ever a list, a set or a
        dict."""
        return any(text[:1] in ("[", "{") for (text,) in self._arguments(source, [place]).values())

    def _tells_apart(self, source: int, places: list[int]) -> bool:
        """Tell whether each call differs at `places` from its caller and its siblings."""
        labels = self._arguments(source, places)
        pairs = {(self._sample[index].parent, label) for index, label in labels.items()}
        return len(pairs) == len(labels) and all(labels.get(up) != label for up, label in pairs)

    def _variety(self, source: int, places: list[int]) -> int:
        """Count the calls of the function `source` that differ in the arguments at `places`."""
        return len(set(self._arguments(source, places).values()))

    def _main_source(self) -> int:
        """Return the function that makes the most calls: the recursive one, and not its helper."""
        calls, parents = self.frames.calls, (call.parent for call in self._sample.values())
        callers = Counter(calls[parent].source for parent in parents if parent != NOTHING)
        return callers.most_common(1)[0][0] if callers else calls[0].source

    def _legend(self, source: int, places: list[int]) -> str:
        """Return a caption like "labels read f(n, k)", for the parameters of `source` at
        `places`."""
        name, parameters, _ = self.frames.sources[source]
        shown = [parameters[place] for place in places]
        return f"labels read {call_text(name, shown, is_method=shown[0] == 'self')}"

    def _telling_arguments(self, source: int, longest: int) -> list[int]:
        """Return the places of the arguments of `source` that vary, and fit in `longest`."""
        rows = self._arguments(source, range(len(self.frames.sources[source].parameters)))
        columns = map(set[str], zip(*rows.values(), strict=True))
        may_be_cut = longest > MAX_ARGUMENT_LENGTH
        return [
            place
            for place, texts in enumerate(columns)
            if len(texts) > 1
            and all(len(_unwrapped(t)) <= longest and (may_be_cut or "…" not in t) for t in texts)
        ]

    def _named(self, call: CallRecord, places: list[int]) -> str:
        """Return `call` as text with its name, the arguments at `places`, and … for the others."""
        name, parameters, _ = self.frames.sources[call.source]
        is_method = parameters[:1] == ["self"]
        shown: list[str] = []
        for place, argument in enumerate(self.frames.arguments_of(call)):
            if place in places:
                shown.append(argument)
            elif argument and shown[-1:] != ["…"] and not (is_method and place == 0):
                shown.append("…")
        return call_text(name, shown, is_method=is_method and 0 in places)

    def _bare(self, call: CallRecord, places: list[int], is_terse: bool) -> str:
        """Return only the arguments of `call` at `places` as a label, compressed if `is_terse`."""
        arguments = [_unwrapped(self.frames.texts[call.arguments[place]]) for place in places]
        terse = list(map(_terse, arguments))
        separator = " | " if any(" " in text for text in terse) else ","
        return separator.join(terse) if is_terse else ", ".join(arguments)


def _mark(call: CallRecord) -> str | None:
    """Return "cached" if `call` was a cache hit, "repeat" if it repeats an earlier call, or
    None."""
    return "cached" if call.is_cached else None if call.repeats == NOTHING else "repeat"


def _terse(text: str) -> str:
    """Write the flat list in `text` as its items alone, and shorten any other `text`.

    >>> _terse("[38, 27, 4]"), _terse("[[1], 2]"), _terse("[]")
    ('38 27 4', '[[1], 2]', '[]')
    """
    flat = FLAT_LIST.fullmatch(text)
    return flat[1].replace(", ", " ") if flat else _unwrapped(text)


def _unwrapped(argument: str) -> str:
    """Drop the name of the class from `argument`, since every box would repeat it.

    >>> _unwrapped("Position('XO. ...')"), _unwrapped("<Board (1, 3)>"), _unwrapped("(1, 3)")
    ("'XO. ...'", '(1, 3)', '(1, 3)')
    """
    wrapped = WRAPPED.fullmatch(argument)
    return wrapped[1] or wrapped[2] if wrapped else argument
