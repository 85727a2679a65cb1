"""The player, in plain pages and in real JupyterLab."""

import inspect
import json
from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from coursework import pictures, queens, trace
from coursework.player import Player
from tests.browser.lab import PANEL, Lab
from tests.pictures import structures
from tests.pictures.test_turtle import koch
from tests.player import examples
from tests.tracing import programs

pytestmark = pytest.mark.browser

MARKUP = "</script><b>"
SETUP = "from coursework import trace\n" + "\n".join(
    map(inspect.getsource, [programs.factorial, programs.fib])
)
# The controls that spill out of their group or the player, or whose own words spill out of them.
CLIPPED = """async controls => {
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    const spills = (inner, outer) => {
        const [a, b] = [inner, outer].map(element => element.getBoundingClientRect());
        return a.left < b.left - 1 || a.right > b.right + 1 || a.bottom > b.bottom + 1;
    };
    return controls.filter(one => spills(one, one.parentNode) || spills(one, one.closest(".player"))
        || one.matches("button") && one.scrollHeight > one.clientHeight
    ).map(one => one.title || one.textContent);
}"""


def button(player, name):
    return player.get_by_role("button", name=name, exact=True)


def says(player, sentence):
    expect(player.get_by_role("status")).to_have_text(sentence)


@pytest.fixture
def show(page, tmp_path):
    """Open players in a file of their own, offline. No script may fail."""
    errors = []
    page.on("pageerror", errors.append)

    def show(*players):
        page.context.set_offline(True)
        path = tmp_path / "page.html"
        html = "".join(player if isinstance(player, str) else player.html for player in players)
        path.write_text(f'<meta charset="utf-8">{html}', encoding="utf-8")
        page.goto(path.as_uri())
        return page.locator(".player")

    yield show
    assert errors == []


@pytest.fixture(scope="module")
def notebook(browser, lab_server):
    """One notebook that has been run, for the tests that leave its cells alone.

    They stand together, since a test with a `lab` of its own shuts down every kernel.
    """
    lab = Lab(browser.new_page(), *lab_server)
    lab.new_notebook(
        SETUP,
        "trace(fib, 4)",
        "trace(fib, 12)",
        "import ipywidgets\nipywidgets.VBox([ipywidgets.HTML(trace(fib, 2).show().html)])",
        "def leave():\n    exit()\ntrace(leave)",
        "def ask():\n    return input()\ntrace(ask)",
        "fib(6)",
    )
    lab.run_all()
    yield lab
    lab.shut_down_kernel()
    lab.page.close()


@pytest.fixture
def shared_lab(notebook):
    notebook.page.set_viewport_size({"width": 1600, "height": 900})
    button(notebook.output(1), "First step").dispatch_event("click")
    return notebook


def test_one_click_moves_every_panel(show):
    player = show(trace(programs.factorial, 2).show())
    says(player, "factorial(2) is called.")
    expect(player.locator("g.future")).to_have_count(2)
    button(player, "factorial(0)").click()
    says(player, "factorial(1) calls factorial(0).")
    for _ in range(2):
        button(player, "Step ›").click()
    says(player, "factorial(0) returns 1 to factorial(1).")
    expect(player.locator(".line.current")).to_have_text("return 1")
    expect(player.locator(".frame b")).to_have_text([f"factorial({n})" for n in range(3)])
    expect(player.locator(".frame.current")).to_contain_text("returns 1")
    expect(player.locator("g.current").get_by_text("→ 1")).to_be_visible()
    expect(player.get_by_text("→ 2")).to_be_hidden()
    button(player, "Step ›").click()
    says(player, "Back in factorial(1), line 4 is done: smaller is now 1.")
    button(player, "‹ Back").click()
    says(player, "factorial(0) returns 1 to factorial(1).")


def test_over_out_and_the_slider(show):
    run = trace(programs.fib, 4)
    player = show(run.show(at=run.calls[1]))
    says(player, "fib(4) calls fib(3).")
    button(player, "Over").click()
    says(player, "fib(3) returns 2 to fib(4).")
    button(player, "Over").click()
    says(player, "fib(2) returns 1 to fib(4).")
    button(player, "Out").click()
    says(player, "fib(4) returns 3.")
    player.get_by_role("slider").fill("1")
    says(player, "On line 2, n < 2 is false.")


