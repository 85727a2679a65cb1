"""Text coming in (pasted from slides and word processors) and going out (short enough to read)."""

import math
import reprlib
import unicodedata
from collections.abc import Sequence

MAX_QUOTED = 240

_LOOK_ALIKES = {
    "-": "‐‑‒–—―−﹣－",
    "+": "＋",
    "*": "×·∗⋅✕＊",
    "/": "÷∕⁄／",
    "(": "（",
    ")": "）",
    "|": "∣｜",
    "<": "⟨〈",
    ">": "⟩〉",
    "'": "‘’‚′",
    '"': "“”„″",
    " ": "\t\u00a0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\u2060\u3000\ufeff",
    "\n": "\r\v\f\u0085\u2028\u2029",
}
# Only the letters and digits of equation editors: NFKC on all the text would turn 3² into 32.
_MATHEMATICAL = [*map(chr, range(0x1D400, 0x1D800)), *"ℎℬℰℱℋℐℒℳℛℯℊℴ"]
_PLAIN = {ord(fancy): plain for plain, fancies in _LOOK_ALIKES.items() for fancy in fancies} | {
    ord(fancy): unicodedata.normalize("NFKC", fancy) for fancy in _MATHEMATICAL
}


def normalise(text: str) -> str:
    r"""Return `text` with plain characters for look-alikes, and without its trailing space.

    Every character keeps its position, so a caret still fits the text as it was typed.

    >>> normalise("(B – C) × D ÷ 2\r\n")
    '(B - C) * D / 2'
    """
    return plain_characters(text).rstrip()


def plain_characters(text: str) -> str:
    """Return `text` with plain characters for look-alikes, such as - for a dash.

    >>> plain_characters("𝐴 + 3² ")
    'A + 3² '
    """
    return text.replace("\r\n", " \n").translate(_PLAIN)


def clipped(text: str, width: int) -> str:
    """Return `text`, cut short with an ellipsis if it is longer than `width`.

    >>> clipped("recursion", 6)
    'recur…'
    """
    return text if len(text) <= width else text[: width - 1] + "…"


def first_few(texts: Sequence[str], most: int) -> list[str]:
    """Return the first `most` of `texts`, and then an ellipsis if there are more.

    >>> first_few(["a", "b", "c"], 2), first_few(["a", "b"], 2)
    (['a', 'b', '…'], ['a', 'b'])
    """
    return [*texts[:most], "…"] if len(texts) > most else list(texts)


def counted(number: int, noun: str) -> str:
    """Return `number` followed by `noun`, which takes an "s" in the plural.

    >>> counted(1, "call"), counted(2057, "call")
    ('1 call', '2,057 calls')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: object, width: int = 60) -> str:
    """Return a repr of `value` that suits a message, with about `width` characters for each part.

    >>> quoted({"b", "a"}), quoted(list(range(100))), quoted(10**5000)
    ("{'a', 'b'}", '[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, ...]', 'about 10**5000')
    """
    short = _ShortRepr()
    short.maxlist = short.maxtuple = short.maxset = short.maxdict = short.maxlevel = width // 5
    short.maxstring = short.maxother = width
    short.maxlong = 2 * width // 3
    return clipped(short.repr(value), MAX_QUOTED)


class _ShortRepr(reprlib.Repr):
    """A `reprlib.Repr` that writes a huge integer as a power of ten."""

    def repr_int(self, x: int, level: int) -> str:
        """Return `repr(x)`, or text like "about 10**50" if `x` is long. `level` is unused."""
        # Python refuses to write out an integer of more than 4,300 digits.
        if abs(x) < 10**self.maxlong:
            return repr(x)
        sign = "-" if x < 0 else ""
        return f"about {sign}10**{math.floor(math.log10(abs(x)))}"
