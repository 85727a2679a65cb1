"""Checks a corpus of answers: `python -m tests.exercises.corpus_runner [-v] FILE...`

In a corpus file, each answer is a notebook cell under a heading:

    ## palindrome | right | compares the ends by index
    ## palindrome | no-base-case | nothing for the empty string

The middle field is one of LABELS, or the fitting diagnosis. The cell must define the name that the
exercise's starter does. Text before the first heading is ignored. A comment `# fault` marks each
line that a card may point at. The tests run every file in `corpus/`.

Cards that differ from their labels are printed, or with `-v` all of them. Whether a card is false
takes a reader to decide: the figures count those that blame a line which the labels do not.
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
# "wrong" has one bug, and "several" has more or is half finished.
LABELS = ("right", "wrong", "no-base-case", "several")
# These are right in their results. A recursion that does no work passes, with a doubt.
RIGHT_RESULTS = ("right", "doubtful")
MAX_SECONDS = 1.5


@dataclass(frozen=True)
class Entry:
    exercise: str
    label: str
    note: str
    cell: str

    def report(self, search=True, brief=False):
        """Return what a student sees or, without the search for a repair, what a marker does."""
        if not search:
            return judged(self.exercise, self.cell, brief=brief)
        return check(self.exercise, run_cell(self.cell)[find(self.exercise).answer_name])

    @property
    def has_one_faulty_line(self):
        return FAULT in self.cell and self.label not in ("several", "wrong-strategy", "too-slow")

    def __str__(self):
        return f"{self.exercise} ({self.note})"


def read_corpus(path):
    fields = HEADING.split(Path(path).read_text(encoding="utf-8"))[1:]
    entries = [Entry(*fields[at : at + 4]) for at in range(0, len(fields), 4)]
    unknown = {entry.label for entry in entries} - {*LABELS, *RIGHT_RESULTS, *DIAGNOSES}
    if unknown:
        raise ValueError(f"{path} has unknown labels: {sorted(unknown)}")
    return entries


@dataclass(frozen=True)
class Outcome:
    entry: Entry
    report: object
    seconds: float

    @property
    def has_right_verdict(self):
        return self.report.passed == (self.entry.label in RIGHT_RESULTS)

    @property
    def has_labelled_line(self):
        return FAULT in (self.report.statement or "")

    @property
    def names_base_case(self):
        return bool(
            re.search("(has|meet) no base case|missing a base case", self.report.message)
        ) or (self.report.diagnosis == "wrong-base-case")

    @property
    def blames_another_line(self):
        """A card that only says where the run failed has neither a repair nor a slip to name."""
        only_locates = re.search(r"\?$|may be on this line|its own is wrong", self.report.message)
        is_other = self.report.statement and FAULT in self.entry.cell and not self.has_labelled_line
        return bool(is_other and not only_locates)

    @property
    def is_as_labelled(self):
        entry = self.entry
        return (
            self.has_right_verdict
            and bool(self.report.doubt) == (entry.label == "doubtful")
            and (self.has_labelled_line or not entry.has_one_faulty_line)
            and (self.names_base_case or entry.label != "no-base-case")
            and not self.blames_another_line
            and self.seconds <= MAX_SECONDS
        )

    def __str__(self):
        entry = self.entry
        repair = f"  Repair:     {self.report.repair}\n" * bool(self.report.repair)
        heading = f"## {entry.exercise} | {entry.label} | {entry.note} ({self.seconds:.2f} s)"
        return f"{heading}\n{entry.cell.rstrip()}\n{self.report}\n{repair}"


def run_corpus(path):
    """Check every answer in the file at `path`, and return the outcomes."""
    outcomes = []
    for entry in read_corpus(path):
        start = time.process_time()
        outcomes.append(Outcome(entry, entry.report(), time.process_time() - start))
    return outcomes


def figures(outcomes):
    """Return each figure's name, with how many answers it holds of and how many it applies to."""
    right = [each for each in outcomes if each.entry.label == "right"]
    wrong = [each for each in outcomes if each.entry.label not in RIGHT_RESULTS]
    tests = {
        "right answers refused": [not each.report for each in right],
        "right answers doubted": [bool(each.report.doubt) for each in right],
        "wrong answers passed": [each.report.passed for each in wrong],
        "one-bug answers given a labelled line": [
            each.has_labelled_line for each in wrong if each.entry.has_one_faulty_line
        ],
        "missing base cases named": [
            each.names_base_case for each in wrong if each.entry.label == "no-base-case"
        ],
        "answers with several bugs given a labelled line": [
            each.has_labelled_line for each in wrong if each.entry.label == "several"
        ],
        "cards that blame an unlabelled line": [each.blames_another_line for each in wrong],
        f"cards over {MAX_SECONDS} s of CPU": [each.seconds > MAX_SECONDS for each in outcomes],
    }
    return {name: (sum(results), len(results)) for name, results in tests.items()}


def print_figures(path, verbose):
    outcomes = run_corpus(path)
    for outcome in outcomes:
        if verbose or not outcome.is_as_labelled:
            print(outcome)
    print(f"{path}:")
    for name, (count, total) in figures(outcomes).items():
        print(f"  {name}: {count} of {total}")
    slowest = max(outcomes, key=lambda outcome: outcome.seconds)
    print(f"  median: {median(each.seconds for each in outcomes):.2f} s of CPU")
    print(f"  slowest: {slowest.seconds:.2f} s of CPU, {slowest.entry}")


if __name__ == "__main__":
    os.environ["COURSEWORK_PROGRESS"] = os.devnull
    for name in sys.argv[1:]:
        if name != "-v":
            print_figures(name, verbose="-v" in sys.argv)
