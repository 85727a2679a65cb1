"""Each explorer in real JupyterLab, through a whole task and a seeded random walk.

After every move, what the browser displays is compared with a model that never uses the package.
"""

import re
from itertools import permutations
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser import models
from tests.browser.lab import Lab
from tests.browser.panel import Including, Like, Panel

pytestmark = pytest.mark.browser

IMPORTS = "from coursework import queens, widgets"
WALK = 15


@pytest.fixture(scope="module")
def notebook(browser, lab_server):
    """One tab and one kernel for the whole file."""
    lab = Lab(browser.new_page(viewport={"width": 1000, "height": 1000}), *lab_server)
    lab.new_notebook(IMPORTS, "", "")
    lab.run_all()
    lab.page.set_default_timeout(30_000)
    yield lab
    lab.shut_down_kernel()
    lab.page.close()


@pytest.fixture
def show(notebook):
    """Run some code in a cell, and give the explorer that it displays."""

    def show(source, cell=1):
        notebook.run_cell(cell, source)
        panel = Panel(notebook.output(cell).locator(".cw-explorer"))
        expect(panel.root.get_by_role("status")).to_be_attached()
        return panel

    yield show
    assert notebook.errors() == []


@pytest.fixture
def random():
    return Random(2)


def test_hanoi(show, random):
    panel = show("widgets.HanoiExplorer(3)")
    solution = ["AC", "AB", "CB", "AC", "BA", "BC", "AC"]
    walk = random.choices([*map("".join, permutations("ABC", 2))], k=WALK)
    for game in (["AC", "AC", "BA", "CA", *solution], solution, walk, []):
        panel.press("Start again")
        pegs, moves = {"A": [3, 2, 1], "B": [], "C": []}, 0
        panel.shows(pictures=[towers(pegs)], table={"Moves": "0"}, notes="")
        for source, target in game:
            panel.press(f"{source} to {target}")
            note = Like("^✗")
            if pegs[source] and pegs[source][-1] < min(pegs[target], default=9):
                pegs[target].append(pegs[source].pop())
                moves += 1
                praise = Like("Solved, and nobody" if moves == 7 else "Solved. Can you")
                note = praise if len(pegs["C"]) == 3 else ""
            panel.shows(pictures=[towers(pegs)], table={"Moves": str(moves)}, notes=note)


def towers(pegs):
    return " ".join(f"Peg {peg}: {str(discs)[1:-1] or 'empty'}." for peg, discs in pegs.items())


def test_queens(show, random):
    panel, queens = show("widgets.QueensExplorer(4)"), set()
    task = [(1, 1), (1, 1), (1, 1), (2, 2), "ask", (2, 1), (4, 2), "ask", (1, 3), (3, 4), "Clear"]
    for move in task + random.choices([*models.squares(4), "ask", "ask", "Clear"], k=WALK):
        answer = ""
        if move == "Clear":
            panel.press("Clear")
            queens = set()
        elif move == "ask":
            panel.press("Can it be completed?")
            answer = "✓ Yes.*" if models.can_complete(4, queens) else "✗ No.*"
        else:
            choose_square(panel, move, random)
            for row, _ in {queen for queen in queens if queen[1] == move[1]} - {move}:
                answer = f"A column holds one queen, so she moved from row {row} to row {move[0]}.*"
            queens = {queen for queen in queens if queen[1] != move[1]} | ({move} - queens)
        state = "✓ Solved" if len(queens) == 4 else f"{len(queens)} of 4 placed"
        state = state if models.is_peaceful(queens) else "✗ These queens attack"
        panel.shows(pieces=models.chessboard(4, queens)[0], notes=Like(f"^{answer}{state}"))
        assert panel.spoken_squares() == models.chessboard(4, queens)[1]


def choose_square(panel, square, random):
    if random.random() < 0.8:
        panel.click(*square)
    else:
        panel.enter("Move", str(square))
        panel.shows(boxes={"Move": ""})


