"""The questions of the expressions assignment. Each oracle works by loops, so none would pass."""

import re
from itertools import pairwise, permutations, product

from coursework.classroom import Question
from coursework.exercises import FixBug, WriteFunction


def grown(random, operands, combine, size):
    """A random expression with `size` operands."""
    parts = random.choices(operands, k=size)
    while len(parts) > 1:
        at = random.randrange(len(parts) - 1)
        parts[at : at + 2] = [combine(parts[at], parts[at + 1])]
    return parts[0]


def random_prefix(random, operands="abcd", operators="+-*/"):
    return grown(random, operands, lambda x, y: random.choice(operators) + x + y, 8)


def reduces(text, operand, rule):
    """Whether the text is well formed, by a rule in which `_` stands for an expression."""
    reduced = re.sub(operand, "_", text)
    while (shorter := re.sub(rule, "_", reduced)) != reduced:
        reduced = shorter
    return reduced == "_" and "_" not in text


def nesting(text):
    depths = []
    for symbol in reversed(text):
        depths.append(0 if symbol.isalpha() else 1 + max(depths.pop(), depths.pop()))
    return depths.pop()


SMALL_PREFIX = ["a", "+ab", "*+abc", "-a/bc", "*+ab-cd", "+++abcd", "-a-b-cd", "/a*+bcd", "/Az"]

NESTING = WriteFunction(
    name="nesting",
    task="""Write `nesting(text)`, which is given a well-formed prefix expression made of letters
        and `+ - * /`. It returns how deeply the brackets would nest if the expression were fully
        parenthesized. `nesting("a")` is `0`, and `nesting("*+ab-cd")` is `2`, for
        `((a+b)*(c-d))`.""",
    starter="def nesting(text):\n    ...",
    oracle=nesting,
    inputs=SMALL_PREFIX,
    random_input=random_prefix,
    random_count=6,
    precondition=lambda text: reduces(text, "[a-zA-Z]", "[-+*/]__"),
    pitfalls={
        "It counts all the operators, but those in different operands do not nest.": (
            lambda text: len(text) // 2
        ),
        "It counts operators in a row, but nesting can also deepen after a letter.": (
            lambda text: max(map(len, re.split("[a-zA-Z]", text)))
        ),
    },
    hints=(
        "The second operand starts where the first one ends.",
        "Let a helper return two things: the nesting, and the position after the expression.",
    ),
)


def to_prefix(text):
    operands = []
    for symbol in text:
        if symbol.isalpha():
            operands.append(symbol)
        else:
            operands[-2:] = [symbol + "".join(operands[-2:])]
    return operands.pop()


FIX_TO_PREFIX = FixBug(
    name="fix-to-prefix",
    task="""`to_prefix(text)` should turn a well-formed postfix expression, made of letters and
        `+ - * /`, into prefix. It reads the text from the right. But `to_prefix("ab-")` is not
        `"-ab"`. There are two bugs: find and fix both.""",
    starter="""
        def to_prefix(text):
            def read(last):
                \"""The expression that ends at `last`, and the position just before it.\"""
                symbol = text[last]
                if symbol.isalpha():
                    return symbol, last - 1
                left, before = read(last - 1)
                right, before = read(last - 2)
                return symbol + left + right, before

            return read(len(text) - 1)[0]
    """,
    oracle=to_prefix,
    inputs=[text[::-1] for text in SMALL_PREFIX],
    random_input=lambda random: random_prefix(random)[::-1],
    random_count=6,
    precondition=lambda text: reduces(text, "[a-zA-Z]", "__[-+*/]"),
    pitfalls={
        "Its result is the postfix written backwards, which swaps the operands.": (
            lambda text: text[::-1]
        ),
    },
    hints=(
        "Reading from the right, which operand comes first?",
        "An operand can be longer than one character. Where does the other one end?",
    ),
)