def test_play_pause_and_speed(show, page):
    page.clock.install()
    player = show(trace(programs.fib, 4).show())
    page.clock.pause_at(4_000_000_000)
    counter = player.locator(".counter")
    expect(counter).to_have_text("1 / 32")
    button(player, "Play").click()
    page.clock.run_for(2_500)
    button(player, "Pause").click()
    page.clock.run_for(5_000)
    expect(counter).to_have_text("4 / 32")
    player.get_by_label("Speed").select_option("100")
    button(player, "Play").click()
    page.clock.run_for(1_000)
    says(player, "The run is over, after 9 calls. The result is 3.")
    expect(button(player, "Play")).to_be_visible()


def test_the_picture_and_the_output_follow_the_steps(show):
    run = trace(programs.hanoi, 2, {"A": [2, 1], "B": [], "C": []})
    player = show(run.show(view=pictures.pegs_view("pegs")))
    picture, output = player.locator(".picture svg"), player.locator(".output pre")
    expect(player.locator(".stack")).to_be_hidden()
    button(player, "Last step").click()
    expect(picture).to_have_attribute(
        "aria-label", pictures.pegs(run.calls[0].exit_values["pegs"]).alt
    )
    expect(output).to_have_text(run.output)
    button(player, "First step").click()
    expect(picture).to_have_attribute("aria-label", pictures.pegs(run.calls[0].values["pegs"]).alt)
    expect(output).to_be_empty()
    button(player, "Stack").click()
    expect(player.locator(".frame")).to_contain_text("pegs = {'A': [2, 1], 'B': [], 'C': []}")


def test_the_whole_search_for_eight_queens_folds(show):
    run = trace(programs.count_queens, 8, [])
    solution = next(call for call in run.calls if call.depth == 8)
    shown = run.show(view=queens.view("rows"), at=solution)
    assert len(shown.frames.calls) == 2_057
    assert len(json.dumps(shown.html)) < 1_000_000
    player = show(shown)
    expect(player.locator(".row.current")).to_contain_text("[1, 5, 8, 6, 3, 7, 2, 4]")
    expect(player.locator(".picture text", has_text="♛")).to_have_count(8)
    assert player.locator(".row").count() < 50
    player.get_by_title("count_queens(8, [2])").click()
    says(player, "count_queens(8, []) calls count_queens(8, [2]).")
    expect(player.get_by_title("count_queens(8, [1])")).to_contain_text("→ 4")
    expect(player.locator(".picture text", has_text="♛")).to_have_count(1)


def test_every_step_of_every_program_shows(show):
    calls = [*programs.FINISHING, (programs.repeats, 1), (programs.fib,), (len, "built in")]
    players = show(*(trace(*call).show() for call in calls))
    expect(players).to_have_count(len(calls))
    said = players.evaluate_all(
        """players => players.flatMap(player => {
            const texts = [], next = player.querySelector("[data-do=next]");
            do {
                next.click();
                texts.push(player.querySelector(".sentence").textContent);
            } while (next.ariaDisabled === "false");
            return texts;
        })"""
    )
    assert len(said) > 500
    assert [text for text in said if "undefined" in text or not text.endswith(".")] == []


def test_markup_stays_text_also_by_way_of_json(show, page):
    def echo(text):
        print(text)
        return text

    frames = trace(echo, MARKUP).frames(view=pictures.text_view("text"))
    player = show(Player.from_json(frames.to_json()))
    button(player, "Last step").click()
    says(player, f"The run is over, after 1 call. The result is '{MARKUP}'.")
    expect(player.locator(".output pre")).to_have_text(MARKUP)
    expect(page.locator("b")).to_have_count(0)


def test_json_in_format_1_still_plays(show):
    saved = Path(examples.__file__).with_name("data") / "format-1.json"
    player = show(Player.from_json(saved.read_text(encoding="utf-8")))
    button(player, "count_queens(4, [2, 4, 1, 3])").click()
    says(player, "count_queens(4, [2, 4, 1]) calls count_queens(4, [2, 4, 1, 3]).")
    expect(player.locator(".picture text", has_text="♛")).to_have_count(4)
    button(player, "Stack").click()
    expect(player.locator(".frame.current")).to_contain_text("rows = [2, 4, 1, 3]")
    button(player, "Last step").click()
    says(player, "The run is over, after 17 calls. The result is 2.")


