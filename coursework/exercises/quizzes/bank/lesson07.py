"""All binary trees."""

from coursework.exercises.quizzes.definition import Quiz

QUIZZES: list[Quiz] = []
