"""The questions of the languages assignment. Each oracle works by loops, so none would pass."""

import re
from itertools import permutations, product

from coursework.classroom import Question
from coursework.exercises import FixBug, WriteFunction, WriteGrammar, all_strings


def perhaps_spoilt(random, text, alphabet):
    """The text, or half of the time one that differs from it in one place."""
    if random.random() < 0.5:
        return text
    at = random.randrange(len(text))
    return text[:at] + random.choice(["", *alphabet]) + text[at + 1 :]


def has_more_as(text):
    return bool(re.fullmatch("a*b*", text)) and text.count("a") > text.count("b")


MORE_AS = WriteGrammar(
    name="more-as-grammar",
    task="""Write a grammar for the strings of some `a`s followed by fewer `b`s. `a`, `aaa` and
        `aaabb` are in the language. `ab`, `aba` and the empty string are not.""",
    starter='more_as_grammar = """\n\n"""',
    oracle=has_more_as,
    alphabet="ab",
    random_input=lambda random: "a" * random.randint(5, 10) + "b" * random.randint(4, 8),
    random_count=4,
    hints=(
        "What is the shortest string in the language?",
        "A longer one has another `a` in front, with or without another `b` behind.",
    ),
)


def sandwich_grammar(variant):
    (left, right), (before, after), filling = variant
    filling = filling.replace("L", left).replace("R", right)

    def sandwich(n):
        return left * before * n + filling + right * after * n

    return WriteGrammar(
        name="sandwich-grammar",
        task=f"""Write a grammar for the strings made of *n* copies of **`{left * before}`**, then
            **`{filling}`**, and then *n* copies of **`{right * after}`**, for any *n* from 0 up.
            The shortest are `{sandwich(0)}`, `{sandwich(1)}` and `{sandwich(2)}`.""",
        starter='sandwich_grammar = """\n\n"""',
        oracle=lambda text: text == sandwich(len(text[len(filling) :]) // (before + after)),
        alphabet=left + right,
        random_input=lambda random: perhaps_spoilt(random, sandwich(random.randint(2, 9)), left),
        random_count=4,
        hints=(
            "One alternative gives the shortest string.",
            "The other puts one more copy on each side of a shorter string.",
        ),
    )


FIX_PATH = FixBug(
    name="fix-path",
    task="""`is_path(text)` should follow the grammar below, in which a letter is one of `a` to `z`.
        So `"a"` and `"usr/bin"` are paths, while `"a/"` and `"a//b"` are not. Fix it.

        ```text
        <path> = <letter> | <letter> <path> | <letter> / <path>
        ```""",
    starter="""
        def is_path(text):
            if text == "":
                return True
            if not "a" <= text[0] <= "z":
                return False
            if text[1:2] == "/":
                return is_path(text[2:])
            return is_path(text[1:])
    """,
    oracle=lambda text: bool(re.fullmatch("[a-z]+(/[a-z]+)*", text)),
    inputs=[*all_strings("a/", 4), "1", "A", "a1", "z", "`", "{", "a{", "a/A", "a.b", "z/z"],
    random_input=lambda random: perhaps_spoilt(
        random, "/".join(random.choices(["usr", "x", "lib", "go"], k=4)), "//7"
    ),
    random_count=8,
    precondition=str.isascii,
    pitfalls={
        "It takes capitals for letters too. Here a letter is one of `a` to `z`.": (
            lambda text: all(name.isalpha() for name in text.split("/"))
        ),
    },
    hints=(
        "Is the empty string a path? Which alternative of the grammar has no `<path>` in it?",
        "That alternative needs a base case of its own.",
    ),
)


def secret_words(letters):
    core, x, y, z = letters
    wrappers = [(x, y), (y, z + z)]

    def is_word(text):
        while fitting := [pair for pair in wrappers if re.fullmatch(".+".join(pair), text)]:
            front, back = fitting[0]
            text = text[len(front) : -len(back)]
        return text == core

    def with_any_ends(text):
        while text.startswith((x, y)) and text.endswith((y, z + z)):
            text = text[1:-1] if text.endswith(y) else text[1:-2]
        return text == core

    def wrapped(layers):
        fronts = "".join(front for front, _ in layers)
        return fronts + core + "".join(back for _, back in reversed(layers))

    def random_word(random):
        layers = random.choices(wrappers, k=random.randint(3, 6))
        return perhaps_spoilt(random, wrapped(layers), letters)

    words = [wrapped(layers) for depth in range(3) for layers in product(wrappers, repeat=depth)]
    near_misses = ["", x, z, x + y, y + z + z, x + core + x, y + core + z, x + core + z + z]
    for word, letter in product(words[1:3], letters):
        near_misses += [word[:at] + letter + word[at + 1 :] for at in range(len(word))]
    return WriteFunction(
        name="secret-words",
        task=f"""Write `is_secret_word(text)`, which says whether a string is in the language of
            this grammar. `"{words[1]}"` is, and `"{y + core + z}"` is not.

            ```text
            <word> = {core} | {x} <word> {y} | {y} <word> {z} {z}
            ```""",
        starter="def is_secret_word(text):\n    ...",
        oracle=is_word,
        inputs=sorted([*words, *near_misses, x + x + y, y + core + x + z, core + core], key=len),
        random_input=random_word,
        random_count=8,
        precondition=lambda text: True,
        pitfalls={
            "It checks each end alone, but both must come from one alternative.": with_any_ends,
        },
        hints=(
            "Give each alternative of the grammar an `if` of its own.",
            "Check both ends of the text, and then ask about what lies between them.",
        ),
    )


def expanded(text):
    while "[" in text:
        text = re.sub(r"(\d)\[([a-z]*)\]", lambda group: int(group[1]) * group[2], text)
    return text


def is_packed(text):
    while (shorter := re.sub(r"[a-z]|[0-9]\[\]", "", text, count=1)) != text:
        if re.search(r"[0-9](?!\[)", text):
            return False
        text = shorter
    return not text


def random_packed(random):
    text = random.choice("abc")
    for _ in range(random.randint(2, 4)):
        piece = random.choice(["a", "b", "c", "2[x]", "3[y]"])
        text = random.choice([f"{random.randint(1, 3)}[{text}{piece}]", f"{piece}2[{text}]z"])
    return text


UNPACK = WriteFunction(
    name="unpack",
    task="""In packed text, a digit and brackets stand for that many copies of what is inside. Write
        `unpack(text)` for well-formed packed text. `unpack("a2[b3[c]]d")` is `"abcccbcccd"`.

        ```text
        <packed> = empty string | <letter> <packed> | <digit> [ <packed> ] <packed>
        ```""",
    starter="def unpack(text):\n    ...",
    oracle=expanded,
    inputs=[
        "",
        "a",
        "ab",
        "2[]",
        "2[a]",
        "0[a]",
        "3[ab]",
        "a2[b]c",
        "2[a]2[b]",
        "2[a2[b]]c",
        "9[z]",
        "2[2[a]b]1[c]",
    ],
    random_input=random_packed,
    random_count=5,
    precondition=is_packed,
    hints=(
        "Write a helper that reads one `<packed>` from a position, up to a `]` or the end.",
        "Have it return both the unpacked text and the position at which it stopped.",
    ),
)


def is_statement(text):
    while (shorter := re.sub(r"ises|is(?!e)|\{s*\}", "s", text)) != text:
        text = shorter
    return text == "s"


def random_statement(random):
    text = "s"
    for _ in range(random.randint(3, 4)):
        text = random.choice(["i_", "i_es", "ise_", "{_s}", "{is_}"]).replace("_", text)
    return perhaps_spoilt(random, text, "ies{}")


STATEMENTS = WriteFunction(
    name="statements",
    task="""In a tiny programming language, `s` is a simple statement, `i` stands for *if* with its
        condition, and `e` for *else*. Write `is_statement(text)`, which follows the grammar below.
        `"i{sis}es"` is a statement, while `"ses"` and `"ss"` are not. There are no spaces.

        ```text
        <statement> = s | i <statement> | i <statement> e <statement> | { <block> }
        <block>     = empty string | <statement> <block>
        ```""",
    starter="def is_statement(text):\n    ...",
    oracle=is_statement,
    inputs=[
        *all_strings("sie{}", 2),
        *["iis", "ise", "ses", "iss", "{s}", "{i}", "{{}", "{}}", "ises", "{ss}", "{{}}", "{}{}"],
        *["iseis", "{ses}", "iseses", "iiseses", "{isess}", "i{sis}es"],
        *["i{isis}es", "{isiiseses}"],
    ],
    random_input=random_statement,
    random_count=8,
    precondition=lambda text: " " not in text,
    hints=(
        "As with `end_prefix`, write a helper that says where the statement at a position ends.",
        "An `e` can always go with the nearest `i`. A second helper can read a `<block>`.",
    ),
)

SANDWICHES = product(
    permutations("abcdefghkm", 2), [(1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)], ["RL", "RRL"]
)

QUESTIONS = [
    Question(MORE_AS, points=3),
    Question(sandwich_grammar, points=3, variants=SANDWICHES),
    Question(FIX_PATH, points=2),
    Question(secret_words, points=4, variants=permutations("abcdefghk", 4)),
    Question(UNPACK, points=4),
    Question(STATEMENTS, points=4),
]
