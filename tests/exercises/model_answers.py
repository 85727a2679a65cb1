"""The model answers in solutions/, where each is a cell under a line `# %% exercise-name`."""

from pathlib import Path

from coursework.kit.solutions import read_answers

SOLUTIONS = Path(__file__).parents[2] / "solutions"
MODEL_ANSWERS = read_answers(sorted(SOLUTIONS.glob("lesson*.py")))
WRONG_ANSWERS = read_answers(sorted(SOLUTIONS.glob("wrong/*.txt")))  # as "exercise-name: mistake"
