"""Each lesson, as a student first meets it: Run All, then touch a control."""

import pytest
from playwright.sync_api import expect

from coursework.cli.lessons import lessons_in, update_lessons
from coursework.support import notebooks_folder
from tests.browser.lab import PANEL

pytestmark = pytest.mark.browser

SCENE = """explorer => [...explorer.querySelectorAll(".widget-html-content")]
    .map(part => part.innerHTML).join()"""


def touch_a_control(explorer):
    if (squares := explorer.locator(".cw-squares button")).count():
        squares.last.click()
    elif (sliders := explorer.get_by_role("slider")).count():
        now, lowest = (sliders.last.get_attribute(f"aria-value{end}") for end in ("now", "min"))
        sliders.last.press("ArrowRight" if now == lowest else "ArrowLeft")
    elif (boxes := explorer.locator("input[type=text]")).count():
        boxes.last.fill("?")
    else:
        explorer.get_by_role("button").first.click()


@pytest.mark.parametrize("name", [path.name for path in lessons_in(notebooks_folder())])
def test_run_all_shows_no_error_and_a_control_responds(lab, name):
    update_lessons(notebooks_folder(), lab.folder)
    lab.open(name)
    lab.run_all()
    assert lab.errors() == []
    explorer = lab.page.locator(f"{PANEL} .cw-explorer").first
    expect(explorer.get_by_role("status").first).to_be_attached()
    before = explorer.evaluate(SCENE)
    touch_a_control(explorer)
    lab.page.wait_for_function(
        f"([explorer, before]) => ({SCENE})(explorer) !== before",
        arg=[explorer.element_handle(), before],
    )
