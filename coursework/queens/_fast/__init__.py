"""Tuned searches for large boards. Tests hold each to the answers of a plain one.

To find solutions:

- `forward_checking` prunes for `search.extensions`. Far from the last column it also asks whether
  the board can be completed at all, filling the most constrained line first.

To count them:

- `count` cuts the work into jobs, and takes the steps of `count_from` on whole NumPy arrays of
  boards, in level order. Only that can measure a large search tree, or be quick without Numba.
- `colours` counts the ways to fill the black squares and the white ones apart, and multiplies.
  It never builds a solution, and is by far the fastest.
"""
