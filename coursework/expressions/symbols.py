"""What an expression is written with: operators, names and numbers."""

import re
from fractions import Fraction

Number = int | Fraction

MAX_DIGITS = 4_000
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}  # the higher, the more tightly it binds
TIGHTEST = 3  # an operand, or a minus sign with its operand

NAME = r"[^\W\d]\w*"
NUMBER = r"[0-9]*\.[0-9]+|[0-9]+"
is_operand = re.compile(f"{NAME}|{NUMBER}").fullmatch
is_number = re.compile(NUMBER).fullmatch
