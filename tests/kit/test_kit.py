"""What Chromium shows and prints of the kit: of one lesson, or of all under `make audit`."""

import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect, sync_playwright

from coursework.cli import main
from coursework.exercises import OrderLines, lessons
from coursework.exercises.quizzes import lesson_quizzes
from coursework.kit.notebooks import has_tag, unfolded, write_tasks
from coursework.kit.slides import slides as slides_page
from coursework.kit.solutions import solve
from coursework.kit.worksheet import worksheet
from coursework.support import InputError, write_file
from tests.browser.chromium import launch_chromium
from tests.exercises.model_answers import MODEL_ANSWERS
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
    prose: slide.querySelectorAll("[data-kind=text]").length,
    ...slide.dataset, text: slide.querySelector(".content").innerText,
    outside: drawn.filter(e => isOut(e.getBoundingClientRect())).length,
    smallest: Math.min(99, ...written.map(
      e => parseFloat(getComputedStyle(e).fontSize) * e.currentCSSZoom)),
    headline: slide.querySelector("h2").innerText,
    players: [...slide.querySelectorAll(".coursework-player")].map(({shadowRoot: root}) => {
      const code = root.querySelector(".code:not([hidden]) .listing")
        ?? root.querySelector(".sentence");
      const panels = [...root.querySelectorAll("section:not([hidden]) .body")];
      return {
        sentence: root.querySelector(".sentence").textContent,
        size: parseFloat(getComputedStyle(code).fontSize) * code.currentCSSZoom,
        outside: panels.filter(e => isOut(e.getBoundingClientRect()) || !e.clientHeight).length,
      };
    }),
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


def read(path):
    return nbformat.read(path, as_version=4)


def open_slides(page, number, folder):
    write_file(folder / "slides.html", slides_page(read(PATHS[number])))
    page.goto((folder / "slides.html").as_uri())


def letters(text):
    return re.sub(r"[\W_]", "", text)


def explanations(quiz, only_right=False):
    options = [option for option in quiz.choices if option.is_right or not only_right]
    return [letters(each.explanation) for each in options or [quiz]]


def worked_answers(number):
    cells = [cell for cell in read(PATHS[number]).cells if cell.cell_type == "markdown"]
    return [letters(unfolded(cell))[:40] for cell in cells if has_tag(cell, "answer")]


@pytest.mark.browser
@every_lesson
def test_slides_fit_and_answers_follow_their_questions(number, page, tmp_path):
    open_slides(page, number, tmp_path)
    slides = []
    for _ in range(page.locator(".slide").count()):
        slides.append(page.evaluate(SEEN))
        page.keyboard.press("ArrowRight")
    assert [at for at, slide in enumerate(slides, 1) if slide["outside"]] == []
    assert [at for at, slide in enumerate(slides, 1) if slide["smallest"] < 15] == []
    taught = [cell for cell in read(PATHS[number]).cells if not cell.source.startswith("check(")]
    players = [player for slide in slides for player in slide["players"]]
    assert len(players) >= str(taught).count('class="coursework-player')
    assert [p for p in players if p["size"] < 22 or p["outside"] or not p["sentence"]] == []
    assert [s["text"] for s in slides if re.search(r"\bbelow\b|next cell", s["headline"])] == []

    def first_with(wanted):
        return next(at for at, slide in enumerate(slides) if wanted in letters(slide["text"]))

    for quiz in lesson_quizzes(number):
        asked = first_with(letters(quiz.question))
        assert slides[asked]["role"] == "question"
        headline = slides[asked]["headline"]  # one that states something could be the answer
        assert headline.endswith("?") or headline in (
            slides[asked]["section"],
            slides[0]["headline"],
        )
        assert first_with(explanations(quiz, only_right=True)[0]) > asked, quiz.name
    assert max(slide["prose"] for slide in slides if slide["role"] == "lesson") == 0
    for exercise in lessons()[number]:
        assert slides[first_with(letters(exercise.task)[:60])]["role"] == "exercise"


