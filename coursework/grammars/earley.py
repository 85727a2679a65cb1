"""Earley's parser, which takes any grammar: left-recursive, ambiguous, even one with cycles.

Column k of the chart holds the items and names that match some text ending at k, each with the
places where that text starts. A set of places is the bits of an `int`, so one `|` does the work
of the algorithm's innermost loop.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

from coursework.grammars.analysis import (
    Name,
    Remainder,
    Rules,
    Symbol,
    alternatives,
    is_terminal,
    start_of,
)
from coursework.grammars.parse_tree import ParseTree
from coursework.support import LimitError, deep_recursion, with_progress

MAX_NODES = 50_000

# An item is an alternative with a dot after what has been matched. Items are numbered in order,
# so adding 1 moves the dot.
Item = int
Waiting = dict[Item, int]  # items, with the places where they start
Match = Item | Symbol
Way = Any  # how it was matched: a name by which item; an item by where its last symbol starts


class Column:
    """What has been matched up to one place in the text."""

    def __init__(self) -> None:
        self.starts: dict[Match, int] = defaultdict(int)
        self.ways: dict[Match, list[tuple[int, Way]]] = defaultdict(list)  # in the order found
        self.waiting: dict[Symbol, Waiting] = {}  # by the symbol after the dot
        self.agenda: deque[tuple[Match, int]] = deque()  # what has yet to be followed up

    def add(self, match: Match, starts: int, way: Way) -> None:
        """Record that `match` runs from each of `starts` to this column, made in `way`."""
        if new := starts & ~self.starts[match]:
            self.starts[match] |= new
            self.ways[match].append((new, way))
            self.agenda.append((match, new))

    def has(self, match: Match, start: int) -> bool:
        """Return whether `match` runs from position `start` to this column."""
        return bool(self.starts.get(match, 0) >> start & 1)


class Chart:
    """All the parses of a text, as far as it begins some string of the language."""

    def __init__(self, rules: Rules, text: Sequence[Symbol]) -> None:
        self.start = start_of(rules)
        self.after_dot: list[Symbol | None] = []
        self.first_items: dict[Symbol, list[Item]] = defaultdict(list)
        self.heads: dict[Item, Symbol] = {}  # of the items whose dot is at the end
        for head, body in alternatives(rules):
            self.first_items[head].append(len(self.after_dot))
            self.after_dot += [*body, None]
            self.heads[len(self.after_dot) - 1] = head
        # What has waited for each symbol, in all the columns together.
        self.awaited: dict[Symbol, Waiting] = defaultdict(lambda: defaultdict(int))
        self.columns = [Column()]
        self._predict(self.start)
        self._close()
        for position, terminal in enumerate(with_progress(text, len(text), "Parsing")):
            if terminal in rules or terminal not in self.columns[-1].waiting:
                break
            self.columns.append(Column())
            self._advance(terminal, 1 << position)
            self._close()
        self.matched = len(self.columns) - 1
        self.accepted = self.matched == len(text) and self.columns[-1].has(self.start, 0)

    def _predict(self, name: Symbol) -> None:
        """Add the start of each alternative of `name` to the last column: Earley's predict step."""
        here = len(self.columns) - 1
        for item in self.first_items[name]:
            self.columns[here].add(item, 1 << here, here)

    def _advance(self, symbol: Symbol, starts: int) -> None:
        """Move the dot over `symbol`, matched from `starts`: Earley's scan and complete steps."""
        column = self.columns[-1]
        for start in _members(starts):
            found = len(column.agenda)
            for item, origins in self.columns[start].waiting.get(symbol, {}).items():
                if self._is_first(item):  # it starts where the symbol does, so do all at once
                    column.add(item + 1, starts & self.awaited[symbol][item], start)
                else:
                    column.add(item + 1, origins, start)
            if len(column.agenda) == found and not self._may_add(symbol, starts, start):
                return

    def _may_add(self, symbol: Symbol, starts: int, start: int) -> bool:
        """Return whether those of `starts` before `start` could add an item that follows `symbol`.

        In a very ambiguous text few do, so stopping early saves most of the time.
        """
        known, earlier = self.columns[-1].starts, (1 << start) - 1
        return any(
            origins & earlier & ~known[item + 1] & (starts if self._is_first(item) else earlier)
            for item, origins in self.awaited[symbol].items()
        )

    def _is_first(self, item: Item) -> bool:
        """Return whether the dot of `item` is at the front."""
        return self.after_dot[item - 1] is None

    def _close(self) -> None:
        """Add to the last column every item that follows from those on its agenda."""
        here, column = len(self.columns) - 1, self.columns[-1]
        matched_empty = set()
        while column.agenda:
            match, starts = column.agenda.popleft()
            if isinstance(match, str):
                self._advance(match, starts)
                if starts >> here:
                    matched_empty.add(match)
            elif (symbol := self.after_dot[match]) is None:
                column.add(self.heads[match], starts, match)
            else:
                if isinstance(symbol, Name) and symbol not in column.waiting:
                    self._predict(symbol)
                waiting = column.waiting.setdefault(symbol, {})
                waiting[match] = waiting.get(match, 0) | starts
                self.awaited[symbol][match] |= starts
                if symbol in matched_empty:
                    column.add(match + 1, starts, here)

    def expected(self) -> list[Symbol]:
        """Return the terminals that could follow those that matched."""
        return sorted(filter(is_terminal, self.columns[-1].waiting))

    def tree(self, separator: str, *, another: bool = False) -> ParseTree:
        """Return a parse tree of the accepted text. With `another`, a second one if it exists.

        `separator` joins the leaves in the tree's text.
        """
        self._separator, self._wants_another, self._nodes = separator, another, 0
        with deep_recursion(MAX_NODES):
            return self._trees(self.start, 0, self.matched)[0]

    def _trees(self, symbol: Symbol, start: int, end: int) -> list[ParseTree]:
        """Return the tree of `symbol` from `start` to `end`, or for a `Remainder`, its subtrees."""
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise LimitError(
                f"This parse tree is past the limit of {MAX_NODES:,} nodes. "
                "Use a shorter string, or fewer rules that make no characters."
            )
        if is_terminal(symbol):
            return [ParseTree(symbol)]
        item, children = self._way(symbol, start, end), list[ParseTree]()
        while (last := self.after_dot[item - 1]) is not None:
            split = start if self._is_first(item - 1) else self._way(item, start, end)
            children[:0] = self._trees(last, split, end)
            item, end = item - 1, split
        if isinstance(symbol, Remainder):
            return children
        return [ParseTree(symbol, tuple(children), self._separator)]

    def _way(self, match: Match, start: int, end: int) -> Way:
        """Return how `match` was made from `start` to `end`: the first way, or another if wanted.

        The first way found rests on earlier ones, so it never leads round a cycle.
        """
        first = next(way for starts, way in self.columns[end].ways[match] if starts >> start & 1)
        for way in self._all_ways(match, start, self.columns[end]) if self._wants_another else ():
            if way != first:
                self._wants_another = False
                return way
        return first

    def _all_ways(self, match: Match, start: int, column: Column) -> Iterator[Way]:
        """Yield each way to make `match` from position `start` to `column`: a split position for an
        item, or a finished item for a name.
        """
        if isinstance(match, Item):
            splits = _members(column.starts.get(self.after_dot[match - 1] or "", 0))
            return (split for split in splits if self.columns[split].has(match - 1, start))
        ends = (self.after_dot.index(None, first) for first in self.first_items[match])
        return (item for item in ends if column.has(item, start))


def _members(bits: int) -> Iterator[int]:
    """Yield the positions of the bits that are set in `bits`, from the highest down."""
    while bits:
        yield (highest := bits.bit_length() - 1)
        bits ^= 1 << highest
