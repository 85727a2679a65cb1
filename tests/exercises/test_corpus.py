import pytest

from coursework.exercises import DIAGNOSES
from tests.exercises.corpus_runner import CORPUS, read_corpus, run_corpus

FILES = sorted(CORPUS.glob("*.txt"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_verdicts_are_all_right(path):
    right, wrong = run_corpus(path, search=False)
    assert [str(outcome) for outcome in right if not outcome.report.passed] == []
    assert [str(outcome) for outcome in wrong if outcome.report.passed] == []


def test_nine_diagnoses_in_ten_fit():
    wrong = [entry for entry in read_corpus(CORPUS / "second.txt") if entry.label != "right"]
    misfits = [str(entry) for entry in wrong if entry.report().diagnosis != entry.label]
    assert len(misfits) <= len(wrong) / 10, "\n".join(misfits)


def test_most_faulty_lines_are_found_and_none_is_false():
    _, wrong = run_corpus(CORPUS / "lines.txt")
    assert [str(outcome) for outcome in wrong if outcome.is_false_line] == []
    missed = [str(outcome.entry) for outcome in wrong if outcome.report.statement is None]
    assert len(missed) <= len(wrong) * 0.15, "\n".join(missed)


def test_the_corpus_is_large_and_has_every_mistake():
    labels = [entry.label for path in FILES for entry in read_corpus(path)]
    assert labels.count("right") >= 40
    assert len(labels) - labels.count("right") >= 60
    assert set(labels) == {"right", *DIAGNOSES}
