"""The web edition, with no kernel: opened from disk, and served for its search."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from coursework.cli.lessons import lessons_in
from coursework.support import notebooks_folder
from tests.publish.leaks import leaks
from tools.build_site import build_site

pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore:.*is deprecated")]

LESSON = "lessons/01-thinking-recursively.html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    assert build_site(folder) == 0
    return folder / "site"


@pytest.fixture(scope="module")
def lesson(browser, site):
    """One page for the tests that each use a different part of it."""
    with browser.new_page(viewport={"width": 1000, "height": 900}) as page:
        page.goto((site / LESSON).as_uri())
        yield page


@pytest.fixture
def search(page, site):
    """Gives each result's text. Results quote their pages, which a browser fetches only by HTTP."""

    def results(query):
        page.goto(f"http://127.0.0.1:{server.server_port}/search.html?q={query}")
        expect(page.locator(".search-summary")).to_contain_text("search", ignore_case=True)
        found = page.locator("ul.search > li")
        expect(found.locator(".context")).to_have_count(found.count())
        return found.all_inner_texts()

    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield results
        server.shutdown()


def test_a_player_steps(lesson):
    player = lesson.locator(".coursework-player").first
    expect(player.get_by_text("1 /")).to_be_visible()
    player.get_by_text("Step ›").click()
    expect(player.get_by_text("2 /")).to_be_visible()


def test_a_quiz_explains_the_chosen_option(lesson):
    option = lesson.locator(".cell_output details").first
    before = option.inner_text()
    option.locator("summary").click()
    assert len(option.inner_text()) > len(before)


def test_a_typed_quiz_says_how_to_compare_and_asks_for_no_python(lesson):
    card = lesson.locator(".cell_output", has_text="trust-the-call")
    assert "open the answer and compare" in card.inner_text()
    assert "quiz(" not in card.inner_text()
    assert "24" not in card.inner_text()
    card.get_by_text("Show the answer").click()
    assert "24 Yours must have the same value." in " ".join(card.inner_text().split())
    assert "If you said 29" in card.inner_text()


def test_an_answer_is_folded_with_its_code_until_asked_for(lesson):
    cell = lesson.locator(".cell", has_text="trace(odd_sum, 4)")
    for part in (".cell_input", ".cell_output"):
        expect(cell.locator(part)).to_be_hidden()
    cell.get_by_text("Show the worked answer").click()
    for part in (".cell_input", ".cell_output"):
        expect(cell.locator(part)).to_be_visible()
    explanation = lesson.locator("details", has_text="The calls step over 1")
    expect(explanation.locator("p")).to_be_hidden()
    explanation.get_by_text("Show the explanation").click()
    expect(explanation.locator("p")).to_be_visible()


def test_an_explorer_is_a_still_that_says_how_to_run_it(lesson):
    still = lesson.locator(".cw-still").first
    expect(still.locator("img")).to_be_visible()
    expect(still).to_contain_text("still of an explorer")
    address = "../run/lab/index.html?path=01-thinking-recursively.ipynb"
    expect(still.get_by_role("link", name="open this lesson")).to_have_attribute("href", address)
    link = lesson.get_by_role("link", name="Run this lesson")
    lesson.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    expect(link).to_be_in_viewport()
    expect(link).to_have_attribute("href", address)


def test_each_lesson_links_to_itself_in_the_browser_edition(site):
    pages = list((site / "lessons").glob("*.html"))
    assert len(pages) == len(lessons_in(notebooks_folder()))
    for page in pages:
        assert f'?path={page.stem}.ipynb">Run this lesson' in page.read_text(encoding="utf-8")


def test_no_page_holds_an_oracle_or_a_model_answer(site):
    pages = [*site.rglob("*.html"), *site.rglob("*.ipynb"), *site.rglob("*.py")]
    assert list(leaks(pages)) == []


@pytest.mark.parametrize("width", [390, 800])
@pytest.mark.parametrize(
    ("button", "link", "heading"),
    [("primary", "2. Eight queens", "Eight queens"), ("secondary", "Summary", "Summary")],
)
def test_a_menu_opens_on_a_small_screen(page, site, width, button, link, heading):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((site / LESSON).as_uri())
    page.locator(f".{button}-toggle:visible").click()
    entry = page.locator("dialog[open]").get_by_role("link", name=link)
    expect(entry).to_be_in_viewport()
    entry.click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("article :is(h1, h2)", has_text=heading)).to_be_in_viewport()


@pytest.mark.parametrize(
    "patterns",
    [
        pytest.param(
            ["index.html", "marking.html", "reference/puzzle.html", LESSON], id="a sample"
        ),
        pytest.param(["*.html", "[!_]*/*.html"], id="all", marks=pytest.mark.audit),
    ],
)
def test_no_page_is_wider_than_a_phone(page, site, patterns):
    page.set_viewport_size({"width": 390, "height": 800})
    assert all(any(site.glob(pattern)) for pattern in patterns)
    for path in (path for pattern in patterns for path in site.glob(pattern)):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name


def test_a_laptop_has_one_search_box_and_can_put_the_menu_away(page, site):
    page.set_viewport_size({"width": 1400, "height": 900})
    page.goto((site / LESSON).as_uri())
    expect(page.locator(".search-button-field:visible")).to_have_count(1)
    page.locator(".primary-toggle:visible").click()
    expect(page.get_by_role("link", name="10. Review")).not_to_be_in_viewport()


@pytest.mark.parametrize("query", ["1641", "1,641"])
def test_search_finds_a_number(search, query):
    (result,) = [text for text in search(query) if text.startswith("9. The century puzzle")]
    assert "1641" in result.replace(",", "")


@pytest.mark.parametrize("query", ["memoisation", "memoization"])
def test_search_finds_either_spelling(search, query):
    assert [text for text in search(query) if text.startswith("3. More backtracking")]


def test_search_quotes_a_question_without_its_verdicts(search):
    (result,) = [text for text in search("redder") if text.startswith("10. Review")]
    assert "(a) murmur (b) redder (c) reader (d) banana" in result


def test_search_leaves_out_answers_and_the_theme(search):
    for query in ("113 guesses", "in_column_6", "2057"):
        assert not [text for text in search(query) if text.startswith("2. Eight queens")]
    (result,) = [text for text in search("Bezzel chessboard") if text.startswith("2. Eight")]
    assert "Bezzel" in result or "chessboard" in result
    assert not [text for text in search("queens") if "Contents" in text]
