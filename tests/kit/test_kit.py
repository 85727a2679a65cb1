"""What Chromium shows and prints of the kit: of one lesson, or of all under `make audit`."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from coursework.exercises import lessons
from coursework.exercises.quizzes import lesson_quizzes
from tests.browser.chromium import launch_chromium
from tests.exercises.model_answers import MODEL_ANSWERS
from tools.kit.lesson import is_answer, read, unfolded
from tools.kit.slides import write_slides
from tools.kit.solutions import write_solutions
from tools.kit.worksheet import write_worksheet
from tools.refresh import LESSONS

PATHS = dict(enumerate(sorted(LESSONS.glob("*.ipynb"))[1:], start=1))
every_lesson = pytest.mark.parametrize(
    "number", [pytest.param(n, marks=[pytest.mark.audit] * (n > 1)) for n in PATHS]
)

# Of the one slide that can be seen. A player's own text is in its shadow root, and is left out.
SEEN = """() => {
  const seen = [...document.querySelectorAll(".slide")].filter(
    each => each.checkVisibility({visibilityProperty: true}));
  if (seen.length != 1) throw Error(`${seen.length} slides are showing`);
  const [slide] = seen, floor = slide.querySelector("footer").getBoundingClientRect().top;
  const drawn = [...slide.querySelectorAll("h2 *, .content *")].filter(e => e.checkVisibility());
  const isOut = box => box.left < 0 || box.right > 1280 || box.bottom > floor + 1;
  const written = drawn.filter(e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()));
  return {
    role: slide.dataset.role, text: slide.querySelector(".content").innerText,
    outside: drawn.filter(e => isOut(e.getBoundingClientRect())).length,
    smallest: Math.min(99, ...written.map(
      e => parseFloat(getComputedStyle(e).fontSize) * e.currentCSSZoom)),
    players: [...slide.querySelectorAll(".coursework-player")].filter(
      e => e.shadowRoot.querySelector(".sentence").textContent).length,
  };
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def page(browser):
    """A page that must ask for no other file, and report no error."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("request", lambda asked: asked.is_navigation_request() or faults.append(asked.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    yield page
    page.close()
    assert not faults


def letters(text):
    return re.sub(r"[\W_]", "", text)


def explanations(quiz):
    return [letters(each.explanation) for each in quiz.choices or [quiz]]


def worked_answers(number):
    cells = [cell for cell in read(PATHS[number]).cells if cell.cell_type == "markdown"]
    return [letters(unfolded(cell))[:40] for cell in cells if is_answer(cell)]


@pytest.mark.browser
@every_lesson
def test_slides_fit_and_answers_follow_their_questions(number, page, tmp_path):
    page.goto(write_slides(PATHS[number], tmp_path).as_uri())
    slides = []
    for _ in range(page.locator(".slide").count()):
        slides.append(page.evaluate(SEEN))
        page.keyboard.press("ArrowRight")
    assert [at for at, slide in enumerate(slides, 1) if slide["outside"]] == []
    assert [at for at, slide in enumerate(slides, 1) if slide["smallest"] < 15] == []
    taught = [cell for cell in read(PATHS[number]).cells if not cell.source.startswith("check(")]
    players = str(taught).count('class="coursework-player')
    assert sum(slide["players"] for slide in slides) == players

    def first_with(wanted):
        return next(at for at, slide in enumerate(slides) if wanted in letters(slide["text"]))

    for quiz in lesson_quizzes(number):
        asked = first_with(letters(quiz.question))
        assert slides[asked]["role"] == "question"
        assert all(first_with(why) > asked for why in explanations(quiz)), quiz.name
    assert {slides[first_with(text)]["role"] for text in worked_answers(number)} <= {"answer"}
    for exercise in lessons()[number]:
        assert slides[first_with(letters(exercise.task)[:60])]["role"] == "exercise"


@pytest.mark.browser
def test_a_lecturer_steps_a_player_and_moves_on(page, tmp_path):
    page.goto(write_slides(PATHS[1], tmp_path).as_uri())
    slide = page.locator(".slide.current")
    page.keyboard.press("c")
    page.get_by_role("link", name="Calls and returns").click()
    expect(slide.locator("h2")).to_have_text("Calls and returns")
    while not slide.locator(".player").count():
        page.keyboard.press("ArrowRight")
    address = page.url
    for key in ("Enter", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(slide.locator(".counter")).to_contain_text("3 /")
    assert page.url == address
    page.keyboard.press("PageDown")
    assert page.url != address
    page.keyboard.press("ArrowLeft")
    page.reload()
    assert page.url == address
    expect(slide.locator(".player")).to_be_visible()


@pytest.mark.browser
@every_lesson
def test_a_worksheet_prints_every_question_and_no_answer(number, page, tmp_path):
    page.goto(write_worksheet(PATHS[number], tmp_path).as_uri())
    for paper in ("A4", "Letter"):
        assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) <= 4, paper
    assert page.evaluate("document.body.scrollWidth <= document.body.clientWidth")
    shown, source = letters(page.inner_text("body")), letters(page.content())
    for quiz in lesson_quizzes(number):
        assert letters(quiz.question) in shown
        assert not any(why in source for why in explanations(quiz))
    for exercise in lessons()[number]:
        assert letters(exercise.task)[:60] in shown
        model = MODEL_ANSWERS[exercise.name]
        assert letters(model) in letters(exercise.starter) or letters(model) not in shown
        assert not any(letters(hint) in shown for hint in exercise.hints)
    assert not any(text in shown for text in worked_answers(number))


def test_a_worksheet_leaves_out_code_that_would_answer_an_exercise(tmp_path):
    """Lesson 5 sets `palindrome`, and then asks about a finished `is_pal`."""
    assert ">is_pal</span>" in write_slides(PATHS[5], tmp_path).read_text(encoding="utf-8")
    assert ">is_pal</span>" not in write_worksheet(PATHS[5], tmp_path).read_text(encoding="utf-8")


@pytest.mark.audit
@pytest.mark.parametrize("number", PATHS)
def test_solutions_pass_every_check_under_nbval(number, tmp_path, monkeypatch):
    path = write_solutions(PATHS[number], tmp_path)
    assert path.read_text(encoding="utf-8").count('"✓ Passed') >= len(lessons()[number])
    cleaning = LESSONS.parent / "tests" / "nbval.cfg"
    options = ["--nbval", "--nbval-current-env", f"--nbval-sanitize-with={cleaning}"]
    monkeypatch.setenv("COURSEWORK_PROGRESS", str(tmp_path / "progress"))
    subprocess.run([sys.executable, "-m", "pytest", "-q", *options, path], cwd=tmp_path, check=True)


@pytest.mark.audit
def test_a_wrong_model_answer_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setitem(MODEL_ANSWERS, "reverse", "def reverse(text): return text")
    with pytest.raises(SystemExit, match="The model answer to reverse fails"):
        write_solutions(PATHS[1], tmp_path)
    assert not list(tmp_path.iterdir())
