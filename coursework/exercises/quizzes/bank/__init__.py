"""The lessons' quizzes: each file lists its own in QUIZZES."""
