"""All the strings of one length that a grammar makes, without listing them.

There are 53 * 63**7 identifiers of length 8, but whichever letter comes first, the same endings
may follow. So a set of strings is kept as a tree of first terminals and endings, in which equal
subtrees are one object: a minimal acyclic automaton. Those identifiers then take nine states.
"""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice
from typing import overload

from coursework.grammars.analysis import Body, Rules, Symbol, is_terminal, start_of, terminals_of
from coursework.grammars.earley import Chart
from coursework.grammars.terminals import Lexer
from coursework.support import LimitError, collector_paused, deep_recursion, quoted, require_int

MAX_STEPS = 900_000
MAX_LISTED = 20_000_000
SHOWN = 30


@dataclass(eq=False, repr=False, slots=True)
class Automaton:
    """Strings of one length: their first terminals, and the endings that may follow each."""

    firsts: Body
    endings: tuple["Automaton", ...]
    count: int

    def after(self, first: Symbol) -> "Automaton":
        """Return the endings of the strings that start with the terminal `first`."""
        return self.endings[self.firsts.index(first)] if first in self.firsts else NOTHING

    def __contains__(self, word: Iterable[Symbol]) -> bool:
        """Return whether `word`, which has the right length, is one of these strings."""
        rest = self
        for terminal in word:
            if terminal not in rest.firsts:
                return False  # as most near misses do, long before their end
            rest = rest.endings[rest.firsts.index(terminal)]
        return rest is not NOTHING

    def __iter__(self) -> Iterator[Body]:
        waiting: list[tuple[Body, Automaton]] = [((), self)] if self.count else []
        while waiting:
            beginning, rest = waiting.pop()
            if not rest.endings:
                yield beginning
            for first, ending in zip(rest.firsts[::-1], rest.endings[::-1], strict=True):
                waiting.append(((*beginning, first), ending))

    def at(self, index: int) -> Body:
        """Return the string at `index`, counted from 0."""
        for first, ending in zip(self.firsts, self.endings, strict=True):
            if index < ending.count:
                return first, *ending.at(index)
            index -= ending.count
        return ()


NOTHING = Automaton((), (), count=0)
ONCE = Automaton((), (), count=1)  # the empty string, made in one way
TWICE = Automaton((), (), count=1)  # the empty string, made in two ways or more


class Automata:
    """Makes automata over some letters, in their order. Equal sets are always one object.

    With `count_ways`, a string that is made in two ways ends in `TWICE`.
    """

    def __init__(self, letters: Iterable[Symbol], *, count_ways: bool = False) -> None:
        self.order = {letter: place for place, letter in enumerate(letters)}
        self.count_ways = count_ways
        self.nodes: dict[tuple[Body, tuple[Automaton, ...]], Automaton] = {}
        self.unions: dict[object, Automaton] = {}
        self.joins: dict[Automaton, dict[Automaton, Automaton]] = {}  # by right, then left
        self.steps = 0

    def count_steps(self, steps: int) -> None:
        """Add `steps` to the work done, and refuse to go past the limit."""
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise LimitError(f"The automata are past the limit of {MAX_STEPS:,} steps.")

    def node(self, firsts: Body, endings: tuple[Automaton, ...]) -> Automaton:
        """Return the automaton in which each of `firsts` is followed by its set in `endings`."""
        self.count_steps(len(endings) + 2)
        found = self.nodes.get((firsts, endings))
        if found is None:
            count = sum([rest.count for rest in endings])
            found = self.nodes[firsts, endings] = Automaton(firsts, endings, count)
        return found

    def join(self, left: Automaton, right: Automaton) -> Automaton:
        """Return the set of each string of `left` followed by each string of `right`."""
        if right is NOTHING or right is ONCE:
            return left if right is ONCE else NOTHING
        known = self.joins.setdefault(right, {ONCE: right})
        return known.get(left) or self._joined(left, right, known)

    def _joined(
        self, left: Automaton, right: Automaton, known: dict[Automaton, Automaton]
    ) -> Automaton:
        """Return each string of `left` followed by each string of `right`. `known` is the memo."""
        if left is TWICE:
            return self.union([right, right])
        endings = [known.get(rest) or self._joined(rest, right, known) for rest in left.endings]
        known[left] = self.node(left.firsts, tuple(endings))
        return known[left]

    def union(self, parts: list[Automaton]) -> Automaton:
        """Return the strings of all the `parts`, none of which is `NOTHING`."""
        key = tuple(parts) if self.count_ways else frozenset(parts)
        if len(key) < 2:
            return parts[0] if parts else NOTHING
        if not parts[0].endings:
            return TWICE
        if key not in self.unions:
            self.count_steps(len(key))
            rests = defaultdict(list)
            for words in key:
                for first, rest in zip(words.firsts, words.endings, strict=True):
                    rests[first].append(rest)
            firsts = tuple(sorted(rests, key=self.order.__getitem__))
            endings = [self.union(rests[first]) for first in firsts]
            self.unions[key] = self.node(firsts, tuple(endings))
        return self.unions[key]


