"""A right answer to every question of the assignments, as the text of a cell.

The answer to a question that varies is a function of its variant.
"""

from textwrap import dedent

ANSWERS = {
    "spaced-words": """
        def spaced_words(length, ones):
            def extend(word, wanted):
                if len(word) == length:
                    return [word] if wanted == 0 else []
                found = extend(word + "0", wanted)
                if wanted > 0 and not word.endswith("1"):
                    found += extend(word + "1", wanted - 1)
                return found

            return extend("", ones)
    """,
    "fix-rising": """
        def rising(numbers, length):
            kept = []

            def extend(first):
                if len(kept) == length:
                    yield list(kept)
                    return
                for index in range(first, len(numbers)):
                    if not kept or numbers[index] > kept[-1]:
                        kept.append(numbers[index])
                        yield from extend(index + 1)
                        kept.pop()

            return list(extend(0))
    """,
    "frog-routes": lambda hops: (
        f"""
        def frog_routes(distance, holes, stone=0, last=0):
            if stone > distance or stone in holes:
                return 0
            if stone == distance:
                return 1
            total = 0
            for hop in {hops}:
                if hop != last:
                    total += frog_routes(distance, holes, stone + hop, hop)
            return total
    """
    ),
    "colourings": """
        def colourings(regions, borders, colours, painted=()):
            if len(painted) == regions:
                return 1
            region = len(painted) + 1
            taken = [painted[min(pair) - 1] for pair in borders if max(pair) == region]
            total = 0
            for colour in range(colours):
                if colour not in taken:
                    total += colourings(regions, borders, colours, (*painted, colour))
            return total
    """,
    "best-load": lambda limits: (
        f"""
        def best_load(weights, room={limits[0]}, places={limits[1]}):
            if not weights or places == 0:
                return 0
            first, *rest = weights
            best = best_load(rest, room, places)
            if first <= room:
                best = max(best, first + best_load(rest, room - first, places - 1))
            return best
    """
    ),
    "count-spellings": """
        def count_spellings(grid, word):
            used = set()

            def spell(row, column, rest):
                inside = 0 <= row < len(grid) and 0 <= column < len(grid[0])
                if not inside or (row, column) in used or grid[row][column] != rest[0]:
                    return 0
                if len(rest) == 1:
                    return 1
                used.add((row, column))
                total = 0
                for down, across in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
                    total += spell(row + down, column + across, rest[1:])
                used.remove((row, column))
                return total

            return sum(spell(r, c, word) for r in range(len(grid)) for c in range(len(grid[0])))
    """,
    "more-as-grammar": 'more_as_grammar = "<word> = a | a <word> | a <word> b"',
    "sandwich-grammar": lambda variant: sandwich(*variant[0], *variant[1], variant[2]),
    "fix-path": """
        def is_path(text):
            if text == "" or not "a" <= text[0] <= "z":
                return False
            if len(text) == 1:
                return True
            return is_path(text[2:] if text[1] == "/" else text[1:])
    """,
    "secret-words": lambda letters: """
        def is_secret_word(text):
            if text.startswith("{1}") and text.endswith("{2}"):
                return is_secret_word(text[1:-1])
            if text.startswith("{2}") and text.endswith("{3}{3}"):
                return is_secret_word(text[1:-2])
            return text == "{0}"
    """.format(*letters),
    "unpack": """
        def unpack(text):
            def read(at):
                if at == len(text) or text[at] == "]":
                    return "", at
                piece = text[at]
                if piece.isdigit():
                    inside, at = read(at + 2)
                    piece = int(piece) * inside
                rest, end = read(at + 1)
                return piece + rest, end

            return read(0)[0]
    """,
    "statements": """
        def after_statement(text, at):
            if text.startswith("s", at):
                return at + 1
            if text.startswith("{", at):
                return after_block(text, at + 1)
            if not text.startswith("i", at):
                return -1
            end = after_statement(text, at + 1)
            if end != -1 and text.startswith("e", end):
                return after_statement(text, end + 1)
            return end

        def after_block(text, at):
            if text.startswith("}", at):
                return at + 1
            end = after_statement(text, at)
            return -1 if end == -1 else after_block(text, end)

        def is_statement(text):
            return after_statement(text, 0) == len(text)
    """,
    "nesting": """
        def nesting(text):
            def read(at):
                if text[at].isalpha():
                    return 0, at + 1
                left, at = read(at + 1)
                right, at = read(at)
                return 1 + max(left, right), at

            return read(0)[0]
    """,
    "fix-to-prefix": """
        def to_prefix(text):
            def read(last):
                symbol = text[last]
                if symbol.isalpha():
                    return symbol, last - 1
                right, before = read(last - 1)
                left, before = read(before)
                return symbol + left + right, before

            return read(len(text) - 1)[0]
    """,
    "odd-operators": lambda constants: """
        def odd_value(text):
            def read(at):
                if text[at].isdigit():
                    return int(text[at]), at + 1
                x, end = read(at + 1)
                if text[at] == "~":
                    return {2} - x, end
                y, end = read(end)
                return {0} * x - {1} * y, end

            return read(0)[0]
    """.format(*constants),
    "simplify": """
        def simplify(tree):
            if not isinstance(tree, tuple):
                return tree
            operator, left, right = tree[0], simplify(tree[1]), simplify(tree[2])
            neutral = 0 if operator == "+" else 1
            if operator == "*" and 0 in (left, right):
                return 0
            if left == neutral:
                return right
            return left if right == neutral else (operator, left, right)
    """,
    "is-true": """
        def is_true(text, true_names):
            def read(at):
                if text[at].isalpha():
                    return text[at] in true_names, at + 1
                left, middle = read(at + 1)
                if text[at] == "!":
                    return not left, middle
                right, end = read(middle + 1)
                return (left and right) if text[middle] == "&" else (left or right), end + 1

            return read(0)[0]
    """,
    "own-precedence": lambda variant: (
        f"""
        def bracket(text):
            for operator, side in {list(zip(*variant, strict=True))[::-1]}:
                at = text.rfind(operator) if side == "left" else text.find(operator)
                if at != -1:
                    return "(" + bracket(text[:at]) + operator + bracket(text[at + 1 :]) + ")"
            return text
    """
    ),
    "only-children": """
        def only_children(shape):
            if shape is None:
                return 0
            left, right = shape
            return ((left is None) != (right is None)) + only_children(left) + only_children(right)
    """,
    "fix-level": """
        def height(shape):
            return 0 if shape is None else 1 + max(height(shape[0]), height(shape[1]))

        def is_level(shape):
            if shape is None:
                return True
            left, right = shape
            return abs(height(left) - height(right)) <= 1 and is_level(left) and is_level(right)
    """,
    "mobile-weight": lambda constants: """
        def mobile_weight(shape):
            if shape is None:
                return 0
            if shape == (None, None):
                return {}
            return 1 + {} * mobile_weight(shape[0]) + {} * mobile_weight(shape[1])
    """.format(*constants),
    "longest-path": """
        def measure(shape):
            if shape is None:
                return 0, 0
            left_height, left_best = measure(shape[0])
            right_height, right_best = measure(shape[1])
            through = left_height + 1 + right_height
            return 1 + max(left_height, right_height), max(left_best, right_best, through)

        def longest_path(shape):
            return measure(shape)[1]
    """,
    "read-code": lambda letters: """
        def read_code(code):
            letters = iter(code)

            def read():
                letter = next(letters)
                left = read() if letter in "{1}{3}" else None
                right = read() if letter in "{2}{3}" else None
                return left, right

            return read() if code else None
    """.format(*letters),
    "rebuild": """
        def rebuild(preorder, inorder):
            if not preorder:
                return None
            size = inorder.index(preorder[0])
            left = rebuild(preorder[1 : size + 1], inorder[:size])
            return left, rebuild(preorder[size + 1 :], inorder[size + 1 :])
    """,
    "interleave": """
        from coursework.linked import Link

        def interleave(first, second):
            if first is None:
                return second
            return Link(first.value, interleave(second, first.next))
    """,
    "fix-trim": """
        def trim(node, low, high):
            if node is None:
                return None
            if node.value < low:
                return trim(node.right, low, high)
            if node.value > high:
                return trim(node.left, low, high)
            node.left = trim(node.left, low, high)
            node.right = trim(node.right, low, high)
            return node
    """,
    "toll-path": lambda tolls: """
        def toll_path(node):
            onward = []
            if node.left is not None:
                onward.append(toll_path(node.left) - {})
            if node.right is not None:
                onward.append(toll_path(node.right) - {})
            return node.value + max(onward, default=0)
    """.format(*tolls),
    "occurrences": """
        def first_at_least(items, least, low, high):
            if low == high:
                return low
            middle = (low + high) // 2
            if items[middle] < least:
                return first_at_least(items, least, middle + 1, high)
            return first_at_least(items, least, low, middle)

        def occurrences(items, target):
            start = first_at_least(items, target, 0, len(items))
            return first_at_least(items, target + 1, start, len(items)) - start
    """,
    "best-stretch": """
        def best_start(changes):
            best, total = changes[0], 0
            for change in changes:
                total += change
                best = max(best, total)
            return best

        def best_stretch(changes):
            if len(changes) == 1:
                return changes[0]
            middle = len(changes) // 2
            left, right = changes[:middle], changes[middle:]
            across = best_start(left[::-1]) + best_start(right)
            return max(best_stretch(left), best_stretch(right), across)
    """,
    "join-piles": lambda rates: """
        from functools import cache

        @cache
        def join_piles(piles):
            if len(piles) == 1:
                return 0
            costs = []
            for cut in range(1, len(piles)):
                left, right = piles[:cut], piles[cut:]
                last = {} * sum(left) + {} * sum(right) + {}
                costs.append(join_piles(left) + join_piles(right) + last)
            return min(costs)
    """.format(*rates),
}


def sandwich(left, right, before, after, filling):
    middle = filling.replace("L", left).replace("R", right)
    return f'sandwich_grammar = "<word> = {middle} | {left * before} <word> {right * after}"'


def model_answer(question, variant=None):
    answer = ANSWERS[question]
    return dedent(answer(variant) if callable(answer) else answer).strip()
