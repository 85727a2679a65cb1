"""A quiz in real JupyterLab: by mouse and keyboard, reopened, and untrusted."""

import nbformat
import pytest
from playwright.sync_api import expect

from coursework import quiz
from tests.browser.conftest import browser, lab, lab_server, page  # noqa: F401 (fixtures)

pytestmark = pytest.mark.browser


def assert_options_open_one_by_one(output, key):
    expect(output.locator("summary")).to_have_count(4)
    expect(output.get_by_text("✓ Right")).to_be_hidden()
    output.get_by_text("(b) 3").click()
    expect(output.get_by_text("which is the base case")).to_be_visible()
    expect(output.get_by_text("✓ Right")).to_be_hidden()
    output.page.keyboard.press("Tab")
    output.page.keyboard.press(key)
    expect(output.get_by_text("✓ Right")).to_be_visible()


def test_run_and_reopened(lab):  # noqa: F811
    lab.new_notebook('from coursework import quiz\nquiz("base-cases")')
    lab.run_all()
    assert_options_open_one_by_one(lab.output(0), "Enter")
    lab.save_restart_reopen()
    assert_options_open_one_by_one(lab.output(0), "Space")


def test_untrusted(lab):  # noqa: F811
    output = nbformat.v4.new_output("display_data", {"text/html": quiz("base-cases").html()})
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, lab.folder / "downloaded.ipynb")
    lab.open("downloaded.ipynb")
    assert_options_open_one_by_one(lab.output(0), "Space")
    expect(lab.output(0).locator("[onkeydown]")).to_have_count(0)  # so it really was untrusted
