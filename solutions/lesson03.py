# %% choose-explore-undo
spell_prints = ["aa", "ab", "a", "ba", "bb", "b"]


# %% order-words
def all_words(letters, n, chosen):
    if len(chosen) == n:
        return ["".join(chosen)]
    found = []
    for letter in letters:
        chosen.append(letter)
        found += all_words(letters, n, chosen)
        chosen.pop()
    return found


# %% fix-stairs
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


# %% forgotten-undo
careless_prints = ["HH", "HHT", "HHTT"]


# %% count-picks
def count_picks(numbers, target):
    if not numbers:
        return 1 if target == 0 else 0
    rest = numbers[1:]
    return count_picks(rest, target - numbers[0]) + count_picks(rest, target)


# %% subsets
def subsets(items):
    if not items:
        return [[]]
    without = subsets(items[1:])
    return without + [[items[0], *subset] for subset in without]


# %% permutations
def permutations(items):
    if not items:
        return [[]]
    orderings = []
    for at, first in enumerate(items):
        for rest in permutations(items[:at] + items[at + 1 :]):
            orderings.append([first, *rest])
    return orderings


# %% maze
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


# %% take-away
def can_win(stones, takes):
    return any(not can_win(stones - take, takes) for take in takes if take <= stones)
