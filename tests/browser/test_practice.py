"""A player that asks, and a Parsons problem, as the browser displays them."""

import pytest
from playwright.sync_api import expect

from coursework import trace
from tests.player.test_questions import factorial, fib

pytestmark = pytest.mark.browser

PARSONS = """
from coursework import order_lines
from coursework.exercises import OrderLines, register
register(OrderLines(
    name="stars", task="Return n stars.", starter="def stars(n):\\n    ...",
    oracle=lambda n: "*" * n, inputs=range(5), hints=["Start with no stars."],
    lines=["if n == 0:", 'return ""', 'return "*" + stars(n - 1)'],
    distractors=['return "*" + stars(n)'],
))
order_lines("stars")
"""


def test_a_player_stops_to_ask_and_shows_nothing_of_the_future(page):
    page.set_content(trace(factorial, 4).show(ask=True).html)
    question, player = page.locator(".question"), page.locator(".player")
    player.press("End")
    expect(question).to_contain_text("factorial(1) has just started. Which call continues")
    for secret in (".sentence", ".stack .body", ".tree .body"):
        expect(page.locator(secret)).to_be_hidden()
    question.get_by_role("button", name="factorial(4)").click()
    expect(question).to_contain_text("✗ You said factorial(4). A call goes back one level")
    expect(question).to_contain_text("The answer is factorial(2).")
    expect(page.locator(".sentence")).to_contain_text("returns 1 to factorial(2)")
    question.get_by_role("button", name="Next question").click()
    for n, result in (2, 2), (3, 6), (4, 24):
        expect(question).to_contain_text(f"What does factorial({n}) return?")
        expect(page.locator(".tree").get_by_text(f"→ {result}", exact=True)).to_be_hidden()
        question.get_by_role("button", name=str(result), exact=True).press("Enter")
        expect(question).to_contain_text("✓ Right")
        player.press("ArrowRight")
        if n < 4:
            expect(question).to_contain_text("Predict")
    expect(page.locator(".sentence")).to_contain_text("The result is 24")


def test_a_question_is_one_tab_away_and_enter_goes_on_to_the_next(page):
    page.set_content(trace(factorial, 4).show(ask=True).html)
    page.locator(".player").press("End")
    for key in ("Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".question")).to_contain_text("question 2 of 4")


def test_calls_yet_to_come_are_not_drawn_and_play_waits_for_an_answer(page):
    page.set_content(trace(fib, 4).show(ask=True).html)
    expect(page.locator("[data-key]:visible")).to_have_count(1)
    page.locator("select").select_option("1000")
    page.locator(".player").press(" ")
    expect(page.locator(".question")).to_contain_text("question 1 of 6")
    expect(page.locator("[data-do=play]")).to_have_text("Play")


def test_lines_are_ordered_by_mouse_and_by_keyboard_and_coached(lab):
    lab.new_notebook(PARSONS)
    lab.run_all()
    board, mouse = lab.output(0).locator(".cw-explorer"), lab.page.mouse

    def line(text):
        return board.get_by_role("group", name=text, exact=True)

    def check(verdict):
        board.get_by_role("button", name="Check").click()
        expect(board).to_contain_text(verdict)

    check("Put some lines in the function first")
    for text in ("if n == 0:", 'return ""', 'return "*" + stars(n)'):
        line(text).locator(".code").click()
    check("Indent the lines")
    board.get_by_role("button", name="Hint").press("Enter")
    expect(board).to_contain_text("Start with no stars.")
    line('return ""').press("ArrowRight")
    check("It never stops")
    line('return "*" + stars(n)').press("Enter")
    expect(board).not_to_contain_text("It never stops")
    start, end = line('return "*" + stars(n - 1)').bounding_box(), line('return ""').bounding_box()
    mouse.move(start["x"] + 40, start["y"] + 9)
    mouse.down()
    mouse.move(start["x"] + 66, end["y"] + end["height"], steps=6)
    mouse.up()
    check("Passed")
    lab.run_all()  # the arrangement outlasts the cell
    check("Passed")
