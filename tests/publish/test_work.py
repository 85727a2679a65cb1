"""Trying to lose a student's work in the browser edition, and failing."""

import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.edition import Edition, serving
from tests.browser.lab import PANEL, PATIENCE_MS
from tests.cli.own_lessons import NAME

pytestmark = [pytest.mark.edition, pytest.mark.browser]

OTHER = "41-untouched.ipynb"
SLOWLY = {"timeout": PATIENCE_MS}


def listed(student, name):
    return student.page.locator(".jp-DirListing-item").filter(
        has=student.page.get_by_text(name, exact=True)
    )


def rename(student, name, new_name):
    listed(student, name).click(button="right")
    student.page.locator(".lm-Menu").get_by_text("Rename", exact=True).click()
    student.page.locator(".jp-DirListing-editor").fill(new_name)
    student.page.keyboard.press("Enter")


def test_python_may_still_replace_a_file(student):
    student.open(NAME)
    code = "from pathlib import Path\nfrom coursework.support import write_file\n"
    code += "for text in 'ab': write_file(Path('x.txt'), text)\nprint('read', open('x.txt').read())"
    expect(student.run_new_cell(code)).to_contain_text("read b")


def test_a_new_file_does_not_take_the_name_of_an_uploaded_one(student):
    made = student.page.evaluate(
        """async () => {
            const {contents} = jupyterapp.serviceManager;
            await contents.save("untitled.txt", {type: "file", format: "text", content: "mine"});
            return (await contents.newUntitled({type: "file", ext: ".txt"})).path;
        }"""
    )
    assert (made, student.stored("untitled.txt")) == ("untitled1.txt", "mine")


def test_with_storage_full_a_download_holds_what_is_on_the_screen(student):
    student.open(NAME)
    student.run_new_cell("pass")
    student.wait_until_saved()
    page = student.page
    devtools = page.context.new_cdp_session(page)
    origin = {"origin": page.evaluate("location.origin")}
    devtools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    try:
        page.wait_for_timeout(31_000)  # Chromium goes on using the old quota for half a minute
        student.type_cells(["Just typed"])
        expect(page.get_by_text("no room left")).to_be_visible(**SLOWLY)
        expect(page.locator(".jp-Dialog")).to_have_count(0)
        assert student.title_of(NAME) != "Just typed"
        with zipfile.ZipFile(student.download_all()) as archive:
            assert b"Just typed" in archive.read(f"recursion-course/{NAME}")
        listed(student, NAME).click(button="right")
        with page.expect_download() as download:
            page.locator(".lm-Menu").get_by_text("Download", exact=True).click()
        assert "Just typed" in Path(download.value.path()).read_text(encoding="utf-8")
        rename(student, NAME, "elsewhere.ipynb")
        expect(page.locator(".jp-Dialog")).to_contain_text("no room left")
        page.locator(".jp-Dialog").get_by_role("button", name="Close").click()
    finally:
        devtools.send("Storage.overrideQuotaForOrigin", origin)
    student.wait_until_saved()
    assert student.title_of(NAME) == "Just typed"
    student.dismiss_notices()


def test_renaming_over_an_edited_lesson_asks_first(student):
    for name, text in [(OTHER, "Spare"), (NAME, "Precious")]:
        student.open(name)
        student.type_cells([text])
    student.wait_until_saved()
    rename(student, OTHER, NAME)
    expect(student.page.locator(".jp-Dialog").get_by_role("button", name="Cancel")).to_be_focused()
    student.page.keyboard.press("Enter")  # once too often
    expect(student.page.locator(".jp-Dialog")).to_have_count(0)
    assert (student.title_of(NAME), student.title_of(OTHER)) == ("Precious", "Spare")
    rename(student, OTHER, NAME)
    student.page.locator(".jp-Dialog").get_by_role("button", name="Overwrite").click()
    student.page.wait_for_function("!jupyterapp.shell.currentWidget?.context")  # it is closed
    for _ in range(60):
        if student.title_of(NAME) != "Spare":
            student.page.wait_for_timeout(500)
    assert student.title_of(NAME) == "Spare"


def test_two_tabs_share_their_text_and_keep_both_sides_of_a_conflict(browser, site):
    with browser.new_context() as context:
        first, second = (Edition(context.new_page(), site.address) for _ in range(2))
        for tab in (first, second):
            tab.visit(f"?path={NAME}")
        printing = "import time\nfor n in range(40):\n    print('tick', n)\n    time.sleep(0.2)"
        expect(first.run_new_cell(printing, wait=False)).to_contain_text("tick 20", **SLOWLY)
        expect(second.cell(2)).to_contain_text("time.sleep")
        for writer, reader, text in [(second, first, "From two"), (first, second, "From one")]:
            writer.type_cells([text])
            expect(reader.cell(0).locator(".jp-RenderedMarkdown")).to_have_text(text, **SLOWLY)

        # While this lock is held, neither tab can save.
        first.page.evaluate(
            """() => new Promise(held => navigator.locks.request(
                `recursion-coursework ${new URL("..", location)} files`,
                () => new Promise(release => held(void (window.release = release)))))"""
        )
        first.type_cells(["One's idea"])
        second.type_cells(["Two's idea"])
        first.page.evaluate("release()")
        copy = NAME.replace(".ipynb", "-other.ipynb")
        expect(listed(first, copy)).to_be_visible(**SLOWLY)
        assert {first.title_of(NAME), first.title_of(copy)} == {"One's idea", "Two's idea"}
        told = [tab.page.get_by_text("Both versions are kept").count() for tab in (first, second)]
        assert sorted(told) == [0, 1]
        for tab in (first, second):
            expect(tab.page.locator(".jp-Dialog")).to_have_count(0)


