"""The explorers through their controls, without a browser."""

from fractions import Fraction

import pytest

from coursework import CourseworkError, grammars, queens, recognizers, tictactoe, widgets
from coursework.puzzle import api
from coursework.puzzle._fast import SharedTables
from coursework.widgets.base import Code, Note

HOSTILE = "</script><b>"


def shown(explorer):
    return explorer.screen.value


def tone(explorer):
    return explorer.parts[0].tone


def click(explorer, *squares):
    for square in squares:
        explorer.squares.buttons[square].click()


@pytest.mark.parametrize("typed", ["2 1", "(2,1)", "row 2, column 1", "2;1 "])
def test_a_typed_move_places_a_queen_and_again_removes_her(typed):
    explorer = widgets.QueensExplorer(4)
    explorer.move.value = typed
    assert explorer.squares.buttons[2, 1].tooltip == "Row 2, column 1: queen"
    assert explorer.squares.buttons[1, 2].tooltip == "Row 1, column 2: attacked"
    explorer.move.value = typed
    assert explorer.rows == {}


@pytest.mark.parametrize("typed", ["21", "5 1", "0 1", "-1 2", "b2"])
def test_a_move_off_the_board_is_a_message(typed):
    explorer = widgets.QueensExplorer(4)
    explorer.move.value = typed
    assert (tone(explorer), explorer.rows) == ("bad", {})


@pytest.mark.parametrize(("row", "answer"), [(1, "No"), (2, "Yes"), (3, "Yes"), (4, "No")])
def test_four_queens_cannot_start_in_a_corner(row, answer):
    explorer = widgets.QueensExplorer(4, [row])
    explorer.ask.click()
    assert explorer.parts[0].text.startswith(answer)


@pytest.mark.parametrize("n", [1, 3, 4])
def test_only_the_algorithms_own_move_is_accepted(n):
    explorer = widgets.BeTheAlgorithm(n)
    for done, move in enumerate(queens.moves(n)):
        click(explorer, *set(explorer.squares.buttons) - {(move.row, move.column)})
        if move.kind == "place":
            explorer.back.click()
        assert (explorer.done, tone(explorer)) == (done, "bad")
        click(explorer, (move.row, move.column)) if move.kind == "place" else explorer.back.click()
    assert ("no solution" if n == 3 else "Solved") in shown(explorer)


@pytest.mark.parametrize(
    ("start", "square", "reason"),
    [
        (1, (1, 3), "column 2"),
        (1, (2, 2), "under attack"),
        (1, (4, 2), "top down"),
        (3, (3, 2), "dead end"),
    ],
)
def test_a_wrong_move_is_told_why(start, square, reason):
    explorer = widgets.BeTheAlgorithm(4, start)
    click(explorer, square)
    assert reason in explorer.parts[0].text


def test_outcomes_are_the_students_own_on_either_side():
    assert widgets.TicTacToeExplorer("XOX OOX ...").outcomes == {7: "lose", 8: "draw", 9: "win"}
    assert widgets.TicTacToeExplorer("XX. OO. X..").outcomes[6] == "win"


def test_minimax_beats_a_careless_player():
    explorer = widgets.TicTacToeExplorer()
    click(explorer, (1, 1), (1, 2), (2, 1), (3, 3))
    assert "O has won" in shown(explorer)
    explorer.again.click()
    assert explorer.position == tictactoe.Position()


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("Parse tree", ">&lt;e&gt;</text>"),
        ("Derivation", "x-&lt;e&gt;"),
        ("Strings", "x  x-x  x-x-x"),
        ("Syntax graph", "<svg"),
        ("Ambiguity", "two parse trees"),
    ],
)
def test_each_view_of_the_workbench(view, expected):
    assert expected in shown(widgets.GrammarWorkbench("<e> = x | <e> - <e>", "x-x", view))


@pytest.mark.parametrize(
    ("rules", "text", "read_as", "terminals"),
    [
        ("S → aSb | ε", "ab", "BNF, with characters", "a  b"),
        ("n ::= '-'? [0-9]+", "x", "EBNF, with characters", "-  0…9"),
        ("S -> owls hoot | owls nap", "owls nap", "BNF, with words", "hoot  nap  owls"),
    ],
)
def test_the_workbench_shows_what_it_took_for_terminals(rules, text, read_as, terminals):
    reading = widgets.GrammarWorkbench(rules, text).parts[-1]
    assert reading == {"Read as": f"{read_as} as terminals", "Terminals": terminals}


