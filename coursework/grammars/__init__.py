"""A workbench for grammars, typed as in a textbook."""

from coursework.grammars.automaton import Strings
from coursework.grammars.compare import Ambiguity, Disagreement
from coursework.grammars.grammar import Grammar, GrammarWarning
from coursework.grammars.parse_tree import Derivation, ParseTree
from coursework.grammars.standard import (
    AMBIGUOUS_INFIX,
    ANBN,
    BALANCED,
    FAULTY_IDENTIFIER,
    FULLY_PARENTHESIZED,
    IDENTIFIER,
    INFIX,
    PALINDROME,
    POSTFIX,
    PREFIX,
    STANDARD,
)

__all__ = [
    "AMBIGUOUS_INFIX",
    "ANBN",
    "BALANCED",
    "FAULTY_IDENTIFIER",
    "FULLY_PARENTHESIZED",
    "IDENTIFIER",
    "INFIX",
    "PALINDROME",
    "POSTFIX",
    "PREFIX",
    "STANDARD",
    "Ambiguity",
    "Derivation",
    "Disagreement",
    "Grammar",
    "GrammarWarning",
    "ParseTree",
    "Strings",
]
