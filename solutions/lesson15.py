# %% order-count-odd
def count_odd(numbers, count):
    if numbers == []:
        return count
    if numbers[0] % 2 == 1:
        count = count + 1
    return count_odd(numbers[1:], count)


# %% most-open-calls
split_depth = 4


# %% binary-value
def binary_value(digits, value):
    if digits == "":
        return value
    return binary_value(digits[1:], 2 * value + int(digits[0]))


# %% collatz-loop
def collatz_steps(n):
    steps = 0
    while n != 1:
        if n % 2 == 0:
            n, steps = n // 2, steps + 1
        else:
            n, steps = 3 * n + 1, steps + 1
    return steps


# %% fix-fib-loop
def loop_fib(n):
    current, following = 0, 1
    while n > 0:
        n = n - 1
        current, following = following, current + following
    return current


# %% pop-order
pop_all_prints = [5, 2, 4, 1, 3, 0, 2]


# %% nested-total
def nested_total(nested):
    total = 0
    stack = [nested]
    while stack:
        item = stack.pop()
        if isinstance(item, list):
            stack += item
        else:
            total += item
    return total


# %% search-by-loop
def loop_search(items, target):
    low, high = 0, len(items) - 1
    while low <= high:
        middle = (low + high) // 2
        if items[middle] == target:
            return middle
        if target < items[middle]:
            high = middle - 1
        else:
            low = middle + 1
    return None


# %% reverse-by-loop
def loop_reverse(link):
    done = None
    while link is not None:
        rest = link.next
        link.next = done
        link, done = rest, link
    return done


# %% inorder-by-loop
def loop_inorder(root):
    visited = []
    stack = [("visit", root)]
    while stack:
        job, node = stack.pop()
        if job == "list":
            visited.append(node.value)
        elif node is not None:
            stack.append(("visit", node.right))
            stack.append(("list", node))
            stack.append(("visit", node.left))
    return visited
