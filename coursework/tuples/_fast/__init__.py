"""Tuned code, which gives the same items as the textbook steps in `tuples.steps`.

`loops` feeds a `for` loop, and `batches` fills NumPy arrays. Both work a block of items at a time.
They are apart because only `batches` may load NumPy.
"""
