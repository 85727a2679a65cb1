import pytest

from coursework import check
from coursework.exercises import PredictTrace
from coursework.grammars import Grammar


@pytest.mark.parametrize(
    ("grammar", "diagnosis", "string"),
    [
        ("<s> = ABB | A <s> BB", "wrong-base-case", ""),
        ("<s> = empty string | A <s> B", "wrong-step", "AB"),
        ("<s> = empty string | A <s> BB | C", "wrong-step", "C"),
        ("<s> = empty string | ABB <s>", "wrong-step", "AABBBB"),
        ("<s> = empty string | ABB", "not-recursive", "AABBBB"),
        ("<s> = A <s> BB", "wrong-base-case", ""),
    ],
)
def test_a_grammar_is_judged_by_the_shortest_disagreement(grammar, diagnosis, string):
    report = check("anb2n-grammar", grammar)
    assert (report.diagnosis, report.failing_input) == (diagnosis, (string,))


def test_a_grammar_may_be_pasted_or_built():
    text = "< s > → ε | A < s > B B\r\n"
    assert check("anb2n-grammar", text).passed
    assert check("anb2n-grammar", Grammar(text)).passed


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("anb2n-grammar", "S → ASBB | ε"),
        ("anb2n-grammar", "S -> 'A' S 'BB' |"),
        ("anb2n-grammar", 'word = [ "A", word, 2 * "B" ] ;'),
        ("brackets-grammar", "S → (S)S | λ"),
        ("brackets-grammar", 'pairs = { "(" pairs ")" } .'),
        ("binary-grammar", "numeral ::= '0' | '1' [01]*"),
        ("binary-grammar", "%ebnf\n<n> = 0 | 1 {0 | 1}"),
        ("binary-grammar", Grammar("<n> = 0 | 1 {0 | 1}", notation="ebnf")),
        ("fix-name-grammar", "name ::= [a-c] [a-c01]*"),
        ("postfix-grammar", "P → a | b | PP+ | PP*"),
    ],
)
def test_a_grammar_may_be_in_any_notation(name, answer):
    assert check(name, answer).passed


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("binary-grammar", "<n> = 0 | 1 {0 | 1}", "%ebnf"),
        ("binary-grammar", "<n> = 0 | 1 {0 | 1}", "Read as EBNF, your rules are right."),
        ("anb2n-grammar", "<S> = ASBB | ε", "For the rule, write <S>."),
        ("postfix-grammar", "E -> E E + | E E * | 'a' | 'b'", "Read as BNF, your rules are right."),
        ("list-grammar", "L -> [ ] | [ I ]\nI -> 'x' | L | I , I", 'write "[" in quotes'),
        ("anb2n-grammar", "A → AABB | ε", "`A` has a rule, so it is a name"),
        ("anb2n-grammar", "S → aSbb | ε", "Your rules have `a`, but the language has `A`."),
    ],
)
def test_a_failed_check_says_how_the_rules_were_read(name, answer, said):
    assert said in check(name, answer).message


def test_the_exercises_own_characters_raise_no_doubt():
    assert "read as" not in check("postfix-grammar", "P → a | b | PP+").message.lower()
    assert "read as" not in check("anb2n-grammar", "S → ASB | ε").message.lower()


@pytest.mark.parametrize("blank", ["", " \n", ..., None, 3])
def test_no_grammar_is_no_attempt(blank):
    assert check("anb2n-grammar", blank).diagnosis == "not-attempted"


def test_an_unreadable_grammar_gets_a_caret():
    report = check("anb2n-grammar", "<s> = A <t>")
    assert report.diagnosis == "raises"
    assert dict(report.details)["Where"] == "<s> = A <t>\n        ^"


@pytest.mark.parametrize(
    "guess",
    [(3, 2, 1, 10, 20, 30), ["3", "2", "1", "10", "20", "30"], "3 2 1 10 20 30", "3,2,1,10,20,30"],
)
def test_printed_output_is_compared_by_meaning(guess):
    assert check("there-and-back", guess).passed


@pytest.mark.parametrize(
    ("guess", "remark"),
    [
        ([3, 2, 1], "there is more"),
        ([1, 2, 3, 10, 20, 30], "order"),
        ([32, 1, 10, 20, 30], "not what"),
    ],
)
def test_a_wrong_prediction_gets_the_player_and_not_the_key(guess, remark):
    report = check("there-and-back", guess)
    assert report.diagnosis == "wrong-step"
    assert remark in report.message
    assert "Expected" not in dict(report.details)
    assert "coursework-player" in report.exhibit


@pytest.mark.parametrize(("ask", "key"), [("result", 5), ("calls", 15), ("depth", 5)])
def test_the_key_comes_from_running_the_code(ask, key):
    exercise = PredictTrace(
        name="fib",
        task="Predict.",
        code="def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)",
        call="fib(n=5)",
        ask=ask,
        starter="guess = ...",
    )
    assert check(exercise, key).passed
    assert check(exercise, f" {key} ").passed
    assert not check(exercise, key + 1).passed


def test_a_start_rule_that_is_not_first_is_pointed_out():
    report = check("binary-grammar", "<n> = 1 | <n>0 | <n>1\n<b> = 0 | <n>")
    assert "<b> is unreachable" in report.message


def test_the_start_of_a_string_result_is_not_called_partly_right():
    assert "as far as it goes" not in check("derive", "aacbb").message
