# %% bracketings
bracketings_calls = 9


# %% count-signs
def count_signs(numbers, target):
    if not numbers:
        return 1 if target == 0 else 0
    first, rest = numbers[0], numbers[1:]
    return count_signs(rest, target - first) + count_signs(rest, target + first)


# %% century-sums
def century_sums(digits, target):
    sums = [digits] if int(digits) == target else []
    for cut in range(1, len(digits)):
        before, last = digits[:cut], digits[cut:]
        sums += [f"{start}+{last}" for start in century_sums(before, target - int(last))]
        sums += [f"{start}-{last}" for start in century_sums(before, target + int(last))]
    return sums


# %% fix-values
from fractions import Fraction


def all_values(numbers):
    if len(numbers) == 1:
        return {Fraction(numbers[0])}
    values = set()
    for cut in range(1, len(numbers)):
        for a in all_values(numbers[:cut]):
            for b in all_values(numbers[cut:]):
                values |= {a + b, a - b, a * b}
                if b != 0:
                    values.add(a / b)
    return values


# %% century-solver
from fractions import Fraction


def expressions(numbers):
    if len(numbers) == 1:
        return {Fraction(numbers[0]): str(numbers[0])}
    found = {}
    for cut in range(1, len(numbers)):
        for a, left in expressions(numbers[:cut]).items():
            for b, right in expressions(numbers[cut:]).items():
                found[a + b] = f"({left}+{right})"
                found[a - b] = f"({left}-{right})"
                found[a * b] = f"({left}*{right})"
                if b != 0:
                    found[a / b] = f"({left}/{right})"
    return found


def solve_century(numbers, target):
    return expressions(numbers).get(target)
