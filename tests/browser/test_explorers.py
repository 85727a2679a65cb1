"""Every explorer in real JupyterLab: two at once, and again after a restart."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def square(explorer, row, column):
    return explorer.locator(f"button[title^='Row {row}, column {column}:']")


def press(explorer, name):
    explorer.get_by_role("button", name=name).click()


def type_move(explorer, text):
    explorer.get_by_label("Move").fill(text)
    explorer.get_by_label("Move").press("Enter")


def nudge(explorer, slider):
    explorer.get_by_role("slider").nth(slider).press("ArrowRight")


def use_hanoi(explorer):
    press(explorer, "A to C")
    expect(explorer.get_by_role("img", name="Peg C: 1.")).to_be_visible()


def use_queens(explorer):
    square(explorer, 2, 1).click()
    expect(square(explorer, 2, 4)).to_have_text("×")
    press(explorer, "Can it be completed?")
    expect(explorer).to_contain_text("Yes:")
    type_move(explorer, "1 2")
    expect(explorer).to_contain_text("(2, 1) and (1, 2)")


def use_backtracker(explorer):
    square(explorer, 1, 1).click()
    expect(explorer).to_contain_text("Move 2")
    press(explorer, "Backtrack")
    expect(explorer).to_contain_text("Not yet")


def use_game(explorer):
    square(explorer, 1, 1).click()
    expect(square(explorer, 2, 2)).to_have_text("O")


def use_workbench(explorer):
    explorer.get_by_label("Rules").fill("<e> = x | <e> - <f>")
    expect(explorer.locator(".cw-bad")).to_contain_text("<f>")
    explorer.get_by_label("Rules").fill("<e> = x | <e> - <e>")
    explorer.get_by_label("Show").select_option(label="Ambiguity")
    expect(explorer).to_contain_text("'x-x-x' has two parse trees")


def use_tester(explorer):
    explorer.get_by_label("String").fill("</script><b>")
    expect(explorer).to_contain_text("'</script><b>' is rejected")


def use_converter(explorer):
    explorer.get_by_label("Read as").select_option(label="prefix")
    explorer.get_by_label("Expression", exact=True).fill("– * 3 8 + 6 5")
    expect(explorer).to_contain_text("3 8 * 6 5 + -")
    expect(explorer.get_by_role("row", name="Value")).to_contain_text("13")


def use_gallery(explorer):
    nudge(explorer, 1)
    expect(explorer).to_contain_text("0 3 4 0")


def use_century(explorer):
    explorer.get_by_label("Attempt").fill("1+2+3+4+5+6+7+8×9")
    expect(explorer).to_contain_text("Solved")
    press(explorer, "Show solutions")
    expect(explorer).to_contain_text("1,641")
    explorer.get_by_label("Join digits").check()
    expect(explorer).to_contain_text("3,366")


def use_own_function(explorer):
    nudge(explorer, 0)
    expect(explorer.get_by_alt_text("A board, 5 by 5")).to_be_visible()


USES = {
    "HanoiExplorer(3)": use_hanoi,
    "QueensExplorer(4)": use_queens,
    "BeTheAlgorithm(4)": use_backtracker,
    "TicTacToeExplorer()": use_game,
    "GrammarWorkbench()": use_workbench,
    "RecognizerTester()": use_tester,
    "ExpressionConverter()": use_converter,
    "TreeGallery(4)": use_gallery,
    "CenturyExplorer()": use_century,
    "explore(queens.solve, n=(4, 8))": use_own_function,
}


@pytest.mark.parametrize("call", USES)
def test_an_explorer_answers_alone_and_leaves_a_still(lab, call):
    lab.new_notebook("from coursework import queens, widgets", *[f"widgets.{call}"] * 2)
    lab.run_all()
    used, other = (lab.output(index).locator(".cw-explorer") for index in (1, 2))
    expect(other.get_by_role("status")).to_be_attached()
    untouched = other.get_by_role("status").inner_html()
    USES[call](used)
    assert other.get_by_role("status").inner_html() == untouched
    assert lab.errors() == []

    lab.save_restart_reopen()
    expect(lab.output(1).locator(".cw-still img").first).to_be_visible()
    expect(lab.output(1).get_by_text("model not found")).to_be_hidden()
