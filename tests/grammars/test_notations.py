"""Grammars in the styles of other books, and random ones written in every style."""

import re
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursework import grammars
from coursework.grammars import Grammar
from coursework.grammars.syntax_graph import PAGE_WIDTH
from coursework.support import InputError, LimitError, TextError

# Each is a grammar, strings in its language, and strings outside it.
BOOKS = {
    "sipser": ("A → 0A1\nA → B\nB → #", ["#", "00#11"], ["", "0#"]),
    "sipser, brackets": ("S → (S) | SS | ε", ["", "(())()"], ["(", ")("]),
    "sipser, numbered names": (
        "S → S1 | S2\nS1 → 0S11 | ε\nS2 → 1S20 | ε",
        ["0011", "10"],
        ["0110"],
    ),
    "sipser, subscripts": ("S → S₁ | S₂\nS₁ → 0S₁1 | ε\nS₂ → 1S₂0 | ε", ["0011", "10"], ["0110"]),
    "sipser, marker": ("S → aSa | bSb | S # S | #", ["ab#ba", "###"], ["a#b"]),
    "hopcroft-ullman": (
        "1. E → I\n2. E → E + E\n3. E → E * E\n4. E → (E)\n5. I → a | b | Ia | Ib | I0 | I1",
        ["a*(a+b00)"],
        ["a*", "0"],
    ),
    "on one line": ("S → AB, A → aA | a, B → b.", ["aab"], ["b", "ab."]),
    "with semicolons": ("S -> AB; A -> a; A -> aA; B -> b", ["aab"], ["a;b"]),
    "no separators": ("S -> AB A -> a B -> b", ["ab"], ["a"]),
    "capitals as terminals": ("S -> ASB | λ", ["", "AABB"], ["AB" * 2]),
    "dangling else": ("S → iEtS | iEtSeS | a\nE → b", ["ibtibtaea"], ["ibt"]),
    "cheers": ("S -> o | ho | hS | SS!", ["hho", "oho!"], ["ho!"]),
    "primes": (
        "E → T E'\nE' → + T E' | ε\nT → F T′\nT′ → * F T′ | ϵ\nF → ( E ) | id",
        ["id + id * id", "(id+id)*id"],
        ["id id", "idid", "i"],
    ),
    "primes, compact": ("E→TE'\nE'→+TE'|ε\nT→a", ["a+a"], ["a+"]),
    "statements": (
        "stmt -> if cond then stmt | id := expr ;\ncond -> expr < expr\nexpr -> id | num",
        ["if id < num then id := num;"],
        ["id := num", "ifid<num then id:=id;"],
    ),
    "comments": (
        "# pairs\nS -> aSb  # one more pair\n// the end\n  | ε  // base case",
        ["ab"],
        ["a"],
    ),
    "equation editor": ("𝑆 → 𝑎𝑆𝑏 ∣ 𝜀", ["", "ab", "𝑎𝑏"], ["a"]),
    "iso": (
        """(* whole numbers *)
        integer = "0" | [ "-" ], natural number ;
        natural number = digit excluding zero, { digit } ;
        digit excluding zero = "1" | "2" | "3" | "4"
                             | "5" | "6" | "7" | "8" | "9" ;
        digit = "0" | digit excluding zero ;""",
        ["0", "-120"],
        ["-0", "01", "1,2"],
    ),
    "iso, counts and exceptions": (
        """text = '"', { character - '"' }, '"', 2 * "!", 2 * [ "?" ] ;
        character = "a" | "b" | '"' | " " ;""",
        ['"a b"!!', '""!!?'],
        ['"a"b"!!', '""!', '""!!???'],
    ),
    "iso, keywords with spaces": (
        """block = 'BEGIN', gap, { name, ";", gap }, 'END.' ;
        name = "A" | "B" ; gap = " " ;""",
        ["BEGIN A; B; END."],
        ["BEGIN A;B; END."],
    ),
    "w3c": (
        """/* a list of values */
        [1] List   ::= '[' S? (Value (S? ',' S? Value)*)? ']'
        [2] Value  ::= Number | String | 'null' | List
        [3] Number ::= '-'? [0-9]+ ([eE] [+-]? [0-9]+)?
        [4] String ::= '"' [^"]* '"' | "'" ([a-zA-Z_] - [xy])* "'"
        [5] S      ::= (#x20 | #x9)+""",
        ['[ 1e+5 , "S [x]",[null]]', "['aS']"],
        ["[1 2]", "['x']", "[1e]"],
    ),
    "w3c, no quotes": ("number ::= digit+\ndigit ::= [0-9]", ["42"], ["", "4+"]),
    "wirth": (
        """expression = ["+"|"-"] term {("+"|"-") term}.
        term = factor {("*"|"/") factor}.
        factor = letter | "(" expression ")".
        letter = "a" | ... | "z".""",
        ["-a*(b+c)"],
        ["a+-b", "a."],
    ),
    "wirth, keywords": (
        """statement = [ ident ":=" number | "begin" statement {";" statement} "end"
                       | "while" ident "do" statement ] .
        ident = letter {letter} .  letter = "a".."z" .  number = "0".."9" {"0".."9"} .""",
        ["begin x := 12; while xy do y:=0 end", ""],
        ["begin x := 12", "x := y"],
    ),
    "python": (
        """integer      ::=  decinteger | hexinteger
        decinteger   ::=  nonzerodigit (["_"] digit)* | "0"+
        hexinteger   ::=  "0" ("x" | "X")
                          (["_"] hexdigit)+
        nonzerodigit ::=  "1"..."9"
        digit        ::=  "0"..."9"
        hexdigit     ::=  digit | "a"..."f" | "A"..."F"  # either case""",
        ["1_000", "00", "0x_fF"],
        ["1_", "01", "0x"],
    ),
    "python, with colons": (
        """import_stmt:
            | 'import' dotted_name ['as' name]
            | 'from' dotted_name 'import' '*'
        dotted_name: name ('.' name)*
        name: 'os' | 'path'""",
        ["import os.path as path", "from os import *"],
        ["", "import", "importos"],
    ),
    "yacc": ("list : /* empty */\n | list item\n ;\nitem : 'a' | 'b' ;", ["", "ab"], ["c"]),
    "sebesta": (
        "%ebnf\n<expr> → <term> {(+ | -) <term>}\n<term> → <factor> {(* | /) <factor>}\n"
        "<factor> → ( <expr> ) | x",
        ["x*(x-x)"],
        ["x*", "()"],
    ),
    "angle brackets, quoted": (
        '<n> ::= ["-"] <d> {<d>}\n<d> ::= "0" | "1"',
        ["-10"],
        ["[-]1{0}"],
    ),
    "a quoted choice": ('<e> = <t> ("+" | "-") <t>\n<t> = x', ["x+x", "x-x"], ["x(+", "-)x"]),
    "nltk": (
        """% start S
        # noun phrases come first
        NP -> Det N | Det N PP | 'I' | "New York"
        S -> NP VP
        VP -> V NP | VP PP
        PP -> P NP
        Det -> 'a' | 'the'
        N -> 'heron' | 'lens' | "o'clock"
        V -> 'saw'
        P -> 'with' | 'in'""",
        ["I saw the heron with a lens", " I  saw a heron in New York\n"],
        ["I saw", "Isaw the heron", "I saw theheron"],
    ),
    "nltk, with probabilities": (
        "S -> N V [1.0]\nN -> 'fish' [0.7] | 'we' [.3]\nV -> 'fish' [1.0]",
        ["we fish"],
        ["fish"],
    ),
    "nltk, empty": ("S -> 'a' S 'b' |", ["", "aabb"], ["a"]),
    "unquoted words": (
        "S -> N V\nN -> Nancy | Sam | An owl\nV -> sings | is bad",
        ["Nancy sings", "An owl is bad"],
        ["Nancy"],
    ),
    "latex": (r"S \to aSb \mid \varepsilon", ["", "ab"], ["a"]),
    "escapes": (r"""s = "\"" t "\\" ; t = "\n" | "a" ;""", ['"a\\', '"\n\\'], ['"n\\']),
    "bullets": ("• S → aB | ε\n• B → Sb", ["", "aabb"], ["a"]),
    "labels": ("R1: S → aSb\nR2: S → ε", ["", "ab"], ["a"]),
    "plain numbers": ("0 S → aSb\n1 S → ε", ["", "ab"], ["a"]),
    "a short title": ("G1:\nS → aSb | ε", ["", "ab"], ["a"]),
    "a long title": ("Let G = (V, T, P, S), where P is:\n1. S → aSb\n2. S → ε", ["ab"], ["a"]),
    "an arrow for a bar": ("S -> a S b\n  -> c S\n  -> ε", ["", "acb"], ["a"]),
    "iso, at least once": ('s = {"a"}-, "b", {"c" | "d"}- ;', ["abc", "aabdc"], ["bc", "ab"]),
    "w3c, only codes": ("S ::= (#x20 | #x9)+", [" \t"], ["", "#x9"]),
    "w3c, constraints": ("Ref ::= '&#x' [0-9a-f]+ ';' [WFC: Legal]", ["&#xf0;"], ["&#x;"]),
    "nltk, gaps": ("S -> N S/N\nN -> 'who'\nS/N -> 'sang'", ["who sang"], ["who"]),
    "hyphens": ("noun-phrase -> the big-noun\nbig-noun -> owl", ["the owl"], ["the"]),
    "a name that is also a terminal": ("S -> I 'S' S | I\nI -> 'I'", ["ISI"], ["II"]),
}


