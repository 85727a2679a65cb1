"""A model answer to every exercise in the bank, as the cell that a student would write."""

from textwrap import dedent

SAFE = """
    def safe(rows, row):
        for column, other in enumerate(rows):
            if abs(row - other) in (0, len(rows) - column):
                return False
        return True
"""

_CELLS = {
    "there-and-back": "there_and_back_prints = [3, 2, 1, 10, 20, 30]",
    "digit-sum": """
    def digit_sum(n):
        if n < 10:
            return n
        return digit_sum(n // 10) + n % 10
    """,
    "reverse": """
    def reverse(text):
        if text == "":
            return ""
        return reverse(text[1:]) + text[0]
    """,
    "fix-gcd": """
    def gcd(a, b):
        if b == 0:
            return a
        return gcd(b, a % b)
    """,
    "hanoi": """
    def hanoi(n, source, target, spare):
        if n == 0:
            return []
        clear = hanoi(n - 1, source, spare, target)
        rebuild = hanoi(n - 1, spare, target, source)
        return clear + [(source, target)] + rebuild
    """,
    "fast-power": """
    def power(base, exponent, modulus):
        if exponent == 0:
            return 1
        half = power(base, exponent // 2, modulus)
        if exponent % 2 == 0:
            return half * half % modulus
        return half * half * base % modulus
    """,
    "three-queens": "three_queens_calls = 6",
    "safe-square": """
    def safe_square(rows, row):
        if not rows:
            return True
        return abs(rows[0] - row) not in (0, len(rows)) and safe_square(rows[1:], row)
    """,
    "fix-queens": SAFE
    + """
    def extend(rows, n, found):
        if len(rows) == n:
            found.append(tuple(rows))
            return
        for row in range(1, n + 1):
            if safe(rows, row):
                rows.append(row)
                extend(rows, n, found)
                rows.pop()

    def all_placements(n):
        found = []
        extend([], n, found)
        return found
    """,
    "count-queens": SAFE
    + """
    def count_queens(n, rows=()):
        if len(rows) == n:
            return 1
        total = 0
        for row in range(1, n + 1):
            if safe(rows, row):
                total += count_queens(n, (*rows, row))
        return total
    """,
    "place-queens": SAFE
    + """
    def place_queens(n, rows=()):
        if len(rows) == n:
            return rows
        for row in range(1, n + 1):
            if safe(rows, row):
                placement = place_queens(n, (*rows, row))
                if placement is not None:
                    return placement
        return None
    """,
    "search-levels": SAFE
    + """
    def search_levels(n):
        levels = [0] * (n + 1)

        def visit(rows):
            levels[len(rows)] += 1
            for row in range(1, n + 1):
                if safe(rows, row):
                    visit([*rows, row])

        visit([])
        return levels
    """,
    "choose-explore-undo": 'spell_prints = ["aa", "ab", "a", "ba", "bb", "b"]',
    "subsets": """
    def subsets(items):
        if not items:
            return [[]]
        without = subsets(items[1:])
        return without + [[items[0], *subset] for subset in without]
    """,
    "permutations": """
    def permutations(items):
        if not items:
            return [[]]
        orderings = []
        for at, first in enumerate(items):
            for rest in permutations(items[:at] + items[at + 1 :]):
                orderings.append([first, *rest])
        return orderings
    """,
    "fix-stairs": """
    def climb(left, steps, found):
        if left == 0:
            found.append(list(steps))
        for step in (1, 2):
            if step <= left:
                steps.append(step)
                climb(left - step, steps, found)
                steps.pop()

    def climbs(n):
        found = []
        climb(n, [], found)
        return found
    """,
    "maze": """
    def find_route(maze):
        height, width = len(maze), len(maze[0])
        seen = set()

        def route_from(row, column):
            if not (0 <= row < height and 0 <= column < width):
                return None
            if maze[row][column] == "#" or (row, column) in seen:
                return None
            seen.add((row, column))
            if (row, column) == (height - 1, width - 1):
                return [(row, column)]
            for down, across in (1, 0), (0, 1), (-1, 0), (0, -1):
                rest = route_from(row + down, column + across)
                if rest is not None:
                    return [(row, column), *rest]
            return None

        return route_from(0, 0)
    """,
    "take-away": """
    def can_win(stones, takes):
        return any(not can_win(stones - take, takes) for take in takes if take <= stones)
    """,
    "derive": 'derived_string = "aacbbbb"',
    "binary-grammar": '''
    binary_grammar = """
    <numeral> = 0 | <positive>
    <positive> = 1 | <positive> 0 | <positive> 1
    """
    ''',
    "fix-name-grammar": '''
    name_grammar = """
    <name> = <letter> | <name> <letter> | <name> <digit>
    <letter> = a | b | c
    <digit> = 0 | 1
    """
    ''',
    "anb2n-grammar": 'anb2n_grammar = "<word> = empty string | A <word> B B"',
    "brackets-grammar": 'brackets_grammar = "<s> = empty string | ( <s> ) <s>"',
    "equal-grammar": 'equal_grammar = "<s> = empty string | A <s> B <s> | B <s> A <s>"',
    "mirror-calls": "mirrored_calls = 4",
    "palindrome": """
    def palindrome(text):
        if len(text) <= 1:
            return True
        return text[0] == text[-1] and palindrome(text[1:-1])
    """,
    "identifier": """
    def identifier(text):
        if len(text) <= 1:
            return text.isalpha() or text == "_"
        return (text[-1].isalnum() or text[-1] == "_") and identifier(text[:-1])
    """,
    "fix-anbn": """
    def anbn(text):
        if text == "":
            return True
        return text[0] == "A" and text[-1] == "B" and anbn(text[1:-1])
    """,
    "anb2n": """
    def anb2n(text):
        if text == "":
            return True
        return text.startswith("A") and text.endswith("BB") and anb2n(text[1:-2])
    """,
    "balanced": """
    CLOSER = {"(": ")", "[": "]"}

    def after_balanced(text, at):
        if at == len(text) or text[at] not in CLOSER:
            return at
        inside = after_balanced(text, at + 1)
        if inside is None or text[inside : inside + 1] != CLOSER[text[at]]:
            return None
        return after_balanced(text, inside + 1)

    def balanced(text):
        return after_balanced(text, 0) == len(text)
    """,
    "skip-order": 'skip_prints = "ab+c*"',
    "postfix-grammar": 'postfix_grammar = "<e> = a | b | <e> <e> + | <e> <e> *"',
    "end-prefix": """
    def end_prefix(text, first):
        if first >= len(text):
            return -1
        if text[first].isalpha():
            return first
        middle = end_prefix(text, first + 1)
        return -1 if middle == -1 else end_prefix(text, middle + 1)
    """,
    "evaluate-prefix": """
    def read_value(text, at):
        if text[at].isdigit():
            return int(text[at]), at + 1
        left, middle = read_value(text, at + 1)
        right, end = read_value(text, middle)
        return {"+": left + right, "-": left - right, "*": left * right}[text[at]], end

    def evaluate_prefix(text):
        return read_value(text, 0)[0]
    """,
    "fix-to-infix": """
    def read_infix(text):
        symbol, rest = text[0], text[1:]
        if symbol not in "+-*/":
            return symbol, rest
        left, rest = read_infix(rest)
        right, rest = read_infix(rest)
        return "(" + left + symbol + right + ")", rest

    def to_infix(text):
        return read_infix(text)[0]
    """,
    "prefix-to-postfix": """
    def read_postfix(symbols):
        symbol = next(symbols)
        if symbol.isalpha():
            return symbol
        return read_postfix(symbols) + read_postfix(symbols) + symbol

    def to_postfix(text):
        return read_postfix(iter(text))
    """,
    "parentheses-of-a-shape": 'shape_as_parentheses = "(()())()"',
    "height": """
    def height(shape):
        if shape is None:
            return 0
        left, right = shape
        return 1 + max(height(left), height(right))
    """,
    "catalan": """
    def catalan(n):
        if n == 0:
            return 1
        return sum(catalan(left) * catalan(n - 1 - left) for left in range(n))
    """,
    "fix-slow-count": """
    known = {0: 1}

    def count_shapes(n):
        if n not in known:
            known[n] = sum(count_shapes(left) * count_shapes(n - 1 - left) for left in range(n))
        return known[n]
    """,
    "all-shapes": """
    def all_shapes(n):
        if n == 0:
            return [None]
        shapes = []
        for size in range(n):
            for left in all_shapes(size):
                for right in all_shapes(n - 1 - size):
                    shapes.append((left, right))
        return shapes
    """,
    "links": """
    def links(shape):
        lefts, rights = [], []

        def add(subtree):
            if subtree is None:
                return 0
            lefts.append(0)
            rights.append(0)
            number = len(lefts)
            lefts[number - 1] = add(subtree[0])
            rights[number - 1] = add(subtree[1])
            return number

        add(shape)
        return lefts, rights
    """,
    "odometer": "odometer_reading = [1, 0, 2]",
    "fix-rank": """
    def tuple_rank(radices, digits):
        if not radices:
            return 1
        return 1 + digits[0] + radices[0] * (tuple_rank(radices[1:], digits[1:]) - 1)
    """,
    "gray-code": """
    def gray_code(n):
        if n == 0:
            return [""]
        shorter = gray_code(n - 1)
        return [bits + "0" for bits in shorter] + [bits + "1" for bits in reversed(shorter)]
    """,
    "unrank-permutation": """
    from math import factorial

    def unrank_permutation(items, rank):
        if not items:
            return []
        at, skipped = divmod(rank - 1, factorial(len(items) - 1))
        return [items[at], *unrank_permutation(items[:at] + items[at + 1 :], skipped + 1)]
    """,
    "unrank-shape": """
    from math import comb

    def shape_count(n):
        return comb(2 * n, n) // (n + 1)

    def unrank_shape(n, rank):
        skipped = rank - 1
        for size in range(n):
            rights = shape_count(n - 1 - size)
            if skipped < shape_count(size) * rights:
                left, right = divmod(skipped, rights)
                return unrank_shape(size, left + 1), unrank_shape(n - 1 - size, right + 1)
            skipped -= shape_count(size) * rights
        return None
    """,
    "bracketings": "bracketings_calls = 9",
    "count-signs": """
    def count_signs(numbers, target):
        if not numbers:
            return 1 if target == 0 else 0
        first, rest = numbers[0], numbers[1:]
        return count_signs(rest, target - first) + count_signs(rest, target + first)
    """,
    "century-sums": """
    def century_sums(digits, target):
        sums = [digits] if int(digits) == target else []
        for cut in range(1, len(digits)):
            before, last = digits[:cut], digits[cut:]
            sums += [f"{start}+{last}" for start in century_sums(before, target - int(last))]
            sums += [f"{start}-{last}" for start in century_sums(before, target + int(last))]
        return sums
    """,
    "fix-values": """
    from fractions import Fraction

    def all_values(numbers):
        if len(numbers) == 1:
            return {Fraction(numbers[0])}
        values = set()
        for cut in range(1, len(numbers)):
            for a in all_values(numbers[:cut]):
                for b in all_values(numbers[cut:]):
                    values |= {a + b, a - b, a * b}
                    if b != 0:
                        values.add(a / b)
        return values
    """,
    "century-solver": """
    from fractions import Fraction

    def expressions(numbers):
        if len(numbers) == 1:
            return {Fraction(numbers[0]): str(numbers[0])}
        found = {}
        for cut in range(1, len(numbers)):
            for a, left in expressions(numbers[:cut]).items():
                for b, right in expressions(numbers[cut:]).items():
                    found[a + b] = f"({left}+{right})"
                    found[a - b] = f"({left}-{right})"
                    found[a * b] = f"({left}*{right})"
                    if b != 0:
                        found[a / b] = f"({left}/{right})"
        return found

    def solve_century(numbers, target):
        return expressions(numbers).get(target)
    """,
    "peel": 'peeled = "edcbbaa"',
    "list-grammar": '''
    list_grammar = """
    <list> = [ ] | [ <items> ]
    <items> = <item> | <item> , <items>
    <item> = x | <list>
    """
    ''',
    "fix-change": """
    def ways_to_pay(amount, coins):
        if amount == 0:
            return 1
        ways = 0
        for at, coin in enumerate(coins):
            if coin <= amount:
                ways += ways_to_pay(amount - coin, coins[at:])
        return ways
    """,
    "split-words": """
    def split_words(text, words):
        if not text:
            return [[]]
        splits = []
        for word in words:
            if text.startswith(word):
                splits += [[word, *rest] for rest in split_words(text[len(word) :], words)]
        return splits
    """,
    "largest-value": """
    from functools import cache
    from operator import add, mul, sub

    APPLY = {"+": add, "-": sub, "*": mul}

    def largest_value(numbers, symbols):
        @cache
        def extremes(first, last):
            if first == last:
                return numbers[first], numbers[first]
            values = []
            for cut in range(first, last):
                for x in extremes(first, cut):
                    for y in extremes(cut + 1, last):
                        values.append(APPLY[symbols[cut]](x, y))
            return min(values), max(values)

        return extremes(0, len(numbers) - 1)[1]
    """,
}

MODEL_ANSWERS = {name: dedent(cell).strip() for name, cell in _CELLS.items()}
