"""Users' tables, read from CSV files and workbooks."""

import csv
import re
import warnings
from collections.abc import Mapping
from contextlib import closing
from decimal import Decimal
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path
from typing import Any, Self
from zipfile import ZipFile

from rpgkit.errors import RpgkitError, shown, within
from rpgkit.language import fold, spellings_of, translate
from rpgkit.play.storage import files
from rpgkit.rules import System, Table, find_system
from rpgkit.rules.state.tables import use_in_session
from rpgkit.rules.values.kinds import Flag, Kind, WholeNumber, pick
from rpgkit.rules.values.records import Parameter

FORMAT = 1
LARGEST_FILE = 200_000
LARGEST_UNPACKED = 5_000_000
MOST_ROWS = 2_000
MOST_COLUMNS = 100
MOST_SHEETS = 100

_SNIFFED = 5_000
_EXPONENT = re.compile(r"[-+]?[0-9]([.,][0-9]{1,20})?[eE][-+]?[0-9]{1,2}")
_VERSION_LINE = re.compile(r"\W*format[\s:=]*([-+]?\d\S*)?", re.IGNORECASE)
# As English and French spreadsheets write a failed formula, in a workbook or in CSV.
_ERROR = re.compile(
    r"#(N/A|(NAME|NOM)\s?\?|(DIV/0|NULL?|NUM|NOMBRE|REF|VALUE|VALEUR|SPILL|CALC|ERROR)\s?!)"
    r"|Err\s?:5\d\d"
)
_UNIT = re.compile(r'"[^"]*"|\\[^ ()-]|[$€£]')

Grid = list[list[str]]


class _Converted(str):
    """A cell that a workbook does not hold as it shows it. Only columns that it `suits` take it."""

    suits: tuple[type[Kind], ...]

    def __new__(cls, text: str, *suits: type[Kind]) -> Self:
        cell = super().__new__(cls, text)
        cell.suits = suits
        return cell


def use_table(table: Table[Any] | str, path: files.AnyPath | None) -> Table[Any]:
    """Roll on your own version of a table from now on, or with None on the stand-in again.

    The file is CSV or xlsx. Games that start after this take the table with them; for one that
    has begun, use `game.use_table`.

    >>> from rpgkit.rules.rulebook.system import system_ids
    >>> tables = [table for name in system_ids() for table in find_system(name).tables]
    >>> all(use_table(table.id, None).house for table in tables)
    True
    """
    loaded = load_table(find_table(table), path)
    use_in_session(loaded)
    return loaded


def find_table(table: Table[Any] | str, system: System | None = None) -> Table[Any]:
    """A table by its id. Within a system, its name is enough."""
    owner, _, name = (table.id if isinstance(table, Table) else str(table)).rpartition(".")
    if not (owner or system):
        raise RpgkitError("A table's id reads system.table, not {value}.", value=shown(name))
    tables = {known.id: known for known in (system or find_system(owner)).tables}
    wanted = f"{owner or (system and system.id)}.{name}"
    return tables[pick(wanted, {known: known for known in tables})]


def load_table(table: Table[Any], path: files.AnyPath | None) -> Table[Any]:
    if path is None:
        return table
    with files.about(path):
        return read_table(table, files.read_bytes(Path(path), LARGEST_FILE), Path(path).name)


def read_table(table: Table[Any], data: bytes, name: str) -> Table[Any]:
    files.within_size(data, LARGEST_FILE)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise _not_a_workbook()
    grid = _choose(table, _sheets(data) if data.startswith(b"PK\x03\x04") else {"": _csv(data)})
    if grid[MOST_ROWS:]:
        raise RpgkitError("this table is too long: the limit is {most} rows.", most=MOST_ROWS)
    top, places = _headings(table, grid)
    _require_known_format(grid if len(places) < len(table.columns) else grid[:top])
    if absent := [c.label for key, c in table.columns.items() if key not in places]:
        raise RpgkitError(
            "{table} needs a row of headings, and these are missing: {names}. "
            "Export the table to see its layout.",
            table=table.id,
            names=", ".join(absent),
        )
    numbers, rows = _rows(table, grid, top, places)

    def locate(position: int, column: str) -> str:
        line = numbers[position] if position < len(numbers) else max(numbers, default=top) + 1
        return _cell_title(table.columns[column], line, places[column][0])

    for column, (_, *others) in places.items():
        if others:
            twice = RpgkitError(
                "the heading {name} stands twice.", name=table.columns[column].label
            )
            raise within(_cell_name(top, others[0]), twice)
    return table.filled(rows, locate, name.encode(errors="replace").decode()[:200])


def _rows(
    table: Table[Any], grid: Grid, top: int, places: Mapping[str, list[int]]
) -> tuple[list[int], Grid]:
    """The rows under the headings, in the table's own order of columns, and the line of each."""
    numbers: list[int] = []
    rows: Grid = []
    for number, line in enumerate(grid[top + 1 :], top + 1):
        row = [next(iter(line[places[name][0] :]), "") for name in table.columns]
        # A lone cell is a subtitle or a note. Were it a row, the hole that it leaves is refused.
        if sum(map(bool, row)) < 2 and not _is_key(table, row[0]):
            continue
        if line == grid[top] or fold(row[0]) in ("total", "totaux"):
            continue
        if not row[0] and rows and isinstance(table.covers, Mapping):
            row[0] = rows[-1][0]  # A merged cell, or a name that is given once for its rows.
        for (name, column), cell in zip(table.columns.items(), row, strict=True):
            if problem := _misreading(column, cell):
                raise within(_cell_title(column, number, places[name][0]), problem)
        numbers.append(number)
        rows.append(list(map(_as_typed, table.columns.values(), row)))
    return numbers, rows