def odd_operators(constants):
    a, b, c = constants

    def value(text):
        values = []
        for symbol in reversed(text):
            if symbol == "#":
                values.append(a * values.pop() - b * values.pop())
            else:
                values.append(c - values.pop() if symbol == "~" else int(symbol))
        return values.pop()

    operands = [*"0123456789", "~1", "~7", "~~4"]
    return WriteFunction(
        name="odd-operators",
        task=f"""A calculator reads prefix expressions made of single digits and two operators.
            **`#xy` means {a}x − {b}y**, and **`~x` means {c} − x**, so `~` takes only one operand.
            Write `odd_value(text)`, which returns the value of a well-formed expression with no
            spaces. `odd_value("#~12")` is `{value("#~12")}`.""",
        starter="def odd_value(text):\n    ...",
        oracle=value,
        inputs=["0", "7", "~0", "~5", "#10", "#01", "~~3", "#~12", "~#12", "##123", "#1#23"],
        random_input=lambda random: random_prefix(random, operands, ["#", "#", "~#"]),
        random_count=4,
        precondition=lambda text: reduces(text, "[0-9]", "#__|~_"),
        hints=(
            "There are three kinds of expression. The first symbol tells you which one this is.",
            "Let a helper return the value and the position after the expression.",
        ),
    )


def simplified(tree):
    nodes = [tree]
    for node in nodes:
        nodes.extend(node[1:] if isinstance(node, tuple) else ())
    simple = {}
    for node in reversed(nodes):
        if isinstance(node, tuple):
            operator, left, right = node[0], simple[node[1]], simple[node[2]]
            kept = [part for part in (left, right) if part != "+*".index(operator)]
            node_now = (operator, *kept) if len(kept) == 2 else (*kept, left)[0]
            simple[node] = 0 if operator == "*" and 0 in kept else node_now
        else:
            simple[node] = node
    return simple[tree]


def is_tree(tree):
    nodes = [tree]
    for node in nodes:
        if isinstance(node, tuple) and len(node) == 3 and node[0] in ("+", "*"):
            nodes += node[1:]
        elif not (isinstance(node, int) or (isinstance(node, str) and node.isalpha())):
            return False
    return True


def random_tree(random):
    return (grown(random, ["x", "y", "z", 0, 1, 1, 2], lambda *xy: (random.choice("++*"), *xy), 8),)


SIMPLIFY = WriteFunction(
    name="simplify",
    task="""An expression tree is a number, a name such as `"x"`, or a tuple
        `(operator, left, right)` whose operator is `"+"` or `"*"`. Write `simplify(tree)`, which
        applies these rules, and no others, until none applies: *e* + 0, 0 + *e*, *e* × 1 and
        1 × *e* become *e*, while *e* × 0 and 0 × *e* become 0.
        `simplify(("*", "x", ("+", 0, 1)))` is `"x"`.""",
    starter="def simplify(tree):\n    ...",
    oracle=simplified,
    inputs=[
        "x",
        2,
        *[(tree,) for tree in product("+*", ["x", 0, 1], ["y", 0, 1])],
        (("*", "x", ("+", 0, 1)),),
        (("+", ("*", 0, "x"), ("+", 2, 2)),),
        (("*", ("+", "x", "x"), ("*", -1, 2)),),
        (("+", ("*", "size", 10), ("*", 1, -(10**12))),),
    ],
    random_input=random_tree,
    random_count=6,
    precondition=is_tree,
    hints=(
        "Simplify both subtrees first, and trust the results.",
        "Then one look at the root is enough.",
    ),
)


def is_true(text, true_names):
    text = re.sub("[a-z]", lambda name: "01"[name[0] in true_names], text)
    table = {"!0": "1", "!1": "0"}
    for x, y in product("01", repeat=2):
        table |= {f"({x}&{y})": min(x, y), f"({x}|{y})": max(x, y)}
    while len(text) > 1:
        text = re.sub(r"![01]|\([01].[01]\)", lambda step: table[step[0]], text)
    return text == "1"