@pytest.mark.parametrize("style", BOOKS)
def test_other_books(style):
    text, members, others = BOOKS[style]
    grammar = Grammar(text)
    assert grammar.warnings == ()
    assert [word for word in members if not grammar.accepts(word)] == []
    assert [word for word in others if grammar.accepts(word)] == []
    assert Grammar(repr(grammar), warn=False) == grammar == Grammar(text.replace("\n", "\r\n"))


@pytest.mark.parametrize("style", BOOKS)
def test_trees_and_graphs_show_only_what_was_typed(style):
    text, members, _ = BOOKS[style]
    grammar = Grammar(text)
    own = {*grammar.rules, *grammar.terminals}
    assert all(name.strip("<>") in text or not text.isascii() for name in grammar.rules)
    assert {node.symbol for node in grammar.parse(members[0]).nodes()} <= own
    labels = {label.strip() for label in ElementTree.fromstring(grammar.diagram().svg).itertext()}
    assert all(re.fullmatch(r". … .|␣|'\\n'|", label) for label in labels - own)


REFERENCE = Path(__file__).parents[2].joinpath("docs/reference/grammars.md").read_text("utf-8")
TABLE = re.findall(r"^\| ([^|]+) \| `(.+)` \| `(.+)` \| `(.+)` \|$", REFERENCE, re.MULTILINE)


