"""Earley's parser, which takes any grammar: left-recursive, ambiguous, even one with cycles.

Column k of the chart holds the items and names that match some text ending at k, each with the
places where that text starts. A set of places is the bits of an `int`, so one `|` does the work
of the algorithm's innermost loop.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from coursework.grammars.analysis import Body, Name, Remainder, Rules, Symbol, is_terminal, start_of
from coursework.grammars.parse_tree import ParseTree
from coursework.support import LimitError, deep_recursion, with_progress

MAX_NODES = 50_000


class Item(NamedTuple):
    """An alternative, of which the symbols before the dot have been matched."""

    head: Symbol
    body: Body
    dot: int = 0

    def moved(self, by: int = 1) -> "Item":
        return Item(self.head, self.body, self.dot + by)


Match = Item | Symbol
Way = Any  # how it was matched: a name by which item; an item by where its last symbol starts
Finding = tuple[Match, int, Way]  # with the places where it starts


class Column:
    def __init__(self) -> None:
        self.starts: dict[Match, int] = {}
        self.ways: dict[Match, list[tuple[int, Way]]] = defaultdict(list)  # in the order found
        self.waiting: dict[Symbol, list[Item]] = defaultdict(list)  # by the symbol after the dot

    def has(self, match: Match, start: int) -> bool:
        return bool(self.starts.get(match, 0) >> start & 1)


class Chart:
    """All the parses of a text, as far as it begins some string of the language."""

    def __init__(self, rules: Rules, text: Sequence[Symbol]) -> None:
        self.rules, self.start = rules, start_of(rules)
        self.columns: list[Column] = []
        self._add_column(self._predict(self.start, 0))
        for position, terminal in enumerate(with_progress(text, len(text), "Parsing")):
            if terminal in rules or not (scanned := self._advance(terminal, position)):
                break
            self._add_column(scanned)
        self.matched = len(self.columns) - 1
        self.accepted = self.matched == len(text) and self.columns[-1].has(self.start, 0)

    def _predict(self, name: Symbol, here: int) -> list[Finding]:
        return [(Item(name, body), 1 << here, here) for body in self.rules[name]]

    def _advance(self, symbol: Symbol, start: int) -> list[Finding]:
        """Move the dot over a symbol that has been matched from `start`: scan, or complete."""
        column = self.columns[start]
        return [
            (item.moved(), column.starts[item], start) for item in column.waiting.get(symbol, [])
        ]

    def _add_column(self, findings: list[Finding]) -> None:
        here, column, agenda = len(self.columns), Column(), deque(findings)
        self.columns.append(column)
        while agenda:
            match, starts, way = agenda.popleft()
            known = column.starts.get(match, 0)
            if not (starts := starts & ~known):
                continue
            column.starts[match] = known | starts
            column.ways[match].append((starts, way))
            if not isinstance(match, Item):
                for start in _places(starts):
                    agenda += self._advance(match, start)
            elif match.dot == len(match.body):
                agenda.append((match.head, starts, match))
            else:
                symbol = match.body[match.dot]
                if isinstance(symbol, Name) and symbol not in column.waiting:
                    agenda += self._predict(symbol, here)
                column.waiting[symbol] += [] if known else [match]
                if column.has(symbol, here):  # it has already matched the empty string
                    agenda.append((match.moved(), starts, here))

    def expected(self) -> list[Symbol]:
        """The terminals that could follow those that matched."""
        return sorted(filter(is_terminal, self.columns[-1].waiting))

    def tree(self, separator: str, *, detour: bool = False) -> ParseTree:
        """A tree of an accepted text. With a detour it is another one, if there is another."""
        self._separator, self._detour, self._nodes = separator, detour, 0
        with deep_recursion(MAX_NODES):
            return self._trees(self.start, 0, self.matched)[0]

    def _trees(self, symbol: Symbol, start: int, end: int) -> list[ParseTree]:
        """The tree of a symbol; or, for a state within an EBNF rule, the trees below it."""
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise LimitError(
                f"This parse tree is past the limit of {MAX_NODES:,} nodes. "
                "Use a shorter string, or fewer rules that make no characters."
            )
        if is_terminal(symbol):
            return [ParseTree(symbol)]
        item, children = self._way(symbol, start, end), list[ParseTree]()
        while item.dot:
            split = self._way(item, start, end)
            children[:0] = self._trees(item.body[item.dot - 1], split, end)
            item, end = item.moved(-1), split
        if isinstance(symbol, Remainder):
            return children
        return [ParseTree(symbol, tuple(children), self._separator)]

    def _way(self, match: Match, start: int, end: int) -> Way:
        """The first way found, which rests on earlier ones and so never cycles; or the detour."""
        first = next(way for starts, way in self.columns[end].ways[match] if starts >> start & 1)
        for way in self._all_ways(match, start, self.columns[end]) if self._detour else ():
            if way != first:
                self._detour = False
                return way
        return first

    def _all_ways(self, match: Match, start: int, column: Column) -> Iterator[Way]:
        if isinstance(match, Item):
            splits = _places(column.starts.get(match.body[match.dot - 1], 0))
            return (split for split in splits if self.columns[split].has(match.moved(-1), start))
        items = (Item(match, body, len(body)) for body in self.rules[match])
        return (item for item in items if column.has(item, start))


def _places(bits: int) -> Iterator[int]:
    """The members of a set, from the highest down."""
    while bits:
        yield (highest := bits.bit_length() - 1)
        bits ^= 1 << highest