def test_the_stack_shows_one_value_and_one_mark_for_one_list(show):
    run = trace(examples.toss, [], 2, [])
    player = show(run.show(at=run.calls[3]))
    chosen, found = (player.locator(".shared", has_text=f"{n} =") for n in ("chosen", "found"))
    expect(chosen).to_have_text(["chosen = ['H', 'T']"] * 3)
    marks = "all => all.map(one => getComputedStyle(one, '::before').content)"
    assert len(set(chosen.evaluate_all(marks))) == len(set(found.evaluate_all(marks))) == 1
    assert chosen.evaluate_all(marks) != found.evaluate_all(marks)
    button(player, "First step").click()  # two lists that are equal, but not the same
    expect(player.locator(".shared")).to_have_count(0)


def test_the_stack_of_a_stopped_run_is_not_called_empty(show):
    def forever(n):
        return forever(n + 1)

    players = show(trace(forever, 0).show(), trace(programs.fib, 1).show())
    for player, words in zip(players.all(), ["not shown", "empty"], strict=True):
        button(player, "Last step").click()
        expect(player.locator(".stack .gap")).to_have_text(f"The stack is {words}.")


def test_a_click_on_a_line_runs_to_it(show):
    player = show(trace(programs.factorial, 2).show())
    line = player.locator(".line").filter
    line(has_text="return 1").click()
    says(player, "factorial(0) returns 1 to factorial(1).")
    for n in (2, 1):  # it has no later step, so it starts again
        line(has_text="if n == 0").click()
        expect(player.locator(".frame.current b")).to_have_text(f"factorial({n})")
        expect(player.locator(".line.current")).to_contain_text("if n == 0")


def test_a_page_reads_and_sets_the_step(show, page):
    html = trace(programs.fib, 4).show().html.replace("<div ", '<div data-step="2" ', 1)
    player, host = show(html), page.locator(".coursework-player")
    says(player, "On line 2, n < 2 is false.")
    page.evaluate("heard = []; addEventListener('stepchange', event => heard.push(event.detail))")
    button(player, "Step ›").click()
    expect(host).to_have_attribute("data-step", "3")
    for asked, shown in ("7", "7"), ("junk", "7"), ("999", "32"):
        host.evaluate("(host, step) => { host.dataset.step = step }", asked)
        expect(host).to_have_attribute("data-step", shown)
        expect(player.locator(".counter")).to_have_text(f"{shown} / 32")
    assert page.evaluate("heard[0]") == {"step": 3, "steps": 32}


def test_a_saved_player_fills_the_window_in_large_type(show, page, tmp_path):
    shown = trace(programs.fib, 4).show()
    page.set_viewport_size({"width": 1280, "height": 720})
    usual = show(shown).locator(".line.current").bounding_box()["height"]
    shown.save(tmp_path / "fib.html")
    page.goto((tmp_path / "fib.html").as_uri())
    assert page.title() == "fib(4)"
    assert page.locator(".player").bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    assert page.locator(".line.current").bounding_box()["height"] > 1.35 * usual


@pytest.mark.parametrize("width", [390, 820])
def test_a_finger_can_work_the_player(browser, width):
    page = browser.new_page(
        viewport={"width": width, "height": 800}, has_touch=True, is_mobile=True
    )
    page.set_content(trace(structures.reverse, structures.chain([1, 2, 3])).show().page())
    player = page.locator(".player")
    controls = player.locator(".controls :is(button, select, input)")
    assert controls.evaluate_all(CLIPPED) == []
    sizes = [one.bounding_box() for one in controls.all()]
    assert min(size["height"] for size in sizes) >= 44 and min(s["width"] for s in sizes) >= 38
    assert page.evaluate("document.documentElement.scrollWidth") == width
    player.locator(".line").filter(has_text="head = rest").tap()
    button(player, "‹ Back").tap()
    expect(player.locator(".line.current")).to_have_text("previous = head")
    page.close()


def test_merge_sort_is_a_tree_whose_helpers_unfold(show):
    run = trace(examples.merge_sort, examples.SIXTEEN)
    player = show(run.show(at=next(call for call in run.calls if call.name == "merge")))
    expect(player.locator("[data-key]")).to_have_count(31)
    expect(player.locator("g.current")).to_contain_text("38 27")
    button(player, "Last step").click()
    expect(player.get_by_text(" ".join(map(str, sorted(examples.SIXTEEN))))).to_be_visible()
    assert player.locator(".tree .body").evaluate("body => body.scrollWidth <= body.clientWidth")
    button(player, "Helper calls").click()
    expect(player.locator(".tree").get_by_text("merge(").first).to_be_visible()
    button(player, "Helper calls").click()
    expect(player.locator("[data-key]")).to_have_count(31)


