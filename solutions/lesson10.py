# %% peel
peeled = "edcbbaa"


# %% order-squeeze
def squeeze(text):
    if len(text) <= 1:
        return text
    rest = squeeze(text[1:])
    if text[0] == text[1]:
        return rest
    return text[0] + rest


# %% list-grammar
list_grammar = """
<list> = [ ] | [ <items> ]
<items> = <item> | <item> , <items>
<item> = x | <list>
"""


# %% no-three
def count_no_three(n):
    if n <= 2:
        return 2**n
    return count_no_three(n - 1) + count_no_three(n - 2) + count_no_three(n - 3)


# %% fix-change
def ways_to_pay(amount, coins):
    if amount == 0:
        return 1
    ways = 0
    for at, coin in enumerate(coins):
        if coin <= amount:
            ways += ways_to_pay(amount - coin, coins[at:])
    return ways


# %% split-words
def split_words(text, words):
    if not text:
        return [[]]
    splits = []
    for word in words:
        if text.startswith(word):
            splits += [[word, *rest] for rest in split_words(text[len(word) :], words)]
    return splits


# %% largest-value
from functools import cache


def largest_value(numbers, symbols):
    @cache
    def extremes(first, last):
        if first == last:
            return numbers[first], numbers[first]
        values = []
        for cut in range(first, last):
            a, b = extremes(first, cut)
            c, d = extremes(cut + 1, last)
            if symbols[cut] == "+":
                values += [a + c, b + d]
            elif symbols[cut] == "-":
                values += [a - d, b - c]
            else:
                values += [a * c, a * d, b * c, b * d]
        return min(values), max(values)

    return extremes(0, len(numbers) - 1)[1]
