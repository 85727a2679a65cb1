"""The questions of the backtracking assignment. Each oracle works by loops, so none would pass."""

from itertools import accumulate, combinations, pairwise, permutations, product
from math import prod

from coursework.classroom import Question
from coursework.exercises import FixBug, WriteFunction


def spaced_words(length, ones):
    words = ("".join(bits) for bits in product("01", repeat=length))
    return [word for word in words if word.count("1") == ones and "11" not in word]


SPACED_WORDS = WriteFunction(
    name="spaced-words",
    task="""Write `spaced_words(length, ones)`, which lists, in any order, the strings of `length`
        bits that have exactly `ones` ones, no two of them side by side. `spaced_words(4, 2)` might
        be `["0101", "1001", "1010"]`, and `spaced_words(0, 0)` is `[""]`.""",
    starter="def spaced_words(length, ones):\n    ...",
    oracle=spaced_words,
    inputs=[*product(range(5), range(4)), (5, 3), (6, 1), (7, 4), (8, 2)],
    random_input=lambda random: (random.randint(5, 9), random.randint(0, 4)),
    random_count=4,
    any_order=True,
    backtracking=True,
    precondition=lambda length, ones: length >= 0 and ones >= 0,
    pitfalls={
        "It misses the words that end with `1`.": (
            lambda length, ones: [w for w in spaced_words(length, ones) if not w.endswith("1")]
        ),
    },
    hints=(
        "Choose the next bit. A `0` is always allowed. When is a `1`?",
        "Let a helper carry the word so far, and the number of ones still to place.",
    ),
)


def rising(numbers, length):
    return [list(run) for run in combinations(numbers, length) if list(run) == sorted(run)]


FIX_RISING = FixBug(
    name="fix-rising",
    task="""`rising(numbers, length)` is given a list of different numbers. It should list, in any
        order, the ways to keep `length` of them, without rearranging them, so that each is larger
        than the one before. `rising([1, 3, 2], 2)` might be `[[1, 3], [1, 2]]`. There are two bugs:
        find and fix both.""",
    starter="""
        def rising(numbers, length):
            found = []
            kept = []

            def extend(first):
                if len(kept) == length:
                    found.append(list(kept))
                    return
                for index in range(first, len(numbers)):
                    if not kept or numbers[index] > kept[-1]:
                        kept.append(numbers[index])
                        extend(first + 1)

            extend(0)
            return found
    """,
    oracle=rising,
    inputs=[
        *product([[], [1], [1, 2], [2, 1], [1, 3, 2], [2, 3, 1], [-2, 0, -1, 3]], range(4)),
        *product([[9, 1, 2, 3, 4]], range(4)),
        ([0.5, 0.75, 0.25], 2),
        ([-(10**20), 10**20, -(10**12)], 2),
    ],
    random_input=lambda random: (random.sample(range(1, 20), 7), random.randint(2, 4)),
    random_count=5,
    any_order=True,
    backtracking=True,
    precondition=lambda numbers, length: length >= 0 and len(set(numbers)) == len(numbers),
    pitfalls={
        "It acts as if a 0 came before the first number, but numbers may be 0 or negative.": (
            lambda numbers, length: rising([number for number in numbers if number > 0], length)
        ),
    },
    hints=(
        "After `extend` has tried a number, what is left in `kept`?",
        "Once the number at `index` is kept, where may the next one come from?",
    ),
)


