"""Tables, as they read and as spreadsheets."""

from enum import Enum
from io import BytesIO
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.language import Owned, translate
from rpgkit.play.storage import files
from rpgkit.play.storage.table_files import FORMAT, find_table
from rpgkit.rules import Report, Table
from rpgkit.spreadsheets import csv_text
from rpgkit.views.drawing.blocks import Block, Heading, Paragraph
from rpgkit.views.drawing.formats import text_of
from rpgkit.views.drawing.text import one_line


def origin_of(table: Table[Any]) -> Paragraph:
    if table.house:
        note = translate(table.stand_in.text)
        return Paragraph(translate("House table. {note}", note=note), "marked")
    return Paragraph(translate("Your own table, from {name}.", name=table.file), "muted")


def describe_table(table: Table[Any]) -> list[Block]:
    columns, *rows = _cells(table)
    return [Heading(table.title, table.id), origin_of(table), Report("", columns, rows)]


def export_table(table: Table[Any] | str, path: files.AnyPath) -> None:
    """Write a table to a new CSV or xlsx file, to edit in a spreadsheet.

    >>> from tempfile import TemporaryDirectory
    >>> from rpgkit.rules.rulebook.system import find_system, system_ids
    >>> with TemporaryDirectory() as folder:
    ...     for table in (t for name in system_ids() for t in find_system(name).tables):
    ...         export_table(table.id, f"{folder}/{table.id}.csv")
    """
    found, file = (
        table if isinstance(table, Table) else find_table(table).current(),
        files.located(path),
    )
    if file.exists():
        raise RpgkitError("{name} already exists. Choose another name.", name=file)
    with files.about(path):
        files.write_whole(file, table_file(found, file.suffix))


def table_file(table: Table[Any], suffix: str) -> bytes:
    rows = _cells(table)
    rows.insert(0, ["format", FORMAT, *[""] * (len(rows[0]) - 2)])
    if suffix.lower() == ".csv":
        return csv_text([[one_line(str(cell)) for cell in row] for row in rows]).encode()
    if suffix.lower() != ".xlsx":
        raise RpgkitError("a table is exported to a name that ends in .csv or .xlsx.")
    from openpyxl import Workbook

    book, out = Workbook(), BytesIO()
    sheet = book.active
    sheet.title, sheet.freeze_panes = table.name, "A3"
    for row in rows:
        sheet.append([one_line(cell) or None if isinstance(cell, str) else cell for cell in row])
    for column in sheet.columns:
        width = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(width + 3, 60)
        for cell in column:
            if cell.data_type in ("f", "e"):
                cell.data_type = "s"  # A text that starts with = is no formula.
    book.save(out)
    return out.getvalue()


def _cells(table: Table[Any]) -> list[list[Any]]:
    def cell(value: Any) -> Any:
        if isinstance(value, Enum | bool):
            return text_of(value)
        return translate(Owned(value, table.english.module)) if value in own_words else value

    own_words = set(table.own_words().values())
    headings = [column.label for column in table.columns.values()]
    return [headings, *([cell(value) for _, value in row] for row in table.rows)]
