"""Recursive recognizers, each of which reads like the grammar of its language."""

from coursework.recognizers.algebraic import (
    end_prefix,
    is_fully_parenthesized,
    is_infix,
    is_postfix,
    is_prefix,
)
from coursework.recognizers.views import view
from coursework.recognizers.words import is_anbn, is_identifier, is_palindrome

__all__ = [
    "end_prefix",
    "is_anbn",
    "is_fully_parenthesized",
    "is_identifier",
    "is_infix",
    "is_palindrome",
    "is_postfix",
    "is_prefix",
    "view",
]
