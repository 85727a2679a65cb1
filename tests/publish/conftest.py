"""One published site for all the tests of the browser edition, served under a sub-path."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from coursework.cli import main
from tests.browser.edition import Edition, launch_offline_chromium, serving
from tests.cli.own_lessons import NAME, write_own_lessons

PATH = "~ada/term 1"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    root, own = tmp_path_factory.mktemp("www"), write_own_lessons(tmp_path_factory.mktemp("own"))
    (own / "41-untouched.ipynb").write_bytes((own / NAME).read_bytes())

    def publish():
        assert main(["publish", str(root / PATH), "--add", str(own)]) == 0

    publish()
    with serving(root) as (address, sent):
        yield SimpleNamespace(
            folder=root / PATH, own=own, address=f"{address}/{PATH}", sent=sent, publish=publish
        )


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_offline_chromium(playwright)


@pytest.fixture(scope="module")
def student(browser, site):
    """One visitor for most of a file's tests, since each new one must load everything again."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    student = Edition(context.new_page(), site.address)
    student.visit()
    student.dismiss_notices()
    return student
