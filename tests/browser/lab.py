"""A real JupyterLab on loopback, and the things that a student does in it."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import urlopen

import nbformat

PATIENCE_MS = 120_000
PANEL = ".jp-NotebookPanel:not(.lm-mod-hidden)"
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def running_lab(folder, home, command=(sys.executable, "-m", "jupyterlab")):
    """Serve `folder`, with Jupyter's own files under `home`. Gives (address, token)."""
    port, token = _free_port(), secrets.token_hex(16)
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root"]
    options += ["--ServerApp.port_retries=0", "--LabApp.expose_app_in_browser=True"]
    environment = _private_environment(home) | {"JUPYTER_TOKEN": token}
    with (home / "server.log").open("w", encoding="utf-8") as log:
        server = subprocess.Popen(
            [*command, *options], cwd=folder, env=environment, stdout=log, stderr=log
        )
        try:
            _wait_for(f"http://127.0.0.1:{port}/api", server)
            yield f"http://127.0.0.1:{port}", token
        finally:
            server.terminate()
            server.wait(60)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _private_environment(home):
    for name, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    return os.environ | {
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
    }


def _wait_for(address, server):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return urlopen(address).close()
        except (URLError, ConnectionError):
            time.sleep(0.2)
    raise RuntimeError("JupyterLab did not start; see server.log")


class Lab:
    """One browser tab on JupyterLab."""

    def __init__(self, page, folder, address, token):
        self.page, self.folder, self.address, self.token = page, folder, address, token
        self.name, self.is_emptied = None, False
        page.set_default_timeout(PATIENCE_MS)
        page.on("dialog", lambda dialog: dialog.accept())

    def new_notebook(self, *sources):
        """Open a new notebook with these code cells."""
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.folder / name)
        self.open(name)

    def open(self, name):
        """Open this notebook, and wait for its kernel. The page loads afresh, unless emptied."""
        if self.is_emptied:
            self.command("docmanager:open", path=name)
        else:
            workspace = f"{self.address}/lab/workspaces/{secrets.token_hex(4)}"
            self.page.goto(f"{workspace}/tree/{name}?token={self.token}")
        self.name, self.is_emptied = name, False
        self.page.wait_for_function(
            """name => {
                const panel = window.jupyterapp?.shell.currentWidget;
                return panel?.context?.path === name && panel.context.isReady
                    && panel.sessionContext.session?.kernel?.connectionStatus === "connected"
                    && !document.getElementById("jupyterlab-splash");
            }""",
            arg=name,
        )

    def discard_notebook(self):
        """Close it unsaved, and end its kernel."""
        self.shut_down_kernel()
        self.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        self.is_emptied = True

    def command(self, name, **arguments):
        """Run one of JupyterLab's menu commands, and wait for it."""
        script = "async call => { await jupyterapp.commands.execute(...call) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(
            """panel => [...document.querySelectorAll(panel + " .jp-InputPrompt")]
                .every(prompt => !prompt.textContent.includes("*"))""",
            arg=PANEL,
        )

    def run_cell(self, index, source):
        """Put this code in a cell, in place of what it held, and run it."""
        self.page.evaluate(
            """async ([index, source]) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = index;
                notebook.activeCell.model.sharedModel.setSource(source);
                await jupyterapp.commands.execute("notebook:run-cell");
            }""",
            [index, source],
        )

    def save_restart_reopen(self):
        """Come back the next day: the outputs are saved, but the kernel is a new one."""
        self.command("docmanager:save")
        self.shut_down_kernel()
        self.open(self.name)

    def shut_down_kernel(self):
        self.page.evaluate(
            "async () => { await window.jupyterapp?.serviceManager.sessions.shutdownAll() }"
        )

    def cell(self, index):
        return self.page.locator(f"{PANEL} .jp-Cell").nth(index)

    def output(self, index):
        """The output area of the cell at this index."""
        return self.cell(index).locator(".jp-Cell-outputArea")

    def errors(self):
        """The text of every traceback and warning on the page."""
        stderr = "[data-mime-type='application/vnd.jupyter.stderr']"
        return self.page.locator(f"{PANEL} {stderr}").all_inner_texts()

    def set_theme(self, scheme):
        """Switch to the "light" or the "dark" theme."""
        self.page.emulate_media(color_scheme=scheme)
        self.page.wait_for_function(
            "light => document.body.dataset.jpThemeLight === String(light)", arg=scheme == "light"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")
