"""Chromium, Firefox and WebKit behind one small interface, since each has a driver of its own.

An element is given as a JavaScript expression. Clicks and keys go through the driver.
"""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.edition import launch_offline_chromium
from tests.browser.lab import PATIENCE_MS

KEYS = {"ArrowRight": "\ue014", "End": "\ue010"}  # WebDriver's codes
ASYNC = """const done = arguments[arguments.length - 1];
    (async () => ({}))()
        .then(value => done([value ?? null]), error => done([null, `${{error}}`]))"""


class Engine:
    def wait_for(self, expression):
        """Return the value of `expression`, once it is true."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        guarded = f"await (async () => {expression})().catch(() => null)"
        while not (value := self.evaluate(guarded)):
            assert time.monotonic() < deadline, f"Never true: {expression}"
            time.sleep(0.25)
        return value

    def click(self, element):
        """Click the middle of `element`, once it is in view and has stopped moving."""
        self.click_at(
            *self.wait_for(
                f"""{{
                    const element = {element}, middle = () => {{
                        const {{x, y, width, height}} = element.getBoundingClientRect();
                        return [x + width / 2, y + height / 2].map(Math.round);
                    }};
                    element.scrollIntoView({{block: "center"}});
                    const before = middle();
                    await new Promise(resolve => setTimeout(resolve, 300));
                    const top = element.getRootNode().elementFromPoint(...before);
                    return `${{before}}` === `${{middle()}}` && element.contains(top)
                        && !element.disabled && before;
                }}"""
            )
        )


class Chromium(Engine):
    def __init__(self, page):
        self.goto, self.click_at, self.press = page.goto, page.mouse.click, page.keyboard.press
        self.evaluate = lambda expression: page.evaluate(f"async () => ({expression})")


class Firefox(Engine):
    def __init__(self, client):
        self.client, self.goto = client, client.navigate

    def evaluate(self, expression):
        script = ASYNC.format(expression)
        value, *errors = self.client.execute_async_script(script, sandbox=None)
        assert not errors
        return value

    def click_at(self, x, y):
        mouse = self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(x, y).click().perform()

    def press(self, key):
        self.client.actions.sequence("key", "keyboard").send_keys(KEYS[key]).perform()


class WebKit(Engine):
    def __init__(self, driver):
        self.driver, self.goto = driver, driver.get

    def evaluate(self, expression):
        value, *errors = self.driver.execute_async_script(ASYNC.format(expression))
        assert not errors
        return value

    def click_at(self, x, y):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder

        actions = ActionBuilder(self.driver)
        actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def press(self, key):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver).send_keys(KEYS[key]).perform()


@contextmanager
def chromium(folder):
    """Start the browser, which saves downloads in `folder`. So do the next two functions."""
    with sync_playwright() as playwright:
        page = launch_offline_chromium(playwright).new_page()
        page.on("download", lambda download: download.save_as(folder / download.suggested_filename))
        yield Chromium(page)


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    preferences = {"browser.download.dir": str(folder), "browser.download.folderList": 2}
    preferences["browser.download.alwaysOpenPanel"] = False
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    log = str(folder / "firefox.log")
    client = Marionette(bin=program, port=port, headless=True, prefs=preferences, gecko_log=log)
    try:
        client.start_session()
        client.timeout.script = PATIENCE_MS / 1000
        client.set_window_rect(width=1280, height=900)
        yield Firefox(client)
    finally:
        client.cleanup()


@contextmanager
def webkit(folder):
    from selenium import webdriver
    from selenium.webdriver.webkitgtk.service import Service

    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x960x24", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            environment = os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
            service = Service(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(options=options, service=service) as driver:
                driver.set_script_timeout(PATIENCE_MS / 1000)
                driver.set_window_size(1280, 900)
                yield WebKit(driver)
        finally:
            xvfb.terminate()