@pytest.mark.browser
def test_a_lecturer_steps_a_player_and_moves_on(page, tmp_path):
    open_slides(page, 1, tmp_path)
    slide = page.locator(".slide.current")
    page.keyboard.press("c")
    page.get_by_role("link", name="Calls and returns").click()
    expect(slide.locator(".section")).to_have_text("Calls and returns")
    with page.expect_popup() as opened:
        page.keyboard.press("n")
    opening = next(cell for cell in read(PATHS[1]).cells if "## Calls and returns" in cell.source)
    prose = letters(opening.source.partition("\n")[2])[:40]
    assert prose in letters(opened.value.inner_text("body"))
    assert prose not in letters(slide.inner_text())
    while not slide.locator(".player").count():
        page.keyboard.press("ArrowRight")
    address = page.url
    for key in ("Enter", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(slide.locator(".counter")).to_contain_text("3 /")
    opened.value.keyboard.press("ArrowRight")  # the notes are on the lecturer's own screen
    expect(slide.locator(".counter")).to_contain_text("4 /")
    assert page.url == address
    page.keyboard.press("PageDown")
    assert page.url != address
    page.keyboard.press("ArrowLeft")
    page.reload()
    assert page.url == address
    expect(slide.locator(".player")).to_be_visible()


@pytest.mark.browser
def test_a_class_answers_an_asking_player(page, tmp_path):
    open_slides(page, 1, tmp_path)
    slide = page.locator(".slide.current")
    while not slide.locator(".player .question").count():
        page.keyboard.press("PageDown")
    page.keyboard.press("Enter")
    page.keyboard.press("End")
    slide.get_by_role("button", name="Skip").click()
    expect(slide.get_by_text("The answer is")).to_be_in_viewport()
    expect(slide.locator(".line.current")).to_be_in_viewport()


def shown_on_slides(page, cells):
    """Return the headline and the contents of each slide that is made from `cells`."""
    page.set_content(slides_page(new_notebook(cells=cells)))
    slides = []
    for _ in range(page.locator(".slide").count()):
        slides.append(page.evaluate(SEEN))
        page.keyboard.press("PageDown")
    return [(slide["headline"], slide["text"].split()) for slide in slides]


def idea(text, headline):
    return new_markdown_cell(text, metadata={"slide": headline})


@pytest.mark.browser
def test_a_headline_stays_over_the_folded_code_that_follows_it(page):
    cells = [
        new_markdown_cell("# Sums"),
        idea("## Adding\n\nProse.", "First"),
        new_code_cell("first"),
        idea("More prose.", "Second"),
        new_code_cell("second", metadata={"tags": ["answer"]}),
    ]
    assert shown_on_slides(page, cells)[1:] == [("First", ["first"]), ("Second", ["second"])]


@pytest.mark.browser
def test_an_idea_with_nothing_to_show_borrows_from_its_own_section(page):
    cells = [
        idea("# Sums\n\nA puzzle.", "How many?"),
        new_code_cell("import math\nfrom coursework import trace"),
        idea("## Adding\n\nProse.", "1. Add"),
        new_code_cell("%%time\nfirst\nsecond"),
        idea("More prose.", "It adds"),
        idea("## Ending\n\nProse.", "The end"),
    ]
    code = ["%%time", "first", "second"]
    assert shown_on_slides(page, cells) == [
        ("Sums", ["How", "many?"]),
        ("1. Add", code),
        ("It adds", code),
        ("The end", []),
    ]


@pytest.mark.browser
def test_a_slide_shows_an_error_and_the_code_that_raises_it(page):
    error = new_output("error", ename="SyntaxError", evalue="oops", traceback=[])
    cells = [new_markdown_cell("# Slips"), new_code_cell("def f(:", outputs=[error])]
    assert shown_on_slides(page, cells)[-1] == ("Slips", ["def", "f(:", "SyntaxError:", "oops"])


@pytest.mark.browser
@every_lesson
def test_a_worksheet_prints_every_question_and_no_answer(number, page):
    page.set_content(worksheet(read(PATHS[number]), MODEL_ANSWERS))
    for paper in ("A4", "Letter"):
        assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) <= 6, paper
    assert page.evaluate("document.body.scrollWidth <= document.body.clientWidth")
    shown, source = letters(page.inner_text("body")), letters(page.content())
    for quiz in lesson_quizzes(number):
        assert letters(quiz.question) in shown
        assert not any(why in source for why in explanations(quiz))
    for exercise in lessons()[number]:
        assert letters(exercise.task)[:60] in shown
        model = MODEL_ANSWERS[exercise.name]
        if isinstance(exercise, OrderLines):
            assert f"{len(exercise.lines)}ofthese{len(exercise.shuffled)}lines" in shown
        assert letters(model) in letters(exercise.starter) or letters(model) not in shown
        assert not any(letters(hint) in shown for hint in exercise.hints)
    assert not any(text in shown for text in worked_answers(number))


