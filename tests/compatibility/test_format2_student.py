"""A student's folder from release 0.2.0 keeps its work and progress. Do not make it again.

Lesson 1 has the student's `digit_sum`, which passed. Lesson 12 is untouched, and the rest are gone.
"""

import json
import shutil
from pathlib import Path

from coursework import progress
from coursework.cli import main
from coursework.exercises import run_cell


def test_edits_and_progress_survive_the_upgrade(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).parent / "format2-student.zip", tmp_path)
    monkeypatch.chdir(tmp_path / "student")
    monkeypatch.delenv("COURSEWORK_PROGRESS")
    edited, untouched = Path("01-thinking-recursively.ipynb"), Path("12-linked-structures.ipynb")
    before = edited.read_bytes(), untouched.read_bytes()
    assert main(["copy"]) == 0
    assert edited.read_bytes() == before[0] and untouched.read_bytes() != before[1]
    assert [path.name for path in Path().glob("*-new*")] == ["01-thinking-recursively-new.ipynb"]
    outcomes = progress(1).groups["Lesson 01"]
    assert (outcomes["digit-sum"], outcomes["reverse"], outcomes["hanoi"]) == (True, False, None)

    names = None  # the old lesson still runs from top to bottom
    for cell in json.loads(before[0])["cells"]:
        if cell["cell_type"] == "code":
            names = run_cell("".join(cell["source"]), names)
    assert names["check"]("digit-sum", names["digit_sum"])
