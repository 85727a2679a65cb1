"""Recursive recognizers, each of which reads like the grammar of its language."""

from coursework.recognizers.algebraic import (
    end_prefix,
    factor_end,
    full_end,
    infix_end,
    is_fully_parenthesized,
    is_infix,
    is_postfix,
    is_prefix,
    postfix_start,
    prefix_end,
)
from coursework.recognizers.views import view
from coursework.recognizers.words import (
    anbn,
    identifier,
    is_anbn,
    is_identifier,
    is_palindrome,
    palindrome,
)

__all__ = [
    "anbn",
    "end_prefix",
    "factor_end",
    "full_end",
    "identifier",
    "infix_end",
    "is_anbn",
    "is_fully_parenthesized",
    "is_identifier",
    "is_infix",
    "is_palindrome",
    "is_postfix",
    "is_prefix",
    "palindrome",
    "postfix_start",
    "prefix_end",
    "view",
]
