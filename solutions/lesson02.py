# %% order-shared-row
def shares_row(rows):
    if not rows:
        return False
    if rows[0] in rows[1:]:
        return True
    return shares_row(rows[1:])


# %% safe-square
def safe_square(rows, row):
    if not rows:
        return True
    return abs(rows[0] - row) not in (0, len(rows)) and safe_square(rows[1:], row)


# %% fix-give-up
def is_clear(rows, row):
    for column in range(len(rows)):
        down = abs(row - rows[column])
        across = len(rows) - column
        if down == 0 or down == across:
            return False
    return True


def can_finish(rows, n):
    if len(rows) == n:
        return True
    for row in range(1, n + 1):
        if is_clear(rows, row) and can_finish(rows + [row], n):
            return True
    return False


# %% three-queens
three_queens_calls = 6


# %% fix-queens
def safe(rows, row):
    for column, other in enumerate(rows):
        if abs(row - other) in (0, len(rows) - column):
            return False
    return True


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


# %% count-queens
def safe(rows, row):
    for column, other in enumerate(rows):
        if abs(row - other) in (0, len(rows) - column):
            return False
    return True


def count_queens(n, rows=()):
    if len(rows) == n:
        return 1
    total = 0
    for row in range(1, n + 1):
        if safe(rows, row):
            total += count_queens(n, (*rows, row))
    return total


# %% place-queens
def safe(rows, row):
    for column, other in enumerate(rows):
        if abs(row - other) in (0, len(rows) - column):
            return False
    return True


def place_queens(n, rows=()):
    if len(rows) == n:
        return rows
    for row in range(1, n + 1):
        if safe(rows, row):
            placement = place_queens(n, (*rows, row))
            if placement is not None:
                return placement
    return None


# %% search-levels
def safe(rows, row):
    for column, other in enumerate(rows):
        if abs(row - other) in (0, len(rows) - column):
            return False
    return True


def search_levels(n):
    levels = [0] * (n + 1)

    def visit(rows):
        levels[len(rows)] += 1
        for row in range(1, n + 1):
            if safe(rows, row):
                visit([*rows, row])

    visit([])
    return levels
