"""Players with an Objects panel, stored by release 0.2.0, still play. Do not make them again."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from coursework.player import Player, read_frames
from tests.browser.chromium import launch_chromium

CHAIN, GRAPH = (
    Path(__file__).with_name(f"format2-player-{name}.json").read_text(encoding="utf-8")
    for name in ("chain", "graph")
)


@pytest.mark.parametrize("text", [CHAIN, GRAPH], ids=["chain", "graph"])
def test_every_field_is_kept(text):
    stored, opened = json.loads(text), json.loads(read_frames(text).to_json())
    assert stored.pop("format") == 2 and stored["scenes"]
    assert stored.items() <= opened.items()


@pytest.mark.browser
def test_their_objects_and_tags_are_displayed():
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.set_content(Player.from_json(CHAIN).html + Player.from_json(GRAPH).html)
        chain, graph = page.locator(".player").all()
        chain.get_by_role("slider").fill("9")
        expect(chain.locator(".line.current")).to_have_text("head.next = previous")
        assert "2: next → 1" in chain.locator(".objects svg").get_attribute("aria-label")
        assert sorted(chain.locator(".object").all_text_contents()) == ["1", "2", "3"]
        assert sorted(chain.locator(".tag").all_text_contents()) == ["head", "previous", "rest"]
        expect(graph.locator(".object.running", has_text="A")).to_be_visible()
        expect(graph.locator(".tag", has_text="town")).to_be_visible()