def frog_routes(hops):
    def count_routes(distance, holes):
        ways = {(0, 0): 1}  # by the stone reached, and the hop that reached it
        for stone, hop in product(range(1, distance + 1), hops):
            if stone not in holes:
                before = [ways.get((stone - hop, last), 0) for last in (0, *hops) if last != hop]
                ways[stone, hop] = sum(before)
        return sum(count for (stone, _), count in ways.items() if stone == distance)

    def with_each_hop_once(distance, holes):
        routes = (route for count in range(5) for route in permutations(hops, count))
        stones = ([0, *accumulate(route)] for route in routes)
        return sum(each[-1] == distance and not set(each) & set(holes) for each in stones)

    def random_pond(random):
        route = random.sample(hops, 3)
        distance = sum(route) + random.choice([0, min(hops)])
        return distance, sorted({random.choice(hops), random.randrange(1, distance)})

    a, b, c, d = hops
    edges = [(a, [a]), (a + b, [a]), (a + a, []), (a + b + a, []), (a + b, [a + b])]
    edges += [(c + d, []), (a + b + c, [b + c, a]), (a + b + a + b, []), (b, [d + 1])]
    edges += [(0, [a]), (1, [d, c, b]), (a, [1, b, c, d]), (a + d + a + c, [1, a + 1, a + b + d])]
    return WriteFunction(
        name="frog-routes",
        task=f"""A frog sits on stone 0 of a line of stones. It hops forwards by **{a}, {b}, {c} or
            {d}** stones, but never by the same number twice running. Write
            `frog_routes(distance, holes)`, which counts its ways to land exactly on stone
            `distance` without ever landing on a stone in the list `holes`. `frog_routes(0, [])` is
            `1`, and `frog_routes({a + b}, [{a}])` is `{count_routes(a + b, [a])}`.""",
        starter="def frog_routes(distance, holes):\n    ...",
        oracle=count_routes,
        inputs=[(distance, []) for distance in range(17)] + edges,
        random_input=random_pond,
        random_count=5,
        precondition=lambda distance, holes: distance >= 0 and all(hole > 0 for hole in holes),
        pitfalls={
            "It never uses a hop again. Only the hop just before is ruled out.": with_each_hop_once,
        },
        hints=(
            "A helper needs to know where the frog is, and how long its last hop was.",
            "A hole, or a stone past the goal, gives no routes. The goal itself gives one.",
        ),
    )


def colourings(regions, borders, colours):
    paintings = product(range(colours), repeat=regions)
    return sum(all(paint[a - 1] != paint[b - 1] for a, b in borders) for paint in paintings)


def product_of_choices(regions, borders, colours):
    earlier = (sum(max(pair) == region for pair in borders) for region in range(1, regions + 1))
    return prod(max(0, colours - count) for count in earlier)


def is_map(regions, borders, colours):
    pairs = {tuple(sorted(pair)) for pair in borders}
    is_each_once = len(pairs & set(combinations(range(1, regions + 1), 2))) == len(borders)
    return is_each_once and regions >= 0 and colours >= 1


def all_maps(regions):
    pairs = list(combinations(range(1, regions + 1), 2))
    return [list(some) for count in range(len(pairs) + 1) for some in combinations(pairs, count)]


def random_map(random):
    regions = random.randint(4, 5)
    pairs = random.sample(list(combinations(range(1, regions + 1), 2)), regions)
    return regions, [tuple(random.sample(pair, 2)) for pair in pairs], 3


COLOURINGS = WriteFunction(
    name="colourings",
    task="""A map has regions numbered from 1 to `regions`, and `borders` lists the pairs that
        touch, each pair once and in either order. There are `colours` colours, which need not all
        be used. Write `colourings(regions, borders, colours)`, which counts the ways to give each
        region a colour so that no two touching regions match.
        `colourings(3, [(1, 2), (3, 2)], 2)` is `2`, and a map with no regions has one
        colouring.""",
    starter="def colourings(regions, borders, colours):\n    ...",
    oracle=colourings,
    inputs=[(n, borders, 2) for n in range(4) for borders in all_maps(n)]
    + [
        (2, [(2, 1)], 1),
        (1, [], 1),
        (1, [], 3),
        (4, [(2, 4), (1, 2), (1, 4)], 3),
        (3, [(3, 1), (2, 3)], 4),
        (4, [(1, 2), (2, 3), (3, 4), (4, 1)], 3),
    ],
    random_input=random_map,
    random_count=3,
    backtracking=True,
    precondition=is_map,
    pitfalls={
        "It sees a border only when the smaller region is written first.": (
            lambda regions, borders, colours: colourings(
                regions, [(a, b) for a, b in borders if a < b], colours
            )
        ),
        "It takes one colour away for each neighbour, but two neighbours may share a colour.": (
            product_of_choices
        ),
    },
    hints=(
        "Paint the regions in order, as you placed the queens column by column.",
        "A colour is safe when no neighbour that is already painted has it.",
    ),
)


