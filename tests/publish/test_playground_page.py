"""The playground of a published site, in Chromium."""

import json
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.edition import REACHES
from tests.browser.lab import PATIENCE_MS
from tests.cli.own_lessons import NAME

pytestmark = [pytest.mark.edition, pytest.mark.browser]

SLOWLY = {"timeout": PATIENCE_MS}


@pytest.fixture(scope="module")
def page(student):
    """A tab in a browser that holds a student's work."""
    page = student.page.context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    return page


def run(page, site, code=None, **more):
    if code is not None:
        page.goto(f"{site.address}/play/index.html#{urlencode({'code': code, **more})}")
        expect(page.locator("#status")).to_contain_text("Read this code")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#status")).not_to_have_text("Running…", **SLOWLY)


def test_each_example_plays(page, site):
    page.goto(f"{site.address}/play/index.html")
    expect(page.locator("#status")).to_contain_text("Press Run")
    names = page.locator("#examples option").all_inner_texts()[1:]
    assert len(names) >= 4
    for name in names:
        page.get_by_label("Examples").select_option(name)
        expect(page.locator("#status")).to_contain_text("Read this code")
        run(page, site)
        expect(page.locator(".counter")).to_contain_text("1 /")
        expect(page.locator(".notice")).to_be_hidden()


def test_a_link_holds_the_code_and_the_step(page, site):
    code = "def f(n):\n    return n and f(n - 1)  # 100% ♛ & <b>+</b>\nprint('<b>')\nf(3)"
    run(page, site, code, step=4)
    expect(page.locator(".counter")).to_contain_text("4 /")
    expect(page.locator("#printed")).to_have_text("<b>\n0")
    page.get_by_text("Step ›").click()
    page.wait_for_url("**step=5")
    assert parse_qs(urlsplit(page.url).fragment) == {"code": [code], "step": ["5"]}
    page.reload()
    expect(page.locator("#status")).to_contain_text("Read this code")
    page.wait_for_timeout(3000)
    expect(page.locator("#printed")).to_be_hidden()  # nothing runs until it is asked to
    page.locator(".cm-content").press("Control+End")
    page.keyboard.type(" or f(1)")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".title")).to_have_text("f(1)", **SLOWLY)
    expect(page.locator(".counter")).to_contain_text("1 /")


def test_a_syntax_error_is_not_blamed_on_a_missing_call(page, site):
    run(page, site, "def f(n)\n    return n\nf(1)")
    expect(page.locator("#printed")).to_contain_text("SyntaxError")
    expect(page.locator("#status")).to_contain_text("must run as far as a call")


def test_an_endless_program_can_be_stopped(page, site):
    page.goto(f"{site.address}/play/index.html#{urlencode({'code': 'while True: print(1)'})}")
    page.get_by_role("button", name="Run").click()
    page.wait_for_timeout(4000)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#status")).to_have_text("Stopped.")
    run(page, site, "from functools import cache\n@cache\ndef up(n):\n    return up(n + 1)\nup(0)")
    expect(page.locator(".notice")).to_be_visible()


def test_the_code_reaches_neither_the_students_work_nor_the_server(page, site):
    run(page, site, REACHES.format(address=f"{site.address}/files/data/walls.txt?from-sandbox"))
    expect(page.locator("#printed")).to_have_text("origin null, storage refused, network refused")
    assert "from-sandbox" not in json.dumps(site.sent)


def test_a_forged_recording_is_refused(page, site):
    forge = "import js\njs.eval('''{const send = MessagePort.prototype.postMessage;"
    forge += "MessagePort.prototype.postMessage = function () {"
    forge += "send.call(this, {result: '<i id=forged>', printed: {}}) }}''')"
    run(page, site, forge)
    expect(page.locator("#status")).to_contain_text("not a recording")
    expect(page.locator("#forged")).to_have_count(0)


def test_a_card_in_a_notebook_opens_in_the_playground(student, site):
    student.open(NAME)
    student.run_all()
    expect(student.page.get_by_text("Send to a tutor")).to_have_count(0)
    student.run_new_cell("unrelated = 1")
    student.run_new_cell("import mazes\ndef triangle(n):\n    return n and triangle(n - 1)")
    card = student.run_new_cell("check('my-triangle', triangle)")
    card.get_by_text("Step ›").click()
    step = card.locator(".counter").inner_text()
    with student.page.context.expect_page() as opened:
        student.page.get_by_text("Send to a tutor").click()
    with opened.value as page:
        expect(page.locator("#status")).to_contain_text("Copy link", **SLOWLY)
        expect(page.locator(".cm-content")).not_to_contain_text("unrelated")
        run(page, site)
        expect(page.locator("#printed")).to_contain_text("✗")
        expect(page.locator(".counter")).to_have_text(step)