def test_be_the_algorithm(show, random):
    panel, boards, done = show("widgets.BeTheAlgorithm(4)"), models.search(4), 0
    task = [(1, 1), (2, 2), "Backtrack", (3, 2), "Backtrack", (3, 2), "Start again"]
    task += ["right"] * (len(boards) - 1) + ["Backtrack", (1, 1), "Start again"]
    others = ["Show me", "Backtrack", "right"] * 6
    for move in task + random.choices(models.squares(4) + others, k=WALK):
        before, after = boards[done], boards[min(done + 1, len(boards) - 1)]
        right = [after[-1]] if len(after) > len(before) else ["Backtrack", before[-1]]
        move = right[0] if move == "right" else move
        panel.press(move) if isinstance(move, str) else choose_square(panel, move, random)
        if move == "Start again":
            done, verdict = 0, ""
        elif done == len(boards) - 1:
            verdict = "The search is over.*"
        elif move in [*right, "Show me"]:
            done, verdict = done + 1, "✓.*"
        else:
            verdict = "✗.*"
        state = f"Solved in {done} moves" if done == len(boards) - 1 else f"Move {done + 1}:"
        pieces, names = models.chessboard(4, boards[done])
        rows = " ".join(str(row) for row, _ in boards[done]) or "none"
        panel.shows(pieces=pieces, notes=Like(f"^{verdict}{state}"), table={"Rows so far": rows})
        assert panel.spoken_squares() == names


def test_tic_tac_toe(show, random):
    panel, board = show("widgets.TicTacToeExplorer()"), "." * 9
    task = [0, 0, 1, 3, 8, "New game", *["Swap sides"] * 9, "New game"]
    for move in task + random.choices([*range(9), "Swap sides", "New game"], k=WALK):
        if isinstance(move, str):
            panel.press(move)
        else:
            choose_square(panel, models.squares(3)[move], random)
        if move == "New game":
            board = "." * 9
        elif move in models.scores(board):
            board = best_reply(panel, models.played(board, move))
        elif move == "Swap sides":
            board = best_reply(panel, board)
        hints = {k: ["draw", "win", "lose"][score] for k, score in models.scores(board).items()}
        end = f"{models.winner(board)} has won" if models.winner(board) else "drawn"
        panel.shows(
            pieces=[hints.get(k, mark.strip(".")) for k, mark in enumerate(board)],
            notes=Like(f"You are {models.turn(board)}" if hints else end),
        )
        said = [f"empty, {hints[k]}" if k in hints else board[k] for k in range(9)]
        assert panel.spoken_squares() == [
            f"Row {k // 3 + 1}, column {k % 3 + 1}: {words.replace('.', 'empty')}"
            for k, words in enumerate(said)
        ]


@pytest.mark.parametrize(
    ("move", "note", "is_green"),
    [("9", "✓ X has won: you beat", True), ("7", "✗ O has won: minimax beat you", False)],
)
def test_tic_tac_toe_takes_a_squares_number_and_says_whose_win_it_is(show, move, note, is_green):
    panel = show("widgets.TicTacToeExplorer('XOX OOX ...')")
    panel.enter("Move", move)
    panel.shows(notes=Like(note))
    middle = panel.button("Row 2, column 3: X" if is_green else "Row 2, column 2: O")
    colour = middle.evaluate("button => getComputedStyle(button).backgroundColor")
    red, green = map(int, re.findall(r"\d+", colour)[:2])
    assert green > red if is_green else red > green
    panel.press("Swap sides")
    panel.shows(notes=Like(f"^The game is over.*{note}"))


def best_reply(panel, board):
    """The board after minimax has moved, which may be any one of the best moves."""
    if not (scores := models.scores(board)):
        return board
    best = [models.played(board, k) for k in scores if scores[k] == max(scores.values())]
    patterns = (r"\W*?".join(map(re.escape, after)) for after in best)
    seen = panel.shows(table={"Board, row by row": Like("|".join(patterns))})
    (after,) = {re.sub("[ /]", "", seen["table"]["Board, row by row"])} & set(best)
    return after


