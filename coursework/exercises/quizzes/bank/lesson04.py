"""Languages and grammars."""

import ast

from coursework import grammars
from coursework.exercises.quizzes.definition import Quiz

_CHEER = "<cheer> = o | h <cheer> | <cheer> <cheer> !"


def _breaks_python_syntax(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return True
    return False


QUIZZES = [
    Quiz(
        "python-syntax",
        "None of these programs works. Which one is not even in the language of Python programs?",
        options={
            "`share = 1 / 0`": "It fails when it is run, but its form is right: a name, `=`, and "
            "an expression.",
            "`print(no_such_name)`": "Syntax does not ask whether a name has a value. This is a "
            "well-formed call.",
            "`total = (1 + 2`": "The bracket is never closed. You can see that from the text "
            "alone, without running anything.",
            "`label = 'No. ' + 2`": "Adding a number to a string fails at run time. As text, it "
            "is two operands with `+` between them, which is fine.",
        },
        key=_breaks_python_syntax,
    ),
    Quiz(
        "impossible-cheer",
        "Which of these strings can the rule never make?",
        code=_CHEER,
        options={
            "`hho`": "Use the second alternative twice, and then the first.",
            "`ho!`": "Each `!` arrives with an extra `<cheer>`, which must become an extra `o`. "
            "So a cheer always has one more `o` than it has `!`.",
            "`oho!`": "Start with the third alternative. One `<cheer>` becomes `o`, and the "
            "other becomes `ho`.",
            "`oo!o!`": "Start with the third alternative. One `<cheer>` becomes `oo!`, and the "
            "other becomes `o`.",
        },
        key=lambda text: not grammars.Grammar(_CHEER).accepts(text),
    ),
    Quiz(
        "derivation-steps",
        "How many replacements does it take to get from `<word>` to `AAABBB`?",
        code=grammars.ANBN,
        key=lambda: len(grammars.Grammar(grammars.ANBN).derivation("AAABBB")) - 1,
        explanation="Three replacements add an `A` and a `B` each. A fourth, the base case, "
        "removes the `<word>` that is left in the middle.",
        mistakes={
            3: "Three replacements give `AAA<word>BBB`, which still holds a nonterminal.",
            5: "The derivation has five lines, but the first is only the starting point.",
            6: "One replacement adds two letters at once: an `A` and a `B`.",
        },
    ),
    Quiz(
        "missing-identifier",
        "All of these are legal identifiers. Which one can the draft grammar not derive?",
        options={
            "`x`": "One letter is the base case.",
            "`x25`": "Start from the letter `x`, and go round the loop twice for the digits.",
            "`_1`": "The underscore counts as a letter, and a digit may follow it.",
            "`sum`": "After the first letter, the only thing that the draft can add is a digit.",
        },
        key=lambda text: not grammars.Grammar(grammars.FAULTY_IDENTIFIER).accepts(text),
    ),
]
