import pytest

from coursework import queens
from tests.queens.oracle import CLASSES


@pytest.mark.parametrize("n", range(1, 11))
def test_fundamental_solutions_cover_each_class_once(n):
    classes = [queens.symmetries(rows) for rows in queens.fundamental(n)]
    assert len(classes) == CLASSES[n - 1]
    assert sorted(rows for images in classes for rows in images) == list(queens.solutions(n))
    assert all(images[0] == min(images) for images in classes)


def test_the_second_symmetry_is_a_clockwise_turn():
    rows = queens.solve(8)
    turned = {(column, 9 - row) for row, column in rows.squares}
    assert set(queens.symmetries(rows)[1].squares) == turned
