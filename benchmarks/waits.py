"""The longest waits that we know of, which have no baseline: `python -m benchmarks.waits`."""

import time

import pytest

from coursework import grammars, puzzle, widgets
from coursework.support import LimitError


def reach_from_ten_numbers():
    return len(puzzle.reachable(range(1, 11)))


def parse_ambiguously():
    return grammars.Grammar("S → SS | SSS | a").parse("a" * 300)


def refuse_a_search():
    grammar = grammars.Grammar(grammars.PALINDROME)
    with pytest.raises(LimitError):
        grammar.disagreement(lambda text: text == text[::-1], 80, alphabet=grammar.alphabet)


def browse_with_decimal_points():
    explorer = widgets.CenturyExplorer()
    explorer.rules["decimal_point"].value = True
    explorer.browse.click()


JOBS = {
    "`puzzle.reachable` on 1-10": reach_from_ten_numbers,
    "Parse 300 characters with `S → SS \\| SSS \\| a`": parse_ambiguously,
    "Refuse to search palindromes of up to 80 letters": refuse_a_search,
    "Open the century explorer at its first page with decimal points": browse_with_decimal_points,
}

if __name__ == "__main__":
    print("| Job | First call, s |\n| --- | --- |")
    for name, job in JOBS.items():
        start = time.perf_counter()
        job()
        print(f"| {name} | {time.perf_counter() - start:.2f} |")
