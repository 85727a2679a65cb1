"""Searches for the shortest ambiguous string, and the shortest on which two languages differ."""

import string
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice, product
from typing import Self

from coursework.grammars.analysis import Body, Rules, interchangeable, terminals_of
from coursework.grammars.automaton import NOTHING, TWICE, Automata, Automaton, Language
from coursework.grammars.draw import draw_verdicts
from coursework.grammars.parse_tree import ParseTree
from coursework.pictures import Picture, Pictured, above, beside, captioned
from coursework.support import InputError, LimitError, quoted, with_progress

Recognizer = Callable[[str], object]
Judge = Callable[[Body], bool]  # a recognizer, asked about a row of terminals
Example = tuple[Body, bool]  # a string, and whether the grammar makes it

# No space: recognizers of expressions skip spaces, and their grammars do not mention them.
KEYBOARD = string.ascii_lowercase + string.ascii_uppercase + string.digits + string.punctuation
BRACKETS = tuple(zip("([{<", ")]}>", strict=True))
NEAR_MISS_SHARE = 50  # each kind of near miss gets about one in this many of the strings allowed
VARIED_SHARE = 10  # and the strings with three letters from each class, one in this many
SAMPLE_SIZE = 2_000  # characters, in the strings of one length, to try before a search is refused


class _FoundString(Pictured, str):
    """A search's result: equal to the plain string, but true even when it is empty."""

    def __new__(cls, text: str, *details: object) -> Self:
        return super().__new__(cls, text)

    def __bool__(self) -> bool:
        return True

    def _named(self) -> str:
        """Return this string in quotes, or the words "The empty string"."""
        return repr(str(self)) if len(self) else "The empty string"


@dataclass(frozen=True, eq=False, repr=False)
class Ambiguity(_FoundString):
    """A string with two of its parse trees, which are in `trees`."""

    text: str
    trees: tuple[ParseTree, ParseTree]

    def picture(self) -> Picture:
        """Draw the two trees side by side, each marked at the first node where they differ."""
        first, second = self.trees
        pairs = zip(first.nodes(), second.nodes(), strict=False)
        left, right = next((left, right) for left, right in pairs if _differ(left, right))
        both = beside(first.picture(focus=left), second.picture(focus=right), gap=56)
        return captioned(both, f"{self._named()} has two parse trees")

    def __repr__(self) -> str:
        return f"{self._named()} has two parse trees:\n  {self.trees[0]!r}\n  {self.trees[1]!r}"


def _differ(left: ParseTree, right: ParseTree) -> bool:
    """Return whether nodes `left` and `right` differ in their children's symbols or texts."""
    shares = [[child.text for child in node.children] for node in (left, right)]
    return left.body != right.body or shares[0] != shares[1]


@dataclass(frozen=True, eq=False, repr=False)
class Disagreement(_FoundString):
    """A string that one side accepts and the other rejects.

    `in_grammar` is true when the grammar whose method was called is the side that accepts.
    """

    text: str
    in_grammar: bool
    sides: tuple[str, str]  # what to call that grammar and its rival
    tree: ParseTree | None  # from the side that accepts, if that is a grammar
    note: str

    @property
    def accepted_by(self) -> str:
        """Return the side that accepts, such as "the recognizer"."""
        return self.sides[0 if self.in_grammar else 1]

    @property
    def rejected_by(self) -> str:
        """Return the side that rejects, such as "the grammar"."""
        return self.sides[1 if self.in_grammar else 0]

    def picture(self) -> Picture:
        """Draw each side's verdict, over the parse tree if there is one."""
        verdicts = draw_verdicts(self._named(), self.accepted_by, self.rejected_by, self.note)
        return verdicts if self.tree is None else above(verdicts, self.tree.picture())

    def __repr__(self) -> str:
        verdicts = f"is accepted by {self.accepted_by}, but rejected by {self.rejected_by}."
        return f"{self._named()} {verdicts}\n{self.note}".rstrip()


