"""The one normaliser for text pasted from slides and word processors."""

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
_PLAIN = {ord(fancy): plain for plain, fancies in _LOOK_ALIKES.items() for fancy in fancies}


def normalise(text: str) -> str:
    r"""The text in plain characters, without its trailing space.

    Every character keeps its position, so a caret still fits the text as it was typed.

    >>> normalise("(B – C) × D ÷ 2\r\n")
    '(B - C) * D / 2'
    """
    return text.replace("\r\n", " \n").translate(_PLAIN).rstrip()