def test_the_references_table_of_notations():
    assert len(TABLE) == 10
    for notation, example, member, other in TABLE:
        grammar = Grammar(example.replace("\\|", "|"))
        assert grammar.accepts(member) and not grammar.accepts(other), notation


ARROWS = ["=", "::=", ":=", ":", "->", "-->", "=>", "→", "⟶", "⇒", "➔", "\\to", "\\rightarrow"]
EMPTIES = [*"εϵ𝜀𝜖ɛ∈λΛ", "eps", "epsilon", "Epsilon", "\\epsilon", "lambda", "empty", "<empty>"]
EMPTIES += ["%empty", "empty string", "''", '""', "‘’"]


@pytest.mark.parametrize("name", ["S", "<s>"])
def test_every_arrow_and_empty_string(name):
    for arrow, empty in [*product(ARROWS, "ε"), *product("→", EMPTIES)]:
        grammar = Grammar(f"{name} {arrow} a{name}b\n{name} {arrow} {empty}")
        assert grammar.strings(4) == ["", "ab", "aabb"], (arrow, empty)


@pytest.mark.parametrize(
    ("text", "as_bnf", "as_ebnf"),
    [
        ("<n> = <d> {<d>}\n<d> = 1", "1{1}", "111"),
        ("<n> = [-] 1", "[-]1", "-1"),
        ("<list> = [ <items> ]\n<items> = x", "[x]", "x"),
        ("<n> = <d>+\n<d> = 1", "1+", "11"),
        ("<e> = x (+ | -) x", "x(+", "x-x"),
        ("<d> = [0-9]", "[0-9]", "7"),
        ("<d> = a-z", "a-z", "q"),
        ("<d> = 0..9", "0..9", "7"),
        ("<s> = a | b ;", "b;", "b"),
        ("<s> = a <t>.\n<t> = b.", "ab..", "ab"),
        ("<s> = a # comment", "a#comment", "a"),
        ("N -> D {D}\nD -> 0 | 1", "1{0}", "10"),
        ("E -> E + D | D\nD -> [0-9]", "[0-9]", "7"),
        ("E -> D+D\nD -> [0-9]", "[0-9]+[0-9]", "123"),
        ("S -> ab*", "ab*", "abb"),
    ],
)
def test_a_doubtful_text_is_bnf_and_says_how_to_ask_for_ebnf(text, as_bnf, as_ebnf):
    assert Grammar(text).accepts(as_bnf)
    with pytest.raises(TextError, match=r'read as plain BNF.*%ebnf.*notation="ebnf"'):
        Grammar(text).parse(as_ebnf)
    ebnf = Grammar(text, notation="ebnf")
    assert ebnf.accepts(as_ebnf) and not ebnf.accepts(as_bnf)
    assert ebnf == Grammar("%ebnf\n" + text) == Grammar(repr(ebnf))
    assert Grammar(text, notation="bnf").notes() == ()


