"""The web edition, opened from disk with no kernel."""

import pytest
from playwright.sync_api import expect

from tools.build_site import build_site

pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore:.*is deprecated")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    assert build_site(folder) == 0
    return folder / "site"


@pytest.fixture
def lesson(page, site):
    page.goto((site / "lessons" / "01-thinking-recursively.html").as_uri())
    return page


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


def test_an_answer_is_folded_until_asked_for(lesson):
    fold = lesson.locator("details.hide").first
    answer = fold.locator("xpath=..").locator(".cell_output")
    expect(answer).to_be_hidden()
    fold.get_by_text("Show the answer").click()
    expect(answer).to_be_visible()


def test_an_explorer_is_a_still_that_says_how_to_run_it(lesson):
    still = lesson.locator(".cw-still").first
    expect(still.locator("img")).to_be_visible()
    expect(still).to_contain_text("coursework lab")
