"""What a student stored in the browser edition of release 0.2.0 still opens.

That release wrote `format2-browser.zip`, in Chromium. It holds the browser's database, and the zip
from "Download all my work". The student edited lesson 1, passed `reverse`, wrote notes.txt, and ran
lesson 2 without editing it. The file may not be made again.
"""

import json
import zipfile
from pathlib import Path

import pytest

from coursework import progress
from coursework.cli.lessons import restore_for_browser, update_lessons
from coursework.support import notebooks_folder, write_file
from tests.browser.edition import Edition
from tests.publish.conftest import browser, site  # noqa: F401

STORED = zipfile.Path(Path(__file__).with_name("format2-browser.zip"))
EDITED, UNEDITED = "01-thinking-recursively.ipynb", "02-eight-queens.ipynb"
FILL_DATABASE = """({version, stores}) => new Promise(resolve => {
    const name = `JupyterLite Storage - ${new URL(".", location).pathname}`;
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => Object.entries(stores).forEach(([name, items]) => {
        const store = request.result.createObjectStore(name);
        for (const [key, value] of Object.entries(items)) store.put(value, key);
    });
    request.onsuccess = () => resolve(request.result.close());
})"""


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def test_a_download_can_be_restored(tmp_path, monkeypatch):
    update_lessons(notebooks_folder(), tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COURSEWORK_PROGRESS")
    changes = restore_for_browser((STORED / "recursion-course.zip").read_bytes())
    for path, content, _ in changes:
        write_file(Path(path), content)
    assert UNEDITED not in [path for path, _, _ in changes]
    assert sources(json.loads(Path(EDITED).read_bytes()))[0] == "# My notes ♛"
    assert Path("notes.txt").read_text() == "mine"
    assert progress().passed == ("reverse",)


@pytest.mark.edition
@pytest.mark.browser
def test_a_browsers_work_survives_the_upgrade(browser, site):  # noqa: F811
    database = json.loads((STORED / "indexeddb.json").read_bytes())
    student = Edition(browser.new_page(), site.address)
    student.page.goto(f"{site.address}/course.json")
    student.page.evaluate(FILL_DATABASE, database)
    student.visit()
    notices = student.page.locator(".cw-notices").inner_text()
    assert f"Kept your {EDITED}" in notices
    assert "00-start-here.ipynb" in notices
    assert "not downloaded" in notices
    assert student.stored(EDITED) == database["stores"]["files"][EDITED]["content"]
    for name, source in [(UNEDITED, UNEDITED), (EDITED.replace(".", "-new."), EDITED)]:
        newest = json.loads((notebooks_folder() / source).read_bytes())
        assert sources(student.stored(name)) == sources(newest)
    code = "from coursework import progress\nprint(progress().passed, open('notes.txt').read())"
    student.run_new_cell(code)
    assert "('reverse',) mine" in json.dumps(student.cells()[-1]["outputs"])