@pytest.mark.parametrize("text", ["1{1}", "11"])
def test_the_workbench_gives_each_doubt_once(text):
    assert shown(widgets.GrammarWorkbench("<n> = 1 {1}", text)).count("%ebnf") == 1


def test_the_converter_takes_powers_and_an_equation_editors_letters():
    explorer = widgets.ExpressionConverter("𝐴 ** 𝐵 ^ 2", values="𝐴 = 2, B = 3")
    assert (explorer.parts[0]["Postfix"], explorer.parts[-1]) == ("A B 2 ^ ^", {"Value": 512})


def test_the_converter_reads_a_chain_of_equal_values():
    assert widgets.ExpressionConverter(values="A=B=3, C = D = 2").parts[-1] == {"Value": 5}


@pytest.mark.parametrize("sign", "εϵλ")
def test_the_workbench_takes_a_sign_for_the_empty_string(sign):
    assert "The empty string is in the language" in shown(widgets.GrammarWorkbench(text=sign))
    terminal = widgets.GrammarWorkbench('S → "λ" S | x', "λx")
    terminal.text.value = "λ"
    assert "empty string" not in shown(terminal)


def test_the_workbench_brings_back_a_built_in_grammar_and_keeps_the_edits():
    explorer = widgets.GrammarWorkbench()
    name, original = explorer.example.value, explorer.rules.value
    for edit in ("S → a", "S → b"):
        assert explorer.reset.disabled
        explorer.rules.value = edit
        assert not explorer.reset.disabled
        explorer.reset.click()
        assert (explorer.example.value, explorer.rules.value) == (name, original)
    for number, edit in enumerate(("S → a", "S → b"), start=1):
        explorer.example.value = f"{name}, edit {number}"
        assert explorer.rules.value == edit


def test_the_workbench_names_a_missing_base_case_once():
    assert shown(widgets.GrammarWorkbench("S → aS", "a")).count("✗") == 1


def test_a_still_of_the_workbench_has_its_rules():
    assert "S → aS | b" in widgets.GrammarWorkbench("S → aS | b", "b").still()


def test_an_edited_grammar_survives_a_look_at_another():
    explorer = widgets.GrammarWorkbench()
    explorer.rules.value = "<s> = mine"
    explorer.example.value = "Prefix"
    assert explorer.rules.value == grammars.PREFIX
    explorer.example.value = "AⁿBⁿ"
    assert explorer.rules.value == "<s> = mine"


def test_the_tester_survives_a_students_runaway_recognizer():
    def forever(text):
        return forever(text)

    assert "No answer" in shown(widgets.RecognizerTester(forever))


def test_the_converter_reads_values_as_typed():
    explorer = widgets.ExpressionConverter(values="A=+1; B = 1/2, C=–2 D=.4")
    assert explorer.parts[-1] == {"Value": 2}


def test_the_rank_stays_within_the_trees():
    explorer = widgets.TreeGallery(5, 42)
    explorer.nodes.track.value = 4
    assert explorer.parts[0]["Rank"] == "14 of 14"
    assert explorer.parts[-1]["R: each node's right child"] == "2 3 4 0"


def test_browsing_reaches_every_solution_and_follows_the_rules():
    explorer = widgets.CenturyExplorer(digits="1234567")
    explorer.browse.click()
    listed = dict(explorer.parts[1])
    while not explorer.next.disabled:
        explorer.next.click()
        listed |= explorer.parts[1]
    assert len(set(listed.values())) == 7
    explorer.digits.value = "123456789"
    explorer.operators.value = "+-"
    explorer.rules["parentheses"].value = False
    explorer.rules["concatenate"].value = True
    assert explorer.parts[0] == Note("Solutions under these rules: 11. Page 1 of 2.")


def test_the_count_and_the_pages_come_from_one_search(monkeypatch):
    searches = []
    monkeypatch.setattr(
        api, "SharedTables", lambda rules: searches.append(1) or SharedTables(rules)
    )
    explorer = widgets.CenturyExplorer(digits="1234567")
    explorer.browse.click()
    explorer.next.click()
    assert (list(explorer.parts[1]), searches) == (["7"], [1])


def test_a_functions_printing_and_errors_show_inside_its_explorer():
    def share(n):
        print("sharing")
        return 6 // n

    explorer = widgets.explore(share, n=(0, 3, 2))
    assert explorer.parts == [{"Printed": "sharing\n"}, {"Result": "3"}]
    explorer.controls["n"].track.value = 0
    assert "ZeroDivisionError" in shown(explorer)