@pytest.mark.parametrize(
    ("text", "word", "note"),
    [
        ("<S> → aSb | ε", "ab", "The bare S was read as a terminal. For the rule, write <S>."),
        ("<n> = digit\n<digit> = 1", "1", "For the rule, write <digit>."),
        ("S → aB | b", "ab", "B has no rule"),
        ("E -> E + T | T", "a", "T has no rule"),
        ("<s> = the <n>\n<n> = owl", "the owl", "words=True"),
        ("S -> 'ho' S | 'ha'", "hoha", "words=False"),
        ('<l> = [ "a" ]', "[a]", 'write "[" in quotes'),
        ("S -> a S | b ;", "ab;", "bare ; is not a terminal"),
        ("<s> = a | eps", "eps", "read as the empty string"),
        ("S -> (D) 'owl'\nD -> 'the'", "owl", "For an optional part, write [D]"),
        ("NP -> (Det) N\nDet -> the\nN -> owl", "owl", "For an optional part, write [Det]"),
        ("VP -> V (NP)\nV -> eat\nNP -> rice", "eat", "For an optional part, write [NP]"),
        ("S → AB\nA → a\nB → bB | ∅", "ab", "∅ was read as a terminal. For the empty string"),
        ("<s> = a <s> | ∅", "a", "∅ was read as a terminal"),
    ],
)
def test_a_rejection_says_how_the_rules_were_read(text, word, note):
    with pytest.raises(TextError, match=re.escape(note)):
        Grammar(text, warn=False).parse(word)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ('<b> = { <s> }\n<s> = "stmt"', "{stmt}"),
        ('<e> = <e> + <e> | ( <e> ) | "x"', "(x+x)"),
        ('<r> = <r>* | <r> "|" <r> | (<r>) | a', "(a|a)*"),
        ('<s> = "(" | ( <s> ) <s>', "(()("),
        ('<s> = "a" * | { <s> }', "{a*}"),
        ('<l> = [ ] | [ <i> ]\n<i> = "x"', "[x]"),
        ("<s> = a |\n # b", "#b"),
        ("<s> = a |\n = b", "=b"),
        ("<s> = <x> := <x> : <x>\n<x> = a", "a:=a:a"),
        ('<s> = "\\n" | "\\"', "\\n"),
    ],
)
def test_plain_bnf_keeps_its_signs_as_terminals(text, word):
    assert Grammar(text).accepts(word)


@pytest.mark.parametrize(
    "text",
    [
        '<s> = "a->b" | (1)',
        "S -> a S\n  -> b",
        "S -> a (b S) | c",
        "S -> (S) S | ε",
        "stmt -> while (cond) stmt | id = id\ncond -> (cond) | id",
        '<r> = "∅" | <r> <r>',
    ],
)
def test_no_note_calls_a_plain_rule_doubtful(text):
    assert Grammar(text).notes() == ()


def test_the_advice_on_an_optional_part_works():
    grammar = Grammar("%ebnf\nNP -> [Det] N\nDet -> the\nN -> owl")
    assert (grammar.strings(), grammar.notes()) == (["owl", "the owl"], ())


@pytest.mark.parametrize(
    ("text", "notation"),
    [("S → aSb | ε.", "bnf"), ("S -> 'a' S | 'b'", "bnf"), ("S = 'a' S | 'b' ;", "ebnf")],
)
def test_only_ebnfs_own_signs_make_a_text_ebnf(text, notation):
    assert Grammar(text).notation == notation


