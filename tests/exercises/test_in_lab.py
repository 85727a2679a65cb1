import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, lab, lab_server, page  # noqa: F401

pytestmark = pytest.mark.browser

ENDLESS = """
from coursework import check, progress

def reverse(text):
    while True:
        try:
            print(text)
        except:
            pass

check("reverse", reverse)
"""


def test_the_kernel_outlives_bad_answers_and_progress_outlives_the_kernel(lab):  # noqa: F811
    lab.new_notebook(
        ENDLESS,
        'check("reverse", lambda text: exit())',
        'check("reverse", lambda text: input())',
        'check("derive", "aacbbbb")',
    )
    lab.run_all()
    for cell, words in enumerate(["It never stops", "exit()", "input()", "Passed"]):
        expect(lab.output(cell)).to_contain_text(words)
    expect(lab.output(0).locator(".coursework-player").get_by_role("slider")).to_be_visible()
    assert lab.errors() == []

    lab.shut_down_kernel()
    lab.new_notebook("from coursework import progress\nprogress()")
    lab.run_all()
    expect(lab.output(0)).to_contain_text("✓ derive")


PASSES = """
from coursework import check

def reverse(text):
    if text == "":
        return ""
    return reverse(text[1:]) + text[0]

check("reverse", reverse)
"""


def test_a_pass_offers_questions_once_they_are_unfolded(lab):  # noqa: F811
    lab.new_notebook(PASSES)
    lab.run_all()
    player = lab.output(0).locator(".coursework-player")
    expect(player).to_be_hidden()
    lab.output(0).get_by_text("Can you predict your own code?").click()
    expect(player.get_by_role("slider")).to_be_visible()
