"""Each lesson, as a student first meets it: Run All, then touch a control."""

import nbformat
import pytest
from playwright.sync_api import expect

from coursework.cli.lessons import lessons_in, update_lessons
from coursework.support import notebooks_folder
from tests.browser.lab import PANEL, Lab

pytestmark = pytest.mark.browser

SAMPLE = ("02", "12")  # for `make test`, where nbval runs them all; `make audit` opens the others
SCENE = """explorer => [...explorer.querySelectorAll(".widget-html-content")]
    .map(part => part.innerHTML).join()"""


@pytest.fixture(scope="module")
def tab(browser, lab_server):
    """One for all these tests, as JupyterLab takes longer to load than a lesson does to run."""
    with browser.new_page(viewport={"width": 1000, "height": 900}) as page:
        yield Lab(page, *lab_server)


@pytest.fixture
def lab(tab):
    yield tab
    tab.discard_notebook()


def touch_a_control(explorer):
    if (squares := explorer.locator(".cw-squares button")).count():
        squares.last.click()
    elif (lines := explorer.locator("[data-board] .line .code")).count():
        lines.first.click()
        explorer.get_by_role("button", name="Check", exact=True).click()
    elif (sliders := explorer.get_by_role("slider")).count():
        now, lowest = (sliders.last.get_attribute(f"aria-value{end}") for end in ("now", "min"))
        sliders.last.press("ArrowRight" if now == lowest else "ArrowLeft")
    elif (boxes := explorer.locator("input[type=text]:enabled")).count():
        boxes.last.fill("?")
    else:
        explorer.get_by_role("button").first.click()


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(path.name, marks=() if path.name.startswith(SAMPLE) else pytest.mark.audit)
        for path in lessons_in(notebooks_folder())[1:]  # the opening notebook has no explorer
    ],
)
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


def test_a_fresh_lesson_shows_an_answer_only_when_asked(lab):
    update_lessons(notebooks_folder(), lab.folder)
    lab.open("02-eight-queens.ipynb")
    notebook = lab.page.locator(PANEL)
    expect(notebook.locator("p", has_text="How hard did")).to_be_visible()
    for answer in ("Of the 113 guesses", "the whole of column 6", "in_column_6", "92 solutions"):
        expect(notebook.get_by_text(answer).locator("visible=true")).to_have_count(0)
    notebook.locator("details", has_text="Of the 113").get_by_text("Show the explanation").click()
    expect(notebook.locator("p", has_text="Of the 113 guesses")).to_be_visible()
    notebook.locator(".jp-Placeholder-content", has_text="The answer").first.click()
    expect(notebook.get_by_text("in_column_6").first).to_be_visible()


def test_a_student_may_skip_the_folded_answers(lab):
    update_lessons(notebooks_folder(), lab.folder)
    lesson = nbformat.read(lab.folder / "01-thinking-recursively.ipynb", 4)
    lesson.cells = [cell for cell in lesson.cells if "answer" not in cell.metadata.get("tags", [])]
    nbformat.write(lesson, lab.folder / "skipped.ipynb")
    lab.open("skipped.ipynb")
    lab.run_all()
    assert lab.errors() == []
    legend = lab.page.locator(f"{PANEL} .cw-explorer", has_text="time_needed")
    expect(legend).to_contain_text("18,446,744,073,709,551,615 moves")


def test_progress_stays_with_the_notebook_and_reads_a_record_left_elsewhere(lab):
    (lab.folder / "elsewhere").mkdir()
    released = '\n{"format": 1, "exercise": "hanoi", "passed": true}'
    (lab.folder / "elsewhere" / ".coursework-progress").write_text(released, encoding="utf-8")
    lab.new_notebook(
        "import os\nos.environ.pop('COURSEWORK_PROGRESS', None)\nfrom coursework import *",
        "check('there-and-back', [3, 2, 1, 10, 20, 30])",
        "%cd elsewhere",
        "check('peel', 'edcbbaa')\nprogress()",
        "%cd ..",
        "progress()",
    )
    lab.run_all()
    for name in ("there-and-back", "hanoi", "peel"):
        expect(lab.output(3)).to_contain_text(f"✓ {name}")
    expect(lab.output(5)).to_contain_text("✓ peel")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("quiz('base-case')", "There is no quiz called 'base-case'. Did you mean 'base-cases'?"),
        ("check('hanoy', 1)", "There is no exercise called 'hanoy'. Did you mean 'hanoi'?"),
    ],
)
def test_a_mistyped_name_shows_no_traceback(lab, call, message):
    lab.new_notebook(f"from coursework import *\n{call}")
    lab.run_all()
    expect(lab.output(0).locator(".jp-OutputArea-output")).to_have_text(message)
