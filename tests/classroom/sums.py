"""A small assignment, as an instructor might write one, with its answers."""

from tests.classroom.papers import Paper, read_csv

QUESTIONS = """
from coursework.classroom import Question
from coursework.exercises import WriteFunction

TOTAL = WriteFunction(
    name="total",
    task="Write `total(numbers)`, the sum of a list.",
    starter="def total(numbers):\\n    ...",
    oracle=sum,
    inputs=[[], [1], [1, 2], [3, 1, 2]],
    random_input=lambda random: [random.randrange(10**6, 10**7) for _ in range(4)],
    random_count=3,
    hints=["Start with the empty list."],
)


def stairs(rise):
    return WriteFunction(
        name="stairs",
        task=f"Each stair rises {rise} mm. Write `stairs(n)`, the height of `n` stairs.",
        starter="def stairs(n):\\n    ...",
        oracle=lambda n: n * rise,
        inputs=range(5),
    )


QUESTIONS = [
    Question(TOTAL, points=2, seconds=1),
    Question(stairs, points=3, variants=range(1000, 9000)),
]
"""

TOTAL = "def total(numbers):\n    return numbers[0] + total(numbers[1:]) if numbers else 0"


def model(question, rise):
    if question == "total":
        return TOTAL
    return f"def stairs(n):\n    return {rise} + stairs(n - 1) if n else 0"


def solved(course, student_id):
    return Paper(course, "sums", student_id).solve(model)


def marks(course):
    return {row["student"]: row for row in read_csv(course.grades("sums.csv"))}


def feedback(course, key):
    return course.feedback("sums", key).read_text(encoding="utf-8")
