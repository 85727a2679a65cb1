"""A grammar as plain data, and what can be told from its rules alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

Symbol = str  # a terminal is one character; a nonterminal is a name in brackets, such as "<word>"
Body = tuple[Symbol, ...]  # one alternative of a rule
Rules = Mapping[Symbol, tuple[Body, ...]]  # the first key is the start symbol


def is_terminal(symbol: Symbol) -> bool:
    """Whether the symbol stands for itself.

    >>> is_terminal("<"), is_terminal("<word>")
    (True, False)
    """
    return len(symbol) == 1


def start_of(rules: Rules) -> Symbol:
    """The symbol that the first rule defines."""
    return next(iter(rules))


def alternatives(rules: Rules) -> Iterator[tuple[Symbol, Body]]:
    """Every alternative, with the symbol that it defines."""
    for head, bodies in rules.items():
        for body in bodies:
            yield head, body


def alphabet_of(rules: Rules) -> str:
    """The terminals, in the order in which they first appear."""
    symbols = (symbol for _, body in alternatives(rules) for symbol in body)
    return "".join(dict.fromkeys(filter(is_terminal, symbols)))


def reachable(rules: Rules) -> set[Symbol]:
    """The nonterminals that the start symbol leads to."""
    found = {start_of(rules)}
    waiting = list(found)
    while waiting:
        used = {symbol for body in rules[waiting.pop()] for symbol in body if symbol in rules}
        waiting.extend(used - found)
        found |= used
    return found


def productive(rules: Rules) -> set[Symbol]:
    """The nonterminals that make at least one string."""
    found: set[Symbol] = set()
    while True:
        finishing = {head for head, body in alternatives(rules) if _can_finish(body, found)}
        if finishing == found:
            return found
        found = finishing


def _can_finish(body: Body, finishing: set[Symbol]) -> bool:
    return all(is_terminal(symbol) or symbol in finishing for symbol in body)


def useful(rules: Rules) -> Rules:
    """The rules without the alternatives and symbols that no parse tree can hold."""
    finishing = productive(rules)
    finite = {
        head: tuple(body for body in bodies if _can_finish(body, finishing))
        for head, bodies in rules.items()
    }
    in_use = reachable(finite)
    return {head: bodies for head, bodies in finite.items() if head in in_use}


def interchangeable(alphabet: str, *grammars: Rules) -> list[str]:
    """The alphabet in classes, such that no rule tells two terminals of one class apart.

    >>> interchangeable("ab+", {"<sum>": (("a",), ("b",), ("<sum>", "+", "<sum>"))})
    ['ab', '+']
    """
    places = defaultdict(set)
    for number, rules in enumerate(grammars):
        for head, body in alternatives(rules):
            for terminal in filter(is_terminal, set(body)):
                with_gaps = tuple(None if symbol == terminal else symbol for symbol in body)
                places[terminal].add((number, head, with_gaps))
    classes: dict[object, str] = defaultdict(str)
    for terminal in alphabet:
        classes[frozenset(places[terminal])] += terminal
    return list(classes.values())


def representatives(classes: list[str], count: int) -> str:
    """The first `count` terminals of each class.

    >>> representatives(["abc", "+", "012"], 2)
    'ab+01'
    """
    return "".join(members[:count] for members in classes)
