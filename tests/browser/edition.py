"""The browser edition on loopback, and the things that a student does in it."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.browser.chromium import QUIET_FLAGS, find_chromium
from tests.browser.lab import PANEL, Lab

# A program for the playground, which says what it can reach. `address` is on the test's own server.
REACHES = """import js

def attempt(script):
    try:
        js.eval(script)
        return "reached"
    except Exception:
        return "refused"

def report(storage, network):
    print(f"origin {{js.origin}}, storage {{storage}}, network {{network}}")

request = "{{let r = new XMLHttpRequest(); r.open('GET', '{address}', false); r.send()}}"
report(attempt("indexedDB.open('any')"), attempt(request))
"""


class CountingHandler(SimpleHTTPRequestHandler):
    """A plain file server, with no compression, that notes the size of all that it sends."""

    def copyfile(self, source, outputfile):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        outputfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    """Gives the server's address, and a growing list of each path and size that it has sent."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(CountingHandler, directory=folder)
    ) as server:
        server.sent = []
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.sent
        finally:
            server.shutdown()


def launch_offline_chromium(playwright, profile=None):
    """No name resolves in it. Unlike Playwright's routes, this leaves the cache working."""
    offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    options = {"executable_path": find_chromium(), "args": QUIET_FLAGS + offline}
    if profile:
        return playwright.chromium.launch_persistent_context(profile, **options)
    return playwright.chromium.launch(**options)


class Edition(Lab):
    """One browser tab on the site."""

    def __init__(self, page, address):
        super().__init__(page, None, address, None)

    def visit(self, query=""):
        self.page.goto(f"{self.address}/lab/index.html{query}")
        self.wait_for_notebook()

    def open(self, name):
        """Open a notebook in the same page, and close the others, whose kernels are large."""
        self.page.evaluate(
            """async path => {
                const panel = await jupyterapp.commands.execute("docmanager:open", {path});
                for (const other of [...jupyterapp.shell.widgets("main")]) {
                    if (other === panel) continue;
                    await other.sessionContext?.shutdown();
                    if (other.context) {
                        const saved = other.context.save();
                        other.context.save = async () => {};  // no autosave may outlive it
                        await saved;
                    }
                    other.dispose();
                }
            }""",
            name,
        )
        self.page.wait_for_function(
            """path => {
                const {shell} = jupyterapp;
                const panel = [...shell.widgets("main")].find(each => each.context?.path === path);
                return shell.currentWidget === panel || void shell.activateById(panel.id);
            }""",
            arg=name,
        )
        self.wait_for_notebook()

    def wait_for_notebook(self):
        self.page.wait_for_function(
            """() => {
                const panel = window.jupyterapp?.shell.currentWidget;
                return panel?.context?.isReady && panel.sessionContext.session?.kernel;
            }"""
        )
        self.name = self.page.evaluate("jupyterapp.shell.currentWidget.context.path")

    def cells(self):
        """The cells of the open notebook, including those that are not drawn yet."""
        return self.page.evaluate("jupyterapp.shell.currentWidget.context.model.toJSON().cells")

    def run_new_cell(self, source, wait=True):
        """Run this code in a new cell at the end, and give that cell's output area."""
        self.page.evaluate(
            """async ([source, wait]) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({cell_type: "code", source});
                notebook.deselectAll();
                notebook.activeCellIndex = notebook.widgets.length - 1;
                const finished = jupyterapp.commands.execute("notebook:run-cell");
                if (wait) await finished;
            }""",
            [source, wait],
        )
        return self.page.locator(f"{PANEL} .jp-Cell.jp-mod-active .jp-Cell-outputArea")

    def failures(self):
        """Every traceback and warning in the open notebook."""
        outputs = [output for cell in self.cells() for output in cell.get("outputs", [])]
        return [each for each in outputs if "ename" in each or each.get("name") == "stderr"]

    def dismiss_notices(self):
        while (buttons := self.page.get_by_role("button", name="Got it")).count():
            buttons.first.click()

    def wait_until_saved(self):
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

    def wait_until_offline_ready(self):
        self.page.wait_for_selector("body[data-offline=ready]", state="attached")

    def download_all(self):
        """Press the button at the top, and return the path of the zip."""
        with self.page.expect_download() as download:
            self.page.locator(".cw-work").get_by_role("button", name="Download all").click()
        return download.value.path()

    def restore(self, archive):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Restore my work").click()
        chooser.value.set_files({"name": "w.zip", "mimeType": "application/zip", "buffer": archive})

    def title_of(self, name):
        """Return the first line of a stored notebook."""
        return "".join(self.stored(name)["cells"][0]["source"]).splitlines()[0]

    def stored(self, name):
        """The content of one of the student's files."""
        return self.page.evaluate(
            "name => jupyterapp.serviceManager.contents.get(name, {content: true})", name
        )["content"]

    def run_first_cell(self):
        """Run the notebook's first cell of code, and wait for its answer."""
        self.page.evaluate(
            """async () => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = notebook.widgets.findIndex(c => c.model.type === "code");
                await jupyterapp.commands.execute("notebook:run-cell");
            }"""
        )
        assert any(cell.get("execution_count") for cell in self.cells())

    def type_cells(self, sources):
        """Put these texts in the notebook's first cells."""
        self.page.evaluate(
            """sources => sources.forEach((source, index) =>
                jupyterapp.shell.currentWidget.context.model.cells.get(index)
                    .sharedModel.setSource(source))""",
            sources,
        )

    def show_first(self, mime_type, selector):
        """Scroll to the first cell that has this type of output, and give that part of it."""
        shown = [
            [each.get("data", {}) for each in cell.get("outputs", [])] for cell in self.cells()
        ]
        index = next(at for at, data in enumerate(shown) if any(mime_type in each for each in data))
        self.page.evaluate(
            """async index => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index);
            }""",
            index,
        )
        return self.page.locator(f"{PANEL} {selector}").first

    def accept_restart(self):
        """Press the dialog's button, and wait until the old kernel has gone."""
        self.page.evaluate(
            """() => {
                window.restarted = false;
                jupyterapp.shell.currentWidget.sessionContext.statusChanged.connect(
                    (_, status) => { window.restarted ||= status === "restarting" });
            }"""
        )
        self.page.get_by_role("button", name="Restart Python").click()
        self.page.wait_for_function(
            "restarted && "
            "jupyterapp.shell.currentWidget.sessionContext.session.kernel.status == 'idle'"
        )