def is_question(text, true_names):
    are_letters = all(re.fullmatch("[a-z]", name) for name in true_names)
    return are_letters and reduces(text, "[a-z]", r"!_|\(_[&|]_\)")


def random_formula(random):
    def combine(x, y):
        return f"{random.choice(['', '', '!'])}({x}{random.choice('&|')}{y})"

    return grown(random, [*"pqrs", "!p", "!q"], combine, 5), sorted(random.sample("pqrs", 2))


IS_TRUE = WriteFunction(
    name="is-true",
    task="""In a formula, `!` is *not*, `&` is *and*, and `|` is *or*. Write
        `is_true(text, true_names)`, which returns the value of a well-formed formula when the
        letters in the list `true_names` are true and all others are false.
        `is_true("(p&!(q|r))", ["p"])` is `True`.

        ```text
        <formula> = <letter> | ! <formula> | ( <formula> & <formula> ) | ( <formula> "|" <formula> )
        ```""",
    starter="def is_true(text, true_names):\n    ...",
    oracle=is_true,
    inputs=product(
        ["p", "!p", "!!p", "(p&q)", "(p|q)", "((p|q)&!p)"], [[], ["p"], ["q"], [*"pq"], ["z"]]
    ),
    random_input=random_formula,
    random_count=8,
    precondition=is_question,
    hints=(
        "Let a helper return the value of the formula at a position, and where it ends.",
        "Read the right operand even when the left one settles the value: you need its end.",
    ),
)


def from_the_left(text):
    return "(" * (len(text) // 2) + text[0] + re.sub("..", r"\g<0>)", text[1:])


def own_precedence(variant):
    operators, sides = variant

    def bracketed(text):
        parts = list(text)
        for operator, side in zip(operators, sides, strict=True):
            while places := [at for at, part in enumerate(parts) if part == operator]:
                at = places[0] if side == "left" else places[-1]
                parts[at - 1 : at + 2] = ["(" + "".join(parts[at - 1 : at + 2]) + ")"]
        return parts[0]

    def random_infix(random):
        return grown(random, "abcdef", lambda x, y: x + random.choice(operators) + y, 7)

    rules = [f"`{operator}` from the {side}" for operator, side in zip(*variant, strict=True)]
    pairs = [
        *zip(operators, operators, strict=True),
        *pairwise(operators),
        *pairwise(operators[::-1]),
    ]
    example = f"a{operators[1]}b{operators[0]}c{operators[0]}d"
    return WriteFunction(
        name="own-precedence",
        task=f"""A language has five infix operators, no two with the same precedence. From the
            tightest to the loosest, they group like this: **{", ".join(rules)}**. Write
            `bracket(text)`, which fully parenthesizes a well-formed expression made of letters and
            those operators. `bracket("a")` is `"a"`, and `bracket("{example}")` is
            `"{bracketed(example)}"`.""",
        starter="def bracket(text):\n    ...",
        oracle=bracketed,
        inputs=["a", "a+b", *[f"a{second}b{first}c" for first, second in pairs], example],
        random_input=random_infix,
        random_count=3,
        precondition=lambda text: reduces(text, "[a-zA-Z]", "_[-+*/^]_"),
        pitfalls={
            "It groups every operator from the left, whatever its precedence.": from_the_left
        },
        hints=(
            "The root of the tree is the loosest operator in the text. Split the text there.",
            "If that operator groups from the left, is the root its first or its last appearance?",
        ),
    )


PRECEDENCES = product(permutations("+-*/^"), product(["left", "right"], repeat=5))

QUESTIONS = [
    Question(NESTING, points=3),
    Question(FIX_TO_PREFIX, points=3),
    Question(odd_operators, points=3, variants=product(range(2, 10), range(2, 10), range(10, 50))),
    Question(SIMPLIFY, points=3),
    Question(IS_TRUE, points=4),
    Question(own_precedence, points=4, variants=PRECEDENCES),
]
