"""This course's content. Each module `lessonNN` sets `LESSON`, and is found by that name alone.

Students can read the oracles here, so none is an answer: each works by a loop, a formula or the
library. A marking sandbox hides this whole folder.
"""
