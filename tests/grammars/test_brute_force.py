"""Random small grammars, with left recursion, empty rules and cycles, against a naive count."""

from collections import Counter
from itertools import pairwise, product

from hypothesis import given, settings
from hypothesis import strategies as st
from lark import Lark, LarkError

from coursework.grammars import Grammar

NAMES = ["<s>", "<t>", "<u>"]
LETTERS = "abc"
LONGEST = 4
WORDS = ["".join(word) for n in range(LONGEST + 1) for word in product(LETTERS, repeat=n)]

bodies = st.lists(st.sampled_from([*NAMES, *LETTERS]), max_size=3).map(tuple)
choices = st.lists(bodies, min_size=1, max_size=4, unique=True)
rule_sets = st.fixed_dictionaries(dict.fromkeys(NAMES, choices))


def built(rules):
    lines = [f"{head} = " + " | ".join(" ".join(b) or "ε" for b in rules[head]) for head in NAMES]
    return Grammar("\n".join(lines), warn=False)


def tree_counts(rules):
    """Each short string's number of parse trees, up to 2, from ever taller trees."""
    made = {name: Counter() for name in NAMES} | {letter: Counter(letter) for letter in LETTERS}
    while True:
        before = dict(made)
        for head in NAMES:
            total = sum((row_counts(body, made) for body in rules[head]), Counter())
            made[head] = Counter({word: min(count, 2) for word, count in total.items()})
        if made == before:
            return made["<s>"]


def row_counts(body, made):
    counts = Counter({"": 1})
    for symbol in body:
        longer = Counter()
        for (left, m), (right, n) in product(counts.items(), made[symbol].items()):
            if len(left + right) <= LONGEST:
                longer[left + right] += m * n
        counts = longer
    return counts


def assert_is_parse(tree, word, rules):
    assert (tree.symbol, tree.text) == ("<s>", word)
    assert all(node.body in rules[node.symbol] for node in tree.nodes() if node.symbol in NAMES)


def assert_is_leftmost(steps, word, rules):
    assert (steps[0], steps[-1]) == ("<s>", word)
    for before, after in pairwise(steps):
        name = before[before.index("<") :][:3]
        assert after in [before.replace(name, "".join(body), 1) for body in rules[name]]


@given(rule_sets)
@settings(max_examples=150)
def test_strings_parses_derivations_and_ambiguity(rules):
    grammar, counts = built(rules), tree_counts(rules)
    assert list(grammar.strings(LONGEST)) == [word for word in WORDS if counts[word]]
    for word in WORDS[:40]:
        assert grammar.accepts(word) == bool(counts[word])
    for word in list(counts)[:15]:
        assert_is_parse(tree := grammar.parse(word), word, rules)
        assert_is_leftmost(tree.derivation(), word, rules)
        assert (grammar.ambiguity(word) is not None) == (counts[word] == 2)
    found = grammar.ambiguous_string(LONGEST)
    lengths = [len(word) for word, count in counts.items() if count == 2]
    assert bool(found) == bool(lengths)
    if found:
        assert (len(found), counts[found]) == (min(lengths), 2)
        assert found.trees[0] != found.trees[1]
        assert "two parse trees" in found.picture().alt
        for tree in found.trees:
            assert_is_parse(tree, found, rules)


@given(rule_sets, st.lists(st.text(LETTERS, min_size=5, max_size=9), max_size=4))
@settings(max_examples=40)
def test_longer_strings_against_lark(rules, words):
    spelled = {name: name[1] for name in NAMES} | {letter: f'"{letter}"' for letter in LETTERS}
    lines = [
        f"{spelled[head]}: " + " | ".join(" ".join(map(spelled.get, body)) for body in rules[head])
        for head in NAMES
    ]
    grammar, lark = built(rules), Lark("\n".join(lines), start="s", ambiguity="forest")
    for word in [*words, *grammar.strings(7)[-3:]]:
        try:
            lark.parse(word)
        except LarkError:
            assert not grammar.accepts(word)
        else:
            assert_is_parse(grammar.parse(word), word, rules)


@given(rule_sets, st.sampled_from(NAMES), choices, st.sampled_from([1, 5, 30]))
@settings(max_examples=150)
def test_disagreement_after_one_rule_is_changed(rules, name, replacement, few):
    changed = rules | {name: replacement}
    ours, theirs = set(tree_counts(rules)), set(tree_counts(changed))
    for rival in (built(changed), theirs.__contains__):
        found = built(rules).disagreement(rival, LONGEST, alphabet=LETTERS)
        assert bool(found) == (ours != theirs)
        if found:
            assert found in ours ^ theirs
            assert len(found) == min(map(len, ours ^ theirs))
            assert found.in_grammar == (found in ours)
    # Sampling may miss a disagreement, but never invents one.
    assert built(rules).disagreement(ours.__contains__, LONGEST, max_strings=few) is None
