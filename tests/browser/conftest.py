"""One browser and one JupyterLab for all the browser tests; a new tab for each."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch_chromium
from tests.browser.lab import Lab, running_lab

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    # Playwright holds the thread's event loop, so it must end before other tests need one.
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1000, "height": 900})
    yield page
    page.close()


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    with running_lab(folder, tmp_path_factory.mktemp("jupyter")) as (address, token):
        yield folder, address, token


@pytest.fixture
def lab(page, lab_server):
    lab = Lab(page, *lab_server)
    yield lab
    lab.shut_down_kernel()