@pytest.mark.audit
@pytest.mark.parametrize("number", PATHS)
def test_solutions_pass_every_check_under_nbval(number, tmp_path, monkeypatch):
    notebook, path = read(PATHS[number]), tmp_path / "solved.ipynb"
    solve(notebook, MODEL_ANSWERS, tmp_path)
    nbformat.write(notebook, path)
    assert path.read_text(encoding="utf-8").count('"✓ Passed') >= len(lessons()[number])
    cleaning = LESSONS.parent / "tests" / "nbval.cfg"
    options = ["--nbval", "--nbval-current-env", f"--nbval-sanitize-with={cleaning}"]
    monkeypatch.setenv("COURSEWORK_PROGRESS", str(tmp_path / "progress"))
    subprocess.run([sys.executable, "-m", "pytest", "-q", *options, path], cwd=tmp_path, check=True)


@pytest.mark.audit
def test_a_wrong_model_answer_stops_the_build(tmp_path):
    answers = MODEL_ANSWERS | {"reverse": "def reverse(text): return text"}
    with pytest.raises(InputError, match="The model answer to reverse does not pass"):
        solve(read(PATHS[1]), answers, tmp_path)


OWN_MODULE = """
from coursework.exercises import Lesson, WriteFunction, register
register(Lesson(42, [WriteFunction(
    name="my-stars", task="Return n stars.", starter="def stars(n):\\n    ...",
    oracle=lambda n: "*" * n, inputs=range(5), hints=["Begin with none."],
)]))
"""
OWN_ANSWER = "def stars(n):\n    return '*' + stars(n - 1) if n else ''"


def test_an_own_lesson_gets_its_task_and_starter_in_a_copy_and_in_the_kit(tmp_path):
    own = tmp_path / "own"
    write_file(own / "starry.py", OWN_MODULE)
    write_file(own / "solutions" / "starry.py", f"# %% my-stars\n{OWN_ANSWER}\n")
    write_file(own / "star.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    cells = [
        new_markdown_cell("# 42. Stars\n\n![A star](star.svg)"),
        new_code_cell("%pwd\nimport starry\nfrom coursework import check"),
        new_markdown_cell("### Draw stars", metadata={"tags": ["task:my-stars"]}),
        new_code_cell(OWN_ANSWER),  # left there by the instructor
        new_code_cell('check("my-stars", stars)'),
    ]
    nbformat.write(new_notebook(cells=cells), own / "42-stars.ipynb")
    before = (own / "42-stars.ipynb").read_bytes()
    for words in (["copy", "course"], ["kit", "--only", "42"]):
        command = [sys.executable, "-m", "coursework", *words, "--add", own]
        subprocess.run(command, cwd=tmp_path, check=True)
    _, _, task, starter, _ = read(tmp_path / "course" / "42-stars.ipynb").cells
    assert task.source == "### Draw stars (core)\n\nReturn n stars."
    assert starter.source == "def stars(n):\n    ..."
    for kind in ("slides", "worksheets"):
        assert "Return n stars." in (tmp_path / "kit" / kind / "42-stars.html").read_text("utf-8")
    deck = (tmp_path / "kit" / "slides" / "42-stars.html").read_text("utf-8")
    assert "data:image/svg+xml" in deck
    assert "star.svg" not in deck
    assert read(tmp_path / "kit" / "solutions" / "42-stars.ipynb").cells[3].source == OWN_ANSWER
    assert (own / "42-stars.ipynb").read_bytes() == before


def test_a_task_whose_module_is_not_imported_is_explained():
    task = new_markdown_cell("### Moons", metadata={"tags": ["task:my-moons"]})
    with pytest.raises(InputError, match=r"(?s)tag task:my-moons.*must import the module"):
        write_tasks(new_notebook(cells=[task, new_code_cell()]))


def test_the_kit_does_not_write_among_other_files(tmp_path, capsys):
    write_file(tmp_path / "solutions" / "01-thinking-recursively.ipynb", "mine")
    assert main(["kit", str(tmp_path)]) == 1
    assert "holds other files" in capsys.readouterr().err
