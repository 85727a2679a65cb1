"""A grammar as plain data, and what can be told from its rules alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from coursework.support import LimitError, reached_from

MAX_MOVES = 20_000  # alternatives, once EBNF has been written out
MAX_WORK = 1_000_000  # symbols copied while one rule is written out

Symbol = str  # a `Name`, or a terminal: one character, or in some grammars one word
Body = tuple[Symbol, ...]  # one alternative of a rule
Rules = Mapping[Symbol, tuple[Body, ...]]  # the first key is the start symbol


class Name(str):
    """A nonterminal, spelled as it was typed: "<word>" or "S"."""


class Remainder(Name):
    """A nonterminal that stands for the rest of an EBNF rule. No tree or picture shows one."""


class RuleGroup(NamedTuple):
    """Alternatives within an alternative, as EBNF has them."""

    bodies: tuple["WrittenBody", ...]
    mark: str  # how many times: "" for once, "?" for at most once, "*" for any, "+" for some


WrittenBody = tuple[Symbol | RuleGroup, ...]
WrittenRules = Mapping[Symbol, tuple[WrittenBody, ...]]


def is_terminal(symbol: object) -> bool:
    """Return whether `symbol` is a terminal, and not a name or a group.

    >>> is_terminal("S"), is_terminal(Name("S"))
    (True, False)
    """
    return not isinstance(symbol, Name | RuleGroup)


def symbols_in(bodies: Iterable[WrittenBody]) -> Iterator[Symbol]:
    """Yield every symbol of the alternatives `bodies` in order, however deep in groups."""
    for body in bodies:
        for item in body:
            yield from symbols_in(item.bodies) if isinstance(item, RuleGroup) else [item]


def has_groups(bodies: Iterable[WrittenBody]) -> bool:
    """Return whether any of the alternatives `bodies` has an EBNF group."""
    return any(isinstance(item, RuleGroup) for body in bodies for item in body)


def without_groups(rules: WrittenRules) -> Rules:
    """Return plain rules for the language of the EBNF `rules`, with the same parse trees.

    A right side with groups is a regular expression, and becomes a deterministic automaton by
    the subset construction. Giving each group a rule instead would add false ambiguity.

    >>> without_groups({Name("S"): (("a", RuleGroup((("b",),), "*")),)})
    {'S': (('a', 'S|1'),), 'S|1': ((), ('b', 'S|1'))}
    """
    plain: dict[Symbol, tuple[Body, ...]] = {}
    moves = 0
    for head, bodies in rules.items():
        for state, ways in _states(head, bodies):
            plain[state] = ways
            moves += len(ways)
            if moves > MAX_MOVES:
                raise _too_large(head)
    return plain


def _too_large(head: Symbol) -> LimitError:
    """Return the error that the EBNF rule for `head` is too large to expand into plain rules."""
    return LimitError(
        f"The EBNF of {head} is too large to write out as plain rules. "
        "Give its classes and groups rules of their own."
    )


def _states(
    head: Symbol, bodies: tuple[WrittenBody, ...]
) -> Iterator[tuple[Symbol, tuple[Body, ...]]]:
    """Yield the plain rules for `head`, whose alternatives are `bodies`, one for each state.

    A state of the automaton is the set of all that may remain to be matched.
    """
    if not has_groups(bodies):
        yield head, tuple(tuple(symbols_in([body])) for body in bodies)
        return
    known: dict[frozenset[WrittenBody], Body] = {frozenset([()]): ()}
    if len(list(symbols_in(bodies))) > MAX_MOVES:
        raise _too_large(head)
    waiting, work = [(head, list(bodies))], 0
    for state, remainders in waiting:
        ways: list[Body] = []
        for symbol, rests in _first_symbols(remainders).items():
            if (work := work + sum(map(len, rests))) > MAX_WORK:
                raise _too_large(head)
            key = frozenset(rests)
            if key not in known:
                known[key] = (Remainder(f"{head}|{len(known)}"),)
                waiting.append((known[key][0], rests))
            ways.append(() if symbol is None else (symbol, *known[key]))
        yield state, tuple(ways)


def _first_symbols(bodies: list[WrittenBody]) -> dict[Symbol | None, list[WrittenBody]]:
    """Map each symbol that can start one of `bodies` to what may follow. None is the end."""
    found: dict[Symbol | None, list[WrittenBody]] = defaultdict(list)
    waiting, seen = bodies[::-1], set()
    while waiting:
        body = waiting.pop()
        if body in seen:
            continue
        seen.add(body)
        first, rest = body[0] if body else None, body[1:]
        if isinstance(first, RuleGroup):
            again = (RuleGroup(first.bodies, "*"),) if first.mark in ("*", "+") else ()
            waiting += [inner + again + rest for inner in reversed(first.bodies)]
            waiting += [rest] if first.mark in ("*", "?") else []
        else:
            found[first].append(rest)
    return found


def start_of(rules: WrittenRules) -> Symbol:
    """Return the start symbol of `rules`, which the first rule defines."""
    return next(iter(rules))


def alternatives(rules: Rules) -> Iterator[tuple[Symbol, Body]]:
    """Yield (name, alternative) for every alternative in `rules`."""
    for head, bodies in rules.items():
        for body in bodies:
            yield head, body


def terminals_of(rules: WrittenRules) -> list[Symbol]:
    """Return the terminals of `rules`, in the order in which they first appear."""
    symbols = symbols_in(body for bodies in rules.values() for body in bodies)
    return list(dict.fromkeys(filter(is_terminal, symbols)))


def is_recursive(rules: Rules) -> bool:
    """Return whether some nonterminal of `rules` leads back to itself."""
    try:
        TopologicalSorter({head: set(symbols_in(rules[head])) for head in rules}).prepare()
    except CycleError:
        return True
    return False


def reachable(rules: Rules) -> set[Symbol]:
    """Return the nonterminals of `rules` that the start symbol leads to."""
    uses = {head: [s for body in rules[head] for s in body if s in rules] for head in rules}
    return reached_from([start_of(rules)], uses)


def productive(rules: Rules) -> set[Symbol]:
    """Return the nonterminals of `rules` that make at least one string."""
    found: set[Symbol] = set()
    while True:
        known = len(found)
        for head in reversed(list(rules)):  # rules mostly use those below them
            if head not in found and any(_can_finish(body, found) for body in rules[head]):
                found.add(head)
        if len(found) == known:
            return found


def _can_finish(body: Body, finishing: set[Symbol]) -> bool:
    """Return whether every symbol of `body` is a terminal or is in `finishing`."""
    return all(is_terminal(symbol) or symbol in finishing for symbol in body)


def useful(rules: Rules) -> Rules:
    """Return `rules` without the alternatives and symbols that no parse tree can hold."""
    finishing = productive(rules)
    finite = {
        head: tuple(body for body in bodies if _can_finish(body, finishing))
        for head, bodies in rules.items()
    }
    in_use = reachable(finite)
    return {head: bodies for head, bodies in finite.items() if head in in_use}


def interchangeable(alphabet: Iterable[Symbol], *grammars: Rules) -> list[Body]:
    """Divide `alphabet` into classes of terminals that no rule of `grammars` tells apart.

    >>> interchangeable("ab+", {Name("E"): (("a",), ("b",), (Name("E"), "+", Name("E")))})
    [('a', 'b'), ('+',)]
    """
    places = defaultdict(set)
    for number, rules in enumerate(grammars):
        for head, body in alternatives(rules):
            for terminal in set(filter(is_terminal, body)):
                with_gaps = tuple(None if symbol == terminal else symbol for symbol in body)
                places[terminal].add((number, head, with_gaps))
    classes: dict[object, Body] = defaultdict(tuple)
    for terminal in alphabet:
        classes[frozenset(places[terminal])] += (terminal,)
    return list(classes.values())
