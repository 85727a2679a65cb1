"""What each recognizer does around its recursion: check the text, and make room for the calls."""

from coursework.support import deep_recursion, require_text

MAX_CHARACTERS = 1_000_000


def room_for(text: str) -> deep_recursion:
    """A block in which recursion may go two calls deep for each character of the text."""
    return deep_recursion(2 * len(require_text(text, "text", limit=MAX_CHARACTERS)))
