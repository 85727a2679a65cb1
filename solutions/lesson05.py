# %% order-sheep
def is_baa(text):
    if text == "ba":
        return True
    if text.endswith("a"):
        return is_baa(text[:-1])
    return False


# %% identifier
def identifier(text):
    if len(text) <= 1:
        return text.isalpha() or text == "_"
    return (text[-1].isalnum() or text[-1] == "_") and identifier(text[:-1])


# %% palindrome
def palindrome(text):
    if len(text) <= 1:
        return True
    return text[0] == text[-1] and palindrome(text[1:-1])


# %% fix-anbn
def anbn(text):
    if text == "":
        return True
    return text[0] == "A" and text[-1] == "B" and anbn(text[1:-1])


# %% palindrome-between
def pal_between(text, first, last):
    if first >= last:
        return True
    return text[first] == text[last] and pal_between(text, first + 1, last - 1)


# %% pair-ends
skip_pair_prints = [2, 4, 5, 6, 7]


# %% mirror-calls
mirrored_calls = 4


# %% anb2n
def anb2n(text):
    if text == "":
        return True
    return text.startswith("A") and text.endswith("BB") and anb2n(text[1:-2])


# %% balanced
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