def test_a_long_note_wraps_in_a_disagreement():
    found = Grammar("<n> = 1 {1}").disagreement(lambda word: set(word) == {"1"})
    assert "%ebnf" in found.picture().svg and found.picture().width < 900


def test_a_long_rule_wraps_in_its_syntax_graph():
    phrases = [f'["word{number}" {{"," "another"}}]' for number in range(6)]
    graph = Grammar(f"s = {' '.join(phrases)}.").diagram()
    assert graph.width <= PAGE_WIDTH
    assert re.findall(r">word(\d)<", graph.svg) == list("012345")


def test_the_courses_grammars_leave_no_doubt():
    assert [Grammar(text).notes("( )") for text in grammars.STANDARD.values()] == [()] * 10


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ("S -> NP VP\nNP -> 'I'", "VP is undefined", "VP"),
        ("number = digits ;\ndigit = 'a' ;", "Did you mean digit", "digits"),
        ('s = "a" { "b" ;', "unmatched", "{"),
        ('s = ( "a" ] ;', "unmatched", "]"),
        ('s = "a", ? any letter ? ;', "prose", "? any"),
        ('s = t - "a" ; t = "a", "b" ;', "single characters", "-"),
        ('s = s - "a" | "b" ;', "single characters", "-"),
        ("s ::= 'a' [z-a]", "goes upwards", "[z"),
        ("s ::= 'a' [\\w]", "Write out", "[\\w"),
        ("s ::= 'a' #xD800", "not the code", ""),
        ("<s> = 'a'\n { 'b' ]", "put %ebnf", "{"),
        ("s ::= 'a'{2,3}", "Write a count", "{"),
        ("<d> = a ... z", "%ebnf", "..."),
        ("%start T\nS -> a", "has no rule", "T"),
        ("S -> 'a'\nN$ -> 'my'", "cannot be a rule's name", "N$"),
        ("S -> a\nwhere a is a letter", "as S -> does", "where"),
        ("S <- a", "then one of", "<-"),
        ("s ::= 'a' ([xy] - [x-z])", "No character is left", "- ["),
    ],
)
def test_errors(text, cause, place):
    with pytest.raises(TextError, match=cause) as caught:
        Grammar(text)
    assert text[caught.value.position :].startswith(place)


@pytest.mark.parametrize(
    "text",
    [
        "s = " + "(" * 2000 + '"a"' + ")" * 2000,
        's = 999 * (999 * "a") ;',
        's = 800 * ["a"] ;',
        's = {"a" | "b"}, "a", 30 * ("a" | "b") ;',
        "s = " + "[^a] " * 900,
    ],
    ids=["nested", "counted", "long", "exponential", "classes"],
)
def test_oversized_ebnf_is_refused(text):
    with pytest.raises(LimitError):
        Grammar(text)


def test_sentences():
    grammar = Grammar(BOOKS["nltk"][0])
    tree = grammar.parse(["I", "saw", "a", "heron"])
    assert repr(tree) == "S[NP[I] VP[V[saw] NP[Det[a] N[heron]]]]"
    assert tree.derivation()[:3] == ("S", "NP VP", "I VP")
    assert tree.text == tree.derivation()[-1] and tree.text in grammar.strings(4)
    assert grammar.strings(3) == ["I saw I"]
    assert grammar.ambiguous_string() == "I saw a heron with I"
    assert grammar.disagreement(lambda text: text == "I saw I", 4) == "I saw New York"
    assert grammar.disagreement(Grammar(repr(grammar).replace("saw", "met")), 3) == "I saw I"
    with pytest.raises(TextError, match=r"'owl' in it.*heron \| lens") as caught:
        grammar.parse("I saw the owl")
    assert caught.value.position == 10
    with pytest.raises(InputError, match="words=True"):
        grammar.disagreement(Grammar(grammars.ANBN))


def test_ebnf_is_ambiguous_only_where_the_written_rules_give_two_trees():
    assert Grammar('s = {"a"}, {"a"}, [["a"]] ;').ambiguous_string() is None
    found = Grammar('s = {"a"} {"a"} | {t} "b" ; t = "c" | "c" "c" ;').ambiguous_string()
    assert found == "ccb" and found.trees[0] != found.trees[1]


# A random right side is a symbol, or an operator with its operands.
def right_sides(symbols, operators):
    def larger(smaller):
        pairs = st.tuples(st.sampled_from(["then", "or"]), smaller, smaller)
        return pairs | st.tuples(st.sampled_from(operators), smaller)

    return st.recursive(st.sampled_from(symbols), larger, max_leaves=5)


