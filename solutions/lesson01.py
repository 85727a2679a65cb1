# %% there-and-back
there_and_back_prints = [3, 2, 1, 10, 20, 30]


# %% order-repeat
def repeat_text(text, times):
    if times == 0:
        return ""
    shorter = repeat_text(text, times - 1)
    return shorter + text


# %% add-up-to
def add_up_to(n):
    if n == 0:
        return 0
    return add_up_to(n - 1) + n


# %% fix-boxes
def boxes_needed(eggs):
    if eggs <= 0:
        return 0
    return 1 + boxes_needed(eggs - 6)


# %% list-product
def list_product(numbers):
    if not numbers:
        return 1
    return numbers[0] * list_product(numbers[1:])


# %% count-letter
def count_letter(text, letter):
    if text == "":
        return 0
    rest = count_letter(text[1:], letter)
    if text[0] == letter:
        return rest + 1
    return rest


# %% running-totals
def running_totals(numbers, so_far=0):
    if not numbers:
        return []
    total = so_far + numbers[0]
    return [total] + running_totals(numbers[1:], total)


# %% digit-sum
def digit_sum(n):
    if n < 10:
        return n
    return digit_sum(n // 10) + n % 10


# %% reverse
def reverse(text):
    if text == "":
        return ""
    return reverse(text[1:]) + text[0]


# %% fix-gcd
def gcd(a, b):
    if b == 0:
        return a
    return gcd(b, a % b)


# %% hanoi
def hanoi(n, source, target, spare):
    if n == 0:
        return []
    clear = hanoi(n - 1, source, spare, target)
    rebuild = hanoi(n - 1, spare, target, source)
    return clear + [(source, target)] + rebuild


# %% fast-power
def power(base, exponent, modulus):
    if exponent == 0:
        return 1
    half = power(base, exponent // 2, modulus)
    if exponent % 2 == 0:
        return half * half % modulus
    return half * half * base % modulus
