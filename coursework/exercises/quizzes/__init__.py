"""Questions to answer before running the code, with keys that are computed where they can be."""

from coursework.exercises.quizzes.ask import OpenQuiz, Reply, lesson_quizzes, quiz, register_quiz
from coursework.exercises.quizzes.definition import Quiz

__all__ = ["OpenQuiz", "Quiz", "Reply", "lesson_quizzes", "quiz", "register_quiz"]
