"""Checks a corpus of answers: `python -m tests.exercises.corpus_runner [-v] FILE...`

In a corpus file, each answer is a notebook cell under a heading:

    ## palindrome | right | compares the ends by index
    ## palindrome | result-dropped | no return before the recursive call

The middle field is `right`, `wrong` or the fitting diagnosis. The cell must define the name that
the exercise's starter does. Text before the first heading is ignored. A comment `# fault` marks
each line that a card may point at. The tests run every file in `corpus/`.
"""

import os
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from coursework.exercises import DIAGNOSES, check, find, run_cell
from tests.exercises.verdicts import judged

CORPUS = Path(__file__).with_name("corpus")
FAULT = "# fault"
HEADING = re.compile(r"^## (.+?) \| (.+?) \| (.+)\n", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    exercise: str
    label: str
    note: str
    cell: str

    def report(self, search=True, brief=False):
        """What a student sees or, without the search for a repair, what a marker does."""
        if not search:
            return judged(self.exercise, self.cell, brief=brief)
        return check(self.exercise, run_cell(self.cell)[find(self.exercise).answer_name])

    def __str__(self):
        return f"{self.exercise} ({self.note})"


def read_corpus(path):
    fields = HEADING.split(Path(path).read_text(encoding="utf-8"))[1:]
    entries = [Entry(*fields[at : at + 4]) for at in range(0, len(fields), 4)]
    unknown = {entry.label for entry in entries} - {"right", "wrong", *DIAGNOSES}
    if unknown:
        raise ValueError(f"{path} has unknown labels: {sorted(unknown)}")
    return entries


@dataclass(frozen=True)
class Outcome:
    entry: Entry
    report: object
    seconds: float

    @property
    def verdict(self):
        return self.report.diagnosis or "right"

    @property
    def fits(self):
        return self.entry.label in (self.verdict, "right" if self.report else "wrong")

    @property
    def is_false_line(self):
        statement = self.report.statement
        return FAULT in self.entry.cell and statement is not None and FAULT not in statement

    def __str__(self):
        return f"{self.entry}: labelled {self.entry.label}, judged {self.verdict}\n{self.report}\n"


def run_corpus(path):
    """The outcomes for the right answers, and those for the wrong ones."""
    right, wrong = [], []
    for entry in read_corpus(path):
        start = time.process_time()
        outcome = Outcome(entry, entry.report(), time.process_time() - start)
        (right if entry.label == "right" else wrong).append(outcome)
    return right, wrong


def print_figures(path, verbose):
    right, wrong = run_corpus(path)
    for outcome in right + wrong:
        if verbose or not outcome.fits or outcome.is_false_line:
            print(outcome)
    print(f"{path}:")
    print(f"  right answers accepted: {sum(each.fits for each in right)} of {len(right)}")
    print(f"  wrong answers refused: {sum(not each.report for each in wrong)} of {len(wrong)}")
    print(f"  with the fitting diagnosis: {sum(each.fits for each in wrong)} of {len(wrong)}")
    if marked := [each for each in wrong if FAULT in each.entry.cell]:
        false = sum(each.is_false_line for each in marked)
        true = sum(each.report.statement is not None for each in marked) - false
        print(f"  with the faulty line: {true} of {len(marked)}; with a false line: {false}")
    if wrong:
        print(f"  median for a wrong answer: {median(each.seconds for each in wrong):.2f} s of CPU")
    for group in filter(None, (right, wrong)):
        slowest = max(group, key=lambda outcome: outcome.seconds)
        print(f"  slowest: {slowest.seconds:.2f} s of CPU, {slowest.entry}")


if __name__ == "__main__":
    os.environ["COURSEWORK_PROGRESS"] = os.devnull
    for name in sys.argv[1:]:
        if name != "-v":
            print_figures(name, verbose="-v" in sys.argv)
