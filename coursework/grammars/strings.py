"""A grammar's strings as a sequence that makes each one only when it is asked for."""

import operator
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import overload

from coursework.grammars.language import Language, Words
from coursework.grammars.rules import Rules, alphabet_of
from coursework.support import LimitError, quoted, require_int

SHOWN = 30
MOST_LISTED = 20_000_000


class Strings(Sequence[str]):
    """The strings up to a length, each once: shortest first, then in Python's order.

    >>> Strings({"<s>": ((), ("A", "<s>", "B"))}, max_length=4)
    ['', 'AB', 'AABB']
    """

    def __init__(self, rules: Rules, max_length: int) -> None:
        self._language = Language(rules, "".join(sorted(alphabet_of(rules))))
        self._lengths = range(max_length + 1)

    def counts(self) -> tuple[int, ...]:
        """How many strings there are of length 0, 1, 2 and so on."""
        return tuple(words.count for words in self._by_length())

    def _by_length(self) -> Iterator[Words]:
        return map(self._language.of_length, self._lengths)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._by_length())

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str) or len(word) not in self._lengths:
            return False
        return word in self._language.of_length(len(word))

    def __bool__(self) -> bool:
        return any(words.count for words in self._by_length())

    def __len__(self) -> int:
        """`list` asks for this before it starts, which is the chance to save the kernel."""
        return _listable(sum(self.counts()))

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
                return words.at(place)
            place -= words.count
        raise IndexError(f"There is no string number {quoted(number)}.")

    def _slice(self, index: slice) -> list[str]:
        if index.start in (None, 0) and index.step is None and 0 < (index.stop or 0) <= MOST_LISTED:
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
    if count > MOST_LISTED:
        raise LimitError(
            f"That is {quoted(count)} strings, and a list or len() takes at most {MOST_LISTED:,}. "
            "Take the first few with [:20], or count them with .counts()."
        )
    return count
