"""The model answers in solutions/, where each is a cell under a line `# %% exercise-name`."""

import re
from pathlib import Path

SOLUTIONS = Path(__file__).parents[2] / "solutions"


def cells_in(paths):
    """Each cell's source, by its title."""
    cells = {}
    for path in paths:
        _, *pieces = re.split(r"(?m)^# %% (.*)\n", path.read_text("utf-8"))
        cells |= zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True)
    return cells


MODEL_ANSWERS = cells_in(sorted(SOLUTIONS.glob("lesson*.py")))
WRONG_ANSWERS = cells_in(sorted(SOLUTIONS.glob("wrong/*.txt")))  # titled "exercise-name: mistake"
