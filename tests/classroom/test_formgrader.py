"""Real Formgrader and a real feedback page, in a browser."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch_chromium
from tests.browser.lab import PATIENCE_MS, running_lab
from tests.classroom.sums import marks, solved

MARKUP = "</script></pre></textarea><img src=x onerror='window.injected=1' class=injected>"
CUT_OFF = """[...document.querySelectorAll("html, pre, .typed")]
    .filter(each => each.scrollWidth > each.clientWidth + 1).length"""


@pytest.mark.browser
@pytest.mark.sandbox
def test_autograde_marks_and_no_markup_gets_through(course, tmp_path):
    answer = f"def total(numbers):\n    print({MARKUP!r})\n    raise ValueError({MARKUP!r})"
    paper = (
        solved(course, MARKUP).answer("total", answer).add(MARKUP, "markdown").add(MARKUP, "raw")
    )
    paper.add("A long **paragraph** wraps. " * 50, "markdown").add("x = 1" + " + 1" * 200)
    output = {"output_type": "display_data", "data": {"text/html": MARKUP}, "metadata": {}}
    paper.answer_cell("total")["outputs"] = [output]
    paper.save(course.submitted("sums", "Zoë O'Brien"))

    (tmp_path / "home").mkdir()
    with sync_playwright() as playwright, running_lab(course.root, tmp_path / "home") as server:
        address, token = server
        page = launch_chromium(playwright).new_page()
        page.set_default_timeout(PATIENCE_MS)
        # Formgrader asks the web for MathJax.
        page.route(lambda url: not url.startswith((address, "file:")), lambda route: route.abort())
        page.goto(f"{address}/lab?token={token}")
        page.goto(f"{address}/formgrader/manage_submissions/sums")
        page.click("td.autograde a")
        page.wait_for_selector("#success-modal, #error-modal")
        expect(page.locator("#success-modal")).to_be_visible()
        assert marks(course)["Zoë O'Brien"]["score"] == "3"
        page.reload()
        expect(page.locator("td.student-name")).to_have_text("O'Brien, Zoë")

        page.goto(f"{address}/formgrader/gradebook/sums/sums")
        submission = page.get_attribute("td.name a", "href")
        page.goto(address + submission)
        expect(page.locator(".typed strong").first).to_have_text("paragraph")
        assert page.evaluate(CUT_OFF) == 0
        for url in (address + submission, course.feedback("sums", "Zoë O'Brien").as_uri()):
            page.goto(url)
            assert "class=injected" in page.inner_text("body")
            assert page.locator(".injected").count() == 0
            assert page.evaluate("window.injected") is None
        expect(page.locator(".coursework-player button").first).to_be_visible()
