import pytest

from coursework.exercises import DIAGNOSES
from tests.exercises.corpus_runner import CORPUS, FAULT, read_corpus, run_corpus

FILES = sorted(CORPUS.glob("*.txt"))


# `make test` takes two samples, and `make audit` every answer.
SAMPLES = [
    pytest.param(12, True, id="sample-brief"),
    pytest.param(50, False, id="sample"),
    pytest.param(1, True, id="all-brief", marks=pytest.mark.audit),
    pytest.param(1, False, id="all", marks=pytest.mark.audit),
]


@pytest.mark.parametrize(("stride", "brief"), SAMPLES)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_verdicts_are_all_right(path, stride, brief):
    entries = read_corpus(path)[::stride]
    passed = [str(entry) for entry in entries if entry.report(search=False, brief=brief)]
    assert passed == [str(entry) for entry in entries if entry.label == "right"]


@pytest.mark.audit
def test_nine_diagnoses_in_ten_fit():
    wrong = [entry for entry in read_corpus(CORPUS / "second.txt") if entry.label != "right"]
    misfits = [str(entry) for entry in wrong if entry.report().diagnosis != entry.label]
    assert len(misfits) <= len(wrong) / 10, "\n".join(misfits)


@pytest.mark.audit
def test_most_faulty_lines_are_found_and_none_is_false():
    _, wrong = run_corpus(CORPUS / "lines.txt")
    assert [str(outcome) for outcome in wrong if outcome.is_false_line] == []
    missed = [str(outcome.entry) for outcome in wrong if outcome.report.statement is None]
    assert len(missed) <= len(wrong) * 0.15, "\n".join(missed)


@pytest.mark.audit
def test_three_wrong_functions_in_four_get_their_line():
    _, wrong = run_corpus(CORPUS / "third.txt")
    quoted = [outcome.report.statement for outcome in wrong if outcome.report.statement]
    found = sum(FAULT in statement for statement in quoted)
    assert found >= 0.75 * len(wrong)
    assert len(quoted) - found < 0.03 * len(wrong)


def test_the_corpus_is_large_and_has_every_mistake():
    labels = [entry.label for path in FILES for entry in read_corpus(path)]
    assert labels.count("right") >= 40
    assert len(labels) - labels.count("right") >= 60
    assert set(labels) - {"wrong"} == {"right", *DIAGNOSES} - {"wrong-strategy"}
