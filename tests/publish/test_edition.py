"""The published site in Chromium: under a sub-path, with no way to reach another host."""

import json
import os
import re
import zipfile

import pytest
from playwright.sync_api import expect

from coursework.classroom.assignment import load_assignment
from coursework.classroom.course import create_course
from coursework.classroom.release import release
from coursework.cli import main
from coursework.cli.lessons import lessons_in, update_lessons
from coursework.support import notebooks_folder
from tests.browser.edition import Edition
from tests.browser.lab import PANEL, PATIENCE_MS
from tests.browser.test_lessons import SCENE, touch_a_control
from tests.classroom.papers import Paper, read_csv
from tests.cli.own_lessons import NAME, write_own_lessons
from tests.publish.leaks import leaks

pytestmark = [pytest.mark.edition, pytest.mark.browser]

LESSONS = [path.name for path in lessons_in(notebooks_folder())]
MAX_FIRST_BYTES = 31_000_000
PLAYER_DATA = re.compile(r'class="coursework-player[^>]*><script type="application/json">(.*?)</')
SLOWLY = {"timeout": PATIENCE_MS}
LAB_SPLASH_MS = 12_000  # after which JupyterLab's own loading screen would open a dialog

UPGRADED = "performance.getEntriesByType('resource').some(({name}) => name.endsWith('.whl'))"
# Holds an upgrade up, once it has read or saved a file, until `resume()`.
PAUSE_AFTER = """([method, path]) => Object.defineProperty(window, "jupyterapp", {
    configurable: true,
    set(app) {
        Object.defineProperty(window, "jupyterapp", {value: app});
        const {contents} = app.serviceManager, plain = contents[method].bind(contents);
        contents[method] = async (name, options) => {
            const result = await plain(name, options);
            if (name === path && !window.resume) await new Promise(go => { window.resume = go });
            return result;
        };
    },
})"""


def saved_text(cell):
    """What a cell printed and returned. A widget shows differently once it is live."""
    outputs = cell.get("outputs", [])
    results = [each["data"] for each in outputs if each["output_type"] == "execute_result"]
    return (
        "".join("".join(each["text"]) for each in outputs if each.get("name") == "stdout"),
        ["".join(data.get("text/plain", "")) for data in results if len(data) == 1],
    )


def stories(cell):
    """The data of each player that a cell shows: its steps, sentences, values and pictures."""
    pages = ("".join(each.get("data", {}).get("text/html", "")) for each in cell.get("outputs", []))
    return [json.loads(data) for page in pages for data in PLAYER_DATA.findall(page)]


def test_the_site_holds_no_oracle_or_model_answer(site):
    ours = [
        path for path in site.folder.rglob("*") if not path.name.startswith(("numpy", "python_"))
    ]
    assert any(path.name.startswith("recursion_coursework") for path in ours)
    assert list(leaks(ours)) == []
    assert not (site.folder / "files" / "answers.py").exists()


def test_a_first_visit_is_light_and_stays_on_the_site(browser, site):
    with browser.new_context() as context:
        requests = []
        context.on("request", lambda request: requests.append(request.url))
        site.sent.clear()
        student = Edition(context.new_page(), site.address)
        student.visit()
        assert student.name == LESSONS[0]
        student.run_first_cell()
        assert student.failures() == []
        assert sum(size for _, size in site.sent) < MAX_FIRST_BYTES
        assert [url for url in requests if re.match(r"https?://(?!127\.0\.0\.1:)", url)] == []
        notice = student.page.locator(".cw-notice", has_text="only in this browser")
        expect(notice).to_be_visible()
        student.wait_until_offline_ready()
        site.sent.clear()
        student.visit()
        student.run_first_cell()
        expect(notice).to_have_count(0)
        assert site.sent == []


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_as_it_does_when_installed(student, name):
    student.open(name)
    student.run_all()
    assert student.failures() == []
    saved = json.loads((notebooks_folder() / name).read_bytes())["cells"]
    ran = student.cells()[: len(saved)]
    assert all(cell["execution_count"] for cell in ran if cell["cell_type"] == "code")
    assert list(map(saved_text, ran)) == list(map(saved_text, saved))
    for ours, theirs in zip(saved, ran, strict=True):
        assert stories(theirs) == stories(ours), "".join(ours["source"])
    if name == LESSONS[0]:  # the opening notebook has no explorer
        return
    explorer = student.show_first("application/vnd.jupyter.widget-view+json", ".cw-explorer")
    expect(explorer.get_by_role("status").first).to_be_attached(**SLOWLY)
    explorer.hover()  # which waits until the notebook has stopped scrolling
    before = explorer.evaluate(SCENE)
    touch_a_control(explorer)
    student.page.wait_for_function(
        f"([explorer, before]) => ({SCENE})(explorer) !== before",
        arg=[explorer.element_handle(), before],
    )