class Language:
    """The strings that a grammar makes from the letters of some automata.

    >>> from coursework.grammars import Grammar
    >>> pairs = Language(Grammar("S → ε | (S)S").rules, Automata("()"))
    >>> ["".join(word) for word in pairs.of_length(4)], pairs.of_length(20).count
    (['(())', '()()'], 16796)
    """

    def __init__(self, rules: Rules, automata: Automata) -> None:
        self.automata, self.start, letters = automata, start_of(rules), set(automata.order)
        self.rules = {
            head: [body for body in bodies if letters.issuperset(filter(is_terminal, body))]
            for head, bodies in reversed(list(rules.items()))  # rules mostly use those below them
        }
        self.depth = max(map(len, chain(*self.rules.values())), default=0)
        self.finished: list[dict[str, Automaton]] = []  # for each length, each name's strings
        self.tails: dict[int, dict[Body, Automaton]] = {}

    def of_length(self, length: int) -> Automaton:
        """Return the start symbol's strings of `length` terminals."""
        while (next_length := len(self.finished)) <= length:
            try:
                with deep_recursion(3 * length + 2 * self.depth), collector_paused():
                    self.finished.append(self._next_length())
            except LimitError:
                raise LimitError(
                    f"This grammar's strings of length {next_length} are too many and too varied "
                    f"to go through. Use max_length={max(next_length - 1, 0)}, or fewer letters."
                ) from None
        return self.finished[length][self.start]

    def _next_length(self) -> dict[str, Automaton]:
        """Return each name's strings of the next length, by applying the rules to a fixed point."""
        length = len(self.finished)
        so_far = dict.fromkeys(self.rules, NOTHING)
        table = [*self.finished, so_far]
        while True:
            before = dict(so_far)
            self.tails[length] = {}  # the last round's were built on strings that have changed
            for head, bodies in self.rules.items():
                so_far[head] = self._union(self._made_by(body, length, table) for body in bodies)
            if so_far == before:
                return so_far

    def _made_by(self, body: Body, length: int, table: list[dict[str, Automaton]]) -> Automaton:
        """Return the strings of `length` that `body` makes, given each name's in `table`."""
        if not body:
            return ONCE if length == 0 else NOTHING
        if body not in self.tails[length]:
            first, rest = body[0], body[1:]
            if is_terminal(first):
                beginnings = [(1, self.automata.node((first,), (ONCE,)))] if length else []
            else:  # the last symbol has to make all that is left
                sizes = range(length + 1) if rest else [length]
                beginnings = [(size, table[size][first]) for size in sizes]
            self.automata.count_steps(len(beginnings) + 1)
            ways = [
                self.automata.join(beginning, self._made_by(rest, length - size, table))
                for size, beginning in beginnings
                if beginning is not NOTHING
            ]
            self.tails[length][body] = self._union(ways)
        return self.tails[length][body]

    def _union(self, sets: Iterable[Automaton]) -> Automaton:
        """Return the automaton of all the strings in `sets`, any of which may be empty."""
        return self.automata.union([words for words in sets if words is not NOTHING])


class Strings(Sequence[str]):
    """The strings up to a length, each once: shortest first, then in Python's order.

    >>> from coursework.grammars import Grammar
    >>> Grammar("S → ε | ASB").strings(max_length=4)
    ['', 'AB', 'AABB']
    """

    def __init__(self, rules: Rules, max_length: int, lexer: Lexer) -> None:
        self._rules, self._lexer = rules, lexer
        self._language = Language(rules, Automata(sorted(terminals_of(rules))))
        self._lengths = range(max_length + 1)

    def counts(self) -> tuple[int, ...]:
        """Return how many strings there are of length 0, 1, 2 and so on."""
        return tuple(words.count for words in self._by_length())

    def _by_length(self) -> Iterator[Automaton]:
        """Yield the automaton of the strings of each length, from 0 up."""
        return map(self._language.of_length, self._lengths)

    def __iter__(self) -> Iterator[str]:
        return map(self._lexer.separator.join, chain.from_iterable(self._by_length()))

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str):
            return False
        terminals = self._lexer.split(word)
        length = len(terminals)
        try:
            return length in self._lengths and terminals in self._language.of_length(length)
        except LimitError:  # parsing takes longer for each string, but works for any grammar
            return Chart(self._rules, terminals).accepted

    def __bool__(self) -> bool:
        return any(words.count for words in self._by_length())

    def __len__(self) -> int:
        """Return the number of strings, or refuse if a list of them would fill the memory."""
        totals = accumulate(words.count for words in self._by_length())
        return max(map(_listable, totals))  # which stops at the first total that is too large

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> list[str]: ...

    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self._slice(index)
        place = number = require_int(index, "The index")
        if place < 0:
            place += sum(self.counts())
        for words in self._by_length():
            if 0 <= place < words.count:
                return self._lexer.separator.join(words.at(place))
            place -= words.count
        raise IndexError(f"There is no string number {quoted(number)}.")

    def _slice(self, index: slice) -> list[str]:
        """Return a list of the strings that the slice `index` selects, or refuse if it is too
        long."""
        if index.start in (None, 0) and index.step is None and 0 < (index.stop or 0) <= MAX_LISTED:
            return list(islice(self, index.stop))  # the first few need no count of the rest
        places = range(sum(self.counts()))[index]
        if places:
            _listable((places[-1] - places[0]) // places.step + 1)  # len() stops at 2**63
        return [self[place] for place in places]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | Strings):
            return NotImplemented
        size = sum(other.counts()) if isinstance(other, Strings) else len(other)
        return sum(self.counts()) == size and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        first = self[: SHOWN + 1]
        more = ["..."] if len(first) > SHOWN else []
        return "[" + ", ".join([*map(repr, first[:SHOWN]), *more]) + "]"


def _listable(count: int) -> int:
    """Return `count`, or raise an error if that many strings are too many to put in a list."""
    if count > MAX_LISTED:
        raise LimitError(
            f"That is more than {MAX_LISTED:,} strings, the most that a list or len() takes. "
            "Take the first few with [:20], or count them with .counts()."
        )
    return count
