# %% order-tilings
def tilings(n, memo):
    if n <= 1:
        return 1
    if n in memo:
        return memo[n]
    count = tilings(n - 1, memo) + tilings(n - 2, memo)
    memo[n] = count
    return count


# %% memo-order
hops_prints = [6, 4, 2, 1, 3]


# %% routes
from functools import cache


@cache
def routes(east, north):
    if east == 0 or north == 0:
        return 1
    return routes(east - 1, north) + routes(east, north - 1)


# %% fix-memo-key
def choices(numbers, target, memo=None):
    if memo is None:
        memo = {}
    if not numbers:
        return 1 if target == 0 else 0
    key = (len(numbers), target)
    if key not in memo:
        skip = choices(numbers[1:], target, memo)
        take = choices(numbers[1:], target - numbers[0], memo)
        memo[key] = skip + take
    return memo[key]


# %% best-haul
from functools import cache


@cache
def best_haul(values):
    if not values:
        return 0
    take = values[0] + best_haul(values[2:])
    skip = best_haul(values[1:])
    return max(take, skip)


# %% common-length
from functools import cache


@cache
def common_length(a, b):
    if a == "" or b == "":
        return 0
    if a[-1] == b[-1]:
        return 1 + common_length(a[:-1], b[:-1])
    return max(common_length(a[:-1], b), common_length(a, b[:-1]))


# %% cut-rod
from functools import cache


@cache
def most_earned(prices, length):
    best = 0
    for piece in range(1, min(length + 1, len(prices))):
        best = max(best, prices[piece] + most_earned(prices, length - piece))
    return best


def cut_rod(prices, length):
    for piece in range(1, min(length + 1, len(prices))):
        if prices[piece] + most_earned(prices, length - piece) == most_earned(prices, length):
            return [piece] + cut_rod(prices, length - piece)
    return []


# %% repeat-calls
jumps_calls = 11


# %% can-pay
from functools import cache


@cache
def can_pay(amount, coins):
    if amount == 0:
        return True
    for coin in coins:
        if coin <= amount and can_pay(amount - coin, coins):
            return True
    return False


# %% pay-table
def pay_table(amount, coins):
    table = [True]
    for total in range(1, amount + 1):
        is_payable = False
        for coin in coins:
            if coin <= total and table[total - coin]:
                is_payable = True
        table.append(is_payable)
    return table


# %% route-table
def route_table(town):
    table = []
    for i in range(len(town)):
        table.append([])
        for j in range(len(town[0])):
            if town[i][j] == "#":
                count = 0
            elif i == 0 and j == 0:
                count = 1
            else:
                above = table[i - 1][j] if i > 0 else 0
                left = table[i][j - 1] if j > 0 else 0
                count = above + left
            table[i].append(count)
    return table
