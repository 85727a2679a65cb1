# %% order-guesses
def guesses(secret, low, high):
    middle = (low + high) // 2
    if secret == middle:
        return 1
    if secret < middle:
        return 1 + guesses(secret, low, middle - 1)
    return 1 + guesses(secret, middle + 1, high)


# %% sum-by-halves
add_up_prints = [4, 8, 12, 16]


# %% knockout
def knockout(players):
    if len(players) == 1:
        return players
    middle = len(players) // 2
    left = knockout(players[:middle])
    right = knockout(players[middle:])
    return left if left + right in ("RS", "SP", "PR") else right


# %% fix-root
def root(n, low, high):
    if low == high:
        return low
    middle = (low + high + 1) // 2
    if middle * middle <= n:
        return root(n, middle, high)
    return root(n, low, middle - 1)


# %% peak
def peak(heights, low, high):
    if low == high:
        return low
    middle = (low + high) // 2
    if heights[middle] < heights[middle + 1]:
        return peak(heights, middle + 1, high)
    return peak(heights, low, middle)


# %% kth-smallest
def kth_smallest(items, k):
    pivot, rest = items[0], items[1:]
    smaller = [x for x in rest if x < pivot]
    others = [x for x in rest if x >= pivot]
    if k < len(smaller):
        return kth_smallest(smaller, k)
    if k == len(smaller):
        return pivot
    return kth_smallest(others, k - len(smaller) - 1)


# %% inversions
def sort_and_count(items):
    if len(items) <= 1:
        return items, 0
    middle = len(items) // 2
    left, in_left = sort_and_count(items[:middle])
    right, in_right = sort_and_count(items[middle:])
    merged, count = [], in_left + in_right
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
            count += len(left) - i
    return merged + left[i:] + right[j:], count


def inversions(items):
    return sort_and_count(items)[1]


# %% halvings
def halvings(n):
    if n == 1:
        return 0
    return 1 + halvings(n // 2)


# %% work-by-levels
both_halves_work = 31


# %% fix-tallest
def tallest(heights):
    if len(heights) == 1:
        return heights[0]
    middle = len(heights) // 2
    left = tallest(heights[:middle])
    right = tallest(heights[middle:])
    return left if left > right else right


# %% partition-by-hand
partitioned_list = [1, 3, 4, 6, 8, 7]