def test_a_download_is_restored_on_another_device_and_new_work_brings_a_reminder(browser, site):
    with browser.new_context() as laptop, browser.new_context() as tablet:
        old = Edition(laptop.new_page(), site.address)
        old.visit(f"?path={OTHER}")
        old.run_all()
        old.type_cells(["Only on the laptop"])
        old.open(NAME)
        old.type_cells(["Laptop"])
        old.page.evaluate(
            """async () => {
                const {contents} = jupyterapp.serviceManager;
                await contents.save("mine", {type: "directory"});
                await contents.save("mine/a.png", {format: "base64", content: "if8A"});
            }"""
        )
        old.wait_until_saved()
        reminder = old.page.get_by_text("work that you have not downloaded")
        old.page.add_init_script("{ const now = Date.now; Date.now = () => now() + 864e5 }")
        old.visit()
        expect(reminder).to_be_visible()
        archive = Path(old.download_all()).read_bytes()
        old.visit()
        expect(reminder).to_have_count(0)
        old.page.close()

        new = Edition(tablet.new_page(), site.address)
        new.visit(f"?path={NAME}")
        new.type_cells(["Tablet"])
        new.restore(b"not a zip")
        expect(new.page.get_by_text("restored: It is not a zip")).to_be_visible(**SLOWLY)
        new.restore(archive)
        expect(new.page.get_by_text("Restored your progress")).to_be_visible(**SLOWLY)
        spare = NAME.replace(".ipynb", "-restored.ipynb")
        titles = [new.title_of(name) for name in (NAME, spare, OTHER)]
        assert titles == ["Tablet", "Laptop", "Only on the laptop"]
        assert new.stored("mine/a.png") == "if8A"
        shown = new.run_new_cell("from coursework import progress\nprogress()")
        expect(shown).to_contain_text("✓ my-triangle")


def test_after_one_visit_no_network_is_needed(browser, site):
    with browser.new_context() as context:
        with serving(site.folder) as (address, _):
            student = Edition(context.new_page(), address)
            student.page.goto(f"{address}/course.json")
            student.visit(f"?path={NAME}")
            student.wait_until_offline_ready()
            student.page.go_back()
            assert student.page.url.endswith("course.json")
        context.new_cdp_session(student.page).send("Network.clearBrowserCache")
        student.visit()
        student.open(OTHER)
        student.run_all()
        expect(student.output(1)).to_contain_text("Passed")
        expect(student.run_new_cell("import numpy\nnumpy.arange(7).sum()")).to_contain_text("21")
        student.page.goto(f"{address}/play/")
        student.page.get_by_role("button", name="Run").click()
        expect(student.page.get_by_text("Step ›")).to_be_visible(**SLOWLY)


@pytest.mark.parametrize("width", [390, 820])
def test_a_small_screen_is_used_by_touch(browser, site, width):
    screen = {"viewport": {"width": width, "height": 800}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**screen) as context:
        student = Edition(context.new_page(), site.address)
        student.visit(f"?path={NAME}")
        page = student.page
        page.get_by_role("button", name="Got it").tap()
        for name in ("Download all my work", "Restore my work"):
            expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
        page.get_by_role("tab", name=re.compile("File Browser")).tap()
        listed(student, OTHER).tap()
        expect(page.locator("#filebrowser")).to_be_hidden()
        student.wait_for_notebook()
        assert student.name == OTHER
        student.open(OTHER)  # which closes the first notebook
        assert page.locator(PANEL).bounding_box()["width"] > 0.88 * width
        student.cell(1).locator(".jp-InputPrompt").tap()
        run = page.locator(PANEL).get_by_role("button", name="Run this cell and advance")
        assert min(run.bounding_box()["width"], run.bounding_box()["height"]) >= 32
        run.tap()
        expect(student.output(1)).to_contain_text("Passed", **SLOWLY)
        player = student.run_new_cell("from coursework import *\ntrace(triangle, 2)")
        player.get_by_text("Step ›").tap()
        expect(player.get_by_text("2 /")).to_be_visible()
        board = student.run_new_cell("order_lines('order-repeat')")
        board.locator(".line .code").first.tap()
        board.get_by_role("button", name="Check").tap()
        expect(board).to_contain_text("✗")