def test_cache_hits_and_repeats_are_marked_once_they_happen(show):
    players = show(trace(examples.cached_fib(), 5).show(), trace(programs.fib, 5).show())
    # Of fib(5)'s 15 calls, 6 are new. With a cache, fib(3), fib(4) and fib(5) each have one hit.
    for player, mark, count in (players.nth(0), "cached", 3), (players.nth(1), "repeat", 9):
        expect(player.locator(f"g.{mark}")).to_have_count(0)
        button(player, "Last step").click()
        expect(player.locator(f"g.{mark}")).to_have_count(count)
        fills = player.locator("[data-key] rect").evaluate_all(
            "all => all.map(one => getComputedStyle(one).fill)"
        )
        assert len(fills) - fills.count("rgb(136, 136, 136)") == count


def test_a_turtles_drawing_grows_from_a_point_that_stays_put(show):
    player = show(trace(koch, pictures.Turtle(), 300, 2).show())
    slider, lengths, starts = player.get_by_role("slider"), [], set()
    for step in (30, 90, slider.get_attribute("max")):
        slider.fill(str(step))
        length, start = player.locator(".picture [vector-effect]").evaluate(
            "path => [path.getTotalLength(), `${path.getScreenCTM().e} ${path.getScreenCTM().f}`]"
        )
        lengths.append(length)
        starts.add(start)
    assert lengths[0] < lengths[1] < lengths[2] == pytest.approx(300 * 16 / 9, abs=1)
    assert len(starts) == 1


def test_full_screen_has_large_type_and_keeps_stray_keys_from_the_notebook(shared_lab):
    lab = shared_lab
    player = lab.output(1).locator(".player")
    line = player.locator(".line.current")
    usual = line.bounding_box()["height"]
    button(player, "Full screen").click()
    expect(button(player, "Full screen")).to_have_attribute("aria-pressed", "true")
    assert player.bounding_box() == {"x": 0, "y": 0, "width": 1600, "height": 900}
    assert line.bounding_box()["height"] > 1.4 * usual
    expect(player.locator(".tree svg")).to_be_in_viewport(ratio=1)
    for key in ("x", "ArrowRight", "f"):
        lab.page.keyboard.press(key)
    expect(button(player, "Full screen")).to_have_attribute("aria-pressed", "false")
    says(player, "On line 2, n < 2 is false.")
    assert line.bounding_box()["height"] == usual


def test_space_plays_whatever_was_clicked_last(shared_lab):
    lab = shared_lab
    drawn, folded = (lab.output(index).locator(".player") for index in (1, 2))
    for player, control in [
        (drawn, button(drawn, "Step ›")),
        (drawn, button(drawn, "Stack")),
        (drawn, button(drawn, "fib(3)")),
        (drawn, drawn.get_by_role("slider")),
        (folded, folded.get_by_title("fib(11)")),
    ]:
        control.click()
        lab.page.keyboard.press("Space")
        expect(button(player, "Pause")).to_be_visible()
        lab.page.keyboard.press("Space")
        expect(button(player, "Play")).to_be_visible()


def test_no_control_is_clipped_in_a_narrow_window(shared_lab):
    lab = shared_lab
    controls = lab.output(1).locator(".player :is(header, .controls) :is(button, select, input)")
    expect(controls).to_have_count(13)
    for width in (600, 390, 320):
        lab.page.set_viewport_size({"width": width, "height": 900})
        assert controls.evaluate_all(CLIPPED) == []
        if width == 600:
            lab.command("application:toggle-left-area")


def test_in_widgets_and_with_a_kernel_that_survives(shared_lab):
    player = shared_lab.output(3).locator(".player")
    button(player, "Step ›").click()
    says(player, "On line 2, n < 2 is false.")
    expect(shared_lab.output(4).locator(".notice")).to_contain_text("called exit()")
    expect(shared_lab.output(5).locator(".notice")).to_contain_text("called input()")
    expect(shared_lab.output(6)).to_contain_text("8")


