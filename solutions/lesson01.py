# %% there-and-back
there_and_back_prints = [3, 2, 1, 10, 20, 30]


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