@pytest.mark.parametrize(
    "make",
    [
        lambda: widgets.GrammarWorkbench(HOSTILE),
        lambda: widgets.GrammarWorkbench(text=HOSTILE),
        lambda: widgets.RecognizerTester(text=HOSTILE),
        lambda: widgets.ExpressionConverter(HOSTILE),
        lambda: widgets.CenturyExplorer(HOSTILE),
        lambda: widgets.explore(lambda text: text, text=HOSTILE),
    ],
)
def test_typed_markup_stays_text(make):
    explorer = make()
    assert "&lt;b&gt;" in shown(explorer)
    assert "<b>" not in shown(explorer) + explorer.still()


@pytest.mark.parametrize(
    "make",
    [
        lambda: widgets.QueensExplorer(13),
        lambda: widgets.TreeGallery(3, 6),
        lambda: widgets.ExpressionConverter(notation="polish"),
        lambda: widgets.explore(abs, x=1.5),
    ],
)
def test_bad_arguments_are_refused(make):
    with pytest.raises(CourseworkError):
        make()


@pytest.mark.parametrize(
    ("moves", "counted", "message"),
    [
        ("AC AB CB AC BA BC AC", 7, "nobody can do it in fewer"),
        ("AB BC AB CB AC BA BC AC", 8, "Can you do it in fewer"),
        ("AC AC", 1, "Disc 2 may not go"),
        ("BC", 0, "Peg B has no disc"),
    ],
)
def test_hanoi_counts_the_legal_moves_and_refuses_the_others(moves, counted, message):
    explorer = widgets.HanoiExplorer(3)
    for move in moves.split():
        explorer.buttons[move].click()
    assert explorer.moves == counted and message in shown(explorer)
    explorer.again.click()
    assert (explorer.pegs, explorer.moves) == ({"A": [3, 2, 1], "B": [], "C": []}, 0)


@pytest.mark.parametrize(
    ("digits", "target", "solution"),
    [
        ("1–3", "7", "1 + 2 * 3 = 7"),
        ("3 to 1", " 7 ", "3 * 2 + 1 = 7"),
        ("1,2,3,4,5,6,7", "5,040", "1 * 2 * 3 * 4 * 5 * 6 * 7 = 5040"),
        ("[12, −3]", "–4", "= -4"),
        ("52", "2.5", "5 / 2 = 5/2"),
    ],
)
def test_digits_and_target_are_read_as_meant(digits, target, solution):
    explorer = widgets.CenturyExplorer(digits=digits, target=Fraction(1, 3))
    explorer.target.value = target
    explorer.browse.click()
    assert solution in shown(explorer)


@pytest.mark.parametrize(
    ("box", "typed"),
    [
        *(("Digits", typed) for typed in ["", "[]", "0-9", "12, 3", "[1.5]", "[1-2]", "abc"]),
        *(("Target", typed) for typed in ["", "2,5", "x", "1/0"]),
    ],
)
def test_a_refusal_names_its_box(box, typed):
    explorer = widgets.CenturyExplorer()
    getattr(explorer, box.lower()).value = typed
    assert tone(explorer) == "bad" and box in explorer.parts[0].text


@pytest.mark.parametrize("typed", ["100,000", "100 000", "100\u202f000", "100_000", " 100000 "])
def test_a_rank_may_be_typed_in_thousands(typed):
    explorer = widgets.TreeGallery(12)
    explorer.rank.box.value = typed
    assert explorer.parts[0]["Rank"] == "100,000 of 208,012"


@pytest.mark.parametrize("typed", ["100.000", "1,00", "0", "208,013", "", "1e3"])
def test_a_doubtful_rank_is_refused_and_changes_nothing(typed):
    explorer = widgets.TreeGallery(12, 1234)
    explorer.rank.box.value = typed
    assert "from 1 to 208,012" in explorer.parts[0].text
    assert (explorer.rank.box.value, explorer.parts[1]["Rank"]) == ("1,234", "1,234 of 208,012")


@pytest.mark.parametrize(
    "rules", ['<s> = "a"', '<s> = \\ | \'"""\'\n<t> = ""', "<s> = " + "a" * 900]
)
def test_the_offered_cell_makes_the_same_workbench(rules):
    explorer = widgets.GrammarWorkbench(text="it's", show="Strings")
    explorer.rules.value = rules
    explorer.example.value = "Prefix"
    (code,) = (part for part in explorer.parts if isinstance(part, Code))
    again = eval(code.source)
    assert (again.rules.value, again.text.value, again.view.value) == (rules, "it's", "Strings")


def test_an_index_is_not_taken_for_a_verdict():
    explorer = widgets.RecognizerTester(recognizers.end_prefix, "+a")
    assert explorer.parts[0].text == "It returned -1, not True or False."
