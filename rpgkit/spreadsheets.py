"""Rows as CSV, and as a pandas DataFrame. The first row holds the headings."""

import csv
import re
from collections.abc import Sequence
from io import StringIO
from os import PathLike
from typing import Any

from rpgkit import disk
from rpgkit.errors import RpgkitError
from rpgkit.language import current_language

Rows = Sequence[Sequence[Any]]


def csv_text(rows: Rows) -> str:
    """CSV as the language's spreadsheets expect it, in which no text can become a formula."""
    french, out = current_language() == "fr", StringIO()

    def cell(value: Any) -> str:
        if isinstance(value, float):
            return repr(value).replace(".", "," if french else ".")
        return re.sub(r"^(?=\s*[=+\-@])(?!-\d+$)", "'", " ".join(str(value).splitlines()))

    csv.writer(out, delimiter=";" if french else ",").writerows([*map(cell, row)] for row in rows)
    return "\ufeff" + out.getvalue()


def write_csv(rows: Rows, path: str | PathLike[str]) -> None:
    file = disk.located(path)
    with disk.about(path):
        if file.is_file() and file.stat().st_size and file.resolve().suffix.lower() != ".csv":
            raise RpgkitError("this would replace a file that is not CSV. Choose another name.")
        disk.write_whole(file, csv_text(rows).encode())


def frame(rows: Rows) -> Any:
    try:
        import pandas
    except ImportError:
        raise RpgkitError(
            "This needs pandas: pip install pandas. to_csv works without it."
        ) from None
    index = pandas.Index([row[0] for row in rows[1:]], name=rows[0][0], tupleize_cols=False)
    return pandas.DataFrame([row[1:] for row in rows[1:]], index, rows[0][1:])