def language(part, made, longest=4):
    """The short strings of a right side, by the definitions of its operators."""

    def joined(lefts, rights):
        return {a + b for a, b in product(lefts, rights) if len(a + b) <= longest}

    if isinstance(part, str):
        return made.get(part, {part})
    first, last = language(part[1], made), language(part[-1], made)
    if part[0] in ("then", "or", "?"):
        return {"then": joined(first, last), "or": first | last, "?": first | {""}}[part[0]]
    for _ in range(longest):
        first = first | joined(first, last)
    return first | {""} if part[0] == "*" else first


def strings_of(rules):
    made = {name: set() for name in rules}
    while (larger := {name: language(part, made) for name, part in rules.items()}) != made:
        made = larger
    return sorted(made["S"], key=lambda word: (len(word), word))


EBNF_STYLES = {  # a rule, a name, a terminal, what joins items, and then ?, * and +
    "iso": ("{} = {} ;", "rule {}", '"{}"', ", ", "[{0}]", "{{{0}}}", "({0}), {{{0}}}"),
    "wirth": ("{} = {}.", "{}x", '"{}"', " ", "[ {0} ]", "{{ {0} }}", "( {0} ) {{ {0} }}"),
    "w3c": ("{} ::= {}", "{}", "'{}'", " ", "({0})?", "({0})*", "({0})+"),
    "python": ("{}: {}", "{}_rule", '"{}"', " ", "[{0}]", "({0})*", "({0})+"),
    "angle brackets": ("{} ::= {}", "<{}>", "{}", " ", "[ {0} ]", "{{{0}}}", "({0})+"),
}


@given(st.fixed_dictionaries(dict.fromkeys("ST", right_sides("STab", "?*+"))))
@settings(max_examples=60)
def test_a_random_grammar_has_the_same_strings_in_each_ebnf(rules):
    rules = rules | {"S": ("or", rules["S"], "c")}
    expected = strings_of(rules)
    for rule, name, terminal, joint, *marks in EBNF_STYLES.values():

        def written(part, name=name, terminal=terminal, joint=joint, marks=marks):
            if isinstance(part, str):
                return (name if part in rules else terminal).format(part)
            operands = list(map(written, part[1:]))
            if part[0] in ("then", "or"):
                return joint.join(operands) if part[0] == "then" else f"({' | '.join(operands)})"
            return marks["?*+".index(part[0])].format(*operands)

        text = "\n".join(rule.format(name.format(head), written(rules[head])) for head in "ST")
        grammar = Grammar(text, notation="ebnf" if terminal == "{}" else None, warn=False)
        assert list(grammar.strings(4)) == expected, text
        assert all(grammar.parse(word).text == word for word in expected[-3:])
        assert Grammar(repr(grammar), warn=False) == grammar


BNF_STYLES = {  # an arrow, a name, a terminal, what joins symbols, and the empty string
    "course": ("=", "<{}>", "{}", " ", "empty string"),
    "backus": ("::=", "<{}>", '"{}"', " ", '""'),
    "sipser": ("→", "{}", "{}", "", "ε"),
    "spaced": ("->", "{}'", "{}", " ", "λ"),
    "nltk": ("->", "{}P", "'{}'", " ", "''"),
}
plain_rules = st.lists(st.lists(st.sampled_from("STab0+()"), max_size=4), min_size=1, max_size=3)


@given(st.fixed_dictionaries(dict.fromkeys("ST", plain_rules)))
@settings(max_examples=60)
def test_a_random_grammar_has_the_same_rules_in_each_bnf(rules):
    expected = {head: tuple(dict.fromkeys(map(tuple, rules[head]))) for head in "ST"}
    for arrow, name, terminal, joint, empty in BNF_STYLES.values():
        spelled = {s: (name if s in rules else terminal).format(s) for s in "STab0+()"}
        text = "\n".join(
            f"{spelled[head]} {arrow} "
            + " | ".join(joint.join(map(spelled.get, body)) or empty for body in rules[head])
            for head in "ST"
        )
        letters = {name.format(head): head for head in rules}
        read = {
            letters[head]: tuple(tuple(letters.get(s, s) for s in body) for body in bodies)
            for head, bodies in Grammar(text, warn=False).rules.items()
        }
        assert read == expected, text