def test_the_tools_work_and_say_what_a_browser_cannot_do(student):
    student.open(NAME)
    shown = student.run_new_cell("from coursework import *\nprogress()")
    expect(shown).to_contain_text("my-triangle")  # before any cell has imported its module
    run = student.run_new_cell
    player = run("def down(n):\n    return n and down(n - 1)\ntrace(down, 2)")
    player.get_by_text("Step ›").click()
    expect(player.get_by_text("2 /")).to_be_visible()
    expect(run("hint('my-triangle')")).to_contain_text("Start from n - 1.")
    expect(run("from coursework import pictures, queens\nqueens.count(12)")).to_have_text(
        re.compile("14200")
    )
    pool = "from concurrent.futures import *\nsum(ThreadPoolExecutor().map(abs, [-40, 2]))"
    expect(run(pool)).to_contain_text("42")
    slow = "import time\nfrom coursework.support import with_progress\n"
    slow += "for _ in with_progress(range(9), 9, 'Waiting'): time.sleep(0.5)\nprint('done')"
    shown = run(slow, wait=False)
    expect(shown).to_contain_text("Waiting:")
    expect(shown).to_have_text("done")
    expect(run("queens.count(16)")).to_contain_text("no Numba and no threads")
    table = run("pictures.growth_plot([1, 2], {'moves': [1, 3]})")
    expect(table.locator("td")).to_have_text(["1", "1", "2", "3"])
    expect(run("queens.count_from??")).to_contain_text("the lowest bit that is set")


def test_a_cell_that_never_ends_has_a_way_out(student):
    student.open(NAME)
    run, page = student.run_new_cell, student.page
    runaway = "from functools import cache\n@cache\ndef up(n):\n    return up(n + 1)\nup(0)"
    expect(run(runaway, wait=False)).to_contain_text("RecursionError", **SLOWLY)
    expect(run("while True: print(end='.')", wait=False)).to_contain_text("was stopped", **SLOWLY)
    expect(run("print('looping')\nwhile True: pass", wait=False)).to_contain_text("looping")
    page.locator(PANEL).get_by_role("button", name="Interrupt the kernel").click()
    student.accept_restart()
    expect(run("6 * 7", wait=False)).to_contain_text("42", **SLOWLY)
    assert "while True: pass" in json.dumps(student.stored(NAME))
    spin = "from coursework import widgets\ndef spin(n):\n    while n: pass\n"
    run(f"{spin}widgets.explore(spin, n=(0, 1))").get_by_role("slider").press("ArrowRight")
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == 'busy'"
    )
    page.locator(PANEL).get_by_role("button", name="Interrupt the kernel").click()
    student.accept_restart()
    run("import ctypes\nctypes.CDLL(None).abort()", wait=False)
    expect(page.get_by_text("Python has crashed")).to_be_visible()
    student.accept_restart()


@pytest.mark.sandbox
def test_an_assignment_goes_from_the_site_through_the_marker(student, tmp_path, monkeypatch):
    course = create_course(tmp_path / "class")
    release(course, load_assignment(course, "trees"))
    page = student.page
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload Files").click()
    chooser.value.set_files(course.release("trees"))
    listed = page.locator(".jp-DirListing-item", has_text="trees.ipynb").last
    expect(listed).to_contain_text(re.compile(r"(?<!-)trees\.ipynb"), **SLOWLY)
    student.open("trees.ipynb")
    answered = Paper(course, "trees", "s123").solve()
    student.type_cells(["".join(cell["source"]) for cell in answered.cells])
    student.run_all()
    assert student.failures() == []
    total = sum(question.points for question in answered.questions.values())
    verified = next(cell for cell in student.cells() if cell["id"] == "verify")
    assert f"{total:g} of {total:g} points" in json.dumps(verified["outputs"])

    with page.expect_download() as download:
        student.command("docmanager:download")
    download.value.save_as(tmp_path / "inbox" / "Ada.ipynb")
    monkeypatch.chdir(course.root)
    assert main(["class", "grade", "trees", str(tmp_path / "inbox")]) == 0
    (row,) = read_csv(course.grades("trees.csv"))
    assert (float(row["score"]), row["status"]) == (total, "ok")


