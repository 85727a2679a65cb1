"""A student's main path, and the playground's sandbox, in each of the three browser engines."""

import json
import shutil
import zipfile
from base64 import b64decode
from io import BytesIO
from urllib.parse import quote, urlencode

import pytest

from tests.browser import engines
from tests.browser.edition import REACHES
from tests.exercises.model_answers import MODEL_ANSWERS

pytestmark = [pytest.mark.edition, pytest.mark.browser]

LESSON = "01-thinking-recursively.ipynb"
PROGRAMS = {
    "chromium": [],
    "firefox": [shutil.which("firefox-esr") or shutil.which("firefox")],
    "webkit": [shutil.which("WebKitWebDriver"), shutil.which("Xvfb")],
}
PANEL = "jupyterapp.shell.currentWidget"
LAST_CELL = f"{PANEL}.content.activeCell.node"
# WebKit's test browser asks where to save a download in a window that its driver cannot reach.
CATCH_DOWNLOAD = """void (HTMLAnchorElement.prototype.click = async function () {
    const reader = new FileReader();
    reader.onload = () => { window.downloaded = reader.result.split(",")[1] };
    reader.readAsDataURL(await (await fetch(this.href)).blob());
})"""


@pytest.fixture(scope="module", params=PROGRAMS)
def engine(request, tmp_path_factory):
    if not all(PROGRAMS[request.param]):
        pytest.skip(f"{request.param} or its driver is not installed")
    folder = tmp_path_factory.mktemp(request.param)
    with getattr(engines, request.param)(folder) as engine:
        engine.folder = folder
        yield engine


def visit(engine, site, page):
    engine.goto(f"{quote(site.address, safe=':/~')}/{page}")


def open_lesson(engine, site):
    visit(engine, site, f"lab/index.html?path={LESSON}")
    engine.wait_for(f"{PANEL}.context.isReady && !!{PANEL}.sessionContext.session.kernel")
    return engine.evaluate(
        """[...document.querySelectorAll(".cw-notice")]
            .map(notice => [notice.textContent, notice.lastChild.click()][0]).join()"""
    )


def run_new_cell(engine, source):
    engine.evaluate(
        f"""await (async notebook => {{
            notebook.model.sharedModel.addCell({{cell_type: "code", source: {json.dumps(source)}}});
            notebook.deselectAll();
            notebook.activeCellIndex = notebook.widgets.length - 1;
            await jupyterapp.commands.execute("notebook:run-cell");
            await notebook.scrollToItem(notebook.activeCellIndex);
        }})({PANEL}.content)"""
    )


def shows(engine, element, text):
    engine.wait_for(
        f"{element}.scrollIntoView() ?? {element}.innerText.includes({json.dumps(text)})"
    )


def download_all(engine):
    button = "document.querySelector('.cw-download')"
    if isinstance(engine, engines.WebKit):
        engine.evaluate(CATCH_DOWNLOAD)
        engine.click(button)
        return BytesIO(b64decode(engine.wait_for("window.downloaded")))
    engine.click(button)
    path = engine.folder / "recursion-course.zip"
    for _ in range(120):
        if not zipfile.is_zipfile(path):
            engine.evaluate("await new Promise(resolve => setTimeout(resolve, 500))")
    return path


def test_the_main_path(engine, site):
    notice = open_lesson(engine, site)
    assert "only in this browser" in notice
    assert "cannot reach your files" not in notice
    assert ("seven days" in notice) == isinstance(engine, engines.WebKit)
    engine.evaluate("await jupyterapp.commands.execute('notebook:run-all-cells')")
    cells = engine.evaluate(f"{PANEL}.context.model.toJSON().cells")
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert all(cell["execution_count"] for cell in code)
    assert [each for cell in code for each in cell["outputs"] if "ename" in each] == []

    run_new_cell(engine, "widgets.HanoiExplorer(1)")
    engine.click(f"{LAST_CELL}.querySelectorAll('.cw-explorer button')[1]")
    shows(engine, LAST_CELL, "Solved")

    run_new_cell(engine, "order_lines('order-repeat')")
    board = f"{LAST_CELL}.querySelector('[data-board]').shadowRoot"
    engine.click(f"{board}.querySelector('.line .code')")
    engine.click(f"{board}.querySelector('.check')")
    shows(engine, LAST_CELL, "✗")

    run_new_cell(engine, "trace(factorial, 3)")
    player = f"{LAST_CELL}.querySelector('.coursework-player').shadowRoot"
    engine.click(f"{player}.querySelector('[data-do=next]')")
    engine.press("ArrowRight")
    shows(engine, f"{player}.querySelector('.counter')", "3 /")
    engine.press("End")
    shows(engine, f"{player}.querySelector('.sentence')", "6")

    runaway = "from functools import cache\n@cache\ndef up(n):\n    return up(n + 1)\n"
    run_new_cell(engine, f"{runaway}try: up(0)\nexcept RecursionError: print('too', 'deep')")
    shows(engine, LAST_CELL, "too deep")
    run_new_cell(engine, f"{MODEL_ANSWERS['reverse']}\ncheck('reverse', reverse)  # mine")
    shows(engine, LAST_CELL, "✓ Passed")
    engine.wait_for(f"!{PANEL}.context.model.dirty")

    assert open_lesson(engine, site) == ""
    run_new_cell(engine, "from coursework import progress\nprogress(1)")
    shows(engine, LAST_CELL, "✓ reverse")
    with zipfile.ZipFile(download_all(engine)) as archive:
        assert b"# mine" in archive.read(f"recursion-course/{LESSON}")
        assert b"reverse" in archive.read("recursion-course/.coursework-progress")


def test_the_playground_is_sealed_and_can_be_stopped(engine, site):
    def run(code):
        visit(engine, site, f"play/index.html#{urlencode({'code': code})}")
        shows(engine, "document.querySelector('#status')", "Read this code")
        engine.click("document.querySelector('#run')")

    run("while True: pass")
    engine.evaluate("await new Promise(resolve => setTimeout(resolve, 5000))")
    engine.click("document.querySelector('#stop')")
    shows(engine, "document.querySelector('#status')", "Stopped.")
    run(REACHES.format(address=f"{site.address}/files/data/walls.txt?from-sandbox"))
    printed = engine.wait_for("document.querySelector('#printed').textContent")
    assert printed.strip() == "origin null, storage refused, network refused"
    player = "document.querySelector('.coursework-player').shadowRoot"
    shows(engine, f"{player}.querySelector('.counter')", "1 /")
    assert "from-sandbox" not in json.dumps(site.sent)