def test_two_players_in_jupyterlab_and_the_next_day(lab, show):
    lab.new_notebook(SETUP, "trace(factorial, 2)", "trace(fib, 3)", f"trace(fib, {MARKUP!r})")
    lab.run_all()
    first, second, third = (lab.output(index).locator(".player") for index in (1, 2, 3))
    button(first, "Step ›").click()
    says(first, "On line 2, n == 0 is false.")
    says(second, "fib(3) is called.")
    says(third, f"fib('{MARKUP}') is called.")

    second.get_by_role("status").click()
    for key, sentence in [
        ("ArrowRight", "On line 2, n < 2 is false."),
        ("ArrowRight", "Line 4 makes a call, and fib(3) must wait until that is over."),
        ("ArrowDown", "fib(2) returns 1 to fib(3)."),
        ("ArrowUp", "fib(3) returns 2."),
        ("End", "The run is over, after 5 calls. The result is 2."),
        ("ArrowLeft", "fib(3) returns 2."),
        ("Home", "fib(3) is called."),
    ]:
        lab.page.keyboard.press(key)
        says(second, sentence)
    button(second, "fib(0)").press("Enter")
    says(second, "fib(2) calls fib(0).")
    says(first, "On line 2, n == 0 is false.")

    lab.save_restart_reopen()
    button(second, "Last step").click()
    says(second, "The run is over, after 5 calls. The result is 2.")
    says(first, "factorial(2) is called.")

    lab.shut_down_kernel()
    html, _ = HTMLExporter().from_filename(str(lab.folder / lab.name))
    exported = show(html).nth(1)
    button(exported, "fib(0)").click()
    says(exported, "fib(2) calls fib(0).")
    lab.page.context.set_offline(False)


def test_jupyter_gets_the_keys_that_the_player_does_not_use(lab):
    lab.new_notebook(SETUP, "trace(fib, 3)", "'last'")
    lab.run_all()
    player, press = lab.output(1).locator(".player"), lab.page.keyboard.press
    step, cells = button(player, "Step ›"), lab.page.locator(f"{PANEL} .jp-Cell")

    step.click()
    with lab.page.expect_response(lambda reply: is_save(reply, lab.name), timeout=30_000):
        press("Control+s")
    saved = nbformat.read(lab.folder / lab.name, as_version=4)
    assert saved.cells[1].outputs[0].data["text/plain"].startswith("<Run of fib(3)")
    press("ArrowDown")
    press("ArrowLeft")
    says(player, "On line 2, n < 2 is false.")
    expect(lab.cell(1)).to_contain_class("jp-mod-active")

    press("Escape")
    press("ArrowDown")
    expect(lab.cell(2)).to_contain_class("jp-mod-active")
    says(player, "On line 2, n < 2 is false.")

    step.click()
    press("Shift+ArrowDown")
    expect(lab.cell(2)).to_contain_class("jp-mod-multiSelected")
    press("ArrowUp")

    step.click()
    press("Enter")
    expect(lab.cell(1).locator(".cm-content")).to_be_focused()

    step.click()
    press("b")
    expect(cells).to_have_count(4)

    step.click()
    press("Shift+Enter")
    expect(lab.cell(1).locator(".jp-InputPrompt")).to_have_text("[4]:")
    says(player, "fib(3) is called.")


def is_save(reply, name):
    return reply.request.method == "PUT" and f"/api/contents/{name}" in reply.url


def test_an_untrusted_notebook_shows_the_still(lab):
    bundle = trace(programs.count_queens, 4, []).show(queens.view("rows"))._repr_mimebundle_()
    cell = nbformat.v4.new_code_cell(
        "run", outputs=[nbformat.v4.new_output("display_data", bundle)]
    )
    notebook = nbformat.v4.new_notebook(cells=[cell])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, lab.folder / "downloaded-player.ipynb")
    lab.open("downloaded-player.ipynb")
    output = lab.output(0)
    expect(output).to_contain_text("count_queens(4, []): returned 2, after 17 calls")
    expect(output.locator(".player")).to_have_count(0)
    expect(output.locator("img:visible")).to_have_count(2)
    assert all(
        output.locator("img:visible").evaluate_all("all => all.map(i => i.naturalWidth > 99)")
    )
    assert len(output.inner_text()) < 300
