"""Lesson 1. Thinking recursively."""

import math
from itertools import accumulate, pairwise, permutations, product
from random import Random

from coursework.exercises import (
    FixBug,
    Lesson,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    all_strings,
    run_cell,
)
from coursework.tracing import trace


def hanoi_by_counting(n: int, source: str, target: str, spare: str) -> list[tuple[str, str]]:
    """The binary digits of a move's number say which pegs it joins."""
    pegs = (source, spare, target) if n % 2 else (source, target, spare)
    return [(pegs[(k & (k - 1)) % 3], pegs[((k | (k - 1)) + 1) % 3]) for k in range(1, 2**n)]


NUMBER_LISTS = [
    *([], [3], [0], [2, 5], [-4, 3], [2, 2, 7], [5, 0, -1], [1, -2, -3, 4]),
    *([0.5, 3], [3, 0.5], [10**19, 3, 1]),
]


def random_numbers(random: Random) -> list[int]:
    return random.choices([-9, -2, -1, 1, 2, 3, 7, 50], k=random.randint(5, 12))


def digit_sum_in_floats(n: int) -> int:
    total = 0
    while n:
        total, n = total + n % 10, int(n / 10)
    return total


EXERCISES = (
    PredictTrace(
        name="there-and-back",
        level="warm-up",
        task="What does `there_and_back(3)` print? Give the numbers in order, as a list.",
        code="""
            def there_and_back(n):
                if n > 0:
                    print(n)
                    there_and_back(n - 1)
                    print(10 * n)
        """,
        call="there_and_back(3)",
        ask="printed",
        starter="there_and_back_prints = ...",
        hints=(
            "Each call with `n > 0` prints twice: once before its own call, and once after it.",
            "A call waits until the call that it made has finished. Which continues first?",
        ),
    ),
    OrderLines(
        name="order-repeat",
        level="warm-up",
        task="""Build `repeat_text(text, times)`, which joins `times >= 0` copies of a string.
            `repeat_text("ha", 3)` is `"hahaha"`.""",
        starter="def repeat_text(text, times):\n    ...",
        lines=(
            "if times == 0:",
            'return ""',
            "return shorter + text",
            "shorter = repeat_text(text, times - 1)",
        ),
        distractors=("shorter = repeat_text(text, times)",),
        oracle=lambda text, times: text * times,
        inputs=[(text, times) for times in range(5) for text in ("ha", "", "A b")],
        random_input=lambda random: (random.choice(["x", "abc", "12"]), random.randint(5, 20)),
        random_count=4,
        precondition=lambda text, times: 0 <= times <= 100,
        hints=(
            "Start with the base case. What do you get from no copies?",
            "The call must get a smaller problem. Its answer must exist before you use it.",
        ),
    ),
    WriteFunction(
        name="add-up-to",
        level="warm-up",
        task="""Write `add_up_to(n)`, which returns 1 + 2 + … + `n`, for a whole number `n >= 0`.
            `add_up_to(4)` is `10`, and `add_up_to(0)` is `0`.""",
        starter="def add_up_to(n):\n    ...",
        oracle=lambda n: n * (n + 1) // 2,
        inputs=range(12),
        random_input=lambda random: random.randint(12, 150),
        random_count=4,
        precondition=lambda n: 0 <= n <= 300,
        hints=(
            "The base case is `n == 0`. What should it return?",
            "`add_up_to(3)` is 6. What must `add_up_to(4)` add to that answer?",
            "Call `add_up_to(n - 1)`, add one more number to its answer, and return the result.",
        ),
    ),
    FixBug(
        name="fix-boxes",
        level="warm-up",
        task="""A box holds 6 eggs. `boxes_needed(eggs)` should say how many boxes you need for
            `eggs >= 0` eggs. It works for 12 eggs. For 13 eggs it should give 3, but it never
            stops. Find the bug and fix it.""",
        starter="""
            def boxes_needed(eggs):
                if eggs == 0:
                    return 0
                return 1 + boxes_needed(eggs - 6)
        """,
        oracle=lambda eggs: (eggs + 5) // 6,
        inputs=range(26),
        random_input=lambda random: random.randint(26, 500),
        random_count=4,
        precondition=lambda eggs: 0 <= eggs <= 1000,
        pitfalls={
            "The last few eggs get no box. A box is needed even when it will not be full.": (
                lambda eggs: eggs // 6
            ),
        },
        hints=(
            "Write down the value of `eggs` in each call, starting from 13.",
            "The calls step over 0. Which other values should also stop the recursion?",
        ),
    ),
    WriteFunction(
        name="list-product",
        level="warm-up",
        task="""Write `list_product(numbers)`, which multiplies all the numbers in a list.
            `list_product([2, 5, 3])` is `30`, and `list_product([])` is `1`.""",
        starter="def list_product(numbers):\n    ...",
        oracle=math.prod,
        inputs=NUMBER_LISTS,
        random_input=random_numbers,
        random_count=6,
        shortcuts=("math.prod",),
        precondition=lambda numbers: True,
        hints=(
            "Look at `total`. Its base case returns 0. Why would 0 be wrong here?",
            "Trust the call: `list_product(numbers[1:])` multiplies all the others.",
        ),
    ),
    WriteFunction(
        name="count-letter",
        level="warm-up",
        task="""Write `count_letter(text, letter)`, which says how many times one character occurs
            in a string. A capital letter differs from a small one. `count_letter("banana", "a")`
            is `3`.""",
        starter="def count_letter(text, letter):\n    ...",
        oracle=lambda text, letter: text.count(letter),
        inputs=[*product(all_strings("ab", 3), "ab"), ("Aa a", "a"), ("aAA", "A"), (" 1 ", " ")],
        random_input=lambda random: ("".join(random.choices("xyzX ", k=15)), random.choice("xyz")),
        random_count=6,
        precondition=lambda text, letter: len(letter) == 1,
        pitfalls={
            "The count stops at the first match. The rest of the string may hold more.": (
                lambda text, letter: int(letter in text)
            ),
        },
        hints=(
            "How many times does the letter occur in the empty string?",
            "Trust the call to count the letter in `text[1:]`.",
            "Add 1 to that answer if `text[0]` is the letter. Return the answer in both cases.",
        ),
    ),
    WriteFunction(
        name="running-totals",
        task="""Write `running_totals(numbers)`, which returns a list of the totals so far: the
            first number, the sum of the first two, and so on. `running_totals([3, 1, 4])` is
            `[3, 4, 8]`. Use a helper, or an extra argument with a default value.""",
        starter="def running_totals(numbers):\n    ...",
        oracle=lambda numbers: list(accumulate(numbers)),
        inputs=NUMBER_LISTS,
        random_input=random_numbers,
        random_count=6,
        shortcuts=("itertools.accumulate",),
        precondition=lambda numbers: True,
        pitfalls={
            "Each number is added only to the one before it, and not to the whole total so far.": (
                lambda numbers: [a + b for a, b in pairwise([0, *numbers])]
            ),
            "These totals run to the end of the list. Each should run from the start.": (
                lambda numbers: list(accumulate(numbers[::-1]))[::-1]
            ),
        },
        hints=(
            "A call that is given only `[1, 4]` must also know that the total so far is 3.",
            "Add an argument `so_far=0`. The first total is `so_far + numbers[0]`.",
            "Put that total in a list, and use `+` to join it to the list that the call returns.",
        ),
    ),
    WriteFunction(
        name="digit-sum",
        level="warm-up",
        task="""Write `digit_sum(n)`, which returns the sum of the digits of a whole number
            `n >= 0`. For example, `digit_sum(472)` is `13`.""",
        starter="def digit_sum(n):\n    ...",
        oracle=lambda n: sum(map(int, str(n))),
        inputs=range(112),
        random_input=lambda random: random.randrange(10 ** random.randint(4, 24)),
        precondition=lambda n: n >= 0,
        pitfalls={
            "The digits are added again until one digit is left. They should be added only once.": (
                lambda n: n and 1 + (n - 1) % 9
            ),
            "`/` makes a float, and a float cannot hold all the digits of a large number.": (
                digit_sum_in_floats
            ),
        },
        hints=(
            "For which numbers do you know the answer without adding anything?",
            "`n % 10` is the last digit, and `n // 10` is the number without it.",
            "Trust the call: `digit_sum(n // 10)` is the sum of all the digits but the last.",
        ),
    ),
    WriteFunction(
        name="reverse",
        level="warm-up",
        task="""Write `reverse(text)`, which returns the string backwards, by recursion.
            For example, `reverse("stop")` is `"pots"`.""",
        starter="def reverse(text):\n    ...",
        oracle=lambda text: text[::-1],
        inputs=[*all_strings("abc", 3), " Ab,1 "],
        random_input=lambda random: "".join(random.choices("abcdefg", k=random.randint(4, 24))),
        precondition=lambda text: True,
        hints=(
            "What is the shortest possible string, and what is its reverse?",
            "Suppose that you already have `text[1:]` reversed. Where does `text[0]` belong?",
        ),
    ),
    FixBug(
        name="fix-gcd",
        task="""`gcd(a, b)` should return the greatest common divisor of two whole numbers, by
            Euclid's rule. But `gcd(12, 18)` does not give `6`. Find the bug and fix it.""",
        starter="""
            def gcd(a, b):
                if b == 0:
                    return a
                gcd(b, a % b)
        """,
        oracle=math.gcd,
        inputs=[
            *sorted(product(range(1, 9), range(9)), key=sum),
            (0, 0),
            (0, 5),
            (7 * 3**40, 7 * 2**63),
        ],
        random_input=lambda random: (6 * random.randint(9, 9999), 4 * random.randint(9, 9999)),
        shortcuts=("math.gcd",),
        precondition=lambda a, b: a >= 0 and b >= 0,
        hints=(
            "Step through `trace(gcd, 12, 18)`, and watch each value on its way back.",
            "The deepest call finds the answer. What does its caller do with it?",
        ),
    ),
    WriteFunction(
        name="hanoi",
        task="""Write `hanoi(n, source, target, spare)`, which returns the shortest list of moves
            that takes `n >= 0` discs from peg `source` to peg `target`. A move is a pair of pegs:
            `hanoi(2, "A", "C", "B")` is `[("A", "B"), ("A", "C"), ("B", "C")]`.""",
        starter="def hanoi(n, source, target, spare):\n    ...",
        oracle=hanoi_by_counting,
        inputs=[
            *((n, *pegs) for n in range(5) for pegs in permutations("ACB")),
            (3, "left", "right", "middle"),
        ],
        random_input=lambda random: (random.randint(5, 7), *random.sample("LMR", 3)),
        random_count=4,
        precondition=lambda n, *pegs: n >= 0 and len(set(filter(str.isalnum, pegs))) == 3,
        hints=(
            "No discs need no moves. What list is that?",
            "Before the largest disc can move, where must the other `n - 1` be?",
            "Join three lists: `n - 1` discs to the spare peg, one move, `n - 1` to the target.",
        ),
    ),
    WriteFunction(
        name="fast-power",
        level="challenge",
        task="""Write `power(base, exponent, modulus)`, which returns `base ** exponent % modulus`
            without using `**` or `pow`. The modulus is at least 2, and the exponent may be
            anything from 0 to 100,000. Even then, it should take only a few dozen calls.""",
        starter="def power(base, exponent, modulus):\n    ...",
        oracle=pow,
        inputs=[
            *((base, exponent, 7) for exponent in range(10) for base in (2, 3, 10)),
            *product((0, 1, -2, 6), (0, 1, 2, 13), (2, 12, 13)),
            (123_456_789, 11, 10**18),
        ],
        random_input=lambda random: (random.randint(2, 9), random.randint(50_000, 100_000), 1009),
        shortcuts=("pow",),
        forbidden=("**",),
        speed_advice="Halve the exponent at each call, and make that call only once.",
        precondition=lambda base, exponent, modulus: 0 <= exponent <= 100_000 and modulus >= 2,
        pitfalls={
            "Reducing the exponent by `modulus - 1` is not safe for every base and modulus.": (
                lambda base, exponent, modulus: pow(base, exponent % (modulus - 1), modulus)
            ),
        },
        hints=(
            "Subtracting 1 from the exponent may need 100,000 calls. Halving it needs under "
            "twenty.",
            "If `half` is the answer for `exponent // 2`, what is it for an even exponent?",
            "An odd exponent needs one more factor of `base`. Take the remainder every time.",
        ),
    ),
)