def best_load(limits):
    capacity, most = limits

    def heaviest(weights):
        loads = (sum(load) for count in range(most + 1) for load in combinations(weights, count))
        return max(load for load in loads if load <= capacity)

    def heaviest_first(weights):
        load = []
        for weight in sorted(weights, reverse=True):
            if len(load) < most and sum(load) + weight <= capacity:
                load.append(weight)
        return sum(load)

    def with_any_number(weights):
        loads = (load for count in range(len(weights) + 1) for load in combinations(weights, count))
        return max(sum(load) for load in loads if sum(load) <= capacity)

    def random_parcels(random):
        return [random.randint(1, capacity // 2) for _ in range(random.randint(4, 6))]

    half = capacity // 2
    example = [half + 2, half, half - 1]
    edges = [[], [1], [capacity], [capacity + 1], [1, capacity], [half, capacity - half]]
    few = list(range(1, most + 2))
    traps = [
        [half + 3, half - 1, half - 1],  # the heaviest is a bad choice
        [half - 1, capacity + 1, half + 3, 1, half - 1, capacity + 2],  # and the best lie apart
        [half + 1, capacity - half],  # a kilogram over
        [1, 2, capacity - 1],
        [*[1] * (most - 1), capacity - most + 1, 9],  # full in both ways at once
        [9, 99, 1000],
        [10**12, 7],
        few,
        few[::-1],
    ]
    return WriteFunction(
        name="best-load",
        task=f"""A van carries at most **{capacity} kg**, in at most **{most} parcels**. Write
            `best_load(weights)`, which is given the weights of the parcels that are waiting, and
            returns the greatest total weight that the van can take. `best_load([])` is `0`, and
            `best_load({example})` is `{heaviest(example)}`.""",
        starter="def best_load(weights):\n    ...",
        oracle=heaviest,
        inputs=[*edges, example, [1] * (most + 2), *traps],
        random_input=random_parcels,
        random_count=4,
        precondition=lambda weights: all(weight > 0 for weight in weights),
        pitfalls={
            "Taking the heaviest parcel that fits can leave room unused.": heaviest_first,
            "It keeps to the limit on weight, but not to the limit on parcels.": with_any_number,
        },
        hints=(
            "The first parcel is either left behind or, if it fits, taken. Try both.",
            "Let a helper know how many kilograms, and how many parcels, there is still room for.",
        ),
    )


def count_spellings(grid, word, memory=None):
    """A path avoids the squares that it has used, or only the last `memory` of them."""
    letters = {(r, c): letter for r, row in enumerate(grid) for c, letter in enumerate(row)}
    paths = [()]
    for wanted in word:
        squares = [square for square, letter in letters.items() if letter == wanted]
        longer = [(*path, to) for path in paths for to in squares if to not in path[::-1][:memory]]
        paths = [path for path in longer if all(map(are_neighbours, pairwise(path)))]
    return len(paths)


def are_neighbours(squares):
    (row, column), (other_row, other_column) = squares
    return abs(row - other_row) + abs(column - other_column) == 1


def random_word_search(random):
    grid = ["".join(random.choices("ab", k=3)) for _ in range(3)]
    return grid, "".join(random.choices("ab", k=random.randint(3, 4)))


COUNT_SPELLINGS = WriteFunction(
    name="count-spellings",
    task="""A grid is a list of strings of equal length. Write `count_spellings(grid, word)`, which
        counts the paths that spell a word of one letter or more. A path starts anywhere, steps up,
        down, left or right, and uses no square twice. `count_spellings(["ab", "ba"], "aba")` is
        `4`.""",
    starter="def count_spellings(grid, word):\n    ...",
    oracle=count_spellings,
    inputs=[
        *product([["a"], ["ab"], ["a", "b"], ["aba"], ["ab", "ba"]], ["a", "b", "ab", "aba"]),
        (["ab", "ba"], "abab"),
        (["ab", "ba"], "ababa"),  # back round to the first square
        (["a", "c", "b"], "ab"),
        (["acb"], "ab"),
        (["aaa", "aaa"], "aaaaaa"),  # back round to a later one
    ],
    random_input=random_word_search,
    random_count=4,
    backtracking=True,
    precondition=lambda grid, word: word and grid[0] and len(set(map(len, grid))) == 1,
    pitfalls={
        "It lets a path use a square twice.": lambda grid, word: count_spellings(grid, word, 0),
        "It never steps straight back, but a path can also come round to an earlier square.": (
            lambda grid, word: count_spellings(grid, word, 2)
        ),
    },
    hints=(
        "Write a helper that counts the ways to spell the rest of the word from one square.",
        "Mark a square as used before you explore from it, and free it again afterwards.",
    ),
)

QUESTIONS = [
    Question(SPACED_WORDS, points=3),
    Question(FIX_RISING, points=3),
    Question(frog_routes, points=3, variants=combinations(range(2, 17), 4)),
    Question(COLOURINGS, points=3),
    Question(best_load, points=4, variants=product(range(100, 1000), range(2, 5))),
    Question(COUNT_SPELLINGS, points=4),
]
