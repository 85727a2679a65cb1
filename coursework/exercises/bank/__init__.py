"""The lessons' exercises, one file for each lesson.

No oracle here is an answer: each works by a loop, a formula or the library.
"""

from coursework.exercises.bank import (
    lesson01,
    lesson02,
    lesson03,
    lesson04,
    lesson05,
    lesson06,
    lesson07,
    lesson08,
    lesson09,
    lesson10,
)

LESSONS = {
    1: lesson01.EXERCISES,
    2: lesson02.EXERCISES,
    3: lesson03.EXERCISES,
    4: lesson04.EXERCISES,
    5: lesson05.EXERCISES,
    6: lesson06.EXERCISES,
    7: lesson07.EXERCISES,
    8: lesson08.EXERCISES,
    9: lesson09.EXERCISES,
    10: lesson10.EXERCISES,
}

__all__ = ["LESSONS"]