def _misreading(column: Parameter, cell: str) -> RpgkitError | None:
    if _ERROR.fullmatch(cell):
        return RpgkitError("{value} is a spreadsheet's error. Correct the cell.", value=shown(cell))
    if isinstance(cell, _Converted) and not isinstance(column.kind, cell.suits):
        return RpgkitError(
            "the spreadsheet has turned what was typed into {value}. "
            "Format the cell as text, and type it again.",
            value=shown(str(cell)),
        )
    return None


def _as_typed(column: Parameter, cell: str) -> str:
    """A cell without what a spreadsheet adds: an apostrophe, or an exponent on a whole number."""
    if isinstance(column.kind, WholeNumber) and _EXPONENT.fullmatch(cell):
        return f"{Decimal(cell.replace(',', '.')).normalize():f}"
    return re.sub(r"^'(?=\s*[=+\-@])", "", cell)


def _is_key(table: Table[Any], cell: str) -> bool:
    try:
        next(iter(table.columns.values())).kind.parse(cell)
    except RpgkitError:
        return False
    return True


def _headings(table: Table[Any], grid: Grid) -> tuple[int, dict[str, list[int]]]:
    """The line that holds the most headings, in either language, and where each one stands."""
    spellings = {
        fold(text): name
        for name, column in table.columns.items()
        for text in (name, *spellings_of(column.english, column.english.module))
    }
    best: tuple[int, dict[str, list[int]]] = 0, {}
    for number, line in enumerate(grid):
        places: dict[str, list[int]] = {}
        for index, cell in enumerate(line):
            if name := spellings.get(fold(cell)):
                places.setdefault(name, []).append(index)
        if len(places) > len(best[1]):
            best = number, places
        if len(places) == len(table.columns):
            break
    return best


def _require_known_format(lines: Grid) -> None:
    for line in lines:
        first, *rest = [cell for cell in line if cell] or [""]
        if (match := _VERSION_LINE.fullmatch(first)) and (found := match[1] or "".join(rest[:1])):
            files.require_format(found, FORMAT)


def _choose(table: Table[Any], sheets: Mapping[str, Grid]) -> Grid:
    """The one sheet of a workbook that holds this table."""
    counts = {title: len(_headings(table, grid)[1]) for title, grid in sheets.items()}
    fitting = [title for title, count in counts.items() if count == len(table.columns)]
    if not fitting[1:]:
        return sheets[max(counts, key=counts.__getitem__)] if sheets else []
    titles = table.name, table.id, *spellings_of(table.english, table.english.module)
    for title in fitting:
        if fold(title) in map(fold, titles):
            return sheets[title]
    raise RpgkitError(
        "several sheets could be this table: {names}. Name the right one {name}.",
        names=", ".join(map(shown, fitting)),
        name=table.name,
    )


def _csv(data: bytes) -> Grid:
    import clevercsv

    text = files.decode(data)
    try:
        dialect = clevercsv.Sniffer().sniff(text[:_SNIFFED], delimiters=",;\t|")
        # Spreadsheets quote with " alone. A guess at anything else would eat a cell's own signs.
        delimiter = (dialect and dialect.delimiter) or ","
        lines = list(
            csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        )
    except (clevercsv.Error, csv.Error) as error:
        raise RpgkitError("this is not valid CSV: {problem}", problem=error) from None
    return _tidy([list(map(_one_line, line[:MOST_COLUMNS])) for line in lines])


def _sheets(data: bytes) -> dict[str, Grid]:
    from openpyxl import load_workbook

    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
                raise RpgkitError(
                    "this workbook is too large once unpacked: the limit is {most} kB.",
                    most=LARGEST_UNPACKED // 1000,
                )
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            if len(book.worksheets) > MOST_SHEETS:
                raise RpgkitError(
                    "this workbook has too many sheets: the limit is {most}.", most=MOST_SHEETS
                )
            return {sheet.title: _tidy(_filled_rows(sheet)) for sheet in book.worksheets}
    except RpgkitError:
        raise
    except Exception:  # openpyxl has no one family of errors for a damaged file.
        raise _not_a_workbook() from None


def _filled_rows(sheet: Any) -> Grid:
    """Each row as far as its last cell. Left to itself, openpyxl pads all to the sheet's corner."""
    sheet.reset_dimensions()
    rows = islice(sheet.iter_rows(), MOST_ROWS + 1)
    return [list(map(_text_in, row[:MOST_COLUMNS])) for row in rows]


def _text_in(cell: Any) -> str:
    if cell.value is None:
        return ""
    text = _one_line(str(cell.value))
    style = cell.number_format if cell.data_type == "n" else ""
    # A typed 10% or 1/2 is kept as 0.1 or 0.5, and 5 € or 5 kg as 5.
    if cell.data_type in ("d", "e") or re.search(r"%|\?/", _UNIT.sub("", style)):
        return _Converted(text)
    if cell.data_type == "b":
        return _Converted(text, Flag)
    return _Converted(text, WholeNumber, Flag) if _UNIT.search(style) else text


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _not_a_workbook() -> RpgkitError:
    return RpgkitError("this workbook cannot be read. Save it as xlsx or as CSV.")


def _tidy(grid: Grid) -> Grid:
    while grid and not any(grid[-1]):
        grid.pop()
    return grid


def _cell_title(column: Parameter, line: int, place: int) -> str:
    return translate("cell {cell} ({column})", cell=_cell_name(line, place), column=column.label)


def _cell_name(line: int, column: int) -> str:
    """As a spreadsheet names it, such as D7."""
    lead, last = divmod(column, 26)
    return f"{chr(64 + lead) if lead else ''}{chr(65 + last)}{line + 1}"
