"""Parse trees, rejections and pictures."""

import pickle
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from coursework import grammars
from coursework.grammars import Grammar
from coursework.support import InputTypeError, LimitError, TextError


@pytest.mark.parametrize(
    ("text", "word", "position", "message"),
    [
        (grammars.ANBN, "AAB", 3, "The string ends too soon. What could come next: B"),
        (grammars.ANBN, "AABA", 3, "'A' cannot come at position 3. What could come next: B"),
        (grammars.ANBN, "ABB", 2, "The string should have ended before it."),
        (grammars.ANBN, "AB ", 2, "No string of this grammar has ' ' in it. Spaces count as"),
        (grammars.IDENTIFIER, "1", 0, "next: A | B | ... | Z | _ | a | b | ... | z"),
        ("<s> = ab | ac <t>\n<t> = <t>", "ac", 1, "What could come next: b"),
        ("<s> = a <s>", "a", 0, "makes no strings"),
    ],
)
def test_a_rejection_says_where_and_what_could_come_next(text, word, position, message):
    with pytest.raises(TextError) as caught:
        Grammar(text, warn=False).parse(word)
    assert caught.value.position == position
    assert message in caught.value.message


def test_a_tree_thousands_deep_is_compared_printed_and_drawn():
    chain = "\n".join(f"<{'n' * k}> = <{'n' * (k + 1)}>" for k in range(1, 10))
    grammar = Grammar(f"{chain}\n<{'n' * 10}> = ε | <n> a")
    limit = sys.getrecursionlimit()
    tree = grammar.parse("a" * 300)
    assert len({tree, grammar.parse("a" * 300)}) == 1
    assert repr(tree).count("[") == 3010
    assert tree.derivation()[-1] == "a" * 300
    assert len(tree.picture().svg) + len(tree.derivation().picture().svg) < 50_000
    assert sys.getrecursionlimit() == limit


def test_a_long_alternative_is_one_node_of_the_tree():
    grammar = Grammar("<s> = " + "ab" * 150 + " | " + "<t>" * 20 + "\n<t> = c | ε")
    assert grammar.parse("ab" * 150).body == tuple("ab" * 150)
    assert [tree.body for tree in grammar.ambiguous_string().trees] == [("<t>",) * 20] * 2


@pytest.mark.parametrize("rules", ["S → SS | SSS | a", "S → SS | ST | TS | TT\nT → S | a"])
def test_a_very_ambiguous_text_of_the_longest_length(rules):
    found = Grammar(rules).ambiguity("a" * 300)
    assert found.trees[0] != found.trees[1]
    assert [tree.text for tree in found.trees] == ["a" * 300] * 2


def test_refusals():
    with pytest.raises(LimitError, match="300"):
        Grammar(grammars.ANBN).accepts("A" * 301)
    with pytest.raises(InputTypeError):
        Grammar(grammars.ANBN).accepts(None)
    doubling = "\n".join(f"<{n}a> = <{n + 1}a> <{n + 1}a>" for n in range(40)) + "\n<40a> = ε"
    assert Grammar(doubling).accepts("")
    with pytest.raises(LimitError, match="nodes"):
        Grammar(doubling).parse("")


def results():
    grammar = Grammar('<a&b> = "</svg>" | & | " " | <a&b> <a&b>')
    return [
        grammar,
        grammar.diagram(),
        grammar.parse("</svg>& "),
        grammar.derivation("</svg>& "),
        grammar.ambiguous_string(),
        grammar.disagreement(str.isspace),
    ]


def test_results_are_the_same_each_time_and_keep_text_as_text():
    for result, again in zip(results(), results(), strict=True):
        assert result._repr_mimebundle_() == again._repr_mimebundle_()
        picture = result.picture() if hasattr(result, "picture") else result
        assert "&" in "".join(ElementTree.fromstring(picture.svg).itertext())


def test_results_survive_pickling():
    for result in results():
        copy = pickle.loads(pickle.dumps(result))
        assert (copy, repr(copy)) == (result, repr(result))


def test_the_syntax_graph_folds_ranges_and_draws_left_recursion_as_a_loop():
    def labels(**options):
        picture = Grammar(grammars.IDENTIFIER).diagram(**options)
        return [text.strip() for text in ElementTree.fromstring(picture.svg).itertext()]

    assert {"a … z", "A … Z", "_", "0 … 9"} <= set(labels())
    assert (labels().count("<identifier>"), labels(loops=False).count("<identifier>")) == (1, 3)


def test_railroad_loads_only_when_used():
    code = (
        "import sys; from coursework.grammars import *; Grammar(ANBN).strings()[2];"
        "print({'railroad'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_pasted_line_break_is_no_part_of_the_string():
    grammar = Grammar(grammars.ANBN)
    assert grammar.parse("AB\r\n") == grammar.parse("AB\n") == grammar.parse("AB")
    assert not grammar.accepts("A\nB")
