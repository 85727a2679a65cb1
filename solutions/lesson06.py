# %% order-subtract
def subtract_all(numbers):
    if len(numbers) == 1:
        return numbers[0]
    left = subtract_all(numbers[:-1])
    return left - numbers[-1]


# %% bracket-powers
def bracket_powers(operands):
    if len(operands) == 1:
        return operands
    return "(" + operands[0] + "^" + bracket_powers(operands[1:]) + ")"


# %% postfix-grammar
postfix_grammar = "<e> = a | b | <e> <e> + | <e> <e> *"


# %% skip-order
skip_prints = "ab+c*"


# %% end-prefix
def end_prefix(text, first):
    if first >= len(text):
        return -1
    if text[first].isalpha():
        return first
    middle = end_prefix(text, first + 1)
    return -1 if middle == -1 else end_prefix(text, middle + 1)


# %% evaluate-prefix
def read_value(text, at):
    if text[at].isdigit():
        return int(text[at]), at + 1
    left, middle = read_value(text, at + 1)
    right, end = read_value(text, middle)
    return {"+": left + right, "-": left - right, "*": left * right}[text[at]], end


def evaluate_prefix(text):
    return read_value(text, 0)[0]


# %% fix-to-infix
def read_infix(text):
    symbol, rest = text[0], text[1:]
    if symbol not in "+-*/":
        return symbol, rest
    left, rest = read_infix(rest)
    right, rest = read_infix(rest)
    return "(" + left + symbol + right + ")", rest


def to_infix(text):
    return read_infix(text)[0]


# %% prefix-to-postfix
def read_postfix(symbols):
    symbol = next(symbols)
    if symbol.isalpha():
        return symbol
    return read_postfix(symbols) + read_postfix(symbols) + symbol


def to_postfix(text):
    return read_postfix(iter(text))
