"""The class report and the feedback page, on a phone."""

import pytest

from coursework.classroom.intake.downloads import Sender
from coursework.classroom.marks import Mark, Row
from coursework.classroom.outputs.pages import class_report, feedback_page
from coursework.classroom.student.results import Result

pytestmark = pytest.mark.browser

RESULTS = {
    "count-spellings": Result("uses-library", call="count_spellings(['ab', 'ba'], 'ababa')"),
    "frog-routes": Result("prints-instead", call="frog_routes(12, [1, 2, 5])"),
}
ROWS = [
    Row(
        name,
        Sender(name),
        {question: Mark(score, 10) for question in RESULTS},
        flags=("the notebook holds another student's id",),
        note="Handed in two days late.",
        results=RESULTS,
    )
    for name, score in [("Wolfeschlegelsteinhausen, Hubert", 0), ("Hopper, Grace", 9.5)]
]
# The words that the browser has had to break between two letters.
BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


@pytest.mark.parametrize("width", [320, 390, 700])
def test_the_pages_fit_with_their_words_whole(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    for html in class_report("trees", ROWS, []), feedback_page("trees", ROWS[0]):
        page.set_content(html)
        for summary in page.locator("summary").all():
            summary.click()
        assert page.evaluate(BROKEN_WORDS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
