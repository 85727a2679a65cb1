"""Build the kit into build/kit. Usage: `python -m tools.kit [NOTEBOOK ...]`, by default all."""

import shutil
import sys
from pathlib import Path

from tools.kit.slides import write_slides
from tools.kit.solutions import write_solutions
from tools.kit.worksheet import write_worksheet
from tools.refresh import LESSONS

KIT = LESSONS.parent / "build" / "kit"
WRITERS = {"slides": write_slides, "worksheets": write_worksheet, "solutions": write_solutions}

if __name__ == "__main__":
    chosen = [Path(name) for name in sys.argv[1:]]
    if not chosen:
        shutil.rmtree(KIT, ignore_errors=True)  # a renamed lesson leaves nothing behind
    for lesson in chosen or sorted(LESSONS.glob("*.ipynb"))[1:]:  # all but the opening notebook
        for name, write in WRITERS.items():
            (KIT / name).mkdir(parents=True, exist_ok=True)
            print(write(lesson, KIT / name).relative_to(LESSONS.parent))
