"""Tables, as spreadsheets and learning platforms write and read them."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from coursework.classroom.intake.names import overlaps, squashed
from coursework.classroom.student.notebook import plain_id
from coursework.support import InputError

DELIMITERS = ",;\t|"


def _titles(listed: str) -> tuple[str, ...]:
    return tuple(map(squashed, listed.split(",")))


# Columns' titles, the best first. Moodle writes them in the site's language.
SCHOOL_ID = _titles(
    "student id, id number, student number, student no, SIS user id, Matrikelnummer, ID-Nummer, "
    "numéro d'identification, número de ID, SIS login id"
)
USERNAME = _titles("username, Anmeldename, nom d'utilisateur, nombre de usuario")
FULL_NAME = _titles(
    "name, full name, student name, platform name, student, vollständiger Name, nom complet, "
    "nombre completo"
)
FIRST_NAME = _titles("first name, given name, Vorname, prénom, nombre")
LAST_NAME = _titles(
    "last name, surname, family name, Nachname, nom de famille, nom, apellido(s), apellido"
)
EMAIL = _titles(
    "email, email address, E-Mail-Adresse, adresse de courriel, dirección de correo, "
    "correo electrónico"
)
GROUP = _titles("group, Gruppe, groupe, grupo")
PARTICIPANT = re.compile(r"(?P<word>[^\W\d]\D*?)(?P<number>\d+)")  # as in "Participant 123"


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]  # all of them, so that a row's index gives its line
    delimiter: str = ","


def read_table(path: Path, *, verbatim: bool = False) -> Table:
    """An Excel workbook, or a CSV file split at whichever delimiter most of its rows use.

    Unless it is read `verbatim`, a space may come between a delimiter and a quoted cell.
    """
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".pdf"):
        raise InputError(f"A {path.suffix} file cannot be read. Save {path} as CSV or .xlsx.")
    if path.suffix.lower() == ".xlsx":
        return _workbook(path)
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    tables = []
    for delimiter in DELIMITERS:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=not verbatim)
        try:
            tables.append(Table(list(reader), delimiter))
        except csv.Error as error:
            raise InputError(f"{path} is not a CSV file: {error}.") from None
    return max(tables, key=_regularity)


def _workbook(path: Path) -> Table:
    from openpyxl import load_workbook  # slow to import, and seldom needed

    try:
        rows = load_workbook(path, data_only=True).worksheets[0].values
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise InputError(f"{path} is not an Excel workbook. Save it again, or as CSV.") from None
    return Table([["" if value is None else str(value) for value in row] for row in rows])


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


def bare(cell: str) -> str:
    """A cell without what spreadsheets add to an id.

    >>> bare('="00123"'), bare("'00123"), bare("123.0")
    ('00123', '00123', '123')
    """
    return re.sub(r"""^="(.*)"$|^'(.*)$|^(\d+)[.,]0+$""", r"\1\2\3", cell.strip())


def cell_id(cell: str) -> str:
    return plain_id(bare(cell))


def cell_at(row: Sequence[str], index: int | None) -> str:
    return " ".join(row[index].split()) if index is not None and index < len(row) else ""


class Header:
    """A row of titles, which finds the cells of the rows below it."""

    def __init__(self, titles: list[str]) -> None:
        self.titles = titles
        self._squashed = list(map(squashed, titles))

    def columns(self, *titles: str) -> list[int]:
        """Where it has each of these titles that it has at all."""
        return [self._squashed.index(title) for title in titles if title in self._squashed]

    def column(self, *titles: str) -> int | None:
        return next(iter(self.columns(*titles)), None)

    def cell(self, row: Sequence[str], *titles: str) -> str:
        return cell_at(row, self.column(*titles))

    def name(self, row: Sequence[str]) -> str:
        """A person's name, from one column or two."""
        first, last, full = (self.cell(row, *each) for each in (FIRST_NAME, LAST_NAME, FULL_NAME))
        if first and not last and not overlaps(first, full):
            last = full  # "Vorname, Name"
        return f"{first} {last}" if first and last else full or first or last
