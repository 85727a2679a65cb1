# %% order-attempts
def attempts(digits):
    if len(digits) == 1:
        return [digits]
    found = []
    for rest in attempts(digits[1:]):
        for symbol in "+*":
            found.append(digits[0] + symbol + rest)
    return found


# %% count-signs
def count_signs(numbers, target):
    if not numbers:
        return 1 if target == 0 else 0
    first, rest = numbers[0], numbers[1:]
    return count_signs(rest, target - first) + count_signs(rest, target + first)


# %% shape-program
shape_program = [0, 0, 0, 3, 2, 0, 1]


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


# %% bracketings
bracketings_calls = 9


# %% reach-target
def reach_target(numbers, target):
    last = numbers[-1]
    if len(numbers) == 1:
        return last == target
    if target % last == 0 and reach_target(numbers[:-1], target // last):
        return True
    return reach_target(numbers[:-1], target - last)


# %% century-sums
def century_sums(digits, target):
    sums = [digits] if int(digits) == target else []
    for cut in range(1, len(digits)):
        before, last = digits[:cut], digits[cut:]
        sums += [f"{start}+{last}" for start in century_sums(before, target - int(last))]
        sums += [f"{start}-{last}" for start in century_sums(before, target + int(last))]
    return sums


# %% century-solver
from fractions import Fraction


def by_value(numbers):
    if len(numbers) == 1:
        return {Fraction(numbers[0]): str(numbers[0])}
    found = {}
    for cut in range(1, len(numbers)):
        for a, left in by_value(numbers[:cut]).items():
            for b, right in by_value(numbers[cut:]).items():
                found[a + b] = f"({left}+{right})"
                found[a - b] = f"({left}-{right})"
                found[a * b] = f"({left}*{right})"
                if b != 0:
                    found[a / b] = f"({left}/{right})"
    return found


def solve_century(numbers, target):
    return by_value(numbers).get(target)
