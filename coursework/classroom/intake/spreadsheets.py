"""Tables, as spreadsheets and learning platforms write and read them."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from coursework.classroom.intake.names import squashed
from coursework.support import InputError

Cells = list[list[str]]

# The titles that each kind of column may have, the best first. Moodle's are in the site's language.
TITLES = {
    "id": "student id, id number, student number, student no, SIS user id, SID, Matrikelnummer, "
    "ID-Nummer, numéro d'identification, número de ID, SIS login id",
    "username": "username, Anmeldename, nom d'utilisateur, nombre de usuario",
    "full name": "name, full name, student name, platform name, student, vollständiger Name, "
    "nom complet, nombre completo",
    "first name": "first name, given name, Vorname, prénom, nombre",
    "last name": "last name, surname, family name, Nachname, nom de famille, nom, apellido(s), "
    "apellido",
    "email": "email, email address, E-Mail-Adresse, adresse de courriel, dirección de correo, "
    "correo electrónico",
    "group": "group, Gruppe, groupe, grupo",
    "bare id": "id",  # in Canvas's gradebook, its own number for the user
    "canvas id": "canvas id, platform id",
    "section": "section",
    "grade": "grade",
    "maximum": "maximum grade, Bestwertung, note maximale, calificación máxima",
    "scale": "scale, Skala, barème, escala",
}


@dataclass(frozen=True)
class Table:
    """The rows of a spreadsheet as text, and the delimiter to write them with."""

    rows: Cells  # blank ones too, so that a row's index gives its line
    delimiter: str = ","


def read_table(path: Path, *, verbatim: bool = False) -> Table:
    """Read a workbook's first sheet, or a CSV file split at the delimiter that most rows use.

    Unless it is read `verbatim`, a space may come between a delimiter and a quoted cell.
    """
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".pdf"):
        raise InputError(f"A {path.suffix} file cannot be read. Save {path} as CSV or .xlsx.")
    if path.suffix.lower() == ".xlsx":
        return Table(next(iter(read_workbook(path).values())))
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    lines = list(io.StringIO(text, newline=""))
    try:
        tables = [
            Table(list(csv.reader(lines, delimiter=each, skipinitialspace=not verbatim)), each)
            for each in ",;\t|"
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}.") from None
    return max(tables, key=_regularity)


def _regularity(table: Table) -> tuple[int, int]:
    """Return how many rows of `table` have the commonest number of cells, and that number."""
    widths = Counter(len(row) for row in table.rows if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))


def read_workbook(path: Path) -> dict[str, Cells]:
    """Return the cells of each sheet of the Excel workbook at `path`, as text, by its title."""
    from openpyxl import load_workbook  # slow to import, and seldom needed

    try:
        sheets = load_workbook(io.BytesIO(path.read_bytes()), data_only=True).worksheets
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise InputError(f"{path} is not an Excel workbook. Save it again as .xlsx.") from None
    return {
        sheet.title: [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
        for sheet in sheets
    }


def csv_bytes(rows: Iterable[Sequence[str]], delimiter: str = ",") -> bytes:
    """Return `rows` as a CSV file, with the byte order mark that makes Excel read it as UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """Return `cell`, marked as text if a spreadsheet would take it for a formula.

    >>> as_text("=1+1"), as_text("Ada"), as_text("-2.5"), as_text("-")
    ("'=1+1", 'Ada', '-2.5', '-')
    """
    return f"'{cell}" if re.match(r"(?!-[\d.,]*$)\s*[=+@-]", cell) else cell


def number_in(cell: str) -> float | None:
    """Return the number in `cell`, which may have a decimal comma, or None if it has none.

    >>> number_in(" 2,5"), number_in("EX")
    (2.5, None)
    """
    return float(cell.replace(",", ".")) if re.fullmatch(r"\s*\d*[.,]?\d+\s*", cell) else None


def cell_at(row: Sequence[str], column: int) -> str:
    """Return a cell of `row` without spare spaces, or what spreadsheets add to an id.

    >>> [cell_at(['="00123"', "'00123", " 123.0", "12,000"], column) for column in range(5)]
    ['00123', '00123', '123', '12000', '']
    """
    text = " ".join(row[column].split()) if column < len(row) else ""
    text = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    return re.sub(r"""^="(.*)"$|^'(.*)$|^(\d+)[.,]0+$""", r"\1\2\3", text)


class Header:
    """A row of titles, which finds the cells of the rows below it."""

    def __init__(self, titles: list[str]) -> None:
        found = list(map(squashed, titles))
        self.is_canvas = "section" in found and "id" in found
        self._columns = {
            kind: [found.index(each) for each in map(squashed, known.split(",")) if each in found]
            for kind, known in TITLES.items()
        }

    def columns(self, *kinds: str) -> list[int]:
        """Return the indices of the columns of these `kinds`, which are keys of TITLES."""
        return [column for kind in kinds for column in self._columns[kind]]

    def cell(self, row: Sequence[str], kind: str) -> str:
        """Return the cell of `row` in the best column of this `kind`, or "" if there is none."""
        return next((cell_at(row, column) for column in self._columns[kind]), "")
