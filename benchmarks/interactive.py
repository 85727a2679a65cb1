"""How long a student waits, in real JupyterLab: `python -m benchmarks.interactive`.

Each time runs from an input event to the first paint after the page has changed.
"""

import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch_chromium
from tests.browser.lab import Lab, running_lab

REPEATS = 12
SETUP = """
from coursework import grammars, linked, queens, trace, widgets

def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

def count(n, rows=()):
    if len(rows) == n:
        return 1
    total = 0
    for row in range(1, n + 1):
        if all(abs(row - other) not in (0, len(rows) - k) for k, other in enumerate(rows)):
            total += count(n, (*rows, row))
    return total

def insert(node, key):
    if node is None:
        return linked.Node(key)
    if key < node.value:
        node.left = insert(node.left, key)
    else:
        node.right = insert(node.right, key)
    return node

def search_tree(size):
    root = None
    for k in range(size):
        root = insert(root, k * 181 % size)
    return root
"""
SQUARE = ".cw-squares button"
TEXT = "input[type=text]"
STEP = "[data-do=next]"

# The cell, the control (the last that matches), and the texts to type in turn, or None to click.
USES = [
    ("trace(fib, 6)", STEP, None),
    ("trace(count, 8).show(queens.view('rows'), at=113)", STEP, None),
    ("trace(search_tree, 300).show(at=1500)", STEP, None),
    ("widgets.QueensExplorer(8)", SQUARE, None),
    ("widgets.BeTheAlgorithm(8)", "button:text('Show me')", None),
    ("widgets.TicTacToeExplorer()", "button:text('Swap sides')", None),
    ("widgets.GrammarWorkbench(grammars.INFIX)", TEXT, ["a+b*(c-d)", "(a+b)*c/d-e"]),
    ("widgets.RecognizerTester()", TEXT, ["amanaplanacanalpanama", "neveroddoreven"]),
    ("widgets.ExpressionConverter()", TEXT + ":not([placeholder^=A])", ["1+2*(3-4)/5", "a*b-c"]),
    ("widgets.TreeGallery(8)", TEXT, ["700", "1200"]),
    ("widgets.CenturyExplorer()", TEXT + ":enabled", ["1+2+3+4+5+6+7+8*9", "1*2*3*4+5+6+7*8+9"]),
]
TIME_ONE_USE = """(control, text) => new Promise(done => requestAnimationFrame(() => {
    const start = performance.now();
    const afterPaint = () => setTimeout(() => done(performance.now() - start));
    const screen = control.closest(".cw-explorer")?.querySelector("[role=status]").parentElement;
    if (screen) {
        const watcher = new MutationObserver(() => {
            watcher.disconnect();
            requestAnimationFrame(afterPaint);
        });
        watcher.observe(screen, {childList: true});
    }
    if (text === null) control.click();
    else {
        control.value = text;
        control.dispatchEvent(new Event("input", {bubbles: true}));
        control.dispatchEvent(new Event("change", {bubbles: true}));
    }
    if (!screen) afterPaint();
}))"""


def milliseconds(lab, cell, selector, texts):
    lab.new_notebook(SETUP, cell)
    lab.run_all()
    control = lab.output(1).locator(selector).last
    control.scroll_into_view_if_needed()
    lab.page.wait_for_timeout(1500)
    # Perfect play fills the board in nine moves.
    for turn in range(9 if "TicTacToe" in cell else REPEATS):
        yield control.evaluate(TIME_ONE_USE, texts and texts[turn % len(texts)])
        lab.page.wait_for_timeout(200)
    lab.shut_down_kernel()


if __name__ == "__main__":
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
        running_lab(Path(folder), Path(folder)) as server,
    ):
        page = launch_chromium(playwright).new_page(viewport={"width": 1000, "height": 1100})
        lab = Lab(page, Path(folder), *server)
        print("| Cell | Median ms | Slowest ms |\n| --- | --- | --- |")
        for use in USES:
            times = list(milliseconds(lab, *use))
            print(f"| `{use[0]}` | {median(times):.0f} | {max(times):.0f} |", flush=True)