def first_ambiguous(rules: Rules, max_length: int) -> Body | None:
    """Return the first string with two parse trees under `rules`, up to `max_length`, or None.

    Putting one terminal for all of its class turns two trees into two trees, so a search
    with one terminal from each class misses nothing.
    """
    classes = interchangeable(terminals_of(rules), rules)
    language = Language(rules, Automata(representatives(classes, 1), count_ways=True))
    seen: set[Automaton] = set()
    for length in with_progress(range(max_length + 1), max_length + 1, "Searching"):
        waiting: list[tuple[Body, Automaton]] = [((), language.of_length(length))]
        while waiting:
            beginning, words = waiting.pop()
            if words is TWICE:
                return beginning
            if words not in seen:
                seen.add(words)
                for first, ending in zip(words.firsts[::-1], words.endings[::-1], strict=True):
                    waiting.append(((*beginning, first), ending))
    return None


def first_between_grammars(
    ours: Rules, theirs: Rules, alphabet: Body, max_length: int, max_strings: int
) -> Example | None:
    """Return the first string over `alphabet`, up to `max_length`, that only one of `ours` and
    `theirs` makes, and whether that is `ours`; or None. Once a length has over `max_strings`
    strings, fewer letters are tried.
    """
    classes = interchangeable(alphabet, ours, theirs)

    def languages(letters_of_each_class: int) -> tuple[Language, Language]:
        automata = Automata(representatives(classes, letters_of_each_class))
        return Language(ours, automata), Language(theirs, automata)

    # A string cannot hold more different letters than its length, so this choice misses nothing.
    (left, right), few = languages(max_length), languages(2)
    for length in with_progress(range(max_length + 1), max_length + 1, "Comparing"):
        our_words, their_words = left.of_length(length), right.of_length(length)
        if our_words is not their_words:
            word = _first_difference(our_words, their_words, alphabet)
            return word, word in our_words
        if our_words.count > max_strings:
            left, right = few
    return None


def _first_difference(left: Automaton, right: Automaton, alphabet: Body) -> Body:
    """Return the first string over `alphabet` that is in only one of `left` and `right`."""
    for first in alphabet:
        if left.after(first) is not right.after(first):
            return first, *_first_difference(left.after(first), right.after(first), alphabet)
    return ()