def test_work_survives_a_reload_and_a_new_site_and_can_be_downloaded(browser, site, tmp_path):
    student = Edition(browser.new_page(viewport={"width": 1280, "height": 900}), site.address)
    student.visit("?path=41-untouched.ipynb")
    student.run_all()
    expect(student.output(1)).to_contain_text("four walls")
    student.open(NAME)
    student.type_cells(["# My notes ♛"])
    student.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    # Only an upgrade fetches a wheel from the page itself. A kernel does so from its worker.
    student.page.add_init_script("performance.setResourceTimingBufferSize(5000)")
    student.visit()
    student.open(NAME)  # JupyterLab saves its layout late, and so may have reopened the other one
    expect(student.cell(0)).to_contain_text("My notes ♛")
    assert not student.page.evaluate(UPGRADED)

    write_own_lessons(site.own, title="# Version 2")
    (site.own / "helpers" / "limits.py").write_bytes(b"\xef\xbb\xbfTOP = 13  # from Notepad\r\n")
    (site.own / "41-untouched.ipynb").write_bytes((site.own / NAME).read_bytes())
    site.publish()
    student.visit("?path=41-untouched.ipynb")
    assert student.page.evaluate(UPGRADED)
    spare = NAME.replace(".ipynb", "-new.ipynb")
    expect(
        student.page.get_by_text(f"Kept your {NAME}; the new version is {spare}")
    ).to_be_visible()
    assert student.page.locator(".cw-notice").inner_text().count("Kept") == 1
    student.open("41-untouched.ipynb")
    expect(student.cell(0)).to_contain_text("Version 2")
    shown = student.run_new_cell("from coursework import progress\nprogress()")
    expect(shown).to_contain_text("✓ my-triangle")

    with zipfile.ZipFile(student.download_all()) as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "recursion-course"
    assert "My notes ♛" in (folder / NAME).read_text(encoding="utf-8")
    assert "Version 2" in (folder / spare).read_text(encoding="utf-8")
    assert (folder / "data" / "walls.txt").read_text() == "four walls"
    assert any("my-triangle" in path.read_text() for path in folder.glob(".coursework-progress*"))
    assert set(LESSONS) < {path.name for path in folder.iterdir()}
    assert "TOP = 13" in (folder / "helpers" / "limits.py").read_text()

    # The same record serves an installed course, which so knows what is unedited.
    write_own_lessons(site.own, title="# Version 3")
    news = update_lessons(notebooks_folder(), folder, [site.own])
    assert f"Kept your {NAME}; the new version is {spare}" in news
    assert "Updated limits.py" in news


def test_an_upgrade_survives_a_stale_cache_another_tab_a_closed_tab_and_a_long_wait(browser, site):
    def publish(version, *names):
        write_own_lessons(site.own, title=version)
        (site.own / "data" / "walls.txt").write_text(version)
        for name in names:
            (site.own / name).write_bytes((site.own / NAME).read_bytes())
        site.publish()

    def paused_after(method, path):
        tab = Edition(context.new_page(), site.address)
        tab.page.add_init_script(f"({PAUSE_AFTER})({json.dumps([method, path])})")
        tab.page.goto(f"{site.address}/lab/index.html")
        tab.page.wait_for_function("Boolean(window.resume)")
        return tab

    edited, untouched, dropped = "42-edited.ipynb", "43-untouched.ipynb", "44-dropped.ipynb"
    publish("Old", edited, untouched, dropped)
    for path in [*site.folder.glob("files/**/*"), *site.folder.glob("api/**/*")]:
        os.utime(path, (0, 1e9))  # the older a file, the longer a browser trusts its copy
    with browser.new_context() as context:
        old = Edition(context.new_page(), site.address)
        old.visit(f"?path={edited}")
        old.run_new_cell("")
        assert old.stored("data/walls.txt") == old.title_of(untouched) == "Old"
        old.page.evaluate(
            """async path => {
                const {contents} = jupyterapp.serviceManager;
                await contents.save(path, await contents.get(path, {content: true}));
                await jupyterapp.shell.currentWidget.context.save();
            }""",
            untouched,
        )
        (site.own / dropped).unlink()
        publish("New", edited, untouched)

        racing = paused_after("get", edited)
        old.type_cells(["Mine"])
        old.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        racing.page.evaluate("resume()")
        expect(racing.page.get_by_text("saved in another tab")).to_be_visible(**SLOWLY)
        old.page.close()
        racing.page.close()

        paused_after("save", "42-edited-new.ipynb").page.close()

        slow = paused_after("save", untouched)
        expect(slow.page.get_by_text("Bringing yours up to date")).to_be_visible()
        waiting = Edition(context.new_page(), site.address)
        waiting.page.goto(f"{site.address}/lab/index.html")
        slow.page.wait_for_function(f"performance.now() > {LAB_SPLASH_MS} + 5000")
        expect(slow.page.locator(".jp-Dialog")).to_have_count(0)
        slow.page.evaluate("resume()")
        for tab in (slow, waiting):
            tab.wait_for_notebook()
        expect(slow.page.locator(".cw-notice")).to_contain_text(
            "new version is 42-edited-new.ipynb"
        )
        expect(waiting.page.locator(".cw-notice")).to_have_count(0)
        titles = [slow.title_of(name) for name in (edited, "42-edited-new.ipynb", untouched)]
        assert titles == ["Mine", "New", "New"]
        assert slow.stored("data/walls.txt") == "New"
        slow.page.evaluate("path => jupyterapp.serviceManager.contents.delete(path)", edited)
        assert slow.title_of(edited) == "New"
        context.set_offline(True)
        assert slow.title_of("42-edited-new.ipynb") == slow.title_of(untouched) == "New"