LISTS = "<list> = x | x , <list>"
AMBIGUOUS = "<list> = x | <list> , <list>"
LANGUAGES = {
    LISTS: [",".join("x" * n) for n in range(1, 5)],
    AMBIGUOUS: [",".join("x" * n) for n in range(1, 5)],
    "<s> = A | A <s> B": ["A" * (n + 1) + "B" * n for n in range(4)],
    "<word> = empty string | A <word> B": ["A" * n + "B" * n for n in range(5)],
}


def test_workbench(show, random):
    panel = show(f"widgets.GrammarWorkbench({LISTS!r}, 'x,x')")
    state = {"Grammar": "Your own", "String": "x,x", "Show": "Parse tree"}
    rules = {"Your own": LISTS, "AⁿBⁿ": list(LANGUAGES)[-1]}
    originals = set(rules.values())
    choices = {
        "Grammar": list(rules),
        "Rules": [*LANGUAGES, "<list> = <item>"],
        "String": ["x", "x,x,x", "x,,x", "", "AB", "AAB"],
        "Show": ["Parse tree", "Derivation", "Strings", "Syntax graph", "Ambiguity"],
    }
    task = [("Rules", AMBIGUOUS), ("Show", "Ambiguity"), ("Grammar", "AⁿBⁿ"), ("Show", "Strings")]
    task += [("Grammar", "Your own"), ("Rules", ""), ("Rules", LISTS), ("Show", "Derivation")]
    for label, entry in task + walk(random, choices):
        (panel.type if label in ("Rules", "String") else panel.choose)(label, entry)
        if label == "Rules":
            rules[state["Grammar"]] = entry
        else:
            state[label] = entry
        grammar = rules[state["Grammar"]]
        kept = [Like(re.escape(each)) for each in rules.values() if each not in {*originals, ""}]
        panel.shows(boxes=state | {"Rules": grammar}, code=kept, **answer_of(grammar, state))


def test_a_looping_function_is_stopped_and_a_restart_is_explained(notebook, show):
    panel = show("def spin(n):\n    while n: pass\nwidgets.explore(spin, n=(0, 1))")
    panel.root.get_by_role("slider").press("ArrowRight")
    notebook.page.wait_for_timeout(1000)
    notebook.command("notebook:interrupt-kernel")
    expect(panel.root).to_contain_text("was stopped")

    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(panel.root).to_have_class(re.compile("disconnected"))
    signs = panel.root.evaluate(
        """root => [root, ...root.querySelectorAll(".jupyter-widgets")]
            .map(part => getComputedStyle(part, "::before"))
            .filter(style => style.display !== "none" && style.content !== "none")
            .map(style => style.content)"""
    )
    assert len(signs) == 1
    assert "run the notebook again" in signs[0]
    notebook.run_cell(0, IMPORTS)


def test_workbench_reads_other_notations(show):
    panel = show("widgets.GrammarWorkbench('<n> = <d> {<d>}\\n<d> = 0 | 1', '10')")
    panel.shows(notes=Like("^✗.*plain BNF.*%ebnf"), table=Including({"Terminals": "0  1  {  }"}))
    panel.type("Rules", "%ebnf\n<n> = <d> {<d>}\n<d> = 0 | 1")
    panel.shows(labels=["<n>", "<d>", "1", "<d>", "0"], table=Including({"Terminals": "0  1"}))
    panel.type("Rules", "S -> N 'hoot'\nN -> 'owls'")
    panel.type("String", "owls hoot")
    panel.shows(labels=["S", "N", "owls", "hoot"], table=Including({"Terminals": "hoot  owls"}))


def walk(random, choices):
    return [(key, random.choice(choices[key])) for key in random.choices(list(choices), k=WALK)]


