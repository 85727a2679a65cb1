"""Identifiers, palindromes and AⁿBⁿ.

The recursion moves indices instead of slicing. A slice copies the string at every call, which
would make the time quadratic.
"""

import string
import unicodedata

from coursework.pictures import taught
from coursework.recognizers.views import view
from coursework.support import deep_recursion, require_flag, require_text

MAX_CHARACTERS = 1_000_000
LETTERS = frozenset(string.ascii_letters + "_")
DIGITS = frozenset(string.digits)


@taught(view())
def is_identifier(text: str) -> bool:
    """Return whether `text` is a letter and then letters and digits. An underscore is a letter.

    `recognizers.identifier??` shows the recursion.

    >>> is_identifier("total_2"), is_identifier("2nd"), is_identifier("")
    (True, False, False)
    """
    with room_for(text):
        return text != "" and identifier(text, len(text) - 1)


@taught(view("word"))
def identifier(word: str, last: int) -> bool:
    """<identifier> = <letter> | <identifier> <letter> | <identifier> <digit>"""
    if last == 0:
        return word[0] in LETTERS
    if word[last] in LETTERS or word[last] in DIGITS:
        return identifier(word, last - 1)
    return False


@taught(view())
def is_palindrome(text: str, letters_only: bool = False) -> bool:
    """Return whether `text` reads the same backwards. `letters_only` ignores case and punctuation.

    `recognizers.palindrome??` shows the recursion.

    >>> is_palindrome("RADAR"), is_palindrome("Madam, I’m Adam", letters_only=True)
    (True, True)
    """
    with room_for(text):
        word = _letters_and_digits(text) if require_flag(letters_only, "letters_only") else text
        return palindrome(word, 0, len(word) - 1)


def _letters_and_digits(text: str) -> str:
    """Return only the letters and digits of `text`, in lower case."""
    # An accent may be stored in its letter or after it, and the two must count alike.
    folded = unicodedata.normalize("NFC", text.casefold())
    return "".join(filter(str.isalnum, folded))


@taught(view("word"))
def palindrome(word: str, first: int, last: int) -> bool:
    """<pal> = empty string | <ch> | a <pal> a | ... | z <pal> z"""
    if first >= last:
        return True
    if word[first] == word[last]:
        return palindrome(word, first + 1, last - 1)
    return False


@taught(view())
def is_anbn(text: str) -> bool:
    """Return whether `text` is some number of As, and then as many Bs.

    `recognizers.anbn??` shows the recursion.

    >>> is_anbn("AABB"), is_anbn(""), is_anbn("ABAB")
    (True, True, False)
    """
    with room_for(text):
        return anbn(text, 0, len(text) - 1)


@taught(view("word"))
def anbn(word: str, first: int, last: int) -> bool:
    """<word> = empty string | A <word> B"""
    if first > last:
        return True
    if word[first] == "A" and word[last] == "B":
        return anbn(word, first + 1, last - 1)
    return False


def room_for(text: str) -> deep_recursion:
    """Check `text`, and return a block that allows two nested calls for each character."""
    return deep_recursion(2 * len(require_text(text, "text", limit=MAX_CHARACTERS)))