class RecognizerSearch:
    """Looks for a string on which a grammar and a function differ.

    The function can only be asked about one string at a time, so the search chooses what to ask.
    """

    def __init__(self, rules: Rules, alphabet: Body, max_length: int, max_strings: int) -> None:
        self.alphabet, self.max_length, self.max_strings = alphabet, max_length, max_strings
        known = set(terminals_of(rules))
        self.own = tuple(letter for letter in alphabet if letter in known)
        classes = interchangeable(self.own, rules)
        self.two_each, self.one_each = representatives(classes, 2), representatives(classes, 1)
        self.language = cache(lambda letters: Language(rules, Automata(letters)))
        self.whole = self.language(self.own)
        self.pairs, self.singles = self.language(self.two_each), self.language(self.one_each)
        self.varied = self.language(tuple(chain(*map(_ends_and_middle, classes))))
        self.to_pairs = {other: members[1] for members in classes for other in members[2:]}

    def first(self, recognizer: Judge) -> Example | None:
        """Return the first string that `recognizer` and the grammar judge differently."""
        try:
            self.pairs.of_length(self.max_length)
        except LimitError:
            # The search cannot finish, so try only a few strings of each length that it reached.
            shares = enumerate(SAMPLE_SIZE // (n + 1) for n in range(len(self.pairs.finished)))
            few = (islice(self._examples(length, share // 2), share) for length, share in shares)
            if found := _first_misjudged(few, recognizer):
                return found
            raise
        lengths = range(self.max_length + 1)
        return _first_misjudged((self._examples(n, self.max_strings) for n in lengths), recognizer)

    def _examples(self, length: int, most: int) -> Iterator[Example]:
        """Yield strings of `length` with the grammar's verdicts, sampling if over `most`."""
        choices = self.alphabet, self.own, self.two_each, self.one_each
        letters = next((letters for letters in choices if len(letters) ** length <= most), ())
        members = set(self.language(letters).of_length(length))
        for word in product(letters, repeat=length):
            yield word, word in members
        if letters == self.alphabet:
            return
        if letters != self.own:
            yield from ((word, True) for word in self._sentences(length, most))
        words, asked = self.pairs.of_length(length), set()
        for word in self._near_misses(length, most // NEAR_MISS_SHARE // length):
            if word not in asked:
                asked.add(word)
                yield word, map(self.to_pairs.get, word, word) in words

    def _sentences(self, length: int, most: int) -> Iterable[Body]:
        """Return the grammar's own strings of `length`, or a sample if there are over `most`."""
        if _stays_within(self.whole, length, most):
            return self.whole.of_length(length)
        sample = _spread(self.pairs, length, most)
        # Two neighbours cannot show a fault that needs a third letter, or a capital.
        if _stays_within(self.varied, length, most // VARIED_SHARE):
            return chain(sample, self.varied.of_length(length))
        return sample

    def _near_misses(self, length: int, allowance: int) -> Iterator[Body]:
        """Yield strings of `length` that are one edit away from one of the grammar's.

        `allowance` sets about how many there are of each kind of edit.
        """
        yield from ((letter,) * length for letter in self.alphabet)
        for letters in (self.two_each, self.alphabet):
            sample = partial(_spread, self.singles, count=max(1, allowance // max(1, len(letters))))
            for word, place in product(sample(length), range(length)):
                yield from ((*word[:place], letter, *word[place + 1 :]) for letter in letters)
            for word, place in product(sample(length - 1), range(length)):
                yield from ((*word[:place], letter, *word[place:]) for letter in letters)
            for word, (opening, closing) in product(sample(length - 2), BRACKETS):
                if opening in letters and closing in letters:
                    yield opening, *word, closing
            with suppress(LimitError):  # nobody asked for strings of the next length
                for word, place in product(sample(length + 1), range(length + 1)):
                    yield word[:place] + word[place + 1 :]


def _first_misjudged(batches: Iterable[Iterable[Example]], recognizer: Judge) -> Example | None:
    """Return the first example in `batches` on which `recognizer` disagrees, or None."""
    asked = with_progress(chain.from_iterable(batches), None, "Comparing")
    return next(((word, made) for word, made in asked if recognizer(word) != made), None)


def verdict(recognizer: Recognizer, word: str) -> bool:
    """Return `recognizer(word)` as a bool. If it fails, raise an error that names `word`."""
    try:
        return bool(recognizer(word))
    except Exception as error:
        raise InputError(
            f"The recognizer raised {type(error).__name__} on {quoted(word)}: {error}. "
            "It should return True or False for every string."
        ) from error


def representatives(classes: list[Body], count: int) -> Body:
    """Return the first `count` terminals of each of `classes`."""
    return tuple(chain(*(members[:count] for members in classes)))


def _ends_and_middle(members: Body) -> Body:
    """Return the first, middle and last of `members`, without repeats."""
    return tuple(dict.fromkeys([members[0], members[len(members) // 2], members[-1]]))


def _stays_within(language: Language, length: int, most: int) -> bool:
    """Return whether `language` has at most `most` strings of each length up to `length`."""
    return all(language.of_length(shorter).count <= most for shorter in range(length + 1))


def _spread(language: Language, length: int, count: int) -> Iterable[Body]:
    """Return at most `count` strings of `length` from `language`, evenly spaced."""
    words = language.of_length(length) if length >= 0 else NOTHING
    if words.count <= count:
        return words
    return (words.at(number * words.count // count) for number in range(count))
