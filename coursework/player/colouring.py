"""Python source, split into pieces to colour."""

import keyword
import re

_PIECES = re.compile(
    r"(?P<comment>#.*)"
    r'''|(?P<string>""".*?"""|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')'''
    r"|(?P<number>\b\d[\w.]*)"
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)"
)


def coloured(line: str) -> list[tuple[str, str]]:
    """The line as (kind, text) pairs.

    >>> coloured("return n - 1")
    [('keyword', 'return'), ('', ' n - '), ('number', '1')]
    """
    pieces = []
    end = 0
    for match in _PIECES.finditer(line):
        pieces += [("", line[end : match.start()]), (match.lastgroup or "", match[0])]
        end = match.end()
    pieces.append(("", line[end:]))
    return [piece for piece in pieces if piece[1]]