_ODD_SUM = """\
def odd_sum(n):
    if n == 1:
        return 1
    return n + odd_sum(n - 2)
"""


def print_bits(n: int) -> None:
    if n >= 2:
        print_bits(n // 2)
    print(n % 2)


def _misses_the_base_case(n: int) -> bool:
    try:
        run_cell(_ODD_SUM)["odd_sum"](n)
    except RecursionError:
        return True
    return False


def _hanoi_moves(discs: int) -> int:
    return len(hanoi_by_counting(discs, "A", "C", "B"))


QUIZZES = (
    Quiz(
        "work-after-the-call",
        "Which digits does `print_bits(6)` print, in order?",
        options={
            "`0 1 1`": "That is the order in which the calls start, with 6, 3 and 1. But each "
            "prints after its own call has finished.",
            "`1 1 0`": "The calls for 6 and 3 wait while the call for 1 prints. Then 3 has its "
            "turn, and 6 comes last.",
            "`1`": "The base case ends only its own call. The calls that were waiting for it "
            "continue, and each has one more line to run.",
            "`1 1 1`": "The calls do not share one `n`. When the first call continues, its `n` is "
            "still 6.",
        },
        key=lambda digits: digits.split() == trace(print_bits, 6).output.split(),
    ),
    Quiz(
        "base-cases",
        "This function has a base case. For which `n` does it never get there?",
        code=_ODD_SUM,
        options={
            1: "`odd_sum(1)` is the base case itself, so it returns at once.",
            3: "`odd_sum(3)` calls `odd_sum(1)`, which is the base case.",
            4: "The calls go 4, 2, 0, -2 and so on. They step over 1. It is not enough to have a "
            "base case: every chain of calls must reach one.",
            7: "The calls go 7, 5, 3, 1. That takes longer, but it reaches the base case.",
        },
        key=_misses_the_base_case,
    ),
    Quiz(
        "trust-the-call",
        "`total([5, 2, 7, 9, 6])` makes one call of its own. What does that call return to it?",
        key=lambda: sum([5, 2, 7, 9, 6][1:]),
        explanation="The call is `total([2, 7, 9, 6])`, and `total` promises the sum of the list "
        "that it is given. You do not need to follow the later calls to know that.",
        mistakes={
            29: "That is the final answer, once the 5 has been added. What came back before that?",
            0: "The deepest call returns 0, but only to the call just above it.",
            2: "The call deals with all the rest of the list, not just its next number.",
            23: "The slice `numbers[1:]` leaves out the first number, not the last.",
        },
    ),
    Quiz(
        "hanoi-cost",
        "Five discs take 31 moves. How many do ten discs take?",
        options={
            "62": "Twice the discs would take twice the moves if every disc cost the same. But a "
            "single extra disc means moving the whole smaller tower twice.",
            "124": "Four times the work for twice the input is how two nested loops grow. This "
            "grows faster: six discs already take 63 moves.",
            "1,023": "Each extra disc doubles the moves and adds one: 31, 63, 127, 255, 511, "
            "1,023.",
            "3,628,800": "That is the factorial of 10. Each extra disc only about doubles the "
            "moves.",
        },
        key=lambda moves: moves == f"{_hanoi_moves(10):,}",
    ),
)

LESSON = Lesson(1, EXERCISES, QUIZZES)
