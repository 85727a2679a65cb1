"""Lesson 4. Languages and grammars."""

import ast
import re
from random import Random

from coursework import grammars
from coursework.exercises import Lesson, OrderLines, PredictTrace, Quiz, WriteGrammar


def is_anb2n(text: str) -> bool:
    n = len(text) // 3
    return text == "A" * n + "B" * 2 * n


def random_anb2n(random: Random) -> str:
    n = random.randint(4, 9)
    return "A" * n + "B" * (2 * n + random.choice([0, 0, 0, 1, -1, 2]))


def is_balanced(text: str) -> bool:
    while (shorter := text.replace("()", "").replace("[]", "")) != text:
        text = shorter
    return not text


def random_brackets(random: Random, pairs: tuple[str, ...] = ("()",)) -> str:
    text = ""
    for _ in range(random.randint(6, 10)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice(pairs) + text[at:]
    return text


EXERCISES = (
    WriteGrammar(
        name="goal-grammar",
        level="warm-up",
        task="""Write a grammar for the strings that have one `g` and then one or more `o`s. `go`
            and `gooo` are in the language. `g`, `oo` and `gogo` are not.""",
        starter='goal_grammar = """\n\n"""',
        oracle=re.compile("go+").fullmatch,
        alphabet="go",
        random_input=lambda random: "g" + "o" * random.randint(8, 20),
        hints=(
            "One rule with two alternatives is enough. The first is the shortest string.",
            "Take any string of the language. What can you add to its end to get another one?",
        ),
    ),
    WriteGrammar(
        name="anb2n-grammar",
        task="""Write a grammar for AⁿB²ⁿ: some `A`s, and then twice as many `B`s. The empty string,
            `ABB` and `AABBBB` are in the language.""",
        starter='anb2n_grammar = """\n\n"""',
        oracle=is_anb2n,
        alphabet="AB",
        max_length=9,
        random_input=random_anb2n,
        hints=(
            "The shortest string needs an alternative of its own. Write it as `empty string`.",
            "What must you add at each end of a word in the language to get the next one?",
        ),
    ),
    PredictTrace(
        name="derive",
        level="warm-up",
        task="""`derive` applies the rule `<word> = a <word> b b` a given number of times, and then
            `<word> = c`. What string does `derive(2)` return?""",
        code="""
            def derive(times):
                if times == 0:
                    return "c"
                return "a" + derive(times - 1) + "bb"
        """,
        call="derive(2)",
        starter="derived_string = ...",
        hints=(
            "Work from the inside: what do `derive(0)` and `derive(1)` return?",
            "Each call adds letters to both ends of the string that its own call returns.",
        ),
    ),
    OrderLines(
        name="order-list-rule",
        level="warm-up",
        task="""Build `make_list(n)`, which follows the rule `<list> = x | x , <list>` to make a
            list of `n >= 1` items. `make_list(3)` is `"x,x,x"`.""",
        starter="def make_list(n):\n    ...",
        lines=("if n == 1:", "rest = make_list(n - 1)", 'return "x"', 'return "x," + rest'),
        distractors=("if n == 0:", 'return ""'),
        oracle=lambda n: ",".join("x" * n),
        inputs=range(1, 9),
        precondition=lambda n: 1 <= n <= 100,
        hints=(
            "The alternative with no nonterminal is the base case. How many items does it have?",
            "In the other alternative, `<list>` becomes a call.",
        ),
    ),
    PredictTrace(
        name="list-a-language",
        level="warm-up",
        task="""This function searches the grammar `S = aS | b`. What list does `expand("S", 3)`
            return? The order matters.""",
        code="""
            def expand(line, limit):
                if len(line) > limit:
                    return []
                if "S" not in line:
                    return [line]
                found = []
                for choice in ["aS", "b"]:
                    found += expand(line.replace("S", choice), limit)
                return found
        """,
        call='expand("S", 3)',
        starter="expanded_strings = ...",
        hints=(
            "Draw the call tree. Each call tries `aS` before it tries `b`.",
            "`aaaS` is too long, so it is a dead end. Which string is found just after it?",
        ),
    ),
    WriteGrammar(
        name="fix-name-grammar",
        task="""A name is a letter followed by any number of letters and digits. To keep it short,
            the letters are `a`, `b` and `c`, and the digits are `0` and `1`. This grammar gets
            some strings wrong. Find the bug and fix it.""",
        starter='''
            name_grammar = """
            <name> = <letter> | <letter> <name> | <name> <digit>
            <letter> = a | b | c
            <digit> = 0 | 1
            """
        ''',
        oracle=re.compile("[abc][abc01]*").fullmatch,
        alphabet="abc01",
        max_length=5,
        random_input=lambda random: "a" + "".join(random.choices("abc01", k=random.randint(6, 12))),
        hints=(
            "List its strings of three characters. Which kind of name is missing?",
            "Try to derive `a0b`. At which end does each rule let a name grow?",
        ),
    ),
    WriteGrammar(
        name="binary-grammar",
        level="warm-up",
        task="""Write a grammar for binary numbers. Only the number `0` may start with a zero. `0`,
            `1` and `1010` are in the language. `01`, `00` and the empty string are not.""",
        starter='binary_grammar = """\n\n"""',
        oracle=re.compile("0|1[01]*").fullmatch,
        alphabet="01",
        random_input=lambda random: "1" + "".join(random.choices("01", k=random.randint(9, 16))),
        hints=(
            "`0` is a special case. What do all the other numbers start with?",
            "Give the other numbers their own rule. Each is `1`, or a shorter one and then a "
            "digit.",
        ),
    ),
    WriteGrammar(
        name="brackets-grammar",
        task="""Write a grammar for balanced round brackets. The empty string, `()()` and `(()())`
            are in the language. `)(` and `(()` are not.""",
        starter='brackets_grammar = """\n\n"""',
        oracle=is_balanced,
        alphabet="()",
        random_input=random_brackets,
        hints=(
            "Unless it is empty, the string starts with `(`. Somewhere is the `)` that closes it.",
            "What can stand between those two brackets? What can follow them?",
        ),
    ),
    WriteGrammar(
        name="equal-grammar",
        level="challenge",
        task="""Write a grammar for the strings with as many `A`s as `B`s, in any order. The empty
            string, `BA` and `ABBA` are in the language.""",
        starter='equal_grammar = """\n\n"""',
        oracle=lambda text: text.count("A") == text.count("B") == len(text) / 2,
        alphabet="AB",
        random_input=lambda random: "".join(random.sample("AB" * 7, 14)),
        hints=(
            "`ABBA` starts and ends with the same letter, so it is not enough to add one letter "
            "at each end.",
            "If a string starts with `A`, some `B` is the first to make the two counts equal "
            "again.",
            "What can you say of the part between that `A` and that `B`, and of the part after?",
        ),
    ),
)


_CHEER = "<cheer> = o | h <cheer> | <cheer> <cheer> !"


def _breaks_python_syntax(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return True
    return False


QUIZZES = (
    Quiz(
        "python-syntax",
        "None of these programs works. Which one is not even in the language of Python programs?",
        options={
            "`share = 1 / 0`": "It fails when it is run, but its form is right: a name, `=`, and "
            "an expression.",
            "`print(no_such_name)`": "Syntax does not ask whether a name has a value. This call "
            "is written correctly.",
            "`total = (1 + 2`": "The bracket is never closed. You can see that from the text "
            "alone, without running anything.",
            "`label = 'No. ' + 2`": "Adding a number to a string fails at run time. As text, it "
            "is two values with `+` between them, which is fine.",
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
)

LESSON = Lesson(4, EXERCISES, QUIZZES)
