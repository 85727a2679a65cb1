"""The course's grammars, as text to give to `Grammar` or to edit."""

from types import MappingProxyType

_LETTERS_AND_DIGITS = """\
<letter> = a | b | ... | z | A | B | ... | Z | _
<digit> = 0 | 1 | ... | 9"""
_OPERATOR = "<operator> = + | - | * | /"
_OPERAND = "<operand> = a | b | ... | z | A | B | ... | Z | 0 | 1 | ... | 9"

IDENTIFIER = f"""\
<identifier> = <letter> | <identifier> <letter> | <identifier> <digit>
{_LETTERS_AND_DIGITS}"""

FAULTY_IDENTIFIER = f"""\
<identifier> = <letter> | <identifier> <digit>
{_LETTERS_AND_DIGITS}"""

PALINDROME = """\
<pal> = empty string | <ch> | a <pal> a | ... | z <pal> z | A <pal> A | ... | Z <pal> Z
<ch> = a | b | ... | z | A | B | ... | Z"""

ANBN = "<word> = empty string | A <word> B"

BALANCED = "<balanced> = empty string | ( <balanced> ) <balanced>"

PREFIX = f"""\
<prefix> = <operand> | <operator> <prefix> <prefix>
{_OPERATOR}
{_OPERAND}"""

POSTFIX = f"""\
<postfix> = <operand> | <postfix> <postfix> <operator>
{_OPERATOR}
{_OPERAND}"""

FULLY_PARENTHESIZED = f"""\
<infix> = <operand> | ( <infix> <operator> <infix> )
{_OPERATOR}
{_OPERAND}"""

AMBIGUOUS_INFIX = f"""\
<infix> = <operand> | <infix> <operator> <infix> | ( <infix> )
{_OPERATOR}
{_OPERAND}"""

INFIX = f"""\
<sum> = <product> | <sum> + <product> | <sum> - <product>
<product> = <factor> | <product> * <factor> | <product> / <factor>
<factor> = <operand> | ( <sum> )
{_OPERAND}"""

STANDARD = MappingProxyType(
    {
        "AⁿBⁿ": ANBN,
        "Identifiers": IDENTIFIER,
        "Identifiers, with a fault": FAULTY_IDENTIFIER,
        "Palindromes": PALINDROME,
        "Balanced parentheses": BALANCED,
        "Prefix": PREFIX,
        "Postfix": POSTFIX,
        "Fully parenthesized": FULLY_PARENTHESIZED,
        "Infix, ambiguous": AMBIGUOUS_INFIX,
        "Infix, with precedence": INFIX,
    }
)
