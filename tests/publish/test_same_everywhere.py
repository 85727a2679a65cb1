"""An answer gets the same card from the site's Python, run under Node.js, as from this one.

test_edition.py compares the lessons' players, in Chromium.
"""

import json
import subprocess
from pathlib import Path

import pytest

from tests.exercises.corpus_runner import CORPUS, read_corpus
from tests.exercises.model_answers import MODEL_ANSWERS
from tests.publish import cards

pytestmark = pytest.mark.edition

NODE_STACK = "--stack-size=6000"  # kB; Node.js 20 needs more for each call than a browser does
EVERY = 12  # of the corpus, one answer in so many


def corpus_sample():
    entries = [entry for path in sorted(CORPUS.glob("*.txt")) for entry in read_corpus(path)]
    return [(entry.exercise, entry.cell) for entry in entries[::EVERY]]


@pytest.mark.parametrize("answers", [MODEL_ANSWERS.items, corpus_sample], ids=["model", "corpus"])
def test_each_answer_gets_the_same_card(site, tmp_path, answers):
    answers = list(answers())
    (tmp_path / "answers").write_text(json.dumps(answers))
    script, runtime = Path(__file__).with_name("pyodide.mjs"), site.folder / "static" / "pyodide"
    command = ["node", NODE_STACK, script, runtime, cards.__file__, tmp_path / "answers"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as node:
        here = [cards.card(*answer) for answer in answers]
        there = json.loads(node.stdout.read())
    differences = [
        f"{cell}\n-- in a kernel:\n{ours}\n-- in a browser:\n{theirs}"
        for (_, cell), ours, theirs in zip(answers, here, there, strict=True)
        if ours != theirs
    ]
    assert len(answers) > 50
    assert not differences, "\n\n".join(differences)