def answer_of(grammar, state):
    text, language = state["String"], LANGUAGES.get(grammar)
    terminals = "A  B" if "A" in grammar else ",  x"
    reading = {"Read as": "BNF, with characters as terminals", "Terminals": terminals}
    refusal = {"notes": Like("^✗"), "pictures": [], "table": reading if language else {}}
    match state["Show"]:
        case _ if language is None:
            return refusal
        case "Strings":
            return {
                "table": {"Up to length 8": "  ".join(word or "ε" for word in language)} | reading
            }
        case "Syntax graph":
            return {"pictures": [Like(re.search(r"\w+", grammar)[0])], "table": reading}
        case "Ambiguity" if grammar == AMBIGUOUS:
            return {"pictures": [Like("'x,x,x' has two parse trees")]}
        case "Ambiguity":
            return {"notes": Like("^No string with two"), "pictures": []}
        case _ if text not in language:
            return refusal
        case "Derivation":
            steps = text.count("x") or text.count("B") + 1
            return {"table": Including({f"Step {steps}": text or "ε", f"Step {steps + 1}": None})}
    return {"notes": Like("^✓"), "pictures": [Like(f"A parse tree of {text!r}")]}


IS_ID = """
def is_id(text):
    if len(text) <= 1:
        return text.isalpha()
    return text[-1].isalnum() and is_id(text[:-1])
widgets.RecognizerTester(is_id, "row2")"""


