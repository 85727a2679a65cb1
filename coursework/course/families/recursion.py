"""Programs to trace for Part I: plain recursion, backtracking and recognizers."""

from random import Random

from coursework.course.families.programs import Program, numbers, word

AFTER = "Some of the work waits until the call has returned, so it happens on the way back up."
SHARED = "The calls do not share their variables. Each still has its own when it continues."
CONTINUES = "A base case ends only its own call. The waiting calls continue with their last lines."

RESULTS = (
    Program(
        """
        def f(n):
            if n <= 1:
                return $b
            return n + $a * f(n - 2)
        """,
        lambda random: f"f({random.randint(4, 7)})",
    ),
    Program(
        """
        def f(n):
            if n == 0:
                return $b
            return $a * n - f(n - 1)
        """,
        lambda random: f"f({random.randint(2, 4)})",
    ),
    Program(
        """
        def twist(text):
            if len(text) <= 1:
                return text
            return text[1] + twist(text[2:]) + text[0]
        """,
        lambda random: f"twist({word(random, 4, 6)})",
        {AFTER: ("twist(text[2:]) + text[0]", "text[0] + twist(text[2:])")},
    ),
)

PRINTING = (
    Program(
        """
        def show(n):
            if n > 0:
                print(n)
                show(n - $a)
                print(n + $b)
        """,
        lambda random: f"show({random.randint(6, 11)})",
        {
            CONTINUES: ("print(n + $b)", "pass"),
            AFTER: ("show(n - $a)\n        print(n + $b)", "print(n + $b)\n        show(n - $a)"),
            SHARED: ("print(n + $b)", "print((n - 1) % $a + 1 - $a + $b)"),
        },
        "The first `print` runs on the way down. The second runs on the way back up.",
    ),
    Program(
        """
        def spell(text):
            if len(text) > 1:
                spell(text[1:])
            print(text[0])
        """,
        lambda random: f"spell({word(random, 3, 5)})",
        {
            CONTINUES: ("    print(text[0])", "    else: print(text[0])"),
            AFTER: (
                "if len(text) > 1:\n        spell(text[1:])\n    print(text[0])",
                "print(*text)",
            ),
            SHARED: ("print(text[0])", "print(text[-1])"),
        },
        "Each call prints after its own call has finished, so the deepest call prints first.",
    ),
)

BRANCHING = (
    Program(
        """
        def f(n):
            if n <= $b:
                return 1
            return f(n - 1) + f(n - $a)
        """,
        lambda random: f"f({random.randint(4, 8)})",
    ),
    Program(
        """
        def f(n):
            if n < $a:
                return n
            return f(n // 2) + f(n // 3)
        """,
        lambda random: f"f({random.randint(6, 20)})",
    ),
)

WITH_A_GAP = Program(
    """
    def f(n):
        if n <= $b:
            return 1
        return ____
    """,
    lambda random: f"f({random.randint(5, 7)})",
)
FILLINGS = (
    "f(n - 1) + 2",
    "2 * f(n - 2)",
    "f(n - 1) + f(n - 2)",
    "f(n - 2) + f(n - 1)",
    "f(n - 2) + f(n - 2)",
    "f(n // 2) + f(n - 2)",
    "f(n - 3) + f(n // 2)",
)


def _safe_start(random: Random) -> str:
    """Return a call with all but three or four of its queens already placed."""
    size, rows = random.randint(4, 6), list[int]()
    for column in range(size - random.randint(3, 4)):
        attacked = {row + way * (column - at) for at, row in enumerate(rows) for way in (-1, 0, 1)}
        safe = [row for row in range(1, size + 1) if row not in attacked]
        rows += random.sample(safe, min(len(safe), 1))
    return f"search({rows}, {size})"


QUEENS = Program(
    """
    def search(rows, n):
        # Try each safe row for the next queen. Draw the board!
        attacked = []
        for away, other in enumerate(reversed(rows), 1):
            attacked += [other - away, other, other + away]
        for row in range(1, n + 1):
            if row not in attacked:
                search([*rows, row], n)
    """,
    _safe_start,
)

CHOOSING = (
    Program(
        """
        def choose(items, chosen):
            if not items:
                print("{" + "".join(chosen) + "}")
                return
            chosen.append(items[0])
            choose(items[1:], chosen)
            chosen.pop()
            choose(items[1:], chosen)
        """,
        lambda random: f"choose({word(random, 2, 3)}, [])",
        {
            "That is what happens with no undo. `pop` takes the choice back.": (
                "chosen.pop()",
                "pass",
            ),
            "`pop` takes back only the last choice, and not all of them.": (
                "chosen.pop()",
                "chosen.clear()",
            ),
            CONTINUES: ("chosen.pop()\n    choose(items[1:], chosen)", "pass"),
        },
        "Each letter is first taken and then left out. The last letter changes fastest.",
    ),
    Program(
        """
        def climb(left, steps):
            if left == 0:
                print("+".join(steps))
            for step in (1, $a):
                if step <= left:
                    steps.append(str(step))
                    climb(left - step, steps)
                    steps.pop()
        """,
        lambda random: f"climb({random.randint(3, 6)}, [])",
        {
            "That is what happens with no undo. `pop` takes the choice back.": (
                "steps.pop()",
                "pass",
            ),
            "The search does not stop at its first solution.": ("steps.pop()", "return"),
            "The loop tries the step of 1 first.": ("(1, $a)", "($a, 1)"),
        },
        "The search tries a step of 1 first, and goes back to its latest choice each time.",
    ),
)

SUBSET_SUM = Program(
    """
    def reach(target, items):
        if target <= 0 or not items:
            return target == 0
        if reach(target - items[0], items[1:]):
            return True
        return reach(target, items[1:])
    """,
    lambda random: f"reach({random.randint(6, 14)}, {numbers(random, 3, 3)})",
)


def _nearly_a_palindrome(random: Random) -> str:
    half = random.choices("abc", k=random.randint(2, 4))
    letters = [*half, *random.choices("abc", k=random.randint(0, 1)), *reversed(half)]
    letters[random.randrange(len(letters))] = random.choice("abc")
    return "".join(letters)


RECOGNIZERS = (
    Program(
        """
        def matches(text):
            if len(text) <= 1:
                return True
            return text[0] == text[-1] and matches(text[1:-1])
        """,
        lambda random: f"matches({_nearly_a_palindrome(random)!r})",
    ),
    Program(
        """
        def accepts(text):
            if text == "":
                return True
            if text[0] == "a" and accepts(text[1:]):
                return True
            return text[:2] in ("aa", "ab") and accepts(text[2:])
        """,
        lambda random: f"accepts({''.join(random.choices('aab', k=random.randint(4, 6)))!r})",
    ),
)
