"""A notebook's file. Like Jupyter, this asks that it can be read, not that it fit the schema."""

import json
from pathlib import Path
from typing import Any

import nbformat
from nbformat import v4

from rpgkit.errors import RpgkitError
from rpgkit.play.storage import files


class Stored:
    def __init__(self, path: Path) -> None:
        self.path = path
        with files.about(path):
            self._data = path.read_bytes()
            self.notebook = _parse(files.decode(self._data))

    def replace(self, notebook: Any) -> None:
        # JSON may hold half of a surrogate pair, which only its escape can write.
        data = (v4.writes(notebook) + "\n").encode(errors="backslashreplace")
        with files.about(self.path):
            if self.path.read_bytes() != self._data:
                raise RpgkitError("this notebook was saved while it ran. Refresh it again.")
            files.write_whole(self.path, data)


def _parse(text: str) -> Any:
    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        # A code cell needs nothing else to be run.
        for cell in notebook.cells:
            cell.source = "".join(cell.get("source", ""))
            if cell.cell_type == "code":
                cell.outputs = list(cell.get("outputs", []))
    except (ValueError, AttributeError, LookupError, TypeError, nbformat.ValidationError) as error:
        if isinstance(error.__cause__, json.JSONDecodeError):
            raise RpgkitError(
                "this is not a notebook: its JSON breaks at line {line}, column {column}.",
                line=error.__cause__.lineno,
                column=error.__cause__.colno,
            ) from None
        raise RpgkitError("this is not a notebook.") from None
    return notebook
