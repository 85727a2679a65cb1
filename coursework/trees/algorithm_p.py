"""Knuth's Algorithm P (The Art of Computer Programming, 7.2.1.6): from one nesting to the next."""

from coursework.pictures import taught
from coursework.trees.ballots import CLOSE, OPEN
from coursework.trees.views import parentheses_view


@taught(view=parentheses_view)
def algorithm_p(bits: list[int]) -> int:
    """Rewrite the bits as the next string. Return the first place that changed, or 0 at the end."""
    # Find the last ")(", closing all the "(" that come after its ")".
    place = len(bits) - 1
    while place > 0 and bits[place] == CLOSE:
        place -= 1
    taken = 0
    while place > 0 and bits[place] == OPEN:
        bits[place] = CLOSE
        taken += 1
        place -= 1
    if place <= 0:
        return 0
    # Open one of them at that ")", and the others as late as can be: "()()()".
    bits[place] = OPEN
    for pair in range(1, taken):
        bits[len(bits) - 2 * pair] = OPEN
    return place
