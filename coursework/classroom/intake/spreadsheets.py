"""CSV files, as spreadsheets and learning platforms write and read them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursework.support import InputError

DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[list[str]]  # all of them, so that a row's index gives its line
    delimiter: str


def read_table(path: Path) -> Table:
    """The rows of a UTF-8 file, split at whichever delimiter most of them use."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        tables = [Table(path, _rows(text, delimiter), delimiter) for delimiter in DELIMITERS]
    except (UnicodeDecodeError, csv.Error):
        raise InputError(
            f'{path} is not a CSV file in UTF-8. In a spreadsheet, save it as "CSV UTF-8".'
        ) from None
    return max(tables, key=_regularity)


def _rows(text: str, delimiter: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))


def _regularity(table: Table) -> tuple[int, int]:
    """How many rows have the same number of cells, and then what that number is."""
    widths = [len(row) for row in table.rows if len(row) > 1]
    return max(((widths.count(width), width) for width in set(widths)), default=(0, 0))


def csv_bytes(rows: Iterable[Sequence[str]], delimiter: str = ",") -> bytes:
    """A CSV file. Excel reads it as UTF-8 only because it begins with a byte order mark."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """The cell, marked as text if a spreadsheet would take it for a formula.

    >>> as_text("=1+1"), as_text("Ada"), as_text("-2.5"), as_text("-")
    ("'=1+1", 'Ada', '-2.5', '-')
    """
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula and not re.fullmatch(r"-[\d.,]*", cell) else cell


def squashed(text: str) -> str:
    """Only the letters and digits, without case or accents.

    >>> squashed("O'Brien-Núñez, Zoë")
    'obriennunezzoe'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def spellings(name: str) -> set[str]:
    """A name squashed, with each of its words in turn at the front.

    >>> sorted(spellings("Ada Lovelace"))
    ['adalovelace', 'lovelaceada']
    """
    words = re.split(r"[\s,]+", name)
    return {squashed("".join(words[cut:] + words[:cut])) for cut in range(len(words))} - {""}


def column(header: Sequence[str], *titles: str) -> int | None:
    """Where the header has the first of these titles that it has at all."""
    found = [squashed(cell) for cell in header]
    return next((found.index(title) for title in titles if title in found), None)


def cell_at(row: Sequence[str], index: int | None) -> str:
    return row[index].strip() if index is not None and index < len(row) else ""
