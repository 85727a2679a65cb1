import pytest

from coursework.exercises import DIAGNOSES
from tests.exercises.corpus_runner import CORPUS, read_corpus, run_corpus

FILES = sorted(CORPUS.glob("*.txt"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_verdicts_are_all_right_and_nine_diagnoses_in_ten_fit(path):
    right, wrong = run_corpus(path)
    assert [str(outcome) for outcome in right if not outcome.report.passed] == []
    assert [str(outcome) for outcome in wrong if outcome.report.passed] == []
    misfits = [str(outcome) for outcome in wrong if not outcome.fits]
    assert len(misfits) <= len(wrong) / 10, "\n".join(misfits)


def test_the_corpus_is_large_and_has_every_mistake():
    labels = [entry.label for path in FILES for entry in read_corpus(path)]
    assert labels.count("right") >= 40
    assert len(labels) - labels.count("right") >= 60
    assert set(labels) == {"right", *DIAGNOSES}
