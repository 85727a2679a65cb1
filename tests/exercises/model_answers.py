"""The model answers in solutions/, where each is a cell under a line `# %% exercise-name`."""

import re
from pathlib import Path

SOLUTIONS = Path(__file__).parents[2] / "solutions"


def cells_in(paths):
    """Each cell's source, by its title."""
    pieces = re.split(r"(?m)^# %% (.*)\n", "".join(path.read_text("utf-8") for path in paths))
    return {title: cell.strip() for title, cell in zip(pieces[1::2], pieces[2::2], strict=True)}


MODEL_ANSWERS = cells_in(sorted(SOLUTIONS.glob("lesson*.py")))
