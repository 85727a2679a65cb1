"""A check without the search for a repair, which takes most of a wrong answer's time."""

from coursework.exercises import find, judge, observe, run_cell


def judged(exercise, answer, seed=None, brief=False):
    """The report on an answer, or on the cell that defines it."""
    found = find(exercise)
    if isinstance(answer, str):
        answer = run_cell(answer)[found.answer_name]
    request = found.request(seed) | {"brief": brief}
    return judge(found, request, observe(request, answer))