def test_recognizer_tester(show, random):
    panel, state = show(IS_ID), {"Recognizer": "your is_id", "String": "row2"}
    languages = {
        "your is_id": lambda text: re.fullmatch("[A-Za-z][A-Za-z0-9]*", text),
        "is_palindrome": lambda text: text == text[::-1],
        "is_anbn": lambda text: text == "A" * (len(text) // 2) + "B" * (len(text) // 2),
    }
    texts = ["2abc", "abc?", "", "AABB", "ABBA", "</script><b>", "AB"]
    task = [("String", text) for text in texts]
    for label, entry in task + walk(random, {"Recognizer": list(languages), "String": texts}):
        (panel.type if label == "String" else panel.choose)(label, entry)
        state[label] = entry
        name, text = state["Recognizer"].removeprefix("your "), state["String"]
        accepted = bool(languages[state["Recognizer"]](text))
        seen = panel.shows(
            boxes=state,
            notes=f"✓ {text!r} is accepted." if accepted else f"✗ {text!r} is rejected.",
            pictures=[Like("")] * bool(text) + [Like(f"^A tree: {name}")],
        )
        top = re.search(rf"{name}\((.*?)\) → (\w+)", " ".join(seen["labels"]))
        assert top[2] == str(accepted) and top[1].endswith(f"{text[-3:]}'")


def test_the_calls_on_a_long_string_can_be_told_apart(show):
    panel, text = show(IS_ID), "9" + "abcdefghijklmnopqrstuvwxyz" * 2
    panel.type("String", text)
    labels = panel.shows(notes=Like("rejected"))["labels"]
    calls = [label for label in labels if label.startswith("is_id")]
    lengths = [*range(53, 48, -1), *range(5, 0, -1)]
    assert calls == [Like(f"^is_id\\('9.*{text[1:n][-4:]}'\\)$") for n in lengths]
    assert {"43 more calls", "length 53 → False"} <= set(labels)


def test_the_testers_row_is_the_string_that_the_indices_count_in(show):
    panel = show("widgets.RecognizerTester()")
    panel.type("String", "a" * 98 + "yz")
    labels = panel.shows(notes=Like("rejected"))["labels"]
    assert "palindrome(0, 99)" in labels and "98 y 99 z" in " ".join(labels)
    panel.choose("Recognizer", "is_prefix")
    panel.type("String", "+ a b")
    labels = panel.shows(notes="✓ '+ a b' is accepted.")["labels"]
    assert "prefix_end(2, 2)" in labels and labels[:6] == ["0", "+", "1", "a", "2", "b"]


def test_converter(show, random):
    panel = show("widgets.ExpressionConverter('A + B')")
    tree, notation, typed = ("+", "A", "B"), "infix", ""
    readings = {
        "A=1, B=5, C=2": {"A": 1, "B": 5, "C": 2},
        "A = 1,000; B = –1/2; C = .25": {"A": 1000, "B": "-1/2", "C": "1/4"},
        "A=1, B=": "✗ In Values, B is empty",
        "A=1, B=A": "✗ In Values, B must be a number",
        "a=1, b=2, c=3": r"✗ .*Values.*It has \w, which is not the same name",
        "A=1, A=2": "✗ In Values, A is given twice",
        "": "^To see the value, Values needs",
    }
    choices = {"Values": list(readings), "Read as": ["infix", "prefix", "postfix"], "size": [1, 4]}
    for label, entry in [("Values", each) for each in readings] + walk(random, choices):
        if label == "Values":
            panel.type("Values", typed := entry)
        else:
            panel.type("Expression", "")
            panel.shows(notes=Like("^✗ The expression is empty"), table={}, pictures=[])
            if label == "size":
                tree = models.random_expression(random, entry)
            else:
                panel.choose("Read as", notation := entry)
            panel.type("Expression", models.spelled(tree, notation))
        reading = readings[typed]
        is_refused = isinstance(reading, str)
        table = {
            "Fully parenthesized": models.spelled(tree, "infix"),
            "Prefix": models.spelled(tree, "prefix"),
            "Postfix": models.spelled(tree, "postfix"),
            "Value": None if is_refused else str(models.value(tree, reading)),
        }
        notes = Like(reading) if is_refused else ""
        seen = panel.shows(table=Including(table), notes=notes)
        assert seen["labels"] == [seen["table"]["Infix"], *table["Prefix"].split()]


def test_gallery(show, random):
    panel, state = show("widgets.TreeGallery(4)"), {"Nodes": 4, "Rank": 1}
    task = [("Rank", +1), ("Rank", -1), ("Rank", "14"), ("Rank", +1), ("Rank", "15")]
    task += [("Nodes", -1), ("Nodes", "1"), ("Nodes", "8"), ("Rank", "1,234"), ("Rank", "2.5")]
    choices = {"Nodes": [-1, "3", "5", "six"], "Rank": [+1, +1, -1, "1", "5", "40", ""]}
    for label, entry in task + walk(random, choices):
        most = 12 if label == "Nodes" else len(models.gallery(state["Nodes"]))
        note = use_slider(panel, state, label, entry, most)
        shapes = models.gallery(state["Nodes"])
        state["Rank"] = min(state["Rank"], len(shapes))
        text = shapes[state["Rank"] - 1]
        heading = {"Rank": f"{state['Rank']:,} of {len(shapes):,}", "Parentheses": text}
        seen = panel.shows(table=Including(heading), notes=note)
        rows = {name.partition(":")[0]: row for name, row in seen["table"].items()}
        formats = {name: " ".join(map(str, row)) for name, row in models.formats(text).items()}
        assert rows == heading | formats
        panel.shows(boxes={name: f"{number:,}" for name, number in state.items()})


def use_slider(panel, state, label, entry, most):
    """Slide by a step or type some text, update the state, and give the note that is due."""
    if isinstance(entry, int):
        panel.slide(label, entry)
        wanted = state[label] + entry
        if not 1 <= wanted <= most:
            return Like("")  # nothing moves, so the last note stays
    elif entry == f"{state[label]:,}":
        return Like("")
    else:
        panel.enter(label, entry)
        wanted = int(entry.replace(",", "")) if re.fullmatch("[0-9,]+", entry) else 0
        if not 1 <= wanted <= most:
            return Like(f"^✗ {label} .* from 1 to {most:,}")
    state[label] = wanted
    return ""


def test_a_slider_reads_thousands(show):
    panel = show("widgets.explore(lambda rank: rank, rank=(1, 10**6))")
    panel.enter("rank", "100,000")
    panel.shows(table={"Result": "100000"})


def test_a_refusal_goes_when_the_number_in_force_is_entered(show):
    panel = show("widgets.TreeGallery(4, rank=14)")
    panel.enter("Rank", "15")
    panel.shows(notes=Like("^✗ Rank"), boxes=Including(Rank="14"))
    panel.enter("Rank", "14")
    panel.shows(notes="")


def test_dragging_a_slider_keeps_its_box_and_the_tree_just_below_in_step(show):
    panel = show("widgets.TreeGallery(8)")
    slider, picture = (
        panel.root.get_by_role("slider", name="Rank"),
        panel.root.locator(".cw-picture"),
    )
    assert picture.bounding_box()["y"] - slider.bounding_box()["y"] < 120
    slider.hover()
    mouse, edge = panel.root.page.mouse, panel.root.bounding_box()
    mouse.down()
    mouse.move(edge["x"] + edge["width"], edge["y"], steps=20)
    mouse.up()
    last = Including(Rank="1,430 of 1,430", Parentheses=models.gallery(8)[-1])
    panel.shows(table=last, boxes={"Nodes": "8", "Rank": "1,430"})


def test_century(show, random):
    panel = show("widgets.CenturyExplorer('1 + 2 + 3', '123', 7, parentheses=False)")
    panel.shows(notes=Like("makes 6, which is 1 less than 7"))
    for attempt, note in [("1 + 2 × 3", "^✓"), ("(1 + 2) * 3", "^✗.*parenth"), ("", "^✗ Type")]:
        panel.type("Attempt", attempt)
        panel.shows(notes=Like(note))
    state = {"Digits": "123", "Target": "7", "Use": "+-*/", "Join digits": False}
    state |= {"Leading minus": False}
    digits = {"1-7": "1234567", "1,2,3,4,5,6": "123456", "[3, 2, 1, 2, 3]": "32123"}
    choices = {"Digits": list(digits), "Target": ["10", "-3", "1"], "Use": ["+-*", "+-", "+*"]}
    choices |= {"Join digits": [None], "Leading minus": [None]}
    panel.choose("Use", "+-*")
    panel.type("Digits", "1-7")
    panel.press("Show solutions")
    state |= {"Use": "+-*", "Digits": "1-7"}
    for label, entry in [("Target", "10"), ("Join digits", None), *walk(random, choices)]:
        if entry == state[label]:
            continue
        if entry is None:
            panel.tick(label)
        else:
            (panel.choose if label == "Use" else panel.type)(label, entry)
        state[label] = not state[label] if entry is None else entry
        rules = {"join": state["Join digits"], "minus": state["Leading minus"]}
        due = models.sums(digits[state["Digits"]], int(state["Target"]), state["Use"], **rules)
        panel.shows(boxes=Including(state))
        assert read_pages(panel, due) == due
    panel.press("Show attempt")
    panel.shows(notes=Like("^✗ Type"), table={})


def read_pages(panel, due):
    """Turn every page, and give the solutions on them."""
    listed, pages = set(), -(-len(due) // 6)
    one_of_them = Like("|".join(f"^{re.escape(solution)}$" for solution in due))
    panel.shows(notes=Like(f"rules: {len(due)}\\."))
    for page in range(1, pages + 1):
        if page > 1:
            panel.press("Next")
        ranks = range(6 * page - 5, min(6 * page, len(due)) + 1)
        table = dict.fromkeys(map(str, ranks), one_of_them)
        listed |= {
            *panel.shows(table=table, notes=Like(f"Page {page} of {pages}"))["table"].values()
        }
    return listed


def test_the_century_boxes_state_the_rules_in_force(show):
    panel = show("widgets.CenturyExplorer('12 + 3', '123', 15)")
    for box, join, point in [
        ("Decimal points", True, True),
        ("Decimal points", True, False),
        ("Decimal points", True, True),
        ("Join digits", False, False),
    ]:
        panel.tick(box)
        boxes = Including({"Join digits": join, "Decimal points": point})
        panel.shows(boxes=boxes, notes=Like("✓ Solved" if join else "joins numbers"))


def test_a_target_need_not_be_whole(show):
    panel = show("widgets.CenturyExplorer('5 / 2', '52')")
    panel.box("Target").clear()
    panel.box("Target").press_sequentially("2.5")
    panel.box("Target").press("Enter")
    panel.shows(boxes=Including(Target="2.5"), notes=Like("^✓ Solved"))


def test_the_century_pages_have_bounds_and_a_jump(show):
    panel = show("widgets.CenturyExplorer()")

    def shows_ranks(first, last, **others):
        table = {f"{rank:,}": Like("= 100$") for rank in range(first, last + 1)}
        return panel.shows(table=table, **others)["table"]

    def double_click(name):
        # Both clicks land before the kernel can answer the first, as they do when it is busy.
        expect(panel.button(name)).to_be_enabled()
        panel.button(name).evaluate("button => { button.click(); button.click() }")
        expect(panel.button(name)).to_be_disabled()

    panel.press("Show solutions")
    first_page = shows_ranks(1, 6)
    panel.press("Next")
    shows_ranks(7, 12)
    double_click("Previous")
    panel.press("Next")
    shows_ranks(7, 12)
    panel.enter("Page", "273")
    shows_ranks(1633, 1638)
    double_click("Next")
    shows_ranks(1639, 1641)
    panel.enter("Page", "275")
    shows_ranks(1639, 1641, notes=Like("^✗ Page .* 1 to 274"), boxes=Including(Page="274"))
    panel.enter("Page", "274")
    shows_ranks(1639, 1641, notes=Like("^Solutions"))
    panel.enter("Page", "1")
    assert shows_ranks(1, 6) == first_page


REPEAT = """
def repeat(n, word, sign, loud):
    if loud:
        print("repeating", n)
    return queens.solve(n + 3) if word == "board" else sign.join([word[0]] * n)
widgets.explore(repeat, n=(1, 4), word="a", sign=["+", "-"], loud=False)"""


def test_explore(show, random):
    panel, number, state = show(REPEAT), {"n": 1}, {"word": "a", "sign": "+", "loud": False}
    task = [("n", +1), ("loud", None), ("word", "board"), ("n", +1), ("word", ""), ("word", "a")]
    choices = {"n": [+1, -1], "word": ["board", "", "<b>"], "sign": ["+", "-"], "loud": [None]}
    for label, entry in task + walk(random, choices):
        if label == "n":
            use_slider(panel, number, label, entry, 4)
        elif label == "loud":
            panel.tick(label)
            state[label] = not state[label]
        else:
            (panel.type if label == "word" else panel.choose)(label, entry)
            state[label] = entry
        n, word = number["n"], state["word"]
        table = {"Printed": f"repeating {n}"} if state["loud"] else {}
        if word not in ("", "board"):
            table["Result"] = repr(state["sign"].join(word[0] * n))
        panel.shows(
            table=table,
            images=[Like(f"A board, {n + 3} by {n + 3}")] * (word == "board"),
            notes="" if word else Like("^✗ IndexError"),
        )


def test_two_explorers_keep_their_own_states(show):
    used, other = (show("widgets.QueensExplorer(4)", cell) for cell in (1, 2))
    used.click(2, 1)
    other.click(4, 4)
    used.shows(pieces=models.chessboard(4, {(2, 1)})[0])
    other.shows(pieces=models.chessboard(4, {(4, 4)})[0])


def test_the_next_day_there_are_stills_and_the_typed_grammar(notebook, show):
    calls = ["HanoiExplorer()", "QueensExplorer(4)", "BeTheAlgorithm()", "TicTacToeExplorer()"]
    calls += ["RecognizerTester()", "ExpressionConverter()", "TreeGallery()", "CenturyExplorer()"]
    calls += ["explore(queens.solve, n=(4, 8))"]
    notebook.run_cell(2, "\n".join(f"display(widgets.{call})" for call in calls))
    panel = show("widgets.GrammarWorkbench()")
    panel.box("Rules").clear()
    # Key by key, since rewriting the still must not take the keyboard away.
    panel.root.page.keyboard.type(rules := '<s> = "x" | <s> + <t>\n<t> = y', delay=20)
    panel.type("String", "x+y")
    panel.shows(notes=Like("^✓ 'x\\+y'"))
    expect(notebook.output(1).locator(".cw-still")).to_contain_text("x+y")

    notebook.save_restart_reopen()
    expect(notebook.output(2).locator(".cw-still:has(img:visible)")).to_have_count(len(calls))
    expect(notebook.page.get_by_text("model not found").filter(visible=True)).to_have_count(0)
    assert "coursework lab" not in notebook.output(2).inner_text()
    code = notebook.output(1).locator(".cw-still .cw-code", has_text="Workbench").inner_text()
    show(f"{IMPORTS}\n{code}").shows(
        boxes=Including(Rules=rules), notes="✓ 'x+y' is in the language."
    )
