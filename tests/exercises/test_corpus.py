import pytest

from tests.exercises.corpus_runner import CORPUS, RIGHT_RESULTS, figures, read_corpus, run_corpus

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
    assert passed == [str(entry) for entry in entries if entry.label in RIGHT_RESULTS]


@pytest.mark.audit
@pytest.mark.parametrize("name", ["lines", "third"])
def test_most_faulty_lines_are_found_and_few_others_are_blamed(name):
    counts = figures(run_corpus(CORPUS / f"{name}.txt"))
    found, marked = counts["one-bug answers given a labelled line"]
    blamed, wrong = counts["cards that blame an unlabelled line"]
    assert found >= 0.75 * marked
    assert blamed <= 0.05 * wrong


@pytest.mark.audit
def test_most_token_recursions_are_doubted_and_few_real_ones():
    entries = [entry for path in FILES for entry in read_corpus(path)]
    for label, least, most in ("doubtful", 0.5, 1), ("right", 0, 0.03):
        doubts = [bool(each.report(False, True).doubt) for each in entries if each.label == label]
        assert least <= sum(doubts) / len(doubts) <= most
