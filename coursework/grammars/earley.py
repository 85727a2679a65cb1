"""Lark's Earley parser, made to speak in the student's own symbols."""

from collections.abc import Iterator
from typing import Any

from lark import Lark, Token, UnexpectedEOF, UnexpectedToken
from lark.lexer import Lexer
from lark.parsers.earley_forest import StableSymbolNode, TokenNode

from coursework.grammars.analysis import Rules, Symbol, alphabet_of, start_of
from coursework.grammars.notation import written_choices
from coursework.grammars.parse_tree import ParseTree
from coursework.support import LimitError, TextError, deep_recursion, with_progress

MAX_NODES = 50_000
MAX_ROW = 8  # Lark's preparation is cubic in the length of an alternative

Forest = Any  # Lark's record of the parse trees of one text; its nodes carry no annotations


def _terminal_name(character: str) -> str:
    return f"T{ord(character)}"


def _shortened(row: list[str], lines: list[str]) -> str:
    """An alternative for Lark. The halves of a long one become rules, which go into `lines`."""
    if len(row) <= MAX_ROW:
        return " ".join(row)
    middle = len(row) // 2
    names = []
    for half in (row[:middle], row[middle:]):
        written = _shortened(half, lines)
        names.append(f"part{len(lines)}")
        lines.append(f"{names[-1]}: {written}")
    return " ".join(names)


class _OneTokenPerCharacter(Lexer):
    def __init__(self, settings: object) -> None:
        pass

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        for position, character in enumerate(with_progress(text, len(text), "Parsing")):
            yield Token(_terminal_name(character), character, start_pos=position)


class _TwoWays(StableSymbolNode):
    """A node of the forest that keeps just two ways to make it, which is all that we show.

    With every way kept, 300 characters of an ambiguous grammar take gigabytes.
    """

    def add_family(self, *way: Any) -> None:
        if len(self._children) < 2:
            super().add_family(*way)  # type: ignore[no-untyped-call]


class Parser:
    """Parses by rules that are all useful, of which there is at least one."""

    def __init__(self, rules: Rules) -> None:
        self.alphabet = alphabet_of(rules)
        names = {head: f"rule{number}" for number, head in enumerate(rules)}
        names |= {character: _terminal_name(character) for character in self.alphabet}
        self.symbols = {name: symbol for symbol, name in names.items()}
        lines = [f"%declare {names[character]}" for character in self.alphabet]
        for head, bodies in rules.items():
            choices = [_shortened([names[symbol] for symbol in body], lines) for body in bodies]
            lines.append(f"{names[head]}: {' | '.join(choices)}")
        self.lark = Lark(
            "\n".join(lines),
            start=names[start_of(rules)],
            parser="earley",
            lexer=_OneTokenPerCharacter,
            ambiguity="forest",
        )
        self.lark.parser.parser.SymbolNode = _TwoWays

    def forest(self, text: str) -> Forest:
        """The text's parses, or an error that says where it goes wrong."""
        try:
            return self.lark.parse(text)
        except UnexpectedToken as failure:
            position, expected = failure.token.start_pos, failure.expected
        except UnexpectedEOF as failure:
            position, expected = len(text), set(failure.expected)
        following = sorted(self.symbols[name] for name in expected)
        raise TextError(self._complaint(text, position, following), text, position)

    def _complaint(self, text: str, position: int, following: list[Symbol]) -> str:
        if position == len(text):
            problem = "The string ends too soon."
        elif text[position] not in self.alphabet:
            problem = f"No string of this grammar has {text[position]!r} in it."
            if text[position] == " ":
                problem += " Spaces count as characters here, so leave them out."
        else:
            problem = f"{text[position]!r} cannot come at position {position}."
        if not following:
            return f"{problem} The string should have ended before it."
        choices = written_choices([(character,) for character in following])
        return f"{problem} What could come next: {choices}"

    def tree(self, forest: Forest, *, detour: bool = False) -> ParseTree:
        """The first tree of a forest. With a detour it is another one, if there is another."""
        with deep_recursion(MAX_NODES):
            (tree,) = _TreeReader(self.symbols, detour).trees(forest)
        return tree


class _TreeReader:
    """Reads one tree out of a forest.

    Each node lists the ways to make it, in the order in which they were found. The first way uses
    only nodes found earlier, so following first ways ends, even when the rules have a cycle.
    """

    def __init__(self, symbols: dict[str, Symbol], detour: bool) -> None:
        self.symbols = symbols
        self.detour = detour
        self.nodes_read = 0

    def trees(self, node: Forest) -> tuple[ParseTree, ...]:
        """The node's tree; or, for a node that stands for part of a rule, that part's trees."""
        if node is None:
            return ()
        self.nodes_read += 1
        if self.nodes_read > MAX_NODES:
            raise LimitError(
                f"This parse tree is past the limit of {MAX_NODES:,} nodes. "
                "Use a shorter string, or fewer rules that make no characters."
            )
        if isinstance(node, TokenNode):
            return (ParseTree(str(node.token)),)
        way = self.way_to_make(node)
        children = self.trees(way.left) + self.trees(way.right)
        if node.is_intermediate or node.s.name not in self.symbols:
            return children
        return (ParseTree(self.symbols[node.s.name], children),)

    def way_to_make(self, node: Forest) -> Forest:
        first, *others = node
        if self.detour and others:
            self.detour = False
            return others[0]
        return first
